"""A game is rated once, in whatever layout or month it is sent again."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from tests.support import club, layouts, slow
from tests.support.club import PLAYERS
from tests.support.layouts import save_file
from tests.support.running import (
    error_codes,
    parse_table,
    player_row,
    problem_codes,
    rate,
    rating_errors,
)
from tests.support.sharing import made_once

EVENT = club.swiss_event()
COPIES_BY_FILE_NAME = {
    "a.xlsx": layouts.chess_results(EVENT, PLAYERS, by_final_rank=True, turkish=True),
    "b.trf": layouts.trf(replace(EVENT, name="Tulip Cup 2025"), PLAYERS),
    "c.csv": layouts.game_list(EVENT, PLAYERS),
    # This copy has no name, date or colours.
    "d.csv": layouts.crosstable(EVENT, PLAYERS, "swiss-perfect")[4:],
}


def save_game_list(event, name="event.csv"):
    return save_file(Path(name), layouts.game_list(event, PLAYERS))


def save_trf_files(*events):
    return [
        save_file(Path(f"{index}.trf"), layouts.trf(event, PLAYERS))
        for index, event in enumerate(events)
    ]


def save_round_robin(event):
    return save_file(Path("a.xlsx"), layouts.round_robin(event, PLAYERS[:4]))


def event_with_first_game_changed(**changes):
    first_game, *other_games = EVENT.games
    return replace(EVENT, games=[replace(first_game, **changes), *other_games])


@made_once
def write_first_report():
    path = save_file(Path("first.xlsx"), layouts.pairings(EVENT, PLAYERS))
    rate(path, club.rating_list()).write("january.xlsx")


@pytest.fixture
def january():
    """Gives the path of a report in which `EVENT` was rated."""
    write_first_report()
    return "january.xlsx"


def test_copies_in_one_month_are_rated_once():
    copies = [save_file(Path(name), content) for name, content in COPIES_BY_FILE_NAME.items()]
    report = rate(copies, club.rating_list())
    assert club.ratings_by_id(report) == club.reference_ratings(EVENT)
    assert sorted(report.tables["events"]["status"]) == ["already-rated"] * 3 + ["rated"]


@pytest.mark.parametrize("name", slow.after_the_first(COPIES_BY_FILE_NAME))
def test_a_copy_in_a_later_month_is_not_rated_again(name, january):
    rate([], january, period=None).write("february.xlsx")
    copy = save_file(Path(name), COPIES_BY_FILE_NAME[name])
    march = rate(copy, "february.xlsx", period=None)
    assert club.ratings_by_id(march) == club.reference_ratings(EVENT)
    assert set(march.tables["games"]["status"]) == {"already-rated", "bye"}


def test_a_copy_of_a_game_list_that_has_no_name_is_recognised():
    games = parse_table("white_id,black_id,result\n9901,9902,1-0")
    rate(games, club.rating_list()).write("january.xlsx")
    problems = rate(games, "january.xlsx", period=None).tables["problems"]
    message = problems.set_index("code")["message"]["already-rated"]
    assert "the same event as “(no name)”, rated on list 2026-01" in message


def test_a_league_sent_again_adds_only_its_new_rounds():
    lists = {"2025-12": club.rating_list()}
    for month, (last_round, new_rounds) in enumerate([(1, {"1"}), (2, {"2"}), (4, {"3", "4"})]):
        league = replace(EVENT, games=[game for game in EVENT.games if game.round <= last_round])
        report = rate(save_game_list(league), lists, period=None)
        new_games = report.tables["games"].query("status not in ('already-rated', 'bye')")
        assert set(new_games["round"]) == new_rounds
        report_folder = f"month{month}"
        report.write(csv=report_folder)
        lists = report_folder


def test_a_game_finished_since_last_month_is_rated_now():
    unfinished_event = club.round_robin_event()
    unfinished_event.games[0].result = "*"
    rate(save_round_robin(unfinished_event), club.rating_list()).write("january.xlsx")
    february = rate(save_round_robin(club.round_robin_event()), "january.xlsx", period=None)
    changes = february.tables["changes"]
    assert changes[["id", "games"]].to_numpy().tolist() == [["9901", 1], ["9904", 1]]


@pytest.mark.parametrize("change", [{"result": "0-1"}, {"result": "+/-"}, {"black": "9907"}])
def test_a_changed_game_points_to_the_month_that_rated_it(change, january):
    path = save_game_list(event_with_first_game_changed(**change), "again.csv")
    errors = rating_errors(path, january, period=None)
    assert errors[["code", "place"]].to_numpy().tolist() == [["result-changed", "K2"]]
    assert "2026-01" in errors["message"].iloc[0]


def test_two_copies_that_differ_are_a_question():
    files = save_trf_files(EVENT, event_with_first_game_changed(result="0-1"))
    assert error_codes(files, club.rating_list()) == ["copies-differ"]


def test_players_who_really_meet_again_have_every_game_rated():
    morning = parse_table("""event,start,round,white_id,black_id,result
        Morning,2025-12-06,1,9901,9902,1-0""")
    games = [
        morning,
        morning.assign(event="Evening"),
        morning.assign(start="2025-12-13"),
        morning.assign(round=2),
    ]
    assert player_row(rate(games, club.rating_list()), "changes", "9901")["games"] == 4


def test_the_same_pairings_with_other_results_on_one_day_are_another_event():
    draws = [replace(game, result="1/2-1/2") if game.black else game for game in EVENT.games]
    evening = replace(EVENT, name="Lale Akşam", games=draws)
    report = rate(save_trf_files(EVENT, evening), club.rating_list())
    assert club.ratings_by_id(report) == club.reference_ratings(EVENT, evening)


def test_the_same_games_under_another_date_are_a_question(january):
    moved_event = replace(EVENT, start=date(2026, 1, 10), end=None)
    assert error_codes(save_game_list(moved_event, "a.csv"), january, period=None) == ["same-games"]

    decisions = parse_table("decision,event\nseparate event,Lale Kupası")
    report = rate(save_game_list(moved_event), january, period=None, decisions=decisions)
    assert player_row(report, "changes", "9901")["games"] == 4
    assert "already-rated" not in problem_codes(report)


@slow.many_months
@pytest.mark.parametrize(
    ("latest_period", "status"), [("2028-12", "already-rated"), ("2029-01", "rated")]
)
def test_an_event_is_remembered_by_thirty_six_lists(latest_period, status, january):
    rate([], january, period=latest_period, allow_gap=True).write("later.xlsx")
    report = rate(save_game_list(EVENT), "later.xlsx", period=None)
    assert report.tables["events"]["status"].tolist() == [status]
