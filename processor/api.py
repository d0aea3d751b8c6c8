"""The public Python API: `rate`, and what it gives back."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import pandas as pd

from processor import pipeline
from processor.language import Language
from processor.months import month_text, parse_month
from processor.options import Options, Table
from processor.problems import Refusal, condensed
from processor.resources import languages
from processor.results import Results
from processor.results.findings import problems_table
from processor.rules import TYPES
from processor.writers.outputs import write_outputs

PathLike = str | os.PathLike[str]
Input = PathLike | pd.DataFrame
RatingType = Literal["standard", "rapid", "blitz"]

_PUBLIC = ("list", "changes", "first_ratings", "pending", "games", "events", "problems")


class RatingError(Exception):
    """The input has errors, or the output cannot be written. `problems` has the columns of `problems.csv`."""

    def __init__(self, message: str, problems: pd.DataFrame) -> None:
        super().__init__(message)
        self.problems = problems


def _error(refused: Refusal, say: Language) -> RatingError:
    errors = [problem.line(say) for problem in condensed(refused.problems) if problem.severity == "error"]
    return RatingError("\n".join(errors), problems_table(refused.problems, say))


class Report:
    """A rated period, as given by `rate`."""

    def __init__(self, results: Results) -> None:
        self._results = results

    @property
    def period(self) -> str:
        """The list's month, such as `2026-01`."""
        return month_text(self._results.period)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Copies of list, changes, first_ratings, pending, games, events and problems, with the CSV files' columns."""
        return {name: self._results.tables[name].copy() for name in _PUBLIC}

    def write(self, workbook: PathLike | None = None, *, csv: PathLike | None = None) -> None:
        """Writes the report workbook, the CSV folder, or both."""
        try:
            write_outputs(self._results, _path(workbook), _path(csv))
        except Refusal as refused:
            raise _error(refused, self._results.language) from None


def _path(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path)


def _tables(given: Input | Sequence[Input]) -> list[Table]:
    items = [given] if isinstance(given, str | os.PathLike | pd.DataFrame) else given
    return [item if isinstance(item, pd.DataFrame) else Path(item) for item in items]


def _month(written: str) -> int:
    if not (month := parse_month(written)):
        raise ValueError(f"{written!r} is not a month such as '2026-01'")
    return month


def rate(
    events: Input | Sequence[Input],
    lists: Input | Sequence[Input] | Mapping[str, Input | Sequence[Input]] = (),
    *,
    period: str | None = None,
    type: RatingType | None = None,
    start_lists: Sequence[RatingType] = (),
    unlisted: Literal["guest", "unrated"] | None = None,
    federation: str | None = None,
    decisions: Input | Sequence[Input] = (),
    skip_invalid: bool = False,
    allow_gap: bool = False,
    rules: PathLike | None = None,
    vocabulary: PathLike | None = None,
    encoding: str | None = None,
    lang: str = "en",
) -> Report:
    """Rates a period as `rating-processor rate` does, and writes nothing.

    An input is a path or a DataFrame in one of the documented layouts. `lists` may map months to lists.
    Raises RatingError if the input has errors, and ValueError for an argument that cannot be right.
    """
    for value, allowed in (
        (type, TYPES),
        *((kind, TYPES) for kind in start_lists),
        (unlisted, ("guest", "unrated")),
        (lang, languages()),
    ):
        if value is not None and value not in allowed:
            raise ValueError(f"{value!r} is not one of {', '.join(allowed)}")
    dated = {_month(month): given for month, given in lists.items()} if isinstance(lists, Mapping) else {0: lists}
    options = Options(
        events=_tables(events),
        lists=[(month, table) for month, given in dated.items() for table in _tables(given)],
        decisions=_tables(decisions),
        period=_month(period) if period else 0,
        type=type,
        start_lists=start_lists,
        unlisted=unlisted,
        federation=federation,
        skip_invalid=skip_invalid,
        allow_gap=allow_gap,
        rules=_path(rules),
        vocabulary=_path(vocabulary),
        encoding=encoding,
        lang=lang,
    )
    try:
        return Report(pipeline.rate(options))
    except Refusal as refused:
        raise _error(refused, Language(lang)) from None
