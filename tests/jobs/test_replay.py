import shutil
from pathlib import Path

import openpyxl
import pytest

from tests.support.running import run_cli, write_file
from tests.writers.test_faults import files


@pytest.fixture
def corrected(demo):
    """The demo, with one of December's results turned round."""
    shutil.copytree(demo, "federation")
    path = Path("federation/2026-01/kadikoy.csv")
    path.write_bytes(path.read_bytes().replace(b";0-1", b";1-0", 1))
    return files()


def test_it_first_shows_what_would_change(corrected):
    done = run_cli("replay", "federation")
    assert (done.exit_code, files()) == (0, corrected)
    assert "2026-01: no rating would change" in done.stdout
    assert "Yalın, Defne" in done.stdout.split("2026-02: ")[1]


def test_replaying_equals_a_fresh_run_and_keeps_the_old_reports(corrected):
    assert run_cli("replay", "federation", "--replace").exit_code == 0
    lists = ["--list", "federation/list-2025-11.csv", "--list", "federation/list-2025-12.xlsx"]
    for month in ("2026-01", "2026-02", "2026-03"):
        decisions = ["--decisions", "federation/2026-02/kararlar.csv"] * (month == "2026-02")
        assert run_cli("rate", f"federation/{month}", *lists, *decisions).exit_code == 0
        name = f"ratings-{month}.xlsx"
        lists, published = ["--list", name], Path("federation/reports", name)
        assert published.read_bytes() == Path(name).read_bytes() != corrected[published]
        assert Path("federation/reports/replaced/1", name).read_bytes() == corrected[published]


def test_from_a_later_month(corrected):
    done = run_cli("replay", "federation", "--from", "2026-02", "--replace")
    assert (done.stdout.count("the same as"), files()) == (2, corrected)


def test_a_failure_in_any_month_leaves_them_all(corrected):
    Path("federation/2026-03/broken.xlsx").write_bytes(b"PK\x03\x04 cut short")
    before = files()
    done = run_cli("replay", "federation", "--replace")
    assert (done.exit_code, "2026-03/broken.xlsx" in done.stderr, files()) == (1, True, before)


def test_a_lost_folder_stops_it_until_an_empty_one_stands_in(corrected):
    shutil.rmtree("federation/2026-02")
    assert (
        "[month-gone] 2026-02"
        in run_cli("replay", "federation", "--replace", "--unlisted", "guest").stderr
    )
    Path("federation/2026-02").mkdir()
    assert run_cli("replay", "federation", "--replace", "--unlisted", "guest").exit_code == 0
    assert (
        len(openpyxl.load_workbook("federation/reports/ratings-2026-02.xlsx")["Changes"]["B"]) == 2
    )  # the header, and a blank


def test_it_judges_by_content_and_not_by_bytes(demo):
    shutil.copytree(demo, "federation")
    Path("federation/reports/ratings-2026-03.xlsx").unlink()
    for path in Path("federation/reports").glob("*.xlsx"):
        openpyxl.load_workbook(path).save(path)
    before = files()
    done = run_cli("replay", "federation")
    assert (
        done.stdout.count("the same as the published report."),
        "2026-03: new list" in done.stdout,
    ) == (2, True)
    assert (before.items() < files().items(), "2026-01/" in done.stderr) == (True, False)


@pytest.fixture
def club_folder():
    write_file(
        "club/list.csv",
        "id,name,rating,type\n"
        + "\n".join(f"{n},Name {n},{1100 + 100 * n},standard" for n in range(1, 9)),
    )
    write_file("club/2026-01/games.csv", "white_id,black_id,result,type\n1,2,1-0,standard")
    write_file("club/2026-02/games.csv", "white_id,black_id,result,type\n7,8,1-0,standard")


def test_the_folders_rules_are_used_and_then_each_reports_own(club_folder):
    rules = write_file("club/rules.toml", "format = 1\n[[floor]]\nfrom = 2020-01-01\nrating = 1000")
    assert "The folder's own rules were used" in run_cli("replay", "club").stdout
    rules.unlink()
    assert run_cli("replay", "club").stdout.count("the same as") == 2
    write_file("club/2026-01/games.csv", "white_id,black_id,result,type\n1,2,0-1,standard")
    assert "2026-01: ratings that would change: 2" in run_cli("replay", "club").stdout


def test_compare_sees_ratings_under_fides_floor():
    done = run_cli(
        "compare",
        write_file("a.csv", "id,rating\n1,1200"),
        write_file("b.csv", "id,rating\n1,1210"),
    )
    assert (done.exit_code, "1 of 1 ratings differ" in done.stdout) == (1, True)


@pytest.mark.parametrize(("answer", "rating"), [("leave out event", "1500"), ("use list", "1555")])
def test_a_partial_table_is_a_question(club_folder, answer, rating):
    write_file("club/2026-02/entries.csv", "id,name,rating,type\n4,Name 4,1555,standard")
    assert "[partial-list] 2026-02/entries.csv" in run_cli("replay", "club").stderr
    write_file("club/2026-02/answers.csv", f"decision,event,reason\n{answer},entries.csv,Because")
    assert run_cli("replay", "club").exit_code == 0
    assert f"stays {rating}" in run_cli("explain", "4", "club/reports/ratings-2026-02.xlsx").stdout


def test_a_standing_warning_is_told_once(club_folder):
    assert run_cli("replay", "club").stderr.count("[k-guessed-total-games]") == 1
    assert run_cli("replay", "club").stderr == ""


def test_an_entry_list_beside_the_opening_list_is_a_question(club_folder):
    write_file("club/participants.csv", "id,name,rating,type\n4,Name 4,1555,standard")
    assert "[partial-list] participants.csv" in run_cli("replay", "club").stderr
