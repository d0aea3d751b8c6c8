"""Finds the tables on a sheet, and has a reader claim each."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from processor.loaders.cells.values import CellParsers, UnreadableCell, parse_half_points
from processor.loaders.containers.grid import Sheet
from processor.loaders.context import ReaderContext
from processor.loaders.reader import ClaimedPart, Reader
from processor.loaders.tables.details import EventDetails, is_footer, read_event_details
from processor.loaders.tables.section import (
    ID_FIELDS,
    NAME_FIELDS,
    NO_HEADER_ROW,
    OTHER_RATING,
    PREFERRED_RATING,
    RATING_FIELDS,
    SIDES,
    Section,
    is_note_row,
)
from processor.model.arrays import factorize
from processor.model.codes import RATING_TYPES
from processor.text.vocabulary import Vocabulary

# Every row this near the top is tried as a header. Further down, a row is tried only if it has a
# header's word in the same column as the last header had.
FULLY_SEARCHED_ROWS = 3000
# Every header has at least one of these.
_KEY_FIELDS = {
    *NAME_FIELDS,
    *ID_FIELDS,
    "team",
    "decision",
    "result",
    "board",
    "white",
    "black",
    "white_id",
    "black_id",
}
# This matches a rating that could not be a year, an ID, or a result.
_DATA_CELL = re.compile(r"(?!19|20)\d{4}|\d{5,}|(1|0|1/2|½) ?- ?(1|0|1/2|½)")
_AGE_GROUP = re.compile(r"[^\W\d]{1,2}-?\d\d?")  # This matches U10, G08 and S65.
_MAX_HALF_POINTS = 200  # A "Puan" column with larger numbers holds ratings.


class TaughtTable(NamedTuple):
    """What a lesson supplies in place of what the finder would have found."""

    first_row: int
    headers: list[str]
    fields: list[str]  # A blank one is left to the header.
    readers: Sequence[Reader[Section]]  # The last has the table if no other claims it.

    def choose_reader(self, section: Section, context: ReaderContext) -> Reader[Section]:
        claimants = (reader for reader in self.readers if reader.claims(section, context))
        return next(claimants, self.readers[-1])


def find_tables(
    sheet: Sheet,
    readers: Sequence[Reader[Section]],
    context: ReaderContext,
    taught_by_header_row: Mapping[int, TaughtTable] | None = None,
) -> list[ClaimedPart]:
    """Splits a sheet at its headers, and gives each table to the first reader that claims it."""
    vocabulary = context.vocabulary
    taught_by_header_row = taught_by_header_row or {}
    if bare_table := taught_by_header_row.get(NO_HEADER_ROW):
        return [_claim_table_without_header(sheet, bare_table, context)]
    fields_by_header_row = find_headers(sheet, vocabulary)
    for row in taught_by_header_row:
        fields_by_header_row[row] = list(map(vocabulary.field_for_header, sheet.rows[row]))
    header_rows = sorted(fields_by_header_row)
    sections: list[Section] = []
    parts: list[ClaimedPart] = []
    notes_start = 0
    for header_row, next_header_row in pairwise([*header_rows, len(sheet.rows)]):
        table_end = _find_table_end(sheet, header_row, next_header_row, vocabulary)
        notes_end = _find_notes_end(sheet, table_end, next_header_row)
        rows_above = range(notes_start, header_row)
        rows_below = range(table_end, notes_end)
        notes_start = notes_end

        details = read_event_details(sheet, rows_above, rows_below, context)
        fields = fields_by_header_row[header_row]
        section = Section(sheet, header_row, fields, range(header_row + 1, table_end), details)
        _rename_rating_fields(section, context)
        _settle_ambiguous_fields(section, vocabulary)
        if taught := taught_by_header_row.get(header_row):
            field_pairs = zip(taught.fields, section.fields, strict=True)
            section.fields = [taught_field or field for taught_field, field in field_pairs]
            reader = taught.choose_reader(section, context)
        else:
            reader = next(reader for reader in readers if reader.claims(section, context))
        if reader.LAYOUT.reads_trailing_lines:
            section.rows = range(header_row + 1, notes_end)

        has_notes_above = any(sheet.filled_cells(row) for row in rows_above)
        may_be_page_break = parts and parts[-1].layout.repeats_header and not has_notes_above
        if may_be_page_break and _is_continuation(section, sections[-1]):
            previous_section = sections[-1]
            previous_section.rows = range(previous_section.rows.start, table_end)
            previous_section.details.references |= details.references
            continue
        if sections and details.is_bare:
            _inherit_details(section, sections, context)
        sections.append(section)
        parts.append(ClaimedPart(reader, section))
    return parts


def _claim_table_without_header(
    sheet: Sheet, taught: TaughtTable, context: ReaderContext
) -> ClaimedPart:
    sheet_end = len(sheet.rows)
    table_end = _find_table_end(sheet, taught.first_row - 1, sheet_end, context.vocabulary)
    rows_below = range(table_end, sheet_end)
    details = read_event_details(sheet, range(taught.first_row), rows_below, context)
    headed_sheet = replace(sheet, rows=[*sheet.rows, taught.headers])
    rows = range(taught.first_row, table_end)
    section = Section(headed_sheet, NO_HEADER_ROW, list(taught.fields), rows, details)
    reader = taught.choose_reader(section, context)
    if reader.LAYOUT.reads_trailing_lines:
        section.rows = range(taught.first_row, sheet_end)
    return ClaimedPart(reader, section)


def find_headers(sheet: Sheet, vocabulary: Vocabulary) -> dict[int, list[str]]:
    """Returns the fields of each header by its row, from the top down."""
    top_rows = range(min(len(sheet.rows), FULLY_SEARCHED_ROWS))
    fields_by_row = _headers_among(sheet, top_rows, vocabulary)
    if fields_by_row and len(sheet.rows) > FULLY_SEARCHED_ROWS:
        last_fields = fields_by_row[max(fields_by_row)]
        candidate_rows = _find_lower_candidates(sheet, last_fields, vocabulary)
        fields_by_row |= _headers_among(sheet, candidate_rows, vocabulary)
    return dict(sorted(fields_by_row.items()))


def _find_lower_candidates(sheet: Sheet, fields: list[str], vocabulary: Vocabulary) -> list[int]:
    """Returns the lower rows that have a header's word in one column of the last header.

    It prefers a column with few distinct cells, since each of them has to be looked up.
    """
    preferred_fields = ("result", "rating", *RATING_TYPES, "name", *fields)
    column = next(fields.index(field) for field in preferred_fields if field in fields)
    lower_rows = list(range(FULLY_SEARCHED_ROWS, len(sheet.rows)))
    codes, distinct_cells = factorize(sheet.column_cells(lower_rows, column))
    candidate_rows: list[int] = []
    for code, cell in enumerate(distinct_cells):
        if vocabulary.field_for_header(cell):
            candidate_rows += [lower_rows[index] for index in np.flatnonzero(codes == code)]
    return candidate_rows


def _headers_among(
    sheet: Sheet, rows: Iterable[int], vocabulary: Vocabulary
) -> dict[int, list[str]]:
    fields_by_row = {}
    for row in rows:
        fields = [vocabulary.field_for_header(cell) for cell in sheet.rows[row]]
        if _is_header(sheet, row, fields, vocabulary):
            fields_by_row[row] = fields
    return fields_by_row


def _is_header(sheet: Sheet, row: int, fields: list[str], vocabulary: Vocabulary) -> bool:
    """Says whether a row is a header, given the field that each of its cells would name."""
    known_fields = set(fields) - {""}
    if known_fields.isdisjoint(_KEY_FIELDS):
        return False
    texts = [text for _, text in sheet.filled_cells(row)]
    has_board = "board" in known_fields
    has_result = "result" in known_fields
    # A player may be called "White" or "Player", but no header has a rating or a result beside it.
    if not has_board and any(map(_DATA_CELL.fullmatch, texts)):
        return False

    sides = [side for side in SIDES if any(field.startswith(side) for field in known_fields)]
    has_two_ratings = fields.count("rating") == 2
    if len(sides) == 2 or (sides and has_result) or (has_board and has_two_ratings):
        # It looks like a table of games, but "White" and "Black" alone are not enough.
        return has_board or has_result or len(known_fields) > 2 or len(texts) > 2
    if "decision" in known_fields:
        return True
    if known_fields & (NAME_FIELDS | ID_FIELDS | {"team"}) and len(known_fields) > 1:
        return True
    round_headers = [text for text in texts if vocabulary.round_number(text)]
    return bool(known_fields & NAME_FIELDS) and len(round_headers) > 1


def _find_table_end(
    sheet: Sheet, header_row: int, next_header_row: int, vocabulary: Vocabulary
) -> int:
    """Returns the row after the table's last, leaving out the notes under it."""
    end = next_header_row
    while end > header_row + 1 and is_note_row(sheet, end - 1, vocabulary):
        end -= 1
    return end


