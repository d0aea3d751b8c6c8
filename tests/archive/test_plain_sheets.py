"""A report's untouched sheets are read straight from their XML, which must agree with calamine."""

import zipfile
from pathlib import Path

import pandas as pd
import pytest

from processor.archive.carry_tables import CarriedPlayers
from processor.jobs.reading import open_report
from processor.loaders.containers import workbook_scan
from processor.loaders.containers.workbooks import Workbook
from processor.model.options import Options
from processor.model.problems import Refusal
from tests.support.running import parse_table, rate

NAMES = ["Işık, Çağan", "Kaya & Sons <c/>", "Öz, Ece", "&amp; Co", 'Quote "Q"', "12"]
ECE = "Öz, Ece".encode()
TEXT_CELL = b'<c t="inlineStr"><is><t>%s</t></is></c>'
ECES_CELL = TEXT_CELL % ECE
END = b"</sheetData>"
# Each edit replaces the first bytes with the second. The third name is then as given.
EDITS = {
    "a character by its number": (ECE, b"&#214;z, Ece", "Öz, Ece"),
    "a number for a name": (ECES_CELL, b"<c><v>7</v></c>", "7"),
    "spaces": (ECE, b"  Ece ", "Ece"),
    "a formula": (ECES_CELL, b'<c t="str"><f>A1</f><v>Ece</v></c>', "Ece"),
    "an address": (ECES_CELL, ECES_CELL.replace(b"<c", b'<c r="B4"'), "Öz, Ece"),
    "a short row": (END, b"<row>" + TEXT_CELL % b"A note" + b"</row>" + END, "Öz, Ece"),
    "a note in a full row": (
        END,
        b"<row>" + TEXT_CELL % b"A note" + b"<c/>" * 9 + b"</row>" + END,
        "Öz, Ece",
    ),
    "an empty row": (b"</row><row>", b"</row><row/><row>", "Öz, Ece"),
    "a cell more": (b"</row>" + END, b"<c/></row>" + END, "Öz, Ece"),
}


@pytest.fixture(scope="module")
def january(tmp_path_factory):
    ids = [str(number) for number in range(1, len(NAMES) + 1)]
    players = pd.DataFrame({"id": ids, "name": NAMES, "rating": 1800, "birth_year": 1990})
    path = tmp_path_factory.mktemp("january") / "report.xlsx"
    rate(parse_table("white_id,black_id,result\n1,2,1-0"), {"2025-12": players}).write(path)
    return path


def edit_players_sheet(report, old, new):
    path = Path("edited.xlsx")
    with zipfile.ZipFile(report) as original, zipfile.ZipFile(path, "w") as edited:
        for part in original.namelist():
            xml = original.read(part)
            is_players_sheet = ECES_CELL in xml and b"National ID" in xml
            edited.writestr(part, xml.replace(old, new) if is_players_sheet else xml)
        assert any(edited.read(part) != original.read(part) for part in original.namelist())
    return path


@pytest.mark.parametrize("chunk_bytes", [3000, 3001, 2**22])
def test_an_untouched_sheet_needs_no_calamine(january, chunk_bytes, monkeypatch):
    report = open_report(january, Options())
    monkeypatch.delattr(Workbook, "read_sheet")
    monkeypatch.setattr(workbook_scan, "_CHUNK_BYTES", chunk_bytes)
    players = report.read_table(CarriedPlayers)
    assert players.name.tolist() == NAMES
    assert players.id.tolist() == ["1", "2", "3", "4", "5", "6"]
    assert players.birth_year.tolist() == [1990] * 6


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_sheet_is_read_as_it_stands(january, edit):
    old, new, name = EDITS[edit]
    report = open_report(edit_players_sheet(january, old, new), Options())
    assert report.read_table(CarriedPlayers).name.tolist() == [*NAMES[:2], name, *NAMES[3:]]


@pytest.mark.parametrize("edit", [(ECE, b"\xff"), (END, b"<row><c><v>")])
def test_a_broken_sheet_is_refused(january, edit):
    report = open_report(edit_players_sheet(january, *edit), Options())
    with pytest.raises(Refusal):
        report.read_table(CarriedPlayers)
