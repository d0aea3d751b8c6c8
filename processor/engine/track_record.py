"""From what the supplied lists say to everything the rules need to know, with each guess marked as one."""

from itertools import pairwise

import numpy as np

from processor.engine.k import ages_in_year, effective_peak, has_guess
from processor.engine.lists import TypeRules
from processor.model.arrays import Array
from processor.model.codes import (
    GAMES_GUESSED,
    NOT_GIVEN,
    PEAK_GUESSED,
    PEAK_IMPLIED,
    Guess,
    KCondition,
)
from processor.model.inputs import ListFacts
from processor.model.months import Month
from processor.model.ratings import RatingList, TrackRecord
from processor.model.rules.k_table import UNKNOWN_AGE, Career, KTable
from processor.rules.editions import Edition

_NO_GUESS = Guess(0)
_NOTHING_KNOWN = Guess.GAMES_ASSUMED | Guess.PEAK_UNKNOWN | Guess.AGE | Guess.LAST_GAME


def complete_supplied_lists(
    supplied: dict[Month, ListFacts], birth_year: Array, rules: TypeRules
) -> tuple[dict[Month, RatingList], TrackRecord]:
    """One type's lists with a K for every rated player, and the standing on the latest of them."""
    facts = _Facts(len(birth_year))
    for month in sorted(supplied):
        facts.read(supplied[month], month, birth_year, rules.edition_for_list(month))
    standing = facts.standing()

    published = {}
    for month in sorted(supplied):
        listed, k_rules = supplied[month], rules.edition_for_list(month).k
        k = np.where(listed.rating > 0, listed.k, 0)
        missing = np.flatnonzero((listed.rating > 0) & (k <= 0))
        if len(missing):
            peak_now = effective_peak(standing.peak[missing], standing.guesses[missing], k_rules)
            peak = _peak_by(supplied, month, missing, peak_now)
            games = np.where(
                listed.total_games != NOT_GIVEN, listed.total_games, standing.total_games
            )[missing]
            k[missing] = k_rules.k_for(
                Career(
                    listed.rating[missing],
                    peak,
                    games,
                    ages_in_year(birth_year[missing], month.year),
                )
            )
        published[month] = RatingList(rating=listed.rating, k=k)
    return published, standing


def _peak_by(supplied: dict[Month, ListFacts], month: Month, players: Array, peak: Array) -> Array:
    """The peak as it stood on an earlier list: one that was reached on a later list does not count yet."""
    earlier, later = np.zeros_like(peak), np.zeros_like(peak)
    for other, listed in supplied.items():
        if other <= month:
            earlier = np.maximum(earlier, np.maximum(listed.rating[players], listed.peak[players]))
        else:
            later = np.maximum(later, listed.rating[players])
    return np.where(peak > later, peak, earlier)


