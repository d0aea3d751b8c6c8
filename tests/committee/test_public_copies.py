"""A copy for the public obeys the privacy settings."""

import shutil

import pytest

from tests.committee.club import cells, make_club, report
from tests.privacy import club as private_club
from tests.support import slow
from tests.support.leaks import find_leaks
from tests.support.publishing import change_setting, publish
from tests.support.running import run_cli, write_file

NERGUL = ["kbuda", "nerg"]


def write_public_copies():
    shutil.rmtree("out", ignore_errors=True)
    season = report("season", "--public", "--min-games", "1", "-o", "out/season.xlsx")
    return season | report("select", "--public", "-o", "out/selection.xlsx")


def hide(player_id):
    write_file("club/players.csv", f"id,hidden\n{player_id},yes")


def test_a_hidden_player_is_not_named_even_before_the_next_publishing(club):
    write_public_copies()
    assert find_leaks(NERGUL, "out") == NERGUL
    hide(3)
    tables = write_public_copies()
    assert find_leaks(NERGUL, "out") == []
    winner = tables["event_winners"][0]
    assert cells([winner], "name", "id", "age_group", "sex", "club", "points") == [
        ("(name withheld)", "", "", "", "", "2")
    ]
    assert cells(tables["selection"][:1], "rank", "id") == [("1", "5")]
    assert ("Işık Koleji", "1") in cells(tables["groups"], "group", "players")


def test_nobody_takes_a_hidden_players_place_in_a_team_and_only_the_officer_is_told(club):
    hide(3)
    assert cells(report("select", "--public", "--places", "2")["selection"], "id") == [("5",)]
    result = run_cli("select", "club", "--public", "--places", "2", "-o", "out/team.xlsx")
    assert "leaves out 1 player of the team" in result.stderr
    assert find_leaks(["leaves out"], "out") == []


def test_the_committees_own_copy_names_everyone_and_says_so(club):
    hide(3)
    output = run_cli("season", "club").stdout
    assert "Nergül" in output
    assert "for the committee only" in output
    assert "for the committee only" not in run_cli("season", "club", "--public").stdout


@slow.further_scenario
def test_an_event_that_is_named_for_a_hidden_player_is_withheld():
    make_club(cup_name="Nergül's Birthday Cup")
    hide(3)
    write_public_copies()
    assert find_leaks([*NERGUL, "birthday"], "out") == []
    run_cli("public-name", "club", "Nergül's Birthday Cup", "December Cup")
    assert write_public_copies()["event_winners"][0]["event"] == "December Cup"


def test_a_hidden_name_in_a_clubs_name_stops_the_copy_on_the_screen_too(club):
    write_file("club/players.csv", "id,hidden,club\n3,yes,\n1,,Nergül Gökbudak Fans")
    for options in (["-o", "season.xlsx"], []):
        result = run_cli("season", "club", "--public", *options)
        assert "[hidden-name-in-public]" in result.stderr
        assert result.stdout == ""


def test_national_ids_are_left_blank():
    private_club.make_club()
    change_setting("national_ids", "yes")
    publish()
    tables = write_public_copies()
    assert {row["id"] for row in tables["season"] + tables["selection"]} == {""}
    assert find_leaks(private_club.NATIONAL_IDS, "out") == []


@pytest.mark.parametrize(
    ("setting", "year", "group"),
    [("year", "2012", "U14"), ("age-group", "", "U14"), ("none", "", "")],
)
def test_ages_are_shown_as_the_lists_show_them(club, setting, year, group):
    change_setting("public_birth", setting)
    tables = write_public_copies()
    assert tables["selection"][0]["birth_year"] == year
    assert tables["event_winners"][0]["age_group"] == group
    assert ("U14" in [row["group"] for row in tables["groups"]]) == bool(group)


def test_criteria_may_not_tell_more_of_an_age_than_the_lists_do(club):
    tables = report("select", "--public", "--born-from", "2012", "--born-to", "2013")
    assert cells(tables["selection"], "id") == [("3",), ("5",)]
    # Umut was born a year too early, and that would be his year of birth.
    assert tables["not_selected"] == []
    result = run_cli("select", "club", "--public", "--born-from", "2013")
    assert "[selection-splits-age-group]" in result.stderr
    change_setting("public_birth", "none")
    result = run_cli("select", "club", "--public", "--born-from", "2012")
    assert "[selection-tells-ages]" in result.stderr


def test_a_club_that_lists_only_its_members_ranks_only_those(club):
    write_file("club/players.csv", "id,member\n1,yes\n5,yes")
    change_setting("public_players", "members")
    tables = write_public_copies()
    assert {row["id"] for row in tables["season"] + tables["selection"]} == {"1", "5"}
    assert tables["event_winners"][0]["name"] == "Gökbudak, Nergül"
