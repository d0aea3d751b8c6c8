"""A section is one table on a sheet.

A field is what a header names. It is a key under [columns] in `config/vocabulary.toml`.
"""

import re
from dataclasses import dataclass

from processor.loaders.cells.notations import looks_like_game
from processor.loaders.containers.grid import Sheet
from processor.loaders.tables.details import EventDetails, default_event_name, field_for_label
from processor.model.codes import RATING_TYPES
from processor.model.inputs import EventOrigin, SourceFormat, WrittenEvent
from processor.model.locations import Location
from processor.text.vocabulary import Vocabulary

NAME_FIELDS = {"name", "last_name", "first_name"}
ID_FIELDS = {"id", "fide_id"}
# The rules say whether FIDE's ratings or national ones count. The finder renames the fields of
# the two to these.
PREFERRED_RATING = "counting_rating"
OTHER_RATING = "other_rating"
RATING_FIELDS = {"rating", PREFERRED_RATING, *RATING_TYPES}
SIDES = ("white", "black")
# A table without a header is given one after the sheet's last row, so that no cell's address moves.
NO_HEADER_ROW = -1
MAX_NOTE_CELLS = 2  # A note among a table's rows fills at most a label's cell and a value's.
_SAMPLED_ROWS = 30
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")
_WORD_BEFORE_SPACE = re.compile(r"[^\W\d_]{3}.* ")


@dataclass
class Section:
    """A table's header and rows, and what the lines around it say."""

    sheet: Sheet
    header_row: int
    fields: list[str]  # Each column's field, or "" if its header is nothing we know.
    rows: range
    details: EventDetails

    @property
    def location(self) -> Location:
        if self.sheet.medium is SourceFormat.PAGE:
            # Nobody could find a page's header by its row.
            return self.sheet.source.location
        return self.header_location(0)

    @property
    def has_side_columns(self) -> bool:
        """Says whether any column is about White or about Black."""
        return any(field.startswith(SIDES) for field in self.fields)

    @property
    def is_typed(self) -> bool:
        """Says whether the table was typed in the app, by a column that only such a one has."""
        return "white_newcomer" in self.fields

    def header_text(self, column: int) -> str:
        return self.sheet.text(self.header_row, column)

    def header_location(self, column: int) -> Location:
        row = self.rows.start if self.header_row == NO_HEADER_ROW else self.header_row
        return self.sheet.location_at(row, column)

    def find_column(self, *fields: str) -> int | None:
        """Returns the first column of the first of these fields that the table has."""
        return next((self.fields.index(field) for field in fields if field in self.fields), None)

    def sample_cells(self, column: int) -> list[str]:
        """Returns the texts in the first rows of a column, without the blanks."""
        texts = (self.sheet.text(row, column) for row in self.rows[:_SAMPLED_ROWS])
        return [text for text in texts if text]

    def round_columns(self, vocabulary: Vocabulary) -> dict[int, int]:
        """Returns the round's number by column. A column known only by its cells has 0."""
        top_rows = (self.header_row, *self.rows[:_SAMPLED_ROWS])
        width = max(len(self.sheet.rows[row]) for row in top_rows)
        round_by_column = {}
        for column in range(width):
            if column < len(self.fields) and self.fields[column] not in ("", "round"):
                continue
            round_number = vocabulary.round_number(self.header_text(column))
            if round_number or self._holds_mostly_games(column):
                round_by_column[column] = round_number
        return round_by_column

    def _holds_mostly_games(self, column: int) -> bool:
        cells = self.sample_cells(column)
        games = [cell for cell in cells if looks_like_game(cell)]
        return len(games) > len(cells) / 2

    def build_event(
        self, vocabulary: Vocabulary, *, is_compiled: bool = False, is_mirrored: bool = False
    ) -> WrittenEvent:
        """Returns the event that the table belongs to. `EventOrigin` explains the two flags."""
        details = self.details
        sheet = self.sheet
        name = details.titles[0] if details.titles else default_event_name(sheet.source, sheet.name)
        origin = EventOrigin(self.location, sheet.addresses, is_compiled, is_mirrored, sheet.medium)
        implied_rating_type = (
            vocabulary.rating_type(sheet.name)
            or sheet.source.folder_rating_type
            or details.rating_column_type
        )
        return WrittenEvent(
            name=name,
            has_name=bool(details.titles),
            origin=origin,
            type=details.type,
            folder_rating_type=implied_rating_type,
            time_control=details.time_control,
            is_time_in_seconds=details.is_time_in_seconds,
            start=details.start,
            end=details.end,
            references=frozenset(details.references),
            round_count=details.round_count,
            venue=details.venue,
        )


def is_note_row(sheet: Sheet, row: int, vocabulary: Vocabulary) -> bool:
    """Says whether a row is blank, a line of text or a label with its value, and so not data."""
    filled_cells = sheet.filled_cells(row)
    if not filled_cells:
        return True
    _, first_text = filled_cells[0]
    if len(filled_cells) == 1:
        is_ruled_line = not any(map(str.isalnum, first_text))
        return is_ruled_line or bool(_TWO_LETTERS.search(first_text))
    is_pair = len(filled_cells) == 2
    if (
        is_pair
        and _WORD_BEFORE_SPACE.search(first_text)
        and vocabulary.parse_round_line(first_text)
    ):
        return True
    label, colon, _ = first_text.partition(":")
    return bool((colon or is_pair) and len(label) > 1 and field_for_label(label, vocabulary))
