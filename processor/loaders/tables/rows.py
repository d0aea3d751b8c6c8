"""The data rows of a table that has one record a row."""

import numpy as np

from processor.loaders.containers.grid import cell_text
from processor.loaders.context import ReaderContext
from processor.loaders.tables.details import is_boilerplate
from processor.loaders.tables.section import Section, is_note_row
from processor.model.arrays import map_distinct
from processor.model.problems import refusal


def split_data_and_notes(
    section: Section, keys: list[int], context: ReaderContext
) -> tuple[list[int], list[int]]:
    """Records, and lines of text. Only a row with a blank in one of the `keys` columns needs a closer look."""
    sheet, vocabulary = section.sheet, context.vocabulary
    rows = list(section.rows)
    doubtful = np.zeros(len(rows), bool)
    for column in keys:
        doubtful |= map_distinct(
            sheet.column_cells(rows, column), lambda cell: not cell_text(cell), bool
        )
    doubtful[-3:] = True  # a row of totals
    others, notes = set(), []
    for row in (rows[at] for at in np.flatnonzero(doubtful).tolist()):
        cells = sheet.rows[row]
        if (
            len(cells) - cells.count("") > 2
            and row < rows[-1] - 2
            and any(sheet.text(row, key) for key in keys)
        ):
            continue
        filled = sheet.filled_cells(row)
        if is_note_row(sheet, row, vocabulary) or any(
            vocabulary.has_meaning(words, "totals") for _, words in filled[:1]
        ):
            others.add(row)
            if filled:
                notes.append(row)
    records = [row for row in rows if row not in others] if others else rows
    if sheet.is_delimited:
        _check_width(section, records, context)
    return records, notes


def _check_width(section: Section, rows: list[int], context: ReaderContext) -> None:
    """In a text file, an unquoted comma in a name pushes the rest of its row along."""
    sheet, width = section.sheet, len(section.fields)
    for row in sheet.rows_wider_than(width, rows):
        if any(map(cell_text, sheet.rows[row][width:])):
            context.problems.error("extra-cells", sheet.location_at(row, width))


def warn_of_skipped_rows(section: Section, notes: list[int], context: ReaderContext) -> None:
    lines = [(row, section.sheet.filled_cells(row)[0]) for row in notes]
    for row, (column, line) in lines:
        if not is_boilerplate(line, context.vocabulary):
            context.problems.warn(
                "row-passed-over", section.sheet.location_at(row, column), value=line[:80]
            )


def refuse_duplicate_columns(section: Section, fields: list[str], used: set[str]) -> None:
    """Two columns with one meaning: taking either would be a guess."""
    for column, name in enumerate(fields):
        if name in used and name in fields[:column]:
            header = section.sheet.text(section.header_row, column)
            first = section.sheet.text(section.header_row, fields.index(name))
            raise refusal(
                "column-twice",
                section.sheet.location_at(section.header_row, column),
                header=header,
                first=first,
            )
