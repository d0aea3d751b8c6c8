"""Makes a new federation's folder from a backup, or from any zip of such a folder."""

import errno
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from processor.archive.federation.folder import SETTINGS_FILE
from processor.archive.federation.month_folder import safe_file_name, unused_path
from processor.jobs.backup.packing import check_backup_size
from processor.jobs.federation.federation import load_settings
from processor.loaders.containers.archives import ZIP_ERRORS, decode_zip_name
from processor.loaders.containers.discovery import has_hidden_name, printable_name
from processor.loaders.containers.workbook_scan import check_compression_ratio
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.problems import Refusal, refusal, refusal_for_write_error
from processor.writers.atomic import folder_lock

_ENCRYPTED_FLAG = 0x1
# Only these are unpacked bit by bit, so that a false size record can do no harm.
_USUAL_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)

_EntriesByPath = dict[PurePosixPath, zipfile.ZipInfo]


def restore_backup(file: IO[bytes], file_name: str, parent: Path) -> Path:
    """Unpacks the zip as a new folder in `parent`, whole or not at all, and returns that folder."""
    location = Location(printable_name(file_name))
    with _refusing_damage(location, "not-a-backup"):
        archive = zipfile.ZipFile(file)
    with archive:
        entries = archive.infolist()
        _check_entries(entries, location)
        entries_by_path = _entries_by_path(entries, location)
        top = _find_federation(list(entries_by_path), location)
        entries_by_path = {
            path.relative_to(top): entry
            for path, entry in entries_by_path.items()
            if top in path.parents
        }
        name = safe_file_name(top.name or Path(file_name).stem)
        try:
            return _unpack_as_new_folder(archive, entries_by_path, parent / name, location)
        except OSError as error:
            raise refusal_for_write_error(error, parent) from error


@contextmanager
def _refusing_damage(location: Location, code: str) -> Iterator[None]:
    """Turns what the library raises on a broken zip into a refusal. A disk's faults pass."""
    try:
        yield
    except ZIP_ERRORS as error:
        # A false offset in the zip makes a seek fail with EINVAL.
        if isinstance(error, OSError) and error.errno != errno.EINVAL:
            raise
        raise refusal(code, location) from error


def _check_entries(entries: list[zipfile.ZipInfo], location: Location) -> None:
    check_backup_size(len(entries), sum(entry.file_size for entry in entries), location)
    try:
        check_compression_ratio(entries, location)
    except Refusal as failure:
        raise refusal("backup-packed-oddly", location) from failure
    for entry in entries:
        if entry.flag_bits & _ENCRYPTED_FLAG or entry.compress_type not in _USUAL_METHODS:
            raise refusal("backup-packed-oddly", location)


def _entries_by_path(entries: list[zipfile.ZipInfo], location: Location) -> _EntriesByPath:
    """Returns the entries by where they go. It refuses one that leaves the folder, or recurs."""
    entries_by_path: _EntriesByPath = {}
    for entry in entries:
        name = decode_zip_name(entry)
        path = PurePosixPath(name.replace("\\", "/"))
        is_repeated = path in entries_by_path and not _is_folder(entry)
        if path.is_absolute() or any(map(_leads_elsewhere, path.parts)) or is_repeated:
            raise refusal("backup-bad-path", location, name=name)
        # A Mac adds a folder of its own beside the one that it packs.
        if path.parts and path.parts[0] != "__MACOSX":
            entries_by_path[path] = entry
    return entries_by_path


def _is_folder(entry: zipfile.ZipInfo) -> bool:
    return entry.filename.endswith(("/", "\\"))


def _leads_elsewhere(part: str) -> bool:
    """Says whether a part of a path is `..`, a drive or a device, as Windows would take it."""
    windows_path = PureWindowsPath(part)
    return not part.strip(". ") or bool(windows_path.drive) or windows_path.is_reserved()


def _find_federation(paths: list[PurePosixPath], location: Location) -> PurePosixPath:
    """Returns the federation's folder in the zip: the first that is more than a wrapping."""
    depth = 0
    while True:
        paths = [path for path in paths if len(path.parts) > depth]
        paths = [path for path in paths if not has_hidden_name(path.parts[depth])]
        names = {path.parts[depth] for path in paths}
        months = {name for name in names if str(Month.parse(name)) == name}
        # A folder without settings has an opening list beside its months.
        if SETTINGS_FILE in names or (months and names != months):
            return PurePosixPath(*paths[0].parts[:depth])
        if len(names) != 1:
            raise refusal("not-a-backup", location)
        depth += 1


def _unpack_as_new_folder(
    archive: zipfile.ZipFile, entries_by_path: _EntriesByPath, wanted_path: Path, location: Location
) -> Path:
    """Unpacks under a hidden name, and then takes the wanted name or the next that is free."""
    parent = wanted_path.parent
    parent.mkdir(parents=True, exist_ok=True)
    if sum(entry.file_size for entry in entries_by_path.values()) > shutil.disk_usage(parent).free:
        raise refusal("disk-full", Location(str(parent)))
    with tempfile.TemporaryDirectory(prefix=".", dir=parent) as scratch:
        # A short name leaves most of Windows' longest path to the files.
        staging_dir = Path(scratch, "f")
        for path, entry in entries_by_path.items():
            try:
                _unpack_entry(archive, entry, staging_dir / path, location)
            except (FileExistsError, NotADirectoryError) as error:
                raise refusal("backup-bad-path", location, name=str(path)) from error
        load_settings(staging_dir)  # This refuses the folder of a newer release.
        with folder_lock(parent):
            return staging_dir.rename(unused_path(parent, wanted_path.name, is_folder=True))


def _unpack_entry(
    archive: zipfile.ZipFile, entry: zipfile.ZipInfo, target: Path, location: Location
) -> None:
    if _is_folder(entry):
        target.mkdir(parents=True, exist_ok=True)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with (
        target.open("xb") as copy,
        _refusing_damage(location, "backup-damaged"),
        archive.open(entry) as original,
    ):
        shutil.copyfileobj(original, copy)
