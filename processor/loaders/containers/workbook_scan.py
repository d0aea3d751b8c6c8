"""Scans a workbook's XML before calamine reads it.

Calamine allocates the whole rectangle of a sheet, so one far-off cell can abort the process. It
also shows errors, and formulas without a stored value, as blanks, which would pass for byes and
unrated players.

A workbook is a zip, and a "part" is one of the files in it.
"""

import html
import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat

from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import MEGABYTE, SNIFF_BYTES, Source
from processor.model.locations import Location, SheetAddresses
from processor.model.problems import refusal
from processor.resources import setting

# This says what to show in place of calamine's value, by row and column.
CellOverrides = dict[tuple[int, int], str]

_LARGE_PART_BYTES = 20 * MEGABYTE
_CHUNK_BYTES = 4 * MEGABYTE
# A large sheet with under one cell in 20 filled has a stray cell.
_LARGE_SHEET_CELLS = 2_000_000
_LARGE_SHEET_ROWS = 500_000
_MAX_CELLS_PER_FILLED_CELL = 20
# A row's XML may be this many times as long as a line of a text file.
_ROW_LENGTH_FACTOR = 100

# This matches a whole cell, giving its attributes and content, or else a row's opening tag, giving
# its attributes.
_CELL_OR_ROW = re.compile(
    rb"<(?:\w+:)?(?:c\b([^>]*?)(?:/>|>(.*?)</(?:\w+:)?c>)|row\b([^>]*)>)", re.DOTALL
)
# A cell's address is r="B12", and a row's is r="12".
_ADDRESS = re.compile(rb"""\br\s*=\s*["'](?P<letters>[A-Za-z]*)(?P<number>\d+)""")
# Separate patterns, each with a fixed start, are searched far faster than one with alternatives.
_UNUSUAL_CELL_PATTERNS = [
    # A formula.
    re.compile(rb"f[> ](?<=<f.)"),
    # A cell whose tag has a namespace prefix.
    re.compile(rb":c[> ]"),
    # An error.
    re.compile(rb"""t=["']e["']"""),
    # An address past column Z, or with six digits.
    re.compile(rb"""r ?= ?["'](?:[A-Za-z]{2}|[A-Za-z]?\d{6})"""),
]
_FORMULA = re.compile(rb"<(?:\w+:)?f\b[^>]*?(?:/>|>([^<]*))")
_STORED_VALUE = re.compile(rb"<(?:\w+:)?(?:v|t)\b[^>/]*>([^<]+)")


def check_compression_ratio(parts: list[zipfile.ZipInfo], location: Location) -> None:
    """Refuses a zip bomb. The parts are checked all together, and then one by one."""
    _check_combined_ratio(parts, location)
    for part in parts:
        _check_combined_ratio([part], location)


def _check_combined_ratio(parts: list[zipfile.ZipInfo], location: Location) -> None:
    unpacked_bytes = sum(part.file_size for part in parts)
    if unpacked_bytes > _LARGE_PART_BYTES:
        packed_bytes = sum(part.compress_size for part in parts)
        check_limit("packing_ratio", unpacked_bytes / max(packed_bytes, 1), location)


def check_compression_method(parts: list[zipfile.ZipInfo], source: Source) -> None:
    """Refuses a zip unless its parts are stored or deflated.

    Only those two are unpacked bit by bit, so that a false size record can do no harm.
    """
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise source.unusable_error("archive")


def refuse_xml_entities(first_bytes: bytes, location: Location) -> None:
    """Refuses XML that could declare entities. NULs are dropped, since it may be in UTF-16."""
    if re.search(rb"<!(DOCTYPE|ENTITY)", first_bytes.replace(b"\0", b"")):
        raise refusal("xml-entities", location)


def read_chunks(archive: zipfile.ZipFile, part: str, location: Location) -> Iterator[bytes]:
    """Yields a part's XML, a few megabytes at a time.

    A part that is larger than its size record claims fails its checksum when read to its end.
    """
    check_limit("unpacked_megabytes", archive.getinfo(part).file_size / MEGABYTE, location)
    with archive.open(part) as file:
        while chunk := file.read(_CHUNK_BYTES):
            refuse_xml_entities(chunk[:SNIFF_BYTES], location)
            yield chunk


def _read_part(archive: zipfile.ZipFile, part: str, location: Location) -> bytes:
    return b"".join(read_chunks(archive, part, location))


