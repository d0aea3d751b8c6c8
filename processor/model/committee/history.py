"""The published months that a report covers, as a few long tables."""

from dataclasses import dataclass, field

from processor.model.arrays import Array
from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.table import (
    CODE,
    COUNT,
    FLAG,
    HALF_POINTS,
    HUNDREDTHS,
    MONTH,
    POINTS,
    RESULT,
    ROW,
    TEXT,
    Column,
    Table,
)


class People(Players):
    """Everyone in the months, once each, with the ID and details of the last of them."""

    age_group: Column = Column(TEXT, "such as U12 or 50+; blank if unknown")
    is_listed: Column = Column(FLAG, "not so for a guest, or for another federation's player")


class PersonRows(Table):
    """The base of the tables whose rows are about one person, on one list of one type."""

    period: Column = Column(MONTH)
    type: Column = Column(CODE, "an index of RATING_TYPES")
    player: Column = Column(ROW, "a row of People")


class PlayedSides(PersonRows):
    """Each row is one side of a game played over the board. A player's games are in order."""

    opponent: Column = Column(ROW, "a row of People")
    event: Column = Column(COUNT, "the same on every list that has games of the event")
    rating: Column = Column(POINTS)
    opponent_rating: Column = Column(POINTS)
    score: Column = Column(RESULT)
    expected: Column = Column(HUNDREDTHS, "0 unless the game is counted")
    is_counted: Column = Column(FLAG)


class NewRatings(PersonRows):
    """Each row is a first rating, or the starting rating of rules that give one."""

    rating: Column = Column(POINTS)
    games: Column = Column(COUNT, "that it was worked out from; 0 for a starting rating")


class EventResults(PersonRows):
    """Each row is one player's result in a whole event, on the list that had its last games."""

    event: Column = Column(TEXT, "its name")
    entrants: Column = Column(COUNT)
    is_unfinished: Column = Column(FLAG, "some of the event's games have no result")
    place: Column = Column(COUNT)
    games: Column = Column(COUNT)
    score: Column = Column(HALF_POINTS, "with forfeits and byes")
    rated_games: Column = Column(COUNT, "against rated opponents")
    performance: Column = Column(POINTS)


@dataclass(frozen=True)
class History:
    """Some published months, up to the last one of a report."""

    months: list[Month]  # These are the months whose games were read.
    types: list[str]  # The last month has lists of these types.
    people: People
    sides: PlayedSides
    new_ratings: NewRatings
    # Each array has a row for each of RATING_TYPES, a column for each person, and 0 for unrated.
    ratings_by_list: dict[Month, Array]
    results: EventResults = field(default_factory=EventResults)


@dataclass(frozen=True)
class Disclosure:
    """What a report may say of people and events. The officer's own copy may say everything."""

    people: People  # These are the history's rows. Whoever may not be ranked is not listed.
    event_names: Array  # There is one for each row of the history's results.
    is_public: bool = False

    @classmethod
    def of_everything(cls, history: History) -> "Disclosure":
        return cls(history.people, history.results.event)
