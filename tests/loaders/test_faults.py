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

# The number of rows above the first player in a Chess-Results export.
ROWS_ABOVE_PLAYERS = 8


def save_crosstable(path="event.xlsx", **values_by_cell):
    """Saves the club's Swiss with some cells changed, as in `save_crosstable(F9="4w0")`."""
    rows = layouts.chess_results(club.swiss_event(), PLAYERS)
    for cell, value in values_by_cell.items():
        column = ord(cell[0]) - ord("A")
        row = int(cell[1:]) - 1
        rows[row][column] = value
    return save_file(Path(path), rows)


@pytest.mark.parametrize(
    ("changes", "code", "place"),
    [
        ({"F9": "4w0"}, "no-mirror", "Sheet1!F9"),
        ({"F9": "4w½"}, "no-mirror", "Sheet1!F9"),
        ({"F9": "4w+"}, "no-mirror", "Sheet1!F9"),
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
    errors = rating_errors(save_crosstable(**changes), club.rating_list())
    assert errors[["code", "file", "place"]].to_numpy().tolist() == [[code, "event.xlsx", place]]


def test_the_problems_of_all_files_come_in_one_run():
    save_crosstable("in/a.xlsx", F9="4w7")
    write_file("in/b.csv", "white,black,result\nKaya Eren,Kaya Ceren,2-0")
    Path("in/c.pdf").write_bytes(b"%PDF-1.7")
    assert rating_errors("in", club.rating_list())["file"].tolist() == ["a.xlsx", "b.csv", "c.pdf"]


def test_a_table_cut_short_is_one_error():
    rows = layouts.chess_results(club.swiss_event(), PLAYERS)
    path = save_file(Path("event.csv"), rows[: ROWS_ABOVE_PLAYERS + 4])
    assert error_codes(path, club.rating_list()) == ["table-cut"]


def test_many_bad_cells_are_one_message():
    path = write_file("games.csv", "white_id,black_id,result\n" + "9901,9902,won\n" * 200)
    errors = rating_errors(path, club.rating_list())
    assert len(errors) == 1
    assert "199 more" in errors["message"].iloc[0]


def test_totals_that_disagree_are_a_warning():
    report = rate(save_crosstable(J9=1), club.rating_list())
    assert problem_codes(report) == ["totals-disagree"]


def test_both_players_lose_when_the_totals_bear_it_out():
    report = rate(save_crosstable(F9="4w0", J9=2.5), club.rating_list())
    event = club.swiss_event()
    event.games[0].result = "0-0"
    assert club.ratings_by_id(report) == club.reference_ratings(event)
    assert problem_codes(report) == ["odd-result"]


def test_results_that_excel_turned_into_dates_are_recovered():
    def save_game(result):
        rows = [["white_id", "black_id", "result"], ["9904", "9905", result]]
        return save_file(Path("games.xlsx"), rows)

    for day, score in ((date(2025, 2, 1), 0.5), (date(2000, 1, 1), 1)):
        report = rate(save_game(day), club.rating_list())
        assert report.tables["changes"].set_index("id").loc["9904", "score"] == score
        assert problem_codes(report) == ["result-as-date"]

    errors = rating_errors(save_game(date(2025, 3, 7)), club.rating_list())
    assert errors["place"].tolist() == ["Sheet1!C2"]


@pytest.mark.parametrize(
    ("content", "description"),
    [
        ("Rk.,Name,Rtg,Pts.\n1,A,1800,5", "a ranking"),
        ("Rd.,Bo.,Name,Rtg,Res.\n1,4,A,1800,1", "player's card"),
        ("Bo.,Name,Rtg,1,2,3,Pts.\n1,A,1800,1,1,0,2", "team compositions"),
        ("white,black,result", "no rows"),
        ("No.,Name,1.Rd,2.Rd\n1,Kaya Eren,,\n2,Kaya Ceren,,", "not been paired"),
        ("<html><table>", "web page"),
        ("Dear rating officer,", "a note in plain text"),
        ("Ada;Bora;won", "headers we know"),
        ("", "empty"),
    ],
)
def test_the_error_for_a_file_without_games_says_what_it_seems_to_be(content, description):
    write_file("in/sent.csv", content)
    errors = rating_errors(Path("in"), club.rating_list())
    assert errors["code"].tolist() == ["no-games"]
    assert description in errors["message"].iloc[0]


def test_system_files_spare_sheets_and_lists_among_the_events_are_passed_over():
    crosstable = layouts.chess_results(club.swiss_event(), PLAYERS)
    save_file(Path("in/event.xlsx"), crosstable, [["Thanks to our sponsors"]])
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
def test_a_faulty_game_list_is_refused(content, code):
    assert code in error_codes(write_file("games.csv", content), club.rating_list())


def test_a_player_called_bye_is_nobody_and_one_called_white_is_somebody():
    rating_list = parse_table("id,name,rating\n1,White,1800\n2,Black,1800\n3,Bye,1800")
    crosstable = parse_table("No,Name,1.Rd,2.Rd\n1,Bye,2w0,\n2,Black,1b1,3w1\n3,White,,2b0")
    report = rate(crosstable, rating_list)
    assert [game["status"] for game in player_rows(report, "games", "2")] == ["bye", "counted"]
    assert player_rows(report, "games", "3") == []

    report = rate(parse_table("white,black,result\nWhite,Black,1-0"), rating_list)
    assert len(report.tables["changes"]) == 2


def test_two_games_in_a_round_are_an_error_only_if_boards_are_numbered():
    games = parse_table("round,white_id,black_id,result\n1,9901,9902,1-0\n1,9901,9903,1-0")
    assert problem_codes(rate(games, club.rating_list())) == ["two-in-a-round"]
    assert error_codes(games.assign(board=[1, 2]), club.rating_list()) == ["two-in-a-round"]


def test_a_trf_line_with_shifted_columns_is_refused():
    text = layouts.trf(club.swiss_event(), PLAYERS).replace("Kaya, Eren ", "Kaya, Eren Can ")
    assert error_codes(save_file(Path("event.trf"), text), club.rating_list()) == ["trf-columns"]
