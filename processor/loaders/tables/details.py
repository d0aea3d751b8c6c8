"""Reads what the lines around a table say: the event's name, dates, time control and type."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any

from processor.loaders.cells.dates import parse_date, parse_date_range
from processor.loaders.containers.grid import Sheet, cell_text
from processor.loaders.containers.sources import Source
from processor.loaders.context import ReaderContext
from processor.model.codes import RATING_TYPES
from processor.model.inputs import Venue, WrittenDate
from processor.model.locations import Location
from processor.text.names.folding import fold_alphanumeric, fold_text, folded_words
from processor.text.vocabulary import Vocabulary

_MAX_LINE_LENGTH = 300
# This matches the names that spreadsheet programs give to new sheets, or no name at all.
_DEFAULT_SHEET_NAME = re.compile(r"(sheet|sayfa|tabelle|hoja|planilha|list)\d*|")
# This matches "2026/08/08", "8. august 2026" and "august 8, 2026".
_DATE_IN_HEADING = re.compile(
    r"\d{1,4}[./-] ?\d{1,2}[./-] ?\d{2,4}"
    r"|(?:\d{1,2}\.? [a-z]+|[a-z]+ \d{1,2},?) \d{4}(?![./-]\d)"
)


@dataclass
class EventDetails:
    """What the lines above and below a table say of its event."""

    titles: list[str] = field(default_factory=list)  # The first is the event's name.
    has_chess_results_banner: bool = False
    type: str = ""
    time_control: str = ""
    start: WrittenDate | None = None
    end: WrittenDate | None = None
    period: Any = ""  # The cell that gives a list's month, not yet parsed.
    references: set[str] = field(default_factory=set)  # Its IDs at Chess-Results and FIDE.
    round: str = ""
    round_date: WrittenDate | None = None
    round_count: int = 0
    venue: Venue = field(default_factory=Venue)
    is_time_in_seconds: bool = False
    rating_column_type: str = ""  # The type that the column of ratings is headed with.

    @property
    def is_bare(self) -> bool:
        """Says whether there is no banner, type, time control or start date."""
        return not (self.has_chess_results_banner or self.type or self.time_control or self.start)

    def inherit_from(self, earlier: "EventDetails") -> "EventDetails":
        """Returns the details of a later section of a sheet, which has at most a title or round."""
        titles = earlier.titles
        if self.titles and self.titles[0] not in earlier.titles:
            if len(earlier.titles) > 1:
                titles = [f"{earlier.titles[0]} - {self.titles[0]}"]
            else:
                titles = self.titles
        references = self.references if self.titles else earlier.references | self.references
        details = replace(earlier, titles=titles, references=references)
        if self.round:
            details.round = self.round
            details.round_date = self.round_date
        return details


def default_event_name(source: Source, sheet: str = "") -> str:
    """Names an event without a title after its file, and after its sheet if that says more."""
    file_name = str(PurePosixPath(source.name).with_suffix(""))
    if sheet == file_name or _DEFAULT_SHEET_NAME.fullmatch(fold_alphanumeric(sheet)):
        return file_name
    return f"{file_name} - {sheet}"


def field_for_label(label: str, vocabulary: Vocabulary) -> str:
    """Returns the field that a label such as `Time control (Rapid)` names, or "" if it is no label.

    A label that we know but have no use for gives "other".
    """
    bare_label = re.sub(r"\(.*\)", "", label)
    if field_name := vocabulary.field_for_header(bare_label):
        return field_name
    return "other" if vocabulary.has_meaning(bare_label, "other_labels") else ""


def is_footer(line: str) -> bool:
    """Says whether this is one of the lines that Chess-Results writes under a table."""
    return bool(re.search(r"tnr\d|chess-tournament-results-server", line.lower()))


def is_boilerplate(line: str, vocabulary: Vocabulary) -> bool:
    """Says whether this is a line that programs write around every table."""
    return (
        is_footer(line)
        or "chess-results" in line.lower()
        or vocabulary.starts_with_meaning(line, "table_titles")
    )


def is_date_line(line: str, vocabulary: Vocabulary) -> bool:
    """Says whether the line has figures, and no words but the names of months and "to"."""
    words = re.findall(r"[a-z]+", fold_text(line))
    has_only_date_words = all(vocabulary.month_number(word) or word == "to" for word in words)
    return has_only_date_words and bool(re.search(r"\d", line))


def parse_round_count(text: str) -> int:
    """Returns 0 for anything but a plain number."""
    return int(text) if re.fullmatch(r"[0-9]{1,3}", text) else 0


def read_round_heading(
    line: str, location: Location, vocabulary: Vocabulary
) -> tuple[str, WrittenDate | None] | None:
    """Returns the round and the date in `Round 1 on 2026/08/08`, or None for any other line."""
    heading = vocabulary.parse_round_line(line)
    if not heading:
        return None
    round_name, rest_of_line = heading
    date_match = _DATE_IN_HEADING.search(rest_of_line)
    round_date = parse_date(date_match[0], vocabulary, location) if date_match else None
    return round_name, round_date


def read_event_details(
    sheet: Sheet, rows_above: range, rows_below: range, context: ReaderContext
) -> EventDetails:
    """Reads the lines around a table. Below it, only references and labelled values count."""
    vocabulary = context.vocabulary
    details = EventDetails()
    for row in (*rows_above, *rows_below):
        filled_cells = sheet.filled_cells(row)
        if not filled_cells:
            continue
        column, text = filled_cells[0]
        line = text[:_MAX_LINE_LENGTH]
        location = sheet.location_at(row, column)
        tournament_numbers = re.findall(r"tnr(\d+)", fold_text(line))
        details.references |= {f"tnr{number}" for number in tournament_numbers}

        label, colon, after_colon = line.partition(":")
        value = _find_value(sheet, row, after_colon.strip(), later_cells=filled_cells[1:])
        field_name = field_for_label(label, vocabulary)
        if field_name and field_name not in RATING_TYPES and (value != "" or colon):
            _read_labelled_value(details, field_name, label, value, location, vocabulary)
        elif row not in rows_below:
            _read_unlabelled_line(details, line, sheet.cell(row, column), location, vocabulary)
    return details


def _find_value(
    sheet: Sheet, row: int, after_colon: str, later_cells: list[tuple[int, str]]
) -> Any:
    """Returns a label's value: the text after its colon, or else the next cell that is filled."""
    if not later_cells:
        return after_colon
    if not after_colon:
        next_column, _ = later_cells[0]
        return sheet.cell(row, next_column)
    if sheet.is_delimited:
        # An unquoted comma has split the line.
        return ", ".join([after_colon, *(text for _, text in later_cells)])
    return after_colon


