"""Players who come to the list with a rating.

In these tests, a win between equally rated players with a K of 20 moves each rating by 10.
"""

import pytest

from tests.resolve.test_identity import LIST, game
from tests.support.running import (
    error_codes,
    parse_table,
    player_row,
    player_rows,
    problem_codes,
    rate,
    run_cli,
)

TWO_LISTS = {"2025-11": LIST, "2025-12": LIST}
VISITORS_GAME = game(id="77", name="Far, Away", rating=1800)


@pytest.mark.parametrize("start", ["2025-12-06", "2025-11-06"])
@pytest.mark.parametrize(
    ("options", "source"),
    [
        ({"unlisted": "rated"}, "joined"),
        ({"decisions": parse_table('decision,name\nrated player,"Far, Away"')}, "joined"),
        ({"decisions": parse_table("decision,id,value\nrating,77,1800")}, "decision"),
    ],
)
def test_the_rating_holds_from_the_events_first_day(start, options, source):
    report = rate(VISITORS_GAME.assign(start=start), TWO_LISTS, **options)
    assert player_row(report, "list", "77")["rating"] == 1810
    assert player_row(report, "list", "9")["rating"] == 1790
    assert player_row(report, "games", "77")["source"] == source
    assert player_row(report, "games", "9")["source"] == "list"


def test_the_earliest_event_gives_the_rating():
    earlier_game = VISITORS_GAME.assign(start="2025-12-06")
    later_game = VISITORS_GAME.assign(
        event="A later one", start="2025-12-20", white_rating=1900, result="1/2-1/2"
    )
    report = rate([later_game, earlier_game], LIST, unlisted="rated")
    assert player_row(report, "changes", "77")["old_rating"] == 1800


def test_a_decisions_value_outranks_the_printed_rating():
    decisions = parse_table("decision,id,value\nrated player,77,2000")
    report = rate(VISITORS_GAME, LIST, decisions=decisions)
    assert player_row(report, "changes", "77")["old_rating"] == 2000


def test_the_list_of_a_new_type_is_started_from_printed_ratings():
    rapid_game = game(id="2", rating=1500).assign(type="rapid", black_rating=1500)
    report = rate(rapid_game, LIST, start_lists=["rapid"], unlisted="rated")
    assert report.tables["list"].query("type == 'rapid'")["rating"].tolist() == [1510, 1490]


def test_a_player_who_dropped_off_the_list_does_not_rejoin_with_a_printed_rating():
    lists = [LIST, parse_table("id,name,rating,k\n77,Far Away,1400,40")]
    rate(game(id="77").assign(result="0-1"), lists).write(csv="january")
    report = rate(VISITORS_GAME.assign(event="Next"), "january", period=None, unlisted="rated")
    assert player_rows(report, "list", "77") == []
    assert "dropped-stays-off" in problem_codes(report)


def test_a_name_that_resembles_a_listed_one_is_still_a_question():
    event = game(name="Kaya, Erem", rating=1800)
    assert error_codes(event, LIST, unlisted="rated") == ["close-name"]


def test_explain_names_the_decision_and_takes_a_folder():
    decisions = parse_table("decision,id,value\nrating,77,1800")
    rate(VISITORS_GAME, LIST, decisions=decisions).write("club/reports/ratings-2026-01.xlsx")
    explanation = run_cli("explain", "77", "club").stdout
    assert "played at 1800, the rating set by the rating officer's decision" in explanation


def test_two_players_who_meet_only_each_other_play_a_match():
    rows = [f"Training,{round_number},77,9,1-0" for round_number in range(1, 7)]
    games = parse_table("\n".join(["event,round,white_id,black_id,result", *rows]))
    report = rate(games, LIST)
    assert len(report.tables["first_ratings"]) == 0
    assert "match-not-rated" in problem_codes(report)

    report = rate(games, LIST, decisions=parse_table("decision,event\nnot a match,Training"))
    assert len(report.tables["first_ratings"]) == 1

    games_of_rated_players = games.assign(white_id="2")
    assert "match-not-rated" not in problem_codes(rate(games_of_rated_players, LIST))
