"""Finds and reads the register, which is `players.csv` or `players.xlsx`."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, fields
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from processor.archive.federation.folder import FederationFolder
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
from processor.model.federation import (
    CLEARED,
    CLEARED_VALUES,
    MEMBER,
    NOT_MEMBER,
    RegisterEntry,
    RegisterRows,
)
from processor.model.inputs import CodePageFile
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import refusal
from processor.text.csv_text import unescape_formula
from processor.text.vocabulary import Vocabulary

REGISTER_FORMAT = 2
FORMAT_MARK = re.compile(r"\(format (\d+)\)")

REGISTER_FIELDS = [field.name for field in fields(RegisterEntry)]
# Any other field has its own name as its header.
HEADERS_BY_FIELD = {"since": "from", "duplicates": "duplicate", "member": "member"}
FIELDS_ALLOWING_UNKNOWN = ("birth_year", "sex", "federation")
# These tell a register from a rating list that happens to have its name.
_REGISTER_ONLY_FIELDS = {"aliases", "hidden"}
_LIST_ONLY_FIELDS = {
    "rating",
    "fide_rating",
    "standard",
    "rapid",
    "blitz",
    "k",
    "total_games",
    "peak",
}


@dataclass(frozen=True)
class RegisterSheet:
    """The sheet that holds the register, with its header found."""

    path: Path
    sheet: Sheet
    header_row: int
    column_fields: list[str]  # The field that each column's header stands for, or a blank.

    @property
    def looks_like_rating_list(self) -> bool:
        has_list_fields = not _LIST_ONLY_FIELDS.isdisjoint(self.column_fields)
        return has_list_fields and _REGISTER_ONLY_FIELDS.isdisjoint(self.column_fields)


def are_register_fields(column_fields: Collection[str]) -> bool:
    """Says whether a table has a column that only a register has, and none of a rating list's."""
    has_register_fields = not _REGISTER_ONLY_FIELDS.isdisjoint(column_fields)
    return has_register_fields and _LIST_ONLY_FIELDS.isdisjoint(column_fields)


def find_register_path(folder: FederationFolder, context: ReaderContext) -> Path | None:
    register = find_register(folder, context)
    return register.path if register else None


def read_register(folder: FederationFolder, context: ReaderContext) -> RegisterRows:
    register = find_register(folder, context)
    if not register:
        return ()
    file = doubtful_code_page_file(register, context)
    if file and not file.is_guessed:  # A guess has had its warning.
        names = file.samples_in(file.code_page)
        context.problems.warn("register-not-unicode", Location(file.name), names=names)
    return tuple(read_entries_by_row(register, context).values())


def read_shown_ids(folder: FederationFolder, context: ReaderContext) -> set[str]:
    """Returns the IDs that have "no" under `hidden`. A blank says nothing, and may be a slip."""
    register = find_register(folder, context)
    if not register or "hidden" not in register.column_fields:
        return set()
    column = register.column_fields.index("hidden")
    return {
        entry.id
        for row, entry in read_entries_by_row(register, context).items()
        if not entry.hidden and register.sheet.text(row, column).strip("-")
    }


def doubtful_code_page_file(register: RegisterSheet, context: ReaderContext) -> CodePageFile | None:
    """Returns the register's file if it may have been read in the wrong code page.

    The officer's Excel saves it in the country's code page, whatever arbiters' files are in.
    """
    file = context.code_page_files.get(register.sheet.source.name)
    return file if file and context.likely_code_pages != (file.code_page,) else None


def find_register(folder: FederationFolder, context: ReaderContext) -> RegisterSheet | None:
    """Returns the register's sheet, or None if the folder has no register."""
    candidates = []
    for path in folder.register_paths():
        source = make_source(path, context)
        with report_file_errors(source, context):
            sheets = list(Document(source, context).read_sheets())
            candidates.append(_find_header(path, sheets, context))
    context.problems.stop_on_errors()
    if not folder.settings_path.exists():
        # In a folder without settings, a rating list may have the register's name.
        candidates = [sheet for sheet in candidates if not sheet.looks_like_rating_list]
    if len(candidates) > 1:
        raise refusal("two-registers", Location(str(folder.path)))
    return candidates[0] if candidates else None


