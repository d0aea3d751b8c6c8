"""The new list: ratings, K, game counts, peaks and activity."""

from dataclasses import dataclass, replace

import numpy as np

from processor.engine.k import ages, career_of, deciding_guesses, new_career
from processor.engine.lists import TypeRules
from processor.model.arrays import Array, objects
from processor.model.codes import PEAK_GUESSED, Guess, KReason, RatingSource
from processor.model.months import Month, year_of
from processor.model.ratings import (
    ChangeTotals,
    FirstRatings,
    RatingChanges,
    RatingList,
    TrackRecord,
)
from processor.rules.editions import BelowFloor
from processor.rules.k_table import Career, KTable


@dataclass(frozen=True)
class PreviousList:
    """One type's players on the previous list."""

    rating: Array  # of this type only
    standing: TrackRecord
    birth_year: Array
    decided_k: Array  # 0 unless the officer has set it


@dataclass(frozen=True)
class NextList:
    published: RatingList
    standing: TrackRecord


def next_list(
    before: PreviousList, sums: ChangeTotals, firsts: FirstRatings, rules: TypeRules
) -> NextList:
    edition, period, standing = rules.current, rules.period, before.standing
    rating, games = before.rating.astype(np.int32), np.zeros(len(standing), np.int32)
    rating[sums.player], games[sums.player] = sums.old_rating + sums.change, sums.games  # 7.1
    if edition.floor.below is BelowFloor.HOLD:
        np.maximum(
            rating, edition.floor.rating, out=rating, where=(before.rating > 0) | (games > 0)
        )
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
    peak[sums.player] = np.maximum(
        peak[sums.player], sums.old_rating
    )  # which may be a standard rating
    after = TrackRecord(
        games=np.where(rated, games, 0),
        total_games=np.where(rated, standing.total_games + games, 0),
        peak=peak,
        last_game=np.where(rated, last_game, 0),
        inactive=rated & inactive,
        guesses=guesses,
    )
    k = edition.k.of(career_of(rating, after, before.birth_year, period.year, edition.k))
    return NextList(RatingList(rating=rating, k=np.where(rated, k, 0)), after)


def explain_k(
    sums: ChangeTotals,
    before: PreviousList,
    after: NextList,
    lists: dict[Month, RatingList],
    rules: TypeRules,
) -> RatingChanges:
    """Adds the new rating and K, the reason for each K, and the guesses that decided either."""
    who, period, current = sums.player, rules.period, rules.current.k
    born, old, new = before.birth_year[who], before.standing.rows(who), after.standing.rows(who)

    def reasons(career: Career, table: KTable) -> Array:
        # A report has the numbers of its own month's ladder only.
        found: Array = objects(table.reasons(by_name=table.ladder == current.ladder))[
            table.step_of(career)
        ]
        return found

    reason, by_table = (
        objects([KReason.LISTED.code])[np.zeros(len(who), int)],
        np.zeros(len(who), bool),
    )
    for month in map(Month, np.unique(sums.k_list)):
        table, rating = rules.of_list(month).k, lists[month].rating[who]
        # A player who has been rated since the event began has the previous list's K.
        career = career_of(
            np.where(rating > 0, rating, sums.old_rating), old, born, month.year, table
        )
        fits = (sums.k_list == month) & (table.of(career) == sums.listed_k)
        np.copyto(reason, reasons(career, table), where=fits)
        by_table |= fits
    starts = np.flatnonzero(sums.source == RatingSource.START)
    starting = np.full(len(starts), rules.current.first_rating.start)
    reason[starts] = reasons(
        new_career(starting, ages(born[starts], year_of(sums.k_list[starts])), current), current
    )
    by_table[starts] = False
    for other, rows in (
        (KReason.STANDARD, sums.source == RatingSource.STANDARD),
        (KReason.SEVERAL, sums.several_k),
        (KReason.DECISION, before.decided_k[who] > 0),
    ):
        reason[rows], by_table[rows] = other.code, False

    new_rating, last = after.published.rating[who], rules.of_list(period.previous).k
    then = deciding_guesses(
        career_of(sums.old_rating, old, born, period.previous.year, last), old, last
    )
    career = career_of(new_rating, new, born, period.year, current)
    now = deciding_guesses(career, new, current)
    guessed = {
        column: (then[column] & by_table) | (now[column] & (new_rating > 0)) for column in now
    }
    return replace(
        RatingChanges.of_columns(sums.given() | guessed, len(who)),
        new_rating=new_rating,
        new_k=after.published.k[who],
        k_reason=reason,
        new_k_reason=reasons(career, current),
    )
