"""A month with its dates, types, players and repeats settled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import Any

import numpy as np

from processor.model.arrays import Array
from processor.model.clocks import Clocks
from processor.model.codes import STANDARD
from processor.model.decisions import Decision, DecisionKind
from processor.model.inputs import Entries, EventMemory, EventOrigin, Pairings, Players
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.ratings import OpeningState, RatedType, Sides
from processor.model.table import CODE, COUNT, DAY, FLAG, RESULT, ROW, TEXT, Column


class EventStatus(StrEnum):
    RATED = "rated"
    CONTINUED = "continued"
    ALREADY_RATED = "already-rated"


class LeftOutReason(StrEnum):
    BY_DECISION = "excluded"
    FOR_ERRORS = "skipped"


@dataclass(frozen=True)
class EventDecisions:
    """What the officer has said of an event, beyond correcting its details."""

    is_match: bool | None = None  # None: its games decide
    is_time_control_approved: bool = False  # its time control
    repeat_kind: DecisionKind | None = None  # one of IS_IT_A_REPEAT
    repeat_kinds_by_target: tuple[
        tuple[str, DecisionKind], ...
    ] = ()  # the same, about one thing that it may repeat
    belongs_here: bool = False  # whatever its dates
    left_out_reason: LeftOutReason | None = None
    reason: str = ""

    def repeat_kind_for(self, repeated: str) -> DecisionKind | None:
        return dict(self.repeat_kinds_by_target).get(repeated) or self.repeat_kind


@dataclass(frozen=True)
class Event:
    number: int  # its place among the month's events
    name: str
    has_name: bool  # False if the name is only the file's
    origin: EventOrigin
    type: str  # "" if it is not known, which is an error unless the event is left out
    type_is_assumed: bool
    start: date | None
    end: date | None
    end_is_given: bool  # else it is the last game's day, or the start
    time_control: str
    clocks: Clocks | None  # None if the time control is not known, or not understood
    references: frozenset[str]
    decisions: EventDecisions
    address: str  # its file, and which of the file's events it is
    unique_name: str  # the plainest name by which a decision can mean it alone

    @property
    def location(self) -> Location:
        return self.origin.location.with_events(self.number)

    @property
    def is_left_out(self) -> bool:
        return self.decisions.left_out_reason is not None

    @property
    def stated_name(self) -> str:
        return self.name if self.has_name else ""

    @property
    def list_type(self) -> str:
        """The list under which it is shown."""
        return self.type or STANDARD

    def effective_start(self, period: Month) -> date:
        """An undated event is taken to start on the date of the previous list."""
        return self.start or period.previous.first_day


def map_events(events: Sequence[Event], fact: Callable[[Event], Any], dtype: Any) -> Array:
    return np.fromiter(map(fact, events), dtype, len(events))


class DatedGames(Pairings):
    date: Column = Column(DAY)


class Games(DatedGames):
    white_player: Column = Column(ROW, "of Players")
    black_player: Column = Column(ROW, "of Players; NOBODY in a bye")
    reason: Column = Column(TEXT, "why it is left out, or where it was rated before")
    is_in_other_submission: Column = Column(FLAG, "in another sending of the event")
    is_match: Column = Column(FLAG, "part of a match (6.1)")
    result_override: Column = Column(
        COUNT, "0 for the file's result; a later answer has a higher number"
    )
    is_left_out_by_hand: Column = Column(FLAG, "the officer pointed at this game, and left it out")
    duplicate_row: Column = Column(
        ROW, "of Games: the same game in another of the month's files; or NOBODY"
    )
    white_score_in_file: Column = Column(RESULT)
    black_score_in_file: Column = Column(RESULT)
    status_in_file: Column = Column(CODE, "Status")


@dataclass(frozen=True)
class IdentifiedPlayers:
    """Everyone who is known or has played, and which of them each entry is."""

    players: Players  # the listed ones, then newcomers and guests
    is_guest: Array  # by player
    entries: Entries
    player_by_entry: Array  # the player, by entry

    def label(self, player: int) -> str:
        return str(self.players.name[player] or self.players.id[player])


@dataclass(frozen=True)
class ListMembership:
    federation: str  # "" for all
    is_published: Array  # by player
    is_carried_over: Array  # by player


@dataclass(frozen=True)
class ResolvedMonth:
    period: Month
    events: list[Event]
    event_keys: list[str]  # by which reports remember them; every sending of one event has the same
    games: Games
    identified: IdentifiedPlayers
    has_lists: bool  # else the printed ratings stand in
    opening: OpeningState
    sides: Sides
    membership: ListMembership
    event_memory: EventMemory  # of earlier months
    previous_figures_digest: (
        str  # the checksum of the figures in the report that it starts from, if any
    )
    decisions_used: list[Decision]
    decisions_carried: list[Decision]
    games_by_decision: dict[str, list[int]]  # by an answer's key: the games that it is about
    settings_used: frozenset[str]  # `type` and `unlisted`, if another value could change the month


@dataclass(frozen=True)
class RatedMonth:
    resolved: ResolvedMonth
    by_type: dict[str, RatedType]
