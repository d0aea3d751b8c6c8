"""The events read so far, in a form that can be changed."""

from dataclasses import replace

import numpy as np

from processor.model.arrays import NO_ROW, Array, take_or_default
from processor.model.inputs import Check, Entries, Pairings, WrittenEvent, WrittenGames
from processor.model.problems import Problem, Problems
from processor.model.table import Columns

# A reference begins with its kind: "tnr" for Chess-Results' number, or "fide" for FIDE's.
_REFERENCE_KIND = slice(3)
# Each of White's columns is paired with Black's.
_SIDE_COLUMNS = (
    (Pairings.white, Pairings.black),
    (Pairings.white_score, Pairings.black_score),
    (Pairings.white_row, Pairings.black_row),
    (Pairings.white_column, Pairings.black_column),
    (Pairings.white_points, Pairings.black_points),
)


def references_match(first: WrittenEvent, second: WrittenEvent) -> bool | None:
    """Says whether the events share a reference, or returns None if they have none of one kind."""
    if first.references & second.references:
        return True
    first_kinds = {reference[_REFERENCE_KIND] for reference in first.references}
    second_kinds = {reference[_REFERENCE_KIND] for reference in second.references}
    return False if first_kinds & second_kinds else None


def start_dates_conflict(first: WrittenEvent, second: WrittenEvent) -> bool:
    """Says whether both events give a start, and no way of reading the two makes them equal."""
    if not first.start or not second.start or first.start.text == second.start.text:
        return False
    first_dates = set(first.start.dates_by_order.values())
    return first_dates.isdisjoint(second.start.dates_by_order.values())


def rating_types_conflict(first: WrittenEvent, second: WrittenEvent) -> bool:
    return bool(first.type and second.type) and first.type != second.type


def merge_event_details(event: WrittenEvent, addition: WrittenEvent) -> WrittenEvent:
    """Returns the event with whatever only the addition says, and with the addition's files."""
    timed_event = event if event.time_control else addition
    joined_files = (
        event.origin.joined_files
        | {addition.location.file: addition.origin.addresses}
        | addition.origin.joined_files
    )
    joined_files.pop(event.location.file, None)
    return replace(
        event,
        origin=replace(event.origin, joined_files=joined_files),
        type=event.type or addition.type,
        start_month=min(filter(None, (event.start_month, addition.start_month)), default=None),
        folder_rating_type=event.folder_rating_type or addition.folder_rating_type,
        time_control=timed_event.time_control,
        is_time_in_seconds=timed_event.is_time_in_seconds,
        start=event.start or addition.start,
        end=event.end or addition.end,
        references=event.references | addition.references,
        round_count=max(event.round_count, addition.round_count),
        venue=event.venue.filled_from(addition.venue),
        extras=event.extras.filled_from(addition.extras),
    )


class EventsDraft:
    """A copy of the events, entries and games, which keep their numbers until `finish` is called.

    To drop an entry or a game, set its event to NO_ROW.
    """

    def __init__(self, games: WrittenGames) -> None:
        self.original = games
        self.events = list(games.events)
        self.entries: Columns = {column: games.entries[column].copy() for column in Entries.columns}
        self.pairings: Columns = {
            column: games.pairings[column].copy() for column in Pairings.columns
        }
        # For each event, this has the event that it has become part of, itself, or NO_ROW.
        self._part_of = np.arange(len(self.events))

    def entry_rows_of(self, event: int) -> list[int]:
        return list(np.flatnonzero(self.entries[Entries.event] == event).tolist())

    def game_rows_of(self, event: int) -> list[int]:
        return list(np.flatnonzero(self.pairings[Pairings.event] == event).tolist())

    @property
    def remaining_event_numbers(self) -> list[int]:
        """Returns the events that have not become part of another."""
        return list(np.flatnonzero(self._is_remaining).tolist())

    @property
    def _is_remaining(self) -> Array:
        is_remaining: Array = self._part_of == np.arange(len(self.events))
        return is_remaining

    def swap_sides(self, row: int) -> None:
        for white_column, black_column in _SIDE_COLUMNS:
            white_value = self.pairings[white_column][row]
            self.pairings[white_column][row] = self.pairings[black_column][row]
            self.pairings[black_column][row] = white_value

    def drop(self, number: int) -> None:
        """Drops an event with its entries and games. No problem may still be about it."""
        self.entries[Entries.event][self.entry_rows_of(number)] = NO_ROW
        self.pairings[Pairings.event][self.game_rows_of(number)] = NO_ROW
        self._part_of[number] = NO_ROW

    def add_checks(self, event: int, *checks: Check) -> None:
        self.events[event] = self.events[event].with_checks(*checks)

    def join(self, number: int, into: int) -> None:
        """Makes an event part of another, with all the entries and games that it still has."""
        is_moved_entry = self.entries[Entries.event] == number
        is_moved_game = self.pairings[Pairings.event] == number
        file = self.events[number].location.file
        if file != self.events[into].location.file:
            # A blank stands for the file of the entry's event, which is about to change.
            entry_files = self.entries[Entries.file]
            entry_files[is_moved_entry & (entry_files == "")] = file
        self.entries[Entries.event][is_moved_entry] = into
        self.pairings[Pairings.event][is_moved_game] = into
        self._part_of[self._part_of == number] = into
        self.events[into] = merge_event_details(self.events[into], self.events[number])

    def finish(self, problems: Problems) -> WrittenGames:
        """Returns what is left, numbered afresh. The problems get the new numbers too."""
        entries = Entries.from_columns(self.entries, len(self.original.entries))
        pairings = Pairings.from_columns(self.pairings, len(self.original.pairings))
        new_event_numbers = _renumber(self._is_remaining)[self._part_of]
        new_entry_rows = _renumber(entries.event != NO_ROW)
        new_game_rows = _renumber(pairings.event != NO_ROW)

        def renumber_problem(problem: Problem) -> Problem:
            location = problem.location
            game = None
            if location.game is not None and new_game_rows[location.game] != NO_ROW:
                game = int(new_game_rows[location.game])
            events = new_event_numbers[list(location.events)].tolist()
            distinct_events = dict.fromkeys(events)
            return replace(problem, location=location.with_events(*distinct_events, game=game))

        problems.items = list(map(renumber_problem, problems))
        entries = entries.rows(new_entry_rows != NO_ROW)
        pairings = pairings.rows(new_game_rows != NO_ROW)
        return replace(
            self.original,
            events=[self.events[number] for number in self.remaining_event_numbers],
            entries=replace(entries, event=new_event_numbers[entries.event]),
            pairings=replace(
                pairings,
                event=new_event_numbers[pairings.event],
                white=take_or_default(new_entry_rows, pairings.white, NO_ROW),
                black=take_or_default(new_entry_rows, pairings.black, NO_ROW),
            ),
        )


def _renumber(is_kept: Array) -> Array:
    """Returns each row's number among the rows that are kept, or NO_ROW if it is dropped."""
    return np.where(is_kept, np.cumsum(is_kept) - 1, NO_ROW)