def _find_header(path: Path, sheets: list[Sheet], context: ReaderContext) -> RegisterSheet:
    for sheet in sheets:
        for row, cells in enumerate(sheet.rows):
            column_fields = [field_for_header(cell, context.vocabulary) for cell in cells]
            if "id" in column_fields or _LIST_ONLY_FIELDS.intersection(column_fields):
                return RegisterSheet(path, sheet, row, _last_of_each(column_fields))
    raise refusal("missing-column", Location(path.name), column=phrase("column.id"))


def _last_of_each(column_fields: list[str]) -> list[str]:
    """Blanks all but the last column of each field, so that one column is read and edited."""
    return [
        "" if field in column_fields[column + 1 :] else field
        for column, field in enumerate(column_fields)
    ]


def field_for_header(cell: Any, vocabulary: Vocabulary) -> str:
    """Returns the field that a header names, which may be one that only a register has."""
    for field, header in HEADERS_BY_FIELD.items():
        if vocabulary.has_meaning(cell_text(cell), f"register_{header}"):
            return field
    return vocabulary.field_for_header(cell)


def read_entries_by_row(
    register: RegisterSheet, context: ReaderContext
) -> dict[int, RegisterEntry]:
    _check_header(register, context)
    _check_columns_like_hidden(register, context)
    sheet = register.sheet
    column_fields = register.column_fields
    entries_by_row = {}
    unread_members = []
    for row in range(register.header_row + 1, len(sheet.rows)):
        if not sheet.filled_cells(row):
            continue
        cells = {
            field: sheet.cell(row, column)
            for column, field in enumerate(column_fields)
            if field in REGISTER_FIELDS
        }
        values, expected_by_field = parse_register_cells(cells, context.vocabulary)
        # Before format 2, a column of this name was the officer's own, and could hold anything.
        if expected_by_field.pop("member", None):
            unread_members.append(cell_text(cells["member"]))
        for field, expected in expected_by_field.items():
            location = sheet.location_at(row, column_fields.index(field))
            context.report_bad_cell(location, cells[field], expected)
        if not expected_by_field:
            entries_by_row[row] = RegisterEntry(**values)
    if unread_members:
        location = sheet.location_at(register.header_row, column_fields.index("member"))
        context.problems.warn(
            "register-member-unread", location, values=sorted(set(unread_members))
        )
    _check_ids(entries_by_row, sheet, context)
    context.problems.stop_on_errors()
    return entries_by_row


def _check_header(register: RegisterSheet, context: ReaderContext) -> None:
    """Refuses a newer format or a register without IDs, and warns of a rating list's columns."""
    sheet = register.sheet
    location = sheet.location_at(register.header_row)
    header_text = " ".join(text for _, text in sheet.filled_cells(register.header_row))
    format_mark = FORMAT_MARK.search(header_text)
    if format_mark and int(format_mark[1]) > REGISTER_FORMAT:
        raise refusal("newer-format", location, found=format_mark[1], known=REGISTER_FORMAT)
    if "id" not in register.column_fields:
        raise refusal("missing-column", location, column=phrase("column.id"))
    list_headers = [
        sheet.text(register.header_row, column)
        for column, field in enumerate(register.column_fields)
        if field in _LIST_ONLY_FIELDS
    ]
    if list_headers:
        context.problems.warn("register-has-ratings", location, headers=list_headers)


def _check_columns_like_hidden(register: RegisterSheet, context: ReaderContext) -> None:
    """Reports a column that seems meant to hide players, and would not."""
    if "hidden" in register.column_fields:
        return
    sheet = register.sheet
    rows = range(register.header_row + 1, len(sheet.rows))
    has_meaning = context.vocabulary.has_meaning
    for column, header in sheet.filled_cells(register.header_row):
        is_like_hidden = has_meaning(header, "like_hidden")
        if is_like_hidden and any(has_meaning(sheet.text(row, column), "yes") for row in rows):
            location = sheet.location_at(register.header_row, column)
            context.problems.error("register-hidden-header", location, header=header)


