"""A long text table is kept by columns, and must read just as a short one does."""

import csv
import io
import random
from pathlib import Path

import pytest

import processor
from processor.loaders.containers import long_table, text
from tests.loaders.test_layouts import LAYOUTS
from tests.support import club
from tests.support.layouts import save_file
from tests.support.running import rate, write_file


@pytest.fixture(autouse=True)
def _everything_is_long(monkeypatch):
    monkeypatch.setattr(text, "_LONG", 10)
    monkeypatch.setattr(long_table, "BATCH_ROWS", 4)


@pytest.mark.parametrize("seed", range(20))
def test_ragged_rows_come_back_as_the_csv_module_gives_them(seed):
    rng = random.Random(seed)
    lines = [
        ",".join(rng.choices(["a", "", "Ş", '"b, c"'], k=rng.choice([0, 1, 3, 3, 3, 5])))
        for _ in range(30)
    ]
    content = rng.choice(["\n", "\r\n", "\r", "\r\r\n"]).join(lines)
    right = list(csv.reader(io.StringIO(content, newline="")))
    sheet, numbers = (
        long_table.LongSheet(None, "", text._split_by_columns(content, ",")),
        list(range(len(right))),
    )
    assert list(sheet.rows) == [sheet.rows[row] for row in numbers] == right
    for at in range(6):
        assert (
            sheet.column_cells(numbers, at)
            == [sheet.cell(row, at) for row in numbers]
            == [[*r, *[""] * 6][at] for r in right]
        )
        assert sheet.rows_wider_than(at, numbers) == [
            row for row in numbers if len(right[row]) > at
        ]


@pytest.mark.parametrize("layout", ["by final rank", "pairings", "game list"])
def test_the_same_ratings(layout):
    report = rate(save_file(Path("e.csv"), LAYOUTS[layout](club.swiss_event())), club.rating_list())
    assert club.ratings_by_id(report) == club.reference_ratings(club.swiss_event())


@pytest.mark.parametrize(
    ("line", "code", "place"),
    [
        ("Kaya, Eren,Can Er,1-0", "extra-cells", "D8"),
        ("Ada,Can,won", "bad-cell", "C8"),
        ('"Ada,Can,1-0', "open-quote", "8"),
    ],
)
def test_a_fault_keeps_its_place(line, code, place):
    lines = [
        "white,black,result",
        *(f"Player {one},Other {one},1-0" for one in "ABCDEF"),
        line,
        "Su,Er,0-1",
    ]
    with pytest.raises(processor.RatingError) as refused:
        rate(write_file("e.csv", "\n".join(lines)))
    assert refused.value.problems.set_index("code").loc[[code], "place"].iloc[0].endswith(place)
