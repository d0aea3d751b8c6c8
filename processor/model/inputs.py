"""The loaders' result: what the files say, before anything is settled."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from enum import Enum, StrEnum, auto
from pathlib import Path

from processor.model.arrays import Array
from processor.model.codes import PLAYED, GameStatus
from processor.model.decisions import Decision
from processor.model.locations import Addresses, Location
from processor.model.months import Month
from processor.model.problems import Problem
from processor.model.report.trf_extras import TrfExtras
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
    """Who each player is, apart from their ratings."""

    id: Column = Column(TEXT, "FIDE's, the federation's, or one that we made up")
    name: Column = Column(TEXT)
    federation: Column = Column(TEXT, "in capitals")
    sex: Column = Column(TEXT, "M or F")
    title: Column = Column(TEXT)
    national_id: Column = Column(TEXT, "private, since it may be an identity number")
    birth_year: Column = Column(COUNT, "0 if unknown")
    club: Column = Column(TEXT, "from a list, the register or Swiss-Manager's own file")
    region: Column = Column(TEXT, "from a list or the register")


class Entries(Players):
    """Each row is a player as one event's file shows them."""

    event: Column = Column(ROW, "a position in the list of events")
    rating: Column = Column(optional_unit(POINTS), "as printed in the file")
    start_number: Column = Column(COUNT, "tells a crosstable's rows apart; 0 in a game list")
    row: Column = Column(COUNT, "the row of the cell with the name")
    column: Column = Column(COUNT, "the column of that cell")
    file: Column = Column(TEXT, "blank for the event's main file")
    is_newcomer: Column = Column(FLAG, "the officer says that this ID is nobody on the lists")
    teams: Column = Column(TEXT, "a team's name on each line; only the report to FIDE needs it")
    board: Column = Column(COUNT, "the player's place in the team, or 0")
    trf_signs: Column = Column(TEXT, "a TRF file's sign for the result of each round")
    trf_rank: Column = Column(COUNT, "a TRF file's final rank, or 0")


class Pairings(Table):
    """Each row is a game, a forfeit or a bye, as a file shows it."""

    event: Column = Column(ROW, "a position in the list of events")
    white: Column = Column(ROW, "a row of Entries")
    black: Column = Column(ROW, "a row of Entries; NO_ROW in a bye")
    white_score: Column = Column(RESULT)
    black_score: Column = Column(RESULT)
    status: Column = Column(CODE, "a GameStatus")
    has_colours: Column = Column(FLAG, "the file says who had White")
    round: Column = Column(TEXT, "blank if the file does not say")
    round_label: Column = Column(TEXT, "a PGN's whole Round, with the board or the game of a match")
    written_date: Column = Column(ROW, "a position in WrittenGames.dates")
    file: Column = Column(TEXT)
    white_row: Column = Column(COUNT, "the row of the cell with White's result")
    white_column: Column = Column(COUNT, "the column of that cell")
    black_row: Column = Column(COUNT, "the row of the cell with Black's result")
    black_column: Column = Column(COUNT, "the column of that cell")
    white_points: Column = Column(optional_unit(COUNT), "the half points printed beside White")
    black_points: Column = Column(optional_unit(COUNT), "the half points printed beside Black")


@dataclass(frozen=True)
class WrittenDate:
    """A date as the file has it, with every way to read it."""

    text: str
    # The key is the order of the parts, such as `dmy`, or a blank if there is no doubt.
    dates_by_order: dict[str, date]
    location: Location
    is_round_date: bool = False  # Round dates in fixed columns follow a convention of their own.


class SourceFormat(Enum):
    """The kind of file that shows an event.

    Of two views of one event, the one whose format comes first here is trusted more.
    """

    OWN_FILE = -1  # The pairing program keeps the event in this, and makes the others from it.
    EXPORT = 0  # This is a workbook, a text table or a TRF file.
    PAGE = 1  # This is a saved web page.
    PGN = 2


class Check(StrEnum):
    """Something in an event's files that its games were compared with. Reports store the values."""

    BOTH_ROWS = "both-rows"  # A crosstable has each game in both players' rows.
    POINTS = "points"
    ROUNDS = "rounds"  # The file says how many rounds there were.
    SECOND_VIEW = "second-view"