def _read_unlabelled_line(
    details: EventDetails, line: str, cell: Any, location: Location, vocabulary: Vocabulary
) -> None:
    """Takes the line as a round's heading, a banner, a type, the event's dates or else a title."""
    if heading := read_round_heading(line, location, vocabulary):
        details.round, details.round_date = heading
        return
    if is_boilerplate(line, vocabulary):
        if "chess-results" in line.lower() and not is_footer(line):
            details.has_chess_results_banner = True
        details.round_count = max(details.round_count, _round_count_in_title(line, vocabulary))
        return
    if rating_type := vocabulary.rating_type(line):
        details.type = rating_type
        return
    start, end = parse_date_range(cell, vocabulary, location)
    if end and is_date_line(line, vocabulary):
        details.start = start
        details.end = end
        return
    # After the title, a line of the form "Label : value" has a label that we do not know.
    label, colon, _ = line.partition(":")
    is_unknown_label = colon and label.endswith(" ") and details.titles
    if not is_unknown_label:
        details.titles.append(line)


def _round_count_in_title(line: str, vocabulary: Vocabulary) -> int:
    """Returns the 7 of `Final Ranking crosstable after 7 Rounds`, or 0."""
    for number, word in pairwise(folded_words(line)):
        # The word may be a plural.
        if "round" in map(vocabulary.field_for_header, (word, word[:-1])):
            return parse_round_count(number)
    return 0


def _read_labelled_value(
    details: EventDetails,
    field_name: str,
    label: str,
    value: Any,
    location: Location,
    vocabulary: Vocabulary,
) -> None:
    text = cell_text(value)[:_MAX_LINE_LENGTH]
    if field_name == "time_control":
        details.time_control = text
        details.type = (
            vocabulary.find_rating_type(label) or vocabulary.find_rating_type(text) or details.type
        )
    elif field_name == "date":
        details.start, details.end = parse_date_range(value, vocabulary, location)
    elif field_name == "start":
        details.start = parse_date(value, vocabulary, location)
    elif field_name == "end":
        details.end = parse_date(value, vocabulary, location)
    elif field_name in ("type", "round") and vocabulary.find_rating_type(text):
        details.type = vocabulary.find_rating_type(text)
    elif field_name == "round":
        details.round = text
    elif field_name in ("event", "name") and text:
        details.titles.insert(0, text)
    elif field_name == "event_id" and text.strip("0"):
        details.references.add(f"fide{fold_alphanumeric(text)}")
    elif field_name == "period":
        details.period = value
    elif field_name == "rounds":
        details.round_count = parse_round_count(text)
    elif field_name == "city":
        details.venue = replace(details.venue, city=text)
    elif field_name == "chief_arbiter":
        details.venue = replace(details.venue, chief_arbiter=text)
    elif field_name == "federation" and (code := re.search(r"\b[A-Z]{3}\b", text)):
        details.venue = replace(details.venue, federation=code[0])
