"""A month's files as the app changes them.

Nothing is deleted: a file that is removed or replaced goes to `kept/`.
"""

import filecmp
import json
import re
import shutil
import unicodedata
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from processor.archive.federation.folder import ANSWERS_FILE, FederationFolder, next_numbered_dir
from processor.loaders.containers.discovery import is_hidden
from processor.model.months import Month
from processor.writers.atomic import StagedOutput, write_atomically

UPLOAD_ORDER_FORMAT = 1
_MAX_STEM_LENGTH = 80
_MAX_SUFFIX_LENGTH = 10
_FORBIDDEN_CHARACTERS = '<>:"|?*'
# This hidden file lies beside a removed file, and holds the answers about it.
_REMOVED_ANSWERS_FILE = f".{ANSWERS_FILE}"
# This one lies beside a folder that was removed whole.
_REMOVED_FOLDER_MARK = ".folder"
_WINDOWS_DEVICE_NAME = re.compile(
    r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)", re.IGNORECASE
)
# A file with such a name would be taken for a report, for the answers, or for a system file.
_RESERVED_NAME = re.compile(
    rf"ratings-\d{{4}}-\d\d\.xlsx|{re.escape(ANSWERS_FILE)}|thumbs\.db|desktop\.ini|__macosx",
    re.IGNORECASE,
)


def safe_file_name(original_name: str) -> str:
    """Returns a plain, visible name that any system allows, and that means nothing to us."""
    base_name = re.split(r"[/\\]", unicodedata.normalize("NFC", original_name))[-1]
    printable_name = "".join(
        "_" if character in _FORBIDDEN_CHARACTERS or not character.isprintable() else character
        for character in base_name
    )
    visible_name = printable_name.lstrip(".~$ ").rstrip(". ")
    path = PurePosixPath(visible_name or "file")
    name = path.name
    # What follows the last dot of a folder's name is no suffix, and may well be long.
    if len(name) > _MAX_STEM_LENGTH + _MAX_SUFFIX_LENGTH:
        name = (path.stem[:_MAX_STEM_LENGTH] + path.suffix[:_MAX_SUFFIX_LENGTH]).rstrip(". ")
    if _WINDOWS_DEVICE_NAME.match(name) or _RESERVED_NAME.fullmatch(name):
        return f"_{name}"
    return name


def unused_name(name: str, folded_names: Collection[str], is_folder: bool = False) -> str:
    """Returns `a.xlsx`, or if that is among the case-folded names, `a (2).xlsx` and so on."""
    suffix = "" if is_folder else PurePosixPath(name).suffix
    new_name = name
    number = 1
    while new_name.casefold() in folded_names:
        number += 1
        new_name = f"{name.removesuffix(suffix)} ({number}){suffix}"
    return new_name


def unused_path(
    folder: Path, name: str, planned_paths: Iterable[Path] = (), is_folder: bool = False
) -> Path:
    """Returns the path of `a.xlsx`, or if that is taken, of `a (2).xlsx` and so on.

    Capitals make no difference, as on Windows.
    """
    path = folder / name
    used_paths = list(planned_paths)
    if path.parent.is_dir():
        used_paths += path.parent.iterdir()
    used_names = {used_path.name.casefold() for used_path in used_paths}
    return path.with_name(unused_name(path.name, used_names, is_folder))


def set_aside(folder: FederationFolder, path: Path) -> Path:
    """Moves a file or folder into `kept/`, and returns where it is now."""
    folder.kept_dir.mkdir(exist_ok=True)
    return path.rename(unused_path(folder.kept_dir, path.name))


def files_in(folder: Path) -> dict[str, Path]:
    """Returns the visible files at any depth, by the names that messages give them."""
    if not folder.is_dir():
        return {}
    paths_by_name: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        if is_hidden(path):
            continue
        if not path.is_dir():
            paths_by_name[path.name] = path
        elif not path.is_symlink():
            for inner_name, inner_path in files_in(path).items():
                paths_by_name[f"{path.name}/{inner_name}"] = inner_path
    return paths_by_name


def removed_file_name(key: str) -> str:
    """Returns the name in a removed file's key: `games.csv` for `3/games.csv`."""
    return key.partition("/")[2]


def _removal_number(key: str) -> str:
    """Returns the number in a removed file's key: `3` for `3/games.csv`."""
    return key.partition("/")[0]


def _order_of_removal(key: str) -> tuple[int, str]:
    """Returns a sort key by which removal 10 comes after removal 9."""
    number = _removal_number(key)
    return len(number), number


