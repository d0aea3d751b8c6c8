"""Makes a change in a copy of the folder, so that it is seen whole before any of it is saved."""

import filecmp
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from processor.archive.federation.folder import FederationFolder
from processor.archive.federation.month_folder import MonthFolder, files_in
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.publishing import check_folder_unchanged
from processor.jobs.replaying.results import ReplayMode, ReplayResult
from processor.writers.atomic import folder_lock

# No list is made from what lies in these folders.
_NOT_COPIED = (
    "public/",
    "reports/replaced/",
    "reports/withdrawn/",
    "kept/as-published/",
    "kept/import/",
)


def rehearse(
    federation: Federation,
    digest: str,
    mode: ReplayMode,
    change: Callable[[Federation], ReplayResult],
) -> ReplayResult:
    """Lets `change` edit and publish a copy of the folder, if the folder still has this digest.

    Unless it is a dry run, the folder then takes all that changed in the copy, in one step.
    """
    folder = federation.folder
    with folder_lock(folder.path), tempfile.TemporaryDirectory() as scratch:
        check_folder_unchanged(federation, digest)
        copy = copy_federation(federation, Path(scratch))
        result = change(copy)
        if mode is ReplayMode.DRY_RUN:
            return replace(result, is_published=False, backup_folder=None)
        backup_folder = _take_changes(folder, copy.folder)
        for month in result.months:
            MonthFolder(folder, month.period).delete_snapshot()
        return replace(result, is_published=True, backup_folder=backup_folder)


def _source_files(folder: FederationFolder) -> dict[str, Path]:
    files = files_in(folder.path)
    # A month's folder may be a link, which `files_in` does not follow.
    for month in folder.months_with_folders():
        month_files = files_in(folder.month_dir(month))
        files |= {f"{month}/{name}": path for name, path in month_files.items()}
    return {name: path for name, path in files.items() if not name.startswith(_NOT_COPIED)}


def copy_federation(federation: Federation, target: Path) -> Federation:
    """Copies all that the lists are made from into an empty folder, and opens that."""
    folder = federation.folder
    copy = FederationFolder(target)
    for month in folder.months_with_folders():
        copy.month_dir(month).mkdir()
    for name, path in _source_files(folder).items():
        (copy.path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy.path / name)
    return replace(federation, folder=copy)


def _take_changes(folder: FederationFolder, copy: FederationFolder) -> Path | None:
    """Makes the folder like the copy. Returns the folder that keeps the replaced reports."""
    old_files = _source_files(folder)
    new_files = _source_files(copy)
    names_by_changed_path = {
        path: name
        for name, path in new_files.items()
        if name not in old_files or not filecmp.cmp(path, old_files[name], shallow=False)
    }
    new_reports = {
        month: path
        for month, path in copy.report_paths().items()
        if names_by_changed_path.pop(path, None)
    }
    contents_by_path = {
        folder.path / name: path.read_bytes() for path, name in names_by_changed_path.items()
    }
    backup_folder = folder.publish(new_reports, contents_by_path)
    for name in old_files.keys() - new_files.keys():
        old_files[name].unlink()
    return backup_folder
