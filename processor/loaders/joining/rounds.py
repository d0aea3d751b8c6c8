"""Joins the parts of an event that was read a round at a time.

A header repeated on a sheet does not make a new event, and nor does a sheet, page or file for each
round.
"""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from processor.loaders.joining.draft import (
    EventsDraft,
    rating_types_conflict,
    references_match,
    start_dates_conflict,
)
from processor.model.arrays import NO_ROW, group_rows
from processor.model.inputs import SourceFormat, WrittenEvent, WrittenGames
from processor.model.problems import Problems


def is_from_pairing_sheets(event: WrittenEvent) -> bool:
    return not (event.origin.is_hand_compiled or event.origin.is_mirrored)


class _Join(NamedTuple):
    """An event that is only a part of an earlier one."""

    part: int
    whole: int


def join_rounds(games: WrittenGames, problems: Problems) -> WrittenGames:
    joins = _find_repeated_headers(games.events)
    joins += _find_separate_rounds(games, joins)
    if not joins:
        return games
    draft = EventsDraft(games)
    for join in joins:
        draft.join(join.part, into=join.whole)
    return draft.finish(problems)


def _find_repeated_headers(events: list[WrittenEvent]) -> list[_Join]:
    """Finds the tables of games that are on one sheet and say the same of their event."""
    first_event_by_key: dict[tuple[str, ...], int] = {}
    joins = []
    for number, event in enumerate(events):
        if event.origin.is_mirrored:
            continue
        key = (
            event.location.file,
            event.origin.addresses.sheet,
            event.name,
            event.type,
            event.time_control,
            event.start.text if event.start else "",
        )
        first_event = first_event_by_key.setdefault(key, number)
        if first_event != number:
            joins.append(_Join(number, first_event))
    return joins


def _find_separate_rounds(games: WrittenGames, earlier_joins: list[_Join]) -> list[_Join]:
    """Finds the pairing sheets that are of one event and have no round in common."""
    events = games.events
    joined_parts = {join.part for join in earlier_joins}
    candidates = [
        number
        for number, event in enumerate(events)
        if is_from_pairing_sheets(event) and number not in joined_parts
    ]
    if len(candidates) < 2:
        return []
    slots_by_event = _find_occupied_slots(games)
    for join in earlier_joins:
        slots_by_event[join.whole] |= slots_by_event[join.part]
    wholes: list[int] = []
    joins = []
    for number in candidates:
        slots = slots_by_event[number]
        for whole in wholes:
            is_same_event = _is_same_event(events[whole], events[number])
            if is_same_event and slots.isdisjoint(slots_by_event[whole]):
                joins.append(_Join(number, whole))
                slots_by_event[whole] |= slots
                break
        else:
            wholes.append(number)
    return joins


def _find_occupied_slots(games: WrittenGames) -> dict[int, set[Hashable]]:
    """Returns, by event, what no other part of the same event can have too.

    Usually that is its rounds. But PGN may come a game at a time, so there it is each player's
    place in a round, or the pair of players if the game has no round.
    """
    pairings = games.pairings
    names = games.entries.name
    slots_by_event: dict[int, set[Hashable]] = defaultdict(set)
    pgn_events = {
        number
        for number, event in enumerate(games.events)
        if event.origin.source_format is SourceFormat.PGN
    }
    _, first_rows_of_rounds = group_rows(pairings.event, pairings.round)
    for row in first_rows_of_rounds.tolist():
        event = int(pairings.event[row])
        if event not in pgn_events:
            slots_by_event[event].add(pairings.round[row])
    if not pgn_events:
        return slots_by_event
    for row, event in enumerate(pairings.event.tolist()):
        if event not in pgn_events:
            continue
        sides = (pairings.white[row], pairings.black[row])
        players = tuple(names[entry] for entry in sides if entry != NO_ROW)
        if round_name := pairings.round[row]:
            slots_by_event[event].update((round_name, player) for player in players)
        else:
            slots_by_event[event].add(players)
    return slots_by_event


def _is_same_event(earlier: WrittenEvent, later: WrittenEvent) -> bool:
    formats = {earlier.origin.source_format, later.origin.source_format}
    if SourceFormat.PGN in formats:
        # A play-off may be the only game that gives a time control, so even a blank one differs.
        time_controls_differ = earlier.time_control != later.time_control
        if len(formats) > 1 or start_dates_conflict(earlier, later) or time_controls_differ:
            return False
    has_same_reference = references_match(earlier, later)
    if has_same_reference is not None:
        return has_same_reference
    if rating_types_conflict(earlier, later):
        return False
    if earlier.has_name and later.has_name:
        return earlier.name == later.name
    return earlier.location.file == later.location.file and not later.has_name
