from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from tests.support import club, layouts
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

EVENT = club.swiss_event()
COPIES = {
    "a.xlsx": layouts.chess_results(EVENT, PLAYERS, final=True, turkish=True),
    "b.trf": layouts.trf(replace(EVENT, name="Tulip Cup 2025"), PLAYERS),
    "c.csv": layouts.game_list(EVENT, PLAYERS),
    "d.csv": layouts.crosstable(EVENT, PLAYERS, "swiss-perfect")[4:],  # no name, date or colours
}


def rated(event, lists, name="event.csv", **options):
    return rate(
        save_file(Path(name), layouts.game_list(event, PLAYERS)), lists, period=None, **options
    )


@pytest.fixture
def january():
    rate(save_file(Path("first.xlsx"), layouts.pairings(EVENT, PLAYERS)), club.rating_list()).write(
        "january.xlsx"
    )
    return "january.xlsx"


def test_copies_in_one_month():
    report = rate(
        [save_file(Path(name), content) for name, content in COPIES.items()], club.rating_list()
    )
    assert club.ratings_by_id(report) == club.reference_ratings(EVENT)
    assert sorted(report.tables["events"]["status"]) == ["already-rated"] * 3 + ["rated"]


@pytest.mark.parametrize("name", COPIES)
def test_a_copy_in_a_later_month(name, january):
    rate([], january, period=None).write("february.xlsx")
    report = rate(save_file(Path(name), COPIES[name]), "february.xlsx", period=None)
    assert club.ratings_by_id(report) == club.reference_ratings(EVENT)
    assert set(report.tables["games"]["status"]) == {"already-rated", "bye"}


def test_a_copy_of_a_game_list_that_has_no_name():
    games = parse_table("white_id,black_id,result\n9901,9902,1-0")
    rate(games, club.rating_list()).write("january.xlsx")
    found = rate(games, "january.xlsx", period=None).tables["problems"].set_index("code")
    assert (
        "the same event as “(no name)”, rated on list 2026-01" in found["message"]["already-rated"]
    )


def test_a_league_resent_with_new_rounds():
    lists = {"2025-12": club.rating_list()}
    for month, rounds in enumerate((1, 2, 4)):
        report = rated(
            replace(EVENT, games=[game for game in EVENT.games if game.round <= rounds]), lists
        )
        new = report.tables["games"].query("status not in ('already-rated', 'bye')")
        assert set(new["round"]) == ({"1"}, {"2"}, {"3", "4"})[month]
        report.write(csv=(lists := f"month{month}"))


def test_a_game_finished_since_is_rated_now():
    unfinished = club.round_robin_event()
    unfinished.games[0].result = "*"
    rate(
        save_file(Path("a.xlsx"), layouts.round_robin(unfinished, PLAYERS[:4])), club.rating_list()
    ).write("january.xlsx")
    report = rate(
        save_file(Path("a.xlsx"), layouts.round_robin(club.round_robin_event(), PLAYERS[:4])),
        "january.xlsx",
        period=None,
    )
    assert report.tables["changes"][["id", "games"]].to_numpy().tolist() == [
        ["9901", 1],
        ["9904", 1],
    ]


@pytest.mark.parametrize("change", [{"result": "0-1"}, {"result": "+/-"}, {"black": "9907"}])
def test_a_changed_game_points_to_its_month(change, january):
    changed = replace(EVENT, games=[replace(EVENT.games[0], **change), *EVENT.games[1:]])
    found = rating_errors(
        save_file(Path("again.csv"), layouts.game_list(changed, PLAYERS)), january, period=None
    )
    assert found[["code", "place"]].to_numpy().tolist() == [["result-changed", "K2"]]
    assert "2026-01" in found["message"].iloc[0]


def test_two_copies_that_differ():
    changed = replace(EVENT, games=[replace(EVENT.games[0], result="0-1"), *EVENT.games[1:]])
    files = [
        save_file(Path(f"{n}.trf"), layouts.trf(event, PLAYERS))
        for n, event in enumerate((EVENT, changed))
    ]
    assert error_codes(files, club.rating_list()) == ["copies-differ"]


def test_people_who_really_meet_twice():
    morning = parse_table(
        "event,start,round,white_id,black_id,result\nMorning,2025-12-06,1,9901,9902,1-0"
    )
    others = [
        morning.assign(event="Evening"),
        morning.assign(start="2025-12-13"),
        morning.assign(round=2),
    ]
    assert player_row(rate([morning, *others], club.rating_list()), "changes", "9901")["games"] == 4


def test_the_same_pairings_with_other_results_on_one_day():
    again = replace(
        EVENT,
        name="Lale Akşam",
        games=[replace(g, result="1/2-1/2") if g.black else g for g in EVENT.games],
    )
    files = [
        save_file(Path(f"{n}.trf"), layouts.trf(event, PLAYERS))
        for n, event in enumerate((EVENT, again))
    ]
    assert club.ratings_by_id(rate(files, club.rating_list())) == club.reference_ratings(
        EVENT, again
    )


def test_the_same_games_under_another_date_are_a_question(january):
    moved = replace(EVENT, start=date(2026, 1, 10), end=None)
    assert error_codes(
        save_file(Path("a.csv"), layouts.game_list(moved, PLAYERS)), january, period=None
    ) == ["same-games"]
    report = rated(
        moved, january, decisions=parse_table("decision,event\nseparate event,Lale Kupası")
    )
    assert (
        player_row(report, "changes", "9901")["games"],
        "already-rated" in problem_codes(report),
    ) == (
        4,
        False,
    )


@pytest.mark.parametrize(
    ("carried_by", "status"), [("2028-12", "already-rated"), ("2029-01", "rated")]
)
def test_an_event_is_remembered_by_thirty_six_lists(carried_by, status, january):
    rate([], january, period=carried_by, allow_gap=True).write("later.xlsx")
    assert rated(EVENT, "later.xlsx").tables["events"]["status"].tolist() == [status]
