"""Gives a month's events the numbers by which the site links to them.

The first version of a list numbers its events by position. Each later version hands an event its
old number, and gives a new event one that has never been used. So a number says nothing of a name
or a file, and a link never comes to mean another event.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import count, product

import numpy as np

from processor.model.report.standings import EventName, EventNumbers
from processor.model.report.tables import EventsTable, GamesTable
from processor.report.standings import select_rated_events


@dataclass
class ListVersion:
    """One version of a month's report. Its games are slow to read, and seldom needed."""

    events: EventsTable
    read_games: Callable[[], GamesTable]
    # Up to release 2.0, every version was numbered afresh, and the site's links went by that.
    was_numbered_afresh: bool = False

    @cached_property
    def starts_by_event(self) -> dict[EventName, date | None]:
        """Returns the public events, in the report's order."""
        events = select_rated_events(self.events)
        return dict(zip(zip(events.file, events.event, strict=True), events.start, strict=True))

    @cached_property
    def results_by_event(self) -> dict[EventName, Counter[tuple[object, ...]]]:
        games = self.read_games()
        scores = np.nan_to_num(games.score).tolist()
        results = zip(games.round, games.id, games.opponent_id, scores, strict=True)
        counts: dict[EventName, Counter[tuple[object, ...]]] = defaultdict(Counter)
        for file, name, result in zip(games.file, games.event, results, strict=True):
            counts[file, name][result] += 1
        return counts


@dataclass(frozen=True)
class _Appearance:
    """An event as one version of the list had it."""

    version: ListVersion
    file: str
    name: str
    start: date | None


def number_by_position(events: EventsTable) -> EventNumbers:
    """Returns the numbers that the events of a list have if it has never been corrected."""
    return number_events([ListVersion(events, GamesTable)])


def number_events(versions: Sequence[ListVersion]) -> EventNumbers:
    """Returns the numbers of the last version's events. The versions come oldest first."""
    unused_numbers = count(1)
    # An event that has been removed stays here, and gets its number again if it comes back.
    latest_by_number: dict[int, _Appearance] = {}
    numbers: EventNumbers = {}
    for version in versions:
        events = [
            _Appearance(version, file, name, start)
            for (file, name), start in version.starts_by_event.items()
        ]
        if version.was_numbered_afresh:
            latest_by_number = {}
            unused_numbers = count(max(next(unused_numbers), len(events) + 1))
            old_numbers = dict(zip(range(len(events)), count(1)))
        else:
            old_numbers = _recognise(events, latest_by_number)
        numbers = {}
        for position, event in enumerate(events):
            number = old_numbers.get(position) or next(unused_numbers)
            numbers[event.file, event.name] = number
            latest_by_number[number] = event
    return numbers


def _recognise(
    events: list[_Appearance], known_by_number: dict[int, _Appearance]
) -> dict[int, int]:
    """Returns the number of each event that is known already, by its position in `events`."""
    numbers_by_name = {(old.file, old.name): number for number, old in known_by_number.items()}
    numbers = {
        position: numbers_by_name[event.file, event.name]
        for position, event in enumerate(events)
        if (event.file, event.name) in numbers_by_name
    }
    free_numbers = known_by_number.keys() - numbers.values()
    new_positions = [position for position in range(len(events)) if position not in numbers]

    def find_likely_pairs() -> Iterator[tuple[float, int, int]]:
        for position, number in product(new_positions, free_numbers):
            if likeness := _likeness(events[position], known_by_number[number]):
                yield -likeness, position, number

    for _, position, number in sorted(find_likely_pairs()):
        if position not in numbers and number in free_numbers:
            numbers[position] = number
            free_numbers.remove(number)
    return numbers


def _likeness(new: _Appearance, old: _Appearance) -> float:
    """Returns 0 unless they are one event whose file or name has changed, and more the surer it is.

    Two of these three must agree: the name, the start, and most of the results.
    """
    has_same_name = new.name == old.name
    has_same_start = new.start == old.start
    if not (has_same_name or has_same_start):
        return 0
    new_results = new.version.results_by_event[new.file, new.name]
    old_results = old.version.results_by_event[old.file, old.name]
    shared_count = (new_results & old_results).total()
    fewer_count = min(new_results.total(), old_results.total())
    if (has_same_name and has_same_start) or 2 * shared_count > fewer_count:
        return has_same_name + has_same_start + shared_count / max(fewer_count, 1)
    return 0
