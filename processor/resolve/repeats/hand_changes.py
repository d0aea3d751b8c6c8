"""Makes what the officer changes in one copy of a game hold for its other copies too."""

from dataclasses import replace
from itertools import permutations

import numpy as np

from processor.model.arrays import NO_ROW
from processor.model.codes import PLAYED, SET_ASIDE_STATUSES, GameStatus
from processor.model.resolved import Games


class HandChanges:
    """Holds the month's games while repeats are settled.

    The columns that settling touches are copies, and may be changed in place.
    """

    def __init__(self, games: Games) -> None:
        self.games = replace(
            games,
            status=games.status.copy(),
            reason=games.reason.copy(),
            is_in_other_submission=games.is_in_other_submission.copy(),
            white_score=games.white_score.copy(),
            black_score=games.black_score.copy(),
            result_override=games.result_override.copy(),
            is_left_out_by_hand=games.is_left_out_by_hand.copy(),
            duplicate_row=np.full(len(games), NO_ROW),
        )
        # For each linked row, this has all the rows that are that game, the row itself included.
        self._copies_by_row: dict[int, set[int]] = {}

    def link_copies(self, row: int, copy_row: int) -> None:
        """Takes two rows for one game, and shares the officer's changes among all its copies.

        If the results of several copies were set by hand, the latest decision holds.
        """
        games = self.games
        rows = self._copies_of(row) | self._copies_of(copy_row)
        self._copies_by_row |= dict.fromkeys(rows, rows)
        for source, target in permutations(sorted(rows), 2):
            if games.file[source] != games.file[target]:
                games.duplicate_row[source] = target
            if games.result_override[source] > games.result_override[target]:
                self._copy_result(source, target)
            if games.is_left_out_by_hand[source] and not is_set_aside(games, target):
                games.status[target] = GameStatus.EXCLUDED
                games.reason[target] = games.reason[source]
                games.is_left_out_by_hand[target] = True

    def _copies_of(self, row: int) -> set[int]:
        return self._copies_by_row.get(row, {row})

    def _copy_result(self, source: int, target: int) -> None:
        games = self.games
        if games.white_player[source] == games.white_player[target]:
            games.white_score[target] = games.white_score[source]
            games.black_score[target] = games.black_score[source]
        else:
            games.white_score[target] = games.black_score[source]
            games.black_score[target] = games.white_score[source]
        games.result_override[target] = games.result_override[source]
        if not is_set_aside(games, target):
            games.status[target] = PLAYED


def is_set_aside(games: Games, row: int) -> bool:
    """Says whether a game has been excluded, or marked as already rated."""
    return games.status[row] in SET_ASIDE_STATUSES
