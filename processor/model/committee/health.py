"""What was measured of a rating pool, and of two sets of rules."""

from dataclasses import dataclass
from enum import StrEnum

from processor.model.committee.requests import Span


class Verdict(StrEnum):
    """What an interval says of a figure that would be 0 in a fair pool."""

    ABOVE = "above"
    BELOW = "below"
    FAIR = "fair"  # It may be 0, and cannot be far from it.
    TOO_FEW = "too-few"


@dataclass(frozen=True)
class Estimate:
    """A mean with its 95% interval. Without a sample, all three are NaN."""

    count: int
    mean: float
    low: float
    high: float
    verdict: Verdict


@dataclass(frozen=True)
class Surplus:
    """Score less expected score, in points a game."""

    estimate: Estimate
    expected: float

    @property
    def score(self) -> float:
        return self.expected + self.estimate.mean


@dataclass(frozen=True)
class GapBand:
    least_gap: int
    most_gap: int | None  # The last band has no end.
    surplus: Surplus


@dataclass(frozen=True)
class Drift:
    """The mean yearly change of adults who played, and were rated at both ends of the year."""

    span: Span
    estimate: Estimate  # It counts a player once for each year.
    players: int
    games: int


@dataclass(frozen=True)
class Distribution:
    """The ratings on one list."""

    count_by_band: dict[int, int]  # The key is the band's lowest rating.
    quartiles: tuple[int, ...]

    @property
    def players(self) -> int:
        return sum(self.count_by_band.values())


@dataclass(frozen=True)
class PoolHealth:
    """The measures of one rating type."""

    favourites: Surplus
    gap_bands: list[GapBand]
    juniors_against_adults: Surplus
    newcomers: Surplus
    drift: Drift
    drift_by_year: list[Drift]
    old_distribution: Distribution  # This is of the list before the span.
    new_distribution: Distribution
    players_without_age: int  # They have counted games, and no year of birth.


@dataclass(frozen=True)
class Prediction:
    """The mean squared surplus under two sets of rules, in the games that count under both."""

    old_error: float
    difference: Estimate  # It is below 0 if the new rules predict better.
    is_identical: bool

    @property
    def new_error(self) -> float:
        return self.old_error + self.difference.mean
