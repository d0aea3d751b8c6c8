"""A DataFrame whose columns are declared once and reached by attribute, so that a misspelling fails mypy.

    class Sides(Table):
        rating: Column = Column(POINTS, "the player's own")

`sides.rating` is that column as an array, `Sides.rating` its declaration, and `sides.frame` the DataFrame. A table
never changes: `dataclasses.replace(sides, rating=...)` makes another.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Self, dataclass_transform, overload

import numpy as np
import pandas as pd

from processor.model.arrays import NO_ROW, Array, object_array, take_or_default
from processor.model.codes import NOT_GIVEN


@dataclass(frozen=True)
class Unit:
    """What a column's values measure, how they are held, and what stands for a blank."""

    name: str
    dtype: Any
    blank: Any


TEXT = Unit("text", object, "")
FLAG = Unit("yes or no", np.bool_, False)
COUNT = Unit("whole number", np.int32, 0)
ROW = Unit("row of another table", np.int32, NO_ROW)
CODE = Unit("member of an enumeration", np.int8, 0)
POINTS = Unit("rating points; 0 for unrated", np.int32, 0)
HALF_POINTS = Unit("half points: 2 for a win", np.int32, 0)
RESULT = Unit("half points of one game", np.int8, 0)
HUNDREDTHS = Unit("hundredths of a point", np.int32, 0)
MONTH = Unit("Month; 0 if unknown", np.int32, 0)
DAY = Unit("a date's ordinal; 0 if unknown", np.int32, 0)


def optional_unit(unit: Unit) -> Unit:
    """For what a file may leave unsaid, where 0 would say something."""
    return replace(unit, blank=NOT_GIVEN)


@dataclass(frozen=True, eq=False)
class PooledTexts:
    """Texts by their rows in a pool, such as the names of a table's players. A row may be NOBODY, for a blank.

    They are fetched only if the column is read. A writer can render the pool once, for all the tables that share it.
    """

    pool: Array
    rows: Array

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: Array | slice) -> "PooledTexts":
        return PooledTexts(self.pool, self.rows[chosen])

    @cached_property
    def texts(self) -> Array:
        return take_or_default(self.pool, self.rows, "")


class Column:
    def __init__(self, unit: Unit, meaning: str = "") -> None:
        self.unit, self.meaning = unit, meaning

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, table: None, owner: type) -> Self: ...
    @overload
    def __get__(self, table: "Table", owner: type) -> Array: ...
    def __get__(self, table: "Table | None", owner: type) -> Self | Array:
        return self if table is None else table[self]

    def __set__(self, table: "Table", values: Any) -> None:
        raise AttributeError(f"{self.name}: a table never changes")

    def coerce(self, values: Any, size: int) -> Any:
        """The values, or one value for every row, in this column's type."""
        dtype = self.unit.dtype
        if isinstance(values, np.ndarray):
            return values.astype(dtype, copy=False)
        if isinstance(values, PooledTexts):
            return values
        if isinstance(values, pd.arrays.IntegerArray):
            return values.to_numpy(dtype, na_value=self.unit.blank)
        if isinstance(values, list | tuple):
            return object_array(values) if dtype is object else np.array(values, dtype)
        filled = np.empty(size, dtype)
        filled.fill(values)  # unlike np.full, this shares one text among the rows
        return filled


_MANY = (
    np.ndarray,
    list,
    tuple,
    PooledTexts,
    pd.arrays.IntegerArray,
)  # anything else is one value for all the rows
# Some columns of a table that is still being put together.
Columns = dict[Column, Any]


