"""K as an ordered table of steps: the first that fits a player gives their K (8.3.3)."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, product

import numpy as np

from processor.model.arrays import Array
from processor.model.codes import KCondition, KReason

# This stands for an unknown age, which is never a junior's.
UNKNOWN_AGE = 1000
# A player who fails a condition meets its opposite. If they fail it in several steps, the function
# picks the threshold that says most about them.
_OPPOSITES = {
    KCondition.RATING_UNDER: (KCondition.RATING_FROM, max),
    KCondition.RATING_FROM: (KCondition.RATING_UNDER, min),
    KCondition.PEAK_UNDER: (KCondition.PEAK_FROM, max),
    KCondition.PEAK_FROM: (KCondition.PEAK_UNDER, min),
    KCondition.GAMES_UNDER: (KCondition.GAMES_FROM, max),
}
STEP_CONDITIONS = tuple(
    condition for condition in KCondition if condition is not KCondition.GAMES_FROM
)
_LADDER_REASONS = (KReason.TOP, KReason.JUNIOR, KReason.NOVICE, KReason.ORDINARY)


@dataclass(frozen=True)
class Career:
    """The facts that decide some players' K, as they stand on the list that publishes it."""

    rating: Array
    peak: Array
    games: Array
    age: Array  # This is the age that they turn in the list's year.


@dataclass(frozen=True)
class KStep:
    """A value of K, and the conditions under which a player has it. A condition of 0 is not set."""

    k: int
    rating_from: int = 0
    rating_under: int = 0
    peak_from: int = 0
    peak_under: int = 0
    games_under: int = 0
    age_to: int = 0

    @property
    def conditions(self) -> dict[KCondition, int]:
        """Returns the threshold of each condition that is set."""
        thresholds = {condition: getattr(self, condition.key) for condition in STEP_CONDITIONS}
        return {condition: threshold for condition, threshold in thresholds.items() if threshold}

    def has_exactly(self, *conditions: KCondition) -> bool:
        """Says whether these conditions are set, and no others."""
        return self.conditions.keys() == set(conditions)

    def fits(self, career: Career) -> Array:
        """Returns a mask of the players who meet all the conditions."""
        fits = np.ones(len(career.rating), bool)
        if self.rating_from:
            fits &= career.rating >= self.rating_from
        if self.rating_under:
            fits &= career.rating < self.rating_under
        if self.peak_from:
            fits &= career.peak >= self.peak_from
        if self.peak_under:
            fits &= career.peak < self.peak_under
        if self.games_under:
            fits &= career.games < self.games_under
        if self.age_to:
            fits &= career.age <= self.age_to
        return fits


@dataclass(frozen=True)
class KLadder:
    """A K table that has the shape of FIDE's, with four steps.

    Its numbers have the names that the reports and rules format 1 give them. `top`, `junior`,
    `novice` and `ordinary` are values of K, and the others are their thresholds.
    """

    top: int
    top_rating: int
    junior: int
    junior_age: int
    junior_rating: int
    novice: int
    novice_games: int
    ordinary: int

    @property
    def steps(self) -> tuple[KStep, ...]:
        return (
            KStep(self.top, peak_from=self.top_rating),
            KStep(self.junior, age_to=self.junior_age, peak_under=self.junior_rating),
            KStep(self.novice, games_under=self.novice_games),
            KStep(self.ordinary),
        )


