"""Every game from each player's side, in order of player, so that one player's rows add up to their change."""

import numpy as np

from processor.model.arrays import Array, argsort_by_keys, factorize, group_rows, object_array
from processor.model.codes import (
    HUNDREDTHS_PER_POINT,
    RATING_TYPES,
    WIN,
    GameNote,
    GameStatus,
    RatingSource,
)
from processor.model.report.fields import blank_zeros, month_texts, nullable_ints, to_decimals
from processor.model.report.tables import GamesTable
from processor.model.table import PooledTexts
from processor.report.source import ReportSource, enum_code_column


def games_table(view: ReportSource) -> GamesTable:
    sides, players, games = view.sides, view.players, view.games
    rows = _in_order(view)
    player, opponent, game, status = (
        sides.player[rows],
        sides.opponent[rows],
        sides.game[rows],
        sides.status[rows],
    )
    uncounted, source = status != GameStatus.COUNTED, sides.source[rows]
    return GamesTable(
        type=PooledTexts(object_array(RATING_TYPES), sides.type[rows]),
        event=PooledTexts(view.event_names, sides.event[rows]),
        round=PooledTexts(games.round, game),
        id=PooledTexts(players.id, player),
        name=PooledTexts(players.name, player),
        opponent_id=PooledTexts(players.id, opponent),
        opponent_name=PooledTexts(players.name, opponent),
        rating=blank_zeros(sides.rating[rows]),
        opponent_rating=blank_zeros(sides.opponent_rating[rows]),
        score=to_decimals(sides.score[rows], WIN, blank=status == GameStatus.UNFINISHED),
        difference=nullable_ints(sides.difference[rows], blank=uncounted),
        expected=to_decimals(sides.expected[rows], HUNDREDTHS_PER_POINT, blank=uncounted),
        k=nullable_ints(sides.k[rows], blank=uncounted),
        change=to_decimals(sides.change[rows], HUNDREDTHS_PER_POINT, blank=uncounted),
        status=enum_code_column(status, GameStatus),
        note=enum_code_column(sides.note[rows], GameNote),
        source=enum_code_column(source, RatingSource),
        list=month_texts(np.where(source == RatingSource.PRINTED, 0, sides.used_list[rows])),
        reason=PooledTexts(games.reason, game),
        file=PooledTexts(games.file, game),
        cell=_cells(view, game, player),
    )


def _in_order(view: ReportSource) -> Array:
    """By player, type, event, date, round, opponent and score."""
    sides, place = view.sides, view.player_order.name_rank
    event = (place[sides.player] * len(RATING_TYPES) + sides.type) * (
        len(view.events) + 1
    ) + sides.event_order
    game = (view.round_order[sides.game].astype(np.int64) * len(place) + place[sides.opponent]) * (
        WIN + 1
    ) + sides.score
    return argsort_by_keys(event, sides.date, game)


def _cells(view: ReportSource, game: Array, player: Array) -> PooledTexts:
    """Where each side's result stands in its file."""
    games = view.games
    is_white = games.white_player[game] == player
    row = np.where(is_white, games.white_row[game], games.black_row[game])
    column = np.where(is_white, games.white_column[game], games.black_column[game])
    of_event, addresses = factorize([event.origin.addresses for event in view.events])
    table = of_event[games.event[game]]
    group, first = group_rows(table, column)
    around = [
        addresses[own].row_affixes(at)
        for own, at in zip(table[first], column[first].tolist(), strict=True)
    ]
    # Both sides of a game may share one cell.
    cell, first = group_rows(group, row)
    texts = [
        f"{around[own][0]}{number + 1}{around[own][1]}"
        for own, number in zip(group[first].tolist(), row[first].tolist(), strict=True)
    ]
    return PooledTexts(object_array(texts), cell)
