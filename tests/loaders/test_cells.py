"""The many ways to write a date, a time control, a result, an ID or a rating in one cell."""

from datetime import date, datetime

import pytest

from processor.loaders.cells import notations
from processor.loaders.cells.dates import parse_date_range, possible_dates
from processor.loaders.cells.values import CellParsers, UnreadableCell, parse_player_id
from processor.model.codes import PLAYED, GameStatus
from processor.model.locations import Location
from processor.text.time_controls import parse_time_control
from processor.text.vocabulary import Vocabulary

VOCABULARY = Vocabulary()

YEAR_FIRST = ["2025-12-24", "2025/12/24", "20251224"]
YEAR_LAST = ["24.12.2025", "24. 12. 2025", "24/12/2025", "12/24/2025"]
IN_ENGLISH = ["24-Dec-25", "Dec 24, 2025", "24 December 2025", "Wednesday, December 24th, 2025"]
NOT_ENGLISH = [
    "24 ARALIK 2025",
    "24. Dezember 2025",
    "24 de diciembre de 2025",
    "24 декабря 2025 г.",
]
WITH_A_TIME = ["2025-12-24T10:00:00Z", "24.12.2025 18:30", datetime(2025, 12, 24, 9)]
EXCEL_DAY_NUMBER = 46015.0


@pytest.mark.parametrize(
    "cell", [*YEAR_FIRST, *YEAR_LAST, *IN_ENGLISH, *NOT_ENGLISH, *WITH_A_TIME, EXCEL_DAY_NUMBER]
)
def test_each_spelling_of_a_date_is_read(cell):
    assert set(possible_dates(cell, VOCABULARY).values()) == {date(2025, 12, 24)}


@pytest.mark.parametrize("cell", ["31.02.2025", "2025", "soon", "2025/13/01", "1.2"])
def test_other_text_is_not_taken_for_a_date(cell):
    assert possible_dates(cell, VOCABULARY) == {}


@pytest.mark.parametrize(
    "cell",
    [
        "2025/12/13 to 2025/12/15",
        "13.12.2025 - 15.12.2025",
        "13-15 Aralık 2025",
        "13.12 - 15.12.2025",
        "13.-15.12.2025",
        "2025-12-13 - 2025-12-15",
        "December 13-15, 2025",
        "13.12.2025 bis 15.12.2025",
        "13 Dec – 15 Dec 2025",
    ],
)
def test_each_spelling_of_a_date_range_is_read(cell):
    start, end = parse_date_range(cell, VOCABULARY, Location())
    assert set(start.dates_by_order.values()) == {date(2025, 12, 13)}
    assert set(end.dates_by_order.values()) == {date(2025, 12, 15)}


MINUTES_BY_TIME_CONTROL = {
    "90+30": 120,
    "90 min + 30 sec": 120,
    "90 dk + hamle başına 30 sn": 120,
    "10 minutes + 3 secs per move": 13,
    "15 minutes plus 10 sec per move": 25,
    "All moves in 90 minutes, plus 10 seconds per move": 100,
    "3'+2''": 5,
    "3+2": 5,
    "180+2": 5,
    "5400+30": 120,
    "40/6000+30:900+30": 145,
    "40/3000:300+30": 65,
    "W300-B240": 4,
    "40 moves in 100 min, then 50 min with 30 sec a move from move 41": 160,
    "100'x40mm + 50'x20mm + 30\" from move 1": 180,
    "90 minutes for 40 moves + 30 minutes for the rest, with 30 seconds per move from move 1": 150,
    "90 min/40 moves + 30 min + 30 sec/move": 150,
    "40 hamle 90 dakika + 30 dakika, 1. hamleden itibaren 30 saniye": 150,
    "40/120, 60": 180,
    "40/2, SD/30": 150,
    "1:30 + 10 from move 1": 100,
    "120": 120,
    "2 hours": 120,
    "G/25 d5": 30,
    "G/90;+30": 120,
    "25 Min. + 10 Sek./Zug": 35,
    "15 мин + 10 сек": 25,
    "as usual": None,
}


@pytest.mark.parametrize(("text", "minutes"), MINUTES_BY_TIME_CONTROL.items())
def test_a_time_control_gives_the_time_for_sixty_moves(text, minutes):
    time_control = parse_time_control(text, VOCABULARY)
    if minutes is None:
        assert time_control is None
    else:
        assert time_control.seconds_for(60) == minutes * 60


DRAWS = ["1/2-1/2", "½-½", "½ - ½", "0.5-0.5", "0,5:0,5", "=", "1/2", 0.5, "draw", "=-="]


@pytest.mark.parametrize(
    ("cells", "result"),
    [
        # A result is White's half points, Black's half points and the game's status.
        (["1-0", "1 - 0", "1:0", "1–0", 1.0], (2, 0, PLAYED)),
        (DRAWS, (1, 1, PLAYED)),
        (["0-1", "0 : 1"], (0, 2, PLAYED)),
        (["+/-", "+ - -", "+:-", "+-", "1-0 FF", "1F-0F"], (2, 0, GameStatus.FORFEIT)),
        (["-/+", "- - +", "-+"], (0, 2, GameStatus.FORFEIT)),
        (["-/-", "- - -", "--", "0F-0F"], (0, 0, GameStatus.FORFEIT)),
        (["*", ""], (0, 0, GameStatus.UNFINISHED)),
        (["½-0"], (1, 0, PLAYED)),
        (["1-1", "2-0", "+/+", "1-½", -1.0, "won", "#N/A"], None),
    ],
)
def test_each_spelling_of_a_result_is_read(cells, result):
    for cell in cells:
        assert notations.parse_result(cell) == result, cell


def test_ids_are_read_as_text():
    assert parse_player_id("007") == "007"
    assert parse_player_id(1234.0) == "1234"
    assert parse_player_id("1234.0") == "1234"
    assert parse_player_id(" A-1 ") == "A-1"
    for cell in (0.0, "0", ""):
        assert parse_player_id(cell) == "", cell
    assert parse_player_id("1.2345678E+07") == "12345678"
    with pytest.raises(UnreadableCell):
        parse_player_id("1.23E+07")


def test_a_birth_year_is_read_from_a_year_or_a_date():
    parse_birth_year = CellParsers(VOCABULARY).parse_birth_year
    for cell in (2008.0, "2,008", "2008/00/00", "17.03.2008", date(2008, 3, 17), 39524.0):
        assert parse_birth_year(cell) == 2008, cell
    for cell in ("", "0000", ".  .", 0.0):
        assert parse_birth_year(cell) == 0, cell


def test_each_spelling_of_a_rating_is_read_and_other_text_is_refused():
    parse_rating = CellParsers(VOCABULARY).parse_rating
    for cell in (1850.0, "1850", "1.850", "1 850", "1850,0", "1850 R", "1.85E+03", "１８５０"):
        assert parse_rating(cell) == 1850, cell
    for cell in ("18500", "-1850", 1.85, "about 1850", "#N/A", "1850.5"):
        with pytest.raises(UnreadableCell):
            parse_rating(cell)
