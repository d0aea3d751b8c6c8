"""Knows who played in which event, since two people who play in one event are two people."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from processor.model.arrays import Array, split_by_key
from processor.resolve.identity.roster import Roster


class _RowsByKey:
    """Finds the rows that have a whole-number key, without making a list for every key."""

    def __init__(self, keys: Array) -> None:
        self._order = np.argsort(keys)
        self._sorted_keys = keys[self._order].astype(np.int64)

    def __getitem__(self, key: int) -> list[int]:
        start, end = self._sorted_keys.searchsorted((key, key + 1))
        rows: list[int] = self._order[start:end].tolist()
        return rows


class Attendance:
    """The players of each event, as far as they were identified when this was made."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self._player_of_entry = roster.player_of_entry.copy()

    @cached_property
    def _entries_by_player(self) -> _RowsByKey:
        return _RowsByKey(self._player_of_entry)

    @cached_property
    def _sides_by_entry(self) -> _RowsByKey:
        return _RowsByKey(np.concatenate([self.roster.games.white, self.roster.games.black]))

    @cached_property
    def _players_by_event(self) -> dict[int, set[int]]:
        events = self.roster.entries.event
        return {
            int(events[rows[0]]): set(self._player_of_entry[rows].tolist())
            for rows in split_by_key(events, np.arange(len(events)))
        }

    def entries_of(self, player: int) -> list[int]:
        return self._entries_by_player[player]

    def players_beside(self, entry: int) -> set[int]:
        """Returns the players of an entry's event."""
        return self._players_by_event[int(self.roster.entries.event[entry])]

    def is_someone_else(self, player: int, entries: Iterable[int]) -> bool:
        """Says whether a player took part in an event beside any of these entries.

        A typed list of games may spell one person in two ways. There the two must also have met,
        or have played in the same round.
        """
        events = self.roster.entries.event
        others = self.entries_of(player)
        for entry in entries:
            for other in others:
                if other == entry or events[other] != events[entry]:
                    continue
                if self.roster.is_in_crosstable(entry):
                    return True
                if not self._games_and_rounds(entry).isdisjoint(self._games_and_rounds(other)):
                    return True
        return False

    def _games_and_rounds(self, entry: int) -> set[int | str]:
        games = self.roster.games
        rows = [side % len(games) for side in self._sides_by_entry[entry]]
        return {*rows, *games.round[rows]} - {""}
