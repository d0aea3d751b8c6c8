"""The development coefficient (8.3.3)."""

from dataclasses import replace

import numpy as np

from processor.model.arrays import Array
from processor.model.codes import Guess
from processor.model.ratings import RatingChanges, TrackRecord
from processor.model.rules.k_table import UNKNOWN_AGE, Career, KTable
from processor.model.table import Column


def has_guess(guesses: Array, guess: Guess) -> Array:
    found: Array = guesses & guess.value != 0
    return found


def ages_in_year(birth_year: Array, year: int | Array) -> Array:
    return np.where(birth_year > 0, year - birth_year, UNKNOWN_AGE)


def effective_peak(peak: Array, guesses: Array, rules: KTable) -> Array:
    """The known peak, or the one that a supplied K implied."""
    if rules.top_step:
        peak = np.maximum(
            peak, np.where(has_guess(guesses, Guess.PEAK_TOP), rules.top_step.peak_from, 0)
        )
    if rules.junior_step:
        peak = np.maximum(
            peak, np.where(has_guess(guesses, Guess.PEAK_JUNIOR), rules.junior_step.peak_under, 0)
        )
    return peak


def build_career(
    rating: Array, standing: TrackRecord, birth_year: Array, year: int, rules: KTable
) -> Career:
    peak = effective_peak(standing.peak, standing.guesses, rules)
    return Career(rating, peak, standing.total_games, ages_in_year(birth_year, year))


def build_newcomer_career(rating: Array, age: Array, rules: KTable) -> Career:
    """Of a player who comes to the list with a standard rating, or with the starting one."""
    return Career(
        rating,
        rating,
        np.zeros_like(rating),
        np.full_like(age, UNKNOWN_AGE) if rules.starts_as_adult else age,
    )


def guesses_affecting_k(
    career: Career, standing: TrackRecord, rules: KTable
) -> dict[Column, Array]:
    """For each guess: whose K could be another if the fact were known."""
    k, games, guesses = rules.k_for(career), career.games, standing.guesses

    def differs(other: Career) -> Array:
        found: Array = rules.k_for(other) != k
        return found

    more = np.where(has_guess(guesses, Guess.GAMES_AT_LEAST), games + rules.assumed_games, games)
    fewer = np.where(has_guess(guesses, Guess.GAMES_ASSUMED), games - rules.assumed_games, games)
    young = np.where(has_guess(guesses, Guess.AGE) & (career.age == UNKNOWN_AGE), 0, career.age)
    return {
        RatingChanges.guessed_total_games: differs(replace(career, games=more))
        | differs(replace(career, games=fewer)),
        RatingChanges.guessed_peak: differs(replace(career, peak=standing.peak)),
        RatingChanges.guessed_birth_year: differs(replace(career, age=young)),
    }
