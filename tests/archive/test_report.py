"""Last month's report, after the officer has had it open."""

import re
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import processor
from tests.support import club
from tests.support.running import (
    error_codes,
    parse_table,
    player_row,
    player_rows,
    problem_codes,
    rate,
    write_file,
)

GAMES = parse_table("""event,start,white_id,black_id,result
    Open,2025-12-06,9907,9904,1-0
    Open,2025-12-06,9901,9906,1-0
    Open,2025-12-06,9908,9906,0-1""")
CARRIED = [
    "about",
    "players",
    "ratings",
    "earlier lists",
    "pending games",
    "rated games",
    "decisions",
]


@pytest.fixture
def book():
    rate(
        GAMES,
        club.rating_list(),
        decisions=parse_table("decision,id,value\nsame person,9900,9901\nnew player,9908,"),
    ).write("january.xlsx", csv="january")
    return openpyxl.load_workbook("january.xlsx")


def after(book, events=()):
    book.save("edited.xlsx")
    return processor.rate(events, "edited.xlsx", type="standard")


def refusal(book):
    book.save("edited.xlsx")
    return error_codes([], "edited.xlsx", period=None)


def cell(sheet, player_id, header):
    headers = [own.value for own in sheet[1]]
    return next(
        line[headers.index(header)]
        for line in sheet.iter_rows()
        if line[headers.index("ID")].value == player_id
    )


def test_sorted_filtered_and_annotated(book):
    expected = after(book, GAMES).tables
    for sheet in book.worksheets[1:]:
        lines = list(sheet.values)[1:]
        sheet.delete_rows(2, len(lines))
        for line in reversed(lines):
            sheet.append(line)
        sheet.row_dimensions[2].hidden = True
        sheet.insert_cols(1)
        sheet["A1"] = "My notes"
    for name, found in after(book, GAMES).tables.items():
        pd.testing.assert_frame_equal(found, expected[name])


@pytest.mark.parametrize(
    "sheets", [["Standard list"], ["Carry-over players"], ["Standard list", "Carry-over players"]]
)
def test_a_corrected_name_and_birth_year(book, sheets):
    for name in sheets:
        cell(book[name], "9904", "Name").value, cell(book[name], "9904", "Birth year").value = (
            "Kaya, Eren Can",
            2009,
        )
    found = player_row(after(book), "list", "9904")
    assert (found["name"], found["birth_year"], found["k"]) == ("Kaya, Eren Can", 2009, 40)


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("Standard list", "Name"),
        ("Carry-over players", "Name"),
        ("Standard list", "Birth year"),
        ("Carry-over players", "ID"),
    ],
)
def test_a_column_sorted_alone(book, name, header):
    cells = next(column[1:] for column in book[name].columns if column[0].value == header)
    for own, value in zip(
        cells, sorted((own.value for own in cells), key=str, reverse=True), strict=True
    ):
        own.value = value
    assert refusal(book) == ["report-sorted"]


def test_names_sorted_alone_in_a_report_without_its_list(book):
    del book["Standard list"]
    test_a_column_sorted_alone(book, "Carry-over players", "Name")


def test_corrections_that_disagree(book):
    (
        cell(book["Standard list"], "9904", "Name").value,
        cell(book["Carry-over players"], "9904", "Name").value,
    ) = (
        "One",
        "Other",
    )
    assert refusal(book) == ["report-conflict"]


@pytest.mark.parametrize(("header", "value"), [("Rating", 2400), ("K", 10), ("ID", "1234")])
def test_a_figure_changed_by_hand(book, header, value):
    cell(book["Standard list"], "9904", header).value = value
    assert refusal(book) == ["report-edited"]


@pytest.mark.parametrize("name", CARRIED)
def test_a_missing_sheet_or_row(book, name):
    book[f"Carry-over {name}"].delete_rows(2)
    assert refusal(book) == ["report-damaged"]
    del book[f"Carry-over {name}"]
    assert refusal(book) == ["report-incomplete"]


def test_a_changed_figure_or_no_carry_over_at_all(book):
    cell(book["Carry-over pending games"], "9907", "Score").value = 0.5
    assert refusal(book) == ["report-damaged"]
    for name in CARRIED:
        del book[f"Carry-over {name}"]
    assert refusal(book) == ["report-incomplete"]
    Path("january/carry_pending.csv").unlink()
    assert error_codes([], "january", period=None) == ["report-incomplete"]


def test_a_newer_format(book):
    book["Carry-over about"]["B2"] = 3
    assert refusal(book) == ["newer-format"]


def test_fides_list_after_our_report(book):
    fide = parse_table("id,rating,k\n9901,2222,20\n9904,1811,20\n9906,0,0")
    report = rate(
        parse_table("white_id,black_id,result\n9907,9904,1/2-1/2"),
        ["january.xlsx", fide],
        period=None,
    )
    assert (
        player_row(report, "list", "9901")["rating"],
        player_row(report, "list", "9901")["total_games"],
        player_rows(report, "list", "9906"),
    ) == (2222, 51, [])
    assert (
        player_row(report, "games", "9907")["opponent_rating"],
        player_row(report, "pending", "9907")["games"],
    ) == (1811, 2)


def test_players_missing_from_fides_list_are_named(book):
    listed = "".join(
        f"<player><fideid>{n}</fideid><rating>2000</rating></player>" for n in range(9902, 9907)
    )
    lists = [
        "january.xlsx",
        write_file("standard_rating_list.xml", f"<playerslist>{listed}</playerslist>"),
    ]
    report = rate([], lists, period=None)
    message = report.tables["problems"].set_index("code")["message"]["not-on-fide-list"]
    assert re.findall(r"ID (\d+)", message) == ["9901"]
    assert (
        player_row(report, "list", "9901")["rating"]
        == player_row(rate([], lists[0], period=None), "list", "9901")["rating"]
    )
    assert (
        player_rows(
            rate([], lists, period=None, decisions=parse_table("decision,id,value\nrating,9901,0")),
            "list",
            "9901",
        )
        == []
    )


def test_the_disregarded_first_event_is_remembered(book):
    report = after(book, parse_table("white_id,black_id,result\n9908,9904,0-1"))
    assert player_row(report, "games", "9908")["status"] == "pending"


@pytest.mark.parametrize(("period", "games"), [("2028-02", [1]), ("2028-03", [])])
def test_pending_games_are_kept_for_26_periods(book, period, games):
    assert [
        own["games"]
        for own in player_rows(
            rate([], "january.xlsx", period=period, allow_gap=True), "pending", "9907"
        )
    ] == games


def test_a_guess_is_still_a_guess_months_later():
    lists = {"2025-10": parse_table("id,rating,k,birth_year\n1,1800,40,2007\n2,1800,20,1980")}
    for month, guessed in (
        ("2025-10", False),
        ("2025-11", False),
        ("2025-12", True),
        ("2026-01", True),
    ):
        report = rate(
            parse_table(f"start,white_id,black_id,result\n{month}-10,1,2,1-0"), lists, period=None
        )
        assert ("k-guessed-total-games" in problem_codes(report)) == guessed
        report.write(lists := f"{month}.xlsx")
