"""Prepares a sheet by its lessons, so that the usual readers can read it.

They get a copy in which every cell is in its place, the result words are in a notation that they
know, and the columns that are not used show nothing.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from processor.loaders.containers.grid import Sheet, cell_text
from processor.loaders.containers.sources import Source
from processor.loaders.context import ReaderContext
from processor.loaders.events import crosstable, game_list, pairing_sheet, starting_rank
from processor.loaders.lessons.shapes import BareTable, Match, match_headers
from processor.loaders.lessons.words import (
    likeliest_notation,
    result_word,
    spell_result,
    spell_round,
)
from processor.loaders.lists import rating_list
from processor.loaders.reader import Reader
from processor.loaders.tables.finder import TaughtTable, find_headers
from processor.loaders.tables.section import NO_HEADER_ROW, Section, is_note_row
from processor.model.inputs import SourceFormat
from processor.model.lessons.lesson import (
    BLACK_SCORE,
    BY_HEADER,
    ROUND_CELL,
    ROUND_PART,
    UNUSED,
    TableKind,
    field_phrase,
    word_fact,
)
from processor.model.locations import column_letters
from processor.model.phrase import phrase
from processor.text.names.folding import name_key
from processor.text.vocabulary import Vocabulary

_READERS_BY_KIND: dict[TableKind, tuple[Reader[Section], ...]] = {
    TableKind.GAMES: (pairing_sheet, game_list),
    TableKind.CROSSTABLE: (crosstable,),
    TableKind.GRID: (crosstable,),
    # An event's numbered players do not become the federation's list by being taught.
    TableKind.LIST: (starting_rank, rating_list),
}
_READER_FIELDS = {ROUND_CELL: "round", ROUND_PART: UNUSED, BLACK_SCORE: UNUSED, BY_HEADER: ""}
# This stands for whatever was in a column that is not used. A blank would make the row of a player
# without a rating look like a line of text.
_MASK = "·"


@dataclass(frozen=True)
class TaughtSheet:
    sheet: Sheet
    tables: dict[int, TaughtTable] = field(default_factory=dict)  # The key is the header's row.


def find_matches(sheet: Sheet, context: ReaderContext) -> dict[int, Match]:
    """Returns the lesson for each header's row, or for NO_HEADER_ROW."""
    if match_by_row := match_headers(sheet, context.lessons):
        return match_by_row
    if all(lesson.has_header for lesson in context.lessons):
        return {}
    table = BareTable(sheet, context.vocabulary)
    match = table.match(context.lessons)
    # A player may be called White, so the officer's word outranks a header of our own finding.
    if match and (
        table.digest in match.lesson.seen_tables or not find_headers(sheet, context.vocabulary)
    ):
        return {NO_HEADER_ROW: match}
    return {}


def is_wanted_from_page(rows: list[list[str]], context: ReaderContext) -> bool:
    """Says whether to keep a page's table although we know none of its headers."""
    if context.keeps_every_table:
        return len(rows) > 1 and max(map(len, rows)) > 1
    sheet = Sheet(Source("", b""), "", rows, SourceFormat.PAGE)
    return bool(find_matches(sheet, context))


def apply_lessons(sheet: Sheet, context: ReaderContext) -> TaughtSheet:
    """Returns the sheet as the readers are to see it, and reports each lesson that was used."""
    match_by_row = find_matches(sheet, context)
    if not match_by_row:
        return TaughtSheet(sheet)
    rows = list(sheet.rows)
    tables = {}
    facts_by_lesson: dict[str, dict[str, str]] = {}
    for header_row, table_rows in find_table_rows(sheet, match_by_row, context.vocabulary).items():
        lesson, fields = match = match_by_row[header_row]
        headers = _headers(sheet, header_row, fields)
        if header_row != NO_HEADER_ROW:
            rows[header_row] = headers
        for row in table_rows:
            rows[row] = prepare_row(sheet, row, match, context.vocabulary)
        words = _respell_results([rows[row] for row in table_rows], match)
        used_facts = (lesson.id, *(word_fact(lesson.id, word) for word in words))
        facts = facts_by_lesson.setdefault(lesson.id, {})
        facts |= {fact: lesson.facts[fact] for fact in used_facts}
        reader_fields = [_READER_FIELDS.get(field, field) for field in fields]
        readers = _READERS_BY_KIND[lesson.kind]
        tables[header_row] = TaughtTable(table_rows.start, headers, reader_fields, readers)
    for header_row, match in match_by_row.items():
        if used := facts_by_lesson.pop(match.lesson.id, None):
            _report_lesson(sheet, header_row, match, used, context)
    return TaughtSheet(replace(sheet, rows=rows), tables)


def find_table_rows(
    sheet: Sheet, match_by_row: dict[int, Match], vocabulary: Vocabulary
) -> dict[int, range]:
    """Returns the rows under each taught header, as far as the next header of any kind."""
    end = len(sheet.rows)
    if NO_HEADER_ROW in match_by_row:
        return {NO_HEADER_ROW: range(BareTable(sheet, vocabulary).first_row, end)}
    header_rows = sorted({*match_by_row, *find_headers(sheet, vocabulary)})
    next_rows = dict(zip(header_rows, [*header_rows[1:], end], strict=True))
    return {row: range(row + 1, next_rows[row]) for row in match_by_row}


