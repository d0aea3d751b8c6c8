"""Finds the tables on a sheet, and has a reader claim each."""

import re
from collections.abc import Sequence
from itertools import pairwise

from processor.loaders.cells.values import CellParsers, UnreadableCell, parse_half_points
from processor.loaders.containers.grid import Sheet
from processor.loaders.context import ReaderContext
from processor.loaders.reader import ClaimedPart, Reader
from processor.loaders.tables.details import is_footer, read_event_details
from processor.loaders.tables.section import (
    ID_FIELDS,
    NAME_FIELDS,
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

# Every row this near the top is tried as a header; further down, only those that repeat a word of one.
_SEARCHED_ROWS = 3000
_HEADS = {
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
_DATA = re.compile(r"(?!19|20)\d{4}|\d{5,}|(1|0|1/2|½) ?- ?(1|0|1/2|½)")
_MOST_POINTS = 200  # half points; a "Puan" column with larger numbers holds ratings


def _header_fields(sheet: Sheet, row: int, vocabulary: Vocabulary) -> list[str] | None:
    fields = [vocabulary.field_for_header(cell) for cell in sheet.rows[row]]
    known = set(fields) - {""}
    # A player may be called "White" or "Player"; no header has a rating or a result beside it.
    if not known & _HEADS or (
        "board" not in known and any(_DATA.fullmatch(words) for _, words in sheet.filled_cells(row))
    ):
        return None
    sides = sum(any(name.startswith(side) for name in known) for side in SIDES)
    if (
        sides == 2
        or (sides and "result" in known)
        or ("board" in known and fields.count("rating") == 2)
    ):
        return (
            fields
            if len(known) > 2
            or "board" in known
            or "result" in known
            or len(sheet.filled_cells(row)) > 2
            else None
        )
    if (known & (NAME_FIELDS | ID_FIELDS | {"team"}) and len(known) > 1) or "decision" in known:
        return fields
    rounds = sum(1 for _, words in sheet.filled_cells(row) if vocabulary.round_number(words))
    return fields if known & NAME_FIELDS and rounds > 1 else None


def _headers(sheet: Sheet, vocabulary: Vocabulary) -> dict[int, list[str]]:
    tried = range(min(len(sheet.rows), _SEARCHED_ROWS))
    found = {row: fields for row in tried if (fields := _header_fields(sheet, row, vocabulary))}
    if found and len(sheet.rows) > _SEARCHED_ROWS:
        fields = found[max(found)]
        key = next(
            fields.index(name)
            for name in ("result", "rating", *RATING_TYPES, "name", *fields)
            if name in fields
        )
        rest = list(range(_SEARCHED_ROWS, len(sheet.rows)))
        codes, cells = factorize(sheet.column_cells(rest, key))
        for code in [code for code, cell in enumerate(cells) if vocabulary.field_for_header(cell)]:
            rows = (rest[at] for at in (codes == code).nonzero()[0])
            found |= {
                row: other for row in rows if (other := _header_fields(sheet, row, vocabulary))
            }
    return dict(sorted(found.items()))


def find_tables(
    sheet: Sheet, readers: Sequence[Reader[Section]], context: ReaderContext
) -> list[ClaimedPart]:
    vocabulary, headers = context.vocabulary, _headers(sheet, context.vocabulary)
    sections: list[Section] = []
    parts: list[ClaimedPart] = []
    top = 0
    for header, following in pairwise([*headers, len(sheet.rows)]):
        end = following
        while end > header + 1 and is_note_row(sheet, end - 1, vocabulary):
            end -= 1
        # The notes between two tables belong to the second, but for the first one's footer.
        footers = [
            row + 1
            for row in range(end, following)
            if any(is_footer(w) for _, w in sheet.filled_cells(row))
        ]
        bottom = following if following == len(sheet.rows) else max(footers, default=end)
        details = read_event_details(sheet, range(top, header), range(end, bottom), context)
        section = Section(sheet, header, headers[header], range(header + 1, end), details)
        _choose_ratings(section, context)
        _settle_by_cells(section, vocabulary)
        reader = next(reader for reader in readers if reader.claims(section, context))
        if reader.LAYOUT.reads_trailing_lines:
            section.rows = range(header + 1, bottom)
        bare = not any(sheet.filled_cells(row) for row in range(top, header))
        top = bottom
        if (
            sections
            and bare
            and parts[-1].layout.repeats_header
            and _continues(sections[-1], section)
        ):
            sections[-1].rows = range(sections[-1].rows.start, end)
            sections[-1].details.references |= details.references
            continue
        if sections and details.is_bare:
            _inherit(section, sections, context)
        sections.append(section)
        parts.append(ClaimedPart(reader, section))
    return parts


def _continues(above: Section, section: Section) -> bool:
    """The same header again, and the numbering goes on."""
    number = section.find_column("rank", "number", "start_number")
    same = section.sheet.rows[above.header_row] == section.sheet.rows[section.header_row]
    return same and number is not None and section.sample_cells(number)[:1] != ["1"]


def _inherit(section: Section, earlier: list[Section], context: ReaderContext) -> None:
    own = section.details
    source = (
        earlier[-1]
        if not own.titles
        else next((s for s in earlier[::-1] if s.details.has_chess_results_banner), earlier[0])
    )
    section.details = own.inherit_from(source.details)
    if own.titles and (source.details.start or source.details.time_control or source.details.type):
        context.problems.warn(
            "details-inherited",
            section.sheet.location_at(section.header_row),
            name=section.details.titles[0],
        )


def _choose_ratings(section: Section, context: ReaderContext) -> None:
    counting, other = "fide_rating", "national_rating"
    if context.uses_national_ratings:
        counting, other = other, counting
    section.fields = [
        name.replace(counting, PREFERRED_RATING).replace(other, OTHER_RATING)
        for name in section.fields
    ]


def _settle_by_cells(section: Section, vocabulary: Vocabulary) -> None:
    """Headers that mean two things are told by what stands under them."""
    fields, values = section.fields, CellParsers(vocabulary)
    for column, name in enumerate(fields):
        cells = section.sample_cells(column) if name in ("", "points", "round") else []
        header = section.sheet.text(section.header_row, column)
        if name == "points" and any(map(_too_many_points, cells)):
            fields[column] = "rating"
        elif name == "round" and cells and all(map(vocabulary.rating_type, cells)):
            fields[column] = "type"
        elif name == "rank" and "rapid_games" in fields[column - 1 : column]:
            fields[column] = "rapid_k"  # FIDE's "Rk"
        elif not header and cells and all(vocabulary.has_meaning(cell, "titles") for cell in cells):
            fields[column] = "title"
        elif (
            not name
            and re.fullmatch(r"[A-Za-z]{3}\d\d", header)
            and not RATING_FIELDS & set(fields)
        ):
            try:
                values.parse_month(header)
            except UnreadableCell:
                continue
            fields[column], section.details.period = "rating", header  # FIDE's "MAR26"


def _too_many_points(cell: str) -> bool:
    points = parse_half_points(cell)
    return cell.isdigit() and cell != "0" and (not points or points > _MOST_POINTS)
