"""What cannot be read is named by file and cell, once for each cause."""

from datetime import date
from pathlib import Path

import pytest

from tests.support import club, layouts
from tests.support.club import PLAYERS
from tests.support.layouts import save_file
from tests.support.running import (
    error_codes,
    parse_table,
    player_rows,
    problem_codes,
    rate,
    rating_errors,
    write_file,
)

FIRST = 8  # the first player's row in a Chess-Results export, from 0


def crosstable(path="event.xlsx", **changes):
    lines = layouts.chess_results(club.swiss_event(), PLAYERS)
    for cell, value in changes.items():
        lines[int(cell[1:]) - 1][ord(cell[0]) - ord("A")] = value
    return save_file(Path(path), lines)


@pytest.mark.parametrize(
    ("changes", "code", "place"),
    [
        ({"F9": "4w0"}, "no-mirror", "Sheet1!F9"),
        ({"F9": "4w½"}, "no-mirror", "Sheet1!F9"),
        ({"F9": "4w+"}, "no-mirror", "Sheet1!F9"),
        ({"F9": "4b1"}, "no-mirror", "Sheet1!F9"),
        ({"F9": "5w1"}, "no-mirror", "Sheet1!F9"),
        ({"F12": ""}, "no-mirror", "Sheet1!F9"),
        ({"F9": "44w1"}, "missing-opponent", "Sheet1!F9"),
        ({"F9": "1w1"}, "plays-self", "Sheet1!F9"),
        ({"F9": "4w7"}, "bad-cell", "Sheet1!F9"),
        ({"F15": "#N/A"}, "bad-cell", "Sheet1!F15"),
        ({"F15": "=A1&B1"}, "bad-cell", "Sheet1!F15"),
        ({"D9": "=VLOOKUP(A1,B1:C9,2)"}, "bad-cell", "Sheet1!D9"),
        ({"D9": 22100}, "bad-cell", "Sheet1!D9"),
        ({"C15": ""}, "empty-cell", "Sheet1!C15"),
    ],
)
def test_one_wrong_cell_is_one_error(changes, code, place):
    found = rating_errors(crosstable(**changes), club.rating_list())
    assert found[["code", "file", "place"]].to_numpy().tolist() == [[code, "event.xlsx", place]]


def test_all_files_problems_come_in_one_run():
    crosstable("in/a.xlsx", F9="4w7")
    write_file("in/b.csv", "white,black,result\nKaya Eren,Kaya Ceren,2-0")
    Path("in/c.pdf").write_bytes(b"%PDF-1.7")
    assert rating_errors("in", club.rating_list())["file"].tolist() == ["a.xlsx", "b.csv", "c.pdf"]


def test_a_table_cut_short():
    lines = layouts.chess_results(club.swiss_event(), PLAYERS)
    assert error_codes(save_file(Path("event.csv"), lines[: FIRST + 4]), club.rating_list()) == [
        "table-cut"
    ]


def test_many_bad_cells_are_one_message():
    found = rating_errors(
        write_file("games.csv", "white_id,black_id,result\n" + "9901,9902,won\n" * 200),
        club.rating_list(),
    )
    assert len(found) == 1
    assert "199 more" in found["message"].iloc[0]


def test_totals_that_disagree_are_a_warning():
    assert problem_codes(rate(crosstable(J9=1), club.rating_list())) == ["totals-disagree"]


def test_both_lose_when_the_totals_bear_it_out():
    report = rate(crosstable(F9="4w0", J9=2.5), club.rating_list())
    event = club.swiss_event()
    event.games[0].result = "0-0"
    assert (club.ratings_by_id(report), problem_codes(report)) == (
        club.reference_ratings(event),
        ["odd-result"],
    )


def test_results_that_excel_made_dates_of():
    def games(day):
        return save_file(
            Path("games.xlsx"), [["white_id", "black_id", "result"], ["9904", "9905", day]]
        )

    for day, score in ((date(2025, 2, 1), 0.5), (date(2000, 1, 1), 1)):
        report = rate(games(day), club.rating_list())
        assert report.tables["changes"].set_index("id").loc["9904", "score"] == score
        assert problem_codes(report) == ["result-as-date"]
    assert rating_errors(games(date(2025, 3, 7)), club.rating_list())["place"].tolist() == [
        "Sheet1!C2"
    ]


