"""A federation's folder, by its commands."""

import json
import shutil
from pathlib import Path

import openpyxl
import pytest

from processor.jobs.corrections.register import edit_player
from processor.jobs.federation.federation import Federation
from processor.model.federation import RegisterEntry
from tests.support.layouts import save_file
from tests.support.running import REPO_ROOT, player_row, rate, read_csv, run_cli, write_file

LIST = """id,name,rating,k,birth_year,Kulüp,İl,total_games,peak
    1,"Kaya, Eren",1800,20,1990,Martı SK,Ankara,50,1800
    2,"Demir, Ali",1800,20,1980,,,50,1800"""


@pytest.fixture(autouse=True)
def club():
    options = ["--type", "standard", "--lang", "tr", "--unlisted", "rated", "--federation", "TUR"]
    assert (
        run_cli(
            "init", "club", "--list", f"2025-12={write_file('players.csv', LIST)}", *options
        ).exit_code
        == 0
    )


def month(name, *games):
    write_file(
        f"club/{name}/games.csv",
        "\n".join(["event,white,white_rating,black,result", *(f"{name},{own}" for own in games)]),
    )


def status(folder="club"):
    return json.loads(run_cli("status", folder, "--json").stdout)


def listed(name):
    return rate([], f"club/reports/ratings-{name}.xlsx", period=None)


def test_it_remembers_and_needs_no_folders_for_quiet_months():
    month("2026-01", "Kaya Eren,,Demir Ali,1-0")
    month("2026-03", "Far Away,1790,Demir Ali,1/2-1/2")
    assert status() == {
        "published": [],
        "open": ["2026-01", "2026-02", "2026-03"],
        "changed": [],
        "why": {},
    }
    done = run_cli("replay", "club")
    assert (done.exit_code, "yeni liste" in done.stdout) == (0, True)
    found = listed("2026-03").tables["list"]
    assert found[["name", "rating", "club", "region"]].to_numpy().tolist() == [
        ["Kaya, Eren", 1810, "Martı SK", "Ankara"],
        ["Demir, Ali", 1790, "", ""],
        ["Far Away", 1790, "", ""],
    ]


def test_it_can_begin_with_no_list():
    assert run_cli("init", "new").exit_code == 0
    write_file(
        "new/2026-01/games.csv",
        "white,white_rating,black,black_rating,result\nA B,1800,C D,1800,1-0",
    )
    assert run_cli("replay", "new").exit_code == 0
    assert "1810 (1800 +10)" in run_cli("explain", "A B", "new").stdout


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda: month("2026-02", "Kaya Eren,,Demir Ali,0-1"), "file: games.csv"),
        (
            lambda: write_file("club/2026-02/mine.csv", "decision,id,value\nK,1,10"),
            "file: mine.csv",
        ),
        (
            lambda: write_file("club/2026-02/answers.csv", "decision,id,value\nK,1,10"),
            "answers: answers.csv",
        ),
        (lambda: Path("club/2026-02/games.csv").unlink(), "file: games.csv"),
        (
            lambda: write_file("club/players.csv", "id,birth_year,from\n1,2012,2026-02"),
            "register: players.csv (1)",
        ),
        (
            lambda: write_file("club/players.csv", "id,club,from\n2,Moda,2026-02"),
            "details: players.csv (2)",
        ),
        (
            lambda: write_file(
                "club/rules.toml", "format = 2\n[[floor]]\nfrom = 2026-02-01\nrating = 1000"
            ),
            "rules: rules.toml",
        ),
        (
            lambda: Path("club/reports/ratings-2026-02.xlsx").write_bytes(b"PK"),
            "report: ratings-2026-02.xlsx",
        ),
    ],
)
def test_it_notices_changes_also_in_a_copy(change, cause):
    for name in ("2026-01", "2026-02"):
        month(name, "Kaya Eren,,Demir Ali,1-0")
    assert run_cli("replay", "club").exit_code == 0
    assert (
        status(shutil.copytree("club", "elsewhere", copy_function=shutil.copyfile))["changed"] == []
    )
    change()
    assert status()["changed"] == ["2026-02"]
    assert status()["why"] == {"2026-02": [cause]}
    assert (run_cli("replay", "club", "--replace").exit_code, status()["changed"]) == (0, [])


def test_a_folder_of_release_1_opens_as_it_is():
    write_file("old/players.csv", LIST)
    write_file("old/2026-01/games.csv", "white_id,black_id,result\n1,2,1-0")
    assert run_cli("replay", "old").exit_code == 0
    assert run_cli("init", "old").exit_code == 0
    assert "the same as the published" in run_cli("replay", "old").stdout


