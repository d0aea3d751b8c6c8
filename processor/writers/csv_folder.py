"""Tables as UTF-8 CSV, with a byte-order mark so that Excel shows Turkish letters."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd

from processor.csv_text import guarded
from processor.layouts import TABLES, Column
from processor.writers.atomic import flush
from processor.writers.cells import Render, each, joined, number_text, wrapped, write_rows

_TELLING_COLUMNS = 14
_QUOTED = ("name", "opponent_name", "event", "message")  # always, since most have a comma or a space
_RISKY_START = re.compile(r"\n['=+\-@\t\r]")


def _texts(values: list[str], always_quoted: bool) -> bytes:
    signs = '"' if always_quoted else '",;\r\t'
    mark = '"' * always_quoted

    def needs_care(lines: str) -> bool:
        return any(sign in lines for sign in signs) or bool(_RISKY_START.search(lines))

    def one(value: str) -> str:
        careful = always_quoted or "\n" in value or needs_care(f"\n{value}")
        return '"' + guarded(value).replace('"', '""') + '"' if careful else value

    return wrapped(values, mark, mark, needs_care) or joined(map(one, values))


def _render(column: Column) -> Render:
    if column.numeric:
        return each(lambda value: number_text(value, column.kind))
    if column.kind == "flag":
        return each(lambda value: "true" if value else "false")
    if column.kind == "date":
        return each(lambda day: day.isoformat() if day else "")
    return lambda values: _texts(values, column.name in _QUOTED)


def write_table(name: str, rows: pd.DataFrame, path: Path) -> None:
    columns = list(TABLES[name].values())
    with path.open("wb") as file:
        file.write(",".join(TABLES[name]).encode("utf-8-sig") + b"\r\n")
        write_rows(file, rows, columns, list(map(_render, columns)), ("", ",", "\r\n"))


def write_tables(tables: dict[str, pd.DataFrame], folder: Path) -> None:
    with ThreadPoolExecutor(1) as disk:  # one table goes to the disk while the next is written
        flushed = []
        for name, rows in tables.items():
            write_table(name, rows, folder / f"{name}.partial")
            flushed.append(disk.submit(flush, folder / f"{name}.partial"))
        for own in flushed:
            own.result()
    # Only now may they look like tables, even in a hidden folder that a killed run leaves behind.
    for name in tables:
        (folder / f"{name}.partial").rename(folder / f"{name}.csv")


def is_ours(path: Path, table: str = "") -> bool:
    """Whether a file is a table that we wrote, in this release or an earlier one, and so may be replaced."""
    columns = list(TABLES.get(table or path.stem, ()))
    if path.suffix != ".csv" or not columns or not path.is_file():
        return False
    with path.open("rb") as file:
        header = re.findall(r"\w+", file.readline(1000).decode("utf-8-sig", "replace"))
    return len(header) >= min(len(columns), _TELLING_COLUMNS) and header == columns[: len(header)]
