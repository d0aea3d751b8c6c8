"""What lies in a federation's folder and would be passed over, and what is missing from it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from processor.archive.federation.month_folder import files_in
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.loose_files import LooseFile, LooseKind, inspect_contents
from processor.model.federation import FolderStatus
from processor.model.locations import NOWHERE, Location
from processor.model.months import Month
from processor.model.problems import Problem, Refusal, Remedy, RemedyKind, Severity
from processor.resolve.period import is_a_year_old
from processor.resources import setting
from processor.text.names.folding import folded_words
from processor.text.vocabulary import load_vocabulary


def find_folder_problems(federation: Federation) -> list[Problem]:
    """Returns what stops the next list as errors, and the rest as warnings.

    A problem's `period` is the list that it probably belongs to.
    """
    problems = [
        *find_missing_months(federation),
        *_far_months(federation),
        *_early_months(federation),
    ]
    with suppress(Refusal):  # a faulty register, which is told of when a list is made
        strays = [
            loose for loose in federation.loose_files() if not federation.is_opening_list(loose)
        ]
        problems += filter(None, (_stray(federation, loose) for loose in strays))
        if ids := federation.no_longer_hidden_ids():
            remedies = Remedy(RemedyKind.KEEP_HIDDEN), Remedy(RemedyKind.SHOW)
            problems.append(
                Problem(
                    Severity.WARNING, "no-longer-hidden", NOWHERE, {"ids": ids}, remedies=remedies
                )
            )
    return _with_renamed_months(problems)


def _with_renamed_months(problems: list[Problem]) -> list[Problem]:
    """A month that is gone, and a folder with nearly its name, are one slip with one way out."""
    gone = {problem.period for problem in problems if problem.code == "month-gone"}
    renamed = [each for each in problems if each.code == "month-misnamed" and each.period in gone]
    explained = {problem.period for problem in renamed}
    return [
        replace(
            problem, code="month-renamed", severity=Severity.ERROR, remedies=problem.remedies[:1]
        )
        if problem in renamed
        else problem
        for problem in problems
        if not (problem.code == "month-gone" and problem.period in explained)
    ]


def problems_for_cli(status: FolderStatus) -> list[Problem]:
    """With no list to make, what belongs to a published list, or to none that can be named, stops nothing."""

    def stops(problem: Problem) -> bool:
        is_unpublished = (
            problem.period is not None and problem.period not in status.published_months
        )
        return (
            bool(status.open_months)
            or is_unpublished
            or problem.code in ("month-gone", "month-renamed")
        )

    return [
        problem if stops(problem) else replace(problem, severity=Severity.WARNING)
        for problem in status.problems
    ]


def find_missing_months(federation: Federation) -> Iterator[Problem]:
    """A month without a folder had no events, unless its record says that it had."""
    folder = federation.folder
    first_folder = min(folder.months_with_folders(), default=None)
    for month in folder.published_months():
        record = None if folder.month_dir(month).is_dir() else federation.month_record(month)
        if record and record.files:
            remedies = [Remedy(RemedyKind.EMPTY_MONTH, month=month)]
            if first_folder and month < first_folder:
                remedies.append(Remedy(RemedyKind.START_AFTER, month=first_folder.previous))
            details = {"month": month, "folder": str(month), "files": list(record.files)}
            yield Problem(
                Severity.ERROR,
                "month-gone",
                Location(str(month)),
                details,
                remedies=tuple(remedies),
                period=month,
            )


def _far_months(federation: Federation) -> Iterator[Problem]:
    """A mistyped year is caught before the many empty lists that would lead up to it are made."""
    folder = federation.folder
    published = folder.published_months()
    for before, month in pairwise(sorted({*folder.months_with_folders(), *published})):
        if month in published or month - before <= setting("plausible", "stale_months"):
            continue
        # An empty folder just before another is how the officer says that the gap is real.
        if not files_in(folder.month_dir(month)) and folder.month_dir(month.next).is_dir():
            continue
        last_day = inspect_contents(folder.month_dir(month), federation.reading_options).last_day
        if last_day and not is_a_year_old(last_day, month):
            continue
        wanted = Month.from_date(last_day).next if last_day else before.next
        remedies = (
            Remedy(RemedyKind.MOVE, str(month), wanted),
            Remedy(RemedyKind.EMPTY_MONTH, month=month.previous),
        )
        details = {"month": month, "before": before, "count": month - before - 1, "wanted": wanted}
        yield Problem(
            Severity.ERROR,
            "month-far-ahead",
            Location(str(month)),
            details,
            remedies=remedies,
            period=month,
        )


def _early_months(federation: Federation) -> Iterator[Problem]:
    """A year mistyped the other way would make a new first month, before the opening list."""
    folder = federation.folder
    published = folder.published_months()
    for month in [
        month for month in folder.months_with_folders() if published and month < published[0]
    ]:
        last_day = inspect_contents(folder.month_dir(month), federation.reading_options).last_day
        if last_day and Month.from_date(last_day) > month:
            yield _misnamed(str(month), Month.from_date(last_day).next)


def _misnamed(name: str, month: Month) -> Problem:
    remedies = Remedy(RemedyKind.MOVE, name, month), Remedy(RemedyKind.SET_ASIDE, name)
    details = {"month": month, "folder": str(month)}
    return Problem(
        Severity.ERROR, "month-misnamed", Location(name), details, remedies=remedies, period=month
    )


def _stray(federation: Federation, loose: LooseFile) -> Problem | None:
    path = loose.path
    where = Location(path.name)
    set_aside = Remedy(RemedyKind.SET_ASIDE, path.name)
    published = federation.folder.published_months()
    if path.is_dir() and not files_in(path):
        return None
    if path.is_dir() and loose.kind is LooseKind.OTHER and (month := _month_meant(path.name)):
        problem = _misnamed(path.name, month)
        return replace(problem, severity=Severity.WARNING) if month in published else problem
    held = (
        None
        if loose.kind is LooseKind.REPORT
        else inspect_contents(path, federation.reading_options)
    )
    if not (held and held.has_games_or_answers):
        return Problem(Severity.WARNING, "replay-passed-over", where, {}, remedies=(set_aside,))
    dated = Month.from_date(held.last_day).next if held.last_day else None
    following = (
        published[-1].next
        if published
        else min(federation.folder.months(), default=Month.after_today())
    )
    wanted = max(dated or following, following)
    remedies = Remedy(RemedyKind.MOVE, path.name, wanted), set_aside
    return Problem(
        Severity.ERROR,
        "loose-event",
        where,
        {"folder": str(wanted)},
        remedies=remedies,
        period=dated,
    )


def _month_meant(name: str) -> Month | None:
    """Reads names such as `2026-2`, `02.2026`, `202602` and `Şubat 2026`."""
    words = re.findall(
        r"\d+|[^\W\d]+", " ".join(folded_words(re.sub(r"^(20\d\d)(\d\d)$", r"\1 \2", name)))
    )
    for one, other in pairwise(words):
        for year, month in ((one, other), (other, one)):
            number = (
                int(month)
                if re.fullmatch(r"[0-9]{1,2}", month)
                else load_vocabulary().month_number(month)
            )
            if found := Month.parse(f"{year}-{number:02}"):
                return found
    return None
