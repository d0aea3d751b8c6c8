"""Where the readers put what they find."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from processor.model.arrays import NO_ROW, Array
from processor.model.inputs import (
    Entries,
    Pairings,
    SuppliedList,
    WrittenDate,
    WrittenEvent,
    WrittenGames,
)
from processor.model.table import Column, Columns, Table

_Table = TypeVar("_Table", bound=Table)


@dataclass(frozen=True)
class EntrantList:
    """An event's players without their games, such as a starting rank."""

    event: WrittenEvent
    players: Entries
    has_preferred_rating: bool = (
        False  # its column says that it is the rating that counts, as a plain Rtg does not
    )


@dataclass(frozen=True)
class SavedPage:
    """What a page says of itself, whether or not it has games."""

    name: str
    references: frozenset[str]
    program: str  # "" if we do not know it
    image_names: frozenset[str]  # the names of their files


class TableChunks(Generic[_Table]):
    """Rows gathered from many files, to become one table at the end."""

    def __init__(self, table: type[_Table]) -> None:
        self._table = table
        self._chunks: list[tuple[int, Columns]] = []
        self.row_count = 0

    def add(self, size: int, columns: Columns) -> None:
        """A column may be one value for all the rows."""
        self._chunks.append((size, columns))
        self.row_count += size

    def whole(self) -> _Table:
        def joined(column: Column) -> Array:
            parts = [
                column.coerce(columns.get(column, column.unit.blank), size)
                for size, columns in self._chunks
            ]
            return parts[0] if len(parts) == 1 else np.concatenate([column.coerce([], 0), *parts])

        return self._table.from_columns(
            {column: joined(column) for column in self._table.columns}, self.row_count
        )


class Collector:
    def __init__(self) -> None:
        self.events: list[WrittenEvent] = []
        self.dates: list[WrittenDate] = []
        self.entries = TableChunks(Entries)
        self.pairings = TableChunks(Pairings)
        self.entrant_lists: list[EntrantList] = []
        self.lists: list[SuppliedList] = []
        self.pages_by_file: dict[str, SavedPage] = {}  # by file
        self.files_without_games: dict[
            str, tuple[str, frozenset[str]]
        ] = {}  # by file without games: what it seems, its references

    def add_event(self, event: WrittenEvent) -> int:
        self.events.append(event)
        return len(self.events) - 1

    def add_date(self, written: WrittenDate | None) -> int:
        if written is None:
            return NO_ROW
        self.dates.append(written)
        return len(self.dates) - 1

    def build_games(self) -> WrittenGames:
        return WrittenGames(self.events, self.entries.whole(), self.pairings.whole(), self.dates)
