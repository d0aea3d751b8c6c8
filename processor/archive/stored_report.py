"""The tables of one of our own reports, from a workbook in any of our languages or from a CSV folder."""

import math
import re
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from processor.archive.carry_tables import (
    CARRY_OVER_TABLES,
    COLUMNS_SINCE_FORMAT_2,
    NO_VALUE,
    REPORT_FORMAT,
    CarriedAbout,
    CarriedHistory,
    CarriedPending,
    CarriedPlayers,
    CarriedRatings,
)
from processor.archive.rule_numbers import unpack_rule_summary
from processor.archive.words import WorkbookWords, read_workbook_words
from processor.loaders.cells.dates import possible_dates
from processor.loaders.cells.values import CellParsers, UnreadableCell
from processor.loaders.containers.decoding import decode_preview, read_text
from processor.loaders.containers.delimited_text import parse_delimited_text
from processor.loaders.containers.document import Document, FileFormat
from processor.loaders.containers.grid import Sheet, cell_text
from processor.loaders.containers.plain_csv import read_plain_csv
from processor.loaders.containers.sources import Source, sources_digest
from processor.loaders.context import ReaderContext
from processor.model.arrays import Array, map_distinct
from processor.model.inputs import FileRole, InputFile, Players
from processor.model.locations import Location
from processor.model.months import Month, format_month_number
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Refusal, refusal
from processor.model.report.fields import WHOLE_KINDS, ColumnKind, ReportColumn, ReportTable
from processor.model.report.tables import ListTable, ProblemsTable
from processor.model.rules.summary import RuleSummary
from processor.model.table import Columns, PooledTexts
from processor.resources import setting
from processor.text.csv_text import unescape_formula
from processor.text.digest import short_digest

_ShownTable = TypeVar("_ShownTable", bound=ReportTable)
_LARGER = (
    5  # our own tables have more columns than any input, so their limits are this many times higher
)
_QUICK_FROM = 0.1  # megabytes
_UNIQUE = (CarriedPlayers.id.name, CarriedPlayers.name.name, CarriedPlayers.check.name)
_UNTIDY = re.compile(
    r"\n(?:(?=['\u200b\ufeff]|[^\S\n])|(?<=[\u200b\ufeff]\n)|(?<=[^\S\n]\n))"
)  # at a cell's edge
_CARRY_OVER = [table.file_stem for table in CARRY_OVER_TABLES]
_PROBLEMS_HEADER = ",".join(column.name for column in ProblemsTable.sheet_columns())


def is_report(document: Document) -> bool:
    """Also when its carry-over has been deleted, so that it is refused rather than read as a plain list."""
    if document.workbook:
        names = set(
            map(read_workbook_words(document.workbook).sheet_code, document.workbook.sheet_names)
        )
        return names >= {"summary", "changes", "first_ratings"} or not names.isdisjoint(_CARRY_OVER)
    if document.file_format is FileFormat.FOLDER and (folder := document.source.path):
        return any(
            (folder / f"{name}.csv").exists() for name in (*_CARRY_OVER, ListTable.file_stem)
        )
    return decode_preview(document.first_bytes).startswith(
        _PROBLEMS_HEADER
    )  # all that a run with errors wrote


def is_report_folder(folder: Path) -> bool:
    return (folder / f"{CarriedAbout.file_stem}.csv").exists()


