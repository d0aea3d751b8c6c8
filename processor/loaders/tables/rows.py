"""Finds the data rows of a table that has one record in each row."""

import numpy as np

from processor.loaders.containers.grid import MAX_QUOTED_LENGTH, cell_text
from processor.loaders.context import ReaderContext
from processor.loaders.tables.details import is_boilerplate
from processor.loaders.tables.section import MAX_NOTE_CELLS, Section, is_note_row
from processor.model.problems import refusal

_TOTALS_ROWS = 3  # A row of totals is looked for among this many at the end.


def split_data_and_notes(
    section: Section, key_columns: list[int], context: ReaderContext
) -> tuple[list[int], list[int]]:
    """Returns the rows that hold records, and those that hold a line of text or totals.

    Only the last rows, and those with a blank in one of the key columns, need a closer look.
    """
    sheet = section.sheet
    vocabulary = context.vocabulary
    rows = list(section.rows)
    is_doubtful = np.zeros(len(rows), bool)
    for column in key_columns:
        cells = sheet.column_cells(rows, column)
        if blanks := set(filter(_is_blank, set(cells))):
            is_doubtful |= np.fromiter(map(blanks.__contains__, cells), bool, len(cells))
    is_doubtful[-_TOTALS_ROWS:] = True

    skipped_rows = set()
    note_rows = []
    for index in np.flatnonzero(is_doubtful).tolist():
        row = rows[index]
        cells = sheet.rows[row]
        is_well_filled = len(cells) - cells.count("") > MAX_NOTE_CELLS
        is_above_totals = index < len(rows) - _TOTALS_ROWS
        if is_well_filled and is_above_totals and any(sheet.text(row, key) for key in key_columns):
            continue
        filled_cells = sheet.filled_cells(row)
        if not filled_cells:
            skipped_rows.add(row)
            continue
        _, first_text = filled_cells[0]
        if is_note_row(sheet, row, vocabulary) or vocabulary.has_meaning(first_text, "totals"):
            skipped_rows.add(row)
            note_rows.append(row)

    data_rows = [row for row in rows if row not in skipped_rows] if skipped_rows else rows
    if sheet.is_delimited:
        _report_extra_cells(section, data_rows, context)
    return data_rows, note_rows


def _is_blank(cell: object) -> bool:
    return not isinstance(cell, float) and not cell_text(cell)


def _report_extra_cells(section: Section, rows: list[int], context: ReaderContext) -> None:
    """Reports rows that outrun the header, as when a name in a text file has an unquoted comma."""
    sheet = section.sheet
    width = len(section.fields)
    for row in sheet.rows_wider_than(width, rows):
        if any(map(cell_text, sheet.rows[row][width:])):
            context.problems.error("extra-cells", sheet.location_at(row, width))


def warn_of_skipped_rows(section: Section, note_rows: list[int], context: ReaderContext) -> None:
    """Warns of each line of text in a table, unless it is one that programs always write."""
    for row in note_rows:
        column, line = section.sheet.filled_cells(row)[0]
        if not is_boilerplate(line, context.vocabulary):
            location = section.sheet.location_at(row, column)
            context.problems.warn("row-passed-over", location, value=line[:MAX_QUOTED_LENGTH])


def refuse_duplicate_columns(section: Section, fields: list[str], unique_fields: set[str]) -> None:
    """Refuses two columns with one meaning, since taking either would be a guess."""
    for column, field in enumerate(fields):
        if field in unique_fields and field in fields[:column]:
            raise refusal(
                "column-twice",
                section.header_location(column),
                header=section.header_text(column),
                first=section.header_text(fields.index(field)),
            )
