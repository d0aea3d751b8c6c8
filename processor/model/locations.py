"""Where something stands in a file. Rows and columns count from 0 in the code, and as Excel does for the user."""

from dataclasses import dataclass, replace
from typing import Protocol

from processor.model.phrase import Phrase, phrase


@dataclass(frozen=True)
class Location:
    file: str = ""
    place: str | Phrase = ""
    events: tuple[int, ...] = ()  # leaving these events out removes the problem
    game: int | None = None  # and so does leaving this game out

    def with_events(self, *events: int, game: int | None = None) -> "Location":
        return replace(self, events=events, game=game)


NOWHERE = Location()


def line_location(file: str, number: int) -> Location:
    return Location(file, phrase("common.line", number=number))


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


class Addresses(Protocol):
    """How the cells of one table are named."""

    @property
    def sheet(self) -> str: ...

    def place(self, row: int, column: int) -> str | Phrase:
        """For a message."""

    def row_affixes(self, column: int) -> tuple[str, str]:
        """For a report's column Cell: what stands before the row's number, and after it."""


@dataclass(frozen=True)
class SheetAddresses:
    """`Sheet1!F12`, or `F12` in a CSV file."""

    sheet: str = ""

    def place(self, row: int, column: int) -> str:
        return f"{self.row_affixes(column)[0]}{row + 1}"

    def row_affixes(self, column: int) -> tuple[str, str]:
        letters = column_letters(column)
        return f"{self.sheet}!{letters}" if self.sheet else letters, ""


@dataclass(frozen=True)
class RowAddresses:
    """A row and a cell of a table that has no letters for its columns, as on a web page: `14:7`."""

    sheet: str = ""

    def place(self, row: int, column: int) -> Phrase:
        return phrase("common.row_cell", number=row + 1, column=column + 1)

    def row_affixes(self, column: int) -> tuple[str, str]:
        return "", f":{column + 1}"


@dataclass(frozen=True)
class GameAddresses:
    """The line on which a game begins, in PGN."""

    sheet: str = ""

    def place(self, row: int, column: int) -> Phrase:
        return phrase("common.line", number=row + 1)

    def row_affixes(self, column: int) -> tuple[str, str]:
        return "", ""


@dataclass(frozen=True)
class LineAddresses:
    """A line and a character of fixed-width text: `14:92`."""

    sheet: str = ""

    def place(self, row: int, column: int) -> Phrase:
        return phrase("common.line_column", number=row + 1, column=column + 1)

    def row_affixes(self, column: int) -> tuple[str, str]:
        return "", f":{column + 1}"
