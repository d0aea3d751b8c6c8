"""One period, from the supplied lists and the games to the next list of each type."""

from typing import TypeVar

import numpy as np

from processor.engine.change import rate_games, sum_changes
from processor.engine.eligibility import assess_sides, fill_starting_rating, mark_placed_ratings
from processor.engine.first_rating import (
    compute_first_ratings,
    disregard_first_zero,
    drop_expired_games,
)
from processor.engine.k import effective_peak
from processor.engine.lists import TypeRules
from processor.engine.next_list import PreviousList, build_next_list, explain_k
from processor.engine.track_record import complete_supplied_lists
from processor.model.arrays import mask_of_rows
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

_Typed = TypeVar("_Typed", Sides, PendingGames)


def rate_period(
    opening: OpeningState, sides: Sides, period: Month, rules: Rules
) -> dict[str, RatedType]:
    of_type = {
        kind: TypeRules(rules, kind, period) for kind in RATING_TYPES if kind in opening.lists
    }
    completed = {
        kind: complete_supplied_lists(opening.lists[kind], opening.birth_year, own)
        for kind, own in of_type.items()
    }
    lists = RatingLists({kind: published for kind, (published, _) in completed.items()})
    return {
        kind: _rate_type(opening, lists, standing, _of_type(sides, kind), of_type[kind])
        for kind, (_, standing) in completed.items()
    }


def _of_type(table: _Typed, kind: str) -> _Typed:
    chosen = table.type == RATING_TYPES.index(kind)
    return table if chosen.all() else table.rows(chosen)


def _rate_type(
    opening: OpeningState, lists: RatingLists, standing: TrackRecord, sides: Sides, rules: TypeRules
) -> RatedType:
    kind, period, size = rules.type, rules.period, len(standing)
    decided_k = np.zeros(size, np.int32)
    for player, k in opening.decided_k.get(kind, {}).items():
        decided_k[player] = k
    borrow = rules.current.standard_start.applies
    previous, borrowed = lists.effective_ratings(
        kind, np.full(size, int(period.previous)), np.arange(size), borrow
    )
    before = PreviousList(np.where(borrowed, 0, previous), standing, opening.birth_year, decided_k)

    by_game = rules.game_rules_for(sides)
    assessed = mark_placed_ratings(
        assess_sides(sides, lists, opening.birth_year, rules, by_game), opening.placed_ratings, size
    )
    rated_sides = rate_games(assessed, by_game, rules.current.k, decided_k)
    sums = sum_changes(rated_sides, fill_starting_rating(previous, rules))

    unspent = drop_expired_games(_of_type(opening.pending, kind), rules)
    has_rating = (fill_starting_rating(before.rating[unspent.player], rules) > 0) | mask_of_rows(
        sums.player, size
    )[unspent.player]
    earlier = unspent.rows(~has_rating)
    final_sides = disregard_first_zero(rated_sides, earlier, size)
    added = np.flatnonzero(
        np.isin(final_sides.status, [GameStatus.PENDING, GameStatus.DISREGARDED])
    )
    pending = PendingGames.concat([earlier, _as_pending(final_sides.rows(added), period)])
    firsts = compute_first_ratings(pending, rules)

    after = build_next_list(before, sums, firsts.rows(firsts.is_published), rules)
    return RatedType(
        lists=lists.by_type[kind] | {period: after.rating_list},
        track_record=after.track_record,
        effective_peak=effective_peak(
            after.track_record.peak, after.track_record.guesses, rules.current.k
        ),
        sides=final_sides,
        changes=explain_k(sums, before, after, lists.by_type[kind], rules),
        first_ratings=firsts,
        pending=pending,
        pending_sides=added,
        superseded_players=np.unique(unspent.player[has_rating]),
    )


def _as_pending(sides: RatedSides, period: Month) -> PendingGames:
    return PendingGames(
        player=sides.player,
        type=sides.type,
        period=period,
        opponent_rating=sides.opponent_rating,
        score=sides.score,
        disregarded=sides.status == GameStatus.DISREGARDED,
    )
