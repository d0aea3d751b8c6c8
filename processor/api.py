"""The public Python API: `rate`, and what it gives back."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import pandas as pd

from processor.jobs.month import rate_month
from processor.jobs.outputs import problems_frame, public_tables, write_report
from processor.model.codes import RATING_TYPES
from processor.model.months import Month
from processor.model.options import InputSource, ListArgument, Options, UnlistedPolicy
from processor.model.problems import Refusal, condense_problems
from processor.model.report.month import MonthReport
from processor.resources import language_codes
from processor.text.language import Language
from processor.text.wording import problem_line

PathLike = str | os.PathLike[str]
Input = PathLike | pd.DataFrame
RatingType = Literal["standard", "rapid", "blitz"]


class RatingError(Exception):
    """The input has errors, or the output cannot be written. `problems` has the columns of `problems.csv`."""

    def __init__(self, message: str, problems: pd.DataFrame) -> None:
        super().__init__(message)
        self.problems = problems


def _error(refused: Refusal, say: Language) -> RatingError:
    errors = [
        problem_line(problem, say)
        for problem in condense_problems(refused.problems)
        if problem.is_error
    ]
    return RatingError("\n".join(errors), problems_frame(refused.problems, say))


class Report:
    """A rated period, as given by `rate`."""

    def __init__(self, report: MonthReport, say: Language) -> None:
        self._report, self._say = report, say

    @property
    def period(self) -> str:
        """The list's month, such as `2026-01`."""
        return str(self._report.period)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Copies of list, changes, first_ratings, pending, games, events and problems, with the CSV files' columns."""
        return public_tables(self._report, self._say)

    def write(self, workbook: PathLike | None = None, *, csv: PathLike | None = None) -> None:
        """Writes the report workbook, the CSV folder, or both."""
        try:
            write_report(self._report, self._say, workbook=_path(workbook), folder=_path(csv))
        except Refusal as refused:
            raise _error(refused, self._say) from None


def _path(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path)


def _tables(given: Input | Sequence[Input]) -> list[InputSource]:
    items = [given] if isinstance(given, str | os.PathLike | pd.DataFrame) else given
    return [item if isinstance(item, pd.DataFrame) else Path(item) for item in items]


def _month(written: str) -> Month:
    if not (month := Month.parse(written)):
        raise ValueError(f"{written!r} is not a month such as '2026-01'")
    return month


def rate(
    events: Input | Sequence[Input],
    lists: Input | Sequence[Input] | Mapping[str, Input | Sequence[Input]] = (),
    *,
    period: str | None = None,
    type: RatingType | None = None,
    start_lists: Sequence[RatingType] = (),
    unlisted: Literal["rated", "guest", "unrated"] | None = None,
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
        (type, RATING_TYPES),
        *((kind, RATING_TYPES) for kind in start_lists),
        (unlisted, tuple(UnlistedPolicy)),
        (lang, language_codes()),
    ):
        if value is not None and value not in allowed:
            raise ValueError(f"{value!r} is not one of {', '.join(allowed)}")
    if isinstance(lists, Mapping):
        given_lists = [
            ListArgument(own, _month(month))
            for month, given in lists.items()
            for own in _tables(given)
        ]
    else:
        given_lists = [ListArgument(own) for own in _tables(lists)]
    options = Options(
        events=_tables(events),
        lists=given_lists,
        decisions=_tables(decisions),
        period=_month(period) if period else None,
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
        return Report(rate_month(options), Language(lang))
    except Refusal as refused:
        raise _error(refused, Language(lang)) from None
