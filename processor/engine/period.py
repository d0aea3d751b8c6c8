"""One period, from the supplied lists and the games to the next list of each type."""

from typing import TypeVar

import numpy as np

from processor.engine.change import rate_games, sum_changes
from processor.engine.eligibility import assess, name_sources, or_start
from processor.engine.first import disregard_first_zero, first_ratings, unexpired
from processor.engine.k import peak_taken
from processor.engine.lists import TypeRules
from processor.engine.next_list import PreviousList, explain_k, next_list
from processor.engine.track_record import complete
from processor.model.arrays import marked
from processor.model.codes import TYPES, GameStatus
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
    of_type = {kind: TypeRules(rules, kind, period) for kind in TYPES if kind in opening.lists}
    completed = {
        kind: complete(opening.lists[kind], opening.birth_year, own)
        for kind, own in of_type.items()
    }
    lists = RatingLists({kind: published for kind, (published, _) in completed.items()})
    return {
        kind: _rate_type(opening, lists, standing, _of_type(sides, kind), of_type[kind])
        for kind, (_, standing) in completed.items()
    }


def _of_type(table: _Typed, kind: str) -> _Typed:
    chosen = table.type == TYPES.index(kind)
    return table if chosen.all() else table.rows(chosen)


def _rate_type(
    opening: OpeningState, lists: RatingLists, standing: TrackRecord, sides: Sides, rules: TypeRules
) -> RatedType:
    kind, period, size = rules.type, rules.period, len(standing)
    decided_k = np.zeros(size, np.int32)
    for player, k in opening.decided_k.get(kind, {}).items():
        decided_k[player] = k
    borrow = rules.current.standard_start.applies
    previous, borrowed = lists.ratings(
        kind, np.full(size, int(period.previous)), np.arange(size), borrow
    )
    before = PreviousList(np.where(borrowed, 0, previous), standing, opening.birth_year, decided_k)

    by_game = rules.of_games(sides)
    assessed = name_sources(
        assess(sides, lists, opening.birth_year, rules, by_game), opening.placed, size
    )
    rated_sides = rate_games(assessed, by_game, rules.current.k, decided_k)
    sums = sum_changes(rated_sides, or_start(previous, rules))

    unspent = unexpired(_of_type(opening.pending, kind), rules)
    has_rating = (or_start(before.rating[unspent.player], rules) > 0) | marked(sums.player, size)[
        unspent.player
    ]
    earlier = unspent.rows(~has_rating)
    final_sides = disregard_first_zero(rated_sides, earlier, size)
    added = np.flatnonzero(
        np.isin(final_sides.status, [GameStatus.PENDING, GameStatus.DISREGARDED])
    )
    pending = PendingGames.stacked([earlier, _as_pending(final_sides.rows(added), period)])
    firsts = first_ratings(pending, rules)

    after = next_list(before, sums, firsts.rows(firsts.published), rules)
    return RatedType(
        lists=lists.by_type[kind] | {period: after.published},
        standing=after.standing,
        peak_taken=peak_taken(after.standing.peak, after.standing.guesses, rules.current.k),
        sides=final_sides,
        changes=explain_k(sums, before, after, lists.by_type[kind], rules),
        first_ratings=firsts,
        pending=pending,
        pending_sides=added,
        superseded=np.unique(unspent.player[has_rating]),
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
