from dataclasses import replace
from datetime import date
from pathlib import Path

import pandas as pd
import pytest

from tests.resolve.test_events import GAME, listed
from tests.support import club, layouts
from tests.support.reference import Event, Game
from tests.support.running import problem_codes, rate


@pytest.mark.parametrize(
    ("kind", "minutes", "rating", "fits"),
    [
        *(
            ("blitz", 3, 1700, False),
            ("blitz", 4, 1700, True),
            ("blitz", 10, 1700, True),
            ("blitz", 11, 1700, False),
        ),
        *(
            ("rapid", 10, 1700, False),
            ("rapid", 11, 1700, True),
            ("rapid", 59, 1700, True),
            ("rapid", 60, 1700, False),
        ),
        *(
            ("standard", 59, 1799, False),
            ("standard", 60, 1799, True),
            ("standard", 89, 1800, False),
        ),
        *(
            ("standard", 90, 2399, True),
            ("standard", 119, 2400, False),
            ("standard", 120, 2400, True),
        ),
    ],
)
def test_time_for_60_moves(kind, minutes, rating, fits):
    report = rate(GAME.assign(type=kind, time_control=f"{minutes} min"), listed(rating))
    assert (
        not any(code.startswith("time") for code in problem_codes(report)),
        len(report.tables["changes"]),
    ) == (fits, 2)


@pytest.mark.parametrize(
    ("end", "found"),
    [
        ("2025-12-29", []),
        ("2025-12-30", ["ends-late"]),
        ("2025-10-01", []),
        ("2025-09-30", ["reported-late"]),
    ],
)
def test_the_calendar(end, found):
    assert [
        code for code in problem_codes(rate(GAME.assign(start=end), listed())) if "late" in code
    ] == found


def warned(event, control="", kind="standard"):
    rows = layouts.game_list(event, club.PLAYERS)
    rows = [[*rows[0], "time_control"], *([*row, control] for row in rows[1:])]
    listed = pd.concat([club.rating_list(), club.rating_list().assign(type=kind)]).drop_duplicates()
    return problem_codes(rate(layouts.save_file(Path("event.csv"), rows), listed))


@pytest.mark.parametrize(
    ("kind", "control", "expected"),
    [
        ("standard", "29/5400+30:1800+30", ["first-control-short"]),
        ("standard", "30/5400+30:1800+30", []),
        ("standard", "20 moves in 60 min, then 60 min", ["first-control-short"]),
        ("blitz", "W300-B240", ["unequal-times"]),
        ("blitz", "W300+2-B300+2", []),
    ],
)
def test_periods_and_equal_times(kind, control, expected):
    assert warned(replace(club.swiss_event(), type=kind), control, kind) == expected


@pytest.mark.parametrize(
    ("kind", "rounds", "days", "is_warned"),
    [
        ("rapid", 15, 1, False),
        ("rapid", 16, 1, True),
        ("rapid", 30, 2, False),
        ("rapid", 31, 2, True),
        ("blitz", 30, 1, False),
        ("blitz", 31, 1, True),
    ],
)
def test_rounds_a_day(kind, rounds, days, is_warned):
    games = [Game(n, "9901", f"990{2 + n % 5}", "1-0") for n in range(1, rounds + 1)]
    event = Event("Long day", kind, date(2025, 12, 1), games, date(2025, 12, days))
    assert ("rounds-a-day" in warned(event, kind=kind)) == is_warned


@pytest.mark.parametrize(
    ("results", "is_warned"),
    [("1110", True), ("11=0", True), ("1101", False), ("1==1", False), ("0001", True)],
)
def test_a_match_that_goes_on_after_it_is_won(results, is_warned):
    written = {"1": "1-0", "=": "1/2-1/2", "0": "0-1"}
    games = [Game(n, "9901", "9902", written[sign]) for n, sign in enumerate(results, 1)]
    assert (
        warned(Event("Match", "standard", date(2025, 12, 1), games))
        == ["match-decided"] * is_warned
    )
