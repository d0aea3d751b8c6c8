"""Which list, and which edition of the rules, a game falls under."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

import numpy as np

from processor.model.arrays import Array, map_distinct
from processor.model.months import Month, day_number
from processor.model.ratings import Sides
from processor.rules.editions import Edition, Rules


@dataclass(frozen=True)
class TypeRules:
    """The rules of one type in one period. The list's own date picks some, and each event's start the others."""

    rules: Rules
    type: str
    period: Month

    @property
    def current(self) -> Edition:
        return self.edition_for_list(self.period)

    def edition_for_list(self, month: Month) -> Edition:
        return self.rules.edition_for_list(self.type, month)

    def start_days(self, sides: Sides) -> Array:
        """An undated event is taken to start on the date of the previous list."""
        return np.where(sides.start > 0, sides.start, day_number(self.period.previous.first_day))

    def game_rules_for(self, sides: Sides) -> "GameRules":
        changes = list(map(day_number, self.rules.edition_dates))
        edition = np.maximum(np.searchsorted(changes, self.start_days(sides), side="right") - 1, 0)
        return GameRules(self.rules.editions[self.type], edition)


@dataclass(frozen=True)
class GameRules:
    editions: tuple[Edition, ...]
    edition_index: Array  # by side

    def value_by_side(self, value: Callable[[Edition], int]) -> int | Array:
        """A number of the rules for each side, or one for all if it never changed."""
        values = [value(edition) for edition in self.editions]
        return (
            values[0] if len(set(values)) == 1 else np.array(values, np.int32)[self.edition_index]
        )


def rating_list_months(sides: Sides, rules: TypeRules, by_game: GameRules) -> Array:
    """The list of the event's start; in a long event, that of the game's own date."""
    longest = by_game.value_by_side(lambda edition: edition.calendar.long_event_days)
    long = (sides.start > 0) & (sides.date > 0) & (sides.end - sides.start + 1 > longest)
    days = np.where(long, sides.date, rules.start_days(sides))
    return map_distinct(days, lambda day: Month.from_date(date.fromordinal(day)), np.int32)
