"""Reads the tables of one of our own reports.

The report is a workbook in any of our languages, or a folder of CSV files. A sheet's code, such as
`games`, is the same in every language, and is the stem of its CSV file.
"""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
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
from processor.loaders.containers.plain_sheet import UnusualSheet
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

_Table = TypeVar("_Table", bound=ReportTable)

# Our own tables have more columns than any input, so their limits are this many times higher.
_LIMIT_FACTOR = 5
# A CSV file of at least this size is worth reading with pandas.
_QUICK_READ_MIN_MEGABYTES = 0.1
# The texts in these columns seldom repeat.
_UNIQUE_COLUMNS = (CarriedPlayers.id.name, CarriedPlayers.name.name, CarriedPlayers.check.name)
# Among cells that have a line break on each side, this finds one that parsing might change: one
# that begins or ends with a space or an invisible character, or begins with the apostrophe that
# escapes a formula.
_UNTIDY_CELL_EDGE = re.compile(
    r"\n(?:(?=['\u200b\ufeff]|[^\S\n])|(?<=[\u200b\ufeff]\n)|(?<=[^\S\n]\n))"
)
_NUMBER = re.compile(r"[+-]?[0-9]{1,9}(\.[0-9]+)?")
_INT32_LIMIT = 2**31

_CARRY_OVER_SHEETS = [table_class.file_stem for table_class in CARRY_OVER_TABLES]
_IDENTIFYING_SHEETS = {"summary", "changes", "first_ratings"}
_PROBLEMS_HEADER = ",".join(column.name for column in ProblemsTable.sheet_columns())


def is_report(document: Document) -> bool:
    """Says whether a file or folder is one of our reports.

    One whose carry-over has been deleted counts too, so that it is refused rather than read as a
    plain list.
    """
    if document.workbook:
        words = read_workbook_words(document.workbook)
        sheet_codes = {words.sheet_code(title) for title in document.workbook.sheet_names}
        has_carry_over = not sheet_codes.isdisjoint(_CARRY_OVER_SHEETS)
        return has_carry_over or sheet_codes.issuperset(_IDENTIFYING_SHEETS)
    folder = document.source.path
    if document.file_format is FileFormat.FOLDER and folder:
        file_stems = (*_CARRY_OVER_SHEETS, ListTable.file_stem)
        return any((folder / f"{file_stem}.csv").exists() for file_stem in file_stems)
    # A run with errors writes nothing but its problems.
    return decode_preview(document.first_bytes).startswith(_PROBLEMS_HEADER)


def is_report_folder(folder: Path) -> bool:
    return (folder / f"{CarriedAbout.file_stem}.csv").exists()


