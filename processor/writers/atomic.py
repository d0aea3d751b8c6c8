"""Makes output appear whole or not at all.

Everything is written under a hidden name, and then put in place together.
"""

import contextlib
import errno
import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import TracebackType
from typing import NamedTuple

import filelock

from processor.model.locations import Location
from processor.model.problems import refusal, refusal_for_write_error

# Both are in seconds.
_LONGEST_WAIT = 600
SHORT_LOCK_TIMEOUT = 5


class _Move(NamedTuple):
    source: Path
    target: Path


def _hidden_path_beside(target: Path, purpose: str) -> Path:
    """Returns a hidden path beside the target, such as `.report.xlsx.partial`.

    A drive's root has no name and nothing beside it, so for a root the path is inside.
    """
    return target.parent / f".{target.name}.{purpose}"


def _backup_path(target: Path) -> Path:
    """Returns where the target's earlier version is kept while it is being replaced."""
    return _hidden_path_beside(target, "earlier")


def _remove_quietly(path: Path) -> None:
    with contextlib.suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def sync_to_disk(path: Path) -> None:
    """Waits until a file, or every file in a folder, is on the disk."""
    file_paths = filter(Path.is_file, path.rglob("*")) if path.is_dir() else [path]
    for file_path in file_paths:
        with file_path.open("rb+") as file:
            os.fsync(file.fileno())


def refuse_overwriting_inputs(inputs: Iterable[Path | None], *targets: Path | None) -> None:
    """Refuses to write over an input, or over a CSV file in a folder that is an input."""
    existing_inputs = [path for path in inputs if path and path.exists()]
    existing_targets = [target for target in targets if target and target.exists()]
    for target in existing_targets:
        if any(_is_part_of_input(target, path) for path in existing_inputs):
            raise refusal("output-is-input", Location(str(target)))


def _is_part_of_input(target: Path, input_path: Path) -> bool:
    if target.samefile(input_path):
        return True
    return input_path.is_dir() and target.parent.samefile(input_path) and target.suffix == ".csv"


def _canonical_path(path: Path) -> str:
    """Returns the same text for every spelling of a path, whatever its capitals."""
    return str(path.resolve()).casefold()


def refuse_duplicate_outputs(*targets: Path | None) -> None:
    """Refuses to write two outputs to one place."""
    used_paths = set()
    for target in targets:
        if target is None:
            continue
        path = _canonical_path(target)
        if path in used_paths:
            raise refusal("output-twice", Location(str(target)))
        used_paths.add(path)


@contextlib.contextmanager
def folder_lock(target: Path, timeout: float | None = None) -> Iterator[None]:
    """Waits until no other run on this computer is working on the target, and keeps them out.

    The lock's file is kept out of the user's folders.
    """
    user_and_target = f"{Path.home()}|{_canonical_path(target)}"
    digest = hashlib.sha256(user_and_target.encode("utf-8", "replace")).hexdigest()
    lock_path = Path(tempfile.gettempdir(), f"rating-processor-{digest[:24]}.lock")
    lock = filelock.FileLock(lock_path, is_singleton=True)
    try:
        lock.acquire(timeout=timeout or _LONGEST_WAIT)
    except filelock.Timeout:
        raise refusal("output-busy", Location(str(target))) from None
    try:
        yield
    finally:
        lock.release()


def _restore_interrupted_swap(folder: Path) -> None:
    """Puts back the earlier folder, if a run was killed between the two renames that swap it."""
    if not folder.exists() and _backup_path(folder).exists():
        _backup_path(folder).rename(folder)


def _can_swap_whole(folder: Path, is_ours: Callable[[Path], bool]) -> bool:
    """Says whether an existing folder can be renamed, and holds nothing but our own files."""
    is_movable = (
        folder != Path.cwd() and not os.path.ismount(folder) and os.access(folder.parent, os.W_OK)
    )
    return all(map(is_ours, folder.iterdir())) and is_movable


