"""A row for each side of each game, as the engine takes them."""

import numpy as np

from processor.model.arrays import NOBODY, Array, looked_up
from processor.model.codes import NOT_GIVEN, TYPES
from processor.model.months import day_number
from processor.model.ratings import Sides
from processor.model.resolved import Event, IdentifiedPlayers, LeftOutReason, by_event
from processor.resolve.repeats.settling import SettledEvents


def make_sides(settled: SettledEvents, field: IdentifiedPlayers, printed: Array) -> Sides:
    """White's side of every game, then Black's. An event that is skipped, or of no known type, has none."""
    games, events = settled.games, settled.events

    def is_shown(event: Event) -> bool:
        return event.rulings.left_out is LeftOutReason.BY_DECISION or bool(
            event.type and not event.left_out
        )

    shown = by_event(events, is_shown, bool)[games.event] & (games.white_player != NOBODY)
    whites, blacks = np.flatnonzero(shown), np.flatnonzero(shown & (games.black_player != NOBODY))
    game = np.concatenate([whites, blacks])

    def both(of_white: Array, of_black: Array) -> Array:
        return np.concatenate([of_white[whites], of_black[blacks]])

    event, player = games.event[game], both(games.white_player, games.black_player)
    white_printed, black_printed = (
        looked_up(printed, entry, NOT_GIVEN) for entry in (games.white, games.black)
    )
    return Sides(
        game=game,
        event=event,
        player=player,
        opponent=both(games.black_player, games.white_player),
        type=by_event(events, lambda own: TYPES.index(own.list_type), np.int8)[event],
        score=both(games.white_score, games.black_score),
        status=games.status[game],
        order=settled.order[event],
        start=by_event(events, lambda own: day_number(own.start), np.int32)[event],
        end=by_event(events, lambda own: day_number(own.end), np.int32)[event],
        date=games.date[game],
        printed=both(white_printed, black_printed),
        opponent_printed=both(black_printed, white_printed),
        match=games.match[game],
        guest=field.guest[player],
    )
