"""Finds games that the regulations say should not have been played."""

import math
from collections import Counter
from itertools import compress

import numpy as np

from processor.model.arrays import NO_ROW, Array, group_rows, split_by_key
from processor.model.codes import PLAYED, WIN, GameStatus
from processor.model.months import Month
from processor.model.problems import Problems
from processor.model.resolved import (
    Event,
    Games,
    ResolvedMonth,
    has_known_days,
    map_events,
    most_games_in_a_day,
    round_sort_key,
)
from processor.resources import setting
from processor.review.events import cite_fide_article
from processor.rules.editions import MINUTE, Rules
from processor.rules.files import fide_rules

_HOUR = 60 * MINUTE


def check_rounds_per_day(month: ResolvedMonth, rules: Rules, problems: Problems) -> None:
    """Warns of events in which someone played too many rounds in a day (RB 3.1)."""
    limits = map_events(month.events, lambda event: _daily_limit(event, month.period, rules), int)
    players = month.identified.player_by_entry
    most_games = most_games_in_a_day(month.events, month.games, players, limits > 0)
    for number in np.flatnonzero(most_games > limits).tolist():
        event = month.events[number]
        limit = int(limits[event.number])
        fide_edition = fide_rules().edition_on(event.type, event.effective_start(month.period))
        problems.warn(
            "rounds-a-day",
            event.location,
            name=event.name,
            count=int(most_games[event.number]),
            most=limit,
            article=cite_fide_article("RB 3.1", limit, fide_edition.timetable.rounds_a_day),
        )


def _daily_limit(event: Event, period: Month, rules: Rules) -> int:
    """Returns the most rounds that the event may have in a day, or 0 if it is not checked."""
    if not event.type or not event.start:
        return 0
    if event.is_left_out or event.decisions.is_time_control_approved:
        return 0
    return rules.edition_on(event.type, event.effective_start(period)).timetable.rounds_a_day


def check_hours_per_day(month: ResolvedMonth, rules: Rules, problems: Problems) -> None:
    """Warns of events whose rounds of one day would take longer than anyone plays."""
    events = month.events
    is_checked = map_events(events, _has_unapproved_clocks, bool)
    if not is_checked.any():
        return
    is_checked &= has_known_days(events, month.games)
    players = month.identified.player_by_entry
    most_games = most_games_in_a_day(events, month.games, players, is_checked)
    most_hours = setting("plausible", "hours_a_day")
    for event in compress(events, most_games > 1):
        assert event.clocks
        moves = rules.edition_on(event.type, event.effective_start(month.period)).time_control.moves
        game_count = int(most_games[event.number])
        hours = game_count * 2 * event.clocks.seconds_for(moves) / _HOUR
        if hours > most_hours:
            problems.warn(
                "hours-a-day",
                event.location,
                name=event.name,
                count=game_count,
                value=event.time_control,
                hours=math.ceil(hours),
                most=most_hours,
            )


def _has_unapproved_clocks(event: Event) -> bool:
    is_rated = bool(event.type) and not event.is_left_out
    return is_rated and bool(event.clocks) and not event.decisions.is_time_control_approved


def check_decided_matches(month: ResolvedMonth, problems: Problems) -> None:
    """Warns of games that were played after one player had won the match (6.2).

    A match is taken to be over as many games as the file has, so the games must have an order.
    """
    games = month.games
    rows = np.flatnonzero(games.is_match & (games.black_player != NO_ROW))
    white = games.white_player[rows]
    black = games.black_player[rows]
    matches, _ = group_rows(games.event[rows], np.minimum(white, black), np.maximum(white, black))
    for match_rows in split_by_key(matches, rows):
        first_row = match_rows[0]
        event = month.events[games.event[first_row]]
        is_unordered_grid = event.origin.is_mirrored and not all(games.round[match_rows])
        if is_unordered_grid:
            continue
        if late_rounds := _rounds_after_the_win(games, match_rows):
            players = (games.white_player[first_row], games.black_player[first_row])
            problems.warn(
                "match-decided",
                event.location,
                name=event.name,
                names=[month.identified.label(player) for player in players],
                games=len(match_rows),
                rounds=late_rounds,
            )


def _rounds_after_the_win(games: Games, match_rows: Array) -> list[str]:
    """Returns the round of each game that is rated though one player had already won the match.

    A game without a round is called by its position in the match.
    """

    def playing_order(row: int) -> tuple[object, ...]:
        return games.date[row], round_sort_key(games.round[row]), row

    total_score = WIN * len(match_rows)
    score_by_player: Counter[int] = Counter()
    late_rounds = []
    for position, row in enumerate(sorted(match_rows.tolist(), key=playing_order), 1):
        is_decided = 2 * max(score_by_player.values(), default=0) > total_score
        if is_decided and games.status[row] == PLAYED:
            late_rounds.append(games.round[row] or str(position))
        if games.status[row] != GameStatus.UNFINISHED:
            score_by_player[games.white_player[row]] += int(games.white_score[row])
            score_by_player[games.black_player[row]] += int(games.black_score[row])
    return late_rounds
