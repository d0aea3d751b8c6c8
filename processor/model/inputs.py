"""What the files say, before anything is settled: the loaders' result."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from enum import Enum, StrEnum
from pathlib import Path

from processor.model.arrays import Array
from processor.model.codes import PLAYED, GameStatus
from processor.model.decisions import Decision
from processor.model.locations import Addresses, Location
from processor.model.months import Month
from processor.model.problems import Problem
from processor.model.table import (
    CODE,
    COUNT,
    DAY,
    FLAG,
    MONTH,
    POINTS,
    RESULT,
    ROW,
    TEXT,
    Column,
    Table,
    optional_unit,
)


class Players(Table):
    id: Column = Column(TEXT, "FIDE's, the federation's, or one that we made up")
    name: Column = Column(TEXT)
    federation: Column = Column(TEXT, "in capitals")
    sex: Column = Column(TEXT, "M or F")
    title: Column = Column(TEXT)
    national_id: Column = Column(TEXT, "private: it may be an identity number")
    birth_year: Column = Column(COUNT, "0 if unknown")
    club: Column = Column(TEXT, "from a list or the register; an event's may be only a team")
    region: Column = Column(TEXT, "likewise")


class Entries(Players):
    """A player as one event's file shows them."""

    event: Column = Column(ROW, "among the events")
    rating: Column = Column(optional_unit(POINTS), "as printed")
    start_number: Column = Column(
        COUNT, "the number that tells a crosstable's rows apart; 0 in a game list"
    )
    row: Column = Column(COUNT, "of the name's cell")
    column: Column = Column(COUNT, "of the name's cell")
    file: Column = Column(TEXT, "blank for the event's own")


class Pairings(Table):
    """A game, a forfeit or a bye, as a file shows it."""

    event: Column = Column(ROW, "among the events")
    white: Column = Column(ROW, "of Entries")
    black: Column = Column(ROW, "of Entries; NOBODY in a bye")
    white_score: Column = Column(RESULT)
    black_score: Column = Column(RESULT)
    status: Column = Column(CODE, "GameStatus")
    has_colours: Column = Column(FLAG, "the file says who had White")
    round: Column = Column(TEXT, "blank if the file does not say")
    written_date: Column = Column(ROW, "among the written dates")
    file: Column = Column(TEXT)
    white_row: Column = Column(COUNT, "of the cell with White's result")
    white_column: Column = Column(COUNT)
    black_row: Column = Column(COUNT, "of the cell with Black's result")
    black_column: Column = Column(COUNT)


@dataclass(frozen=True)
class WrittenDate:
    """A date as the file has it, with every way to read it: by order of parts (`dmy`), or `""` if there is no doubt."""

    text: str
    dates_by_order: dict[str, date]
    location: Location
    is_round_date: bool = False  # round dates in fixed columns follow a convention of their own


class SourceFormat(Enum):
    """Of two views of one event, the one that comes first here is trusted more."""

    EXPORT = 0  # a workbook, a text table or a TRF file
    PAGE = 1
    PGN = 2


@dataclass(frozen=True)
class EventOrigin:
    """Where an event stands, and what kind of record it is."""

    location: Location
    addresses: Addresses
    is_hand_compiled: bool = (
        False  # in a table of games that a person keeps, and not a pairing program's output
    )
    is_mirrored: bool = (
        False  # each game stands in both players' rows, so nobody can have two in a round
    )
    source_format: SourceFormat = SourceFormat.EXPORT
    joined_files: dict[str, Addresses] = field(
        default_factory=dict, hash=False
    )  # the other files that it was read from

    @property
    def files(self) -> list[str]:
        return [self.location.file, *self.joined_files]

    def cell_location(self, row: int, column: int, file: str = "") -> Location:
        return Location(
            file or self.location.file,
            self.joined_files.get(file, self.addresses).place(row, column),
        )


@dataclass(frozen=True)
class Venue:
    """What only FIDE's report needs to know of an event."""

    city: str = ""
    federation: str = ""
    chief_arbiter: str = ""

    def filled_from(self, other: "Venue") -> "Venue":
        return Venue(
            self.city or other.city,
            self.federation or other.federation,
            self.chief_arbiter or other.chief_arbiter,
        )


@dataclass(frozen=True)
class WrittenEvent:
    name: str
    has_name: bool  # False if the name is only the file's
    origin: EventOrigin
    type: str = ""  # the file's own word
    folder_rating_type: str = ""
    time_control: str = ""
    is_time_in_seconds: bool = False  # the time control is coded, as in `5400+30`
    start: WrittenDate | None = None
    end: WrittenDate | None = None
    references: frozenset[str] = frozenset()  # Chess-Results' and FIDE's numbers for it
    round_count: int = 0  # that the file says it has
    venue: Venue = Venue()

    @property
    def location(self) -> Location:
        return self.origin.location


@dataclass(frozen=True)
class WrittenGames:
    events: list[WrittenEvent]
    entries: Entries
    pairings: Pairings
    dates: list[WrittenDate]


