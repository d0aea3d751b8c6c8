import pytest

from tests.resolve.test_events import GAME, listed
from tests.support.running import rate, warnings


@pytest.mark.parametrize(
    ("kind", "minutes", "rating", "fits"),
    [
        *(("blitz", 3, 1700, False), ("blitz", 4, 1700, True), ("blitz", 10, 1700, True), ("blitz", 11, 1700, False)),
        *(("rapid", 10, 1700, False), ("rapid", 11, 1700, True), ("rapid", 59, 1700, True), ("rapid", 60, 1700, False)),
        *(("standard", 59, 1799, False), ("standard", 60, 1799, True), ("standard", 89, 1800, False)),
        *(("standard", 90, 2399, True), ("standard", 119, 2400, False), ("standard", 120, 2400, True)),
    ],
)
def test_time_for_60_moves(kind, minutes, rating, fits):
    report = rate(GAME.assign(type=kind, time_control=f"{minutes} min"), listed(rating))
    assert (not any(code.startswith("time") for code in warnings(report)), len(report.tables["changes"])) == (fits, 2)


@pytest.mark.parametrize(
    ("end", "found"),
    [("2025-12-29", []), ("2025-12-30", ["ends-late"]), ("2025-10-01", []), ("2025-09-30", ["reported-late"])],
)
def test_the_calendar(end, found):
    assert [code for code in warnings(rate(GAME.assign(start=end), listed())) if "late" in code] == found
