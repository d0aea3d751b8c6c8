import random
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import processor
from tests.support import invent
from tests.support.reference import month_index

# The periods in which each dated rule begins, a January, and a plain one.
PERIODS = st.sampled_from(
    [month_index(2025, 1), month_index(2025, 11), month_index(2026, 1), month_index(2026, 7)]
)


def generated(seed, period, count):
    rng = random.Random(seed)
    made = invent.random_federation(rng, rng.randint(4, 16), period - 1, earlier=3)
    lists = {invent.format_month(m): invent.list_table(made, m) for m in made.lists["standard"]}
    return made, lists, invent.random_events(rng, list(made.born), period, count, lateness=4)


@settings(max_examples=60)
@given(st.integers(0, 10**6), PERIODS, st.integers(1, 8))
def test_a_period_equals_the_reference(seed, period, count):
    made, lists, events = generated(seed, period, count)
    tables = processor.rate(
        invent.games_table(events), lists, decisions=invent.decisions_table(events)
    ).tables
    made.rate(period, events)

    assert invent.list_rows_by_player(tables["list"]) == made.published(period)
    assert invent.pending_by_player(tables["pending"]) == made.waiting()
    changes = {
        (c["type"], c["id"]): (c["games"], c["change_exact"])
        for c in tables["changes"].to_dict("records")
    }
    assert changes == {key: (games, float(exact)) for key, (games, exact) in made.changes.items()}
    statuses = tables["games"]["status"].replace("disregarded", "pending")
    assert Counter(statuses[~statuses.isin(["forfeit", "unfinished"])]) == Counter(made.statuses)


@settings(max_examples=12)
@given(st.integers(0, 10**6), PERIODS)
def test_the_order_of_files_and_rows_changes_nothing(seed, period):
    _, lists, events = generated(seed, period, 6)
    decisions = invent.decisions_table(events)
    one = processor.rate(invent.games_table(events), lists, decisions=decisions).tables
    files = [
        invent.games_table([event]).sample(frac=1, random_state=seed) for event in reversed(events)
    ]
    shuffled = {
        name: table.sample(frac=1, random_state=seed) for name, table in reversed(lists.items())
    }
    other = processor.rate(files, shuffled, decisions=decisions).tables

    for name in ("list", "changes", "first_ratings", "pending", "games"):
        same = [
            tables[name].drop(columns=["file", "cell"], errors="ignore") for tables in (one, other)
        ]
        pd.testing.assert_frame_equal(*same)


@pytest.mark.parametrize("stored", ["workbook", "csv"])
def test_thirty_months_through_our_own_reports(stored, tmp_path):
    rng, opening = random.Random(4), month_index(2024, 6)
    made = invent.random_federation(rng, 60, opening)
    lists = {invent.format_month(opening): invent.list_table(made, opening)}
    players, seen, dropped = list(made.born), Counter(), set()
    for period in range(opening + 1, opening + 31):
        # Twenty players give up early, so that they go inactive and their pending games expire.
        events = invent.random_events(
            rng, players if period < opening + 4 else players[20:], period, 7, lateness=5
        )
        before, waiting = made.published(period - 1), made.waiting()
        games, decisions = invent.games_table(events), invent.decisions_table(events)
        report = processor.rate(games, lists, decisions=decisions, lang=("en", "tr")[period % 2])
        made.rate(period, events)

        after = made.published(period)
        assert invent.list_rows_by_player(report.tables["list"]) == after, report.period
        assert invent.pending_by_player(report.tables["pending"]) == made.waiting(), report.period
        lists = tmp_path / f"{report.period}.{'xlsx' if stored == 'workbook' else 'd'}"
        report.write(**{stored: lists})

        dropped |= before.keys() - after.keys()
        seen["returned"] += len(dropped & after.keys() - before.keys())
        seen["expired"] += len(waiting.keys() - made.waiting().keys() - after.keys())
        seen["aged"] += sum(
            before[key][1] > own[1] and not own[2] for key, own in after.items() if key in before
        )
        seen["inactive"] += sum(own[5] for own in after.values())
        seen["late"] += sum(
            month_index(event.start.year, event.start.month) < period - 1 for event in events
        )
    assert min(seen.values()) > 0, seen
