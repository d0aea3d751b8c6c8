"""The rules as frozen dataclasses.

There is one for each section of `config/rules.toml`, which explains the numbers.
"""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from processor.model.codes import STANDARD
from processor.model.months import Month
from processor.model.rules.k_table import KTable
from processor.model.rules.summary import BelowFloor, FirstRatingMethod
from processor.resources import setting

MINUTE = 60  # Times are in seconds.
# A rule that is dated from this day has always held.
EARLIEST_DAY = date(setting("plausible", "earliest_event_year"), 1, 1)
# These say how an event should be run and reported. A federation's own rules go without FIDE's
# warnings about them, unless they have a block of that section.
CHECK_SECTIONS = ("calendar", "time_control", "timetable")

# Each of these keys of `first_rating` is read by one method only.
METHOD_SPECIFIC_KEYS = {
    "rating": FirstRatingMethod.START,
    "per_game": FirstRatingMethod.LINEAR,
    "per_half_point": FirstRatingMethod.HALF_POINTS,
}


class PreferredRatingColumn(StrEnum):
    """The column that counts where a table prints both FIDE's ratings and national ones."""

    FIDE = "fide"
    NATIONAL = "national"


@dataclass(frozen=True)
class Floor:
    """The lowest rating that is published, and what happens to one under it (7.2.1)."""

    rating: int
    below: BelowFloor


@dataclass(frozen=True)
class ExpectedScore:
    """Table 8.1.2: the largest gap at which the higher-rated player expects .50, .51 and so on."""

    largest_gaps: tuple[int, ...]


@dataclass(frozen=True)
class GapCap:
    """The widest gap that counts in full, and the rating from which a player is exempt (8.3.1)."""

    gap: int
    exempt_from: int


@dataclass(frozen=True)
class GapExclusion:
    """A game with this gap or more is not rated if either rating is over `above` (RB 7.3.1)."""

    gap: int
    above: int


@dataclass(frozen=True)
class FirstRating:
    """How an unrated player gets a rating (7.1.4, 8.1.1, 8.2)."""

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
        """Returns the rating that an unrated player counts at, or 0 if they must earn one."""
        return self.rating if self.method is FirstRatingMethod.START else 0


@dataclass(frozen=True)
class StandardStart:
    """If this applies, a player with no rating of the type counts at a standard one (RB 7.2.1)."""

    applies: bool


@dataclass(frozen=True)
class Activity:
    """A player is inactive after this many periods without a counted game (7.2.2)."""

    periods: int


@dataclass(frozen=True)
class Calendar:
    """When an event counts as long, and by when it should end and be rated (7.1.3, 9.1)."""

    long_event_days: int
    closing_days: int
    last_list: int


@dataclass(frozen=True)
class TimeControl:
    """The thinking time, in minutes, that each type of game needs (1.1, RB 1.1)."""

    moves: int
    blitz_over: int
    rapid_over: int
    standard_from: int
    ratings: tuple[int, ...]
    minutes: tuple[int, ...]

    def type_for(self, seconds: int) -> str:
        """Returns the rating type of a game in which each player has this long (1.1, RB 1.1)."""
        if seconds >= self.standard_from * MINUTE:
            return STANDARD
        return "rapid" if seconds > self.rapid_over * MINUTE else "blitz"


@dataclass(frozen=True)
class Timetable:
    """The limits on an event's clocks and on its rounds a day (1.2, RB 1.2, RB 3.1)."""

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
    """Every edition of FIDE's rules, or of a federation's."""

    name: str
    # These two are empty for the built-in rules. For a federation's file they are its checksum, and
    # its text without the comments, for a report to carry.
    checksum: str
    text: str
    printed_rating: PreferredRatingColumn
    edition_dates: tuple[date, ...]
    editions: dict[str, tuple[Edition, ...]]  # Each rating type has one for each edition date.
    checks: tuple[str, ...] = CHECK_SECTIONS  # Events are checked against these sections.

    @property
    def has_deadlines(self) -> bool:
        """Says whether events have deadlines, as those that are reported to FIDE do."""
        return "calendar" in self.checks

    def edition_on(self, rating_type: str, day: date) -> Edition:
        """Returns the edition in force on that day. The earliest holds before its date too."""
        editions_begun = bisect_right(self.edition_dates, day)
        return self.editions[rating_type][max(editions_begun - 1, 0)]

    def edition_for_list(self, rating_type: str, month: Month) -> Edition:
        return self.edition_on(rating_type, month.first_day)

    def agree_until(self, other: "Rules", month: Month) -> bool:
        """Says whether the two agree in all that this month's list and the earlier ones rest on."""
        all_days = (date.min, *self.edition_dates, *other.edition_dates)
        days = [day for day in all_days if day <= month.first_day]
        editions_agree = all(
            self.edition_on(rating_type, day) == other.edition_on(rating_type, day)
            for rating_type in self.editions
            for day in days
        )
        return editions_agree and self.printed_rating is other.printed_rating
