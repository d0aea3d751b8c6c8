"""Tables whose columns are declared once and reached by attribute, so a misspelling fails mypy.

    class Sides(Table):
        rating: Column = Column(POINTS, "the player's own")

A table is a dict of arrays. `sides.rating` is that column as an array, `Sides.rating` is its
declaration, and `sides.frame` is the whole table as a DataFrame. A table never changes:
`dataclasses.replace(sides, rating=...)` makes another.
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
    """Returns the unit for a figure that a file may leave out, where 0 would say something."""
    return replace(unit, blank=NOT_GIVEN)


@dataclass(frozen=True, eq=False)
class PooledTexts:
    """A column of texts that is held as rows of a pool, such as the names of all the players.

    A row may be NO_ROW, for a blank. The texts are fetched only if the column is read. A writer can
    render the pool once, for all the tables that share it.
    """

    pool: Array
    rows: Array

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, selection: Array | slice) -> "PooledTexts":
        return PooledTexts(self.pool, self.rows[selection])

    @cached_property
    def texts(self) -> Array:
        return take_or_default(self.pool, self.rows, "")


class Column:
    """The declaration of a table's column. Read from a table, it gives the column's array.

    `meaning` is a note for whoever reads the declaration.
    """

    def __init__(self, unit: Unit, meaning: str = "") -> None:
        self.unit = unit
        self.meaning = meaning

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
        """Converts values to this column's type. A single value is repeated for `size` rows."""
        dtype = self.unit.dtype
        if isinstance(values, np.ndarray):
            return values.astype(dtype, copy=False)
        if isinstance(values, PooledTexts):
            return values
        if isinstance(values, pd.arrays.IntegerArray):
            return values.to_numpy(dtype, na_value=self.unit.blank)
        if isinstance(values, list | tuple):
            return object_array(values) if dtype is object else np.array(values, dtype)
        repeated_values = np.empty(size, dtype)
        repeated_values.fill(values)  # Unlike np.full, this shares one text among the rows.
        return repeated_values


# These hold a value for each row. Anything else is one value for all the rows.
_SEQUENCE_TYPES = (np.ndarray, list, tuple, PooledTexts, pd.arrays.IntegerArray)
# This holds some columns of a table that is still being put together.
Columns = dict[Column, Any]


