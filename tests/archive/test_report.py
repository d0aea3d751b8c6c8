"""Last month's report is read correctly, or refused, after the officer has had it open."""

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
from tests.support.sharing import made_once

GAMES = parse_table("""event,start,white_id,black_id,result
    Open,2025-12-06,9907,9904,1-0
    Open,2025-12-06,9901,9906,1-0
    Open,2025-12-06,9908,9906,0-1""")
CARRY_OVER_SHEETS = [
    "Carry-over about",
    "Carry-over players",
    "Carry-over ratings",
    "Carry-over earlier lists",
    "Carry-over pending games",
    "Carry-over rated games",
    "Carry-over decisions",
]


@made_once
def write_january():
    decisions = parse_table("decision,id,value\nsame person,9900,9901\nnew player,9908,")
    rate(GAMES, club.rating_list(), decisions=decisions).write("january.xlsx", csv="january")


@pytest.fixture
def workbook():
    """Writes January's report, as a workbook and as CSV tables, and opens the workbook."""
    write_january()
    return openpyxl.load_workbook("january.xlsx")


def rate_next_month(workbook, events=()):
    workbook.save("edited.xlsx")
    return processor.rate(events, "edited.xlsx", type="standard")


def refusal_codes(workbook):
    workbook.save("edited.xlsx")
    return error_codes([], "edited.xlsx", period=None)


def find_cell(sheet, player_id, header):
    headers = [cell.value for cell in sheet[1]]
    id_column = headers.index("ID")
    row = next(row for row in sheet.iter_rows() if row[id_column].value == player_id)
    return row[headers.index(header)]


def sort_column_alone(sheet, header):
    cells = next(column[1:] for column in sheet.columns if column[0].value == header)
    values = sorted((cell.value for cell in cells), key=str, reverse=True)
    for cell, value in zip(cells, values, strict=True):
        cell.value = value


def test_sorting_filtering_and_adding_notes_change_nothing(workbook):
    expected = rate_next_month(workbook, GAMES).tables
    for sheet in workbook.worksheets[1:]:
        rows = list(sheet.values)[1:]
        sheet.delete_rows(2, len(rows))
        for row in reversed(rows):
            sheet.append(row)
        sheet.row_dimensions[2].hidden = True
        sheet.insert_cols(1)
        sheet["A1"] = "My notes"
    for name, table in rate_next_month(workbook, GAMES).tables.items():
        pd.testing.assert_frame_equal(table, expected[name])


@pytest.mark.parametrize(
    "sheet_names",
    [["Standard list"], ["Carry-over players"], ["Standard list", "Carry-over players"]],
)
def test_a_corrected_name_and_birth_year_reach_the_next_list(workbook, sheet_names):
    for sheet_name in sheet_names:
        find_cell(workbook[sheet_name], "9904", "Name").value = "Kaya, Eren Can"
        find_cell(workbook[sheet_name], "9904", "Birth year").value = 2009
    player = player_row(rate_next_month(workbook), "list", "9904")
    assert player["name"] == "Kaya, Eren Can"
    assert player["birth_year"] == 2009
    assert player["k"] == 40


@pytest.mark.parametrize(
    ("sheet_name", "header"),
    [
        ("Standard list", "Name"),
        ("Carry-over players", "Name"),
        ("Standard list", "Birth year"),
        ("Carry-over players", "ID"),
    ],
)
def test_a_column_sorted_alone_is_refused(workbook, sheet_name, header):
    sort_column_alone(workbook[sheet_name], header)
    assert refusal_codes(workbook) == ["report-sorted"]


def test_names_sorted_alone_are_refused_in_a_report_without_its_list(workbook):
    del workbook["Standard list"]
    sort_column_alone(workbook["Carry-over players"], "Name")
    assert refusal_codes(workbook) == ["report-sorted"]


def test_corrections_that_disagree_are_refused(workbook):
    find_cell(workbook["Standard list"], "9904", "Name").value = "One"
    find_cell(workbook["Carry-over players"], "9904", "Name").value = "Other"
    assert refusal_codes(workbook) == ["report-conflict"]


