"""Turns tables into bytes quickly, for CSV files and for a sheet's XML alike.

Formatting millions of cells one by one in Python is slow, and most cells repeat another. So Python
renders each distinct value once, and numpy copies the bytes into place. Take a table of three rows:

    name    rating
    Ali     1850
    Deniz   950
    Ali     1850

1. Each column's distinct values are rendered and packed end to end, with an end mark (shown here as
   a dot) after each. Every row keeps only the number of its text.

       name:    Ali.Deniz.    0, 1, 0
       rating:  1850.950.     0, 1, 0

2. The rows are laid out in a grid of bytes, with their delimiters. The cells of a column are padded
   with end marks to one width, so that numpy can copy the whole column at once.

       Ali..,1850
       Deniz,950.
       Ali..,1850

3. All the end marks are dropped, and what is left is written to the file.

       Ali,1850
       Deniz,950
       Ali,1850

The end mark is the byte 0xFF. UTF-8 never uses it, so no text loses anything in step 3.
"""

import math
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

import numpy as np
import pandas as pd

from processor.model.arrays import Array, factorize, group_by_identity
from processor.model.report.fields import ReportColumn, ReportTable
from processor.model.table import PooledTexts

_END_BYTE = 0xFF
_END_MARK = bytes([_END_BYTE])
_BLANK_INTEGER = -(2**31)  # This stands for a blank in a column of whole numbers.

_ROWS_PER_GRID = 10_000
_ROWS_PER_GRID_OF_LONG_TEXT = 200
# Texts lie all over memory. This many stay in the processor's cache while they are rendered.
_TEXTS_PER_BATCH = 400
# This many of a pool's texts are looked at, to see whether they repeat.
_POOL_SAMPLE_SIZE = 5_000
# A pool is not worth rendering for a column that is this many times shorter than it.
_MAX_POOL_TEXTS_PER_ROW = 400

# It takes a column's distinct values, and returns their texts packed as by `pack_texts`.
RenderFunction = Callable[[list[Any]], bytes]
# This is a piece of a file.
Chunk = bytes | memoryview


def pack_texts(texts: Iterable[str]) -> bytes:
    """Returns the texts end to end in UTF-8, with an end mark after each."""
    return b"".join(text.encode("utf-8", "replace") + _END_MARK for text in texts)


def render_each(render_value: Callable[[Any], str]) -> RenderFunction:
    """Makes a function that renders many values out of one that renders a single value."""
    return lambda values: pack_texts(map(render_value, values))


def pack_plain_texts(
    texts: list[str], prefix: str, suffix: str, needs_escaping: Callable[[str], object]
) -> bytes | None:
    """Packs the texts, each between `prefix` and `suffix`, without a loop in Python.

    Returns None if any text needs more than that. `needs_escaping` is asked once about them all. It
    sees them as lines, with a line break before the first and after the last.
    """
    lines = "\n".join(["", *texts, ""])
    has_multiline_text = lines.count("\n") != len(texts) + 1
    if has_multiline_text or needs_escaping(lines):
        return None
    opening = prefix.encode()
    closing = suffix.encode() + _END_MARK
    # Each line break closes one text and opens the next, which leaves one too many at each end.
    packed = lines.encode("utf-8", "replace").replace(b"\n", closing + opening)
    return packed[len(closing) : len(packed) - len(opening)]


def _factorize_column(table: ReportTable, column: ReportColumn) -> tuple[Array, list[Any]]:
    """Returns each row's number among the distinct values, and those values.

    In a numeric column, a blank is None.
    """
    values = table.raw_values(column)
    if isinstance(values, pd.arrays.IntegerArray):
        values = values.to_numpy("int32", na_value=_BLANK_INTEGER)
    elif isinstance(values, PooledTexts):
        values = values.texts
    value_numbers, distinct = factorize(values)
    if column.is_numeric:
        distinct = [
            None if value == _BLANK_INTEGER or math.isnan(value) else value for value in distinct
        ]
    return value_numbers, distinct


