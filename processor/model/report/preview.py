"""A month in the making, file by file, as the app shows it."""

from dataclasses import dataclass, field
from datetime import date

from processor.model.decisions import Decision, Person
from processor.model.inputs import FileRole
from processor.model.phrase import Phrase
from processor.model.problems import Problem


@dataclass(frozen=True)
class EventPreview:
    number: int
    address: str
    name: str
    type: str
    start: date | None
    end: date | None
    time_control: str
    players: int
    games: int  # played over the board
    repeated_games: int  # of them, rated before or in another file
    is_left_out: bool
    reason: str


@dataclass(frozen=True)
class FilePreview:
    name: str
    role: FileRole | None  # None if it could not be read
    events: list[EventPreview] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    is_left_out: bool = False


@dataclass(frozen=True)
class GamePreview:
    row: int  # among the month's games
    round: str
    white: Person
    black: Person | None  # None in a bye
    result: str  # as a crosstable would print it
    status: str  # a code of Status
    reason: str
    result_in_file: str  # the file's result, if the officer has changed it


@dataclass(frozen=True)
class CellPreview:
    text: str  # such as 12w1
    game: int  # its row among the month's games
    is_changed: bool  # by the officer


@dataclass(frozen=True)
class DecisionPreview:
    decision: Decision
    key: str
    sentence: Phrase


@dataclass(frozen=True)
class RowPreview:
    """A row of the crosstable as it was read."""

    number: int
    person_in_file: Person
    matched_person: Person | None  # None for a guest, or a row in question
    cells: list[list[CellPreview]]  # by round
    score: float


@dataclass(frozen=True)
class CrosstablePreview:
    rounds: list[str]
    rows: list[RowPreview]
    games: list[GamePreview]
