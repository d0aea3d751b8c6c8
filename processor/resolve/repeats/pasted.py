"""Rows that stand twice in one event."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from processor.model.arrays import Array, groups, split_by
from processor.model.codes import PLAYED
from processor.resolve.repeats.sendings import Meetings, Sendings, evidence_of
from processor.resolve.repeats.verdicts import Verdict

_SHORTEST_RUN = 4  # rows; one more for every doubling of the times that two players meet, twice over


@dataclass(frozen=True)
class Pasted:
    event: int
    rows: Array  # of Games: the later of each two
    verdict: Verdict  # NAMESAKE if they may well be real


def find_pasted(sendings: Sendings, mirrored: Array) -> Iterator[Pasted]:
    """`mirrored` is by event: a crosstable has a cell for each game, and no rows to paste."""
    table = sendings.table
    rows = np.flatnonzero((table.period == 0) & (table.status == PLAYED))
    rows = rows[~mirrored[table.sending[rows]]]
    pair, _ = groups(table.sending[rows], table.low[rows].astype(np.int64) << 32 | table.high[rows])
    rows = rows[np.isin(table.sending[rows], table.sending[rows[np.bincount(pair)[pair] > 1]])]
    for own in split_by(table.sending[rows], rows):
        if found := _in_event(table.rows(own)):
            yield found


def _in_event(games: Meetings) -> Pasted | None:
    pair, _ = groups(games.low, games.high)
    slot, first_of_slot = groups(pair, games.white, games.round, games.date)
    same, first = groups(slot, games.low_score, games.high_score)
    again = first[same] != np.arange(len(games))
    if not again.any():
        return None
    times = int(np.bincount(slot).max())
    if has_other_results := len(first) > len(first_of_slot):
        again = _in_repeated_runs(same, _SHORTEST_RUN + 2 * int(math.log2(times / 2)))
    odds = float(games.surprise[again].sum()) - math.log(math.comb(times, 2))
    in_one_round = again.any() and not has_other_results and bool((games.round[again] != "").all())
    # Two who play each other again and again are not pasted; nor can a few such rows be told from it.
    few_pairs = len(np.unique(pair[again])) < times - 1 or pair.max() == 0
    meet_once = pair.max() + 1 == len(games) - np.count_nonzero(again)

    if odds >= evidence_of("certain_odds") and not (few_pairs or has_other_results):
        verdict = Verdict.SAME
    elif in_one_round or (not few_pairs and (odds >= evidence_of("ask_odds") or meet_once)):
        verdict = Verdict.ASK
    elif has_other_results or pair.max() == 0:
        return None
    else:
        verdict = Verdict.NAMESAKE
    return Pasted(int(games.sending[0]), games.row[again], verdict)


def _in_repeated_runs(values: Array, length: int) -> Array:
    """Where `length` values in a row have stood in that order before."""
    found = np.zeros(len(values), bool)
    if len(values) >= 2 * length:
        run, first = groups(*np.lib.stride_tricks.sliding_window_view(values, length).T)
        starts = np.flatnonzero(np.arange(len(run)) - first[run] >= length)
        found[(starts[:, None] + np.arange(length)).ravel()] = True
    return found
