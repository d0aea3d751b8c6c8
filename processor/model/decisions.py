"""The rating officer's decisions, and the questions that ask for them."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import ClassVar

from processor.model.locations import NOWHERE, Location
from processor.model.months import Month


class DecisionKind(StrEnum):
    """The kinds of decision. The values are stored in decisions files and reports."""

    IS = "is"
    NEW_PLAYER = "new-player"
    RATED_PLAYER = "rated-player"
    GUEST = "guest"
    SAME_PERSON = "same-person"
    NOT_A_PLAYER = "not-a-player"
    RE_ENTRY = "re-entry"
    DROP_NUMBERS = "drop-numbers"
    PEOPLE = "people"
    TYPE = "type"
    START_DATE = "start"
    END_DATE = "end"
    TIME_CONTROL = "time-control"
    MATCH = "match"
    NOT_A_MATCH = "not-a-match"
    APPROVE_TIME_CONTROL = "approve-time-control"
    SAME_EVENT = "same-event"
    CORRECTS_EVENT = "corrects-event"
    SEPARATE_EVENT = "separate-event"
    LEAVE_OUT_EVENT = "leave-out-event"
    LEAVE_OUT_FILE = "leave-out-file"
    LEAVE_OUT_GAME = "leave-out-game"
    LEAVE_OUT_PLAYER = "leave-out-player"
    RESULT = "result"
    ADD_GAME = "add-game"
    RATING = "rating"
    K = "k"
    USE_LIST = "use-list"
    NUMBER_PLAYERS = "number-players"
    START_LIST = "start-list"
    START_FROM_FILES = "start-from-files"
    RATE_HERE = "rate-here"
    OTHER_LIST = "other-list"
    BY_MONTH = "by-month"
    CODE_PAGE = "code-page"


# These say who a player in a file is.
IDENTITY_DECISIONS = (
    DecisionKind.IS,
    DecisionKind.NEW_PLAYER,
    DecisionKind.RATED_PLAYER,
    DecisionKind.GUEST,
)
# These say whether an event repeats another.
REPEAT_DECISIONS = (
    DecisionKind.SAME_EVENT,
    DecisionKind.CORRECTS_EVENT,
    DecisionKind.SEPARATE_EVENT,
)
# These settle a question about a game that a file has.
GAME_CORRECTIONS = (DecisionKind.RESULT, DecisionKind.LEAVE_OUT_GAME)
GAME_DECISIONS = (*GAME_CORRECTIONS, DecisionKind.ADD_GAME)
# These hold until they are replaced. Any other decision belongs to one month.
LASTING_DECISIONS = (*IDENTITY_DECISIONS, DecisionKind.SAME_PERSON, DecisionKind.NOT_A_PLAYER)

# As the value of a decision, this says that the event has no time control.
NO_TIME_CONTROL = "-"
# In the column Opponent, these say what an event may be repeating, where that is not another copy
# of it. They are stored.
EARLIER_LISTS = "(earlier lists)"
OWN_ROWS = "(own rows)"
# This matches the address of one of a file's several events, such as `league.xlsx #2`.
_NUMBERED_EVENT = re.compile(r"\.\w+ #\d+$")


@dataclass(frozen=True)
class Person:
    """A player as a message shows them. A blank or 0 means unknown."""

    name: str
    id: str
    federation: str = ""
    birth_year: int = 0
    rating: int = 0
    sex: str = ""


_NO_PERSON = Person("", "")


@dataclass(frozen=True)
class SplitMark:
    """The reason of an answer that splits a player, such as `split 4 > L123456789 moved new`."""

    WORD: ClassVar[str] = "split"
    player_id: str
    other_id: str
    additions: tuple[str, ...] = ()  # These say what the split did to the register.
    is_moved: bool = False  # Otherwise the answer only keeps a row with the person who had it.

    @property
    def ids(self) -> tuple[str, str]:
        return self.player_id, self.other_id

    def __str__(self) -> str:
        words = " ".join(["moved" if self.is_moved else "stays", *self.additions])
        return f"{self.WORD} {self.player_id} > {self.other_id} {words}"

    @classmethod
    def parse(cls, reason: str) -> "SplitMark | None":
        match = re.fullmatch(rf"{cls.WORD} (.+) > (.+) (moved|stays)([a-z ]*)", reason)
        return match and cls(match[1], match[2], tuple(match[4].split()), match[3] == "moved")


@dataclass(frozen=True)
class Decision:
    """One ruling by the rating officer, as a row of a decisions file has it.

    The fields from `name` to `type` say what it is about. Each kind uses only some of them.
    """

    kind: DecisionKind
    location: Location = NOWHERE  # The decision itself is written here.
    name: str = ""
    id: str = ""
    event: str = ""
    number: int = 0  # This is the player's number in the crosstable.
    round: str = ""
    opponent: str = ""
    type: str = ""
    value: str = ""
    reason: str = ""
    period: Month | None = None  # The officer made the decision for this list.
    file: str = ""  # If this is set, the event is looked for in this file alone.
    # If this is set, the players are named as the file writes them, and it says which of their
    # games is meant, counting from 1.
    game: int = 0
    # An added game may have its day as an ISO date, and details of White and of Black.
    day: str = ""
    side_details: tuple[Person, Person] = (_NO_PERSON, _NO_PERSON)
    # A decision that is carried over records the list on which it was first used, and the row that
    # it was made about.
    since: Month | None = None
    original_person: Person = _NO_PERSON

    @property
    def is_carried_over(self) -> bool:
        return self.since is not None

    @property
    def adds_game(self) -> bool:
        return self.kind is DecisionKind.ADD_GAME

    @property
    def white_and_black(self) -> tuple[Person, Person]:
        """Returns the players of an added game. Opponent may hold a name or an ID."""
        white, black = self.side_details
        if not black.id and re.fullmatch(r"[^\s,]*\d", self.opponent):
            black = replace(black, id=self.opponent)
        black_name = "" if self.opponent == black.id else self.opponent
        return replace(white, name=self.name, id=self.id), replace(black, name=black_name)

    @property
    def split(self) -> SplitMark | None:
        """Returns the split of a player that this decision is a part of, if any."""
        return SplitMark.parse(self.reason)

    @property
    def repeat_target(self) -> str:
        """Returns the one thing that a decision about a repeat compares the event with.

        A blank means that the decision holds for whatever the event resembles.
        """
        is_about_one_copy = self.file or _NUMBERED_EVENT.search(self.event)
        has_one_target = is_about_one_copy or self.opponent in (EARLIER_LISTS, OWN_ROWS)
        return self.opponent if self.kind in REPEAT_DECISIONS and has_one_target else ""

    @property
    def other_copy(self) -> str:
        """Returns the address of the event's other copy, if the decision is about one."""
        return _copy_address(self.repeat_target)


