"""One type's period, from the supplied lists and the games to the next list."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from processor.arrays import Array, col, cols, rows_of, stacked
from processor.engine.change import rate_games, sum_changes
from processor.engine.eligibility import assess
from processor.engine.first import disregard_first_zero, first_ratings, unexpired
from processor.engine.lists import DatedRules, Lists, ratings_on, start_days
from processor.engine.next_list import explain_k, next_list
from processor.engine.standing import complete
from processor.rules import TYPES, Rules
from processor.tables import PENDING, Status, make


@dataclass(frozen=True)
class Opening:
    """What is known before the period."""

    birth_year: Array
    lists: Lists  # columns of LISTED
    pending: pd.DataFrame = field(default_factory=lambda: make(PENDING))
    decided_k: dict[str, dict[int, int]] = field(default_factory=dict)  # by type and player


@dataclass(frozen=True)
class Rated:
    """One type after the period."""

    lists: dict[int, pd.DataFrame]  # PUBLISHED, the new one included
    standing: pd.DataFrame
    sides: pd.DataFrame
    changes: pd.DataFrame
    progress: pd.DataFrame  # first ratings, published or not yet
    pending: pd.DataFrame  # the games behind `progress`; this period's come last, in the order of `pending_sides`
    pending_sides: Array  # rows of `sides`
    superseded: Array  # players whose pending games gave way to a rating from elsewhere


def rate_period(opening: Opening, sides: pd.DataFrame, period: int, rules: Rules) -> dict[str, Rated]:
    completed = {kind: complete(lists, opening.birth_year, kind, rules) for kind, lists in opening.lists.items()}
    lists = {kind: published for kind, (published, _) in completed.items()}
    return {
        kind: _rate_type(opening, lists, completed[kind][1], _of_type(sides, kind), kind, period, rules)
        for kind in TYPES
        if kind in lists
    }


def _of_type(table: pd.DataFrame, kind: str) -> pd.DataFrame:
    chosen = col(table, "type") == TYPES.index(kind)
    return table if chosen.all() else rows_of(table, chosen)


def _rate_type(
    opening: Opening, lists: Lists, before: pd.DataFrame, sides: pd.DataFrame, kind: str, period: int, rules: Rules
) -> Rated:
    size, current = len(opening.birth_year), rules.of_list(kind, period)
    dated = DatedRules.of(rules, kind, start_days(col(sides, "start"), period))
    decided_k = np.zeros(size, np.int32)
    for player, k in opening.decided_k.get(kind, {}).items():
        decided_k[player] = k
    previous, borrowed = ratings_on(
        lists, kind, np.full(size, period - 1), np.arange(size), current.standard_start.applies
    )
    own_previous = np.where(borrowed, 0, previous)

    sides = assess(sides, lists, kind, period, dated, current)
    sides = rate_games(sides, dated, current.k, decided_k)
    changes = sum_changes(sides, previous)

    earlier = unexpired(_of_type(opening.pending, kind), period, current)
    has_rating = own_previous > 0
    has_rating[col(changes, "player")] = True
    superseded = np.unique(col(earlier, "player")[has_rating[col(earlier, "player")]])
    earlier = rows_of(earlier, ~has_rating[col(earlier, "player")])
    sides = disregard_first_zero(sides, earlier, size)
    added = np.flatnonzero(np.isin(col(sides, "status"), [Status.PENDING, Status.DISREGARDED]))
    pending = stacked([earlier, _as_pending(sides, added, period)])
    progress = first_ratings(pending, period, current)

    firsts = rows_of(progress, col(progress, "published"))
    published, after = next_list(own_previous, before, changes, firsts, opening.birth_year, period, current)
    changes = explain_k(changes, before, after, published, opening.birth_year, decided_k, kind, period, rules)
    return Rated(lists[kind] | {period: published}, after, sides, changes, progress, pending, added, superseded)


def _as_pending(sides: pd.DataFrame, rows: Array, period: int) -> pd.DataFrame:
    kind, player, rating, score, status = (v[rows] for v in cols(sides, "type player opponent_rating score status"))
    disregarded = status == Status.DISREGARDED
    return make(
        PENDING,
        len(rows),
        type=kind,
        player=player,
        period=period,
        opponent_rating=rating,
        score=score,
        disregarded=disregarded,
    )
