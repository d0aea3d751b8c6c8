"""A month's files as the app changes them. Nothing is deleted: what is removed or replaced goes to `kept/`."""

import filecmp
import json
import re
import shutil
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath

from processor.archive.federation.folder import ANSWERS_FILE, FederationFolder
from processor.loaders.containers.discovery import is_hidden
from processor.model.months import Month
from processor.writers.atomic import StagedOutput, write_atomically

_LONGEST_STEM, _LONGEST_SUFFIX = 80, 10
_ITS_ANSWERS = f".{ANSWERS_FILE}"
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_OURS = re.compile(
    rf"ratings-\d{{4}}-\d\d\.xlsx|{re.escape(ANSWERS_FILE)}|thumbs\.db|desktop\.ini|__macosx",
    re.IGNORECASE,
)


def safe_file_name(given: str) -> str:
    """A plain, visible name that any system allows, and that means nothing to us."""
    last = re.split(r"[/\\]", unicodedata.normalize("NFC", given))[-1]
    printable = "".join("_" if own in '<>:"|?*' or not own.isprintable() else own for own in last)
    path = PurePosixPath(printable.lstrip(".~$ ").rstrip(". ") or "file")
    name = path.stem[:_LONGEST_STEM] + path.suffix[:_LONGEST_SUFFIX]
    return f"_{name}" if _DEVICES.match(name) or _OURS.fullmatch(name) else name


def unused_path(folder: Path, name: str, planned: Iterable[Path] = ()) -> Path:
    """`a.xlsx`, or else `a (2).xlsx`. Capitals make no difference on Windows."""
    path = folder / name
    taken = {
        own.name.casefold()
        for own in (*planned, *(path.parent.iterdir() if path.parent.is_dir() else ()))
    }
    names = (
        path.name if number == 1 else f"{path.stem} ({number}){path.suffix}" for number in count(1)
    )
    return path.with_name(next(own for own in names if own.casefold() not in taken))


def set_aside(folder: FederationFolder, path: Path) -> Path:
    """Moves a file or folder into `kept/`, and returns where it is now."""
    folder.kept_dir.mkdir(exist_ok=True)
    return path.rename(unused_path(folder.kept_dir, path.name))


def files_in(folder: Path) -> dict[str, Path]:
    """By the names that messages give them."""
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()) if folder.is_dir() else []:
        if is_hidden(path):
            continue
        if path.is_dir():
            found |= {
                f"{path.name}/{name}": own
                for name, own in files_in(path).items()
                if not path.is_symlink()
            }
        else:
            found[path.name] = path
    return found


def removed_file_name(key: str) -> str:
    return key.partition("/")[2]


def _order_of_removal(key: str) -> tuple[int, str]:
    number = key.partition("/")[0]
    return len(number), number


def _holds(path: Path, content: bytes) -> bool:
    return path.stat().st_size == len(content) and path.read_bytes() == content


@dataclass(frozen=True)
class MonthFolder:
    folder: FederationFolder
    period: Month

    @property
    def path(self) -> Path:
        return self.folder.month_dir(self.period)

    @property
    def _removed(self) -> Path:
        return self.folder.kept_dir / "removed" / str(self.period)

    @property
    def snapshot_dir(self) -> Path:
        """A copy of the month from before a correction was begun."""
        return self.folder.kept_dir / "as-published" / str(self.period)

    def files(self) -> dict[str, Path]:
        report = self.folder.report_path(self.period)
        return {name: path for name, path in files_in(self.path).items() if path != report}

    @property
    def _arrivals(self) -> Path:
        return self.folder.kept_dir / "uploads" / f"{self.period}.json"

    def upload_order(self) -> dict[str, int]:
        """Returns each uploaded file's place in the order of uploads. It only guides a suggestion."""
        with suppress(OSError, ValueError, TypeError, AttributeError):
            return {
                name: int(place) for name, place in json.loads(self._arrivals.read_bytes()).items()
            }
        return {}

    def record_upload(self, names: list[str]) -> None:
        """The month's first files need no note, since one without a place counts as the earliest."""
        so_far = self.upload_order()
        latest = dict.fromkeys(names, max(so_far.values(), default=0) + 1)
        if latest and (so_far or self.files().keys() - latest.keys()):
            write_atomically(self._arrivals, json.dumps(so_far | latest).encode())

    def removed_files(self) -> dict[str, Path]:
        """By `N/name`, where N counts the removals."""
        return files_in(self._removed)

    def remove(self, name: str, answers: bytes = b"") -> None:
        """`answers` are those about it, which come back with it."""
        place = next(
            path for number in count(1) if not (path := self._removed / str(number)).exists()
        )
        (place / name).parent.mkdir(parents=True)
        if answers:
            (place / _ITS_ANSWERS).write_bytes(answers)
        self.files()[name].rename(place / name)

    def removed_answers_path(self, key: str) -> Path:
        return self._removed / key.partition("/")[0] / _ITS_ANSWERS

    def move_to(self, period: Month) -> None:
        other = MonthFolder(self.folder, period)
        self.path.rename(other.path)
        if self._removed.is_dir() and not other._removed.exists():
            self._removed.rename(other._removed)

    def find_removed(self, content: bytes) -> "tuple[MonthFolder, str] | None":
        """Returns the month and key of the last removed file with this content. This month is searched first."""
        others = [
            MonthFolder(self.folder, period)
            for period in self.folder.months()
            if period != self.period
        ]
        for month in (self, *reversed(others)):
            removed = month.removed_files()
            keys = [key for key, path in removed.items() if _holds(path, content)]
            if keys:
                return month, max(keys, key=_order_of_removal)
        return None

    def restore(self, key: str, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        self.removed_files()[key].rename(target)

    def save_snapshot(self) -> None:
        self.delete_snapshot()
        partial = self.snapshot_dir.with_name(f".{self.period}")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        _copy(self.files(), partial)
        partial.rename(self.snapshot_dir)

    def restore_snapshot(self) -> None:
        before = files_in(self.snapshot_dir)
        for name, path in self.files().items():
            if name not in before or not filecmp.cmp(path, before[name], shallow=False):
                self.remove(name)
        _copy({name: path for name, path in before.items() if name not in self.files()}, self.path)
        self.delete_snapshot()

    def delete_snapshot(self) -> None:
        shutil.rmtree(self.snapshot_dir, ignore_errors=True)


def _copy(files: dict[str, Path], folder: Path) -> None:
    for name, path in files.items():
        with StagedOutput() as output:
            shutil.copyfile(path, output.stage_file(folder / name))
