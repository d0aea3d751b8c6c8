"""The measures of health find a planted bias, and seldom find one in a fair pool."""

import json

import numpy as np
import openpyxl
import pytest
from selectolax.lexbor import LexborHTMLParser

from processor.report.committee.health import measure_health
from processor.report.committee.intervals import estimate_mean
from tests.committee.pools import SPAN, Pool, play
from tests.support import slow
from tests.support.publishing import publish
from tests.support.running import run_cli, write_file
from tests.web.site_client import Site

MEASURES = ("favourites", "juniors_against_adults", "newcomers", "drift")


def estimates(pool, count):
    """Returns each measure's estimates in so many pools of this kind."""
    rng = np.random.default_rng(24)
    results = [measure_health(pool.history(rng), SPAN, "standard") for _ in range(count)]
    return {name: [getattr(health, name).estimate for health in results] for name in MEASURES}


def share_covering_zero(estimates):
    return np.mean([estimate.low <= 0 <= estimate.high for estimate in estimates])


@pytest.mark.parametrize("pool", slow.after_the_first([Pool(players=100, games=600), Pool()]))
def test_the_intervals_cover_a_fair_pool_about_19_times_in_20(pool):
    for name, results in estimates(pool, 300).items():
        assert 0.92 <= share_covering_zero(results) <= 0.99, name


def test_they_still_do_when_each_player_is_misrated_one_way_or_the_other():
    """Then a player's games are far from independent, though juniors as such are rated fairly."""
    results = estimates(Pool(rating_error=100), 300)["juniors_against_adults"]
    assert 0.92 <= share_covering_zero(results) <= 0.99
    # No game's variance is over a quarter, so no interval for independent games is wider than this.
    assert np.mean([abs(each.mean) < 1.96 * 0.5 / each.count**0.5 for each in results]) < 0.9


@pytest.mark.parametrize(
    ("pool", "measure", "verdict"),
    [
        (Pool(junior_bias=60), "juniors_against_adults", "above"),
        (Pool(junior_bias=-60), "juniors_against_adults", "below"),
        (Pool(newcomer_bias=-120), "newcomers", "below"),
        (Pool(true_share_of_gaps=0.75), "favourites", "below"),
        (Pool(yearly_drift=-15), "drift", "below"),
        (Pool(), "favourites", "fair"),
        (Pool(players=30, games=60), "juniors_against_adults", "too-few"),
    ],
)
def test_what_was_planted_is_found(pool, measure, verdict):
    verdicts = [estimate.verdict for estimate in estimates(pool, 20)[measure]]
    assert verdicts.count(verdict) >= 18


def test_for_independent_values_the_interval_is_students():
    # The mean is 3, the variance is 2.5, and t for 4 degrees of freedom is 2.776.
    people = np.arange(5)
    estimate = estimate_mean(np.array([1.0, 2, 3, 4, 5]), people, people, tolerance=1)
    assert estimate.high - 3 == pytest.approx(2.776 * (2.5 / 5) ** 0.5, rel=0.005)


def test_one_players_many_games_prove_nothing_of_a_pool():
    estimate = estimate_mean(np.full(99, 0.3), np.zeros(99, int), np.arange(1, 100), tolerance=1)
    assert estimate.verdict == "too-few"


def test_a_small_club_is_told_that_it_has_too_few_games(club):
    assert run_cli("health", "club").stdout.count("There are too few games to tell") == 4
    health = json.loads(run_cli("health", "club", "--json").stdout)["standard"]
    assert health["newcomers"] == {
        "games": 0,
        "mean": None,
        "low": None,
        "high": None,
        "verdict": "too-few",
    }
    # Nergül won twice against adults, Umut drew and lost, and Selin lost and won.
    assert health["juniors_against_adults"]["games"] == 6
    # Eren ends where he began, and Ali is 10 down after a quarter of a year.
    assert health["drift"]["mean"] == -20


def publish_pool_of_under_rated_juniors():
    """Publishes three months in which 30 juniors are 200 points stronger than their ratings."""
    rng = np.random.default_rng(3)
    ratings = rng.integers(1600, 2000, 80)
    is_junior = np.arange(80) < 30
    rows = [
        f"{number},Player {number},{rating},{2012 if junior else 1980}"
        for number, (rating, junior) in enumerate(zip(ratings, is_junior, strict=True), 1)
    ]
    write_file("list.csv", "\n".join(["id,name,rating,birth_year", *rows]))
    write_file(
        "rules.toml", 'format = 2\nname = "Slow"\n[[k]]\nfrom = 1970-01-01\nsteps = [{k = 5}]'
    )
    options = ["--type", "standard", "--list", "2026-01=list.csv", "--rules", "rules.toml"]
    assert run_cli("init", "club", *options).exit_code == 0
    for month in (1, 2, 3):
        lines = ["event,start,round,white_id,black_id,result"]
        for round_number in range(1, 10):
            white, black = rng.permutation(80).reshape(2, 40)
            scores = play(rng, ratings + 200 * is_junior, white, black)
            lines += [
                f"Open {month},2026-0{month}-05,{round_number},{a + 1},{b + 1},{result}"
                for a, b, result in zip(
                    white, black, np.array(["0-1", "1/2-1/2", "1-0"])[scores], strict=True
                )
            ]
        write_file(f"club/2026-0{month + 1}/games.csv", "\n".join(lines))
    publish()


def form_values(page):
    """Returns what a browser would send of the page's text fields and drop-down lists."""
    form = LexborHTMLParser(page).css_first("main form")
    fields = [field for field in form.css("input") if field.attrs.get("type") != "checkbox"]
    choices = form.css("option[selected]")
    values = {field.attrs["name"]: field.attrs.get("value") or "" for field in fields}
    return values | {option.parent.attrs["name"]: option.attrs["value"] for option in choices}


def test_a_planted_bias_is_found_in_published_lists_and_a_higher_k_is_seen_to_help():
    publish_pool_of_under_rated_juniors()
    assert run_cli("health", "club", "-o", "health.xlsx").exit_code == 0
    sheet = openpyxl.load_workbook("health.xlsx")["Report"]
    assert "Juniors are under-rated against adults." in [row[0] for row in sheet.values]
    assert sheet._charts[0].series[0].errBars.plus.numRef.numCache.pt

    site = Site("club")
    for k, verdict in (
        (20, "Yes, the new rules"),
        (1, "No, the new rules"),
        (5, "the same scores"),
    ):
        page = site.get("rules", **form_values(site.get("rules")) | {"last_k": k})
        assert verdict in page
        assert "1080 games" in page
