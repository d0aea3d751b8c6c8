"""Picks the earlier submissions that are worth comparing with a new one, game by game.

They are found in one pass over the games that submissions share, with a rough count of evidence.
"""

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

# One submission is compared with at most this many others.
_MOST_COMPARISONS = 60
# This many of those with the most results in common are always compared, since one part of them may
# be the same event.
_ALWAYS_COMPARED = 2


class _SubmissionIndex:
    """An inverted index from a game's key, such as its two players, to the submissions with it.

    A key that recurs within a submission counts as another key each time. So the second game of two
    players is shared only with submissions in which they meet twice.
    """

    def __init__(self, key: Array, submission: Array) -> None:
        key_in_submission, _ = group_rows(key, submission)
        order = np.argsort(key_in_submission, kind="stable")
        first_of_group = np.searchsorted(key_in_submission[order], key_in_submission)
        occurrence = ranks_from_order(order) - first_of_group
        self._key_by_row, _ = group_rows(key, occurrence)
        # The submissions with each key are one slice of `_submissions`.
        self._submissions = submission[np.argsort(self._key_by_row, kind="stable")]
        self._count_by_key = np.bincount(self._key_by_row)
        self._start_by_key = np.cumsum(self._count_by_key) - self._count_by_key

    def look_up(self, rows: Array) -> tuple[Array, Array]:
        """Returns the submissions with each row's key, end to end, and how many each row has."""
        keys = self._key_by_row[rows]
        counts = self._count_by_key[keys]
        slice_starts = np.repeat(self._start_by_key[keys], counts)
        offsets_in_slice = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        return self._submissions[slice_starts + offsets_in_slice], counts


@dataclass(frozen=True)
class RepeatCandidate:
    """An earlier submission that a new one may repeat.

    Its rivals are the submissions that could have agreed as well by chance, itself included.
    """

    submission: int
    rival_count: int
    new_rival_count: int  # This counts the rivals of this month.
    lookalike_count: int  # This counts the rivals with neither another name nor other dates.

    @property
    def chance_penalty(self) -> float:
        """Returns the evidence that is used up by comparing so many."""
        return math.log(self.rival_count * max(self.new_rival_count, 1))


