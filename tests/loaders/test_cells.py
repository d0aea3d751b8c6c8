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


@pytest.mark.parametrize(
    "written",
    [
        *(
            "2025-12-24",
            "2025/12/24",
            "24.12.2025",
            "24. 12. 2025",
            "24/12/2025",
            "12/24/2025",
            "20251224",
            "24-Dec-25",
        ),
        *(
            "Dec 24, 2025",
            "24 December 2025",
            "Wednesday, December 24th, 2025",
            "24 ARALIK 2025",
            "24. Dezember 2025",
        ),
        *(
            "24 de diciembre de 2025",
            "24 декабря 2025 г.",
            "2025-12-24T10:00:00Z",
            "24.12.2025 18:30",
            46015.0,
        ),
        datetime(2025, 12, 24, 9),
    ],
)
def test_date_spellings(written):
    assert set(possible_dates(written, VOCABULARY).values()) == {date(2025, 12, 24)}


@pytest.mark.parametrize("written", ["31.02.2025", "2025", "soon", "2025/13/01", "1.2"])
def test_not_dates(written):
    assert possible_dates(written, VOCABULARY) == {}


@pytest.mark.parametrize(
    "written",
    [
        *(
            "2025/12/13 to 2025/12/15",
            "13.12.2025 - 15.12.2025",
            "13-15 Aralık 2025",
            "13.12 - 15.12.2025",
            "13.-15.12.2025",
        ),
        *(
            "2025-12-13 - 2025-12-15",
            "December 13-15, 2025",
            "13.12.2025 bis 15.12.2025",
            "13 Dec – 15 Dec 2025",
        ),
    ],
)
def test_date_ranges(written):
    assert [
        set(day.dates_by_order.values())
        for day in parse_date_range(written, VOCABULARY, Location())
    ] == [
        {date(2025, 12, 13)},
        {date(2025, 12, 15)},
    ]


@pytest.mark.parametrize(
    ("written", "minutes"),
    {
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
    }.items(),
)
def test_time_controls(written, minutes):
    clocks = parse_time_control(written, VOCABULARY)
    assert (clocks and clocks.seconds_for(60)) == (minutes and minutes * 60)


@pytest.mark.parametrize(
    ("spellings", "meaning"),
    [
        (["1-0", "1 - 0", "1:0", "1–0", 1.0], (2, 0, PLAYED)),
        (
            ["1/2-1/2", "½-½", "½ - ½", "0.5-0.5", "0,5:0,5", "=", "1/2", 0.5, "draw", "=-="],
            (1, 1, PLAYED),
        ),
        (["0-1", "0 : 1"], (0, 2, PLAYED)),
        (["+/-", "+ - -", "+:-", "+-", "1-0 FF", "1F-0F"], (2, 0, GameStatus.FORFEIT)),
        (["-/+", "- - +", "-+"], (0, 2, GameStatus.FORFEIT)),
        (["-/-", "- - -", "--", "0F-0F"], (0, 0, GameStatus.FORFEIT)),
        (["*", ""], (0, 0, GameStatus.UNFINISHED)),
        (["½-0"], (1, 0, PLAYED)),
        (["1-1", "2-0", "+/+", "1-½", -1.0, "won", "#N/A"], None),
    ],
)
def test_results(spellings, meaning):
    assert [notations.parse_result(written) for written in spellings] == [meaning] * len(spellings)


def test_ids_are_text():
    assert [parse_player_id(cell) for cell in ("007", 1234.0, "1234.0", " A-1 ", 0.0, "0", "")] == [
        "007",
        "1234",
        "1234",
        "A-1",
        "",
        "",
        "",
    ]
    assert parse_player_id("1.2345678E+07") == "12345678"
    with pytest.raises(UnreadableCell):
        parse_player_id("1.23E+07")


def test_birth_years():
    birth_year = CellParsers(VOCABULARY).parse_birth_year
    assert {
        birth_year(cell)
        for cell in (2008.0, "2,008", "2008/00/00", "17.03.2008", date(2008, 3, 17), 39524.0)
    } == {2008}
    assert {birth_year(cell) for cell in ("", "0000", ".  .", 0.0)} == {0}


def test_ratings():
    rating = CellParsers(VOCABULARY).parse_rating
    assert {
        rating(cell)
        for cell in (1850.0, "1850", "1.850", "1 850", "1850,0", "1850 R", "1.85E+03", "１８５０")
    } == {1850}
    for cell in ("18500", "-1850", 1.85, "about 1850", "#N/A", "1850.5"):
        with pytest.raises(UnreadableCell):
            rating(cell)
