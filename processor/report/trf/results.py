"""Spells each player's results as TRF does, keeping the signs that the event's own file used."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from processor.model.arrays import NO_ROW
from processor.model.codes import LOSS, PLAYED, WIN, GameStatus
from processor.model.report.trf import TrfGame
from processor.model.report.trf_extras import SCORING_LETTER_BY_SIGN, TrfScoring
from processor.model.resolved import Games

NO_OPPONENT = 0
# Each tuple is indexed by the player's half points: a loss, a draw and a win. A text has all the
# signs that say so, with the usual one first.
_SIGNS_BY_STATUS = {
    PLAYED: ("0", "=", "1"),
    GameStatus.FORFEIT: ("-", "-", "+"),
    GameStatus.NOT_RATED: ("L", "D", "W"),
    GameStatus.BYE: ("Z-0L", "H=D", "FU+1W"),
    GameStatus.UNFINISHED: (" X?", " X?", " X?"),
}
_ALLOCATED_BYE = "U"
_WIN_BY_FORFEIT = "+"


class _Side(NamedTuple):
    opponent: int = NO_OPPONENT
    is_white: bool | None = None
    score: int = LOSS
    status: GameStatus = GameStatus.BYE

    @property
    def signs(self) -> str:
        return _SIGNS_BY_STATUS[self.status][self.score]


@dataclass(frozen=True)
class Results:
    games_by_number: dict[int, list[TrfGame]]  # The key is the player's starting rank.
    are_as_written: bool  # Every result is the one that the event's own TRF file has.

    def points(self, number: int, scoring: TrfScoring) -> Decimal:
        signs = (game.sign for game in self.games_by_number[number])
        letters = (SCORING_LETTER_BY_SIGN[sign] for sign in signs if sign.strip())
        return sum((scoring[letter] for letter in letters), Decimal(0))


def spell_results(
    games: Games,
    number_by_round: dict[str, int],
    round_numbers: Sequence[int],
    number_by_player: dict[int, int],
    written_signs_by_number: dict[int, str],
    is_team_event: bool,
) -> Results:
    """Returns a result for each player in each of `round_numbers`."""
    sides = _arrange_sides(games, number_by_round, number_by_player)
    games_by_number: dict[int, list[TrfGame]] = {number: [] for number in written_signs_by_number}
    are_as_written = True
    for round_number in round_numbers:
        round_sides = {
            number: sides.get((number, round_number), _Side()) for number in games_by_number
        }
        winner_count = sum(_is_full_bye(side) for side in round_sides.values())
        for number, side in round_sides.items():
            written_sign = written_signs_by_number[number][round_number - 1 : round_number]
            sign = written_sign.replace("½", "=").strip()
            if not sign or sign not in side.signs:
                are_as_written &= not sign and side == _Side()
                sign = _usual_sign(side, winner_count, is_team_event)
            games_by_number[number].append(TrfGame(side.opponent, side.is_white, sign))
    return Results(games_by_number, are_as_written)


def _is_full_bye(side: _Side) -> bool:
    return side.opponent == NO_OPPONENT and side.score == WIN


def _usual_sign(side: _Side, full_bye_count: int, is_team_event: bool) -> str:
    """A round has at most one allocated bye. In a team's match, the other board was empty."""
    if _is_full_bye(side) and is_team_event:
        return _WIN_BY_FORFEIT
    if _is_full_bye(side) and full_bye_count == 1:
        return _ALLOCATED_BYE
    return side.signs[0]


def _arrange_sides(
    games: Games, number_by_round: dict[str, int], number_by_player: dict[int, int]
) -> dict[tuple[int, int], _Side]:
    """Returns the sides of the games, by the player's starting rank and the round."""
    sides: dict[tuple[int, int], _Side] = {}
    for game in np.flatnonzero(games.round != "").tolist() if number_by_round else ():
        round_number = number_by_round[games.round[game]]
        white = number_by_player[games.white_player[game]]
        white_score = int(games.white_score[game])
        if games.black_player[game] == NO_ROW:
            # A bye never replaces what the player already has in that round.
            sides.setdefault((white, round_number), _Side(score=white_score))
            continue
        black = number_by_player[games.black_player[game]]
        status = GameStatus(games.status[game])
        has_colours = games.has_colours[game]
        sides[white, round_number] = _Side(
            black, True if has_colours else None, white_score, status
        )
        sides[black, round_number] = _Side(
            white, False if has_colours else None, int(games.black_score[game]), status
        )
    return sides
