"""Tables as UTF-8 CSV, with a byte-order mark so that Excel shows Turkish letters."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from processor.model.report.fields import ColumnKind, ReportColumn, ReportTable
from processor.text.csv_text import escape_formula
from processor.text.figures import format_plain_number
from processor.writers.atomic import sync_to_disk
from processor.writers.cells import (
    Renderer,
    RenderFunction,
    RowDelimiters,
    pack_plain_texts,
    pack_texts,
    render_each,
    write_rows,
)

_QUOTED = (
    "name",
    "opponent_name",
    "event",
    "message",
)  # always, since most have a comma or a space
_RISKY_START = re.compile(r"\n['=+\-@\t\r]")


def _texts(values: list[str], always_quoted: bool) -> bytes:
    signs, mark = ('"', '"') if always_quoted else ('",;\r\t', "")

    def needs_care(lines: str) -> bool:
        return any(sign in lines for sign in signs) or bool(_RISKY_START.search(lines))

    def one(value: str) -> str:
        careful = always_quoted or "\n" in value or needs_care(f"\n{value}")
        return '"' + escape_formula(value).replace('"', '""') + '"' if careful else value

    return pack_plain_texts(values, mark, mark, needs_care) or pack_texts(map(one, values))


class _Renderers:
    """Those of text are shared, so that the players' names are rendered once for all the tables."""

    def __init__(self) -> None:
        self._of_text = {own: Renderer(partial(_texts, always_quoted=own)) for own in (True, False)}

    def of(self, column: ReportColumn) -> Renderer:
        render = _render(column)
        return Renderer(render) if render else self._of_text[column.name in _QUOTED]


def _render(column: ReportColumn) -> RenderFunction | None:
    if column.is_numeric:
        return render_each(lambda value: format_plain_number(value, column.kind))
    if column.kind is ColumnKind.FLAG:
        return render_each(lambda value: "true" if value else "false")
    if column.kind is ColumnKind.DATE:
        return render_each(lambda day: day.isoformat() if day else "")
    return None


def write_table(table: ReportTable, path: Path, only: Sequence[ReportColumn] = ()) -> None:
    _write(table, path, only or table.report_columns(), _Renderers())


def _write(
    table: ReportTable, path: Path, shown: Sequence[ReportColumn], renderers: _Renderers
) -> None:
    with path.open("wb") as file:
        file.write(",".join(column.name for column in shown).encode("utf-8-sig") + b"\r\n")
        if len(table):
            write_rows(
                file,
                [renderers.of(own).render_column(table, own) for own in shown],
                RowDelimiters("", ",", "\r\n"),
            )


def write_tables(tables: Sequence[ReportTable], folder: Path) -> None:
    renderers = _Renderers()
    for table in tables:
        partial_path = folder / f"{table.file_stem}.partial"
        _write(table, partial_path, table.report_columns(), renderers)
        sync_to_disk(partial_path)
    # Only now may they look like tables, even in a hidden folder that a killed run leaves behind.
    for table in tables:
        (folder / f"{table.file_stem}.partial").rename(folder / f"{table.file_stem}.csv")
