"""Writes the blank templates: workbooks to fill in, each with a short invented example."""

from collections.abc import Collection
from datetime import date
from itertools import zip_longest
from typing import Any, NamedTuple

from openpyxl.styles import Alignment
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from processor.text.language import Language
from processor.writers.workbook.xlsx import (
    TEXT_FORMAT,
    WorkbookWriter,
    make_font,
    set_up_page,
    write_cell,
    write_header_cell,
)


class _ExamplePlayer(NamedTuple):
    id: str
    name: str
    rating: int | None
    birth_year: int
    sex: str


class _ExampleGame(NamedTuple):
    round: int
    white: _ExamplePlayer
    black: _ExamplePlayer
    result: str


class _ExampleCrosstableRow(NamedTuple):
    player: _ExamplePlayer
    results: tuple[str, ...]
    points: float


_AYSE = _ExamplePlayer("001", "Örnek, Ayşe", 1850, 1994, "F")
_BURAK = _ExamplePlayer("002", "Örnek, Burak", 1720, 2011, "M")
_CAN = _ExamplePlayer("003", "Örnek, Can", 1655, 1970, "M")
_DENIZ = _ExamplePlayer("004", "Örnek, Deniz", None, 2015, "F")
_PLAYERS = (_AYSE, _BURAK, _CAN, _DENIZ)
_TIME_CONTROL = "90+30"

_GAMES_DAY = date(2025, 12, 6)
_GAMES = (
    _ExampleGame(1, _AYSE, _BURAK, "1-0"),
    _ExampleGame(1, _CAN, _DENIZ, "1/2-1/2"),
    _ExampleGame(2, _DENIZ, _AYSE, "-/+"),
)

_CROSSTABLE_START = "2025-12-13"
_CROSSTABLE_END = "2025-12-14"
_CROSSTABLE_ROUNDS = 9  # The example fills two of them.
_CROSSTABLE_ROWS = (
    _ExampleCrosstableRow(_AYSE, ("3w1", "2b½"), 1.5),
    _ExampleCrosstableRow(_BURAK, ("4b1", "1w½"), 1.5),
    _ExampleCrosstableRow(_CAN, ("1b0", "4w+"), 1),
    _ExampleCrosstableRow(_DENIZ, ("2w0", "3b-"), 0),
)

_MIN_COLUMN_WIDTH = 12
_HEADER_PADDING = 3
_VALUE_PADDING = 6


def write_headers(sheet: Worksheet, row: int, width_by_label: dict[str, int]) -> None:
    """Writes a row of headers, sets the columns' widths, and keeps the row in view."""
    for column, (label, width) in enumerate(width_by_label.items(), 1):
        write_header_cell(sheet, row, column, label)
        header_width = len(label) + _HEADER_PADDING
        sheet.column_dimensions[get_column_letter(column)].width = max(width, header_width)
    sheet.freeze_panes = f"A{row + 1}"


def add_form(
    book: WorkbookWriter,
    sheet_code: str,
    rows: list[dict[str, Any]],
    text_columns: Collection[str],
    header_row: int = 1,
) -> Worksheet:
    """Adds a sheet with these rows, whose keys are the headers.

    The `text_columns` are formatted as text all the way down, so that Excel leaves `007` and `1-0`
    as they are typed.
    """
    sheet = book.add_sheet(book.say(f"sheet.{sheet_code}"))
    labels = list(rows[0])
    write_headers(sheet, header_row, {label: _fit_column_width(rows, label) for label in labels})
    align_left = Alignment(horizontal="left")
    for column, label in enumerate(labels, 1):
        whole_column = sheet.column_dimensions[get_column_letter(column)]
        whole_column.number_format = TEXT_FORMAT if label in text_columns else "General"
        whole_column.alignment = align_left
    for row, value_by_label in enumerate(rows, header_row + 1):
        for column, (label, value) in enumerate(value_by_label.items(), 1):
            if label in text_columns:
                number_format = TEXT_FORMAT
            elif isinstance(value, date):
                number_format = book.say("format.excel_date")
            else:
                number_format = "General"
            write_cell(sheet, row, column, value, number_format=number_format, alignment=align_left)
    set_up_page(sheet, landscape=True, title=book.title)
    return sheet


def _fit_column_width(rows: list[dict[str, Any]], label: str) -> int:
    longest_value = max(len(str(row[label])) for row in rows)
    return max(longest_value + _VALUE_PADDING, _MIN_COLUMN_WIDTH)


def add_list_form(book: WorkbookWriter) -> None:
    say = book.say
    rows = [
        {
            say("column.id"): player.id,
            say("column.name"): player.name,
            say("column.type"): say("type.standard"),
            say("column.rating"): player.rating,
            say("column.k"): None,
            say("column.birth_year"): player.birth_year,
            say("column.total_games"): 40 if player.rating else None,
            say("column.peak"): player.rating,
            say("column.federation"): "TUR",
            say("column.sex"): player.sex,
        }
        for player in _PLAYERS
    ]
    add_form(book, "template_list", rows, text_columns=[say("column.id")])


def _event_details(
    name: str, start: date | str, end: date | str, say: Language
) -> dict[str, object]:
    return {
        say("column.event"): name,
        say("column.type"): say("type.standard"),
        say("column.start"): start,
        say("column.end"): end,
        say("column.time_control"): _TIME_CONTROL,
    }


def add_games_form(book: WorkbookWriter) -> None:
    say = book.say
    details = _event_details(say("form.event_one"), _GAMES_DAY, _GAMES_DAY, say)
    rows = [
        {
            **details,
            say("column.round"): game.round,
            say("column.white_id"): game.white.id,
            say("column.white"): game.white.name,
            say("column.result"): game.result,
            say("column.black_id"): game.black.id,
            say("column.black"): game.black.name,
        }
        for game in _GAMES
    ]
    text_columns = [
        say("column.time_control"),
        say("column.white_id"),
        say("column.result"),
        say("column.black_id"),
    ]
    add_form(book, "games", rows, text_columns)


def add_crosstable_form(book: WorkbookWriter) -> None:
    say = book.say
    round_labels = [
        f"{say('column.round')} {number}" for number in range(1, _CROSSTABLE_ROUNDS + 1)
    ]
    rows = [
        {
            say("column.number"): number,
            say("column.name"): player.name,
            say("column.id"): player.id,
            say("column.rating"): player.rating,
            **dict(zip_longest(round_labels, results)),
            say("form.points"): points,
        }
        for number, (player, results, points) in enumerate(_CROSSTABLE_ROWS, 1)
    ]
    # The event's details stand above the table, with a blank row in between.
    details = _event_details(say("form.event_two"), _CROSSTABLE_START, _CROSSTABLE_END, say)
    text_columns = [say("column.id"), *round_labels]
    sheet = add_form(book, "template_crosstable", rows, text_columns, header_row=len(details) + 2)
    sheet.column_dimensions["A"].width = 16
    for row, (label, value) in enumerate(details.items(), 1):
        write_cell(sheet, row, 1, label, font=make_font(bold=True))
        write_cell(sheet, row, 2, value, number_format=TEXT_FORMAT)
