"""Games that the regulations would not have had played."""

import re
from collections import Counter

import numpy as np

from processor.model.arrays import NOBODY, Array, groups, largest, split_by
from processor.model.codes import PLAYED, WIN, GameStatus
from processor.model.problems import Problems
from processor.model.resolved import Event, Games, ResolvedMonth, by_event
from processor.review.events import cited
from processor.rules.editions import Rules
from processor.rules.files import fide_rules


def check_rounds_a_day(month: ResolvedMonth, rules: Rules, problems: Problems) -> None:
    """RB 3.1. Undated games are spread evenly over the event's days, which gives the fewest that a day can have had."""

    def most(event: Event) -> int:
        is_checked = event.type and event.start and not (event.left_out or event.rulings.approved)
        return (
            rules.on(event.type, event.start_in(month.period)).timetable.rounds_a_day
            if is_checked
            else 0
        )

    events, games = month.events, month.games
    allowed = by_event(events, most, int)
    rows = np.flatnonzero((allowed[games.event] > 0) & (games.status == PLAYED))
    event, day = np.tile(games.event[rows], 2), np.tile(games.date[rows], 2)
    player = np.concatenate([games.white_player[rows], games.black_player[rows]])
    group, first = groups(event.astype(np.int64) * len(month.field.players) + player, day)
    days = by_event(
        events, lambda own: (own.end - own.start).days + 1 if own.start and own.end else 1, int
    )
    spread = np.where(day[first] > 0, 1, np.maximum(days[event[first]], 1))
    busiest = largest(
        event[first], -(-np.bincount(group, minlength=len(first)) // spread), len(events)
    )
    for own in [events[number] for number in np.flatnonzero(busiest > allowed).tolist()]:
        details = {"count": int(busiest[own.number]), "most": int(allowed[own.number])}
        fides = fide_rules().on(own.type, own.start_in(month.period)).timetable.rounds_a_day
        problems.warn(
            "rounds-a-day",
            own.where,
            name=own.name,
            **details,
            article=cited("RB 3.1", details["most"], fides),
        )


def check_decided_matches(month: ResolvedMonth, problems: Problems) -> None:
    """6.2. A match is taken to be over as many games as the file has, so they must have an order."""
    games = month.games
    rows = np.flatnonzero(games.match & (games.black_player != NOBODY))
    sides = games.white_player[rows], games.black_player[rows]
    pair, _ = groups(games.event[rows], np.minimum(*sides), np.maximum(*sides))
    for own in split_by(pair, rows):
        event = month.events[games.event[own[0]]]
        is_grid = event.origin.mirrored and not all(games.round[own])
        if not is_grid and (late := _after_the_win(games, own)):
            players = [
                month.field.label(side[own[0]]) for side in (games.white_player, games.black_player)
            ]
            rounds = [games.round[game] or str(at) for at, game in late]
            problems.warn(
                "match-decided",
                event.where,
                name=event.name,
                names=players,
                games=len(own),
                rounds=rounds,
            )


def _after_the_win(games: Games, rows: Array) -> list[tuple[int, int]]:
    """The place in the match, and the row, of each game that is rated though one player had won."""

    def order(game: int) -> tuple[object, ...]:
        return (
            games.date[game],
            [int(part) for part in re.findall(r"[0-9]{1,6}", games.round[game])],
            game,
        )

    scores: Counter[int] = Counter()
    late = []
    for at, game in enumerate(sorted(rows.tolist(), key=order), 1):
        if 2 * max(scores.values(), default=0) > WIN * len(rows) and games.status[game] == PLAYED:
            late.append((at, game))
        if games.status[game] != GameStatus.UNFINISHED:
            scores[games.white_player[game]] += int(games.white_score[game])
            scores[games.black_player[game]] += int(games.black_score[game])
    return late
