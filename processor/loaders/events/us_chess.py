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
from processor.model.locations import RowAddresses
from processor.model.phrase import phrase

LAYOUT = Layout(ContentKind.GAMES)

_HEADER = re.compile(r"(?i)\s*Pair\s*\|\s*Player Name\s*\|")
_PLAYER = re.compile(r"\s*\d+\s*\|")
_RATED = re.compile(r"(\d*)\s*/\s*\w+:\s*(\d*)")
_FIRST_ROUND = 3


def claims(document: Document, context: ReaderContext) -> bool:
    return document.file_format is FileFormat.TEXT and is_crosstable(document.text[:SNIFF_BYTES])


def read(document: Document, into: Collector, context: ReaderContext) -> bool:
    """Lays the text out as an ordinary crosstable, and reads each of its sections as one."""
    sheet = Sheet(document.source, "", extract_rows(document.text), address_override=RowAddresses())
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
    return bool(_HEADER.search(text))


def extract_rows(text: str) -> list[list[str]]:
    """A row for each line, so that rows and lines have the same numbers."""
    lines = re.split(r"\r\n?|\n", text)
    rows: list[list[str]] = []
    for at, line in enumerate(lines):
        cells = _cells(line)
        if _HEADER.match(line):
            rounds = map(str, range(1, len(cells) - _FIRST_ROUND + 1))
            rows.append(
                [
                    "No.",
                    "Name",
                    "Total",
                    *(f"Round {number}" for number in rounds),
                    "USCF ID",
                    "RtgN",
                ]
            )
        elif _PLAYER.match(line):
            below = next((own for own in lines[at + 1 : at + 3] if own.strip()), "")
            rows.append(_player(cells, [] if _PLAYER.match(below) else _cells(below)))
        elif "|" in line or not line.strip(" \t-="):
            rows.append([])
        else:
            rows.append([line.strip()])
    return rows


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().removesuffix("|").split("|")]


def _player(above: list[str], below: list[str]) -> list[str]:
    below = below + [""] * len(above)
    rounds = [
        f"{cell} ({colour})" if re.search(r"\d", cell) and colour.upper() in ("W", "B") else cell
        for cell, colour in zip(above[_FIRST_ROUND:], below[_FIRST_ROUND:], strict=False)
    ]
    rated = _RATED.search(below[1])
    return [*above[:_FIRST_ROUND], *rounds, *(rated.groups() if rated else ("", ""))]
