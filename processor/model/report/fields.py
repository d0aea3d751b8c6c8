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
from processor.model.table import FLAG, TEXT, Column, PooledTexts, Table, Unit


class ColumnKind(Enum):
    WHOLE = auto()
    SIGNED = auto()  # +12
    SCORE = auto()  # 0.5
    DECIMAL = auto()  # 0.64
    EXACT = auto()  # +3.60
    FLAG = auto()
    DATE = auto()
    MONTH = auto()  # as text: 2026-01
    ID = auto()
    WORD = auto()  # a fixed code
    TEXT = auto()  # the user's
    PROSE = auto()  # long text
    PACKED = auto()  # long, but fixed


WHOLE_KINDS = (ColumnKind.WHOLE, ColumnKind.SIGNED)
_NUMERIC_KINDS = (*WHOLE_KINDS, ColumnKind.SCORE, ColumnKind.DECIMAL, ColumnKind.EXACT)


class ReportColumn(Column):
    """`heading` is its key under [column] in the language files, if that is not its name. With `words`, it holds codes
    that a workbook shows in the words of that section. Read by attribute, a blank number is NaN."""

    def __init__(
        self, kind: ColumnKind = ColumnKind.WORD, *, heading: str = "", language_section: str = ""
    ) -> None:
        self.kind, self.language_section, self._heading = kind, language_section, heading
        self.is_numeric = kind in _NUMERIC_KINDS
        self.is_long = kind in (ColumnKind.PROSE, ColumnKind.PACKED)
        if self.is_numeric:
            super().__init__(Unit(kind.name, float, np.nan))
        else:
            super().__init__(
                {ColumnKind.FLAG: FLAG, ColumnKind.DATE: replace(TEXT, blank=None)}.get(kind, TEXT)
            )

    @property
    def heading(self) -> str:
        return self._heading or self.name

    def as_text_column(self) -> "ReportColumn":
        """The same column, once its codes have been replaced by words."""
        column = ReportColumn(ColumnKind.TEXT, heading=self._heading)
        column.name = self.name
        return column

    def coerce(self, values: Any, size: int) -> Any:
        if self.kind not in WHOLE_KINDS:
            return super().coerce(values, size)
        if isinstance(values, pd.arrays.IntegerArray):
            return values
        numbers = values if isinstance(values, np.ndarray) else super().coerce(values, size)
        if numbers.dtype.kind == "f":
            return nullable_ints(np.nan_to_num(numbers), blank=np.isnan(numbers))
        return nullable_ints(numbers, blank=np.zeros(len(numbers), bool))


class ReportTable(Table):
    """Its names and meanings are released: add to them, but never rename or remove."""

    file_stem: ClassVar[
        str
    ]  # the name of its CSV file, and its key under [sheet] in the language files

    @classmethod
    def report_columns(cls) -> list[ReportColumn]:
        return [column for column in cls.columns if isinstance(column, ReportColumn)]

    @classmethod
    def sheet_columns(cls) -> Sequence[ReportColumn]:
        """A sheet may show other columns, or another order, than the CSV file."""
        return cls.report_columns()

    @classmethod
    def from_rows(cls, rows: Sequence[Mapping[ReportColumn, Any]]) -> Self:
        return cls.from_columns(
            {own: [row.get(own, own.unit.blank) for row in rows] for own in cls.report_columns()},
            len(rows),
        )


def nullable_ints(values: Array, blank: Array) -> Any:
    """A column of whole numbers, some of them blank."""
    return pd.arrays.IntegerArray(values.astype(np.int32), blank)


def blank_zeros(values: Array) -> Any:
    return nullable_ints(values, blank=values == 0)


def to_decimals(values: Array, of: int, blank: Array | None = None) -> Array:
    shown: Array = values / of
    return shown if blank is None else np.where(blank, np.nan, shown)


def fill_blanks(numbers: Array, blank: int = NOT_GIVEN) -> Array:
    """A column of numbers that was read by attribute, as whole numbers."""
    found: Array = np.where(np.isnan(numbers), blank, numbers).astype(np.int32)
    return found


def worded(numbers: Array, words: Callable[[int], str]) -> PooledTexts:
    codes, found = factorize(numbers)
    return PooledTexts(object_array(map(words, found)), codes.astype(np.int32))


def month_texts(months: Array) -> PooledTexts:
    return worded(months, format_month_number)


def guess_texts(guesses: Array) -> PooledTexts:
    return worded(guesses, lambda own: " ".join(guess.code for guess in Guess if own & guess.value))
