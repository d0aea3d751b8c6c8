"""How a report remembers rated games: `ID:ID:result`, separated by spaces, White first."""

from itertools import product
from typing import Any
from urllib.parse import quote, unquote

import numpy as np

from processor.archive.carry_tables import CarriedEvents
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
from processor.text.names.collation import Alphabet, alphabetical_ranks

# Reports are compared by their remembered games, so this order must not follow their language.
_STORED_ALPHABET = Alphabet("abcçdefgğhıijklmnoöpqrsştuüvwxyz", "ABCÇDEFGĞHIİJKLMNOÖPQRSŞTUÜVWXYZ")
_CELL_LENGTH = 1800  # as much as the tallest row can show
_UNCOLOURED = "~"  # after the result, when the file did not say who had White
_SCORES = {WIN: "1", DRAW: "=", LOSS: "0"}
_PREFIXES = {
    PLAYED: "",
    GameStatus.FORFEIT: "f",
    GameStatus.NOT_RATED: "n",
    GameStatus.EXCLUDED: "x",
}
# By status, White's score, Black's, and whether the colours are known.
_RESULTS: dict[tuple[int, ...], str] = {
    (
        status,
        white,
        black,
        coloured,
    ): f"{prefix}{_SCORES[white]}{_SCORES[black]}{'' if coloured else _UNCOLOURED}"
    for (status, prefix), white, black, coloured in product(
        _PREFIXES.items(), _SCORES, _SCORES, (True, False)
    )
}
_MEANINGS = {written: meaning for meaning, written in _RESULTS.items()}


def unpack_event_memory(table: CarriedEvents) -> EventMemory:
    """Raises ValueError if a cell is not as we write them."""
    table = table.rows(np.argsort(table.period, kind="stable"))
    about = (
        table.key,
        table.period,
        table.event,
        table.type,
        table.start,
        table.end,
        table.references,
        table.file,
    )
    sending, first = group_rows(*about)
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
        for row in first.tolist()
    ]
    row = np.repeat(np.arange(len(table)), [len(cell.split()) for cell in table.games])
    parts = " ".join(table.games).replace(":", " ").split()
    if len(parts) != 3 * len(row) or not set(parts[2::3]) <= _MEANINGS.keys():
        raise ValueError("not remembered games")
    outcome, results = factorize(parts[2::3])
    status, white_score, black_score, coloured = (
        np.array([_MEANINGS[own] for own in results], int).reshape(-1, 4).T
    )
    games = RememberedGames(
        event=sending[row],
        period=map_distinct(table.period, parse_month_number, np.int32)[row],
        round=table.round[row],
        date=map_distinct(table.date, day_number, np.int32)[row],
        white=map_distinct(parts[0::3], unquote),
        black=map_distinct(parts[1::3], unquote),
        white_score=white_score[outcome],
        black_score=black_score[outcome],
        status=status[outcome],
        has_colours=coloured[outcome],
    )
    return EventMemory(events, games, stored_rows=table)


def pack_event_memory(month: ResolvedMonth, order: PlayerOrder) -> CarriedEvents:
    """What earlier months remembered, and this month's new games."""
    earlier = (
        CarriedEvents.from_table(month.event_memory.stored_rows)
        if month.event_memory.stored_rows
        else CarriedEvents()
    )
    table = CarriedEvents.concat([earlier, _new_rows(month, order)])
    # A league that is still being sent is remembered whole.
    age = int(month.period) - map_distinct(table.period, parse_month_number, np.int32)
    recent = set(table.key[age < setting("carry_over", "event_periods")])

    def by_round(row: int) -> tuple[Any, ...]:
        name = table.round[row]
        return (
            table.key[row],
            table.period[row],
            len(name),
            name,
            day_number(table.date[row]),
            table.games[row],
        )

    return table.rows(
        np.array(
            sorted((row for row, key in enumerate(table.key) if key in recent), key=by_round), int
        )
    )


def _new_rows(month: ResolvedMonth, order: PlayerOrder) -> CarriedEvents:
    # One that was skipped for its errors is expected again; one that a decision left out is to stay out.
    live = map_events(
        month.events,
        lambda event: event.decisions.left_out_reason is not LeftOutReason.FOR_ERRORS,
        bool,
    )[month.games.event]
    paired = np.isin(month.games.status, REMEMBERED_STATUSES) & (month.games.black_player != NO_ROW)
    games = month.games.rows(live & paired & ~month.games.is_in_other_submission)
    written = _written(games, month.identified.players, order)
    rows = []
    for own in split_by_key(
        group_rows(games.event, games.round, games.date)[0], np.arange(len(games))
    ):
        event, packed = month.events[games.event[own[0]]], sorted(written[own].tolist())
        step = max(_CELL_LENGTH // max(map(len, packed)), 1)
        about = {
            CarriedEvents.key: month.event_keys[event.number],
            CarriedEvents.event: event.stated_name,
            CarriedEvents.type: event.type,
            CarriedEvents.start: event.start,
            CarriedEvents.end: event.end,
            CarriedEvents.references: " ".join(sorted(event.references)),
            CarriedEvents.period: str(month.period),
            CarriedEvents.file: event.address,
            CarriedEvents.round: games.round[own[0]],
            CarriedEvents.date: date_from_number(games.date[own[0]]),
        }
        rows += [
            about | {CarriedEvents.games: " ".join(packed[at : at + step])}
            for at in range(0, len(packed), step)
        ]
    return CarriedEvents.from_rows(rows)


def _stored_name_ranks(players: Players, rows: Array, order: PlayerOrder) -> Array:
    """Returns an alphabetical rank for each of `rows`, which is the same in every language."""
    rows_by_id = order.by_id[mask_of_rows(rows.ravel(), len(players))[order.by_id]]
    names = players.name[rows_by_id]
    ranks = np.zeros(len(players), np.intp)
    ranks[rows_by_id] = alphabetical_ranks(names, np.arange(len(names)), _STORED_ALPHABET)
    ranks_of_rows: Array = ranks[rows]
    return ranks_of_rows


def _written(games: Games, all_players: Players, order: PlayerOrder) -> Array:
    ids = all_players.id
    players = np.stack([games.white_player, games.black_player])
    scores = np.stack([games.white_score, games.black_score])
    # Without colours, the order of a crosstable's rows must not show in the report.
    white_rank, black_rank = _stored_name_ranks(all_players, players, order)
    swap = ~games.has_colours & (white_rank > black_rank)
    players, scores = np.where(swap, players[::-1], players), np.where(swap, scores[::-1], scores)
    outcomes = (games.status, *scores, games.has_colours)
    outcome, first = group_rows(*outcomes)
    results = object_array(
        _RESULTS[tuple(int(values[row]) for values in outcomes)] for row in first
    )[outcome]
    who, seats = np.unique(players, return_inverse=True)
    white, black = object_array(own if own.isalnum() else quote(own, safe="") for own in ids[who])[
        seats.reshape(2, -1)
    ]
    return object_array(map(":".join, zip(white, black, results, strict=True)))
