"""Writes a federation's whole folder as one zip."""

import zipfile
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import IO

from processor.archive.federation.folder import FederationFolder
from processor.archive.federation.month_folder import safe_file_name
from processor.jobs.federation.preferences import is_federation
from processor.loaders.containers.discovery import is_hidden
from processor.loaders.containers.sources import MEGABYTE
from processor.model.locations import Location
from processor.model.problems import refusal
from processor.resources import setting
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, StagedOutput, folder_lock

# A write that was cut short leaves hidden files with these endings.
_LEFTOVER_SUFFIXES = (".partial", ".earlier")


def backup_name(folder: Path) -> str:
    return safe_file_name(f"{folder.resolve().name} {date.today()}.zip")


def check_backup_size(file_count: int, byte_count: int, location: Location) -> None:
    """Refuses more than a backup may hold, so that none is written which could not be opened."""
    most_files = setting("limits", "backup_files")
    most_megabytes = setting("limits", "backup_megabytes")
    if file_count > most_files or byte_count > most_megabytes * MEGABYTE:
        raise refusal("backup-too-large", location, count=most_files, megabytes=most_megabytes)


def write_backup(path: Path, output: IO[bytes]) -> None:
    """Writes the zip, which has one folder in it. Nothing can change the federation meanwhile."""
    location = Location(str(path))
    if not is_federation(path):
        raise refusal("not-a-federation", location)
    path = path.resolve()
    with folder_lock(path, SHORT_LOCK_TIMEOUT):
        contents = list(_find_contents(path, FederationFolder(path)))
        check_backup_size(len(contents), sum(item.stat().st_size for item in contents), location)
        top_name = safe_file_name(path.name)
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for item in contents:
                archive.write(item, top_name / item.relative_to(path))


def save_backup(path: Path, target: Path) -> None:
    """Writes the zip as a file, which may not lie in the folder itself."""
    if target.resolve().is_relative_to(path.resolve()):
        raise refusal("backup-in-folder", Location(str(target)))
    with StagedOutput() as output, output.stage_file(target).open("wb") as file:
        write_backup(path, file)


def _find_contents(parent: Path, folder: FederationFolder) -> Iterator[Path]:
    """Yields the files and the folders. An empty folder may be a month without events."""
    for path in sorted(parent.iterdir()):
        if _is_disposable(path, folder):
            continue
        if path.is_file():
            yield path
        # As in rating, a link is followed if it stands for a month, and not within one.
        elif path.is_dir() and (parent == folder.path or not path.is_symlink()):
            yield path
            yield from _find_contents(path, folder)


def _is_disposable(path: Path, folder: FederationFolder) -> bool:
    """Says whether this is a cache, a lock or the like. Our own hidden notes begin with a dot."""
    if path.name.startswith("."):
        return path == folder.cache_dir or path.suffix in _LEFTOVER_SUFFIXES
    return is_hidden(path)
