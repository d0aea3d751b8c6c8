"""Workbooks to fill in: the findings of `check` with their decisions sheet, and the blank templates."""

from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd
from openpyxl.styles import Alignment
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from processor.language import Language
from processor.layouts import from_rows
from processor.loaders.decisions import FORMAT, KINDS
from processor.writers.workbook import sheet_columns
from processor.writers.xlsx import Book, font, heading, put, set_up_page

TEMPLATES = ("list", "games", "crosstable", "decisions")
_ROWS_TO_FILL = 2000
# Invented players: ID, name, rating, year of birth, sex.
_PLAYERS = (
    ("001", "Örnek, Ayşe", 1850, 1994, "F"),
    ("002", "Örnek, Burak", 1720, 2011, "M"),
    ("003", "Örnek, Can", 1655, 1970, "M"),
    ("004", "Örnek, Deniz", None, 2015, "F"),
)
_ROUNDS = (("3w1", "2b½", 1.5), ("4b1", "1w½", 1.5), ("1b0", "4w+", 1), ("2w0", "3b-", 0))
_GAMES = ((1, 0, 1, "1-0"), (1, 2, 3, "1/2-1/2"), (2, 3, 0, "-/+"))
_DAY = date(2025, 12, 6)


def _add_decisions(book: Book, rows: pd.DataFrame) -> None:
    say = book.say
    sheet = book.add_table(say("sheet.decisions"), rows, sheet_columns("questions"))
    for number, (name, width) in enumerate({"decision": 26, "name": 26, "id": 14, "event": 30}.items(), 1):
        dimension = sheet.column_dimensions[get_column_letter(number)]
        dimension.width = max(dimension.width, width)
        dimension.number_format = "@" if name == "id" else "General"
    sheet.column_dimensions["I"].width, sheet.column_dimensions["J"].width = 14, 30
    # The header carries the format's version, which the reader checks.
    heading(sheet, 1, len(sheet_columns("questions")) + 1, f"(format {FORMAT})")
    sheet.column_dimensions[get_column_letter(len(sheet_columns("questions")) + 1)].width = 12
    choices = DataValidation(type="list", formula1=f"'{say('sheet.help')}'!$A$2:$A${len(KINDS) + 1}", allow_blank=True)
    choices.add(f"A2:A{len(rows) + _ROWS_TO_FILL}")
    sheet.add_data_validation(choices)

    guide = book.sheet(say("sheet.help"))
    _headers(guide, 1, [say("form.write_this"), say("form.it_means")], [28, 120])
    for row, kind in enumerate(KINDS, 2):
        put(guide, row, 1, say(f"decision.{kind}"), font=font(bold=True))
        put(guide, row, 2, say(f"decision_help.{kind}"))
    set_up_page(guide, True, book.title)


def write_findings(problems: pd.DataFrame, questions: pd.DataFrame, say: Language, path: Path) -> None:
    book = Book(say, say("sheet.findings"))
    book.add_table(say("sheet.findings"), problems, sheet_columns("problems"))
    _add_decisions(book, questions)
    book.save(path)


def _headers(sheet: Worksheet, row: int, labels: list[str], widths: list[int]) -> None:
    for column, (label, width) in enumerate(zip(labels, widths, strict=True), 1):
        heading(sheet, row, column, label)
        sheet.column_dimensions[get_column_letter(column)].width = max(width, len(label) + 3)
    sheet.freeze_panes = f"A{row + 1}"


def _form(book: Book, name: str, top: int, labels: list[str], as_text: set[int], rows: list[list[Any]]) -> Worksheet:
    """`as_text` columns are formatted as text all the way down, so that Excel leaves `007` and `1-0` as typed."""
    sheet = book.sheet(book.say(f"sheet.{name}"))
    _headers(sheet, top, labels, [max(12, *(len(str(row[at])) + 6 for row in rows)) for at in range(len(labels))])
    left = Alignment(horizontal="left")
    for column in range(len(labels)):
        dimension = sheet.column_dimensions[get_column_letter(column + 1)]
        dimension.number_format, dimension.alignment = "@" if column in as_text else "General", left
    for row, values in enumerate(rows, top + 1):
        for column, value in enumerate(values):
            shape = (
                "@" if column in as_text else book.say("format.excel_date") if isinstance(value, date) else "General"
            )
            put(sheet, row, column + 1, value, number_format=shape, alignment=left)
    set_up_page(sheet, True, book.title)
    return sheet


def write_template(name: str, say: Language, path: Path) -> None:
    book, standard = Book(say, say(f"form.{name}")), say("type.standard")

    def labels(names: str) -> list[str]:
        return [say(f"column.{column}") for column in names.split()]

    if name == "list":
        rows: list[list[Any]] = [
            [i, who, standard, rating, None, born, 40 if rating else None, rating, "TUR", sex]
            for i, who, rating, born, sex in _PLAYERS
        ]
        _form(
            book,
            "template_list",
            1,
            labels("id name type rating k birth_year total_games peak federation sex"),
            {0},
            rows,
        )
    elif name == "games":
        rows = [
            [say("form.event_one"), standard, _DAY, _DAY, "90+30", n, *_PLAYERS[w][:2], result, *_PLAYERS[b][:2]]
            for n, w, b, result in _GAMES
        ]
        _form(
            book,
            "games",
            1,
            labels("event type start end time_control round white_id white result black_id black"),
            {4, 6, 8, 9},
            rows,
        )
    elif name == "crosstable":
        rows = [
            [n, who, i, rating, *cells[:2], *[None] * 7, cells[2]]
            for n, ((i, who, rating, *_), cells) in enumerate(zip(_PLAYERS, _ROUNDS, strict=True), 1)
        ]
        rounds = [f"{say('column.round')} {number}" for number in range(1, 10)]
        sheet = _form(
            book,
            "template_crosstable",
            7,
            [*labels("number name id rating"), *rounds, say("form.points")],
            {2, *range(4, 13)},
            rows,
        )
        details = (
            say("form.event_two"),
            standard,
            _DAY.replace(day=13).isoformat(),
            _DAY.replace(day=14).isoformat(),
            "90+30",
        )
        sheet.column_dimensions["A"].width = 16
        for row, (label, value) in enumerate(zip(labels("event type start end time_control"), details, strict=True), 1):
            put(sheet, row, 1, label, font=font(bold=True))
            put(sheet, row, 2, value, number_format="@")
    else:
        example = {"decision": "approve-time-control", "event": say("form.event_one"), "reason": say("form.example")}
        _add_decisions(book, from_rows("questions", [example]))
    book.save(path)
