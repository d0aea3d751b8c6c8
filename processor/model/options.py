"""What one run is asked to do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Union

from processor.model.federation import Register
from processor.model.months import Month
from processor.model.phrase import Phrase

if TYPE_CHECKING:
    import pandas as pd

ALL_FEDERATIONS = "ALL"
FIDE_RULES = "fide"  # in place of a rules file


class UnlistedPolicy(StrEnum):
    """What a player counts as who has a rating in a file, and none on our lists."""

    RATED = "rated"
    GUEST = "guest"
    UNRATED = "unrated"


class MonthState(Enum):
    """Whether a month belongs to a federation's folder, and how it stands there."""

    SEPARATE = auto()  # as for `rate` and `check`
    OPEN = auto()
    CORRECTED = auto()  # published, and its files have changed since
    PUBLISHED = auto()


@dataclass(frozen=True)
class Upload:
    """A file that is not on the disk."""

    name: str
    content: bytes


InputSource = Union[Path, Upload, "pd.DataFrame"]
Progress = Callable[[Phrase], None]


@dataclass(frozen=True)
class ListArgument:
    file: InputSource
    month: Month | None = None  # as the officer says, whatever the file does
    is_auto_detected: bool = False  # lying in a federation's folder, and not named as a list


def no_progress(_step: Phrase) -> None:
    return None


@dataclass(frozen=True)
class Options:
    events: Sequence[InputSource] = ()
    lists: Sequence[ListArgument] = ()
    decisions: Sequence[InputSource] = ()
    period: Month | None = None
    type: str | None = None
    start_lists: Sequence[str] = ()
    unlisted: str | None = None
    federation: str | None = None
    skip_invalid: bool = False
    allow_gap: bool = False
    rules: Path | None = None
    vocabulary: Path | None = None
    encoding: str | None = None
    lang: str = "en"
    state: MonthState = MonthState.SEPARATE
    upload_order: dict[str, int] = field(
        default_factory=dict
    )  # by file: a later upload has a higher number
    register: Register = field(default_factory=dict)
    progress: Progress = no_progress

    @property
    def is_in_folder(self) -> bool:
        """In a folder, the lists and decisions that lie among the events are used."""
        return self.state is not MonthState.SEPARATE

    @property
    def rules_file(self) -> Path | None:
        """None also for --rules fide."""
        return None if str(self.rules).lower() == FIDE_RULES else self.rules


@dataclass(frozen=True)
class CalculatorGame:
    opponent_rating: int
    score: int  # half points
    forfeit: bool = False


@dataclass(frozen=True)
class CalculatorPlayer:
    """What the calculators are asked: one player's games, with no files."""

    type: str
    period: Month
    games: list[CalculatorGame]
    rating: int | None = None  # None for a player who is after a first rating
    standard_rating: int = 0
    birth_year: int | None = None
    total_games: int | None = None
    peak: int | None = None
    k: int | None = None
    other_games: int = 0
