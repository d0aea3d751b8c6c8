"""A month with its dates, types, players and repeats settled."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import Any

import numpy as np

from processor.model.arrays import NO_ROW, Array, group_rows, mask_of_rows, max_by_group
from processor.model.clocks import Clocks
from processor.model.codes import PLAYED, STANDARD
from processor.model.decisions import Decision, DecisionKind
from processor.model.federation import SoughtNames
from processor.model.inputs import Entries, EventMemory, EventOrigin, Pairings, Players
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.ratings import OpeningState, RatedType, Sides
from processor.model.table import CODE, COUNT, DAY, FLAG, RESULT, ROW, TEXT, Column


class EventStatus(StrEnum):
    """How much of an event is new, if it is not left out."""

    RATED = "rated"
    CONTINUED = "continued"  # Some of its games were rated before, and the others are rated now.
    ALREADY_RATED = "already-rated"


class LeftOutReason(StrEnum):
    """Why an event is not rated. The report shows the value as the event's status."""

    BY_DECISION = "excluded"
    FOR_ERRORS = "skipped"
    OTHER_LIST = "other-list"  # It only shares a file with this month's events, and has no row.


@dataclass(frozen=True)
class EventDecisions:
    """What the officer has said of an event, beyond correcting its details."""

    is_match: bool | None = None  # If this is None, the event's games decide.
    is_time_control_approved: bool = False
    repeat_kind: DecisionKind | None = None  # This is one of REPEAT_DECISIONS.
    # These are such decisions too, each about one thing that the event may repeat.
    repeat_kinds_by_target: tuple[tuple[str, DecisionKind], ...] = ()
    drops_numbers: bool = False  # A number before a player's name is no part of it.
    has_people: bool = False  # Its names are people's as they stand, however they look.
    belongs_here: bool = False  # The event is rated in this month, whatever its dates.
    left_out_reason: LeftOutReason | None = None
    reason: str = ""

    def repeat_kind_for(self, target: str) -> DecisionKind | None:
        """Returns the decision on whether the event repeats `target`, or else the general one."""
        return dict(self.repeat_kinds_by_target).get(target) or self.repeat_kind


@dataclass(frozen=True)
class Event:
    """An event whose rating type, dates and time control are settled."""

    number: int  # This is its position among the month's events.
    name: str
    has_name: bool  # This is false if `name` is only the file's name.
    origin: EventOrigin
    type: str  # This is blank if it is not known, which is an error unless the event is left out.
    is_type_assumed: bool
    start: date | None
    end: date | None
    is_end_stated: bool  # Otherwise `end` is the last game's day, or the start.
    time_control: str
    clocks: Clocks | None  # This is None if the time control is not known, or not understood.
    references: frozenset[str]  # These are Chess-Results' and FIDE's numbers for it.
    decisions: EventDecisions
    address: str  # This names its file, and which of the file's events it is.
    unique_name: str  # This is the plainest name by which a decision can mean this event alone.

    @property
    def location(self) -> Location:
        return self.origin.location.with_events(self.number)

    @property
    def is_left_out(self) -> bool:
        return self.decisions.left_out_reason is not None

    @property
    def stated_name(self) -> str:
        """Returns the event's name, or a blank if it has only its file's."""
        return self.name if self.has_name else ""

    @property
    def list_type(self) -> str:
        """Returns the rating type under which the event is shown."""
        return self.type or STANDARD

    @property
    def length_in_days(self) -> int:
        return max((self.end - self.start).days + 1, 1) if self.start and self.end else 1

    def effective_start(self, period: Month) -> date:
        """Returns the start. An undated event starts on the date of the previous list."""
        return self.start or period.previous.first_day


def map_events(events: Sequence[Event], get_value: Callable[[Event], Any], dtype: Any) -> Array:
    """Returns an array with one value for each event."""
    return np.fromiter(map(get_value, events), dtype, len(events))


class DatedGames(Pairings):
    """Pairings whose written dates have been read."""

    date: Column = Column(DAY)
    is_added: Column = Column(FLAG, "no file has it, and the officer added it")


def round_sort_key(round_name: str) -> list[int]:
    """Returns a key that puts round 2 before 10, and 3.1 before 3.2."""
    return [int(part) for part in re.findall(r"[0-9]{1,6}", round_name)]


def round_name_order(round_name: str) -> tuple[list[int], str]:
    """Returns that key, and then the name, so that no two rounds tie."""
    return round_sort_key(round_name), round_name


