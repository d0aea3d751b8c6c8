"""FIDE's tournament report file: TRF06, TRF16 and TRF26, individual and team."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from processor.loaders.cells import notations
from processor.loaders.cells.dates import parse_date
from processor.loaders.cells.notations import GameCell
from processor.loaders.cells.values import parse_half_points
from processor.loaders.collector import Collector
from processor.loaders.containers.document import Document, FileFormat
from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import SNIFF_BYTES, Source
from processor.loaders.context import ReaderContext
from processor.loaders.events.mirror import Crosstable, collect_crosstable
from processor.loaders.reader import ContentKind, Layout
from processor.loaders.tables.details import default_event_name, parse_round_count
from processor.loaders.tables.players import mark_blanks_unrated, parse_player_columns
from processor.loaders.trf_extras.records import (
    find_records,
    read_teams,
    records_to_keep,
    tells_of_teams,
)
from processor.loaders.trf_extras.teams import collect_teams
from processor.model.arrays import object_array
from processor.model.codes import NOT_GIVEN
from processor.model.inputs import Entries, EventOrigin, Venue, WrittenDate, WrittenEvent
from processor.model.locations import LineAddresses, Location, line_location
from processor.model.problems import refusal
from processor.model.report.trf_extras import (
    SCORING_LETTER_BY_SIGN,
    TrfExtras,
    TrfScoring,
    TrfSource,
    complete_scoring,
    is_national_code,
)
from processor.model.table import Column, Columns

LAYOUT = Layout(ContentKind.GAMES)

# A line begins with a code of three characters, which says what kind of record it is.
_CODE_LENGTH = 3
_PLAYER = "001"
_EVENT_NAME = "012"
_CITY = "022"
_FEDERATION = "032"
_START_DATE = "042"
_END_DATE = "052"
_EVENT_TYPE = "092"
_CHIEF_ARBITER = "102"
_TIME_CONTROL = "122"
_ROUND_DATES = "132"
_ROUND_COUNT = "142"
_OLD_ROUND_COUNT = "XXR"
_SCORING = "162"
_CODED_TIME_CONTROL = "222"

# The positions of the fields in a player's line, counted from 0.
_SPAN_BY_COLUMN = {
    Entries.sex: slice(9, 10),
    Entries.title: slice(10, 13),
    Entries.name: slice(14, 47),
    Entries.rating: slice(48, 52),
    Entries.federation: slice(53, 56),
    Entries.id: slice(57, 68),
    Entries.birth_year: slice(69, 79),
}
_NAME_SPAN = _SPAN_BY_COLUMN[Entries.name]
_RATING_SPAN = _SPAN_BY_COLUMN[Entries.rating]
_NUMBER_SPAN = slice(4, 8)
_POINTS_SPAN = slice(80, 84)
_RANK_SPAN = slice(85, 89)
_GAP_POSITIONS = (8, 47, 52, 56, 68, 79)
_FIRST_ROUND_START = 90
_ROUND_WIDTH = 10
# These three are positions within a round.
_OPPONENT_OFFSET = 1
_GAP_OFFSET = 5
_RESULT_OFFSET = 8

_LETTER_AND_POINTS = re.compile(r"([WDLAPX]) *(\d{1,3}(?:\.\d{1,3})?|\.\d)")

_PLAYER_LINE = re.compile(r"(?:^|[\r\n])001 [ \d]{3}\d[ \r\n]")
# An event's name, followed by another record of the header.
_HEADER_LINES = re.compile(r"012 .*[\r\n]+0\d2\b")
# A rating in its place is blank, flush with either end, or not a number at all. Digits with spaces
# on both sides, or with a space between them, have slipped.
_ALIGNED_RATING = re.compile(r" *\d*|\d+ +|.*[^\d ].*")
_LONGEST_DETAIL = 300


class _Line(NamedTuple):
    number: int
    text: str


_LinesByCode = dict[str, list[_Line]]
# It takes a line's number and a position in the line.
_Locator = Callable[[int, int], Location]


def claims(document: Document, context: ReaderContext) -> bool:
    start = document.text[:SNIFF_BYTES] if document.file_format is FileFormat.TEXT else ""
    return bool(_PLAYER_LINE.search(start) or _HEADER_LINES.match(start))


def read(document: Document, into: Collector, context: ReaderContext) -> bool:
    for records in _split_reports(document.text):
        if _PLAYER not in records:
            raise document.source.unusable_error("no_players")
        _read_report(records, document.source, into, context)
    return True


def _split_reports(text: str) -> list[_LinesByCode]:
    """Returns the records of each report, since several may have been pasted into one file."""
    reports: list[_LinesByCode] = [{}]
    lines = re.split(r"\r\n?|\n", text.replace("\xa0", " "))
    for number, line in enumerate(lines, 1):
        code = _PLAYER if line.lstrip().startswith(f"{_PLAYER} ") else line[:_CODE_LENGTH]
        if code == _EVENT_NAME and {_EVENT_NAME, _PLAYER} <= reports[-1].keys():
            reports.append({})
        reports[-1].setdefault(code, []).append(_Line(number, line))
    return reports


def _read_report(
    records: _LinesByCode, source: Source, into: Collector, context: ReaderContext
) -> None:
    event = into.add_event(_build_event(records, source, context))

    def locate(line_number: int, position: int) -> Location:
        origin = into.events[event].origin
        return origin.cell_location(line_number - 1, position).with_events(event)

    lines = []
    for line in records[_PLAYER]:
        if aligned_text := _align_fields(line.text.rstrip()):
            lines.append(_Line(line.number, aligned_text))
        else:
            context.problems.error("trf-columns", locate(line.number, 0))
    if len(lines) < len(records[_PLAYER]):
        return
    start_numbers = _read_start_numbers(lines, locate)
    players = _read_players(lines, records, locate, context)
    players |= _collect_extras(records, start_numbers, event, into, context)

    longest_line = max(len(line.text) for line in lines)
    round_starts = range(_FIRST_ROUND_START, longest_line, _ROUND_WIDTH)
    check_limit("rounds", len(round_starts), locate(lines[0].number, 0))
    slots = range(len(round_starts))
    slot_columns = [start + _OPPONENT_OFFSET for start in round_starts]

    def locate_cell(player: int, slot: int) -> Location:
        return locate(lines[player].number, slot_columns[slot])

    def cell_text(player: int, slot: int) -> str:
        start = round_starts[slot]
        return lines[player].text[start : start + _ROUND_WIDTH].strip()

    scoring = _read_scoring(records)
    cells = []
    points = []
    for player, line in enumerate(lines):
        results = [notations.parse_trf_cell(cell_text(player, slot)) for slot in slots]
        for slot in [slot for slot in slots if results[slot] is None]:
            context.report_bad_cell(locate_cell(player, slot), cell_text(player, slot), "trf_cell")
        cells.append(results)
        points.append(_read_points(line.text, results, scoring))
    players[Entries.trf_signs] = object_array(_read_signs(line.text) for line in lines)
    players[Entries.trf_rank] = np.array([_read_rank(line.text) for line in lines])
    round_dates = _read_round_dates(records, round_starts, locate, context)
    table = Crosstable(
        players=players,
        cells=cells,
        points=points,
        slot_columns=slot_columns,
        round_names=[str(slot + 1) for slot in slots],
        locate_cell=locate_cell,
        cell_text=cell_text,
        date_indexes=[into.add_date(round_date) for round_date in round_dates],
    )
    collect_crosstable(table, [start_numbers], event, into, context)


def _build_event(records: _LinesByCode, source: Source, context: ReaderContext) -> WrittenEvent:
    vocabulary = context.vocabulary

    def text_of(code: str) -> str:
        if code not in records:
            return ""
        return records[code][0].text[_CODE_LENGTH:].strip()[:_LONGEST_DETAIL]

    def location_of(code: str) -> Location:
        return line_location(source.name, records[code][0].number)

    def date_of(code: str) -> WrittenDate | None:
        text = text_of(code)
        return parse_date(text, vocabulary, location_of(code)) if text else None

    location = location_of(_EVENT_NAME if _EVENT_NAME in records else _PLAYER)
    type_from_time_control = vocabulary.find_rating_type(text_of(_TIME_CONTROL))
    round_count = text_of(_ROUND_COUNT) or text_of(_OLD_ROUND_COUNT)
    return WrittenEvent(
        name=text_of(_EVENT_NAME) or default_event_name(source),
        has_name=bool(text_of(_EVENT_NAME)),
        origin=EventOrigin(location, LineAddresses(), is_mirrored=True),
        type=type_from_time_control or vocabulary.find_rating_type(text_of(_EVENT_TYPE)),
        folder_rating_type=source.folder_rating_type,
        time_control=text_of(_CODED_TIME_CONTROL) or text_of(_TIME_CONTROL),
        is_time_in_seconds=bool(text_of(_CODED_TIME_CONTROL)),
        start=date_of(_START_DATE),
        end=date_of(_END_DATE),
        round_count=parse_round_count(round_count),
        venue=Venue(text_of(_CITY), text_of(_FEDERATION).upper(), text_of(_CHIEF_ARBITER)),
    )


def _collect_extras(
    records: _LinesByCode,
    start_numbers: list[int],
    event: int,
    into: Collector,
    context: ReaderContext,
) -> Columns:
    """Gives the event what its report for FIDE repeats, and returns the players' teams."""
    lines = sorted(line for code in records if code != _PLAYER for line in records[code])
    other_records = find_records(line.text for line in lines)
    event_type = records[_EVENT_TYPE][0].text if _EVENT_TYPE in records else ""
    source = TrfSource(
        file=into.events[event].location.file,
        records=records_to_keep(other_records),
        scoring=_read_scoring(records),
        named_rating_type=context.vocabulary.find_rating_type(event_type),
    )
    into.events[event] = replace(into.events[event], extras=TrfExtras(source=source))
    if not tells_of_teams(other_records):
        return {}
    return collect_teams(read_teams(other_records), start_numbers, event, into)