class StoredReport:
    """An open report. Its metadata is read at once, and its other tables on request."""

    def __init__(self, document: Document, context: ReaderContext) -> None:
        self.source = document.source
        self.workbook = document.workbook
        self.context = context
        self.words = read_workbook_words(self.workbook) if self.workbook else WorkbookWords([])
        self._parsers = CellParsers(context.vocabulary)
        # `read_table` needs a version before the report's own is known.
        self.format_version = REPORT_FORMAT
        about = self.read_table(CarriedAbout)
        self.metadata: dict[str, str] = dict(zip(about.item, about.value, strict=True))

        version_text = self.metadata.get("format", "")
        version = int(version_text) if version_text.isdecimal() else 0
        if version > REPORT_FORMAT:
            location = self.source.location
            raise refusal("newer-format", location, found=version_text, known=REPORT_FORMAT)
        periods = self.metadata_months("period")
        if not version or not periods:
            raise self.damage_error(CarriedAbout.file_stem)
        self.format_version = version
        self.period = periods[-1]

    @property
    def rules_checksum(self) -> str:
        return self._metadata_text("rules_checksum")

    @property
    def federation(self) -> str:
        """Returns the code of the federation whose players it publishes, or a blank for all."""
        return self._metadata_text("federation")

    @property
    def figures_digest(self) -> str:
        """Returns a digest of the carried ratings, earlier lists and pending games.

        It is the same in any language and format, and after Excel has saved the file again.
        """
        table_digests = [
            self.metadata.get(table_class.file_stem)
            for table_class in (CarriedRatings, CarriedHistory, CarriedPending)
        ]
        return f"figures {short_digest(table_digests)}"

    @property
    def previous_figures_digest(self) -> str:
        """Returns the `figures_digest` of the report that it was made from. Format 1 has none."""
        return self._metadata_text("follows")

    def _metadata_text(self, item: str) -> str:
        return self.metadata.get(item, "").strip(NO_VALUE)

    def metadata_months(self, item: str) -> list[Month]:
        """Returns the months that an item of the metadata names, oldest first."""
        month_texts = re.findall(r"\d{4}-\d\d", self.metadata.get(item, ""))
        return sorted(filter(None, map(Month.parse, month_texts)))

    def as_input_file(self) -> InputFile:
        """Returns the report as next month's input. A folder's digest is of its carry-over."""
        folder = self.source.path
        if self.workbook or not folder:
            return self.source.as_input_file(FileRole.LIST)
        files = [Source(path.name, path) for path in sorted(folder.glob("carry_*.csv"))]
        return InputFile(folder, self.source.name, FileRole.LIST, sources_digest(files))

    def rule_summary(self, rating_type: str) -> RuleSummary:
        text = self.metadata.get(f"rules.{rating_type}", "")
        numbers = {name: int(number) for name, number in re.findall(r"(\w+)=(\d+)", text)}
        try:
            return unpack_rule_summary(numbers)
        except KeyError as error:
            raise self.damage_error(CarriedAbout.file_stem) from error

    def sheet_title(self, sheet_code: str) -> str | Phrase:
        """Returns what a message should call a sheet, whether the report still has it or not."""
        if self.workbook is None:
            return f"{sheet_code}.csv"
        return min(self._find_titles(sheet_code), default=None) or phrase(f"sheet.{sheet_code}")

    def sheet_location(self, sheet_code: str) -> Location:
        return Location(self.source.name, self.sheet_title(sheet_code))

    def damage_error(self, sheet_code: str) -> Refusal:
        location = self.sheet_location(sheet_code)
        return refusal("report-damaged", location, sheet=self.sheet_title(sheet_code))

    def read_sheets(self, sheet_code: str) -> list[Sheet]:
        """Returns the sheets of one table. A long table goes on in a sheet such as `Games (2)`."""
        if self.workbook:
            return [self.workbook.read_sheet(title) for title in self._find_titles(sheet_code)]
        file = self._find_csv_file(sheet_code)
        if not file:
            return []
        text = read_text(file, self.context, _LIMIT_FACTOR)
        return [parse_delimited_text(text, file, self.context, _LIMIT_FACTOR)]

    def has_sheet(self, sheet_code: str) -> bool:
        if self.workbook:
            return bool(self._find_titles(sheet_code))
        return self._find_csv_file(sheet_code) is not None

    def _find_csv_file(self, sheet_code: str) -> Source | None:
        if not self.source.path:
            return None
        file_name = f"{sheet_code}.csv"
        path = self.source.path / file_name
        return Source(f"{self.source.name}/{file_name}", path) if path.is_file() else None

    def _find_titles(self, sheet_code: str) -> list[str]:
        titles = self.workbook.sheet_names if self.workbook else []
        return [title for title in titles if self.words.sheet_code(title) == sheet_code]

    def read_table(
        self,
        table_class: type[_Table],
        columns: Sequence[ReportColumn] = (),
        sheet_code: str = "",
    ) -> _Table:
        """Reads a table. The defaults are all of its columns, and the sheets of its own name.

        Codes come in the words that a workbook shows, and `words_to_codes` turns them back.
        """
        columns = columns or table_class.report_columns()
        if self.format_version == 1:
            columns = [column for column in columns if column not in COLUMNS_SINCE_FORMAT_2]
        sheet_code = sheet_code or table_class.file_stem
        read_untouched = self._read_untouched_sheet if self.workbook else self._read_untouched_csv
        table = read_untouched(table_class, columns, sheet_code)
        if table is not None:
            return table
        sheets = self.read_sheets(sheet_code)
        if not sheets:
            title = self.sheet_title(sheet_code)
            raise refusal("report-incomplete", self.source.location, sheet=title)
        earlier_error_count = len(self.context.problems.errors)
        parts = [self._parse_sheet(sheet, table_class, columns) for sheet in sheets]
        if len(self.context.problems.errors) > earlier_error_count:
            raise self.damage_error(table_class.file_stem)
        return table_class.concat(parts)

    def _read_untouched_sheet(
        self, table_class: type[_Table], columns: Sequence[ReportColumn], sheet_code: str
    ) -> _Table | None:
        """Reads a sheet quickly. Returns None if it needs any care or any message."""
        titles = self._find_titles(sheet_code)
        # Only its style tells a date from a number.
        has_dates = any(column.kind is ColumnKind.DATE for column in columns)
        if not self.workbook or len(titles) != 1 or has_dates:
            return None
        sheet = self.workbook.open_plain_sheet(titles[0])
        if not sheet:
            return None
        with suppress(Refusal, UnusualSheet, UnreadableCell):
            header = Sheet(self.source, titles[0], [sheet.header])
            _, positions = self._find_header(header, table_class, columns)
            cells_by_position = sheet.read_columns(positions.values())
            filled_counts = _count_filled_cells(list(cells_by_position.values()))
            if (filled_counts > 1).all():
                values_by_column: Columns = {
                    column: self._parse_pool(cells_by_position[position], column)
                    for column, position in positions.items()
                }
                return table_class.from_columns(values_by_column, len(filled_counts))
        return None

    def _read_untouched_csv(
        self, table_class: type[_Table], columns: Sequence[ReportColumn], sheet_code: str
    ) -> _Table | None:
        """Reads a large CSV file quickly. Returns None if it needs any care or any message."""
        file = self._find_csv_file(sheet_code)
        max_megabytes = _LIMIT_FACTOR * setting("limits", "table_megabytes")
        if not file or not _QUICK_READ_MIN_MEGABYTES <= file.megabytes <= max_megabytes:
            return None
        header = [column.name for column in table_class.report_columns()]
        column_names = [column.name for column in columns]
        cells_by_name = read_plain_csv(file, header, column_names, _UNIQUE_COLUMNS)
        if not cells_by_name or _has_stray_rows(list(cells_by_name.values())):
            return None
        try:
            values_by_column: Columns = {
                column: self._parse_pooled_cells(cells_by_name[column.name], column)
                for column in columns
            }
        except UnreadableCell:
            return None
        row_count = len(cells_by_name[column_names[0]])
        return table_class.from_columns(values_by_column, row_count)

    def _parse_pooled_cells(self, cells: PooledTexts, column: ReportColumn) -> Array:
        """Returns a column's values, parsing each text in the pool at most once."""
        # The pool of a unique column has a text for each row, in order.
        is_unique = column.name in _UNIQUE_COLUMNS
        if is_unique and not _UNTIDY_CELL_EDGE.search("\n".join(["", *cells.pool, ""])):
            return cells.pool
        return self._parse_pool(cells, column)

    def _parse_pool(self, cells: PooledTexts, column: ReportColumn) -> Array:
        parse = self._parser_for(column)
        values = np.fromiter(map(parse, cells.pool), column.unit.dtype, len(cells.pool))
        values_by_row: Array = values[cells.rows]
        return values_by_row

    def _parse_sheet(
        self, sheet: Sheet, table_class: type[_Table], columns: Sequence[ReportColumn]
    ) -> _Table:
        header_row, positions = self._find_header(sheet, table_class, columns)
        # A row with a single filled cell is a note, and no part of the table.
        rows = [
            row
            for row, cells in enumerate(sheet.rows)
            if row != header_row and len(cells) - cells.count("") > 1
        ]

        def parse_column(column: ReportColumn) -> Array:
            position = positions[column]
            return self.context.parse_column(
                sheet.column_cells(rows, position),
                self._parser_for(column),
                lambda index: sheet.location_at(rows[index], position),
                column.unit,
            )

        values_by_column: Columns = {column: parse_column(column) for column in positions}
        return table_class.from_columns(values_by_column, len(rows))

    def _find_header(
        self, sheet: Sheet, table_class: type[ReportTable], columns: Sequence[ReportColumn]
    ) -> tuple[int, dict[ReportColumn, int]]:
        """Returns the header's row, and each column's position in it.

        Sorting may have moved the header, and the officer may have added columns.
        """
        columns_by_header = {
            header: column for column in columns for header in self._headers_for(column)
        }
        required_columns = {column for column in columns if not column.is_optional}
        for row, cells in enumerate(sheet.rows):
            if len(columns_by_header.keys() & cells) < len(required_columns):
                continue
            positions = {
                columns_by_header[cell]: position
                for position, cell in enumerate(cells)
                if cell in columns_by_header
            }
            if not required_columns <= positions.keys():
                break
            return row, positions
        raise self.damage_error(table_class.file_stem)

    def _headers_for(self, column: ReportColumn) -> frozenset[str]:
        if self.workbook:
            return self.words.words_for(f"column.{column.heading}")
        return frozenset([column.name])

    def _parser_for(self, column: ReportColumn) -> Callable[[Any], Any]:
        if column.name == Players.birth_year.name:
            return self._parsers.parse_birth_year
        if column.is_numeric:
            return _parse_whole_number if column.kind in WHOLE_KINDS else _parse_number
        match column.kind:
            case ColumnKind.FLAG:
                return self._parse_flag
            case ColumnKind.MONTH:
                return self._parse_month
            case ColumnKind.DATE:
                return self._parse_date
        return cell_text if self.workbook else _parse_csv_text

    def _parse_flag(self, cell: Any) -> int:
        if cell_text(cell) in self.words.words_for("common.yes"):
            return 1
        return self._parsers.parse_flag(cell)

    def _parse_month(self, cell: Any) -> str:
        return format_month_number(self._parsers.parse_month(cell))

    def _parse_date(self, cell: Any) -> date | None:
        dates = list(possible_dates(cell, self.context.vocabulary).values())
        if cell_text(cell) and not dates:
            raise UnreadableCell("plain_date")
        return dates[0] if dates else None

    def sex_code(self, words: str) -> str:
        """Returns the code for a list's cell, which the officer may have corrected in any words."""
        return self.words.code_for("sex", words) or self._parsers.parse_sex(words)

    def words_to_codes(self, table: _Table) -> _Table:
        """Returns the table with codes in place of the words that a workbook shows."""
        values_by_column = table.present_columns()
        for column in table.report_columns():
            if not self.workbook or not column.language_section:
                continue
            codes_by_words = {words: self._code_for(column, words) for words in set(table[column])}
            if None in codes_by_words.values():
                raise self.damage_error(table.file_stem)
            values_by_column[column] = map_distinct(table[column], codes_by_words.__getitem__)
        return table.from_columns(values_by_column, len(table))

    def _code_for(self, column: ReportColumn, words: str) -> str | None:
        if column.language_section == ListTable.sex.language_section:
            return self.sex_code(words)
        return self.words.code_for(column.language_section, words) if words else ""


