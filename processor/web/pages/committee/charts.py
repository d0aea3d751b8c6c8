"""Works out where a chart's bars, intervals and labels go, in the units of its SVG picture."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from processor.model.committee.document import Chart, Label

_WIDTH = 640
_HEIGHT = 200
_LEFT = 48
_TOP = 10
_BOTTOM = _HEIGHT - 24
_MOST_LABELS = 12
_WIDEST_BAR = 60
_FILLED_SHARE = 0.7  # Bars take this much of a label's room.


class Bar(NamedTuple):
    series: int
    label: Label
    value: float
    x: float
    y: float
    width: float
    height: float
    # These are the heights of the two ends of its interval, if it has one.
    interval: tuple[float, ...]


@dataclass(frozen=True)
class Drawing:
    bars: list[Bar]
    grid_lines: list[tuple[float, float]]  # Each has its value and its height.
    labels: list[tuple[Label, float]]  # Each has the place of its middle.
    width: int = _WIDTH
    height: int = _HEIGHT
    left: int = _LEFT


def draw_chart(chart: Chart) -> Drawing:
    grid = chart.grid

    def height_of(value: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (value - grid[0]) / (grid[-1] - grid[0]), 1)

    room = (_WIDTH - _LEFT) / len(chart.labels)
    middles = [_LEFT + room * (position + 0.5) for position in range(len(chart.labels))]
    bar_width = min(room * _FILLED_SHARE / len(chart.series), _WIDEST_BAR)
    bars = []
    for number, series in enumerate(chart.series):
        offset = bar_width * (number - len(chart.series) / 2)
        for position, value in enumerate(series.values):
            if value is None:
                continue
            top, bottom = sorted([height_of(value), height_of(0)])
            ends = (series.lows[position], series.highs[position]) if series.lows else ()
            bars.append(
                Bar(
                    series=number,
                    label=chart.labels[position],
                    value=value,
                    x=round(middles[position] + offset, 1),
                    y=top,
                    width=round(bar_width, 1),
                    height=round(bottom - top, 1),
                    interval=tuple(height_of(end or 0) for end in ends),
                )
            )
    stride = math.ceil(len(chart.labels) / _MOST_LABELS)
    labels = list(zip(chart.labels, middles, strict=True))[::stride]
    return Drawing(bars, [(value, height_of(value)) for value in grid], labels)
