"""The season's report."""

import shutil
from pathlib import Path

import openpyxl
import pytest

from tests.committee.club import HEADER, WINTER_CUP, cells, report
from tests.support import slow
from tests.support.leaks import read_all_files
from tests.support.publishing import publish
from tests.support.running import REPO_ROOT, run_cli, write_file

pytestmark = pytest.mark.usefixtures("club")
FIGURES = ("old_rating", "new_rating", "change", "games", "score", "events")


def season(first="2026-01", last="2026-03", *options):
    return report("season", "--from", first, "--to", last, *options)


def test_a_first_month_starts_from_the_opening_list():
    rows = season("2026-01", "2026-01")["season"]
    assert list(rows[0]) == ["type", "id", "name", *FIGURES]
    assert cells(rows, "id", *FIGURES) == [
        ("2", "1800", "1790", "-10", "2", "0.5", "1"),
        ("3", "1800", "1820", "20", "2", "2", "1"),
        ("1", "1800", "1800", "0", "2", "1", "1"),
        ("4", "1800", "1790", "-10", "2", "0.5", "1"),
    ]


def test_a_league_that_is_sent_twice_is_one_event_with_one_winner():
    tables = season()
    assert cells(tables["event_winners"], "event", "name", "points", "period") == [
        ("Winter Cup", "Gökbudak, Nergül", "2", "2026-01"),
        ("League", "Ak, Selin", "2", "2026-03"),
    ]
    assert ("2", "5", "2") in cells(tables["season"], "id", "games", "events")
    assert cells(tables["months"], "players", "games", "events") == [
        ("4", "4", "1"),
        ("4", "4", "1"),
        ("4", "2", "1"),
    ]
    assert "6 players played 10 games in 2 events" in run_cli("season", "club").stdout


def test_a_league_that_goes_on_after_the_season_has_no_winner_yet():
    assert cells(season("2026-01", "2026-02")["event_winners"], "event") == [("Winter Cup",)]


def test_the_most_improved_need_their_games_and_are_ranked_in_each_group():
    # Selin loses 10 to Ali, and gains 10 from Eren and 10 from Ece.
    rows = season("2026-01", "2026-03", "--min-games", "2")["most_improved"]
    assert cells(rows, "group", "rank", "id", "change") == [
        ("Everyone", "1", "3", "20"),
        ("Everyone", "2", "5", "10"),
        ("U14", "1", "3", "20"),
        ("U14", "2", "5", "10"),
        ("Women and girls", "1", "3", "20"),
        ("Women and girls", "2", "5", "10"),
        ("Işık Koleji", "1", "3", "20"),
        ("Moda SK", "1", "5", "10"),
    ]
    tables = season("2026-01", "2026-03", "--min-games", "3")
    assert {row["id"] for row in tables["most_improved"]} == {"5"}
    assert len(tables["season"]) == 6


def test_equal_figures_share_a_rank():
    rows = [row for row in season()["most_active"] if row["group"] == "Everyone"]
    assert cells(rows, "rank", "games") == [
        *[("1", "5")] * 2,
        *[("3", "3")] * 2,
        *[("5", "2")] * 2,
    ]


def test_each_group_is_added_up():
    groups = {
        row["group"]: row for row in season("2026-01", "2026-01", "--min-games", "1")["groups"]
    }
    columns = ("players", "games", "change", "events_won", "most_improved")
    assert cells([groups["Işık Koleji"], groups["Men and boys"]], *columns) == [
        ("2", "4", "5", "1", "Gökbudak, Nergül"),
        ("3", "6", "-7", "0", ""),
    ]


@slow.many_months
def test_a_month_stands_beside_the_same_month_of_the_year_before():
    write_file("club/2027-01/games.csv", HEADER + "\nBlitz-off,2026-12-05,1,1,5,1-0")
    for month in range(4, 13):
        Path(f"club/2026-{month:02}").mkdir()
    publish()
    rows = season("2026-12", "2027-01")["months"]
    assert cells(rows, "period", "games", "games_before") == [
        ("2026-12", "0", ""),
        ("2027-01", "1", "4"),
    ]


def test_a_player_is_followed_through_a_change_of_id():
    write_file("club/2026-04/games.csv", HEADER + "\nSpring,2026-03-07,1,6300123,4,1/2-1/2")
    write_file("club/2026-04/answers.csv", "decision,id,value\nsame-person,3,6300123")
    publish()
    rows = [row for row in season("2026-01", "2026-04")["season"] if "Nergül" in row["name"]]
    # She expects 0.54 against 1790, and the draw costs her 20 × 0.04.
    assert cells(rows, "id", *FIGURES) == [("6300123", "1800", "1819", "19", "3", "2.5", "2")]


