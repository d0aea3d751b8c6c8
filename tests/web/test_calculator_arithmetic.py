"""The site's calculator gives what the engine gives, on invented rules and games."""

import json
from collections import Counter
from random import Random

from processor.model.codes import RATING_TYPES
from processor.model.months import Month
from processor.rules.files import fide_rules
from processor.writers.site.bundles import ASSETS_FOLDER
from processor.writers.site.calculator import calculator_rules
from tests.web.calculator_cases import METHODS, CaseMaker, invent_rules, rate_by_engine

CASES_PER_TYPE = 120
INVENTED_RULES = 16
# FIDE's rules changed on the lists after the first two, and the last is followed by a new year.
FIDE_MONTHS = ("2024-11", "2025-09", "2025-10", "2025-12")

# This forecasts each case twice: knowing all about the player, and knowing only rating and K.
FORECAST_CASES = """(text) => {
  const { rules, cases } = JSON.parse(text);

  function playerOf({ rating, standard_rating }, ages, ...facts) {
    const ratings = {};
    if (standard_rating) ratings.standard = [standard_rating];
    if (rating) ratings[rules.type] = [rating, ...facts];
    return { ages, ratings, pending: {} };
  }

  function forecast(given, player) {
    if (given.pending.length || given.had_zero) player.pending[rules.type] = given.pending;
    const events = given.events.map((event) => ({
      ...event,
      games: event.games.map((game) => ({
        opponent: ratingInForce(rules, playerOf(game), null).rating,
        score: game.score,
      })),
    }));
    return forecastRating(rules, player, { rating: null, k: given.typed_k }, events);
  }

  return JSON.stringify(cases.map((given) => {
    const { age, k, total_games, peak } = given;
    const known = forecast(given, playerOf(given, [age, age], k, total_games, peak));
    const unknown = forecast(given, playerOf(given, [0, Infinity], k));
    const outcome = {
      rating: known.rating,
      k: known.newKs.length > 1 ? known.newKs : known.newKs[0] ?? 0,
      games: known.games.map((game) => [game.status, game.change ?? 0]),
    };
    if (!known.start.rating && known.counted.length) {
      outcome.first = [known.counted.length, known.performance, known.estimate, known.needed];
    }
    const met = {
      [`from-${known.start.source}`]: true,
      "k-limited": known.k < known.start.k,
      "half-up": known.exact % 100 === 50,
      "half-down": known.exact % 100 === -50,
      [rules.floor.below]: known.reached < rules.floor.rating,
      "at-floor": known.reached === rules.floor.rating,
      "first-at-floor": known.estimate === rules.floor.rating && known.rating,
      expired: known.expired,
      maximum: known.rating && known.estimate < known.performance,
      "too-low": known.needed === 0 && known.estimate < rules.floor.rating,
      "no-new-game": known.needed === 0 && known.estimate >= rules.floor.rating && !known.rating,
      [rules.first_rating.method]: known.rating && !known.start.rating,
    };
    // Where the player's K is one that their career gives, it hints at that career.
    const career = { rating: given.rating, peak, games: total_games, age };
    const isExplained = given.rating && kFromSteps(rules.latest_steps, career) === k;
    const possibleKs = isExplained && known.rating ? unknown.newKs : null;
    return { outcome, possibleKs, met: Object.keys(met).filter((name) => met[name]) };
  }));
}"""

EVERY_TURN = {
    *("from-list", "from-standard", "from-start", "from-none"),
    *("counted", "pending", "disregarded", "unrated-opponent", "both-unrated", "rating-gap"),
    *("not-rated", "k-limited", "half-up", "half-down", "drop", "hold", "at-floor"),
    "first-at-floor",
    *("expired", "maximum", "too-low", "no-new-game", "dp", "linear", "half-points"),
}


def rules_and_months(random):
    for month in FIDE_MONTHS:
        yield fide_rules(), Month.parse(month)
    for number in range(INVENTED_RULES):
        latest = Month.parse(random.choice(["2025-12", "2026-04"]))
        yield invent_rules(random, latest, METHODS[number % len(METHODS)]), latest


def test_the_calculator_equals_the_engine(page):
    page.add_script_tag(path=ASSETS_FOLDER / "site" / "calculator_arithmetic.js")
    random = Random(23)
    turns = Counter()
    for rules, latest in rules_and_months(random):
        for rating_type in RATING_TYPES:
            maker = CaseMaker(random, rules, rating_type, latest)
            cases = [maker.invent() for _ in range(CASES_PER_TYPE)]
            given = {
                "rules": calculator_rules(rules, rating_type, latest),
                "cases": [vars(case) for case in cases],
            }
            forecasts = json.loads(page.evaluate(FORECAST_CASES, json.dumps(given)))
            expected_outcomes = rate_by_engine(cases, rules, rating_type, latest)
            for case, forecast, expected in zip(cases, forecasts, expected_outcomes, strict=True):
                assert forecast["outcome"] == expected, (case, given["rules"])
                if forecast["possibleKs"] is not None:
                    assert expected["k"] in forecast["possibleKs"], (case, given["rules"])
                turns.update([*forecast["met"], *(status for status, _ in expected["games"])])
    assert [turn for turn in EVERY_TURN if turns[turn] < 3] == []
