"""The events read so far, in a form that can be changed."""

from dataclasses import replace

import numpy as np

from processor.model.arrays import NOBODY, Array, looked_up
from processor.model.inputs import Entries, Pairings, WrittenEvent, WrittenGames
from processor.model.problems import Problem, Problems
from processor.model.table import Columns


def same_reference(one: WrittenEvent, other: WrittenEvent) -> bool | None:
    """None if the two have no number of the same kind."""
    if one.references & other.references:
        return True
    return False if {r[:3] for r in one.references} & {r[:3] for r in other.references} else None


def starts_differ(one: WrittenEvent, other: WrittenEvent) -> bool:
    if not (one.start and other.start):
        return False
    return one.start.text != other.start.text and set(one.start.readings.values()).isdisjoint(
        other.start.readings.values()
    )


def with_details(event: WrittenEvent, other: WrittenEvent) -> WrittenEvent:
    """Whatever only the other says, and the other's files."""
    timed = event if event.time_control else other
    files = event.origin.joined | {other.where.file: other.origin.addresses} | other.origin.joined
    files.pop(event.where.file, None)
    return replace(
        event,
        origin=replace(event.origin, joined=files),
        type=event.type or other.type,
        folder_type=event.folder_type or other.folder_type,
        time_control=timed.time_control,
        in_seconds=timed.in_seconds,
        start=event.start or other.start,
        end=event.end or other.end,
        references=event.references | other.references,
        rounds=event.rounds or other.rounds,
        venue=event.venue.filled_from(other.venue),
    )


class EventsDraft:
    """Events, entries and games keep their numbers until `finished` is called."""

    def __init__(self, games: WrittenGames) -> None:
        self.read, self.events = games, list(games.events)
        self.entries: Columns = {column: games.entries[column].copy() for column in Entries.columns}
        self.pairings: Columns = {
            column: games.pairings[column].copy() for column in Pairings.columns
        }
        self._part_of = np.arange(len(self.events))

    def entries_of(self, event: int) -> list[int]:
        return list(np.flatnonzero(self.entries[Entries.event] == event).tolist())

    def games_of(self, event: int) -> list[int]:
        return list(np.flatnonzero(self.pairings[Pairings.event] == event).tolist())

    @property
    def live(self) -> list[int]:
        """The events that have not become part of another."""
        return list(np.flatnonzero(self._part_of == np.arange(len(self.events))).tolist())

    def join(self, number: int, into: int) -> None:
        """With all the entries and games that it still has."""
        moved = self.entries[Entries.event] == number
        if self.events[number].where.file != self.events[into].where.file:
            self.entries[Entries.file][moved & (self.entries[Entries.file] == "")] = self.events[
                number
            ].where.file
        self.entries[Entries.event][moved] = into
        self.pairings[Pairings.event][self.pairings[Pairings.event] == number] = into
        self._part_of[self._part_of == number] = into
        self.events[into] = with_details(self.events[into], self.events[number])

    def finished(self, problems: Problems) -> WrittenGames:
        """The problems get the new numbers too."""
        live = np.isin(np.arange(len(self.events)), self.live)
        event = _new_numbers(live)[self._part_of]
        entries = Entries.of_columns(self.entries, len(self.read.entries))
        pairings = Pairings.of_columns(self.pairings, len(self.read.pairings))
        entry, game = _new_numbers(entries.event != NOBODY), _new_numbers(pairings.event != NOBODY)

        def renumbered(problem: Problem) -> Problem:
            where = problem.where
            own = (
                None if where.game is None or game[where.game] == NOBODY else int(game[where.game])
            )
            return replace(
                problem,
                where=where.within(*dict.fromkeys(event[list(where.events)].tolist()), game=own),
            )

        problems.found = list(map(renumbered, problems))
        entries, pairings = entries.rows(entry != NOBODY), pairings.rows(game != NOBODY)
        return replace(
            self.read,
            events=[self.events[number] for number in self.live],
            entries=replace(entries, event=event[entries.event]),
            pairings=replace(
                pairings,
                event=event[pairings.event],
                white=looked_up(entry, pairings.white, NOBODY),
                black=looked_up(entry, pairings.black, NOBODY),
            ),
        )


def _new_numbers(kept: Array) -> Array:
    return np.where(kept, np.cumsum(kept) - 1, NOBODY)
