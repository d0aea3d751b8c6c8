"""Finding out whether this user has the app running already, and at which address."""

import time
from contextlib import suppress

import filelock

from processor.jobs.federation.preferences import user_config_folder
from processor.model.problems import refusal

# This is how many seconds to wait for another copy. The first start after a download is slow.
_START_TIMEOUT_SECONDS = 60
_POLL_SECONDS = 0.2


class RunningAppLock:
    """Lets only one copy of the app run, and tells a second copy where the first one is.

    The locks go with the process, however that ends, so an address that is left behind is never
    taken for a live one.
    """

    def __init__(self) -> None:
        folder = user_config_folder()
        folder.mkdir(parents=True, exist_ok=True)
        self._address_path = folder / "running.txt"
        # The running copy holds one lock from its start, and the other once it has an address.
        self._running_lock = filelock.FileLock(folder / "running.lock")
        self._ready_lock = filelock.FileLock(folder / "ready.lock")

    def acquire_or_get_address(self) -> str | None:
        """Returns the running copy's address, or None if this process is now the running copy."""
        deadline = time.monotonic() + _START_TIMEOUT_SECONDS
        while time.monotonic() < deadline:
            if _try_to_acquire(self._running_lock):
                return None
            if not _try_to_acquire(self._ready_lock):
                return self._address_path.read_text(encoding="utf-8")
            self._ready_lock.release()
            time.sleep(_POLL_SECONDS)
        raise refusal("app-starting")

    def announce_address(self, address: str) -> None:
        """Saves the address. It has the app's key in it, so only this user may read the file."""
        self._address_path.unlink(missing_ok=True)
        self._address_path.touch(mode=0o600)
        self._address_path.write_text(address, encoding="utf-8")
        self._ready_lock.acquire()


def _try_to_acquire(lock: filelock.BaseFileLock) -> bool:
    """Takes the lock if it is free, and says whether this process now holds it."""
    with suppress(filelock.Timeout):
        lock.acquire(blocking=False)
    return lock.is_locked
