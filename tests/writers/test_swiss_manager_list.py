"""The list for Swiss-Manager, and the events that arbiters pair from it. Everyone is invented."""

import io
from dataclasses import replace
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from tests.jobs.test_publishing import find_leaks
from tests.support import layouts, slow, swiss_manager
from tests.support.layouts import Player
from tests.support.publishing import change_setting, publish
from tests.support.reference import Event, Game
from tests.support.running import REPO_ROOT, rate, read_csv, run_cli, write_file
from tests.support.sharing import made_once
from tests.web.site_client import Site

HEADERS = "ID_No Name Sex Fed ClubName Birthday Rtg_Nat Fide_No Rtg_Int Title"
PUBLIC_LIST = Path("club/public/swiss-manager-2026-01.xlsx")
# The second and third are namesakes, and so are the last two, who are also close in rating.
PEOPLE = """\
"Karadaş, Bilge",F,TUR,Martı SK,1990,WFM,2210,2100,
"Kaya, Eren",M,TUR,Kule SK,1961,,1933,,
"Kaya, Eren",M,TUR,,2010,,1600,1650,1700
"=Işık, Çağan",M,TUR,,2012,,1550,,
"Şen, Umut",M,TUR,,1985,,1500,,
"Şen, Umut",M,TUR,,2015,,1490,,"""
COLUMNS = "name,sex,federation,club,birth_year,title,standard,rapid,blitz"
FIDE_IDS = [f"9900000{number}" for number in range(1, 7)]
CLUB_IDS = ["001", "2", "3", "A4", "5", "6"]
IDENTITY_NUMBERS = [f"1000000014{number}" for number in range(1, 7)]
IDS_BY_KIND = {
    "fide": {"id": FIDE_IDS},
    "club": {"id": CLUB_IDS},
    "fide and national": {"id": FIDE_IDS, "national_id": [*IDENTITY_NUMBERS[:5], ""]},
    # Each licence number is another player's ID.
    "club and licence": {"id": list("123456"), "national_id": list("234561")},
    "national": {"national_id": IDENTITY_NUMBERS},
    "made up": {"id": [f"L00000000{number}" for number in range(1, 7)]},
}
# This says, by their ratings, who wins when `send_event` pairs them all.
WINNERS_AND_LOSERS = {2210: True, 1933: False, 1600: True, 1550: False, 1500: True, 1490: False}


@made_once
def make_club(kind="fide", *options):
    """Publishes a month without games, so that the ratings are those of `PEOPLE`."""
    ids_by_header = IDS_BY_KIND[kind]
    columns = [[header, *ids] for header, ids in ids_by_header.items()]
    rows = zip(*columns, [COLUMNS, *PEOPLE.splitlines()], strict=True)
    write_file("list.csv", "\n".join(map(",".join, rows)))
    assert run_cli("init", "club", "--list", "2025-12=list.csv", *options).exit_code == 0
    Path("club/2026-01").mkdir(exist_ok=True)
    publish()


def read_sheets(file=PUBLIC_LIST):
    """Returns each sheet's rows as dicts, with None for an empty cell."""
    rows_by_sheet = {}
    for sheet in openpyxl.load_workbook(file):
        header, *rows = sheet.values
        assert list(header) == HEADERS.split()
        assert all(cell.data_type != "f" for row in sheet for cell in row)
        rows_by_sheet[sheet.title] = [dict(zip(header, row, strict=True)) for row in rows]
    return rows_by_sheet


def download_full_list():
    site = Site("club")
    assert "swiss-manager.xlsx" in site.get("2026-01/published")
    return read_sheets(io.BytesIO(site.client.get(f"{site.root}2026-01/swiss-manager.xlsx").data))


def column(rows, header):
    return [row[header] for row in rows]


def test_each_type_has_a_sheet_that_is_the_same_in_every_language():
    make_club("fide", "--lang", "tr")
    sheets = read_sheets()
    assert list(sheets) == ["Standard", "Rapid", "Blitz"]
    first_row = list(sheets["Standard"][0].values())
    assert first_row[:6] == ["99000001", "Karadaş, Bilge", "F", "TUR", "Martı SK", None]
    assert first_row[6:] == [2210, 99000001, 2210, "WFM"]
    assert column(sheets["Rapid"], "Rtg_Nat") == [2100, 1650]
    assert column(sheets["Blitz"], "ID_No") == ["99000003"]


