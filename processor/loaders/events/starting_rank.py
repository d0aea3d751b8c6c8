"""An event's players by starting rank. It has no games, but often the IDs that the crosstable lacks."""

from processor.loaders.collector import Collector, EntrantList
from processor.loaders.context import ReaderContext
from processor.loaders.reader import ContentKind, Layout
from processor.loaders.tables.players import player_rows, read_player_rows
from processor.loaders.tables.section import COUNTING_RATING, NAME_FIELDS, Section
from processor.model.codes import TYPES
from processor.model.inputs import Entries

LAYOUT = Layout(ContentKind.ENTRANTS, serves_as_list=True)


def claims(section: Section, context: ReaderContext) -> bool:
    known = set(section.fields)
    return bool(
        known & {"number", "start_number"}
        and known & NAME_FIELDS
        and not known & {"k", "total_games", *TYPES}
    )


def read(section: Section, into: Collector, context: ReaderContext) -> bool:
    rows = player_rows(section, context.vocabulary)
    players = Entries.of_columns(read_player_rows(section, rows, (), context), len(rows))
    into.entrants.append(
        EntrantList(section.event(context.vocabulary), players, COUNTING_RATING in section.fields)
    )
    return True
