"""The few array helpers that every stage uses."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

Array = npt.NDArray[Any]
# In a column that points to rows of another table, this points to none.
NO_ROW = -1
_INT64_LIMIT = 2**63


def object_array(values: Iterable[Any]) -> Array:
    """Returns a flat array of Python objects, even if they are sequences themselves."""
    return np.fromiter(values, dtype=object)


def first_rows(codes: Array) -> Array:
    """Returns, for each code from 0 up, the first row that has it."""
    rows = np.zeros(codes.max(initial=-1) + 1, np.intp)
    # The last assignment wins, so the rows are assigned backwards.
    rows[codes[::-1]] = np.arange(len(codes))[::-1]
    return rows


def group_by_identity(values: Array) -> tuple[Array, Array]:
    """Works like `group_rows`, but hashes the objects' addresses and never visits the objects.

    Columns of text repeat a few objects many times. docs/speed.md says what this saves.
    """
    codes, _ = pd.factorize(np.frombuffer(values.tobytes(), np.intp))
    return codes, first_rows(codes)


def factorize(values: Sequence[Any] | Array) -> tuple[Array, list[Any]]:
    """Returns a code for each value, and the distinct values in the order of their codes.

    Unlike pandas, it tells apart texts that differ only after a NUL.
    """
    if not isinstance(values, np.ndarray):
        # A value not yet seen gets the next code.
        code_by_value: dict[Any, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(code_by_value.__getitem__, values), np.intp, len(values))
        return codes, list(code_by_value)
    if values.dtype != object:
        codes, distinct_numbers = pd.factorize(values, use_na_sentinel=False)
        return codes, distinct_numbers.tolist()
    object_codes, first_row_by_object = group_by_identity(values)
    code_by_object, distinct_values = factorize(values[first_row_by_object].tolist())
    return code_by_object[object_codes], distinct_values


def map_distinct(
    values: Sequence[Any] | Array, convert: Callable[[Any], Any], dtype: Any = object
) -> Array:
    """Converts every value, with one call of `convert` for each distinct one."""
    codes, distinct_values = factorize(values)
    results: Array = np.fromiter(map(convert, distinct_values), dtype, len(distinct_values))[codes]
    return results


def group_rows(*keys: Array) -> tuple[Array, Array]:
    """Groups the rows that agree in every key.

    Returns each row's group, numbered in order of first appearance, and each group's first row.
    """
    # The keys' codes are packed into one number, like its digits, so that it is hashed only once.
    packed = np.zeros(len(keys[0]), np.int64)
    packed_limit = 1
    for key in keys:
        codes, code_limit = _small_codes(key)
        if code_limit <= 1:
            continue
        if packed_limit * code_limit >= _INT64_LIMIT:
            packed, distinct_numbers = pd.factorize(packed)
            packed_limit = len(distinct_numbers)
        packed *= code_limit
        packed += codes
        packed_limit *= code_limit
    groups, _ = pd.factorize(packed)
    return groups, first_rows(groups)


def ranks_within_groups(*keys: Array) -> Array:
    """Returns for each row how many earlier rows agree with it in every key."""
    groups, _ = group_rows(*keys)
    order = np.argsort(groups, kind="stable")
    sorted_groups = groups[order]
    ranks = np.empty(len(groups), np.intp)
    ranks[order] = np.arange(len(groups)) - np.searchsorted(sorted_groups, sorted_groups)
    return ranks


def _small_codes(key: Array) -> tuple[Array, int]:
    """Returns a code from 0 for each value, and a number that is above every code."""
    if len(key) and key.dtype.kind in "bi":
        lowest = int(key.min())
        span = int(key.max()) - lowest + 1
        if span * len(key) < _INT64_LIMIT:
            return key.astype(np.int64) - lowest, span
    codes, distinct_values = factorize(key)
    return codes, len(distinct_values)


def split_by_key(keys: Array, rows: Array) -> list[Array]:
    """Returns the `rows` that share each key, in order of key. `keys` has a key for each row."""
    if not len(rows):
        return []
    order = np.argsort(keys, kind="stable")
    group_starts = np.flatnonzero(np.diff(keys[order])) + 1
    return np.split(rows[order], group_starts)


def sum_by_group(group: Array, values: Array, size: int) -> Array:
    """Returns the whole-number sum of the values in each of `size` groups."""
    sums = np.zeros(size, np.int64)
    np.add.at(sums, group, values.astype(np.int64))
    return sums


def max_by_group(group: Array, values: Array, size: int, default: int = 0) -> Array:
    """Returns the largest value in each of `size` groups, but never less than `default`."""
    maximums = np.full(size, default, np.int64)
    np.maximum.at(maximums, group, values.astype(np.int64))
    return maximums


def min_by_group(group: Array, values: Array, size: int, default: int = 0) -> Array:
    """Returns the smallest value in each of `size` groups, or `default` for an empty group."""
    minimums = np.full(size, default, np.int64)
    minimums[group] = values
    np.minimum.at(minimums, group, values.astype(np.int64))
    return minimums


def mask_of_rows(rows: Array, size: int) -> Array:
    """Returns a mask of length `size` that is true at these rows."""
    mask = np.zeros(size, bool)
    mask[rows] = True
    return mask


def take_or_default(values: Array, rows: Array, default: Any) -> Array:
    """Returns `values[rows]`, with the default wherever a row is NO_ROW."""
    results: Array = values[rows] if len(values) else np.full(len(rows), default, values.dtype)
    results[rows == NO_ROW] = default
    return results


def argsort_texts(keys: list[str], tie_order: Array | None = None) -> Array:
    """Returns the order that sorts texts. Equal ones keep `tie_order`, or else their own order."""
    rows = range(len(keys)) if tie_order is None else tie_order.tolist()
    return np.array(sorted(rows, key=keys.__getitem__), np.intp)


def argsort_by_keys(*keys: Array) -> Array:
    """Returns the stable order that sorts by the first key, then the second, and so on.

    The keys are whole numbers.
    """
    size = len(keys[0])
    order = np.arange(size)
    if not size:
        return order
    for key in reversed(keys):
        lowest = int(key.min())
        highest = int(key.max())
        if (highest - lowest + 1) * size >= _INT64_LIMIT:
            order = order[np.argsort(key[order], kind="stable")]
        elif lowest < highest:
            # Each key is packed into one number with its position, which the remainder gives back.
            # Sorting those numbers is many times faster than an argsort.
            packed = (key[order].astype(np.int64) - lowest) * size + np.arange(size)
            packed.sort()
            packed %= size
            order = order[packed]
    return order


def ranks_from_order(order: Array) -> Array:
    """Returns the position at which each item comes in `order`."""
    ranks = np.empty(len(order), np.intp)
    ranks[order] = np.arange(len(order))
    return ranks


def find_positions(distinct_texts: "Array | pd.Index[Any]", texts: Array) -> Array:
    """Returns the position of each of `texts` in `distinct_texts`, or NO_ROW if it is not there."""
    if not isinstance(distinct_texts, pd.Index):
        distinct_texts = pd.Index(distinct_texts, dtype=object)
    return distinct_texts.get_indexer(pd.Index(texts, dtype=object))
