"""Finds the key that a report workbook carries."""

from processor.loaders.containers.grid import Sheet
from processor.model.report.key import KEY_HEADERS, KEY_SHEET, KeyEntry


def read_key_entries(sheet: Sheet) -> list[KeyEntry] | None:
    """Returns the codes and their words, or None if the sheet is not a report's key.

    Sorting may have moved the header, and the officer may have added columns.
    """
    if sheet.name != KEY_SHEET:
        return None
    for header_row, cells in enumerate(sheet.rows):
        if all(name in cells for name in KEY_HEADERS):
            code_column, words_column = map(cells.index, KEY_HEADERS)
            rows = [row for row in range(len(sheet.rows)) if row != header_row]
            return [(sheet.text(row, code_column), sheet.text(row, words_column)) for row in rows]
    return None
