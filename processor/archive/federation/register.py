"""Reads and writes `players.csv` or `players.xlsx`. The officer's own columns and rows stay as they are."""

import io
import re
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields
from datetime import date
from pathlib import Path
from typing import Any

from processor.archive.federation.folder import REGISTER_FILES, FederationFolder
from processor.loaders.cells.values import (
    IMPOSSIBLE_YEAR,
    CellParsers,
    UnreadableCell,
    parse_player_id,
    parse_text,
)
from processor.loaders.containers.discovery import make_source
from processor.loaders.containers.document import Document
from processor.loaders.containers.grid import Sheet, cell_text
from processor.loaders.context import ReaderContext, report_file_errors
from processor.model.federation import CLEARED, CLEARED_VALUES, RegisterEntry, RegisterRows
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import refusal
from processor.text.csv_text import csv_bytes, unescape_formula

REGISTER_FORMAT = 2
_COLUMNS = [column.name for column in fields(RegisterEntry)]
_HEADERS = {"since": "from", "duplicates": "duplicate"}  # where they are not the fields' names
_VERSION = re.compile(r"\(format (\d+)\)")
_UNKNOWN = "unknown"
_MAY_BE_UNKNOWN = ("birth_year", "sex", "federation")
_OF_A_LIST = {"rating", "fide_rating", "standard", "rapid", "blitz", "k", "total_games", "peak"}


@dataclass(frozen=True)
class _RegisterSheet:
    path: Path
    sheet: Sheet
    header: int
    fields: list[str]


def _grid(folder: FederationFolder, context: ReaderContext) -> _RegisterSheet | None:
    """None if there is none. In a folder without settings, a rating list may have that name."""
    grids = []
    for path in folder.register_paths():
        source = make_source(path, context)
        with report_file_errors(source, context):
            grids.append(_with_header(path, list(Document(source, context).read_sheets()), context))
    context.problems.stop_on_errors()
    if not folder.settings_path.exists():
        grids = [
            own
            for own in grids
            if {"aliases", "hidden"} & {*own.fields} or not _OF_A_LIST & {*own.fields}
        ]
    if len(grids) > 1:
        raise refusal("two-registers", Location(str(folder.path)))
    return grids[0] if grids else None


def _with_header(path: Path, sheets: list[Sheet], context: ReaderContext) -> _RegisterSheet:
    for sheet in sheets:
        for row, cells in enumerate(sheet.rows):
            named = [_field(cell, context) for cell in cells]
            if "id" in named or _OF_A_LIST & {*named}:
                return _RegisterSheet(path, sheet, row, named)
    raise refusal("missing-column", Location(path.name), column=phrase("column.id"))


def _field(cell: Any, context: ReaderContext) -> str:
    for name, header in _HEADERS.items():
        if context.vocabulary.has_meaning(cell_text(cell), f"register_{header}"):
            return name
    return context.vocabulary.field_for_header(cell)


def find_register_path(folder: FederationFolder, context: ReaderContext) -> Path | None:
    grid = _grid(folder, context)
    return grid.path if grid else None


def read_register(folder: FederationFolder, context: ReaderContext) -> RegisterRows:
    grid = _grid(folder, context)
    return tuple(_numbered_rows(grid, context).values()) if grid else ()


def _numbered_rows(grid: _RegisterSheet, context: ReaderContext) -> dict[int, RegisterEntry]:
    sheet = grid.sheet
    version = _VERSION.search(" ".join(cell for _, cell in sheet.filled_cells(grid.header)))
    if version and int(version[1]) > REGISTER_FORMAT:
        raise refusal(
            "newer-format", sheet.location_at(grid.header), found=version[1], known=REGISTER_FORMAT
        )
    if "id" not in grid.fields:
        raise refusal("missing-column", sheet.location_at(grid.header), column=phrase("column.id"))
    if facts := [
        sheet.text(grid.header, at) for at, name in enumerate(grid.fields) if name in _OF_A_LIST
    ]:
        context.problems.warn("register-has-ratings", sheet.location_at(grid.header), headers=facts)
    rows = {}
    for row in [row for row in range(grid.header + 1, len(sheet.rows)) if sheet.filled_cells(row)]:
        cells = {
            name: sheet.cell(row, at) for at, name in enumerate(grid.fields) if name in _COLUMNS
        }
        places = {name: sheet.location_at(row, grid.fields.index(name)) for name in cells}
        with suppress(UnreadableCell):  # which has been reported
            rows[row] = parse_register_entry(cells, places, context)
    _check_ids(rows, sheet, context)
    context.problems.stop_on_errors()
    return rows


def _check_ids(rows: dict[int, RegisterEntry], sheet: Sheet, context: ReaderContext) -> None:
    """An ID is one player's. A merged duplicate keeps their rows, so that the merge can be undone."""
    first_rows: dict[object, int] = {}
    for row, details in rows.items():
        claims = {
            ("id", other): other
            for other in (details.id, *details.other_ids)
            if other not in details.duplicates
        }
        claims |= {("duplicate", other): other for other in details.duplicates}
        clashes = {
            claimed: first
            for claim, claimed in claims.items()
            if rows[first := first_rows.setdefault(claim, row)].id != details.id
        }
        if (first := first_rows.setdefault(details.row_key, row)) != row:
            clashes[details.id] = first
        for clashing, first in clashes.items():
            context.problems.error(
                "register-id-twice",
                sheet.location_at(row),
                id=clashing,
                other=sheet.location_at(first).place,
            )


