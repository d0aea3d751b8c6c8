"""Joins what belongs together: a starting rank to its crosstable, and the rounds of one pairing sheet."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from processor.arrays import col, columns_of, frame, with_columns
from processor.names import name_key, squeezed
from processor.problems import Problems
from processor.records import Event, Games
from processor.tables import ENTRIES, PLAYERS


@dataclass(frozen=True)
class StartingRank:
    event: Event
    players: list[dict[str, Any]]  # columns of ENTRIES


def _same_reference(one: Event, other: Event) -> bool | None:
    """None if the two have no number of the same kind."""
    if one.references & other.references:
        return True
    return False if {r[:3] for r in one.references} & {r[:3] for r in other.references} else None


def _companions(rank: Event, events: list[Event]) -> list[int]:
    possible = [n for n, e in enumerate(events) if e.layout != "games" and _same_reference(rank, e) is not False]
    for fits in (
        lambda event: _same_reference(rank, event),
        lambda event: rank.named and squeezed(event.name) == squeezed(rank.name),
        lambda event: event.where.file == rank.where.file and not (rank.named and event.named),
    ):
        if found := [number for number in possible if fits(events[number])]:
            return found
    return []


def join_starting_ranks(games: Games, ranks: list[StartingRank], problems: Problems) -> Games:
    if not ranks:
        return games
    entries = {name: values.copy() for name, values in columns_of(games.entries).items()}
    events = list(games.events)
    for rank in ranks:
        companions = _companions(rank.event, games.events)
        if not companions:
            problems.warn("starting-rank-alone", rank.event.where, name=rank.event.name)
        by_name = defaultdict(list)
        for player in rank.players:
            by_name[name_key(player["name"])].append(player)
        for number in companions:
            events[number] = _with_details(events[number], rank.event)
            unmatched = []
            for row in np.flatnonzero(entries["event"] == number).tolist():
                fitting = by_name[name_key(entries["name"][row])]
                if len(fitting) > 1:
                    fitting = [player for player in fitting if player.get("rating") == entries["rating"][row]]
                if len(fitting) != 1:
                    unmatched.append(entries["name"][row])
                    continue
                entries["name"][row] = fitting[0]["name"]  # it has the comma that a crosstable drops
                for field in (*PLAYERS, "rating"):
                    if entries[field][row] == ENTRIES[field][1]:
                        entries[field][row] = fitting[0].get(field, ENTRIES[field][1])
            if unmatched:
                problems.warn("starting-rank-lacks", rank.event.where, names=sorted(set(unmatched)))
    return replace(games, events=events, entries=frame(entries))


def _with_details(event: Event, other: Event) -> Event:
    return replace(
        event,
        type=event.type or other.type,
        time_control=event.time_control or other.time_control,
        written_start=event.written_start or other.written_start,
        written_end=event.written_end or other.written_end,
        references=event.references | other.references,
    )


def join_rounds(games: Games, problems: Problems) -> Games:
    """A header repeated on a sheet, or a sheet or file for each round, does not make a new event."""
    events = list(games.events)
    rounds: dict[int, set[str]] = defaultdict(set)
    if any(event.layout == "pairings" for event in events):
        for number, name in set(zip(col(games.games, "event").tolist(), col(games.games, "round"), strict=True)):
            rounds[number].add(name)
    target = list(range(len(events)))
    on_sheet: dict[tuple[Any, ...], int] = {}
    sheets: list[int] = []
    for number, event in enumerate(events):
        if event.layout in ("games", "pairings"):
            start = event.written_start.text if event.written_start else ""
            key = (event.where.file, event.sheet, event.name, event.type, event.time_control, start)
            target[number] = on_sheet.setdefault(key, number)
            rounds[target[number]] |= rounds[number]
            events[target[number]] = _with_details(events[target[number]], event)
    for number in [number for number in on_sheet.values() if events[number].layout == "pairings"]:
        fits = (n for n in sheets if _other_rounds(events[n], events[number]) and not rounds[n] & rounds[number])
        target[number] = next(fits, number)
        rounds[target[number]] |= rounds[number]
        events[target[number]] = _with_details(events[target[number]], events[number])
        sheets += [number] if target[number] == number else []
    kept, renumbered = np.unique([target[target[number]] for number in target], return_inverse=True)
    if len(kept) == len(events):
        return games
    problems.found = [
        replace(p, where=replace(p.where, events=tuple(int(renumbered[n]) for n in p.where.events))) for p in problems
    ]
    return Games(
        [events[number] for number in kept],
        with_columns(games.entries, event=renumbered[col(games.entries, "event")]),
        with_columns(games.games, event=renumbered[col(games.games, "event")]),
        games.dates,
    )


def _other_rounds(one: Event, other: Event) -> bool:
    same = _same_reference(one, other)
    if same is not None:
        return same
    if one.type and other.type and one.type != other.type:
        return False
    if one.named and other.named:
        return one.name == other.name
    return one.where.file == other.where.file and not other.named
