"""Turns tables into bytes quickly, for CSV and for a sheet's XML alike.

Each different value of a column is rendered once. numpy then puts the rows together, on another thread.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from processor.model.arrays import Array, distinct, same_objects
from processor.model.report.fields import WHOLE_KINDS, Shown, ShownTable

_BLANK = -(2**31)
_CHUNK, _CHUNK_OF_LONG_TEXT = 20_000, 200  # rows
_BATCH = 400  # texts; they lie all over memory, and so few stay in the processor's cache while they are rendered
_AHEAD = 2  # chunks rendered but not yet written
_END = b"\xff"  # never part of UTF-8, so it can end a text and pad it

Render = Callable[[list[Any]], bytes]  # a column's different values, as `joined` gives them


def joined(texts: Iterable[str]) -> bytes:
    return b"".join(text.encode("utf-8", "replace") + _END for text in texts)


def each(render: Callable[[Any], str]) -> Render:
    known: dict[Any, bytes] = {}

    def render_all(values: list[Any]) -> bytes:
        known.update({value: joined([render(value)]) for value in values if value not in known})
        return b"".join(map(known.__getitem__, values))

    return render_all


def wrapped(texts: list[str], before: str, after: str, needs_care: Callable[[str], object]) -> bytes | None:
    """All the texts at once, each between `before` and `after`; None if any needs more than that.

    `needs_care` sees them as lines, with a line break before the first and after the last.
    """
    lines = "\n".join(["", *texts, ""])
    if lines.count("\n") != len(texts) + 1 or needs_care(lines):
        return None
    start, end = before.encode(), after.encode() + _END
    pool = lines.encode("utf-8", "replace").replace(b"\n", end + start)
    return pool[len(end) : len(pool) - len(start)]


def _plain(table: ShownTable, column: Shown) -> Array:
    return table.frame[column.name].to_numpy("int32", na_value=_BLANK) if column.kind in WHOLE_KINDS else table[column]


def _different(values: Array, column: Shown) -> tuple[Array, list[Any]]:
    codes, found = distinct(values)
    if column.numeric:
        found = [None if value == _BLANK or math.isnan(value) else value for value in found]
    return codes, found


def different(table: ShownTable, column: Shown) -> list[Any]:
    """A blank number is None."""
    return _different(_plain(table, column), column)[1]


def _rendered(values: Array, column: Shown, render: Render) -> tuple[Array, bytes]:
    if values.dtype != object:
        codes, found = _different(values, column)
        return codes, render(found)
    codes, first = same_objects(values)
    return codes, b"".join([render(values[first[at : at + _BATCH]].tolist()) for at in range(0, len(first), _BATCH)])


def _padded(pool: bytes) -> Array:
    """An item of one width for each text, filled up with _END."""
    ends = np.flatnonzero(np.frombuffer(pool, np.uint8) == _END[0])
    lengths = np.diff(ends, prepend=-1) - 1
    width = max(int(lengths.max()), 1)
    rows: Array = sliding_window_view(np.frombuffer(pool + _END * width, np.uint8), width)[ends - lengths]
    if lengths.min() < width:
        padding = np.frombuffer(bytes(width) + _END * width, np.uint8)
        rows |= sliding_window_view(padding, width)[width - lengths]
    return rows.view(f"V{width}").ravel()


def _assembled(cells: list[tuple[Array, bytes]], before: str, after: Sequence[str]) -> Array:
    pools = [pool.replace(_END, mark.encode() + _END) for (_, pool), mark in zip(cells, after, strict=True)]
    pools[0] = (before.encode() + pools[0].replace(_END, _END + before.encode())).removesuffix(before.encode())
    items = list(map(_padded, pools))
    rows = np.empty(len(cells[0][0]), [(f"c{number}", own.dtype) for number, own in enumerate(items)])
    for number, ((codes, _), own) in enumerate(zip(cells, items, strict=True)):
        rows[f"c{number}"] = own.take(codes)
    letters = rows.view(np.uint8)
    kept: Array = letters[letters != _END[0]]
    return kept


@dataclass(frozen=True)
class RowMarks:
    before: str
    between: str  # the cells
    after: str


@dataclass(frozen=True)
class Rendered:
    """A column to write, and how."""

    column: Shown
    values: Array
    render: Render

    @classmethod
    def of(cls, table: ShownTable, column: Shown, render: Render) -> "Rendered":
        return cls(column, _plain(table, column), render)


def write_rows(file: IO[bytes], columns: Sequence[Rendered], marks: RowMarks) -> None:
    after = [marks.between] * (len(columns) - 1) + [marks.after]
    step = _CHUNK_OF_LONG_TEXT if any(own.column.long for own in columns) else _CHUNK
    with ThreadPoolExecutor(1) as assembler, ThreadPoolExecutor(1) as writer:
        writing: deque[Future[int]] = deque()
        for start in range(0, len(columns[0].values), step):
            cells = [_rendered(own.values[start : start + step], own.column, own.render) for own in columns]
            chunk = assembler.submit(_assembled, cells, marks.before, after)
            writing.append(writer.submit(lambda own: file.write(own.result().data), chunk))
            if len(writing) > _AHEAD:
                writing.popleft().result()
        for written in writing:
            written.result()