def distinct_values(table: ReportTable, column: ReportColumn) -> list[Any]:
    """Returns the column's distinct values. In a numeric column, a blank is None."""
    _, values = _factorize_column(table, column)
    return values


def _narrow(text_numbers: Array, text_count: int) -> Array:
    """Returns the numbers in the smallest type that holds them, to save memory."""
    return text_numbers.astype(np.min_scalar_type(text_count))


def _sliding_windows(data: bytes, width: int) -> Array:
    """Returns an array whose item `i` is `data[i : i + width]`, without copying anything."""
    return np.ndarray(len(data) - width + 1, dtype=f"V{width}", buffer=data, strides=(1,))


class _PackedTexts:
    """Rendered texts, end to end, which can be fetched by their numbers."""

    def __init__(self, packed: bytes) -> None:
        ends = np.flatnonzero(np.frombuffer(packed, np.uint8) == _END_BYTE)
        self._lengths = (np.diff(ends, prepend=-1) - 1).astype(np.int32)
        self._starts = ends - self._lengths
        # The extra marks let even the last text be read at the width of the longest.
        self._data = packed + _END_MARK * (int(self._lengths.max()) + 1)

    def padded_cells(self, text_numbers: Array) -> Array:
        """Returns these texts, each padded with end marks to the width of the longest of them.

        It first copies that many bytes from where each text starts. From `Ali.Deniz.` that gives
        `Ali.D` and `Deniz`. Then it overwrites whatever follows a shorter text: `Ali..`.
        """
        lengths = self._lengths.take(text_numbers)
        width = max(int(lengths.max()), 1)
        cells: Array = _sliding_windows(self._data, width)[self._starts.take(text_numbers)]
        if lengths.min() < width:
            # A text's mask is a zero for each of its bytes, and then end marks. A bitwise OR keeps
            # the bytes under the zeros, and turns the rest into end marks.
            masks = _sliding_windows(bytes(width) + _END_MARK * width, width)[width - lengths]
            cell_bytes = cells.view(np.uint8)
            cell_bytes |= masks.view(np.uint8)
        return cells


@dataclass(frozen=True)
class RenderedColumn:
    """A column that is ready to write: its texts, and for each row the number of its text."""

    texts: _PackedTexts
    text_numbers: Array
    is_long: bool = False


class _RenderedPool(NamedTuple):
    """The rendered texts of a pool, such as all the players' names.

    They end with a blank text. A row of NO_ROW, which is -1, therefore points to that blank.
    """

    pool: Array  # It is held here so that no other array can take over its `id`.
    texts: _PackedTexts
    text_numbers: Array | None  # This is None if the pool's rows are themselves the numbers.


