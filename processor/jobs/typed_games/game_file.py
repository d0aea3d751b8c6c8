"""A typed event as a file, which is an ordinary game list with a mark for each newcomer.

It is a workbook, since Excel would turn a CSV file's `1-0` into a date and its `007` into 7.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from processor.jobs.typed_games.people import TypedPlayer
from processor.loaders.cells.dates import possible_dates
from processor.loaders.cells.notations import parse_result
from processor.loaders.cells.values import CellParsers, UnreadableCell, parse_player_id
from processor.loaders.containers.discovery import make_source
from processor.loaders.containers.document import Document
from processor.loaders.containers.grid import cell_text
from processor.loaders.context import ReaderContext, report_file_errors
from processor.loaders.reader import ContentKind
from processor.loaders.registry import recognise_file
from processor.loaders.tables.section import SIDES, Section
from processor.model.problems import Refusal, refusal
from processor.report.preview import format_result
from processor.text.language import Language
from processor.writers.workbook.forms import add_form
from processor.writers.workbook.xlsx import WorkbookWriter

RESULTS = ("1-0", "½-½", "0-1", "+/-", "-/+", "-/-")
_DETAIL_FIELDS = ("event", "type", "start", "end", "time_control")
_SIDE_SUFFIXES = ("", "_id", "_birth_year", "_rating", "_newcomer")
_OUR_FIELDS = {*_DETAIL_FIELDS, "round", "result"}
_OUR_FIELDS |= {side + suffix for side in SIDES for suffix in _SIDE_SUFFIXES}


@dataclass(frozen=True)
class EventDetails:
    """What is typed of the event itself. The dates are ISO dates."""

    event: str = ""
    type: str = ""
    start: str = ""
    end: str = ""
    time_control: str = ""


@dataclass(frozen=True)
class TypedGame:
    round: str
    white: TypedPlayer
    black: TypedPlayer
    result: str
    # The officer added these cells in Excel. The keys are their headers.
    other_cells: dict[str, Any] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class TypedEvent:
    details: EventDetails = EventDetails()
    games: tuple[TypedGame, ...] = ()


def workbook_bytes(event: TypedEvent, say: Language) -> bytes:
    details = event.details
    start = date.fromisoformat(details.start)
    event_cells = {
        "start": start,
        "end": date.fromisoformat(details.end) if details.end else start,
        "event": details.event,
        "type": say(f"type.{details.type}"),
        "time_control": details.time_control,
    }
    other_headers = dict.fromkeys(header for game in event.games for header in game.other_cells)
    rows = []
    for game in event.games:
        cells = event_cells | _game_cells(game, say)
        row = {say(f"column.{name}"): cell or None for name, cell in cells.items()}
        rows.append(row | other_headers | game.other_cells)
    text_fields = ("event", "time_control", "round", "result", *SIDES, "white_id", "black_id")
    book = WorkbookWriter(say, details.event)
    add_form(book, "games", rows, [say(f"column.{name}") for name in text_fields])
    with TemporaryDirectory() as folder:
        path = Path(folder, "games.xlsx")
        book.save(path)
        return path.read_bytes()


def _game_cells(game: TypedGame, say: Language) -> dict[str, object]:
    cells: dict[str, object] = {
        "round": game.round,
        "white": game.white.name,
        "result": game.result,
        "black": game.black.name,
    }
    for side, player in zip(SIDES, (game.white, game.black), strict=True):
        cells[f"{side}_id"] = player.id
        cells[f"{side}_newcomer"] = say("common.yes") if player.is_new else ""
        cells[f"{side}_birth_year"] = player.birth_year
        cells[f"{side}_rating"] = player.rating
    return cells


def read_typed_event(path: Path, context: ReaderContext) -> TypedEvent:
    """Reads a typed file, and refuses one that has more than could be written back."""
    source = make_source(path, context)
    with report_file_errors(source, context):
        contents = recognise_file(Document(source, context), context)
        sections = contents.sections_of_kind(ContentKind.GAMES)
        is_one_table = len(sections) == len(contents.parts) == 1
        if not is_one_table or contents.unrecognised_sheets:
            raise refusal("not-typed", source.location)
        event = _TableReader(sections[0], context).read()
        context.problems.stop_on_errors()
        return event
    raise Refusal(*context.problems.errors)


class _TableReader:
    def __init__(self, section: Section, context: ReaderContext) -> None:
        self._section = section
        self._sheet = section.sheet
        self._context = context
        self._parsers = CellParsers(context.vocabulary)
        self._rows = [row for row in section.rows if self._sheet.filled_cells(row)]

    def read(self) -> TypedEvent:
        if not self._section.is_typed:
            raise refusal("not-typed", self._sheet.source.location)
        start = self._read_detail("start", self._parse_date)
        end = self._read_detail("end", self._parse_date)
        details = EventDetails(
            event=self._read_detail("event", cell_text),
            type=self._read_detail("type", self._parsers.parse_rating_type),
            start=start,
            end="" if end == start else end,
            time_control=self._read_detail("time_control", cell_text),
        )
        return TypedEvent(details, tuple(map(self._read_game, self._rows)))

    def _read_cell(self, row: int, name: str, parse: Callable[[Any], Any] = cell_text) -> Any:
        column = self._section.find_column(name)
        cell = self._sheet.cell(row, column)
        try:
            return parse(cell)
        except UnreadableCell as fault:
            location = self._sheet.location_at(row, column or 0)
            self._context.report_bad_cell(location, cell, fault.expected)
            return parse("")

    def _read_detail(self, name: str, parse: Callable[[Any], str]) -> str:
        """Returns the one value that the rows have. With two, the file holds two events."""
        values = {self._read_cell(row, name, parse) for row in self._rows} - {""}
        if len(values) > 1:
            raise refusal("not-typed", self._sheet.source.location)
        return str(min(values, default=""))

    def _parse_date(self, cell: Any) -> str:
        """Returns a blank for a date that has two readings, so that the page asks for it."""
        days = set(possible_dates(cell, self._context.vocabulary).values())
        return days.pop().isoformat() if len(days) == 1 else ""

    def _read_game(self, row: int) -> TypedGame:
        result = self._read_cell(row, "result")
        scores = parse_result(result)
        # Anything but the usual results stays as it is written, and the month's check judges it.
        if scores and format_result(*scores) in RESULTS:
            result = format_result(*scores)
        white, black = (self._read_player(row, side) for side in SIDES)
        return TypedGame(
            self._read_cell(row, "round"), white, black, result, self._other_cells(row)
        )

    def _read_player(self, row: int, side: str) -> TypedPlayer:
        parsers = self._parsers
        return TypedPlayer(
            name=self._read_cell(row, side),
            id=self._read_cell(row, f"{side}_id", parse_player_id),
            birth_year=max(self._read_cell(row, f"{side}_birth_year", parsers.parse_birth_year), 0),
            rating=max(self._read_cell(row, f"{side}_rating", parsers.parse_rating), 0),
            is_new=bool(self._read_cell(row, f"{side}_newcomer", parsers.parse_flag)),
        )

    def _other_cells(self, row: int) -> dict[str, Any]:
        section = self._section
        ours = {section.find_column(name) for name in _OUR_FIELDS}
        return {
            section.header_text(column) or f"({column + 1})": self._sheet.cell(row, column)
            for column, _ in self._sheet.filled_cells(row)
            if column not in ours
        }