def parse_register_entry(
    cells: dict[str, Any], places: dict[str, Location], context: ReaderContext
) -> RegisterEntry:
    """From cells by column name. Raises Unreadable, after reporting the cell."""
    values = CellParsers(context.vocabulary)

    def birth_year(cell: Any) -> int:
        if (year := values.parse_birth_year(cell)) == IMPOSSIBLE_YEAR or year > date.today().year:
            raise UnreadableCell("birth_year")
        return year

    def sex(cell: Any) -> str:
        if cell_text(cell) and not values.parse_sex(cell):
            raise UnreadableCell("sex")
        return values.parse_sex(cell)

    def own_id(cell: Any) -> str:
        if not parse_player_id(cell):
            raise UnreadableCell("list_id")
        return parse_player_id(cell)

    def title(cell: Any) -> str:
        if values.parse_title(cell) not in ("", CLEARED) and not context.vocabulary.has_meaning(
            values.parse_title(cell), "titles"
        ):
            raise UnreadableCell("title")
        return values.parse_title(cell)

    def federation(cell: Any) -> str:
        if not re.fullmatch(r"([A-Z]{3})?", values.parse_federation(cell)):
            raise UnreadableCell("federation")
        return values.parse_federation(cell)

    parsers: dict[str, Callable[[Any], Any]] = {
        **dict.fromkeys(("name", "club", "region"), parse_text),
        "id": own_id,
        "birth_year": birth_year,
        "sex": sex,
        "title": title,
        "federation": federation,
        "fide_id": parse_player_id,
        "national_id": parse_player_id,
        "aliases": lambda cell: tuple(filter(None, map(str.strip, parse_text(cell).split(";")))),
        "hidden": lambda cell: bool(values.parse_flag(cell)),
        "duplicates": lambda cell: tuple(
            filter(None, map(parse_player_id, parse_text(cell).split(";")))
        ),
        "since": lambda cell: Month(values.parse_month(cell)) or None,
    }
    found: dict[str, Any] = {}
    for name, cell in cells.items():
        if name in _MAY_BE_UNKNOWN and context.vocabulary.has_meaning(cell_text(cell), "unknown"):
            found[name] = CLEARED_VALUES[name]
            continue
        try:
            found[name] = parsers[name](unescape_formula(cell) if isinstance(cell, str) else cell)
        except UnreadableCell as fault:
            context.report_bad_cell(places[name], cell, fault.expected)
            raise
    return RegisterEntry(**found)


def _cells(row: RegisterEntry) -> dict[str, str]:
    written = {name: str(getattr(row, name) or "") for name in _COLUMNS}
    unknown = [name for name in _MAY_BE_UNKNOWN if getattr(row, name) == CLEARED_VALUES[name]]
    lists = {"aliases": "; ".join(row.aliases), "duplicates": "; ".join(row.duplicates)}
    return (
        written | lists | dict.fromkeys(unknown, _UNKNOWN) | {"hidden": "yes" if row.hidden else ""}
    )


def render_register_file(
    folder: FederationFolder, wanted: RegisterRows, context: ReaderContext
) -> tuple[Path, bytes]:
    """Returns the register's file, and what it must hold to have these rows. Others' cells are not touched."""
    grid = _grid(folder, context)
    path = grid.path if grid else folder.path / REGISTER_FILES[0]
    if not grid and path.exists():
        raise refusal("would-overwrite", Location(str(path)))
    rows = (
        [[unescape_formula(cell_text(cell)) for cell in cells] for cells in grid.sheet.rows]
        if grid
        else [[]]
    )
    header = grid.header if grid else 0
    named = list(grid.fields) if grid else []
    named += [""] * (max(map(len, rows)) - len(named))
    edits: dict[tuple[int, int], str] = {}
    for name in [name for name in _COLUMNS if name not in named]:
        edits[header, len(named)] = _HEADERS.get(name, name)
        named.append(name)
    marked = [at for at, cell in enumerate(rows[header]) if _VERSION.fullmatch(cell)]
    edits[header, min(marked, default=len(named))] = f"(format {REGISTER_FORMAT})"

    def write(row: int, details: RegisterEntry | None) -> None:
        cells = _cells(details) if details else dict.fromkeys(_COLUMNS, "")
        edits.update({(row, named.index(name)): cell for name, cell in cells.items()})

    unwritten = {details.row_key: details for details in wanted}
    for row, before in (_numbered_rows(grid, context) if grid else {}).items():
        after = unwritten.pop(before.row_key, None)
        has_notes = any(cell for at, cell in enumerate(rows[row]) if named[at] not in _COLUMNS)
        if not after and has_notes and not before.duplicates:
            after = RegisterEntry(before.id, since=before.since)
        if after != before:
            write(row, after)
    for row, details in enumerate(unwritten.values(), len(rows)):
        write(row, details)
    if grid and grid.sheet.name:
        return path, _edited_workbook(path, grid.sheet.name, edits)
    return path, _edited_text(path, rows, edits)


def _edited_text(path: Path, rows: list[list[str]], edits: dict[tuple[int, int], str]) -> bytes:
    cells = {
        (row, column): cell for row, own in enumerate(rows) for column, cell in enumerate(own)
    } | edits
    height, width = (max(places) + 1 for places in zip(*cells, strict=True))
    lines = [[cells.get((row, column), "") for column in range(width)] for row in range(height)]
    first_line = path.read_bytes().partition(b"\n")[0] if path.exists() else b""
    return csv_bytes(filter(any, lines), ";" if b";" in first_line else ",")


def _edited_workbook(path: Path, sheet: str, edits: dict[tuple[int, int], str]) -> bytes:
    import openpyxl  # slow to import

    try:
        book = openpyxl.load_workbook(path)
    except (OSError, ValueError, KeyError, zipfile.BadZipFile) as error:
        raise refusal("cannot-open", Location(path.name), cause=error) from error
    for (row, column), value in edits.items():
        cell = book[sheet].cell(row + 1, column + 1)
        cell.value = value or None
        cell.data_type = "s" if value else "n"
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()
