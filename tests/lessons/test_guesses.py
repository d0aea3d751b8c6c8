"""Tables as clubs keep them, on which a wrong guess would cost games."""

import pytest

from tests.lessons.tables import (
    LIST,
    chosen_values,
    open_club,
    played_games,
    rate_by_lessons,
    teach,
)
from tests.support import slow
from tests.support.running import error_codes, rate, rating_errors, write_file

THREE_GAMES = {("1", "2", 1), ("3", "4", 1), ("3", "1", 1)}


def add_table(text):
    site = open_club()
    path = write_file("club/2026-01/a.csv", text)
    return site, path


def teaching_page(text):
    site, _ = add_table(text)
    return site.get("teach", name="a.csv", period="2026-01")


@pytest.mark.parametrize("first_header", slow.after_the_first(["ID", "No"]))
@pytest.mark.parametrize(
    ("table", "meanings"),
    [
        (
            """3 Kasım;10 Kasım
            beat 2;lost to 3
            lost to 1;lost to 4
            beat 4;beat 1
            lost to 3;beat 2""",
            {"beat #": "won", "lost to #": "lost"},
        ),
        (
            """A;B;C;D
            X;G;P;
            P;X;;P
            G;;X;G
            ;G;P;X""",
            {"g": "won", "p": "lost"},
        ),
    ],
    ids=["rounds", "grid"],
)
def test_a_crosstable_with_unknown_rounds_does_not_pass_for_a_list(first_header, table, meanings):
    players = LIST.replace("ID", first_header).replace(",", ";").splitlines()
    rows = [
        f"{player};{row.strip()}" for player, row in zip(players, table.splitlines(), strict=True)
    ]
    site, path = add_table("\n".join(rows))
    (message,) = rating_errors(path)["message"]
    assert "a crosstable whose rounds" in message
    assert site.get("2026-01/").count("Show us how to read it") == 1

    teach(site, "a.csv", meanings=meanings)
    assert played_games(rate_by_lessons(path)) == {*THREE_GAMES, ("4", "2", 1)}


BARE_GAMES = """Ann Alder;Bob Birch;white won
    Cem Cedar;Dua Dogwood;1-0
    Eli Elm;Fay Fir;0-1"""


def test_a_first_game_with_an_unknown_result_is_not_taken_for_the_header():
    site, path = add_table(BARE_GAMES)
    teach(site, "a.csv", meanings={"white won": "white-won"})
    assert rate_by_lessons(path).tables["events"]["games"].tolist() == [3]


def test_saying_that_there_is_no_header_undoes_a_lesson_that_took_a_game_for_one():
    site, path = add_table(BARE_GAMES)
    teach(site, "a.csv", header="0")
    assert rate_by_lessons(path).tables["events"]["games"].tolist() == [2]
    teach(site, "a.csv", header="none", meanings={"white won": "white-won"})
    assert rate_by_lessons(path).tables["events"]["games"].tolist() == [3]


@pytest.mark.parametrize("header", ["Siyah taşlar;Beyaz taşlar", "Czarne;Białe", "Nero;Bianco"])
def test_a_colour_in_a_header_says_which_side_it_is(header):
    page = teaching_page(f"{header};Netice\nBob Birch;Ann Alder;1-0\nDua Dogwood;Bob Birch;0-1")
    assert chosen_values(page, "field") == ["black", "white", "result"]
    assert "Nothing here says" not in page


def test_the_officer_is_told_when_only_its_place_makes_a_column_white():
    page = teaching_page("Birinci;İkinci;Netice\nAnn Alder;Bob Birch;1-0\nBob Birch;Cem Cedar;0-1")
    assert "Nothing here says that column A is White" in page


def test_two_tables_side_by_side_cannot_be_saved_as_one():
    site, _ = add_table(
        """Birinci;İkinci;Netice;;Birinci;İkinci;Netice
        Ann Alder;Bob Birch;1-0;;Bob Birch;Cem Cedar;0-1
        Cem Cedar;Dua Dogwood;1-0;;Dua Dogwood;Ann Alder;0-1"""
    )
    assert "more games beside these" in site.get("teach", name="a.csv", period="2026-01")


def test_the_result_may_be_the_winners_name():
    site, path = add_table(
        """Oyuncu 1;Oyuncu 2;Kazanan
        Ann Alder;Bob Birch;Ann Alder
        Dua Dogwood;Cem Cedar;CEM CEDAR
        Ann Alder;Cem Cedar;Cem Cedar"""
    )
    teach(site, "a.csv")
    assert played_games(rate_by_lessons(path)) == THREE_GAMES


def test_the_preview_says_what_the_public_will_see_the_event_called():
    page = teaching_page("Ring Hasan on 0532\nBirinci;İkinci;Netice\nAnn Alder;Bob Birch;1-0")
    assert "will call it: Ring Hasan on 0532" in page


@pytest.mark.parametrize(
    ("header", "cells", "fields"),
    [
        ("Zawodnik;Telefon", "{0} {1};60123456{2}", ["name", "unused"]),
        ("Cognome;Nome", "{1};{0}", ["last_name", "first_name"]),
    ],
)
def test_a_lists_columns_are_guessed(header, cells, fields):
    people = [("Ann", "Alder"), ("Bob", "Birch"), ("Cem", "Cedar")]
    rows = [f"{cells.format(*person, row)};1{row}50" for row, person in enumerate(people, 5)]
    page = teaching_page("\n".join([f"{header};Sterkte", *rows]))
    assert chosen_values(page, "field") == [*fields, "rating"]


def test_a_log_with_each_game_under_both_players_is_asked_about():
    rows = ["white_id,black_id,result"]
    for winner, loser, _ in sorted(THREE_GAMES):
        rows += [f"{winner},{loser},1-0", f"{loser},{winner},0-1"]
    games = write_file("log.csv", "\n".join(rows))
    rating_list = write_file("list.csv", LIST)
    assert error_codes(games, rating_list) == ["rows-twice"]

    decisions = write_file("decisions.csv", "decision,event\nsame event,log.csv")
    (event,) = rate(games, rating_list, decisions=decisions).tables["events"].itertuples()
    assert event.counted == 3


@pytest.mark.parametrize("header", ["Birinci;İkinci;Netice", "White;Black;Result"])
def test_the_page_opens_on_the_games_and_not_on_the_standings_under_them(header):
    page = teaching_page(
        f"""{header}
        Ann Alder;Bob Birch;1-0
        Bob Birch;Cem Cedar;1-def

        Rank;Name;Points
        1;Ann Alder;1
        2;Bob Birch;1
        3;Cem Cedar;0"""
    )
    assert chosen_values(page, "field") == ["white", "black", "result"]
