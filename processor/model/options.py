"""What one run is asked to do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Union

from processor.model.federation import Register
from processor.model.lessons.lesson import Lessons
from processor.model.months import Month
from processor.model.phrase import Phrase

if TYPE_CHECKING:
    import pandas as pd

ALL_FEDERATIONS = "ALL"
FIDE_RULES = "fide"  # in place of a rules file


class UnlistedPolicy(StrEnum):
    """How to treat a player who has a rating in an event's file, but none on our lists."""

    RATED = "rated"
    GUEST = "guest"
    UNRATED = "unrated"


class MonthState(Enum):
    """Says whether a month belongs to a federation's folder, and how it stands there."""

    SEPARATE = auto()  # It belongs to no folder, as with `rate` and `check`.
    OPEN = auto()
    CORRECTED = auto()  # It is published, and its files have changed since.
    PUBLISHED = auto()


@dataclass(frozen=True)
class Upload:
    """A file that is not on the disk."""

    name: str
    content: bytes


InputSource = Union[Path, Upload, "pd.DataFrame"]
# A run calls this with a description of each step.
Progress = Callable[[Phrase], None]


@dataclass(frozen=True)
class ListArgument:
    """A rating list that a run is told to use."""

    file: InputSource
    month: Month | None = None  # The officer gave this month, and it overrides the file's.
    # The file lies in a federation's folder, and nobody named it as a list.
    is_auto_detected: bool = False


def no_progress(_step: Phrase) -> None:
    return None


@dataclass(frozen=True)
class Options:
    """The inputs and settings of one run. Most are options of the `rate` command."""

    events: Sequence[InputSource] = ()
    lists: Sequence[ListArgument] = ()
    decisions: Sequence[InputSource] = ()
    period: Month | None = None
    type: str | None = None
    start_lists: Sequence[str] = ()
    is_from_zero: bool = False  # The federation has no past but its own months.
    unlisted: str | None = None
    federation: str | None = None
    skip_invalid: bool = False
    allow_gap: bool = False
    rules: Path | None = None
    vocabulary: Path | None = None
    lessons: Path | Lessons | None = None  # A federation's folder gives them already read.
    encoding: str | None = None
    encoding_language: str = ""  # Code pages are guessed by this language, or else by `lang`.
    lang: str = "en"
    state: MonthState = MonthState.SEPARATE
    # Who is who does without the doubts that release 2.0 did not have.
    matches_as_first_published: bool = False
    is_in_app: bool = False  # The officer can answer with a click, so no type is assumed.
    # The key is a file's name. A later upload has a higher number.
    upload_order: dict[str, int] = field(default_factory=dict)
    register: Register = field(default_factory=dict)
    progress: Progress = no_progress

    @property
    def is_in_folder(self) -> bool:
        """Says whether the month belongs to a federation's folder.

        If it does, the lists and decisions that lie among the events are used.
        """
        return self.state is not MonthState.SEPARATE

    @property
    def rules_file(self) -> Path | None:
        """Returns the file of custom rules, or None if there is none, as with `--rules fide`."""
        return None if str(self.rules).lower() == FIDE_RULES else self.rules


@dataclass(frozen=True)
class CalculatorGame:
    """One game that is typed into a calculator."""

    opponent_rating: int
    score: int  # The score is in half points.
    forfeit: bool = False


@dataclass(frozen=True)
class CalculatorPlayer:
    """What the calculators are asked: one player's games, with no files."""

    type: str
    period: Month
    games: list[CalculatorGame]
    rating: int | None = None  # This is None for a player who is seeking a first rating.
    standard_rating: int = 0
    birth_year: int | None = None
    total_games: int | None = None
    peak: int | None = None
    k: int | None = None
    other_games: int = 0  # The period's other games count only towards the limit on K × n.
