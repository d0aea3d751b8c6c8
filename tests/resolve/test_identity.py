"""Deciding which player on the list each name or ID in an event's file stands for."""

import pandas as pd
import pytest

from processor.text.names.folding import name_key
from processor.text.names.similarity import could_be_same_name
from tests.support.running import (
    error_codes,
    parse_table,
    player_row,
    player_rows,
    problem_codes,
    rate,
    rating_errors,
    run_cli,
)

LIST = parse_table("""id,name,rating,k,birth_year,federation,national_id
    1,"Karadas, Bilge",2100,20,1990,TUR,555
    2,"Kaya, Eren",1800,20,1999,TUR,
    3,"Demir, Ali",1700,20,1970,TUR,
    4,"Demir, Ali",1900,20,2001,AZE,
    9,"Rakip, Bir",1800,20,1980,TUR,""")

# A question's description of each of these players begins like this.
KARADAS = "Karadas, Bilge (ID 1,"
KAYA = "Kaya, Eren (ID 2,"
YOUNGER_DEMIR = "Demir, Ali (ID 4,"


def game(**white):
    """Returns the event "Open", in whose only game a player with these details beats player 9."""
    table = parse_table("black_id,result,event\n9,1-0,Open")
    for field, value in white.items():
        column = "white" if field == "name" else f"white_{field}"
        table[column] = value
    return table


def game_with_our_ratings(**white):
    """Returns a `game` in which Black's rating shows that the file prints our list's."""
    return game(**white).assign(black_rating=1800)


def winner(report):
    """Returns the ID of the player who was taken to be White in a `game`."""
    return player_row(report, "games", "9")["opponent_id"]


def crosstable(third_player):
    """Returns a crosstable of players 2 and 9 and a third, given as "name,ID,round 1,round 2".

    The third player either loses to player 9 in round 2, or does not play.
    """
    second_round = "3w1" if third_player.endswith("2b0") else ""
    return parse_table(f"""No,Name,ID,1.Rd,2.Rd
        1,Kaya Eren,2,2w1,
        2,Rakip Bir,9,1b0,{second_round}
        3,{third_player}""")


@pytest.mark.parametrize(
    ("name", "other_spelling"),
    [
        ("KARADAŞ, BİLGE", "Karadas, Bilge"),
        ("Bilge Karadaş", "Karadas,Bilge"),
        ("IŞIK Çağan", "Isik, Cagan"),
        ("Łøß Đ", "Loss, D."),
        ("O'Neil, A, Dr.", "ONeil A"),
    ],
)
def test_a_names_key_ignores_case_accents_order_and_punctuation(name, other_spelling):
    assert name_key(name) == name_key(other_spelling)


@pytest.mark.parametrize(
    ("name", "other_name", "could_be_same"),
    [
        ("Kaya, Eren", "Kaya, E.", True),
        ("Kaya, Eren", "Kaya, Mehmet Eren", True),
        ("Yusupov, Artur", "Jussupow, Arthur", True),
        ("Müller, Jürgen", "Mueller, Juergen", True),
        ("Иванов, Сергей", "Ivanov, Sergey", True),
        ("Kaya, Eren", "Kaya, Mehmet", False),
        ("Kaya, Eren", "Demir, Eren", False),
        ("Özkan, Mehmet", "Özcan, Ahmet", False),
        ("Kaya, Eren", "Kara, Ceren", False),
        ("Player 12", "Player 13", False),
    ],
)
def test_spellings_of_one_name_are_told_from_different_names(name, other_name, could_be_same):
    assert could_be_same_name(name, other_name) == could_be_same


@pytest.mark.parametrize(
    ("white", "player_id"),
    [
        ({"id": "1", "name": "Karadash, B."}, "1"),
        ({"national_id": "555", "name": "Karadas, B"}, "1"),
        ({"name": "BİLGE KARADAŞ", "rating": 1900}, "1"),
        ({"name": "Demir Ali", "birth_year": 2001}, "4"),
        ({"name": "Demir Ali", "federation": "tur."}, "3"),
        ({"id": "007", "name": "New, Comer"}, "007"),
        ({"name": "Demir Ali", "rating": 1700}, "3"),
        ({"name": "Karadas Bilge", "federation": "GER", "rating": 2100}, "1"),
        ({"name": "WFM Karadas,Bilge"}, "1"),
        ({"name": "Karadas,Bilge,Dr.,WFM"}, "1"),
        ({"name": "Karadas, Bilge (W)"}, "1"),
        ({"name": "Karadas, Bilge (Martı SK)"}, "1"),
        ({"id": "'002'", "name": "Kaya, E."}, "2"),
        ({"id": "0002"}, "2"),
        ({"id": "'77'", "name": "New, Comer"}, "77"),
        ({"id": "2", "name": "Kaya, Eren", "birth_year": 2000, "federation": "GER"}, "2"),
    ],
)
def test_a_clear_match_needs_no_question(white, player_id):
    assert winner(rate(game(**white), LIST)) == player_id


