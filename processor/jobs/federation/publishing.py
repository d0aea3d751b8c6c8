"""Publishing a month or a correction just as it was shown, and exporting a published list."""

import tempfile
from pathlib import Path

from processor.archive.published import read_published_list
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.replay import replay
from processor.jobs.federation.status import folder_digest, folder_status
from processor.jobs.reading import open_report
from processor.jobs.replaying.results import ReplayMode, ReplayResult
from processor.model.months import Month
from processor.model.problems import Problems, refusal
from processor.writers.atomic import folder_lock
from processor.writers.fide_text import write_fide_list


def check_folder_unchanged(federation: Federation, digest: str) -> None:
    """Refuses unless the folder still has the digest that it had when the page was shown."""
    if digest != folder_digest(federation.fresh_copy()):
        raise refusal("out-of-date")


def publish_month(federation: Federation, period: Month, digest: str) -> None:
    """Publishes an open month. It does nothing if the month is published already."""
    folder = federation.folder
    with folder_lock(folder.path):
        if folder.report_path(period).exists():
            return
        check_folder_unchanged(federation, digest)
        status = folder_status(federation)
        Problems(status.errors).stop_on_errors()
        if period != status.next_period:
            raise refusal("month-not-next", month=period)
        if any(month < period for month in status.blocking_months):
            raise refusal("correction-first")
        folder.month_dir(period).mkdir(exist_ok=True)
        replay(federation, start=period, end=period, mode=ReplayMode.ADD)


def replay_corrections(federation: Federation, digest: str, mode: ReplayMode) -> ReplayResult:
    """Makes the stale lists again, provided that the folder is still as the officer saw it."""
    with folder_lock(federation.folder.path):
        check_folder_unchanged(federation, digest)
        return replay_stale_months(federation, mode)


def replay_stale_months(
    federation: Federation, mode: ReplayMode, extra_files: dict[Path, bytes] | None = None
) -> ReplayResult:
    """Makes the published lists again from the first that is stale, or all of them if none is.

    `extra_files` are written together with the reports.
    """
    status = folder_status(federation)
    if not status.published_months:
        raise refusal("out-of-date")
    end = status.published_months[-1]
    # A report that has been deleted leaves an open month among the published ones.
    unsettled_months = [
        month for month in (*status.stale_months, *status.open_months) if month <= end
    ]
    start = min(unsettled_months, default=status.published_months[0])
    return replay(federation, start, end, mode, extra_files)


def export_private_list(federation: Federation, period: Month, suffix: str) -> bytes:
    """Returns the report itself, or for `.txt` the list for arbiters' pairing programs.

    That list has every player, and every year of birth.
    """
    report_path = federation.folder.report_path(period)
    if suffix == report_path.suffix:
        return report_path.read_bytes()
    with tempfile.TemporaryDirectory() as scratch:
        list_path = Path(scratch, "list.txt")
        rating_list = read_published_list(open_report(report_path, federation.options))
        write_fide_list(rating_list, list_path)
        return list_path.read_bytes()
