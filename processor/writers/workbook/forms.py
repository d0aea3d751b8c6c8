"""The blank templates: workbooks to fill in, each with a short invented example."""

from collections.abc import Collection
from datetime import date
from typing import Any, NamedTuple

from openpyxl.styles import Alignment
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from processor.text.language import Language
from processor.writers.workbook.xlsx import (
    WorkbookWriter,
    make_font,
    set_up_page,
    write_cell,
    write_header_cell,
)


class _Example(NamedTuple):
    id: str
    name: str
    rating: int | None
    birth_year: int
    sex: str


_AYSE = _Example("001", "Örnek, Ayşe", 1850, 1994, "F")
_BURAK = _Example("002", "Örnek, Burak", 1720, 2011, "M")
_CAN = _Example("003", "Örnek, Can", 1655, 1970, "M")
_DENIZ = _Example("004", "Örnek, Deniz", None, 2015, "F")
_GAMES = ((1, _AYSE, _BURAK, "1-0"), (1, _CAN, _DENIZ, "1/2-1/2"), (2, _DENIZ, _AYSE, "-/+"))
_ROUNDS = {
    _AYSE: ("3w1", "2b½", 1.5),
    _BURAK: ("4b1", "1w½", 1.5),
    _CAN: ("1b0", "4w+", 1),
    _DENIZ: ("2w0", "3b-", 0),
}
_DAY, _TIME_CONTROL, _BLANK_ROUNDS = date(2025, 12, 6), "90+30", 7


def write_headers(sheet: Worksheet, row: int, widths: dict[str, int]) -> None:
    for column, (label, width) in enumerate(widths.items(), 1):
        write_header_cell(sheet, row, column, label)
        sheet.column_dimensions[get_column_letter(column)].width = max(width, len(label) + 3)
    sheet.freeze_panes = f"A{row + 1}"


def _form(
    book: WorkbookWriter,
    name: str,
    rows: list[dict[str, Any]],
    as_text: Collection[str],
    top: int = 1,
) -> Worksheet:
    """`as_text` columns are formatted as text all the way down, so that Excel leaves `007` and `1-0` as typed."""
    sheet, left = book.add_sheet(book.say(f"sheet.{name}")), Alignment(horizontal="left")
    write_headers(
        sheet,
        top,
        {label: max(12, *(len(str(row[label])) + 6 for row in rows)) for label in rows[0]},
    )
    for column, label in enumerate(rows[0], 1):
        dimension = sheet.column_dimensions[get_column_letter(column)]
        dimension.number_format, dimension.alignment = "@" if label in as_text else "General", left
    for number, row in enumerate(rows, top + 1):
        for column, (label, value) in enumerate(row.items(), 1):
            shape = book.say("format.excel_date") if isinstance(value, date) else "General"
            write_cell(
                sheet,
                number,
                column,
                value,
                number_format="@" if label in as_text else shape,
                alignment=left,
            )
    set_up_page(sheet, True, book.title)
    return sheet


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
        for player in _ROUNDS
    ]
    _form(book, "template_list", rows, as_text=[say("column.id")])


def _details(name: str, start: object, end: object, say: Language) -> dict[str, object]:
    return {
        say("column.event"): name,
        say("column.type"): say("type.standard"),
        say("column.start"): start,
        say("column.end"): end,
        say("column.time_control"): _TIME_CONTROL,
    }


def add_games_form(book: WorkbookWriter) -> None:
    say = book.say
    rows = [
        _details(say("form.event_one"), _DAY, _DAY, say)
        | {
            say("column.round"): number,
            say("column.white_id"): white.id,
            say("column.white"): white.name,
            say("column.result"): outcome,
            say("column.black_id"): black.id,
            say("column.black"): black.name,
        }
        for number, white, black, outcome in _GAMES
    ]
    as_text = [
        say("column.time_control"),
        say("column.white_id"),
        say("column.result"),
        say("column.black_id"),
    ]
    _form(book, "games", rows, as_text)


def add_crosstable_form(book: WorkbookWriter) -> None:
    say = book.say
    rounds = [f"{say('column.round')} {number}" for number in range(1, 3 + _BLANK_ROUNDS)]
    rows = [
        {
            say("column.number"): number,
            say("column.name"): player.name,
            say("column.id"): player.id,
            say("column.rating"): player.rating,
            **dict(zip(rounds, [first, second, *[None] * _BLANK_ROUNDS], strict=True)),
            say("form.points"): points,
        }
        for number, (player, (first, second, points)) in enumerate(_ROUNDS.items(), 1)
    ]
    details = _details(
        say("form.event_two"), str(_DAY.replace(day=13)), str(_DAY.replace(day=14)), say
    )
    sheet = _form(
        book, "template_crosstable", rows, as_text=[say("column.id"), *rounds], top=len(details) + 2
    )
    sheet.column_dimensions["A"].width = 16
    for row, (label, value) in enumerate(details.items(), 1):
        write_cell(sheet, row, 1, label, font=make_font(bold=True))
        write_cell(sheet, row, 2, value, number_format="@")
