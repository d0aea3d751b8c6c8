"""Tells who plays in each of the month's events, and which of their games are still to be rated."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from processor.model.arrays import Array, split_by_key
from processor.model.codes import PLAYED
from processor.model.resolved import Event, Games, IdentifiedPlayers
from processor.resolve.identity.written_names import strip_start_number
from processor.resolve.repeats.ordering import copy_order
from processor.text.names.folding import folded_words, strip_title_and_club
from processor.text.names.similarity import fold_phonetically

_CACHE_SIZE = 65536


@dataclass(frozen=True)
class Lineup:
    """One event's players, and its games that would be rated."""

    event: Event
    month_games: Games
    rows: Array  # These are rows of `month_games`.
    identified: IdentifiedPlayers
    entries: Array
    listed_count: int  # The players below this number are listed.

    @cached_property
    def name_by_player(self) -> dict[int, str]:
        """Returns the names as this event's file writes them."""
        players = self.identified.player_by_entry[self.entries].tolist()
        return dict(zip(players, self.identified.entries.name[self.entries], strict=True))

    @cached_property
    def players(self) -> frozenset[int]:
        """Returns those who have a game that would be rated."""
        games = self.month_games
        return frozenset(
            [*games.white_player[self.rows].tolist(), *games.black_player[self.rows].tolist()]
        )

    @cached_property
    def players_by_sound(self) -> dict[frozenset[str], set[int]]:
        """Returns those players by how their names sound."""
        players_by_sound = defaultdict(set)
        for player in self.players:
            if sound := name_sounds(self.name_by_player[player]):
                players_by_sound[sound].add(player)
        return dict(players_by_sound)

    @cached_property
    def rounds(self) -> frozenset[str]:
        return frozenset(self.month_games.round[self.rows].tolist())

    @cached_property
    def rounds_in_file(self) -> list[str]:
        """Returns the round of every played game, even of those that another copy stands for."""
        games = self.month_games
        is_played = (games.event == self.event.number) & (games.status_in_file == PLAYED)
        return list(games.round[is_played])

    @cached_property
    def days(self) -> frozenset[int]:
        return frozenset(self.month_games.date[self.rows].tolist())

    @cached_property
    def whites_and_blacks(self) -> frozenset[tuple[int, int]]:
        """Returns the two players of each game whose colours are known."""
        games = self.month_games
        rows = self.rows[games.has_colours[self.rows]]
        return frozenset(zip(games.white_player[rows], games.black_player[rows], strict=True))

    @cached_property
    def unlisted_share(self) -> float:
        return float(np.mean([player >= self.listed_count for player in self.name_by_player]))

    @cached_property
    def precedence(self) -> tuple[object, ...]:
        """Returns a sort key that puts the copy which is likelier to be right first."""
        names = self.name_by_player.values()
        return (
            any(strip_start_number(name) != name for name in names),
            self.unlisted_share,
            -len(self.rows),
            copy_order(self.event.address),
            self.event.number,
        )

    def rounds_with_strangers(self, other: "Lineup") -> set[str]:
        """Returns the rounds of the games in which someone plays who is not in the other event."""
        games = self.month_games
        players = list(other.players)
        is_among_them = np.isin(games.white_player[self.rows], players)
        is_among_them &= np.isin(games.black_player[self.rows], players)
        return set(games.round[self.rows[~is_among_them]].tolist())


def collect_lineups(
    events: list[Event], games: Games, identified: IdentifiedPlayers, listed_count: int
) -> dict[int, Lineup]:
    """Returns the lineup of each event that has a game to be rated, by the event's number."""
    entry_events = identified.entries.event
    entries_by_event = {
        int(entry_events[entries[0]]): entries
        for entries in split_by_key(entry_events, np.arange(len(entry_events)))
    }
    is_played = (games.status == PLAYED) & (games.white >= 0) & (games.black >= 0)
    lineups = {}
    for rows in split_by_key(games.event[is_played], np.flatnonzero(is_played)):
        event = events[games.event[rows[0]]]
        if not event.is_left_out:
            entries = entries_by_event[event.number]
            lineups[event.number] = Lineup(event, games, rows, identified, entries, listed_count)
    return lineups


@lru_cache(_CACHE_SIZE)
def name_sounds(name: str) -> frozenset[str]:
    """Returns a name's words by sound, alike for `3 Yusupov,Artur` and `Юсупов Артур`."""
    words = folded_words(strip_title_and_club(strip_start_number(name)))
    return frozenset(map(fold_phonetically, words))