@pytest.mark.parametrize(
    ("white", "code", "candidate"),
    [
        ({"name": "Demir Ali", "rating": 1800}, "namesakes", YOUNGER_DEMIR),
        ({"id": "3", "name": "Demir Ali", "birth_year": 2001}, "id-of-namesake", YOUNGER_DEMIR),
        ({"id": "3", "name": "Demir, Ali", "rating": 1900}, "id-of-namesake", YOUNGER_DEMIR),
        ({"id": "2", "name": "Kaya, Eren", "birth_year": 2015}, "id-contradicted", KAYA),
        ({"id": "77", "name": "Kaya, Eren"}, "name-contradicted", KAYA),
        ({"id": "002", "name": "New, Comer"}, "id-other-name", KAYA),
        ({"name": "Karadsa, Bilge", "rating": 0}, "close-name", KARADAS),
        ({"name": "Kaya, Eren Can"}, "close-name", KAYA),
        ({"name": "Kaya, Eren (Jr)"}, "close-name", KAYA),
        ({"name": "Karadas Bilge", "rating": 0}, "name-contradicted", KARADAS),
        ({"name": "Karadas Bilge", "rating": 1899}, "name-contradicted", KARADAS),
        ({"name": "Karadas Bilge", "federation": "GER"}, "name-contradicted", KARADAS),
        ({"name": "Karadas Bilge", "birth_year": 2015}, "name-contradicted", KARADAS),
        ({"id": "1", "name": "Kaya, Eren"}, "id-other-name", KAYA),
        ({"name": "Kaya, Ceren", "rating": 1800}, "close-name", KAYA),
        ({"id": "77", "rating": 1400}, "unlisted", "77"),
    ],
)
def test_questions_offer_candidates(white, code, candidate):
    errors = rating_errors(game_with_our_ratings(**white), LIST)
    assert errors["code"].tolist() == [code]
    assert candidate in errors["message"].iloc[0]


def test_a_newcomer_gets_a_stable_id():
    first_id = winner(rate(game(name="Kaya, Ceren", birth_year=2015), LIST))
    second_id = winner(rate(game(name="CEREN KAYA", rating=1399), LIST.tail(1)))
    assert first_id == second_id
    assert second_id != "2"


@pytest.mark.parametrize("name", ["Kaya, Mehmet", "Demir, Bilge", "Karaca, Bilal"])
def test_strangers_are_not_offered(name):
    errors = rating_errors(game(name=name, rating=1810), LIST)
    assert errors[["code", "candidates"]].to_numpy().tolist() == [["unlisted", ""]]


def test_a_question_has_columns_for_the_event_name_id_and_candidates():
    errors = rating_errors(game(id="1", name="Demir Ali", birth_year=2001), LIST)
    questions = errors[["event", "name", "id", "candidates"]]
    assert questions.to_numpy().tolist() == [["Open", "Demir Ali", "1", "4"]]


def test_each_of_many_questions_has_its_row():
    names = [f"Visitor{letter * 3}, Some{letter * 4}" for letter in "bcdfghjklmnp"]
    games = pd.concat(game(name=name, rating=1900) for name in names)
    assert sorted(rating_errors([games], LIST)["name"]) == names


@pytest.mark.parametrize(
    ("listed_name", "white"),
    [
        ("Mueller, Joerg", {"name": "Müller, Jörg"}),
        ("Müller, Jörg", {"name": "Mueller,Joerg"}),
        ("Muller, Jorg", {"name": "MÜLLER JÖRG"}),
        ("Mueller, Joerg", {"name": "Muller, Jorg", "rating": 1710}),
        ("Aakesson, Soeren", {"name": "Åkesson, Søren"}),
        ("Brandenburger, Wilhelm", {"name": "Brandenburger,Wi", "rating": 1700}),
        ("Im, Sung Jae", {"name": "IM, SUNG JAE"}),
    ],
)
def test_a_name_matches_as_pairing_programs_print_it(listed_name, white):
    lists = [LIST, parse_table(f'id,name,rating\n5,"{listed_name}",1700')]
    assert winner(rate(game_with_our_ratings(**white), lists)) == "5"


