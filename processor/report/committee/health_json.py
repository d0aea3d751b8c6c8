"""A pool's health as `health --json` prints it. The keys are released: only add to them."""

import math
from typing import Any

from processor.model.committee.health import Drift, Estimate, PoolHealth, Surplus

_DECIMALS = 6


def health_json(health: PoolHealth) -> dict[str, Any]:
    bands = [
        {"gap_from": band.least_gap, "gap_to": band.most_gap, **_surplus_json(band.surplus)}
        for band in health.gap_bands
    ]
    return {
        "favourites": _surplus_json(health.favourites) | {"bands": bands},
        "juniors_against_adults": _surplus_json(health.juniors_against_adults),
        "newcomers": _surplus_json(health.newcomers),
        "drift": _drift_json(health.drift),
    }


def _surplus_json(surplus: Surplus) -> dict[str, Any]:
    return {"games": surplus.estimate.count, **_estimate_json(surplus.estimate)}


def _drift_json(drift: Drift) -> dict[str, Any]:
    return {"games": drift.games, **_estimate_json(drift.estimate), "players": drift.players}


def _estimate_json(estimate: Estimate) -> dict[str, Any]:
    figures = {"mean": estimate.mean, "low": estimate.low, "high": estimate.high}
    rounded_figures = {
        name: round(figure, _DECIMALS) if math.isfinite(figure) else None
        for name, figure in figures.items()
    }
    return {**rounded_figures, "verdict": estimate.verdict.value}
