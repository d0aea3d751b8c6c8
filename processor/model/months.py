"""Months and days. In a table's column both are plain numbers, with 0 for unknown."""

import re
from collections.abc import Iterable
from datetime import date
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from processor.model.arrays import Array


class Month(int):
    """A calendar month, and the rating list dated its 1st: year × 12 + month − 1."""

    @classmethod
    def from_date(cls, day: date) -> "Month":
        return cls(day.year * 12 + day.month - 1)

    @classmethod
    def parse(cls, written: str) -> "Month | None":
        found = re.fullmatch(r"((?:19|20|21)\d\d)-(0[1-9]|1[0-2])", written.strip())
        return cls.from_date(date(int(found[1]), int(found[2]), 1)) if found else None

    @classmethod
    def after_today(cls) -> "Month":
        """The month after today's."""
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
    return str(Month(number)) if number else ""


def parse_month_number(written: str) -> int:
    return int(Month.parse(written) or 0)


def year_of(months: "Array") -> "Array":
    return months // 12


def day_number(day: date | None) -> int:
    return day.toordinal() if day else 0


def date_from_number(number: int) -> date | None:
    return date.fromordinal(number) if number else None


def nearest_known_month(known: Iterable[Month], wanted: int) -> Month:
    """The list that stands in for the wanted one: itself, else the latest before it, else the earliest."""
    months = sorted(known)
    return max((month for month in months if month <= wanted), default=months[0])
