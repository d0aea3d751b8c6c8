"""Random months under random rules equal those of a reference that was extended separately."""

import random
from datetime import date
from itertools import product
from pathlib import Path

import pytest
import tomli_w

import processor
from tests.engine.comparison import assert_month_equals_reference
from tests.support import invent, slow
from tests.support.custom_reference import CustomRulesFederation, first_day, k_from_steps
from tests.support.reference import TYPES, month_index

OPENING = month_index(2025, 10)
RATING_THRESHOLDS = (1450, 1500, 1800, 2000, 2300, 2400)
THRESHOLDS_BY_CONDITION = {
    "rating_under": RATING_THRESHOLDS,
    "rating_from": RATING_THRESHOLDS,
    "peak_under": RATING_THRESHOLDS,
    "peak_from": RATING_THRESHOLDS,
    "games_under": (6, 26, 30),
    "age_to": (12, 17, 18),
}


def is_every_step_reachable(steps):
    ratings = (1400, *RATING_THRESHOLDS)
    players = product(ratings, ratings, (0, 6, 26, 30), (12, 17, 18, 19))
    k_values = {
        k_from_steps(steps, rating, peak, games, age)
        for rating, peak, games, age in players
        if rating <= peak
    }
    return len(k_values) == len(steps)


def random_k_steps(rng):
    """Returns steps that each have a different K, drawing again until some player fits each."""
    while True:
        steps = []
        for index in range(rng.randint(0, 4)):
            step = {"k": 11 + 4 * index}
            for condition in rng.sample(list(THRESHOLDS_BY_CONDITION), rng.randint(1, 2)):
                step[condition] = rng.choice(THRESHOLDS_BY_CONDITION[condition])
            steps.append(step)
        steps.append({"k": 32})
        if is_every_step_reachable(steps):
            return steps


def random_settings(rng, section):
    """Returns values for most of the keys in one section of a rules file."""
    choices_by_section = {
        "floor": {"rating": (1000, 1390, 1400), "below": ("drop", "hold")},
        "gap_cap": {"gap": (200, 350, 800), "exempt_from": (0, 2000)},
        "k": {"period_limit": (0, 300), "steps": (random_k_steps(rng), random_k_steps(rng))},
        "first_rating": {
            "method": ("dp", "linear", "linear", "half-points", "half-points", "start"),
            "games": (1, 3, 7),
            "draws": (0, 1),
            "draw_rating": (1500,),
            "maximum": (1900, 2600),
            "periods": (2,),
        },
        "standard_start": {"applies": (False,)},
    }
    settings = {}
    for key, choices in choices_by_section[section].items():
        if rng.random() < 0.8:
            settings[key] = rng.choice(choices)
    if settings.get("method") == "start":
        settings["rating"] = rng.choice((1400, 1500, 2000))
    return settings


def random_blocks(rng):
    """Returns the dated blocks of a rules file, by section."""
    blocks_by_section = {}
    # The floor may fall, and be raised again only to what the opening lists had.
    for section in ("floor", "gap_cap", "k", "first_rating", "standard_start"):
        days = (date(2020, 1, 1), first_day(OPENING + rng.randint(1, 3)))
        blocks = [{"from": day} for day in days if rng.random() < 0.7]
        for block in blocks:
            if rng.random() < 0.2:
                block["types"] = rng.sample(TYPES, 2)
        blocks_by_section[section] = [block | random_settings(rng, section) for block in blocks]
    return blocks_by_section


@pytest.mark.parametrize("seed", slow.seeds(24, quick=3))
def test_three_months_equal_the_reference(seed):
    rng = random.Random(seed)
    federation = invent.random_federation(rng, rng.randint(8, 20), OPENING)
    reference = CustomRulesFederation(**vars(federation), blocks=random_blocks(rng))
    Path("rules.toml").write_text(tomli_w.dumps({"format": 2} | reference.blocks), encoding="utf-8")
    lists = {invent.format_month(OPENING): invent.list_table(reference, OPENING)}
    options = {"rules": "rules.toml"}
    for period in range(OPENING + 1, OPENING + 4):
        events = invent.random_events(rng, list(reference.birth_years), period, 6)
        decisions = invent.decisions_table(events)
        report = processor.rate(invent.games_table(events), lists, decisions=decisions, **options)
        reference.rate(period, events)
        assert_month_equals_reference(report.tables, reference, period)

        # The next month takes both its lists and its rules from this report.
        lists = Path(report.period)
        options = {}
        report.write(csv=lists)
