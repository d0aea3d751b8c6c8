"""Games that the regulations would not have had played."""

import re
from collections import Counter

import numpy as np

from processor.model.arrays import NO_ROW, Array, group_rows, max_by_group, split_by_key
from processor.model.codes import PLAYED, WIN, GameStatus
from processor.model.problems import Problems
from processor.model.resolved import Event, Games, ResolvedMonth, map_events
from processor.review.events import cite_fide_article
from processor.rules.editions import Rules
from processor.rules.files import fide_rules


def check_rounds_per_day(month: ResolvedMonth, rules: Rules, problems: Problems) -> None:
    """RB 3.1. Undated games are spread evenly over the event's days, which gives the fewest that a day can have had."""

    def most(event: Event) -> int:
        is_checked = (
            event.type
            and event.start
            and not (event.is_left_out or event.decisions.is_time_control_approved)
        )
        return (
            rules.edition_on(event.type, event.effective_start(month.period)).timetable.rounds_a_day
            if is_checked
            else 0
        )

    events, games = month.events, month.games
    allowed = map_events(events, most, int)
    rows = np.flatnonzero((allowed[games.event] > 0) & (games.status == PLAYED))
    event, day = np.tile(games.event[rows], 2), np.tile(games.date[rows], 2)
    player = np.concatenate([games.white_player[rows], games.black_player[rows]])
    group, first = group_rows(event.astype(np.int64) * len(month.identified.players) + player, day)
    days = map_events(
        events, lambda own: (own.end - own.start).days + 1 if own.start and own.end else 1, int
    )
    spread = np.where(day[first] > 0, 1, np.maximum(days[event[first]], 1))
    busiest = max_by_group(
        event[first], -(-np.bincount(group, minlength=len(first)) // spread), len(events)
    )
    for own in [events[number] for number in np.flatnonzero(busiest > allowed).tolist()]:
        details = {"count": int(busiest[own.number]), "most": int(allowed[own.number])}
        fides = (
            fide_rules()
            .edition_on(own.type, own.effective_start(month.period))
            .timetable.rounds_a_day
        )
        problems.warn(
            "rounds-a-day",
            own.location,
            name=own.name,
            **details,
            article=cite_fide_article("RB 3.1", details["most"], fides),
        )


def check_decided_matches(month: ResolvedMonth, problems: Problems) -> None:
    """6.2. A match is taken to be over as many games as the file has, so they must have an order."""
    games = month.games
    rows = np.flatnonzero(games.is_match & (games.black_player != NO_ROW))
    sides = games.white_player[rows], games.black_player[rows]
    pair, _ = group_rows(games.event[rows], np.minimum(*sides), np.maximum(*sides))
    for own in split_by_key(pair, rows):
        event = month.events[games.event[own[0]]]
        is_grid = event.origin.is_mirrored and not all(games.round[own])
        if not is_grid and (late := _after_the_win(games, own)):
            players = [
                month.identified.label(side[own[0]])
                for side in (games.white_player, games.black_player)
            ]
            rounds = [games.round[game] or str(at) for at, game in late]
            problems.warn(
                "match-decided",
                event.location,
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
