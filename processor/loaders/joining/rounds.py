"""Joins the parts of an event that was read a round at a time.

A header repeated on a sheet does not make a new event, and nor does a sheet, page or file for each
round.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import product, starmap
from typing import NamedTuple

from processor.loaders.joining.draft import (
    EventsDraft,
    rating_types_conflict,
    references_match,
    start_dates_conflict,
)
from processor.loaders.joining.event_index import EventIndex
from processor.model.arrays import NO_ROW, group_rows
from processor.model.inputs import Pairings, SourceFormat, WrittenEvent, WrittenGames
from processor.model.problems import Problems


def is_from_pairing_sheets(event: WrittenEvent) -> bool:
    return not (event.origin.is_hand_compiled or event.origin.is_mirrored)


class _Join(NamedTuple):
    """An event that is only a part of an earlier one."""

    part: int
    whole: int
    continues_matches: bool = False  # The part has further games of the same matches.


class _Seat(NamedTuple):
    """One player's side of a game in a PGN file."""

    label: str
    opponent: str
    is_white: bool
    # Several games have this label, so that its last part is no board.
    is_label_shared: bool

    def is_other_game_of_match(self, other: "_Seat") -> bool:
        """Says whether these are games such as 1.1 and 1.2, and not one game on two boards."""
        are_numbered = "." in self.label and "." in other.label
        if not are_numbered or self.label == other.label or self.opponent != other.opponent:
            return False
        return self.is_white != other.is_white or (self.is_label_shared and other.is_label_shared)


# A slot is something that two parts of an event cannot both have, except for a match's games.
# Only a player's place in a round of a PGN file has seats.
_Slots = dict[Hashable, list[_Seat]]


def join_rounds(games: WrittenGames, problems: Problems) -> WrittenGames:
    joins = _find_repeated_headers(games.events)
    joins += _find_separate_rounds(games, joins)
    if not joins:
        return games
    draft = EventsDraft(games)
    for join in joins:
        draft.join(join.part, into=join.whole)
    for event in {join.whole for join in joins if join.continues_matches}:
        # Each file alone took the number of a match's game for a board, and dropped it.
        rows = draft.game_rows_of(event)
        draft.pairings[Pairings.round][rows] = draft.pairings[Pairings.round_label][rows]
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
        _add_slots(slots_by_event[join.whole], slots_by_event[join.part])
    wholes = EventIndex()
    joins = []
    for number in candidates:
        slots = slots_by_event[number]
        for whole in wholes.find_like(events[number]):
            whole_slots = slots_by_event[whole]
            if _is_same_event(events[whole], events[number]) and not _clash(slots, whole_slots):
                continues_matches = not slots.keys().isdisjoint(whole_slots)
                joins.append(_Join(number, whole, continues_matches))
                _add_slots(whole_slots, slots)
                break
        else:
            wholes.add(number, events[number])
    return joins


def _add_slots(slots: _Slots, further_slots: _Slots) -> None:
    for slot, seats in further_slots.items():
        slots.setdefault(slot, []).extend(seats)


def _clash(first: _Slots, second: _Slots) -> bool:
    """Says whether two parts cannot be of one event."""
    for slot in first.keys() & second.keys():
        pairs = product(first[slot], second[slot])
        if not first[slot] or not all(starmap(_Seat.is_other_game_of_match, pairs)):
            return True
    return False


def _find_occupied_slots(games: WrittenGames) -> dict[int, _Slots]:
    """Returns, by event, what no other part of the same event can have too.

    Usually that is its rounds. But PGN may come a game at a time, so there it is each player's
    place in a round, or the pair of players if the game has no round.
    """
    pairings = games.pairings
    names = games.entries.name
    slots_by_event: dict[int, _Slots] = defaultdict(dict)
    pgn_events = {
        number
        for number, event in enumerate(games.events)
        if event.origin.source_format is SourceFormat.PGN
    }
    _, first_rows_of_rounds = group_rows(pairings.event, pairings.round)
    for row in first_rows_of_rounds.tolist():
        event = int(pairings.event[row])
        if event not in pgn_events:
            slots_by_event[event][pairings.round[row]] = []
    if not pgn_events:
        return slots_by_event
    game_counts = Counter(zip(pairings.event.tolist(), pairings.round_label, strict=True))
    for row, event in enumerate(pairings.event.tolist()):
        if event not in pgn_events:
            continue
        slots = slots_by_event[event]
        sides = (pairings.white[row], pairings.black[row])
        white, black = ("" if entry == NO_ROW else names[entry] for entry in sides)
        if not pairings.round[row]:
            slots["", white, black] = []
            continue
        label = pairings.round_label[row]
        round_name = pairings.round[row].partition(".")[0]
        for player, opponent, entry in zip((white, black), (black, white), sides, strict=True):
            if entry != NO_ROW:
                seat = _Seat(label, opponent, entry == sides[0], game_counts[event, label] > 1)
                slots.setdefault((round_name, player), []).append(seat)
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
