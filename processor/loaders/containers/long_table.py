"""A long text table, kept by columns in which equal cells are one object.

A list for each row and a text for each cell would take several times the memory, and most of the time of reading it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import mode
from typing import Any

import numpy as np

from processor.loaders.containers.grid import BATCH_ROWS, Sheet
from processor.model.arrays import NO_ROW, Array, mask_of_rows, object_array, take_or_default


class ColumnStore(Sequence[list[str]]):
    def __init__(self, rows: Iterator[list[str]]) -> None:
        batch, size = list(islice(rows, BATCH_ROWS)), 0
        self.width = mode([len(row) for row in batch if row] or [1])
        self.irregular_rows: dict[int, list[str]] = {}  # rows of another width, kept whole
        columns: list[list[str]] = [[] for _ in range(self.width)]
        shared: list[dict[str, str]] = [{} for _ in range(self.width)]
        while batch:
            even = [row for row in batch if len(row) == self.width]
            if len(even) < len(batch):
                self.irregular_rows |= {
                    number: row for number, row in enumerate(batch, size) if len(row) != self.width
                }
            for column, known, cells in zip(columns, shared, zip(*even, strict=True), strict=False):
                column += map(known.setdefault, cells, cells)
            size, batch = size + len(batch), list(islice(rows, BATCH_ROWS))
        self.columns = list(map(object_array, columns))
        is_odd = mask_of_rows(np.fromiter(self.irregular_rows, int), size)
        self.place = np.where(
            is_odd, NO_ROW, np.cumsum(~is_odd) - 1
        )  # by row: where it is in the columns

    def __len__(self) -> int:
        return len(self.place)

    def __iter__(self) -> Iterator[list[str]]:
        even = zip(*self.columns, strict=True)
        return (
            self.irregular_rows[row] if row in self.irregular_rows else list(next(even))
            for row in range(len(self))
        )

    def __getitem__(self, row: Any) -> Any:
        at = self.place[row]
        return self.irregular_rows[row] if at == NO_ROW else [column[at] for column in self.columns]


@dataclass
class LongSheet(Sheet):
    rows: ColumnStore

    def cell(self, row: int, column: int | None) -> Any:
        at = self.rows.place[row]
        is_held = at != NO_ROW and column is not None and column < self.rows.width
        return self.rows.columns[column or 0][at] if is_held else super().cell(row, column)

    def column_cells(self, rows: list[int], column: int) -> list[Any]:
        cells: list[Any] = self.interned_column(np.array(rows, int), column).tolist()
        return cells

    def interned_column(self, rows: Array, column: int) -> Array:
        places = self.rows.place[rows]
        cells = take_or_default(
            self.rows.columns[column] if column < self.rows.width else object_array([]), places, ""
        )
        for at in np.flatnonzero(places == NO_ROW).tolist():
            cells[at] = self.cell(int(rows[at]), column)
        return cells

    def rows_wider_than(self, width: int, rows: list[int]) -> list[int]:
        if self.rows.width > width:
            return super().rows_wider_than(width, rows)
        wide = {row for row, cells in self.rows.irregular_rows.items() if len(cells) > width}
        return [row for row in rows if row in wide] if wide else []
