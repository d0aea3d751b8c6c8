"""Carries out the one-click ways out of a folder that is not accounted for."""

import shutil

from processor.archive.federation.hidden import note_hidden
from processor.archive.federation.month_folder import MonthFolder, set_aside
from processor.jobs.corrections.register import keep_hidden
from processor.jobs.federation.answering import undo_answer
from processor.jobs.federation.editing import move_file, move_into_month
from processor.jobs.federation.federation import Federation
from processor.model.months import Month
from processor.model.problems import Remedy, RemedyKind, refusal
from processor.writers.atomic import BRIEF_WAIT, StagedOutput, turn_at


def apply_remedy(federation: Federation, remedy: Remedy) -> None:
    """Refuses one whose file or month is no longer there. Nothing is deleted."""
    folder = federation.folder
    with turn_at(folder.path, BRIEF_WAIT):
        first, _, name = remedy.path.partition("/")
        period = next((month for month in folder.month_folders() if str(month) == first), None)
        loose = next((path for path in folder.loose_files() if path.name == remedy.path), None)
        has_file = period is not None and name in MonthFolder(folder, period).files()
        is_open_month = period is not None and not name and not folder.report(period).exists()
        whole = folder.events(period) if period and is_open_month else loose
        month = remedy.month
        match remedy.kind:
            case RemedyKind.SET_ASIDE if whole:
                set_aside(folder, whole)
            case RemedyKind.MOVE if month and month != period and whole:
                move_into_month(federation, whole, month)
            case RemedyKind.MOVE if month and month != period and period and has_file:
                move_file(federation, period, name, month)
            case RemedyKind.UNDO if period and has_file:
                if not undo_answer(federation, period, name, remedy.key):
                    raise refusal("out-of-date")
            case RemedyKind.EMPTY_MONTH if month and month in folder.months():
                folder.events(month).mkdir(exist_ok=True)
            case RemedyKind.START_AFTER if month and month.next in folder.month_folders()[:1]:
                _start_after(federation, month)
            case RemedyKind.KEEP_HIDDEN:
                keep_hidden(federation)
            case RemedyKind.SHOW:
                note_hidden(folder, federation.hidden_ids)
            case _:
                raise refusal("out-of-date")


def _start_after(federation: Federation, period: Month) -> None:
    """Makes a month's report the opening list, for a folder that no longer has the events up to it."""
    folder = federation.folder
    report = folder.report(period)
    lists = [loose.path for loose in federation.loose_files() if federation.is_opening_list(loose)]
    with StagedOutput() as output:
        shutil.copyfile(report, output.file(folder.path / report.name))
    for path in lists:
        set_aside(folder, path)
