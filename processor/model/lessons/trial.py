"""What the officer says of a table, and how the table would then be read."""

from dataclasses import dataclass, field
from typing import NamedTuple

from processor.model.lessons.lesson import Lesson, TableKind
from processor.model.phrase import Phrase
from processor.model.problems import Problem


@dataclass(frozen=True)
class Marking:
    """The choices on the teaching page."""

    sheet: int
    header_row: int | None
    kind: TableKind
    fields: tuple[str, ...]  # There is one for each column of the sheet.
    meanings: dict[str, str] = field(default_factory=dict)  # The key is a result word.


class ResultWord(NamedTuple):
    """A result that only the officer can explain."""

    word: str
    cell_count: int
    example_cell: str
    example_players: list[str]


@dataclass(frozen=True)
class ReadRows:
    """Games or players as they would be read, or the first of them."""

    headings: list[Phrase] = field(default_factory=list)
    rows: list[list[object]] = field(default_factory=list)
    count: int = 0
    rated_count: int = 0  # These are the games that were played, or the players with a rating.
    event_names: list[str] = field(default_factory=list)  # These are the ones that the file gives.


@dataclass(frozen=True)
class Trial:
    """What comes of reading a file by a marking."""

    lesson: Lesson
    faults: list[Phrase]  # These are slips in the marking, and the lesson cannot be saved.
    doubts: list[Phrase] = field(default_factory=list)
    words: list[ResultWord] = field(default_factory=list)
    read_rows: ReadRows = field(default_factory=ReadRows)
    problems: list[Problem] = field(default_factory=list)  # These are the file's own.
    # These lessons took a row of this table for a header, and the officer says that it has none.
    mistaken_ids: frozenset[str] = frozenset()

    @property
    def open_words(self) -> list[str]:
        meanings = dict(self.lesson.results)
        return [word.word for word in self.words if word.word not in meanings]

    @property
    def can_be_saved(self) -> bool:
        return not self.faults and not self.open_words
