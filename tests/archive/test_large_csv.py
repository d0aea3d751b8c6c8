"""A report's large CSV tables are read by pandas, which must agree with the careful reader."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import processor
from processor.archive.stored_tables import untouched
from tests.support.running import parse_table, rate
from tests.writers.test_workbook import AWKWARD_NAMES

NAMES = [name for name in AWKWARD_NAMES if "\0" not in name] + ["Işık, Çağan", 'Quote "Q"', "null"]
# Each edit replaces the first bytes with the second.
EDITS = {
    "untouched": (b"", b""),
    "a corrected name": ("Işık, Çağan".encode(), " Işık, Çağla\xa0".encode()),
    "a changed figure": (b",1810,", b",1811,"),
    "no number": (b",1810,", b",many,"),
    "a blank row": (b"\r\n1,", b"\r\n,,,\r\n1,"),
    "one more cell": (b"\r\n2,", b",note\r\n2,"),
    "an open quote": (b"\r\n2,", b'\r\n"2,'),
    "line ends": (b"\r\n", b"\n"),
    "a code page": ("ş".encode(), b"\xfe"),
}
REFUSED_EDITS = {"a changed figure", "no number", "an open quote", "a code page"}


@pytest.fixture(scope="module")
def january(tmp_path_factory):
    ids = [str(number) for number in range(1, len(NAMES) + 1)]
    players = pd.DataFrame({"id": ids, "name": NAMES, "rating": 1800, "k": 20})
    folder = tmp_path_factory.mktemp("january")
    rate(parse_table("white_id,black_id,result\n1,2,1-0"), {"2025-12": players}).write(csv=folder)
    return folder


def rate_next_month():
    """Returns the next month's tables as text, or only its problems if the report is refused."""
    try:
        tables = processor.rate([], "report").tables
    except processor.RatingError as error:
        tables = {"problems": error.problems}
    return {name: table.to_csv() for name, table in tables.items()}


@pytest.mark.parametrize("edit", EDITS)
def test_both_readers_agree(january, edit, monkeypatch):
    folder = shutil.copytree(january, Path("report"))
    for path in folder.glob("carry_[pr]*.csv"):
        path.write_bytes(path.read_bytes().replace(*EDITS[edit]))
    expected = rate_next_month()

    read_plain_csv = untouched.read_plain_csv
    quick_reads = []

    def read_and_record(*arguments):
        table = read_plain_csv(*arguments)
        quick_reads.append(table)
        return table

    monkeypatch.setattr(untouched, "_QUICK_READ_MIN_MEGABYTES", 0)
    monkeypatch.setattr(untouched, "read_plain_csv", read_and_record)

    assert rate_next_month() == expected
    assert any(quick_reads)
    is_refused = "list" not in expected
    assert is_refused == (edit in REFUSED_EDITS)