@pytest.mark.parametrize(
    ("content", "seems"),
    [
        ("Rk.,Name,Rtg,Pts.\n1,A,1800,5", "a ranking"),
        ("Rd.,Bo.,Name,Rtg,Res.\n1,4,A,1800,1", "player's card"),
        ("Bo.,Name,Rtg,1,2,3,Pts.\n1,A,1800,1,1,0,2", "team compositions"),
        ("white,black,result", "no rows"),
        ("No.,Name,1.Rd,2.Rd\n1,Kaya Eren,,\n2,Kaya Ceren,,", "not been paired"),
        ("<html><table>", "web page"),
        ("Dear rating officer,", "headers we know"),
        ("", "empty"),
    ],
)
def test_a_file_without_games_is_named_for_what_it_seems(content, seems):
    found = rating_errors(write_file("in/sent.csv", content).parent, club.rating_list())
    assert found["code"].tolist() == ["no-games"]
    assert seems in found["message"].iloc[0]


def test_what_is_passed_over():
    save_file(
        Path("in/event.xlsx"),
        layouts.chess_results(club.swiss_event(), PLAYERS),
        [["Thanks to our sponsors"]],
    )
    for name in ("~$event.xlsx", ".DS_Store", "Thumbs.db", ".git/config"):
        write_file(f"in/{name}", "anything")
    club.rating_list().to_csv("in/list.csv", index=False)
    club.rating_list().to_csv("in/old-list.csv", index=False)
    assert problem_codes(rate("in", "in/list.csv")) == ["sheet-without-games", "companion-not-used"]


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ('white,black,result\n"Kaya Eren,Kaya Ceren,1-0\nA,B,0-1', "open-quote"),
        ("result,white,black\n1-0,Kaya, Eren,Kaya, Ceren", "extra-cells"),
        ("white,black,result,result\nKaya Eren,Kaya Ceren,1-0,0-1", "column-twice"),
        ("white,black,round\nKaya Eren,Kaya Ceren,1", "missing-column"),
        ("white,black,result\nKaya Eren,,1-0", "empty-cell"),
        ("white_id,black_id,result\n9901,9901,1-0", "plays-self"),
        ("white_id,black_id,result,start\n9901,9902,1-0,soon", "bad-date"),
        ("white_id,black_id,result,type\n9901,9902,1-0,bullet", "bad-cell"),
    ],
)
def test_faulty_game_lists(content, code):
    assert code in error_codes(write_file("games.csv", content), club.rating_list())


def test_a_player_called_bye_is_nobody_and_one_called_white_is_somebody():
    listed = parse_table("id,name,rating\n1,White,1800\n2,Black,1800\n3,Bye,1800")
    with_bye = rate(
        parse_table("No,Name,1.Rd,2.Rd\n1,Bye,2w0,\n2,Black,1b1,3w1\n3,White,,2b0"), listed
    )
    assert [game["status"] for game in player_rows(with_bye, "games", "2")] == ["bye", "counted"]
    assert player_rows(with_bye, "games", "3") == []
    assert (
        len(rate(parse_table("white,black,result\nWhite,Black,1-0"), listed).tables["changes"]) == 2
    )


def test_two_games_in_a_round():
    games = "round,white_id,black_id,result\n1,9901,9902,1-0\n1,9901,9903,1-0"
    assert problem_codes(rate(parse_table(games), club.rating_list())) == ["two-in-a-round"]
    assert error_codes(parse_table(games).assign(board=[1, 2]), club.rating_list()) == [
        "two-in-a-round"
    ]


def test_a_shifted_trf_line():
    text = layouts.trf(club.swiss_event(), PLAYERS).replace("Kaya, Eren ", "Kaya, Eren Can ")
    assert rating_errors(save_file(Path("event.trf"), text), club.rating_list())[
        "code"
    ].tolist() == ["trf-columns"]
