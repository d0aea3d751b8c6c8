"""Lays out a pool's health, with a chart and a plain sentence for each measure."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from processor.model.committee.document import (
    Chart,
    Document,
    Label,
    Listing,
    Part,
    Section,
    Series,
)
from processor.model.committee.health import (
    Distribution,
    Estimate,
    GapBand,
    PoolHealth,
    Surplus,
    Verdict,
)
from processor.model.committee.requests import Span
from processor.model.committee.tables import MeasuresTable
from processor.model.phrase import Phrase, phrase, type_phrase
from processor.resources import setting

_PERCENT = 100
_BAND_COLUMNS = (
    MeasuresTable.measure,
    MeasuresTable.verdict,
    MeasuresTable.games,
    MeasuresTable.score,
    MeasuresTable.expected,
    MeasuresTable.low,
    MeasuresTable.high,
)


def health_document(health_by_type: dict[str, PoolHealth], span: Span) -> Document:
    played = {key: health for key, health in health_by_type.items() if _has_games(health)}
    sentences = [phrase("health.lead")]
    sentences.append(phrase("health.intervals" if played else "committee.no_games"))
    tables = [_measures_table(rating_type, _measures(each)) for rating_type, each in played.items()]
    return Document(
        title=phrase("health.title", lists=span.words),
        file_stem=f"health-{span.first}-to-{span.last}",
        sentences=sentences,
        parts=[
            Part(type_phrase(rating_type), list(_sections(health, span)))
            for rating_type, health in played.items()
        ],
        tables=[MeasuresTable.concat(tables)],
    )


def _has_games(health: PoolHealth) -> bool:
    surpluses = (health.favourites, health.juniors_against_adults, health.newcomers)
    return any(surplus.estimate.count for surplus in surpluses)


def _gap_label(band: GapBand) -> str:
    return f"{band.least_gap}–{band.most_gap}" if band.most_gap else f"{band.least_gap}+"


def _band_measures(health: PoolHealth) -> dict[Label, Surplus]:
    return {
        _gap_label(band): band.surplus for band in health.gap_bands if band.surplus.estimate.count
    }


def _measures(health: PoolHealth) -> list[tuple[Label, Surplus]]:
    return [
        (phrase("health.favourites"), health.favourites),
        *((phrase("health.gap", gap=gap), each) for gap, each in _band_measures(health).items()),
        (phrase("health.juniors"), health.juniors_against_adults),
        (phrase("health.newcomers"), health.newcomers),
    ]


def _measures_table(rating_type: str, measures: Sequence[tuple[Label, Surplus]]) -> MeasuresTable:
    rows = [
        {
            MeasuresTable.type: rating_type,
            MeasuresTable.measure: label,
            MeasuresTable.verdict: surplus.estimate.verdict.value,
            MeasuresTable.games: surplus.estimate.count,
            MeasuresTable.score: _PERCENT * surplus.score,
            MeasuresTable.expected: _PERCENT * surplus.expected,
            MeasuresTable.surplus: _PERCENT * surplus.estimate.mean,
            MeasuresTable.low: _score_interval(surplus)[0],
            MeasuresTable.high: _score_interval(surplus)[1],
        }
        for label, surplus in measures
    ]
    return MeasuresTable.from_rows(rows)


def _sections(health: PoolHealth, span: Span) -> Iterator[Section]:
    bands = _band_measures(health)
    labelled_bands = [(phrase("health.gap", gap=gap), each) for gap, each in bands.items()]
    all_gaps = (phrase("health.all_gaps"), health.favourites)
    yield replace(
        _surplus_section("favourites", health.favourites),
        charts=_chart_surpluses(phrase("health.chart_gaps"), [all_gaps, *bands.items()]),
        listing=Listing(_measures_table("", labelled_bands), _BAND_COLUMNS) if bands else None,
    )
    juniors = _surplus_section("juniors", health.juniors_against_adults)
    if health.players_without_age:
        juniors.sentences.append(phrase("health.without_age", count=health.players_without_age))
    yield juniors
    yield _surplus_section("newcomers", health.newcomers)
    yield _drift_section(health)
    yield _distribution_section(health, span)


def _surplus_section(measure: str, surplus: Surplus) -> Section:
    heading = phrase(f"health.{measure}")
    charts = _chart_surpluses(phrase("health.chart_surplus"), [(heading, surplus)])
    return Section(heading, _tell_surplus(measure, surplus), charts, begins_with_verdict=True)


def _tenths(number: float) -> Decimal:
    return Decimal(f"{number:.1f}") + 0  # Adding turns -0.0 into 0.0.


def _tell_verdict(measure: str, estimate: Estimate, has_interval: bool) -> Phrase:
    if estimate.verdict is not Verdict.TOO_FEW:
        return phrase(f"health.{measure}_{estimate.verdict}")
    return phrase("health.unclear" if has_interval else "health.too_few")


def _tell_surplus(measure: str, surplus: Surplus) -> list[Phrase]:
    """Returns the verdict, and then the figures behind it."""
    estimate = surplus.estimate
    verdict = _tell_verdict(measure, estimate, _has_interval(estimate))
    limits = {
        "age": setting("health", "junior_age"),
        "first_games": setting("health", "newcomer_games"),
    }
    if not estimate.count:
        return [verdict, phrase(f"health.{measure}_none", **limits)]
    figures = phrase(
        f"health.{measure}_figures",
        games=estimate.count,
        score=_tenths(_PERCENT * surplus.score),
        expected=_tenths(_PERCENT * surplus.expected),
        **limits,
    )
    if not _has_interval(estimate):
        return [verdict, figures]
    low, high = map(_tenths, _score_interval(surplus))
    return [verdict, figures, phrase("health.interval", low=low, high=high)]


def _score_interval(surplus: Surplus) -> tuple[float, float]:
    """Returns the interval of the score, in per cent, or NaNs if it is not worth giving."""
    estimate = surplus.estimate
    if not _has_interval(estimate):
        return math.nan, math.nan
    low = max(surplus.expected + estimate.low, 0)
    high = min(surplus.expected + estimate.high, 1)
    return _PERCENT * low, _PERCENT * high


def _has_interval(estimate: Estimate) -> bool:
    """Says whether a surplus has games enough, and players enough, to be worth drawing."""
    return estimate.count >= setting("health", "least_games") and estimate.high < 1


def _chart_surpluses(title: Phrase, measures: Sequence[tuple[Label, Surplus]]) -> list[Chart]:
    estimates = [(label, surplus.estimate) for label, surplus in measures]
    drawn = [(label, estimate) for label, estimate in estimates if _has_interval(estimate)]
    return _chart_estimates(title, phrase("column.surplus"), drawn, _PERCENT)


def _chart_estimates(
    title: Phrase, name: Phrase, estimates: Sequence[tuple[Label, Estimate]], scale: int
) -> list[Chart]:
    """Returns one chart of bars with their intervals, or none if there is nothing to draw."""
    if not estimates:
        return []
    series = Series(
        name,
        values=[round(scale * estimate.mean, 1) for _, estimate in estimates],
        lows=[round(scale * estimate.low, 1) for _, estimate in estimates],
        highs=[round(scale * estimate.high, 1) for _, estimate in estimates],
    )
    return [Chart(title, [label for label, _ in estimates], [series])]


def _is_drift_measured(estimate: Estimate) -> bool:
    return estimate.count >= setting("health", "least_players") and math.isfinite(estimate.high)


def _drift_section(health: PoolHealth) -> Section:
    drift = health.drift
    estimate = drift.estimate
    sentences = [_tell_verdict("drift", estimate, _is_drift_measured(estimate))]
    if _is_drift_measured(estimate):
        figures = {name: _tenths(getattr(estimate, name)) for name in ("mean", "low", "high")}
        lists = drift.span.words
        sentences.append(
            phrase("health.drift_figures", players=drift.players, lists=lists, **figures)
        )
    else:
        sentences.append(phrase("health.drift_few", players=drift.players))
    years = [
        (phrase("health.year_to", month=str(year.span.last)), year.estimate)
        for year in health.drift_by_year
        if _is_drift_measured(year.estimate)
    ]
    charts = _chart_estimates(phrase("health.chart_drift"), phrase("column.change"), years, 1)
    return Section(phrase("health.drift"), sentences, charts, begins_with_verdict=True)


def _distribution_section(health: PoolHealth, span: Span) -> Section:
    by_list: dict[Phrase, Distribution] = {}
    sentences = []
    for key, month, distribution in (
        ("health.distribution_figures", span.last, health.new_distribution),
        ("health.distribution_before", span.first, health.old_distribution),
    ):
        if distribution.players:
            low, median, high = distribution.quartiles
            details = {"players": distribution.players, "low": low, "median": median, "high": high}
            sentences.append(phrase(key, month=month, **details))
            by_list[phrase(f"{key}_label", month=month)] = distribution
    filled_bands = [band for each in by_list.values() for band in each.count_by_band]
    if not filled_bands:
        return Section(phrase("health.distribution"), [phrase("committee.nobody")])
    bands = range(min(filled_bands), max(filled_bands) + 1, setting("charts", "rating_band"))
    series = [
        Series(label, [distribution.count_by_band.get(band, 0) for band in bands])
        for label, distribution in by_list.items()
    ]
    chart = Chart(phrase("health.chart_distribution"), list(map(str, bands)), series)
    return Section(phrase("health.distribution"), sentences, [chart])
