"""Completing the names that came from event files, and putting them in order. All are invented."""

from pathlib import Path

import pytest

from processor.text.names.spellings import best_spelling
from tests.resolve.test_identity import LIST, game, winner
from tests.support.running import (
    parse_table,
    player_row,
    problem_codes,
    rate,
)

STORED = Path(__file__).parents[1] / "stored"


def in_february(january, **white):
    return rate(game(**white).assign(event="Next"), january, period=None)


@pytest.mark.parametrize(
    ("name", "others", "best"),
    [
        ("Brandenburger,Wi", ["Brandenburger,Wilhelm"], "Brandenburger,Wilhelm"),
        ("Alder, A.", ["Ann Alder"], "Alder, Ann"),
        ("Ann Alder", ["Alder, Ann"], "Alder, Ann"),
        ("Ann Mary van Dyke", ["van Dyke, A."], "van Dyke, Ann Mary"),
        ("Alder, Ann", ["Alder, A.", "Ann Alder", "Alder, Amy", "Ann, Alder"], "Alder, Ann"),
        ("Alder, Ann", ["Aldder, Ann"], "Alder, Ann"),
        ("Ann Alder", ["Alder Ann"], "Ann Alder"),
    ],
)
def test_the_best_spelling_is_the_fullest_with_the_surname_first(name, others, best):
    assert best_spelling(name, others) == best


@pytest.mark.parametrize("report", ["january.xlsx", "january"])
def test_a_full_name_replaces_a_stump_which_is_still_known(report):
    january = rate(game(name="Brandenburger,Wi"), LIST)
    january.write("january.xlsx", csv="january")
    player_id = winner(january)
    february = in_february(report, name="Brandenburger, Wilhelm (Moda)", id=player_id)
    assert player_row(february, "pending", player_id)["name"] == "Brandenburger, Wilhelm"
    assert "names-completed" in problem_codes(february)

    february.write(csv="february")
    march = rate(game(name="Brandenburger,Wi").assign(event="Third"), "february", period=None)
    assert player_row(march, "pending", player_id)["name"] == "Brandenburger, Wilhelm"
    assert player_row(march, "pending", player_id)["games"] == 3


def test_a_name_from_the_officers_list_stays():
    rate([], LIST.replace("Kaya, Eren", "Kaya, E.")).write(csv="january")
    february = in_february("january", name="Kaya, Eren", id="2")
    assert player_row(february, "list", "2")["name"] == "Kaya, E."


def test_a_name_from_a_later_list_stays():
    rate(game(name="Yeni, C.", id="77"), LIST).write(csv="january")
    later_list = parse_table('id,name,rating\n77,"Yeni, Can",1500')
    february = in_february(["january", later_list], name="Yeni, Can Ali", id="77")
    assert player_row(february, "list", "77")["name"] == "Yeni, Can"


@pytest.mark.parametrize(
    ("known_name", "newcomer", "shown"),
    [
        ("Eren Kaya", "Ann Alder", "Alder, Ann"),
        ("Eren Kaya", "Ann Mary Alder", "Ann Mary Alder"),
        ("Kaya Eren", "Ann Alder", "Ann Alder"),
    ],
)
def test_known_names_all_one_way_round_show_the_surname(known_name, newcomer, shown):
    table = parse_table(f"""No,Name,1.Rd
        1,{newcomer},2w1
        2,Bir Rakip,1b0
        3,Bilge Karadas,4w1
        4,{known_name},3b0""")
    assert rate(table, LIST).tables["pending"]["name"].tolist() == [shown]


def test_the_stored_spellings_are_read():
    february = in_february(STORED / "report-2-spellings-csv", name="Yeni, Can", id="77")
    assert player_row(february, "pending", "77")["name"] == "Yeni, Can"
