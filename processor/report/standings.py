"""Makes the standings of a month's events from its report, by the events' own points.

A report has a row for every game, forfeit and scoring bye. It has no tie-breaks.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from processor.model.arrays import (
    NO_ROW,
    Array,
    group_rows,
    map_distinct,
    mask_of_rows,
    object_array,
    split_by_key,
    sum_by_group,
)
from processor.model.codes import HUNDREDTHS_PER_POINT, PLAYED, RATING_TYPES, WIN, GameStatus
from processor.model.inputs import EventMemory
from processor.model.months import Month
from processor.model.report.fields import fill_blanks, nullable_ints, to_decimals
from processor.model.report.public import UncensoredMonth
from processor.model.report.standings import SIDES_PER_GAME, RoundResults, Standings, StandingsTable
from processor.model.report.tables import EventsTable, GamesTable
from processor.model.resolved import EventStatus
from processor.report.ratings import ranks_of_sorted

# From a rating type, and arrays of games, half points and opponents' sums, this gives performances.
PerformanceRule = Callable[[str, Array, Array, Array], Array]

# A game of any other status was simply played, whatever became of it in the ratings.
_SPECIAL_STATUSES_BY_CODE = {
    status.code: status
    for status in (GameStatus.FORFEIT, GameStatus.UNFINISHED, GameStatus.EXCLUDED)
}


def select_rated_events(events: EventsTable) -> EventsTable:
    """Returns the events that the month rated, in whole or in part. Only those are public."""
    return events.rows(np.isin(events.status, [EventStatus.RATED, EventStatus.CONTINUED]))


def make_standings(
    month: UncensoredMonth, memory: EventMemory, performance_rule: PerformanceRule
) -> Standings:
    """Returns the standings of every rated event. Among equal points, the higher rating is first.

    `memory` is what the report remembers of earlier lists' games, which a continued event repeats.
    """
    games = _select_own_games(month.tables.games, month.events)
    event_by_game, _ = group_rows(games.file, games.event, games.type)
    # Both columns are grouped at once, so that an opponent gets the number of their own row.
    rows, first_games = group_rows(
        np.tile(event_by_game, 2), np.concatenate([games.id, games.opponent_id])
    )
    players, opponents = np.split(rows, 2)
    first_games = first_games[first_games < len(games)]
    results = RoundResults(
        player=players,
        opponent=np.where(opponents < len(first_games), opponents, NO_ROW),
        round=games.round,
        score=fill_blanks(games.score * WIN, 0),
        period=_find_periods(games, month.period),
    )
    results = replace(results, status=_find_statuses(games, results, month, memory))
    table = _add_up(games, results, first_games, performance_rule)
    return _rank(Standings(table, results), event_by_game[first_games])


def with_games_of(events: EventsTable, standings: Standings) -> EventsTable:
    """Returns the events with as many games as their standings have.

    A report's own count takes in rows that were pasted twice, and forfeits that were sent again.
    """
    table = standings.table
    side_counts: Counter[tuple[str, str, str]] = Counter()
    player_keys = zip(table.file, table.event, table.type, strict=True)
    for key, games in zip(player_keys, fill_blanks(table.games).tolist(), strict=True):
        side_counts[key] += games
    keys = list(zip(events.file, events.event, events.type, strict=True))
    # Namesakes share their standings, so each keeps the report's count.
    namesake_counts = Counter(keys)
    has_own_standings = [key in side_counts and namesake_counts[key] == 1 for key in keys]
    game_counts = [side_counts[key] // SIDES_PER_GAME for key in keys]
    return replace(events, games=np.where(has_own_standings, game_counts, events.games))


def _select_own_games(games: GamesTable, events: EventsTable) -> GamesTable:
    """Returns each game of the rated events once.

    A report tells events apart by file, name and type only. So the games of a namesake in the same
    file, which was left out or rated before, are known by their status.
    """
    event_by_game, first_games = group_rows(games.file, games.event, games.type)
    first_rows = games.rows(first_games)

    def is_in(some_events: EventsTable) -> Array:
        keys = set(zip(some_events.file, some_events.event, some_events.type, strict=True))
        game_keys = zip(first_rows.file, first_rows.event, first_rows.type, strict=True)
        is_event_in: Array = np.array([key in keys for key in game_keys], bool)
        return is_event_in.take(event_by_game)

    is_repeated = games.status == GameStatus.ALREADY_RATED.code
    is_pasted_twice = is_repeated & (games.reason == games.file)
    is_continued = is_in(events.rows(events.status == EventStatus.CONTINUED))
    has_left_out_namesake = is_in(events.rows(~np.isin(events.status, list(EventStatus))))
    is_left_out = games.status == GameStatus.EXCLUDED.code
    is_of_namesake = (is_repeated & ~is_continued) | (is_left_out & has_left_out_namesake)

    # A bye that was pasted again with its round has no mark, since it never counts for a rating.
    round_by_game, _ = group_rows(event_by_game, games.round)
    is_in_pasted_round = mask_of_rows(round_by_game[is_pasted_twice], len(games))[round_by_game]
    _, first_copies = group_rows(round_by_game, games.id, games.opponent_id)
    is_later_bye = (games.opponent_id == "") & ~mask_of_rows(first_copies, len(games))
    is_copy = is_pasted_twice | (is_in_pasted_round & is_later_bye)
    return games.rows(is_in(select_rated_events(events)) & ~is_of_namesake & ~is_copy)


def _find_periods(games: GamesTable, period: Month) -> Array:
    """Returns the list that took each game in. A repeated game has it as its reason."""
    is_repeated = games.status == GameStatus.ALREADY_RATED.code
    periods = np.full(len(games), period)
    # The reason is a file's name if another of this month's files has the game.
    periods[is_repeated] = map_distinct(
        games.reason[is_repeated], lambda reason: Month.parse(reason) or period, int
    )
    return periods


def _find_statuses(
    games: GamesTable, results: RoundResults, month: UncensoredMonth, memory: EventMemory
) -> Array:
    """Returns how each result came about. Of a repeated game, only the memory tells that."""
    statuses = map_distinct(
        games.status, lambda code: _SPECIAL_STATUSES_BY_CODE.get(code, PLAYED), np.int8
    )
    repeated_rows = np.flatnonzero(games.status == GameStatus.ALREADY_RATED.code)
    repeated_sides = zip(
        results.period[repeated_rows].tolist(),
        games.type[repeated_rows],
        games.round[repeated_rows],
        games.id[repeated_rows],
        games.opponent_id[repeated_rows],
        results.score[repeated_rows].tolist(),
        strict=True,
    )
    forfeits = _remembered_forfeits(memory, month)
    for row, side in zip(repeated_rows, repeated_sides, strict=True):
        if side in forfeits:
            statuses[row] = GameStatus.FORFEIT
    return np.where(results.opponent == NO_ROW, GameStatus.BYE, statuses)


def _remembered_forfeits(memory: EventMemory, month: UncensoredMonth) -> set[tuple[object, ...]]:
    """Returns both sides of each forfeit in the events that this month's list had games of."""
    games = memory.games
    keys = object_array(event.key for event in memory.events)[games.event]
    is_current = np.isin(keys, list(set(keys[games.period == month.period])))
    sides: set[tuple[object, ...]] = set()
    for row in np.flatnonzero(is_current & (games.status == GameStatus.FORFEIT)):
        occasion = (int(games.period[row]), memory.events[games.event[row]].type, games.round[row])
        white = month.former_ids.get(games.white[row], games.white[row])
        black = month.former_ids.get(games.black[row], games.black[row])
        sides.add((*occasion, white, black, int(games.white_score[row])))
        sides.add((*occasion, black, white, int(games.black_score[row])))
    return sides


