"""Each side of each game: at which ratings it is played, and whether it counts."""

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
from processor.model.ratings import AssessedSides, PlacedRatings, RatingList, RatingLists, Sides


def fill_starting_rating(ratings: Array, rules: TypeRules) -> Array:
    """Where the rules have a starting rating, nobody is unrated."""
    start = rules.current.first_rating.starting_rating
    return np.where(ratings > 0, ratings, np.int32(start)) if start else ratings


def assess_sides(
    sides: Sides, lists: RatingLists, birth_year: Array, rules: TypeRules, by_game: GameRules
) -> AssessedSides:
    kind, k_rules, borrow = rules.type, rules.current.k, rules.current.standard_start.applies
    months = rating_list_months(sides, rules, by_game)
    last = np.full(len(sides), int(rules.period.previous))

    printed = sides.printed_rating != NOT_GIVEN
    in_force, borrowed = lists.effective_ratings(kind, months, sides.player, borrow)
    in_force, borrowed = np.where(printed, sides.printed_rating, in_force), borrowed & ~printed
    opposing, _ = lists.effective_ratings(kind, months, sides.opponent, borrow)
    opposing = np.where(
        sides.opponent_printed_rating != NOT_GIVEN, sides.opponent_printed_rating, opposing
    )
    opposing = np.where(sides.opponent != NO_ROW, fill_starting_rating(opposing, rules), 0)
    previous, borrowed_before = lists.effective_ratings(kind, last, sides.player, borrow)
    starts = (in_force == 0) & (rules.current.first_rating.starting_rating > 0)
    in_force, previous = (
        fill_starting_rating(in_force, rules),
        fill_starting_rating(previous, rules),
    )

    # 8.2.4: a player rated since the event began is rated in their own games, and unrated in their opponents'.
    newly_rated = (in_force == 0) & (previous > 0)
    rating = np.where(newly_rated, previous, in_force)
    borrowed = np.where(newly_rated, borrowed_before, borrowed)
    k = lists.look_up(kind, np.where(newly_rated, last, months), sides.player, RatingList.k)
    new = np.flatnonzero(borrowed | starts | ((k == 0) & (rating > 0)))
    age = ages_in_year(birth_year[sides.player[new]], year_of(months[new]))
    k[new] = k_rules.k_for(build_newcomer_career(rating[new], age, k_rules))

    rated, opponent_rated = previous > 0, opposing > 0
    unrated_match = sides.is_match & ((in_force == 0) | ~opponent_rated)  # 6.1
    # RB 7.3.1
    gap = by_game.value_by_side(lambda edition: edition.gap_exclusion.gap)
    above = by_game.value_by_side(lambda edition: edition.gap_exclusion.above)
    too_wide = (
        (gap > 0)
        & (rating > 0)
        & (abs(rating - opposing) >= gap)
        & (np.maximum(rating, opposing) > above)
    )

    verdict = _first_fit(
        (unrated_match | sides.is_guest, GameStatus.NOT_RATED),
        (~opponent_rated & rated, GameStatus.UNRATED_OPPONENT),  # 8.3.1
        (~opponent_rated, GameStatus.BOTH_UNRATED),
        (too_wide, GameStatus.RATING_GAP),
        (rated, GameStatus.COUNTED),
        otherwise=GameStatus.PENDING,  # 7.1.4
    )
    note = _first_fit(
        (sides.is_guest, GameNote.GUEST),
        (unrated_match, GameNote.MATCH),
        ((in_force > 0) & ~rated, GameNote.LOST_RATING),
        otherwise=GameNote.NONE,
    )
    source = _first_fit(
        (rating == 0, RatingSource.NONE),
        (starts, RatingSource.START),
        (borrowed, RatingSource.STANDARD),
        (newly_rated, RatingSource.PREVIOUS),
        (printed, RatingSource.PRINTED),
        otherwise=RatingSource.LIST,
    )
    played = sides.status == PLAYED
    return replace(
        AssessedSides.from_table(sides),
        rating=rating,
        opponent_rating=opposing,
        listed_k=k,
        source=source,
        list_in_force=months,
        used_list=map_distinct(
            months, lambda month: nearest_known_month(lists.by_type[kind], month), np.int32
        ),
        status=np.where(played, verdict, sides.status),
        note=np.where(played, note, np.int8(GameNote.NONE)),
    )


def mark_placed_ratings(sides: AssessedSides, placed: PlacedRatings, size: int) -> AssessedSides:
    """A rating that was put on a list in this period is not said to be that list's."""
    if not len(placed):
        return sides
    since, source = (
        np.zeros((len(RATING_TYPES), size), np.int32),
        np.zeros((len(RATING_TYPES), size), np.int8),
    )
    since[placed.type, placed.player], source[placed.type, placed.player] = (
        placed.since,
        placed.source,
    )
    own = source[sides.type, sides.player]
    on_that_list = (sides.source == RatingSource.LIST) & (
        sides.used_list >= since[sides.type, sides.player]
    )
    is_placed = (own != RatingSource.NONE) & (
        on_that_list | (sides.source == RatingSource.PREVIOUS)
    )
    return replace(sides, source=np.where(is_placed, own, sides.source))


def _first_fit(*lines: tuple[Array, int], otherwise: int) -> Array:
    found = np.full(len(lines[0][0]), otherwise, np.int8)
    for fits, value in reversed(lines):
        found[fits] = value
    return found
