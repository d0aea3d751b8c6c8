"""An event's players by starting rank. It has no games, but often the IDs that the crosstable lacks."""

from processor.loaders.collector import Collector, EntrantList
from processor.loaders.context import ReaderContext
from processor.loaders.reader import ContentKind, Layout
from processor.loaders.tables.players import find_player_rows, read_player_rows
from processor.loaders.tables.section import NAME_FIELDS, PREFERRED_RATING, Section
from processor.model.codes import RATING_TYPES
from processor.model.inputs import Entries

LAYOUT = Layout(ContentKind.ENTRANTS, can_be_rating_list=True)


def claims(section: Section, context: ReaderContext) -> bool:
    known = set(section.fields)
    return bool(
        known & {"number", "start_number"}
        and known & NAME_FIELDS
        and not known & {"k", "total_games", *RATING_TYPES}
    )


def read(section: Section, into: Collector, context: ReaderContext) -> bool:
    rows = find_player_rows(section, context.vocabulary)
    players = Entries.from_columns(read_player_rows(section, rows, (), context), len(rows))
    into.entrant_lists.append(
        EntrantList(
            section.build_event(context.vocabulary), players, PREFERRED_RATING in section.fields
        )
    )
    return True
