"""What an import finds in one folder: events, with the files that each needs."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from processor.loaders.file_tree import FolderPath
from processor.model.inputs import SourceFormat
from processor.model.months import Month
from processor.model.problems import Problem
from processor.resolve.events import DateSpan


class TypeBasis(StrEnum):
    """Where an event's rating type comes from. The values end keys of the language files."""

    FILE = "file"  # The file names it, or has a time control.
    FOLDER = "folder"
    SETTING = "setting"
    PROPOSAL = "proposal"  # It follows from the event's name, or from its rounds a day.
    OFFICER = "officer"


class GameResult(NamedTuple):
    """A decided game, in a form that is the same in every copy of its event."""

    round: str
    sides: frozenset[tuple[str, int]]  # Each is a folded name, with its half points.
    is_forfeit: bool


@dataclass(frozen=True)
class Bundle:
    """Files of one folder that are read together, and so are copied together."""

    folder: FolderPath
    digests_by_name: dict[str, str] = field(hash=False)
    # A month gets them in a folder of this name. It is blank for a file that goes by itself.
    folder_name: str = ""

    @property
    def source(self) -> str:
        """Returns the path by which the officer knows it."""
        only_file = list(self.digests_by_name) if len(self.digests_by_name) == 1 else []
        return "/".join([*self.folder, *only_file]) or self.folder_name

    @property
    def short_source(self) -> str:
        """Returns the last part of that path, with its folder if it is a file."""
        part_count = 2 if len(self.digests_by_name) == 1 else 1
        return "/".join(self.source.split("/")[-part_count:])

    @property
    def paths(self) -> list[str]:
        return ["/".join([*self.folder, name]) for name in self.digests_by_name]


@dataclass(frozen=True)
class FoundEvent:
    """An event as its files have it, or files that should have had one."""

    bundle: Bundle
    name: str
    file: str  # This is its main file, which may be a member of one of the bundle's mails.
    label: str = ""  # A decision names it by this. It is blank if no event could be read.
    type: str = ""
    type_basis: TypeBasis = TypeBasis.FILE
    span: DateSpan = DateSpan(None, None)  # noqa: RUF009 - It is frozen.
    # If its dates can be read in two ways, these are the readings, by `dmy` and `mdy`.
    spans_by_order: dict[str, DateSpan] = field(default_factory=dict, hash=False)
    is_dated_by_name: bool = False  # Only the name of its sheet or file has a date.
    games_month: Month | None = None  # It is the part of a long game list that has this month.
    played_count: int = 0
    results: Counter[GameResult] = field(default_factory=Counter, hash=False)
    source_format: SourceFormat = SourceFormat.EXPORT
    id_count: int = 0
    warnings: tuple[Problem, ...] = field(default=(), hash=False)  # They are about its files.
    fault: Problem | None = field(default=None, hash=False)  # This kept it from being read.

    @property
    def is_pgn(self) -> bool:
        return self.source_format is SourceFormat.PGN


@dataclass(frozen=True)
class Findings:
    """All that was found, in one folder or in many."""

    events: list[FoundEvent] = field(default_factory=list)
    # Each of these is about a file that holds no games, and is not copied.
    unused_files: list[Problem] = field(default_factory=list)
    date_orders: frozenset[str] = frozenset()  # Some dates can be read in this order only.
    file_count: int = 0
