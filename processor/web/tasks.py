"""Runs slow work in a background thread, so that a page can show its progress."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from processor.model.options import Progress
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Refusal, as_refusal, refusal

_Result = TypeVar("_Result")
# A request waits this many seconds for a task, and then shows its progress instead.
_WAIT_SECONDS = 2.0


def can_stop_at(step: Phrase) -> bool:
    """Says whether the work is an import's, which can be taken up again wherever it stops."""
    return step.key.startswith("import.")


class StillWorking(Exception):
    """A task has not finished. The app's error handler shows the step that it has reached."""

    def __init__(self, step: Phrase) -> None:
        self.step = step


class Task:
    """A piece of work, which starts at once in a thread of its own."""

    def __init__(self, cache_key: Hashable, work: Callable[[Progress], Any]) -> None:
        self.cache_key = cache_key
        self.step = phrase("app.working")
        self.must_stop = False
        self.result: Any = None
        self.failure: Refusal | None = None
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        self._thread.start()

    def _run(self, work: Callable[[Progress], Any]) -> None:
        try:
            self.result = work(self._record_step)
        except Exception as error:
            self.failure = as_refusal(error)

    def _record_step(self, step: Phrase) -> None:
        if self.must_stop:
            raise refusal("stopped")
        self.step = step

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def wait(self) -> Any:
        """Returns the work's result, or raises StillWorking or the work's Refusal."""
        self._thread.join(_WAIT_SECONDS)
        if self.is_running:
            raise StillWorking(self.step)
        if self.failure:
            raise self.failure
        return self.result


class Tasks:
    """The latest task in each slot.

    A slot names a purpose, such as checking one federation's month, and a cache key identifies the
    work's inputs. Asking again with the same key starts nothing, so reloading a page is harmless.
    """

    def __init__(self) -> None:
        self._tasks_by_slot: dict[Hashable, Task] = {}
        self._lock = threading.Lock()

    def start(self, slot: Hashable, cache_key: Hashable, work: Callable[[Progress], Any]) -> Task:
        with self._lock:
            task = self._tasks_by_slot.get(slot)
            if task is None or task.cache_key != cache_key:
                task = Task(cache_key, work)
                self._tasks_by_slot[slot] = task
            return task

    def run_cached(
        self, slot: Hashable, cache_key: Hashable, work: Callable[[Progress], _Result]
    ) -> _Result:
        """Returns the work's result, or raises StillWorking or the work's Refusal."""
        self.start(slot, cache_key, work)
        result: _Result = self.wait(slot)
        return result

    def wait(self, slot: Hashable) -> Any:
        """Returns the result of the slot's task, or None if the slot is empty."""
        task = self._tasks_by_slot.get(slot)
        try:
            return task.wait() if task else None
        except Refusal:
            # The work may be tried again, since a file may only have been open elsewhere.
            self.forget(slot)
            raise

    def stop_stoppable(self) -> None:
        """Tells each task that may be stopped to do so at its next step, and forgets it."""
        for slot, task in list(self._tasks_by_slot.items()):
            if task.is_running and can_stop_at(task.step):
                task.must_stop = True
                self.forget(slot)

    def forget(self, slot: Hashable) -> None:
        self._tasks_by_slot.pop(slot, None)
