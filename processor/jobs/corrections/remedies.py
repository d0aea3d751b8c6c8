"""Carrying out the one-click remedies for what is not accounted for in a folder."""

import shutil
from pathlib import Path

from processor.archive.federation.folder import FederationFolder
from processor.archive.federation.month_folder import MonthFolder, set_aside
from processor.archive.privacy.hidden import forget_hidden, save_shown
from processor.jobs.corrections.register import hide_in_register
from processor.jobs.federation.answering import undo_decision
from processor.jobs.federation.editing import move_file, move_into_month
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.setting_up import change_settings
from processor.jobs.importing.moving import move_event
from processor.model.federation import FromZero
from processor.model.months import Month
from processor.model.problems import Remedy, RemedyKind, refusal
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, StagedOutput, folder_lock


def apply_remedy(federation: Federation, remedy: Remedy) -> None:
    """Carries out a remedy, or refuses it if its file or month is gone. Nothing is deleted."""
    folder = federation.folder
    with folder_lock(folder.path, SHORT_LOCK_TIMEOUT):
        # The path is a loose file, a month's folder, or a month's file such as `2026-01/open.trf`.
        folder_name, _, file_name = remedy.path.partition("/")
        periods_by_name = {str(month): month for month in folder.months_with_folders()}
        period = periods_by_name.get(folder_name)
        has_file = period and file_name in MonthFolder(folder, period).files_and_folders()
        if period and not file_name and not folder.report_path(period).exists():
            movable_path: Path | None = folder.month_dir(period)
        else:
            movable_path = _find_loose_file(folder, remedy.path)
        target_month = remedy.month

        match remedy.kind:
            case RemedyKind.SET_ASIDE if movable_path:
                set_aside(folder, movable_path)
            case RemedyKind.MOVE if target_month and period and remedy.key:
                move_event(federation, period, remedy.key, target_month)
            case RemedyKind.MOVE if target_month and target_month != period and movable_path:
                move_into_month(federation, movable_path, target_month)
            case RemedyKind.MOVE if target_month and target_month != period and period and has_file:
                move_file(federation, period, file_name, target_month)
            case RemedyKind.UNDO if period and has_file:
                if not undo_decision(federation, period, file_name, remedy.key):
                    raise refusal("out-of-date")
            case RemedyKind.EMPTY_MONTH if target_month and target_month in folder.months():
                folder.month_dir(target_month).mkdir(exist_ok=True)
            case RemedyKind.MAKE_OPENING_LIST if target_month and _precedes_folders(
                folder, target_month
            ):
                _make_opening_list(federation, target_month)
            case RemedyKind.KEEP_HIDDEN if remedy.key:
                hide_in_register(federation, [remedy.key])
            case RemedyKind.KEEP_HIDDEN:
                hide_in_register(federation, federation.hiding.lost_ids())
            case RemedyKind.SHOW if remedy.key:
                save_shown(folder, remedy.key)
            case RemedyKind.SHOW:
                forget_hidden(folder, federation.hiding.lost_ids())
            case _:
                raise refusal("out-of-date")


def _find_loose_file(folder: FederationFolder, name: str) -> Path | None:
    return next((path for path in folder.loose_files() if path.name == name), None)


def _precedes_folders(folder: FederationFolder, month: Month) -> bool:
    """Says whether this month comes just before the first month that has a folder."""
    return month.next == min(folder.months_with_folders(), default=None)


def _make_opening_list(federation: Federation, period: Month) -> None:
    """Makes a month's report the opening list, for a folder that has lost the events up to it."""
    folder = federation.folder
    report_path = folder.report_path(period)
    old_lists = [file.path for file in federation.loose_files() if federation.is_opening_list(file)]
    if federation.is_from_zero:
        # Its own report brings no other past.
        change_settings(folder.path, {"from_zero": FromZero.YES.value})
    with StagedOutput() as output:
        shutil.copyfile(report_path, output.stage_file(folder.path / report_path.name))
    for path in old_lists:
        set_aside(folder, path)
