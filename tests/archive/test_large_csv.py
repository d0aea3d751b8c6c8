"""Large CSV tables of ours are read by pandas. That must never give another answer than the careful reader."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import processor
from processor.archive import stored_report
from tests.support.running import parse_table, rate
from tests.writers.test_workbook import ODD

NAMES = [name for name in ODD if "\0" not in name] + ["Işık, Çağan", 'Quote "Q"', "null"]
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


@pytest.fixture(scope="module")
def january(tmp_path_factory):
    players = pd.DataFrame(
        {"id": [str(at + 1) for at in range(len(NAMES))], "name": NAMES, "rating": 1800, "k": 20}
    )
    folder = tmp_path_factory.mktemp("january")
    rate(parse_table("white_id,black_id,result\n1,2,1-0"), {"2025-12": players}).write(csv=folder)
    return folder


def outcome():
    try:
        tables = processor.rate([], "report").tables
    except processor.RatingError as refused:
        tables = {"problems": refused.problems}
    return {name: own.to_csv() for name, own in tables.items()}


@pytest.mark.parametrize("edit", EDITS)
def test_both_readers_agree(january, edit, monkeypatch):
    for path in shutil.copytree(january, Path("report")).glob("carry_[pr]*.csv"):
        path.write_bytes(path.read_bytes().replace(*EDITS[edit]))
    careful, quickly, read_plain = outcome(), [], stored_report.read_plain_csv
    monkeypatch.setattr(stored_report, "_QUICK_FROM", 0)
    monkeypatch.setattr(
        stored_report,
        "read_plain_csv",
        lambda *given: quickly.append(read_plain(*given)) or quickly[-1],
    )
    assert (outcome(), any(quickly)) == (careful, True)
    assert ("list" in careful) == (
        edit not in ("a changed figure", "no number", "an open quote", "a code page")
    )
