"""The change of a rated player (8.3)."""

from dataclasses import replace

import numpy as np

from processor.engine.lists import GameRules
from processor.model.arrays import Array, max_by_group, sum_by_group
from processor.model.codes import HUNDREDTHS_PER_POINT, WIN, GameNote, GameStatus
from processor.model.ratings import AssessedSides, ChangeTotals, RatedSides
from processor.model.rules.k_table import KTable

_EVEN = HUNDREDTHS_PER_POINT // 2


def expected_score(difference: Array, largest_gaps: tuple[int, ...]) -> Array:
    """PD from table 8.1.2, in hundredths."""
    steps = np.searchsorted(largest_gaps, np.arange(largest_gaps[-1] + 2)).astype(np.int32)
    expected: Array = (
        _EVEN + np.sign(difference) * steps[np.minimum(abs(difference), len(steps) - 1)]
    )
    return expected


def round_change(hundredths: Array) -> Array:
    """8.3.4: halves go away from zero."""
    rounded: Array = np.sign(hundredths) * ((abs(hundredths) + _EVEN) // HUNDREDTHS_PER_POINT)
    return rounded


def rate_games(
    sides: AssessedSides, by_game: GameRules, rules: KTable, decided_k: Array
) -> RatedSides:
    counted = sides.status == GameStatus.COUNTED

    # 8.3.1
    cap = by_game.value_by_side(lambda edition: edition.gap_cap.gap)
    exempt_from = by_game.value_by_side(lambda edition: edition.gap_cap.exempt_from)
    gap = sides.rating - sides.opponent_rating
    exempt = (exempt_from > 0) & (sides.rating >= exempt_from)
    difference = np.where(exempt, gap, np.clip(gap, -cap, cap))
    wide = counted & (abs(gap) > cap)

    expected = np.zeros(len(sides), np.int32)
    tables = [edition.expected_score.largest_gaps for edition in by_game.editions]
    for table in set(tables):
        rows = np.array([other == table for other in tables])[by_game.edition_index]
        expected[rows] = expected_score(difference[rows], table)

    # 8.3.3: K × n is limited over the whole period.
    games = np.bincount(sides.player[counted], minlength=len(decided_k))[sides.player]
    listed_k = np.where(decided_k[sides.player] > 0, decided_k[sides.player], sides.listed_k)
    k = listed_k.astype(np.int32)
    if rules.period_limit:
        k = np.minimum(k, rules.period_limit // np.maximum(games, 1)).astype(np.int32)
    change = k * (sides.score.astype(np.int32) * (HUNDREDTHS_PER_POINT // WIN) - expected)  # 8.3.2

    return replace(
        RatedSides.from_table(sides),
        difference=np.where(counted, difference, 0),
        expected=np.where(counted, expected, 0),
        listed_k=listed_k,
        k=np.where(counted, k, 0),
        change=np.where(counted, change, 0),
        note=np.where(wide, np.where(exempt, GameNote.EXEMPT, GameNote.CAPPED), sides.note),
    )


def sum_changes(sides: RatedSides, previous: Array) -> ChangeTotals:
    rows = np.flatnonzero(sides.status == GameStatus.COUNTED)
    player, size = sides.player[rows], len(previous)
    games = np.bincount(player, minlength=size)
    who = np.flatnonzero(games)

    def summed(values: Array) -> Array:
        sums: Array = sum_by_group(player, values[rows], size)[who]
        return sums

    # The K shown is the highest on the latest list that any of the player's games used.
    k, month = sides.listed_k[rows], sides.used_list[rows]
    latest = month == max_by_group(player, month, size)[player]
    shown_k = max_by_group(player[latest], k[latest], size)
    is_shown = latest & (k == shown_k[player])
    shown = max_by_group(player[is_shown], rows[is_shown], size)[who]
    exact = summed(sides.change)
    return ChangeTotals(
        player=who,
        old_rating=previous[who],
        games=games[who],
        score=summed(sides.score),
        expected=summed(sides.expected),
        k=sides.k[shown],
        listed_k=shown_k[who],
        k_list=sides.used_list[shown],
        several_k=sum_by_group(player, k != shown_k[player], size)[who] > 0,
        source=sides.source[shown],
        change_exact=exact,
        change=round_change(exact),
    )
