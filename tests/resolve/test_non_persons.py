"""Byes, teams and numbered names do not become players in silence. Everyone here is invented."""

import pytest

from tests.resolve.test_twins import CUP, NAMES, NUMBERED, game_rows, save
from tests.support.club import ratings_by_id
from tests.support.running import error_codes, parse_table, rate
from tests.support.tournaments import OPENING_LISTS

NOT_A_PLAYER = "decision,name\nnot a player,{}"


def cup_with(name, rounds=(1, 2, 3), result="1-0", start="2025-12-06"):
    """Returns the cup with a game against `name` for each of some other members."""
    extra_games = game_rows(CUP).head(len(rounds))
    players = list(NAMES.values())[8 : 8 + len(rounds)]
    extra_games = extra_games.assign(round=rounds, white=players, black=name, result=result)
    return save("cup.csv", game_rows(CUP).assign(start=start), extra_games.assign(start=start))


def statuses(report):
    return report.tables["games"]["status"].value_counts().to_dict()


@pytest.mark.parametrize(
    "wording",
    ["pairing allocated bye", "Half-point bye", "BYE (requested)", "spielfrei", "Yarım puan bay"],
)
def test_a_known_wording_is_a_bye_without_a_question(wording):
    assert statuses(rate(cup_with(wording), OPENING_LISTS)) == {"counted": 56, "bye": 3}


@pytest.mark.parametrize(
    ("name", "rounds", "result"),
    [
        ("1/2 bye", (1,), "1/2-1/2"),
        ("Kein Gegner", (1,), "1-0"),
        ("???", (1,), "1-0"),
        ("Vapaa Kierros", (1, 1), "1/2-1/2"),
        ("erinyero", (1, 2, 3), "1-0"),
        ("Harbour Chess Club", (1,), "0-1"),
    ],
)
def test_a_newcomer_like_no_person_is_one_question_with_two_answers(name, rounds, result):
    path = cup_with(name, rounds, result)
    assert error_codes(path, OPENING_LISTS) == ["not-a-person"]

    report = rate(path, OPENING_LISTS, decisions=parse_table(NOT_A_PLAYER.format(name)))
    assert statuses(report) == {"counted": 56, "bye": len(rounds)}
    assert report.tables["pending"].empty

    report = rate(path, OPENING_LISTS, decisions=parse_table(f"decision,name\nnew player,{name}"))
    assert report.tables["pending"]["name"].tolist() == [name]


def test_a_bye_in_whites_place_leaves_the_point_with_the_player():
    games = game_rows(CUP).head(1).assign(white="Kein Gegner", black=NAMES["709"], result="0-1")
    decisions = parse_table(NOT_A_PLAYER.format("Kein Gegner"))
    (side,) = rate(games, OPENING_LISTS, decisions=decisions).tables["games"].to_dict("records")
    assert (side["id"], side["score"], side["status"]) == ("709", 1, "bye")


def test_the_answer_lasts():
    decisions = parse_table(NOT_A_PLAYER.format("erinyero"))
    rate(cup_with("erinyero"), OPENING_LISTS, decisions=decisions).write("january.xlsx")
    games = game_rows(CUP).head(1).assign(event="Next", start="2026-01-10", black="Erinyero")
    assert statuses(rate(games, "january.xlsx", period=None)) == {"bye": 1}


@pytest.mark.parametrize("name", ["Bye, Anna", "Tur, Can", "Frei, Urs", "Yeni, Can"])
def test_a_beginner_who_loses_every_game_is_a_person(name):
    assert rate(cup_with(name), OPENING_LISTS).tables["pending"]["name"].tolist() == [name]


@pytest.mark.parametrize("name", ["Anna Bye", "Can Tur", "Ali Bay", "Frei", "Sk Rahman"])
def test_someone_on_the_list_or_with_an_id_is_a_person(name):
    listed = parse_table(f"id,name,rating\n1,{name},1500")
    lists = {"2025-12": [OPENING_LISTS["2025-12"], listed]}
    assert statuses(rate(cup_with(name), lists)) == {"counted": 62}

    game = game_rows(CUP).head(1).assign(black=name, white_id="", black_id="55", result="1-0")
    assert rate(game, OPENING_LISTS).tables["pending"]["id"].tolist() == ["55"]


def test_the_numbered_names_of_a_file_are_one_question():
    second_event = game_rows(CUP, NUMBERED).head(4).assign(event="Next", start="2025-12-20")
    path = save("a.csv", game_rows(CUP, NUMBERED), second_event.assign(result="1/2-1/2"))
    assert error_codes(path, OPENING_LISTS) == ["numbered-names"]

    path = save("a.csv", game_rows(CUP, NUMBERED))
    report = rate(path, OPENING_LISTS, decisions=parse_table("decision,event\ndrop numbers,a.csv"))
    assert ratings_by_id(report) == ratings_by_id(rate(game_rows(CUP), OPENING_LISTS))

    report = rate(path, decisions=parse_table("decision,event\nthey are people,a.csv"))
    assert set(report.tables["games"]["name"]) == set(list(NUMBERED.values())[:8])


def test_the_teams_among_an_events_players_are_one_question():
    match_rows = game_rows(CUP).head(2)
    match_rows = match_rows.assign(white=["Moda SK", "Kale Spor"], black=["Martı SK", "Ada Koleji"])
    path = save("a.csv", game_rows(CUP), match_rows)
    assert error_codes(path, OPENING_LISTS) == ["teams-among-players"]
    report = rate(path, OPENING_LISTS, decisions=parse_table("decision,event\nnot a player,a.csv"))
    assert statuses(report) == {"counted": 56}


def test_a_table_that_looks_like_teams_can_be_said_to_be_of_people():
    path = save("a.csv", parse_table("No,Name,1,2\n1,Sk Rahman,*,1\n2,Sk Karim,0,*"))
    assert error_codes(path, OPENING_LISTS) == ["teams-not-players"]
    report = rate(path, OPENING_LISTS, decisions=parse_table("decision,event\npeople,a.csv"))
    assert statuses(report) == {"both-unrated": 2}