def _find_notes_end(sheet: Sheet, table_end: int, next_header_row: int) -> int:
    """Returns the row after the last note that belongs to the table above it.

    The notes between two tables belong to the second, except for the first one's footer.
    """
    if next_header_row == len(sheet.rows):
        return next_header_row
    for row in reversed(range(table_end, next_header_row)):
        if any(is_footer(text) for _, text in sheet.filled_cells(row)):
            return row + 1
    return table_end


def _is_continuation(section: Section, previous_section: Section) -> bool:
    """Says whether the section has the same header again, and its numbering goes on."""
    rows = section.sheet.rows
    if rows[previous_section.header_row] != rows[section.header_row]:
        return False
    number_column = section.find_column("rank", "number", "start_number")
    return number_column is not None and section.sample_cells(number_column)[:1] != ["1"]


def _inherit_details(
    section: Section, earlier_sections: list[Section], context: ReaderContext
) -> None:
    """Gives a section that says little of its event the details of an earlier one."""
    has_title = bool(section.details.titles)
    parent = _find_parent_details(earlier_sections) if has_title else earlier_sections[-1].details
    section.details = section.details.inherit_from(parent)
    if has_title and (parent.start or parent.time_control or parent.type):
        location = section.sheet.location_at(section.header_row)
        context.problems.warn("details-inherited", location, name=section.details.titles[0])


