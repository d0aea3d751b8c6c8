"""A sheet or text table as rows of cells, which know their addresses."""

from dataclasses import dataclass
from datetime import datetime
from operator import itemgetter
from typing import Any

from processor.loaders.containers.sources import Source
from processor.model.phrase import phrase
from processor.model.places import SheetAddresses, Where
from processor.model.problems import refusal
from processor.resources import setting

_SPACE = " \t\r\n\xa0\u2007\u202f\u200b\ufeff\u3000"


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value.strip(_SPACE)
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else repr(value)
    if isinstance(value, datetime):
        return value.date().isoformat()
    return "" if value is None else str(value)


def check_limit(name: str, found: float, where: Where, times: int = 1) -> None:
    limit = setting("limits", name) * times
    if found > limit:
        raise refusal("over-limit", where, limit=phrase(f"limit.{name}", limit=limit))


@dataclass
class Sheet:
    source: Source
    name: str  # empty for a text file
    rows: list[list[Any]]

    def at(self, row: int, column: int = 0) -> Where:
        return Where(self.source.name, SheetAddresses(self.name).place(row, column))

    def cell(self, row: int, column: int | None) -> Any:
        cells = self.rows[row]
        return cells[column] if column is not None and column < len(cells) else ""

    def text(self, row: int, column: int | None) -> str:
        return cell_text(self.cell(row, column))

    def filled(self, row: int) -> list[tuple[int, str]]:
        return [(at, words) for at, cell in enumerate(self.rows[row]) if cell != "" and (words := cell_text(cell))]

    def column(self, rows: list[int], column: int) -> list[Any]:
        grid = self.rows
        try:
            return list(map(itemgetter(column), map(grid.__getitem__, rows)))
        except IndexError:
            return [self.cell(row, column) for row in rows]
