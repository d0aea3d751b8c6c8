"""Reads the tables of one of our own reports.

The report is a workbook in any of our languages, or a folder of CSV files. A sheet's code, such as
`games`, is the same in every language, and is the stem of its CSV file.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar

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
from processor.archive.stored_tables.cells import StoredCells
from processor.archive.stored_tables.sheets import find_table, parse_table
from processor.archive.stored_tables.untouched import (
    LIMIT_FACTOR,
    read_untouched_csv,
    read_untouched_sheet,
)
from processor.archive.words import WorkbookWords, read_workbook_words
from processor.loaders.containers.decoding import decode_preview, read_text
from processor.loaders.containers.delimited_text import parse_delimited_text
from processor.loaders.containers.document import Document, FileFormat
from processor.loaders.containers.grid import Sheet
from processor.loaders.containers.sources import Source, sources_digest
from processor.loaders.context import ReaderContext
from processor.model.arrays import map_distinct
from processor.model.inputs import FileRole, InputFile
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Refusal, refusal
from processor.model.report.fields import ReportColumn, ReportTable
from processor.model.report.tables import ListTable, ProblemsTable
from processor.model.rules.summary import RuleSummary
from processor.model.table import Columns
from processor.text.digest import short_digest

_Table = TypeVar("_Table", bound=ReportTable)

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
        self._cells = StoredCells(self.words, context.vocabulary, is_workbook=bool(self.workbook))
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

    @cached_property
    def players(self) -> CarriedPlayers:
        """Returns the carried players, which are read only once."""
        return self.read_table(CarriedPlayers)

    @cached_property
    def ratings(self) -> CarriedRatings:
        return self.read_table(CarriedRatings)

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
        text = read_text(file, self.context, LIMIT_FACTOR)
        return [parse_delimited_text(text, file, self.context, LIMIT_FACTOR)]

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
        if values_by_column := self._read_untouched(table_class, columns, sheet_code):
            row_count = max(map(len, values_by_column.values()))
            return table_class.from_columns(values_by_column, row_count)
        sheets = self.read_sheets(sheet_code)
        if not sheets:
            title = self.sheet_title(sheet_code)
            raise refusal("report-incomplete", self.source.location, sheet=title)
        earlier_error_count = len(self.context.problems.errors)
        parts = [self._parse_sheet(sheet, table_class, columns) for sheet in sheets]
        if len(self.context.problems.errors) > earlier_error_count:
            raise self.damage_error(table_class.file_stem)
        return table_class.concat(parts)

    def _read_untouched(
        self, table_class: type[ReportTable], columns: Sequence[ReportColumn], sheet_code: str
    ) -> Columns | None:
        """Reads a table's columns quickly. Returns None if it needs any care or any message."""
        if not self.workbook:
            file = self._find_csv_file(sheet_code)
            return read_untouched_csv(file, table_class, columns, self._cells) if file else None
        titles = self._find_titles(sheet_code)
        if len(titles) != 1:
            return None
        return read_untouched_sheet(self.workbook, titles[0], columns, self._cells)

    def _parse_sheet(
        self, sheet: Sheet, table_class: type[_Table], columns: Sequence[ReportColumn]
    ) -> _Table:
        place = find_table(sheet, columns, self._cells)
        if place is None:
            raise self.damage_error(table_class.file_stem)
        values_by_column = parse_table(sheet, place, self._cells, self.context)
        return table_class.from_columns(values_by_column, len(place.rows))

    def sex_code(self, words: str) -> str:
        """Returns the code for a list's cell, which the officer may have corrected in any words."""
        return self._cells.sex_code(words)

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