@dataclass(frozen=True)
class KTable:
    """The rules for K. The last step takes every player whom no earlier step fits."""

    steps: tuple[KStep, ...]
    period_limit: int  # K × n may not exceed this. 0 means that there is no limit.
    # This total is assumed for a rated player who is no novice, and whose total nobody gave.
    assumed_games: int
    # A player who starts from a standard rating counts as an adult, as in rules format 1.
    starts_as_adult: bool = False

    def step_index_for(self, career: Career) -> Array:
        """Returns the index of the first step that fits each player."""
        last_index = len(self.steps) - 1
        step_indexes = np.full(len(career.rating), last_index, np.int8)
        for index in reversed(range(last_index)):
            step_indexes[self.steps[index].fits(career)] = index
        return step_indexes

    def k_for(self, career: Career) -> Array:
        k_by_step = np.array([step.k for step in self.steps], np.int16)
        k: Array = k_by_step[self.step_index_for(career)]
        return k

    @cached_property
    def ladder(self) -> KLadder | None:
        """Returns the table as a ladder, or None if it does not have the shape of FIDE's."""
        if len(self.steps) != len(_LADDER_REASONS):
            return None
        top, junior, novice, ordinary = self.steps
        numbers = {
            "top": top.k,
            "top_rating": top.peak_from,
            "junior": junior.k,
            "junior_age": junior.age_to,
            "junior_rating": junior.peak_under,
            "novice": novice.k,
            "novice_games": novice.games_under,
        }
        ladder = KLadder(**numbers, ordinary=ordinary.k)
        return ladder if all(numbers.values()) and ladder.steps == self.steps else None

    @cached_property
    def top_step(self) -> KStep | None:
        """Returns the step that asks only for a peak, if no other step has its K."""
        k_values = [step.k for step in self.steps]
        for step in self.steps:
            if step.has_exactly(KCondition.PEAK_FROM) and k_values.count(step.k) == 1:
                return step
        return None

    @cached_property
    def junior_step(self) -> KStep | None:
        """Returns the step that a junior leaves only by reaching a peak."""
        for step in self.steps:
            if step.has_exactly(KCondition.PEAK_UNDER, KCondition.AGE_TO):
                return step
        return None

    def reason_codes(self, use_ladder_names: bool = True) -> list[str]:
        """Returns the code of the reason for each step's K.

        A ladder's steps have names, which a report explains by the ladder's numbers.
        """
        if use_ladder_names and self.ladder:
            return [reason.code for reason in _LADDER_REASONS]
        conditions_by_step = [step.conditions for step in self.steps[:-1]]
        conditions_by_step.append(self._last_step_conditions())
        return [_reason_code(conditions) for conditions in conditions_by_step]

    def _last_step_conditions(self) -> dict[KCondition, int]:
        """Returns what is true of everyone who reaches the last step."""
        conditions = {}
        for condition, (opposite, pick_tightest) in _OPPOSITES.items():
            thresholds = [
                step.conditions[condition] for step in self.steps if step.has_exactly(condition)
            ]
            if thresholds:
                conditions[opposite] = pick_tightest(thresholds)
        return conditions


def _reason_code(conditions: dict[KCondition, int]) -> str:
    """Returns a code such as `peak-under-2300 age-to-18`."""
    code = " ".join(f"{condition}-{threshold}" for condition, threshold in conditions.items())
    return code or KReason.OTHERWISE.code


def find_unreachable_steps(steps: tuple[KStep, ...]) -> list[int]:
    """Returns the indexes of the steps that no player can get to.

    Trying a player on each side of every threshold is as good as trying every player.
    """
    rating_thresholds = []
    for step in steps:
        rating_thresholds += [step.rating_from, step.rating_under, step.peak_from, step.peak_under]
    trial_ratings = _values_around(rating_thresholds, minimum=1)
    trial_games = _values_around([step.games_under for step in steps], minimum=0)
    trial_ages = _values_around([step.age_to for step in steps], minimum=0)
    # The trial ratings are in ascending order, so no rating here is above its peak.
    ratings, peaks = np.array(list(combinations_with_replacement(trial_ratings, 2))).T

    table = KTable(steps, period_limit=0, assumed_games=0)
    reached_indexes: set[int] = set()
    for games, age in product(trial_games, trial_ages):
        career = Career(ratings, peaks, np.full(len(ratings), games), np.full(len(ratings), age))
        reached_indexes.update(np.unique(table.step_index_for(career)).tolist())
    return [index for index in range(len(steps)) if index not in reached_indexes]


def _values_around(thresholds: list[int], minimum: int) -> list[int]:
    """Returns, in order, the minimum and each threshold with its two neighbours."""
    values = {minimum}
    for threshold in thresholds:
        values.update((threshold - 1, threshold, threshold + 1))
    return sorted(value for value in values if value >= minimum)
