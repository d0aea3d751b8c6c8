"""A table is taught on the app's page, and is then read as taught, as is the next of its shape."""

import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from processor import RatingError
from processor.jobs.month_inputs import read_inputs
from processor.model.options import Options
from tests.lessons.tables import (
    BARE_GAMES,
    CROSSTABLE,
    GAMES,
    GRID,
    LESSONS_PATH,
    MEANINGS,
    MEMBERS,
    PLAYED,
    form_of,
    open_club,
    played_games,
    rate_by_lessons,
    send_form,
    teach,
)
from tests.support import slow
from tests.support.running import REPO_ROOT, problem_codes, rate, read_csv, run_cli, write_file

SHOW_US = "Show us how to read it"


def cells_of(text, separator=";"):
    return [line.split(separator) for line in text.splitlines()]


def as_text(rows):
    return "".join(";".join(row) + "\n" for row in rows)


def as_workbook(rows):
    """Returns a workbook whose second sheet has the rows under a title, with numbers as numbers."""
    book = openpyxl.Workbook()
    book.active.append(["Thanks to all who played"])
    sheet = book.create_sheet("Avond")
    sheet.append(["Winter evenings"])
    sheet.append([])
    for row in rows:
        sheet.append([None, *(int(cell) if cell.isdigit() else cell for cell in row)])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def as_page(rows):
    lines = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    return f"<html><meta charset=utf-8><h1>Winter evenings</h1><table>{table}</table>".encode()


def as_zip(rows):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("inner/games.csv", as_text(rows))
    return content.getvalue()


def taught_club(table=GAMES):
    site = open_club()
    site.add("2026-01", table)
    assert "Saved." in teach(site, "games.csv", meanings=MEANINGS)
    return site


def refusal_codes(path):
    with pytest.raises(RatingError) as error:
        rate_by_lessons(path)
    return set(error.value.problems.query("severity == 'error'")["code"])


TABLES = {
    "games": (cells_of(GAMES), MEANINGS),
    "games without a header": (cells_of(GAMES)[1:], MEANINGS),
    "crosstable": (cells_of(CROSSTABLE, ","), {"# remise": "draw", "afwezig": "not-paired"}),
    "crosstable without a header": (
        cells_of(CROSSTABLE.replace(" remise", "w½").replace("3w½", "3b½", 2), ",")[1:],
        {"afwezig": "not-paired"},
    ),
    "grid": (cells_of(GRID, ","), {"rem": "draw"}),
    "grid without a header": (cells_of(GRID, ",")[1:], {"rem": "draw"}),
}


@pytest.mark.parametrize("table", slow.after_the_first(TABLES))
@pytest.mark.parametrize(
    ("name", "member", "save"),
    [
        ("a.csv", "", as_text),
        ("a.xlsx", "", as_workbook),
        ("a.html", "", as_page),
        ("a.zip", "/inner/games.csv", as_zip),
    ],
)
def test_any_table_is_taught_in_any_file(table, name, member, save):
    rows, meanings = TABLES[table]
    site = open_club()
    assert SHOW_US in site.add("2026-01", save(rows), name)
    page = teach(site, name + member, meanings=meanings)
    assert "Read as you showed us." in page
    assert played_games(rate_by_lessons(Path("club/2026-01", name))) == PLAYED


def test_an_unknown_result_is_asked_once_in_a_table_that_we_understand():
    site = open_club()
    page = site.add("2026-01", GAMES.replace("Wit;Zwart;Uitslag", "White;Black;Result"))
    assert page.count("Say what these results mean") == 1
    page = site.get("teach", name="games.csv", period="2026-01")
    assert form_of(page)["word"] == ["remise", "uitgesteld"]
    assert "2 cells, as for Cem Cedar – Dua Dogwood" in page
    assert "Saved." not in teach(site, "games.csv", meanings={"remise": "draw"})
    assert not LESSONS_PATH.exists()
    teach(site, "games.csv", meanings=MEANINGS)
    assert played_games(rate_by_lessons("club/2026-01")) == PLAYED


def test_two_columns_of_scores_are_one_result():
    site = open_club()
    text = BARE_GAMES.replace("1/2-1/2", "½,½").replace("-", ",") + "Dua Dogwood,Ann Alder,-,-\n"
    site.add("2026-01", "Wit,Zwart,Pw,Pz\n" + text)
    teach(site, "games.csv")
    assert played_games(rate_by_lessons("club/2026-01")) == PLAYED


