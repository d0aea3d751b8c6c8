"""Publishing one month or a correction, just as it was shown; and the files of a published list."""

import tempfile
from pathlib import Path

from processor.archive.published import read_published_list
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.replay import ReplayMode, ReplayResult, replay
from processor.jobs.federation.status import folder_digest, folder_status
from processor.jobs.reading import open_report
from processor.model.months import Month
from processor.model.problems import Problems, refusal
from processor.writers.atomic import folder_lock
from processor.writers.fide_text import write_fide_list


def check_folder_unchanged(federation: Federation, stamp: str) -> None:
    """Refuses unless the folder is still as it was when the officer's page was shown."""
    if stamp != folder_digest(federation.fresh_copy()):
        raise refusal("out-of-date")


def publish_month(federation: Federation, period: Month, stamp: str) -> None:
    folder = federation.folder
    with folder_lock(folder.path):
        if folder.report_path(period).exists():
            return
        check_folder_unchanged(federation, stamp)
        status = folder_status(federation)
        Problems(status.errors).stop_on_errors()
        if any(month < period for month in status.blocking_months):
            raise refusal("correction-first")
        folder.month_dir(period).mkdir(exist_ok=True)
        replay(federation, period, period, ReplayMode.ADD)


def replay_corrections(federation: Federation, stamp: str, mode: ReplayMode) -> ReplayResult:
    """Makes the published lists again, from the first that is stale."""
    with folder_lock(federation.folder.path):
        check_folder_unchanged(federation, stamp)
        return replay_stale_months(federation, mode)


def replay_stale_months(
    federation: Federation, mode: ReplayMode, also: dict[Path, bytes] | None = None
) -> ReplayResult:
    """If none is stale, it makes them all again. `also` are files to be written with the reports."""
    status = folder_status(federation)
    if not status.published_months:
        raise refusal("out-of-date")
    # A report that has been deleted leaves an open month among the published ones.
    unsettled = [
        month
        for month in (*status.stale_months, *status.open_months)
        if month <= status.published_months[-1]
    ]
    return replay(
        federation,
        min(unsettled, default=status.published_months[0]),
        status.published_months[-1],
        mode,
        also,
    )


def export_private_list(federation: Federation, period: Month, suffix: str) -> bytes:
    """The report itself; or as `.txt` the list for arbiters' pairing programs, with every player and year of birth."""
    report = federation.folder.report_path(period)
    if suffix == report.suffix:
        return report.read_bytes()
    with tempfile.TemporaryDirectory() as scratch:
        write_fide_list(
            read_published_list(open_report(report, federation.options)),
            path := Path(scratch, "list.txt"),
        )
        return path.read_bytes()