@dataclass_transform(kw_only_default=True, eq_default=False)
class Table:
    """A column that is not given is blank, and takes no memory."""

    columns: ClassVar[tuple[Column, ...]]

    def __init_subclass__(cls) -> None:
        declared: Any = dataclass(init=False, repr=False, eq=False, kw_only=True)(cls)
        cls.columns = tuple(getattr(cls, own.name) for own in fields(declared))

    def __init__(self, **given: Any) -> None:
        size = next((len(values) for values in given.values() if isinstance(values, _MANY)), 0)
        self._fill(given, size)

    def _fill(self, given: dict[str, Any], size: int) -> None:
        held = {
            own.name: own.coerce(given[own.name], size) for own in self.columns if own.name in given
        }
        if len(held) < len(given):
            raise TypeError(
                f"not columns of {type(self).__name__}: {sorted(given.keys() - held.keys())}"
            )
        sizes = set(map(len, held.values())) or {size}
        if len(sizes) > 1:
            raise ValueError(f"the columns of {type(self).__name__} differ in length")
        self._held, self._size = held, sizes.pop()
        self._blank: dict[Column, Array] = {}

    @cached_property
    def frame(self) -> pd.DataFrame:
        """Text stays plain Python objects, so that pandas acts the same in every version, with or without pyarrow."""
        series = {
            column.name: pd.Series(values, dtype=object, copy=False)
            if values.dtype == object
            else values
            for column, values in self.present_columns().items()
        }
        return pd.DataFrame(series, index=None if series else pd.RangeIndex(self._size), copy=False)

    @classmethod
    def from_columns(cls, columns: Mapping[Column, Any], size: int) -> Self:
        table = cls.__new__(cls)
        table._fill({column.name: values for column, values in columns.items()}, size)
        return table

    @classmethod
    def blank(cls, size: int) -> Self:
        return cls.from_columns({}, size)

    @classmethod
    def from_table(cls, other: "Table") -> Self:
        """With the columns that both have."""
        return cls.from_columns(
            {own: other._held[own.name] for own in cls.columns if other.has(own)}, len(other)
        )

    @classmethod
    def concat(cls, tables: Sequence[Self]) -> Self:
        filled = [table for table in tables if len(table)] or tables[:1] or [cls()]
        if len(filled) == 1:
            return filled[0]
        given = [column for column in cls.columns if any(table.has(column) for table in filled)]
        joined = {
            column: _end_to_end([table.raw_values(column) for table in filled]) for column in given
        }
        return cls.from_columns(joined, sum(map(len, filled)))

    def __len__(self) -> int:
        return self._size

    def has(self, column: Column) -> bool:
        return column.name in self._held

    def raw_values(self, column: Column) -> Any:
        """An array, Picked texts, or pandas' whole numbers with blanks."""
        if column.name in self._held:
            return self._held[column.name]
        if column not in self._blank:
            self._blank[column] = np.broadcast_to(column.coerce(column.unit.blank, 1), len(self))
        return self._blank[column]

    def __getitem__(self, column: Column) -> Array:
        values = self.raw_values(column)
        if isinstance(values, np.ndarray):
            return values
        found: Array = (
            values.texts
            if isinstance(values, PooledTexts)
            else values.to_numpy(float, na_value=np.nan)
        )
        return found

    def present_columns(self) -> Columns:
        """The columns that were given. Copy one before changing it."""
        return {
            column: _fetched(self._held[column.name]) for column in self.columns if self.has(column)
        }

    def rows(self, chosen: Array | slice) -> Self:
        """By number, or where `chosen` is true."""
        rows = (
            np.flatnonzero(chosen)
            if isinstance(chosen, np.ndarray) and chosen.dtype == bool
            else chosen
        )
        size = len(range(len(self))[rows] if isinstance(rows, slice) else rows)
        return self.from_columns(
            {own: self._held[own.name][rows] for own in self.columns if self.has(own)}, size
        )

    def pad_to(self, size: int) -> Self:
        """With blank rows added, up to `size`."""
        return self.concat([self, self.blank(size - len(self))])


def _fetched(values: Any) -> Any:
    return values.texts if isinstance(values, PooledTexts) else values


def _end_to_end(parts: list[Any]) -> Any:
    if all(isinstance(part, PooledTexts) and part.pool is parts[0].pool for part in parts):
        return PooledTexts(parts[0].pool, np.concatenate([part.rows for part in parts]))
    parts = list(map(_fetched, parts))
    if isinstance(parts[0], np.ndarray):
        return np.concatenate(parts)
    return pd.concat([pd.Series(part, copy=False) for part in parts]).array
