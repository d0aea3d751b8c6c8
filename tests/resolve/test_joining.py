"""Players who come to the list with a rating. An even game between K 20s moves each by 10."""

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
VISITOR = game(id="77", name="Far, Away", rating=1800)


@pytest.mark.parametrize("start", ["2025-12-06", "2025-11-06"])
@pytest.mark.parametrize(
    ("how", "source"),
    [
        ({"unlisted": "rated"}, "joined"),
        ({"decisions": parse_table('decision,name\nrated player,"Far, Away"')}, "joined"),
        ({"decisions": parse_table("decision,id,value\nrating,77,1800")}, "decision"),
    ],
)
def test_the_rating_holds_from_the_events_first_day(start, how, source):
    report = rate(VISITOR.assign(start=start), TWO_LISTS, **how)
    assert [player_row(report, "list", own)["rating"] for own in ("77", "9")] == [1810, 1790]
    assert [player_row(report, "games", own)["source"] for own in ("77", "9")] == [source, "list"]


def test_the_earliest_event_gives_the_rating():
    later = VISITOR.assign(
        event="A later one", start="2025-12-20", white_rating=1900, result="1/2-1/2"
    )
    report = rate([later, VISITOR.assign(start="2025-12-06")], LIST, unlisted="rated")
    assert player_row(report, "changes", "77")["old_rating"] == 1800


def test_a_value_outranks_the_printed_rating():
    report = rate(VISITOR, LIST, decisions=parse_table("decision,id,value\nrated player,77,2000"))
    assert player_row(report, "changes", "77")["old_rating"] == 2000


def test_a_type_is_started_from_printed_ratings():
    rapid = game(id="2", rating=1500).assign(type="rapid", black_rating=1500)
    report = rate(rapid, LIST, start_lists=["rapid"], unlisted="rated")
    assert report.tables["list"].query("type == 'rapid'")["rating"].tolist() == [1510, 1490]


def test_one_whom_we_dropped_does_not_come_back():
    low = [LIST, parse_table("id,name,rating,k\n77,Far Away,1400,40")]
    rate(game(id="77").assign(result="0-1"), low).write(csv="january")
    report = rate(VISITOR.assign(event="Next"), "january", period=None, unlisted="rated")
    assert (player_rows(report, "list", "77"), "dropped-stays-off" in problem_codes(report)) == (
        [],
        True,
    )


def test_one_who_resembles_a_listed_player_is_still_a_question():
    assert error_codes(game(name="Kaya, Erem", rating=1800), LIST, unlisted="rated") == [
        "close-name"
    ]


def test_explain_names_the_decision_and_takes_a_folder():
    rate(VISITOR, LIST, decisions=parse_table("decision,id,value\nrating,77,1800")).write(
        "club/reports/ratings-2026-01.xlsx"
    )
    assert (
        "played at 1800, the rating set by the rating officer's decision"
        in run_cli("explain", "77", "club").stdout
    )


def test_two_who_meet_only_each_other_play_a_match():
    games = parse_table(
        "event,round,white_id,black_id,result\n"
        + "\n".join(f"Training,{n},77,9,1-0" for n in range(1, 7))
    )
    report = rate(games, LIST)
    assert (len(report.tables["first_ratings"]), "match-not-rated" in problem_codes(report)) == (
        0,
        True,
    )
    assert (
        len(
            rate(games, LIST, decisions=parse_table("decision,event\nnot a match,Training")).tables[
                "first_ratings"
            ]
        )
        == 1
    )
    assert "match-not-rated" not in problem_codes(rate(games.assign(white_id="2"), LIST))
