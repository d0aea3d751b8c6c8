"""Keeps users' text from running as a formula when a CSV file is opened in a spreadsheet.

An apostrophe is put before such a text, and reading the file takes it off again.
"""

import csv
import io
import re
from collections.abc import Iterable

# A text that already has apostrophes before a formula gets one more, so that undoing it is exact.
_FORMULA_START = re.compile(r"'*[=+\-@\t\r]")


def escape_formula(value: str) -> str:
    return f"'{value}" if _FORMULA_START.match(value) else value


def unescape_formula(value: str) -> str:
    is_escaped = value.startswith("'") and _FORMULA_START.match(value)
    return value[1:] if is_escaped else value


def csv_bytes(rows: Iterable[Iterable[str]], separator: str = ",") -> bytes:
    """Returns a small table as CSV, in UTF-8 with the byte order mark that Excel needs."""
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=separator).writerows(map(escape_formula, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")
