"""An event as FIDE's tournament report file has it."""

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
    round_dates: tuple[date | None, ...] = ()  # from round 1


@dataclass(frozen=True)
class TrfGame:
    opponent: int  # starting rank; 0 for none
    is_white: bool | None  # None if it is not known
    score: int  # half points
    status: int  # Status


@dataclass(frozen=True)
class TrfPlayer:
    number: int
    person: Person  # with FIDE's ID and rating, or none
    title: str
    games: dict[int, TrfGame]  # by round

    @property
    def score(self) -> int:
        return sum(game.score for game in self.games.values())


@dataclass(frozen=True)
class TrfReport:
    name: str
    venue: Venue
    start: date | None
    end: date | None
    type: str  # "" if it is only assumed
    time_control: str
    clocks: Clocks | None
    round_dates: list[date | None]  # one for each round; empty if the games have no rounds
    players: list[TrfPlayer]
    objections: list[Problem]  # an error is something that FIDE cannot do without

    @property
    def can_be_written(self) -> bool:
        return bool(self.round_dates)

    @property
    def is_complete(self) -> bool:
        return not any(own.is_error for own in self.objections)
