"""What draws a warning and is rated all the same. These need the engine's figures."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pandas as pd

from processor.arrays import Array, col, cols, groups, largest, total
from processor.checks.events import MINUTE, type_for
from processor.checks.identity import Identified
from processor.checks.opening import by_event, list_months
from processor.engine.lists import known_month, ratings_on
from processor.engine.period import Rated
from processor.language import type_text
from processor.months import first_day, month_of, month_text
from processor.problems import Problems, Where
from processor.records import Event, Games
from processor.rules import Rules
from processor.tables import Source, Status


def _named(players: pd.DataFrame, rows: Array) -> list[str]:
    names, ids = (values[rows] for values in cols(players, "name id"))
    return sorted(np.where(names != "", names, ids).tolist())


def check_events(games: Games, rated: dict[str, Rated], period: int, rules: Rules, problems: Problems) -> None:
    size = len(games.events)
    highest, active = np.zeros(size, int), np.zeros(size, bool)
    for own in rated.values():
        event, status, rating = cols(own.sides, "event status rating")
        played = status <= Status.RATING_GAP
        highest = np.maximum(highest, largest(event[played], rating[played], size))
        active[event[played]] = True
    for number in np.flatnonzero(active).tolist():
        event_of = games.events[number]
        where = replace(event_of.where, events=(number,))
        _check_calendar(event_of, where, period, rules, problems)
        if event_of.seconds and not event_of.approved:
            _check_time(event_of, int(highest[number]), where, period, rules, problems)
        if not event_of.start and len(rated[event_of.type].lists) > 2:
            problems.warn("no-date", where, name=event_of.name, month=month_text(period - 1))


def _check_calendar(event: Event, where: Where, period: int, rules: Rules, problems: Problems) -> None:
    if event.start and date.fromordinal(event.start) < rules.dates[0]:
        problems.warn("before-rules", where, name=event.name, since=rules.dates[0])
    if event.end:
        end, calendar = date.fromordinal(event.end), rules.of_list(event.type, period).calendar
        if end > first_day(period) - timedelta(calendar.closing_days):  # 7.1.3
            problems.warn(
                "ends-late", where, name=event.name, end=end, days=calendar.closing_days, period=month_text(period)
            )
        elif period > month_of(end) + calendar.last_list:  # 9.1
            problems.warn(
                "reported-late", where, name=event.name, end=end, last=month_text(month_of(end) + calendar.last_list)
            )


def _check_time(event: Event, highest: int, where: Where, period: int, rules: Rules, problems: Problems) -> None:
    """1.1, RB 1.1"""
    limits = rules.on(event.type, date.fromordinal(event.start) if event.start else first_day(period - 1)).time_control
    details = {"name": event.name, "minutes": f"{event.seconds / MINUTE:g}", "moves": limits.moves}
    ask = {"event": event.name}
    if type_for(event.seconds, limits) != event.type or event.seconds <= limits.blitz_over * MINUTE:
        problems.warn("time-control", where, ask, **details, type=type_text(event.type))
    elif event.type == "standard":
        needs = [pair for pair in zip(limits.ratings, limits.minutes, strict=True) if highest >= pair[0]]
        if needs and event.seconds < needs[-1][1] * MINUTE:
            problems.warn("time-too-short", where, ask, **details, rating=needs[-1][0], needed=needs[-1][1])


def check_lists_in_force(games: Games, rated: dict[str, Rated], period: int, problems: Problems) -> None:
    for kind, own in rated.items():
        event, status, wanted, source = cols(own.sides, "event status wanted_list source")
        used = (status <= Status.RATING_GAP) & (source != Source.PRINTED)
        for of_type, rows in {
            kind: used,
            "standard": used & ((source == Source.STANDARD) | (kind == "standard")),
        }.items():
            known = [month for month in rated[of_type].lists if month < period] if of_type in rated else []
            for month in set(np.unique(wanted[rows]).tolist()) - set(known):
                if of_type == kind or month in own.lists:
                    names = [games.events[number].name for number in np.unique(event[rows & (wanted == month)])]
                    months = {"wanted": month_text(month), "used": month_text(known_month(known, month))}
                    code = "list-not-supplied" if month < period else "list-not-yet"
                    problems.warn(code, type=type_text(of_type), **months, names=sorted(names))
        latest = {other: max(month for month in r.lists if month < period) for other, r in rated.items()}
        if latest[kind] < max(latest.values()):
            problems.warn(
                "list-behind", type=type_text(kind), month=month_text(latest[kind]), previous=month_text(period - 1)
            )


def check_printed(
    games: Games,
    identified: Identified,
    rated: dict[str, Rated],
    floor: Array,
    period: int,
    rules: Rules,
    problems: Problems,
) -> None:
    event, printed = cols(games.entries, "event rating")
    lists = {kind: {m: table for m, table in own.lists.items() if m < period} for kind, own in rated.items()}
    kinds = np.where(by_event(games.events, "left_out", object) == "", by_event(games.events, "type", object), "")[
        event
    ]
    months = list_months(games.events, period)[event]
    found: dict[int, set[str]] = {}
    for kind in lists:
        rows = np.flatnonzero((kinds == kind) & (printed >= 0) & ~identified.guest[identified.player])
        borrow = rules.of_list(kind, period).standard_start.applies
        listed, borrowed = ratings_on(lists, kind, months[rows], identified.player[rows], borrow)
        differs = np.where(printed[rows] >= floor[rows], printed[rows] != listed, (listed > 0) & ~borrowed)
        names = col(identified.players, "name")[identified.player[rows[differs]]]
        for entry, name, rating in zip(rows[differs].tolist(), names, listed[differs].tolist(), strict=True):
            found.setdefault(int(event[entry]), set()).add(f"{name} ({printed[entry]} / {rating})")
    for number, differing in sorted(found.items()):
        where = replace(games.events[number].where, events=(number,))
        problems.warn("printed-rating", where, name=games.events[number].name, names=sorted(differing))


def check_players(
    games: Games, players: pd.DataFrame, published: Array, rated: dict[str, Rated], problems: Problems
) -> None:
    for column in ("total_games", "peak", "birth_year"):
        who = [col(own.changes, "player")[col(own.changes, f"guessed_{column}")] for own in rated.values()]
        guessed = np.unique(np.concatenate([np.zeros(0, int), *who]))
        if published[guessed].any():
            problems.warn(f"k-guessed-{column.replace('_', '-')}", names=_named(players, guessed[published[guessed]]))
    for kind, own in rated.items():
        if len(own.superseded):
            problems.warn("pending-dropped", type=type_text(kind), names=_named(players, own.superseded))
        if len(tied := _first_event_ties(own, by_event(games.events, "start"))):
            problems.warn("first-event-tie", names=_named(players, tied))


def _first_event_ties(own: Rated, starts: Array) -> Array:
    """Newcomers with a zero in one of two events that begin together, so that it matters which is the first."""
    player, event, order, score = (values[own.pending_sides] for values in cols(own.sides, "player event order score"))
    earlier = col(own.pending, "player")[: len(own.pending) - len(player)]
    group, first = groups(player, order)
    zero = total(group, score, len(first)) == 0
    who, start, size = player[first], starts[event[first]], len(own.standing)
    opening = start == -largest(who, -start, size, -date.max.toordinal())[who]
    tied = (total(who, opening, size) > 1) & (total(who, opening & zero, size) > 0)
    tied[earlier] = False
    return np.flatnonzero(tied)
