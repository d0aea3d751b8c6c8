"""A month's workbook and CSV tables are ready to read, safe to open, and can be read back."""

import shutil
import subprocess
from collections import defaultdict
from datetime import datetime
from itertools import groupby
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import processor
from processor.loaders.containers.workbooks import SHEET_OPTIONS
from processor.writers.workbook import xlsx
from tests.support import club, slow
from tests.support.running import parse_table, rate, read_csv, run_cli

# A reader could take these for a formula, a number or a missing value.
MISLEADING_NAMES = ["=1+1", "@x", "007", "+90", "-", "'=quoted", "NA"]
# These need escaping in XML or in CSV.
ESCAPED_NAMES = ["a\x01b\x1b[31m", "two\nlines", "_x0041_", '<&">', "nul\0in", "tab\there"]
AWKWARD_NAMES = MISLEADING_NAMES + ESCAPED_NAMES


def read_workbook(path):
    """Returns each sheet's rows, by its name, as calamine reads them."""
    workbook = CalamineWorkbook.from_path(path)
    return {
        name: workbook.get_sheet_by_name(name, **SHEET_OPTIONS).to_python()
        for name in workbook.sheet_names
    }


def sheet_rows(path, name):
    header, *rows = read_workbook(path)[name]
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.fixture(scope="module")
def january(demo):
    return demo / "reports" / "ratings-2026-01.xlsx"


def test_every_table_is_ready_to_read_and_print(january):
    workbook = openpyxl.load_workbook(january)
    assert workbook.sheetnames[0] == "Summary"
    assert len(workbook["Summary"]._charts) == 2
    assert all(name.startswith("Carry-over") for name in workbook.sheetnames[-9:-1])
    for sheet in workbook.worksheets[1:-1]:
        assert sheet.freeze_panes == "A2"
        assert sheet.print_title_rows == "$1:$1"
        assert sheet.auto_filter.ref
    assert workbook["Decisions"]["A2"].value == "Nothing this month."
    assert isinstance(workbook["Events"]["C2"].value, datetime)
    assert workbook["Changes"]["J2"].number_format.replace("_W", "") == "+0;-0;0"

    # A link's location is written like 'Rapid list'!A1.
    links = [cell.hyperlink for cell in workbook["Summary"]["A"] if cell.hyperlink]
    linked_sheets = {link.location.split("'")[1] for link in links}
    assert {"Games", "Warnings", "Rapid list", "Carry-over about"} <= linked_sheets
    assert linked_sheets <= set(workbook.sheetnames)


def test_a_chart_holds_the_values_of_its_cells(january):
    sheet = openpyxl.load_workbook(january)["Summary"]

    def cell_values(reference):
        _sheet_name, _, cell_range = reference.f.partition("!")
        return [cell.value for (cell,) in sheet[cell_range.replace("$", "")]]

    all_series = [series for chart in sheet._charts for series in chart.series]
    assert len(all_series) == 6
    for series in all_series:
        numbers = series.val.numRef
        assert [float(point.v) for point in numbers.numCache.pt] == cell_values(numbers)
        labels = series.cat.strRef
        assert [point.v for point in labels.strCache.pt] == cell_values(labels)


def test_a_line_that_has_to_wrap_is_not_a_link(january):
    cells = openpyxl.load_workbook(january)["Summary"]["A"]
    (long_cell,) = [cell for cell in cells if str(cell.value).startswith("Dropped off the list")]
    assert long_cell.value.count(";") == 9
    assert long_cell.alignment.wrap_text
    assert long_cell.hyperlink is None


def test_the_first_sheets_games_add_up_to_the_games_read(january):
    # Column A has the labels and column E the totals. A label's first row is the one that counts.
    sheet = openpyxl.load_workbook(january)["Summary"]
    totals_by_label = {}
    for label, total in zip(sheet["A"], sheet["E"], strict=True):
        totals_by_label.setdefault(label.value, total.value)
    parts = [
        total
        for label, total in totals_by_label.items()
        if label and label.startswith(("Games counted", "Towards", "Left out"))
    ]
    assert sum(parts) == totals_by_label["Games read"]

    # A game has a row for each of its two players, and a bye has one row.
    game_count = sum(0.5 if row["Opponent's ID"] else 1 for row in sheet_rows(january, "Games"))
    assert game_count == totals_by_label["Games read"]


def test_a_players_games_stand_together_and_add_up_to_the_change(january):
    games = sheet_rows(january, "Games")
    ids_in_order = [player_id for player_id, _ in groupby(game["ID"] for game in games)]
    assert len(ids_in_order) == len(set(ids_in_order))

    sums_by_player = defaultdict(float)
    for game in games:
        sums_by_player[game["Type"], game["ID"]] += game["Change"] or 0
    for change in sheet_rows(january, "Changes"):
        assert round(sums_by_player[change["Type"], change["ID"]], 2) == change["Exact change"]


def test_ties_share_a_rank_and_names_sort_in_turkish():
    names = ["Can", "Cem", "Çağ", "Gül", "Ğa", "Irmak", "Işık", "İnan"]
    names += ["Oya", "Ozan", "Öz", "Su", "Şen", "Uz", "Ün", "Zor"]
    players = {
        "id": range(1, 19),
        "name": ["Top", *reversed(names), "Last"],
        "rating": [2000, *[1800] * 16, 1500],
    }
    new_list = rate([], pd.DataFrame(players), lang="tr").tables["list"]
    assert new_list["name"].tolist() == ["Top", *names, "Last"]
    assert new_list["rank"].tolist() == [1, *[2] * 16, 18]


