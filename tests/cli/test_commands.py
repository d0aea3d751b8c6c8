import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

import processor
from processor.cli import main
from tests.support.running import REPO_ROOT, read_csv, run_cli, write_file


def as_json(line):
    return json.loads(run_cli(*line.split(), "--period", "2026-01", "--json").stdout)


@pytest.mark.parametrize(
    ("line", "figures"),
    [
        ("1850 1920:1 1780:0.5 2010:0", (20, 4.2, 4, 1854)),
        ("1850 1920:1 1780:½ 2010:0 0:1 2000:+ 2000:-", (20, 4.2, 4, 1854)),
        ("1850 1920:1 --birth-year 2007", (40, 24.0, 24, 1874)),
        ("1850 1920:1 --total-games 29", (40, 24.0, 24, 1874)),
        ("1850 1920:1 --peak 2400", (10, 6.0, 6, 1856)),
        ("1850 1920:1 --k 30", (30, 18.0, 18, 1868)),
        ("1850 1920:1 --other-games 38", (17, 10.2, 10, 1860)),
        ("2700 2200:1", (10, 0.4, 0, 2700)),
        ("2700 2100:= --type blitz", (10, 0, 0, 2700)),
        ("1405 1405:0", (20, -10.0, -10, None)),
    ],
)
def test_calc(line, figures):
    found = as_json(f"calc {line}")
    assert tuple(found[name] for name in ("k", "change_exact", "change", "new_rating")) == figures


@pytest.mark.parametrize(
    ("line", "rating", "reason"),
    [
        ("1902:0.5 1877:0.5 1884:1 2012:0 1832:1", 1922, "published"),
        ("1902:1 1877:1 1884:1 2012:1 0:1 1800:+", None, "too-few-games"),
        ("1400:0.5 1400:0 1400:0 1400:0 1400:0", None, "under-floor"),
        ("2400:0 2400:0 2400:0 2400:0 2400:0", None, "zero-score"),
        ("0:1", None, "no-counted-game"),
        ("1800:1 --type rapid --standard-rating 1800", 1820, "from-standard"),
    ],
)
def test_first(line, rating, reason):
    found = as_json(f"first {line}")
    assert (found["rating"], found["reason"]) == (rating, reason)


def test_calc_and_first_say_why():
    assert (
        "K is 40: junior, never 2300."
        in run_cli("calc", 1850, "1920:1", "--birth-year", 2015, "--period", "2026-01").stdout
    )
    assert "Still needed: 3 games." in run_cli("first", "1800:1", "1800:0").stdout
    assert (
        "already counts as rated"
        in run_cli("first", "1800:1", "--type", "blitz", "--standard-rating", 1700).stdout
    )


