"""An event's performance: the rated opponents' average, plus dp. It changes no rating."""

from processor.engine.first_rating import divide_half_up, dp_for_score
from processor.model.arrays import Array
from processor.model.codes import HUNDREDTHS_PER_POINT, WIN


def performance_rating(
    games: Array, score: Array, opponents_sum: Array, table: tuple[int, ...]
) -> Array:
    """`score` is in half points. Each row must have a game."""
    found: Array = divide_half_up(opponents_sum, games) + dp_for_score(
        divide_half_up(score * HUNDREDTHS_PER_POINT, games * WIN), table
    )
    return found