@dataclass(frozen=True)
class EventOrigin:
    """Where an event was read from, and what kind of record that is."""

    location: Location
    addresses: Addresses
    # The games are in a table that a person keeps, and not in a pairing program's output.
    is_hand_compiled: bool = False
    # Each game stands in both players' rows, so nobody can have two in a round.
    is_mirrored: bool = False
    source_format: SourceFormat = SourceFormat.EXPORT
    # The event was also read from these files. The key is the file's name.
    joined_files: dict[str, Addresses] = field(default_factory=dict, hash=False)
    checks: frozenset[Check] = frozenset()
    is_typed: bool = False  # The table was typed in the app, which may therefore change it.

    @property
    def files(self) -> list[str]:
        return [self.location.file, *self.joined_files]

    @property
    def check_codes(self) -> list[str]:
        """Returns the keys under [check] in the language files that say how it was checked."""
        return [check.value for check in Check if check in self.checks] or ["nothing"]

    def cell_location(self, row: int, column: int, file: str = "") -> Location:
        """Returns the location of a cell in one of the event's files, by default the main one."""
        addresses = self.joined_files.get(file, self.addresses)
        return Location(file or self.location.file, addresses.place(row, column))


@dataclass(frozen=True)
class Venue:
    """The details of an event that only the report to FIDE needs."""

    city: str = ""
    federation: str = ""
    chief_arbiter: str = ""

    def filled_from(self, fallback: "Venue") -> "Venue":
        """Returns these details, with each blank taken from `fallback`."""
        return Venue(
            self.city or fallback.city,
            self.federation or fallback.federation,
            self.chief_arbiter or fallback.chief_arbiter,
        )


@dataclass(frozen=True)
class WrittenEvent:
    """An event's details as its file states them."""

    name: str
    has_name: bool  # This is false if `name` is only the file's name.
    origin: EventOrigin
    type: str = ""  # This is the file's own word for the rating type.
    # The surroundings imply this type, such as the name of the file's folder or of its sheet.
    folder_rating_type: str = ""
    time_control: str = ""
    is_time_in_seconds: bool = False  # The time control is coded, as in `5400+30`.
    start: WrittenDate | None = None
    end: WrittenDate | None = None
    start_month: Month | None = None  # This is from dates without a day, such as `2026.01.??`.
    references: frozenset[str] = frozenset()  # These are Chess-Results' and FIDE's numbers for it.
    round_count: int = 0  # The file says that the event has this many rounds.
    venue: Venue = Venue()
    extras: TrfExtras = field(default_factory=TrfExtras)

    @property
    def location(self) -> Location:
        return self.origin.location

    def with_checks(self, *checks: Check) -> "WrittenEvent":
        return replace(self, origin=replace(self.origin, checks=self.origin.checks | set(checks)))


@dataclass(frozen=True)
class WrittenGames:
    """Everything that was read from event files: the events, their players and their games."""

    events: list[WrittenEvent]
    entries: Entries
    pairings: Pairings
    dates: list[WrittenDate]


class ListFacts(Table):
    """What a supplied list says of each player."""

    rating: Column = Column(POINTS)
    k: Column = Column(optional_unit(COUNT))
    games: Column = Column(optional_unit(COUNT), "the games of the list's own month")
    total_games: Column = Column(optional_unit(COUNT))
    peak: Column = Column(optional_unit(POINTS))
    last_game: Column = Column(optional_unit(MONTH))
    inactive: Column = Column(optional_unit(COUNT), "1 or 0")
    guesses: Column = Column(optional_unit(COUNT), "Guess flags, which only our own reports give")
    is_k_computed: Column = Column(
        optional_unit(CODE), "1 for a K of our own making, from which nothing may be inferred"
    )


@dataclass(frozen=True)
class ListPart:
    """One rating type and month of a supplied list."""

    type: str  # This is blank if the file does not say.
    month: Month | None
    rows: Array  # The facts are about these rows of the list's players.
    facts: ListFacts


@dataclass(frozen=True)
class RememberedEvent:
    """One submission of an event that an earlier list took in."""

    key: str  # Every submission of one event has the same key.
    name: str  # This is blank if the event had no name of its own.
    type: str
    start: date | None
    end: date | None
    references: frozenset[str]
    address: str = ""  # A decision of the event's month can name it by this.


class RememberedGames(Table):
    """The games of earlier periods, by which an event is recognised when it is sent again."""

    event: Column = Column(ROW, "a position in EventMemory.events")
    period: Column = Column(MONTH, "the list that took the game in")
    round: Column = Column(TEXT)
    date: Column = Column(DAY)
    white: Column = Column(TEXT, "the player's ID")
    black: Column = Column(TEXT, "the player's ID")
    white_score: Column = Column(RESULT)
    black_score: Column = Column(RESULT)
    status: Column = Column(CODE, "one of REMEMBERED_STATUSES")
    has_colours: Column = Column(FLAG)