@pytest.mark.parametrize(
    "line",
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
def test_wrong_usage(line):
    assert run_cli(*line.split()).exit_code == 2


def test_explain_gives_the_stored_calculation_and_the_history(demo):
    reports = sorted((demo / "reports").glob("*.xlsx"))
    words = run_cli("explain", "defne yalin", *reversed(reports)).stdout
    assert (
        words.index("Still needed: 2")
        < words.index("All the games towards")
        < words.index("First rating:")
        < words.index("History")
    )
    book = openpyxl.load_workbook(reports[0])
    next(line for line in book["Changes"] if line[2].value == "Gezgin, Levent")[10].value = 1234
    book.save("edited.xlsx")
    assert "New rating: 1234" in run_cli("explain", "Gezgin, Levent", "edited.xlsx").stdout


def test_explain_reads_any_language_and_csv(demo):
    lists = ["--list", demo / "list-2025-11.csv", "--list", demo / "list-2025-12.xlsx"]
    done = run_cli(
        "rate", demo / "2026-01", *lists, "--lang", "tr", "-o", "tr.xlsx", "--csv", "out"
    )
    assert "İlk Elo alanlar" in done.stdout
    assert {"İlk Elo", "Elo değişimleri", "Yıldırım listesi"} <= set(
        openpyxl.load_workbook("tr.xlsx").sheetnames
    )
    statements = {
        run_cli("explain", "Akıncı, Tuna", path).stdout
        for path in ("tr.xlsx", "out", demo / "reports/ratings-2026-01.xlsx")
    }
    assert len(statements) == 1
    assert "has reached 2400" in statements.pop()
    unknown = run_cli("explain", "Akinci, Tunay", "out")
    assert (unknown.exit_code, "Akıncı, Tuna" in unknown.stderr) == (1, True)


def test_compare():
    write_file(
        "a.csv",
        "id,name,rating,k,games\n1,Same,1800,20,3\n2,Rating,1800,20,3\n3,Kay,1800,20,3\n4,Games,1800,20,3\n5,Gone,1800,20,3",
    )
    write_file(
        "b.csv",
        "id,name,rating,k,games\n1,Same,1800,0,3\n2,Rating,1790,20,3\n3,Kay,1800,40,3\n4,Games,1800,20,4\n6,New,1500,40,5",
    )
    assert run_cli("compare", "a.csv", "a.csv").exit_code == 0
    assert run_cli("compare", "a.csv", "b.csv", "-o", "out.xlsx").exit_code == 1
    found = {
        line[2]: (line[3], line[6])
        for line in list(openpyxl.load_workbook("out.xlsx").active.values)[1:]
    }
    assert found == {
        "Rating": ("rating differs", -10),
        "Kay": ("K differs", 0),
        "Games": ("games differ", 0),
        "Gone": ("only in A", None),
        "New": ("only in B", None),
    }


@pytest.mark.parametrize("lang", ["en", "tr"])
def test_the_templates_work_as_they_are(lang):
    assert run_cli("template", "forms", "--lang", lang).exit_code == 0
    done = run_cli(
        "rate",
        "forms",
        "--list",
        "forms/list.xlsx",
        "--decisions",
        "forms/decisions.xlsx",
        "--csv",
        "out",
    )
    assert (done.exit_code, done.stderr) == (0, "")
    assert [(change["id"], change["games"]) for change in read_csv("out/changes.csv")] == [
        ("001", "3"),
        ("002", "2"),
        ("003", "1"),
    ]
    assert (
        openpyxl.load_workbook("forms/games.xlsx").active.column_dimensions["I"].number_format
        == "@"
    )
    write_file("forms/list.xlsx", "mine")
    assert (run_cli("template", "forms").exit_code, Path("forms/list.xlsx").read_text()) == (
        0,
        "mine\n",
    )


def test_every_rule_comes_up_in_the_samples(demo):
    january = processor.rate(demo / "2026-01", list(demo.glob("list-*"))).tables
    games, changes = january["games"], january["changes"]
    assert {
        "counted",
        "pending",
        "disregarded",
        "unrated-opponent",
        "both-unrated",
        "rating-gap",
        "forfeit",
        "bye",
    } <= set(games["status"])
    assert {"capped", "exempt"} <= set(games["note"])
    assert set(games["list"]) == {"2025-11", "2025-12"}
    assert {"top", "junior", "novice", "ordinary", "listed", "standard"} <= set(changes["k_reason"])
    assert (changes["k"] < changes["listed_k"]).any() and changes["new_rating"].isna().any()
    assert 2200 in january["first_ratings"]["rating"].tolist()
    assert (january["pending"]["games_needed"] == 0).any()


def test_demo_leaves_other_files_alone():
    write_file("demo/mine.txt", "mine")
    assert (run_cli("demo").exit_code, [path.name for path in Path("demo").iterdir()]) == (
        1,
        ["mine.txt"],
    )


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *arguments],
        capture_output=True,
        env=os.environ | {"PYTHONPATH": str(REPO_ROOT)} | environment,
    )


def test_help_has_examples_and_does_not_import_pandas():
    assert all(
        f"rating-processor {name}" in run_cli(name, "--help").stdout.partition("Example")[2]
        for name in main.commands
    )
    imported = python("-X", "importtime", "-m", "processor", "rate", "--help").stderr.decode()
    assert "click" in imported and "pandas" not in imported and "numpy" not in imported


def test_a_console_without_turkish_letters_and_control_codes_in_a_name():
    done = python(
        "-m",
        "processor",
        "calc",
        "1800",
        "1800:1",
        "--name",
        "Işık\x1b[2J [red]",
        "--lang",
        "tr",
        PYTHONIOENCODING="cp437",
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.startswith(rb"Isik\x1b[2J [red]: Standart")


@pytest.mark.parametrize(
    ("name", "warned"), [("out.csv", True), ("out", True), ("out.XLSX", False)]
)
@pytest.mark.parametrize(
    "line", ["rate games.csv --list list.csv", "check games.csv", "compare list.csv list.csv"]
)
def test_a_workbook_under_another_extension_draws_a_warning(line, name, warned):
    write_file("list.csv", "id,name,rating\n1,Kaya,1800\n2,Demir,1900")
    write_file("games.csv", "white_id,black_id,result\n1,2,1-0")
    done = run_cli(*line.split(), "-o", name)
    assert (done.exit_code, "workbook-name" in done.stderr) == (0, warned)
