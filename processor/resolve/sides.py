"""Builds the engine's input, which has a row for each side of each game."""

import numpy as np

from processor.model.arrays import NO_ROW, Array, take_or_default
from processor.model.codes import NOT_GIVEN, RATING_TYPES
from processor.model.months import day_number
from processor.model.ratings import Sides
from processor.model.resolved import Event, IdentifiedPlayers, LeftOutReason, map_events
from processor.resolve.repeats.settling import SettledEvents


def make_sides(
    settled: SettledEvents, identified: IdentifiedPlayers, printed_ratings: Array
) -> Sides:
    """Returns White's side of every game, followed by Black's. `printed_ratings` is by entry."""
    games = settled.games
    events = settled.events
    is_included = map_events(events, _has_sides, bool)[games.event] & (games.white_player != NO_ROW)
    white_rows = np.flatnonzero(is_included)
    black_rows = np.flatnonzero(is_included & (games.black_player != NO_ROW))

    def by_side(for_white: Array, for_black: Array) -> Array:
        return np.concatenate([for_white[white_rows], for_black[black_rows]])

    game_rows = np.concatenate([white_rows, black_rows])
    event_numbers = games.event[game_rows]
    players = by_side(games.white_player, games.black_player)
    white_printed_ratings = take_or_default(printed_ratings, games.white, NOT_GIVEN)
    black_printed_ratings = take_or_default(printed_ratings, games.black, NOT_GIVEN)
    type_by_event = map_events(events, lambda event: RATING_TYPES.index(event.list_type), np.int8)
    start_by_event = map_events(events, lambda event: day_number(event.start), np.int32)
    end_by_event = map_events(events, lambda event: day_number(event.end), np.int32)
    return Sides(
        game=game_rows,
        event=event_numbers,
        player=players,
        opponent=by_side(games.black_player, games.white_player),
        type=type_by_event[event_numbers],
        score=by_side(games.white_score, games.black_score),
        status=games.status[game_rows],
        event_order=settled.event_ranks[event_numbers],
        start=start_by_event[event_numbers],
        end=end_by_event[event_numbers],
        date=games.date[game_rows],
        printed_rating=by_side(white_printed_ratings, black_printed_ratings),
        opponent_printed_rating=by_side(black_printed_ratings, white_printed_ratings),
        is_match=games.is_match[game_rows],
        is_guest=identified.is_guest[players],
    )


def _has_sides(event: Event) -> bool:
    """Says whether an event's games get sides. A skipped or untyped event has none."""
    if event.decisions.left_out_reason is LeftOutReason.BY_DECISION:
        return True
    return bool(event.type) and not event.is_left_out
