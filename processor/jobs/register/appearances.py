"""Everyone whom the federation knows, and the events in which each has played."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from processor.archive.federation.history import PlayedEvent, open_history_index
from processor.jobs.corrections.register import latest_list_players
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.month_check import check_federation_month
from processor.jobs.federation.players import refresh_history
from processor.jobs.federation.status import folder_status
from processor.model.arrays import group_rows
from processor.model.decisions import DecisionKind, Person
from processor.model.federation import RegisterEntry
from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.options import Progress
from processor.model.phrase import phrase
from processor.model.problems import Refusal
from processor.model.report.tables import GamesTable
from processor.model.resolved import Event, ResolvedMonth
from processor.resolve.identity.register import apply_register
from processor.text.digest import short_digest
from processor.text.names.folding import folded_words

_DETAILS = ("id", "name", "birth_year", "sex", "federation", "club", "national_id")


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


def _entries_of(players: Players) -> Iterator[RegisterEntry]:
    columns = [getattr(players, detail).tolist() for detail in _DETAILS]
    for values in zip(*columns, strict=True):
        yield RegisterEntry(**dict(zip(_DETAILS, values, strict=True)))


class KnownPeople:
    """The latest list's players, the open month's newcomers, and those only in the register."""

    def __init__(self, federation: Federation) -> None:
        self.federation = federation
        refresh_history(federation, federation.options.progress)
        with open_history_index(federation.folder.cache_dir) as history:
            self._current_ids = history.current_ids_by_former()
        register = federation.register
        listed_players = apply_register(latest_list_players(federation), register).players
        self.by_id = {player.id: player for player in _entries_of(listed_players)}
        for entry in register.values():
            self._current_ids |= dict.fromkeys(entry.other_ids, entry.id)
            if entry.name and entry.id not in self.by_id and entry.id not in self._current_ids:
                details: dict[str, Any] = entry.corrections(_DETAILS)
                self.by_id[entry.id] = RegisterEntry(**details)
        self.open_month = self._check_open_month()
        if self.open_month:
            self._add_newcomers(self.open_month)
        # A merge may be waiting to be confirmed.
        for former_id, current_id in self._current_ids.items():
            if current_id in self.by_id:
                self.by_id.pop(former_id, None)

    def _check_open_month(self) -> ResolvedMonth | None:
        open_months = folder_status(self.federation).open_months
        with suppress(Refusal):  # The month's own pages say what is wrong with it.
            if open_months:
                return self.resolve(open_months[0], self.federation.options.progress)
        return None

    def _add_newcomers(self, month: ResolvedMonth) -> None:
        # Until the month is published, a player who gains an ID in it goes by their old one.
        for decision in month.decisions_to_carry_over:
            is_new_id = decision.id in self.by_id and decision.value not in self.by_id
            if decision.kind is DecisionKind.SAME_PERSON and is_new_id:
                self._current_ids.pop(decision.id, None)
                self._current_ids[decision.value] = decision.id
        identified = month.identified
        for player in _entries_of(identified.players.rows(~identified.is_guest)):
            if player.id not in self._current_ids:
                self.by_id.setdefault(player.id, player)

    def resolve(self, period: Month, progress: Progress) -> ResolvedMonth | None:
        """Returns who is who in a month, or None if its lists are too faulty to tell."""
        progress(phrase("progress.month", period=period))
        month = check_federation_month(self.federation, period).check_result.month
        return month.resolved if month else None

    def current_id(self, player_id: str) -> str:
        for _ in self._current_ids:
            if player_id in self.by_id or player_id not in self._current_ids:
                break
            player_id = self._current_ids[player_id]
        return player_id

    def find(self, player_id: str) -> RegisterEntry | None:
        """Returns the person who has this ID, or else the one who once had it."""
        return self.by_id.get(self.current_id(player_id))

    @cached_property
    def _former_ids(self) -> dict[str, list[str]]:
        ids_by_player = defaultdict(list)
        for former_id in sorted(self._current_ids.keys() - self.by_id.keys()):
            ids_by_player[self.current_id(former_id)].append(former_id)
        return ids_by_player

    def ids_of(self, player_id: str) -> list[str]:
        """Returns a person's ID, followed by all the others that they have had."""
        return [player_id, *self._former_ids.get(player_id, [])]

    def search(self, text: str) -> list[RegisterEntry]:
        """Returns the person with this ID, or else all who have every word of it in their name."""
        if person := self.find(text):
            return [person]
        words = folded_words(text)
        return [
            person
            for person in self.by_id.values()
            if words and all(map(" ".join(folded_words(person.name)).__contains__, words))
        ]

    def months_played(self, player_id: str) -> list[Month]:
        ids = self.ids_of(player_id)
        with open_history_index(self.federation.folder.cache_dir) as history:
            months = history.months_with_rows(GamesTable, ids)
        if self.open_month and event_rows(self.open_month, ids):
            months.append(self.open_month.period)
        return sorted(set(months).intersection(self.federation.folder.months()))

    def rows_by_event(self, player_id: str, progress: Progress) -> dict[str, list[EventRow]]:
        """Returns a player's rows in every month, under the digest of each event's first copy."""
        rows_by_key = defaultdict(list)
        for period in self.months_played(player_id):
            if month := self.resolve(period, progress):
                for row in event_rows(month, self.ids_of(player_id)):
                    rows_by_key[row.event_key].append(row)
        return {rows[0].event_digest: rows for rows in rows_by_key.values()}

    def played_events(self, player_ids: Collection[str]) -> dict[str, list[PlayedEvent]]:
        """Returns the events of each of these people, oldest first. It reads no event's file."""
        with open_history_index(self.federation.folder.cache_dir) as history:
            events_by_player = {
                player_id: history.played_events(self.ids_of(player_id)) for player_id in player_ids
            }
        if month := self.open_month:
            event_numbers = month.identified.entries.event
            players = month.identified.player_by_entry
            _, first_entries = group_rows(event_numbers, players)
            for entry in first_entries.tolist():
                player_id = self.current_id(month.identified.players.id[players[entry]])
                if player_id in events_by_player:
                    event = month.events[event_numbers[entry]]
                    played_event = PlayedEvent(month.period, event.name, event.start)
                    events_by_player[player_id].append(played_event)
        return events_by_player

    def ratings(self, player_id: str) -> dict[str, int]:
        """Returns a person's ratings on the latest list, by rating type."""
        with open_history_index(self.federation.folder.cache_dir) as history:
            ratings_by_type = history.ratings([player_id])
        latest_ratings = {
            rating_type: ratings[max(ratings)] for rating_type, ratings in ratings_by_type.items()
        }
        return {rating_type: rating for rating_type, rating in latest_ratings.items() if rating}
