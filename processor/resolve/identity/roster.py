"""Holds the players known so far this month, which entry is which of them, and what is in doubt.

Entries and players are both passed around as row numbers. The listed players come first, and this
month's newcomers and guests are numbered after them.
"""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from processor.model.arrays import NO_ROW, Array, mask_of_rows, object_array
from processor.model.decisions import Decision, DecisionKind, Person
from processor.model.inputs import Entries, Players
from processor.model.locations import Location
from processor.model.resolved import Event, IdentifiedPlayers, map_events
from processor.model.table import Column, Columns
from processor.resolve.context import MonthContext
from processor.resolve.decisions import is_local_id, make_local_id
from processor.resolve.events import Schedule
from processor.resolve.games import played_entry_mask
from processor.resolve.identity.details import clean_entries
from processor.resolve.identity.register import apply_register
from processor.resolve.lists import MergedLists
from processor.text.names.folding import name_key, strip_title
from processor.text.names.index import NameIndex

_CODES_WITHOUT_PRECEDENT = ("id-twice", "namesakes", "newcomer-namesakes", "decision-unknown-id")


@dataclass(frozen=True)
class IdentityDoubt:
    """An open question about an entry. It is an error if the entry has a game to be rated."""

    entry: int
    code: str
    candidates: tuple[int, ...] = ()
    details: dict[str, Any] = field(default_factory=dict)


