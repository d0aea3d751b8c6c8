"""Where something stands in a file.

Rows and columns count from 0 in the code, and are shown to the user as Excel counts them.
"""

from dataclasses import dataclass, replace
from typing import Protocol

from processor.model.phrase import Phrase, phrase

_LETTER_COUNT = 26


@dataclass(frozen=True)
class Location:
    """A file, and the place in it that a message points to."""

    file: str = ""
    place: str | Phrase = ""
    # Leaving out these events, or this game, removes the problem that is reported here.
    events: tuple[int, ...] = ()
    game: int | None = None

    def with_events(self, *events: int, game: int | None = None) -> "Location":
        return replace(self, events=events, game=game)


NOWHERE = Location()


def line_location(file: str, number: int) -> Location:
    return Location(file, phrase("common.line", number=number))


def column_letters(column: int) -> str:
    """Returns a spreadsheet's name for a column: `A` for 0, and `AA` for 26."""
    full_rounds, position = divmod(column, _LETTER_COUNT)
    prefix = column_letters(full_rounds - 1) if full_rounds > 0 else ""
    return prefix + chr(ord("A") + position)


class Addresses(Protocol):
    """How the cells of one table are named."""

    @property
    def sheet(self) -> str: ...

    def place(self, row: int, column: int) -> str | Phrase:
        """Returns the name of a cell, for a message."""

    def row_affixes(self, column: int) -> tuple[str, str]:
        """Returns what stands before and after the row's number in a report's column Cell."""


@dataclass(frozen=True)
class SheetAddresses:
    """Names a cell as a spreadsheet does: `Sheet1!F12`, or `F12` in a CSV file."""

    sheet: str = ""

    def place(self, row: int, column: int) -> str:
        prefix, _ = self.row_affixes(column)
        return f"{prefix}{row + 1}"

    def row_affixes(self, column: int) -> tuple[str, str]:
        letters = column_letters(column)
        prefix = f"{self.sheet}!{letters}" if self.sheet else letters
        return prefix, ""


@dataclass(frozen=True)
class RowAddresses:
    """Names a row and a cell where the columns have no letters, as on a web page: `14:7`."""

    sheet: str = ""

    def place(self, row: int, column: int) -> Phrase:
        return phrase("common.row_cell", number=row + 1, column=column + 1)

    def row_affixes(self, column: int) -> tuple[str, str]:
        return "", f":{column + 1}"


@dataclass(frozen=True)
class GameAddresses:
    """Names the line on which a game begins in a PGN file."""

    sheet: str = ""

    def place(self, row: int, column: int) -> Phrase:
        return phrase("common.line", number=row + 1)

    def row_affixes(self, column: int) -> tuple[str, str]:
        return "", ""


@dataclass(frozen=True)
class LineAddresses:
    """Names a line and a character of fixed-width text: `14:92`."""

    sheet: str = ""

    def place(self, row: int, column: int) -> Phrase:
        return phrase("common.line_column", number=row + 1, column=column + 1)

    def row_affixes(self, column: int) -> tuple[str, str]:
        return "", f":{column + 1}"
