"""Decides, for each side of each game, at which ratings it is played and whether it counts."""

from dataclasses import replace

import numpy as np

from processor.engine.k import ages_in_year, build_newcomer_career
from processor.engine.lists import GameRules, TypeRules, rating_list_months
from processor.model.arrays import NO_ROW, Array, map_distinct
from processor.model.codes import (
    NOT_GIVEN,
    PLAYED,
    RATING_TYPES,
    GameNote,
    GameStatus,
    RatingSource,
)
from processor.model.months import nearest_known_month, year_of
from processor.model.ratings import AddedRatings, AssessedSides, RatingList, RatingLists, Sides


def give_unrated_the_starting_rating(ratings: Array, rules: TypeRules) -> Array:
    """Gives every unrated player the starting rating, if the rules have one."""
    starting_rating = rules.current.first_rating.starting_rating
    if not starting_rating:
        return ratings
    return np.where(ratings > 0, ratings, np.int32(starting_rating))


def assess_sides(
    sides: Sides, lists: RatingLists, birth_year: Array, rules: TypeRules, game_rules: GameRules
) -> AssessedSides:
    """Gives each side its two ratings, its K and its status. `birth_year` is by player."""
    k_table = rules.current.k
    list_months = rating_list_months(sides, rules, game_rules)
    previous_months = np.full(len(sides), int(rules.period.previous))

    is_printed = sides.printed_rating != NOT_GIVEN
    rating_in_force, is_from_standard = look_up_ratings(lists, list_months, sides.player, rules)
    rating_in_force = np.where(is_printed, sides.printed_rating, rating_in_force)
    is_from_standard = is_from_standard & ~is_printed
    is_starting = (rating_in_force == 0) & (rules.current.first_rating.starting_rating > 0)
    rating_in_force = give_unrated_the_starting_rating(rating_in_force, rules)

    previous_rating, was_from_standard = look_up_ratings(
        lists, previous_months, sides.player, rules
    )
    previous_rating = give_unrated_the_starting_rating(previous_rating, rules)
    opponent_rating = _opponent_ratings(sides, lists, list_months, rules)

    # 8.2.4: a player rated since the event began is rated in their own games, and unrated in their
    # opponents'.
    is_newly_rated = (rating_in_force == 0) & (previous_rating > 0)
    rating = np.where(is_newly_rated, previous_rating, rating_in_force)
    is_from_standard = np.where(is_newly_rated, was_from_standard, is_from_standard)
    k_months = np.where(is_newly_rated, previous_months, list_months)
    k = lists.look_up(rules.type, k_months, sides.player, RatingList.k)

    # 8.3.3: a rating that comes with no K of this type has a newcomer's K.
    newcomer_rows = np.flatnonzero(is_from_standard | is_starting | ((k == 0) & (rating > 0)))
    age = ages_in_year(birth_year[sides.player[newcomer_rows]], year_of(list_months[newcomer_rows]))
    k[newcomer_rows] = k_table.k_for(build_newcomer_career(rating[newcomer_rows], age, k_table))

    is_rated = previous_rating > 0
    is_opponent_rated = opponent_rating > 0
    # 6.1: a match is not rated if either player is unrated.
    is_unrated_match = sides.is_match & ((rating_in_force == 0) | ~is_opponent_rated)

    status = _select_first(
        (is_unrated_match | sides.is_guest, GameStatus.NOT_RATED),
        (~is_opponent_rated & is_rated, GameStatus.UNRATED_OPPONENT),  # 8.3.1
        (~is_opponent_rated, GameStatus.BOTH_UNRATED),
        (_is_gap_too_wide(rating, opponent_rating, game_rules), GameStatus.RATING_GAP),
        (is_rated, GameStatus.COUNTED),
        otherwise=GameStatus.PENDING,  # 7.1.4
    )
    note = _select_first(
        (sides.is_guest, GameNote.GUEST),
        (is_unrated_match, GameNote.MATCH),
        ((rating_in_force > 0) & ~is_rated, GameNote.LOST_RATING),
        otherwise=GameNote.NONE,
    )
    source = _select_first(
        (rating == 0, RatingSource.NONE),
        (is_starting, RatingSource.START),
        (is_from_standard, RatingSource.STANDARD),
        (is_newly_rated, RatingSource.PREVIOUS),
        (is_printed, RatingSource.PRINTED),
        otherwise=RatingSource.LIST,
    )
    used_list = map_distinct(
        list_months, lambda month: nearest_known_month(lists.by_type[rules.type], month), np.int32
    )
    is_played = sides.status == PLAYED
    return replace(
        AssessedSides.from_table(sides),
        rating=rating,
        opponent_rating=opponent_rating,
        listed_k=k,
        source=source,
        list_in_force=list_months,
        used_list=used_list,
        status=np.where(is_played, status, sides.status),
        note=np.where(is_played, note, np.int8(GameNote.NONE)),
    )


