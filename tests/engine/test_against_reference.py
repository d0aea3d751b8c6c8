"""Random months under FIDE's rules come out as the slow reference implementation has them."""

import random
from collections import namedtuple

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import processor
from tests.engine.comparison import assert_month_equals_reference
from tests.support import invent, slow
from tests.support.reference import month_index

SEEDS = st.integers(0, 10**6)
# These are the periods in which each dated rule begins, a January, and an ordinary period.
PERIODS = st.sampled_from(
    [month_index(2025, 1), month_index(2025, 11), month_index(2026, 1), month_index(2026, 7)]
)

ListRow = namedtuple("ListRow", "rating k games total_games peak inactive")


def random_month(seed, period, event_count):
    """Returns a reference federation, its earlier lists by month, and the events to rate."""
    rng = random.Random(seed)
    reference = invent.random_federation(rng, rng.randint(4, 16), period - 1, earlier=3)
    lists = {
        invent.format_month(month): invent.list_table(reference, month)
        for month in reference.lists["standard"]
    }
    events = invent.random_events(rng, list(reference.birth_years), period, event_count, lateness=4)
    return reference, lists, events


def reference_list(reference, period):
    """Returns the rows of the reference's list, by rating type and ID."""
    return {key: ListRow(*row) for key, row in reference.list_rows(period).items()}


def check_a_period(seed, period, event_count):
    reference, lists, events = random_month(seed, period, event_count)
    decisions = invent.decisions_table(events)
    report = processor.rate(invent.games_table(events), lists, decisions=decisions)
    reference.rate(period, events)
    assert_month_equals_reference(report.tables, reference, period)


@pytest.mark.parametrize("count", [12, pytest.param(60, marks=slow.long_random_run)])
def test_a_period_equals_the_reference(count):
    settings(max_examples=count)(given(SEEDS, PERIODS, st.integers(1, 8))(check_a_period))()


def check_another_order(seed, period):
    def shuffle_rows(table):
        return table.sample(frac=1, random_state=seed)

    def drop_locations(table):
        return table.drop(columns=["file", "cell"], errors="ignore")

    _, lists, events = random_month(seed, period, event_count=6)
    decisions = invent.decisions_table(events)
    expected = processor.rate(invent.games_table(events), lists, decisions=decisions).tables
    shuffled_files = [shuffle_rows(invent.games_table([event])) for event in reversed(events)]
    shuffled_lists = {month: shuffle_rows(table) for month, table in reversed(lists.items())}
    tables = processor.rate(shuffled_files, shuffled_lists, decisions=decisions).tables

    for name in ("list", "changes", "first_ratings", "pending", "games"):
        pd.testing.assert_frame_equal(drop_locations(expected[name]), drop_locations(tables[name]))


@pytest.mark.parametrize("count", [3, pytest.param(12, marks=slow.long_random_run)])
def test_the_order_of_files_and_rows_changes_nothing(count):
    settings(max_examples=count)(given(SEEDS, PERIODS)(check_another_order))()


@slow.many_months
@pytest.mark.parametrize(("output", "extension"), [("workbook", "xlsx"), ("csv", "d")])
def test_thirty_months_chained_by_their_reports_equal_the_reference(output, extension, tmp_path):
    rng = random.Random(4)
    opening = month_index(2024, 6)
    reference = invent.random_federation(rng, 60, opening)
    lists = {invent.format_month(opening): invent.list_table(reference, opening)}
    players = list(reference.birth_years)
    dropped_players = set()
    cases = set()
    for period in range(opening + 1, opening + 31):
        # Twenty players give up early, so that they go inactive and their pending games expire.
        active_players = players if period < opening + 4 else players[20:]
        events = invent.random_events(rng, active_players, period, 7, lateness=5)
        old_list = reference_list(reference, period - 1)
        old_pending = reference.pending_totals()

        games = invent.games_table(events)
        decisions = invent.decisions_table(events)
        language = "tr" if period % 2 else "en"
        report = processor.rate(games, lists, decisions=decisions, lang=language)
        reference.rate(period, events)

        new_list = reference_list(reference, period)
        new_pending = reference.pending_totals()
        assert invent.list_rows_by_player(report.tables["list"]) == new_list, report.period
        assert invent.pending_by_player(report.tables["pending"]) == new_pending, report.period
        lists = tmp_path / f"{report.period}.{extension}"
        report.write(**{output: lists})

        # The test proves little unless each of these cases comes up in some month.
        dropped_players |= old_list.keys() - new_list.keys()
        if dropped_players & (new_list.keys() - old_list.keys()):
            cases.add("returned")
        if old_pending.keys() - new_pending.keys() - new_list.keys():
            cases.add("expired")
        for key, row in new_list.items():
            if key in old_list and row.k < old_list[key].k and not row.games:
                cases.add("aged")
            if row.inactive:
                cases.add("inactive")
        if any(month_index(event.start.year, event.start.month) < period - 1 for event in events):
            cases.add("late")
    assert cases == {"returned", "expired", "aged", "inactive", "late"}
