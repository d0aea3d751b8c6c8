"""What the lines around a table say: the event's name, dates, time control and type."""

import re
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from processor.loaders.cells.dates import parse_date, parse_date_range
from processor.loaders.containers.grid import Sheet, cell_text
from processor.loaders.containers.sources import Source
from processor.loaders.context import ReaderContext
from processor.model.codes import RATING_TYPES
from processor.model.inputs import Venue, WrittenDate
from processor.model.locations import Location
from processor.text.names.folding import fold_alphanumeric, fold_text
from processor.text.vocabulary import Vocabulary

_LONGEST_LINE = 300


@dataclass
class EventDetails:
    titles: list[str] = field(default_factory=list)
    has_chess_results_banner: bool = False
    type: str = ""
    time_control: str = ""
    start: WrittenDate | None = None
    end: WrittenDate | None = None
    period: Any = ""
    references: set[str] = field(default_factory=set)
    round: str = ""
    round_date: WrittenDate | None = None
    round_count: int = 0
    venue: Venue = field(default_factory=Venue)
    is_time_in_seconds: bool = False
    rating_column_type: str = ""  # that the column of ratings is headed with

    @property
    def is_bare(self) -> bool:
        return not (self.has_chess_results_banner or self.type or self.time_control or self.start)

    def inherit_from(self, top: "EventDetails") -> "EventDetails":
        """A later section of a sheet, which has at most a title of its own."""
        titles = top.titles
        if self.titles and self.titles[0] not in top.titles:
            titles = [f"{top.titles[0]} - {self.titles[0]}"] if len(top.titles) > 1 else self.titles
        round_name, day = (
            (self.round, self.round_date) if self.round else (top.round, top.round_date)
        )
        references = self.references if self.titles else top.references | self.references
        return replace(top, titles=titles, references=references, round=round_name, round_date=day)


def default_event_name(source: Source, sheet: str = "") -> str:
    name = str(PurePosixPath(source.name).with_suffix(""))
    nameless = re.fullmatch(
        r"(sheet|sayfa|tabelle|hoja|planilha|list)\d*|", fold_alphanumeric(sheet)
    )
    return name if nameless or sheet == name else f"{name} - {sheet}"


def field_for_label(line: str, vocabulary: Vocabulary) -> str:
    """The field that `Time control (Rapid)` names."""
    bare = re.sub(r"\(.*\)", "", line)
    return vocabulary.field_for_header(bare) or (
        "other" if vocabulary.has_meaning(bare, "other_labels") else ""
    )


def is_footer(line: str) -> bool:
    return bool(re.search(r"tnr\d|chess-tournament-results-server", line.lower()))


def is_boilerplate(line: str, vocabulary: Vocabulary) -> bool:
    """A line that programs write around every table."""
    return (
        is_footer(line)
        or "chess-results" in line.lower()
        or vocabulary.starts_with_meaning(line, "table_titles")
    )


def read_round_heading(
    line: str, where: Location, vocabulary: Vocabulary
) -> tuple[str, WrittenDate | None] | None:
    found = vocabulary.parse_round_line(line)
    if not found:
        return None
    day = re.search(
        r"\d{1,4}[./-] ?\d{1,2}[./-] ?\d{2,4}|(?:\d{1,2}\.? [a-z]+|[a-z]+ \d{1,2},?) \d{4}",
        found[1],
    )
    return found[0], parse_date(day[0], vocabulary, where) if day else None


def read_event_details(
    sheet: Sheet, above: range, below: range, context: ReaderContext
) -> EventDetails:
    details, vocabulary = EventDetails(), context.vocabulary
    for row in (*above, *below):
        filled = sheet.filled_cells(row)
        if not filled:
            continue
        column, line = filled[0][0], filled[0][1][:_LONGEST_LINE]
        where = sheet.location_at(row, column)
        label, colon, rest = line.partition(":")
        value = rest.strip() or (sheet.cell(row, filled[1][0]) if len(filled) > 1 else "")
        if sheet.is_delimited and len(filled) > 1 and rest.strip():
            value = ", ".join(
                [value, *(words for _, words in filled[1:])]
            )  # an unquoted comma split the line
        details.references |= {
            f"tnr{number}" for number in re.findall(r"tnr(\d+)", fold_text(line))
        }
        name = field_for_label(label, vocabulary)
        if name and name not in RATING_TYPES and (value != "" or colon):
            _take(details, name, label, value, where, context)
        elif row in below:
            continue
        elif found := read_round_heading(line, where, vocabulary):
            details.round, details.round_date = found
        elif is_boilerplate(line, vocabulary):
            details.has_chess_results_banner |= "chess-results" in line.lower() and not is_footer(
                line
            )
        elif vocabulary.rating_type(line):
            details.type = vocabulary.rating_type(line)
        elif (days := parse_date_range(sheet.cell(row, column), vocabulary, where))[
            1
        ] and is_date_line(line, vocabulary):
            details.start, details.end = days
        elif not (colon and label.endswith(" ") and details.titles):
            details.titles.append(line)
    return details


def is_date_line(line: str, vocabulary: Vocabulary) -> bool:
    words = re.findall(r"[a-z]+", fold_text(line))
    return bool(re.search(r"\d", line)) and all(
        vocabulary.month_number(word) or word == "to" for word in words
    )


def _take(
    details: EventDetails,
    name: str,
    label: str,
    value: Any,
    where: Location,
    context: ReaderContext,
) -> None:
    vocabulary, written = context.vocabulary, cell_text(value)[:_LONGEST_LINE]
    if name == "time_control":
        details.time_control = written
        details.type = (
            vocabulary.find_rating_type(label)
            or vocabulary.find_rating_type(written)
            or details.type
        )
    elif name == "date":
        details.start, details.end = parse_date_range(value, vocabulary, where)
    elif name == "start":
        details.start = parse_date(value, vocabulary, where)
    elif name == "end":
        details.end = parse_date(value, vocabulary, where)
    elif name in ("type", "round") and vocabulary.find_rating_type(written):
        details.type = vocabulary.find_rating_type(written)
    elif name == "round":
        details.round = written
    elif name in ("event", "name") and written:
        details.titles.insert(0, written)
    elif name == "event_id" and written.strip("0"):
        details.references.add(f"fide{fold_alphanumeric(written)}")
    elif name == "period":
        details.period = value
    elif name == "rounds" and re.fullmatch(r"[0-9]{1,3}", written):
        details.round_count = int(written)
    elif name == "city":
        details.venue = replace(details.venue, city=written)
    elif name == "chief_arbiter":
        details.venue = replace(details.venue, chief_arbiter=written)
    elif name == "federation" and (code := re.search(r"\b[A-Z]{3}\b", written)):
        details.venue = replace(details.venue, federation=code[0])
