"""A look at a workbook's XML before calamine reads it.

Calamine allocates the whole rectangle of a sheet, so one far-off cell can abort the process; and it shows errors and
formulas without a stored value as blanks, which would pass for byes and unrated players.
"""

import html
import posixpath
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.parsers import expat

from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import MEGABYTE, SNIFF_BYTES, Source
from processor.model.locations import Location, SheetAddresses
from processor.model.problems import refusal
from processor.resources import setting

# What to show in place of calamine's value, by row and column.
CellOverrides = dict[tuple[int, int], str]

_SMALL_PART = 20 * MEGABYTE
_SMALL_AREA, _SPARSE = (
    2_000_000,
    20,
)  # a larger rectangle with under one cell in 20 filled has a stray cell
_CELL = re.compile(rb"<(?:\w+:)?(?:c\b([^>]*?)(?:/>|>(.*?)</(?:\w+:)?c>)|row\b([^>]*)>)", re.DOTALL)
_REFERENCE = re.compile(rb"""\br\s*=\s*["']([A-Za-z]*)(\d+)""")
# Separate patterns, each with a fixed start, are searched far faster than one with alternatives.
_UNUSUAL = [
    re.compile(sign)
    for sign in (
        rb"f[> ](?<=<f.)",
        rb":c[> ]",
        rb"""t=["']e["']""",
        rb"""r ?= ?["'](?:[A-Za-z]{2}|[A-Za-z]?\d{6})""",
    )
]
_FORMULA = re.compile(rb"<(?:\w+:)?f\b[^>]*?(?:/>|>([^<]*))")
_VALUE = re.compile(rb"<(?:\w+:)?(?:v|t)\b[^>/]*>([^<]+)")


def check_compression_ratio(parts: list[zipfile.ZipInfo], where: Location) -> None:
    for group in (parts, *([part] for part in parts)):
        unpacked = sum(part.file_size for part in group)
        if unpacked > _SMALL_PART:
            check_limit(
                "packing_ratio", unpacked / max(sum(part.compress_size for part in group), 1), where
            )


def check_compression_method(parts: list[zipfile.ZipInfo], source: Source) -> None:
    """Only these two are unpacked bit by bit, so that a false size record can do no harm."""
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise source.unusable_error("archive")


def refuse_xml_entities(head: bytes, where: Location) -> None:
    if re.search(rb"<!(DOCTYPE|ENTITY)", head.replace(b"\0", b"")):
        raise refusal("xml-entities", where)


def _chunks(archive: zipfile.ZipFile, part: str, where: Location) -> Iterator[bytes]:
    """Read to its end, a part that is larger than its size record claims fails its checksum."""
    check_limit("unpacked_megabytes", archive.getinfo(part).file_size / MEGABYTE, where)
    with archive.open(part) as file:
        while chunk := file.read(4 * MEGABYTE):
            refuse_xml_entities(chunk[:SNIFF_BYTES], where)
            yield chunk


