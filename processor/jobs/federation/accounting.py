"""What lies in a federation's folder and would be passed over, and what is missing from it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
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
        *_find_far_months(federation),
        *_find_early_months(federation),
    ]
    with suppress(Refusal):  # A faulty register is reported when a list is made.
        strays = [file for file in federation.loose_files() if not federation.is_opening_list(file)]
        for stray in strays:
            if problem := _stray_file_problem(federation, stray):
                problems.append(problem)
        if player_ids := federation.hiding.lost_ids():
            problems.append(_no_longer_hidden_problem(player_ids))
    return _combine_renamed_months(problems)


def _no_longer_hidden_problem(player_ids: list[str]) -> Problem:
    details = {"ids": player_ids}
    remedies = (Remedy(RemedyKind.KEEP_HIDDEN), Remedy(RemedyKind.SHOW))
    return Problem(Severity.WARNING, "no-longer-hidden", NOWHERE, details, remedies=remedies)


def _combine_renamed_months(problems: list[Problem]) -> list[Problem]:
    """Reports a missing month and a folder with nearly its name as one mistake, with one remedy."""
    missing_months = {problem.period for problem in problems if problem.code == "month-gone"}
    misnamed_months = {problem.period for problem in problems if problem.code == "month-misnamed"}
    renamed_months = missing_months & misnamed_months
    combined_problems = []
    for problem in problems:
        is_renamed = problem.period in renamed_months
        if is_renamed and problem.code == "month-gone":
            continue
        if is_renamed and problem.code == "month-misnamed":
            move_only = problem.remedies[:1]
            combined_problems.append(
                replace(problem, code="month-renamed", severity=Severity.ERROR, remedies=move_only)
            )
        else:
            combined_problems.append(problem)
    return combined_problems


def problems_for_cli(status: FolderStatus) -> list[Problem]:
    """Returns the folder's problems, with those that need not stop a command made warnings.

    When there is no list to make, a problem stops nothing if it belongs to a published list, or to
    no list that can be named. A missing or renamed month always stops the command.
    """

    def can_stop_command(problem: Problem) -> bool:
        if status.open_months or problem.code in ("month-gone", "month-renamed"):
            return True
        return problem.period is not None and problem.period not in status.published_months

    return [
        problem if can_stop_command(problem) else replace(problem, severity=Severity.WARNING)
        for problem in status.problems
    ]


def find_missing_months(federation: Federation) -> Iterator[Problem]:
    """Yields an error for each published month whose folder is gone.

    A month without a folder had no events, unless its record says that it had.
    """
    folder = federation.folder
    first_with_folder = min(folder.months_with_folders(), default=None)
    for month in folder.published_months():
        if folder.month_dir(month).is_dir():
            continue
        record = federation.month_record(month)
        if not record or not record.files:
            continue
        remedies = [Remedy(RemedyKind.EMPTY_MONTH, month=month)]
        if first_with_folder and month < first_with_folder:
            remedies.append(Remedy(RemedyKind.MAKE_OPENING_LIST, month=first_with_folder.previous))
        yield Problem(
            Severity.ERROR,
            "month-gone",
            Location(str(month)),
            {"month": month, "folder": str(month), "files": list(record.files)},
            remedies=tuple(remedies),
            period=month,
        )


def _find_far_months(federation: Federation) -> Iterator[Problem]:
    """Catches a mistyped year before the many empty lists that would lead up to it are made."""
    folder = federation.folder
    published_months = folder.published_months()
    months = sorted({*folder.months_with_folders(), *published_months})
    for month_before, month in pairwise(months):
        gap = month - month_before
        if month in published_months or gap <= setting("plausible", "mistyped_year_months"):
            continue
        # An empty folder just before another is how the officer says that the gap is real.
        if not files_in(folder.month_dir(month)) and folder.month_dir(month.next).is_dir():
            continue
        contents = inspect_contents(folder.month_dir(month), federation.reading_options)
        last_day = contents.last_day
        if contents.is_placed_by_answers or (last_day and not is_a_year_old(last_day, month)):
            continue
        likely_month = Month.from_date(last_day).next if last_day else month_before.next
        remedies = (
            Remedy(RemedyKind.MOVE, str(month), likely_month),
            Remedy(RemedyKind.EMPTY_MONTH, month=month.previous),
        )
        yield Problem(
            Severity.ERROR,
            "month-far-ahead",
            Location(str(month)),
            {"month": month, "before": month_before, "count": gap - 1, "wanted": likely_month},
            remedies=remedies,
            period=month,
        )


def _find_early_months(federation: Federation) -> Iterator[Problem]:
    """Catches a year typed too early, which would make a first month before the opening list."""
    folder = federation.folder
    published_months = folder.published_months()
    if not published_months:
        return
    early_months = [month for month in folder.months_with_folders() if month < published_months[0]]
    for month in early_months:
        contents = inspect_contents(folder.month_dir(month), federation.reading_options)
        last_day = contents.last_day
        if last_day and Month.from_date(last_day) > month and not contents.is_placed_by_answers:
            yield _misnamed_month_problem(str(month), Month.from_date(last_day).next)


def _misnamed_month_problem(folder_name: str, month: Month) -> Problem:
    return Problem(
        Severity.ERROR,
        "month-misnamed",
        Location(folder_name),
        {"month": month, "folder": str(month)},
        remedies=(
            Remedy(RemedyKind.MOVE, folder_name, month),
            Remedy(RemedyKind.SET_ASIDE, folder_name),
        ),
        period=month,
    )


def _stray_file_problem(federation: Federation, stray: LooseFile) -> Problem | None:
    """Returns the problem with a loose file or folder that is not an opening list."""
    path = stray.path
    if path.is_dir():
        if not files_in(path):
            return None
        if stray.kind is LooseKind.OTHER and (month := _guess_month(path.name)):
            problem = _misnamed_month_problem(path.name, month)
            is_published = month in federation.folder.published_months()
            return replace(problem, severity=Severity.WARNING) if is_published else problem
    remedies = (Remedy(RemedyKind.SET_ASIDE, path.name),)
    location = Location(path.name)
    if stray.kind is LooseKind.REGISTER:
        # Without a register, its corrections would be lost from the next list.
        severity = Severity.WARNING if federation.folder.register_paths() else Severity.ERROR
        details = {"name": f"players{path.suffix}"}
        return Problem(severity, "register-misnamed", location, details, remedies=remedies)
    if stray.kind is not LooseKind.REPORT:
        contents = inspect_contents(path, federation.reading_options)
        if contents.has_games_or_answers:
            return _loose_event_problem(federation, path.name, contents.last_day)
    return Problem(Severity.WARNING, "replay-passed-over", location, {}, remedies=remedies)


def _loose_event_problem(federation: Federation, name: str, last_day: date | None) -> Problem:
    """Offers to move an event to the month that its dates suggest, but not to a published one."""
    month_by_date = Month.from_date(last_day).next if last_day else None
    if published_months := federation.folder.published_months():
        next_period = published_months[-1].next
    else:
        next_period = min(federation.folder.months(), default=Month.after_today())
    destination = max(month_by_date, next_period) if month_by_date else next_period
    return Problem(
        Severity.ERROR,
        "loose-event",
        Location(name),
        {"folder": str(destination)},
        remedies=(Remedy(RemedyKind.MOVE, name, destination), Remedy(RemedyKind.SET_ASIDE, name)),
        period=month_by_date,
    )


def _guess_month(folder_name: str) -> Month | None:
    """Reads names such as `2026-2`, `02.2026`, `202602` and `Şubat 2026`."""
    # This turns `202602` into `2026 02`.
    spaced_name = re.sub(r"^(20\d\d)(\d\d)$", r"\1 \2", folder_name)
    # A word is a run of digits or a run of letters, so that `feb2026` is two words.
    words = re.findall(r"\d+|[^\W\d]+", " ".join(folded_words(spaced_name)))
    for first, second in pairwise(words):
        if month := _parse_year_and_month(first, second) or _parse_year_and_month(second, first):
            return month
    return None


def _parse_year_and_month(year: str, month_word: str) -> Month | None:
    if re.fullmatch(r"[0-9]{1,2}", month_word):
        month_number = int(month_word)
    else:
        month_number = load_vocabulary().month_number(month_word)
    return Month.parse(f"{year}-{month_number:02}")
