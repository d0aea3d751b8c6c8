"""The `replay` command rates a folder's months again, and replaces reports only when told to."""

import shutil
from pathlib import Path

import openpyxl
import pytest

from tests.support import slow
from tests.support.running import run_cli, write_file
from tests.writers.test_faults import files


@pytest.fixture
def corrected_files(demo):
    """Copies the demo, turns one of December's results round, and returns the files' bytes."""
    shutil.copytree(demo, "federation")
    path = Path("federation/2026-01/kadikoy.csv")
    path.write_bytes(path.read_bytes().replace(b";0-1", b";1-0", 1))
    return files()


def test_replay_first_shows_what_would_change(corrected_files):
    result = run_cli("replay", "federation")
    assert result.exit_code == 0
    assert files() == corrected_files
    assert "2026-01: no rating would change" in result.stdout
    assert "Yalın, Defne" in result.stdout.split("2026-02: ")[1]


@slow.many_months
def test_replaying_equals_a_fresh_run_and_keeps_the_old_reports(corrected_files):
    assert run_cli("replay", "federation", "--replace").exit_code == 0
    lists = ["--list", "federation/list-2025-11.csv", "--list", "federation/list-2025-12.xlsx"]
    for month in ("2026-01", "2026-02", "2026-03"):
        decisions = ["--decisions", "federation/2026-02/kararlar.csv"] if month == "2026-02" else []
        assert run_cli("rate", f"federation/{month}", *lists, *decisions).exit_code == 0
        report_name = f"ratings-{month}.xlsx"
        published_path = Path("federation/reports", report_name)
        fresh_report = Path(report_name).read_bytes()
        old_report = corrected_files[published_path]
        assert published_path.read_bytes() == fresh_report
        assert fresh_report != old_report
        assert Path("federation/reports/replaced/1", report_name).read_bytes() == old_report
        lists = ["--list", report_name]


@slow.many_months
def test_replaying_from_a_later_month_leaves_an_earlier_change_aside(corrected_files):
    result = run_cli("replay", "federation", "--from", "2026-02", "--replace")
    assert result.stdout.count("the same as") == 2
    assert files() == corrected_files


@slow.many_months
def test_a_failure_in_any_month_leaves_them_all_as_they_were(corrected_files):
    Path("federation/2026-03/broken.xlsx").write_bytes(b"PK\x03\x04 cut short")
    files_before = files()
    result = run_cli("replay", "federation", "--replace")
    assert result.exit_code == 1
    assert "2026-03/broken.xlsx" in result.stderr
    assert files() == files_before


@slow.many_months
def test_a_lost_month_stops_replay_until_an_empty_folder_stands_in(corrected_files):
    command = ["replay", "federation", "--replace", "--unlisted", "guest"]
    shutil.rmtree("federation/2026-02")
    assert "[month-gone] 2026-02" in run_cli(*command).stderr
    Path("federation/2026-02").mkdir()
    assert run_cli(*command).exit_code == 0
    changes = openpyxl.load_workbook("federation/reports/ratings-2026-02.xlsx")["Changes"]
    # The column has only its header and a blank.
    assert len(changes["B"]) == 2


@slow.many_months
def test_replay_judges_a_report_by_its_content_and_not_by_its_bytes(demo):
    shutil.copytree(demo, "federation")
    Path("federation/reports/ratings-2026-03.xlsx").unlink()
    for path in Path("federation/reports").glob("*.xlsx"):
        openpyxl.load_workbook(path).save(path)
    files_before = files()
    result = run_cli("replay", "federation")
    assert result.stdout.count("the same as the published report.") == 2
    assert "2026-03: new list" in result.stdout
    assert files_before.items() < files().items()
    assert "2026-01/" not in result.stderr


@pytest.fixture
def club_folder():
    """Writes a list of eight players, rated from 1200 to 1900, and two months of one game each."""
    rows = [f"{number},Name {number},{1100 + 100 * number},standard" for number in range(1, 9)]
    write_file("club/list.csv", "\n".join(["id,name,rating,type", *rows]))
    write_file("club/2026-01/games.csv", "white_id,black_id,result,type\n1,2,1-0,standard")
    write_file("club/2026-02/games.csv", "white_id,black_id,result,type\n7,8,1-0,standard")


@slow.many_months
def test_the_folders_rules_are_used_and_then_each_reports_own(club_folder):
    rules = write_file("club/rules.toml", "format = 1\n[[floor]]\nfrom = 2020-01-01\nrating = 1000")
    assert "The folder's own rules were used" in run_cli("replay", "club").stdout
    rules.unlink()
    assert run_cli("replay", "club").stdout.count("the same as") == 2
    write_file("club/2026-01/games.csv", "white_id,black_id,result,type\n1,2,0-1,standard")
    assert "2026-01: ratings that would change: 2" in run_cli("replay", "club").stdout


def test_compare_sees_ratings_under_fides_floor():
    write_file("a.csv", "id,rating\n1,1200")
    write_file("b.csv", "id,rating\n1,1210")
    result = run_cli("compare", "a.csv", "b.csv")
    assert result.exit_code == 1
    assert "1 of 1 ratings differ" in result.stdout


@pytest.mark.parametrize(
    ("answer", "rating"), slow.after_the_first([("leave out event", "1500"), ("use list", "1555")])
)
def test_a_partial_table_is_a_question(club_folder, answer, rating):
    write_file("club/2026-02/entries.csv", "id,name,rating,type\n4,Name 4,1555,standard")
    assert "[partial-list] 2026-02/entries.csv" in run_cli("replay", "club").stderr
    write_file("club/2026-02/answers.csv", f"decision,event,reason\n{answer},entries.csv,Because")
    assert run_cli("replay", "club").exit_code == 0
    assert f"stays {rating}" in run_cli("explain", "4", "club/reports/ratings-2026-02.xlsx").stdout


@slow.many_months
def test_a_warning_that_holds_for_every_month_is_given_once(club_folder):
    assert run_cli("replay", "club").stderr.count("[k-guessed-total-games]") == 1
    assert run_cli("replay", "club").stderr == ""


def test_an_entry_list_beside_the_opening_list_is_a_question(club_folder):
    write_file("club/participants.csv", "id,name,rating,type\n4,Name 4,1555,standard")
    assert "[partial-list] participants.csv" in run_cli("replay", "club").stderr
