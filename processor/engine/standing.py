"""From what the supplied lists say to everything the rules need to know, with each guess marked as one."""

import numpy as np
import pandas as pd

from processor.arrays import Array, col, cols, columns_of, frame
from processor.engine.k import has, is_junior, ladder, peak_taken
from processor.months import year_of
from processor.rules import Edition, K, Rules
from processor.tables import NOT_GIVEN, PUBLISHED, STANDING, Guess, make

_GAMES = Guess.GAMES_AT_LEAST | Guess.GAMES_ASSUMED
_PEAK_IMPLIED = Guess.PEAK_TOP | Guess.PEAK_JUNIOR
_NOTHING_KNOWN = Guess.GAMES_ASSUMED | Guess.PEAK_UNKNOWN | Guess.AGE | Guess.LAST_GAME


def complete(
    supplied: dict[int, pd.DataFrame], birth_year: Array, kind: str, rules: Rules
) -> tuple[dict[int, pd.DataFrame], pd.DataFrame]:
    """One type's lists with a K for every rated player, and the standing on the latest of them."""
    size = len(birth_year)
    facts = _Facts(size)
    for month in sorted(supplied):
        facts.read(supplied[month], month, birth_year, rules.of_list(kind, month))
    standing = frame(facts.columns)

    published = {}
    peak, total_games, guesses = cols(standing, "peak total_games guesses")
    for month, table in sorted(supplied.items()):
        rating, k = col(table, "rating"), _given(table, "k")
        missing = np.flatnonzero((rating > 0) & (k <= 0))
        k = np.where(rating > 0, k, 0)
        if len(missing):
            k_rules = rules.of_list(kind, month).k
            peak_then = _peak_by(supplied, month, missing, peak_taken(peak[missing], guesses[missing], k_rules))
            games_then = _given(table, "total_games")[missing]
            games_then = np.where(games_then >= 0, games_then, total_games[missing])
            k[missing] = ladder(peak_then, games_then, birth_year[missing], year_of(month), k_rules)[0]
        published[month] = make(PUBLISHED, size, rating=rating, k=k)
    return published, standing


def _given(table: pd.DataFrame, column: str) -> Array:
    return col(table, column) if column in table else np.full(len(table), NOT_GIVEN, np.int32)


def _peak_by(supplied: dict[int, pd.DataFrame], month: int, players: Array, peak: Array) -> Array:
    """The peak as it stood on an earlier list: one that was reached on a later list does not count yet."""
    earlier, later = np.zeros_like(peak), np.zeros_like(peak)
    for other, table in supplied.items():
        seen = earlier if other <= month else later
        np.maximum(seen, col(table, "rating")[players], out=seen)
        if other <= month:
            np.maximum(earlier, _given(table, "peak")[players], out=earlier)
    return np.where(peak > later, peak, earlier)


class _Facts:
    """A standing that takes in one list after another, oldest first."""

    def __init__(self, size: int) -> None:
        self.columns = {name: values.copy() for name, values in columns_of(make(STANDING, size)).items()}
        self.rated = np.zeros(size, bool)

    def _mark(self, who: Array, add: Guess | None = None, drop: Guess | None = None) -> None:
        guesses = self.columns["guesses"]
        if who.any():
            np.copyto(guesses, guesses & ~(drop.value if drop else 0) | (add.value if add else 0), where=who)

    def read(self, table: pd.DataFrame, month: int, birth_year: Array, rules: Edition) -> None:
        rating = col(table, "rating")
        rated, facts = rating > 0, self.columns
        # Games may have been played since the list before.
        self._mark(self.rated & ~has(facts["guesses"], _GAMES), add=Guess.GAMES_AT_LEAST)
        stated = _given(table, "guesses") >= 0
        new = rated & ~self.rated
        self._mark(new, add=_NOTHING_KNOWN, drop=_GAMES)
        facts["total_games"][new] = rules.k.novice_games
        facts["last_game"][rated & has(facts["guesses"], Guess.LAST_GAME)] = month

        total_games, peak = _given(table, "total_games"), _given(table, "peak")
        np.copyto(facts["total_games"], total_games, where=total_games >= 0)
        self._mark(total_games >= 0, drop=_GAMES)
        self._mark(peak > 0, drop=Guess.PEAK_UNKNOWN | _PEAK_IMPLIED)
        np.copyto(facts["guesses"], _given(table, "guesses"), where=stated)
        facts["peak"] = np.maximum(np.maximum(facts["peak"], peak), rating)

        k = np.where(rated & (_given(table, "own_k") <= 0), _given(table, "k"), 0)
        self._infer(k, is_junior(birth_year, year_of(month), rules.k), rules.k)
        self._activity(table, month, stated, rules.activity.periods)
        for name in ("total_games", "last_game", "inactive"):
            facts[name][~rated] = 0
        self._mark(~rated, drop=_GAMES | Guess.AGE | Guess.LAST_GAME)
        self.rated = rated

    def _infer(self, k: Array, junior: Array, rules: K) -> None:
        """What a K that someone else published says about the facts that nobody gave."""
        guesses, total_games = self.columns["guesses"], self.columns["total_games"]
        open_peak = (k > 0) & has(guesses, Guess.PEAK_UNKNOWN)
        self._mark(open_peak, drop=_PEAK_IMPLIED)
        if rules.top not in (rules.ordinary, rules.novice, rules.junior):
            self._mark(open_peak & (k == rules.top), add=Guess.PEAK_TOP)
        if rules.ordinary != rules.junior:
            self._mark(open_peak & (k == rules.ordinary) & junior, add=Guess.PEAK_JUNIOR)
        self._mark(k == rules.ordinary, drop=Guess.AGE)

        assumed = has(guesses, Guess.GAMES_ASSUMED)
        open_games = (k > 0) & has(guesses, _GAMES)
        beginner = (k == rules.novice) | (junior & (k == rules.junior))
        total_games[open_games & beginner & assumed] -= rules.novice_games
        unproven = open_games & ~beginner & (k != rules.ordinary) & (total_games < rules.novice_games)
        np.maximum(total_games, rules.novice_games, out=total_games, where=open_games & ~beginner)
        np.maximum(total_games, 0, out=total_games)
        self._mark(open_games & (beginner | (k == rules.ordinary)), add=Guess.GAMES_AT_LEAST, drop=_GAMES)
        self._mark(unproven, add=Guess.GAMES_ASSUMED, drop=_GAMES)

    def _activity(self, table: pd.DataFrame, month: int, stated: Array, periods: int) -> None:
        facts = self.columns
        last_game, flag, games = (_given(table, name) for name in ("last_game", "inactive", "games"))
        np.copyto(facts["last_game"], last_game, where=last_game > 0)
        self._mark((last_game > 0) & ~stated, drop=Guess.LAST_GAME)
        facts["games"] = np.maximum(games, 0)
        facts["last_game"][games > 0] = month
        self._mark(games > 0, drop=Guess.LAST_GAME)
        idle = month - facts["last_game"] >= periods
        # A list that calls an idle player active knows of a game that we do not.
        facts["last_game"][idle & (flag == 0)] = month
        self._mark(idle & (flag == 0), add=Guess.LAST_GAME)
        np.copyto(facts["inactive"], flag > 0, where=flag >= 0)
        known = ~has(facts["guesses"], Guess.LAST_GAME)
        np.copyto(facts["inactive"], idle, where=known)
