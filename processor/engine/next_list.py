"""The new list: ratings, K, game counts, peaks and activity."""

from dataclasses import dataclass, replace

import numpy as np

from processor.engine.k import (
    ages_in_year,
    build_career,
    build_newcomer_career,
    guesses_affecting_k,
)
from processor.engine.lists import TypeRules
from processor.model.arrays import Array, object_array
from processor.model.codes import PEAK_GUESSED, Guess, KReason, RatingSource
from processor.model.months import Month, year_of
from processor.model.ratings import (
    ChangeTotals,
    FirstRatings,
    RatingChanges,
    RatingList,
    TrackRecord,
)
from processor.model.rules.k_table import Career, KTable
from processor.model.rules.summary import BelowFloor


@dataclass(frozen=True)
class PreviousList:
    """One type's players on the previous list."""

    rating: Array  # of this type only
    track_record: TrackRecord
    birth_year: Array
    decided_k: Array  # 0 unless the officer has set it


@dataclass(frozen=True)
class NextList:
    rating_list: RatingList
    track_record: TrackRecord


def build_next_list(
    before: PreviousList, sums: ChangeTotals, firsts: FirstRatings, rules: TypeRules
) -> NextList:
    edition, period, standing = rules.current, rules.period, before.track_record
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
    k = edition.k.k_for(build_career(rating, after, before.birth_year, period.year, edition.k))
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
    born, old, new = (
        before.birth_year[who],
        before.track_record.rows(who),
        after.track_record.rows(who),
    )

    def reasons(career: Career, table: KTable) -> Array:
        # A report has the numbers of its own month's ladder only.
        found: Array = object_array(
            table.reason_codes(use_ladder_names=table.ladder == current.ladder)
        )[table.step_index_for(career)]
        return found

    reason, by_table = (
        object_array([KReason.LISTED.code])[np.zeros(len(who), int)],
        np.zeros(len(who), bool),
    )
    for month in map(Month, np.unique(sums.k_list)):
        table, rating = rules.edition_for_list(month).k, lists[month].rating[who]
        # A player who has been rated since the event began has the previous list's K.
        career = build_career(
            np.where(rating > 0, rating, sums.old_rating), old, born, month.year, table
        )
        fits = (sums.k_list == month) & (table.k_for(career) == sums.listed_k)
        np.copyto(reason, reasons(career, table), where=fits)
        by_table |= fits
    starts = np.flatnonzero(sums.source == RatingSource.START)
    starting = np.full(len(starts), rules.current.first_rating.starting_rating)
    reason[starts] = reasons(
        build_newcomer_career(
            starting, ages_in_year(born[starts], year_of(sums.k_list[starts])), current
        ),
        current,
    )
    by_table[starts] = False
    for other, rows in (
        (KReason.STANDARD, sums.source == RatingSource.STANDARD),
        (KReason.SEVERAL, sums.several_k),
        (KReason.DECISION, before.decided_k[who] > 0),
    ):
        reason[rows], by_table[rows] = other.code, False

    new_rating, last = after.rating_list.rating[who], rules.edition_for_list(period.previous).k
    then = guesses_affecting_k(
        build_career(sums.old_rating, old, born, period.previous.year, last), old, last
    )
    career = build_career(new_rating, new, born, period.year, current)
    now = guesses_affecting_k(career, new, current)
    guessed = {
        column: (then[column] & by_table) | (now[column] & (new_rating > 0)) for column in now
    }
    return replace(
        RatingChanges.from_columns(sums.present_columns() | guessed, len(who)),
        new_rating=new_rating,
        new_k=after.rating_list.k[who],
        k_reason=reason,
        new_k_reason=reasons(career, current),
    )
