"""Which earlier sendings are worth comparing with one, found in one pass over the games that they share."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from processor.model.arrays import (
    NO_ROW,
    Array,
    factorize,
    group_rows,
    object_array,
    ranks_from_order,
)
from processor.model.codes import WIN
from processor.model.months import day_number
from processor.resolve.repeats.submissions import (
    Submissions,
    disagreement_evidence,
    log_odds_setting,
)
from processor.resources import setting
from processor.text.names.folding import fold_alphanumeric

_MOST = 60  # comparisons for one sending
_ALWAYS = (
    2  # of those with the most results in common, since one part of them may be the same event
)


class _Postings:
    """The sendings that have each key. A key that recurs in a sending is another key each time."""

    def __init__(self, key: Array, sending: Array) -> None:
        within, _ = group_rows(key, sending)
        order = np.argsort(within, kind="stable")
        occurrence = ranks_from_order(order) - np.searchsorted(within[order], within)
        self.key, _ = group_rows(key, occurrence)
        self.sendings = sending[np.argsort(self.key, kind="stable")]
        self.counts = np.bincount(self.key)
        self.starts = np.cumsum(self.counts) - self.counts

    def sharing(self, rows: Array) -> tuple[Array, Array]:
        """The sendings that have these rows' keys, and how many have each."""
        counts, starts = self.counts[self.key[rows]], self.starts[self.key[rows]]
        steps = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        return self.sendings[np.repeat(starts, counts) + steps], counts


@dataclass(frozen=True)
class RepeatCandidate:
    submission: int
    rival_count: int  # the sendings that could have agreed as well by chance, this one included
    new_rival_count: int  # of this month
    lookalike_count: int  # with neither another name nor other dates

    @property
    def chance_penalty(self) -> float:
        """The evidence that comparing so many uses up."""
        return math.log(self.rival_count * max(self.new_rival_count, 1))


class RepeatScreen:
    def __init__(self, sendings: Submissions, rank: Array) -> None:
        """`rank` is by sending: one is compared only with those before it."""
        table, self.sendings, self.rank = sendings.table, sendings, rank
        pair = (
            table.low_player.astype(np.int64) * (table.high_player.max(initial=0) + 1)
            + table.high_player
        )
        recurs = pd.Series(pair).duplicated(keep=False).to_numpy() & (table.low_player != NO_ROW)
        self.place = np.where(recurs, np.cumsum(recurs) - 1, NO_ROW)
        outcome = (pair * (WIN + 1) + table.low_score)[recurs]
        self.pairs, self.results = (
            _Postings(key, table.submission[recurs]) for key in (pair[recurs], outcome)
        )
        self.surprise = table.agreement_evidence[recurs]
        self.suspects = np.unique(table.submission[recurs])
        self.names, names = factorize([fold_alphanumeric(own.name) for own in sendings.all])
        self.unnamed = object_array(names)[self.names] == ""
        self.starts = np.array([day_number(own.start) for own in sendings.all], int)
        self.ends = np.array([day_number(own.end or own.start) for own in sendings.all], int)

    def submissions_to_check(self) -> list[int]:
        """This month's sendings that have a pair of players in common with any other."""
        own = self.suspects[self.suspects < self.sendings.this_month_count]
        return list(own[np.argsort(self.rank[own])].tolist())

    def candidates_for(self, new: int) -> Iterator[RepeatCandidate]:
        """The likeliest first."""
        rows, sizes = self.place[self.sendings.rows_of(new)], self.sendings.game_counts
        rows = rows[rows != NO_ROW]
        shared = np.bincount(self.pairs.sharing(rows)[0], minlength=len(sizes))
        others = np.flatnonzero((shared > 0) & (self.rank < self.rank[new]))
        if not len(others):
            return
        agreeing, counts = self.results.sharing(rows)
        agreed = np.bincount(agreeing, minlength=len(sizes))[others]
        surprise = np.bincount(agreeing, np.repeat(self.surprise[rows], counts), len(sizes))[others]
        net = surprise + disagreement_evidence() * (shared[others] - agreed)

        smaller = np.minimum(sizes[others], sizes[new])
        covers = 100 * shared[others] >= setting("repeats", "shared_percent") * smaller
        dated = (self.starts[others] > 0) & (self.starts[new] > 0)
        meets = ~dated | (
            (self.starts[others] <= self.ends[new]) & (self.starts[new] <= self.ends[others])
        )
        fresh = others < self.sendings.this_month_count
        rivals, fresh_rivals = max(int(covers.sum()), 1), int((covers & fresh).sum())
        one_name = (
            (self.names[others] == self.names[new]) | self.unnamed[others] | self.unnamed[new]
        )
        unmarked = int((covers & meets & one_name).sum())
        is_part = 2 * smaller <= np.maximum(sizes[others], sizes[new])
        telling = net >= log_odds_setting("ask_odds") + np.log(rivals) + disagreement_evidence()
        # Those of the same days may be one event by their names or numbers, whatever their results.
        worth = (
            telling
            | (is_part & (net > 0))
            | (meets & ((dated & (one_name | (rivals <= _ALWAYS))) | (net > 0)))
        )
        worth[np.argsort(-surprise, kind="stable")[:_ALWAYS]] = True
        for at in np.flatnonzero(worth)[np.lexsort((self.rank[others][worth], -net[worth]))][
            :_MOST
        ].tolist():
            yield RepeatCandidate(int(others[at]), rivals, fresh_rivals, unmarked)
