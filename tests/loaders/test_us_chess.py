"""The ratings in US Chess's text crosstable. The players are invented."""

import pytest

from processor.loaders.events.us_chess import extract_rows
from processor.model.locations import NOWHERE
from tests.support.running import rate, rating_errors, write_file

TABLE = """Date : 2025/12/06
 Pair | Player Name               |Total|Round|
 Num  | USCF ID / Rtg (Pre->Post) | Pts |  1  |
-----------------------------------------------
    1 | ANN ALDER                 |1.0  |W   2|
   ON | 12345678 / R: 1794 ->1817 |     |W    |
-----------------------------------------------
    2 | BEN BIRCH                 |0.0  |L   1|
   MI | 23456789 / R: 1650 ->1641 |     |B    |
-----------------------------------------------"""


def national_rules():
    return write_file("rules.toml", 'format = 2\nname = "National"\nprinted_rating = "national"')


@pytest.mark.parametrize(
    ("printed_rating", "expected_rating"), [("1794", 1794), ("1794P12", 1794), ("Unrated", 0)]
)
def test_the_rating_before_the_event_is_read(printed_rating, expected_rating):
    path = write_file("open.txt", TABLE.replace("1794", printed_rating))
    games = rate(path, rules=national_rules()).tables["games"]
    ratings = games.set_index("name")["rating"].fillna(0).to_dict()
    assert ratings == {"ANN ALDER": expected_rating, "BEN BIRCH": 1650}


@pytest.mark.parametrize(
    ("printed_rating", "expected_cell"),
    [("1794", "1794"), ("1794P12", "1794"), ("Unrated", ""), ("17x4", "17x4")],
)
def test_a_players_row_ends_with_the_id_and_the_rating(printed_rating, expected_cell):
    rows = extract_rows(TABLE.replace("1794", printed_rating), NOWHERE)
    (player_row,) = (row for row in rows if "ANN ALDER" in row)
    assert player_row[-2:] == ["12345678", expected_cell]


def test_a_damaged_rating_is_never_cut_short():
    path = write_file("open.txt", TABLE.replace("1794", "17x4"))
    errors = rating_errors(path, rules=national_rules())
    assert errors["code"].tolist() == ["bad-cell"]
    assert "17x4" in errors["message"].item()


@pytest.mark.parametrize("template", ["{}", "<html><body><pre>{}</pre></body></html>"])
@pytest.mark.parametrize(("lost_id", "number"), [("12345678", 1), ("23456789", 2)])
def test_a_lost_second_line_does_not_make_a_player_unrated(lost_id, number, template):
    text = "\n".join(line for line in TABLE.splitlines() if lost_id not in line)
    errors = rating_errors(write_file("open.txt", template.format(text)))
    assert errors["code"].tolist() == ["second-line-missing"]
    assert f"player {number} " in errors["message"].item()
