"""A player's performance in an event. It changes no rating."""

from processor.engine.first_rating import divide_half_up, dp_for_score
from processor.model.arrays import Array
from processor.model.codes import HUNDREDTHS_PER_POINT, WIN


def performance_rating(
    games: Array, score: Array, opponents_sum: Array, dp_table: tuple[int, ...]
) -> Array:
    """Returns the rated opponents' average rating plus dp.

    `score` is in half points. Each row must have at least one game.
    """
    average = divide_half_up(opponents_sum, games)
    p = divide_half_up(score * HUNDREDTHS_PER_POINT, games * WIN)
    performance: Array = average + dp_for_score(p, dp_table)
    return performance
