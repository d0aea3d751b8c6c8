"""Finds games that the regulations say should not have been played."""

import re
from collections import Counter

import numpy as np

from processor.model.arrays import NO_ROW, Array, group_rows, max_by_group, split_by_key
from processor.model.codes import PLAYED, WIN, GameStatus
from processor.model.months import Month
from processor.model.problems import Problems
from processor.model.resolved import Event, Games, ResolvedMonth, map_events
from processor.review.events import cite_fide_article
from processor.rules.editions import Rules
from processor.rules.files import fide_rules


def check_rounds_per_day(month: ResolvedMonth, rules: Rules, problems: Problems) -> None:
    """Warns of events in which someone played too many rounds in a day (RB 3.1)."""
    limits = map_events(month.events, lambda event: _daily_limit(event, month.period, rules), int)
    most_games = _most_games_in_a_day(month, is_event_checked=limits > 0)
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


def _length_in_days(event: Event) -> int:
    return (event.end - event.start).days + 1 if event.start and event.end else 1


def _most_games_in_a_day(month: ResolvedMonth, is_event_checked: Array) -> Array:
    """Returns, for each event, the most games that one player had on one day.

    Undated games are spread evenly over the event's days, which gives the fewest that its busiest
    day can have had.
    """
    games = month.games
    rows = np.flatnonzero(is_event_checked[games.event] & (games.status == PLAYED))
    # Each game appears twice: first for White, then for Black.
    event_numbers = np.tile(games.event[rows], 2)
    days = np.tile(games.date[rows], 2)
    players = np.concatenate([games.white_player[rows], games.black_player[rows]])

    # A group is one player's games on one day of an event, or all their undated games in it.
    player_count = len(month.identified.players)
    groups, first_rows = group_rows(event_numbers.astype(np.int64) * player_count + players, days)
    event_by_group = event_numbers[first_rows]
    game_counts = np.bincount(groups, minlength=len(first_rows))

    event_lengths = map_events(month.events, _length_in_days, int)
    is_dated = days[first_rows] > 0
    day_counts = np.where(is_dated, 1, np.maximum(event_lengths[event_by_group], 1))
    games_per_day = -(-game_counts // day_counts)  # This division rounds up.
    return max_by_group(event_by_group, games_per_day, len(month.events))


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
        round_numbers = [int(part) for part in re.findall(r"[0-9]{1,6}", games.round[row])]
        return games.date[row], round_numbers, row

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
