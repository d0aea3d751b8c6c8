"""Which list a game uses, and what a player is rated on it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from processor.arrays import Array, col, cols, distinct, months_of
from processor.months import first_day
from processor.rules import Edition, Rules

# By type, then by month: one row a player.
Lists = dict[str, dict[int, pd.DataFrame]]


@dataclass(frozen=True)
class DatedRules:
    """The edition of the rules that each game falls under."""

    editions: tuple[Edition, ...]
    index: Array

    @classmethod
    def of(cls, rules: Rules, kind: str, days: Array) -> "DatedRules":
        changes = [day.toordinal() for day in rules.dates]
        return cls(rules.editions[kind], np.maximum(np.searchsorted(changes, days, side="right") - 1, 0))

    def each(self, value: Callable[[Edition], Any]) -> Any:
        values = [value(edition) for edition in self.editions]
        return values[0] if len(set(values)) == 1 else np.array(values, np.int32)[self.index]


def start_days(start: Array, period: int) -> Array:
    """An undated event is taken to start on the date of the previous list."""
    return np.where(start > 0, start, first_day(period - 1).toordinal())


def months_in_force(sides: pd.DataFrame, period: int, dated: DatedRules) -> Array:
    start, end, day = cols(sides, "start end date")
    long = (start > 0) & (day > 0) & (end - start + 1 > dated.each(lambda rules: rules.calendar.long_event_days))
    return months_of(np.where(long, day, start_days(start, period)))


def known_month(known: Iterable[int], wanted: int) -> int:
    """The wanted list, else the latest before it, else the earliest."""
    months = sorted(known)
    return max((month for month in months if month <= wanted), default=months[0])


def look_up(lists: Lists, kind: str, months: Array, players: Array, column: str) -> Array:
    found = np.zeros(len(players), np.int32)
    if kind in lists:
        codes, wanted = distinct(months)
        for number, month in enumerate(wanted):
            rows = slice(None) if len(wanted) == 1 else codes == number
            found[rows] = col(lists[kind][known_month(lists[kind], month)], column)[players[rows]]
    return found


def ratings_on(lists: Lists, kind: str, months: Array, players: Array, borrow: bool) -> tuple[Array, Array]:
    """Ratings, and which of them are standard ratings standing in for rapid or blitz (RB 7.2.1)."""
    rating = look_up(lists, kind, months, players, "rating")
    if not borrow:
        return rating, np.zeros(len(players), bool)
    standard = look_up(lists, "standard", months, players, "rating")
    borrowed = (rating <= 0) & (standard > 0)
    return np.where(borrowed, standard, rating), borrowed
