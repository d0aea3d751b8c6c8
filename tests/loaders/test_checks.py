"""An event is checked against whatever its files say twice, and shows what that was."""

from datetime import date

import pytest

from tests.support import club, layouts, pages
from tests.support.pages import write_files
from tests.support.running import problem_codes, rate, rating_errors, write_file

CROSSTABLE = """
    Lale Kupası
    Date : 2025/12/13
    {title}
    No.,Name,Rtg,1.Rd,2.Rd{last_header}
    1,"Kaya, Eren",1800,2w1,3b1
    2,"Kaya, Ceren",1777,{second_row}
    3,"Güneş, Ufuk",1590,-1,1w0
"""
PAIRINGS = """
    Lale Kupası
    Round 1 on 2025/12/13
    Bo.,White,Rtg,Pts.,Result,Pts.,Black,Rtg
    1,"Kaya, Eren",1800,{0},{result},{1},"Kaya, Ceren",1777
    Round 2 on 2025/12/13
    Bo.,White,Rtg,Pts.,Result,Pts.,Black,Rtg
    1,"Kaya, Ceren",1777,{2},½ - ½,{3},"Kaya, Eren",1800
"""
GAME_LIST = "start,white_id,black_id,result\n2025-12-13,9904,9905,1-0"


def rate_text(text):
    return rate(write_file("event.csv", text), club.rating_list())


def rate_crosstable(title="", last_header="", second_row="1b0,-1"):
    return rate_text(CROSSTABLE.format(title=title, last_header=last_header, second_row=second_row))


def checks_of(report):
    (checks,) = report.tables["events"]["checked_against"]
    return checks


def test_a_game_list_says_that_nothing_could_be_checked():
    assert checks_of(rate_text(GAME_LIST)) == "nothing"


def test_a_crosstable_with_all_its_rounds_raises_nothing():
    report = rate_crosstable("Final Ranking crosstable after 2 Rounds")
    assert problem_codes(report) == []
    assert checks_of(report) == "both-rows rounds"


@pytest.mark.parametrize(
    "changes",
    [
        {"title": "Final Ranking crosstable after 3 Rounds"},
        {"title": "Endstand nach 3 Runden"},
        {"title": "Number of rounds : 3"},
        {"last_header": ",3.Rd"},
    ],
)
def test_a_stated_round_without_games_is_reported(changes):
    (message,) = rate_crosstable(**changes).tables["problems"]["message"]
    assert "these rounds are missing: 3" in message


@pytest.mark.parametrize("record", ["XXR 5", "142 5"])
def test_a_trf_files_number_of_rounds_is_checked(record):
    text = layouts.trf(club.swiss_event(), club.PLAYERS)
    (message,) = rate_text(f"{text}\n{record}").tables["problems"]["message"]
    assert "these rounds are missing: 5" in message


def test_one_wrong_colour_is_a_warning_and_changes_no_rating():
    report = rate_crosstable(second_row="1w0,-1")
    assert problem_codes(report) == ["same-colour"]
    assert club.ratings_by_id(report) == club.ratings_by_id(rate_crosstable())


@pytest.mark.parametrize(
    "points",
    [(0, 0, 0, 1), (1, 0, "½", "1½"), (0, 0, 0, 3)],
    ids=["before the round", "after it", "three for a win"],
)
def test_the_points_beside_pairings_are_checked(points):
    report = rate_text(PAIRINGS.format(*points, result="1 - 0"))
    assert problem_codes(report) == []
    assert checks_of(report) == "points"


def test_a_result_that_the_next_rounds_points_contradict_is_reported():
    report = rate_text(PAIRINGS.format(0, 0, 0, 1, result="0 - 1"))
    problems = report.tables["problems"]
    assert problems[["code", "place"]].to_numpy().tolist() == [["totals-disagree", "E4"]]


