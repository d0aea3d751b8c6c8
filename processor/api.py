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
    """The input has errors, or the output cannot be written.

    `problems` has the columns of `problems.csv`.
    """

    def __init__(self, message: str, problems: pd.DataFrame) -> None:
        super().__init__(message)
        self.problems = problems


def _to_rating_error(refusal: Refusal, say: Language) -> RatingError:
    lines = [
        problem_line(problem, say)
        for problem in condense_problems(refusal.problems)
        if problem.is_error
    ]
    return RatingError("\n".join(lines), problems_frame(refusal.problems, say))


class Report:
    """A rated period, as given by `rate`."""

    def __init__(self, report: MonthReport, say: Language) -> None:
        self._report = report
        self._say = say

    @property
    def period(self) -> str:
        """The list's month, such as `2026-01`."""
        return str(self._report.period)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Copies of the report's tables, with the columns of the CSV files.

        The keys are list, changes, first_ratings, pending, games, events and problems.
        """
        return public_tables(self._report, self._say)

    def write(self, workbook: PathLike | None = None, *, csv: PathLike | None = None) -> None:
        """Writes the report workbook, the CSV folder, or both."""
        try:
            write_report(self._report, self._say, workbook=_to_path(workbook), folder=_to_path(csv))
        except Refusal as refusal:
            raise _to_rating_error(refusal, self._say) from None


def _to_path(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path)


def _to_sources(inputs: Input | Sequence[Input]) -> list[InputSource]:
    if isinstance(inputs, str | os.PathLike | pd.DataFrame):
        inputs = [inputs]
    return [source if isinstance(source, pd.DataFrame) else Path(source) for source in inputs]


def _to_list_arguments(
    lists: Input | Sequence[Input] | Mapping[str, Input | Sequence[Input]],
) -> list[ListArgument]:
    if not isinstance(lists, Mapping):
        return [ListArgument(source) for source in _to_sources(lists)]
    return [
        ListArgument(source, _parse_month(month))
        for month, inputs in lists.items()
        for source in _to_sources(inputs)
    ]


def _parse_month(text: str) -> Month:
    month = Month.parse(text)
    if not month:
        raise ValueError(f"{text!r} is not a month such as '2026-01'")
    return month


def _check_choice(value: str | None, choices: Sequence[str]) -> None:
    if value is not None and value not in choices:
        raise ValueError(f"{value!r} is not one of {', '.join(choices)}")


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
    lessons: PathLike | None = None,
    encoding: str | None = None,
    lang: str = "en",
) -> Report:
    """Rates a period as `rating-processor rate` does, and writes nothing.

    An input is a path, or a DataFrame in one of the documented layouts. `lists` may map months to
    lists. Raises RatingError if the input has errors, and ValueError for an argument that cannot
    be right.
    """
    for rating_type in (type, *start_lists):
        _check_choice(rating_type, RATING_TYPES)
    _check_choice(unlisted, tuple(UnlistedPolicy))
    _check_choice(lang, language_codes())
    list_arguments = _to_list_arguments(lists)
    options = Options(
        events=_to_sources(events),
        lists=list_arguments,
        decisions=_to_sources(decisions),
        period=_parse_month(period) if period else None,
        type=type,
        start_lists=start_lists,
        unlisted=unlisted,
        federation=federation,
        skip_invalid=skip_invalid,
        allow_gap=allow_gap,
        rules=_to_path(rules),
        vocabulary=_to_path(vocabulary),
        lessons=_to_path(lessons),
        encoding=encoding,
        lang=lang,
    )
    say = Language(lang)
    try:
        return Report(rate_month(options), say)
    except Refusal as refusal:
        raise _to_rating_error(refusal, say) from None
