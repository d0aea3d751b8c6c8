"""The development coefficient (8.3.3)."""

import numpy as np

from processor.model.arrays import Array
from processor.model.codes import Guess, KReason
from processor.model.ratings import Changes, Standing
from processor.model.table import Column
from processor.rules.editions import K


def has(guesses: Array, guess: Guess) -> Array:
    found: Array = guesses & guess.value != 0
    return found


def is_junior(birth_year: Array, year: int, rules: K) -> Array:
    return (birth_year > 0) & (year - birth_year <= rules.junior_age)


def peak_taken(peak: Array, guesses: Array, rules: K) -> Array:
    """The known peak, or the one that a supplied K implied."""
    implied = np.where(has(guesses, Guess.PEAK_TOP), rules.top_rating, 0)
    implied = np.maximum(implied, np.where(has(guesses, Guess.PEAK_JUNIOR), rules.junior_rating, 0))
    taken: Array = np.maximum(peak, implied)
    return taken


def ladder(peak: Array, total_games: Array, birth_year: Array, year: int, rules: K) -> tuple[Array, Array]:
    """K and its reason: the first line that fits."""
    lines = [
        peak >= rules.top_rating,
        is_junior(birth_year, year, rules) & (peak < rules.junior_rating),
        total_games < rules.novice_games,
    ]
    reason = np.select(lines, [KReason.TOP, KReason.JUNIOR, KReason.NOVICE], KReason.ORDINARY).astype(np.int8)
    return np.array([rules.top, rules.junior, rules.novice, rules.ordinary], np.int16)[reason], reason


def k_of(standing: Standing, birth_year: Array, year: int, rules: K) -> tuple[Array, Array]:
    return ladder(peak_taken(standing.peak, standing.guesses, rules), standing.total_games, birth_year, year, rules)


def k_from_standard(rating: Array, rules: K) -> Array:
    """A player who starts from their standard rating is new to the list."""
    return np.where(rating >= rules.top_rating, rules.top, rules.novice)


def deciding_guesses(standing: Standing, birth_year: Array, year: int, rules: K) -> dict[Column, Array]:
    """For each guess: whose K could be another if the fact were known."""
    peak, total_games, guesses = standing.peak, standing.total_games, standing.guesses
    taken = peak_taken(peak, guesses, rules)
    k, _ = ladder(taken, total_games, birth_year, year, rules)

    def differs(peak: Array = taken, games: Array = total_games, born: Array = birth_year) -> Array:
        other: Array = ladder(peak, games, born, year, rules)[0] != k
        return other

    more = np.where(has(guesses, Guess.GAMES_AT_LEAST), total_games + rules.novice_games, total_games)
    fewer = np.where(has(guesses, Guess.GAMES_ASSUMED), total_games - rules.novice_games, total_games)
    young = np.where(has(guesses, Guess.AGE) & (birth_year == 0), year, birth_year)
    return {
        Changes.guessed_total_games: differs(games=more) | differs(games=fewer),
        Changes.guessed_peak: differs(peak=peak),
        Changes.guessed_birth_year: differs(born=young),
    }
