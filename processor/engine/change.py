"""The change of a rated player (8.3)."""

import numpy as np
import pandas as pd

from processor.arrays import Array, col, cols, frame, largest, total, with_columns
from processor.engine.lists import DatedRules
from processor.rules import K
from processor.tables import WIN, Note, Source, Status

POINT = 100  # hundredths
_EVEN = POINT // 2


def expected_score(difference: Array, largest_gaps: tuple[int, ...]) -> Array:
    """PD from table 8.1.2, in hundredths."""
    steps = np.searchsorted(largest_gaps, np.arange(largest_gaps[-1] + 2)).astype(np.int32)
    expected: Array = _EVEN + np.sign(difference) * steps[np.minimum(abs(difference), len(steps) - 1)]
    return expected


def round_change(hundredths: Array) -> Array:
    """8.3.4: halves go away from zero."""
    rounded: Array = np.sign(hundredths) * ((abs(hundredths) + _EVEN) // POINT)
    return rounded


def rate_games(sides: pd.DataFrame, dated: DatedRules, rules: K, decided_k: Array) -> pd.DataFrame:
    """Adds difference, expected score, K and change, which are 0 unless the game counts."""
    player, rating, opposing, score = cols(sides, "player rating opponent_rating score")
    counted = col(sides, "status") == Status.COUNTED

    # 8.3.1
    cap, exempt_from = dated.each(lambda r: r.gap_cap.gap), dated.each(lambda r: r.gap_cap.exempt_from)
    gap = rating - opposing
    exempt = (exempt_from > 0) & (rating >= exempt_from)
    difference = np.where(exempt, gap, np.clip(gap, -cap, cap))
    wide = counted & (abs(gap) > cap)

    expected = np.zeros(len(sides), np.int32)
    tables = [edition.expected_score.largest_gaps for edition in dated.editions]
    for table in set(tables):
        rows = np.array([other == table for other in tables])[dated.index]
        expected[rows] = expected_score(difference[rows], table)

    # 8.3.3: K × n is limited over the whole period.
    games = np.bincount(player[counted], minlength=len(decided_k))[player]
    listed_k = np.where(decided_k[player] > 0, decided_k[player], col(sides, "listed_k"))
    k = np.minimum(listed_k, rules.period_limit // np.maximum(games, 1)).astype(np.int32)
    change = k * (score.astype(np.int32) * (POINT // WIN) - expected)  # 8.3.2
    return with_columns(
        sides,
        difference=difference * counted,
        expected=expected * counted,
        listed_k=listed_k,
        k=k * counted,
        change=change * counted,
        note=np.where(wide, np.where(exempt, Note.EXEMPT, Note.CAPPED), col(sides, "note")).astype(np.int8),
    )


def sum_changes(sides: pd.DataFrame, previous: Array) -> pd.DataFrame:
    """One row a player with a counted game. Where a player's games differ in K, the latest list's is shown."""
    rows = np.flatnonzero(col(sides, "status") == Status.COUNTED)
    player, size = col(sides, "player")[rows], len(previous)
    games = np.bincount(player, minlength=size)
    who = np.flatnonzero(games)

    def summed(name: str) -> Array:
        sums: Array = total(player, col(sides, name)[rows], size)[who]
        return sums

    k, month = col(sides, "listed_k")[rows], col(sides, "list")[rows]
    latest = month == largest(player, month, size)[player]
    shown_k = largest(player[latest], k[latest], size)
    is_shown = latest & (k == shown_k[player])
    shown = largest(player[is_shown], rows[is_shown], size)[who]
    exact = summed("change")
    return frame(
        {
            "player": who,
            "old_rating": previous[who],
            "games": games[who],
            "score": summed("score"),
            "expected": summed("expected"),
            "k": col(sides, "k")[shown],
            "listed_k": shown_k[who],
            "k_list": col(sides, "list")[shown],
            "several_k": total(player, k != shown_k[player], size)[who] > 0,
            "from_standard": col(sides, "source")[shown] == Source.STANDARD,
            "change_exact": exact,
            "change": round_change(exact),
        }
    )
