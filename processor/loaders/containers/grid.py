"""A sheet or text table as rows of cells, which know their addresses."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from operator import itemgetter
from typing import Any

from processor.loaders.containers.sources import Source
from processor.model.arrays import Array, object_array
from processor.model.inputs import SourceFormat
from processor.model.locations import Addresses, Location, SheetAddresses
from processor.model.phrase import phrase
from processor.model.problems import refusal
from processor.resources import setting

BATCH_ROWS = 500  # rows, few enough to stay in the processor's cache
_SPACE = " \t\r\n\xa0\u2007\u202f\u200b\ufeff\u3000"


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value.strip(_SPACE)
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else repr(value)
    if isinstance(value, datetime):
        return value.date().isoformat()
    return "" if value is None else str(value)


def check_limit(name: str, found: float, where: Location, times: int = 1) -> None:
    limit = setting("limits", name) * times
    if found > limit:
        raise refusal("over-limit", where, limit=phrase(f"limit.{name}", limit=limit))


@dataclass
class Sheet:
    source: Source
    name: str  # empty for a text file
    rows: Sequence[list[Any]]
    medium: SourceFormat = SourceFormat.EXPORT
    address_override: Addresses | None = (
        None  # of a table that was made from something else than rows and columns
    )

    @property
    def addresses(self) -> Addresses:
        return self.address_override or SheetAddresses(self.name)

    @property
    def is_delimited(self) -> bool:
        """Text, in which a stray comma makes two cells of one."""
        return not (self.name or self.address_override)

    def location_at(self, row: int, column: int = 0) -> Location:
        place = self.addresses.place(row, column)
        if self.medium is SourceFormat.PAGE:
            # Nobody can count a page's rows, so the row's longest words go with its number.
            names = [words for _, words in self.filled_cells(row) if words[:1].isalpha()]
            place = (
                phrase("common.of_row", place=place, words=max(names, key=len)[:40])
                if names
                else place
            )
        return Location(self.source.name, place)

    def cell(self, row: int, column: int | None) -> Any:
        cells = self.rows[row]
        return cells[column] if column is not None and column < len(cells) else ""

    def text(self, row: int, column: int | None) -> str:
        return cell_text(self.cell(row, column))

    def filled_cells(self, row: int) -> list[tuple[int, str]]:
        return [
            (at, words)
            for at, cell in enumerate(self.rows[row])
            if cell != "" and (words := cell_text(cell))
        ]

    def column_cells(self, rows: list[int], column: int) -> list[Any]:
        grid = self.rows
        try:
            return list(map(itemgetter(column), map(grid.__getitem__, rows)))
        except IndexError:
            return [self.cell(row, column) for row in rows]

    def interned_column(self, rows: Array, column: int) -> Array:
        """Equal cells become one object, which makes every later pass over them quick."""
        shared: dict[Any, Any] = {}
        batches = (
            self.column_cells(rows[at : at + BATCH_ROWS].tolist(), column)
            for at in range(0, len(rows), BATCH_ROWS)
        )
        return object_array(
            chain.from_iterable(map(shared.setdefault, own, own) for own in batches)
        )

    def rows_wider_than(self, width: int, rows: list[int]) -> list[int]:
        return [row for row in rows if len(self.rows[row]) > width]
