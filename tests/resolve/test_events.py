"""Settling an event's rating type, its dates and the ratings that its players start from."""

from pathlib import Path

import pytest

from tests.support import club, layouts
from tests.support.running import (
    error_codes,
    parse_table,
    player_row,
    problem_codes,
    rate,
    write_file,
)

GAME = parse_table("white_id,black_id,result\n1,2,1-0")
CROSSTABLE = "No,Name,ID,1.Rd\n1,A,1,2w1\n2,B,2,1b0"


def two_player_list(rating=1700):
    """Returns a list of players 1 and 2. `rating` is player 1's standard rating."""
    return parse_table(f"""id,standard,rapid,blitz,standard_k,rapid_k,blitz_k
        1,{rating},1700,1700,20,20,20
        2,1700,1700,1700,20,20,20""")


def start_date(report):
    return str(report.tables["events"].loc[0, "start"])


@pytest.mark.parametrize(
    ("path", "heading", "option", "rating_type"),
    [
        ("in/blitz/a.csv", "Time control (Rapid) : 90+30", "blitz", "rapid"),
        ("in/blitz/a.csv", "Time control : 15+10", "standard", "rapid"),
        ("in/Yıldırım/a.csv", "Rapid Wien Open", "rapid", "blitz"),
        ("in/a.csv", "", "rapid", "rapid"),
    ],
)
def test_the_type_comes_from_the_file_then_the_folder_then_the_option(
    path, heading, option, rating_type
):
    write_file(path, f"{heading}\n{CROSSTABLE}")
    assert rate("in", two_player_list(), type=option).tables["events"]["type"].tolist() == [
        rating_type
    ]


def test_a_type_that_nothing_states_is_asked_for_or_reported_as_assumed():
    path = write_file("a.csv", CROSSTABLE)
    assert error_codes(path, two_player_list(), type=None) == ["type-unknown"]
    assert "type-assumed" in problem_codes(rate(path, type=None))
    assert "type-assumed" in problem_codes(rate(GAME, two_player_list(), type=None))


def test_a_rapid_event_needs_a_rapid_list_unless_one_is_being_started():
    standard_list = parse_table("id,rating,type\n1,1700,standard\n2,1700,standard")
    rapid_game = GAME.assign(type="rapid")
    assert error_codes(rapid_game, standard_list) == ["no-list-of-type"]

    report = rate(rapid_game, standard_list, start_lists=["rapid"])
    assert player_row(report, "changes", "1")["new_rating"] == 1720

    rapid_list = standard_list.assign(type="rapid")
    assert "no-standard-list" in problem_codes(rate(rapid_game, rapid_list))


def test_a_date_is_settled_by_the_files_other_dates_or_the_period():
    settled_by_file = rate(GAME.assign(start="11/12/2025", end="11/13/2025"), two_player_list())
    assert start_date(settled_by_file) == "2025-11-12"
    assert "date-doubtful" not in problem_codes(settled_by_file)

    settled_by_period = rate(GAME.assign(start="12/05/2025"), two_player_list())
    assert start_date(settled_by_period) == "2025-12-05"
    assert "date-doubtful" in problem_codes(settled_by_period)


def test_a_date_that_reads_two_ways_is_an_error_only_if_it_matters():
    games = GAME.assign(start="11/12/2025", event="Open")
    equal_lists = {"2025-11": two_player_list(), "2025-12": two_player_list()}
    assert "date-doubtful" in problem_codes(rate(games, equal_lists))

    differing_lists = {"2025-11": two_player_list(1900), "2025-12": two_player_list()}
    assert error_codes(games, differing_lists) == ["date-two-ways"]
    decisions = parse_table("decision,event,value\nstart,Open,2025-11-12")
    assert start_date(rate(games, differing_lists, decisions=decisions)) == "2025-11-12"


def test_with_no_list_each_event_uses_its_own_printed_ratings():
    games = parse_table("""event,start,white_id,white_rating,black_id,black_rating,result
        Later,2025-12-20,1,1900,2,1900,1/2-1/2
        Earlier,2025-11-20,1,1700,2,1900,1-0""")
    change = player_row(rate(games), "changes", "1")
    assert change["old_rating"] == 1900
    assert change["change_exact"] == 15.2


def test_printed_ratings_are_ignored_beside_a_list():
    event = club.swiss_event()
    overrated_players = [
        layouts.Player(player.id, player.name, player.rating + 90 if player.rating else 0)
        for player in club.PLAYERS
    ]
    path = layouts.save_file(Path("a.trf"), layouts.trf(event, overrated_players))
    report = rate(path, club.rating_list())
    assert club.ratings_by_id(report) == club.reference_ratings(event)
    assert problem_codes(report) == ["printed-rating"]
