"""The commands keep a federation's folder, and notice what changes in it."""

import json
import shutil
from pathlib import Path

import openpyxl
import pytest

from processor.jobs.federation.federation import Federation
from processor.jobs.register.editing import edit_player
from processor.model.federation import RegisterEntry
from tests.support import slow
from tests.support.layouts import save_file
from tests.support.running import REPO_ROOT, player_row, rate, read_csv, run_cli, write_file

STORED_SAMPLES = REPO_ROOT / "tests" / "stored"
OPENING_LIST = """id,name,rating,k,birth_year,Kulüp,İl,total_games,peak
    1,"Kaya, Eren",1800,20,1990,Martı SK,Ankara,50,1800
    2,"Demir, Ali",1800,20,1980,,,50,1800"""


@pytest.fixture(autouse=True)
def _init_club():
    write_file("players.csv", OPENING_LIST)
    options = ["--type", "standard", "--lang", "tr", "--unlisted", "rated", "--federation", "TUR"]
    assert run_cli("init", "club", "--list", "2025-12=players.csv", *options).exit_code == 0


def write_game(month, game):
    """Writes the month's file of one game, in an event that is named after the month."""
    header = "event,white,white_rating,black,result\n"
    write_file(f"club/{month}/games.csv", header + f"{month},{game}")


def read_status(folder="club"):
    return json.loads(run_cli("status", folder, "--json").stdout)


def carry_forward(month):
    """Returns the report of an empty month after this one, which shows what this one hands on."""
    return rate([], f"club/reports/ratings-{month}.xlsx", period=None)


def test_a_folder_remembers_its_settings_and_needs_no_folders_for_quiet_months():
    write_game("2026-01", "Kaya Eren,,Demir Ali,1-0")
    write_game("2026-03", "Far Away,1790,Demir Ali,1/2-1/2")
    open_months = ["2026-01", "2026-02", "2026-03"]
    assert read_status() == {"published": [], "open": open_months, "changed": [], "why": {}}
    result = run_cli("replay", "club")
    assert result.exit_code == 0
    assert "yeni liste" in result.stdout
    rating_list = carry_forward("2026-03").tables["list"]
    assert rating_list[["name", "rating", "club", "region"]].to_numpy().tolist() == [
        ["Kaya, Eren", 1810, "Martı SK", "Ankara"],
        ["Demir, Ali", 1790, "", ""],
        ["Far Away", 1790, "", ""],
    ]


def test_a_federation_can_begin_with_no_list():
    assert run_cli("init", "new").exit_code == 0
    games = "white,white_rating,black,black_rating,result\nA B,1800,C D,1800,1-0"
    write_file("new/2026-01/games.csv", games)
    assert run_cli("replay", "new").exit_code == 0
    assert "1820 (1800 +20)" in run_cli("explain", "A B", "new").stdout


K_DECISION = "decision,id,value\nK,1,10"
DATED_BIRTH_YEAR = "id,birth_year,from\n1,2012,2026-02"
DATED_CLUB = "id,club,from\n2,Moda,2026-02"
DATED_FLOOR = "format = 2\n[[floor]]\nfrom = 2026-02-01\nrating = 1000"
FEBRUARY_REPORT = Path("club/reports/ratings-2026-02.xlsx")


@pytest.mark.parametrize(
    ("make_change", "cause"),
    slow.after_the_first(
        [
            (lambda: write_game("2026-02", "Kaya Eren,,Demir Ali,0-1"), "file: games.csv"),
            (lambda: write_file("club/2026-02/mine.csv", K_DECISION), "file: mine.csv"),
            (lambda: write_file("club/2026-02/answers.csv", K_DECISION), "answers: answers.csv"),
            (lambda: Path("club/2026-02/games.csv").unlink(), "file: games.csv"),
            (lambda: write_file("club/players.csv", DATED_BIRTH_YEAR), "register: players.csv (1)"),
            (lambda: write_file("club/players.csv", DATED_CLUB), "details: players.csv (2)"),
            (lambda: write_file("club/rules.toml", DATED_FLOOR), "rules: rules.toml"),
            (lambda: FEBRUARY_REPORT.write_bytes(b"PK"), "report: ratings-2026-02.xlsx"),
        ]
    ),
)
def test_a_change_makes_its_month_stale_and_copying_the_folder_does_not(make_change, cause):
    for month in ("2026-01", "2026-02"):
        write_game(month, "Kaya Eren,,Demir Ali,1-0")
    assert run_cli("replay", "club").exit_code == 0
    shutil.copytree("club", "elsewhere", copy_function=shutil.copyfile)
    assert read_status("elsewhere")["changed"] == []
    make_change()
    assert read_status()["changed"] == ["2026-02"]
    assert read_status()["why"] == {"2026-02": [cause]}
    assert run_cli("replay", "club", "--replace").exit_code == 0
    assert read_status()["changed"] == []


def test_a_folder_of_release_1_opens_as_it_is():
    write_file("old/players.csv", OPENING_LIST)
    write_file("old/2026-01/games.csv", "white_id,black_id,result\n1,2,1-0")
    assert run_cli("replay", "old").exit_code == 0
    assert run_cli("init", "old").exit_code == 0
    assert "the same as the published" in run_cli("replay", "old").stdout


