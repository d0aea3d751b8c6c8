"""The invented folder that release 3.0 wrote, and its backup, keep opening whole."""

import json
import shutil
from pathlib import Path

import pytest

from processor.archive.federation.folder import FederationFolder
from processor.archive.federation.month_folder import MonthFolder
from processor.archive.federation.records import read_record
from processor.archive.federation.two_people import read_two_people
from processor.archive.import_folder import ImportFolder, RowChoice
from processor.archive.privacy.hidden import SavedHidden, read_saved_hidden, read_stand_ins
from processor.jobs.federation.federation import Federation
from processor.jobs.reading import open_report
from processor.jobs.register.splits import find_splits
from processor.jobs.typed_games.editing import open_typed_file
from processor.model.months import Month
from processor.model.options import Options
from processor.model.report.tables import GamesTable
from tests.support.running import REPO_ROOT, read_csv, run_cli, write_file

SAMPLE = REPO_ROOT / "tests" / "stored" / "folder-4"
JANUARY = Month.parse("2026-01")
TYPED_FILE = "2025-12-16 Salı Akşamı.xlsx"
STAND_IN = "P6373211486"
# All began at 1800 with K 20, so a win is worth 10. The game of 1 and 5 is an added one. Player 4
# is hidden, and stays at 1800.
JANUARY_RATINGS = {"1": 1820, "2": 1780, "3": 1810, "5": 1780, "6": 1800, STAND_IN: 1810}
# Only the stored lesson can read this.
FEBRUARY_GAMES = """Partij;Wit;Zwart;Uitslag
    1;Cem Cedar;Gül Gürgen;1-0
    1;Ann Alder;Dua Dogwood;remise"""
# Player 1 drew when 20 points ahead: 20 × (0.5 - 0.53) rounds to -1.
FEBRUARY_RATINGS = JANUARY_RATINGS | {"1": 1819, "3": 1820, STAND_IN: 1800}


@pytest.fixture
def federation():
    shutil.copytree(SAMPLE, "club")
    return Federation.at(Path("club"))


def public_ratings(month):
    return {row["id"]: int(row["rating"]) for row in read_csv(f"club/public/ratings-{month}.csv")}


def contents_of(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_it_is_not_stale_and_its_next_list_follows(federation):
    status = json.loads(run_cli("status", "club", "--json").stdout)
    assert status == {"published": ["2026-01"], "open": [], "changed": [], "why": {}}
    write_file("club/2026-02/games.csv", FEBRUARY_GAMES)
    assert run_cli("publish", "club").exit_code == 0
    assert contents_of(SAMPLE / "reports").items() < contents_of(Path("club/reports")).items()
    assert public_ratings("2026-01") == JANUARY_RATINGS
    assert public_ratings("2026-02") == FEBRUARY_RATINGS
    site = b"".join(contents_of(Path("club/public/site")).values())
    assert b"Tulip Cup" in site
    assert b"Lale Cup" not in site
    assert b"Dogwood" not in site


def test_its_files_and_answers_give_the_same_list_again(federation):
    shutil.rmtree("club/reports")
    assert run_cli("publish", "club").exit_code == 0
    assert public_ratings("2026-01") == JANUARY_RATINGS


def test_its_record_has_the_lessons_and_the_names():
    record = read_record(SAMPLE / "reports" / "records" / "2026-01.json")
    assert "draw" in record.lessons.values()
    assert "Ann Alder" in record.names.with_namesake.splitlines()
    assert "Nur Nar" in record.names.without_namesake.splitlines()


def test_its_report_has_the_colours():
    report = open_report(SAMPLE / "reports" / "ratings-2026-01.xlsx", Options())
    games = report.words_to_codes(report.read_table(GamesTable))
    sides = set(zip(games.id, games.opponent_id, games.colour, strict=True))
    assert {("1", "2", "white"), ("2", "1", "black"), ("1", "5", "white")} <= sides


def test_its_typed_event_opens_for_typing(federation):
    event = open_typed_file(federation, JANUARY, TYPED_FILE).event
    assert event.details.event == "Salı Akşamı"
    assert event.details.start == "2025-12-16"
    games = [(game.white.name, game.result, game.black.name) for game in event.games]
    assert games == [("Bob Birch", "0-1", "Cem Cedar"), ("Dua Dogwood", "1-0", "Nur Nar")]
    assert [game.black.is_new for game in event.games] == [False, True]


def test_its_split_is_known_as_one(federation):
    (split,) = find_splits(federation)
    assert split.player_id == "2"
    assert split.moved_events == ["Evening"]
    assert split.added_person


def test_its_notes_under_kept_are_read():
    folder = FederationFolder(SAMPLE)
    assert read_saved_hidden(folder) == SavedHidden({"4": "Dua Dogwood"})
    assert read_stand_ins(folder) == {"31000000146": STAND_IN}
    assert read_two_people(folder) == [("5", "6")]
    assert list(ImportFolder(folder).read_choices().values()) == [RowChoice(period="2026-02")]
    month_folder = MonthFolder(folder, JANUARY)
    assert list(month_folder.removed_files()) == ["1/mistake"]
    order = month_folder.upload_order()
    assert order["lale.csv"] < order["evening.csv"] < order[TYPED_FILE]


def test_its_backup_gives_the_folder_back():
    assert run_cli("restore", SAMPLE.with_name("folder-4-backup.zip")).exit_code == 0
    assert contents_of(Path("club")) == contents_of(SAMPLE)
