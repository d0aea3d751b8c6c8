"""What any Python program must spend on a month, with no checking, no rating and no making of tables."""

import csv
import os
import zipfile
import zlib
from collections import deque

from python_calamine import CalamineWorkbook

from tests.benchmarks.timing import Stopwatch, python


def with_excel(folder):
    """Starting pandas and openpyxl, the workbooks' cells as Python objects, and compressing the report."""
    with zipfile.ZipFile(folder / "report.xlsx") as report:
        parts = list(map(report.read, report.namelist()))
    start, watch = python("-c", "import pandas, openpyxl"), Stopwatch()
    for path in (folder / "list.xlsx", *folder.glob("events/*")):
        CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    for part in parts:
        zlib.compress(part, 1)
    return watch.read().after(start)


def with_text(folder):
    """Starting pandas, every ID and name as text, one look-up table, one sort by name, and our bytes to the disk."""
    written = [path.read_bytes() for path in (folder / "csv").iterdir()]
    start, watch = python("-c", "import pandas"), Stopwatch()
    with (folder / "list.txt").open(encoding="ascii") as lines:
        names = {line[:15].strip(): line[15:76].strip() for line in lines}
    with (folder / "events" / "games.csv").open(encoding="utf-8", newline="") as games:
        deque(map(names.get, (cell for row in csv.reader(games) for cell in row[4:6])), maxlen=0)
    sorted(names.values())
    with (folder / "floor.bin").open("wb") as file:
        file.writelines(written)
        os.fsync(file.fileno())
    return watch.read().after(start)