def xlsx_sheet_paths(archive: zipfile.ZipFile, where: Location) -> dict[str, str]:
    """Each sheet's part, by sheet name."""
    book, links = (
        ElementTree.fromstring(b"".join(_chunks(archive, part, where)))
        for part in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    for part in archive.namelist():
        if part.lower() in ("xl/sharedstrings.xml", "xl/styles.xml"):
            check_limit(
                "cells", sum(chunk.count(b"<si") for chunk in _chunks(archive, part, where)), where
            )
    targets = {
        link.get("Id"): posixpath.normpath(posixpath.join("/xl", link.get("Target", "")))[1:]
        for link in links
    }
    return {
        sheet.get("name", ""): targets[link]
        for sheet in book.iterfind(".//{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id")
    }


class _Extent:
    def __init__(self, file: str, sheet: str) -> None:
        self.file, self.sheet = file, sheet
        self.filled = 0
        self.lowest = self.widest = (0, 0)

    def add(self, row: int, column: int, count: int = 1) -> None:
        self.filled += count
        if row > self.lowest[0]:
            self.lowest = row, column
        if column > self.widest[1]:
            self.widest = row, column

    def check(self) -> None:
        rows, columns = self.lowest[0] + 1, self.widest[1] + 1
        too_wide = columns > setting("limits", "columns")
        far = Location(
            self.file, SheetAddresses(self.sheet).place(*(self.widest if too_wide else self.lowest))
        )
        large = rows * columns > _SMALL_AREA or too_wide or rows > _SMALL_AREA / 4
        if large and rows * columns > _SPARSE * self.filled:
            raise refusal("stray-cell", far)
        for name, found in (("rows", rows), ("columns", columns), ("cells", rows * columns)):
            check_limit(name, found, far)


def _typed(formula: str) -> str:
    """What was typed, where Excel took a result for a formula: `=7` is a draw against 7, and `=1-0` a win."""
    if formula.isdigit():
        return f"={formula}"
    return formula if formula in ("1-0", "0-1") else ""


def _whole_rows(archive: zipfile.ZipFile, part: str, where: Location) -> Iterator[bytes]:
    rest = b""
    for chunk in _chunks(archive, part, where):
        rest += chunk
        end = rest.rfind(b"row>") + 4
        if end > 3:
            yield rest[:end]
            rest = rest[end:]
        check_limit("line_length", len(rest) / 100, where)
    yield rest


def scan_xlsx_sheet(archive: zipfile.ZipFile, part: str, file: str, sheet: str) -> CellOverrides:
    """Cell by cell only if a quick look finds a formula, an error, or a cell that is far out."""
    height = width = values = 0
    unusual, large = False, archive.getinfo(part).file_size > _SMALL_PART
    for rows in _whole_rows(archive, part, Location(file, sheet)):
        values += rows.count(b"</c>") if large else 0
        check_limit("cells", values, Location(file, sheet))
        if not unusual:
            cells = [row.count(b"<c") for row in rows.split(b"<row")[1:]] or [0]
            height, width = height + len(cells), max(width, *cells)
            unusual = height * width > setting("limits", "cells") or any(
                sign.search(rows) for sign in _UNUSUAL
            )
    return _survey_cells(archive, part, file, sheet) if unusual else {}


def _survey_cells(archive: zipfile.ZipFile, part: str, file: str, sheet: str) -> CellOverrides:
    extent, row, column = _Extent(file, sheet), -1, -1
    marks: CellOverrides = {}
    for rows in _whole_rows(archive, part, Location(file, sheet)):
        for found in _CELL.finditer(rows):
            attributes, content, of_row = found.groups()
            reference = _REFERENCE.search(of_row if attributes is None else attributes)
            if attributes is None:
                row, column = int(reference[2]) - 1 if reference else row + 1, -1
                continue
            column += 1
            if reference:
                row, column = int(reference[2]) - 1, -1
                for letter in reference[1].upper():
                    column = (column + 1) * 26 + letter - ord("A")
            if content:
                extent.add(row, column)
                if mark := _mark(attributes, content):
                    marks[row, column] = mark
        check_limit("cells", extent.filled, Location(file, sheet))
    extent.check()
    return marks


def _mark(attributes: bytes, content: bytes) -> str:
    if b'"e"' in attributes or b"'e'" in attributes:
        value = _VALUE.search(content)
        return value[1].decode() if value else "#N/A"
    formula = _FORMULA.search(content)
    if not formula:
        return ""
    written = html.unescape((formula[1] or b"").decode())
    stored = _VALUE.search(content) or b'"str"' in attributes
    return _typed(written) or ("" if stored else f"={written}")


def scan_ods(archive: zipfile.ZipFile, file: str) -> dict[str, CellOverrides]:
    where = Location(file)
    if b"encryption-data" in b"".join(_chunks(archive, "META-INF/manifest.xml", where)):
        raise refusal("password", where)
    extents: list[_Extent] = []
    marks: dict[str, CellOverrides] = {}
    row = column = height = 0

    def begin(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, height
        if tag == "table:table":
            extents.append(_Extent(file, attributes.get("table:name", "")))
            row = height = 0
        elif tag == "table:table-row":
            row, column, height = (
                row + height,
                0,
                int(attributes.get("table:number-rows-repeated", 1)),
            )
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            width = int(attributes.get("table:number-columns-repeated", 1))
            formula = attributes.get("table:formula", "").partition("=")[2]
            stored = "office:value-type" in attributes
            if stored or formula:
                extents[-1].add(row + height - 1, column + width - 1, width * height)
            failed = attributes.get("calcext:value-type") == "error"
            if mark := "#N/A" if failed else _typed(formula):
                extents[-1].check()
                spread = {
                    (row + down, column + across): mark
                    for down in range(height)
                    for across in range(width)
                }
                marks.setdefault(extents[-1].sheet, {}).update(spread)
            column += width

    parser = expat.ParserCreate()
    parser.StartElementHandler = begin
    for chunk in _chunks(archive, "content.xml", where):
        parser.Parse(chunk)
    for extent in extents:
        extent.check()
    return marks