class RepeatScreen:
    """Finds candidates for a submission among those that have a lower rank."""

    def __init__(self, submissions: Submissions, ranks: Array) -> None:
        self._submissions = submissions
        self._ranks = ranks

        # Only the games of two players who meet more than once, in any submission, are indexed.
        table = submissions.table
        player_count = table.high_player.max(initial=0) + 1
        pair = table.low_player.astype(np.int64) * player_count + table.high_player
        pair_recurs = pd.Series(pair).duplicated(keep=False).to_numpy()
        is_indexed = pair_recurs & (table.low_player != NO_ROW)
        self._indexed_row_by_game = np.where(is_indexed, np.cumsum(is_indexed) - 1, NO_ROW)

        indexed_pair = pair[is_indexed]
        indexed_result = indexed_pair * (WIN + 1) + table.low_score[is_indexed]
        indexed_submission = table.submission[is_indexed]
        self._pair_index = _SubmissionIndex(indexed_pair, indexed_submission)
        self._result_index = _SubmissionIndex(indexed_result, indexed_submission)
        self._agreement_evidence = table.agreement_evidence[is_indexed]
        self._suspects = np.unique(indexed_submission)

        # The rest are by submission.
        names = [fold_alphanumeric(submission.name) for submission in submissions.all]
        self._name_codes, distinct_names = factorize(names)
        self._is_unnamed = object_array(distinct_names)[self._name_codes] == ""
        starts = [submission.start for submission in submissions.all]
        ends = [submission.end or submission.start for submission in submissions.all]
        self._start_days = np.array([day_number(start) for start in starts], int)
        self._end_days = np.array([day_number(end) for end in ends], int)

    def submissions_to_check(self) -> list[int]:
        """Returns this month's submissions that have a pair of players who recur, by rank."""
        suspects = self._suspects[self._suspects < self._submissions.this_month_count]
        return list(suspects[np.argsort(self._ranks[suspects])].tolist())

    def candidates_for(self, new_index: int) -> Iterator[RepeatCandidate]:
        """Yields the submissions that this one may repeat, the likeliest first."""
        game_counts = self._submissions.game_counts
        rows = self._indexed_row_by_game[self._submissions.rows_of(new_index)]
        rows = rows[rows != NO_ROW]
        sharing_submissions, _ = self._pair_index.look_up(rows)
        shared_by_submission = np.bincount(sharing_submissions, minlength=len(game_counts))
        is_earlier = self._ranks < self._ranks[new_index]
        others = np.flatnonzero((shared_by_submission > 0) & is_earlier)
        if not len(others):
            return

        # From here on, each array has a value for each of `others`.
        shared_count = shared_by_submission[others]
        agreeing_count, agreement_evidence = self._tally_agreements(rows, others)
        evidence = agreement_evidence + disagreement_evidence() * (shared_count - agreeing_count)
        smaller_size = np.minimum(game_counts[others], game_counts[new_index])
        larger_size = np.maximum(game_counts[others], game_counts[new_index])
        both_dated, dates_fit = self._compare_dates(new_index, others)
        names_fit = self._compare_names(new_index, others)

        is_rival = 100 * shared_count >= setting("repeats", "shared_percent") * smaller_size
        is_this_month = others < self._submissions.this_month_count
        rival_count = max(int(is_rival.sum()), 1)
        new_rival_count = int((is_rival & is_this_month).sum())
        lookalike_count = int((is_rival & dates_fit & names_fit).sum())

        # The count is rough, so it may fall short of the odds for asking by one differing result.
        threshold = log_odds_setting("ask_odds") + np.log(rival_count) + disagreement_evidence()
        is_worth_comparing = evidence >= threshold
        may_be_part = 2 * smaller_size <= larger_size
        is_worth_comparing |= (may_be_part | dates_fit) & (evidence > 0)
        # Those of the same days may be one event by their names or numbers, whatever their results.
        has_few_rivals = rival_count <= _ALWAYS_COMPARED
        is_worth_comparing |= both_dated & dates_fit & (names_fit | has_few_rivals)
        is_worth_comparing[np.argsort(-agreement_evidence, kind="stable")[:_ALWAYS_COMPARED]] = True

        candidates = others[is_worth_comparing]
        likeliest_first = np.lexsort((self._ranks[candidates], -evidence[is_worth_comparing]))
        for old_index in candidates[likeliest_first][:_MOST_COMPARISONS].tolist():
            yield RepeatCandidate(old_index, rival_count, new_rival_count, lookalike_count)

    def _tally_agreements(self, rows: Array, others: Array) -> tuple[Array, Array]:
        """Returns how many of these rows' results each of `others` has, and their evidence."""
        submission_count = len(self._submissions.game_counts)
        agreeing_submissions, count_by_row = self._result_index.look_up(rows)
        weights = np.repeat(self._agreement_evidence[rows], count_by_row)
        counts = np.bincount(agreeing_submissions, minlength=submission_count)
        evidence = np.bincount(agreeing_submissions, weights=weights, minlength=submission_count)
        return counts[others], evidence[others]

    def _compare_dates(self, new_index: int, others: Array) -> tuple[Array, Array]:
        """Says for each of `others` whether both have dates, and whether the dates fit.

        They fit if they overlap, or if either submission has none.
        """
        starts = self._start_days
        ends = self._end_days
        both_dated = (starts[others] > 0) & (starts[new_index] > 0)
        dates_overlap = (starts[others] <= ends[new_index]) & (starts[new_index] <= ends[others])
        return both_dated, ~both_dated | dates_overlap

    def _compare_names(self, new_index: int, others: Array) -> Array:
        """Says for each of `others` whether the two have the same name, or either has none."""
        has_same_name = self._name_codes[others] == self._name_codes[new_index]
        names_fit: Array = has_same_name | self._is_unnamed[others] | self._is_unnamed[new_index]
        return names_fit
