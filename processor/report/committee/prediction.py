"""Says which of two sets of rules predicted the same games better."""

from collections.abc import Sequence

import numpy as np

from processor.model.arrays import NO_ROW, Array, factorize, group_rows, ranks_within_groups
from processor.model.codes import RATING_TYPES, GameStatus
from processor.model.committee.health import Prediction
from processor.model.report.tables import GamesTable
from processor.model.table import TEXT, Column, Table, Unit
from processor.report.committee.intervals import estimate_mean
from processor.resources import setting

_MILLIONTHS = 1_000_000
_SQUARED_POINTS = Unit("points squared", float, 0.0)


class PairedErrors(Table):
    """Each row is a game that counts under both rules, with its squared surplus under each."""

    type: Column = Column(TEXT)
    id: Column = Column(TEXT)
    opponent_id: Column = Column(TEXT)
    old_error: Column = Column(_SQUARED_POINTS)
    new_error: Column = Column(_SQUARED_POINTS)


def pair_errors(old_games: GamesTable, new_games: GamesTable) -> PairedErrors:
    """Matches one month's games as they were published with the same games under new rules."""
    games = GamesTable.concat([old_games, new_games])
    is_new = np.arange(len(games)) >= len(old_games)
    meetings, _ = group_rows(games.type, games.event, games.round, games.id, games.opponent_id)
    # Two players may meet several times in an event that has no rounds.
    repeats = ranks_within_groups(meetings, is_new)
    sides, _ = group_rows(meetings, repeats)
    is_counted = games.status == GameStatus.COUNTED.code
    new_row_by_side = np.full(len(games), NO_ROW)
    new_row_by_side[sides[is_counted & is_new]] = np.flatnonzero(is_counted & is_new)
    old_rows = np.flatnonzero(is_counted & ~is_new & (new_row_by_side[sides] != NO_ROW))
    old_rows = old_rows[_select_one_side(games.rows(old_rows))]
    errors = (games.score - games.expected) ** 2
    return PairedErrors(
        type=games.type[old_rows],
        id=games.id[old_rows],
        opponent_id=games.opponent_id[old_rows],
        old_error=errors[old_rows],
        new_error=errors[new_row_by_side[sides[old_rows]]],
    )


def _select_one_side(sides: GamesTable) -> Array:
    """Marks one side of each game. A game against a guest has only one to begin with."""
    is_first = sides.id < sides.opponent_id
    first_ids = np.where(is_first, sides.id, sides.opponent_id)
    second_ids = np.where(is_first, sides.opponent_id, sides.id)
    meetings, first_rows = group_rows(sides.type, sides.event, sides.round, first_ids, second_ids)
    is_selected: Array = is_first == is_first[first_rows][meetings]
    return is_selected


def compare_predictions(months: Sequence[PairedErrors]) -> dict[str, Prediction]:
    """Returns the comparison for each rating type that has a game to compare."""
    errors = PairedErrors.concat(months)
    return {
        rating_type: _compare(errors.rows(errors.type == rating_type))
        for rating_type in RATING_TYPES
        if (errors.type == rating_type).any()
    }


def _compare(errors: PairedErrors) -> Prediction:
    people, _ = factorize(np.concatenate([errors.id, errors.opponent_id]))
    players, opponents = np.split(people, 2)
    differences = errors.new_error - errors.old_error
    tolerance = setting("health", "same_error_millionths") / _MILLIONTHS
    return Prediction(
        old_error=float(errors.old_error.mean()),
        difference=estimate_mean(differences, players, opponents, tolerance=tolerance),
        is_identical=not differences.any(),
    )
