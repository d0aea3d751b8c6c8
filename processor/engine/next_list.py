"""The new list: ratings, K, game counts, peaks and activity."""

from dataclasses import dataclass, replace

import numpy as np

from processor.engine.k import deciding_guesses, k_of
from processor.engine.lists import TypeRules
from processor.model.arrays import Array
from processor.model.codes import PEAK_GUESSED, Guess, KReason
from processor.model.months import Month
from processor.model.ratings import Changes, FirstRatings, Published, Standing, Sums


@dataclass(frozen=True)
class Before:
    """One type's players on the previous list."""

    rating: Array  # of this type only
    standing: Standing
    birth_year: Array
    decided_k: Array  # 0 unless the officer has set it


@dataclass(frozen=True)
class After:
    published: Published
    standing: Standing


def next_list(before: Before, sums: Sums, firsts: FirstRatings, rules: TypeRules) -> After:
    edition, period, standing = rules.current, rules.period, before.standing
    rating, games = before.rating.astype(np.int32), np.zeros(len(standing), np.int32)
    rating[sums.player], games[sums.player] = sums.old_rating + sums.change, sums.games  # 7.1
    rating[firsts.player], games[firsts.player] = firsts.rating, firsts.games
    played = games > 0

    guesses = standing.guesses.copy()
    guesses[played & (before.rating == 0)] |= Guess.AGE.value
    guesses[before.birth_year > 0] &= ~Guess.AGE.value
    guesses[played] &= ~Guess.LAST_GAME.value

    # 7.2.2
    last_game = np.where(played, np.int32(period), standing.last_game)
    inactive = ~played & (standing.inactive | (int(period) - last_game >= edition.activity.periods))

    # 7.2.1: under the floor a player is unrated, and starts afresh.
    rated = rating >= edition.floor.rating
    rating[~rated] = 0
    guesses[~rated] &= PEAK_GUESSED.value
    peak = np.maximum(standing.peak, rating)
    peak[sums.player] = np.maximum(peak[sums.player], sums.old_rating)  # which may be a standard rating
    after = Standing(
        games=np.where(rated, games, 0),
        total_games=np.where(rated, standing.total_games + games, 0),
        peak=peak,
        last_game=np.where(rated, last_game, 0),
        inactive=rated & inactive,
        guesses=guesses,
    )
    k, _ = k_of(after, before.birth_year, period.year, edition.k)
    return After(Published(rating=rating, k=np.where(rated, k, 0)), after)


def explain_k(sums: Sums, before: Before, after: After, rules: TypeRules) -> Changes:
    """Adds the new rating and K, the reason for each K, and the guesses that decided either."""
    who, period = sums.player, rules.period
    born, old, new = before.birth_year[who], before.standing.rows(who), after.standing.rows(who)
    reason = np.full(len(who), KReason.LISTED, np.int8)
    for month in map(Month, np.unique(sums.k_list)):
        k, line = k_of(old, born, month.year, rules.of_list(month).k)
        np.copyto(reason, line, where=(sums.k_list == month) & (k == sums.listed_k))
    reason[sums.from_standard] = KReason.STANDARD
    reason[sums.several_k] = KReason.SEVERAL
    reason[before.decided_k[who] > 0] = KReason.DECISION

    new_rating, by_ladder = after.published.rating[who], reason < KReason.LISTED
    then = deciding_guesses(old, born, period.previous.year, rules.of_list(period.previous).k)
    now = deciding_guesses(new, born, period.year, rules.current.k)
    guessed = {column: (then[column] & by_ladder) | (now[column] & (new_rating > 0)) for column in now}
    return replace(
        Changes.of_columns(sums.given() | guessed, len(who)),
        new_rating=new_rating,
        new_k=after.published.k[who],
        k_reason=reason,
        new_k_reason=k_of(new, born, period.year, rules.current.k)[1],
    )