@pytest.mark.parametrize(
    "change",
    slow.after_the_first(
        [
            lambda rows: [row[::-1] for row in rows],
            lambda rows: [["Club evening"], [], *rows],
            lambda rows: [[cell.upper() for cell in rows[0]], *rows[1:]],
            lambda rows: [*rows[:3], rows[0], *rows[3:]],
        ]
    ),
)
def test_a_lesson_follows_its_headers(change):
    taught_club()
    path = write_file("next.csv", as_text(change(cells_of(GAMES))))
    assert played_games(rate_by_lessons(path)) == PLAYED


def test_a_lesson_on_a_text_file_reads_it_saved_by_excel():
    taught_club()
    Path("next.xlsx").write_bytes(as_workbook(cells_of(GAMES)))
    assert played_games(rate_by_lessons("next.xlsx")) == PLAYED


@pytest.mark.parametrize(
    "header", ["Partij;Thuis;Uit;Uitslag;Telefoon", "Partij;Wit;Zwart;Uitslag"]
)
def test_other_headers_are_another_shape(header):
    taught_club()
    path = write_file("next.csv", header + "\n" + GAMES.partition("\n")[2])
    assert refusal_codes(path) == {"no-games"}


def test_a_table_that_gains_a_column_is_asked_about_with_the_old_answers():
    site = taught_club()
    wider_table = as_text(["Zaal", *row] for row in cells_of(GAMES)).replace("Zaal", "Z", 1)
    assert SHOW_US in site.add("2026-01", wider_table, "wider.csv")
    form = form_of(site.get("teach", name="wider.csv", period="2026-01"))
    assert form["field"] == ["unused", "round", "white", "black", "result", "unused"]
    assert form["meaning"] == ["draw", "not-played"]


def test_a_ruled_line_is_no_player():
    site = open_club(has_list=False)
    site.add("2026-01", MEMBERS + "-----\n")
    form = form_of(site.get("teach", name="games.csv", period="2026-01"))
    form["field"][2] = "rating"
    assert "5 players, 4 with a rating" in send_form(site, form)


def test_the_next_crosstable_may_have_fewer_rounds():
    site = open_club()
    site.add("2026-01", CROSSTABLE)
    teach(site, "games.csv", meanings=TABLES["crosstable"][1])
    path = write_file("next.csv", as_text(row[:-1] for row in cells_of(CROSSTABLE, ",")))
    assert played_games(rate_by_lessons(path)) == {("1", "2", 1), ("3", "4", 0.5), ("3", "2", 1)}


def test_a_new_table_without_a_header_is_never_read_in_silence():
    site = taught_club(BARE_GAMES)
    assert "read-without-header" not in problem_codes(rate_by_lessons("club/2026-01"))
    rows = cells_of(BARE_GAMES, ",")
    swapped = as_text([black, white, result] for white, black, result in rows)
    assert "read-without-header" in problem_codes(rate_by_lessons(write_file("b.csv", swapped)))
    assert refusal_codes(write_file("c.csv", as_text(row[::-1] for row in rows))) == {"no-games"}
    members = as_text([row[1], "Moda Club", row[2]] for row in cells_of(MEMBERS)[1:])
    assert refusal_codes(write_file("d.csv", members)) == {"no-games"}

    # Each of two such tables keeps its own order, and a third is not guessed at.
    assert "Check how it is read" in site.add("2026-01", swapped, "b.csv")
    teach(site, "b.csv", field=["black", "white", "result"])
    assert played_games(rate_by_lessons("b.csv")) == PLAYED
    assert played_games(rate_by_lessons("club/2026-01/games.csv")) == PLAYED
    assert refusal_codes(write_file("e.csv", as_text(rows[1:]))) == {"no-games"}


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        ({"field": ["round", "white", "white", "result", "unused"]}, "more than one column (B; C)"),
        ({"field": ["white", "unused", "black", "result", "unused"]}, "Column A holds no names"),
        ({"field": ["round", "white", "black", "unused", "unused"]}, "Choose “Result”"),
        ({"header": "1"}, "Row 2 looks like a game"),
        ({"kind": "list"}, "Choose “Rating”"),
    ],
)
def test_a_slip_is_named_and_not_saved(slip, message):
    site = open_club()
    site.add("2026-01", GAMES)
    assert message in teach(site, "games.csv", meanings=MEANINGS, **slip)
    assert not LESSONS_PATH.exists()


