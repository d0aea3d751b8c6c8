"""Every way to read a written date. Choosing among them is `resolve/dates.py`'s job."""

import re
from datetime import date, datetime, timedelta
from typing import Any

from processor.loaders.containers.grid import cell_text
from processor.model.inputs import WrittenDate
from processor.model.locations import Location
from processor.text.names.folding import fold_text
from processor.text.vocabulary import Vocabulary

_EXCEL_EPOCH = date(1899, 12, 30)
_SERIALS = range(10_000, 73_051)  # 1927 to 2099
_YEARS = range(1900, 2100)
_CENTURY_TURN = 70  # a two-digit year from here on is 19xx
_LONGEST = 80
_CLOCK = re.compile(
    r"[t ,]+(?:at |um |saat )?\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?(?:z|[+-]\d\d:?\d\d)?$"
)
_JOINERS = re.compile(r" ?- ?| (?:to|until|thru|bis|ile|al?|ate|au|po|/) ")


def _day(year: str, month: int | str, day: str) -> date | None:
    full = (
        int(year) if len(year) == 4 else int(year) + (1900 if int(year) >= _CENTURY_TURN else 2000)
    )
    try:
        sound = len(year) in (2, 4) and len(day) <= 2 and full in _YEARS
        return date(full, int(month), int(day)) if sound else None
    except ValueError:
        return None


def possible_dates(cell: Any, vocabulary: Vocabulary, of_round: bool = False) -> dict[str, date]:
    if isinstance(cell, date):
        return (
            {"": cell.date() if isinstance(cell, datetime) else cell} if cell.year in _YEARS else {}
        )
    written = _CLOCK.sub("", fold_text(cell_text(cell))[:_LONGEST])
    if re.fullmatch(r"\d{5}([.,]\d+)?", written) and int(written[:5]) in _SERIALS:
        return {"": _EXCEL_EPOCH + timedelta(int(written[:5]))}
    numbers = re.findall(r"\d+", written)
    if re.fullmatch(r"\d{8}", written):
        numbers = [written[:4], written[4:6], written[6:]]
    if any(len(number) > 4 for number in numbers):
        return {}
    # "Pazar" and "martes" are weekdays; only whole words and three-letter forms name a month.
    months = {vocabulary.month_number(word) for word in re.findall(r"[a-z]+", written)} - {0}
    found: dict[str, date | None] = {}
    if len(months) == 1 and len(numbers) == 2:
        day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        found = {"": _day(year, months.pop(), day)}
    elif len(numbers) == 3 and not months:
        a, b, c = numbers
        if len(a) == 4:
            found = {"": _day(a, b, c)}
        elif len(c) == 4:
            found = {"dmy": _day(c, b, a), "mdy": _day(c, a, b)}
        elif of_round:
            found = {
                "ymd": _day(a, b, c),
                "ydm": _day(a, c, b),
                "dmy": _day(c, b, a),
                "mdy": _day(c, a, b),
            }
        else:
            found = {"dmy": _day(c, b, a), "ymd": _day(a, b, c), "mdy": _day(c, a, b)}
    return {order: day for order, day in found.items() if day}


def parse_date(
    cell: Any, vocabulary: Vocabulary, where: Location, of_round: bool = False
) -> WrittenDate | None:
    written = cell_text(cell)
    if not re.search(r"[^\s0./?-]", written):
        return None
    return WrittenDate(
        written[:_LONGEST], possible_dates(cell, vocabulary, of_round), where, of_round
    )


def parse_date_range(
    cell: Any, vocabulary: Vocabulary, where: Location
) -> tuple[WrittenDate | None, WrittenDate | None]:
    """`2025/04/30`, `2025/04/30 to 2025/05/02`, `5-7 Aralık 2025` or `30.04 - 02.05.2025`."""
    whole = parse_date(cell, vocabulary, where)
    if whole is None or whole.dates_by_order:
        return whole, whole
    written = fold_text(whole.text)
    for joiner in _JOINERS.finditer(written):
        left, right = written[: joiner.start()].strip(" ."), written[joiner.end() :]
        month_first = re.fullmatch(r"([a-z]+)\.? \d+", left)
        if month_first and re.fullmatch(r"\d+,? \d{4}", right):
            right = f"{month_first[1]} {right}"
        end = parse_date(right, vocabulary, where)
        if not end or not end.dates_by_order:
            continue
        # The start may leave out the year, or the month and year, that it shares with the end.
        shared = [right[gap.start() :] for gap in re.finditer(r"[ ./-]+", right)]
        for ending in ("", *reversed(shared)):
            start = parse_date(left + ending, vocabulary, where)
            if start and start.dates_by_order:
                return start, end
    return whole, None