def _headers(sheet: Sheet, header_row: int, fields: list[str]) -> list[str]:
    """Returns the headers, with each round's number, and a column's letter where it has none."""
    texts = [
        "" if header_row == NO_HEADER_ROW else sheet.text(header_row, column)
        for column in range(len(fields))
    ]
    headers = [text or column_letters(column) for column, text in enumerate(texts)]
    round_columns = [column for column, field in enumerate(fields) if field == ROUND_CELL]
    positions = [str(position) for position in range(1, len(round_columns) + 1)]
    numbers = [re.sub(r"\D|[.,]0$", "", texts[column]).lstrip("0") for column in round_columns]
    # Headers such as dates have figures too, but not those from 1 to the last round.
    are_numbered = sorted(numbers) == sorted(positions)
    for column, number in zip(round_columns, numbers if are_numbered else positions, strict=True):
        headers[column] = number
    return headers


def prepare_row(sheet: Sheet, row: int, match: Match, vocabulary: Vocabulary) -> list[Any]:
    """Returns a copy of a row, with each result in one cell and the unused cells masked."""
    fields = match.fields
    cells = list(sheet.rows[row])
    filled_cells = sheet.filled_cells(row)
    if not filled_cells:
        return cells
    first_column, first_text = filled_cells[0]
    if is_note_row(sheet, row, vocabulary):
        # A title begins at the table's left. Further right, a lone cell belongs to its column.
        is_inside = any(field != UNUSED for field in fields[:first_column])
        is_remark = is_inside and fields[first_column : first_column + 1] == [UNUSED]
        return [] if is_remark and not vocabulary.parse_round_line(first_text) else cells
    cells += [""] * (len(fields) - len(cells))
    _join_results(cells, match)
    _respell_winner(cells, fields)
    is_totals = vocabulary.has_meaning(first_text, "totals")
    has_used_cell = False
    for column, _ in filled_cells:
        # A cell beyond the last column is left for the reader to report.
        if column >= len(fields) or fields[column] != UNUSED:
            has_used_cell = True
        elif not (is_totals and column == first_column):
            cells[column] = _MASK
    return cells if has_used_cell else []


def _join_results(cells: list[Any], match: Match) -> None:
    """Puts a result that is spread over several cells into the first of them."""
    fields = match.fields
    if BLACK_SCORE in fields and "result" in fields:
        column = fields.index("result")
        if black_score := cell_text(cells[fields.index(BLACK_SCORE)]):
            cells[column] = f"{cell_text(cells[column])}-{black_score}"
    if ROUND_PART not in fields:
        return
    # In a grid, a dot stands for a leg without a result.
    blank = "." if match.lesson.kind is TableKind.GRID else ""
    for column in result_columns(fields):
        end = column + 1
        while fields[end : end + 1] == [ROUND_PART]:
            end += 1
        parts = [cell_text(cell).removesuffix(".0") for cell in cells[column:end]]
        if len(parts) > 1 and any(parts):
            cells[column] = " ".join(filter(None, (part or blank for part in parts)))


def _respell_winner(cells: list[Any], fields: list[str]) -> None:
    """Turns a result that is one player's name into a win for that player."""
    if not {"result", "white", "black"} <= set(fields):
        return
    white, black, result = (
        name_key(cell_text(cells[fields.index(field)])) for field in ("white", "black", "result")
    )
    if white and black and white != black and result in (white, black):
        meaning = "white-won" if result == white else "black-won"
        cells[fields.index("result")] = spell_result(TableKind.GAMES, meaning)


def result_columns(fields: Sequence[str]) -> list[int]:
    return [column for column, field in enumerate(fields) if field in ("result", ROUND_CELL)]


def _respell_results(rows: list[list[Any]], match: Match) -> set[str]:
    """Replaces the taught words in these rows, and returns those that were there."""
    kind = match.lesson.kind
    meanings = dict(match.lesson.results)
    if not meanings:
        return set()
    columns = result_columns(match.fields)
    places = [(cells, column) for cells in rows for column in columns if column < len(cells)]
    distinct_cells = {cells[column] for cells, column in places}
    word_by_cell = {
        cell: word for cell in distinct_cells if (word := result_word(kind, cell)) in meanings
    }
    notation = likeliest_notation(distinct_cells - word_by_cell.keys())
    spellings = {
        cell: spell_round(cell, meanings[word], notation)
        if kind is TableKind.CROSSTABLE
        else spell_result(kind, meanings[word])
        for cell, word in word_by_cell.items()
    }
    for cells, column in places:
        cells[column] = spellings.get(cells[column], cells[column])
    return set(word_by_cell.values())


def _report_lesson(
    sheet: Sheet, header_row: int, match: Match, facts: dict[str, str], context: ReaderContext
) -> None:
    """Without a header, two columns of a kind may have changed places, so a new table is warned of.

    Nothing in the cells tells White's names from Black's.
    """
    lesson = match.lesson
    table = BareTable(sheet, context.vocabulary)
    location = sheet.location_at(header_row if lesson.has_header else table.first_row)
    if sheet.medium is SourceFormat.PAGE:
        location = sheet.source.location
    if lesson.has_header or table.digest in lesson.seen_tables:
        context.problems.note("read-by-lesson", location, file=lesson.taught_on, facts=facts)
        return
    columns = [
        phrase(
            "lesson.column_is",
            letter=column_letters(column),
            field=field_phrase(lesson.kind, field),
        )
        for column, field in enumerate(match.fields)
        if field != UNUSED
    ]
    context.problems.warn(
        "read-without-header", location, file=lesson.taught_on, columns=columns, facts=facts
    )
