"""Every game from each player's side, in order of player, so that one player's rows add up to their change."""

import numpy as np
import pandas as pd

from processor.arrays import Array, col, cols, distinct, groups, objects
from processor.checks.games import players_of
from processor.checks.opening import by_event
from processor.engine.change import POINT
from processor.layouts import fraction, table, whole
from processor.loaders.grid import column_letters
from processor.results.view import View, codes, month_texts, type_codes
from processor.tables import WIN, Note, Source, Status


def _cells(view: View, game: Array, player: Array, event: Array) -> Array:
    """`Sheet1!F12`; in a TRF file the line and the character, `14:92`."""
    stored = view.ratings.games.games
    is_white = players_of(view.ratings.games, view.ratings.entry_player)[0][game] == player
    row, column = (
        np.where(is_white, *(v[game] for v in cols(stored, f"white_{n} black_{n}"))) for n in ("row", "column")
    )
    styles, names = distinct([(own.layout == "trf", own.sheet) for own in view.events])
    group, first = groups(styles[event], column)
    starts, ends = [], []
    for (is_trf, sheet), at in zip(
        (names[style] for style in styles[event[first]]), column[first].tolist(), strict=True
    ):
        starts.append("" if is_trf else f"{sheet}!" * bool(sheet) + column_letters(at))
        ends.append(f":{at + 1}" if is_trf else "")
    # Both sides of a game list's row share one cell.
    cell, first = groups(group, row)
    texts = [
        f"{starts[own]}{number + 1}{ends[own]}"
        for own, number in zip(group[first].tolist(), row[first].tolist(), strict=True)
    ]
    cells: Array = objects(texts)[cell]
    return cells


def games(view: View) -> pd.DataFrame:
    player, opponent, kind, order, game, score = cols(view.sides, "player opponent type order game score")
    first_keys = (view.place[player] * 4 + kind) * (len(view.events) + 1) + order
    last_keys = (view.round_order[game].astype(np.int64) * len(view.place) + view.place[opponent]) * 4 + score
    rows = np.lexsort((last_keys, col(view.sides, "date"), first_keys))

    def own(name: str) -> Array:
        found: Array = col(view.sides, name)[rows]
        return found

    player, opponent, game, event, status = (own(name) for name in ("player", "opponent", "game", "event", "status"))
    uncounted = status != Status.COUNTED
    return table(
        "games",
        type=type_codes(own("type")),
        event=by_event(view.events, "name", object)[event],
        id=view.text_of(player, "id"),
        name=view.text_of(player, "name"),
        opponent_id=view.text_of(opponent, "id"),
        opponent_name=view.text_of(opponent, "name"),
        **{name: col(view.ratings.games.games, name)[game] for name in ("round", "reason", "file")},
        **{name: whole(own(name), own(name) == 0) for name in ("rating", "opponent_rating")},
        **{name: whole(own(name), uncounted) for name in ("difference", "k")},
        **{name: fraction(own(name), POINT, uncounted) for name in ("expected", "change")},
        score=fraction(own("score"), WIN, status == Status.UNFINISHED),
        status=codes(status, Status),
        note=codes(own("note"), Note),
        source=codes(own("source"), Source),
        list=month_texts(own("list") * (own("source") != Source.PRINTED)),
        cell=_cells(view, game, player, event),
    )
