"""Months and days. In a table's column both are plain numbers, with 0 for unknown."""

import re
from collections.abc import Iterable
from datetime import date
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from processor.model.arrays import Array

MONTHS_PER_YEAR = 12
_YEAR_AND_MONTH = re.compile(r"(?P<year>(?:19|20|21)\d\d)-(?P<month>0[1-9]|1[0-2])")


class Month(int):
    """A calendar month, which also stands for the rating list dated its 1st.

    Its value is year × 12 + month − 1.
    """

    @classmethod
    def from_date(cls, day: date) -> "Month":
        return cls(day.year * 12 + day.month - 1)

    @classmethod
    def parse(cls, text: str) -> "Month | None":
        """Reads a month such as `2026-01`. Returns None for any other text."""
        match = _YEAR_AND_MONTH.fullmatch(text.strip())
        if not match:
            return None
        return cls.from_date(date(int(match["year"]), int(match["month"]), 1))

    @classmethod
    def after_today(cls) -> "Month":
        """Returns the month after today's."""
        return cls.from_date(date.today()).next

    def plus(self, months: int) -> "Month":
        return Month(self + months)

    @property
    def previous(self) -> "Month":
        return self.plus(-1)

    @property
    def next(self) -> "Month":
        return self.plus(1)

    @property
    def year(self) -> int:
        return self // 12

    @property
    def first_day(self) -> date:
        return date(self.year, self % 12 + 1, 1)

    def __str__(self) -> str:
        return f"{self.year}-{self % 12 + 1:02}"


def format_month_number(number: int) -> str:
    """Returns a month such as `2026-01`, or a blank for 0."""
    return str(Month(number)) if number else ""


def parse_month_number(text: str) -> int:
    """Returns the number of a month such as `2026-01`, or 0 for any other text."""
    return int(Month.parse(text) or 0)


def year_of(months: "Array") -> "Array":
    return months // 12


def day_number(day: date | None) -> int:
    return day.toordinal() if day else 0


def date_from_number(number: int) -> date | None:
    return date.fromordinal(number) if number else None


def nearest_known_month(known_months: Iterable[Month], wanted_month: int) -> Month:
    """Returns the month whose list stands in for the wanted one.

    That is the month itself, or else the latest before it, or else the earliest of all.
    """
    months = sorted(known_months)
    return max((month for month in months if month <= wanted_month), default=months[0])
