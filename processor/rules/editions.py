"""The rules as frozen dataclasses: one for each section of `config/rules.toml`, which explains the numbers."""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from processor.model.codes import STANDARD
from processor.model.months import Month
from processor.model.rules.k_table import KTable
from processor.model.rules.summary import BelowFloor, FirstRatingMethod

MINUTE = 60


# Keys of a first rating that only one method reads.
METHOD_SPECIFIC_KEYS = {
    "rating": FirstRatingMethod.START,
    "per_game": FirstRatingMethod.LINEAR,
    "per_half_point": FirstRatingMethod.HALF_POINTS,
}


class PrintedRating(StrEnum):
    FIDE = "fide"
    NATIONAL = "national"


@dataclass(frozen=True)
class Floor:
    rating: int
    below: BelowFloor


@dataclass(frozen=True)
class ExpectedScore:
    largest_gaps: tuple[int, ...]


@dataclass(frozen=True)
class GapCap:
    gap: int
    exempt_from: int


@dataclass(frozen=True)
class GapExclusion:
    gap: int
    above: int


@dataclass(frozen=True)
class FirstRating:
    method: FirstRatingMethod
    games: int
    periods: int
    draws: int
    draw_rating: int
    maximum: int
    per_game: int
    per_half_point: int
    rating: int
    dp: tuple[int, ...]

    @property
    def starting_rating(self) -> int:
        """What an unrated player counts as; 0 if they must earn a rating."""
        return self.rating if self.method is FirstRatingMethod.START else 0


@dataclass(frozen=True)
class StandardStart:
    applies: bool


@dataclass(frozen=True)
class Activity:
    periods: int


@dataclass(frozen=True)
class Calendar:
    long_event_days: int
    closing_days: int
    last_list: int


@dataclass(frozen=True)
class TimeControl:
    moves: int
    blitz_over: int
    rapid_over: int
    standard_from: int
    ratings: tuple[int, ...]
    minutes: tuple[int, ...]

    def type_for(self, seconds: int) -> str:
        """1.1, RB 1.1"""
        if seconds >= self.standard_from * MINUTE:
            return STANDARD
        return "rapid" if seconds > self.rapid_over * MINUTE else "blitz"


@dataclass(frozen=True)
class Timetable:
    first_control_moves: int
    equal_times: bool
    rounds_a_day: int


@dataclass(frozen=True)
class Edition:
    """The rules of one type between two changes."""

    floor: Floor
    expected_score: ExpectedScore
    gap_cap: GapCap
    gap_exclusion: GapExclusion
    k: KTable
    first_rating: FirstRating
    standard_start: StandardStart
    activity: Activity
    calendar: Calendar
    time_control: TimeControl
    timetable: Timetable


@dataclass(frozen=True)
class Rules:
    name: str
    checksum: str  # of a federation's own file; empty for the built-in rules
    text: str  # likewise: that file without its comments, for a report to carry
    printed_rating: PrintedRating
    edition_dates: tuple[date, ...]
    editions: dict[str, tuple[Edition, ...]]  # by type, one for each of `dates`

    def edition_on(self, kind: str, day: date) -> Edition:
        return self.editions[kind][max(bisect_right(self.edition_dates, day) - 1, 0)]

    def edition_for_list(self, kind: str, month: Month) -> Edition:
        return self.edition_on(kind, month.first_day)

    def agree_until(self, other: "Rules", month: Month) -> bool:
        """In all that this list and the earlier ones rest on."""
        days = [
            day
            for day in (date.min, *self.edition_dates, *other.edition_dates)
            if day <= month.first_day
        ]
        same = all(
            self.edition_on(kind, day) == other.edition_on(kind, day)
            for kind in self.editions
            for day in days
        )
        return same and self.printed_rating is other.printed_rating
