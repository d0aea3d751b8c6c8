"""Finds rows that stand twice in one event, as when a round is pasted into a table again."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from processor.model.arrays import Array, group_rows, split_by_key
from processor.model.codes import PLAYED, WIN
from processor.model.resolved import Games
from processor.resolve.repeats.submissions import (
    THIS_MONTH,
    Submissions,
    SubmittedGames,
    disagreement_evidence,
    log_odds_setting,
)
from processor.resolve.repeats.verdicts import RepeatVerdict

# This many distances between a row and its possible original are tried.
_DISTANCES_TRIED = 8
# A block needs this many different pairs of players, so that a long match is not taken for one.
_FEWEST_PAIRS = 3
# This many rows at either end of a block may have been corrected.
_EDGE_ROWS = 2


@dataclass(frozen=True)
class PastedRows:
    """Rows of Games that seem to be copies of earlier rows of the same event."""

    event: int
    copy_rows: Array
    original_rows: Array  # This has the earlier row for each of `copy_rows`.
    verdict: RepeatVerdict  # This is NAMESAKE if they may well be real games.
    changed_result_count: int = 0


def find_pasted_rows(
    submissions: Submissions, month_games: Games, is_crosstable: Array
) -> Iterator[PastedRows]:
    """Yields at most one set of pasted rows for each of this month's events.

    `is_crosstable` is by event. A crosstable has a cell for each game, and no rows to paste.
    """
    table = submissions.table
    rows = np.flatnonzero((table.period == THIS_MONTH) & (table.status == PLAYED))
    rows = rows[~is_crosstable[table.submission[rows]]]
    rows = _keep_events_with_rematches(table, rows)
    for event_rows in split_by_key(table.submission[rows], rows):
        games = _with_scores_in_file(table.rows(event_rows), month_games)
        pair, _ = group_rows(games.low_player, games.high_player)
        exact_copies = _find_exact_copies(games, pair) or _find_mirrored_rows(games, pair)
        block = _find_repeated_block(games, pair)
        if pasted_rows := _choose_finding(exact_copies, block):
            yield pasted_rows


def _keep_events_with_rematches(table: SubmittedGames, rows: Array) -> Array:
    """Keeps the rows of those events in which some two players meet more than once."""
    event = table.submission[rows]
    both_players = (table.low_player[rows].astype(np.int64) << 32) | table.high_player[rows]
    pair, _ = group_rows(event, both_players)
    is_rematch = np.bincount(pair)[pair] > 1
    rows_to_keep: Array = rows[np.isin(event, event[is_rematch])]
    return rows_to_keep


def _choose_finding(exact_copies: PastedRows | None, block: PastedRows | None) -> PastedRows | None:
    """Prefers the exact copies, unless they may well be real games or the block is longer."""
    if not exact_copies or not block:
        return exact_copies or block
    may_be_real = exact_copies.verdict is RepeatVerdict.NAMESAKE
    if may_be_real or len(block.copy_rows) > len(exact_copies.copy_rows):
        return block
    return exact_copies


def _with_scores_in_file(games: SubmittedGames, month_games: Games) -> SubmittedGames:
    """Restores the file's scores, since a row is still a copy after the officer has changed it."""
    file_games = month_games.rows(games.row)
    white_is_low = file_games.white_player == games.low_player
    white_score = file_games.white_score_in_file
    black_score = file_games.black_score_in_file
    return replace(
        games,
        low_score=np.where(white_is_low, white_score, black_score),
        high_score=np.where(white_is_low, black_score, white_score),
    )


def _find_mirrored_rows(games: SubmittedGames, pair: Array) -> PastedRows | None:
    """Finds a log in which every game stands twice on its day, once under each player.

    An evening of two games for each pair may come out so too, and so it is always a question.
    """
    game, first_row_by_game = group_rows(
        pair, games.round, games.date, games.low_score, games.high_score
    )
    side, _ = group_rows(game, games.white)
    is_each_twice = (np.bincount(game) == 2).all() and (np.bincount(side) == 1).all()
    if not is_each_twice or pair.max() + 1 < _FEWEST_PAIRS:
        return None
    first_row = first_row_by_game[game]
    is_copy = first_row != np.arange(len(games))
    return PastedRows(
        event=int(games.submission[0]),
        copy_rows=games.row[is_copy],
        original_rows=games.row[first_row[is_copy]],
        verdict=RepeatVerdict.ASK,
    )


