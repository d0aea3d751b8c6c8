"""Tables as UTF-8 CSV, with a byte-order mark so that Excel shows Turkish letters."""

import re
from pathlib import Path

import pandas as pd

from processor.csv_text import guarded
from processor.layouts import TABLES, Column
from processor.writers.cells import Render, number_text, rendered_rows

_TELLING_COLUMNS = 14
_needs_care = re.compile(r"""^['=+\-@\t ]|[",;\r\n\t]""").search


def _text(value: str) -> str:
    return '"' + guarded(value).replace('"', '""') + '"' if _needs_care(value) else value


def _render(column: Column) -> Render:
    if column.numeric:
        return lambda value: number_text(value, column.kind)
    if column.kind == "flag":
        return lambda value: "true" if value else "false"
    return (lambda day: day.isoformat() if day else "") if column.kind == "date" else _text


def write_table(name: str, rows: pd.DataFrame, path: Path) -> None:
    columns = list(TABLES[name].values())
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        file.write(",".join(TABLES[name]) + "\r\n")
        for lines in rendered_rows(rows, columns, list(map(_render, columns)), ","):
            file.write("\r\n".join(lines) + "\r\n")


def write_tables(tables: dict[str, pd.DataFrame], folder: Path) -> None:
    for name, rows in tables.items():
        write_table(name, rows, folder / f"{name}.csv")


def is_ours(path: Path, table: str = "") -> bool:
    """Whether a file is a table that we wrote, in this release or an earlier one, and so may be replaced."""
    columns = list(TABLES.get(table or path.stem, ()))
    if path.suffix != ".csv" or not columns or not path.is_file():
        return False
    with path.open("rb") as file:
        header = re.findall(r"\w+", file.readline(1000).decode("utf-8-sig", "replace"))
    return len(header) >= min(len(columns), _TELLING_COLUMNS) and header == columns[: len(header)]
