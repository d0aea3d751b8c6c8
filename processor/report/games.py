"""Makes the table of games, which has each game once from each player's side.

It is in order of player, so that one player's rows add up to their change.
"""

import numpy as np

from processor.model.arrays import (
    NO_ROW,
    Array,
    argsort_by_keys,
    factorize,
    group_rows,
    object_array,
)
from processor.model.codes import (
    BLACK,
    HUNDREDTHS_PER_POINT,
    RATING_TYPES,
    WHITE,
    WIN,
    GameNote,
    GameStatus,
    RatingSource,
)
from processor.model.report.fields import blank_zeros, month_texts, nullable_ints, to_decimals
from processor.model.report.tables import GamesTable
from processor.model.table import PooledTexts
from processor.report.source import ReportSource, enum_code_column

_POSSIBLE_SCORES = WIN + 1  # A side scores 0, 1 or 2 half points.


def games_table(source: ReportSource) -> GamesTable:
    sides = source.sides
    players = source.players
    games = source.games
    order = _sort_sides(source)
    player_rows = sides.player[order]
    opponent_rows = sides.opponent[order]
    game_rows = sides.game[order]
    statuses = sides.status[order]
    rating_sources = sides.source[order]
    is_uncounted = statuses != GameStatus.COUNTED
    is_printed = rating_sources == RatingSource.PRINTED
    is_white = games.white_player[game_rows] == player_rows
    has_colour = games.has_colours[game_rows] & (opponent_rows != NO_ROW)
    return GamesTable(
        type=PooledTexts(object_array(RATING_TYPES), sides.type[order]),
        event=PooledTexts(source.event_names, sides.event[order]),
        round=PooledTexts(games.round, game_rows),
        id=PooledTexts(players.id, player_rows),
        name=PooledTexts(players.name, player_rows),
        opponent_id=PooledTexts(players.id, opponent_rows),
        opponent_name=PooledTexts(players.name, opponent_rows),
        rating=blank_zeros(sides.rating[order]),
        opponent_rating=blank_zeros(sides.opponent_rating[order]),
        score=to_decimals(sides.score[order], WIN, blank=statuses == GameStatus.UNFINISHED),
        difference=nullable_ints(sides.difference[order], blank=is_uncounted),
        expected=to_decimals(sides.expected[order], HUNDREDTHS_PER_POINT, blank=is_uncounted),
        k=nullable_ints(sides.k[order], blank=is_uncounted),
        change=to_decimals(sides.change[order], HUNDREDTHS_PER_POINT, blank=is_uncounted),
        status=enum_code_column(statuses, GameStatus),
        note=enum_code_column(sides.note[order], GameNote),
        source=enum_code_column(rating_sources, RatingSource),
        list=month_texts(np.where(is_printed, 0, sides.used_list[order])),
        reason=PooledTexts(games.reason, game_rows),
        file=PooledTexts(games.file, game_rows),
        cell=_cell_addresses(source, game_rows, is_white),
        colour=PooledTexts(object_array([BLACK, WHITE]), np.where(has_colour, is_white, NO_ROW)),
    )


def _sort_sides(source: ReportSource) -> Array:
    """Returns the order of the sides: by player, type, event, date, round, opponent and score.

    Each key costs a pass of the sort, so three are packed into one number, like its digits.
    """
    sides = source.sides
    name_rank = source.player_order.name_rank

    event_key = name_rank[sides.player]
    event_key = event_key * len(RATING_TYPES) + sides.type
    event_key = event_key * (len(source.events) + 1) + sides.event_order

    game_key = source.round_number_by_game[sides.game].astype(np.int64)
    game_key = game_key * len(name_rank) + name_rank[sides.opponent]
    game_key = game_key * _POSSIBLE_SCORES + sides.score
    return argsort_by_keys(event_key, sides.date, game_key)


def _cell_addresses(source: ReportSource, game_rows: Array, is_white: Array) -> PooledTexts:
    """Returns where each side's result stands in its file, such as `Sheet1!F12`."""
    games = source.games
    file_rows = np.where(is_white, games.white_row[game_rows], games.black_row[game_rows])
    file_columns = np.where(is_white, games.white_column[game_rows], games.black_column[game_rows])
    sheet_by_event, sheets = factorize([event.origin.addresses for event in source.events])
    sheet_by_side = sheet_by_event[games.event[game_rows]]

    # All the addresses in one column of one sheet have the same text around the row's number.
    column_by_side, first_sides = group_rows(sheet_by_side, file_columns)
    columns = zip(sheet_by_side[first_sides], file_columns[first_sides].tolist(), strict=True)
    affixes = [sheets[sheet].row_affixes(column) for sheet, column in columns]
    prefixes = [prefix for prefix, _ in affixes]
    suffixes = [suffix for _, suffix in affixes]

    # Both sides of a game may share one cell.
    cell_by_side, first_sides = group_rows(column_by_side, file_rows)
    addresses = [
        f"{prefixes[column]}{row + 1}{suffixes[column]}" if row >= 0 else ""  # It was added.
        for column, row in zip(
            column_by_side[first_sides].tolist(), file_rows[first_sides].tolist(), strict=True
        )
    ]
    return PooledTexts(object_array(addresses), cell_by_side)
