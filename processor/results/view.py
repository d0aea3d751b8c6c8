"""What all the tables of a report are cut from."""

from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property

import numpy as np
import pandas as pd

from processor.arrays import (
    Array,
    col,
    cols,
    columns_of,
    in_order,
    mapped,
    objects,
    places,
    rows_of,
    stacked,
    with_columns,
)
from processor.checks.opening import by_event
from processor.engine.period import Rated
from processor.loaders.values import guess_name
from processor.month import Ratings
from processor.months import month_text
from processor.names import alphabetical
from processor.rules import TYPES, Edition, Rules
from processor.tables import Coded, Guess, Status


def rule_numbers(rules: Edition) -> dict[str, int]:
    first = {"first_games": rules.first_rating.games, "draws": rules.first_rating.draws}
    first |= {"draw_rating": rules.first_rating.draw_rating, "maximum": rules.first_rating.maximum}
    return asdict(rules.k) | first | {"floor": rules.floor.rating}


def codes(values: Array, kind: type[Coded]) -> Array:
    found: Array = objects("" if member.name == "NONE" else member.code for member in kind)[values]
    return found


def type_codes(values: Array) -> Array:
    found: Array = objects(TYPES)[values]
    return found


def month_texts(values: Array) -> Array:
    return mapped(values, month_text)


def guess_texts(values: Array) -> Array:
    return mapped(values, lambda guesses: " ".join(guess_name(guess) for guess in Guess if guesses & guess.value))


class View:
    def __init__(self, ratings: Ratings, period: int, rules: Rules) -> None:
        self.ratings, self.period, self.rules = ratings, period, rules
        self.by_type, self.events = ratings.by_type, ratings.games.events
        self.players = columns_of(ratings.players)
        self.published = ratings.publication.published

    @cached_property
    def by_id(self) -> Array:
        """The players in order of ID."""
        return in_order(self.players["id"].tolist())

    @cached_property
    def place(self) -> Array:
        """Each player's place in alphabetical order."""
        return alphabetical(self.players["name"], self.by_id)

    def text_of(self, players: Array, column: str) -> Array:
        found: Array = self.players[column][players]
        found[players < 0] = ""
        return found

    def who(self, table: pd.DataFrame, columns: tuple[str, ...] = ("id", "name")) -> dict[str, Array]:
        details = {column: self.text_of(col(table, "player"), column) for column in columns}
        return {"type": type_codes(col(table, "type")), **details}

    def gathered(self, part: Callable[[str, Rated], pd.DataFrame], carried: bool = False) -> pd.DataFrame:
        """A table of all types: the published players by type and name, or the carried ones by type and ID."""
        among, place = (
            (self.ratings.publication.carried, places(self.by_id)) if carried else (self.published, self.place)
        )
        tables = []
        for kind, own in self.by_type.items():
            table = part(kind, own)
            player = col(table, "player")
            rows = np.flatnonzero(among[player])
            rows = rows[np.argsort(place[player[rows]] * len(player) + rows)]
            tables.append(with_columns(rows_of(table, rows), type=np.full(len(rows), TYPES.index(kind), np.int8)))
        return stacked(tables)

    @cached_property
    def sides(self) -> pd.DataFrame:
        return stacked([own.sides for own in self.by_type.values()])

    @cached_property
    def game_status(self) -> Array:
        """Each game once, under the first status of its two sides; one more than any status if it is not shown."""
        status = np.full(len(self.ratings.games.games), len(Status), np.int8)
        np.minimum.at(status, col(self.sides, "game"), col(self.sides, "status").astype(np.int8))
        return status

    @cached_property
    def round_order(self) -> Array:
        """By game: round 10 comes after round 9."""
        return mapped(
            col(self.ratings.games.games, "round"),
            lambda name: int(name) if name.isdecimal() and len(name) < 4 else 0,
            np.int32,
        )

    def pending_games(self, _kind: str, own: Rated) -> pd.DataFrame:
        """The engine's pending games, with this period's events and opponents named and in order."""
        game, event, order, opponent, score = (
            v[own.pending_sides] for v in cols(own.sides, "game event order opponent score")
        )
        earlier = len(own.pending) - len(game)
        named = {
            "event": by_event(self.events, "name", object)[event],
            "round": col(self.ratings.games.games, "round")[game],
            "opponent_id": self.text_of(opponent, "id"),
            "opponent_name": self.text_of(opponent, "name"),
        }
        table = with_columns(
            own.pending, **{n: np.concatenate([col(own.pending, n)[:earlier], v]) for n, v in named.items()}
        )
        fresh = earlier + np.lexsort((score, self.place[opponent], self.round_order[game], order))
        return rows_of(table, np.concatenate([np.argsort(col(table, "period")[:earlier], kind="stable"), fresh]))

    def first_rated(self, own: Rated) -> Array:
        """By player."""
        found = np.zeros(len(self.published), bool)
        found[col(own.progress, "player")[col(own.progress, "published")]] = True
        return found
