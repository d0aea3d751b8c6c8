"""K as an ordered table of steps: the first that fits a player gives their K (8.3.3)."""

from dataclasses import astuple, dataclass
from functools import cached_property
from itertools import product

import numpy as np

from processor.model.arrays import Array
from processor.model.codes import KCondition, KReason

UNKNOWN_AGE = 1000  # stands for an unknown age, which is never a junior's
_OPPOSITES = {
    KCondition.RATING_UNDER: (KCondition.RATING_FROM, max),
    KCondition.RATING_FROM: (KCondition.RATING_UNDER, min),
    KCondition.PEAK_UNDER: (KCondition.PEAK_FROM, max),
    KCondition.PEAK_FROM: (KCondition.PEAK_UNDER, min),
    KCondition.GAMES_UNDER: (KCondition.GAMES_FROM, max),
}
STEP_CONDITIONS = tuple(own for own in KCondition if own is not KCondition.GAMES_FROM)


@dataclass(frozen=True)
class Career:
    """Players as the list that publishes their K finds them."""

    rating: Array
    peak: Array
    games: Array
    age: Array  # that they turn in the list's year


@dataclass(frozen=True)
class KStep:
    """A condition of 0 is none."""

    k: int
    rating_from: int = 0
    rating_under: int = 0
    peak_from: int = 0
    peak_under: int = 0
    games_under: int = 0
    age_to: int = 0

    @property
    def conditions(self) -> dict[KCondition, int]:
        return {
            own: number
            for own, number in zip(STEP_CONDITIONS, astuple(self)[1:], strict=True)
            if number
        }

    def fits(self, career: Career) -> Array:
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
    """A table of the shape of FIDE's, by the names that rules format 1 and the reports give its numbers."""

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
    steps: tuple[KStep, ...]
    period_limit: int  # 0 for none
    assumed_games: int  # of a rated player whose total nobody gave, and who is no novice
    starts_as_adult: bool = False  # from a standard rating; rules format 1 had it so

    def step_index_for(self, career: Career) -> Array:
        step = np.full(len(career.rating), len(self.steps) - 1, np.int8)
        for number in reversed(range(len(self.steps) - 1)):
            step[self.steps[number].fits(career)] = number
        return step

    def k_for(self, career: Career) -> Array:
        k: Array = np.array([step.k for step in self.steps], np.int16)[self.step_index_for(career)]
        return k

    @cached_property
    def ladder(self) -> KLadder | None:
        if len(self.steps) != 4:
            return None
        top, junior, novice, ordinary = self.steps
        numbers = (
            top.k,
            top.peak_from,
            junior.k,
            junior.age_to,
            junior.peak_under,
            novice.k,
            novice.games_under,
        )
        ladder = KLadder(*numbers, ordinary.k)
        return ladder if all(numbers) and ladder.steps == self.steps else None

    @cached_property
    def top_step(self) -> KStep | None:
        """The step that asks only for a peak, if its K is no other step's."""
        tops = [step for step in self.steps if list(step.conditions) == [KCondition.PEAK_FROM]]
        return next(
            (step for step in tops if [own.k for own in self.steps].count(step.k) == 1), None
        )

    @cached_property
    def junior_step(self) -> KStep | None:
        """The step that a junior leaves only by reaching a peak."""
        wanted = [KCondition.PEAK_UNDER, KCondition.AGE_TO]
        return next((step for step in self.steps if list(step.conditions) == wanted), None)

    def reason_codes(self, use_ladder_names: bool = True) -> list[str]:
        """A code for each step. Those of a ladder have names, which a report explains by the ladder's numbers."""
        if use_ladder_names and self.ladder:
            return [
                own.code for own in (KReason.TOP, KReason.JUNIOR, KReason.NOVICE, KReason.ORDINARY)
            ]
        conditions = [*(step.conditions for step in self.steps[:-1]), self._left_over()]
        return [
            " ".join(f"{name}-{n}" for name, n in own.items()) or KReason.OTHERWISE.code
            for own in conditions
        ]

    def _left_over(self) -> dict[KCondition, int]:
        """What is true of everyone who reaches the last step."""
        found = {}
        for condition, (opposite, tightest) in _OPPOSITES.items():
            if alone := [
                step.conditions[condition]
                for step in self.steps
                if list(step.conditions) == [condition]
            ]:
                found[opposite] = tightest(alone)
        return found


def find_unreachable_steps(steps: tuple[KStep, ...]) -> list[int]:
    """The steps that no player can get to. Trying one player on each side of every threshold tries them all."""

    def around(*numbers: int, least: int) -> list[int]:
        return sorted({least, *(max(own + side, least) for own in numbers for side in (-1, 0, 1))})

    ratings = around(
        *(n for s in steps for n in (s.rating_from, s.rating_under, s.peak_from, s.peak_under)),
        least=1,
    )
    rating, peak = np.array([pair for pair in product(ratings, ratings) if pair[0] <= pair[1]]).T
    table, reached = KTable(steps, 0, 0), set()
    ages = around(*(step.age_to for step in steps), least=0)
    for games, age in product(around(*(step.games_under for step in steps), least=0), ages):
        career = Career(rating, peak, np.full(len(rating), games), np.full(len(rating), age))
        reached |= set(np.unique(table.step_index_for(career)).tolist())
    return [number for number in range(len(steps)) if number not in reached]
