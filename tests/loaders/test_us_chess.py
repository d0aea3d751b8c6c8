"""The ratings in US Chess's text crosstable. The players are invented."""

import pytest

from processor.loaders.events.us_chess import extract_rows

TABLE = """ Pair | Player Name             |Total|Round|
    1 | ANN ALDER               |1.0  |W   2|
   ON | 12345678 / R: {rating} ->1817 |     |W    |"""


@pytest.mark.parametrize(
    ("printed_rating", "expected_cell"), [("1794", "1794"), ("1794P12", "1794"), ("Unrated", ""), ("17x4", "17x4")]
)
def test_a_rating_is_never_cut_short(printed_rating, expected_cell):
    _, player_row, _ = extract_rows(TABLE.format(rating=printed_rating))
    assert player_row[-2:] == ["12345678", expected_cell]
