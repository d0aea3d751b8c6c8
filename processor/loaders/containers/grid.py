"""Holds a sheet or a text table as rows of cells, which know their addresses."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import itemgetter
from typing import Any

from processor.loaders.containers.sources import Source
from processor.model.inputs import SourceFormat
from processor.model.locations import Addresses, Location, SheetAddresses
from processor.model.phrase import phrase
from processor.model.problems import refusal
from processor.resources import setting

MAX_QUOTED_LENGTH = 80  # A message quotes at most this much of a cell.
_MAX_ROW_LABEL_LENGTH = 40
_WHITESPACE = " \t\r\n\xa0\u2007\u202f\u200b\ufeff\u3000"


def cell_text(value: Any) -> str:
    """Returns a cell as trimmed text. A whole number has no decimals, and a date has no time."""
    if isinstance(value, str):
        return value.strip(_WHITESPACE)
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else repr(value)
    if isinstance(value, datetime):
        return value.date().isoformat()
    return "" if value is None else str(value)


def check_limit(name: str, amount: float, location: Location, limit_factor: int = 1) -> None:
    """Raises Refusal if the amount is over the setting of that name under [limits]."""
    limit = setting("limits", name) * limit_factor
    if amount > limit:
        kind, _, _ = name.partition("_")
        advice = phrase(f"limit.{kind}_advice" if kind in ("archive", "import") else "limit.advice")
        limit_phrase = phrase(f"limit.{name}", limit=limit)
        raise refusal("over-limit", location, limit=limit_phrase, advice=advice)


@dataclass
class Sheet:
    """Rows of cells. The rows may differ in length, and a cell past a row's end is blank."""

    source: Source
    name: str  # It is empty for a text file.
    rows: Sequence[list[Any]]
    medium: SourceFormat = SourceFormat.EXPORT
    # This names the cells of a table that was made from something other than rows and columns.
    address_override: Addresses | None = None

    @property
    def addresses(self) -> Addresses:
        return self.address_override or SheetAddresses(self.name)

    @property
    def is_delimited(self) -> bool:
        """Says whether this is delimited text, in which a stray comma splits a cell in two."""
        return not (self.name or self.address_override)

    def location_at(self, row: int, column: int = 0) -> Location:
        place = self.addresses.place(row, column)
        if self.medium is SourceFormat.PAGE:
            # Nobody can count a page's rows, so the row's longest words go with its number.
            labels = [text for _, text in self.filled_cells(row) if text[:1].isalpha()]
            if labels:
                label = max(labels, key=len)[:_MAX_ROW_LABEL_LENGTH]
                place = phrase("common.of_row", place=place, words=label)
        return Location(self.source.name, place)

    def cell(self, row: int, column: int | None) -> Any:
        cells = self.rows[row]
        return cells[column] if column is not None and column < len(cells) else ""

    def text(self, row: int, column: int | None) -> str:
        return cell_text(self.cell(row, column))

    def filled_cells(self, row: int) -> list[tuple[int, str]]:
        """Returns the column and the text of each cell in the row that is not blank."""
        return [
            (column, text)
            for column, cell in enumerate(self.rows[row])
            if cell != "" and (text := cell_text(cell))
        ]

    def column_cells(self, rows: list[int], column: int) -> list[Any]:
        try:
            # This is the quick way, which works unless a row is too short.
            return list(map(itemgetter(column), map(self.rows.__getitem__, rows)))
        except IndexError:
            return [self.cell(row, column) for row in rows]

    def rows_wider_than(self, width: int, rows: list[int]) -> list[int]:
        return [row for row in rows if len(self.rows[row]) > width]
