"""Rows that stand twice in one event."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from processor.model.arrays import Array, group_rows, split_by_key
from processor.model.codes import PLAYED, WIN
from processor.model.resolved import Games
from processor.resolve.repeats.submissions import (
    Submissions,
    SubmittedGames,
    disagreement_evidence,
    log_odds_setting,
)
from processor.resolve.repeats.verdicts import RepeatVerdict

_SHIFTS = 8  # distances between a row and its likes that are tried
_FEWEST_PAIRS = 3  # a long match is no block
_EDGE = 2  # rows at either end of a block that may have been corrected


@dataclass(frozen=True)
class PastedRows:
    event: int
    copy_rows: Array  # of Games: the later of each two
    original_rows: Array  # and the earlier
    verdict: RepeatVerdict  # NAMESAKE if they may well be real
    changed_result_count: int = 0  # results


def find_pasted_rows(sendings: Submissions, month: Games, mirrored: Array) -> Iterator[PastedRows]:
    """`mirrored` is by event: a crosstable has a cell for each game, and no rows to paste."""
    table = sendings.table
    rows = np.flatnonzero((table.period == 0) & (table.status == PLAYED))
    rows = rows[~mirrored[table.submission[rows]]]
    pair, _ = group_rows(
        table.submission[rows],
        table.low_player[rows].astype(np.int64) << 32 | table.high_player[rows],
    )
    rows = rows[
        np.isin(table.submission[rows], table.submission[rows[np.bincount(pair)[pair] > 1]])
    ]
    for own in split_by_key(table.submission[rows], rows):
        games = _as_in_file(table.rows(own), month)
        pair, _ = group_rows(games.low_player, games.high_player)
        exact, block = _exact_copies(games, pair), _repeated_block(games, pair)
        is_plain = (
            exact
            and exact.verdict is not RepeatVerdict.NAMESAKE
            and (not block or len(block.copy_rows) <= len(exact.copy_rows))
        )
        if found := exact if is_plain else block or exact:
            yield found


def _as_in_file(games: SubmittedGames, month: Games) -> SubmittedGames:
    """Rows are still copies of each other after the officer has changed one's result."""
    written = month.rows(games.row)
    white_is_low = written.white_player == games.low_player
    low = np.where(white_is_low, written.white_score_in_file, written.black_score_in_file)
    high = np.where(white_is_low, written.black_score_in_file, written.white_score_in_file)
    return replace(games, low_score=low, high_score=high)


def _exact_copies(games: SubmittedGames, pair: Array) -> PastedRows | None:
    """Wherever they stand, so long as no two rows are the same but for the result: that would show real games."""
    slot, first_of_slot = group_rows(pair, games.white, games.round, games.date)
    same, first = group_rows(slot, games.low_score, games.high_score)
    again = first[same] != np.arange(len(games))
    if not again.any() or len(first) > len(first_of_slot):
        return None
    times = int(np.bincount(slot).max())
    odds = float(games.agreement_evidence[again].sum()) - math.log(math.comb(times, 2))
    in_one_round = bool((games.round[again] != "").all())
    # Two who play each other again and again are not pasted; nor can a few such rows be told from it.
    few_pairs = len(np.unique(pair[again])) < times - 1 or pair.max() == 0
    meet_once = pair.max() + 1 == len(games) - np.count_nonzero(again)
    if odds >= log_odds_setting("certain_odds") and not few_pairs:
        verdict = RepeatVerdict.SAME
    elif in_one_round or (not few_pairs and (odds >= log_odds_setting("ask_odds") or meet_once)):
        verdict = RepeatVerdict.ASK
    elif pair.max() == 0:
        return None
    else:
        verdict = RepeatVerdict.NAMESAKE
    return PastedRows(
        int(games.submission[0]), games.row[again], games.row[first[same][again]], verdict
    )


def _repeated_block(games: SubmittedGames, pair: Array) -> PastedRows | None:
    """Rows with the players, and nearly all the results, of as many rows further up. Rounds and colours may differ."""
    best, block, shift = 0.0, np.arange(0), 0
    for distance in _likely_distances(pair, games.low_score):
        paired = pair[distance:] == pair[:-distance]
        agree = games.low_score[distance:] == games.low_score[:-distance]
        evidence = np.where(
            paired,
            np.where(agree, games.agreement_evidence[distance:], disagreement_evidence()),
            -len(games),
        )
        sums = np.concatenate([[0], np.cumsum(evidence)])
        end = int(np.argmax(sums - np.minimum.accumulate(sums)))
        start = int(np.argmin(sums[: end + 1]))
        if sums[end] - sums[start] > best:
            best, block, shift = (
                sums[end] - sums[start],
                _with_edges(start, end, paired, distance),
                distance,
            )
    # Any two meetings of one pair might have begun such a block by chance.
    chances = sum(math.comb(times, 2) for times in np.bincount(pair).tolist())
    same_days = (games.date[block + shift] == games.date[block]).all()
    needed = log_odds_setting(
        "block_odds" if same_days else "certain_odds_on_other_dates"
    ) + math.log(max(chances, 1))
    if best < needed or len(np.unique(pair[block])) < _FEWEST_PAIRS:
        return None
    changed = int(np.count_nonzero(games.low_score[block] != games.low_score[block + shift]))
    return PastedRows(
        int(games.submission[0]),
        games.row[block + shift],
        games.row[block],
        RepeatVerdict.ASK,
        changed,
    )


def _likely_distances(pair: Array, score: Array) -> list[int]:
    """The commonest, from three rows running to where those three stood before with the same results."""
    result = pair * (WIN + 1) + score
    run, _ = group_rows(result[:-2], result[1:-1], result[2:])
    order = np.argsort(run, kind="stable")
    steps = [
        (order[far:] - order[:-far])[run[order[far:]] == run[order[:-far]]]
        for far in range(1, _SHIFTS)
    ]
    return [
        distance for distance, _ in Counter(np.concatenate(steps).tolist()).most_common(_SHIFTS)
    ]


def _with_edges(start: int, end: int, paired: Array, distance: int) -> Array:
    """A correction in its first or last rows would else be left outside the block."""
    first, last = start, end
    while first > 0 and paired[first - 1] and start - first <= _EDGE:
        first -= 1
    while last < len(paired) and paired[last] and last - end <= _EDGE:
        last += 1
    start, end = (
        (first if start - first <= _EDGE else start),
        (last if last - end <= _EDGE else end),
    )
    return np.arange(start, min(end, start + distance))