def _check_ids(
    entries_by_row: dict[int, RegisterEntry], sheet: Sheet, context: ReaderContext
) -> None:
    """Reports any ID that two players claim, and any row that has the key of an earlier one.

    A merged duplicate keeps their rows, so that the merge can be undone. So a claim to have an ID
    does not clash with a claim that it is a duplicate.
    """
    first_row_by_claim: dict[tuple[str, str], int] = {}
    first_row_by_key: dict[object, int] = {}
    for row, entry in entries_by_row.items():
        claims = [
            ("id", player_id)
            for player_id in (entry.id, *entry.other_ids)
            if player_id not in entry.duplicates
        ]
        claims += [("duplicate", player_id) for player_id in entry.duplicates]

        clashing_rows_by_id = {}
        for role, player_id in claims:
            first_row = first_row_by_claim.setdefault((role, player_id), row)
            if entries_by_row[first_row].id != entry.id:
                clashing_rows_by_id[player_id] = first_row
        first_row = first_row_by_key.setdefault(entry.row_key, row)
        if first_row != row:
            clashing_rows_by_id[entry.id] = first_row

        for player_id, clashing_row in clashing_rows_by_id.items():
            context.problems.error(
                "register-id-twice",
                sheet.location_at(row),
                id=player_id,
                other=sheet.location_at(clashing_row).place,
            )


def parse_register_cells(
    cells: Mapping[str, Any], vocabulary: Vocabulary
) -> tuple[dict[str, Any], dict[str, str]]:
    """Returns the values of a row's readable cells, and what was expected of the others, by field.

    What was expected is a key under [expected] in the language files.
    """
    parsers_by_field = _make_field_parsers(vocabulary)
    values: dict[str, Any] = {}
    expected_by_field = {}
    for field, cell in cells.items():
        if cell == "" and field != "id":
            values[field] = getattr(RegisterEntry, field)  # The default is the blank.
        elif field in FIELDS_ALLOWING_UNKNOWN and vocabulary.has_meaning(str(cell), "unknown"):
            values[field] = CLEARED_VALUES[field]
        else:
            unescaped_cell = unescape_formula(cell) if isinstance(cell, str) else cell
            try:
                values[field] = parsers_by_field[field](unescaped_cell)
            except UnreadableCell as fault:
                expected_by_field[field] = fault.expected
    return values, expected_by_field


@cache
def _make_field_parsers(vocabulary: Vocabulary) -> dict[str, Callable[[Any], Any]]:
    """Returns each field's parser. They refuse some cells that a list's parsers let pass."""
    parsers = CellParsers(vocabulary)

    def parse_birth_year(cell: Any) -> int:
        year = parsers.parse_typed_birth_year(cell)
        if year == IMPOSSIBLE_YEAR or year > date.today().year:
            raise UnreadableCell("birth_year")
        return year

    def parse_sex(cell: Any) -> str:
        sex = parsers.parse_sex(cell)
        if cell_text(cell) and not sex:
            raise UnreadableCell("sex")
        return sex

    def parse_title(cell: Any) -> str:
        title = parsers.parse_title(cell)
        if title not in ("", CLEARED) and not vocabulary.has_meaning(title, "titles"):
            raise UnreadableCell("title")
        return title

    def parse_federation(cell: Any) -> str:
        federation = parsers.parse_federation(cell)
        if federation and not re.fullmatch(r"[A-Z]{3}", federation):
            raise UnreadableCell("federation")
        return federation

    def parse_member(cell: Any) -> str:
        if not cell_text(cell):
            return ""
        if vocabulary.has_meaning(cell_text(cell), "member"):
            return MEMBER
        if vocabulary.has_meaning(cell_text(cell), "not_member"):
            return NOT_MEMBER
        return MEMBER if parsers.parse_flag(cell) else NOT_MEMBER

    return {
        "id": _parse_required_id,
        "name": parse_text,
        "birth_year": parse_birth_year,
        "sex": parse_sex,
        "title": parse_title,
        "federation": parse_federation,
        "club": parse_text,
        "region": parse_text,
        "fide_id": parse_player_id,
        "national_id": parse_player_id,
        "aliases": lambda cell: _parse_items(cell, str.strip),
        "hidden": lambda cell: bool(parsers.parse_flag(cell)),
        "duplicates": lambda cell: _parse_items(cell, parse_player_id),
        "member": parse_member,
        "since": lambda cell: Month(parsers.parse_month(cell)) or None,
    }


def _parse_required_id(cell: Any) -> str:
    player_id = parse_player_id(cell)
    if not player_id:
        raise UnreadableCell("list_id")
    return player_id


def _parse_items(cell: Any, parse_item: Callable[[str], str]) -> tuple[str, ...]:
    """Returns the items that a cell separates by semicolons, without any blank ones."""
    items = map(parse_item, parse_text(cell).split(";"))
    return tuple(item for item in items if item)