def _read_signs(line: str) -> str:
    """Returns a player's sign for the result of each round, in capitals."""
    signs = line[_FIRST_ROUND_START + _RESULT_OFFSET :: _ROUND_WIDTH]
    return "".join(sign.upper()[0] for sign in signs)


def _read_rank(line: str) -> int:
    rank = line[_RANK_SPAN].strip()
    return int(rank) if rank.isdecimal() else 0


def _align_fields(line: str) -> str | None:
    """Returns a player's line with its fields in place, or None if they cannot be put there.

    Some programs count a name's bytes, or its accents, as letters.
    """
    up_to_name_end = line[: _NAME_SPAN.stop]
    extra_bytes = len(up_to_name_end.encode("utf-8", "replace")) - len(up_to_name_end)
    name_end = _NAME_SPAN.stop - extra_bytes
    with_name_padded = line[:name_end] + " " * extra_bytes + line[name_end:]
    with_accents_joined = unicodedata.normalize("NFC", line)
    for candidate in (line, with_accents_joined, with_name_padded):
        padded_line = candidate.ljust(_FIRST_ROUND_START)
        if _are_details_aligned(padded_line) and _are_rounds_aligned(padded_line):
            return padded_line
    return None


def _are_details_aligned(line: str) -> bool:
    return bool(
        re.fullmatch(r"001 +\d+ *", line[: _NUMBER_SPAN.stop + 1])
        and _ALIGNED_RATING.fullmatch(line[_RATING_SPAN])
        and all(line[position] == " " for position in _GAP_POSITIONS)
    )