@pytest.mark.parametrize("name", ["players.csv", "players.xlsx"])
def test_the_register_outranks_and_holds_up_nothing(name):
    month("2026-01", "Kaya Eren,,Demir Ali,1-0")
    assert run_cli("replay", "club").exit_code == 0
    save_file(
        Path("club", name),
        [
            ["id", "name", "club", "aliases", "fide_id"],
            ["1", "Akkaya, Eren", "Kale SK", "Eren the Rook", "6300001"],
        ],
    )
    month("2026-02", "Eren the Rook,,Demir Ali,1-0")
    write_file("club/2026-02/more.csv", "white_id,white,black_id,result\n6300001,Kaya Eren,2,0-1")
    assert run_cli("replay", "club").exit_code == 0
    found = player_row(listed("2026-02"), "list", "1")
    assert (found["name"], found["club"], found["total_games"]) == ("Akkaya, Eren", "Kale SK", 53)


def test_a_duplicate_is_merged_from_where_it_began():
    month("2026-01", "Rook Man,,Demir Ali,1-0")
    month("2026-02", "Rook Man,,Demir Ali,1/2-1/2")
    assert run_cli("replay", "club").exit_code == 0
    (duplicate,) = listed("2026-02").tables["pending"]["id"]
    write_file("club/players.csv", f"id,aliases\n1,{duplicate}")
    assert run_cli("replay", "club", "--replace").exit_code == 0
    assert [player_row(listed(own), "list", "1")["rating"] for own in ("2026-01", "2026-02")] == [
        1810,
        1809,
    ]
    assert run_cli("explain", duplicate, "club").stdout.startswith("Kaya, Eren (ID 1)")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("players.csv", "id,birth_year\n1,19x", "[bad-cell] players.csv, B2"),
        ("players.csv", "id,aliases\n1,77\n2,77", "[register-id-twice] players.csv, A3"),
        (
            "players.csv",
            "id,club,from\n1,A,2026-01\n1,B,2026-01",
            "[register-id-twice] players.csv, A3",
        ),
        ("players.csv", "id,club,from\n1,A,soon", "[bad-cell] players.csv, C2"),
        ("players.csv", "id,name\n404,Nobody", "[register-id-unknown]"),
        ("players.csv", "name\nNobody", "[missing-column] players.csv"),
        ("players.csv", "id,(format 3)\n1,", "[newer-format]"),
        ("federation.toml", 'language = "xx"', "[bad-setting] federation.toml, language"),
        ("federation.toml", 'nmae = "x"', "[bad-setting] federation.toml, nmae"),
        ("federation.toml", "format = 2", "[newer-format]"),
    ],
)
def test_faults_in_its_own_files(name, content, words):
    month("2026-01", "Kaya Eren,,Demir Ali,1-0")
    write_file(f"club/{name}", content)
    assert words in run_cli("replay", "club").stderr


def test_init_writes_nothing_unless_all_is_sound():
    assert "federation-exists" in run_cli("init", "club").stderr
    for option in ("--list", "--rules"):
        assert (
            run_cli("init", "other", option, write_file("bad.csv", "nonsense")).exit_code,
            list(Path().glob("other/*")),
        ) == (
            1,
            [],
        )


@pytest.mark.parametrize("name", ["players.csv", "players.xlsx"])
def test_an_edit_keeps_the_officers_own_columns(name):
    save_file(
        Path("club", name), [["ID", "Phone", "Kulüp"], ["2", "555", "Kale"], ["1", "556", ""]]
    )
    month("2026-01", "Kaya Eren,,Demir Ali,1-0")
    assert run_cli("replay", "club").exit_code == 0
    edit_player(
        Federation.at(Path("club")),
        RegisterEntry("1", "Kaya, Eren"),
        {"name": "=Kaya, E.", "club": "Moda"},
    )
    register = Federation.at(Path("club")).register
    assert register == {
        "2": RegisterEntry("2", club="Kale"),
        "1": RegisterEntry("1", "=Kaya, E.", club="Moda", aliases=("Kaya, Eren",)),
    }
    phones = (
        [own["Phone"] for own in read_csv("club/players.csv")]
        if name == "players.csv"
        else [own.value for own in openpyxl.load_workbook("club/players.xlsx").active["B"][1:]]
    )
    assert phones == ["555", "556"]


def test_the_stored_samples_open():
    for stored, name in (
        ("federation-1.toml", "federation.toml"),
        ("players-1.csv", "players.csv"),
    ):
        shutil.copy(REPO_ROOT / "tests" / "stored" / stored, f"club/{name}")
    federation = Federation.at(Path("club"))
    assert (federation.settings.name, federation.settings.unlisted) == ("Moda Satranç", "guest")
    assert federation.register["1"] == RegisterEntry(
        "1", "Kaya, Eren", 2009, club="Martı SK", aliases=("L000000001", "Eren K"), hidden=True
    )


@pytest.mark.parametrize("written", ["2026-02", "Feb-26", "Şub.26", "1.02.2026", "2026-02-01"])
def test_a_rows_first_list_is_read_as_excel_saves_it(written):
    write_file("club/players.csv", f"id;club;From\n1;Moda;{written}")
    assert [str(row.since) for row in Federation.at(Path("club")).register_rows] == ["2026-02"]
