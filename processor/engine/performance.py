"""An event's performance: the rated opponents' average, plus dp. It changes no rating."""

from processor.engine.first import dp_of, half_up
from processor.model.arrays import Array
from processor.model.codes import POINT, WIN


def performance(games: Array, score: Array, opponents_sum: Array, table: tuple[int, ...]) -> Array:
    """`score` is in half points. Each row must have a game."""
    found: Array = half_up(opponents_sum, games) + dp_of(half_up(score * POINT, games * WIN), table)
    return found
