"""What the officer changes in one copy of a game holds for its other copies too."""

from dataclasses import replace
from itertools import permutations

import numpy as np

from processor.model.arrays import NOBODY
from processor.model.codes import PLAYED, GameStatus
from processor.model.resolved import Games


class HandChanges:
    """The month's games while repeats are settled. Its columns may be changed in place."""

    def __init__(self, games: Games) -> None:
        self.games = replace(
            games,
            status=games.status.copy(),
            reason=games.reason.copy(),
            seen=games.seen.copy(),
            white_score=games.white_score.copy(),
            black_score=games.black_score.copy(),
            hand_result=games.hand_result.copy(),
            hand_left_out=games.hand_left_out.copy(),
            copy=np.full(len(games), NOBODY),
        )
        self._copies: dict[int, set[int]] = {}  # by row: all the rows that are that game

    def share(self, one: int, other: int) -> None:
        """Takes two rows for one game. If several of its copies' results were set by hand, the last answer holds."""
        rows = self._copies.get(one, {one}) | self._copies.get(other, {other})
        self._copies |= dict.fromkeys(rows, rows)
        for source, target in permutations(sorted(rows), 2):
            if self.games.file[source] != self.games.file[target]:
                self.games.copy[source] = target
            if self.games.hand_result[source] > self.games.hand_result[target]:
                self._copy_result(source, target)
            if self.games.hand_left_out[source] and self.games.status[target] < GameStatus.EXCLUDED:
                self.games.status[target] = GameStatus.EXCLUDED
                self.games.reason[target] = self.games.reason[source]
                self.games.hand_left_out[target] = True

    def _copy_result(self, source: int, target: int) -> None:
        games = self.games
        scores = [games.white_score[source], games.black_score[source]]
        if games.white_player[source] != games.white_player[target]:
            scores.reverse()
        games.white_score[target] = scores[0]
        games.black_score[target] = scores[1]
        games.hand_result[target] = games.hand_result[source]
        if games.status[target] < GameStatus.EXCLUDED:
            games.status[target] = PLAYED
