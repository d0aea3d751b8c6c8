"""What counts as evidence, what is suggested, and what is not asked twice. All are invented."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from processor.text.names.similarity import share_only_one_name
from tests.resolve.test_identity import LIST, game, game_with_our_ratings, winner
from tests.support import slow
from tests.support.running import (
    error_codes,
    parse_table,
    player_row,
    rate,
    rating_errors,
    read_csv,
    run_cli,
    write_file,
)


def after_answer(event, decision, lists=LIST):
    """Rates January with one decision, and returns its report for February."""
    rate(event, lists, decisions=pd.DataFrame([decision])).write(csv="january")
    return "january"


def next_event(event):
    return event.assign(event="Next", start="2026-01-10", result="0-1")


def make_club(**games_by_month):
    write_file("club/federation.toml", 'format = 2\nname = "Club"\ntype = "standard"')
    LIST.to_csv("club/2025-12 list.csv", index=False)
    for month, games in games_by_month.items():
        write_file(f"club/{month}/games.csv", games.to_csv(index=False))


@pytest.mark.parametrize("printed", [0, 1500])
def test_a_rating_speaks_against_a_name_only_if_the_others_have_ours(printed):
    event = game(name="Karadas Bilge", rating=printed)
    assert error_codes(event.assign(black_rating=1800), LIST) == ["name-contradicted"]
    for other_rating in (0, 1400, ""):
        assert winner(rate(event.assign(black_rating=other_rating), LIST)) == "1"


def test_another_systems_rating_does_not_choose_between_namesakes():
    event = game(name="Demir Ali", rating=1900)
    assert winner(rate(event.assign(black_rating=1800), LIST)) == "4"
    assert error_codes(event.assign(black_rating=2050), LIST) == ["namesakes"]


def test_each_file_shows_its_own_ratings():
    ours = game_with_our_ratings(id="2", rating=1800)
    foreign = game(name="Karadas Bilge", rating=1500).assign(event="Away", black_rating=1300)
    assert player_row(rate([ours, foreign], LIST), "changes", "1")["games"] == 1


def test_an_answer_is_asked_again_only_for_one_of_our_ratings():
    january = after_answer(
        game(name="Kaia, Eren"), {"decision": "is", "name": "Kaia, Eren", "id": 2}
    )
    event = next_event(game(name="Kaia, Eren", rating=2300))
    assert winner(rate(event.assign(black_rating=2200), january, period=None)) == "2"
    codes = error_codes(event.assign(black_rating=1790), january, period=None)
    assert codes == ["decision-contradicted"]


def test_a_wrong_id_is_one_question_for_all_its_events_and_months():
    first = game(id="1", name="Kaya, Eren")
    events = [first, first.assign(event="Other", result="1/2-1/2")]
    assert error_codes(events, LIST) == ["id-other-name"]
    january = after_answer(
        events, {"decision": "is", "name": "Kaya, Eren", "id": 2, "event": "Open"}
    )
    assert player_row(rate([], january, period=None), "list", "1")["rating"] == 2100
    assert winner(rate(next_event(first), january, period=None)) == "2"


def test_one_person_with_and_without_an_id_is_one_question_and_one_newcomer():
    game(name="Kaya, Erem", id="77").to_csv("a.csv", index=False)
    game(name="Kaya, Erem").assign(event="Other").to_csv("b.csv", index=False)
    events = [Path("a.csv"), Path("b.csv")]
    assert error_codes(events, LIST) == ["close-name"]
    decisions = parse_table('decision,name,id\nnew player,"Kaya, Erem",77')
    report = rate(events, LIST, decisions=decisions)
    assert report.tables["pending"][["id", "games"]].to_numpy().tolist() == [["77", 2]]


@pytest.mark.parametrize("name", ["Demir Ali", "Demir, A."])
@pytest.mark.parametrize("event_name", ["", "Open"])
def test_a_choice_between_namesakes_is_asked_again_in_the_next_event(name, event_name):
    decision = {"decision": "is", "name": name, "id": 3, "event": event_name}
    january = after_answer(game(name=name), decision)
    # The later event even has the same name.
    event = next_event(game(name=name)).assign(event="Open")
    assert error_codes(event, january, period=None) == ["namesakes"]


def test_a_row_that_tells_namesakes_apart_is_not_asked_about():
    january = after_answer(game(name="Demir Ali"), {"decision": "is", "name": "Demir Ali", "id": 3})
    for birth_year, player_id in ((1970, "3"), (2001, "4")):
        event = next_event(game(name="Demir Ali", birth_year=birth_year))
        assert winner(rate(event, january, period=None)) == player_id


@pytest.mark.parametrize("white", [{"name": "Demir Ali (Moda)"}, {"name": "Demir Ali", "id": "77"}])
def test_a_choice_between_namesakes_lasts_for_a_row_with_its_own_mark(white):
    january = after_answer(game(**white), {"decision": "is", "name": white["name"], "id": 3})
    assert winner(rate(next_event(game(**white)), january, period=None)) == "3"


def test_an_answer_about_a_numbered_row_is_no_rule_for_a_later_event_of_that_name():
    table = "No,Name,1.Rd\n1,Kaya Eren,2w{}\n2,Rakip Bir,1b{}"
    decision = {"decision": "new player", "name": "Kaya Eren", "event": "Open", "no": 1}
    january = after_answer(write_file("a/Open.csv", table.format(1, 0)), decision)
    later = write_file("b/Open.csv", table.format(0, 1))
    assert error_codes(later, january, period=None) == ["namesakes"]


@pytest.mark.parametrize(
    ("name", "other_name", "is_only_one"),
    [
        ("Eren", "Kaya, Eren", True),
        ("Kaya", "Kaya, Eren", True),
        ("Demir, Eren K.", "Kaya, Eren", True),
        ("Demir, Eren K.", "Kaya Eren", True),
        ("Mehmet Ali", "Yılmaz, Mehmet Ali", True),
        ("Kaya, Eren", "Kayaalp, Eren", True),
        ("Kaya, E.", "Kaya, Eren", False),
        ("Eren K", "Kaya, Eren", False),
        ("KayaEren", "Kaya, Eren", False),
        ("Kaia, Eren", "Kaya, Eren", False),
        ("Kaya Demir, Ayşe", "Kaya, Ayşe", False),
        ("Maximilian Schwarzenb", "Schwarzenberger, Maximilian", False),
    ],
)
def test_one_name_in_common_is_told_from_another_spelling(name, other_name, is_only_one):
    assert share_only_one_name(name, other_name) == is_only_one
    assert share_only_one_name(other_name, name) == is_only_one


@pytest.mark.parametrize(
    "white", [{"name": "Tan, Eren K."}, {"name": "Tan, Bilge", "rating": 2100}]
)
def test_a_shared_given_name_is_no_question(white):
    assert winner(rate(game(**white), LIST, unlisted="rated")).startswith("L")


def test_two_who_play_in_one_round_are_two_people_in_every_event():
    games = parse_table("""event,round,white,black,result
        Open,1,"Kaya, Eren","Rakip, Bir",1-0
        Open,1,"Kaya, Ceren","Karadas, Bilge",1-0
        Other,1,"Kaya, Ceren","Rakip, Bir",1-0""")
    assert rate(games, LIST).tables["pending"]["games"].tolist() == [2]
    # In other rounds of a typed list, it may be a slip of the pen.
    assert error_codes(games.assign(round=[1, 2, 1]), LIST) == ["close-name"]


def test_a_namesake_who_plays_under_his_id_leaves_the_other():
    table = parse_table("No,Name,ID,1.Rd\n1,Demir Ali,3,2w1\n2,Ali Demir,,1b0")
    assert sorted(rate(table, LIST).tables["changes"]["id"]) == ["3", "4"]


@pytest.mark.parametrize(
    ("white", "is_suggested"),
    [
        ({"name": "Kaya, Erem"}, False),
        ({"name": "Kaya, Erem", "rating": 1790}, False),
        ({"name": "Kaya, Erem", "rating": 1800}, True),
        ({"name": "Kaya, Erem", "birth_year": 1999}, True),
        ({"name": "Kaya, Bobby", "rating": 1800}, False),
        ({"name": "Kaya, Eren", "id": "77"}, False),
    ],
)
def test_only_a_close_name_with_an_equal_detail_is_suggested(white, is_suggested):
    (message,) = rating_errors(game_with_our_ratings(**white), LIST)["message"]
    assert ("Likeliest answer" in message) == is_suggested


def test_two_spellings_of_a_newcomer_are_one_question_before_publishing():
    games = pd.concat([game(name="Yenigün, Can"), game(name="Yenigün, Cann").assign(event="Next")])
    make_club(**{"2026-01": games})
    assert run_cli("publish", "club").stderr.count("Error [newcomers-alike]") == 1
    write_file("club/2026-01/answers.csv", 'decision,name\nnew player,"Yenigün, Can"')
    assert run_cli("publish", "club").exit_code == 0


@slow.further_scenario
def test_a_month_that_an_earlier_release_published_stands_with_a_warning():
    shutil.copytree(Path(__file__).parents[1] / "stored" / "folder-namesakes", "club")
    result = run_cli("replay", "club")
    assert result.exit_code == 0, result.stderr
    assert "Warning [namesakes]" in result.stderr
    assert run_cli("publish", "club", "--replace").exit_code == 0
    ratings = {row["id"]: row["rating"] for row in read_csv("club/public/ratings-2026-02.csv")}
    # The veteran keeps both wins: 20 × 0.92, and then 20 × 0.77.
    assert ratings["101"] == "1533"
    assert ratings["102"] == "1450"
