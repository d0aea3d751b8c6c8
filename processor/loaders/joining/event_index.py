"""Finds the events that another may belong with, so that not every pair has to be compared."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from processor.model.inputs import WrittenEvent
from processor.text.names.folding import fold_alphanumeric


class EventIndex:
    """Two tables can be of one event only if they share a reference, a name or a file."""

    def __init__(self, events: Iterable[WrittenEvent] = ()) -> None:
        self._numbers_by_key: dict[Hashable, set[int]] = defaultdict(set)
        self._rank_by_number: dict[int, int] = {}
        for number, event in enumerate(events):
            self.add(number, event)

    def add(self, number: int, event: WrittenEvent) -> None:
        """Adds an event, or the references that it has gained since it was added."""
        self._rank_by_number.setdefault(number, len(self._rank_by_number))
        for key in _keys(event.name, event.references, event.location.file):
            self._numbers_by_key[key].add(number)

    def find(self, name: str, references: frozenset[str], file: str = "") -> list[int]:
        """Returns the events that have any of these, in the order in which they were added."""
        keys = _keys(name, references, file)
        numbers = {number for key in keys for number in self._numbers_by_key.get(key, ())}
        return sorted(numbers, key=self._rank_by_number.__getitem__)

    def find_like(self, event: WrittenEvent) -> list[int]:
        return self.find(event.name, event.references, event.location.file)


def _keys(name: str, references: frozenset[str], file: str) -> list[Hashable]:
    return [("name", fold_alphanumeric(name)), ("file", file), *references]
