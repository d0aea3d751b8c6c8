"""Joins what belongs together: a starting rank to its crosstable, and the rounds of one pairing sheet."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from processor.loaders.collector import Entrants
from processor.model.arrays import Array, groups
from processor.model.inputs import Entries, Players, WrittenEvent, WrittenGames
from processor.model.problems import Problems
from processor.model.table import Columns
from processor.text.names import name_key, squeezed


def _same_reference(one: WrittenEvent, other: WrittenEvent) -> bool | None:
    """None if the two have no number of the same kind."""
    if one.references & other.references:
        return True
    return False if {r[:3] for r in one.references} & {r[:3] for r in other.references} else None


def _with_details(event: WrittenEvent, other: WrittenEvent) -> WrittenEvent:
    return replace(
        event,
        type=event.type or other.type,
        time_control=event.time_control or other.time_control,
        start=event.start or other.start,
        end=event.end or other.end,
        references=event.references | other.references,
    )


def _companions(rank: WrittenEvent, events: list[WrittenEvent]) -> list[int]:
    possible = [
        n for n, own in enumerate(events) if not own.origin.compiled and _same_reference(rank, own) is not False
    ]
    for fits in (
        lambda event: _same_reference(rank, event),
        lambda event: rank.named and squeezed(event.name) == squeezed(rank.name),
        lambda event: event.where.file == rank.where.file and not (rank.named and event.named),
    ):
        if found := [number for number in possible if fits(events[number])]:
            return found
    return []


def join_starting_ranks(games: WrittenGames, ranks: list[Entrants], problems: Problems) -> WrittenGames:
    if not ranks:
        return games
    entries = {column: values.copy() for column, values in games.entries.given().items()}
    events = list(games.events)
    for rank in ranks:
        companions = _companions(rank.event, games.events)
        if not companions:
            problems.warn("starting-rank-alone", rank.event.where, name=rank.event.name)
        for number in companions:
            events[number] = _with_details(events[number], rank.event)
            if unmatched := _fill_in(entries, np.flatnonzero(games.entries.event == number), rank.players):
                problems.warn("starting-rank-lacks", rank.event.where, names=sorted(unmatched))
    return replace(games, events=events, entries=Entries.of_columns(entries, len(games.entries)))


def _fill_in(entries: Columns, rows: Array, ranked: Entries) -> set[str]:
    """Gives the names that the starting rank does not single out."""
    by_name = defaultdict(list)
    for at, name in enumerate(ranked.name):
        by_name[name_key(name)].append(at)
    names, unmatched = entries[Entries.name], set()
    for row in rows.tolist():
        fitting = by_name[name_key(names[row])]
        if len(fitting) > 1:
            fitting = [at for at in fitting if ranked.rating[at] == entries[Entries.rating][row]]
        if len(fitting) != 1:
            unmatched.add(names[row])
            continue
        names[row] = ranked.name[fitting[0]]  # it has the comma that a crosstable drops
        for column in (*Players.columns, Entries.rating):
            if entries[column][row] == column.unit.blank:
                entries[column][row] = ranked[column][fitting[0]]
    return unmatched


class _Joined:
    """Events, some of which have become part of an earlier one."""

    def __init__(self, games: WrittenGames) -> None:
        self.events = list(games.events)
        self.part_of = list(range(len(self.events)))
        self.rounds: dict[int, set[str]] = defaultdict(set)
        if any(map(_is_by_round, self.events)):
            for row in groups(games.pairings.event, games.pairings.round)[1].tolist():
                self.rounds[int(games.pairings.event[row])].add(games.pairings.round[row])

    def join(self, number: int, earlier: int) -> None:
        self.part_of = [earlier if own == number else own for own in self.part_of]
        self.rounds[earlier] |= self.rounds[number]
        self.events[earlier] = _with_details(self.events[earlier], self.events[number])

    def has_other_rounds(self, number: int, earlier: int) -> bool:
        return _one_event(self.events[earlier], self.events[number]) and not self.rounds[earlier] & self.rounds[number]


def _is_by_round(event: WrittenEvent) -> bool:
    return not (event.origin.compiled or event.origin.mirrored)


def join_rounds(games: WrittenGames, problems: Problems) -> WrittenGames:
    """A header repeated on a sheet, or a sheet or file for each round, does not make a new event."""
    joined = _Joined(games)
    on_sheet: dict[tuple[str, ...], int] = {}
    for number, event in enumerate(games.events):
        if not event.origin.mirrored:
            start = event.start.text if event.start else ""
            key = (event.where.file, event.origin.addresses.sheet, event.name, event.type, event.time_control, start)
            if on_sheet.setdefault(key, number) != number:
                joined.join(number, on_sheet[key])
    apart: list[int] = []
    for number in [number for number in on_sheet.values() if _is_by_round(games.events[number])]:
        earlier = next((other for other in apart if joined.has_other_rounds(number, other)), None)
        if earlier is None:
            apart.append(number)
        else:
            joined.join(number, earlier)

    kept, renumbered = np.unique(joined.part_of, return_inverse=True)
    if len(kept) == len(games.events):
        return games
    problems.found = [
        replace(own, where=replace(own.where, events=tuple(int(renumbered[n]) for n in own.where.events)))
        for own in problems
    ]
    return replace(
        games,
        events=[joined.events[number] for number in kept],
        entries=replace(games.entries, event=renumbered[games.entries.event]),
        pairings=replace(games.pairings, event=renumbered[games.pairings.event]),
    )


def _one_event(one: WrittenEvent, other: WrittenEvent) -> bool:
    same = _same_reference(one, other)
    if same is not None:
        return same
    if one.type and other.type and one.type != other.type:
        return False
    if one.named and other.named:
        return one.name == other.name
    return one.where.file == other.where.file and not other.named
