"""Compares a month that the program rated with the same month as the reference rated it."""

from collections import Counter

from tests.support import invent


def assert_month_equals_reference(tables, reference, period):
    assert invent.list_rows_by_player(tables["list"]) == reference.list_rows(period)
    assert invent.pending_by_player(tables["pending"]) == reference.pending_totals()

    changes = {
        (row["type"], row["id"]): (row["games"], row["change_exact"])
        for row in tables["changes"].to_dict("records")
    }
    expected = {key: (games, float(change)) for key, (games, change) in reference.changes.items()}
    assert changes == expected

    # The reference calls a disregarded game pending, and skips forfeits and unfinished games.
    statuses = tables["games"]["status"].replace("disregarded", "pending")
    is_skipped = statuses.isin(["forfeit", "unfinished"])
    assert Counter(statuses[~is_skipped]) == Counter(reference.statuses)
