"""The officer's answers, and the questions that ask for them."""

from dataclasses import dataclass, replace
from enum import StrEnum

from processor.model.locations import NOWHERE, Location
from processor.model.months import Month


class DecisionKind(StrEnum):
    """The kinds of decision. The values are stored in decisions files and reports."""

    IS = "is"
    NEW_PLAYER = "new-player"
    RATED_PLAYER = "rated-player"
    GUEST = "guest"
    SAME_PERSON = "same-person"
    TYPE = "type"
    START = "start"
    END = "end"
    TIME_CONTROL = "time-control"
    MATCH = "match"
    NOT_A_MATCH = "not-a-match"
    APPROVE_TIME_CONTROL = "approve-time-control"
    SAME_EVENT = "same-event"
    CORRECTS_EVENT = "corrects-event"
    SEPARATE_EVENT = "separate-event"
    LEAVE_OUT_EVENT = "leave-out-event"
    LEAVE_OUT_GAME = "leave-out-game"
    LEAVE_OUT_PLAYER = "leave-out-player"
    RESULT = "result"
    RATING = "rating"
    K = "k"
    USE_LIST = "use-list"
    NUMBER_PLAYERS = "number-players"
    START_LIST = "start-list"
    START_FROM_FILES = "start-from-files"
    RATE_HERE = "rate-here"
    CODE_PAGE = "code-page"


IDENTITY_DECISIONS = (
    DecisionKind.IS,
    DecisionKind.NEW_PLAYER,
    DecisionKind.RATED_PLAYER,
    DecisionKind.GUEST,
)
REPEAT_DECISIONS = (
    DecisionKind.SAME_EVENT,
    DecisionKind.CORRECTS_EVENT,
    DecisionKind.SEPARATE_EVENT,
)
GAME_DECISIONS = (DecisionKind.RESULT, DecisionKind.LEAVE_OUT_GAME)
NO_TIME_CONTROL = "-"  # as the value of an answer
# Under Opponent, these say what an event may be repeating, where that is not another copy. They are stored.
EARLIER_LISTS = "(earlier lists)"
OWN_ROWS = "(own rows)"
# These hold until they are replaced. Any other belongs to one month.
LASTING_DECISIONS = (*IDENTITY_DECISIONS, DecisionKind.SAME_PERSON)


@dataclass(frozen=True)
class Person:
    """A player as a message shows them. Blank or 0 is unknown."""

    name: str
    id: str
    federation: str = ""
    birth_year: int = 0
    rating: int = 0
    sex: str = ""


NOBODY_SHOWN = Person("", "")


@dataclass(frozen=True)
class Decision:
    kind: DecisionKind
    location: Location = NOWHERE
    name: str = ""
    id: str = ""
    event: str = ""
    number: int = 0  # the row's number in its crosstable
    round: str = ""
    opponent: str = ""
    type: str = ""
    value: str = ""
    reason: str = ""
    period: Month | None = None  # the list that the officer made it for
    file: str = ""  # if given, the event is looked for in this file alone
    game: int = (
        0  # if given, the players are as the file writes them, and this is which of their games
    )
    since: Month | None = None  # of a carried one: the list on which it was first used
    original_person: Person = NOBODY_SHOWN  # of a carried one: the row that it was made about

    @property
    def is_carried_over(self) -> bool:
        return self.since is not None

    @property
    def repeat_target(self) -> str:
        """Of an answer about a repeat: the one thing that it is about. "" means whatever the event is like."""
        is_narrowed = self.file or self.opponent in (EARLIER_LISTS, OWN_ROWS)
        return self.opponent if self.kind in REPEAT_DECISIONS and is_narrowed else ""

    @property
    def other_copy(self) -> str:
        return _address_in(self.repeat_target)


def _address_in(repeated: str) -> str:
    return "" if repeated in (EARLIER_LISTS, OWN_ROWS) else repeated


@dataclass(frozen=True)
class Suggestion:
    """The likeliest answer to a question."""

    kind: DecisionKind
    id: str = ""
    value: str = ""


@dataclass(frozen=True)
class Question:
    """What a decision about a problem would be about, and what it could say."""

    choices: tuple[DecisionKind, ...]
    name: str = ""
    id: str = ""
    event: str = ""
    number: int = 0
    type: str = ""
    opponent: str = (
        ""  # of a question about a repeat: another copy's address, EARLIER_LISTS or OWN_ROWS
    )
    suggestion: Suggestion | None = None
    # Of a question about a player:
    person: Person | None = None  # as the file shows them
    event_name: str = ""  # the event's name
    candidates: tuple[Person, ...] = ()  # the best first

    @property
    def other_copy(self) -> str:
        return _address_in(self.opponent)

    def to_decision(self, answer: Suggestion) -> Decision:
        about = Decision(
            answer.kind, name=self.name, event=self.event, number=self.number, type=self.type
        )
        return replace(about, id=answer.id or self.id, opponent=self.opponent, value=answer.value)


@dataclass(frozen=True)
class Amendment:
    """A decision that an earlier month must be made again with."""

    period: Month
    decision: Decision
