"""The events read so far, in a form that can be changed."""

from dataclasses import replace

import numpy as np

from processor.model.arrays import NO_ROW, Array, take_or_default
from processor.model.inputs import Entries, Pairings, WrittenEvent, WrittenGames
from processor.model.problems import Problem, Problems
from processor.model.table import Columns


def references_match(one: WrittenEvent, other: WrittenEvent) -> bool | None:
    """None if the two have no number of the same kind."""
    if one.references & other.references:
        return True
    return False if {r[:3] for r in one.references} & {r[:3] for r in other.references} else None


def start_dates_conflict(one: WrittenEvent, other: WrittenEvent) -> bool:
    if not (one.start and other.start):
        return False
    return one.start.text != other.start.text and set(one.start.dates_by_order.values()).isdisjoint(
        other.start.dates_by_order.values()
    )


def merge_event_details(event: WrittenEvent, other: WrittenEvent) -> WrittenEvent:
    """Whatever only the other says, and the other's files."""
    timed = event if event.time_control else other
    files = (
        event.origin.joined_files
        | {other.location.file: other.origin.addresses}
        | other.origin.joined_files
    )
    files.pop(event.location.file, None)
    return replace(
        event,
        origin=replace(event.origin, joined_files=files),
        type=event.type or other.type,
        folder_rating_type=event.folder_rating_type or other.folder_rating_type,
        time_control=timed.time_control,
        is_time_in_seconds=timed.is_time_in_seconds,
        start=event.start or other.start,
        end=event.end or other.end,
        references=event.references | other.references,
        round_count=event.round_count or other.round_count,
        venue=event.venue.filled_from(other.venue),
    )


class EventsDraft:
    """Events, entries and games keep their numbers until `finished` is called."""

    def __init__(self, games: WrittenGames) -> None:
        self.original, self.events = games, list(games.events)
        self.entries: Columns = {column: games.entries[column].copy() for column in Entries.columns}
        self.pairings: Columns = {
            column: games.pairings[column].copy() for column in Pairings.columns
        }
        self._part_of = np.arange(len(self.events))

    def entry_rows_of(self, event: int) -> list[int]:
        return list(np.flatnonzero(self.entries[Entries.event] == event).tolist())

    def game_rows_of(self, event: int) -> list[int]:
        return list(np.flatnonzero(self.pairings[Pairings.event] == event).tolist())

    @property
    def remaining_event_numbers(self) -> list[int]:
        """The events that have not become part of another."""
        return list(np.flatnonzero(self._part_of == np.arange(len(self.events))).tolist())

    def join(self, number: int, into: int) -> None:
        """With all the entries and games that it still has."""
        moved = self.entries[Entries.event] == number
        if self.events[number].location.file != self.events[into].location.file:
            self.entries[Entries.file][moved & (self.entries[Entries.file] == "")] = self.events[
                number
            ].location.file
        self.entries[Entries.event][moved] = into
        self.pairings[Pairings.event][self.pairings[Pairings.event] == number] = into
        self._part_of[self._part_of == number] = into
        self.events[into] = merge_event_details(self.events[into], self.events[number])

    def finish(self, problems: Problems) -> WrittenGames:
        """The problems get the new numbers too."""
        live = np.isin(np.arange(len(self.events)), self.remaining_event_numbers)
        event = _new_numbers(live)[self._part_of]
        entries = Entries.from_columns(self.entries, len(self.original.entries))
        pairings = Pairings.from_columns(self.pairings, len(self.original.pairings))
        entry, game = _new_numbers(entries.event != NO_ROW), _new_numbers(pairings.event != NO_ROW)

        def renumbered(problem: Problem) -> Problem:
            where = problem.location
            own = (
                None if where.game is None or game[where.game] == NO_ROW else int(game[where.game])
            )
            return replace(
                problem,
                location=where.with_events(
                    *dict.fromkeys(event[list(where.events)].tolist()), game=own
                ),
            )

        problems.items = list(map(renumbered, problems))
        entries, pairings = entries.rows(entry != NO_ROW), pairings.rows(game != NO_ROW)
        return replace(
            self.original,
            events=[self.events[number] for number in self.remaining_event_numbers],
            entries=replace(entries, event=event[entries.event]),
            pairings=replace(
                pairings,
                event=event[pairings.event],
                white=take_or_default(entry, pairings.white, NO_ROW),
                black=take_or_default(entry, pairings.black, NO_ROW),
            ),
        )


def _new_numbers(kept: Array) -> Array:
    return np.where(kept, np.cumsum(kept) - 1, NO_ROW)
