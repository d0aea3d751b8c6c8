"""An event that breaks the regulations on time controls, dates or matches draws a warning."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import pandas as pd
import pytest

from tests.resolve.test_events import GAME, two_player_list
from tests.support import club, layouts
from tests.support.reference import Event, Game
from tests.support.running import problem_codes, rate


def problem_codes_for(event, time_control=""):
    """Rates an event among the club's players, and returns the codes of its problems."""
    header, *games = layouts.game_list(event, club.PLAYERS)
    rows = [[*header, "time_control"], *([*game, time_control] for game in games)]
    standard_list = club.rating_list()
    lists = pd.concat([standard_list, standard_list.assign(type=event.type)]).drop_duplicates()
    return problem_codes(rate(layouts.save_file(Path("event.csv"), rows), lists))


@pytest.mark.parametrize(
    ("rating_type", "minutes", "rating", "fits"),
    [
        ("blitz", 3, 1700, False),
        ("blitz", 4, 1700, True),
        ("blitz", 10, 1700, True),
        ("blitz", 11, 1700, False),
        ("rapid", 10, 1700, False),
        ("rapid", 11, 1700, True),
        ("rapid", 59, 1700, True),
        ("rapid", 60, 1700, False),
        ("standard", 59, 1799, False),
        ("standard", 60, 1799, True),
        ("standard", 89, 1800, False),
        ("standard", 90, 2399, True),
        ("standard", 119, 2400, False),
        ("standard", 120, 2400, True),
    ],
)
def test_an_unfit_time_for_60_moves_draws_a_warning_and_is_still_rated(
    rating_type, minutes, rating, fits
):
    report = rate(
        GAME.assign(type=rating_type, time_control=f"{minutes} min"), two_player_list(rating)
    )
    is_warned = any(code.startswith("time") for code in problem_codes(report))
    assert is_warned == (not fits)
    assert len(report.tables["changes"]) == 2


@pytest.mark.parametrize(
    ("day", "expected"),
    [
        ("2025-12-29", []),
        ("2025-12-30", ["ends-late"]),
        ("2025-10-01", []),
        ("2025-09-30", ["reported-late"]),
    ],
)
def test_an_event_that_ends_or_is_reported_late_draws_a_warning(day, expected):
    report = rate(GAME.assign(start=day), two_player_list())
    assert [code for code in problem_codes(report) if "late" in code] == expected


@pytest.mark.parametrize(
    ("rating_type", "time_control", "expected"),
    [
        ("standard", "29/5400+30:1800+30", ["first-control-short"]),
        ("standard", "30/5400+30:1800+30", []),
        ("standard", "20 moves in 60 min, then 60 min", ["first-control-short"]),
        ("blitz", "W300-B240", ["unequal-times"]),
        ("blitz", "W300+2-B300+2", []),
    ],
)
def test_a_short_first_control_or_unequal_times_draw_a_warning(rating_type, time_control, expected):
    event = replace(club.swiss_event(), type=rating_type)
    assert problem_codes_for(event, time_control) == expected


@pytest.mark.parametrize(
    ("rating_type", "rounds", "days", "is_warned"),
    [
        ("rapid", 15, 1, False),
        ("rapid", 16, 1, True),
        ("rapid", 30, 2, False),
        ("rapid", 31, 2, True),
        ("blitz", 30, 1, False),
        ("blitz", 31, 1, True),
    ],
)
def test_too_many_rounds_a_day_draw_a_warning(rating_type, rounds, days, is_warned):
    opponents = ["9902", "9903", "9904", "9905", "9906"]
    games = [Game(number, "9901", opponents[number % 5], "1-0") for number in range(1, rounds + 1)]
    event = Event("Long day", rating_type, date(2025, 12, 1), games, date(2025, 12, days))
    assert ("rounds-a-day" in problem_codes_for(event)) == is_warned


@pytest.mark.parametrize(
    ("scores", "is_warned"),
    [("1110", True), ("11=0", True), ("1101", False), ("1==1", False), ("0001", True)],
)
def test_a_match_that_goes_on_after_it_is_won_draws_a_warning(scores, is_warned):
    results_by_score = {"1": "1-0", "=": "1/2-1/2", "0": "0-1"}
    results = [results_by_score[score] for score in scores]
    games = [Game(number, "9901", "9902", result) for number, result in enumerate(results, 1)]
    event = Event("Match", "standard", date(2025, 12, 1), games)
    assert problem_codes_for(event) == (["match-decided"] if is_warned else [])


@pytest.mark.parametrize(
    ("time_control", "rounds", "end", "is_warned"),
    [
        ("90+30", 3, "2025-12-01", False),  # This is 12 hours, at 60 moves a game.
        ("91+30", 3, "2025-12-01", True),
        ("120+30", 5, "2025-12-01", True),
        ("120+30", 5, "2025-12-03", False),
        ("120+30", 5, "", False),  # Nothing says on which day it ended.
    ],
)
def test_too_many_hours_of_play_in_a_day_draw_a_warning(time_control, rounds, end, is_warned):
    games = pd.DataFrame({"round": range(1, rounds + 1), "white_id": "9901", "result": "1-0"})
    games["black_id"] = [str(9902 + number) for number in range(rounds)]
    games = games.assign(start="2025-12-01", end=end, time_control=time_control)
    assert ("hours-a-day" in problem_codes(rate(games, club.rating_list()))) == is_warned