@dataclass_transform(kw_only_default=True, eq_default=False)
class Table:
    """The base of every table. A column that is not given is blank, and takes no memory."""

    columns: ClassVar[tuple[Column, ...]]

    def __init_subclass__(cls) -> None:
        as_dataclass: Any = dataclass(init=False, repr=False, eq=False, kw_only=True)(cls)
        cls.columns = tuple(getattr(cls, field.name) for field in fields(as_dataclass))

    def __init__(self, **values_by_name: Any) -> None:
        sizes = (
            len(values) for values in values_by_name.values() if isinstance(values, _SEQUENCE_TYPES)
        )
        self._set_columns(values_by_name, size=next(sizes, 0))

    def _set_columns(self, values_by_name: dict[str, Any], size: int) -> None:
        self._values_by_name = {
            column.name: column.coerce(values_by_name[column.name], size)
            for column in self.columns
            if column.name in values_by_name
        }
        if len(self._values_by_name) < len(values_by_name):
            unknown_names = sorted(values_by_name.keys() - self._values_by_name.keys())
            raise TypeError(f"not columns of {type(self).__name__}: {unknown_names}")
        sizes = set(map(len, self._values_by_name.values())) or {size}
        if len(sizes) > 1:
            raise ValueError(f"the columns of {type(self).__name__} differ in length")
        self._size = sizes.pop()
        self._blanks_by_column: dict[Column, Array] = {}

    @cached_property
    def frame(self) -> pd.DataFrame:
        """Returns the columns that were given as a DataFrame.

        Text stays plain Python objects, so that pandas acts the same in every version, with or
        without pyarrow.
        """
        series_by_name = {}
        for column, values in self.present_columns().items():
            if values.dtype == object:
                values = pd.Series(values, dtype=object, copy=False)
            series_by_name[column.name] = values
        index = None if series_by_name else pd.RangeIndex(self._size)
        return pd.DataFrame(series_by_name, index=index, copy=False)

    @classmethod
    def from_columns(cls, columns: Mapping[Column, Any], size: int) -> Self:
        table = cls.__new__(cls)
        table._set_columns({column.name: values for column, values in columns.items()}, size)
        return table

    @classmethod
    def blank(cls, size: int) -> Self:
        """Returns a table of `size` blank rows."""
        return cls.from_columns({}, size)

    @classmethod
    def from_table(cls, source: "Table") -> Self:
        """Returns a table of this class, with the columns that it shares with `source`."""
        shared_columns = {
            column: source._values_by_name[column.name]
            for column in cls.columns
            if source.has(column)
        }
        return cls.from_columns(shared_columns, len(source))

    @classmethod
    def concat(cls, tables: Sequence[Self]) -> Self:
        """Returns the rows of all the tables, one table after another."""
        parts = [table for table in tables if len(table)]
        if not parts:
            return tables[0] if tables else cls()
        if len(parts) == 1:
            return parts[0]
        columns = {
            column: _concat_values([part.raw_values(column) for part in parts])
            for column in cls.columns
            if any(part.has(column) for part in parts)
        }
        return cls.from_columns(columns, sum(map(len, parts)))

    def __len__(self) -> int:
        return self._size

    def has(self, column: Column) -> bool:
        """Says whether the column was given."""
        return column.name in self._values_by_name

    def raw_values(self, column: Column) -> Any:
        """Returns a column as it is held: an array, PooledTexts, or pandas' nullable integers."""
        if column.name in self._values_by_name:
            return self._values_by_name[column.name]
        if column not in self._blanks_by_column:
            one_blank = column.coerce(column.unit.blank, 1)
            self._blanks_by_column[column] = np.broadcast_to(one_blank, len(self))
        return self._blanks_by_column[column]

    def __getitem__(self, column: Column) -> Array:
        values = self.raw_values(column)
        if isinstance(values, np.ndarray):
            return values
        if isinstance(values, PooledTexts):
            return values.texts
        numbers: Array = values.to_numpy(float, na_value=np.nan)
        return numbers

    def present_columns(self) -> Columns:
        """Returns the columns that were given. Copy one before changing it."""
        return {
            column: _fetch_if_pooled(self._values_by_name[column.name])
            for column in self.columns
            if self.has(column)
        }

    def rows(self, selection: Array | slice) -> Self:
        """Returns the rows that a slice, a mask or an array of row numbers selects."""
        if isinstance(selection, np.ndarray) and selection.dtype == bool:
            selection = np.flatnonzero(selection)
        size = len(range(len(self))[selection]) if isinstance(selection, slice) else len(selection)
        columns = {
            column: self._values_by_name[column.name][selection]
            for column in self.columns
            if self.has(column)
        }
        return self.from_columns(columns, size)

    def pad_to(self, size: int) -> Self:
        """Returns the table with blank rows added, up to `size` rows."""
        return self.concat([self, self.blank(size - len(self))])


def _fetch_if_pooled(values: Any) -> Any:
    return values.texts if isinstance(values, PooledTexts) else values


def _concat_values(parts: list[Any]) -> Any:
    """Joins the parts of one column. Texts that all come from one pool stay pooled."""
    if all(isinstance(part, PooledTexts) and part.pool is parts[0].pool for part in parts):
        return PooledTexts(parts[0].pool, np.concatenate([part.rows for part in parts]))
    parts = list(map(_fetch_if_pooled, parts))
    if isinstance(parts[0], np.ndarray):
        return np.concatenate(parts)
    return pd.concat([pd.Series(part, copy=False) for part in parts]).array
