"""The few array helpers that every stage uses."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

Array = npt.NDArray[Any]
NO_ROW = -1  # in a column that points to a row of another table


def object_array(values: Iterable[Any]) -> Array:
    return np.fromiter(values, dtype=object)


def first_rows(codes: Array) -> Array:
    first = np.zeros(codes.max(initial=-1) + 1, np.intp)
    first[codes[::-1]] = np.arange(len(codes))[::-1]
    return first


def group_by_identity(values: Array) -> tuple[Array, Array]:
    """Like `group_rows`, but by identity: it hashes the objects' addresses and never visits them.

    Columns of text repeat a few objects many times. docs/speed.md says what this saves.
    """
    codes = pd.factorize(np.frombuffer(values.tobytes(), np.intp))[0]
    return codes, first_rows(codes)


def factorize(values: Sequence[Any] | Array) -> tuple[Array, list[Any]]:
    """Each value's number, and the values so numbered. Unlike pandas, it tells apart texts that differ after a NUL."""
    if not isinstance(values, np.ndarray):
        numbers: dict[Any, int] = defaultdict(
            count().__next__
        )  # a value not yet seen gets the next number
        return np.fromiter(map(numbers.__getitem__, values), np.intp, len(values)), list(numbers)
    if values.dtype != object:
        codes, found = pd.factorize(values, use_na_sentinel=False)
        return codes, found.tolist()
    codes, first = group_by_identity(values)
    equal, different = factorize(values[first].tolist())
    return equal[codes], different


def map_distinct(
    values: Sequence[Any] | Array, change: Callable[[Any], Any], dtype: Any = object
) -> Array:
    """`change` of every value, worked out once for each different one."""
    codes, found = factorize(values)
    result: Array = np.fromiter(map(change, found), dtype, len(found))[codes]
    return result


def group_rows(*keys: Array) -> tuple[Array, Array]:
    """Each row's group, numbered as first met, and each group's first row."""
    group = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        codes, found = factorize(key) if key.dtype == object else pd.factorize(key)
        if len(found) > 1:
            group = pd.factorize(group * len(found) + codes)[0] if group.any() else codes
    return group, first_rows(group)


def split_by_key(keys: Array, rows: Array) -> list[Array]:
    """The `rows` that share each key, in order of key. `keys` has one for each of them."""
    order = np.argsort(keys, kind="stable")
    return np.split(rows[order], np.flatnonzero(np.diff(keys[order])) + 1) if len(rows) else []


def sum_by_group(group: Array, values: Array, size: int) -> Array:
    """Whole-number sums by group."""
    sums = np.zeros(size, np.int64)
    np.add.at(sums, group, values.astype(np.int64))
    return sums


def max_by_group(group: Array, values: Array, size: int, default: int = 0) -> Array:
    """By group, and never less than `if_none`."""
    found = np.full(size, default, np.int64)
    np.maximum.at(found, group, values.astype(np.int64))
    return found


def min_by_group(group: Array, values: Array, size: int, default: int = 0) -> Array:
    """By group."""
    found = np.full(size, default, np.int64)
    found[group] = values
    np.minimum.at(found, group, values.astype(np.int64))
    return found


def mask_of_rows(rows: Array, size: int) -> Array:
    """True at these rows."""
    found = np.zeros(size, bool)
    found[rows] = True
    return found


def take_or_default(values: Array, rows: Array, if_nobody: Any) -> Array:
    """`values[rows]`, where a row may be NOBODY."""
    found: Array = np.full(len(rows), if_nobody, values.dtype) if not len(values) else values[rows]
    found[rows == NO_ROW] = if_nobody
    return found


def argsort_texts(keys: list[str], start: Array | None = None) -> Array:
    """The order that sorts texts. Equal ones stay in the order `start`, or as they stand."""
    return np.array(
        sorted(range(len(keys)) if start is None else start.tolist(), key=keys.__getitem__), np.intp
    )


def argsort_by_keys(*keys: Array) -> Array:
    """The order that sorts by the first of these whole numbers, then the second, and so on. It is stable."""
    size = len(keys[0])
    order = np.arange(size)
    for key in reversed(keys):
        low, high = (int(key.min()), int(key.max())) if size else (0, 0)
        if (high - low + 1) * size >= 2**63:
            order = order[np.argsort(key[order], kind="stable")]
        elif low < high:
            # Sorting numbers that hold their own places is many times faster than finding their order.
            order = order[
                np.sort((key[order].astype(np.int64) - low) * size + np.arange(size)) % size
            ]
    return order


def ranks_from_order(order: Array) -> Array:
    """Where each item comes in `order`."""
    place = np.empty(len(order), np.intp)
    place[order] = np.arange(len(order))
    return place


def find_positions(known: "Array | pd.Index[Any]", wanted: Array) -> Array:
    """The position of each wanted text among the known ones, which are all different; NOBODY if it is not there."""
    index = known if isinstance(known, pd.Index) else pd.Index(known, dtype=object)
    return index.get_indexer(pd.Index(wanted, dtype=object))
