"""The development coefficient (8.3.3)."""

from dataclasses import replace

import numpy as np

from processor.model.arrays import Array
from processor.model.codes import Guess
from processor.model.ratings import RatingChanges, TrackRecord
from processor.model.table import Column
from processor.rules.k_table import NO_AGE, Career, KTable


def has(guesses: Array, guess: Guess) -> Array:
    found: Array = guesses & guess.value != 0
    return found


def ages(birth_year: Array, year: int | Array) -> Array:
    return np.where(birth_year > 0, year - birth_year, NO_AGE)


def peak_taken(peak: Array, guesses: Array, rules: KTable) -> Array:
    """The known peak, or the one that a supplied K implied."""
    if rules.top:
        peak = np.maximum(peak, np.where(has(guesses, Guess.PEAK_TOP), rules.top.peak_from, 0))
    if rules.junior:
        peak = np.maximum(
            peak, np.where(has(guesses, Guess.PEAK_JUNIOR), rules.junior.peak_under, 0)
        )
    return peak


def career_of(
    rating: Array, standing: TrackRecord, birth_year: Array, year: int, rules: KTable
) -> Career:
    peak = peak_taken(standing.peak, standing.guesses, rules)
    return Career(rating, peak, standing.total_games, ages(birth_year, year))


def new_career(rating: Array, age: Array, rules: KTable) -> Career:
    """Of a player who comes to the list with a standard rating, or with the starting one."""
    return Career(
        rating,
        rating,
        np.zeros_like(rating),
        np.full_like(age, NO_AGE) if rules.starts_as_adult else age,
    )


def deciding_guesses(career: Career, standing: TrackRecord, rules: KTable) -> dict[Column, Array]:
    """For each guess: whose K could be another if the fact were known."""
    k, games, guesses = rules.of(career), career.games, standing.guesses

    def differs(other: Career) -> Array:
        found: Array = rules.of(other) != k
        return found

    more = np.where(has(guesses, Guess.GAMES_AT_LEAST), games + rules.assumed_games, games)
    fewer = np.where(has(guesses, Guess.GAMES_ASSUMED), games - rules.assumed_games, games)
    young = np.where(has(guesses, Guess.AGE) & (career.age == NO_AGE), 0, career.age)
    return {
        RatingChanges.guessed_total_games: differs(replace(career, games=more))
        | differs(replace(career, games=fewer)),
        RatingChanges.guessed_peak: differs(replace(career, peak=standing.peak)),
        RatingChanges.guessed_birth_year: differs(replace(career, age=young)),
    }