class ListFacts(Table):
    """What a supplied list says of each player."""

    rating: Column = Column(POINTS)
    k: Column = Column(optional_unit(COUNT))
    games: Column = Column(optional_unit(COUNT), "of the list's own month")
    total_games: Column = Column(optional_unit(COUNT))
    peak: Column = Column(optional_unit(POINTS))
    last_game: Column = Column(optional_unit(MONTH))
    inactive: Column = Column(optional_unit(COUNT), "1 or 0")
    guesses: Column = Column(optional_unit(COUNT), "Guess; only our own reports say")
    is_k_computed: Column = Column(
        optional_unit(CODE), "1 for a K of our own making, from which nothing may be inferred"
    )


@dataclass(frozen=True)
class ListPart:
    """One type and month of a supplied list."""

    type: str  # "" if the file does not say
    month: Month | None
    rows: Array  # of the list's players
    facts: ListFacts


@dataclass(frozen=True)
class RememberedEvent:
    key: str  # every sending of one event has the same
    name: str  # "" if it had none of its own
    type: str
    start: date | None
    end: date | None
    references: frozenset[str]
    address: str = ""  # by which a decision of its month can name it


class RememberedGames(Table):
    """The games of earlier periods, by which an event is known when it is sent again."""

    event: Column = Column(ROW, "among the remembered events")
    period: Column = Column(MONTH, "the list that took it in")
    round: Column = Column(TEXT)
    date: Column = Column(DAY)
    white: Column = Column(TEXT, "ID")
    black: Column = Column(TEXT, "ID")
    white_score: Column = Column(RESULT)
    black_score: Column = Column(RESULT)
    status: Column = Column(CODE, "Status: one of REMEMBERED")
    has_colours: Column = Column(FLAG)


REMEMBERED_STATUSES = (PLAYED, GameStatus.FORFEIT, GameStatus.NOT_RATED, GameStatus.EXCLUDED)


@dataclass(frozen=True)
class EventMemory:
    events: list[RememberedEvent] = field(
        default_factory=list
    )  # one for each sending, the latest last
    games: RememberedGames = field(default_factory=RememberedGames)
    stored_rows: Table | None = (
        None  # the rows as the report had them, to be handed on without packing them again
    )


class PlayerRows(Table):
    player: Column = Column(ROW, "of Players")


class PendingGames(PlayerRows):
    """An unrated player's games against rated opponents, disregarded ones included."""

    type: Column = Column(CODE, "position in TYPES")
    period: Column = Column(MONTH, "the list that took it in")
    event: Column = Column(TEXT, "its name")
    round: Column = Column(TEXT)
    opponent_id: Column = Column(TEXT)
    opponent_name: Column = Column(TEXT)
    opponent_rating: Column = Column(POINTS, "at the time")
    score: Column = Column(RESULT)
    disregarded: Column = Column(FLAG, "8.2.1")


@dataclass(frozen=True)
class CarryOver:
    """What a report of ours holds beyond its lists."""

    period: Month
    pending: PendingGames  # `player` is a row of the report's own players
    memory: EventMemory
    decisions: list[Decision]  # the lasting ones, and those that were used up in their month
    federation: str
    rules_checksum: str  # "" for FIDE's
    rules_text: str  # "" for FIDE's, and in format 1
    figures_digest: str  # a checksum of its ratings and of the games towards first ones


@dataclass(frozen=True)
class SuppliedList:
    file: str
    players: Players  # an ID recurs in a list that has a row for each type
    parts: list[ListPart]
    locate: Callable[[int], Location]  # by row of `players`
    carry_over: CarryOver | None = None
    is_from_fide: bool = False
    is_auto_detected: bool = False  # found among the events, and not named as a list

    @property
    def labels(self) -> Array:
        """What to call each player in a message."""
        return self.players.name if self.players.has(Players.name) else self.players.id


class FileRole(StrEnum):
    """What a file was used as, in the order in which a report names them."""

    LIST = "list"
    EVENTS = "events"
    DECISIONS = "decisions"
    RULES = "rules"
    VOCABULARY = "vocabulary"
    UNUSED = "unused"


@dataclass(frozen=True)
class InputFile:
    path: Path | None  # None if it is not on the disk
    name: str
    role: FileRole
    checksum: str


@dataclass(frozen=True)
class CodePageFile:
    """A text file that is not Unicode, with some of its names to check the code page by."""

    name: str
    code_page: str
    samples: tuple[bytes, ...]

    def samples_in(self, code_page: str) -> tuple[str, ...]:
        return tuple(sample.decode(code_page, "replace") for sample in self.samples)


@dataclass(frozen=True)
class Inputs:
    games: WrittenGames
    lists: list[SuppliedList]
    decisions: list[Decision]
    files: list[InputFile] = field(default_factory=list)
    event_files: frozenset[str] = frozenset()  # by name, readable or not
    are_lists_valid: bool = True
    problems: tuple[Problem, ...] = ()
    code_page_files: dict[str, CodePageFile] = field(default_factory=dict)
    folder_months: dict[str, Month] = field(
        default_factory=dict
    )  # that the events came from, if named for a month

    @property
    def latest_carry_over(self) -> CarryOver | None:
        """The latest of our own reports among the lists."""
        reports = [supplied.carry_over for supplied in reversed(self.lists) if supplied.carry_over]
        return max(reports, key=lambda carried: carried.period, default=None)