def test_a_clubs_own_ids_and_ratings_are_not_passed_off_as_fides():
    make_club("club")
    rows = read_sheets()["Standard"]
    assert column(rows, "ID_No") == CLUB_IDS
    assert set(column(rows, "Fide_No")) == {None}


@slow.further_scenario
def test_national_rules_leave_fides_columns_empty(monkeypatch):
    make_club("fide", "--rules", REPO_ROOT / "config" / "club_rules.toml")
    rows = read_sheets()["Standard"]
    assert {*column(rows, "Fide_No"), *column(rows, "Rtg_Int")} == {None}
    send_event(rows, "own file", monkeypatch)
    assert "cup." not in publish().output
    assert changed_ratings() == WINNERS_AND_LOSERS


def test_the_public_list_obeys_the_privacy_settings_and_the_full_one_has_everyone():
    make_club("national")
    register = f"""id,name,birth_year,hidden,fide_id
        {IDENTITY_NUMBERS[0]},,,yes,99000001
        10000000999,"Yeni, Naz",2018,,"""
    write_file("club/players.csv", register)
    assert run_cli("publish", "club", "--replace").exit_code == 0
    rows = read_sheets()["Standard"]
    assert column(rows, "Rtg_Nat") == [1933, 1600, 1550, 1500, 1490]
    assert {*column(rows, "ID_No"), *column(rows, "Fide_No"), *column(rows, "Birthday")} == {None}

    sheets = download_full_list()
    rows = sheets["Standard"]
    assert column(rows, "ID_No") == [*IDENTITY_NUMBERS, "10000000999"]
    assert column(rows, "Birthday") == [1990, 1961, 2010, 2012, 1985, 2015, 2018]
    assert column(rows, "Fide_No") == [99000001, *[None] * 6]
    assert column(sheets["Blitz"], "Rtg_Nat") == [1700, *[None] * 6]
    assert find_leaks([*IDENTITY_NUMBERS, "10000000999", "Karadaş", "Yeni, Naz"]) == []

    change_setting("public_birth", "year")
    publish()
    assert column(read_sheets()["Standard"], "Birthday") == [1961, 2010, 2012, 1985, 2015]


def test_another_federations_player_is_not_given_out_as_unrated():
    write_file("list.csv", "id,name,federation,standard\n1,Ak Ece,TUR,1800\n2,Roth Jan,GER,1900")
    run_cli("init", "club", "--list", "2025-12=list.csv", "--federation", "TUR")
    Path("club/2026-01").mkdir(exist_ok=True)
    publish()
    assert column(download_full_list()["Standard"], "Name") == ["Ak Ece"]


def test_a_list_that_is_withdrawn_or_gone_leaves_no_file():
    make_club()
    stray_list = PUBLIC_LIST.with_name("swiss-manager-2025-06.xlsx")
    stray_list.write_bytes(PUBLIC_LIST.read_bytes())
    publish()
    assert not stray_list.exists()
    assert run_cli("withdraw", "club").exit_code == 0
    assert not PUBLIC_LIST.exists()


@pytest.mark.parametrize("kind", slow.after_the_first(["fide", "club"]))
def test_our_own_reader_takes_it_as_a_list(kind):
    make_club(kind)
    new_list = rate([], PUBLIC_LIST, period="2026-02", type=None).tables["list"]
    expected_rows = [
        (row["type"], row["id"], int(row["rating"]))
        for row in read_csv("club/public/ratings-2026-01.csv")
    ]
    assert list(zip(new_list["type"], new_list["id"], new_list["rating"], strict=True)) == (
        expected_rows
    )


