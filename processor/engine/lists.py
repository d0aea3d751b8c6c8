"""Finds which rating list, and which edition of the rules, a game falls under."""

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
    """The rules of one rating type in one period.

    The date of the new list picks the edition for some rules, and each event's start for the rest.
    """

    rules: Rules
    type: str
    period: Month

    @property
    def current(self) -> Edition:
        """Returns the edition in force on the date of the new list."""
        return self.edition_for_list(self.period)

    def edition_for_list(self, month: Month) -> Edition:
        return self.rules.edition_for_list(self.type, month)

    def start_days(self, sides: Sides) -> Array:
        """Returns the day each side's event began, or the previous list's if it has no date."""
        return np.where(sides.start > 0, sides.start, day_number(self.period.previous.first_day))

    def game_rules_for(self, sides: Sides) -> "GameRules":
        """Picks for each side the edition in force when its event began, or else the earliest."""
        edition_days = [day_number(day) for day in self.rules.edition_dates]
        editions_begun = np.searchsorted(edition_days, self.start_days(sides), side="right")
        edition_index = np.maximum(editions_begun - 1, 0)
        return GameRules(self.rules.editions[self.type], edition_index)


@dataclass(frozen=True)
class GameRules:
    """The editions of one type's rules, and which of them each side falls under."""

    editions: tuple[Edition, ...]
    edition_index: Array  # This has an index into `editions` for each side.

    def value_by_side(self, read_value: Callable[[Edition], int]) -> int | Array:
        """Returns a number of the rules for each side, or one for all if it never changed."""
        values = [read_value(edition) for edition in self.editions]
        if len(set(values)) == 1:
            return values[0]
        values_by_side: Array = np.array(values, np.int32)[self.edition_index]
        return values_by_side


def rating_list_months(sides: Sides, rules: TypeRules, game_rules: GameRules) -> Array:
    """Returns the month of the list in force for each side.

    That is the list of the event's start or, in a long event, the list of the game's own date.
    """
    long_event_days = game_rules.value_by_side(lambda edition: edition.calendar.long_event_days)
    is_long_event = (sides.start > 0) & (sides.end - sides.start + 1 > long_event_days)
    days = np.where(is_long_event & (sides.date > 0), sides.date, rules.start_days(sides))
    return map_distinct(days, lambda day: Month.from_date(date.fromordinal(day)), np.int32)