def check_csv_text(folder):
    """Checks that Excel will read the tables as UTF-8, and take no text for a formula."""
    text_columns = ("id", "name", "event", "message", "games", "value")
    rows = [row for path in Path(folder).iterdir() for row in read_csv(path)]
    cells = [row[column] for row in rows for column in text_columns if column in row]
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []
    assert Path(folder, "list.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def check_workbook_text(path):
    """Checks that the awkward names are unchanged, and that no cell is a formula."""
    assert {row["Name"] for row in sheet_rows(path, "Standard list")} == set(AWKWARD_NAMES)
    for sheet in openpyxl.load_workbook(path):
        assert all(cell.data_type != "f" for row in sheet for cell in row)


@pytest.mark.parametrize(
    ("output", "path", "check_text"),
    [("workbook", "out.xlsx", check_workbook_text), ("csv", "out", check_csv_text)],
)
def test_text_stays_text(output, path, check_text):
    ids = [f"{name}1" for name in AWKWARD_NAMES]
    rating_list = pd.DataFrame({"id": ids, "name": AWKWARD_NAMES, "rating": 1800})
    games = {"event": "=SUM(A1)", "white_id": ids[1:], "black_id": ids[0], "result": "1-0"}
    rate(pd.DataFrame(games), rating_list).write(**{output: path})
    check_text(path)

    next_month = rate(pd.DataFrame(games), path, period=None).tables
    names_by_id = dict(next_month["list"][["id", "name"]].to_numpy())
    assert names_by_id == dict(zip(ids, AWKWARD_NAMES, strict=True))
    assert set(next_month["games"]["status"]) == {"already-rated"}


def test_unknown_columns_and_birth_dates_reach_no_output():
    rating_list = parse_table("""id,name,rating,birth date,kimlikno,phone
        1,A,1800,17.03.2011,12345678901,05321234567
        2,B,1800,17.03.1811,,""")
    crosstable = parse_table("""No,Name,FideID,ID,kimlikno,Birth date,1.Rd
        1,A,1,,12345678901,,2w1
        2,New,,12345678901,,17.03.2012,1b0""")
    rate(crosstable, rating_list).write("out.xlsx", csv="out")
    output = str(read_workbook("out.xlsx"))
    output += "".join(path.read_text(encoding="utf-8") for path in Path("out").iterdir())
    assert "2011" in output
    for secret in ("12345678901", "5321234567", "17.03", "03-17"):
        assert secret not in output


def test_the_same_inputs_give_the_same_bytes(demo, january):
    shutil.copytree(demo / "2026-01", "elsewhere")
    lists = ["--list", demo / "list-2025-11.csv", "--list", demo / "list-2025-12.xlsx"]
    assert run_cli("rate", "elsewhere", *lists).exit_code == 0
    assert Path("ratings-2026-01.xlsx").read_bytes() == january.read_bytes()


def test_a_long_table_goes_on_in_another_sheet(monkeypatch):
    monkeypatch.setattr(xlsx, "SHEET_ROWS", 4)
    report = rate([], club.rating_list())
    report.write("out.xlsx")
    assert len(sheet_rows("out.xlsx", "Standard list")) == 4
    assert len(sheet_rows("out.xlsx", "Standard list (2)")) == 2
    assert club.ratings_by_id(rate([], "out.xlsx", period=None)) == club.ratings_by_id(report)


def test_the_list_in_fides_layout_reads_back_equal(demo, january):
    result = run_cli("rate", demo / "2026-02", "--list", january, "--fide-list", "list.txt")
    assert result.exit_code == 0
    assert run_cli("compare", "ratings-2026-02.xlsx", "list.txt").exit_code == 0

    columns = ["type", "id", "name", "federation", "sex", "title", "birth_year", "rating"]
    from_workbook = rate([], "ratings-2026-02.xlsx", period="2026-03").tables["list"][columns]
    from_text = rate([], "list.txt", period="2026-03").tables["list"][columns]
    to_ascii = str.maketrans("çğıöşüÇĞİÖŞÜ", "cgiosuCGIOSU")
    from_workbook["name"] = [name.translate(to_ascii) for name in from_workbook["name"]]
    pd.testing.assert_frame_equal(from_workbook, from_text, check_dtype=False)
    line_lengths = {len(line) for line in Path("list.txt").read_bytes().splitlines()}
    assert len(line_lengths) == 1


@slow.other_programs
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize("extension", ["xlsx", "ods"])
def test_a_report_saved_again_by_libreoffice_reads_the_same(extension, demo, january, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", extension, str(january)]
    subprocess.run(command, check=True, capture_output=True)
    expected = processor.rate(demo / "2026-02", january).tables
    tables = processor.rate(demo / "2026-02", f"{january.stem}.{extension}").tables
    for name in expected:
        pd.testing.assert_frame_equal(expected[name], tables[name])


@pytest.mark.filterwarnings("error::DeprecationWarning")
def test_a_workbook_with_merged_cells_is_read_without_a_deprecated_call():
    workbook = openpyxl.Workbook()
    for row in (["Our list"], ["id", "name", "rating"], [1, "Ak Ece", 1800]):
        workbook.active.append(row)
    workbook.active.merge_cells("A1:C1")
    workbook.save("list.xlsx")
    assert rate([], "list.xlsx").tables["list"]["rating"].tolist() == [1800]