def _are_rounds_aligned(line: str) -> bool:
    gaps_before_rounds = line[_FIRST_ROUND_START - 1 :: _ROUND_WIDTH]
    gaps_after_opponents = line[_FIRST_ROUND_START + _GAP_OFFSET :: _ROUND_WIDTH]
    return not gaps_before_rounds.strip() and not gaps_after_opponents.strip()


def _read_start_numbers(lines: list[_Line], locate: _Locator) -> list[int]:
    """Returns each player's number. One that is 0, or is used twice, refuses the file."""
    numbers = [int(line.text[_NUMBER_SPAN]) for line in lines]
    unavailable_numbers = {0}
    for line, number in zip(lines, numbers, strict=True):
        if number in unavailable_numbers:
            raise refusal("number-twice", locate(line.number, _NUMBER_SPAN.start), number=number)
        unavailable_numbers.add(number)
    return numbers


def _read_players(
    lines: list[_Line], records: _LinesByCode, locate: _Locator, context: ReaderContext
) -> Columns:
    """Returns columns of Entries, with a row for each line."""

    def locate_field(player: int, column: Column) -> Location:
        return locate(lines[player].number, _SPAN_BY_COLUMN[column].start)

    cells = {
        column: [line.text[span] for line in lines] for column, span in _SPAN_BY_COLUMN.items()
    }
    if context.uses_national_ratings and (ratings := _read_national_ratings(records, lines)):
        cells[Entries.rating] = ratings
    players = parse_player_columns(cells, locate_field, context)
    mark_blanks_unrated(players, cells)
    players[Entries.row] = np.array([line.number - 1 for line in lines])
    players[Entries.column] = np.full(len(lines), _NAME_SPAN.start)
    is_anonymous = (players[Entries.name] == "") & (players[Entries.id] == "")
    for player in np.flatnonzero(is_anonymous).tolist():
        context.report_bad_cell(locate_field(player, Entries.name), "", "player")
    return players


