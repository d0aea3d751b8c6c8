"""Puts the resolved month into the engine's terms: the opening lists, and a row for each side of each game."""

from dataclasses import dataclass

import numpy as np

from processor.model.arrays import NOBODY, Array, groups, largest, looked_up
from processor.model.codes import NOT_GIVEN, STANDARD, TYPES
from processor.model.decisions import Answer, Decision
from processor.model.inputs import Listed, Players
from processor.model.months import day_number
from processor.model.phrase import type_phrase
from processor.model.ratings import Opening, Sides, SuppliedLists
from processor.model.resolved import Event, Field, LeftOut, by_event
from processor.resolve.context import MonthContext
from processor.resolve.lists import Known, withdraw_peak
from processor.resolve.repeats import Settled
from processor.text.names import name_key


@dataclass(frozen=True)
class Opened:
    opening: Opening
    printed: Array  # by entry: the printed rating where it stands in for a list, else NOT_GIVEN


def open_lists(settled: Settled, field: Field, known: Known, context: MonthContext) -> Opened:
    size, previous = len(field.players), context.period.previous
    printed = _printed_ratings(settled.events, field, bool(known.lists), context)
    lists = {kind: {month: own.padded(size) for month, own in months.items()} for kind, months in known.lists.items()}
    lists = lists or _lists_from_events(settled, field, printed, context)
    for kind in context.options.start_lists or ([] if lists else [STANDARD]):
        lists.setdefault(kind, {previous: Listed.blank(size)})

    decided_k: dict[str, dict[int, int]] = {}
    types = by_event(settled.events, lambda event: event.list_type, object)[field.entries.event]
    for decision in context.decisions.having(Answer.RATING, Answer.K):
        kind = decision.type or (next(iter(lists)) if len(lists) == 1 else STANDARD)
        player = _corrected_player(decision, field.players, context)
        if player is None or kind not in lists or field.guest[player]:
            continue
        context.decisions.use(decision)
        if decision.kind is Answer.K:
            decided_k.setdefault(kind, {})[player] = int(decision.value)
            continue
        month = max(lists[kind])
        floor, rating = context.rules.of_list(kind, month).floor.rating, int(decision.value)
        if 0 < rating < floor:
            names, rating = [decision.name or decision.id], 0
            context.problems.warn("under-floor", decision.where, floor=floor, type=type_phrase(kind), names=names)
        lists[kind][month] = _with_rating(lists[kind][month], player, rating)
        printed = np.where((types == kind) & (field.of_entry == player), NOT_GIVEN, printed)
    return Opened(Opening(field.players.birth_year, lists, known.pending, decided_k), printed)


def _with_rating(listed: Listed, player: int, rating: int) -> Listed:
    columns = {column: values.copy() for column, values in (listed.given() | {Listed.rating: listed.rating}).items()}
    withdraw_peak(columns, np.array([player]))
    columns[Listed.rating][player] = rating
    return Listed.of_columns(columns, len(listed))


def _printed_ratings(events: list[Event], field: Field, has_lists: bool, context: MonthContext) -> Array:
    entries, guest = field.entries, field.guest[field.of_entry]
    floor = by_event(events, lambda event: context.floor(event.list_type), int)
    used = guest if has_lists else np.ones(len(entries), bool)
    low = used & (entries.rating > 0) & (entries.rating < floor[entries.event])
    for number in np.unique(entries.event[low & ~guest]).tolist():
        event, names = events[number], entries.name[low & (entries.event == number)].tolist()
        kind = type_phrase(event.list_type)
        context.problems.warn("under-floor", event.where, floor=floor[number], type=kind, names=names)
    printed = np.where(used, np.where(low, 0, entries.rating), NOT_GIVEN)
    # A table of games may print a player's rating on some of their rows only.
    group, first = groups(entries.event, field.of_entry)
    return np.where(printed == NOT_GIVEN, largest(group, printed, len(first), NOT_GIVEN)[group], printed)


def _lists_from_events(settled: Settled, field: Field, printed: Array, context: MonthContext) -> SuppliedLists:
    """With no list, each player's latest printed rating is their previous one."""
    event = field.entries.event
    order = settled.order[event]
    types = by_event(settled.events, lambda own: "" if own.left_out else own.type, object)
    lists: SuppliedLists = {}
    for kind in [kind for kind in TYPES if kind in types]:
        rows = np.flatnonzero((types == kind)[event] & (printed != NOT_GIVEN) & ~field.guest[field.of_entry])
        rows = rows[np.lexsort((printed[rows], order[rows]))]
        rating = np.zeros(len(field.players), np.int32)
        rating[field.of_entry[rows]] = printed[rows]
        lists[kind] = {context.period.previous: Listed(rating=rating)}
    if lists:
        context.problems.warn("no-list")
    return lists


def _corrected_player(decision: Decision, players: Players, context: MonthContext) -> int | None:
    if decision.id:
        found = np.flatnonzero(players.id == context.decisions.kept_id(decision.id)).tolist()
    else:
        key = name_key(decision.name)
        found = [player for player, name in enumerate(players.name) if name_key(name) == key]
    if len(found) > 1:
        context.problems.error("decision-namesakes", decision.where, name=decision.name)
    return found[0] if found else None


def make_sides(settled: Settled, field: Field, printed: Array) -> Sides:
    """White's side of every game, then Black's. An event that is skipped, or of no known type, has none."""
    games, events = settled.games, settled.events

    def is_shown(event: Event) -> bool:
        return event.rulings.left_out is LeftOut.BY_DECISION or bool(event.type and not event.left_out)

    shown = by_event(events, is_shown, bool)[games.event] & (games.white_player != NOBODY)
    whites, blacks = np.flatnonzero(shown), np.flatnonzero(shown & (games.black_player != NOBODY))
    game = np.concatenate([whites, blacks])

    def both(of_white: Array, of_black: Array) -> Array:
        return np.concatenate([of_white[whites], of_black[blacks]])

    event, player = games.event[game], both(games.white_player, games.black_player)
    white_printed, black_printed = (looked_up(printed, entry, NOT_GIVEN) for entry in (games.white, games.black))
    return Sides(
        game=game,
        event=event,
        player=player,
        opponent=both(games.black_player, games.white_player),
        type=by_event(events, lambda own: TYPES.index(own.list_type), np.int8)[event],
        score=both(games.white_score, games.black_score),
        status=games.status[game],
        order=settled.order[event],
        start=by_event(events, lambda own: day_number(own.start), np.int32)[event],
        end=by_event(events, lambda own: day_number(own.end), np.int32)[event],
        date=games.date[game],
        printed=both(white_printed, black_printed),
        opponent_printed=both(black_printed, white_printed),
        match=by_event(events, lambda own: own.rulings.match, bool)[event],
        guest=field.guest[player],
    )
