"""Packs the games that a report remembers into cells, and unpacks them.

A game is written as `ID:ID:result`, White first, and a cell's games are separated by spaces. The
result has a character for each side's score, after a letter if the game was not simply played. So
`4:7:10 2:9:f01` says that player 4 beat player 7, and that player 2 lost to player 9 by forfeit.
"""

from itertools import product
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

import numpy as np

from processor.archive.carry_tables import CarriedEvents
from processor.archive.stored_report import StoredReport
from processor.model.arrays import (
    NO_ROW,
    Array,
    factorize,
    group_rows,
    map_distinct,
    mask_of_rows,
    object_array,
    split_by_key,
)
from processor.model.codes import DRAW, LOSS, PLAYED, WIN, GameStatus
from processor.model.inputs import (
    REMEMBERED_STATUSES,
    EventMemory,
    Players,
    RememberedEvent,
    RememberedGames,
)
from processor.model.months import date_from_number, day_number, parse_month_number
from processor.model.report.month import PlayerOrder
from processor.model.resolved import Games, LeftOutReason, ResolvedMonth, map_events
from processor.resources import setting
from processor.text.language import Alphabet
from processor.text.names.collation import alphabetical_ranks

# Reports are compared by their remembered games, so this order must not follow their language.
_STORED_ALPHABET = Alphabet("abcçdefgğhıijklmnoöpqrsştuüvwxyz", "ABCÇDEFGĞHIİJKLMNOÖPQRSŞTUÜVWXYZ")
_MAX_CELL_LENGTH = 1800  # This is as much as the tallest row can show.
_PARTS_PER_GAME = 3  # They are White's ID, Black's ID and the result.

_NO_COLOURS_SUFFIX = "~"  # It follows the result if the file did not say who had White.
_SYMBOLS_BY_SCORE = {WIN: "1", DRAW: "=", LOSS: "0"}
_PREFIXES_BY_STATUS: dict[int, str] = {
    PLAYED: "",
    GameStatus.FORFEIT: "f",
    GameStatus.NOT_RATED: "n",
    GameStatus.EXCLUDED: "x",
}


class _Outcome(NamedTuple):
    """All that a game's result stands for."""

    status: int
    white_score: int
    black_score: int
    has_colours: bool


def _format_result(outcome: _Outcome) -> str:
    prefix = _PREFIXES_BY_STATUS[outcome.status]
    scores = _SYMBOLS_BY_SCORE[outcome.white_score] + _SYMBOLS_BY_SCORE[outcome.black_score]
    suffix = "" if outcome.has_colours else _NO_COLOURS_SUFFIX
    return prefix + scores + suffix


_ALL_OUTCOMES = [
    _Outcome(*values)
    for values in product(_PREFIXES_BY_STATUS, _SYMBOLS_BY_SCORE, _SYMBOLS_BY_SCORE, (True, False))
]
_OUTCOMES_BY_RESULT = {_format_result(outcome): outcome for outcome in _ALL_OUTCOMES}


def read_event_memory(report: StoredReport, rows: CarriedEvents) -> EventMemory:
    """Unpacks these rows of a report. If they are faulty, it refuses the report as damaged."""
    try:
        return unpack_event_memory(rows)
    except ValueError as error:
        raise report.damage_error(CarriedEvents.file_stem) from error


def unpack_event_memory(table: CarriedEvents) -> EventMemory:
    """Returns the remembered events and games. Raises ValueError if a cell is malformed."""
    table = table.rows(np.argsort(table.period, kind="stable"))
    submission_of_row, first_rows = group_rows(
        table.key,
        table.period,
        table.event,
        table.type,
        table.start,
        table.end,
        table.references,
        table.file,
    )
    events = [
        RememberedEvent(
            key=table.key[row],
            name=table.event[row],
            type=table.type[row],
            start=table.start[row],
            end=table.end[row],
            references=frozenset(table.references[row].split()),
            address=table.file[row],
        )
        for row in first_rows.tolist()
    ]
    games = _unpack_games(table, submission_of_row)
    return EventMemory(events, games, stored_rows=table)


def _unpack_games(table: CarriedEvents, submission_of_row: Array) -> RememberedGames:
    game_counts = [len(cell.split()) for cell in table.games]
    row_of_game = np.repeat(np.arange(len(table)), game_counts)
    parts = " ".join(table.games).replace(":", " ").split()
    result_of_game, results = factorize(parts[2::_PARTS_PER_GAME])
    has_all_parts = len(parts) == _PARTS_PER_GAME * len(row_of_game)
    if not has_all_parts or any(result not in _OUTCOMES_BY_RESULT for result in results):
        raise ValueError("not remembered games")
    outcomes = [_OUTCOMES_BY_RESULT[result] for result in results]
    outcome_rows = np.array(outcomes, int).reshape(-1, len(_Outcome._fields))
    status, white_score, black_score, has_colours = outcome_rows.T
    return RememberedGames(
        event=submission_of_row[row_of_game],
        period=map_distinct(table.period, parse_month_number, np.int32)[row_of_game],
        round=table.round[row_of_game],
        date=map_distinct(table.date, day_number, np.int32)[row_of_game],
        white=map_distinct(parts[0::_PARTS_PER_GAME], unquote),
        black=map_distinct(parts[1::_PARTS_PER_GAME], unquote),
        white_score=white_score[result_of_game],
        black_score=black_score[result_of_game],
        status=status[result_of_game],
        has_colours=has_colours[result_of_game],
    )