def look_up_ratings(
    lists: RatingLists, months: Array, players: Array, rules: TypeRules
) -> tuple[Array, Array]:
    """Returns each player's rating on the list of their month, and whether it is a stand-in.

    Where the rules allow it, a standard rating stands in for a missing one (RB 7.2.1).
    """
    may_use_standard = rules.current.standard_start.applies
    return lists.effective_ratings(rules.type, months, players, may_use_standard)


def _opponent_ratings(
    sides: Sides, lists: RatingLists, list_months: Array, rules: TypeRules
) -> Array:
    """Returns the rating in force of each side's opponent, or 0 where there is no opponent."""
    rating, _ = look_up_ratings(lists, list_months, sides.opponent, rules)
    is_printed = sides.opponent_printed_rating != NOT_GIVEN
    rating = np.where(is_printed, sides.opponent_printed_rating, rating)
    return np.where(sides.opponent != NO_ROW, give_unrated_the_starting_rating(rating, rules), 0)


def _is_gap_too_wide(rating: Array, opponent_rating: Array, game_rules: GameRules) -> Array:
    """Says for each side whether the gap in rating keeps the game from being rated (RB 7.3.1)."""
    excluded_gap = game_rules.value_by_side(lambda edition: edition.gap_exclusion.gap)
    applies_above = game_rules.value_by_side(lambda edition: edition.gap_exclusion.above)
    is_too_wide: Array = (
        (excluded_gap > 0)
        & (rating > 0)
        & (abs(rating - opponent_rating) >= excluded_gap)
        & (np.maximum(rating, opponent_rating) > applies_above)
    )
    return is_too_wide


def name_sources_of_added_ratings(
    sides: AssessedSides, added_ratings: AddedRatings, player_count: int
) -> AssessedSides:
    """Credits a rating that was put on a list in this period to its source, and not to the list."""
    if not len(added_ratings):
        return sides
    by_type_and_player = (len(RATING_TYPES), player_count)
    first_list = np.zeros(by_type_and_player, np.int32)
    first_list[added_ratings.type, added_ratings.player] = added_ratings.since
    sources = np.zeros(by_type_and_player, np.int8)
    sources[added_ratings.type, added_ratings.player] = added_ratings.source

    added_source = sources[sides.type, sides.player]
    list_has_rating = sides.used_list >= first_list[sides.type, sides.player]
    is_from_that_list = (sides.source == RatingSource.LIST) & list_has_rating
    is_from_previous = sides.source == RatingSource.PREVIOUS
    is_added = (added_source != RatingSource.NONE) & (is_from_that_list | is_from_previous)
    return replace(sides, source=np.where(is_added, added_source, sides.source))


def _select_first(*cases: tuple[Array, int], otherwise: int) -> Array:
    """Returns for each row the code of the first case whose mask is true there."""
    first_mask, _ = cases[0]
    codes = np.full(len(first_mask), otherwise, np.int8)
    for mask, code in reversed(cases):
        codes[mask] = code
    return codes
