"""Times the least that any Python program must spend on a month.

These floors include no checking, no rating and no making of tables.
"""

import csv
import os
import zipfile
import zlib
from collections import deque

from python_calamine import CalamineWorkbook

from tests.benchmarks.timing import Stopwatch, time_python


def time_excel_floor(folder):
    """Times importing pandas and openpyxl, reading every cell, and compressing the report."""
    with zipfile.ZipFile(folder / "report.xlsx") as report:
        report_parts = [report.read(name) for name in report.namelist()]
    startup = time_python("-c", "import pandas, openpyxl")
    stopwatch = Stopwatch()
    for path in (folder / "list.xlsx", *folder.glob("events/*")):
        CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    for part in report_parts:
        zlib.compress(part, level=1)
    return stopwatch.elapsed().plus(startup)


def time_text_floor(folder):
    """Times the bare work on FIDE's text list and a CSV file of games.

    That is importing pandas, reading every ID and name as text, looking up each game's players in
    one table, sorting once by name, and writing our output's bytes to the disk.
    """
    output_contents = [path.read_bytes() for path in (folder / "csv").iterdir()]
    id_field = slice(0, 15)
    name_field = slice(15, 76)
    id_columns = slice(4, 6)
    startup = time_python("-c", "import pandas")
    stopwatch = Stopwatch()
    with (folder / "list.txt").open(encoding="ascii") as lines:
        names_by_id = {line[id_field].strip(): line[name_field].strip() for line in lines}
    with (folder / "events" / "games.csv").open(encoding="utf-8", newline="") as games:
        player_ids = (cell for row in csv.reader(games) for cell in row[id_columns])
        # A deque of no length is the quickest way to run through an iterator.
        deque(map(names_by_id.get, player_ids), maxlen=0)
    sorted(names_by_id.values())
    with (folder / "floor.bin").open("wb") as file:
        file.writelines(output_contents)
        os.fsync(file.fileno())
    return stopwatch.elapsed().plus(startup)
