"""Means of games with 95% intervals, which allow for games that share a player.

A player who is under-rated is so in all their games, and so is their part in each opponent's
result. So the variance adds up the covariances of every two games that have a player in common.
That is the dyadic estimator of Fafchamps and Gubert (2007).
"""

import math
from statistics import NormalDist

import numpy as np

from processor.model.arrays import Array, group_rows
from processor.model.committee.health import Estimate, Verdict
from processor.resources import setting

_NORMAL_QUANTILE = NormalDist().inv_cdf(0.975)
_LEAST_DEGREES_OF_FREEDOM = 2


def estimate_mean(
    values: Array,
    players: Array,
    opponents: Array,
    *,
    tolerance: float,
    least_count: int | None = None,
    least_variance: float = 0,
) -> Estimate:
    """Returns the values' mean. For a value that is of one player alone, they are the opponent.

    A mean is fair if its interval has 0 and lies within `tolerance` of it. `least_variance` is what
    chance alone gives the values' sum, however alike they happen to be.
    """
    count = len(values)
    if not count:
        return Estimate(0, math.nan, math.nan, math.nan, Verdict.TOO_FEW)
    mean = float(values.mean())
    margin = _margin(values - mean, players, opponents, least_variance)
    if count < (least_count or setting("health", "least_games")):
        verdict = Verdict.TOO_FEW
    elif abs(mean) > margin:
        verdict = Verdict.ABOVE if mean > 0 else Verdict.BELOW
    else:
        verdict = Verdict.FAIR if abs(mean) + margin <= tolerance else Verdict.TOO_FEW
    return Estimate(count, mean, mean - margin, mean + margin, verdict)


def _margin(residuals: Array, players: Array, opponents: Array, least_variance: float) -> float:
    """Returns half the interval's width, which is infinite if the players are too few."""
    count = len(residuals)
    is_game = players != opponents
    pairs, _ = group_rows(np.minimum(players, opponents), np.maximum(players, opponents))

    def sum_of_related_products(values: Array) -> float:
        """Multiplies every two values that share a player, and each by itself, and adds up."""
        by_player = np.bincount(
            np.concatenate([players, opponents[is_game]]),
            np.concatenate([values, values[is_game]]),
        )
        # Two games of one pair share both players, and have just been counted twice.
        by_pair = np.bincount(pairs[is_game], values[is_game])
        return float(by_player @ by_player - by_pair @ by_pair)

    related_share = sum_of_related_products(np.ones(count)) / count**2
    degrees_of_freedom = (2 if is_game.any() else 1) * (1 / related_share - 1)
    if degrees_of_freedom < _LEAST_DEGREES_OF_FREEDOM:
        return math.inf
    # Taking off the mean took that share of the variance with it.
    variance = sum_of_related_products(residuals) / (1 - related_share)
    # The estimate is noisy, so it may never promise more than independent games would.
    independent_variance = max(float(residuals @ residuals), least_variance)
    dependent_margin = _t_quantile(degrees_of_freedom) * math.sqrt(max(variance, 0))
    independent_margin = _t_quantile(count - 1) * math.sqrt(independent_variance)
    return max(dependent_margin, independent_margin) / count


def _t_quantile(degrees_of_freedom: float) -> float:
    """Returns Student's t for 97.5%, by the first terms of Abramowitz and Stegun's 26.7.5."""
    z = _NORMAL_QUANTILE
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return sum(term / degrees_of_freedom**power for power, term in enumerate(terms))
