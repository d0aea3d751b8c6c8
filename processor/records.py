"""What the loaders hand to the checks."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pandas as pd

from processor.arrays import Array
from processor.problems import Where


@dataclass(frozen=True)
class WrittenDate:
    """A date as the file has it, with every way to read it: by order of parts (`dmy`), or `""` if there is no doubt."""

    text: str
    readings: dict[str, date]
    where: Where
    of_round: bool = False  # TRF's round dates follow a convention of their own


@dataclass(frozen=True)
class Event:
    name: str
    named: bool  # False if the name is only the file's
    where: Where
    sheet: str
    layout: str  # crosstable, trf, pairings or games
    type: str = ""  # the file's own word
    folder_type: str = ""
    time_control: str = ""
    in_seconds: bool = False  # the time control is TRF26's coded one
    written_start: WrittenDate | None = None
    written_end: WrittenDate | None = None
    references: frozenset[str] = frozenset()  # Chess-Results' and FIDE's numbers for it
    # Settled by the checks:
    seconds: int = 0  # for the number of moves in the rules; 0 if unknown
    start: int = 0
    end: int = 0
    match: bool = False
    approved: bool = False
    separate: bool = False
    key: str = ""  # by which reports remember it; every sending of one event has the same
    left_out: str = ""  # excluded or skipped
    reason: str = ""


@dataclass(frozen=True)
class Games:
    """A period's games: tables ENTRIES and GAMES, and the events and dates they point to."""

    events: list[Event]
    entries: pd.DataFrame
    games: pd.DataFrame
    dates: list[WrittenDate]


@dataclass(frozen=True)
class Ratings:
    """One type and month of a supplied list: columns of LISTED for some rows of its players."""

    type: str
    month: int  # 0 if the file does not say
    rows: Array
    columns: dict[str, Array]


@dataclass(frozen=True)
class Decision:
    kind: str
    where: Where
    name: str = ""
    id: str = ""
    event: str = ""
    number: int = 0
    round: str = ""
    opponent: str = ""
    type: str = ""
    value: str = ""
    reason: str = ""
    period: int = 0  # the list on which a lasting decision was first used; 0 for a new one


@dataclass(frozen=True)
class RatedGames:
    """One round of an event that an earlier period rated; see `rated_games.py` for `games`."""

    key: str
    event: str
    type: str
    start: int
    end: int
    references: str
    period: int
    round: str
    date: int
    games: str


@dataclass(frozen=True)
class Carried:
    """What a report of ours holds beyond its lists."""

    period: int
    pending: pd.DataFrame  # PENDING; `player` is a row of the report's players
    rated: list[RatedGames]
    decisions: list[Decision]
    federation: str
    rules_checksum: str


@dataclass
class SuppliedList:
    file: str
    players: dict[str, Array]  # columns of PLAYERS; an ID recurs in a list that has a row for each type
    ratings: list[Ratings]
    locate: Callable[[int], Where]
    carried: Carried | None = None
    from_fide: bool = False


@dataclass(frozen=True)
class Input:
    path: Path | None  # None for a DataFrame
    name: str
    role: str
    checksum: str


@dataclass(frozen=True)
class Inputs:
    games: Games
    lists: list[SuppliedList]
    decisions: list[Decision]
    files: list[Input]
    event_files: set[str]  # by name, readable or not
    lists_sound: bool
