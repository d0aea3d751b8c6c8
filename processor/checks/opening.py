"""Puts the checked month into the engine's terms: the opening lists, and a row for each side of each game."""

from dataclasses import replace

import numpy as np
import pandas as pd

from processor.arrays import Array, col, cols, columns_of, frame, groups, months_of
from processor.checks.decisions import Decisions, names_event
from processor.checks.games import players_of
from processor.checks.identity import Identified
from processor.checks.lists import Known, possible_births, withdraw_peak
from processor.checks.roster import RatingOf
from processor.engine.lists import Lists, known_month, start_days
from processor.engine.period import Opening
from processor.language import type_text
from processor.names import name_key
from processor.problems import Problems
from processor.records import Decision, Event, Games
from processor.rules import TYPES, Rules
from processor.tables import LISTED, NOT_GIVEN, PLAYERS, SIDES, make, padded


def by_event(events: list[Event], name: str, dtype: type = int) -> Array:
    return np.array([getattr(event, name) for event in events], dtype)


def event_order(events: list[Event]) -> Array:
    return np.unique(by_event(events, "key", object), return_inverse=True)[1]


def type_numbers(events: list[Event]) -> Array:
    return np.array([TYPES.index(event.type or "standard") for event in events], np.int8)


def list_months(events: list[Event], period: int) -> Array:
    return months_of(start_days(by_event(events, "start"), period))


def floors(games: Games, period: int, rules: Rules) -> Array:
    """By entry: the lowest printed rating that is a rating."""
    kinds = [event.type or "standard" for event in games.events]
    lowest = [rules.of_list(kind, period).floor.rating for kind in kinds]
    found: Array = np.array(lowest, int)[col(games.entries, "event")]
    return found


def with_decided_entries(games: Games, decisions: Decisions, period: int, problems: Problems) -> Games:
    """Drops impossible birth years, and gives guests the ratings that the officer named."""
    event, name, own_id = cols(games.entries, "event name id")
    born, rating = (values.copy() for values in cols(games.entries, "birth_year rating"))
    for number in np.unique(event[born > 0]).tolist():
        rows, where = np.flatnonzero(event == number), replace(games.events[number].where, events=(number,))
        born[rows] *= possible_births(born[rows], period, name[rows], where, problems)
    for decision in decisions.having("guest"):
        if decision.value and not decision.period:
            fits = [name_key(n) == name_key(decision.name) for n in name] if decision.name else own_id == decision.id
            rating[np.array([names_event(decision, own) for own in games.events], bool)[event] & fits] = int(
                decision.value
            )
    return replace(games, entries=frame(columns_of(games.entries) | {"birth_year": born, "rating": rating}))


def rating_lookup(games: Games, known: Known, decisions: Decisions, period: int, rules: Rules) -> RatingOf:
    ratings = {
        kind: {month: col(table, "rating") for month, table in lists.items()} for kind, lists in known.lists.items()
    }
    months, event_of, ids, names = (
        list_months(games.events, period),
        col(games.entries, "event"),
        *cols(known.players, "id name"),
    )
    corrected = {decision.id or name_key(decision.name) for decision in decisions.having("rating")}

    def on_list(kind: str, month: int, player: int) -> int:
        return int(ratings[kind][known_month(ratings[kind], month)][player]) if kind in ratings else 0

    def rating_of(entry: int, player: int) -> tuple[int, int]:
        kind, month = games.events[event_of[entry]].type, months[event_of[entry]]
        if not kind or (corrected and corrected & {ids[player], name_key(names[player])}):
            return NOT_GIVEN, NOT_GIVEN
        own, standard = on_list(kind, month, player), on_list("standard", month, player)
        return own or standard * rules.of_list(kind, period).standard_start.applies, standard

    return rating_of


def rated_by_decision(games: Games, decisions: Decisions) -> Array:
    """By entry: the officer gives their rating, so being on no list is no question."""
    given = {decision.id or name_key(decision.name) for decision in decisions.having("rating")}
    pairs = zip(*cols(games.entries, "id name"), strict=True) if given else ()
    return np.array([bool(given & {i, name_key(n)}) for i, n in pairs] or np.zeros(len(games.entries)), bool)


def with_details(games: Games, identified: Identified, listed: int, problems: Problems) -> pd.DataFrame:
    """Fills the players' blank details from the events' files, where those agree."""
    players = columns_of(identified.players)
    live = (by_event(games.events, "left_out", object) == "")[col(games.entries, "event")]
    for name in ("name", "federation", "sex", "title", "birth_year"):
        blank, values = PLAYERS[name][1], col(games.entries, name)
        rows = np.flatnonzero(live & (values != blank))
        rows = rows[players[name][identified.player[rows]] == blank]
        rows = rows[groups(identified.player[rows], values[rows])[1]]
        who = identified.player[rows]
        agreed = np.bincount(who)[who] == 1
        if agreed.any():
            players[name] = players[name].copy()
            players[name][who[agreed]] = values[rows[agreed]]
            if name == "birth_year" and len(taken := who[agreed & (who < listed)]):
                problems.warn("birth-from-event", names=sorted(players["name"][taken]))
    # A national ID in an event's file may be an identity number; only the officer's own list may put one on record.
    players["national_id"] = np.where(np.arange(len(identified.guest)) < listed, players["national_id"], "")
    return frame(players)


