"""The players known so far this month, which entry is which of them, and what is in doubt."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from processor.model.arrays import NO_ROW, Array, mask_of_rows, object_array
from processor.model.decisions import Decision, Person
from processor.model.inputs import Entries, Players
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


@dataclass(frozen=True)
class IdentityDoubt:
    """An open question. It is an error if the entry has a game that would be rated."""

    entry: int
    code: str
    candidates: tuple[int, ...] = ()
    details: dict[str, Any] = field(default_factory=dict)


class Roster:
    def __init__(self, schedule: Schedule, known: MergedLists, context: MonthContext) -> None:
        self.events, self.context, self.decisions = schedule.events, context, context.decisions
        self.registered_players = apply_register(known.players, context.options.register)
        self.merged_lists = known = replace(known, players=self.registered_players.players)
        self.entries: Entries = clean_entries(schedule, known, context)
        self.entry_ids, self.id_is_alias = self.decisions.canonical_ids(self.entries.id)
        self.has_played = played_entry_mask(schedule.games, len(self.entries))
        self.is_left_out = map_events(self.events, lambda event: event.is_left_out, bool)[
            self.entries.event
        ]
        self.name_index = NameIndex(known.players.name, self.registered_players.other_names)
        self.listed_count = len(known.players)

        self.player_of_entry = np.full(len(self.entries), NO_ROW, np.int32)
        self.entry_ratings = self.entries.rating.copy()  # as printed, or as a decision gives it
        self.is_decided = np.zeros(len(self.entries), bool)
        self.joins_at_rating = np.zeros(len(self.entries), bool)  # at that rating, by a decision
        self.carried_guests: dict[
            int, Decision
        ] = {}  # last months' guests, unless they are on the list by now
        self.doubts: list[IdentityDoubt] = []
        self._namesakes_in_doubt: Counter[tuple[Person, int]] = Counter()  # by event
        self._first_in_doubt: dict[tuple[Person, int], int] = {}
        self.new: list[Columns] = []
        self.new_by_id: dict[str, int] = {}
        self.guests: set[int] = set()
        self.real_id_by_player: dict[
            int, str
        ] = {}  # of listed players who had one of our own making

    def unidentified_entries(self) -> list[int]:
        """Those not yet identified, in an order that does not depend on that of files or rows."""
        name, rating = self.entries.name, self.entries.rating

        def order(entry: int) -> tuple[object, ...]:
            own = name[entry]
            return (
                self.is_left_out[entry],
                not self.has_played[entry],
                "," not in own,
                -len(own),
                own,
                -rating[entry],
            )

        return sorted(np.flatnonzero(self.player_of_entry == NO_ROW).tolist(), key=order)

    def event_of(self, entry: int) -> Event:
        return self.events[int(self.entries.event[entry])]

    def entry_as_person(self, entry: int) -> Person:
        own = self.entries
        born, rating = int(own.birth_year[entry]), max(int(own.rating[entry]), 0)
        return Person(
            own.name[entry], own.id[entry], own.federation[entry], born, rating, own.sex[entry]
        )

    def player_detail(self, player: int, column: Column) -> Any:
        return (
            self.merged_lists.players[column][player]
            if player < self.listed_count
            else self.new[player - self.listed_count][column]
        )

    def player_with_id(self, player_id: str) -> int | None:
        ids = self.merged_lists.id_index
        return int(ids.get_loc(player_id)) if player_id in ids else self.new_by_id.get(player_id)  # type: ignore[arg-type]

    @cached_property
    def _registered_newcomers(self) -> dict[str, set[str]]:
        """By every spelling, the IDs of our own making that are in the register, and on no list yet."""
        found = defaultdict(set)
        for own in self.context.options.register.values():
            if is_local_id(own.id) and own.id not in self.merged_lists.id_index:
                for name in (own.name, *own.other_names):
                    found[name_key(name)].add(own.id)
        return found

    def id_for_newcomer(self, key: str, marks: tuple[object, ...]) -> str:
        """When a past month is made again with a spelling that the register knows, the ID stays."""
        ids = self._registered_newcomers.get(key, set())
        return min(ids) if len(ids) == 1 and not marks else make_local_id("L", key, *marks)

    def assign_player(self, entry: int, player_id: str, guest: bool = False) -> None:
        """Nobody becomes known by an event that is left out."""
        player_id = str(self.decisions.canonical_ids(object_array([player_id]))[0][0])
        if (player := self.player_with_id(player_id)) is None:
            player = self.new_by_id[player_id] = self.listed_count + len(self.new)
            own = {column: self.entries[column][entry] for column in Players.columns}
            self.new.append(
                own | {Players.id: player_id, Players.name: strip_title(own[Players.name])}
            )
            if guest or self.is_left_out[entry]:
                self.guests.add(player)
        self.player_of_entry[entry] = player

    def assign_guest(self, entry: int, *apart: object) -> None:
        """Under their own ID, if nobody else has it."""
        own, holder = self.entry_ids[entry], self.player_with_id(self.entry_ids[entry])
        usable = own and not apart and (holder is None or holder in self.guests)
        self.assign_player(
            entry,
            own if usable else make_local_id("G", name_key(self.entries.name[entry]), own, *apart),
            guest=True,
        )

    def replace_local_id(self, player: int, entry: int) -> None:
        self.real_id_by_player[player] = self.entry_ids[entry]
        self.new_by_id[self.entry_ids[entry]] = player
        self.decisions.add_alias(self.merged_lists.players.id[player], self.entry_ids[entry])

    def add_doubt(
        self, entry: int, code: str, candidates: tuple[int, ...] = (), **details: Any
    ) -> None:
        if decision := self.carried_guests.get(entry):
            self.decisions.mark_used(decision)
            self.entry_ratings[entry] = int(decision.value or self.entry_ratings[entry])
            self.assign_guest(entry)
        else:
            self.doubts.append(IdentityDoubt(entry, code, candidates, details))
            self.assign_guest(entry, self._first_written_alike(entry))

    def _first_written_alike(self, entry: int) -> int:
        """Returns the entry whose stand-in this one shares, so that two copies of an event are seen to be so.

        Namesakes within one event stay apart.
        """
        person = replace(self.entry_as_person(entry), rating=0)
        event = int(self.entries.event[entry])
        self._namesakes_in_doubt[person, event] += 1
        place = self._namesakes_in_doubt[person, event]
        return self._first_in_doubt.setdefault((person, place), entry)

    def to_identified_players(self) -> IdentifiedPlayers:
        new = Players.from_columns(
            {own: [row[own] for row in self.new] for own in Players.columns}, len(self.new)
        )
        players = Players.concat([self.merged_lists.players, new])
        if self.real_id_by_player:
            ids: Array = players.id.copy()
            ids[list(self.real_id_by_player)] = list(self.real_id_by_player.values())
            players = Players.from_columns(
                players.present_columns() | {Players.id: ids}, len(players)
            )
        guest = mask_of_rows(np.array(list(self.guests), int), len(players))
        return IdentifiedPlayers(
            players, guest, replace(self.entries, rating=self.entry_ratings), self.player_of_entry
        )
