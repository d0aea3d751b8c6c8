"""The commands give the right figures, files and exit codes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

import processor
from processor.cli import main
from tests.support import slow
from tests.support.running import REPO_ROOT, read_csv, run_cli, write_file


def run_for_json(command_line):
    return json.loads(run_cli(*command_line.split(), "--period", "2026-01", "--json").stdout)


def run_python(*arguments, **variables):
    """Runs Python in a new process, with the given environment variables added."""
    environment = os.environ | {"PYTHONPATH": str(REPO_ROOT)} | variables
    return subprocess.run([sys.executable, *arguments], capture_output=True, env=environment)


@pytest.mark.parametrize(
    ("arguments", "k", "change_exact", "change", "new_rating"),
    [
        ("1850 1920:1 1780:0.5 2010:0", 20, 4.2, 4, 1854),
        ("1850 1920:1 1780:½ 2010:0 0:1 2000:+ 2000:-", 20, 4.2, 4, 1854),
        ("1850 1920:1 --birth-year 2007", 40, 24.0, 24, 1874),
        ("1850 1920:1 --total-games 29", 40, 24.0, 24, 1874),
        ("1850 1920:1 --peak 2400", 10, 6.0, 6, 1856),
        ("1850 1920:1 --k 30", 30, 18.0, 18, 1868),
        ("1850 1920:1 --other-games 38", 17, 10.2, 10, 1860),
        ("2700 2200:1", 10, 0.4, 0, 2700),
        ("2700 2100:= --type blitz", 10, 0, 0, 2700),
        ("1405 1405:0", 20, -10.0, -10, None),
    ],
)
def test_calc_gives_k_the_change_and_the_new_rating(arguments, k, change_exact, change, new_rating):
    figures = run_for_json(f"calc {arguments}")
    assert figures["k"] == k
    assert figures["change_exact"] == change_exact
    assert figures["change"] == change
    assert figures["new_rating"] == new_rating


@pytest.mark.parametrize(
    ("arguments", "rating", "reason"),
    [
        ("1902:0.5 1877:0.5 1884:1 2012:0 1832:1", 1922, "published"),
        ("1902:1 1877:1 1884:1 2012:1 0:1 1800:+", None, "too-few-games"),
        ("1400:0.5 1400:0 1400:0 1400:0 1400:0", None, "under-floor"),
        ("2400:0 2400:0 2400:0 2400:0 2400:0", None, "zero-score"),
        ("0:1", None, "no-counted-game"),
        ("1800:1 --type rapid --standard-rating 1800", 1820, "from-standard"),
    ],
)
def test_first_gives_the_rating_or_the_reason_for_none(arguments, rating, reason):
    figures = run_for_json(f"first {arguments}")
    assert figures["rating"] == rating
    assert figures["reason"] == reason


def test_calc_and_first_say_why():
    junior = run_cli("calc", 1850, "1920:1", "--birth-year", 2015, "--period", "2026-01")
    assert "K is 40: junior, has never reached 2300." in junior.stdout
    assert "Still needed: 3 games." in run_cli("first", "1800:1", "1800:0").stdout
    first_blitz = run_cli("first", "1800:1", "--type", "blitz", "--standard-rating", 1700)
    assert "already counts as rated" in first_blitz.stdout


@pytest.mark.parametrize(
    "command_line",
    [
        "calc 1850 1920",
        "calc 1850 1920:2",
        "calc 1399 1500:1",
        "first 1500:1 --standard-rating 1800",
        "rate",
        "rate x --period 2026-13",
        "rate x --encoding klingon",
    ],
)
def test_wrong_usage_exits_with_code_2(command_line):
    assert run_cli(*command_line.split()).exit_code == 2


def test_explain_gives_the_stored_calculation_and_the_history(demo):
    reports = sorted((demo / "reports").glob("*.xlsx"))
    output = run_cli("explain", "defne yalin", *reversed(reports)).stdout
    phrases = ["Still needed: 2", "All the games towards", "First rating:", "History"]
    assert sorted(phrases, key=output.index) == phrases

    workbook = openpyxl.load_workbook(reports[0])
    sheet = workbook["Changes"]
    name_cell = next(cell for cell in sheet["C"] if cell.value == "Gezgin, Levent")
    new_rating_cell = sheet[f"K{name_cell.row}"]
    new_rating_cell.value = 1234
    workbook.save("edited.xlsx")
    assert "New rating: 1234" in run_cli("explain", "Gezgin, Levent", "edited.xlsx").stdout


@slow.further_scenario
def test_explain_reads_any_language_and_csv(demo):
    lists = ["--list", demo / "list-2025-11.csv", "--list", demo / "list-2025-12.xlsx"]
    outputs = ["-o", "tr.xlsx", "--csv", "out"]
    result = run_cli("rate", demo / "2026-01", *lists, "--lang", "tr", *outputs)
    assert "İlk Elo alanlar" in result.stdout
    sheet_names = set(openpyxl.load_workbook("tr.xlsx").sheetnames)
    assert {"İlk Elo", "Elo değişimleri", "Yıldırım listesi"} <= sheet_names

    reports = ["tr.xlsx", "out", demo / "reports/ratings-2026-01.xlsx"]
    statements = {run_cli("explain", "Akıncı, Tuna", report).stdout for report in reports}
    assert len(statements) == 1
    assert "has reached 2400" in statements.pop()

    result = run_cli("explain", "Akinci, Tunay", "out")
    assert result.exit_code == 1
    assert "Akıncı, Tuna" in result.stderr


def test_explain_speaks_the_language_of_a_federations_folder():
    write_file("list.csv", "id,name,rating\n1,Ann Alder,1800\n2,Ben Birch,1700")
    run_cli("init", "club", "--name", "Club", "--list", "2025-12=list.csv", "--lang", "tr")
    write_file("club/2026-01/standard/games.csv", "white_id,black_id,result\n1,2,1-0")
    assert run_cli("publish", "club").exit_code == 0
    assert "Yeni Elo" in run_cli("explain", "Ann Alder", "club").stdout
    assert "New rating" in run_cli("explain", "Ann Alder", "club", "--lang", "en").stdout


def test_compare_finds_each_kind_of_difference():
    list_a = """id,name,rating,k,games
        1,Same,1800,20,3
        2,Rating,1800,20,3
        3,Kay,1800,20,3
        4,Games,1800,20,3
        5,Gone,1800,20,3"""
    list_b = """id,name,rating,k,games
        1,Same,1800,0,3
        2,Rating,1790,20,3
        3,Kay,1800,40,3
        4,Games,1800,20,4
        6,New,1500,40,5"""
    write_file("a.csv", list_a)
    write_file("b.csv", list_b)
    assert run_cli("compare", "a.csv", "a.csv").exit_code == 0
    assert run_cli("compare", "a.csv", "b.csv", "-o", "out.xlsx").exit_code == 1

    _header, *rows = openpyxl.load_workbook("out.xlsx").active.values
    findings_by_name = {}
    for _type, _id, name, finding, _rating_a, _rating_b, difference, *_ in rows:
        findings_by_name[name] = (finding, difference)
    assert findings_by_name == {
        "Rating": ("rating differs", -10),
        "Kay": ("K differs", 0),
        "Games": ("games differ", 0),
        "Gone": ("only in A", None),
        "New": ("only in B", None),
    }


@pytest.mark.parametrize("language", ["en", "tr"])
def test_the_templates_work_as_they_are(language):
    assert run_cli("template", "forms", "--lang", language).exit_code == 0
    inputs = ["forms", "--list", "forms/list.xlsx", "--decisions", "forms/decisions.xlsx"]
    result = run_cli("rate", *inputs, "--csv", "out")
    assert result.exit_code == 0
    assert result.stderr == ""
    game_counts = [(change["id"], change["games"]) for change in read_csv("out/changes.csv")]
    assert game_counts == [("001", "3"), ("002", "2"), ("003", "1")]
    games_sheet = openpyxl.load_workbook("forms/games.xlsx").active
    assert games_sheet.column_dimensions["I"].number_format == "@"

    write_file("forms/list.xlsx", "mine")
    assert run_cli("template", "forms").exit_code == 0
    assert Path("forms/list.xlsx").read_text() == "mine\n"


def test_every_rule_comes_up_in_the_samples(demo):
    january = processor.rate(demo / "2026-01", list(demo.glob("list-*"))).tables
    games = january["games"]
    statuses = set(games["status"])
    assert {"counted", "pending", "disregarded"} <= statuses
    assert {"unrated-opponent", "both-unrated", "rating-gap", "forfeit", "bye"} <= statuses
    assert {"capped", "exempt"} <= set(games["note"])
    assert set(games["list"]) == {"2025-11", "2025-12"}
    changes = january["changes"]
    assert {"top", "junior", "novice", "ordinary", "listed", "standard"} <= set(changes["k_reason"])
    assert (changes["k"] < changes["listed_k"]).any()
    assert changes["new_rating"].isna().any()
    assert 2200 in january["first_ratings"]["rating"].tolist()
    assert (january["pending"]["games_needed"] == 0).any()


def test_demo_leaves_other_files_alone():
    write_file("demo/mine.txt", "mine")
    assert run_cli("demo").exit_code == 1
    assert [path.name for path in Path("demo").iterdir()] == ["mine.txt"]


def test_help_has_examples_and_does_not_import_pandas():
    for command in main.commands:
        _, _, examples = run_cli(command, "--help").stdout.partition("Example")
        assert f"rating-processor {command}" in examples
    import_log = run_python("-X", "importtime", "-m", "processor", "rate", "--help").stderr.decode()
    assert "click" in import_log
    assert "pandas" not in import_log
    assert "numpy" not in import_log


def test_a_name_is_printed_safely_on_a_console_without_turkish_letters():
    name_with_control_codes = "Işık\x1b[2J [red]"
    arguments = ["calc", "1800", "1800:1", "--name", name_with_control_codes, "--lang", "tr"]
    process = run_python("-m", "processor", *arguments, PYTHONIOENCODING="cp437")
    assert process.returncode == 0
    assert process.stderr == b""
    assert process.stdout.startswith(rb"Isik\x1b[2J [red]: Standart")


@pytest.mark.parametrize(
    ("name", "is_warned"), [("out.csv", True), ("out", True), ("out.XLSX", False)]
)
@pytest.mark.parametrize(
    "command_line",
    ["rate games.csv --list list.csv", "check games.csv", "compare list.csv list.csv"],
)
def test_a_workbook_under_another_extension_draws_a_warning(command_line, name, is_warned):
    write_file("list.csv", "id,name,rating\n1,Kaya,1800\n2,Demir,1900")
    write_file("games.csv", "white_id,black_id,result\n1,2,1-0")
    result = run_cli(*command_line.split(), "-o", name)
    assert result.exit_code == 0
    assert ("workbook-name" in result.stderr) == is_warned
