"""The tables of one of our own reports, from a workbook in any of our languages or from a CSV folder."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from processor.arrays import frame
from processor.csv_text import unguarded
from processor.language import Language, everywhere, text, texts
from processor.layouts import CARRIED, FORMAT, TABLES, Column
from processor.loaders.context import Context
from processor.loaders.dates import readings
from processor.loaders.grid import Sheet, cell_text
from processor.loaders.sources import Source
from processor.loaders.text import read_text, split_table
from processor.loaders.values import Unreadable, Values
from processor.loaders.workbooks import Workbook
from processor.months import month_text, parse_month
from processor.problems import Refusal, Where, refusal
from processor.resources import languages
from processor.rules import TYPES

_LARGER = 5  # our own tables have more columns than any input, so their limits are this many times higher


def is_report(book: Workbook) -> bool:
    """Also when its carry-over has been deleted, so that it is refused rather than read as a plain list."""
    names = set(book.names)
    reading = all(names & everywhere(f"sheet.{name}") for name in ("summary", "changes", "first_ratings"))
    return reading or any(names & everywhere(f"sheet.{name}") for name in CARRIED)


def is_report_folder(source: Source) -> bool:
    return any((source.path / f"{name}.csv").exists() for name in (*CARRIED, "list"))


class Stored:
    def __init__(self, source: Source, book: Workbook | None, context: Context) -> None:
        self.source, self.book, self.context = source, book, context
        self._values = Values(context.vocabulary)
        about = self.table("carry_about")
        self.about: dict[str, str] = dict(zip(about["item"], about["value"], strict=True))
        version = self.about.get("format", "")
        if version.isdecimal() and int(version) > FORMAT:
            raise refusal("newer-format", source.where, found=version, known=FORMAT)
        self.period = self.months("period")[-1] if version == str(FORMAT) and self.months("period") else 0
        if not self.period:
            raise self.damaged("carry_about")

    def months(self, item: str) -> list[int]:
        return sorted(parse_month(month) or 0 for month in re.findall(r"\d{4}-\d\d", self.about.get(item, "")))

    def rule_numbers(self, kind: str) -> dict[str, str]:
        return dict(re.findall(r"(\w+)=(\d+)", self.about.get(f"rules.{kind}", "")))

    def title(self, name: str) -> Any:
        if self.book is None:
            return f"{name}.csv"
        present = sorted(set(self.book.names) & everywhere(f"sheet.{name}"))
        return present[0] if present else text(f"sheet.{name}")

    def damaged(self, name: str) -> Refusal:
        return refusal("report-damaged", Where(self.source.name, self.title(name)), sheet=self.title(name))

    def sheets(self, name: str) -> list[Sheet]:
        """A long table goes on in `Games (2)`."""
        if self.book is None:
            file = replace(self.source, path=self.source.path / f"{name}.csv", name=f"{self.source.name}/{name}.csv")
            if not file.path.is_file():
                return []
            return [split_table(read_text(file, self.context, _LARGER), file, self.context, _LARGER)]
        return [self.book.sheet(sheet) for sheet in self._titles(name)]

    def _titles(self, name: str) -> list[str]:
        names = self.book.names if self.book else []
        return [sheet for sheet in names if re.sub(r" \(\d+\)$", "", sheet) in everywhere(f"sheet.{name}")]

    def reading_ahead(self, names: list[str]) -> AbstractContextManager[None]:
        titles = [title for name in names for title in self._titles(name)]
        return self.book.reading_ahead(titles) if self.book else nullcontext()

    def table(self, name: str, columns: Sequence[str] = (), sheets: list[Sheet] | None = None) -> pd.DataFrame:
        """Numbers come as floats, with NaN for a blank; translated codes as they are shown."""
        sheets = sheets or self.sheets(name)
        if not sheets:
            raise refusal("report-incomplete", self.source.where, sheet=self.title(name))
        wanted = [TABLES[name][column] for column in columns or TABLES[name]]
        errors = len(self.context.problems.errors)
        parts = [self._read(sheet, name, wanted) for sheet in sheets]
        if len(self.context.problems.errors) > errors:
            raise self.damaged(name)
        return frame({column.name: np.concatenate([part[column.name] for part in parts]) for column in wanted})

    def _read(self, sheet: Sheet, name: str, wanted: list[Column]) -> dict[str, Any]:
        headers = {h: c.name for c in wanted for h in (everywhere(f"column.{c.label}") if self.book else [c.name])}
        # Sorting may have moved the header, and the officer may have added columns.
        header = next((n for n, cells in enumerate(sheet.rows) if len(headers.keys() & cells) >= len(wanted)), None)
        if header is None:
            raise self.damaged(name)
        at = {headers[cell]: column for column, cell in enumerate(sheet.rows[header]) if cell in headers}
        if len(at) < len(wanted):
            raise self.damaged(name)
        rows = [n for n, cells in enumerate(sheet.rows) if n != header and len(cells) - cells.count("") > 1]

        def parsed(column: Column) -> Any:
            def locate(row: int) -> Where:
                return sheet.at(rows[row], at[column.name])

            dtype = float if column.numeric else bool if column.kind == "flag" else object
            return self.context.parse(sheet.column(rows, at[column.name]), self._parser(column), locate, 0, dtype)

        return {column.name: parsed(column) for column in wanted}

    def _parser(self, column: Column) -> Callable[[Any], Any]:
        if column.name == "birth_year":
            return self._values.birth_year
        if column.numeric:
            return _number
        others: dict[str, Callable[[Any], Any]] = {
            "flag": self._values.inactive,
            "month": lambda cell: month_text(self._values.month(cell)),
            "date": self._date,
        }
        return others.get(column.kind) or (cell_text if self.book else lambda cell: unguarded(cell_text(cell)))

    def _date(self, cell: Any) -> date | None:
        days = list(readings(cell, self.context.vocabulary).values())
        if cell_text(cell) and not days:
            raise Unreadable("plain_date")
        return days[0] if days else None

    def codes(self, section: str) -> dict[str, str]:
        """From the words shown, in any language, back to the code."""
        found = {}
        for code in languages():
            for key in [key for key in texts(code) if key.startswith(f"{section}.")]:
                for numbers in filter(None, map(self.rule_numbers, TYPES)):
                    found[Language(code)(key, **numbers)] = key.partition(".")[2]
        return found


def _number(cell: Any) -> float:
    if isinstance(cell, float):
        return cell
    written = cell_text(cell).replace(",", ".")
    if not re.fullmatch(r"([+-]?[0-9]{1,9}(\.[0-9]+)?)?", written):
        raise Unreadable("count")
    return float(written or "nan")
