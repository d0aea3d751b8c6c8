"""Publishing one month or a correction, just as it was shown; and the files of a published list."""

import tempfile
from pathlib import Path

from processor.archive.published import published_list
from processor.jobs.federation.desk import month_stamp
from processor.jobs.federation.opened import Federation
from processor.jobs.federation.replay import Leave, Replayed, replay
from processor.jobs.federation.status import folder_status, stamp_of
from processor.jobs.reading import open_report
from processor.model.months import Month
from processor.model.options import Progress
from processor.model.problems import refusal
from processor.text.digest import digest
from processor.writers.atomic import turn_at
from processor.writers.fide_text import write_fide_list


def publish_month(federation: Federation, period: Month, stamp: str, progress: Progress) -> None:
    """`stamp` is that of the month which the officer looked at."""
    folder = federation.folder
    with turn_at(folder.path):
        if folder.report(period).exists():
            return
        if stamp != month_stamp(federation, period) or folder_status(folder.path).changed:
            raise refusal("out-of-date")
        folder.events(period).mkdir(exist_ok=True)
        replay(federation.reporting(progress), period, period, Leave.ADD)


def published_stamp(federation: Federation) -> str:
    """Changes with anything that a published month rests on."""
    published = [month for month in federation.folder.months() if federation.folder.report(month).exists()]
    stamps = [(month_stamp(federation, month), stamp_of(federation.folder.report(month))) for month in published]
    return digest(stamps)


def public_stamp(federation: Federation) -> str:
    """Changes with anything that `public/` rests on."""
    reports = list(map(stamp_of, federation.folder.reports().values()))
    return digest((reports, federation.settings, federation.register))


def correct(federation: Federation, start: Month, stamp: str, leave: Leave, progress: Progress) -> Replayed:
    """Makes the published lists again from `start`. `stamp` is of what the officer looked at."""
    with turn_at(federation.folder.path):
        if stamp != published_stamp(federation):
            raise refusal("out-of-date")
        return replay(federation.reporting(progress), start, max(federation.folder.reports()), leave)


def list_file(federation: Federation, period: Month, suffix: str) -> bytes:
    """The report itself; or as `.txt` the list for arbiters' pairing programs, with every player and year of birth."""
    report = federation.folder.report(period)
    if suffix == report.suffix:
        return report.read_bytes()
    with tempfile.TemporaryDirectory() as scratch:
        write_fide_list(published_list(open_report(report, federation.given)), path := Path(scratch, "list.txt"))
        return path.read_bytes()
