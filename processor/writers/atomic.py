"""Output appears whole or not at all: everything is written under a hidden name, and then put in place together."""

import contextlib
import errno
import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import TracebackType

import filelock

from processor.model.locations import Location
from processor.model.problems import refusal, write_refusal

_LONGEST_WAIT, SHORT_LOCK_TIMEOUT = 600, 5  # seconds


def _beside(target: Path, purpose: str) -> Path:
    """A drive's root has no name, and nothing beside it, so for that it is inside."""
    return target.parent / f".{target.name}.{purpose}"


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def sync_to_disk(path: Path) -> None:
    for file in path.iterdir() if path.is_dir() else [path]:
        with file.open("rb+") as opened:
            os.fsync(opened.fileno())


def refuse_overwriting_inputs(inputs: Iterable[Path | None], *targets: Path | None) -> None:
    """Refuses to write over an input."""
    existing = [path for path in inputs if path and path.exists()]
    for target in [target for target in targets if target and target.exists()]:
        for path in existing:
            if target.samefile(path) or (
                path.is_dir() and target.parent.samefile(path) and target.suffix == ".csv"
            ):
                raise refusal("output-is-input", Location(str(target)))


def _identity(path: Path) -> str:
    """The same for every spelling of one path, also where capitals make no difference."""
    return str(path.resolve()).casefold()


def refuse_duplicate_outputs(*targets: Path | None) -> None:
    """Refuses to write two outputs to one place."""
    seen = set()
    for target in filter(None, targets):
        if _identity(target) in seen:
            raise refusal("output-twice", Location(str(target)))
        seen.add(_identity(target))


@contextlib.contextmanager
def folder_lock(target: Path, seconds: float | None = None) -> Iterator[None]:
    """Waits until no other run on this computer is working there. The lock is kept out of the user's folders."""
    digest = hashlib.sha256(
        f"{Path.home()}|{_identity(target)}".encode("utf-8", "replace")
    ).hexdigest()
    lock = filelock.FileLock(
        Path(tempfile.gettempdir(), f"rating-processor-{digest[:24]}.lock"), is_singleton=True
    )
    try:
        lock.acquire(timeout=seconds or _LONGEST_WAIT)
    except filelock.Timeout:
        raise refusal("output-busy", Location(str(target))) from None
    try:
        yield
    finally:
        lock.release()


def recover(target: Path) -> None:
    """A run killed between the two renames that swap a folder left the earlier one under its hidden name."""
    if not target.exists() and _beside(target, "earlier").exists():
        _beside(target, "earlier").rename(target)


class StagedOutput:
    """Used with `with`: leaving it without an exception puts every staged file and folder in place."""

    def __init__(self) -> None:
        self._staged: list[tuple[Path, Path]] = []
        self._scratch: list[Path] = []
        self._withdrawn: list[Path] = []
        self._target = Path()
        self._turns = contextlib.ExitStack()

    def __enter__(self) -> "StagedOutput":
        return self

    @property
    def targets(self) -> list[Path]:
        return [target for _, target in self._staged]

    def stage_file(self, target: Path) -> Path:
        """Where to write what is to become `target`."""
        self._target = target
        self._turns.enter_context(folder_lock(target))
        if target.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        if target.exists():
            target.open("rb+").close()  # fails now, not after the work, if Excel has it open
        target.parent.mkdir(parents=True, exist_ok=True)
        self._staged.append((self.scratch(target), target))
        return self._staged[-1][0]

    def scratch(self, target: Path) -> Path:
        path = _beside(target, "partial")
        _remove(path)
        self._scratch.append(path)
        return path

    @contextlib.contextmanager
    def stage_folder(
        self, target: Path, is_ours: Callable[[Path], bool], marker_file: str
    ) -> Iterator[Path]:
        """A folder of ours alone is swapped whole. In one that holds other files too, ours are replaced one by one,
        and the file named `last`, without which they are no report, is absent in between."""
        self._target = target = target.resolve()
        self._turns.enter_context(folder_lock(target))
        recover(target)
        whole = True
        if target.exists():
            if not os.access(target, os.W_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            movable = (
                target != Path.cwd()
                and not os.path.ismount(target)
                and os.access(target.parent, os.W_OK)
            )
            whole = all(map(is_ours, target.iterdir())) and movable
        staging = self.scratch(target if whole else target / "tables")
        staging.mkdir(parents=True)
        yield staging
        if whole:
            self._staged.append((staging, target))
            return
        for path in sorted(staging.iterdir(), key=lambda path: path.name == marker_file):
            if (target / path.name).exists() and not is_ours(target / path.name):
                raise refusal("would-overwrite", Location(str(target / path.name)))
            self._staged.append((path, target / path.name))
        self._withdrawn.append(target / marker_file)

    def _commit(self) -> None:
        done: list[tuple[Path, Path]] = []

        def move(source: Path, target: Path) -> None:
            source.replace(target)
            done.append((source, target))

        for staged, target in self._staged:
            self._target = target
            sync_to_disk(staged)
        try:
            for target in [path for path in self._withdrawn if path.exists()]:
                move(target, _beside(target, "earlier"))
            for staged, target in self._staged:
                self._target, earlier = target, _beside(target, "earlier")
                if target.exists():
                    _remove(earlier)
                    if target.is_dir():
                        move(target, earlier)
                    elif len(self._staged) > 1:
                        shutil.copy2(target, earlier)  # to put back if a later one fails
                        done.append((target, earlier))
                move(staged, target)
        except BaseException:
            for source, target in reversed(done):
                with contextlib.suppress(OSError):
                    target.replace(source)
            raise
        finally:
            self._scratch += [
                _beside(target, "earlier") for _, target in self._staged if target.exists()
            ]

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            if error is None:
                self._commit()
        except OSError as failure:
            error = failure
        finally:
            for path in self._scratch:
                _remove(path)
            self._turns.close()
        if isinstance(error, OSError):
            raise write_refusal(error, self._target) from error


def write_atomically(target: Path, content: bytes) -> None:
    with StagedOutput() as output:
        output.stage_file(target).write_bytes(content)
