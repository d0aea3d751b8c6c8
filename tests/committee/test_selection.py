"""Selections.

The club's lists from January to March are: Nergül 1820 throughout, Umut 1790 throughout,
Selin 1800, 1800, 1810, Ece 1800, 1800, 1790, Eren 1800, 1790, 1800, and Ali 1790, 1800, 1790.
"""

import pytest

from tests.committee.club import cells, report
from tests.support.publishing import publish
from tests.support.running import run_cli, write_file

pytestmark = pytest.mark.usefixtures("club")


def selected_ids(*options):
    return [row["id"] for row in report("select", *options)["selection"]]


def test_the_figures_are_those_of_the_lists():
    rows = report("select", "--sex", "F")["selection"]
    assert list(rows[0]) == [
        "rank",
        "id",
        "name",
        "birth_year",
        "rating",
        "average",
        "peak",
        "games",
    ]
    assert [tuple(row.values()) for row in rows] == [
        ("1", "3", "Gökbudak, Nergül", "2012", "1820", "1820.00", "1820", "2"),
        ("2", "5", "Ak, Selin", "2013", "1810", "1803.33", "1810", "3"),
        ("3", "6", "Tan, Ece", "", "1790", "1796.67", "1800", "3"),
    ]


def test_an_earlier_list_and_fewer_months_leave_the_others_out():
    rows = report("select", "--period", "2026-02", "--months", "1", "--sex", "m")["selection"]
    assert cells(rows, "rank", "id", "average", "games") == [
        ("1", "2", "1800.00", "2"),
        ("2", "1", "1790.00", "2"),
        ("2", "4", "1790.00", "0"),
    ]


@pytest.mark.parametrize(
    ("options", "ids"),
    [
        (["--born-from", "2012"], ["3", "5"]),
        (["--born-to", "2011"], ["1", "2", "4"]),
        (["--born-from", "2011", "--born-to", "2012"], ["3", "4"]),
        (["--club", "ISIK"], ["3", "4"]),
        (["--club", "?"], []),
        (["--region", "istanbul", "--min-games", "4"], ["1", "2"]),
        (["--by", "peak", "--sex", "M"], ["1", "2", "4"]),
        (["--by", "average"], ["3", "5", "1", "6", "2", "4"]),
    ],
)
def test_each_criterion_is_applied(options, ids):
    assert selected_ids(*options) == ids


def test_it_says_who_missed_and_why():
    rows = report("select", "--born-from", "2012", "--min-games", "3")["not_selected"]
    assert cells(rows, "rank", "id", "reason") == [
        ("1", "3", "1 game too few"),
        ("2", "6", "not known: Birth year"),
    ]
    rows = report("select", "--born-from", "2012")["not_selected"]
    assert ("4", "born a year too early") in cells(rows, "id", "reason")


def test_the_next_below_the_last_place_just_missed():
    tables = report("select", "--places", "1", "--sex", "F")
    assert cells(tables["selection"], "id") == [("3",)]
    assert cells(tables["not_selected"], "rank", "id") == [("2", "5"), ("3", "6")]


def test_a_tie_for_the_last_place_is_left_to_the_committee():
    assert len(selected_ids("--places", "4")) == 6
    assert "because of a tie" in run_cli("select", "club", "--places", "4").stdout


def test_it_states_its_criteria():
    output = run_cli(
        "select", "club", "--club", "moda", "--months", "6", "--born-to", "2013"
    ).stdout
    assert "Their club must be one of these: Moda SK." in output
    assert "born in 2013 or earlier" in output
    assert "3 lists: January 2026 to March 2026" in output
    assert "6 lists were asked for" in output


def test_players_without_a_game_are_pointed_out():
    assert "2 of them have no rated game" in run_cli("select", "club", "--months", "2").stdout


def test_a_mistyped_club_is_pointed_out():
    result = run_cli("select", "club", "--club", "Mdoa")
    assert "The clubs are: Işık Koleji; Moda SK." in result.stderr


@pytest.mark.parametrize(
    ("options", "code"),
    [
        (["--born-from", "2014", "--born-to", "2010"], "years-out-of-order"),
        (["--type", "blitz"], "type-not-listed"),
        (["--period", "2025-12"], "list-not-published"),
    ],
)
def test_a_slip_is_refused(options, code):
    result = run_cli("select", "club", *options)
    assert result.exit_code == 1
    assert f"[{code}]" in result.stderr


def test_an_unrated_player_who_played_enough_cannot_be_judged():
    games = "event,start,white,black,result\nSpring,2026-03-07,Zafer Yeni,Umut Şen,1-0"
    write_file("club/2026-04/games.csv", games)
    publish()
    rows = report("select", "--places", "1")["not_selected"]
    assert ("", "Zafer Yeni", "no rating on this list") in cells(rows, "rank", "name", "reason")
