"""Long work runs in a thread of its own, while the page shows how far it is."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from processor.model.options import Progress
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Refusal, as_refusal

_Result = TypeVar("_Result")
_PATIENCE = 2.0  # seconds that a page waits before it shows progress instead


class StillWorking(Exception):
    def __init__(self, step: Phrase) -> None:
        self.step = step


class Task:
    def __init__(self, stamp: Hashable, work: Callable[[Progress], Any]) -> None:
        self.stamp, self.step = stamp, phrase("app.working")
        self.outcome: Any = None
        self.refused: Refusal | None = None
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        self._thread.start()

    def _run(self, work: Callable[[Progress], Any]) -> None:
        try:
            self.outcome = work(self._tell)
        except Exception as error:
            self.refused = as_refusal(error)

    def _tell(self, step: Phrase) -> None:
        self.step = step

    def wait(self) -> Any:
        self._thread.join(_PATIENCE)
        if self._thread.is_alive():
            raise StillWorking(self.step)
        if self.refused:
            raise self.refused
        return self.outcome


class Tasks:
    """Each slot holds its latest task. Asking again with the same stamp starts nothing, so reloading is harmless."""

    def __init__(self) -> None:
        self._slots: dict[Hashable, Task] = {}
        self._lock = threading.Lock()

    def start(self, slot: Hashable, stamp: Hashable, work: Callable[[Progress], Any]) -> Task:
        with self._lock:
            if slot not in self._slots or self._slots[slot].stamp != stamp:
                self._slots[slot] = Task(stamp, work)
            return self._slots[slot]

    def run_cached(
        self, slot: Hashable, stamp: Hashable, work: Callable[[Progress], _Result]
    ) -> _Result:
        """Raises StillWorking, or the work's Refusal."""
        self.start(slot, stamp, work)
        outcome: _Result = self.wait(slot)
        return outcome

    def wait(self, slot: Hashable) -> Any:
        """None if there is no such task. One that failed may be tried again: a file may only have been open."""
        task = self._slots.get(slot)
        try:
            return task.wait() if task else None
        except Refusal:
            self.forget(slot)
            raise

    def forget(self, slot: Hashable) -> None:
        self._slots.pop(slot, None)
