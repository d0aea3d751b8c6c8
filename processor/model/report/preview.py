"""A month in the making, file by file, as the app shows it."""

from dataclasses import dataclass, field
from datetime import date

from processor.model.decisions import Decision, Person
from processor.model.inputs import FileRole
from processor.model.phrase import Phrase
from processor.model.problems import Problem


@dataclass(frozen=True)
class EventPreview:
    """An event's details and counts, as they were read."""

    number: int
    address: str
    name: str
    type: str
    start: date | None
    end: date | None
    time_control: str
    players: int
    games: int  # These were played over the board.
    repeated_games: int  # This many of them were rated before, or are in another file.
    is_left_out: bool
    reason: str
    check_codes: list[str]  # These are keys under [check] in the language files.


@dataclass(frozen=True)
class FilePreview:
    """One of the month's files, with the events and problems that were found in it."""

    name: str
    role: FileRole | None  # This is None if the file could not be read.
    events: list[EventPreview] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    is_left_out: bool = False


@dataclass(frozen=True)
class GamePreview:
    """One game of an event, with the officer's decisions applied."""

    row: int  # This is its row among the month's games.
    round: str
    white: Person
    black: Person | None  # This is None in a bye.
    result: str  # This is written as a crosstable would print it.
    status: str  # This is the code of a GameStatus.
    reason: str
    result_in_file: str  # This is set only if the officer has changed the result.
    is_added: bool


@dataclass(frozen=True)
class CellPreview:
    """One game in a player's row of the crosstable."""

    text: str  # An example is `12w1`.
    game: int  # This is its row among the month's games.
    is_changed: bool  # The officer has changed the game.


@dataclass(frozen=True)
class DecisionPreview:
    """A decision, with the key that identifies it and a sentence that says what it does."""

    decision: Decision
    key: str
    sentence: Phrase


@dataclass(frozen=True)
class RowPreview:
    """A row of the crosstable as it was read."""

    number: int
    person_in_file: Person
    matched_person: Person | None  # This is None for a guest, or for a row that is in question.
    cells: list[list[CellPreview]]  # There is a list for each round.
    score: float


@dataclass(frozen=True)
class CrosstablePreview:
    """One event, both as a crosstable and as a list of games."""

    rounds: list[str]
    rows: list[RowPreview]
    games: list[GamePreview]
