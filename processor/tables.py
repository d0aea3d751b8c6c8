"""The tables that pass between loaders, checks and engine: each one's columns, types and blank values.

Ratings are whole points, scores half points, expected scores and changes hundredths. `player` is a row of PLAYERS.
The tables that users see are in `layouts.py`.
"""

from collections.abc import Sequence
from enum import IntEnum, IntFlag
from typing import Any

import numpy as np
import pandas as pd

from processor.arrays import columns_of, frame, objects

NOT_GIVEN = -1
WIN, DRAW, LOSS = 2, 1, 0


class Coded(IntEnum):
    """Stored as a number, shown as its name."""

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")


class Status(Coded):
    """In the order in which a game with two different sides is counted in the summary."""

    COUNTED = 0
    PENDING = 1
    DISREGARDED = 2
    UNRATED_OPPONENT = 3
    BOTH_UNRATED = 4
    RATING_GAP = 5
    NOT_RATED = 6
    FORFEIT = 7
    BYE = 8
    UNFINISHED = 9
    EXCLUDED = 10
    ALREADY_RATED = 11


# Until the engine has seen it, a game played over the board has this status.
PLAYED = Status.COUNTED


class Note(Coded):
    NONE = 0
    CAPPED = 1
    EXEMPT = 2
    MATCH = 3
    GUEST = 4
    LOST_RATING = 5


class Source(Coded):
    """Where a player's own rating in a game comes from."""

    NONE = 0
    LIST = 1
    STANDARD = 2
    PREVIOUS = 3
    PRINTED = 4


class Reason(Coded):
    """Why a K is what it is."""

    TOP = 0
    JUNIOR = 1
    NOVICE = 2
    ORDINARY = 3
    LISTED = 4
    STANDARD = 5
    DECISION = 6
    SEVERAL = 7


class Guess(IntFlag):
    """What nobody told us about a player, and what was taken instead."""

    GAMES_AT_LEAST = 1  # the total is a true minimum
    GAMES_ASSUMED = 2  # the total starts from the end of the novice's games, on no evidence
    PEAK_UNKNOWN = 4  # the peak is only the highest rating seen
    PEAK_TOP = 8  # a K implied the top rating
    PEAK_JUNIOR = 16  # a K implied the rating that ends a junior's K
    AGE = 32  # no list has confirmed that a player without a birth year is no junior
    LAST_GAME = 64  # `last_game` is the list from which idle periods are counted


Schema = dict[str, tuple[Any, Any]]
_TEXT, _INDEX, _ZERO = (object, ""), (np.int32, -1), (np.int32, 0)
_GIVEN, _FLAG = (np.int32, NOT_GIVEN), (np.bool_, False)

PLAYERS: Schema = {
    **dict.fromkeys(("id", "name", "federation", "sex", "title", "national_id"), _TEXT),
    "birth_year": _ZERO,
}

# A player as one event's file shows them. `seat` tells the rows of a crosstable apart; it is 0 in a game list.
ENTRIES: Schema = PLAYERS | {"event": _INDEX, "rating": _GIVEN, "seat": _ZERO, "row": _ZERO, "column": _ZERO}

# One row a pairing. `white` and `black` are rows of ENTRIES; a bye has no black. `date` is the day, once settled.
GAMES: Schema = {
    **dict.fromkeys(("event", "white", "black", "written_date"), _INDEX),
    **dict.fromkeys(("white_score", "black_score", "status"), (np.int8, 0)),
    **dict.fromkeys(("file", "round", "reason"), _TEXT),
    **dict.fromkeys(("date", "white_row", "white_column", "black_row", "black_column"), _ZERO),
    "coloured": _FLAG,
    "seen": _FLAG,  # in another sending of the event
}

# The engine's input: one row a player and pairing. `order` ranks the events by start. A printed rating is given only
# where it stands in for a list.
SIDES: Schema = {
    **dict.fromkeys(("game", "event", "player", "opponent"), _INDEX),
    **dict.fromkeys(("type", "score", "status"), (np.int8, 0)),
    **dict.fromkeys(("order", "start", "end", "date"), _ZERO),
    **dict.fromkeys(("printed", "opponent_printed"), _GIVEN),
    **dict.fromkeys(("match", "guest"), _FLAG),
}

# What a supplied list says. `own_k` marks a K of our own making, from which nothing may be inferred.
LISTED: Schema = {
    "rating": _ZERO,
    **dict.fromkeys(("k", "games", "total_games", "peak", "last_game", "inactive", "guesses", "own_k"), _GIVEN),
}

# A published list, one row a player; rating 0 is unrated.
PUBLISHED: Schema = dict.fromkeys(("rating", "k"), (np.int16, 0))

# What else is known of each player on the latest list of a type.
STANDING: Schema = {
    **dict.fromkeys(("games", "total_games", "peak", "last_game", "guesses"), _ZERO),
    "inactive": _FLAG,
}

# An unrated player's games against rated opponents, disregarded ones included.
PENDING: Schema = {
    **dict.fromkeys(("type", "period", "opponent_rating", "score"), _ZERO),
    **dict.fromkeys(("event", "round", "opponent_id", "opponent_name"), _TEXT),
    "player": _INDEX,
    "disregarded": _FLAG,
}


def make(schema: Schema, size: int = 0, /, **given: Any) -> pd.DataFrame:
    """A table of `size` rows, blank in the columns not given."""
    columns = {}
    for name, (dtype, blank) in schema.items():
        values = given.pop(name, blank)
        if isinstance(values, np.ndarray):
            columns[name] = values.astype(dtype, copy=False)
        elif isinstance(values, list | tuple):
            columns[name] = objects(values) if dtype is object else np.array(values, dtype)
        else:
            columns[name] = np.empty(size, dtype)
            columns[name].fill(values)
    if given:
        raise KeyError(f"not columns of this table: {sorted(given)}")
    return frame(columns)


def from_records(schema: Schema, records: Sequence[dict[str, Any]], /, **common: Any) -> pd.DataFrame:
    names = {name for record in records for name in record}
    given = {name: [record.get(name, schema[name][1]) for record in records] for name in names}
    return make(schema, len(records), **given, **common)


def padded(table: pd.DataFrame, schema: Schema, size: int) -> pd.DataFrame:
    """The table with blank rows added, up to `size`."""
    if size == len(table):
        return table
    extra = (0, size - len(table))
    return frame(
        {name: np.pad(values, extra, constant_values=schema[name][1]) for name, values in columns_of(table).items()}
    )
