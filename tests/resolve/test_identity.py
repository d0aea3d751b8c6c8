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


def game(**white):
    cells = {
        ("white" if name == "name" else f"white_{name}"): value for name, value in white.items()
    }
    return parse_table("black_id,result,event\n9,1-0,Open").assign(**cells)


def winner(report):
    return player_row(report, "games", "9")["opponent_id"]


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
        ("Özkan, Mehmet", "Özcan, Ahmet", False),
        ("Kaya, Eren", "Kara, Ceren", False),
        ("Player 12", "Player 13", False),
    ],
)
def test_spellings_of_the_name_that_goes_with_an_id(one, other, same):
    assert could_be_same_name(one, other) == same


@pytest.mark.parametrize(
    ("white", "player"),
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
def test_matches(white, player):
    assert winner(rate(game(**white), LIST)) == player


@pytest.mark.parametrize(
    ("white", "code", "candidate"),
    [
        ({"name": "Demir Ali", "rating": 1800}, "namesakes", "Demir, Ali (ID 4,"),
        (
            {"id": "3", "name": "Demir Ali", "birth_year": 2001},
            "id-of-namesake",
            "Demir, Ali (ID 4,",
        ),
        ({"id": "3", "name": "Demir, Ali", "rating": 1900}, "id-of-namesake", "Demir, Ali (ID 4,"),
        (
            {"id": "2", "name": "Kaya, Eren", "birth_year": 2015},
            "id-contradicted",
            "Kaya, Eren (ID 2,",
        ),
        ({"id": "77", "name": "Kaya, Eren"}, "name-contradicted", "Kaya, Eren (ID 2,"),
        ({"id": "002", "name": "New, Comer"}, "id-other-name", "Kaya, Eren (ID 2,"),
        ({"name": "Karadsa, Bilge", "rating": 0}, "close-name", "Karadas, Bilge (ID 1,"),
        ({"name": "Kaya, Eren Can"}, "close-name", "Kaya, Eren (ID 2,"),
        ({"name": "Kaya, Eren (Jr)"}, "close-name", "Kaya, Eren (ID 2,"),
        ({"name": "Karadas Bilge", "rating": 0}, "name-contradicted", "Karadas, Bilge (ID 1,"),
        ({"name": "Karadas Bilge", "rating": 1899}, "name-contradicted", "Karadas, Bilge (ID 1,"),
        (
            {"name": "Karadas Bilge", "federation": "GER"},
            "name-contradicted",
            "Karadas, Bilge (ID 1,",
        ),
        (
            {"name": "Karadas Bilge", "birth_year": 2015},
            "name-contradicted",
            "Karadas, Bilge (ID 1,",
        ),
        ({"id": "1", "name": "Kaya, Eren"}, "id-other-name", "Kaya, Eren (ID 2,"),
        ({"name": "Kaya, Ceren", "rating": 1800}, "close-name", "Kaya, Eren (ID 2,"),
        ({"id": "77", "rating": 1400}, "unlisted", "77"),
    ],
)
def test_questions_offer_candidates(white, code, candidate):
    found = rating_errors(game(**white), LIST)
    assert found["code"].tolist() == [code]
    assert candidate in found["message"].iloc[0]


def test_a_newcomer_gets_a_stable_id():
    one, other = (
        rate(game(name="Kaya, Ceren", birth_year=2015), LIST),
        rate(game(name="CEREN KAYA", rating=1399), LIST.tail(1)),
    )
    assert winner(one) == winner(other) != "2"


@pytest.mark.parametrize("name", ["Kaya, Mehmet", "Demir, Bilge", "Karaca, Bilal"])
def test_strangers_are_not_offered(name):
    assert rating_errors(game(name=name, rating=1810), LIST)[
        ["code", "candidates"]
    ].to_numpy().tolist() == [["unlisted", ""]]


def test_a_question_has_its_own_columns():
    found = rating_errors(game(id="1", name="Demir Ali", birth_year=2001), LIST)
    assert found[["event", "name", "id", "candidates"]].to_numpy().tolist() == [
        ["Open", "Demir Ali", "1", "4"]
    ]


def test_each_of_many_questions_has_its_row():
    names = [f"Visitor{letter * 3}, Some{letter * 4}" for letter in "bcdfghjklmnp"]
    assert (
        sorted(
            rating_errors([pd.concat(game(name=name, rating=1900) for name in names)], LIST)["name"]
        )
        == names
    )


@pytest.mark.parametrize(
    ("listed", "white"),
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
def test_how_programs_print_names(listed, white):
    assert (
        winner(rate(game(**white), [LIST, parse_table(f'id,name,rating\n5,"{listed}",1700')]))
        == "5"
    )


def test_padded_ids_stay_two_players_if_the_list_has_both():
    both = [LIST, parse_table('id,name,rating\n7,"Yedi, Can",1700\n007,"Bond, Cem",1900')]
    assert [winner(rate(game(id=own), both)) for own in ("7", "007", "'007'")] == [
        "7",
        "007",
        "007",
    ]
    assert winner(rate(game(id="07", name="Bond, Cem"), both)) == "007"
    assert error_codes(game(id="07"), both) == ["namesakes"]


def test_an_id_whose_owner_has_a_longer_name():
    longer = parse_table('id,name,rating\n5,"Kaya, Eren Can",1700')
    assert rating_errors(game(id="5", name="Kaya, Eren"), [LIST, longer])[
        "candidates"
    ].tolist() == ["2 5"]


def test_a_sibling_in_the_same_crosstable_is_a_newcomer():
    assert player_row(rate(crosstable("Kaya Ceren,,,2b0"), LIST), "changes", "2")["games"] == 1


def test_one_of_our_ids_gives_way_to_the_real_one():
    rate(game(name="Yeni, Can"), LIST).write(csv="january")
    report = rate(game(name="Can Yeni", id="500").assign(event="Next"), "january", period=None)
    assert report.tables["pending"][["id", "games"]].to_numpy().tolist() == [["500", 2]]
    report.write(csv="february")
    assert set(
        rate(game(name="Yeni, Can").assign(event="Next"), "february", period=None).tables["games"][
            "status"
        ]
    ) == {"already-rated"}
    assert run_cli("explain", "500", "january", "february").stdout.count("Still needed") == 2


def test_two_newcomers_who_may_be_one():
    games = [game(name="Yenigün, Can"), game(name="Yenigün, Cann").assign(event="Next")]
    (other,) = rate(games, LIST).tables["problems"].query("code == 'newcomers-alike'").itertuples()
    report = rate(
        games,
        LIST,
        decisions=pd.DataFrame([{"decision": "is", "name": other.name, "id": other.candidates}]),
    )
    assert report.tables["pending"]["games"].tolist() == [2]


@pytest.mark.parametrize(("month", "asks"), [("2026-01", False), ("2027-02", True)])
def test_a_file_that_prints_0_for_a_new_rating_is_out_of_date(month, asks):
    lists = {"2025-12": LIST.replace("1800", "0").head(2), "2026-01": LIST, month: LIST}
    if asks:
        assert error_codes(game(name="Kaya Eren", rating=0), lists, period=None) == [
            "name-contradicted"
        ]
    else:
        assert winner(rate(game(name="Kaya Eren", rating=0), lists, period=None)) == "2"


@pytest.mark.parametrize(
    ("names", "code"),
    [
        (("Martı SK", "Kale Spor Kulübü", "Moda 2"), "teams-not-players"),
        (("Ankara", "Bursa", "Van"), "no-games"),
    ],
)
def test_teams_are_not_players(names, code):
    header = "Rtg" if code == "teams-not-players" else "Rtg-Ø"
    grid = parse_table(
        "No,Name,{},1,2,3\n1,{},,*,1,½\n2,{},,0,*,1\n3,{},,½,0,*".format(header, *names)
    )
    assert error_codes(grid, LIST) == [code]


def test_an_id_under_a_similar_name_that_is_another_listed_players():
    sister = parse_table('id,name,rating\n5,"Kaya, Ceren",1700')
    assert winner(rate(game(id="2", name="Kaya, Ceren"), LIST)) == "2"
    assert error_codes(game(id="2", name="Kaya, Ceren"), [LIST, sister]) == ["id-other-name"]


def test_a_rating_printed_only_where_the_player_did_not_play_is_still_a_question():
    absent = game(name="Far, Away", rating=2000).assign(result="-/+", event="Other")
    assert error_codes([absent, game(name="Far, Away")], LIST) == ["unlisted"]


def test_unlisted_in_bulk():
    visitor = game(name="Far, Away", rating=2000)
    as_guest, as_unrated = (rate(visitor, LIST, unlisted=how) for how in ("guest", "unrated"))
    assert player_row(as_guest, "changes", "9")["change_exact"] == -4.8
    assert "Far, Away" not in [
        *as_guest.tables["list"]["name"],
        *as_guest.tables["pending"]["name"],
    ]
    assert player_row(as_unrated, "games", "9")["status"] == "unrated-opponent"
    as_guest.write("january.xlsx")
    assert error_codes(visitor.assign(event="Next"), "january.xlsx", period=None) == ["unlisted"]


def crosstable(third):
    return parse_table(
        f"No,Name,ID,1.Rd,2.Rd\n1,Kaya Eren,2,2w1,\n2,Rakip Bir,9,1b0,{'3w1' * ('b' in third)}\n3,{third}"
    )


def test_one_id_on_two_players():
    assert error_codes(crosstable("Kaya Ceren,2,,2b0"), LIST) == ["id-twice"]
    assert "id-twice-unplayed" in problem_codes(rate(crosstable("Kaya Ceren,2,,"), LIST))
    assert error_codes(crosstable("Eren Kaya,,,2b0"), LIST) == ["name-twice"] * 2


def test_newcomers_of_one_name_are_told_apart_by_birth_year():
    games = [
        game(name="Yeni, Can", birth_year=year).assign(event=f"U{year}") for year in (2012, 2016)
    ]
    assert len({own["opponent_id"] for own in player_rows(rate(games, LIST), "games", "9")}) == 2
    assert error_codes([*games, game(name="Yeni, Can")], LIST) == ["newcomer-namesakes"]


def test_a_national_id_that_siblings_share_does_not_pick_the_first():
    family = parse_table(
        'id,name,rating,national_id\n5,"Tan, Eren",1700,77\n6,"Tan, Ceren",1500,77\n9,Rakip,1800,'
    )
    assert winner(rate(game(name="Tan, Ceren", national_id="77"), family)) == "6"


def test_a_row_that_contradicts_a_carried_decision_is_a_question():
    answer = parse_table("decision,name,id\nis,Yeni Can,2")
    rate(game(name="Yeni Can"), LIST, decisions=answer).write("january.xlsx")
    without_id, with_id = (
        game(name="Yeni Can", id=own).assign(event="Next", result="0-1") for own in ("", "77")
    )
    assert winner(rate(without_id, "january.xlsx", period=None)) == "2"
    assert error_codes(with_id, "january.xlsx", period=None) == ["decision-contradicted"]
    assert error_codes(without_id.assign(white_birth_year=2015), "january.xlsx", period=None) == [
        "decision-contradicted"
    ]


def test_what_a_decision_overruled_is_not_asked_again():
    shown = game(name="Kaya Eren", birth_year=1909, rating=0)
    rate(shown, LIST, decisions=parse_table("decision,name,id\nis,Kaya Eren,2")).write(
        "january.xlsx"
    )
    assert winner(rate(shown.assign(event="Next"), "january.xlsx", period=None)) == "2"


@pytest.mark.parametrize(
    ("listed", "white"),
    [
        ("Schwarzenberger, Maximilian", {"name": "Schwarzenberger,"}),
        ("Papadimitrakopoulos, Nikos", {"name": "Papadimitrakopou", "rating": 1600}),
        ("Yilmaz, Mehmet", {"name": "Yilmz, Mehmt", "birth_year": 1985}),
        ("Smith, Robert", {"name": "Smith, Bob", "rating": 1750}),
    ],
)
def test_a_name_that_is_further_off_is_asked_about_if_anything_else_points_to_it(listed, white):
    lists = [LIST, parse_table(f'id,name,rating,birth_year\n5,"{listed}",1750,1985')]
    assert rating_errors(game(**white), lists, unlisted="rated")["candidates"].tolist() == ["5"]


@pytest.mark.parametrize(
    "names", [("Bursa A", "Bursa B", "Izmir 1"), ("Ankara Gücü", "Konyaspor", "Moda")]
)
def test_more_teams(names):
    grid = parse_table(
        "No,Name,Rtg,1,2,3\n1,{},1900,*,1,½\n2,{},1800,0,*,1\n3,{},1700,½,0,*".format(*names)
    )
    assert error_codes(grid, LIST, unlisted="rated") == ["teams-not-players"]
