"""The development coefficient, K (8.3.3)."""

from dataclasses import replace

import numpy as np

from processor.model.arrays import Array
from processor.model.codes import Guess
from processor.model.ratings import RatingChanges, TrackRecord
from processor.model.rules.k_table import UNKNOWN_AGE, Career, KTable
from processor.model.table import Column


def has_guess(guesses: Array, guess: Guess) -> Array:
    """Says for each player whether any of the flags in `guess` is set."""
    is_set: Array = (guesses & guess.value) != 0
    return is_set


def ages_in_year(birth_year: Array, year: int | Array) -> Array:
    return np.where(birth_year > 0, year - birth_year, UNKNOWN_AGE)


def effective_peak(peak: Array, guesses: Array, k_table: KTable) -> Array:
    """Returns each player's known peak, or the higher one that a supplied K implied."""
    if k_table.top_step:
        reached_top = has_guess(guesses, Guess.PEAK_TOP)
        peak = np.maximum(peak, np.where(reached_top, k_table.top_step.peak_from, 0))
    if k_table.junior_step:
        outgrew_junior_k = has_guess(guesses, Guess.PEAK_JUNIOR)
        peak = np.maximum(peak, np.where(outgrew_junior_k, k_table.junior_step.peak_under, 0))
    return peak


def build_career(
    rating: Array, track_record: TrackRecord, birth_year: Array, year: int, k_table: KTable
) -> Career:
    """Gathers the facts that decide each player's K on a list of this year."""
    return Career(
        rating=rating,
        peak=effective_peak(track_record.peak, track_record.guesses, k_table),
        games=track_record.total_games,
        age=ages_in_year(birth_year, year),
    )


def build_newcomer_career(rating: Array, age: Array, k_table: KTable) -> Career:
    """Returns the career of players who join the list at a standard or a starting rating."""
    if k_table.starts_as_adult:
        age = np.full_like(age, UNKNOWN_AGE)
    return Career(rating=rating, peak=rating, games=np.zeros_like(rating), age=age)


def guesses_affecting_k(
    career: Career, track_record: TrackRecord, k_table: KTable
) -> dict[Column, Array]:
    """Returns, for each fact that may be guessed, a mask of those whose K could turn on it."""
    k = k_table.k_for(career)
    games = career.games
    guesses = track_record.guesses

    def k_differs(**facts: Array) -> Array:
        differs: Array = k_table.k_for(replace(career, **facts)) != k
        return differs

    may_have_more = has_guess(guesses, Guess.GAMES_AT_LEAST)
    more_games = np.where(may_have_more, games + k_table.assumed_games, games)
    may_have_fewer = has_guess(guesses, Guess.GAMES_ASSUMED)
    fewer_games = np.where(may_have_fewer, games - k_table.assumed_games, games)
    may_be_junior = has_guess(guesses, Guess.AGE) & (career.age == UNKNOWN_AGE)
    youngest_age = np.where(may_be_junior, 0, career.age)

    turns_on_games = k_differs(games=more_games) | k_differs(games=fewer_games)
    return {
        RatingChanges.guessed_total_games: turns_on_games,
        RatingChanges.guessed_peak: k_differs(peak=track_record.peak),
        RatingChanges.guessed_birth_year: k_differs(age=youngest_age),
    }
