"""The jobs behind `publish` and `withdraw`."""

from dataclasses import dataclass
from pathlib import Path

from processor.archive.federation.build_notes import BuildNotes
from processor.archive.federation.month_folder import MonthFolder
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.replay import check_folder, replay
from processor.jobs.federation.status import folder_status, is_reproducible
from processor.jobs.privacy.audit import FIND_CODES
from processor.jobs.privacy.precautions import check_register, recover_hidden
from processor.jobs.public.folder import PublicFiles, build_public_files
from processor.jobs.public.month import (
    public_list_paths,
)
from processor.jobs.replaying.results import ReplayMode, ReplayResult
from processor.model.federation import FolderStatus
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.problems import Problem, Refusal, refusal
from processor.writers.atomic import folder_lock
from processor.writers.site.bundles import BUNDLE_NAMES


@dataclass(frozen=True)
class PublishResult:
    status_before: FolderStatus
    status_after: FolderStatus
    warnings: list[Problem]  # These are about the folder itself.
    replay_result: ReplayResult | None  # This is None if no month had to be made.
    # This is None if a published list would have changed without permission.
    public_files: PublicFiles | None


def publish_folder(federation: Federation, may_replace: bool) -> PublishResult:
    """Makes the open and the stale months, and then the public files.

    With `may_replace`, the result is the same as if every month had been made from nothing.
    """
    with folder_lock(federation.folder.path):
        recover_hidden(federation)
        try:
            warnings = check_folder(federation)
            status_before = folder_status(federation)
            replay_result = _make_months(federation, status_before, may_replace)
        except Refusal as failure:
            raise Refusal(*failure.problems, *_hide_at_once(federation)) from failure
        public_files = None
        if not replay_result or replay_result.is_published:
            public_files = build_public_files(federation)
        else:
            warnings += _hide_at_once(federation)
        status_after = folder_status(federation)
        return PublishResult(status_before, status_after, warnings, replay_result, public_files)


def _make_months(
    federation: Federation, status: FolderStatus, may_replace: bool
) -> ReplayResult | None:
    if status.published_months:
        check_register(federation)
    months = _months_to_make(federation, status, may_replace)
    if not months:
        return None
    mode = ReplayMode.REPLACE if may_replace else ReplayMode.ADD
    return replay(federation, min(months), federation.folder.months()[-1], mode)


def _hide_at_once(federation: Federation) -> list[Problem]:
    """Takes the newly hidden from the public files, though no month could be made.

    Returns what the officer must be told of that.
    """
    folder = federation.folder
    try:
        has_public_files = folder.published_months() and folder.public_dir.is_dir()
        if has_public_files and federation.hiding.has_new_ids():
            return build_public_files(federation).upload_warnings
    except Refusal as failure:
        # Any other fault has stopped the months too, and is reported for them.
        return [problem for problem in failure.problems if problem.code in FIND_CODES]
    return []


def _months_to_make(federation: Federation, status: FolderStatus, may_replace: bool) -> list[Month]:
    months = [*status.open_months, *status.blocking_months]
    if may_replace:
        months.extend(status.stale_months)
        months.extend(
            month for month in status.published_months if not is_reproducible(federation, month)
        )
    return months


def withdraw_list(federation: Federation, period: Month | None = None) -> tuple[Month, Path]:
    """Takes back the latest list, and returns its month and the path where its report is kept.

    `period` is the list that the officer was looking at, so that a second click does not take back
    another.
    """
    folder = federation.folder
    with folder_lock(folder.path):
        published_months = folder.published_months()
        if not published_months:
            raise refusal("nothing-to-withdraw", Location(str(folder.path)))
        latest_month = published_months[-1]
        if period is not None and period != latest_month:
            raise refusal("out-of-date")

        record = federation.month_record(latest_month)
        backup_path = folder.withdraw(latest_month)
        MonthFolder(folder, latest_month).delete_snapshot()
        if not record or not record.files:
            # A month without events is open only if it has a folder.
            folder.month_dir(latest_month).mkdir(exist_ok=True)

        for path in public_list_paths(folder.public_dir, latest_month):
            path.unlink(missing_ok=True)
        if folder.published_months():
            build_public_files(federation)
        else:
            site_files = ["index.html", *BUNDLE_NAMES]
            BuildNotes(folder).delete_public_files(site_files)
        return latest_month, backup_path