REMEMBERED_STATUSES = (PLAYED, GameStatus.FORFEIT, GameStatus.NOT_RATED, GameStatus.EXCLUDED)


@dataclass(frozen=True)
class EventMemory:
    """The events and games of earlier months, which are kept so that none is rated twice."""

    # There is one for each submission, with the latest last.
    events: list[RememberedEvent] = field(default_factory=list)
    games: RememberedGames = field(default_factory=RememberedGames)
    # These are the rows as the report had them, so that they are handed on without being repacked.
    stored_rows: Table | None = None


class PlayerRows(Table):
    """The base of the tables in which each row belongs to one player."""

    player: Column = Column(ROW, "a row of Players")


class PendingGames(PlayerRows):
    """Unrated players' games against rated opponents, including the disregarded ones."""

    type: Column = Column(CODE, "a position in RATING_TYPES")
    period: Column = Column(MONTH, "the list that took the game in")
    event: Column = Column(TEXT, "the event's name")
    round: Column = Column(TEXT)
    opponent_id: Column = Column(TEXT)
    opponent_name: Column = Column(TEXT)
    opponent_rating: Column = Column(POINTS, "at the time of the game")
    score: Column = Column(RESULT)
    disregarded: Column = Column(FLAG, "part of a first event with a score of zero (8.2.1)")


@dataclass(frozen=True)
class CarryOver:
    """What one of our reports hands on to the next month, beyond its lists."""

    period: Month
    pending: PendingGames  # Here `player` is a row of the report's own players.
    memory: EventMemory
    decisions: list[Decision]  # These are the lasting ones, and those used up in their month.
    federation: str
    rules_checksum: str  # This is blank for FIDE's rules.
    rules_text: str  # This is blank for FIDE's rules, and in format 1.
    figures_digest: str  # This covers the report's ratings and the games towards first ratings.
    # Event files gave these of the report's players their names, in these spellings.
    spellings_by_row: dict[int, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class SuppliedList:
    """A file of ratings, which may cover several rating types and months."""

    file: str
    players: Players  # An ID recurs in a list that has a row for each rating type.
    parts: list[ListPart]
    locate: Callable[[int], Location]  # This finds a row of `players` in the file.
    carry_over: CarryOver | None = None  # Only one of our own reports has this.
    is_from_fide: bool = False
    is_auto_detected: bool = False  # It was found among the events, and not named as a list.

    @property
    def labels(self) -> Array:
        """Returns what to call each player in a message."""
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
    """A file that a run was given, as its report records it."""

    path: Path | None  # This is None if the file is not on the disk.
    name: str
    role: FileRole
    checksum: str


class CodePageBasis(Enum):
    """Why a file was read in its code page."""

    DECISION = auto()  # The officer chose it for this file.
    SETTING = auto()  # The officer chose it for all files.
    DECLARATION = auto()  # The file is a web page that names it.
    GUESS = auto()  # It is the likeliest for the federation's country or language.


@dataclass(frozen=True)
class CodePageFile:
    """A text file that is not Unicode, with some of its names to check the code page by."""

    name: str
    code_page: str
    basis: CodePageBasis
    samples: tuple[bytes, ...]

    @property
    def is_guessed(self) -> bool:
        return self.basis is CodePageBasis.GUESS

    def samples_in(self, code_page: str) -> tuple[str, ...]:
        """Returns the sample names as they would read in a code page."""
        return tuple(sample.decode(code_page, "replace") for sample in self.samples)


@dataclass(frozen=True)
class Inputs:
    """Everything that was read for one month."""

    games: WrittenGames
    lists: list[SuppliedList]
    decisions: list[Decision]
    files: list[InputFile] = field(default_factory=list)
    event_files: frozenset[str] = frozenset()  # These are their names, readable or not.
    # These event files were not read, by the officer's decision.
    left_out_files: frozenset[str] = frozenset()
    files_of_absent_events: frozenset[str] = frozenset()  # Of those, the ones with no view left.
    site_files: frozenset[str] = frozenset()  # These are the pages that Vega or Sevilla wrote.
    are_lists_valid: bool = True
    problems: tuple[Problem, ...] = ()
    code_page_files: dict[str, CodePageFile] = field(default_factory=dict)
    # The events came from these folders, which are named for these months.
    folder_months: dict[str, Month] = field(default_factory=dict)

    @property
    def latest_carry_over(self) -> CarryOver | None:
        """Returns the carry-over of the latest of our own reports among the lists."""
        carry_overs = [
            supplied_list.carry_over
            for supplied_list in reversed(self.lists)
            if supplied_list.carry_over
        ]
        return max(carry_overs, key=lambda carry_over: carry_over.period, default=None)