@pytest.mark.parametrize("register_name", slow.after_the_first(["players.csv", "players.xlsx"]))
def test_the_register_outranks_the_list_and_holds_up_nothing(register_name):
    write_game("2026-01", "Kaya Eren,,Demir Ali,1-0")
    assert run_cli("replay", "club").exit_code == 0
    register_rows = [
        ["id", "name", "club", "aliases", "fide_id"],
        ["1", "Akkaya, Eren", "Kale SK", "Eren the Rook", "6300001"],
    ]
    save_file(Path("club", register_name), register_rows)
    write_game("2026-02", "Eren the Rook,,Demir Ali,1-0")
    write_file("club/2026-02/more.csv", "white_id,white,black_id,result\n6300001,Kaya Eren,2,0-1")
    assert run_cli("replay", "club").exit_code == 0
    row = player_row(carry_forward("2026-02"), "list", "1")
    assert row["name"] == "Akkaya, Eren"
    assert row["club"] == "Kale SK"
    assert row["total_games"] == 53


@slow.many_months
def test_a_duplicate_is_merged_from_where_it_began():
    write_game("2026-01", "Rook Man,,Demir Ali,1-0")
    write_game("2026-02", "Rook Man,,Demir Ali,1/2-1/2")
    assert run_cli("replay", "club").exit_code == 0
    (duplicate_id,) = carry_forward("2026-02").tables["pending"]["id"]
    write_file("club/players.csv", f"id,aliases\n1,{duplicate_id}")
    assert run_cli("replay", "club", "--replace").exit_code == 0
    assert player_row(carry_forward("2026-01"), "list", "1")["rating"] == 1810
    assert player_row(carry_forward("2026-02"), "list", "1")["rating"] == 1809
    assert run_cli("explain", duplicate_id, "club").stdout.startswith("Kaya, Eren (ID 1)")


TWO_CLUBS_AT_ONCE = "id,club,from\n1,A,2026-01\n1,B,2026-01"


@pytest.mark.parametrize(
    ("file_name", "content", "message"),
    [
        ("players.csv", "id,birth_year\n1,19x", "[bad-cell] players.csv, B2"),
        ("players.csv", "id,aliases\n1,77\n2,77", "[register-id-twice] players.csv, A3"),
        ("players.csv", TWO_CLUBS_AT_ONCE, "[register-id-twice] players.csv, A3"),
        ("players.csv", "id,club,from\n1,A,soon", "[bad-cell] players.csv, C2"),
        ("players.csv", "id,club\n404,Nowhere", "[register-id-unknown]"),
        ("players.csv", "name\nNobody", "[missing-column] players.csv"),
        ("players.csv", "id,(format 3)\n1,", "[newer-format]"),
        ("federation.toml", 'language = "xx"', "[bad-setting] federation.toml, language"),
        ("federation.toml", 'nmae = "x"', "[bad-setting] federation.toml, nmae"),
        ("federation.toml", "format = 3", "[newer-format]"),
    ],
)
def test_a_fault_in_the_register_or_the_settings_is_reported(file_name, content, message):
    write_game("2026-01", "Kaya Eren,,Demir Ali,1-0")
    write_file(f"club/{file_name}", content)
    assert message in run_cli("replay", "club").stderr


def test_init_writes_nothing_unless_all_is_sound():
    assert "federation-exists" in run_cli("init", "club").stderr
    write_file("bad.csv", "nonsense")
    for option in ("--list", "--rules"):
        assert run_cli("init", "other", option, "bad.csv").exit_code == 1
        assert list(Path().glob("other/*")) == []


def read_phone_numbers(register_path):
    if register_path.suffix == ".csv":
        return [row["Phone"] for row in read_csv(register_path)]
    sheet = openpyxl.load_workbook(register_path).active
    return [cell.value for cell in sheet["B"][1:]]


@pytest.mark.parametrize("register_name", ["players.csv", "players.xlsx"])
def test_an_edit_keeps_the_officers_own_columns(register_name):
    register_path = Path("club", register_name)
    save_file(register_path, [["ID", "Phone", "Kulüp"], ["2", "555", "Kale"], ["1", "556", ""]])
    write_game("2026-01", "Kaya Eren,,Demir Ali,1-0")
    assert run_cli("replay", "club").exit_code == 0
    new_cells = {"name": "=Kaya, E.", "club": "Moda"}
    edit_player(Federation.at(Path("club")), RegisterEntry("1", "Kaya, Eren"), new_cells)
    assert Federation.at(Path("club")).register == {
        "2": RegisterEntry("2", club="Kale"),
        "1": RegisterEntry("1", "=Kaya, E.", club="Moda", aliases=("Kaya, Eren",)),
    }
    assert read_phone_numbers(register_path) == ["555", "556"]


def test_the_stored_settings_and_register_open():
    shutil.copy(STORED_SAMPLES / "federation-1.toml", "club/federation.toml")
    shutil.copy(STORED_SAMPLES / "players-1.csv", "club/players.csv")
    federation = Federation.at(Path("club"))
    assert federation.settings.name == "Moda Satranç"
    assert federation.settings.unlisted == "guest"
    assert federation.register["1"] == RegisterEntry(
        "1", "Kaya, Eren", 2009, club="Martı SK", aliases=("L000000001", "Eren K"), hidden=True
    )


@pytest.mark.parametrize("cell", ["2026-02", "Feb-26", "Şub.26", "1.02.2026", "2026-02-01"])
def test_a_register_rows_first_month_is_read_as_excel_saves_it(cell):
    write_file("club/players.csv", f"id;club;From\n1;Moda;{cell}")
    assert [str(row.since) for row in Federation.at(Path("club")).register_rows] == ["2026-02"]