@pytest.mark.parametrize(("header", "value"), [("Rating", 2400), ("K", 10), ("ID", "1234")])
def test_a_figure_changed_on_the_list_is_refused(workbook, header, value):
    find_cell(workbook["Standard list"], "9904", header).value = value
    assert refusal_codes(workbook) == ["report-edited"]


@pytest.mark.parametrize("sheet_name", CARRY_OVER_SHEETS)
def test_a_missing_carry_over_row_or_sheet_is_refused(workbook, sheet_name):
    workbook[sheet_name].delete_rows(2)
    assert refusal_codes(workbook) == ["report-damaged"]
    del workbook[sheet_name]
    assert refusal_codes(workbook) == ["report-incomplete"]


def test_a_changed_or_missing_carry_over_is_refused(workbook):
    find_cell(workbook["Carry-over pending games"], "9907", "Score").value = 0.5
    assert refusal_codes(workbook) == ["report-damaged"]
    for sheet_name in CARRY_OVER_SHEETS:
        del workbook[sheet_name]
    assert refusal_codes(workbook) == ["report-incomplete"]
    Path("january/carry_pending.csv").unlink()
    assert error_codes([], "january", period=None) == ["report-incomplete"]


def test_a_newer_format_is_refused(workbook):
    workbook["Carry-over about"]["B2"] = 3
    assert refusal_codes(workbook) == ["newer-format"]


def test_fides_list_overrides_the_reports_ratings_and_keeps_its_games(workbook):
    fide_list = parse_table("id,rating,k\n9901,2222,20\n9904,1811,20\n9906,0,0")
    games = parse_table("white_id,black_id,result\n9907,9904,1/2-1/2")
    report = rate(games, ["january.xlsx", fide_list], period=None)
    assert player_row(report, "list", "9901")["rating"] == 2222
    assert player_row(report, "list", "9901")["total_games"] == 51
    assert player_rows(report, "list", "9906") == []
    assert player_row(report, "games", "9907")["opponent_rating"] == 1811
    assert player_row(report, "pending", "9907")["games"] == 2


def test_players_missing_from_fides_list_are_named_and_keep_their_rating(workbook):
    players_xml = "".join(
        f"<player><fideid>{fide_id}</fideid><rating>2000</rating></player>"
        for fide_id in range(9902, 9907)
    )
    fide_list = write_file("standard_rating_list.xml", f"<playerslist>{players_xml}</playerslist>")
    lists = ["january.xlsx", fide_list]

    report = rate([], lists, period=None)
    message = report.tables["problems"].set_index("code")["message"]["not-on-fide-list"]
    assert re.findall(r"ID (\d+)", message) == ["9901"]

    without_fide_list = rate([], "january.xlsx", period=None)
    expected_rating = player_row(without_fide_list, "list", "9901")["rating"]
    assert player_row(report, "list", "9901")["rating"] == expected_rating

    remove_rating = parse_table("decision,id,value\nrating,9901,0")
    report = rate([], lists, period=None, decisions=remove_rating)
    assert player_rows(report, "list", "9901") == []


def test_the_disregarded_first_event_is_remembered(workbook):
    report = rate_next_month(workbook, parse_table("white_id,black_id,result\n9908,9904,0-1"))
    assert player_row(report, "games", "9908")["status"] == "pending"


@pytest.mark.parametrize(("period", "games"), [("2028-02", [1]), ("2028-03", [])])
def test_pending_games_are_kept_for_26_periods(workbook, period, games):
    report = rate([], "january.xlsx", period=period, allow_gap=True)
    assert [row["games"] for row in player_rows(report, "pending", "9907")] == games


def test_a_guess_is_still_a_guess_months_later():
    lists = {"2025-10": parse_table("id,rating,k,birth_year\n1,1800,40,2007\n2,1800,20,1980")}
    is_guessed_by_month = {"2025-10": False, "2025-11": False, "2025-12": True, "2026-01": True}
    for month, is_guessed in is_guessed_by_month.items():
        games = parse_table(f"start,white_id,black_id,result\n{month}-10,1,2,1-0")
        report = rate(games, lists, period=None)
        assert ("k-guessed-total-games" in problem_codes(report)) == is_guessed
        lists = f"{month}.xlsx"
        report.write(lists)
