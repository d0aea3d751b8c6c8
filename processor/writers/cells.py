"""Turns tables into bytes quickly, for CSV and for a sheet's XML alike.

Each different value of a column is rendered once, into a stock of bytes. numpy then puts the rows together from the
stocks.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
import pandas as pd

from processor.model.arrays import Array, factorize, group_by_identity
from processor.model.report.fields import ReportColumn, ReportTable
from processor.model.table import PooledTexts

_BLANK = -(2**31)
_CHUNK, _CHUNK_OF_LONG_TEXT = 10_000, 200  # rows
_BATCH = 400  # texts; they lie all over memory, and so few stay in the processor's cache while they are rendered
_FEW = 5_000  # texts of a pool that are looked at, to see whether they repeat
_END = b"\xff"  # never part of UTF-8, so it can end a text and pad it

RenderFunction = Callable[
    [list[Any]], bytes
]  # a column's different values, as `pack_texts` gives them


def pack_texts(texts: Iterable[str]) -> bytes:
    return b"".join(text.encode("utf-8", "replace") + _END for text in texts)


def render_each(render: Callable[[Any], str]) -> RenderFunction:
    return lambda values: pack_texts(map(render, values))


def pack_plain_texts(
    texts: list[str], before: str, after: str, needs_care: Callable[[str], object]
) -> bytes | None:
    """All the texts at once, each between `before` and `after`; None if any needs more than that.

    `needs_care` sees them as lines, with a line break before the first and after the last.
    """
    lines = "\n".join(["", *texts, ""])
    if lines.count("\n") != len(texts) + 1 or needs_care(lines):
        return None
    start, end = before.encode(), after.encode() + _END
    pool = lines.encode("utf-8", "replace").replace(b"\n", end + start)
    return pool[len(end) : len(pool) - len(start)]


def _different(table: ReportTable, column: ReportColumn) -> tuple[Array, list[Any]]:
    """Each row's number among the values. A blank number is None."""
    values = table.raw_values(column)
    if isinstance(values, pd.arrays.IntegerArray):
        values = values.to_numpy("int32", na_value=_BLANK)
    codes, found = factorize(values.texts if isinstance(values, PooledTexts) else values)
    return codes, [
        None if value == _BLANK or math.isnan(value) else value for value in found
    ] if column.is_numeric else found


def distinct_values(table: ReportTable, column: ReportColumn) -> list[Any]:
    return _different(table, column)[1]


def _windows(letters: bytes, width: int) -> Array:
    """An item of that width at every byte."""
    return np.ndarray(len(letters) - width + 1, f"V{width}", letters, strides=(1,))


class _Stock:
    """Rendered texts, end to end."""

    def __init__(self, rendered: bytes) -> None:
        ends = np.flatnonzero(np.frombuffer(rendered, np.uint8) == _END[0])
        self.lengths = (np.diff(ends, prepend=-1) - 1).astype(np.int32)
        self.starts, widest = ends - self.lengths, int(self.lengths.max())
        self.letters = rendered + _END * (widest + 1)

    def items(self, numbers: Array) -> Array:
        """All of one width, filled up with _END."""
        lengths = self.lengths.take(numbers)
        width = max(int(lengths.max()), 1)
        items: Array = _windows(self.letters, width)[self.starts.take(numbers)]
        if lengths.min() < width:
            letters = items.view(np.uint8)
            letters |= _windows(bytes(width) + _END * width, width)[width - lengths].view(np.uint8)
        return items


@dataclass(frozen=True)
class RenderedColumn:
    """A column to write: each row's text in a stock."""

    stock: _Stock
    numbers: Array
    is_long: bool = False


class Renderer:
    """One way to render values. It keeps the stock of each pool, so that several tables can share it."""

    def __init__(self, render: RenderFunction) -> None:
        self._render = render
        self._of_pool: dict[int, tuple[Array, _Stock, Array | None]] = {}

    def render_column(self, table: ReportTable, column: ReportColumn) -> RenderedColumn:
        values = table.raw_values(column)
        if not isinstance(values, PooledTexts):
            return RenderedColumn(*self._stock_of(table, column), column.is_long)
        if _BATCH * len(values) < len(values.pool) and id(values.pool) not in self._of_pool:
            return RenderedColumn(*self._stock_of_texts(values.texts), column.is_long)
        _, stock, numbers = self._pool(values.pool)
        return RenderedColumn(
            stock, values.rows if numbers is None else numbers[values.rows], column.is_long
        )

    def _stock_of(self, table: ReportTable, column: ReportColumn) -> tuple[_Stock, Array]:
        if table.raw_values(column).dtype == object:
            return self._stock_of_texts(table[column])
        codes, found = _different(table, column)
        return _Stock(self._render(found)), codes.astype(np.min_scalar_type(len(found)))

    def _stock_of_texts(self, texts: Array) -> tuple[_Stock, Array]:
        codes, first = group_by_identity(texts)
        return self._stock(texts[first]), codes.astype(np.min_scalar_type(len(first)))

    def _stock(self, texts: Array, after: bytes = b"") -> _Stock:
        batches = (
            self._render(texts[at : at + _BATCH].tolist()) for at in range(0, len(texts), _BATCH)
        )
        return _Stock(b"".join([*batches, after]))

    def _pool(self, pool: Array) -> tuple[Array, _Stock, Array | None]:
        """Its stock ends with a blank, which is where NOBODY points. The numbers are None if they are the rows."""
        if id(pool) not in self._of_pool:
            blank, sample = self._render([""]), pool[:_FEW]
            if 2 * len(group_by_identity(sample)[1]) > len(sample):
                self._of_pool[id(pool)] = pool, self._stock(pool, blank), None
            else:
                codes, first = group_by_identity(pool)
                numbers = np.append(codes, len(first)).astype(np.min_scalar_type(len(first)))
                self._of_pool[id(pool)] = pool, self._stock(pool[first], blank), numbers
        return self._of_pool[id(pool)]


@dataclass(frozen=True)
class RowDelimiters:
    before: str
    between: str  # the cells
    after: str


def _assembled(columns: Sequence[RenderedColumn], rows: slice, marks: RowDelimiters) -> Array:
    items = [own.stock.items(own.numbers[rows]) for own in columns]
    between = [marks.before, *[marks.between] * (len(items) - 1)]
    blank, places = b"", []
    for mark, own in zip(between, items, strict=True):
        places.append(len(blank := blank + mark.encode()))
        blank += _END * own.itemsize
    blank += marks.after.encode()
    letters = np.tile(np.frombuffer(blank, np.uint8), (len(items[0]), 1))
    for at, own in zip(places, items, strict=True):
        letters[:, at : at + own.itemsize].view(own.dtype)[:, 0] = own
    kept: Array = letters[letters != _END[0]]
    return kept


def write_rows(file: IO[bytes], columns: Sequence[RenderedColumn], marks: RowDelimiters) -> None:
    step, size = (
        _CHUNK_OF_LONG_TEXT if any(own.is_long for own in columns) else _CHUNK,
        len(columns[0].numbers),
    )
    for start in range(0, size, step):
        file.write(_assembled(columns, slice(start, start + step), marks).data)


def literal_column(texts: list[str]) -> RenderedColumn:
    """A column that is in no table, and is written as it is."""
    return RenderedColumn(_Stock(pack_texts(texts)), np.arange(len(texts)))