def printed_ratings(games: Games, identified: Identified, has_lists: bool, floor: Array, problems: Problems) -> Array:
    """By entry: the printed rating where it stands in for a list, else NOT_GIVEN."""
    rating, event, name = cols(games.entries, "rating event name")
    guest = identified.guest[identified.player]
    used = guest | (not has_lists)
    low = used & (rating > 0) & (rating < floor)
    for number in np.unique(event[low & ~guest]).tolist():
        own, rows = games.events[number], np.flatnonzero(low & (event == number))
        where = replace(own.where, events=(number,))
        problems.warn(
            "under-floor",
            where,
            floor=floor[rows[0]],
            type=type_text(own.type or "standard"),
            names=name[rows].tolist(),
        )
    printed = np.where(used, np.where(low, 0, rating), NOT_GIVEN)
    # A game list may print a player's rating on some of their rows only.
    group, first = groups(event, identified.player)
    best = np.full(len(first), NOT_GIVEN)
    np.maximum.at(best, group, printed)
    return np.where(printed < 0, best[group], printed)


def _lists_from_events(games: Games, identified: Identified, printed: Array, period: int, problems: Problems) -> Lists:
    """With no list, each player's latest printed rating is their previous one."""
    event = col(games.entries, "event")
    order = event_order(games.events)[event]
    lists: Lists = {}
    for kind in {own.type for own in games.events if not own.left_out} - {""}:
        usable = np.array([own.type == kind and not own.left_out for own in games.events], bool)[event]
        rows = np.flatnonzero(usable & (printed >= 0) & ~identified.guest[identified.player])
        rows = rows[np.lexsort((printed[rows], order[rows]))]
        rating = np.zeros(len(identified.players), np.int32)
        rating[identified.player[rows]] = printed[rows]
        lists[kind] = {period - 1: frame({"rating": rating})}
    if lists:
        problems.warn("no-list")
    return lists


def _corrected_player(decision: Decision, players: pd.DataFrame, decisions: Decisions, problems: Problems) -> int:
    if decision.id:
        found = np.flatnonzero(col(players, "id") == decisions.kept_id(decision.id)).tolist()
    else:
        key = name_key(decision.name)
        found = [player for player, name in enumerate(col(players, "name")) if name_key(name) == key]
    if len(found) > 1:
        problems.error("decision-namesakes", decision.where, name=decision.name)
    return found[0] if found else -1


def make_opening(
    games: Games,
    known: Known,
    identified: Identified,
    printed: Array,
    start_lists: list[str],
    decisions: Decisions,
    period: int,
    rules: Rules,
    problems: Problems,
) -> tuple[Opening, Array]:
    """Also gives the printed ratings again, without those that a decision corrects."""
    size = len(identified.players)
    lists = {kind: {m: padded(table, LISTED, size) for m, table in own.items()} for kind, own in known.lists.items()}
    lists = lists or _lists_from_events(games, identified, printed, period, problems)
    for kind in start_lists or ([] if lists else ["standard"]):
        lists.setdefault(kind, {period - 1: frame({"rating": np.zeros(size, np.int32)})})

    decided_k: dict[str, dict[int, int]] = {}
    for decision in decisions.having("rating", "k"):
        kind = decision.type or (next(iter(lists)) if len(lists) == 1 else "standard")
        player = _corrected_player(decision, identified.players, decisions, problems)
        if player < 0 or kind not in lists or identified.guest[player]:
            continue
        decisions.use(decision)
        if decision.kind == "k":
            decided_k.setdefault(kind, {})[player] = int(decision.value)
            continue
        month = max(lists[kind])
        columns = {name: values.copy() for name, values in columns_of(lists[kind][month]).items()}
        if "peak" in columns:
            withdraw_peak(columns, np.array([player]))
        floor = rules.of_list(kind, month).floor.rating
        if 0 < int(decision.value) < floor:
            problems.warn(
                "under-floor", decision.where, floor=floor, type=type_text(kind), names=[decision.name or decision.id]
            )
        columns["rating"][player] = int(decision.value) * (int(decision.value) >= floor)
        lists[kind][month] = frame(columns)
        of_type = (type_numbers(games.events) == TYPES.index(kind))[col(games.entries, "event")]
        printed = np.where(of_type & (identified.player == player), NOT_GIVEN, printed)
    return Opening(col(identified.players, "birth_year"), lists, known.pending, decided_k), printed


def make_sides(games: Games, identified: Identified, printed: Array) -> pd.DataFrame:
    """White's side of every game, then Black's. An event that is skipped, or of no known type, has none."""
    table, events = games.games, games.events
    white, black = players_of(games, identified.player)
    usable = [own.left_out == "excluded" or bool(own.type and not own.left_out) for own in events]
    shown = np.array(usable, bool)[col(table, "event")] & (white >= 0)
    whites, blacks = np.flatnonzero(shown), np.flatnonzero(shown & (black >= 0))
    game = np.concatenate([whites, blacks])

    def both(of_white: Array, of_black: Array) -> Array:
        return np.concatenate([of_white[whites], of_black[blacks]])

    event, player = col(table, "event")[game], both(white, black)
    white_printed, black_printed = (np.append(printed, NOT_GIVEN)[entries] for entries in cols(table, "white black"))
    return make(
        SIDES,
        game=game,
        event=event,
        player=player,
        opponent=both(black, white),
        type=type_numbers(events)[event],
        score=both(*cols(table, "white_score black_score")),
        status=col(table, "status")[game],
        order=event_order(events)[event],
        start=by_event(events, "start")[event],
        end=by_event(events, "end")[event],
        date=col(table, "date")[game],
        printed=both(white_printed, black_printed),
        opponent_printed=both(black_printed, white_printed),
        match=by_event(events, "match", bool)[event],
        guest=identified.guest[player],
    )
