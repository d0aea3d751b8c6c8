"""Builds the new list: its ratings, K, game counts, peaks and activity."""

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

    rating: Array  # This is of this type only: no standard rating stands in.
    track_record: TrackRecord
    birth_year: Array
    decided_k: Array  # This is 0 unless the officer has set it.


@dataclass(frozen=True)
class NextList:
    rating_list: RatingList
    track_record: TrackRecord


def build_next_list(
    previous_list: PreviousList, totals: ChangeTotals, first_ratings: FirstRatings, rules: TypeRules
) -> NextList:
    """Applies the period's changes, and the first ratings that are published, to the list."""
    edition = rules.current
    period = rules.period
    old_track_record = previous_list.track_record
    rating = previous_list.rating.astype(np.int32)
    games = np.zeros(len(old_track_record), np.int32)

    # 7.1: the new list incorporates the period's rated play.
    rating[totals.player] = totals.old_rating + totals.change
    games[totals.player] = totals.games
    if edition.floor.below is BelowFloor.HOLD:
        has_rating = (previous_list.rating > 0) | (games > 0)
        np.maximum(rating, edition.floor.rating, out=rating, where=has_rating)
    rating[first_ratings.player] = first_ratings.rating
    games[first_ratings.player] = first_ratings.games
    has_played = games > 0

    guesses = old_track_record.guesses.copy()
    guesses[has_played & (previous_list.rating == 0)] |= Guess.AGE.value
    guesses[previous_list.birth_year > 0] &= ~Guess.AGE.value
    guesses[has_played] &= ~Guess.LAST_GAME.value

    # 7.2.2: a player is inactive after too long without a game, until they play again.
    last_game = np.where(has_played, np.int32(period), old_track_record.last_game)
    is_idle = int(period) - last_game >= edition.activity.periods
    is_inactive = ~has_played & (old_track_record.inactive | is_idle)

    # 7.2.1: under the floor a player is unrated, and starts afresh.
    is_rated = rating >= edition.floor.rating
    rating[~is_rated] = 0
    guesses[~is_rated] &= PEAK_GUESSED.value

    peak = np.maximum(old_track_record.peak, rating)
    # The old rating may be a standard rating, which the peak does not include yet.
    peak[totals.player] = np.maximum(peak[totals.player], totals.old_rating)

    new_track_record = TrackRecord(
        games=np.where(is_rated, games, 0),
        total_games=np.where(is_rated, old_track_record.total_games + games, 0),
        peak=peak,
        last_game=np.where(is_rated, last_game, 0),
        inactive=is_rated & is_inactive,
        guesses=guesses,
    )
    career = build_career(
        rating, new_track_record, previous_list.birth_year, period.year, edition.k
    )
    k = np.where(is_rated, edition.k.k_for(career), 0)
    return NextList(RatingList(rating=rating, k=k), new_track_record)


def add_new_ratings_and_k_reasons(
    totals: ChangeTotals,
    previous_list: PreviousList,
    next_list: NextList,
    lists_by_month: dict[Month, RatingList],
    rules: TypeRules,
) -> RatingChanges:
    """Adds the new rating and K, the reason for each K, and the guesses that decided either."""
    players = totals.player
    birth_year = previous_list.birth_year[players]

    old_track_record = previous_list.track_record.rows(players)
    k_reason, is_k_from_table = _explain_listed_k(
        totals, old_track_record, birth_year, lists_by_month, rules
    )
    # Where several of these hold, the last is the reason.
    for reason, applies in (
        (KReason.STANDARD, totals.source == RatingSource.STANDARD),
        (KReason.SEVERAL, totals.has_several_k),
        (KReason.DECISION, previous_list.decided_k[players] > 0),
    ):
        k_reason[applies] = reason.code
        is_k_from_table[applies] = False

    old_month = rules.period.previous
    old_table = rules.edition_for_list(old_month).k
    old_career = build_career(
        totals.old_rating, old_track_record, birth_year, old_month.year, old_table
    )
    affects_old_k = guesses_affecting_k(old_career, old_track_record, old_table)

    new_rating = next_list.rating_list.rating[players]
    new_track_record = next_list.track_record.rows(players)
    new_table = rules.current.k
    new_career = build_career(
        new_rating, new_track_record, birth_year, rules.period.year, new_table
    )
    affects_new_k = guesses_affecting_k(new_career, new_track_record, new_table)

    is_still_rated = new_rating > 0
    guess_columns = {
        column: (affects_old_k[column] & is_k_from_table) | (affects_new_k[column] & is_still_rated)
        for column in affects_new_k
    }
    return replace(
        RatingChanges.from_columns(totals.present_columns() | guess_columns, len(players)),
        new_rating=new_rating,
        new_k=next_list.rating_list.k[players],
        k_reason=k_reason,
        new_k_reason=_step_reasons(new_career, new_table, rules),
    )


def _explain_listed_k(
    totals: ChangeTotals,
    track_record: TrackRecord,
    birth_year: Array,
    lists_by_month: dict[Month, RatingList],
    rules: TypeRules,
) -> tuple[Array, Array]:
    """Returns the reason for each K used, and whether the K table gives it from the track record.

    A K that the table would not give has only the reason that it was listed. `track_record` and
    `birth_year` have a row for each row of `totals`.
    """
    reasons = object_array([KReason.LISTED.code]).repeat(len(totals))
    is_from_table = np.zeros(len(totals), bool)
    for month in map(Month, np.unique(totals.k_list)):
        k_table = rules.edition_for_list(month).k
        listed_rating = lists_by_month[month].rating[totals.player]
        # A player who has been rated since the event began has the previous list's K.
        rating = np.where(listed_rating > 0, listed_rating, totals.old_rating)
        career = build_career(rating, track_record, birth_year, month.year, k_table)
        table_agrees = (totals.k_list == month) & (k_table.k_for(career) == totals.listed_k)
        np.copyto(reasons, _step_reasons(career, k_table, rules), where=table_agrees)
        is_from_table |= table_agrees

    # A player at the starting rating has a newcomer's K.
    starting_rows = np.flatnonzero(totals.source == RatingSource.START)
    starting_rating = np.full(len(starting_rows), rules.current.first_rating.starting_rating)
    age = ages_in_year(birth_year[starting_rows], year_of(totals.k_list[starting_rows]))
    newcomer_career = build_newcomer_career(starting_rating, age, rules.current.k)
    reasons[starting_rows] = _step_reasons(newcomer_career, rules.current.k, rules)
    is_from_table[starting_rows] = False
    return reasons, is_from_table


def _step_reasons(career: Career, k_table: KTable, rules: TypeRules) -> Array:
    """Returns for each player the code of the step of `k_table` that gives their K."""
    # A report has the numbers of its own month's ladder only.
    is_current_ladder = k_table.ladder == rules.current.k.ladder
    code_by_step = object_array(k_table.reason_codes(use_ladder_names=is_current_ladder))
    reasons: Array = code_by_step[k_table.step_index_for(career)]
    return reasons
