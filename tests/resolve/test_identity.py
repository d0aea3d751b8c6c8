import pytest

from processor.text.names import name_key
from processor.text.similarity import same_person
from tests.support.running import error_codes, errors, rate, row, rows, table, warnings

LIST = table("""id,name,rating,k,birth_year,federation,national_id
    1,"Karadas, Bilge",2100,20,1990,TUR,555
    2,"Kaya, Eren",1800,20,1999,TUR,
    3,"Demir, Ali",1700,20,1970,TUR,
    4,"Demir, Ali",1900,20,2001,AZE,
    9,"Rakip, Bir",1800,20,1980,TUR,""")


def game(**white):
    cells = {("white" if name == "name" else f"white_{name}"): value for name, value in white.items()}
    return table("black_id,result,event\n9,1-0,Open").assign(**cells)


def winner(report):
    return row(report, "games", "9")["opponent_id"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("KARADAŞ, BİLGE", "Karadas, Bilge"),
        ("Bilge Karadaş", "Karadas,Bilge"),
        ("IŞIK Çağan", "Isik, Cagan"),
        ("Łøß Đ", "Loss, D."),
        ("O'Neil, A, Dr.", "ONeil A"),
    ],
)
def test_folded_names(one, other):
    assert name_key(one) == name_key(other)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Kaya, Eren", "Kaya, E.", True),
        ("Kaya, Eren", "Kaya, Mehmet Eren", True),
        ("Yusupov, Artur", "Jussupow, Arthur", True),
        ("Müller, Jürgen", "Mueller, Juergen", True),
        ("Иванов, Сергей", "Ivanov, Sergey", True),
        ("Kaya, Eren", "Kaya, Mehmet", False),
        ("Kaya, Eren", "Demir, Eren", False),
    ],
)
def test_spellings_of_the_name_that_goes_with_an_id(one, other, same):
    assert same_person(one, other) == same


@pytest.mark.parametrize(
    ("white", "player"),
    [
        ({"id": "1", "name": "Karadash, B."}, "1"),
        ({"national_id": "555", "name": "Karadas, B"}, "1"),
        ({"name": "BİLGE KARADAŞ", "rating": 1900}, "1"),
        ({"name": "Demir Ali", "birth_year": 2001}, "4"),
        ({"name": "Demir Ali", "federation": "tur."}, "3"),
        ({"id": "007", "name": "New, Comer"}, "007"),
    ],
)
def test_matches(white, player):
    assert winner(rate(game(**white), LIST)) == player


@pytest.mark.parametrize(
    ("white", "code", "candidate"),
    [
        ({"name": "Demir Ali", "rating": 1700}, "namesakes", "Demir, Ali (ID 4,"),
        ({"name": "Karadas Bilge", "rating": 0}, "name-contradicted", "Karadas, Bilge (ID 1,"),
        ({"name": "Karadas Bilge", "rating": 1899}, "name-contradicted", "Karadas, Bilge (ID 1,"),
        ({"name": "Karadas Bilge", "federation": "GER"}, "name-contradicted", "Karadas, Bilge (ID 1,"),
        ({"name": "Karadas Bilge", "birth_year": 2015}, "name-contradicted", "Karadas, Bilge (ID 1,"),
        ({"id": "1", "name": "Kaya, Eren"}, "id-other-name", "Kaya, Eren (ID 2,"),
        ({"name": "Kaya, Ceren", "rating": 1800}, "unlisted", "Kaya, Eren (ID 2,"),
        ({"id": "77", "rating": 1400}, "unlisted", "77"),
    ],
)
def test_questions_offer_candidates(white, code, candidate):
    found = errors(game(**white), LIST)
    assert found["code"].tolist() == [code]
    assert candidate in found["message"].iloc[0]


def test_a_newcomer_gets_a_stable_id_and_a_warning_if_a_name_is_close():
    one, other = (
        rate(game(name="Kaya, Ceren", rating=0), LIST),
        rate(game(name="CEREN KAYA", rating=1399), LIST.tail(1)),
    )
    assert winner(one) == winner(other) != "2"
    assert ("close-name" in warnings(one), "close-name" in warnings(other)) == (True, False)


def test_an_id_under_a_similar_name_that_is_another_listed_players():
    sister = table('id,name,rating\n5,"Kaya, Ceren",1700')
    assert winner(rate(game(id="2", name="Kaya, Ceren"), LIST)) == "2"
    assert error_codes(game(id="2", name="Kaya, Ceren"), [LIST, sister]) == ["id-other-name"]


def test_a_rating_printed_only_where_the_player_did_not_play_is_still_a_question():
    absent = game(name="Far, Away", rating=2000).assign(result="-/+", event="Other")
    assert error_codes([absent, game(name="Far, Away")], LIST) == ["unlisted"]


def test_unlisted_in_bulk():
    visitor = game(name="Far, Away", rating=2000)
    as_guest, as_unrated = (rate(visitor, LIST, unlisted=how) for how in ("guest", "unrated"))
    assert row(as_guest, "changes", "9")["change_exact"] == -4.8
    assert "Far, Away" not in [*as_guest.tables["list"]["name"], *as_guest.tables["pending"]["name"]]
    assert row(as_unrated, "games", "9")["status"] == "unrated-opponent"
    as_guest.write("january.xlsx")
    assert error_codes(visitor.assign(event="Next"), "january.xlsx", period=None) == ["unlisted"]


def crosstable(third):
    return table(f"No,Name,ID,1.Rd,2.Rd\n1,Kaya Eren,2,2w1,\n2,Rakip Bir,9,1b0,{'3w1' * ('b' in third)}\n3,{third}")


def test_one_id_on_two_players():
    assert error_codes(crosstable("Kaya Ceren,2,,2b0"), LIST) == ["id-twice"]
    assert "id-twice-unplayed" in warnings(rate(crosstable("Kaya Ceren,2,,"), LIST))
    assert error_codes(crosstable("Eren Kaya,,,2b0"), LIST) == ["name-twice"] * 2


def test_newcomers_of_one_name_are_told_apart_by_birth_year():
    games = [game(name="Yeni, Can", birth_year=year).assign(event=f"U{year}") for year in (2012, 2016)]
    assert len({own["opponent_id"] for own in rows(rate(games, LIST), "games", "9")}) == 2
    assert error_codes([*games, game(name="Yeni, Can")], LIST) == ["newcomer-namesakes"]


def test_a_national_id_that_siblings_share_does_not_pick_the_first():
    family = table('id,name,rating,national_id\n5,"Tan, Eren",1700,77\n6,"Tan, Ceren",1500,77\n9,Rakip,1800,')
    assert winner(rate(game(name="Tan, Ceren", national_id="77"), family)) == "6"


def test_a_carried_decision_leaves_a_row_with_another_id_alone():
    answer = table("decision,name,id\nis,Yeni Can,2")
    rate(game(name="Yeni Can"), LIST, decisions=answer).write("january.xlsx")
    without_id, with_id = (game(name="Yeni Can", id=own).assign(event="Next", result="0-1") for own in ("", "77"))
    assert winner(rate(without_id, "january.xlsx", period=None)) == "2"
    assert winner(rate(with_id, "january.xlsx", period=None)) == "77"
