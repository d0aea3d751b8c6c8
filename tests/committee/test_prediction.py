"""Two sets of rules are compared on the games that count under both."""

import numpy as np
import pytest

from processor.model.report.tables import GamesTable
from processor.report.committee.prediction import PairedErrors, compare_predictions, pair_errors
from tests.committee.pools import expected_scores, play


def games_table(*rows):
    """Each row has the player, the opponent, the score, and the expected score if it is counted."""
    ids, opponent_ids, scores, expected = zip(*rows, strict=True)
    return GamesTable(
        type="standard",
        id=ids,
        opponent_id=opponent_ids,
        score=scores,
        expected=[np.nan if figure is None else figure for figure in expected],
        status=["pending" if figure is None else "counted" for figure in expected],
    )


def test_each_game_is_taken_once_and_only_if_it_counts_under_both():
    old_games = games_table(
        *[("a", "b", 1, 0.5), ("a", "b", 0, 0.5), ("b", "a", 0, 0.5), ("b", "a", 1, 0.5)],
        *[("z", "guest", 1, 0.4), ("guest", "z", 0, None)],
        *[("a", "new", 1, None), ("new", "a", 0, None)],
    )
    new_games = games_table(
        *[("a", "b", 1, 0.7), ("a", "b", 0, 0.7), ("b", "a", 0, 0.3), ("b", "a", 1, 0.3)],
        *[("z", "guest", 1, 0.6), ("guest", "z", 0, None)],
        *[("a", "new", 1, 0.9), ("new", "a", 0, 0.1)],
    )
    prediction = compare_predictions([pair_errors(old_games, new_games)])["standard"]
    assert prediction.difference.count == 3
    assert prediction.old_error == pytest.approx((0.25 + 0.25 + 0.36) / 3)
    assert prediction.new_error == pytest.approx((0.09 + 0.49 + 0.16) / 3)
    assert prediction.difference.verdict == "too-few"


def test_equally_good_rules_are_told_apart_about_once_in_20():
    rng = np.random.default_rng(24)
    is_covered = []
    for _ in range(300):
        strengths = rng.normal(1800, 180, 150)
        white, black = np.concatenate([rng.permutation(150).reshape(2, 75) for _ in range(20)], 1)
        scores = play(rng, strengths, white, black) / 2
        errors = [
            (scores - expected_scores(ratings[white] - ratings[black])) ** 2
            for ratings in strengths + rng.normal(0, 60, (2, 150))
        ]
        games = PairedErrors(
            type="standard", id=white, opponent_id=black, old_error=errors[0], new_error=errors[1]
        )
        difference = compare_predictions([games])["standard"].difference
        is_covered.append(difference.low <= 0 <= difference.high)
    assert 0.92 <= np.mean(is_covered) <= 0.99
