"""A row for each side of each game, as the engine takes them."""

import numpy as np

from processor.model.arrays import NO_ROW, Array, take_or_default
from processor.model.codes import NOT_GIVEN, RATING_TYPES
from processor.model.months import day_number
from processor.model.ratings import Sides
from processor.model.resolved import Event, IdentifiedPlayers, LeftOutReason, map_events
from processor.resolve.repeats.settling import SettledEvents


def make_sides(settled: SettledEvents, field: IdentifiedPlayers, printed: Array) -> Sides:
    """White's side of every game, then Black's. An event that is skipped, or of no known type, has none."""
    games, events = settled.games, settled.events

    def is_shown(event: Event) -> bool:
        return event.decisions.left_out_reason is LeftOutReason.BY_DECISION or bool(
            event.type and not event.is_left_out
        )

    shown = map_events(events, is_shown, bool)[games.event] & (games.white_player != NO_ROW)
    whites, blacks = np.flatnonzero(shown), np.flatnonzero(shown & (games.black_player != NO_ROW))
    game = np.concatenate([whites, blacks])

    def both(of_white: Array, of_black: Array) -> Array:
        return np.concatenate([of_white[whites], of_black[blacks]])

    event, player = games.event[game], both(games.white_player, games.black_player)
    white_printed, black_printed = (
        take_or_default(printed, entry, NOT_GIVEN) for entry in (games.white, games.black)
    )
    return Sides(
        game=game,
        event=event,
        player=player,
        opponent=both(games.black_player, games.white_player),
        type=map_events(events, lambda own: RATING_TYPES.index(own.list_type), np.int8)[event],
        score=both(games.white_score, games.black_score),
        status=games.status[game],
        event_order=settled.event_ranks[event],
        start=map_events(events, lambda own: day_number(own.start), np.int32)[event],
        end=map_events(events, lambda own: day_number(own.end), np.int32)[event],
        date=games.date[game],
        printed_rating=both(white_printed, black_printed),
        opponent_printed_rating=both(black_printed, white_printed),
        is_match=games.is_match[game],
        is_guest=field.is_guest[player],
    )
