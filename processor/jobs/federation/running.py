"""Whether this user has the app running already, and at which address."""

import time
from contextlib import suppress

import filelock

from processor.jobs.federation.preferences import user_config_folder
from processor.model.problems import refusal

_PATIENCE, _PAUSE = 60, 0.2  # seconds; the first start after a download is slow


class RunningAppLock:
    """The lock goes with the process, however that ends, so an address that is left behind is never taken for live."""

    def __init__(self) -> None:
        user_config_folder().mkdir(parents=True, exist_ok=True)
        self._address = user_config_folder() / "running.txt"
        self._running, self._ready = (
            filelock.FileLock(user_config_folder() / f"{name}.lock")
            for name in ("running", "ready")
        )

    def acquire_or_get_address(self) -> str | None:
        """None if this process is now the running one."""
        deadline = time.monotonic() + _PATIENCE
        while time.monotonic() < deadline:
            if _taken(self._running):
                return None
            if not _taken(self._ready):
                return self._address.read_text(encoding="utf-8")
            self._ready.release()
            time.sleep(_PAUSE)
        raise refusal("app-starting")

    def announce_address(self, address: str) -> None:
        """The address has the app's key in it, so only this user may read it."""
        self._address.unlink(missing_ok=True)
        self._address.touch(mode=0o600)
        self._address.write_text(address, encoding="utf-8")
        self._ready.acquire()


def _taken(lock: filelock.BaseFileLock) -> bool:
    """By this process, just now."""
    with suppress(filelock.Timeout):
        lock.acquire(blocking=False)
    return lock.is_locked
