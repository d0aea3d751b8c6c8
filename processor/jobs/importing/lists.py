"""Makes the lists of many open months, at one press."""

from processor.jobs.federation.federation import Federation
from processor.jobs.federation.publishing import check_folder_unchanged
from processor.jobs.federation.replay import replay
from processor.jobs.federation.status import folder_status
from processor.jobs.replaying.results import ReplayMode
from processor.model.federation import FolderStatus
from processor.model.months import Month
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problems, refusal
from processor.resources import setting
from processor.writers.atomic import folder_lock


def possible_last_lists(status: FolderStatus) -> list[Month]:
    """Returns the lists at which the making may end. None is of a month that is still running."""
    if not status.open_months:
        return []
    return list(map(Month, range(status.open_months[0], Month.after_today())))


def needs_correction(status: FolderStatus) -> bool:
    """Says whether a published list must be made again, say since an older month was added."""
    months = [*status.published_months, *status.open_months]
    return bool(status.blocking_months) or months != sorted(months)


def make_lists(federation: Federation, last: Month, digest: str) -> list[Month]:
    """Publishes the open months up to `last`, and returns them.

    They go out a few at a time, so those that were made stay if the work is stopped.
    """
    folder = federation.folder
    with folder_lock(folder.path):
        check_folder_unchanged(federation, digest)
        status = folder_status(federation)
        Problems(status.errors).stop_on_errors()
        if needs_correction(status):
            raise refusal("correction-first")
        periods = [period for period in possible_last_lists(status) if period <= last]
        if not periods:
            raise refusal("out-of-date")

        def report_step(step: Phrase) -> None:
            period = step.details["period"]
            done = period - periods[0]
            progress = federation.options.progress
            progress(phrase("import.step_making", period=period, done=done, count=len(periods)))

        step = setting("import", "lists_at_once")
        for start in periods[::step]:
            end = min(start.plus(step - 1), periods[-1])
            folder.month_dir(end).mkdir(exist_ok=True)
            result = replay(federation.with_progress(report_step), start, end, ReplayMode.ADD)
            if not result.is_published:
                raise refusal("correction-first")
        return periods
