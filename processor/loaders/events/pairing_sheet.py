"""Reads a pairing program's results by round, whether individual or on a team's boards."""

from processor.loaders.collector import Collector
from processor.loaders.context import ReaderContext
from processor.loaders.events.game_rows import read_game_rows
from processor.loaders.reader import ContentKind, Layout
from processor.loaders.tables.section import Section

LAYOUT = Layout(ContentKind.GAMES)


def claims(section: Section, context: ReaderContext) -> bool:
    fields = section.fields
    if section.has_side_columns:
        return "board" in fields or bool(section.details.round)
    has_team_boards = "board" in fields and fields.count("rating") == 2
    return fields.count("name") == 2 or has_team_boards


def read(section: Section, into: Collector, context: ReaderContext) -> bool:
    return read_game_rows(section, into, context, is_compiled=False)