def xlsx_sheet_paths(archive: zipfile.ZipFile, location: Location) -> dict[str, str]:
    """Returns the path of each sheet's part, by sheet name. It also checks the shared parts."""
    workbook = ElementTree.fromstring(_read_part(archive, "xl/workbook.xml", location))
    links = ElementTree.fromstring(_read_part(archive, "xl/_rels/workbook.xml.rels", location))
    for part in archive.namelist():
        if part.lower() in ("xl/sharedstrings.xml", "xl/styles.xml"):
            chunks = read_chunks(archive, part, location)
            string_count = sum(chunk.count(b"<si") for chunk in chunks)
            check_limit("cells", string_count, location)
    path_by_link_id = {}
    for link in links:
        absolute_path = posixpath.normpath(posixpath.join("/xl", link.get("Target", "")))
        path_by_link_id[link.get("Id")] = absolute_path.removeprefix("/")
    return {
        sheet.get("name", ""): path_by_link_id[value]
        for sheet in workbook.iterfind(".//{*}sheet")
        for attribute, value in sheet.items()
        if attribute.endswith("}id")
    }


class _CellPosition(NamedTuple):
    row: int
    column: int


class _SheetExtent:
    """How far a sheet's filled cells reach, and how many they are."""

    def __init__(self, file_name: str, sheet_name: str) -> None:
        self.file_name = file_name
        self.sheet_name = sheet_name
        self.filled_count = 0
        self.lowest_cell = _CellPosition(0, 0)
        self.rightmost_cell = _CellPosition(0, 0)

    def add_cells(self, row: int, column: int, count: int = 1) -> None:
        """Records a filled cell, or a block of `count` cells that ends at this one."""
        self.filled_count += count
        if row > self.lowest_cell.row:
            self.lowest_cell = _CellPosition(row, column)
        if column > self.rightmost_cell.column:
            self.rightmost_cell = _CellPosition(row, column)

    def check(self) -> None:
        """Raises Refusal if the sheet has a stray cell, or is over a limit."""
        height = self.lowest_cell.row + 1
        width = self.rightmost_cell.column + 1
        area = height * width
        is_too_wide = width > setting("limits", "columns")
        farthest_cell = self.rightmost_cell if is_too_wide else self.lowest_cell
        place = SheetAddresses(self.sheet_name).place(farthest_cell.row, farthest_cell.column)
        location = Location(self.file_name, place)
        is_large = area > _LARGE_SHEET_CELLS or is_too_wide or height > _LARGE_SHEET_ROWS
        if is_large and area > _MAX_CELLS_PER_FILLED_CELL * self.filled_count:
            raise refusal("stray-cell", location)
        check_limit("rows", height, location)
        check_limit("columns", width, location)
        check_limit("cells", area, location)


def _result_typed_as_formula(formula: str) -> str:
    """Returns what was typed where Excel took a result for a formula, or "" for a real formula.

    `=7` is a draw against player 7, and `=1-0` is a win.
    """
    if formula.isdigit():
        return f"={formula}"
    return formula if formula in ("1-0", "0-1") else ""


def _read_whole_rows(archive: zipfile.ZipFile, part: str, location: Location) -> Iterator[bytes]:
    """Yields a sheet's XML in chunks that never end within a row."""
    end_tag = b"row>"
    pending_xml = b""
    for chunk in read_chunks(archive, part, location):
        pending_xml += chunk
        last_tag_start = pending_xml.rfind(end_tag)
        if last_tag_start >= 0:
            end = last_tag_start + len(end_tag)
            yield pending_xml[:end]
            pending_xml = pending_xml[end:]
        check_limit("line_length", len(pending_xml) / _ROW_LENGTH_FACTOR, location)
    yield pending_xml


def scan_xlsx_sheet(
    archive: zipfile.ZipFile, part: str, file_name: str, sheet_name: str
) -> CellOverrides:
    """Checks a sheet against the limits, and returns the cells that calamine would show wrongly.

    It goes cell by cell only if a quick look finds a formula, an error or a far-off cell.
    """
    location = Location(file_name, sheet_name)
    is_large = archive.getinfo(part).file_size > _LARGE_PART_BYTES
    is_unusual = False
    height = 0
    width = 0
    filled_count = 0
    for xml in _read_whole_rows(archive, part, location):
        if is_large:
            filled_count += xml.count(b"</c>")
        check_limit("cells", filled_count, location)
        if is_unusual:
            continue
        row_widths = [row.count(b"<c") for row in xml.split(b"<row")[1:]] or [0]
        height += len(row_widths)
        width = max(width, *row_widths)
        is_over_limit = height * width > setting("limits", "cells")
        is_unusual = is_over_limit or any(pattern.search(xml) for pattern in _UNUSUAL_CELL_PATTERNS)
    return _scan_xlsx_cells(archive, part, file_name, sheet_name) if is_unusual else {}


