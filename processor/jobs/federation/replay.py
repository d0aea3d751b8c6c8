"""The `replay` job, which makes a federation's months in order, each from the report before it."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from processor.jobs.federation.accounting import find_missing_months, problems_for_cli
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.status import folder_status
from processor.jobs.replaying.replayer import Replayer
from processor.jobs.replaying.results import (
    UNCHANGED_STATES,
    ReplayMode,
    ReplayResult,
)
from processor.jobs.same_report import ReportState
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.options import Options
from processor.model.problems import Problem, Problems, refusal
from processor.model.report.month import MonthReport
from processor.writers.atomic import folder_lock


def replay_folder(
    path: Path, options: Options, start: Month | None = None, may_replace: bool = False
) -> ReplayResult:
    """Checks a folder, and makes its months from `start`, or from the first, to the last."""
    federation = Federation.at(path, options)
    with folder_lock(path):
        warnings = check_folder(federation)
        status_before = folder_status(federation)
        months = federation.folder.months()
        if start and start not in months:
            raise refusal("no-month-folders", Location(str(path)), month=start)
        mode = ReplayMode.REPLACE if may_replace else ReplayMode.ADD
        result = replay(federation, start or months[0], months[-1], mode)
        return replace(result, warnings=warnings, status_before=status_before)


def check_folder(federation: Federation) -> list[Problem]:
    """Refuses a folder in which something is not accounted for. Returns the warnings about it."""
    problems = Problems(problems_for_cli(folder_status(federation)))
    if not federation.folder.months():
        problems.error("no-month-folders", Location(str(federation.folder.path)), month="2026-01")
    problems.stop_on_errors()
    return problems.items


def replay(
    federation: Federation,
    start: Month,
    end: Month,
    mode: ReplayMode,
    extra_files: dict[Path, bytes] | None = None,
    inspect: Callable[[MonthReport], None] | None = None,
) -> ReplayResult:
    """Makes the months from `start` to `end`, and publishes them if the mode allows it.

    Every report is first made in a temporary folder, so that a failure in any month leaves all the
    published ones as they are. `extra_files` are written together with the reports. `inspect` is
    shown each month as it is made, and again if a later month corrects it.
    """
    federation = federation.fresh_copy()
    with folder_lock(federation.folder.path), tempfile.TemporaryDirectory() as scratch:
        Problems(list(find_missing_months(federation))).stop_on_errors()
        replayer = Replayer(federation, Path(scratch), inspect)
        months = replayer.make_months(start, end)
        are_rules_named = federation.options.rules or federation.settings.rules
        result = ReplayResult(
            months,
            is_published=False,
            rules_file=None if are_rules_named else federation.rules_file,
            amendments=replayer.amendments(),
        )
        would_replace = any(
            month.state not in (*UNCHANGED_STATES, ReportState.NEW) for month in months
        )
        if mode is ReplayMode.DRY_RUN or (would_replace and mode is ReplayMode.ADD):
            return result
        backup_folder = replayer.publish(months, mode, extra_files or {})
        return replace(result, is_published=True, backup_folder=backup_folder)
