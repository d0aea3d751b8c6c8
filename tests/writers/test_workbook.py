import shutil
import subprocess
from collections import defaultdict
from datetime import datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import processor
from processor.writers.workbook import xlsx
from tests.support import club
from tests.support.running import parse_table, rate, read_csv, run_cli

ODD = [
    "=1+1",
    "@x",
    "007",
    "+90",
    "-",
    "'=quoted",
    "a\x01b\x1b[31m",
    "two\nlines",
    "_x0041_",
    '<&">',
    "NA",
    "nul\0in",
    "tab\there",
]


def sheet_rows(path, name):
    header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_name(name).to_python()
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.fixture(scope="module")
def january(demo):
    return demo / "reports" / "ratings-2026-01.xlsx"


def test_every_table_is_ready_to_read_and_print(january):
    book = openpyxl.load_workbook(january)
    assert (book.sheetnames[0], len(book["Summary"]._charts)) == ("Summary", 2)
    assert all(name.startswith("Carry-over") for name in book.sheetnames[-9:-1])
    for sheet in book.worksheets[1:-1]:
        assert (sheet.freeze_panes, sheet.print_title_rows, bool(sheet.auto_filter.ref)) == (
            "A2",
            "$1:$1",
            True,
        )
    assert book["Decisions"]["A2"].value == "Nothing this month."
    assert isinstance(book["Events"]["C2"].value, datetime)
    assert book["Changes"]["J2"].number_format.replace("_W", "") == "+0;-0;0"
    links = {
        cell.hyperlink.location.split("'")[1] for cell in book["Summary"]["A"] if cell.hyperlink
    }
    assert {"Games", "Warnings", "Rapid list", "Carry-over about"} <= links <= set(book.sheetnames)


def test_a_chart_holds_the_values_of_its_cells(january):
    sheet = openpyxl.load_workbook(january)["Summary"]

    def cells(reference):
        return [cell.value for (cell,) in sheet[reference.f.partition("!")[2].replace("$", "")]]

    every = [series for chart in sheet._charts for series in chart.series]
    assert len(every) == 6
    for series in every:
        assert [float(point.v) for point in series.val.numRef.numCache.pt] == cells(
            series.val.numRef
        )
        assert [point.v for point in series.cat.strRef.strCache.pt] == cells(series.cat.strRef)


def test_a_line_that_has_to_wrap_is_no_link(january):
    cells = openpyxl.load_workbook(january)["Summary"]["A"]
    (dropped,) = [cell for cell in cells if str(cell.value).startswith("Dropped off the list")]
    assert (dropped.value.count(";"), dropped.alignment.wrap_text, dropped.hyperlink) == (
        9,
        True,
        None,
    )


def test_the_first_sheets_games_add_up_to_the_games_read(january):
    lines = {
        row[0]: row[4] for row in reversed(list(openpyxl.load_workbook(january)["Summary"].values))
    }
    parts = [
        count
        for label, count in lines.items()
        if label and label.startswith(("Games counted", "Towards", "Left out"))
    ]
    games = sheet_rows(january, "Games")
    assert (
        sum(parts)
        == lines["Games read"]
        == sum(0.5 if game["Opponent's ID"] else 1 for game in games)
    )


def test_a_players_games_stand_together_and_add_up_to_the_change(january):
    sums, order = defaultdict(float), []
    for game in sheet_rows(january, "Games"):
        sums[game["Type"], game["ID"]] += game["Change"] or 0
        order += [game["ID"]] * (order[-1:] != [game["ID"]])
    assert len(order) == len(set(order))
    assert all(
        round(sums[c["Type"], c["ID"]], 2) == c["Exact change"]
        for c in sheet_rows(january, "Changes")
    )


def test_ties_share_a_rank_and_names_sort_in_turkish():
    names = [
        "Can",
        "Cem",
        "Çağ",
        "Gül",
        "Ğa",
        "Irmak",
        "Işık",
        "İnan",
        "Oya",
        "Ozan",
        "Öz",
        "Su",
        "Şen",
        "Uz",
        "Ün",
        "Zor",
    ]
    listed = pd.DataFrame(
        {
            "id": range(1, 19),
            "name": ["Top", *reversed(names), "Last"],
            "rating": [2000, *[1800] * 16, 1500],
        }
    )
    found = rate([], listed, lang="tr").tables["list"]
    assert (found["name"].tolist(), found["rank"].tolist()) == (
        ["Top", *names, "Last"],
        [1, *[2] * 16, 18],
    )


