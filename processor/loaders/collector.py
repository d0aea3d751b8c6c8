"""The readers put what they find into a `Collector`."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from processor.model.arrays import NO_ROW, Array
from processor.model.inputs import (
    Check,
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
    # The header says that these are the ratings that count, which a plain "Rtg" does not.
    has_preferred_rating: bool = False


@dataclass(frozen=True)
class SavedPage:
    """What a saved web page says of itself, whether or not it has games."""

    name: str
    references: frozenset[str]
    program: str  # The pairing program that wrote it, or "" if we do not know it.
    image_names: frozenset[str]  # The file names of its pictures.
    has_tables: bool
    event: WrittenEvent


class Ranking(NamedTuple):
    """An event's standings, which serve only to check its games."""

    file: str
    half_points_by_name: dict[str, int]


class FileWithoutGames(NamedTuple):
    """What a file without games seems to be, and the references to events that it holds."""

    description_key: str  # A key under [seems] in the language files.
    references: frozenset[str]


class TableChunks(Generic[_Table]):
    """Rows gathered from many files, to become one table at the end."""

    def __init__(self, table_class: type[_Table]) -> None:
        self._table_class = table_class
        self._chunks: list[tuple[int, Columns]] = []
        self.row_count = 0

    def add(self, row_count: int, columns: Columns) -> None:
        """Adds some rows. A column may be given as one value for all of them."""
        self._chunks.append((row_count, columns))
        self.row_count += row_count

    def add_to_last_rows(self, columns: Columns) -> None:
        """Gives further columns to the rows that were added last."""
        self._chunks[-1][1].update(columns)

    def build_table(self) -> _Table:
        columns = {column: self._join_column(column) for column in self._table_class.columns}
        return self._table_class.from_columns(columns, self.row_count)

    def _join_column(self, column: Column) -> Array:
        arrays: list[Array] = [
            column.coerce(columns.get(column, column.unit.blank), row_count)
            for row_count, columns in self._chunks
        ]
        if len(arrays) == 1:
            return arrays[0]
        empty_array = column.coerce([], 0)
        return np.concatenate([empty_array, *arrays])


class Collector:
    """Everything that the readers have found so far, in any number of files."""

    def __init__(self) -> None:
        self.events: list[WrittenEvent] = []
        self.dates: list[WrittenDate] = []
        self.entries = TableChunks(Entries)
        self.pairings = TableChunks(Pairings)
        self.entrant_lists: list[EntrantList] = []
        self.rankings: list[Ranking] = []
        self.lists: list[SuppliedList] = []
        self.pages_by_file: dict[str, SavedPage] = {}
        self.files_without_games: dict[str, FileWithoutGames] = {}

    def add_event(self, event: WrittenEvent) -> int:
        """Returns the event's index in `events`."""
        self.events.append(event)
        return len(self.events) - 1

    def add_checks(self, event: int, *checks: Check) -> None:
        self.events[event] = self.events[event].with_checks(*checks)

    def add_date(self, written_date: WrittenDate | None) -> int:
        """Returns the date's index in `dates`, or NO_ROW if there is no date."""
        if written_date is None:
            return NO_ROW
        self.dates.append(written_date)
        return len(self.dates) - 1

    def build_games(self) -> WrittenGames:
        entries = self.entries.build_table()
        pairings = self.pairings.build_table()
        return WrittenGames(self.events, entries, pairings, self.dates)
