"""What the officer changes in one copy of a game holds for its other copies too."""

from dataclasses import replace
from itertools import permutations

import numpy as np

from processor.model.arrays import NO_ROW
from processor.model.codes import PLAYED, GameStatus
from processor.model.resolved import Games


class HandChanges:
    """The month's games while repeats are settled. Its columns may be changed in place."""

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
        self._copies: dict[int, set[int]] = {}  # by row: all the rows that are that game

    def link_copies(self, one: int, other: int) -> None:
        """Takes two rows for one game. If several of its copies' results were set by hand, the last answer holds."""
        rows = self._copies.get(one, {one}) | self._copies.get(other, {other})
        self._copies |= dict.fromkeys(rows, rows)
        for source, target in permutations(sorted(rows), 2):
            if self.games.file[source] != self.games.file[target]:
                self.games.duplicate_row[source] = target
            if self.games.result_override[source] > self.games.result_override[target]:
                self._copy_result(source, target)
            if (
                self.games.is_left_out_by_hand[source]
                and self.games.status[target] < GameStatus.EXCLUDED
            ):
                self.games.status[target] = GameStatus.EXCLUDED
                self.games.reason[target] = self.games.reason[source]
                self.games.is_left_out_by_hand[target] = True

    def _copy_result(self, source: int, target: int) -> None:
        games = self.games
        scores = [games.white_score[source], games.black_score[source]]
        if games.white_player[source] != games.white_player[target]:
            scores.reverse()
        games.white_score[target] = scores[0]
        games.black_score[target] = scores[1]
        games.result_override[target] = games.result_override[source]
        if games.status[target] < GameStatus.EXCLUDED:
            games.status[target] = PLAYED