class _Facts:
    """A standing that takes in one list after another, oldest first."""

    def __init__(self, size: int) -> None:
        self.games, self.total_games, self.peak, self.last_game, self.guesses = np.zeros(
            (5, size), np.int32
        )
        self.inactive, self.rated = np.zeros((2, size), bool)

    def standing(self) -> TrackRecord:
        return TrackRecord(
            games=self.games,
            total_games=self.total_games,
            peak=self.peak,
            last_game=self.last_game,
            inactive=self.inactive,
            guesses=self.guesses,
        )

    def _mark(self, who: Array, add: Guess = _NO_GUESS, drop: Guess = _NO_GUESS) -> None:
        if who.any():
            np.copyto(self.guesses, self.guesses & ~drop.value | add.value, where=who)

    def read(self, listed: ListFacts, month: Month, birth_year: Array, rules: Edition) -> None:
        rated = listed.rating > 0
        # Games may have been played since the list before.
        self._mark(self.rated & ~has_guess(self.guesses, GAMES_GUESSED), add=Guess.GAMES_AT_LEAST)
        new = rated & ~self.rated
        self._mark(new, add=_NOTHING_KNOWN, drop=GAMES_GUESSED)
        self.total_games[new] = rules.k.assumed_games
        self.last_game[rated & has_guess(self.guesses, Guess.LAST_GAME)] = month

        total_given = listed.total_games != NOT_GIVEN
        np.copyto(self.total_games, listed.total_games, where=total_given)
        self._mark(total_given, drop=GAMES_GUESSED)
        self._mark(listed.peak > 0, drop=PEAK_GUESSED)
        np.copyto(self.guesses, listed.guesses, where=listed.guesses != NOT_GIVEN)
        np.maximum(self.peak, np.maximum(listed.peak, listed.rating), out=self.peak)

        others_k = np.where(rated & (listed.is_k_computed <= 0), listed.k, 0)
        self._infer(others_k, ages_in_year(birth_year, month.year), rules.k)
        self._activity(listed, month, rules.activity.periods)

        self.total_games[~rated], self.last_game[~rated], self.inactive[~rated] = 0, 0, False
        self._mark(~rated, drop=GAMES_GUESSED | Guess.AGE | Guess.LAST_GAME)
        self.rated = rated

    def _infer(self, k: Array, age: Array, rules: KTable) -> None:
        """What a K that someone else published says about the facts that nobody gave."""
        if not k.any():
            return
        # The K of an adult who is neither a novice nor at the top.
        plain = {
            step.k
            for step in rules.steps
            if not (step.age_to or step.games_under or step.peak_from)
        }
        is_plain = np.isin(k, list(plain))
        open_peak = (k > 0) & has_guess(self.guesses, Guess.PEAK_UNKNOWN)
        self._mark(open_peak, drop=PEAK_IMPLIED)
        if rules.top_step:
            self._mark(open_peak & (k == rules.top_step.k), add=Guess.PEAK_TOP)
        if rules.junior_step and rules.junior_step.k not in plain:
            self._mark(
                open_peak & is_plain & (age <= rules.junior_step.age_to), add=Guess.PEAK_JUNIOR
            )
        self._mark(is_plain, drop=Guess.AGE)
        if any(step.games_under for step in rules.steps):
            self._infer_games(k, age, is_plain, rules)

    def _infer_games(self, k: Array, age: Array, is_plain: Array, rules: KTable) -> None:
        games, enough = self.total_games, rules.assumed_games
        open_games = (k > 0) & has_guess(self.guesses, GAMES_GUESSED)
        beginner = np.zeros(len(k), bool)
        for step in [step for step in rules.steps if step.games_under or step.age_to]:
            beginner |= (k == step.k) & (age <= (step.age_to or UNKNOWN_AGE))
        games[open_games & beginner & has_guess(self.guesses, Guess.GAMES_ASSUMED)] -= enough
        unproven = open_games & ~beginner & ~is_plain & (games < enough)
        np.maximum(games, enough, out=games, where=open_games & ~beginner)
        np.maximum(games, 0, out=games)
        # Where K falls in stages, a later stage's K proves the games of the earlier ones.
        stages = [step for step in rules.steps if list(step.conditions) == [KCondition.GAMES_UNDER]]
        for earlier, later in pairwise(stages):
            if [step.k for step in rules.steps].count(later.k) == 1:
                np.maximum(games, earlier.games_under, out=games, where=open_games & (k == later.k))
        self._mark(open_games & (beginner | is_plain), add=Guess.GAMES_AT_LEAST, drop=GAMES_GUESSED)
        self._mark(unproven, add=Guess.GAMES_ASSUMED, drop=GAMES_GUESSED)

    def _activity(self, listed: ListFacts, month: Month, periods: int) -> None:
        np.copyto(self.last_game, listed.last_game, where=listed.last_game > 0)
        self._mark((listed.last_game > 0) & (listed.guesses == NOT_GIVEN), drop=Guess.LAST_GAME)
        np.maximum(listed.games, 0, out=self.games)
        self.last_game[listed.games > 0] = month
        self._mark(listed.games > 0, drop=Guess.LAST_GAME)

        idle = int(month) - self.last_game >= periods
        # A list that calls an idle player active knows of a game that we do not.
        called_active = idle & (listed.inactive == 0)
        self.last_game[called_active] = month
        self._mark(called_active, add=Guess.LAST_GAME)
        np.copyto(self.inactive, listed.inactive > 0, where=listed.inactive != NOT_GIVEN)
        np.copyto(self.inactive, idle, where=~has_guess(self.guesses, Guess.LAST_GAME))
