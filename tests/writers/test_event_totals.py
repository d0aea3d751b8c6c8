"""Every event's page against the points in the event's own files, which are read here afresh."""

import csv
import re
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

import openpyxl
import pytest
from anyascii import anyascii
from selectolax.lexbor import LexborHTMLParser

from processor.jobs.privacy.audit import Audit
from processor.jobs.public.month import censor_report, default_privacy
from processor.jobs.public.register import RegisterView
from processor.jobs.reading import open_report
from processor.model.options import Options
from processor.text.language import Language
from processor.writers.site.events import event_pages as make_event_pages
from tests.loaders.test_real_files import FOLDER
from tests.support import slow
from tests.support.running import REPO_ROOT, run_cli
from tests.support.site_events import check_page_adds_up, event_pages, standings

POINTS_BY_RESULT = {
    "1-0": (1, 0),
    "0-1": (0, 1),
    "1/2-1/2": (0.5, 0.5),
    "½-½": (0.5, 0.5),
    "+--": (1, 0),
    "1": (1, 0),
}
FILES_WITHOUT_GAMES = ("kararlar.csv", "kapadokya-baslangic.xlsx")
ARCHIVE = FOLDER / "club-archive.zip"
# A start number and a title may stand before a name, and the mark of a withdrawal after it.
VEGA_LABELS = re.compile(r"^[\s\d]*(W?[GIFC]M\s)?|\(W\)")
# Vega cuts long names short, and not to one length on every page.
COMPARED_NAME_LENGTH = 12


def plain_name(name):
    return re.sub("[^a-z]", "", anyascii(name).lower())


def read_cells(path):
    if path.suffix == ".xlsx":
        rows = openpyxl.load_workbook(path).active.values
    else:
        text = path.read_text("utf-8-sig")
        rows = csv.reader(text.splitlines(), delimiter=";" if ";" in text else ",")
    return [["" if cell is None else str(cell).strip() for cell in row] for row in rows]


def points_by_event(path):
    """Returns the points that a sample prints, or else those of its results, by event and name."""
    if path.suffix == ".trf":
        lines = path.read_text("utf-8-sig").splitlines()
        (event,) = [line[4:].strip() for line in lines if line.startswith("012")]
        players = [line for line in lines if line.startswith("001")]
        return {event: {plain_name(line[14:47]): float(line[80:84]) for line in players}}

    rows = read_cells(path)
    title = next(row[0] for row in rows if not row[0].startswith("From the Tournament"))
    header = next(row for row in rows if {"Name", "İsim", "White", "white", "Beyaz"} & set(row))
    body = [row for row in rows[rows.index(header) + 1 :] if row and row != header]

    def column(*names):
        return next((index for index, cell in enumerate(header) if cell in names), None)

    points = defaultdict(Counter)
    if (name := column("Name", "İsim")) is not None:
        total = column("Pts.", "Pts", "Puan")
        for row in body:
            if len(row) > total and row[total]:
                points[title][plain_name(row[name])] = float(row[total].replace(",", "."))
        return points

    event = column("event", "Turnuva")
    sides = (column("White", "white", "Beyaz"), column("Black", "black", "Siyah"))
    for row in body:
        if result := row[column("Result", "result", "Sonuç")].replace(" ", ""):
            for side, score in zip(sides, POINTS_BY_RESULT[result], strict=True):
                if row[side] != "bye":
                    points[title if event is None else row[event]][plain_name(row[side])] += score
    return points


@pytest.mark.parametrize(("month", "count"), [("2026-01", 9), ("2026-02", 7), ("2026-03", 3)])
def test_the_demos_pages_have_the_points_of_its_files(demo, month, count):
    expected = {}
    for path in (REPO_ROOT / "sample_data" / month).iterdir():
        if path.name not in FILES_WITHOUT_GAMES:
            expected |= points_by_event(path)
    pages = event_pages(month, demo).values()
    assert len(pages) == len(expected) == count
    for page in pages:
        shown = [(plain_name(row.name), float(row.points)) for row in standings(page)]
        assert sorted(shown) == sorted(expected[page["name"]].items()), page["name"]
        check_page_adds_up(page)


def archive_folders():
    if not ARCHIVE.exists():
        return []
    with zipfile.ZipFile(ARCHIVE) as archive:
        return sorted({name.split("/")[1] for name in archive.namelist() if name.count("/") > 1})


def vega_points(folder):
    """Returns the name and points in each row of the table that Vega made last."""
    pages = ("standings.html", "crosstable.html", "rankplayer.html")
    path = next(folder / name for name in pages if (folder / name).exists())
    tables = LexborHTMLParser(path.read_text("utf-8", "replace")).css("table")
    # A team event has a table for each board.
    return [row for table in tables for row in names_and_points(table)]


def names_and_points(table):
    header = [cell.text().strip().lower() for cell in table.css("th")]
    name = next(header.index(word) for word in ("player", "name") if word in header)
    # A team event's page has a cell more than its header, and ends with points and a tie-break.
    total = header.index("pts") if "pts" in header else -2
    points = []
    for row in table.css("tbody tr:has(td)"):
        cells = [cell.text() for cell in row.css("td")]
        points.append((VEGA_LABELS.sub("", cells[name]), float(cells[total])))
    return points


def scorers(rows):
    return sorted(
        (plain_name(name)[:COMPARED_NAME_LENGTH], points) for name, points in rows if points
    )


def only_event_page(folder):
    """Rates the folder alone, since importing and publishing the whole archive takes a minute."""
    result = run_cli("rate", folder, "--type", "standard", "-o", "report.xlsx")
    assert result.exit_code == 0, result.output
    say = Language("en")
    privacy = default_privacy("none", say)
    report = open_report(Path("report.xlsx"), Options())
    month, _ = censor_report(report, privacy, RegisterView(), Audit(privacy), say)
    (page,) = make_event_pages(month, set(), say).values()
    return page


@pytest.mark.skipif(not ARCHIVE.exists(), reason="the real files are not part of the project")
@pytest.mark.parametrize("name", slow.after_the_first(archive_folders(), mark=slow.real_archive))
def test_a_real_clubs_pages_have_the_points_that_vega_printed(name):
    prefix = f"club-archive/{name}/"
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall(members=[file for file in archive.namelist() if file.startswith(prefix)])
    expected = vega_points(Path(prefix))
    if name == "wwwWesternJuniors":
        # Its crosstable is of two rounds, but the third is paired, and pairs3.html gives a bye.
        expected.append(("Fleaek,Zugud", 1))

    page = only_event_page(Path(prefix))
    assert scorers((row.name, float(row.points)) for row in standings(page)) == scorers(expected)
    check_page_adds_up(page)
