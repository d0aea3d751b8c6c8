"""Works out everything that the rules need to know from what the supplied lists say.

A list may leave out a player's K, total of games, peak or last game. What is missing is inferred
or guessed, and each guess is marked as one.
"""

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


def derive_k_and_track_record(
    facts_by_month: dict[Month, ListFacts], birth_year: Array, rules: TypeRules
) -> tuple[dict[Month, RatingList], TrackRecord]:
    """Returns one type's lists, with a K for every rated player, and the latest track record."""
    builder = _TrackRecordBuilder(len(birth_year))
    for month in sorted(facts_by_month):
        builder.read_list(facts_by_month[month], month, birth_year, rules.edition_for_list(month))
    track_record = builder.build()

    lists_by_month = {}
    for month in sorted(facts_by_month):
        k_table = rules.edition_for_list(month).k
        k = _complete_k(facts_by_month, month, track_record, birth_year, k_table)
        lists_by_month[month] = RatingList(rating=facts_by_month[month].rating, k=k)
    return lists_by_month, track_record


def _complete_k(
    facts_by_month: dict[Month, ListFacts],
    month: Month,
    track_record: TrackRecord,
    birth_year: Array,
    k_table: KTable,
) -> Array:
    """Returns each player's K on this month's list, from the table where the list gives none."""
    facts = facts_by_month[month]
    k = np.where(facts.rating > 0, facts.k, 0)
    players = np.flatnonzero((facts.rating > 0) & (k <= 0))
    if not len(players):
        return k
    latest_peak = effective_peak(track_record.peak[players], track_record.guesses[players], k_table)
    listed_total = facts.total_games[players]
    career = Career(
        rating=facts.rating[players],
        peak=_peak_as_of(facts_by_month, month, players, latest_peak),
        games=np.where(listed_total != NOT_GIVEN, listed_total, track_record.total_games[players]),
        age=ages_in_year(birth_year[players], month.year),
    )
    k[players] = k_table.k_for(career)
    return k


def _peak_as_of(
    facts_by_month: dict[Month, ListFacts], month: Month, players: Array, latest_peak: Array
) -> Array:
    """Returns the players' peaks as of this month. One reached on a later list does not count."""
    highest_so_far = np.zeros_like(latest_peak)
    highest_later = np.zeros_like(latest_peak)
    for list_month, facts in facts_by_month.items():
        if list_month <= month:
            highest_on_list = np.maximum(facts.rating[players], facts.peak[players])
            highest_so_far = np.maximum(highest_so_far, highest_on_list)
        else:
            highest_later = np.maximum(highest_later, facts.rating[players])
    return np.where(latest_peak > highest_later, latest_peak, highest_so_far)


