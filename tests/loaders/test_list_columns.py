"""Swiss-Manager's national lists, and lists whose names or ratings are not understood."""

import pytest

from tests.loaders.test_swiss_manager import NATIONAL_RULES
from tests.support.running import parse_table, player_row, rate, rating_errors, write_file

GAME = parse_table("event,white,black,result\nKupa,Kaya Eren,Demir Ali,1-0")
NATIONAL_LIST = """ID_NO,NAME,FirstName,Sex,Fed,ClubName,Birthday,Type,Rtg_Nat,Fide_No,Rtg_Int,Title
    501,Kaya,Eren,m,TUR,Kule SK,17.03.1990,S50,1700,9904,1800,
    502,Demir,Ali,m,TUR,Kule SK,19850000,,1700,,1800,
    503,Tan,Ceren,w,TUR,Martı SK,20010317,U20,1500,0,0,WFM"""
ROWS = '1,"Kaya, Eren",1800\n2,"Demir, Ali",1800\n3,"Tan, Ceren",1650'


def only_error(text, events=GAME):
    (error,) = rating_errors(events, write_file("list.csv", text)).to_dict("records")
    return error


def test_a_national_list_is_read():
    report = rate(GAME, write_file("list.csv", NATIONAL_LIST))
    winner = player_row(report, "list", "9904")
    assert winner["name"] == "Kaya, Eren"
    assert winner["club"] == "Kule SK"
    assert winner["rating"] == 1810
    assert player_row(report, "list", "502")["birth_year"] == 1985


def test_the_rules_choose_which_of_a_national_lists_ratings_count():
    rules = write_file("rules.toml", NATIONAL_RULES)
    report = rate(GAME, write_file("list.csv", NATIONAL_LIST), rules=rules)
    assert player_row(report, "list", "9904")["rating"] == 1710


def test_a_given_name_is_not_added_to_a_whole_name():
    text = "id,Name,FirstName,rating\n1,Kaya Eren,Eren,1800\n2,Demir Ali,Ali,1800"
    assert player_row(rate(GAME, write_file("list.csv", text)), "list", "1")["name"] == "Kaya Eren"


def test_telephone_numbers_are_not_games():
    text = "id,name,rating,phone\n1,Kaya Eren,1800,+905550001122\n2,Demir Ali,1800,+905550003344"
    assert player_row(rate(GAME, write_file("list.csv", text)), "list", "1")["rating"] == 1810


@pytest.mark.parametrize(
    ("text", "code", "header"),
    [
        (f"id,Deelnemer,rating\n{ROWS}", "list-without-names", "Deelnemer"),
        (f"id,name,Sterkte\n{ROWS}", "list-without-ratings", "Sterkte"),
        (f"id,name,Sterkte,born\n{ROWS}", "list-without-ratings", "Sterkte"),
        (f"id,name,Sterkte,rating\n{ROWS}", "list-without-ratings", "Sterkte"),
        (f"ID_No,Name,Rtg_Nat,Rtg_Int\n{ROWS}", "list-without-ratings", "Rtg_Nat"),
        (
            "id,name,rating\n1,Kaya Eren,\n2,Demir Ali,\n3,Tan Can,",
            "list-without-ratings",
            "rating",
        ),
        (
            "id,Surname,Roepnaam,rating\n1,Kaya,Eren,1800\n2,Demir,Umut,1800\n3,Tan,Ceren,1650",
            "list-without-names",
            "Roepnaam",
        ),
    ],
)
def test_a_doubtful_column_is_named_and_located(text, code, header):
    error = only_error(text)
    column = text.split("\n")[0].split(",").index(header)
    assert error["code"] == code
    assert f"“{header}”" in error["message"]
    assert f"{'ABCD'[column]}1" in error.values()


def test_a_list_of_bare_ids_serves_only_events_with_ids():
    text = "id,rating\n1,1800\n2,1800"
    assert only_error(text)["code"] == "list-without-names"
    report = rate(GAME.assign(white_id="1", black_id="2"), write_file("list.csv", text))
    assert player_row(report, "list", "1")["rating"] == 1810


@pytest.mark.parametrize(
    "text",
    [
        "id,total_games\n1,50",
        "id,total_games,Asked by\n1,50,Ece Su\n2,50,Can Ak\n3,50,Ali Er",
        "id,name,rating\n9,Yeni Üye,",
        "id,name,rating\n7,Ece Su,0\n8,Can Ak,0\n9,Ali Er,0",
    ],
)
def test_a_small_file_may_still_add_to_a_list(text):
    lists = [write_file("list.csv", f"id,name,rating\n{ROWS}"), write_file("more.csv", text)]
    assert player_row(rate(GAME, lists), "list", "1")["rating"] == 1810
