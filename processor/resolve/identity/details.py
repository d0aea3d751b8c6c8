"""Cleans the details that the events' files give of players, and adds them to the list's."""

from dataclasses import replace

import numpy as np

from processor.model.arrays import Array, group_rows, object_array, split_by_key
from processor.model.inputs import Entries, Players
from processor.model.resolved import Event, IdentifiedPlayers, map_events
from processor.model.table import Column
from processor.resolve.context import MonthContext
from processor.resolve.events import Schedule
from processor.resolve.identity.doubts.spellings import complete_names
from processor.resolve.identity.register import apply_register
from processor.resolve.lists import MergedLists, check_birth_years

_COLUMNS_FROM_EVENTS = (
    Players.name,
    Players.federation,
    Players.sex,
    Players.title,
    Players.birth_year,
    Players.club,
)
_QUOTE_CHARACTERS = "'\"‘’´`= "


def clean_entries(schedule: Schedule, merged_lists: MergedLists, context: MonthContext) -> Entries:
    """Drops impossible years of birth, and the apostrophes that some programs put round IDs."""
    entries = schedule.entries
    birth_years = entries.birth_year.copy()
    rows_with_year = np.flatnonzero(birth_years > 0)
    for rows in split_by_key(entries.event[rows_with_year], rows_with_year):
        location = schedule.events[entries.event[rows[0]]].location
        is_possible = check_birth_years(birth_years[rows], entries.name[rows], location, context)
        birth_years[rows[~is_possible]] = 0

    def unquote(written_id: str) -> str:
        bare_id = written_id.strip(_QUOTE_CHARACTERS)
        if bare_id == written_id or written_id in merged_lists.id_index:
            return written_id
        # Nothing but zeros and dashes means that the player has no ID.
        return bare_id if bare_id.strip("0-") else ""

    return replace(entries, birth_year=birth_years, id=object_array(map(unquote, entries.id)))


def fill_player_details(
    identified: IdentifiedPlayers,
    events: list[Event],
    merged_lists: MergedLists,
    context: MonthContext,
) -> IdentifiedPlayers:
    """Fills the players' blank details from the events' files, where those agree."""
    players = identified.players
    columns = players.present_columns()
    listed_count = len(merged_lists.players)
    is_event_left_out = map_events(events, lambda event: event.is_left_out, bool)
    is_entry_used = ~is_event_left_out[identified.entries.event]
    for column in _COLUMNS_FROM_EVENTS:
        rows = _find_agreed_values(identified, column, is_entry_used)
        if not len(rows):
            continue
        filled_players = identified.player_by_entry[rows]
        columns[column] = players[column].copy()
        columns[column][filled_players] = identified.entries[column][rows]
        listed_players = filled_players[filled_players < listed_count]
        if column is Players.birth_year and len(listed_players):
            names = columns.get(Players.name, players.name)[listed_players]
            context.problems.note("birth-from-event", names=sorted(names))

    names = columns.get(Players.name, players.name)
    columns[Players.name], spellings_by_player = complete_names(
        identified, names, is_entry_used, merged_lists, context
    )

    # A national ID in an event's file may be an identity number. Only the officer's own list may
    # put one on record.
    is_listed = np.arange(len(players)) < listed_count
    columns[Players.national_id] = np.where(is_listed, players.national_id, "")
    completed_players = Players.from_columns(columns, len(players))
    registered = apply_register(completed_players, context.options.register)
    return replace(identified, players=registered.players, spellings_by_player=spellings_by_player)


def _find_agreed_values(
    identified: IdentifiedPlayers, column: Column, is_entry_used: Array
) -> Array:
    """Returns one entry for each player who lacks this detail, if their entries agree on it."""
    blank = column.unit.blank
    values = identified.entries[column]
    entry_players = identified.player_by_entry
    rows = np.flatnonzero(is_entry_used & (values != blank))
    rows = rows[identified.players[column][entry_players[rows]] == blank]
    _, first_of_each_value = group_rows(entry_players[rows], values[rows])
    rows = rows[first_of_each_value]
    players = entry_players[rows]
    has_one_value = np.bincount(players)[players] == 1
    agreed_rows: Array = rows[has_one_value]
    return agreed_rows