class _TrackRecordBuilder:
    """Builds every player's track record by reading one list after another, oldest first."""

    def __init__(self, player_count: int) -> None:
        self.games = np.zeros(player_count, np.int32)
        self.total_games = np.zeros(player_count, np.int32)
        self.peak = np.zeros(player_count, np.int32)
        self.last_game = np.zeros(player_count, np.int32)
        self.guesses = np.zeros(player_count, np.int32)
        self.is_inactive = np.zeros(player_count, bool)
        self.was_rated: Array = np.zeros(player_count, bool)  # This is as of the last list read.

    def build(self) -> TrackRecord:
        return TrackRecord(
            games=self.games,
            total_games=self.total_games,
            peak=self.peak,
            last_game=self.last_game,
            inactive=self.is_inactive,
            guesses=self.guesses,
        )

    def read_list(
        self, facts: ListFacts, month: Month, birth_year: Array, edition: Edition
    ) -> None:
        is_rated = facts.rating > 0
        self._assume_defaults(is_rated, month, edition.k)
        self._take_stated_facts(facts)

        # Nothing may be inferred from a K that this program worked out.
        supplied_k = np.where(is_rated & (facts.is_k_computed <= 0), facts.k, 0)
        self._infer_from_k(supplied_k, ages_in_year(birth_year, month.year), edition.k)
        self._read_activity(facts, month, edition.activity.periods)

        self._start_afresh(~is_rated)
        self.was_rated = is_rated

    def _update_guesses(self, mask: Array, add: Guess = _NO_GUESS, drop: Guess = _NO_GUESS) -> None:
        """Clears the flags in `drop` and then sets those in `add`, for the players in `mask`."""
        if mask.any():
            np.copyto(self.guesses, (self.guesses & ~drop.value) | add.value, where=mask)

    def _assume_defaults(self, is_rated: Array, month: Month, k_table: KTable) -> None:
        """Makes the guesses that hold unless the list says better."""
        # Games may have been played since the list before.
        had_exact_total = self.was_rated & ~has_guess(self.guesses, GAMES_GUESSED)
        self._update_guesses(had_exact_total, add=Guess.GAMES_AT_LEAST)

        is_new = is_rated & ~self.was_rated
        self._update_guesses(is_new, add=_NOTHING_KNOWN, drop=GAMES_GUESSED)
        self.total_games[is_new] = k_table.assumed_games
        self.last_game[is_rated & has_guess(self.guesses, Guess.LAST_GAME)] = month

    def _take_stated_facts(self, facts: ListFacts) -> None:
        """Takes the totals of games, the peaks and the guesses that the list states."""
        has_total = facts.total_games != NOT_GIVEN
        np.copyto(self.total_games, facts.total_games, where=has_total)
        self._update_guesses(has_total, drop=GAMES_GUESSED)
        self._update_guesses(facts.peak > 0, drop=PEAK_GUESSED)
        np.copyto(self.guesses, facts.guesses, where=facts.guesses != NOT_GIVEN)
        np.maximum(self.peak, np.maximum(facts.peak, facts.rating), out=self.peak)

    def _infer_from_k(self, k: Array, age: Array, k_table: KTable) -> None:
        """Infers the facts that nobody gave from a K that someone else published."""
        if not k.any():
            return
        # An ordinary K is that of an adult who is neither a novice nor at the top.
        ordinary_ks = {
            step.k
            for step in k_table.steps
            if not (step.age_to or step.games_under or step.peak_from)
        }
        has_ordinary_k = np.isin(k, list(ordinary_ks))

        is_peak_unknown = (k > 0) & has_guess(self.guesses, Guess.PEAK_UNKNOWN)
        self._update_guesses(is_peak_unknown, drop=PEAK_IMPLIED)
        if k_table.top_step:
            has_top_k = k == k_table.top_step.k
            self._update_guesses(is_peak_unknown & has_top_k, add=Guess.PEAK_TOP)
        if k_table.junior_step and k_table.junior_step.k not in ordinary_ks:
            outgrew_junior_k = has_ordinary_k & (age <= k_table.junior_step.age_to)
            self._update_guesses(is_peak_unknown & outgrew_junior_k, add=Guess.PEAK_JUNIOR)

        self._update_guesses(has_ordinary_k, drop=Guess.AGE)
        if any(step.games_under for step in k_table.steps):
            self._infer_total_games(k, age, has_ordinary_k, k_table)

    def _infer_total_games(
        self, k: Array, age: Array, has_ordinary_k: Array, k_table: KTable
    ) -> None:
        """Brings each guessed total of games into line with the player's published K."""
        total_games = self.total_games
        assumed_games = k_table.assumed_games
        is_guessed = (k > 0) & has_guess(self.guesses, GAMES_GUESSED)

        # A novice's or a junior's K is no sign of earlier games, so none are assumed.
        has_beginner_k = np.zeros(len(k), bool)
        for step in k_table.steps:
            if step.games_under or step.age_to:
                has_beginner_k |= (k == step.k) & (age <= (step.age_to or UNKNOWN_AGE))
        was_assumed = has_guess(self.guesses, Guess.GAMES_ASSUMED)
        total_games[is_guessed & has_beginner_k & was_assumed] -= assumed_games

        # Anyone else is taken to be past a novice's games, though only an ordinary K proves it.
        is_past_novice = is_guessed & ~has_beginner_k
        is_unproven = is_past_novice & ~has_ordinary_k & (total_games < assumed_games)
        np.maximum(total_games, assumed_games, out=total_games, where=is_past_novice)
        np.maximum(total_games, 0, out=total_games)

        # Where K falls in stages, a later stage's K proves the games of the earlier ones.
        step_ks = [step.k for step in k_table.steps]
        stages = [
            step for step in k_table.steps if list(step.conditions) == [KCondition.GAMES_UNDER]
        ]
        for earlier, later in pairwise(stages):
            if step_ks.count(later.k) == 1:
                has_later_k = is_guessed & (k == later.k)
                np.maximum(total_games, earlier.games_under, out=total_games, where=has_later_k)

        is_true_minimum = is_guessed & (has_beginner_k | has_ordinary_k)
        self._update_guesses(is_true_minimum, add=Guess.GAMES_AT_LEAST, drop=GAMES_GUESSED)
        self._update_guesses(is_unproven, add=Guess.GAMES_ASSUMED, drop=GAMES_GUESSED)

    def _read_activity(self, facts: ListFacts, month: Month, inactive_after: int) -> None:
        """Updates each player's last game, and whether they are inactive (7.2.2)."""
        has_last_game = facts.last_game > 0
        np.copyto(self.last_game, facts.last_game, where=has_last_game)
        self._update_guesses(has_last_game & (facts.guesses == NOT_GIVEN), drop=Guess.LAST_GAME)

        np.maximum(facts.games, 0, out=self.games)
        has_played = facts.games > 0
        self.last_game[has_played] = month
        self._update_guesses(has_played, drop=Guess.LAST_GAME)

        is_idle = int(month) - self.last_game >= inactive_after
        # A list that calls an idle player active knows of a game that we do not.
        has_unseen_game = is_idle & (facts.inactive == 0)
        self.last_game[has_unseen_game] = month
        self._update_guesses(has_unseen_game, add=Guess.LAST_GAME)
        np.copyto(self.is_inactive, facts.inactive > 0, where=facts.inactive != NOT_GIVEN)
        np.copyto(self.is_inactive, is_idle, where=~has_guess(self.guesses, Guess.LAST_GAME))

    def _start_afresh(self, is_unrated: Array) -> None:
        """Forgets the games and activity of unrated players, but not their peaks (7.2.1)."""
        self.total_games[is_unrated] = 0
        self.last_game[is_unrated] = 0
        self.is_inactive[is_unrated] = False
        self._update_guesses(is_unrated, drop=GAMES_GUESSED | Guess.AGE | Guess.LAST_GAME)
