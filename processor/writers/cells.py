"""Turns columns into text quickly: each different value is rendered once, however often it stands."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pandas as pd

from processor.arrays import Array, distinct, objects
from processor.layouts import WHOLE, Column

_BLANK = -(2**31)
_CHUNK = 100_000  # rows

Render = Callable[[Any], str]


def different(values: "pd.Series[Any]", column: Column) -> tuple[Array, list[Any]]:
    """Each row's number among the different values, and those values; a blank is None or ""."""
    if column.kind in WHOLE:
        codes, found = distinct(values.to_numpy("int64", na_value=_BLANK))
        return codes, [None if value == _BLANK else value for value in found]
    codes, found = distinct(values.to_numpy())
    return codes, [None if value != value else value for value in found] if column.numeric else found


def rendered_rows(
    rows: pd.DataFrame, columns: Sequence[Column], renders: Sequence[Render], between: str
) -> Iterator[list[str]]:
    """The rows, a chunk at a time."""
    for start in range(0, len(rows), _CHUNK):
        cells = []
        for column, render in zip(columns, renders, strict=True):
            codes, found = different(rows[column.name].iloc[start : start + _CHUNK], column)
            cells.append(objects(map(render, found))[codes].tolist())
        yield list(map(between.join, zip(*cells, strict=True)))


def number_text(value: float | None, kind: str, signs: bool = False) -> str:
    if value is None:
        return ""
    sign = "+" if signs and kind in ("signed", "exact") and value > 0 else ""
    return sign + (f"{value + 0.0:.2f}" if kind in ("decimal", "exact") else f"{value:.10g}")
