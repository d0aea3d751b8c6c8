"""A header repeated on a sheet, or a sheet, page or file for each round, does not make a new event."""

from collections import defaultdict
from collections.abc import Hashable

from processor.loaders.joining.draft import EventsDraft, same_reference, starts_differ
from processor.model.arrays import NOBODY, groups
from processor.model.inputs import Medium, WrittenEvent, WrittenGames
from processor.model.problems import Problems


def is_by_round(event: WrittenEvent) -> bool:
    return not (event.origin.compiled or event.origin.mirrored)


def join_rounds(games: WrittenGames, problems: Problems) -> WrittenGames:
    events = games.events
    on_sheet: dict[tuple[str, ...], int] = {}
    joins: list[tuple[int, int]] = []
    for number, event in enumerate(events):
        if not event.origin.mirrored:
            start = event.start.text if event.start else ""
            key = (
                event.where.file,
                event.origin.addresses.sheet,
                event.name,
                event.type,
                event.time_control,
                start,
            )
            if on_sheet.setdefault(key, number) != number:
                joins.append((number, on_sheet[key]))
    by_round = [number for number in on_sheet.values() if is_by_round(events[number])]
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
    return draft.finished(problems)


def _slots(games: WrittenGames) -> dict[int, set[Hashable]]:
    """By event, what no other part of it can have: its rounds. PGN may come a game at a time."""
    pairings, names = games.pairings, games.entries.name
    slots: dict[int, set[Hashable]] = defaultdict(set)
    of_pgn = {
        number for number, event in enumerate(games.events) if event.origin.medium is Medium.PGN
    }
    for row in groups(pairings.event, pairings.round)[1].tolist():
        if pairings.event[row] not in of_pgn:
            slots[int(pairings.event[row])].add(pairings.round[row])
    for row, event in enumerate(pairings.event.tolist() if of_pgn else []):
        if event in of_pgn:
            players = [
                names[own] for own in (pairings.white[row], pairings.black[row]) if own != NOBODY
            ]
            slots[event] |= (
                {(pairings.round[row], own) for own in players}
                if pairings.round[row]
                else {tuple(players)}
            )
    return slots


def _one_event(one: WrittenEvent, other: WrittenEvent) -> bool:
    if Medium.PGN in (one.origin.medium, other.origin.medium):
        same_time = (
            one.time_control == other.time_control
        )  # a play-off may be the only game that gives one
        if (
            one.origin.medium is not other.origin.medium
            or starts_differ(one, other)
            or not same_time
        ):
            return False
    same = same_reference(one, other)
    if same is not None:
        return same
    if one.type and other.type and one.type != other.type:
        return False
    if one.named and other.named:
        return one.name == other.name
    return one.where.file == other.where.file and not other.named
