"""What the officer asks of each report. A list that is not named has a default."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from processor.model.months import Month
from processor.model.phrase import Phrase, phrase

BIRTH_YEARS = range(1900, 2200)


class Span(NamedTuple):
    """The lists from one month to another, both included."""

    first: Month
    last: Month

    @property
    def months(self) -> list[Month]:
        return [Month(number) for number in range(self.first, self.last + 1)]

    @property
    def words(self) -> Phrase | Month:
        if self.first == self.last:
            return self.first
        return phrase("committee.from_to", first=self.first, last=self.last)

    def earlier_by(self, month_count: int) -> "Span":
        return Span(self.first.plus(-month_count), self.last.plus(-month_count))


@dataclass(frozen=True)
class SeasonRequest:
    first: Month | None = None
    last: Month | None = None
    min_games: int | None = None  # The most improved must have so many counted games.
    group: str = ""  # This is the key of the one age group, sex or club to report on.


@dataclass(frozen=True)
class HealthRequest:
    first: Month | None = None
    last: Month | None = None


class RankedBy(StrEnum):
    RATING = "rating"
    AVERAGE = "average"
    PEAK = "peak"


@dataclass(frozen=True)
class SelectionRequest:
    """The criteria of a selection. One that is blank or 0 is not applied."""

    period: Month | None = None
    type: str = ""
    born_from: int = 0
    born_to: int = 0
    sex: str = ""
    club: str = ""
    region: str = ""
    min_games: int = 0
    months: int = 0  # Games, average and peak are of so many lists, up to `period`.
    by: RankedBy = RankedBy.RATING
    places: int = 0


Request = SeasonRequest | SelectionRequest | HealthRequest
