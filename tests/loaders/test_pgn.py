"""What PGN has besides tags and moves, and the tags that say less or more than they seem to."""

import re
from datetime import date

import pytest

from tests.support import club
from tests.support.pages import write_files
from tests.support.running import error_codes, problem_codes, rate

NAMES = {"A": "Kaya, Eren", "B": "Kaya, Ceren", "C": "Güneş, Ufuk", "D": "Öztürk, İsmail"}


def game(players="AB", result="1-0", moves="1. e4 e5", **tags):
    white, black = (NAMES[letter] for letter in players)
    tags = {"Event": "Kupa", "Date": "2025.12.06", "Round": "1"} | tags
    tags |= {"White": white, "Black": black, "Result": result}
    lines = [f'[{name} "{value}"]' for name, value in tags.items()]
    return "\n".join([*lines, "", f"{moves} {result}", "", ""])


def rate_files(*texts, lists=None):
    folder = write_files({f"{index}.pgn": text for index, text in enumerate(texts)})
    return rate(folder, lists or club.rating_list())


def counted_games(report):
    return (report.tables["games"]["status"] == "counted").sum() // 2


def commented_out(text, sign):
    return "".join(f"{sign}{line}\n" for line in text.splitlines())


@pytest.mark.parametrize(
    "hidden",
    [f"{{ annulled:\n{game('CD')}}}\n", *(commented_out(game("CD"), sign) for sign in ";%")],
)
def test_a_game_in_a_comment_is_not_rated(hidden):
    report = rate_files(game() + hidden + game("BA", Round="2"))
    assert counted_games(report) == 2
    assert ("pgn-game-in-comment" in problem_codes(report)) == hidden.startswith("{")


@pytest.mark.parametrize(
    "moves",
    [
        "1. e4 ; a { that opens nothing\ne5",
        "1. e4\n% nor does this {\ne5",
        "1. e4 { a ; hides nothing here } e5",
        "1. e4 { one { or two } e5",
        '1. e4 {\n[Source "a book"]\n0-1\n} e5',
    ],
)
def test_comments_and_escaped_lines_hide_only_themselves(moves):
    text = game(moves=moves, Site="a { and a ;") + game("CD", moves="1. d4 {good} d5")
    report = rate_files(text)
    assert counted_games(report) == 2
    assert not [code for code in problem_codes(report) if code.startswith("pgn")]


@pytest.mark.parametrize("later_moves", ["1. d4 d5", "1. d4 {good} d5"])
def test_a_comment_that_is_left_open_swallows_no_game_in_silence(later_moves):
    text = game(moves="1. e4 { oops e5") + game("CD", moves=later_moves)
    assert error_codes(write_files({"a.pgn": text}), club.rating_list()) == ["pgn-open-comment"]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        (r"The \"Lale\"] Cup", 'The "Lale"] Cup'),
        (r"A\\B", r"A\B"),
        (r"A\B", r"A\B"),
        ("Cup\\", "Cup\\"),
        ('The "Lale" Cup', 'The "Lale" Cup'),
    ],
)
def test_a_tag_may_have_quotation_marks_and_backslashes(written, name):
    assert rate_files(game(Event=written)).tables["events"]["event"].tolist() == [name]


def test_games_may_share_a_line():
    report = rate_files((game() + game("CD", "0-1")).replace("\n", " "))
    assert report.tables["games"].query("score == 1")["id"].sort_values().tolist() == [
        "9903",
        "9904",
    ]


@pytest.mark.parametrize("piece", ['[Event "a', '[Event "a"]', '[White "\\"', "[Round {"])
def test_a_long_line_of_broken_tags_is_refused(piece):
    text = game() + piece * 8_000
    assert set(error_codes(write_files({"a.pgn": text}))) <= {"bad-cell", "empty-cell"}


@pytest.mark.parametrize(("moves", "status"), [("", "forfeit"), ("1. e4 e5", "counted")])
def test_nil_nil_without_moves_is_a_double_forfeit(moves, status):
    sides = rate_files(game() + game("CD", "0-0", moves)).tables["games"]
    assert sides.query("id == '9906'")["status"].tolist() == [status]


@pytest.mark.parametrize(
    ("time_control", "rating_type"),
    [("120+2", "blitz"), ("60+3", "blitz"), ("120+30", "standard"), ("15+5", "rapid")],
)
def test_a_short_time_with_a_small_increment_is_in_seconds(time_control, rating_type):
    report = rate(write_files({"a.pgn": game(TimeControl=time_control)}))
    assert report.tables["events"]["type"].tolist() == [rating_type]


def test_a_date_without_its_day_still_chooses_the_list_in_force():
    october_list = club.rating_list().replace({"rating": {1777: 1500}})
    lists = {"2025-10": october_list, "2025-12": club.rating_list()}
    report = rate_files(game(Date="2025.10.??"), lists=lists)
    assert report.tables["games"].query("id == '9904'")["opponent_rating"].tolist() == [1500]
    assert "date-without-day" in problem_codes(report)


@pytest.mark.parametrize("partial_date", ["2025.??.??", "2025.12.??", "2025", "2025.12.00"])
def test_a_full_date_outranks_a_partial_one(partial_date):
    report = rate_files(game(EventDate=partial_date) + game("CD", Date=partial_date))
    assert report.tables["events"]["start"].tolist() == [date(2025, 12, 6)]


def test_an_event_with_only_its_month_is_not_taken_for_one_day():
    text = "".join(
        game(players, Round=str(number), Date="2025.12.??", TimeControl="5400+30")
        for number in range(1, 8)
        for players in (("AB", "CD"), ("AC", "BD"), ("AD", "BC"))[number % 3]
    )
    assert problem_codes(rate_files(text)) == ["date-without-day"]


def test_a_board_without_its_round_gives_no_round():
    report = rate_files(game(Round="?.8") + game("CA", Round="?.8") + game("BD", Round="2.?"))
    assert counted_games(report) == 3
    assert set(report.tables["games"]["round"].dropna()) - {""} == {"2"}


@pytest.mark.parametrize("matches", [["AB"], ["AB", "CD"]])
def test_a_knockouts_games_may_come_in_a_file_each(matches):
    first = "".join(game(players, "1/2-1/2", Round="1.1") for players in matches)
    second = "".join(game(players[::-1], "1/2-1/2", Round="1.2") for players in matches)
    report = rate_files(first, second)
    assert counted_games(report) == 2 * len(matches)
    assert set(report.tables["games"]["round"]) == {"1.1", "1.2"}


def test_a_tie_break_may_repeat_the_colours_of_the_first_game():
    texts = [game(Round=label) + game("CD", Round=label) for label in ("1.1", "1.3")]
    assert counted_games(rate_files(*texts)) == 4


def test_a_round_sent_again_with_other_boards_is_rated_once():
    text = game(Round="1.1") + game("CD", Round="1.2")
    renumbered = re.sub(r'"1\.(\d)"', lambda match: f'"1.{3 - int(match[1])}"', text)
    assert counted_games(rate_files(text, renumbered)) == 2
