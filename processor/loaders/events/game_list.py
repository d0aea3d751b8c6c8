"""Reads our own layout, which has a row for each game of any number of events."""

from processor.loaders.collector import Collector
from processor.loaders.context import ReaderContext
from processor.loaders.events.game_rows import read_game_rows
from processor.loaders.reader import ContentKind, Layout
from processor.loaders.tables.section import Section

LAYOUT = Layout(ContentKind.GAMES, reads_trailing_lines=True)


def claims(section: Section, context: ReaderContext) -> bool:
    return section.has_side_columns


def read(section: Section, into: Collector, context: ReaderContext) -> bool:
    return read_game_rows(section, into, context, is_compiled=True)