class StoredReport:
    def __init__(self, document: Document, context: ReaderContext) -> None:
        self.source, self.workbook, self.context = document.source, document.workbook, context
        self.words = read_workbook_words(self.workbook) if self.workbook else WorkbookWords([])
        self._values = CellParsers(context.vocabulary)
        self.format_version = REPORT_FORMAT
        about = self.read_table(CarriedAbout)
        self.metadata: dict[str, str] = dict(zip(about.item, about.value, strict=True))
        version = self.metadata.get("format", "")
        if version.isdecimal() and int(version) > REPORT_FORMAT:
            raise refusal("newer-format", self.source.location, found=version, known=REPORT_FORMAT)
        if not version.isdecimal() or not int(version) or not self.metadata_months("period"):
            raise self.damage_error(CarriedAbout.file_stem)
        self.format_version, self.period = int(version), self.metadata_months("period")[-1]

    @property
    def rules_checksum(self) -> str:
        return self.metadata.get("rules_checksum", "").strip(NO_VALUE)

    @property
    def federation(self) -> str:
        """Returns the code whose players it publishes, or a blank for all."""
        return self.metadata.get("federation", "").strip(NO_VALUE)

    @property
    def figures_digest(self) -> str:
        """The same in any language and format, and after Excel has saved the file again."""
        parts = [
            self.metadata.get(table.file_stem)
            for table in (CarriedRatings, CarriedHistory, CarriedPending)
        ]
        return f"figures {short_digest(parts)}"

    @property
    def previous_figures_digest(self) -> str:
        """The `figures` of the report that it was made from. Format 1 does not say."""
        return self.metadata.get("follows", "").strip(NO_VALUE)

    def as_input_file(self) -> InputFile:
        if self.workbook or not self.source.path:
            return self.source.as_input_file(FileRole.LIST)
        files = [Source(path.name, path) for path in sorted(self.source.path.glob("carry_*.csv"))]
        return InputFile(self.source.path, self.source.name, FileRole.LIST, sources_digest(files))

    def metadata_months(self, item: str) -> list[Month]:
        return sorted(
            filter(None, map(Month.parse, re.findall(r"\d{4}-\d\d", self.metadata.get(item, ""))))
        )

    def rule_summary(self, rating_type: str) -> RuleSummary:
        text = self.metadata.get(f"rules.{rating_type}", "")
        numbers = {name: int(number) for name, number in re.findall(r"(\w+)=(\d+)", text)}
        try:
            return unpack_rule_summary(numbers)
        except KeyError as error:
            raise self.damage_error(CarriedAbout.file_stem) from error

    def sheet_title(self, name: str) -> str | Phrase:
        if self.workbook is None:
            return f"{name}.csv"
        return min(self._titles(name), default=None) or phrase(f"sheet.{name}")

    def sheet_location(self, name: str) -> Location:
        return Location(self.source.name, self.sheet_title(name))

    def damage_error(self, name: str) -> Refusal:
        return refusal("report-damaged", self.sheet_location(name), sheet=self.sheet_title(name))

    def read_sheets(self, name: str) -> list[Sheet]:
        """A long table goes on in `Games (2)`."""
        if self.workbook:
            return [self.workbook.read_sheet(sheet) for sheet in self._titles(name)]
        file = self._file(name)
        return (
            [
                parse_delimited_text(
                    read_text(file, self.context, _LARGER), file, self.context, _LARGER
                )
            ]
            if file
            else []
        )

    def has_sheet(self, name: str) -> bool:
        return bool(self._titles(name) if self.workbook else self._file(name))

    def _file(self, name: str) -> Source | None:
        path = self.source.path and self.source.path / f"{name}.csv"
        return Source(f"{self.source.name}/{name}.csv", path) if path and path.is_file() else None

    def _titles(self, name: str) -> list[str]:
        names = self.workbook.sheet_names if self.workbook else []
        return [sheet for sheet in names if self.words.sheet_code(sheet) == name]

    def read_table(
        self,
        kind: type[_ShownTable],
        columns: Sequence[ReportColumn] = (),
        sheets: list[Sheet] | None = None,
    ) -> _ShownTable:
        """Codes come as they are shown; `in_codes` turns them back."""
        wanted = [
            own
            for own in columns or kind.report_columns()
            if self.format_version > 1 or own not in COLUMNS_SINCE_FORMAT_2
        ]
        if (
            not (sheets or self.workbook)
            and (untouched := self._read_untouched(kind, wanted)) is not None
        ):
            return untouched
        sheets = sheets or self.read_sheets(kind.file_stem)
        if not sheets:
            raise refusal(
                "report-incomplete", self.source.location, sheet=self.sheet_title(kind.file_stem)
            )
        errors = len(self.context.problems.errors)
        parts = [self._read(sheet, kind, wanted) for sheet in sheets]
        if len(self.context.problems.errors) > errors:
            raise self.damage_error(kind.file_stem)
        return kind.concat(parts)

    def _read_untouched(
        self, kind: type[_ShownTable], wanted: Sequence[ReportColumn]
    ) -> _ShownTable | None:
        """Quickly, if the CSV file needs no care and no message; else None."""
        file, names = self._file(kind.file_stem), [own.name for own in wanted]
        if not file or not _QUICK_FROM <= file.megabytes <= _LARGER * setting(
            "limits", "table_megabytes"
        ):
            return None
        cells = read_plain_csv(file, [own.name for own in kind.report_columns()], names, _UNIQUE)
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
        return kind.from_columns(columns, len(cells[names[0]]))

    def _headers(self, column: ReportColumn) -> frozenset[str]:
        return (
            self.words.words_for(f"column.{column.heading}")
            if self.workbook
            else frozenset([column.name])
        )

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
            raise self.damage_error(kind.file_stem)
        rows = [
            n for n, cells in enumerate(sheet.rows) if n != top and len(cells) - cells.count("") > 1
        ]

        def parsed(column: ReportColumn) -> Array:
            cells = sheet.column_cells(rows, at[column])
            return self.context.parse_column(
                cells,
                self._parser(column),
                lambda n: sheet.location_at(rows[n], at[column]),
                column.unit,
            )

        return kind.from_columns({column: parsed(column) for column in wanted}, len(rows))

    def _parser(self, column: ReportColumn) -> Callable[[Any], Any]:
        if column.name == Players.birth_year.name:
            return self._values.parse_birth_year
        if column.is_numeric:
            return _whole_number if column.kind in WHOLE_KINDS else _number
        others: dict[ColumnKind, Callable[[Any], Any]] = {
            ColumnKind.FLAG: self._flag,
            ColumnKind.MONTH: lambda cell: format_month_number(self._values.parse_month(cell)),
            ColumnKind.DATE: self._date,
        }
        return others.get(column.kind) or (
            cell_text if self.workbook else lambda cell: unescape_formula(cell_text(cell))
        )

    def _flag(self, cell: Any) -> int:
        return (
            1
            if cell_text(cell) in self.words.words_for("common.yes")
            else self._values.parse_flag(cell)
        )

    def _date(self, cell: Any) -> date | None:
        days = list(possible_dates(cell, self.context.vocabulary).values())
        if cell_text(cell) and not days:
            raise UnreadableCell("plain_date")
        return days[0] if days else None

    def sex_code(self, shown: str) -> str:
        """Returns the code for a list's cell, which the officer may have corrected in any words."""
        return self.words.code_for("sex", shown) or self._values.parse_sex(shown)

    def words_to_codes(self, table: _ShownTable) -> _ShownTable:
        """Returns the table with codes in place of the words that a workbook shows."""
        columns = table.present_columns()
        for column in [
            column for column in table.report_columns() if column.language_section and self.workbook
        ]:
            codes = {words: self._code(column, words) for words in set(table[column])}
            if None in codes.values():
                raise self.damage_error(table.file_stem)
            columns[column] = map_distinct(table[column], codes.__getitem__)
        return table.from_columns(columns, len(table))

    def _code(self, column: ReportColumn, words: str) -> str | None:
        if column.language_section == ListTable.sex.language_section:
            return self.sex_code(words)
        return self.words.code_for(column.language_section, words) if words else ""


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