def test_padded_ids_stay_two_players_if_the_list_has_both():
    lists = [LIST, parse_table('id,name,rating\n7,"Yedi, Can",1700\n007,"Bond, Cem",1900')]
    assert winner(rate(game(id="7"), lists)) == "7"
    assert winner(rate(game(id="007"), lists)) == "007"
    assert winner(rate(game(id="'007'"), lists)) == "007"
    assert winner(rate(game(id="07", name="Bond, Cem"), lists)) == "007"
    assert error_codes(game(id="07"), lists) == ["namesakes"]


def test_an_id_whose_owner_has_a_longer_name_than_another_player_offers_both():
    lists = [LIST, parse_table('id,name,rating\n5,"Kaya, Eren Can",1700')]
    errors = rating_errors(game(id="5", name="Kaya, Eren"), lists)
    assert errors["candidates"].tolist() == ["2 5"]


def test_a_sibling_in_the_same_crosstable_is_a_newcomer():
    report = rate(crosstable("Kaya Ceren,,,2b0"), LIST)
    assert player_row(report, "changes", "2")["games"] == 1


def test_a_generated_id_gives_way_to_the_real_one():
    rate(game(name="Yeni, Can"), LIST).write(csv="january")
    february = rate(game(name="Can Yeni", id="500").assign(event="Next"), "january", period=None)
    assert february.tables["pending"][["id", "games"]].to_numpy().tolist() == [["500", 2]]

    february.write(csv="february")
    march = rate(game(name="Yeni, Can").assign(event="Next"), "february", period=None)
    assert set(march.tables["games"]["status"]) == {"already-rated"}
    assert run_cli("explain", "500", "january", "february").stdout.count("Still needed") == 2


def test_two_newcomers_with_similar_names_are_reported_and_can_be_merged():
    games = [game(name="Yenigün, Can"), game(name="Yenigün, Cann").assign(event="Next")]
    problems = rate(games, LIST).tables["problems"]
    (problem,) = problems.query("code == 'newcomers-alike'").itertuples()
    decisions = pd.DataFrame([{"decision": "is", "name": problem.name, "id": problem.candidates}])
    report = rate(games, LIST, decisions=decisions)
    assert report.tables["pending"]["games"].tolist() == [2]


@pytest.mark.parametrize(("latest_month", "is_question"), [("2026-01", False), ("2027-02", True)])
def test_a_printed_rating_of_0_is_accepted_only_while_the_rating_is_new(latest_month, is_question):
    list_before_first_rating = LIST.replace("1800", "0").head(2)
    lists = {"2025-12": list_before_first_rating, "2026-01": LIST, latest_month: LIST}
    event = game_with_our_ratings(name="Kaya Eren", rating=0)
    if is_question:
        assert error_codes(event, lists, period=None) == ["name-contradicted"]
    else:
        assert winner(rate(event, lists, period=None)) == "2"


@pytest.mark.parametrize(
    ("teams", "rating_header", "code"),
    [
        (("Martı SK", "Kale Spor Kulübü", "Moda 2"), "Rtg", "teams-not-players"),
        (("Ankara", "Bursa", "Van"), "Rtg-Ø", "no-games"),
    ],
)
def test_teams_are_not_taken_for_players(teams, rating_header, code):
    grid = parse_table(f"""No,Name,{rating_header},1,2,3
        1,{teams[0]},,*,1,½
        2,{teams[1]},,0,*,1
        3,{teams[2]},,½,0,*""")
    assert error_codes(grid, LIST) == [code]


@pytest.mark.parametrize(
    "teams", [("Bursa A", "Bursa B", "Izmir 1"), ("Ankara Gücü", "Konyaspor", "Moda")]
)
def test_teams_with_ratings_are_not_taken_for_unlisted_players(teams):
    grid = parse_table(f"""No,Name,Rtg,1,2,3
        1,{teams[0]},1900,*,1,½
        2,{teams[1]},1800,0,*,1
        3,{teams[2]},1700,½,0,*""")
    assert error_codes(grid, LIST, unlisted="rated") == ["teams-not-players"]


