"""Writes a report's key, by which it is read back however the language files change."""

from collections.abc import Iterable, Mapping

from processor.model.report.fields import ReportTable
from processor.model.report.key import KEY_HEADERS, KEY_SHEET, LANGUAGE_ENTRY, KeyEntry
from processor.model.report.tables import ChangesTable
from processor.text.language import language_texts
from processor.writers.workbook.xlsx import WorkbookWriter, write_cell

_COLUMN_WIDTH = 45


def _collect_codes(tables: Mapping[str, ReportTable], language: str) -> set[str]:
    """Returns the codes of the sheets, headers and values, but not those of the reasons for K."""
    columns = [column for table in tables.values() for column in table.sheet_columns()]
    sections = {"role", *(column.language_section for column in columns)}
    sections.discard(ChangesTable.k_reason.language_section)
    codes = {code for code in language_texts(language) if code.partition(".")[0] in sections}
    codes.update(f"sheet.{name}" for name in ("summary", *tables))
    codes.update(f"column.{column.heading}" for column in columns)
    return codes | {"common.yes"}


def add_key_sheet(
    book: WorkbookWriter,
    tables: Mapping[str, ReportTable],
    reasons: Iterable[KeyEntry],
) -> None:
    """Adds the hidden key to the `tables`, which are given by the codes of their sheets.

    The `reasons` for K come in words already, because they quote the numbers of the rules.
    """
    say = book.say
    entries = {(code, say(code)) for code in _collect_codes(tables, say.code)}
    entries.update(reasons)
    sheet = book.add_sheet(KEY_SHEET)
    sheet.sheet_state = "hidden"
    for letter in "AB":
        sheet.column_dimensions[letter].width = _COLUMN_WIDTH
    rows = [KEY_HEADERS, (LANGUAGE_ENTRY, say.code), *sorted(entries)]
    for row, (code, words) in enumerate(rows, 1):
        write_cell(sheet, row, 1, code)
        write_cell(sheet, row, 2, words)
