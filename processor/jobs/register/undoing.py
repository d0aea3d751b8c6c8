"""Undoing the latest save of the register, for as long as nothing else has changed it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from processor.archive.federation.digests import file_digest
from processor.archive.privacy.hidden import forget_hidden
from processor.jobs.federation.federation import Federation
from processor.model.problems import refusal
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock, write_atomically

_COPY_PREFIX = "register before "
_DIGEST_LENGTH = 12


def _copy_path(federation: Federation) -> Path | None:
    """Returns where the register is kept as it was before it got its present content."""
    folder = federation.folder
    for path in folder.register_paths():
        return folder.kept_dir / f"{_COPY_PREFIX}{file_digest(path)[:_DIGEST_LENGTH]}{path.suffix}"
    return None


def _register_bytes(federation: Federation) -> bytes:
    return b"".join(path.read_bytes() for path in federation.folder.register_paths()[:1])


@contextmanager
def undoable(federation: Federation) -> Iterator[None]:
    """Keeps the register as it was, if it is changed meanwhile. An empty copy stands for none."""
    old_content = _register_bytes(federation)
    yield
    path = _copy_path(federation)
    if path and _register_bytes(federation) != old_content:
        for earlier_copy in federation.folder.kept_dir.glob(f"{_COPY_PREFIX}*"):
            earlier_copy.unlink()
        write_atomically(path, old_content)


def undo_key(federation: Federation) -> str:
    """Returns what names the latest save, or a blank if it cannot be undone."""
    path = _copy_path(federation)
    return path.name if path and path.is_file() else ""


def undo_save(federation: Federation, key: str) -> None:
    """Puts the register back as it was before the save that has this key."""
    folder = federation.folder
    with folder_lock(folder.path, SHORT_LOCK_TIMEOUT):
        if not key or key != undo_key(federation):
            raise refusal("out-of-date")
        hidden_before = federation.fresh_copy().hidden_ids
        copy_path = folder.kept_dir / key
        register_path = folder.register_paths()[0]
        if content := copy_path.read_bytes():
            write_atomically(register_path, content)
        else:
            register_path.unlink()
        copy_path.unlink()
        forget_hidden(folder, hidden_before - federation.fresh_copy().hidden_ids)