def _count_filled_cells(columns: list[PooledTexts]) -> Array:
    """Returns how many of these columns each row has a value in."""
    counts: Array = np.sum([(column.pool != "")[column.rows] for column in columns], axis=0)
    return counts


def _has_stray_rows(columns: list[PooledTexts]) -> bool:
    """Says whether any row is blank after its first cell, such as a note under the table."""
    blank_rows = np.arange(len(columns[0]))
    for column in columns[1:]:
        is_blank = column.pool[column.rows[blank_rows]] == ""
        blank_rows = blank_rows[is_blank]
    return len(blank_rows) > 0


def _parse_csv_text(cell: Any) -> str:
    return unescape_formula(cell_text(cell))


def _parse_number(cell: Any) -> float:
    """Returns NaN for a blank cell. A decimal comma is taken as a point."""
    if isinstance(cell, float):
        return cell
    text = cell_text(cell).replace(",", ".")
    if not text:
        return math.nan
    if not _NUMBER.fullmatch(text):
        raise UnreadableCell("count")
    return float(text)


def _parse_whole_number(cell: Any) -> float:
    """Returns NaN for a blank cell, and so a float."""
    number = _parse_number(cell)
    if math.isnan(number):
        return number
    if not number.is_integer() or abs(number) >= _INT32_LIMIT:
        raise UnreadableCell("count")
    return number