def test_choices_outlast_a_slip_in_the_header():
    site = open_club()
    site.add("2026-01", GAMES)
    fields = ["unused", "black", "white", "result", "unused"]
    form = form_of(site.get("teach", name="games.csv", period="2026-01"))
    form |= {"field": fields, "meaning": ["draw", "not-played"]}
    for header in ("0", "2", "0"):
        form = form_of(send_form(site, form | {"header": header}))
    assert form["field"] == fields
    assert form["meaning"] == ["draw", "not-played"]


def all_text_under(folder):
    texts = []
    for path in filter(Path.is_file, Path(folder).rglob("*")):
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                texts += map(archive.read, archive.namelist())
        else:
            texts.append(path.read_bytes())
    return b" ".join(texts).decode("utf-8", "replace")


def test_a_list_is_taught_and_private_cells_stay_private():
    site = open_club(has_list=False)
    page = site.post("opening-list", list=(io.BytesIO(MEMBERS.encode()), "members.csv"))
    assert "members.csv is not in use" in page
    form = form_of(site.get("teach", name="members.csv", waiting="yes"))
    assert form["field"] == ["unused", "name", "unused", "birth_year", "national_id"]
    form["field"][:3] = ["id", "name", "rating"]
    assert "members.csv is not in use" not in site.post("teach", **form)
    site.add("2026-01", GAMES)
    teach(site, "games.csv", meanings=MEANINGS)
    assert run_cli("publish", "club").exit_code == 0

    ratings = {row["id"]: row["rating"] for row in read_csv("club/public/ratings-2026-01.csv")}
    assert ratings.keys() == {"1001", "1002", "1003", "1004"}
    public_text = all_text_under("club/public")
    report_text = all_text_under("club/reports")
    lessons_text = LESSONS_PATH.read_text(encoding="utf-8")
    assert "Alder" in public_text
    assert "Alder" not in lessons_text
    assert "9998887770" not in public_text + lessons_text
    for unused_text in ("0555 111", "5 euros"):
        assert unused_text not in public_text + report_text + lessons_text


@slow.further_scenario
def test_a_list_among_a_months_files_is_taught_and_its_only_ids_stay_private():
    site = open_club(has_list=False)
    assert SHOW_US in site.add("2026-01", MEMBERS, "members.csv")
    teach(site, "members.csv", field=["unused", "name", "rating", "birth_year", "national_id"])
    site.add("2026-01", GAMES)
    teach(site, "games.csv", meanings=MEANINGS)
    assert run_cli("publish", "club").exit_code == 0
    ratings = {row["name"]: row["rating"] for row in read_csv("club/public/ratings-2026-01.csv")}
    # With K = 20, Ann gains 0.36 on Bob and loses 0.20 to Cem.
    assert ratings["Ann Alder"] == "1803"
    assert "9998887770" not in all_text_under("club/public")


def test_a_starting_rank_does_not_become_a_list():
    site = open_club()
    site.add("2026-01", "No,Name,Sterkte\n1,Ann Alder,2300\n2,Bob Birch,2200\n", "players.csv")
    assert "Saved." in teach(site, "players.csv")
    inputs = read_inputs(Options(events=[Path("club/2026-01")], lessons=LESSONS_PATH))
    codes = {problem.code for problem in inputs.problems}
    assert "read-by-lesson" in codes
    assert "companion-not-used" not in codes


def test_a_pdf_is_not_offered_for_teaching():
    site = open_club()
    assert SHOW_US not in site.add("2026-01", b"%PDF-1.4", "a.pdf")
    assert "no table of rows" in site.get("teach", name="a.pdf", period="2026-01")
    assert SHOW_US not in run_cli("check", "club/2026-01").stderr


def test_the_commands_mention_teaching_and_take_lessons():
    taught_club()
    arguments = ["club/2026-01", "--list", "2025-12=list.csv", "--type", "standard"]
    for command in ("check", "rate"):
        assert SHOW_US in run_cli(command, *arguments).stderr
        assert run_cli(command, *arguments, "--lessons", "club/lessons.toml").exit_code == 0


def test_the_stored_sample_still_reads_its_tables():
    lessons = REPO_ROOT / "tests/stored/lessons-1.toml"
    lists = {"2025-12": write_file("members.csv", MEMBERS)}
    expected = {(f"100{first}", f"100{second}", score) for first, second, score in PLAYED}
    for table in (GAMES, BARE_GAMES, CROSSTABLE):
        report = rate(write_file("event.csv", table), lists, type="standard", lessons=lessons)
        assert played_games(report) == expected
        assert "read-without-header" not in problem_codes(report)