def has_content(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content


def _by_top_name(paths_by_name: dict[str, Path]) -> dict[str, dict[str, Path]]:
    """Groups files by the first part of their names, so that a folder's files are together."""
    groups: dict[str, dict[str, Path]] = {}
    for name, path in paths_by_name.items():
        groups.setdefault(name.partition("/")[0], {})[name] = path
    return groups


def _are_same_files(first: dict[str, Path], second: dict[str, Path]) -> bool:
    return first.keys() == second.keys() and all(
        filecmp.cmp(path, second[name], shallow=False) for name, path in first.items()
    )


@dataclass(frozen=True)
class MonthFolder:
    """One month's folder, with what `kept/` holds about it."""

    folder: FederationFolder
    period: Month

    @property
    def path(self) -> Path:
        return self.folder.month_dir(self.period)

    @property
    def _removed_dir(self) -> Path:
        return self.folder.kept_dir / "removed" / str(self.period)

    @property
    def snapshot_dir(self) -> Path:
        """Returns the folder for a copy of the month from before a correction was begun."""
        return self.folder.kept_dir / "as-published" / str(self.period)

    @property
    def _upload_order_path(self) -> Path:
        return self.folder.kept_dir / "uploads" / f"{self.period}.json"

    def files(self) -> dict[str, Path]:
        """Returns the month's files by name, without its report."""
        report = self.folder.report_path(self.period)
        return {name: path for name, path in files_in(self.path).items() if path != report}

    def files_and_folders(self) -> dict[str, Path]:
        """Returns the month's files, and the folders at any depth that hold them, by name."""
        files = self.files()
        folders = {str(parent) for name in files for parent in PurePosixPath(name).parents[:-1]}
        return files | {name: self.path / name for name in sorted(folders)}

    def move_out(self, name: str, target: Path) -> Path:
        """Moves a file or folder away. A folder that it leaves empty would only block its name."""
        target.parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).rename(target)
        for parent in PurePosixPath(name).parents[:-1]:
            with suppress(OSError):
                (self.path / parent).rmdir()
        return target

    def upload_order(self) -> dict[str, int]:
        """Returns each uploaded file's place in the order of uploads.

        The order only guides a suggestion.
        """
        with suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
            places_by_name = json.loads(self._upload_order_path.read_bytes())["places"]
            return {name: int(place) for name, place in places_by_name.items()}
        return {}

    def record_upload(self, names: list[str]) -> None:
        """Gives these files the next place in the order of uploads.

        The month's first files need no note, since a file without a place counts as the earliest.
        """
        if not names:
            return
        places_by_name = self.upload_order()
        is_first_upload = not places_by_name and _by_top_name(self.files()).keys() <= set(names)
        if is_first_upload:
            return
        next_place = max(places_by_name.values(), default=0) + 1
        places_by_name |= dict.fromkeys(names, next_place)
        content = {"format": UPLOAD_ORDER_FORMAT, "places": places_by_name}
        write_atomically(self._upload_order_path, json.dumps(content).encode())

    def removed_files(self) -> dict[str, Path]:
        """Returns the removed files and folders by their keys, `N/name`. N counts the removals."""
        paths_by_key: dict[str, Path] = {}
        for number, paths in _by_top_name(files_in(self._removed_dir)).items():
            if (self._removed_dir / number / _REMOVED_FOLDER_MARK).exists():
                keys = {"/".join(key.split("/")[:2]) for key in paths}
                paths_by_key |= {key: self._removed_dir / key for key in sorted(keys)}
            else:
                paths_by_key |= paths
        return paths_by_key

    def remove(self, name: str, answers: bytes = b"") -> None:
        """Moves a file or folder to `kept/`. `answers` are about it, and come back with it."""
        removal_dir = next_numbered_dir(self._removed_dir)
        target = removal_dir / name
        target.parent.mkdir(parents=True)
        if answers:
            (removal_dir / _REMOVED_ANSWERS_FILE).write_bytes(answers)
        if (self.path / name).is_dir():
            (removal_dir / _REMOVED_FOLDER_MARK).touch()
        self.move_out(name, target)

    def removed_answers_path(self, key: str) -> Path:
        return self._removed_dir / _removal_number(key) / _REMOVED_ANSWERS_FILE

    def move_to(self, period: Month) -> None:
        """Renames the folder. Its removed files follow, unless the new month has some already."""
        target = MonthFolder(self.folder, period)
        self.path.rename(target.path)
        if self._removed_dir.is_dir() and not target._removed_dir.exists():
            self._removed_dir.rename(target._removed_dir)

    def find_removed(self, is_wanted: Callable[[Path], bool]) -> "tuple[MonthFolder, str] | None":
        """Returns the month and key of the last removed file or folder that passes the test.

        This month is searched first, and then the others from the latest back.
        """
        other_months = [
            MonthFolder(self.folder, period)
            for period in self.folder.months()
            if period != self.period
        ]
        for month in (self, *reversed(other_months)):
            paths_by_key = month.removed_files()
            keys = [key for key, path in paths_by_key.items() if is_wanted(path)]
            if keys:
                return month, max(keys, key=_order_of_removal)
        return None

    def restore(self, key: str, target: Path) -> None:
        """Moves the removed file or folder with this key to `target`."""
        target.parent.mkdir(parents=True, exist_ok=True)
        self.removed_files()[key].rename(target)

    def save_snapshot(self) -> None:
        self.delete_snapshot()
        # The copy gets its real name only once it is complete.
        staging_dir = self.snapshot_dir.with_name(f".{self.period}")
        shutil.rmtree(staging_dir, ignore_errors=True)
        staging_dir.mkdir(parents=True)
        _copy_files(self.files(), staging_dir)
        staging_dir.rename(self.snapshot_dir)

    def restore_snapshot(self) -> None:
        """Puts the month back as it was. A new or changed file is removed, with all its folder."""
        snapshot = files_in(self.snapshot_dir)
        earlier_files_by_top_name = _by_top_name(snapshot)
        for name, files in _by_top_name(self.files()).items():
            if not _are_same_files(files, earlier_files_by_top_name.get(name, {})):
                self.remove(name)
        unchanged_files = self.files()
        missing_files = {
            name: path for name, path in snapshot.items() if name not in unchanged_files
        }
        _copy_files(missing_files, self.path)
        self.delete_snapshot()

    def delete_snapshot(self) -> None:
        shutil.rmtree(self.snapshot_dir, ignore_errors=True)


def _copy_files(paths_by_name: dict[str, Path], target_dir: Path) -> None:
    for name, path in paths_by_name.items():
        with StagedOutput() as output:
            shutil.copyfile(path, output.stage_file(target_dir / name))
