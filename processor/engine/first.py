"""Pending games and first ratings (7.1.4, 8.2)."""

import numpy as np
import pandas as pd

from processor.arrays import Array, col, cols, frame, largest, rows_of, total, with_columns
from processor.engine.change import POINT
from processor.rules import Edition
from processor.tables import DRAW, WIN, Status


def _half_up(numerator: Array, denominator: Array) -> Array:
    rounded: Array = (2 * numerator + denominator) // (2 * denominator)
    return rounded


def unexpired(pending: pd.DataFrame, period: int, rules: Edition) -> pd.DataFrame:
    return rows_of(pending, period - col(pending, "period") < rules.first_rating.periods)


def disregard_first_zero(sides: pd.DataFrame, earlier: pd.DataFrame, size: int) -> pd.DataFrame:
    """8.2.1: a zero score in a player's first event is disregarded."""
    status = col(sides, "status").copy()
    has_begun = np.zeros(size, bool)
    has_begun[col(earlier, "player")] = True
    rows = np.flatnonzero((status == Status.PENDING) & ~has_begun[col(sides, "player")])
    player, order, score = (values[rows] for values in cols(sides, "player order score"))
    first = order == -largest(player, -order, size, start=-np.iinfo(np.int32).max)[player]
    scored = total(player[first], score[first], size) > 0
    status[rows[first & ~scored[player]]] = Status.DISREGARDED
    return with_columns(sides, status=status)


def first_ratings(pending: pd.DataFrame, period: int, rules: Edition) -> pd.DataFrame:
    """One row a player with pending or disregarded games: the working, and whether it is published."""
    first = rules.first_rating
    who, group = np.unique(col(pending, "player"), return_inverse=True)
    counts = ~col(pending, "disregarded")
    games, score, opponents, added = (
        total(group, values * counts, len(who))
        for values in (counts, *cols(pending, "score opponent_rating"), col(pending, "period") == period)
    )
    # 8.2.2: hypothetical draws join the games.
    n = np.maximum(games + first.draws, 1)
    ratings = opponents + first.draws * first.draw_rating
    p = _half_up((score + first.draws * DRAW) * POINT, n * WIN)
    # 8.2.3, with table 8.1.1
    dp = np.sign(p - POINT // 2) * np.array(first.dp)[np.abs(p - POINT // 2)]
    performance = _half_up(ratings + dp * n, n)
    rating = np.minimum(performance, first.maximum)
    return frame(
        {
            "player": who,
            "games": games,
            "score": score,
            "opponents_sum": opponents,
            "average": _half_up(ratings * POINT, n),  # for showing only
            "p": p,
            "dp": dp,
            "performance": performance,
            "rating": rating,
            "games_needed": np.maximum(first.games - games, 0),
            "disregarded": total(group, ~counts, len(who)),
            "published": (added > 0) & (games >= first.games) & (rating >= rules.floor.rating),
        }
    )
