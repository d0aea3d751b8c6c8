"""Reads a sheet's columns quickly from its XML, if it is just as we wrote it.

Our rows have every cell and no addresses, so equal cells are equal bytes, and each distinct one is
parsed once. Anything unusual, such as a sheet that Excel has saved, is left to calamine.
"""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, count

import numpy as np

from processor.model.arrays import Array, object_array
from processor.model.table import PooledTexts
from processor.resources import setting

_CELL_START = b"<c"
_ROW_START = b"<row>"
_ROW_END = b"</row>"
_BETWEEN_ROWS = _ROW_END + _ROW_START
_HEADER_ROW = re.compile(rb'<sheetData><row r="1"[^<>]*>(.*?)</row>', re.DOTALL)
_HEADER_ADDRESS = re.compile(rb' r="([A-Z])1"')
# This matches a blank, a number or a text, and gives the number and the text.
_CELL = re.compile(
    r'<c(?: s="\d+")?(?:/>'
    r"|><v>(-?[0-9]+(?:\.[0-9]+)?)</v></c>"
    r'| t="inlineStr"><is><t(?: xml:space="preserve")?>([^<]*)</t></is></c>'
    r")(?:</row><row>)?(?=<c|\Z)"
)
# Separate patterns, each with a fixed start, are searched far faster than one with alternatives.
_UNUSUAL_TEXT_PATTERNS = [
    re.compile(r"&(?!amp;|lt;|gt;)"),
    re.compile(r"_x[0-9A-Fa-f]{4}_"),
    re.compile(r"\r"),
]


class UnusualSheet(Exception):
    """The sheet is not as we wrote it."""


class PlainSheet:
    """A sheet that has a header in its first row. Its columns can be read only once."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        first_chunk = next(chunks, b"")
        header_row = _HEADER_ROW.search(first_chunk)
        if not header_row:
            raise UnusualSheet
        self.header = _parse_header(header_row[1])
        self._chunks = chain([first_chunk[header_row.end() :]], chunks)

    def read_columns(self, positions: Collection[int]) -> dict[int, PooledTexts]:
        """Returns these columns. As from calamine, a cell is a text or a float, and a date too."""
        width = len(self.header)
        columns = {position: _ColumnReader() for position in positions}
        cell_count = 0
        for rows in _join_whole_rows(self._chunks):
            cells = _split_cells(rows, width)
            cell_count += len(cells)
            if cell_count > setting("limits", "cells"):
                raise UnusualSheet
            for position, column in columns.items():
                column.add(cells[position::width])
        return {position: column.parse() for position, column in columns.items()}


class _ColumnReader:
    """Gathers a column's cells, and keeps the XML of each distinct one."""

    def __init__(self) -> None:
        self._code_by_cell: dict[bytes, int] = defaultdict(count().__next__)
        self._code_batches: list[Array] = [np.zeros(0, np.int32)]

    def add(self, cells: list[bytes]) -> None:
        codes = map(self._code_by_cell.__getitem__, cells)
        self._code_batches.append(np.fromiter(codes, np.int32, len(cells)))

    def parse(self) -> PooledTexts:
        values = _parse_cells(self._code_by_cell)
        return PooledTexts(object_array(values), np.concatenate(self._code_batches))


def _parse_header(xml: bytes) -> list[str | float]:
    """Returns the header's cells, which have addresses, and must follow each other from A."""
    _, *cells = _HEADER_ADDRESS.sub(b"", xml).split(_CELL_START)
    letters = b"".join(_HEADER_ADDRESS.findall(xml))
    if not cells or letters != bytes(range(ord("A"), ord("A") + len(cells))):
        raise UnusualSheet
    return _parse_cells(cells)


def _join_whole_rows(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yields runs of rows, each of which ends with the opening tag of the row after it."""
    rest = b""
    for chunk in chunks:
        rows, row_end, rest = (rest + chunk).rpartition(_ROW_END)
        if row_end:
            yield rows + _BETWEEN_ROWS
        elif len(rest) > len(chunk) and not rest.startswith(b"</sheetData>"):
            raise UnusualSheet
    if not rest.startswith(b"</sheetData>"):
        raise UnusualSheet


def _split_cells(rows: bytes, width: int) -> list[bytes]:
    """Returns the XML of each cell, less its first two bytes. Every row must have `width` cells."""
    if not rows.startswith(_ROW_START + _CELL_START):
        raise UnusualSheet
    cells = rows.split(_CELL_START)
    del cells[0]
    last_cells = cells[width - 1 :: width]
    has_full_rows = all(cell.endswith(_BETWEEN_ROWS) for cell in set(last_cells))
    if not has_full_rows or rows.count(_ROW_END) * width != len(cells):
        raise UnusualSheet
    return cells


def _parse_cells(cells: Collection[bytes]) -> list[str | float]:
    try:
        xml = _CELL_START.join([b"", *cells]).decode()
    except UnicodeDecodeError as error:
        raise UnusualSheet from error
    contents = _CELL.findall(xml)
    has_unusual_text = any(pattern.search(xml) for pattern in _UNUSUAL_TEXT_PATTERNS)
    if len(contents) != len(cells) or has_unusual_text:
        raise UnusualSheet
    unescape: Callable[[str], str] = html.unescape if "&" in xml else str
    return [float(number) if number else unescape(text) for number, text in contents]
