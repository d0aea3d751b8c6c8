"""The events in which a known person has played, and their rows in those events' files."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from processor.archive.federation.history import PlayedEvent, open_history_index
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.month_check import check_federation_month
from processor.jobs.register.people import PeopleLookup
from processor.model.arrays import group_rows
from processor.model.decisions import Person
from processor.model.months import Month
from processor.model.options import Progress
from processor.model.phrase import phrase
from processor.model.report.tables import GamesTable
from processor.model.resolved import Event, ResolvedMonth
from processor.text.digest import short_digest


@dataclass(frozen=True)
class EventRow:
    """A player's row in one event's file. A list of games may have one for each colour."""

    period: Month
    event: Event = field(compare=False)  # Not every event can be hashed.
    event_key: str  # Every submission of one event has the same key.
    entry: int  # This is its position among the month's entries.
    number: int
    written: Person  # This is the player as the file shows them.
    player_id: str  # The row was taken for this player.

    @property
    def event_digest(self) -> str:
        """Returns a key by which a page can refer to the event, even if others are added."""
        return short_digest((self.period, self.event.address, self.event.name))


def event_rows(month: ResolvedMonth, ids: Collection[str]) -> list[EventRow]:
    """Returns the rows that a month takes for any of these IDs, in order of their events."""
    identified = month.identified
    entries = identified.entries
    players = identified.player_by_entry
    entry_ids = identified.players.id[players]
    is_wanted = np.fromiter(map(ids.__contains__, entry_ids), bool, len(entries))
    rows = []
    for entry in np.flatnonzero(is_wanted & ~identified.is_guest[players]).tolist():
        event = month.events[entries.event[entry]]
        if event.is_left_out:
            continue
        written = Person(
            name=entries.name[entry],
            id=entries.id[entry],
            birth_year=int(entries.birth_year[entry]),
            rating=max(int(entries.rating[entry]), 0),
        )
        key = month.event_keys[event.number]
        number = int(entries.start_number[entry])
        rows.append(EventRow(month.period, event, key, entry, number, written, entry_ids[entry]))
    return sorted(rows, key=lambda row: row.event_key)


def resolve_month(
    federation: Federation, period: Month, progress: Progress
) -> ResolvedMonth | None:
    """Returns who is who in a month, or None if its lists are too faulty to tell."""
    progress(phrase("progress.month", period=period))
    month = check_federation_month(federation, period).check_result.month
    return month.resolved if month else None


def months_played(people: PeopleLookup, player_id: str) -> list[Month]:
    ids = people.ids_of(player_id)
    with open_history_index(people.federation.folder.cache_dir) as history:
        months = history.months_with_rows(GamesTable, ids)
    if people.open_month and event_rows(people.open_month, ids):
        months.append(people.open_month.period)
    return sorted(set(months).intersection(people.federation.folder.months()))


def rows_by_event(
    people: PeopleLookup, player_id: str, progress: Progress
) -> dict[str, list[EventRow]]:
    """Returns a player's rows in every month, under the digest of each event's first copy."""
    rows_by_key = defaultdict(list)
    for period in months_played(people, player_id):
        if month := resolve_month(people.federation, period, progress):
            for row in event_rows(month, people.ids_of(player_id)):
                rows_by_key[row.event_key].append(row)
    return {rows[0].event_digest: rows for rows in rows_by_key.values()}


def played_events(
    people: PeopleLookup, player_ids: Collection[str]
) -> dict[str, list[PlayedEvent]]:
    """Returns the events of each of these people, oldest first. It reads no event's file."""
    with open_history_index(people.federation.folder.cache_dir) as history:
        events_by_player = {
            player_id: history.played_events(people.ids_of(player_id)) for player_id in player_ids
        }
    if month := people.open_month:
        event_numbers = month.identified.entries.event
        players = month.identified.player_by_entry
        _, first_entries = group_rows(event_numbers, players)
        for entry in first_entries.tolist():
            player_id = people.current_id(month.identified.players.id[players[entry]])
            if player_id in events_by_player:
                event = month.events[event_numbers[entry]]
                played_event = PlayedEvent(month.period, event.name, event.start)
                events_by_player[player_id].append(played_event)
    return events_by_player
