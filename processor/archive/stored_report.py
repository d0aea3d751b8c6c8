"""The tables of one of our own reports, from a workbook in any of our languages or from a CSV folder."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from processor.archive.carry_tables import (
    CARRY_OVER,
    NO_VALUE,
    REPORT_FORMAT,
    SINCE_FORMAT_2,
    CarriedAbout,
    CarriedHistory,
    CarriedPending,
    CarriedPlayers,
    CarriedRatings,
)
from processor.archive.words import WorkbookWords, workbook_words
from processor.loaders.cells.dates import readings
from processor.loaders.cells.values import CellParsers, UnreadableCell
from processor.loaders.containers.document import Container, Document
from processor.loaders.containers.grid import Sheet, cell_text
from processor.loaders.containers.plain_csv import read_plain
from processor.loaders.containers.sources import Source, checksum
from processor.loaders.containers.text import preview, read_text, split_table
from processor.loaders.context import ReaderContext
from processor.model.arrays import Array, mapped
from processor.model.inputs import FileRole, InputFile, Players
from processor.model.locations import Location
from processor.model.months import Month, month_text
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Refusal, refusal
from processor.model.report.fields import WHOLE_KINDS, ColumnKind, ReportColumn, ReportTable
from processor.model.report.month import RuleNumbers
from processor.model.report.tables import ListTable, ProblemsTable
from processor.model.table import Columns, PooledTexts
from processor.resources import setting
from processor.text.csv_text import unguarded
from processor.text.digest import digest

_ShownTable = TypeVar("_ShownTable", bound=ReportTable)
_LARGER = (
    5  # our own tables have more columns than any input, so their limits are this many times higher
)
_QUICK_FROM = 0.1  # megabytes
_UNIQUE = (CarriedPlayers.id.name, CarriedPlayers.name.name, CarriedPlayers.check.name)
_UNTIDY = re.compile(
    r"\n(?:(?=['\u200b\ufeff]|[^\S\n])|(?<=[\u200b\ufeff]\n)|(?<=[^\S\n]\n))"
)  # at a cell's edge
_CARRY_OVER = [table.file_stem for table in CARRY_OVER]
_PROBLEMS_HEADER = ",".join(column.name for column in ProblemsTable.on_sheet())


def is_report(document: Document) -> bool:
    """Also when its carry-over has been deleted, so that it is refused rather than read as a plain list."""
    if document.book:
        names = set(map(workbook_words(document.book).sheet_code, document.book.names))
        return names >= {"summary", "changes", "first_ratings"} or not names.isdisjoint(_CARRY_OVER)
    if document.container is Container.FOLDER and (folder := document.source.path):
        return any(
            (folder / f"{name}.csv").exists() for name in (*_CARRY_OVER, ListTable.file_stem)
        )
    return preview(document.head).startswith(_PROBLEMS_HEADER)  # all that a run with errors wrote


def is_report_folder(folder: Path) -> bool:
    return (folder / f"{CarriedAbout.file_stem}.csv").exists()


class StoredReport:
    def __init__(self, document: Document, context: ReaderContext) -> None:
        self.source, self.book, self.context = document.source, document.book, context
        self.words = workbook_words(self.book) if self.book else WorkbookWords([])
        self._values = CellParsers(context.vocabulary)
        self.format = REPORT_FORMAT
        about = self.table(CarriedAbout)
        self.about: dict[str, str] = dict(zip(about.item, about.value, strict=True))
        version = self.about.get("format", "")
        if version.isdecimal() and int(version) > REPORT_FORMAT:
            raise refusal("newer-format", self.source.where, found=version, known=REPORT_FORMAT)
        if not version.isdecimal() or not int(version) or not self.months("period"):
            raise self.damaged(CarriedAbout.file_stem)
        self.format, self.period = int(version), self.months("period")[-1]

    @property
    def rules_checksum(self) -> str:
        return self.about.get("rules_checksum", "").strip(NO_VALUE)

    @property
    def federation(self) -> str:
        """Returns the code whose players it publishes, or a blank for all."""
        return self.about.get("federation", "").strip(NO_VALUE)

    @property
    def figures(self) -> str:
        """The same in any language and format, and after Excel has saved the file again."""
        parts = [
            self.about.get(table.file_stem)
            for table in (CarriedRatings, CarriedHistory, CarriedPending)
        ]
        return f"figures {digest(parts)}"

    @property
    def follows(self) -> str:
        """The `figures` of the report that it was made from. Format 1 does not say."""
        return self.about.get("follows", "").strip(NO_VALUE)

    def as_input(self) -> InputFile:
        if self.book or not self.source.path:
            return self.source.as_input(FileRole.LIST)
        files = [Source(path.name, path) for path in sorted(self.source.path.glob("carry_*.csv"))]
        return InputFile(self.source.path, self.source.name, FileRole.LIST, checksum(files))

    def months(self, item: str) -> list[Month]:
        return sorted(
            filter(None, map(Month.parse, re.findall(r"\d{4}-\d\d", self.about.get(item, ""))))
        )

    def rule_numbers(self, kind: str) -> RuleNumbers:
        return {
            name: int(value)
            for name, value in re.findall(r"(\w+)=(\d+)", self.about.get(f"rules.{kind}", ""))
        }

    def title(self, name: str) -> str | Phrase:
        if self.book is None:
            return f"{name}.csv"
        return min(self._titles(name), default=None) or phrase(f"sheet.{name}")

    def where(self, name: str) -> Location:
        return Location(self.source.name, self.title(name))

    def damaged(self, name: str) -> Refusal:
        return refusal("report-damaged", self.where(name), sheet=self.title(name))

    def sheets(self, name: str) -> list[Sheet]:
        """A long table goes on in `Games (2)`."""
        if self.book:
            return [self.book.sheet(sheet) for sheet in self._titles(name)]
        file = self._file(name)
        return (
            [split_table(read_text(file, self.context, _LARGER), file, self.context, _LARGER)]
            if file
            else []
        )

    def has(self, name: str) -> bool:
        return bool(self._titles(name) if self.book else self._file(name))

    def _file(self, name: str) -> Source | None:
        path = self.source.path and self.source.path / f"{name}.csv"
        return Source(f"{self.source.name}/{name}.csv", path) if path and path.is_file() else None

    def _titles(self, name: str) -> list[str]:
        names = self.book.names if self.book else []
        return [sheet for sheet in names if self.words.sheet_code(sheet) == name]

    def reading_ahead(self, names: list[str]) -> AbstractContextManager[None]:
        titles = [title for name in names for title in self._titles(name)]
        return self.book.reading_ahead(titles) if self.book else nullcontext()

    def table(
        self,
        kind: type[_ShownTable],
        columns: Sequence[ReportColumn] = (),
        sheets: list[Sheet] | None = None,
    ) -> _ShownTable:
        """Codes come as they are shown; `in_codes` turns them back."""
        wanted = [
            own for own in columns or kind.shown() if self.format > 1 or own not in SINCE_FORMAT_2
        ]
        if (
            not (sheets or self.book)
            and (untouched := self._read_untouched(kind, wanted)) is not None
        ):
            return untouched
        sheets = sheets or self.sheets(kind.file_stem)
        if not sheets:
            raise refusal("report-incomplete", self.source.where, sheet=self.title(kind.file_stem))
        errors = len(self.context.problems.errors)
        parts = [self._read(sheet, kind, wanted) for sheet in sheets]
        if len(self.context.problems.errors) > errors:
            raise self.damaged(kind.file_stem)
        return kind.stacked(parts)

    def _read_untouched(
        self, kind: type[_ShownTable], wanted: Sequence[ReportColumn]
    ) -> _ShownTable | None:
        """Quickly, if the CSV file needs no care and no message; else None."""
        file, names = self._file(kind.file_stem), [own.name for own in wanted]
        if not file or not _QUICK_FROM <= file.megabytes <= _LARGER * setting(
            "limits", "table_megabytes"
        ):
            return None
        cells = read_plain(file, [own.name for own in kind.shown()], names, _UNIQUE)
        if not cells or _has_stray_rows(list(cells.values())):
            return None
        columns: Columns = {}
        for column in wanted:
            own, parse = cells[column.name], self._parser(column)
            try:
                is_as_meant = column.name in _UNIQUE and not _UNTIDY.search(
                    "\n".join(["", *own.pool, ""])
                )
                pool = (
                    own.pool
                    if is_as_meant
                    else np.fromiter(map(parse, own.pool), column.unit.dtype, len(own.pool))
                )
            except UnreadableCell:
                return None
            columns[column] = pool if column.name in _UNIQUE else pool[own.rows]
        return kind.of_columns(columns, len(cells[names[0]]))

    def _headers(self, column: ReportColumn) -> frozenset[str]:
        return self.words.of(f"column.{column.heading}") if self.book else frozenset([column.name])

    def _read(
        self, sheet: Sheet, kind: type[_ShownTable], wanted: Sequence[ReportColumn]
    ) -> _ShownTable:
        headers = {header: column for column in wanted for header in self._headers(column)}
        # Sorting may have moved the header, and the officer may have added columns.
        top = next(
            (n for n, cells in enumerate(sheet.rows) if len(headers.keys() & cells) >= len(wanted)),
            None,
        )
        at = (
            {}
            if top is None
            else {headers[cell]: n for n, cell in enumerate(sheet.rows[top]) if cell in headers}
        )
        if len(at) < len(wanted):
            raise self.damaged(kind.file_stem)
        rows = [
            n for n, cells in enumerate(sheet.rows) if n != top and len(cells) - cells.count("") > 1
        ]

        def parsed(column: ReportColumn) -> Array:
            cells = sheet.column(rows, at[column])
            return self.context.parse(
                cells, self._parser(column), lambda n: sheet.at(rows[n], at[column]), column.unit
            )

        return kind.of_columns({column: parsed(column) for column in wanted}, len(rows))

    def _parser(self, column: ReportColumn) -> Callable[[Any], Any]:
        if column.name == Players.birth_year.name:
            return self._values.birth_year
        if column.numeric:
            return _whole_number if column.kind in WHOLE_KINDS else _number
        others: dict[ColumnKind, Callable[[Any], Any]] = {
            ColumnKind.FLAG: self._flag,
            ColumnKind.MONTH: lambda cell: month_text(self._values.month(cell)),
            ColumnKind.DATE: self._date,
        }
        return others.get(column.kind) or (
            cell_text if self.book else lambda cell: unguarded(cell_text(cell))
        )

    def _flag(self, cell: Any) -> int:
        return 1 if cell_text(cell) in self.words.of("common.yes") else self._values.inactive(cell)

    def _date(self, cell: Any) -> date | None:
        days = list(readings(cell, self.context.vocabulary).values())
        if cell_text(cell) and not days:
            raise UnreadableCell("plain_date")
        return days[0] if days else None

    def sex_code(self, shown: str) -> str:
        """Returns the code for a list's cell, which the officer may have corrected in any words."""
        return self.words.code("sex", shown) or self._values.sex(shown)

    def in_codes(self, table: _ShownTable) -> _ShownTable:
        """Returns the table with codes in place of the words that a workbook shows."""
        columns = table.given()
        for column in [column for column in table.shown() if column.words and self.book]:
            codes = {words: self._code(column, words) for words in set(table[column])}
            if None in codes.values():
                raise self.damaged(table.file_stem)
            columns[column] = mapped(table[column], codes.__getitem__)
        return table.of_columns(columns, len(table))

    def _code(self, column: ReportColumn, words: str) -> str | None:
        if column.words == ListTable.sex.words:
            return self.sex_code(words)
        return self.words.code(column.words, words) if words else ""


def _has_stray_rows(columns: list[PooledTexts]) -> bool:
    """Such as a note under the table."""
    rows = np.arange(len(columns[0]))
    for own in columns[1:]:
        rows = rows[own.pool[own.rows[rows]] == ""]
    return bool(len(rows))


def _number(cell: Any) -> float:
    if isinstance(cell, float):
        return cell
    written = cell_text(cell).replace(",", ".")
    if not re.fullmatch(r"([+-]?[0-9]{1,9}(\.[0-9]+)?)?", written):
        raise UnreadableCell("count")
    return float(written or "nan")


def _whole_number(cell: Any) -> float:
    number = _number(cell)
    if not math.isnan(number) and not (number.is_integer() and abs(number) < 2**31):
        raise UnreadableCell("count")
    return number
