"""Finds every way to read a written date. `resolve/dates.py` chooses among them."""

import re
from datetime import date, datetime, timedelta
from typing import Any

from processor.loaders.containers.grid import cell_text
from processor.model.inputs import WrittenDate
from processor.model.locations import Location
from processor.text.names.folding import fold_text
from processor.text.vocabulary import Vocabulary

# A spreadsheet stores a date as a serial number: the days since this one.
EXCEL_EPOCH = date(1899, 12, 30)
_PLAUSIBLE_SERIALS = range(10_000, 73_051)  # They run from 1927 to 2099.
_PLAUSIBLE_YEARS = range(1900, 2100)
_CENTURY_PIVOT = 70  # A two-digit year from here on is 19xx.
_MAX_DATE_LENGTH = 80
# This matches a time after a date, as in "t14:30:00z", ", 2:30 pm" or " saat 14:30".
_TIME_OF_DAY = re.compile(
    r"[t ,]+(?:at |um |saat )?"
    r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)?"
    r" ?(?:z|[+-]\d\d:?\d\d)?$"
)
# Turkish joins two dates by an ending, as in "04.03.2017 'e 05.03.2017".
_RANGE_SEPARATOR = re.compile(
    r" ?- ?| (?:to|until|thru|bis|ile|al?|ate|au|po|/) | ?'(?:y?[ae]|[dt][ae]n) "
)


def possible_dates(
    cell: Any, vocabulary: Vocabulary, is_round_date: bool = False
) -> dict[str, date]:
    """Returns the dates that a cell could mean, by the order of their parts, such as "dmy".

    The key is "" if the order is not in doubt.
    """
    if isinstance(cell, date):
        day = cell.date() if isinstance(cell, datetime) else cell
        return {"": day} if day.year in _PLAUSIBLE_YEARS else {}
    text = fold_text(cell_text(cell))[:_MAX_DATE_LENGTH]
    text = _TIME_OF_DAY.sub("", text)
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        serial = int(text[:5])
        if serial in _PLAUSIBLE_SERIALS:
            return {"": EXCEL_EPOCH + timedelta(days=serial)}
    candidates = _candidate_dates(text, vocabulary, is_round_date)
    return {order: candidate for order, candidate in candidates.items() if candidate}


def _candidate_dates(
    text: str, vocabulary: Vocabulary, is_round_date: bool
) -> dict[str, date | None]:
    """Tries each order that the text's form allows. An order that gives no date has None."""
    numbers = re.findall(r"\d+", text)
    if re.fullmatch(r"\d{8}", text):
        numbers = [text[:4], text[4:6], text[6:]]
    if any(len(number) > 4 for number in numbers):
        return {}
    # "Pazar" and "martes" are weekdays; only whole words and three-letter forms name a month.
    months = {vocabulary.month_number(word) for word in re.findall(r"[a-z]+", text)} - {0}
    if len(months) == 1 and len(numbers) == 2:
        if len(numbers[0]) == 4:
            year, day = numbers
        else:
            day, year = numbers
        return {"": _make_date(year, months.pop(), day)}
    if months or len(numbers) != 3:
        return {}

    if len(numbers[0]) == 4:
        return {"": _date_in_order(numbers, "ymd")}
    if len(numbers[-1]) == 4:
        orders = ["dmy", "mdy"]
    elif is_round_date:
        orders = ["ymd", "ydm", "dmy", "mdy"]
    else:
        orders = ["dmy", "ymd", "mdy"]
    return {order: _date_in_order(numbers, order) for order in orders}


def _date_in_order(numbers: list[str], order: str) -> date | None:
    year, month, day = (numbers[order.index(letter)] for letter in "ymd")
    return _make_date(year, month, day)


def _make_date(year: str, month: int | str, day: str) -> date | None:
    """Returns the date, or None if there is no such day in a plausible year."""
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    full_year = int(year)
    if len(year) == 2:
        full_year += 1900 if full_year >= _CENTURY_PIVOT else 2000
    if full_year not in _PLAUSIBLE_YEARS:
        return None
    try:
        return date(full_year, int(month), int(day))
    except ValueError:
        return None


def parse_date(
    cell: Any, vocabulary: Vocabulary, location: Location, is_round_date: bool = False
) -> WrittenDate | None:
    """Returns None for a blank, or for a placeholder such as `????.??.??` or `00/00/00`."""
    text = cell_text(cell)
    if not re.search(r"[^\s0./?-]", text):
        return None
    dates_by_order = possible_dates(cell, vocabulary, is_round_date)
    return WrittenDate(text[:_MAX_DATE_LENGTH], dates_by_order, location, is_round_date)


def parse_date_range(
    cell: Any, vocabulary: Vocabulary, location: Location
) -> tuple[WrittenDate | None, WrittenDate | None]:
    """Returns the first and last day. An unreadable cell comes back as a start without an end.

    It reads `2025/04/30`, `2025/04/30 to 2025/05/02`, `5-7 Aralık 2025` and `30.04 - 02.05.2025`.
    """
    single_date = parse_date(cell, vocabulary, location)
    if single_date is None or single_date.dates_by_order:
        return single_date, single_date
    text = fold_text(single_date.text)
    for separator in _RANGE_SEPARATOR.finditer(text):
        start_text = text[: separator.start()].strip(" .")
        end_text = text[separator.end() :]
        # In "December 5-7, 2025" the end takes its month from the start.
        leading_month = re.fullmatch(r"([a-z]+)\.? \d+", start_text)
        if leading_month and re.fullmatch(r"\d+,? \d{4}", end_text):
            end_text = f"{leading_month[1]} {end_text}"
        end = parse_date(end_text, vocabulary, location)
        if not end or not end.dates_by_order:
            continue
        # The start may leave out the year, or the month and year, that it shares with the end.
        shared_endings = [end_text[gap.start() :] for gap in re.finditer(r"[ ./-]+", end_text)]
        for ending in ("", *reversed(shared_endings)):
            start = parse_date(start_text + ending, vocabulary, location)
            if start and start.dates_by_order:
                return start, end
    return single_date, None
