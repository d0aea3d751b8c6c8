"""How the columns that users see are declared."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from processor.model.arrays import Array, factorize, object_array
from processor.model.codes import NOT_GIVEN, Guess
from processor.model.months import format_month_number
from processor.model.table import FLAG, TEXT, Column, Columns, PooledTexts, Table, Unit


class ColumnKind(Enum):
    """What a report's column holds, which decides how it is formatted."""

    WHOLE = auto()
    SIGNED = auto()  # +12
    SCORE = auto()  # 0.5
    DECIMAL = auto()  # 0.64
    EXACT = auto()  # +3.60
    FLAG = auto()
    DATE = auto()
    MONTH = auto()  # A month is held as text, such as 2026-01.
    ID = auto()
    WORD = auto()  # This is a fixed code.
    TEXT = auto()  # This is text that comes from the user.
    PROSE = auto()  # This is long text.
    PACKED = auto()  # This is long too, but has a fixed form.


WHOLE_KINDS = (ColumnKind.WHOLE, ColumnKind.SIGNED)
_NUMERIC_KINDS = (*WHOLE_KINDS, ColumnKind.SCORE, ColumnKind.DECIMAL, ColumnKind.EXACT)


def _unit_for(kind: ColumnKind) -> Unit:
    if kind in _NUMERIC_KINDS:
        return Unit(kind.name, float, np.nan)
    if kind is ColumnKind.FLAG:
        return FLAG
    if kind is ColumnKind.DATE:
        return replace(TEXT, blank=None)
    return TEXT


class ReportColumn(Column):
    """A column that users see. When it is read by attribute, a blank number is NaN.

    `heading` is its key under [column] in the language files, if that is not its name. With a
    `language_section`, it holds codes that a workbook shows in the words of that section. An
    optional column is one that earlier releases did not write, and is blank in their reports.
    """

    def __init__(
        self,
        kind: ColumnKind = ColumnKind.WORD,
        *,
        heading: str = "",
        language_section: str = "",
        is_optional: bool = False,
    ) -> None:
        super().__init__(_unit_for(kind))
        self.kind = kind
        self.language_section = language_section
        self.is_optional = is_optional
        self._heading = heading
        self.is_numeric = kind in _NUMERIC_KINDS
        self.is_long = kind in (ColumnKind.PROSE, ColumnKind.PACKED)

    @property
    def heading(self) -> str:
        return self._heading or self.name

    def as_text_column(self) -> "ReportColumn":
        """Returns the column as it is declared once its codes have been replaced by words."""
        column = ReportColumn(ColumnKind.TEXT, heading=self._heading)
        column.name = self.name
        return column

    def coerce(self, values: Any, size: int) -> Any:
        """Holds whole numbers as pandas' nullable integers, so that some can be blank."""
        if self.kind not in WHOLE_KINDS:
            return super().coerce(values, size)
        if isinstance(values, pd.arrays.IntegerArray):
            return values
        numbers = values if isinstance(values, np.ndarray) else super().coerce(values, size)
        if numbers.dtype.kind == "f":
            return nullable_ints(np.nan_to_num(numbers), blank=np.isnan(numbers))
        return nullable_ints(numbers, blank=np.zeros(len(numbers), bool))


class ReportTable(Table):
    """A table that users see.

    Its columns' names and meanings are released: add to them, but never rename or remove one.
    """

    # This is the name of its CSV file, and its key under [sheet] in the language files.
    file_stem: ClassVar[str]

    @classmethod
    def report_columns(cls) -> list[ReportColumn]:
        return [column for column in cls.columns if isinstance(column, ReportColumn)]

    @classmethod
    def sheet_columns(cls) -> Sequence[ReportColumn]:
        """Returns the sheet's columns, which may differ from the CSV file's in choice and order."""
        return cls.report_columns()

    @classmethod
    def from_rows(cls, rows: Sequence[Mapping[ReportColumn, Any]]) -> Self:
        columns: Columns = {
            column: [row.get(column, column.unit.blank) for row in rows]
            for column in cls.report_columns()
        }
        return cls.from_columns(columns, len(rows))


def nullable_ints(values: Array, blank: Array) -> Any:
    """Returns a column of whole numbers, which is blank where the mask `blank` is true."""
    return pd.arrays.IntegerArray(values.astype(np.int32), blank)


def blank_zeros(values: Array) -> Any:
    """Returns a column of whole numbers, with a blank for each 0."""
    return nullable_ints(values, blank=values == 0)


def to_decimals(values: Array, units_per_point: int, blank: Array | None = None) -> Array:
    """Divides half points or hundredths into points, with NaN where the mask `blank` is true."""
    decimals: Array = values / units_per_point
    return decimals if blank is None else np.where(blank, np.nan, decimals)


def fill_blanks(numbers: Array, blank: int = NOT_GIVEN) -> Array:
    """Turns a column that was read by attribute into whole numbers, with `blank` for each NaN."""
    whole_numbers: Array = np.where(np.isnan(numbers), blank, numbers).astype(np.int32)
    return whole_numbers


def month_texts(months: Array) -> PooledTexts:
    return _format_distinct(months, format_month_number)


def guess_texts(guesses: Array) -> PooledTexts:
    return _format_distinct(guesses, _format_guesses)


def _format_guesses(flags: int) -> str:
    return " ".join(guess.code for guess in Guess if flags & guess.value)


def _format_distinct(numbers: Array, format_number: Callable[[int], str]) -> PooledTexts:
    """Returns the numbers as texts, formatting each distinct number only once."""
    codes, distinct_numbers = factorize(numbers)
    return PooledTexts(object_array(map(format_number, distinct_numbers)), codes.astype(np.int32))