def pack_event_memory(month: ResolvedMonth, player_order: PlayerOrder) -> CarriedEvents:
    """Returns this month's new games, with the recent events that earlier months remembered."""
    stored_rows = month.event_memory.stored_rows
    earlier_rows = CarriedEvents.from_table(stored_rows) if stored_rows else CarriedEvents()
    table = CarriedEvents.concat([earlier_rows, _pack_new_games(month, player_order)])

    # One recent row keeps all of its event's, so a league that is still being sent stays whole.
    age_in_months = int(month.period) - map_distinct(table.period, parse_month_number, np.int32)
    recent_keys = set(table.key[age_in_months < setting("carry_over", "event_periods")])
    rows = [row for row, key in enumerate(table.key) if key in recent_keys]

    def sort_key(row: int) -> tuple[Any, ...]:
        round_name = table.round[row]
        return (
            table.key[row],
            table.period[row],
            len(round_name),  # This puts round 10 after round 9.
            round_name,
            day_number(table.date[row]),
            table.games[row],
        )

    rows.sort(key=sort_key)
    return table.rows(np.array(rows, int))


def _select_games_to_remember(month: ResolvedMonth) -> Games:
    # An event that was skipped for its errors is expected again, so it is not remembered. One that
    # a decision left out is remembered, so that it stays out.
    is_event_remembered = map_events(
        month.events,
        lambda event: event.decisions.left_out_reason is not LeftOutReason.FOR_ERRORS,
        bool,
    )
    games = month.games
    is_paired = np.isin(games.status, REMEMBERED_STATUSES) & (games.black_player != NO_ROW)
    return games.rows(is_event_remembered[games.event] & is_paired & ~games.is_in_other_submission)


def _pack_new_games(month: ResolvedMonth, player_order: PlayerOrder) -> CarriedEvents:
    games = _select_games_to_remember(month)
    game_texts = _format_games(games, month.identified.players, player_order)
    round_of_game, _ = group_rows(games.event, games.round, games.date)
    table_rows = []
    for game_rows in split_by_key(round_of_game, np.arange(len(games))):
        first_game = game_rows[0]
        event = month.events[games.event[first_game]]
        round_cells = {
            CarriedEvents.key: month.event_keys[event.number],
            CarriedEvents.event: event.stated_name,
            CarriedEvents.type: event.type,
            CarriedEvents.start: event.start,
            CarriedEvents.end: event.end,
            CarriedEvents.references: " ".join(sorted(event.references)),
            CarriedEvents.period: str(month.period),
            CarriedEvents.file: event.address,
            CarriedEvents.round: games.round[first_game],
            CarriedEvents.date: date_from_number(games.date[first_game]),
        }
        for cell in _join_into_cells(sorted(game_texts[game_rows].tolist())):
            table_rows.append(round_cells | {CarriedEvents.games: cell})
    return CarriedEvents.from_rows(table_rows)


def _join_into_cells(game_texts: list[str]) -> list[str]:
    longest_text = max(map(len, game_texts))
    games_per_cell = max(_MAX_CELL_LENGTH // longest_text, 1)
    starts = range(0, len(game_texts), games_per_cell)
    return [" ".join(game_texts[start : start + games_per_cell]) for start in starts]


def _format_games(games: Games, players: Players, player_order: PlayerOrder) -> Array:
    """Returns each game as `ID:ID:result`."""
    # These two arrays have a row for White and a row for Black.
    player_rows = np.stack([games.white_player, games.black_player])
    scores = np.stack([games.white_score, games.black_score])

    # Without colours, the order of a crosstable's rows must not show in the report. So the player
    # who is first in the alphabet is written first.
    white_ranks, black_ranks = _stored_name_ranks(players, player_rows, player_order)
    is_swapped = ~games.has_colours & (white_ranks > black_ranks)
    player_rows = np.where(is_swapped, player_rows[::-1], player_rows)
    scores = np.where(is_swapped, scores[::-1], scores)

    results = _format_results(games, white_scores=scores[0], black_scores=scores[1])
    distinct_rows, positions = np.unique(player_rows, return_inverse=True)
    distinct_ids = object_array(
        player_id if player_id.isalnum() else quote(player_id, safe="")
        for player_id in players.id[distinct_rows]
    )
    white_ids, black_ids = distinct_ids[positions.reshape(2, -1)]
    return object_array(map(":".join, zip(white_ids, black_ids, results, strict=True)))


def _format_results(games: Games, white_scores: Array, black_scores: Array) -> Array:
    """Returns each game's result. Each different one is formatted once."""
    columns = (games.status, white_scores, black_scores, games.has_colours)
    outcome_of_game, first_rows = group_rows(*columns)
    outcomes = [_Outcome(*(column[row].item() for column in columns)) for row in first_rows]
    results: Array = object_array(map(_format_result, outcomes))[outcome_of_game]
    return results


def _stored_name_ranks(players: Players, rows: Array, player_order: PlayerOrder) -> Array:
    """Returns an alphabetical rank for each of `rows`, which is the same in every language."""
    is_needed = mask_of_rows(rows.ravel(), len(players))
    rows_in_id_order = player_order.by_id[is_needed[player_order.by_id]]
    names = players.name[rows_in_id_order]
    ranks = np.zeros(len(players), np.intp)
    ranks[rows_in_id_order] = alphabetical_ranks(names, np.arange(len(names)), _STORED_ALPHABET)
    ranks_of_rows: Array = ranks[rows]
    return ranks_of_rows
