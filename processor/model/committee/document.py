"""A report as headings, sentences, charts and tables, in no language.

The terminal, the app and the workbook each show the same document.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

from processor.model.phrase import Phrase
from processor.model.problems import Problem
from processor.model.report.fields import ReportColumn, ReportTable

_MOST_GRID_STEPS = 5

Label = Phrase | str
# A figure is None where there is nothing to draw.
Figures = Sequence[float | None]


@dataclass(frozen=True)
class Series:
    """A bar for each of a chart's labels, perhaps with the two ends of its interval."""

    name: Label
    values: Figures
    lows: Figures = ()
    highs: Figures = ()


@dataclass(frozen=True)
class Chart:
    title: Phrase
    labels: Sequence[Label]
    series: list[Series]

    @property
    def grid(self) -> range:
        """Returns round, evenly spaced values that take in zero, every bar and every interval."""
        figures = [
            figure
            for series in self.series
            for figure in (0, *series.values, *series.lows, *series.highs)
            if figure is not None
        ]
        least_step = (max(figures) - min(figures)) / _MOST_GRID_STEPS
        steps = (factor * 10**power for power in count() for factor in (1, 2, 5))
        step: int = next(step for step in steps if step >= least_step)
        first = math.floor(min(figures) / step)
        last = max(math.ceil(max(figures) / step), first + 1)
        return range(first * step, last * step + 1, step)


@dataclass(frozen=True)
class Listing:
    """Some columns of a table. A text cell may hold a Phrase."""

    table: ReportTable
    columns: Sequence[ReportColumn]


@dataclass(frozen=True)
class Section:
    heading: Phrase
    sentences: list[Phrase] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    listing: Listing | None = None
    begins_with_verdict: bool = False  # Its first sentence stands out.


@dataclass(frozen=True)
class Part:
    """The sections about one rating type."""

    heading: Phrase
    sections: list[Section]


@dataclass(frozen=True)
class Document:
    title: Phrase
    file_stem: str
    sentences: list[Phrase]
    parts: list[Part]
    # These are the whole tables, which become sheets and CSV files.
    tables: list[ReportTable]
    federation_name: str = ""
    warnings: list[Problem] = field(default_factory=list)
    # These are never printed or saved with the report.
    officers_warnings: list[Problem] = field(default_factory=list)
