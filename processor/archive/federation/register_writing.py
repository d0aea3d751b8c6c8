"""Writes edits into the register. Any columns and rows that the officer has added stay."""

import io
import zipfile
from pathlib import Path

from processor.archive.federation.folder import REGISTER_FILES, FederationFolder
from processor.archive.federation.register import (
    FIELDS_ALLOWING_UNKNOWN,
    FORMAT_MARK,
    HEADERS_BY_FIELD,
    REGISTER_FIELDS,
    REGISTER_FORMAT,
    doubtful_code_page_file,
    find_register,
    read_entries_by_row,
)
from processor.loaders.containers.grid import cell_text
from processor.loaders.context import ReaderContext
from processor.model.federation import CLEARED_VALUES, RegisterEntry, RegisterRows, restore_zeros
from processor.model.inputs import CodePageFile
from processor.model.locations import Location
from processor.model.problems import refusal
from processor.text.csv_text import csv_bytes, unescape_formula

_UNKNOWN_WORD = "unknown"

_CellEdits = dict[tuple[int, int], str]  # The new texts, by row and column, counted from 0.


def render_register_file(
    folder: FederationFolder, entries: RegisterRows, context: ReaderContext
) -> tuple[Path, bytes]:
    """Returns the register's path, and the content that gives it exactly these entries.

    The cells of unchanged entries, and of the officer's own columns, are not touched.
    """
    register = find_register(folder, context)
    if not register:
        path = folder.path / REGISTER_FILES[0]
        if path.exists():
            raise refusal("would-overwrite", Location(str(path)))
        editor = _RegisterEditor(rows=[[]], header_row=0, column_fields=[])
        editor.replace_entries({}, entries)
        return path, _render_csv(path, editor.rows, editor.edits)

    sheet = register.sheet
    rows = [[unescape_formula(cell_text(cell)) for cell in cells] for cells in sheet.rows]
    editor = _RegisterEditor(rows, register.header_row, register.column_fields)
    editor.replace_entries(read_entries_by_row(register, context), entries)
    if sheet.name:
        return register.path, _render_workbook(register.path, sheet.name, editor.edits)
    content = _render_csv(register.path, rows, editor.edits)
    if file := doubtful_code_page_file(register, context):
        content = _in_original_code_page(content, file)
    return register.path, content


def _in_original_code_page(content: bytes, file: CodePageFile) -> bytes:
    """Gives the names their old bytes back, since Unicode would make a misreading permanent."""
    try:
        return content.decode("utf-8-sig").encode(file.code_page)
    except UnicodeError as error:
        names = file.samples_in(file.code_page)
        raise refusal("register-code-page", Location(file.name), names=names) from error


class _RegisterEditor:
    """Works out which cells of the register must change, and collects them in `edits`."""

    def __init__(self, rows: list[list[str]], header_row: int, column_fields: list[str]) -> None:
        self.rows = rows
        self.edits: _CellEdits = {}
        columns_without_header = max(map(len, rows)) - len(column_fields)
        self._column_fields = column_fields + [""] * columns_without_header
        self._complete_header(header_row)

    def _complete_header(self, header_row: int) -> None:
        """Adds a column for each field that has none, and writes the format's mark."""
        for field in REGISTER_FIELDS:
            if field not in self._column_fields:
                new_column = len(self._column_fields)
                self.edits[header_row, new_column] = HEADERS_BY_FIELD.get(field, field)
                self._column_fields.append(field)
        headers = enumerate(self.rows[header_row])
        mark_columns = (column for column, header in headers if FORMAT_MARK.fullmatch(header))
        mark_column = next(mark_columns, len(self._column_fields))
        self.edits[header_row, mark_column] = f"(format {REGISTER_FORMAT})"

    def replace_entries(
        self, old_entries_by_row: dict[int, RegisterEntry], new_entries: RegisterRows
    ) -> None:
        """Rewrites or blanks the rows that differ, and adds the other entries at the end."""
        unplaced_by_key = {entry.row_key: entry for entry in new_entries}
        # A row whose ID has got its zeros back stays where it is, beside the officer's notes.
        new_ids = {some_id for entry in new_entries for some_id in (entry.id, *entry.duplicates)}
        old_entries = restore_zeros(tuple(old_entries_by_row.values()), new_ids)
        for (row, old_entry), whole in zip(old_entries_by_row.items(), old_entries, strict=True):
            new_entry = unplaced_by_key.pop(whole.row_key, None)
            if not new_entry and self._has_notes(row) and not old_entry.duplicates:
                # The officer's notes still need the ID of the player whom they are about.
                new_entry = RegisterEntry(old_entry.id, since=old_entry.since)
            if new_entry != old_entry:
                self._write_row(row, new_entry)
        for row, new_entry in enumerate(unplaced_by_key.values(), start=len(self.rows)):
            self._write_row(row, new_entry)

    def _has_notes(self, row: int) -> bool:
        """Says whether the row has anything in the officer's own columns."""
        cells = enumerate(self.rows[row])
        return any(
            text for column, text in cells if self._column_fields[column] not in REGISTER_FIELDS
        )

    def _write_row(self, row: int, entry: RegisterEntry | None) -> None:
        texts_by_field = format_entry(entry) if entry else dict.fromkeys(REGISTER_FIELDS, "")
        for field, text in texts_by_field.items():
            self.edits[row, self._column_fields.index(field)] = text


def format_entry(entry: RegisterEntry) -> dict[str, str]:
    """Returns the texts of an entry's cells, by field."""
    texts_by_field = {field: str(getattr(entry, field) or "") for field in REGISTER_FIELDS}
    texts_by_field["aliases"] = "; ".join(entry.aliases)
    texts_by_field["duplicates"] = "; ".join(entry.duplicates)
    texts_by_field["hidden"] = "yes" if entry.hidden else ""
    for field in FIELDS_ALLOWING_UNKNOWN:
        if getattr(entry, field) == CLEARED_VALUES[field]:
            texts_by_field[field] = _UNKNOWN_WORD
    return texts_by_field


def _render_csv(path: Path, rows: list[list[str]], edits: _CellEdits) -> bytes:
    """Returns the edited file, with the separator that it had and without blank rows."""
    texts = {
        (row, column): text for row, cells in enumerate(rows) for column, text in enumerate(cells)
    }
    texts |= edits
    height = max(row for row, _ in texts) + 1
    width = max(column for _, column in texts) + 1
    new_rows = [[texts.get((row, column), "") for column in range(width)] for row in range(height)]
    first_line = path.read_bytes().partition(b"\n")[0] if path.exists() else b""
    separator = ";" if b";" in first_line else ","
    return csv_bytes((cells for cells in new_rows if any(cells)), separator)


def _render_workbook(path: Path, sheet_name: str, edits: _CellEdits) -> bytes:
    import openpyxl  # It is slow to import.

    try:
        workbook = openpyxl.load_workbook(path)
    except (OSError, ValueError, KeyError, zipfile.BadZipFile) as error:
        raise refusal("cannot-open", Location(path.name), cause=error) from error
    for (row, column), text in edits.items():
        cell = workbook[sheet_name].cell(row + 1, column + 1)
        cell.value = text or None
        # Marked as a string, a text that begins with `=` does not become a formula.
        cell.data_type = "s" if text else "n"
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()