def test_the_old_rating_is_the_one_that_was_published():
    """A later report remembers the earlier lists with the officer's correction in them."""
    write_file("club/2026-04/games.csv", HEADER + "\nSpring,2026-03-07,1,3,4,1-0")
    write_file("club/2026-04/answers.csv", "decision,id,value\nrating,3,2000")
    publish()
    rows = season("2026-04", "2026-04")["season"]
    assert ("3", "1820") in cells(rows, "id", "old_rating")


def test_the_workbook_has_a_report_with_charts_and_changes_nothing_in_the_folder():
    files_before = read_all_files("club")
    assert run_cli("season", "club", "-o", "season.xlsx", "--lang", "tr").exit_code == 0
    workbook = openpyxl.load_workbook("season.xlsx")
    assert workbook.sheetnames[:2] == ["Rapor", "Tüm oyuncular"]
    assert len(workbook["Rapor"]._charts) == 2
    assert "Gökbudak, Nergül" in [cell for row in workbook["Rapor"].values for cell in row]
    files_after = read_all_files("club")
    assert {path: files_after[path] for path in files_after if ".cache" not in path} == {
        path: files_before[path] for path in files_before if ".cache" not in path
    }


def test_a_waiting_correction_is_mentioned():
    write_file("club/2026-02/more.csv", HEADER + "\nExtra,2026-01-20,1,3,4,1-0")
    assert "A correction is waiting" in run_cli("season", "club").stderr
    assert run_cli("season", "club", "--to", "2026-01").stderr == ""


@pytest.mark.parametrize(
    ("options", "code"),
    [
        (["--from", "2025-10"], "list-not-published"),
        (["--to", "2026-04"], "list-not-published"),
        (["--from", "2026-03", "--to", "2026-01"], "lists-out-of-order"),
        (["-o", "club/public/season.xlsx"], "output-in-federation"),
        (["--csv", "club/2026-03"], "output-in-federation"),
    ],
)
def test_a_slip_is_refused(options, code):
    result = run_cli("season", "club", *options)
    assert result.exit_code == 1
    assert f"[{code}]" in result.stderr


def test_a_folder_with_no_list_is_refused():
    assert run_cli("init", "new").exit_code == 0
    assert "[no-lists-to-report]" in run_cli("season", "new").stderr


@slow.many_months
def test_the_cache_makes_no_difference_whether_it_is_missing_damaged_or_old():
    tables = season()
    shutil.rmtree("club/.cache")
    assert season() == tables
    assert season() == tables
    for number, path in enumerate(sorted(Path("club/.cache/tables").glob("*.npz"))):
        path.write_bytes(path.read_bytes()[: number * 200])
    assert season() == tables
    write_file("club/2026-01/cup.csv", HEADER + WINTER_CUP.replace("3,1,1-0", "3,1,0-1"))
    publish("--replace")
    assert ("3", "1") in cells(season()["season"], "id", "score")


def test_an_event_that_lacks_a_result_is_marked():
    games = "\nSpring,2026-03-07,1,3,4,1-0\nSpring,2026-03-07,1,1,2,*"
    write_file("club/2026-04/games.csv", HEADER + games)
    publish()
    rows = season("2026-03", "2026-04")["event_winners"]
    assert cells(rows, "event", "unfinished") == [("League", "false"), ("Spring", "true")]


def test_a_club_is_one_however_its_name_is_typed():
    write_file("club/players.csv", "id,club\n6,MODA S.K.")
    assert ("Moda SK", "4") in cells(season()["groups"], "group", "players")


def test_another_kind_of_file_is_not_overwritten():
    write_file("mine.csv", "precious")
    assert "[would-overwrite]" in run_cli("season", "club", "-o", "mine.csv").stderr
    assert Path("mine.csv").read_text(encoding="utf-8") == "precious\n"


def test_a_starting_rating_is_a_first_rating_only_once():
    """The second event began before the first list, and so starts them at 1200 again."""
    options = ["--type", "standard", "--rules", REPO_ROOT / "config/club_rules.toml"]
    assert run_cli("init", "new", *options).exit_code == 0
    header = "event,start,white,black,result\n"
    write_file("new/2026-01/a.csv", header + "Evening,2025-12-06,Ada Su,Can Er,1-0")
    write_file("new/2026-02/b.csv", header + "Long Cup,2025-12-20,Can Er,Ada Su,1/2-1/2")
    assert run_cli("publish", "new").exit_code == 0
    rows = report("season", folder="new")["newly_rated"]
    assert cells(rows, "name", "period", "rating") == [
        ("Ada Su", "2026-01", "1200"),
        ("Can Er", "2026-01", "1200"),
    ]
    output = run_cli("season", "new", "--min-games", "2").stdout
    assert "2 other players had the games but no rating then" in output