def _copy_address(repeat_target: str) -> str:
    return "" if repeat_target in (EARLIER_LISTS, OWN_ROWS) else repeat_target


@dataclass(frozen=True)
class Suggestion:
    """The likeliest answer to a question."""

    kind: DecisionKind
    id: str = ""
    value: str = ""


@dataclass(frozen=True)
class Question:
    """What a decision that settles a problem would be about, and what it could say."""

    choices: tuple[DecisionKind, ...]
    name: str = ""
    id: str = ""
    event: str = ""
    number: int = 0
    type: str = ""
    # In a question about a repeat, this is another copy's address, EARLIER_LISTS or OWN_ROWS.
    opponent: str = ""
    suggestion: Suggestion | None = None
    # A question about a player also has the player as the file shows them, the name of their event,
    # and the players who they may be, with the best first.
    person: Person | None = None
    event_name: str = ""
    candidates: tuple[Person, ...] = ()
    # A question about a game has its round, with White as `name` and Black as `opponent`.
    round: str = ""

    @property
    def other_copy(self) -> str:
        """Returns the address of the event's other copy, if the question is about one."""
        return _copy_address(self.opponent)

    def to_decision(self, answer: Suggestion) -> Decision:
        return Decision(
            answer.kind,
            name=self.name,
            id=answer.id or self.id,
            event=self.event,
            number=self.number,
            round=self.round,
            opponent=self.opponent,
            type=self.type,
            value=answer.value,
        )


@dataclass(frozen=True)
class Amendment:
    """A decision with which an earlier month must be rated again."""

    period: Month
    decision: Decision
