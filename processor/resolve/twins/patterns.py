"""Gives each event's pairings and results a key in which names, order and colours play no part.

A player's mark is a hash of their results, and of their opponents' results in turn. An event's key
is the sum of its players' marks. A copy may lack its last rounds or its forfeits, or differ in one
round, so each event also has a key for each such excerpt of its games.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from processor.model.arrays import NO_ROW, Array, group_rows, max_by_group, split_by_key
from processor.model.codes import WIN, GameStatus
from processor.model.resolved import Games
from processor.resolve.games import round_positions
from processor.resources import setting

# A mark takes in the results of the player, of their opponents, and of those players' opponents.
_DEPTH = 3
_RESULT_STATUSES = (GameStatus.COUNTED, GameStatus.FORFEIT, GameStatus.NOT_RATED)


@dataclass(frozen=True)
class Excerpt:
    """Some or all of one event's games, reduced to their pattern."""

    event: int
    game_count: int
    pair_count: int  # So many pairs of players meet in it.
    players: Array
    marks: Array  # Where two excerpts have one key, players with one mark stand in the same place.


@dataclass(frozen=True)
class _Patterns:
    """One excerpt of every event. The first three arrays have a value for each event."""

    keys: Array
    game_counts: Array
    pair_counts: Array
    participants: Array  # These have a game in the excerpt, and are in ascending order.
    marks: Array


class PatternIndex:
    """The patterns of the chosen events' games, as the files have them."""

    def __init__(self, games: Games, is_event_chosen: Array) -> None:
        has_result = np.isin(games.status_in_file, _RESULT_STATUSES)
        has_two_players = (games.white_player != NO_ROW) & (games.black_player != NO_ROW)
        rows = np.flatnonzero(is_event_chosen[games.event] & has_result & has_two_players)
        self.event_count = len(is_event_chosen)
        self.event = games.event[rows]
        self.round = round_positions(self.event, games.round[rows])
        self.is_forfeit = games.status_in_file[rows] == GameStatus.FORFEIT
        self.white_score = games.white_score_in_file[rows]
        self.black_score = games.black_score_in_file[rows]

        # A participant is one player in one event. They are numbered event by event.
        players = np.concatenate([games.white_player[rows], games.black_player[rows]])
        stride = int(players.max(initial=0)) + 1
        codes = np.tile(self.event.astype(np.int64), 2) * stride + players
        participants, distinct_codes = pd.factorize(codes, sort=True)
        self.white, self.black = np.split(participants, 2)
        self.event_of_participant, self.player_of_participant = np.divmod(distinct_codes, stride)
        self.pair, _ = group_rows(
            np.minimum(self.white, self.black), np.maximum(self.white, self.black)
        )

    def find_alike_excerpts(self) -> Iterator[list[Excerpt]]:
        """Yields each group of excerpts that have one pattern, with one excerpt to an event."""
        all_patterns = [self._hash_games(np.flatnonzero(mask)) for mask in self._excerpt_masks()]
        keys = np.concatenate([patterns.keys for patterns in all_patterns])
        game_counts = np.concatenate([patterns.game_counts for patterns in all_patterns])
        rows = np.flatnonzero(game_counts >= setting("twins", "fewest_games"))
        _, first_of_each_event = group_rows(keys[rows], rows % self.event_count)
        rows = rows[first_of_each_event]
        groups, _ = group_rows(keys[rows])
        is_shared = np.bincount(groups)[groups] > 1
        for alike_rows in split_by_key(groups[is_shared], rows[is_shared]):
            positions = (divmod(row, self.event_count) for row in alike_rows.tolist())
            yield [self._excerpt(all_patterns[kind], event) for kind, event in positions]

    def _excerpt_masks(self) -> Iterator[Array]:
        """Yields masks of the games. Each leaves out the events of which it would show all."""
        yield np.ones(len(self.event), bool)
        has_forfeits = np.bincount(self.event[self.is_forfeit], minlength=self.event_count) > 0
        yield ~self.is_forfeit & has_forfeits[self.event]

        last_rounds = max_by_group(self.event, self.round, self.event_count)[self.event]
        most_rounds = min(int(last_rounds.max(initial=0)) + 1, setting("twins", "most_rounds"))
        rounds_from_end = last_rounds - self.round
        for position in range(most_rounds):
            yield (rounds_from_end != position) & (last_rounds >= position)
        for missing_count in range(2, setting("twins", "rounds_short") + 1):
            yield rounds_from_end >= missing_count

    def _hash_games(self, rows: Array) -> _Patterns:
        own = np.concatenate([self.white[rows], self.black[rows]])
        opponents = np.concatenate([self.black[rows], self.white[rows]])
        scores = np.concatenate([self.white_score[rows], self.black_score[rows]])
        worth_positions = opponents * (WIN + 1) + scores
        participant_count = len(self.event_of_participant)
        marks = np.ones(participant_count, np.uint64)
        for _ in range(_DEPTH):
            # What each participant is worth to an opponent who scores 0, ½ or 1 against them.
            worths = pd.util.hash_array(np.add.outer(marks, np.arange(WIN + 1, dtype=np.uint64)))
            marks = np.zeros(participant_count, np.uint64)
            np.add.at(marks, own, worths.take(worth_positions))

        participants = np.flatnonzero(marks)
        marks = marks[participants]
        keys = np.zeros(self.event_count, np.uint64)
        np.add.at(keys, self.event_of_participant[participants], pd.util.hash_array(marks))
        event_by_pair = np.full(len(self.pair), NO_ROW)
        event_by_pair[self.pair[rows]] = self.event[rows]
        return _Patterns(
            keys=keys,
            game_counts=np.bincount(self.event[rows], minlength=self.event_count),
            pair_counts=np.bincount(event_by_pair[event_by_pair >= 0], minlength=self.event_count),
            participants=participants,
            marks=marks,
        )

    def _excerpt(self, patterns: _Patterns, event: int) -> Excerpt:
        bounds = self.event_of_participant.searchsorted([event, event + 1])
        first, end = patterns.participants.searchsorted(bounds)
        return Excerpt(
            event=event,
            game_count=int(patterns.game_counts[event]),
            pair_count=int(patterns.pair_counts[event]),
            players=self.player_of_participant[patterns.participants[first:end]],
            marks=patterns.marks[first:end],
        )