def _add_up(
    games: GamesTable, results: RoundResults, first_games: Array, performance_rule: PerformanceRule
) -> StandingsTable:
    """Returns each player's totals. The performance is that of the games against rated players."""
    table = StandingsTable.from_table(games.rows(first_games))

    def total(values: Array) -> Array:
        return sum_by_group(results.player, values, len(table))

    opponent_ratings = fill_blanks(games.opponent_rating, 0)
    is_against_rated = (results.status == PLAYED) & (opponent_ratings > 0)
    rated_games = total(is_against_rated)
    rated_scores = total(results.score * is_against_rated)
    opponents_sums = total(opponent_ratings * is_against_rated)
    performances = np.zeros(len(table), int)
    for rating_type in RATING_TYPES:
        applies = (table.type == rating_type) & (rated_games > 0)
        performances[applies] = performance_rule(
            rating_type, rated_games[applies], rated_scores[applies], opponents_sums[applies]
        )

    counted_games = total(games.status == GameStatus.COUNTED.code)
    changes = total(np.rint(np.nan_to_num(games.change) * HUNDREDTHS_PER_POINT))
    return replace(
        table,
        games=total(np.isin(results.status, [PLAYED, GameStatus.EXCLUDED])),
        points=to_decimals(total(results.score), WIN),
        performance=nullable_ints(performances, blank=rated_games == 0),
        change=to_decimals(changes, HUNDREDTHS_PER_POINT, blank=counted_games == 0),
    )


def _rank(standings: Standings, event_by_row: Array) -> Standings:
    table = standings.table
    order = np.lexsort((-fill_blanks(table.rating, 0), -table.points, event_by_row))
    places = np.zeros(len(table), int)
    for rows in split_by_key(event_by_row[order], order):
        places[rows] = ranks_of_sorted(table.points[rows])
    return replace(standings, table=replace(table, place=places)).rows(order)
