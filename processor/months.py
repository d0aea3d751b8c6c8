"""A month is a whole number (year × 12 + month − 1) and a day is its ordinal; 0 means unknown for both."""

import re
from datetime import date


def month_of(day: date) -> int:
    return day.year * 12 + day.month - 1


def first_day(month: int) -> date:
    return date(month // 12, month % 12 + 1, 1)


def year_of(month: int) -> int:
    return month // 12


def next_month() -> int:
    return month_of(date.today()) + 1


def month_text(month: int) -> str:
    return f"{month // 12}-{month % 12 + 1:02}" if month else ""


def parse_month(text: str) -> int | None:
    found = re.fullmatch(r"((?:19|20|21)\d\d)-(0[1-9]|1[0-2])", text.strip())
    return int(found[1]) * 12 + int(found[2]) - 1 if found else None
