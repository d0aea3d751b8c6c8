"""An event as FIDE's tournament report file (TRF) has it."""

from dataclasses import dataclass, field
from datetime import date

from processor.model.clocks import Clocks
from processor.model.decisions import Person
from processor.model.inputs import Venue
from processor.model.problems import Problem


@dataclass(frozen=True)
class TrfSupplement:
    """What the officer adds to the event's files."""

    name: str = ""
    venue: Venue = field(default_factory=Venue)
    round_dates: tuple[date | None, ...] = ()  # The first is that of round 1.


@dataclass(frozen=True)
class TrfGame:
    """One player's side of a game."""

    opponent: int  # This is the opponent's starting rank, or 0 if there is no opponent.
    is_white: bool | None  # This is None if the colours are not known.
    score: int  # The score is in half points.
    status: int  # This is a GameStatus.


@dataclass(frozen=True)
class TrfPlayer:
    """One player's line in the file."""

    number: int  # This is the starting rank.
    person: Person  # The ID and rating are FIDE's, or blank.
    title: str
    games: dict[int, TrfGame]  # The key is the round.

    @property
    def score(self) -> int:
        return sum(game.score for game in self.games.values())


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
    round_dates: list[date | None]  # Each round has one. Games without rounds leave this empty.
    players: list[TrfPlayer]
    objections: list[Problem]  # An error is about something that FIDE cannot do without.

    @property
    def can_be_written(self) -> bool:
        return bool(self.round_dates)

    @property
    def is_complete(self) -> bool:
        return not any(objection.is_error for objection in self.objections)