class Renderer:
    """Renders columns in one way. It keeps each rendered pool, so that tables can share it."""

    def __init__(self, render: RenderFunction) -> None:
        self._render = render
        self._pools_by_id: dict[int, _RenderedPool] = {}
        self._pools_lock = threading.Lock()  # Two threads may want the same pool at once.

    def render_column(self, table: ReportTable, column: ReportColumn) -> RenderedColumn:
        values = table.raw_values(column)
        if isinstance(values, PooledTexts):
            texts, text_numbers = self._render_pooled_texts(values)
        elif values.dtype == object:
            texts, text_numbers = self._render_objects(values)
        else:
            texts, text_numbers = self._render_numbers(table, column)
        return RenderedColumn(texts, text_numbers, column.is_long)

    def _render_numbers(
        self, table: ReportTable, column: ReportColumn
    ) -> tuple[_PackedTexts, Array]:
        """Renders a column of numbers or of flags."""
        text_numbers, values = _factorize_column(table, column)
        return _PackedTexts(self._render(values)), _narrow(text_numbers, len(values))

    def _render_objects(self, values: Array) -> tuple[_PackedTexts, Array]:
        """Renders a column of Python objects, such as texts or dates."""
        text_numbers, first_rows = group_by_identity(values)
        return self._render_in_batches(values[first_rows]), _narrow(text_numbers, len(first_rows))

    def _render_pooled_texts(self, values: PooledTexts) -> tuple[_PackedTexts, Array]:
        pool_id = id(values.pool)
        with self._pools_lock:
            if pool_id not in self._pools_by_id:
                if len(values.pool) > _MAX_POOL_TEXTS_PER_ROW * len(values):
                    return self._render_objects(values.texts)
                self._pools_by_id[pool_id] = self._render_pool(values.pool)
        rendered_pool = self._pools_by_id[pool_id]
        if rendered_pool.text_numbers is None:
            return rendered_pool.texts, values.rows
        return rendered_pool.texts, rendered_pool.text_numbers[values.rows]

    def _render_pool(self, pool: Array) -> _RenderedPool:
        """Renders a whole pool. It looks for repeated texts only if a sample has many of them."""
        blank = self._render([""])
        sample = pool[:_POOL_SAMPLE_SIZE]
        _, distinct_sample_rows = group_by_identity(sample)
        is_mostly_distinct = len(distinct_sample_rows) > len(sample) / 2
        if is_mostly_distinct:
            return _RenderedPool(pool, self._render_in_batches(pool, blank), text_numbers=None)
        text_numbers, first_rows = group_by_identity(pool)
        blank_number = len(first_rows)
        text_numbers = _narrow(np.append(text_numbers, blank_number), blank_number)
        return _RenderedPool(pool, self._render_in_batches(pool[first_rows], blank), text_numbers)

    def _render_in_batches(self, values: Array, last_text: bytes = b"") -> _PackedTexts:
        """Renders every value, and adds `last_text`, which is already rendered and packed."""
        batches = (
            self._render(values[start : start + _TEXTS_PER_BATCH].tolist())
            for start in range(0, len(values), _TEXTS_PER_BATCH)
        )
        return _PackedTexts(b"".join([*batches, last_text]))


def literal_column(texts: list[str]) -> RenderedColumn:
    """Returns a column that is in no table, and whose texts are written as they are."""
    return RenderedColumn(_PackedTexts(pack_texts(texts)), np.arange(len(texts)))


@dataclass(frozen=True)
class RowDelimiters:
    """What is written around the cells of each row."""

    before_row: str = ""
    between_cells: str = ""
    after_row: str = ""


def write_rows(
    file: IO[bytes], columns: Sequence[RenderedColumn], delimiters: RowDelimiters
) -> None:
    for chunk in row_chunks(columns, delimiters):
        file.write(chunk)


def row_chunks(columns: Sequence[RenderedColumn], delimiters: RowDelimiters) -> Iterator[Chunk]:
    """Yields the rows a grid at a time, so that the padding never takes much memory."""
    has_long_text = any(column.is_long for column in columns)
    rows_per_grid = _ROWS_PER_GRID_OF_LONG_TEXT if has_long_text else _ROWS_PER_GRID
    row_count = len(columns[0].text_numbers)
    for start in range(0, row_count, rows_per_grid):
        rows = slice(start, start + rows_per_grid)
        yield _assemble_rows(columns, rows, delimiters).data


def _assemble_rows(
    columns: Sequence[RenderedColumn], rows: slice, delimiters: RowDelimiters
) -> Array:
    """Returns the bytes of these rows. This is steps 2 and 3 of the module's example."""
    cells_by_column = [column.texts.padded_cells(column.text_numbers[rows]) for column in columns]

    # An empty row has its delimiters, and end marks where its cells will go: `.....,....`
    empty_row = delimiters.before_row.encode()
    offsets: list[int] = []
    for cells in cells_by_column:
        if offsets:
            empty_row += delimiters.between_cells.encode()
        offsets.append(len(empty_row))
        empty_row += _END_MARK * cells.itemsize
    empty_row += delimiters.after_row.encode()

    row_count = len(cells_by_column[0])
    grid = np.tile(np.frombuffer(empty_row, np.uint8), (row_count, 1))
    for offset, cells in zip(offsets, cells_by_column, strict=True):
        # Seen as one wide item in each row, the column's bytes are copied a cell at a time.
        grid_column = grid[:, offset : offset + cells.itemsize].view(cells.dtype)
        grid_column[:, 0] = cells
    row_bytes: Array = grid[grid != _END_BYTE]
    return row_bytes
