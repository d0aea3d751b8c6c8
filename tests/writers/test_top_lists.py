"""The top lists suit the federation's size, and none only repeats another."""

from collections import defaultdict

import openpyxl
import pandas as pd
import pytest

from tests.support.running import parse_table, rate, read_csv, run_cli, write_file


def top_lists(rating_list, games=()):
    rate(games, rating_list).write(csv="out")
    ids_by_category = defaultdict(list)
    for row in read_csv("out/top.csv"):
        ids_by_category[row["category"]].append(row["id"])
    return ids_by_category


def test_each_top_list_has_the_active_players_of_its_category():
    rating_list = parse_table("""id,rating,k,sex,birth_year,inactive
        idle,2500,10,F,1950,i
        woman,2000,20,F,1976,
        old,1900,20,M,1961,
        teen,1600,40,M,2007,
        girl,1550,40,F,2014,
        child,1500,40,M,2018,""")
    games = parse_table("white_id,black_id,result\nchild,old,1-0\nchild,teen,1/2-1/2")
    assert top_lists(rating_list, games) == {
        "Overall": ["woman", "old", "teen", "girl", "child"],
        "Women": ["woman", "girl"],
        "Under 8": ["child"],
        "Under 12": ["girl", "child"],
        "Under 20": ["teen", "girl", "child"],
        "Girls under 12": ["girl"],
        "Seniors 65+": ["old"],
        "Seniors 50+": ["woman", "old"],
        "Biggest gains": ["child"],
        "Most games": ["child", "old", "teen"],
    }


def players_rated(ratings, **columns):
    return pd.DataFrame({"id": range(1, len(ratings) + 1), "rating": ratings, "k": 20, **columns})


@pytest.mark.parametrize(("size", "length"), [(49, 10), (50, 20), (500, 50), (2000, 100)])
def test_the_length_follows_the_number_of_active_players(size, length):
    ratings = [max(2400 - place, 1500) for place in range(size + 1)]
    rating_list = players_rated(ratings, inactive=[*[""] * size, "i"])
    assert len(top_lists(rating_list)["Overall"]) == length


@pytest.mark.parametrize(("tied_count", "length"), [(11, 20), (12, 9)])
def test_a_tie_for_the_last_place_is_all_in_or_all_out(tied_count, length):
    ratings = [*range(2009, 2000, -1), *[1500] * tied_count]
    assert len(top_lists(players_rated(ratings))["Overall"]) == length


def test_a_club_of_children_gets_no_second_overall_list():
    assert list(top_lists(players_rated(range(1520, 1500, -1), birth_year=2016))) == ["Overall"]


def test_a_club_or_region_is_left_out_only_if_it_has_the_same_players_as_another_list():
    rating_list = """id,name,standard,k,club,region
        1,Ak Ece,1900,20,Martı SK,Ankara
        2,Er Can,1800,20,Çınar SK,Ankara
        3,Su Naz,1700,20,Martı SK,Ankara"""
    write_file("list.csv", rating_list)
    write_file("games.csv", "white_id,black_id,result\n1,2,+/-")
    options = ["--list", "2025-12=list.csv", "--type", "standard", "--public", "out"]
    assert run_cli("rate", "games.csv", *options, "-o", "report.xlsx").exit_code == 0
    _header, *rows = openpyxl.load_workbook("out/ratings-2026-01.xlsx")["Top standard"].values
    assert [row[:3] for row in rows[3:]] == [
        ("Club: Çınar SK", 1, "Er Can"),
        ("Club: Martı SK", 1, "Ak Ece"),
        ("Club: Martı SK", 2, "Su Naz"),
    ]