def test_ready_lists():
    listed = parse_table("""id,rating,k,sex,birth_year,inactive
        idle,2500,10,F,1950,i
        woman,2000,20,F,1976,
        old,1900,20,M,1961,
        child,1500,40,M,2018,
        teen,1600,40,M,2007,""")
    rate(parse_table("white_id,black_id,result\nchild,old,1-0\nchild,teen,1/2-1/2"), listed).write(
        csv="out"
    )
    found = defaultdict(list)
    for line in read_csv("out/top.csv"):
        found[line["category"]].append(line["id"])
    assert found["Overall"] == ["woman", "old", "teen", "child"]
    assert (found["Women"], found["Under 8"], found["Under 18"], found["Under 20"]) == (
        ["woman"],
        ["child"],
        ["child"],
        ["teen", "child"],
    )
    assert (found["Seniors 50+"], found["Seniors 65+"]) == (["woman", "old"], ["old"])
    assert (found["Biggest gains"], found["Most games"][0]) == (["child"], "child")


@pytest.mark.parametrize("stored", [{"workbook": "out.xlsx"}, {"csv": "out"}])
def test_text_stays_text(stored):
    listed = pd.DataFrame({"id": [f"{name}1" for name in ODD], "name": ODD, "rating": 1800})
    games = pd.DataFrame(
        {
            "event": "=SUM(A1)",
            "white_id": listed["id"][1:],
            "black_id": listed["id"][0],
            "result": "1-0",
        }
    )
    rate(games, listed).write(**stored)
    if "csv" in stored:
        cells = [
            cell
            for path in Path("out").iterdir()
            for line in read_csv(path)
            for name, cell in line.items()
            if name in ("id", "name", "event", "message", "games", "value")
        ]
        assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []
        assert Path("out/list.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    else:
        assert {line["Name"] for line in sheet_rows("out.xlsx", "Standard list")} == set(ODD)
        assert all(
            cell.data_type != "f"
            for sheet in openpyxl.load_workbook("out.xlsx")
            for line in sheet
            for cell in line
        )
    again = rate(games, *stored.values(), period=None)
    assert dict(again.tables["list"][["id", "name"]].to_numpy()) == dict(
        listed[["id", "name"]].to_numpy()
    )
    assert set(again.tables["games"]["status"]) == {"already-rated"}


def test_unknown_columns_and_birth_dates_reach_no_output():
    listed = parse_table(
        "id,name,rating,birth date,kimlikno,phone\n1,A,1800,17.03.2011,12345678901,05321234567\n2,B,1800,17.03.1811,,"
    )
    crosstable = parse_table(
        "No,Name,FideID,ID,kimlikno,Birth date,1.Rd\n1,A,1,,12345678901,,2w1\n2,New,,12345678901,,17.03.2012,1b0"
    )
    rate(crosstable, listed).write("out.xlsx", csv="out")
    book = CalamineWorkbook.from_path("out.xlsx")
    everything = str([book.get_sheet_by_name(name).to_python() for name in book.sheet_names])
    everything += "".join(path.read_text(encoding="utf-8") for path in Path("out").iterdir())
    assert "2011" in everything
    assert not any(
        secret in everything for secret in ("12345678901", "5321234567", "17.03", "03-17")
    )


def test_the_same_inputs_give_the_same_bytes(demo, january):
    shutil.copytree(demo / "2026-01", "elsewhere")
    lists = ["--list", demo / "list-2025-11.csv", "--list", demo / "list-2025-12.xlsx"]
    assert run_cli("rate", "elsewhere", *lists).exit_code == 0
    assert Path("ratings-2026-01.xlsx").read_bytes() == january.read_bytes()


def test_a_long_table_goes_on_in_another_sheet(monkeypatch):
    monkeypatch.setattr(xlsx, "SHEET_ROWS", 4)
    first = rate([], club.rating_list())
    first.write("out.xlsx")
    assert [
        len(sheet_rows("out.xlsx", name)) for name in ("Standard list", "Standard list (2)")
    ] == [4, 2]
    assert club.ratings_by_id(rate([], "out.xlsx", period=None)) == club.ratings_by_id(first)


def test_the_list_in_fides_layout_reads_back_equal(demo, january):
    assert (
        run_cli("rate", demo / "2026-02", "--list", january, "--fide-list", "list.txt").exit_code
        == 0
    )
    assert run_cli("compare", "ratings-2026-02.xlsx", "list.txt").exit_code == 0
    columns = ["type", "id", "name", "federation", "sex", "title", "birth_year", "rating"]
    ours, read = (
        rate([], path, period="2026-03").tables["list"][columns]
        for path in ("ratings-2026-02.xlsx", "list.txt")
    )
    to_ascii = str.maketrans("çğıöşüÇĞİÖŞÜ", "cgiosuCGIOSU")
    ours["name"] = [name.translate(to_ascii) for name in ours["name"]]
    pd.testing.assert_frame_equal(ours, read, check_dtype=False)
    assert len(set(map(len, Path("list.txt").read_bytes().splitlines()))) == 1


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_a_report_saved_again_by_libreoffice(kind, demo, january, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", kind, str(january)],
        check=True,
        capture_output=True,
    )
    ours, saved = (
        processor.rate(demo / "2026-02", path).tables
        for path in (january, f"{january.stem}.{kind}")
    )
    for name in ours:
        pd.testing.assert_frame_equal(ours[name], saved[name])
