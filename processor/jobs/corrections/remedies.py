"""Carries out the one-click ways out of a folder that is not accounted for."""

import shutil

from processor.archive.federation.hidden import save_hidden_ids
from processor.archive.federation.month_folder import MonthFolder, set_aside
from processor.jobs.corrections.register import restore_hidden_rows
from processor.jobs.federation.answering import undo_decision
from processor.jobs.federation.editing import move_file, move_into_month
from processor.jobs.federation.federation import Federation
from processor.model.months import Month
from processor.model.problems import Remedy, RemedyKind, refusal
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, StagedOutput, folder_lock


def apply_remedy(federation: Federation, remedy: Remedy) -> None:
    """Refuses one whose file or month is no longer there. Nothing is deleted."""
    folder = federation.folder
    with folder_lock(folder.path, SHORT_LOCK_TIMEOUT):
        first, _, name = remedy.path.partition("/")
        period = next(
            (month for month in folder.months_with_folders() if str(month) == first), None
        )
        loose = next((path for path in folder.loose_files() if path.name == remedy.path), None)
        has_file = period is not None and name in MonthFolder(folder, period).files()
        is_open_month = period is not None and not name and not folder.report_path(period).exists()
        whole = folder.month_dir(period) if period and is_open_month else loose
        month = remedy.month
        match remedy.kind:
            case RemedyKind.SET_ASIDE if whole:
                set_aside(folder, whole)
            case RemedyKind.MOVE if month and month != period and whole:
                move_into_month(federation, whole, month)
            case RemedyKind.MOVE if month and month != period and period and has_file:
                move_file(federation, period, name, month)
            case RemedyKind.UNDO if period and has_file:
                if not undo_decision(federation, period, name, remedy.key):
                    raise refusal("out-of-date")
            case RemedyKind.EMPTY_MONTH if month and month in folder.months():
                folder.month_dir(month).mkdir(exist_ok=True)
            case RemedyKind.START_AFTER if month and month.next in folder.months_with_folders()[:1]:
                _start_after(federation, month)
            case RemedyKind.KEEP_HIDDEN:
                restore_hidden_rows(federation)
            case RemedyKind.SHOW:
                save_hidden_ids(folder, federation.hidden_ids)
            case _:
                raise refusal("out-of-date")


def _start_after(federation: Federation, period: Month) -> None:
    """Makes a month's report the opening list, for a folder that no longer has the events up to it."""
    folder = federation.folder
    report = folder.report_path(period)
    lists = [loose.path for loose in federation.loose_files() if federation.is_opening_list(loose)]
    with StagedOutput() as output:
        shutil.copyfile(report, output.stage_file(folder.path / report.name))
    for path in lists:
        set_aside(folder, path)
