"""US Chess's text crosstable: cells between bars, and two lines or more for each player."""

import re

from processor.loaders import lookalikes
from processor.loaders.collector import Collector
from processor.loaders.containers.document import Document, FileFormat
from processor.loaders.containers.grid import Sheet
from processor.loaders.containers.sources import SNIFF_BYTES
from processor.loaders.context import ReaderContext
from processor.loaders.events import crosstable
from processor.loaders.reader import ContentKind, Layout
from processor.loaders.tables.finder import find_tables
from processor.model.locations import Location, RowAddresses
from processor.model.phrase import phrase
from processor.model.problems import refusal

LAYOUT = Layout(ContentKind.GAMES)

_HEADER_LINE = re.compile(r"(?i)(?<!\s)\s*Pair\s*\|\s*Player Name\s*\|")
_SECOND_HEADER_LINE = re.compile(r"(?i)\| *USCF ID")
_PLAYER_LINE = re.compile(r"\s*\d+\s*\|")
# The cell under a player's name, such as "12345678 / R: 1794 ->1817". A provisional rating is
# followed by its games, as in "1794P12". A damaged one is taken whole, and so is refused.
_ID_AND_RATING = re.compile(r"(\d*)\s*/\s*\w+:\s*((?:\d[^\sP>-]*)?)")
_NAME_COLUMN = 1
_FIRST_ROUND_COLUMN = 3


def claims(document: Document, context: ReaderContext) -> bool:
    return document.file_format is FileFormat.TEXT and is_crosstable(document.text[:SNIFF_BYTES])


def read(document: Document, into: Collector, context: ReaderContext) -> bool:
    """Lays the text out as an ordinary crosstable, and reads each of its sections as one."""
    rows = extract_rows(document.text, document.location)
    sheet = Sheet(document.source, "", rows, address_override=RowAddresses())
    sections = find_tables(sheet, (crosstable, lookalikes.OTHER_TABLE), context)
    has_games = False
    for section in sections:
        if section.read(into, context):
            has_games = True
        else:
            seems = phrase(f"seems.{section.layout.description_key}")
            context.problems.warn("sheet-without-games", section.content.location, seems=seems)
    return has_games


def is_crosstable(text: str) -> bool:
    return bool(_HEADER_LINE.search(text))


def extract_rows(text: str, location: Location) -> list[list[str]]:
    """Returns a row for each line, so that rows and lines have the same numbers."""
    lines = re.split(r"\r\n?|\n", text)
    has_second_lines = bool(_SECOND_HEADER_LINE.search(text))
    rows: list[list[str]] = []
    for index, line in enumerate(lines):
        cells = _split_cells(line)
        if _HEADER_LINE.match(line):
            round_count = len(cells) - _FIRST_ROUND_COLUMN
            round_headers = [f"Round {number}" for number in range(1, round_count + 1)]
            rows.append(["No.", "Name", "Total", *round_headers, "USCF ID", "RtgN"])
        elif _PLAYER_LINE.match(line):
            next_two_lines = lines[index + 1 : index + 3]
            line_below = next(filter(str.strip, next_two_lines), "")
            cells_below = [] if _PLAYER_LINE.match(line_below) else _split_cells(line_below)
            if has_second_lines and len(cells_below) <= _NAME_COLUMN:
                # Without it, a rated player would be taken as unrated.
                raise refusal("second-line-missing", location, number=cells[0])
            rows.append(_build_player_row(cells, cells_below))
        elif "|" in line or not line.strip(" \t-="):
            rows.append([])
        else:
            rows.append([line.strip()])
    return rows


def _split_cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().removesuffix("|").split("|")]


def _build_player_row(cells: list[str], cells_below: list[str]) -> list[str]:
    """Joins a player's two lines. The second has the ID, the rating and each round's colour."""
    cells_below = cells_below + [""] * len(cells)
    row = cells[:_FIRST_ROUND_COLUMN]
    colours = cells_below[_FIRST_ROUND_COLUMN:]
    for result, colour in zip(cells[_FIRST_ROUND_COLUMN:], colours, strict=False):
        has_opponent = re.search(r"\d", result)
        has_colour = colour.upper() in ("W", "B")
        row.append(f"{result} ({colour})" if has_opponent and has_colour else result)
    match = _ID_AND_RATING.search(cells_below[_NAME_COLUMN])
    player_id, rating = match.groups() if match else ("", "")
    return [*row, player_id, rating]