def has_known_days(events: Sequence[Event], games: DatedGames) -> Array:
    """Marks the events that state their last day, or the day of every game that was played."""
    is_undated = (games.status == PLAYED) & (games.date == 0)
    has_undated_games = mask_of_rows(games.event[is_undated], len(events))
    has_span = map_events(events, lambda event: bool(event.start) and event.is_end_stated, bool)
    is_known: Array = has_span | ~has_undated_games
    return is_known


def most_games_in_a_day(
    events: Sequence[Event], games: DatedGames, player_by_entry: Array, is_event_checked: Array
) -> Array:
    """Returns, for each event that is checked, the most games that one player had on one day.

    Undated games are spread evenly over the event's days, which gives the fewest that its busiest
    day can have had.
    """
    has_two_players = (games.white != NO_ROW) & (games.black != NO_ROW)
    rows = np.flatnonzero(
        is_event_checked[games.event] & (games.status == PLAYED) & has_two_players
    )
    # Each game appears twice: first for White, then for Black.
    event_numbers = np.tile(games.event[rows], 2)
    days = np.tile(games.date[rows], 2)
    players = player_by_entry[np.concatenate([games.white[rows], games.black[rows]])]

    # A group is one player's games on one day of an event, or all their undated games in it.
    player_count = int(players.max(initial=0)) + 1
    groups, first_rows = group_rows(event_numbers.astype(np.int64) * player_count + players, days)
    event_by_group = event_numbers[first_rows]
    game_counts = np.bincount(groups, minlength=len(first_rows))

    event_lengths = map_events(events, lambda event: event.length_in_days, int)
    day_counts = np.where(days[first_rows] > 0, 1, event_lengths[event_by_group])
    games_per_day = -(-game_counts // day_counts)  # This division rounds up.
    return max_by_group(event_by_group, games_per_day, len(events))


class Games(DatedGames):
    """The month's games, with their players identified and the officer's decisions applied."""

    white_player: Column = Column(ROW, "a row of Players")
    black_player: Column = Column(ROW, "a row of Players; NO_ROW in a bye")
    reason: Column = Column(TEXT, "why the game is left out, or where it was rated before")
    is_in_other_submission: Column = Column(FLAG, "another submission of the event has it too")
    is_match: Column = Column(FLAG, "the game is part of a match (6.1)")
    result_override: Column = Column(
        COUNT, "0 for the file's result; a later decision has a higher number"
    )
    is_left_out_by_hand: Column = Column(FLAG, "the officer pointed at this game, and left it out")
    duplicate_row: Column = Column(
        ROW, "the row of the same game in another of the month's files, or NO_ROW"
    )
    white_score_in_file: Column = Column(RESULT)
    black_score_in_file: Column = Column(RESULT)
    status_in_file: Column = Column(CODE, "a GameStatus")


@dataclass(frozen=True)
class IdentifiedPlayers:
    """Everyone who is known or has played, and which of them each entry is."""

    players: Players  # The listed players come first, and then newcomers and guests.
    is_guest: Array  # This is a mask of `players`.
    entries: Entries
    player_by_entry: Array
    # Event files gave these players their names, in these spellings.
    spellings_by_player: dict[int, list[str]] = field(default_factory=dict)

    def label(self, player: int) -> str:
        """Returns what to call a player in a message."""
        return str(self.players.name[player] or self.players.id[player])


@dataclass(frozen=True)
class ListMembership:
    """Masks of the players whom the new list shows, and of those handed on to the next month."""

    federation: str  # This is blank if the list is for all federations.
    is_published: Array
    is_carried_over: Array


@dataclass(frozen=True)
class ResolvedMonth:
    """A month that is ready for the engine."""

    period: Month
    events: list[Event]
    # Reports remember the events by these keys. Every submission of one event has the same key.
    event_keys: list[str]
    games: Games
    identified: IdentifiedPlayers
    has_lists: bool  # Without lists, the ratings printed in the event files stand in.
    is_from_zero: bool  # The federation has no past but its own months.
    opening: OpeningState
    sides: Sides
    membership: ListMembership
    event_memory: EventMemory  # This holds the events of earlier months.
    # This is the digest of the figures in the report that the month starts from, if there is one.
    previous_figures_digest: str
    decisions_used: list[Decision]
    decisions_to_carry_over: list[Decision]  # These are handed on to the next month.
    games_by_decision: dict[str, list[int]]  # Each decision's key gives the games that it is about.
    # Another value of these settings could change the month: `type`, `unlisted` or `encoding`.
    settings_used: frozenset[str]
    sought_names: SoughtNames  # A new row of the register may bear on the month through these.


@dataclass(frozen=True)
class RatedMonth:
    """A month together with the engine's result for each rating type."""

    resolved: ResolvedMonth
    by_type: dict[str, RatedType]
