"""The rating change of a rated player (8.3)."""

from dataclasses import replace

import numpy as np

from processor.engine.lists import GameRules
from processor.model.arrays import Array, max_by_group, sum_by_group
from processor.model.codes import HUNDREDTHS_PER_POINT, WIN, GameNote, GameStatus
from processor.model.ratings import AssessedSides, ChangeTotals, RatedSides
from processor.model.rules.k_table import KTable

_HALF_POINT = HUNDREDTHS_PER_POINT // 2


def expected_score(difference: Array, largest_gaps: tuple[int, ...]) -> Array:
    """Returns PD from table 8.1.2, in hundredths."""
    widest_gap = largest_gaps[-1] + 1  # Any wider gap has the same PD.
    advantage_by_gap = np.searchsorted(largest_gaps, np.arange(widest_gap + 1)).astype(np.int32)
    advantage = advantage_by_gap[np.minimum(abs(difference), widest_gap)]
    expected: Array = _HALF_POINT + np.sign(difference) * advantage
    return expected


def round_change(hundredths: Array) -> Array:
    """Rounds to whole points, with halves going away from zero (8.3.4)."""
    magnitude = (abs(hundredths) + _HALF_POINT) // HUNDREDTHS_PER_POINT
    rounded: Array = np.sign(hundredths) * magnitude
    return rounded


def rate_games(
    sides: AssessedSides, game_rules: GameRules, k_table: KTable, decided_k: Array
) -> RatedSides:
    """Works out each side's difference, PD, K and change.

    `decided_k` is by player, and is 0 unless the officer has set their K.
    """
    is_counted = sides.status == GameStatus.COUNTED

    # 8.3.1: the difference in rating is capped, unless the player's rating makes them exempt.
    cap = game_rules.value_by_side(lambda edition: edition.gap_cap.gap)
    exempt_from = game_rules.value_by_side(lambda edition: edition.gap_cap.exempt_from)
    gap = sides.rating - sides.opponent_rating
    is_exempt = (exempt_from > 0) & (sides.rating >= exempt_from)
    difference = np.where(is_exempt, gap, np.clip(gap, -cap, cap))
    is_over_cap = is_counted & (abs(gap) > cap)

    expected = _expected_score_by_side(difference, game_rules)

    # 8.3.3: K × n is limited over the whole period.
    game_count = np.bincount(sides.player[is_counted], minlength=len(decided_k))[sides.player]
    listed_k = np.where(decided_k[sides.player] > 0, decided_k[sides.player], sides.listed_k)
    k = listed_k.astype(np.int32)
    if k_table.period_limit:
        k = np.minimum(k, k_table.period_limit // np.maximum(game_count, 1)).astype(np.int32)

    # 8.3.2: the change is K × (score - PD).
    score_hundredths = sides.score.astype(np.int32) * (HUNDREDTHS_PER_POINT // WIN)
    change = k * (score_hundredths - expected)

    cap_note = np.where(is_exempt, np.int8(GameNote.EXEMPT), np.int8(GameNote.CAPPED))
    return replace(
        RatedSides.from_table(sides),
        difference=np.where(is_counted, difference, 0),
        expected=np.where(is_counted, expected, 0),
        listed_k=listed_k,
        k=np.where(is_counted, k, 0),
        change=np.where(is_counted, change, 0),
        note=np.where(is_over_cap, cap_note, sides.note),
    )


def _expected_score_by_side(difference: Array, game_rules: GameRules) -> Array:
    """Returns each side's PD, from table 8.1.2 as the edition that the game falls under has it."""
    expected = np.zeros(len(difference), np.int32)
    edition_tables = [edition.expected_score.largest_gaps for edition in game_rules.editions]
    for table in set(edition_tables):
        edition_has_table = np.array([edition_table == table for edition_table in edition_tables])
        uses_table = edition_has_table[game_rules.edition_index]
        expected[uses_table] = expected_score(difference[uses_table], table)
    return expected


def sum_changes(sides: RatedSides, previous_rating: Array) -> ChangeTotals:
    """Adds up the counted games of each player who has any. `previous_rating` is by player."""
    counted_rows = np.flatnonzero(sides.status == GameStatus.COUNTED)
    player = sides.player[counted_rows]
    player_count = len(previous_rating)
    games_by_player = np.bincount(player, minlength=player_count)
    active_players = np.flatnonzero(games_by_player)

    def sum_by_player(values: Array) -> Array:
        sums: Array = sum_by_group(player, values[counted_rows], player_count)[active_players]
        return sums

    # The K shown is the highest on the latest list that any of the player's games used.
    k = sides.listed_k[counted_rows]
    list_month = sides.used_list[counted_rows]
    is_latest = list_month == max_by_group(player, list_month, player_count)[player]
    shown_k = max_by_group(player[is_latest], k[is_latest], player_count)
    has_shown_k = k == shown_k[player]
    is_shown = is_latest & has_shown_k
    shown_row_by_player = max_by_group(player[is_shown], counted_rows[is_shown], player_count)
    shown_rows = shown_row_by_player[active_players]

    change_exact = sum_by_player(sides.change)
    return ChangeTotals(
        player=active_players,
        old_rating=previous_rating[active_players],
        games=games_by_player[active_players],
        score=sum_by_player(sides.score),
        expected=sum_by_player(sides.expected),
        k=sides.k[shown_rows],
        listed_k=shown_k[active_players],
        k_list=sides.used_list[shown_rows],
        has_several_k=sum_by_group(player, ~has_shown_k, player_count)[active_players] > 0,
        source=sides.source[shown_rows],
        change_exact=change_exact,
        change=round_change(change_exact),
    )