def _scan_xlsx_cells(
    archive: zipfile.ZipFile, part: str, file_name: str, sheet_name: str
) -> CellOverrides:
    location = Location(file_name, sheet_name)
    extent = _SheetExtent(file_name, sheet_name)
    overrides: CellOverrides = {}
    # A row or a cell that has no address follows the one before it.
    row = -1
    column = -1
    for xml in _read_whole_rows(archive, part, location):
        for match in _CELL_OR_ROW.finditer(xml):
            cell_attributes, content, row_attributes = match.groups()
            if cell_attributes is None:
                address = _ADDRESS.search(row_attributes)
                row = int(address["number"]) - 1 if address else row + 1
                column = -1
                continue
            if address := _ADDRESS.search(cell_attributes):
                row = int(address["number"]) - 1
                # The letters are a number in base 26: A is column 0, and AA is column 26.
                column = -1
                for letter in address["letters"].upper():
                    column = (column + 1) * 26 + letter - ord("A")
            else:
                column += 1
            if content:
                extent.add_cells(row, column)
                if override := _xlsx_cell_override(cell_attributes, content):
                    overrides[row, column] = override
        check_limit("cells", extent.filled_count, location)
    extent.check()
    return overrides


def _xlsx_cell_override(attributes: bytes, content: bytes) -> str:
    """Returns what to show for a cell, or "" if calamine's value will do."""
    is_error = b'"e"' in attributes or b"'e'" in attributes
    if is_error:
        error_value = _STORED_VALUE.search(content)
        return error_value[1].decode() if error_value else "#N/A"
    match = _FORMULA.search(content)
    if not match:
        return ""
    formula = html.unescape((match[1] or b"").decode())
    if typed_result := _result_typed_as_formula(formula):
        return typed_result
    has_stored_value = _STORED_VALUE.search(content) or b'"str"' in attributes
    return "" if has_stored_value else f"={formula}"


def scan_ods(archive: zipfile.ZipFile, file_name: str) -> dict[str, CellOverrides]:
    """Checks every sheet against the limits, and returns the overrides by sheet name."""
    location = Location(file_name)
    if b"encryption-data" in _read_part(archive, "META-INF/manifest.xml", location):
        raise refusal("password", location)
    scanner = _OdsScanner(file_name)
    parser = expat.ParserCreate()
    parser.StartElementHandler = scanner.start_element
    for chunk in read_chunks(archive, "content.xml", location):
        parser.Parse(chunk)
    for extent in scanner.extents:
        extent.check()
    return scanner.overrides_by_sheet


class _OdsScanner:
    """Follows the tags of an ODS file, where one tag may stand for many equal rows or cells."""

    def __init__(self, file_name: str) -> None:
        self.file_name = file_name
        self.extents: list[_SheetExtent] = []
        self.overrides_by_sheet: dict[str, CellOverrides] = {}
        self.row = 0
        self.column = 0
        self.row_repeats = 0

    def start_element(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.extents.append(_SheetExtent(self.file_name, attributes.get("table:name", "")))
            self.row = 0
            self.row_repeats = 0
        elif tag == "table:table-row":
            self.row += self.row_repeats
            self.column = 0
            self.row_repeats = int(attributes.get("table:number-rows-repeated", 1))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self._start_cell(attributes)

    def _start_cell(self, attributes: dict[str, str]) -> None:
        column_repeats = int(attributes.get("table:number-columns-repeated", 1))
        end_row = self.row + self.row_repeats
        end_column = self.column + column_repeats
        _, _, formula = attributes.get("table:formula", "").partition("=")
        has_stored_value = "office:value-type" in attributes
        if has_stored_value or formula:
            cell_count = column_repeats * self.row_repeats
            self.extents[-1].add_cells(end_row - 1, end_column - 1, cell_count)

        is_error = attributes.get("calcext:value-type") == "error"
        override = "#N/A" if is_error else _result_typed_as_formula(formula)
        if override:
            extent = self.extents[-1]
            extent.check()  # The repeats may be too many to spell out.
            overrides = self.overrides_by_sheet.setdefault(extent.sheet_name, {})
            for row in range(self.row, end_row):
                for column in range(self.column, end_column):
                    overrides[row, column] = override
        self.column = end_column
