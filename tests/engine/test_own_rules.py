"""Generated months under generated rules, against a reference that was extended separately."""

import random
from collections import Counter
from datetime import date
from itertools import product
from pathlib import Path

import pytest
import tomli_w

import processor
from tests.support import invent
from tests.support.custom_reference import CustomRulesFederation, first_day, k_from_steps
from tests.support.reference import TYPES, month_index

OPENING = month_index(2025, 10)
THRESHOLDS = {
    **dict.fromkeys(
        ("rating_under", "rating_from", "peak_under", "peak_from"),
        (1450, 1500, 1800, 2000, 2300, 2400),
    ),
    "games_under": (6, 26, 30),
    "age_to": (12, 17, 18),
}


def steps(rng):
    """Drawn until someone fits each of them."""
    while True:
        drawn = [
            {"k": 11 + 4 * at}
            | {
                name: rng.choice(THRESHOLDS[name])
                for name in rng.sample(list(THRESHOLDS), rng.randint(1, 2))
            }
            for at in range(rng.randint(0, 4))
        ]
        drawn.append({"k": 32})
        ratings = (1400, *THRESHOLDS["rating_from"])
        players = product(ratings, ratings, (0, 6, 26, 30), (12, 17, 18, 19))
        if len({k_from_steps(drawn, *own) for own in players if own[0] <= own[1]}) == len(drawn):
            return drawn


def keys(rng, section):
    choices = {
        "floor": {"rating": (1000, 1390, 1400), "below": ("drop", "hold")},
        "gap_cap": {"gap": (200, 350, 800), "exempt_from": (0, 2000)},
        "k": {"period_limit": (0, 300), "steps": (steps(rng), steps(rng))},
        "first_rating": {
            "method": ("dp", "linear", "linear", "half-points", "half-points", "start"),
            "games": (1, 3, 7),
            "draws": (0, 1),
            "draw_rating": (1500,),
            "maximum": (1900, 2600),
            "periods": (2,),
        },
        "standard_start": {"applies": (False,)},
    }[section]
    drawn = {key: rng.choice(values) for key, values in choices.items() if rng.random() < 0.8}
    return drawn | (
        {"rating": rng.choice((1400, 1500, 2000))} if drawn.get("method") == "start" else {}
    )


def blocks(rng):
    found = {}
    for section in ("floor", "gap_cap", "k", "first_rating", "standard_start"):
        # The floor may fall, and be raised again only to what the opening lists had.
        days = [
            day
            for day in (date(2020, 1, 1), first_day(OPENING + rng.randint(1, 3)))
            if rng.random() < 0.7
        ]
        types = [{"types": rng.sample(TYPES, 2)} if rng.random() < 0.2 else {} for _ in days]
        found[section] = [
            {"from": day} | only | keys(rng, section) for day, only in zip(days, types, strict=True)
        ]
    return found


@pytest.mark.parametrize("seed", range(24))
def test_three_months_equal_the_reference(seed):
    rng = random.Random(seed)
    made = CustomRulesFederation(
        **vars(invent.random_federation(rng, rng.randint(8, 20), OPENING)), blocks=blocks(rng)
    )
    Path("rules.toml").write_text(tomli_w.dumps({"format": 2} | made.blocks), encoding="utf-8")
    lists, options = (
        {invent.format_month(OPENING): invent.list_table(made, OPENING)},
        {"rules": "rules.toml"},
    )
    for period in range(OPENING + 1, OPENING + 4):
        events = invent.random_events(rng, list(made.born), period, 6)
        report = processor.rate(
            invent.games_table(events), lists, decisions=invent.decisions_table(events), **options
        )
        made.rate(period, events)
        tables = report.tables
        assert invent.list_rows_by_player(tables["list"]) == made.published(period)
        assert invent.pending_by_player(tables["pending"]) == made.waiting()
        changes = {
            (c["type"], c["id"]): (c["games"], c["change_exact"])
            for c in tables["changes"].to_dict("records")
        }
        assert changes == {
            key: (games, float(exact)) for key, (games, exact) in made.changes.items()
        }
        statuses = tables["games"]["status"].replace("disregarded", "pending")
        assert Counter(statuses[~statuses.isin(["forfeit", "unfinished"])]) == Counter(
            made.statuses
        )
        lists, options = Path(report.period), {}
        report.write(csv=lists)
