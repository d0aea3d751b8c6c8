"""The officer's answers, and the questions that ask for them."""

from dataclasses import dataclass
from enum import StrEnum

from processor.model.months import Month
from processor.model.places import NOWHERE, Where


class Answer(StrEnum):
    """The kinds of decision. The values are stored in decisions files and reports."""

    IS = "is"
    NEW_PLAYER = "new-player"
    GUEST = "guest"
    SAME_PERSON = "same-person"
    TYPE = "type"
    START = "start"
    END = "end"
    TIME_CONTROL = "time-control"
    MATCH = "match"
    APPROVE_TIME_CONTROL = "approve-time-control"
    SEPARATE_EVENT = "separate-event"
    LEAVE_OUT_EVENT = "leave-out-event"
    LEAVE_OUT_GAME = "leave-out-game"
    LEAVE_OUT_PLAYER = "leave-out-player"
    RATING = "rating"
    K = "k"


WHO_IS_IT = (Answer.IS, Answer.NEW_PLAYER, Answer.GUEST)


@dataclass(frozen=True)
class Decision:
    kind: Answer
    where: Where = NOWHERE
    name: str = ""
    id: str = ""
    event: str = ""
    number: int = 0  # the row's number in its crosstable
    round: str = ""
    opponent: str = ""
    type: str = ""
    value: str = ""
    reason: str = ""
    since: Month | None = None  # the list on which a lasting decision was first used

    @property
    def carried_over(self) -> bool:
        return self.since is not None


@dataclass(frozen=True)
class Person:
    """A player as a message shows them. Blank or 0 is unknown."""

    name: str
    id: str
    federation: str = ""
    birth_year: int = 0
    rating: int = 0


@dataclass(frozen=True)
class Question:
    """What a decision about a problem would be about, and what it could say."""

    answers: tuple[Answer, ...]
    name: str = ""
    id: str = ""
    event: str = ""
    number: int = 0
    candidates: tuple[Person, ...] = ()  # the best first
