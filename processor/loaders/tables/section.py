"""One table on a sheet. A field is what a header names: a key under [columns] in `config/vocabulary.toml`."""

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
# Of FIDE's ratings and national ones, the rules say which count. The finder renames their fields to these.
PREFERRED_RATING, OTHER_RATING = "counting_rating", "other_rating"
RATING_FIELDS = {"rating", PREFERRED_RATING, *RATING_TYPES}
SIDES = ("white", "black")
_SAMPLED_ROWS = 30


@dataclass
class Section:
    sheet: Sheet
    header_row: int
    fields: list[str]  # by column; "" if its header is nothing we know
    rows: range
    details: EventDetails

    @property
    def location(self) -> Location:
        """Nobody could find a page's header by its row."""
        return (
            self.sheet.source.location
            if self.sheet.medium is SourceFormat.PAGE
            else self.sheet.location_at(self.header_row)
        )

    @property
    def has_side_columns(self) -> bool:
        return any(name.startswith(SIDES) for name in self.fields)

    def find_column(self, *names: str) -> int | None:
        """The first column of the first of these fields that the table has."""
        return next((self.fields.index(name) for name in names if name in self.fields), None)

    def sample_cells(self, column: int) -> list[str]:
        return [
            words for row in self.rows[:_SAMPLED_ROWS] if (words := self.sheet.text(row, column))
        ]

    def round_columns(self, vocabulary: Vocabulary) -> dict[int, int]:
        """Each round column's number; a column known only by its cells has 0."""
        found = {}
        for column in range(
            max(len(self.sheet.rows[row]) for row in (self.header_row, *self.rows[:_SAMPLED_ROWS]))
        ):
            if column < len(self.fields) and self.fields[column] not in ("", "round"):
                continue
            number = vocabulary.round_number(self.sheet.text(self.header_row, column))
            cells = [] if number else self.sample_cells(column)
            if number or 2 * sum(map(looks_like_game, cells)) > len(cells):
                found[column] = number
        return found

    def build_event(
        self, vocabulary: Vocabulary, *, is_compiled: bool = False, is_mirrored: bool = False
    ) -> WrittenEvent:
        details, sheet = self.details, self.sheet
        return WrittenEvent(
            name=details.titles[0]
            if details.titles
            else default_event_name(sheet.source, sheet.name),
            has_name=bool(details.titles),
            origin=EventOrigin(
                self.location, sheet.addresses, is_compiled, is_mirrored, sheet.medium
            ),
            type=details.type,
            folder_rating_type=vocabulary.rating_type(sheet.name)
            or sheet.source.folder_rating_type
            or details.rating_column_type,
            time_control=details.time_control,
            is_time_in_seconds=details.is_time_in_seconds,
            start=details.start,
            end=details.end,
            references=frozenset(details.references),
            round_count=details.round_count,
            venue=details.venue,
        )


def is_note_row(sheet: Sheet, row: int, vocabulary: Vocabulary) -> bool:
    """A blank row, a line of text, or a label with its value: not a row of a table."""
    filled = sheet.filled_cells(row)
    if not filled:
        return True
    label, colon, _ = filled[0][1].partition(":")
    if len(filled) == 1:
        return bool(re.search(r"[^\W\d_]{2}", filled[0][1]))
    if (
        len(filled) == 2
        and re.search(r"[^\W\d_]{3}.* ", filled[0][1])
        and vocabulary.parse_round_line(filled[0][1])
    ):
        return True
    return bool(
        (colon or len(filled) == 2) and len(label) > 1 and field_for_label(label, vocabulary)
    )
