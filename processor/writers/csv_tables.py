"""Writes tables as UTF-8 CSV, with a byte-order mark so that Excel shows Turkish letters."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from processor.model.report.fields import ColumnKind, ReportColumn, ReportTable
from processor.text.csv_text import escape_formula
from processor.text.figures import format_plain_number
from processor.writers.atomic import sync_to_disk
from processor.writers.cells import (
    Renderer,
    RowDelimiters,
    pack_plain_texts,
    pack_texts,
    render_each,
    write_rows,
)

_DELIMITERS = RowDelimiters(between_cells=",", after_row="\r\n")
# Most values in these columns have a comma or a space.
_ALWAYS_QUOTED_COLUMNS = ("name", "opponent_name", "event", "message")
_CHARACTERS_TO_QUOTE = '",;\r\t'
# This matches the start of a line that a spreadsheet might take for a formula.
_FORMULA_START = re.compile(r"\n['=+\-@\t\r]")


def _render_texts(texts: list[str], always_quoted: bool) -> bytes:
    quote = '"' if always_quoted else ""
    special_characters = '"' if always_quoted else _CHARACTERS_TO_QUOTE

    def needs_escaping(lines: str) -> bool:
        has_special_character = any(character in lines for character in special_characters)
        return has_special_character or bool(_FORMULA_START.search(lines))

    def render_text(text: str) -> str:
        if always_quoted or "\n" in text or needs_escaping(f"\n{text}"):
            return '"' + escape_formula(text).replace('"', '""') + '"'
        return text

    packed = pack_plain_texts(texts, prefix=quote, suffix=quote, needs_escaping=needs_escaping)
    return packed or pack_texts(map(render_text, texts))


class _Renderers:
    """Chooses each column's renderer.

    Those for text are shared, so that the players' names are rendered once for all the tables.
    """

    def __init__(self) -> None:
        self._quoted_text = Renderer(partial(_render_texts, always_quoted=True))
        self._plain_text = Renderer(partial(_render_texts, always_quoted=False))

    def for_column(self, column: ReportColumn) -> Renderer:
        if column.is_numeric:
            return Renderer(render_each(lambda number: format_plain_number(number, column.kind)))
        if column.kind is ColumnKind.FLAG:
            return Renderer(render_each(lambda flag: "true" if flag else "false"))
        if column.kind is ColumnKind.DATE:
            return Renderer(render_each(lambda day: day.isoformat() if day else ""))
        return self._quoted_text if column.name in _ALWAYS_QUOTED_COLUMNS else self._plain_text


def write_table(table: ReportTable, path: Path, only_columns: Sequence[ReportColumn] = ()) -> None:
    _write_csv(table, path, only_columns or table.report_columns(), _Renderers())


def write_tables(tables: Sequence[ReportTable], folder: Path) -> None:
    renderers = _Renderers()
    remaining_tables = iter(tables)

    def write_remaining_tables() -> None:
        for table in remaining_tables:
            partial_path = folder / f"{table.file_stem}.partial"
            _write_csv(table, partial_path, table.report_columns(), renderers)
            sync_to_disk(partial_path)

    # Most of the time goes to numpy and to the disk, which both let another thread run.
    with ThreadPoolExecutor(1) as thread:
        other_share = thread.submit(write_remaining_tables)
        write_remaining_tables()
        other_share.result()
    # Only now may they look like tables, even in a hidden folder that a killed run leaves behind.
    for table in tables:
        (folder / f"{table.file_stem}.partial").rename(folder / f"{table.file_stem}.csv")


def _write_csv(
    table: ReportTable, path: Path, columns: Sequence[ReportColumn], renderers: _Renderers
) -> None:
    header = ",".join(column.name for column in columns)
    with path.open("wb") as file:
        file.write(header.encode("utf-8-sig") + b"\r\n")
        if len(table):
            rendered_columns = [
                renderers.for_column(column).render_column(table, column) for column in columns
            ]
            write_rows(file, rendered_columns, _DELIMITERS)