@pytest.mark.parametrize(
    "enclosure", [b"%PDF", pages.PNG_BYTES, "Dear officer, here are the games of 13 December."]
)
@pytest.mark.parametrize("container", ["zip", "mail", "folder"])
def test_what_came_along_with_the_games_is_a_warning_that_names_it(container, enclosure):
    files = {"games.csv": GAME_LIST, "invitation.x": enclosure}
    packed_files = {
        "zip": {"a.zip": pages.make_zip(files)},
        "mail": {"a.eml": pages.make_email(files).as_bytes()},
        "folder": {f"Lale/{name}": content for name, content in files.items()},
    }
    problems = rate(write_files(packed_files[container]), club.rating_list()).tables["problems"]
    (file,) = problems.query("severity == 'warning'")["file"]
    assert file.endswith("/invitation.x")


@pytest.mark.parametrize("table", ["Ada;Bora;won", "Ada v Bora 1-0", "Ada,Bora,won"])
def test_a_table_that_we_cannot_read_still_stops_the_month_in_a_zip(table):
    files = {"a.zip": pages.make_zip({"games.csv": GAME_LIST, "more.txt": table})}
    errors = rating_errors(write_files(files), club.rating_list())
    assert errors["file"].tolist() == ["a.zip/more.txt"]


TURKISH_RANKING = """
    Küçükler Turnuvası
    Tarih : 13.12.2025 'e 14.12.2025
    Sıra;ID;İsim;Tip;Elo;{last_headers}
    1;9904;KAYA EREN;U10;1800;{first_row}
    2;9905;KAYA CEREN;G08;1777;{second_row}
"""


@pytest.mark.parametrize("headers", ["Puan;EB1", "Pn.;EB1", "Puan;Res."])
def test_a_turkish_ranking_is_told_that_it_has_no_games(headers):
    text = TURKISH_RANKING.format(last_headers=headers, first_row="1;0", second_row="0;1")
    (message,) = rating_errors(write_file("event.csv", text))["message"]
    assert "a ranking, without the games" in message


def test_a_turkish_ranking_with_its_rounds_is_read_with_its_dates():
    text = TURKISH_RANKING.format(last_headers="1.Tur;Puan", first_row="2b1;1", second_row="1s0;0")
    report = rate_text(text)
    (event,) = report.tables["events"].itertuples()
    assert (event.start, event.end, event.games) == (date(2025, 12, 13), date(2025, 12, 14), 1)
    assert problem_codes(report) == []


def test_a_turkish_rankings_age_groups_do_not_keep_it_from_being_a_list():
    text = TURKISH_RANKING.format(last_headers="Puan;EB1", first_row="1;0", second_row="0;1")
    report = rate(write_file("games.csv", GAME_LIST), write_file("list.csv", text))
    assert sorted(report.tables["changes"]["old_rating"]) == [1777, 1800]


def test_a_bye_in_words_is_worth_what_it_says():
    text = """
        No.,Name,Pts.,1.Rd,2.Rd,3.Rd
        1,"Kaya, Eren",2.5,2w1,half point bye,bye
        2,"Kaya, Ceren",0.5,1b0,zero point bye,yarım puan bay
    """
    report = rate_text(text)
    assert "totals-disagree" not in problem_codes(report)
    assert checks_of(report) == "both-rows points"


def test_a_knockout_is_not_taken_for_part_of_an_event():
    rounds = [["AB", "CD", "EF", "GH"], ["AC", "EG"], ["AE"]]
    games = [
        f'[Event "Kupa"][Round "{number}"][White "Player {white}"][Black "Player {black}"]'
        '[Result "1-0"]\n1. e4 e5 1-0'
        for number, pairs in enumerate(rounds, 1)
        for white, black in pairs
    ]
    report = rate(write_file("cup.pgn", "\n".join(games)))
    assert report.tables["events"]["games"].tolist() == [7]
    assert "part-of-event" not in problem_codes(report)


def test_a_square_of_ticks_is_no_round_robin_of_draws():
    text = "No.,Name,1,2,3\n1,Eren Kaya,x,x,x\n2,Umut Şen,x,x,x\n3,Ece Tan,x,x,x"
    assert set(rating_errors(write_file("present.csv", text))["code"]) == {"bad-cell"}
