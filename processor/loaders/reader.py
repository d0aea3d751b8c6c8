"""Defines what a reader is.

Each layout has one module with the three names of `Reader`, and is entered in `registry.py`.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Protocol, TypeVar

from processor.loaders.collector import Collector
from processor.loaders.containers.document import Document
from processor.loaders.context import ReaderContext
from processor.loaders.tables.section import Section

# A reader takes either a whole Document, or one Section of a sheet.
Content = TypeVar("Content", contravariant=True)


class ContentKind(Enum):
    GAMES = auto()
    ENTRANTS = auto()  # These are an event's players, to be joined to its games.
    RATINGS = auto()
    DECISIONS = auto()
    NOTHING = auto()  # It is recognised only so that a message can say what it is.


@dataclass(frozen=True)
class Layout:
    """What a reader's files or tables hold, and how they must be handled."""

    content_kind: ContentKind
    # This key under [seems] in the language files says what to call it if it gives no games.
    description_key: str = "no_players"
    # Its reader judges the lines of text under the table.
    reads_trailing_lines: bool = False
    # Its header is repeated at a page break, without beginning another table.
    repeats_header: bool = False
    # It can be read as a rating list, if the officer says that it is one.
    can_be_rating_list: bool = False


class Reader(Protocol[Content]):
    @property
    def LAYOUT(self) -> Layout: ...

    def claims(self, content: Content, context: ReaderContext, /) -> bool:
        """Says whether the content is in this reader's layout.

        Readers are asked in the registry's order, and the first to claim the content reads it.
        """

    def read(self, content: Content, collector: Collector, context: ReaderContext, /) -> bool:
        """Adds what it finds to the collector, and returns False if there was nothing.

        Faults go to `context.problems`. A fault that ends the reading of the file is raised.
        """


@dataclass(frozen=True)
class ClaimedPart:
    """A file or table, and the reader that has claimed it."""

    reader: Reader[Any]
    content: Document | Section

    @property
    def layout(self) -> Layout:
        return self.reader.LAYOUT

    def read(self, collector: Collector, context: ReaderContext) -> bool:
        return self.reader.read(self.content, collector, context)
