"""Keeps users' text from running as a formula when a CSV file is opened in a spreadsheet, and undoes it exactly."""

import csv
import io
import re
from collections.abc import Iterable

_RISKY = re.compile(r"'*[=+\-@\t\r]")


def escape_formula(value: str) -> str:
    return f"'{value}" if _RISKY.match(value) else value


def unescape_formula(value: str) -> str:
    return value[1:] if value[:1] == "'" and _RISKY.match(value) else value


def csv_bytes(rows: Iterable[Iterable[str]], separator: str = ",") -> bytes:
    """A small table, as UTF-8 that Excel opens rightly."""
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=separator).writerows(map(escape_formula, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")