def send_event(rows, layout, monkeypatch):
    """Sends a round in which each odd row beats the next, with no details but those of the rows."""
    players = [
        Player(
            id=str(number),
            name=row["Name"],
            rating=row["Rtg_Int"] or 0,
            birth_year=row["Birthday"] or 0,
            sex=row["Sex"],
        )
        for number, row in enumerate(rows)
    ]
    games = [Game(1, str(number), str(number + 1), "1-0") for number in range(0, len(rows), 2)]
    event = Event("Lale Kupası", "standard", date(2026, 1, 10), games)
    folder = Path("club/2026-02")
    folder.mkdir(exist_ok=True)
    if layout == "own file":
        rounds = swiss_manager.pairings_by_round(event, players)
        row_by_player = {}
        for player, row in zip(players, rows, strict=True):
            player.id = str(row["Fide_No"] or 0)
            row_by_player[id(player)] = row
        monkeypatch.setattr(
            swiss_manager, "national_id", lambda player: row_by_player[id(player)]["ID_No"] or ""
        )
        monkeypatch.setattr(
            swiss_manager, "national_rating", lambda player: row_by_player[id(player)]["Rtg_Nat"]
        )
        (folder / "cup.TUNX").write_bytes(swiss_manager.own_file(event, players, rounds))
        return
    layouts.save_file(folder / "cup.xlsx", layouts.chess_results(event, players, event_number=7))
    if layout == "with starting rank":
        entrants = layouts.starting_rank(event, [replace(one, id="") for one in players], 7)
        header_row = next(number for number, cells in enumerate(entrants) if "FideID" in cells)
        entrants[header_row].append("ID")
        for cells, row in zip(entrants[header_row + 1 :], rows, strict=False):
            cells[3] = row["Fide_No"] or ""
            cells.append(row["ID_No"] or "")
        layouts.save_file(folder / "entrants.xlsx", entrants)


def changed_ratings():
    """Returns the rating that each player of the new standard list had, and whether it rose."""
    rows = read_csv("club/public/ratings-2026-02.csv")
    return {
        int(row["rating"]) - int(row["change"]): int(row["change"]) > 0
        for row in rows
        if row["type"] == "standard" and row["games"] == "1"
    }


@pytest.mark.parametrize("layout", slow.after_the_first(["own file", "with starting rank"]))
@pytest.mark.parametrize(
    "kind", slow.after_the_first(["fide", "club", "fide and national", "made up"])
)
def test_an_event_paired_from_the_public_list_raises_no_question(kind, layout, monkeypatch):
    make_club(kind)
    send_event(read_sheets()["Standard"], layout, monkeypatch)
    assert "cup." not in publish().output
    assert changed_ratings() == WINNERS_AND_LOSERS


@pytest.mark.parametrize("layout", slow.after_the_first(["own file", "with starting rank"]))
@pytest.mark.parametrize("kind", slow.after_the_first(["national", "club and licence"]))
def test_private_ids_come_back_from_the_full_list(kind, layout, monkeypatch):
    make_club(kind)
    send_event(download_full_list()["Standard"], layout, monkeypatch)
    publish()
    assert changed_ratings() == WINNERS_AND_LOSERS


@pytest.mark.parametrize("layout", slow.after_the_first(["own file", "crosstable alone"]))
def test_without_ids_only_close_namesakes_are_asked_about(layout, monkeypatch):
    make_club("national")
    rows = read_sheets()["Standard"]
    send_event(rows, layout, monkeypatch)
    result = run_cli("publish", "club")
    assert result.exit_code == 1
    (question,) = [line for line in result.output.splitlines() if "cup." in line]
    assert "[namesakes]" in question
    assert "Şen, Umut" in question

    send_event(rows[:4], layout, monkeypatch)
    publish()
    assert changed_ratings() == {2210: True, 1933: False, 1600: True, 1550: False}


def test_an_event_paired_from_the_list_keeps_its_fide_ids_for_fide(monkeypatch):
    make_club("fide")
    send_event(read_sheets()["Standard"], "own file", monkeypatch)
    run_cli("trf", "club/2026-02/cup.TUNX", "-o", "fide")
    (report,) = Path("fide").glob("*.trf")
    lines = report.read_text(encoding="utf-8").splitlines()
    assert [line[57:68].strip() for line in lines if line.startswith("001")] == FIDE_IDS


@slow.further_scenario
def test_our_id_is_not_taken_for_a_wrong_national_one(monkeypatch):
    """It would speak for the namesake who stayed at home, and who has no national ID."""
    make_club("fide and national")
    rows = read_sheets()["Standard"]
    send_event([rows[4], rows[3]], "own file", monkeypatch)
    publish()
    assert changed_ratings() == {1500: True, 1550: False}
