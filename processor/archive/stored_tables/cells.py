"""Parses the cells of our own tables, which Excel or the officer may have saved again."""

import math
import re
from collections.abc import Callable
from datetime import date
from typing import Any

from processor.archive.words import WorkbookWords
from processor.loaders.cells.dates import possible_dates
from processor.loaders.cells.values import CellParsers, UnreadableCell
from processor.loaders.containers.grid import cell_text
from processor.model.inputs import Players
from processor.model.months import format_month_number
from processor.model.report.fields import WHOLE_KINDS, ColumnKind, ReportColumn
from processor.text.csv_text import unescape_formula
from processor.text.vocabulary import Vocabulary

_NUMBER = re.compile(r"[+-]?[0-9]{1,9}(\.[0-9]+)?")
_INT32_LIMIT = 2**31


class StoredCells:
    """How one report writes its headers and cells: in a workbook's words, or as CSV."""

    def __init__(self, words: WorkbookWords, vocabulary: Vocabulary, *, is_workbook: bool) -> None:
        self._words = words
        self._vocabulary = vocabulary
        self._is_workbook = is_workbook
        self._parsers = CellParsers(vocabulary)

    def headers_for(self, column: ReportColumn) -> frozenset[str]:
        if self._is_workbook:
            return self._words.words_for(f"column.{column.heading}")
        return frozenset([column.name])

    def parser_for(self, column: ReportColumn) -> Callable[[Any], Any]:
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
        return cell_text if self._is_workbook else _parse_csv_text

    def _parse_flag(self, cell: Any) -> int:
        if cell_text(cell) in self._words.words_for("common.yes"):
            return 1
        return self._parsers.parse_flag(cell)

    def _parse_month(self, cell: Any) -> str:
        return format_month_number(self._parsers.parse_month(cell))

    def _parse_date(self, cell: Any) -> date | None:
        dates = list(possible_dates(cell, self._vocabulary).values())
        if cell_text(cell) and not dates:
            raise UnreadableCell("plain_date")
        return dates[0] if dates else None

    def sex_code(self, words: str) -> str:
        """Returns the code for a list's cell, which the officer may have corrected in any words."""
        return self._words.code_for("sex", words) or self._parsers.parse_sex(words)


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
