"""What the events' files add to the players' details."""

from dataclasses import replace

import numpy as np

from processor.model.arrays import group_rows, map_distinct, split_by_key
from processor.model.inputs import Entries, Players
from processor.model.resolved import Event, IdentifiedPlayers, map_events
from processor.resolve.context import MonthContext
from processor.resolve.events import Schedule
from processor.resolve.identity.register import apply_register
from processor.resolve.lists import MergedLists, check_birth_years

_FROM_EVENTS = (Players.name, Players.federation, Players.sex, Players.title, Players.birth_year)
_QUOTES = "'\"‘’´`= "


def clean_entries(schedule: Schedule, known: MergedLists, context: MonthContext) -> Entries:
    """Without years of birth that cannot be right, and without the apostrophes that some programs put round IDs."""
    entries = schedule.entries
    born = entries.birth_year.copy()
    for rows in split_by_key(entries.event[born > 0], np.flatnonzero(born > 0)):
        where = schedule.events[entries.event[rows[0]]].location
        born[rows[~check_birth_years(born[rows], entries.name[rows], where, context)]] = 0

    def unquoted(written: str) -> str:
        bare = written.strip(_QUOTES)
        if bare == written or written in known.id_index:
            return written
        return bare if bare.strip("0-") else ""

    return replace(entries, birth_year=born, id=map_distinct(entries.id, unquoted))


def fill_player_details(
    field: IdentifiedPlayers, events: list[Event], known: MergedLists, context: MonthContext
) -> IdentifiedPlayers:
    """Fills the players' blank details from the events' files, where those agree."""
    players, listed = field.players.present_columns(), len(known.players)
    live = ~map_events(events, lambda event: event.is_left_out, bool)[field.entries.event]
    for column in _FROM_EVENTS:
        blank, values = column.unit.blank, field.entries[column]
        rows = np.flatnonzero(live & (values != blank))
        rows = rows[field.players[column][field.player_by_entry[rows]] == blank]
        rows = rows[group_rows(field.player_by_entry[rows], values[rows])[1]]
        who = field.player_by_entry[rows]
        agreed = np.bincount(who)[who] == 1
        if agreed.any():
            players[column] = field.players[column].copy()
            players[column][who[agreed]] = values[rows[agreed]]
            if column is Players.birth_year and len(taken := who[agreed & (who < listed)]):
                context.problems.note(
                    "birth-from-event",
                    names=sorted(players.get(Players.name, field.players.name)[taken]),
                )
    # A national ID in an event's file may be an identity number; only the officer's own list may put one on record.
    players[Players.national_id] = np.where(
        np.arange(len(field.players)) < listed, field.players.national_id, ""
    )
    corrected = apply_register(
        Players.from_columns(players, len(field.players)), context.options.register
    )
    return replace(field, players=corrected.players)