class StagedOutput:
    """A context manager. Leaving it without an exception puts all that was staged in place."""

    def __init__(self) -> None:
        self._planned_moves: list[_Move] = []
        self._temporary_paths: list[Path] = []
        self._marker_files: list[Path] = []
        self._current_target = Path()  # A refusal names this if writing fails.
        self._locks = contextlib.ExitStack()

    def __enter__(self) -> "StagedOutput":
        return self

    @property
    def targets(self) -> list[Path]:
        return [move.target for move in self._planned_moves]

    def stage_file(self, target: Path) -> Path:
        """Returns the path at which to write what is to become `target`."""
        self._current_target = target
        self._locks.enter_context(folder_lock(target))
        if target.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        if target.exists():
            # If Excel has the file open, this fails now and not after the work.
            target.open("rb+").close()
        target.parent.mkdir(parents=True, exist_ok=True)
        staging_path = self._clear_staging_path(target)
        self._planned_moves.append(_Move(staging_path, target))
        return staging_path

    @contextlib.contextmanager
    def stage_folder(
        self, target: Path, is_ours: Callable[[Path], bool], marker_file: str
    ) -> Iterator[Path]:
        """Yields the folder in which to write the files that are to go into `target`.

        A folder that holds only our files is swapped whole. In one that holds other files too, ours
        are replaced one by one. The `marker_file`, without which they are no report, is then absent
        until all the others are in place.
        """
        target = target.resolve()
        self._current_target = target
        self._locks.enter_context(folder_lock(target))
        _restore_interrupted_swap(target)
        swaps_whole = True
        if target.exists():
            if not os.access(target, os.W_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            swaps_whole = _can_swap_whole(target, is_ours)
        staging_folder = self._clear_staging_path(target if swaps_whole else target / "tables")
        staging_folder.mkdir(parents=True)
        yield staging_folder

        if swaps_whole:
            self._planned_moves.append(_Move(staging_folder, target))
            return
        marker_last = sorted(staging_folder.iterdir(), key=lambda path: path.name == marker_file)
        for staged_file in marker_last:
            target_file = target / staged_file.name
            if target_file.exists() and not is_ours(target_file):
                raise refusal("would-overwrite", Location(str(target_file)))
            self._planned_moves.append(_Move(staged_file, target_file))
        self._marker_files.append(target / marker_file)

    def _clear_staging_path(self, target: Path) -> Path:
        """Returns the target's hidden path, cleared of whatever a killed run left there."""
        path = _hidden_path_beside(target, "partial")
        _remove_quietly(path)
        self._temporary_paths.append(path)
        return path

    def _commit(self) -> None:
        """Puts everything in place. If any step fails, it undoes those before it."""
        for move in self._planned_moves:
            self._current_target = move.target
            sync_to_disk(move.source)
        completed_moves: list[_Move] = []
        try:
            self._move_into_place(completed_moves)
        except BaseException:
            for move in reversed(completed_moves):
                with contextlib.suppress(OSError):
                    move.target.replace(move.source)
            raise
        finally:
            backups = [_backup_path(target) for target in self.targets if target.exists()]
            self._temporary_paths += backups

    def _move_into_place(self, completed_moves: list[_Move]) -> None:
        """Makes the planned moves, and adds each step to `completed_moves` as it succeeds."""

        def move(source: Path, target: Path) -> None:
            source.replace(target)
            completed_moves.append(_Move(source, target))

        for marker_file in self._marker_files:
            if marker_file.exists():
                move(marker_file, _backup_path(marker_file))
        for staging_path, target in self._planned_moves:
            self._current_target = target
            backup = _backup_path(target)
            if target.exists():
                _remove_quietly(backup)
                if target.is_dir():
                    move(target, backup)
                elif len(self._planned_moves) > 1:
                    # The copy is put back if a later move fails.
                    shutil.copy2(target, backup)
                    completed_moves.append(_Move(target, backup))
            move(staging_path, target)

    def __exit__(
        self, error_type: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        try:
            if error is None:
                self._commit()
        except OSError as commit_error:
            error = commit_error
        finally:
            for path in self._temporary_paths:
                _remove_quietly(path)
            self._locks.close()
        if isinstance(error, OSError):
            raise refusal_for_write_error(error, self._current_target) from error


def write_atomically(target: Path, content: bytes) -> None:
    with StagedOutput() as output:
        output.stage_file(target).write_bytes(content)
