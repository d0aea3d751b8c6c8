"""Rates one period, from the supplied lists and the games to the next list of each type."""

from typing import TypeVar

import numpy as np

from processor.engine.change import rate_games, sum_changes
from processor.engine.eligibility import (
    assess_sides,
    give_unrated_the_starting_rating,
    look_up_ratings,
    name_sources_of_added_ratings,
)
from processor.engine.first_rating import (
    compute_first_ratings,
    disregard_first_zero,
    drop_expired_games,
)
from processor.engine.k import effective_peak
from processor.engine.lists import TypeRules
from processor.engine.next_list import PreviousList, add_new_ratings_and_k_reasons, build_next_list
from processor.engine.track_record import derive_k_and_track_record
from processor.model.arrays import Array, mask_of_rows
from processor.model.codes import RATING_TYPES, GameStatus
from processor.model.inputs import PendingGames
from processor.model.months import Month
from processor.model.ratings import (
    OpeningState,
    RatedSides,
    RatedType,
    RatingLists,
    Sides,
    TrackRecord,
)
from processor.rules.editions import Rules

_TableWithType = TypeVar("_TableWithType", Sides, PendingGames)


def rate_period(
    opening: OpeningState, sides: Sides, period: Month, rules: Rules
) -> dict[str, RatedType]:
    """Returns the outcome of the period for each rating type that has an opening list."""
    rules_by_type = {
        rating_type: TypeRules(rules, rating_type, period)
        for rating_type in RATING_TYPES
        if rating_type in opening.lists
    }

    # All the lists are completed first, since a standard rating may stand in for another type's.
    lists_by_type = {}
    track_record_by_type = {}
    for rating_type, type_rules in rules_by_type.items():
        lists_by_month, track_record = derive_k_and_track_record(
            opening.lists[rating_type], opening.birth_year, type_rules
        )
        lists_by_type[rating_type] = lists_by_month
        track_record_by_type[rating_type] = track_record
    lists = RatingLists(lists_by_type)

    outcome_by_type = {}
    for rating_type, type_rules in rules_by_type.items():
        track_record = track_record_by_type[rating_type]
        outcome_by_type[rating_type] = _rate_type(
            opening, lists, track_record, _select_type(sides, rating_type), type_rules
        )
    return outcome_by_type


def _select_type(table: _TableWithType, rating_type: str) -> _TableWithType:
    is_of_type = table.type == RATING_TYPES.index(rating_type)
    return table if is_of_type.all() else table.rows(is_of_type)


def _rate_type(
    opening: OpeningState,
    lists: RatingLists,
    track_record: TrackRecord,
    sides: Sides,
    rules: TypeRules,
) -> RatedType:
    player_count = len(track_record)
    all_players = np.arange(player_count)
    previous_months = np.full(player_count, int(rules.period.previous))
    previous_rating, is_from_standard = look_up_ratings(lists, previous_months, all_players, rules)
    previous_list = PreviousList(
        rating=np.where(is_from_standard, 0, previous_rating),
        track_record=track_record,
        birth_year=opening.birth_year,
        decided_k=_decided_k_by_player(opening, rules.type, player_count),
    )

    # Article 8.3 gives the changes of rated players.
    game_rules = rules.game_rules_for(sides)
    assessed_sides = assess_sides(sides, lists, opening.birth_year, rules, game_rules)
    assessed_sides = name_sources_of_added_ratings(
        assessed_sides, opening.added_ratings, player_count
    )
    rated_sides = rate_games(assessed_sides, game_rules, rules.current.k, previous_list.decided_k)
    old_rating = give_unrated_the_starting_rating(previous_rating, rules)
    totals = sum_changes(rated_sides, old_rating)

    # Pending games give way to a rating that their player has got in some other way.
    carried_games = drop_expired_games(_select_type(opening.pending, rules.type), rules)
    listed_rating = previous_list.rating[carried_games.player]
    has_rating = give_unrated_the_starting_rating(listed_rating, rules) > 0
    has_counted_game = mask_of_rows(totals.player, player_count)[carried_games.player]
    is_superseded = has_rating | has_counted_game
    earlier_games = carried_games.rows(~is_superseded)

    # Article 8.2 gives the first ratings of unrated players.
    final_sides = disregard_first_zero(rated_sides, earlier_games, player_count)
    pending_statuses = [GameStatus.PENDING, GameStatus.DISREGARDED]
    pending_rows = np.flatnonzero(np.isin(final_sides.status, pending_statuses))
    new_games = _as_pending_games(final_sides.rows(pending_rows), rules.period)
    pending = PendingGames.concat([earlier_games, new_games])
    first_ratings = compute_first_ratings(pending, rules)

    published_first_ratings = first_ratings.rows(first_ratings.is_published)
    next_list = build_next_list(previous_list, totals, published_first_ratings, rules)
    new_track_record = next_list.track_record
    lists_by_month = lists.by_type[rules.type]
    return RatedType(
        lists=lists_by_month | {rules.period: next_list.rating_list},
        track_record=new_track_record,
        effective_peak=effective_peak(
            new_track_record.peak, new_track_record.guesses, rules.current.k
        ),
        sides=final_sides,
        changes=add_new_ratings_and_k_reasons(
            totals, previous_list, next_list, lists_by_month, rules
        ),
        first_ratings=first_ratings,
        pending=pending,
        pending_side_rows=pending_rows,
        superseded_players=np.unique(carried_games.player[is_superseded]),
    )


def _decided_k_by_player(opening: OpeningState, rating_type: str, player_count: int) -> Array:
    """Returns the K that the officer has set for each player, or 0."""
    decided_k = np.zeros(player_count, np.int32)
    for player, k in opening.decided_k.get(rating_type, {}).items():
        decided_k[player] = k
    return decided_k


def _as_pending_games(sides: RatedSides, period: Month) -> PendingGames:
    return PendingGames(
        player=sides.player,
        type=sides.type,
        period=period,
        opponent_rating=sides.opponent_rating,
        score=sides.score,
        disregarded=sides.status == GameStatus.DISREGARDED,
    )