class Roster:
    """The state of identification, which each matcher reads and adds to in turn."""

    def __init__(
        self, schedule: Schedule, merged_lists: MergedLists, context: MonthContext
    ) -> None:
        self.events = schedule.events
        self.games = schedule.games
        self.context = context
        self.decisions = context.decisions

        self.registered_players = apply_register(merged_lists.players, context.options.register)
        listed_players = self.registered_players.players
        self.merged_lists = replace(merged_lists, players=listed_players)
        self.listed_count = len(listed_players)
        self.other_names_by_player = self._gather_other_names()
        self.name_index = NameIndex(listed_players.name, self.other_names_by_player)

        # Each of these arrays has a value for every entry.
        self.entries: Entries = clean_entries(schedule, self.merged_lists, context)
        entry_count = len(self.entries)
        self.entry_ids, self.id_is_alias = self.decisions.canonical_ids(self.entries.id)
        self.has_played = played_entry_mask(schedule.games, entry_count)
        is_event_left_out = map_events(self.events, lambda event: event.is_left_out, bool)
        self.is_left_out = is_event_left_out[self.entries.event]
        self.player_of_entry = np.full(entry_count, NO_ROW, np.int32)
        self.is_decided = np.zeros(entry_count, bool)
        # This marks the second row of a player who entered an event again.
        self.is_re_entry = np.zeros(entry_count, bool)
        # A rating is as printed, unless a decision gives another.
        self.entry_ratings = self.entries.rating.copy()
        # This marks the entries that a decision puts on the list at that rating.
        self.joins_at_rating = np.zeros(entry_count, bool)

        # An earlier month's decision makes these entries guests, unless they are listed by now.
        self.carried_guests: dict[int, Decision] = {}
        # These answers were given about a row written just so, in another event.
        self.precedents: dict[int, Decision] = {}
        self.guests: set[int] = set()
        # These listed players had a local ID until this month.
        self.real_id_by_player: dict[int, str] = {}
        self.doubts: list[IdentityDoubt] = []
        self._new_players: list[Columns] = []
        self._player_by_new_id: dict[str, int] = {}
        self._rows_in_doubt: dict[tuple[Person, int], list[tuple[int, int]]] = defaultdict(list)
        self._first_entry_by_person_and_occurrence: dict[tuple[Person, int], int] = {}

    def _gather_other_names(self) -> dict[int, list[str]]:
        """Returns the register's other names, and those that a fuller spelling has replaced."""
        names_by_player = dict(self.registered_players.other_names_by_player)
        names = self.merged_lists.players.name
        for player, spellings in self.merged_lists.spellings_by_player.items():
            if old_names := [name for name in spellings if name != names[player]]:
                names_by_player[player] = [*names_by_player.get(player, []), *old_names]
        return names_by_player

    def unidentified_entries(self) -> list[int]:
        """Returns the entries that have no player yet.

        Their order does not depend on that of the files or rows.
        """
        names = self.entries.name
        ratings = self.entries.rating

        def sort_key(entry: int) -> tuple[object, ...]:
            # A newcomer takes the details of their first entry, so the fullest name comes first.
            name = names[entry]
            return (
                self.is_left_out[entry],
                not self.has_played[entry],
                "," not in name,
                -len(name),
                name,
                -ratings[entry],
            )

        return sorted(np.flatnonzero(self.player_of_entry == NO_ROW).tolist(), key=sort_key)

    def event_of(self, entry: int) -> Event:
        return self.events[int(self.entries.event[entry])]

    def locate(self, entries: list[int]) -> Location:
        """Returns the cell of the first entry, as a location that belongs to all their events."""
        first_entry = entries[0]
        cell = self.event_of(first_entry).origin.cell_location(
            int(self.entries.row[first_entry]),
            int(self.entries.column[first_entry]),
            self.entries.file[first_entry],
        )
        return cell.with_events(*set(self.entries.event[entries].tolist()))

    def entry_as_person(self, entry: int) -> Person:
        entries = self.entries
        return Person(
            name=entries.name[entry],
            id=entries.id[entry],
            federation=entries.federation[entry],
            birth_year=int(entries.birth_year[entry]),
            rating=max(int(entries.rating[entry]), 0),
            sex=entries.sex[entry],
        )

    def is_in_crosstable(self, entry: int) -> bool:
        """Says whether an entry is a numbered row, so that its player has no other in the event."""
        return bool(self.entries.start_number[entry] > 0)

    def player_detail(self, player: int, column: Column) -> Any:
        if player < self.listed_count:
            return self.merged_lists.players[column][player]
        return self._new_players[player - self.listed_count][column]

    def player_with_id(self, player_id: str) -> int | None:
        id_index = self.merged_lists.id_index
        if player_id in id_index:
            return int(id_index.get_loc(player_id))  # type: ignore[arg-type]
        return self._player_by_new_id.get(player_id)

    def has_only_local_id(self, player: int) -> bool:
        """Says whether a player's ID was made up by this program, and no real one has turned up."""
        player_id = self.player_detail(player, Players.id)
        return is_local_id(player_id) and player not in self.real_id_by_player

    @cached_property
    def _unlisted_local_ids_by_name(self) -> dict[str, set[str]]:
        """Returns the local IDs that are in the register and on no list yet, by every spelling."""
        ids_by_name = defaultdict(set)
        for record in self.context.options.register.values():
            if is_local_id(record.id) and record.id not in self.merged_lists.id_index:
                for name in (record.name, *record.other_names):
                    ids_by_name[name_key(name)].add(record.id)
        return ids_by_name

    def id_for_newcomer(self, key: str, distinguishing_details: tuple[object, ...]) -> str:
        """Returns the local ID for a newcomer whose name has this key.

        When a past month is made again with a spelling that the register knows, the ID stays.
        """
        registered_ids = self._unlisted_local_ids_by_name.get(key, set())
        if len(registered_ids) == 1 and not distinguishing_details:
            return next(iter(registered_ids))
        return make_local_id("L", key, *distinguishing_details)

    def assign_player(self, entry: int, player_id: str, as_guest: bool = False) -> None:
        """Takes an entry to be the player with this ID, and adds that player if they are new."""
        # Unlike `canonical_id`, this marks an alias as used.
        canonical_ids, _ = self.decisions.canonical_ids(object_array([player_id]))
        player_id = str(canonical_ids[0])
        player = self.player_with_id(player_id)
        if player is None:
            player = self._add_player(entry, player_id)
            # Nobody joins the list through an event that is left out.
            if as_guest or self.is_left_out[entry]:
                self.guests.add(player)
        self.player_of_entry[entry] = player

    def _add_player(self, entry: int, player_id: str) -> int:
        details = {column: self.entries[column][entry] for column in Players.columns}
        details[Players.id] = player_id
        details[Players.name] = strip_title(details[Players.name])
        player = self.listed_count + len(self._new_players)
        self._new_players.append(details)
        self._player_by_new_id[player_id] = player
        return player

    def assign_guest(self, entry: int, distinguisher: int | None = None) -> None:
        """Takes an entry to be a guest, under its own ID unless someone who is no guest has that.

        A `distinguisher` goes into a made-up ID, and keeps the guest apart from their namesakes.
        """
        entry_id = self.entry_ids[entry]
        key = name_key(self.entries.name[entry])
        holder = self.player_with_id(entry_id)
        if distinguisher is not None:
            guest_id = make_local_id("G", key, entry_id, distinguisher)
        elif entry_id and (holder is None or holder in self.guests):
            guest_id = entry_id
        else:
            guest_id = make_local_id("G", key, entry_id)
        self.assign_player(entry, guest_id, as_guest=True)

    def replace_local_id(self, player: int, entry: int) -> None:
        """Gives a listed player the entry's ID in place of their local one."""
        real_id = self.entry_ids[entry]
        self.real_id_by_player[player] = real_id
        self._player_by_new_id[real_id] = player
        self.decisions.add_alias(self.merged_lists.players.id[player], real_id)

    def add_doubt(
        self, entry: int, code: str, candidates: tuple[int, ...] = (), **details: Any
    ) -> None:
        """Records a question about an entry, which stands as a guest until it is answered.

        There is no question if an earlier month's decision already made the entry a guest, or if
        the same question has been answered for another event.
        """
        decision = self.carried_guests.get(entry) or self._precedent_for(entry, code)
        if decision and decision.is_carried_over:
            self.decisions.mark_used(decision)
        if decision and decision.kind is DecisionKind.GUEST:
            self.entry_ratings[entry] = int(decision.value or self.entry_ratings[entry])
            self.assign_guest(entry)
        elif decision:
            self.assign_player(entry, decision.id)
        else:
            self.doubts.append(IdentityDoubt(entry, code, candidates, details))
            self.assign_guest(entry, distinguisher=self._first_entry_written_alike(entry))

    def _precedent_for(self, entry: int, code: str) -> Decision | None:
        """Returns another event's answer, if more than the name shows that it is about this row."""
        has_more_than_name = self.entries.id[entry] or self.entries.birth_year[entry]
        is_same_doubt = has_more_than_name or code == "decision-contradicted"
        if not is_same_doubt or code in _CODES_WITHOUT_PRECEDENT:
            return None
        return self.precedents.get(entry)

    def _first_entry_written_alike(self, entry: int) -> int:
        """Returns the entry in doubt whose stand-in guest this one shares.

        Sharing lets two copies of an event be seen as such. Namesakes within one event stay apart.
        """
        person = replace(self.entry_as_person(entry), rating=0)
        event_number = int(self.entries.event[entry])
        # A list of games gives a player an entry for each colour, and those are no namesakes.
        row = (int(self.entries.start_number[entry]), int(self.entries.rating[entry]))
        rows = self._rows_in_doubt[person, event_number]
        if row not in rows:
            rows.append(row)
        occurrence = rows.index(row)
        return self._first_entry_by_person_and_occurrence.setdefault((person, occurrence), entry)

    def to_identified_players(self) -> IdentifiedPlayers:
        new_columns = {
            column: [details[column] for details in self._new_players] for column in Players.columns
        }
        new_players = Players.from_columns(new_columns, len(self._new_players))
        players = Players.concat([self.merged_lists.players, new_players])
        if self.real_id_by_player:
            ids: Array = players.id.copy()
            ids[list(self.real_id_by_player)] = list(self.real_id_by_player.values())
            columns = players.present_columns() | {Players.id: ids}
            players = Players.from_columns(columns, len(players))
        return IdentifiedPlayers(
            players=players,
            is_guest=mask_of_rows(np.array(list(self.guests), int), len(players)),
            entries=replace(self.entries, rating=self.entry_ratings),
            player_by_entry=self.player_of_entry,
        )