def _find_exact_copies(games: SubmittedGames, pair: Array) -> PastedRows | None:
    """Finds the rows that repeat an earlier row in every respect, wherever they stand.

    `pair` numbers each row's two players. Two rows that are the same but for the result show that
    such rows are real games, and then nothing is found.
    """
    meeting, first_row_by_meeting = group_rows(pair, games.white, games.round, games.date)
    game, first_row_by_game = group_rows(meeting, games.low_score, games.high_score)
    first_row = first_row_by_game[game]
    is_copy = first_row != np.arange(len(games))
    results_conflict = len(first_row_by_game) > len(first_row_by_meeting)
    if not is_copy.any() or results_conflict:
        return None

    most_occurrences = int(np.bincount(meeting).max())
    evidence = float(games.agreement_evidence[is_copy].sum())
    log_odds = evidence - math.log(math.comb(most_occurrences, 2))
    is_certain = log_odds >= log_odds_setting("certain_odds")
    is_likely = log_odds >= log_odds_setting("ask_odds")

    pair_count = pair.max() + 1
    copies_name_rounds = bool((games.round[is_copy] != "").all())
    originals_meet_once = pair_count == len(games) - np.count_nonzero(is_copy)
    # Two who play each other again and again are not pasted, and copies of only a few pairs' rows
    # cannot be told from that.
    has_few_pairs = len(np.unique(pair[is_copy])) < most_occurrences - 1 or pair_count == 1

    if is_certain and not has_few_pairs:
        verdict = RepeatVerdict.SAME
    elif copies_name_rounds or (not has_few_pairs and (is_likely or originals_meet_once)):
        verdict = RepeatVerdict.ASK
    elif pair_count == 1:
        return None
    else:
        verdict = RepeatVerdict.NAMESAKE
    return PastedRows(
        event=int(games.submission[0]),
        copy_rows=games.row[is_copy],
        original_rows=games.row[first_row[is_copy]],
        verdict=verdict,
    )


def _find_repeated_block(games: SubmittedGames, pair: Array) -> PastedRows | None:
    """Finds a run of rows with the players, and nearly all the results, of a run further up.

    Rounds and colours may differ. For each likely distance, every row is compared with the row that
    far below it, and the run with the most evidence is taken.
    """
    best_evidence = 0.0
    originals = np.arange(0)
    copies = np.arange(0)
    for distance in _likely_distances(pair, games.low_score):
        players_agree = pair[distance:] == pair[:-distance]
        results_agree = games.low_score[distance:] == games.low_score[:-distance]
        result_evidence = np.where(
            results_agree, games.agreement_evidence[distance:], disagreement_evidence()
        )
        # A row with other players weighs heavily against any run that includes it.
        row_evidence = np.where(players_agree, result_evidence, -len(games))
        start, end, evidence = _find_best_run(row_evidence)
        if evidence > best_evidence:
            best_evidence = evidence
            originals = _extend_over_edges(start, end, players_agree, distance)
            copies = originals + distance

    # Any two meetings of one pair might have begun such a block by chance.
    chances = sum(math.comb(meetings, 2) for meetings in np.bincount(pair).tolist())
    dates_agree = (games.date[copies] == games.date[originals]).all()
    threshold = log_odds_setting("block_odds" if dates_agree else "certain_odds_on_other_dates")
    evidence_needed = threshold + math.log(max(chances, 1))
    if best_evidence < evidence_needed or len(np.unique(pair[originals])) < _FEWEST_PAIRS:
        return None
    result_changed = games.low_score[originals] != games.low_score[copies]
    return PastedRows(
        event=int(games.submission[0]),
        copy_rows=games.row[copies],
        original_rows=games.row[originals],
        verdict=RepeatVerdict.ASK,
        changed_result_count=int(np.count_nonzero(result_changed)),
    )


def _find_best_run(values: Array) -> tuple[int, int, float]:
    """Returns the start, the end and the sum of the slice of `values` with the greatest sum."""
    running_total = np.concatenate([[0], np.cumsum(values)])
    end = int(np.argmax(running_total - np.minimum.accumulate(running_total)))
    start = int(np.argmin(running_total[: end + 1]))
    return start, end, running_total[end] - running_total[start]


def _likely_distances(pair: Array, score: Array) -> list[int]:
    """Returns the commonest distances at which three rows running recur with the same results."""
    result = pair * (WIN + 1) + score
    triple, _ = group_rows(result[:-2], result[1:-1], result[2:])
    # This order brings the occurrences of each triple together, so its next few are close by.
    rows_by_triple = np.argsort(triple, kind="stable")
    distances = []
    for step in range(1, _DISTANCES_TRIED):
        earlier_rows = rows_by_triple[:-step]
        later_rows = rows_by_triple[step:]
        is_same_triple = triple[later_rows] == triple[earlier_rows]
        distances += (later_rows - earlier_rows)[is_same_triple].tolist()
    return [distance for distance, _ in Counter(distances).most_common(_DISTANCES_TRIED)]


def _extend_over_edges(start: int, end: int, players_agree: Array, distance: int) -> Array:
    """Returns the rows of a run, with the few next to it in which only the players agree.

    A correction in a block's first or last rows would otherwise be left outside it. If the players
    go on agreeing for longer than that, the run is not extended at that end.
    """
    wider_start = start
    while wider_start > 0 and players_agree[wider_start - 1] and start - wider_start <= _EDGE_ROWS:
        wider_start -= 1
    if start - wider_start <= _EDGE_ROWS:
        start = wider_start

    row_count = len(players_agree)
    wider_end = end
    while wider_end < row_count and players_agree[wider_end] and wider_end - end <= _EDGE_ROWS:
        wider_end += 1
    if wider_end - end <= _EDGE_ROWS:
        end = wider_end

    # The originals stop where their copies begin.
    return np.arange(start, min(end, start + distance))
