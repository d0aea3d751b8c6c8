"""A long text table, kept by columns in which equal cells are one object.

A list for each row and a text for each cell would take several times the memory, and most of the time of reading it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import mode
from typing import Any

import numpy as np

from processor.loaders.containers.grid import BATCH, Sheet
from processor.model.arrays import NOBODY, Array, looked_up, marked, objects


class ColumnStore(Sequence[list[str]]):
    def __init__(self, rows: Iterator[list[str]]) -> None:
        batch, size = list(islice(rows, BATCH)), 0
        self.width = mode([len(row) for row in batch if row] or [1])
        self.odd: dict[int, list[str]] = {}  # rows of another width, kept whole
        columns: list[list[str]] = [[] for _ in range(self.width)]
        shared: list[dict[str, str]] = [{} for _ in range(self.width)]
        while batch:
            even = [row for row in batch if len(row) == self.width]
            if len(even) < len(batch):
                self.odd |= {
                    number: row for number, row in enumerate(batch, size) if len(row) != self.width
                }
            for column, known, cells in zip(columns, shared, zip(*even, strict=True), strict=False):
                column += map(known.setdefault, cells, cells)
            size, batch = size + len(batch), list(islice(rows, BATCH))
        self.columns = list(map(objects, columns))
        is_odd = marked(np.fromiter(self.odd, int), size)
        self.place = np.where(
            is_odd, NOBODY, np.cumsum(~is_odd) - 1
        )  # by row: where it is in the columns

    def __len__(self) -> int:
        return len(self.place)

    def __iter__(self) -> Iterator[list[str]]:
        even = zip(*self.columns, strict=True)
        return (self.odd[row] if row in self.odd else list(next(even)) for row in range(len(self)))

    def __getitem__(self, row: Any) -> Any:
        at = self.place[row]
        return self.odd[row] if at == NOBODY else [column[at] for column in self.columns]


@dataclass
class LongSheet(Sheet):
    rows: ColumnStore

    def cell(self, row: int, column: int | None) -> Any:
        at = self.rows.place[row]
        is_held = at != NOBODY and column is not None and column < self.rows.width
        return self.rows.columns[column or 0][at] if is_held else super().cell(row, column)

    def column(self, rows: list[int], column: int) -> list[Any]:
        cells: list[Any] = self.shared_column(np.array(rows, int), column).tolist()
        return cells

    def shared_column(self, rows: Array, column: int) -> Array:
        places = self.rows.place[rows]
        cells = looked_up(
            self.rows.columns[column] if column < self.rows.width else objects([]), places, ""
        )
        for at in np.flatnonzero(places == NOBODY).tolist():
            cells[at] = self.cell(int(rows[at]), column)
        return cells

    def wider_than(self, width: int, rows: list[int]) -> list[int]:
        if self.rows.width > width:
            return super().wider_than(width, rows)
        wide = {row for row, cells in self.rows.odd.items() if len(cells) > width}
        return [row for row in rows if row in wide] if wide else []
