"""A header repeated on a sheet, or a sheet, page or file for each round, does not make a new event."""

from collections import defaultdict
from collections.abc import Hashable

from processor.loaders.joining.draft import EventsDraft, references_match, start_dates_conflict
from processor.model.arrays import NO_ROW, group_rows
from processor.model.inputs import SourceFormat, WrittenEvent, WrittenGames
from processor.model.problems import Problems


def is_from_pairing_sheets(event: WrittenEvent) -> bool:
    return not (event.origin.is_hand_compiled or event.origin.is_mirrored)


def join_rounds(games: WrittenGames, problems: Problems) -> WrittenGames:
    events = games.events
    on_sheet: dict[tuple[str, ...], int] = {}
    joins: list[tuple[int, int]] = []
    for number, event in enumerate(events):
        if not event.origin.is_mirrored:
            start = event.start.text if event.start else ""
            key = (
                event.location.file,
                event.origin.addresses.sheet,
                event.name,
                event.type,
                event.time_control,
                start,
            )
            if on_sheet.setdefault(key, number) != number:
                joins.append((number, on_sheet[key]))
    by_round = [number for number in on_sheet.values() if is_from_pairing_sheets(events[number])]
    slots = _slots(games) if len(by_round) > 1 else defaultdict(set)
    for number, earlier in joins:
        slots[earlier] |= slots[number]
    apart: list[int] = []
    for number in by_round:
        fitting = (
            own
            for own in apart
            if _one_event(events[own], events[number]) and not slots[own] & slots[number]
        )
        if (first := next(fitting, None)) is None:
            apart.append(number)
        else:
            joins.append((number, first))
            slots[first] |= slots[number]
    if not joins:
        return games
    draft = EventsDraft(games)
    for number, earlier in joins:
        draft.join(number, earlier)
    return draft.finish(problems)


def _slots(games: WrittenGames) -> dict[int, set[Hashable]]:
    """By event, what no other part of it can have: its rounds. PGN may come a game at a time."""
    pairings, names = games.pairings, games.entries.name
    slots: dict[int, set[Hashable]] = defaultdict(set)
    of_pgn = {
        number
        for number, event in enumerate(games.events)
        if event.origin.source_format is SourceFormat.PGN
    }
    for row in group_rows(pairings.event, pairings.round)[1].tolist():
        if pairings.event[row] not in of_pgn:
            slots[int(pairings.event[row])].add(pairings.round[row])
    for row, event in enumerate(pairings.event.tolist() if of_pgn else []):
        if event in of_pgn:
            players = [
                names[own] for own in (pairings.white[row], pairings.black[row]) if own != NO_ROW
            ]
            slots[event] |= (
                {(pairings.round[row], own) for own in players}
                if pairings.round[row]
                else {tuple(players)}
            )
    return slots


def _one_event(one: WrittenEvent, other: WrittenEvent) -> bool:
    if SourceFormat.PGN in (one.origin.source_format, other.origin.source_format):
        same_time = (
            one.time_control == other.time_control
        )  # a play-off may be the only game that gives one
        if (
            one.origin.source_format is not other.origin.source_format
            or start_dates_conflict(one, other)
            or not same_time
        ):
            return False
    same = references_match(one, other)
    if same is not None:
        return same
    if one.type and other.type and one.type != other.type:
        return False
    if one.has_name and other.has_name:
        return one.name == other.name
    return one.location.file == other.location.file and not other.has_name
