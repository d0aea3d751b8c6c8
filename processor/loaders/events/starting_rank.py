"""An event's players by starting rank.

The table has no games, but it often has the IDs that the crosstable lacks.
"""

from processor.loaders.collector import Collector, EntrantList
from processor.loaders.context import ReaderContext
from processor.loaders.reader import ContentKind, Layout
from processor.loaders.tables.players import find_player_rows, read_player_rows
from processor.loaders.tables.section import NAME_FIELDS, PREFERRED_RATING, Section
from processor.model.codes import RATING_TYPES
from processor.model.inputs import Entries

LAYOUT = Layout(ContentKind.ENTRANTS, can_be_rating_list=True)


def claims(section: Section, context: ReaderContext) -> bool:
    fields = set(section.fields)
    has_numbers = bool(fields & {"number", "start_number"})
    has_names = bool(fields & NAME_FIELDS)
    is_rating_list = bool(fields & {"k", "total_games", *RATING_TYPES})
    return has_numbers and has_names and not is_rating_list


def read(section: Section, into: Collector, context: ReaderContext) -> bool:
    rows = find_player_rows(section, context.vocabulary)
    columns = read_player_rows(section, rows, (), context)
    players = Entries.from_columns(columns, len(rows))
    event = section.build_event(context.vocabulary)
    has_preferred_rating = PREFERRED_RATING in section.fields
    into.entrant_lists.append(EntrantList(event, players, has_preferred_rating))
    return True
