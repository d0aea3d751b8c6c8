"""Measures whether a pool's ratings are sound. docs/committee.md defines each measure."""

import math
from dataclasses import replace

import numpy as np

from processor.model.arrays import Array, mask_of_rows, ranks_within_groups
from processor.model.codes import DRAW, HUNDREDTHS_PER_POINT, RATING_TYPES, WIN
from processor.model.committee.health import Distribution, Drift, GapBand, PoolHealth, Surplus
from processor.model.committee.history import History, NewRatings, PlayedSides
from processor.model.committee.requests import Span
from processor.model.months import MONTHS_PER_YEAR, Month, year_of
from processor.report.committee.intervals import estimate_mean
from processor.resources import setting


def drift_years(span: Span) -> list[Span]:
    """Returns the span's whole years, counted back from its end, or else the span itself."""
    last_year = Span(span.last.plus(1 - MONTHS_PER_YEAR), span.last)
    year_count = len(span.months) // MONTHS_PER_YEAR
    years = [last_year.earlier_by(MONTHS_PER_YEAR * back) for back in reversed(range(year_count))]
    return years or [span]


def lists_for_health(span: Span) -> set[Month]:
    """Returns the lists whose ratings the history must have."""
    spans = [span, *drift_years(span)]
    return {month for first, last in spans for month in (first.previous, last)}


def measure_health(history: History, span: Span, rating_type: str) -> PoolHealth:
    """The history begins at the first list, since a newcomer's games are counted from there."""
    type_index = RATING_TYPES.index(rating_type)
    all_sides = history.sides.rows(history.sides.is_counted & (history.sides.type == type_index))
    new_ratings = history.new_ratings.rows(history.new_ratings.type == type_index)
    is_in_span = all_sides.period >= span.first
    sides = all_sides.rows(is_in_span)
    is_newcomer = _mark_newcomers_games(all_sides, new_ratings, len(history.people))[is_in_span]

    birth_years = history.people.birth_year
    years = year_of(sides.period)
    is_junior = _is_junior(birth_years[sides.player], years)
    is_against_adult = _is_adult(birth_years[sides.opponent], years)
    favourites = sides.rows(sides.rating > sides.opponent_rating)

    ratings_by_list = {
        month: np.where(history.people.is_listed, ratings[type_index], 0)
        for month, ratings in history.ratings_by_list.items()
    }

    def drift_over(spans: list[Span]) -> Drift:
        return _measure_drift(spans, sides, ratings_by_list, birth_years)

    return PoolHealth(
        favourites=_measure_surplus(favourites),
        gap_bands=_measure_gap_bands(favourites),
        juniors_against_adults=_measure_surplus(sides.rows(is_junior & is_against_adult)),
        newcomers=_measure_surplus(sides.rows(is_newcomer)),
        drift=drift_over(drift_years(span)),
        drift_by_year=[drift_over([year]) for year in drift_years(span)],
        old_distribution=_count_ratings(ratings_by_list[span.first.previous]),
        new_distribution=_count_ratings(ratings_by_list[span.last]),
        players_without_age=int((birth_years[np.unique(sides.player)] == 0).sum()),
    )


def _is_junior(birth_years: Array, years: Array | int) -> Array:
    is_junior: Array = (birth_years > 0) & (years - birth_years <= setting("health", "junior_age"))
    return is_junior


def _is_adult(birth_years: Array, years: Array | int) -> Array:
    is_adult: Array = (birth_years > 0) & ~_is_junior(birth_years, years)
    return is_adult


def _mark_newcomers_games(sides: PlayedSides, new_ratings: NewRatings, person_count: int) -> Array:
    """Marks each player's first games after a first rating. One who lost it may get another."""
    rated_on = np.zeros(person_count, int)
    rated_since = np.zeros(len(sides), int)
    for period in np.unique(np.concatenate([sides.period, new_ratings.period])):
        is_new = new_ratings.period == period
        # A starting rating comes before its list's games, and any other first rating after them.
        rated_on[new_ratings.player[is_new & (new_ratings.games == 0)]] = period
        rated_since[sides.period == period] = rated_on[sides.player[sides.period == period]]
        rated_on[new_ratings.player[is_new]] = period
    earlier_games = ranks_within_groups(sides.player, rated_since)
    is_newcomer: Array = (rated_since > 0) & (earlier_games < setting("health", "newcomer_games"))
    return is_newcomer


def _measure_surplus(sides: PlayedSides) -> Surplus:
    expected = sides.expected / HUNDREDTHS_PER_POINT
    # A game's score varies by E × (1 − E), and each draw takes a quarter off that.
    chance_variance = expected @ (1 - expected) - (sides.score == DRAW).sum() / 4
    estimate = estimate_mean(
        sides.score / WIN - expected,
        sides.player,
        sides.opponent,
        tolerance=setting("health", "fair_hundredths") / HUNDREDTHS_PER_POINT,
        least_variance=float(chance_variance),
    )
    # No surplus is more than a whole point, however few the games.
    low, high = np.clip([estimate.low, estimate.high], -1, 1).tolist()
    mean_expected = float(expected.mean()) if len(sides) else math.nan
    return Surplus(replace(estimate, low=low, high=high), mean_expected)


def _measure_gap_bands(favourites: PlayedSides) -> list[GapBand]:
    width = setting("health", "gap_band")
    last_band = setting("health", "widest_gap") // width
    bands = np.minimum((favourites.rating - favourites.opponent_rating) // width, last_band)
    return [
        GapBand(
            least_gap=max(band * width, 1),
            most_gap=(band + 1) * width - 1 if band < last_band else None,
            surplus=_measure_surplus(favourites.rows(bands == band)),
        )
        for band in range(bands.max(initial=-1) + 1)
    ]


def _measure_drift(
    years: list[Span], sides: PlayedSides, ratings_by_list: dict[Month, Array], birth_years: Array
) -> Drift:
    changes = []
    players_by_year = []
    game_count = 0
    for year in years:
        old_ratings = ratings_by_list[year.first.previous]
        new_ratings = ratings_by_list[year.last]
        active_players = sides.player[(sides.period >= year.first) & (sides.period <= year.last)]
        has_stayed = mask_of_rows(active_players, len(birth_years))
        has_stayed &= (old_ratings > 0) & (new_ratings > 0)
        has_stayed &= _is_adult(birth_years, year.first.year)
        changes.append((new_ratings - old_ratings)[has_stayed] * MONTHS_PER_YEAR / len(year.months))
        players_by_year.append(np.flatnonzero(has_stayed))
        game_count += int(has_stayed[active_players].sum())
    players = np.concatenate(players_by_year)
    estimate = estimate_mean(
        np.concatenate(changes),
        players,
        players,
        tolerance=setting("health", "steady_points"),
        least_count=setting("health", "least_players"),
    )
    measured_years = [year for year, rows in zip(years, players_by_year, strict=True) if len(rows)]
    measured_years = measured_years or years
    span = Span(measured_years[0].first, measured_years[-1].last)
    return Drift(span, estimate, players=len(np.unique(players)), games=game_count)


def _count_ratings(ratings: Array) -> Distribution:
    ratings = ratings[ratings > 0]
    if not len(ratings):
        return Distribution({}, ())
    width = setting("charts", "rating_band")
    bands, counts = np.unique(ratings // width * width, return_counts=True)
    quartiles = np.percentile(ratings, [25, 50, 75], method="lower")
    count_by_band = dict(zip(bands.tolist(), counts.tolist(), strict=True))
    return Distribution(count_by_band, tuple(quartiles.tolist()))