def _read_national_ratings(records: _LinesByCode, player_lines: list[_Line]) -> list[str]:
    """Returns each player's national rating, or nothing unless just one federation gives them.

    TRF26 has them in lines like a player's, under the federation's code.
    """
    federations = list(filter(is_national_code, records))
    if len(federations) != 1:
        return []
    rating_by_number = {
        line.text[_NUMBER_SPAN].strip(): line.text[_RATING_SPAN] for line in records[federations[0]]
    }
    ratings = [rating_by_number.get(line.text[_NUMBER_SPAN].strip(), "") for line in player_lines]
    return ratings if any(rating.strip().isdigit() for rating in ratings) else []


def _read_round_dates(
    records: _LinesByCode, round_starts: range, locate: _Locator, context: ReaderContext
) -> list[WrittenDate | None]:
    if _ROUND_DATES not in records:
        return []
    line = records[_ROUND_DATES][0]
    dates = []
    for start in round_starts:
        text = line.text[start : start + _ROUND_WIDTH]
        location = locate(line.number, start + 1)
        dates.append(parse_date(text, context.vocabulary, location, is_round_date=True))
    return dates


def _read_scoring(records: _LinesByCode) -> TrfScoring | None:
    """Returns the event's points by letter, if it has a record 162.

    They never change a rating (8.3.2), but the totals rest on them.
    """
    if _SCORING not in records:
        return None
    text = records[_SCORING][0].text[_CODE_LENGTH:].upper()
    scoring = {letter: Decimal(points) for letter, points in _LETTER_AND_POINTS.findall(text)}
    return complete_scoring(scoring)


def _read_points(
    line: str, results: list[GameCell | None], scoring: TrfScoring | None
) -> int | None:
    """Returns a player's total in half points.

    A total that is right by the event's own scoring is converted to the usual one.
    """
    printed_total = line[_POINTS_SPAN]
    signs = _read_signs(line)
    needs_converting = scoring or "X" in signs or "?" in signs
    if not needs_converting or not re.fullmatch(r" *\d+(\.\d+)? *", printed_total):
        return parse_half_points(printed_total)
    points_by_letter = scoring or complete_scoring({})
    letters = [SCORING_LETTER_BY_SIGN[sign] for sign in signs if sign in SCORING_LETTER_BY_SIGN]
    if sum(points_by_letter[letter] for letter in letters) != Decimal(printed_total):
        return NOT_GIVEN if scoring else parse_half_points(printed_total)
    return sum(cell.score for cell in results if cell)