def test_an_id_under_a_similar_name_is_a_question_only_if_another_player_has_that_name():
    event = game(id="2", name="Kaya, Ceren")
    assert winner(rate(event, LIST)) == "2"
    sister = parse_table('id,name,rating\n5,"Kaya, Ceren",1700')
    assert error_codes(event, [LIST, sister]) == ["id-other-name"]


def test_a_rating_printed_only_where_the_player_did_not_play_is_still_a_question():
    forfeit = game(name="Far, Away", rating=2000).assign(result="-/+", event="Other")
    assert error_codes([forfeit, game(name="Far, Away")], LIST) == ["unlisted"]


def test_the_unlisted_option_makes_guests_or_unrated_players_for_one_month():
    event = game(name="Far, Away", rating=2000)
    as_guest = rate(event, LIST, unlisted="guest")
    assert player_row(as_guest, "changes", "9")["change_exact"] == -4.8
    assert "Far, Away" not in as_guest.tables["list"]["name"].tolist()
    assert "Far, Away" not in as_guest.tables["pending"]["name"].tolist()

    as_unrated = rate(event, LIST, unlisted="unrated")
    assert player_row(as_unrated, "games", "9")["status"] == "unrated-opponent"

    as_guest.write("january.xlsx")
    assert error_codes(event.assign(event="Next"), "january.xlsx", period=None) == ["unlisted"]


def test_one_id_or_name_on_two_rows_is_an_error_if_both_played():
    assert error_codes(crosstable("Kaya Ceren,2,,2b0"), LIST) == ["id-twice"]
    assert "id-twice-unplayed" in problem_codes(rate(crosstable("Kaya Ceren,2,,"), LIST))
    assert error_codes(crosstable("Eren Kaya,,,2b0"), LIST) == ["name-twice"] * 2


def test_newcomers_of_one_name_are_told_apart_by_birth_year():
    games = [
        game(name="Yeni, Can", birth_year=year).assign(event=f"U{year}") for year in (2012, 2016)
    ]
    newcomer_ids = {row["opponent_id"] for row in player_rows(rate(games, LIST), "games", "9")}
    assert len(newcomer_ids) == 2
    assert error_codes([*games, game(name="Yeni, Can")], LIST) == ["newcomer-namesakes"]


def test_a_national_id_that_siblings_share_does_not_pick_the_first():
    rating_list = parse_table("""id,name,rating,national_id
        5,"Tan, Eren",1700,77
        6,"Tan, Ceren",1500,77
        9,Rakip,1800,""")
    assert winner(rate(game(name="Tan, Ceren", national_id="77"), rating_list)) == "6"


def test_a_row_that_contradicts_a_carried_decision_is_a_question():
    decisions = parse_table("decision,name,id\nis,Yeni Can,2")
    rate(game(name="Yeni Can"), LIST, decisions=decisions).write("january.xlsx")
    next_game = game(name="Yeni Can", id="").assign(event="Next", result="0-1")
    assert winner(rate(next_game, "january.xlsx", period=None)) == "2"

    other_id = next_game.assign(white_id="77")
    assert error_codes(other_id, "january.xlsx", period=None) == ["decision-contradicted"]
    other_birth_year = next_game.assign(white_birth_year=2015)
    assert error_codes(other_birth_year, "january.xlsx", period=None) == ["decision-contradicted"]


def test_what_a_decision_overruled_is_not_asked_again():
    event = game(name="Kaya Eren", birth_year=1909, rating=0)
    decisions = parse_table("decision,name,id\nis,Kaya Eren,2")
    rate(event, LIST, decisions=decisions).write("january.xlsx")
    assert winner(rate(event.assign(event="Next"), "january.xlsx", period=None)) == "2"


@pytest.mark.parametrize(
    ("listed_name", "white"),
    [
        ("Schwarzenberger, Maximilian", {"name": "Schwarzenberger,"}),
        ("Papadimitrakopoulos, Nikos", {"name": "Papadimitrakopou", "rating": 1600}),
        ("Yilmaz, Mehmet", {"name": "Yilmz, Mehmt", "birth_year": 1985}),
        ("Smith, Robert", {"name": "Smith, Bob", "rating": 1750}),
    ],
)
def test_a_less_similar_name_is_asked_about_if_anything_else_points_to_it(listed_name, white):
    lists = [LIST, parse_table(f'id,name,rating,birth_year\n5,"{listed_name}",1750,1985')]
    errors = rating_errors(game(**white), lists, unlisted="rated")
    assert errors["candidates"].tolist() == ["5"]
