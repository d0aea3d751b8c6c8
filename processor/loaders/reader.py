"""What a reader is. Each layout is one module with these three names, entered in `registry.py`."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Protocol, TypeVar

from processor.loaders.collector import Collector
from processor.loaders.containers.document import Document
from processor.loaders.context import ReaderContext
from processor.loaders.tables.section import Section

Piece = TypeVar("Piece", contravariant=True)  # a whole Document, or one Section of a sheet


class ContentKind(Enum):
    GAMES = auto()
    ENTRANTS = auto()  # an event's players, to be joined to its games
    RATINGS = auto()
    DECISIONS = auto()
    NOTHING = auto()  # it is known only so that the message can say what it is


@dataclass(frozen=True)
class Layout:
    content_kind: ContentKind
    description_key: str = "no_players"  # what to call it if it gives no games: a key under [seems] in the language files
    reads_trailing_lines: bool = False  # its reader judges the lines of text under the table
    repeats_header: bool = False  # at a page break, without beginning another table
    can_be_rating_list: bool = (
        False  # it can be read as a rating list, if the officer says that it is one
    )


class Reader(Protocol[Piece]):
    @property
    def LAYOUT(self) -> Layout: ...

    def claims(self, piece: Piece, context: ReaderContext, /) -> bool:
        """Whether this is its own. Readers are asked in the registry's order, and the first to say so has it."""

    def read(self, piece: Piece, into: Collector, context: ReaderContext, /) -> bool:
        """False if there was nothing in it. Faults go to `context.problems`; one that ends the file is raised."""


@dataclass(frozen=True)
class ClaimedPart:
    """A file or table, and the reader that has claimed it."""

    reader: Reader[Any]
    content: Document | Section

    @property
    def layout(self) -> Layout:
        return self.reader.LAYOUT

    def read(self, into: Collector, context: ReaderContext) -> bool:
        return self.reader.read(self.content, into, context)
