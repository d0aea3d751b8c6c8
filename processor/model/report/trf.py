"""An event as FIDE's tournament report file (TRF) has it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from processor.model.clocks import Clocks
from processor.model.decisions import Person
from processor.model.inputs import Entries, Venue
from processor.model.problems import Problem
from processor.model.report.trf_extras import TrfRecord


class EntryPlace(NamedTuple):
    """Where an event's files have a player. It is the same whoever the player is taken to be."""

    file: str
    row: int
    column: int
    name: str

    @classmethod
    def of(cls, entries: Entries, entry: int) -> "EntryPlace":
        row = int(entries.row[entry])
        return cls(entries.file[entry], row, int(entries.column[entry]), entries.name[entry])


@dataclass(frozen=True)
class TrfSupplement:
    """What the officer adds to the event's files."""

    name: str = ""
    venue: Venue = field(default_factory=Venue)
    # The first is that of round 1, unless there is just one for each round of a part.
    round_dates: tuple[date | None, ...] = ()
    has_all_rounds: bool = False  # The report is to hold the games of earlier lists too.
    fide_ids: Mapping[EntryPlace, str] = field(default_factory=dict)  # These are the register's.


@dataclass(frozen=True)
class TrfGame:
    """One player's side of a game, or their bye."""

    opponent: int  # This is the opponent's starting rank, or 0 if there is no opponent.
    is_white: bool | None  # This is None if the colours are not known.
    sign: str  # This is the result as the file spells it, such as `=`, `+` or `F`.


@dataclass(frozen=True)
class TrfPlayer:
    """One player's line in the file."""

    number: int  # This is the starting rank.
    person: Person  # The ID and rating are FIDE's, or blank.
    title: str
    games: list[TrfGame]  # Each of the report's rounds has one.
    points: Decimal
    rank: int
    place: EntryPlace


class TrfTeam(NamedTuple):
    name: str
    numbers: list[int]  # These are its players' starting ranks, in the order of the boards.


class TrfRound(NamedTuple):
    number: int  # This is the event's own. A report of a part counts its rounds from 1 again.
    day: date | None


@dataclass(frozen=True)
class TrfReport:
    """An event as it would be sent to FIDE, with what FIDE would object to."""

    name: str
    venue: Venue
    start: date | None
    end: date | None
    type: str  # This is blank if the rating type is only assumed.
    time_control: str
    clocks: Clocks | None
    rounds: list[TrfRound]  # Games without rounds leave this empty.
    players: list[TrfPlayer]
    teams: list[TrfTeam]
    kept_records: list[TrfRecord]  # These came in the event's own TRF file, and are still true.
    is_continued: bool  # Its first games were on an earlier list than its last.
    objections: list[Problem]  # An error is about something that FIDE cannot do without.

    @property
    def can_be_written(self) -> bool:
        return bool(self.rounds)

    @property
    def is_complete(self) -> bool:
        return not any(objection.is_error for objection in self.objections)
