"""Keeps users' text from running as a formula when a CSV file is opened in a spreadsheet, and undoes it exactly."""

import re

_RISKY = re.compile(r"'*[=+\-@\t\r]")


def guarded(value: str) -> str:
    return f"'{value}" if _RISKY.match(value) else value


def unguarded(value: str) -> str:
    return value[1:] if value[:1] == "'" and _RISKY.match(value) else value
