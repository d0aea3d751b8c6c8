"""The few array helpers that every layer uses."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from itertools import count
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

Array = npt.NDArray[Any]


def objects(values: Iterable[Any]) -> Array:
    return np.fromiter(values, dtype=object)


def frame(columns: dict[str, Any]) -> pd.DataFrame:
    """Text stays plain Python objects, so that pandas acts the same in every version, with or without pyarrow."""
    return pd.DataFrame({name: _column(values) for name, values in columns.items()}, copy=False)


def _column(values: Any) -> Any:
    if isinstance(values, np.ndarray) and values.dtype.kind in "OU":
        return pd.Series(values, dtype=object, copy=False)
    return values


def col(table: pd.DataFrame, name: str) -> Array:
    return table[name].to_numpy()


def cols(table: pd.DataFrame, names: str) -> list[Array]:
    return [col(table, name) for name in names.split()]


def columns_of(table: pd.DataFrame) -> dict[str, Array]:
    return {name: col(table, name) for name in table.columns}


def with_columns(table: pd.DataFrame, **columns: Any) -> pd.DataFrame:
    return frame(columns_of(table) | columns)


def rows_of(table: pd.DataFrame, chosen: Array) -> pd.DataFrame:
    rows = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
    return frame({name: values[rows] for name, values in columns_of(table).items()})


def stacked(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    tables = [table for table in tables if len(table)] or tables[:1]
    if len(tables) == 1:
        return tables[0]
    return frame({name: np.concatenate([col(table, name) for table in tables]) for name in tables[0].columns})


def first_rows(codes: Array) -> Array:
    first = np.zeros(codes.max(initial=-1) + 1, np.intp)
    first[codes[::-1]] = np.arange(len(codes))[::-1]
    return first


def same_objects(values: Array) -> tuple[Array, Array]:
    """Like `groups`, but by identity. Hashing the array's addresses is many times faster than visiting its texts."""
    codes = pd.factorize(np.frombuffer(values.tobytes(), np.intp))[0]
    return codes, first_rows(codes)


def distinct(values: Sequence[Any] | Array) -> tuple[Array, list[Any]]:
    """Each value's number, and the values so numbered. Unlike pandas, it tells apart texts that differ after a NUL."""
    if not isinstance(values, np.ndarray):
        numbers: dict[Any, int] = defaultdict(count().__next__)
        return np.fromiter(map(numbers.__getitem__, values), np.intp, len(values)), list(numbers)
    if values.dtype != object:
        codes, found = pd.factorize(values, use_na_sentinel=False)
        return codes, found.tolist()
    codes, first = same_objects(values)
    equal, different = distinct(values[first].tolist())
    return equal[codes], different


def mapped(values: Sequence[Any] | Array, change: Callable[[Any], Any], dtype: Any = object) -> Array:
    """`change` of every value, worked out once for each different one."""
    codes, found = distinct(values)
    result: Array = np.fromiter(map(change, found), dtype, len(found))[codes]
    return result


def groups(*keys: Array) -> tuple[Array, Array]:
    """Each row's group, numbered as first met, and each group's first row."""
    group = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        codes, found = distinct(key) if key.dtype == object else pd.factorize(key)
        if len(found) > 1:
            group = pd.factorize(group * len(found) + codes)[0] if group.any() else codes
    return group, first_rows(group)


def total(group: Array, values: Array, size: int) -> Array:
    """Whole-number sums by group."""
    sums = np.zeros(size, np.int64)
    np.add.at(sums, group, values.astype(np.int64))
    return sums


def largest(group: Array, values: Array, size: int, start: int = 0) -> Array:
    found = np.full(size, start, np.int64)
    np.maximum.at(found, group, values.astype(np.int64))
    return found


def in_order(keys: list[str], start: Array | None = None) -> Array:
    """The order that sorts texts. Equal ones stay in the order `start`, or as they stand."""
    return np.array(sorted(range(len(keys)) if start is None else start.tolist(), key=keys.__getitem__), np.intp)


def places(order: Array) -> Array:
    """Where each item comes in `order`."""
    place = np.empty(len(order), np.intp)
    place[order] = np.arange(len(order))
    return place


def positions(known: "Array | pd.Index[Any]", wanted: Array) -> Array:
    """The position of each wanted text among the known ones, which are all different; −1 if it is not there."""
    index = known if isinstance(known, pd.Index) else pd.Index(known, dtype=object)
    return index.get_indexer(pd.Index(wanted, dtype=object))


def months_of(days: Array) -> Array:
    return mapped(days, lambda number: (day := date.fromordinal(number)).year * 12 + day.month - 1, np.int32)