def _find_parent_details(sections: list[Section]) -> EventDetails:
    """Returns the details of the last section under a Chess-Results banner, or of the first."""
    for section in reversed(sections):
        if section.details.has_chess_results_banner:
            return section.details
    return sections[0].details


def _rename_rating_fields(section: Section, context: ReaderContext) -> None:
    """Renames the fields of FIDE's and national ratings, by which of the two count."""
    preferred_field = "national_rating" if context.uses_national_ratings else "fide_rating"
    other_field = "fide_rating" if context.uses_national_ratings else "national_rating"
    section.fields = [
        field.replace(preferred_field, PREFERRED_RATING).replace(other_field, OTHER_RATING)
        for field in section.fields
    ]


def _settle_ambiguous_fields(section: Section, vocabulary: Vocabulary) -> None:
    """Tells what a header with two meanings, or none, means here, mostly by the cells under it."""
    fields = section.fields
    for column, field in enumerate(fields):
        cells = section.sample_cells(column) if field in ("", "points", "round", "type") else []
        header = section.header_text(column)
        if field == "points" and any(map(_is_too_large_for_points, cells)):
            fields[column] = "rating"
        elif field == "round" and cells and all(map(vocabulary.rating_type, cells)):
            fields[column] = "type"
        elif field == "type" and cells and all(map(_AGE_GROUP.fullmatch, cells)):
            fields[column] = ""  # Swiss-Manager heads the age groups "Typ", in Turkish "Tip".
        elif field == "rank" and column > 0 and fields[column - 1] == "rapid_games":
            fields[column] = "rapid_k"  # FIDE heads it "Rk".
        elif not header and cells and all(vocabulary.has_meaning(cell, "titles") for cell in cells):
            fields[column] = "title"
        elif not field and _is_list_month(header, vocabulary) and RATING_FIELDS.isdisjoint(fields):
            fields[column] = "rating"
            section.details.period = header


def _is_list_month(header: str, vocabulary: Vocabulary) -> bool:
    """Says whether the header is a month such as "MAR26", with which FIDE heads its ratings."""
    if not re.fullmatch(r"[A-Za-z]{3}\d\d", header):
        return False
    try:
        CellParsers(vocabulary).parse_month(header)
    except UnreadableCell:
        return False
    return True


def _is_too_large_for_points(cell: str) -> bool:
    if not cell.isdigit() or cell == "0":
        return False
    half_points = parse_half_points(cell)
    return not half_points or half_points > _MAX_HALF_POINTS
