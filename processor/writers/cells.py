"""Turns columns into text quickly: each different value is rendered once, however often it stands."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from processor.arrays import Array, distinct, same_objects
from processor.layouts import WHOLE, Column

_BLANK = -(2**31)
_CHUNK = 16_000  # rows; few enough for their texts to stay in the processor's cache

Render = Callable[[list[Any]], list[str]]  # a column's different values, each as it is to be written


def each(render: Callable[[Any], str]) -> Render:
    return lambda values: list(map(render, values))


def wrapped(texts: list[str], before: str, after: str, needs_care: Callable[[str], object]) -> list[str] | None:
    """All the texts at once, each between `before` and `after`; None if any needs more than that.

    `needs_care` sees them as lines, with a line break before the first and after the last.
    """
    lines = "\n".join(["", *texts, ""])
    if lines.count("\n") != len(texts) + 1 or needs_care(lines):
        return None
    return lines.replace("\n", f"{after}\n{before}").split("\n")[1:-1]


def _plain(values: "pd.Series[Any]", column: Column) -> Array:
    return values.to_numpy("int32", na_value=_BLANK) if column.kind in WHOLE else values.to_numpy()


def _different(values: Array, column: Column) -> tuple[Array, list[Any]]:
    if values.dtype == object:
        codes, shared = same_objects(values)
        return codes, shared.tolist()
    codes, found = distinct(values)
    return codes, [None if value != value or value == _BLANK else value for value in found] if column.numeric else found


def different(values: "pd.Series[Any]", column: Column) -> tuple[Array, list[Any]]:
    """Each row's number among the different values, and those values; a blank is None or ""."""
    return _different(_plain(values, column), column)


def rendered_rows(
    rows: pd.DataFrame, columns: Sequence[Column], renders: Sequence[Render], between: str
) -> Iterator[list[str]]:
    """The rows, a chunk at a time."""
    arrays = [_plain(rows[column.name], column) for column in columns]
    for start in range(0, len(rows), _CHUNK):
        cells = []
        for column, values, render in zip(columns, arrays, renders, strict=True):
            codes, found = _different(values[start : start + _CHUNK], column)
            texts = render(found)
            cells.append(texts if len(texts) == len(codes) else np.array(texts, object)[codes].tolist())
        yield list(map(between.join, zip(*cells, strict=True)))


def number_text(value: float | None, kind: str, signs: bool = False) -> str:
    if value is None:
        return ""
    sign = "+" if signs and kind in ("signed", "exact") and value > 0 else ""
    return sign + (f"{value + 0.0:.2f}" if kind in ("decimal", "exact") else f"{value:.10g}")
