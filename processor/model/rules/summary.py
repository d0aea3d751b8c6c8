"""What a report keeps of the rules, so that its figures can be explained without them."""

from dataclasses import dataclass
from enum import StrEnum

from processor.model.rules.k_table import KLadder, KStep


class BelowFloor(StrEnum):
    """What happens to a rating that falls under the floor."""

    DROP = "drop"  # The player becomes unrated.
    HOLD = "hold"  # The rating stays at the floor.


class FirstRatingMethod(StrEnum):
    """How an unrated player comes by a first rating."""

    DP = "dp"
    LINEAR = "linear"
    HALF_POINTS = "half-points"
    START = "start"


@dataclass(frozen=True)
class RuleSummary:
    """The rules of one rating type on one list, as far as an explanation quotes them."""

    k_steps: tuple[KStep, ...]
    k_ladder: KLadder | None  # These are the same steps by name, if they are shaped like FIDE's.
    period_limit: int  # K × n may not exceed this. 0 means that there is no limit.
    floor: int
    below_floor: BelowFloor
    first_rating_method: FirstRatingMethod
    first_rating_games: int
    imagined_draws: int  # A first rating counts this many extra draws against `draw_rating`.
    draw_rating: int
    first_rating_maximum: int
    # Each of these belongs to one method, and is 0 under the others.
    per_game: int
    per_half_point: int
    starting_rating: int

    @property
    def held_floor(self) -> int:
        """Returns the rating at which a falling player is held, or 0 if they lose their rating."""
        return self.floor if self.below_floor is BelowFloor.HOLD else 0
