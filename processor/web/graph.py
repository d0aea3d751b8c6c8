"""Where the points of a rating graph go."""

import math
from dataclasses import dataclass
from itertools import groupby

from processor.model.months import Month

WIDTH, HEIGHT = 720, 240
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 40, 16, 32
_STEPS, _MOST_LINES, _MOST_MONTHS = (10, 20, 50, 100, 200, 500, 1000), 5, 6


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    month: Month
    rating: int


@dataclass(frozen=True)
class Graph:
    lines: dict[str, list[list[Point]]]  # by type; a line breaks where the player was unrated
    levels: dict[int, float]  # each rating's y
    months: dict[Month, float]  # and each month's x
    width: int = WIDTH
    height: int = HEIGHT
    left: int = _LEFT


def rating_graph(ratings: dict[str, dict[Month, int]]) -> Graph | None:
    rated = [(month, rating) for own in ratings.values() for month, rating in own.items() if rating]
    if not rated:
        return None
    (first, last), (low, high) = ((min(values), max(values)) for values in zip(*rated, strict=True))
    step = next((own for own in _STEPS if high - low <= own * (_MOST_LINES - 1)), _STEPS[-1])
    bottom, top = (low - 1) // step * step, math.ceil((high + 1) / step) * step

    def x_of(month: int) -> float:
        share = float((month - first) / (last - first)) if last > first else 0.5
        return round(_LEFT + _RIGHT + share * (WIDTH - _LEFT - 2 * _RIGHT), 1)

    def y_of(rating: int) -> float:
        return round(_TOP + float((top - rating) / (top - bottom)) * (HEIGHT - _TOP - _BOTTOM), 1)

    lines = {
        kind: [
            [Point(x_of(month), y_of(rating), month, rating) for month, rating in run]
            for is_rated, run in groupby(own.items(), key=lambda item: item[1] > 0)
            if is_rated
        ]
        for kind, own in ratings.items()
        if any(own.values())
    }
    months = range(last, first - 1, -math.ceil((last - first + 1) / _MOST_MONTHS))
    return Graph(
        lines, {own: y_of(own) for own in range(bottom, top + 1, step)}, {Month(own): x_of(own) for own in months}
    )
