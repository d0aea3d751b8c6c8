"""The players known so far this month, which entry is which of them, and what is in doubt."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from processor.model.arrays import NOBODY, Array, marked, objects
from processor.model.decisions import Decision, Person
from processor.model.inputs import Entries, Players
from processor.model.resolved import Event, IdentifiedPlayers, by_event
from processor.model.table import Column, Columns
from processor.resolve.context import MonthContext
from processor.resolve.decisions import is_local, local_id
from processor.resolve.events import Schedule
from processor.resolve.games import who_played
from processor.resolve.identity.details import as_understood
from processor.resolve.identity.register import registered
from processor.resolve.lists import MergedLists
from processor.text.name_index import NameIndex
from processor.text.names import name_key, without_title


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
        self.registered = registered(known.players, context.options.register)
        self.known = known = replace(known, players=self.registered.players)
        self.entries: Entries = as_understood(schedule, known, context)
        self.own_ids, self.aliased = self.decisions.kept_ids(self.entries.id)
        self.played = who_played(schedule.games, len(self.entries))
        self.left_out = by_event(self.events, lambda event: event.left_out, bool)[
            self.entries.event
        ]
        self.index = NameIndex(known.players.name, self.registered.other_names)
        self.listed = len(known.players)

        self.player = np.full(len(self.entries), NOBODY, np.int32)
        self.rating = self.entries.rating.copy()  # as printed, or as a decision gives it
        self.decided = np.zeros(len(self.entries), bool)
        self.joins = np.zeros(len(self.entries), bool)  # at that rating, by a decision
        self.lasting_guests: dict[
            int, Decision
        ] = {}  # last months' guests, unless they are on the list by now
        self.doubts: list[IdentityDoubt] = []
        self._namesakes_in_doubt: Counter[tuple[Person, int]] = Counter()  # by event
        self._first_in_doubt: dict[tuple[Person, int], int] = {}
        self.new: list[Columns] = []
        self.new_by_id: dict[str, int] = {}
        self.guests: set[int] = set()
        self.real_ids: dict[int, str] = {}  # of listed players who had one of our own making

    def open_entries(self) -> list[int]:
        """Those not yet identified, in an order that does not depend on that of files or rows."""
        name, rating = self.entries.name, self.entries.rating

        def order(entry: int) -> tuple[object, ...]:
            own = name[entry]
            return (
                self.left_out[entry],
                not self.played[entry],
                "," not in own,
                -len(own),
                own,
                -rating[entry],
            )

        return sorted(np.flatnonzero(self.player == NOBODY).tolist(), key=order)

    def event_of(self, entry: int) -> Event:
        return self.events[int(self.entries.event[entry])]

    def row(self, entry: int) -> Person:
        own = self.entries
        born, rating = int(own.birth_year[entry]), max(int(own.rating[entry]), 0)
        return Person(
            own.name[entry], own.id[entry], own.federation[entry], born, rating, own.sex[entry]
        )

    def detail(self, player: int, column: Column) -> Any:
        return (
            self.known.players[column][player]
            if player < self.listed
            else self.new[player - self.listed][column]
        )

    def holder(self, player_id: str) -> int | None:
        ids = self.known.ids
        return int(ids.get_loc(player_id)) if player_id in ids else self.new_by_id.get(player_id)  # type: ignore[arg-type]

    @cached_property
    def _registered_newcomers(self) -> dict[str, set[str]]:
        """By every spelling, the IDs of our own making that are in the register, and on no list yet."""
        found = defaultdict(set)
        for own in self.context.options.register.values():
            if is_local(own.id) and own.id not in self.known.ids:
                for name in (own.name, *own.other_names):
                    found[name_key(name)].add(own.id)
        return found

    def id_for_newcomer(self, key: str, marks: tuple[object, ...]) -> str:
        """When a past month is made again with a spelling that the register knows, the ID stays."""
        ids = self._registered_newcomers.get(key, set())
        return min(ids) if len(ids) == 1 and not marks else local_id("L", key, *marks)

    def add(self, entry: int, player_id: str, guest: bool = False) -> None:
        """Nobody becomes known by an event that is left out."""
        player_id = str(self.decisions.kept_ids(objects([player_id]))[0][0])
        if (player := self.holder(player_id)) is None:
            player = self.new_by_id[player_id] = self.listed + len(self.new)
            own = {column: self.entries[column][entry] for column in Players.columns}
            self.new.append(
                own | {Players.id: player_id, Players.name: without_title(own[Players.name])}
            )
            if guest or self.left_out[entry]:
                self.guests.add(player)
        self.player[entry] = player

    def add_guest(self, entry: int, *apart: object) -> None:
        """Under their own ID, if nobody else has it."""
        own, holder = self.own_ids[entry], self.holder(self.own_ids[entry])
        usable = own and not apart and (holder is None or holder in self.guests)
        self.add(
            entry,
            own if usable else local_id("G", name_key(self.entries.name[entry]), own, *apart),
            guest=True,
        )

    def give_real_id(self, player: int, entry: int) -> None:
        self.real_ids[player] = self.own_ids[entry]
        self.new_by_id[self.own_ids[entry]] = player
        self.decisions.link(self.known.players.id[player], self.own_ids[entry])

    def doubt(
        self, entry: int, code: str, candidates: tuple[int, ...] = (), **details: Any
    ) -> None:
        if decision := self.lasting_guests.get(entry):
            self.decisions.use(decision)
            self.rating[entry] = int(decision.value or self.rating[entry])
            self.add_guest(entry)
        else:
            self.doubts.append(IdentityDoubt(entry, code, candidates, details))
            self.add_guest(entry, self._first_written_alike(entry))

    def _first_written_alike(self, entry: int) -> int:
        """Returns the entry whose stand-in this one shares, so that two copies of an event are seen to be so.

        Namesakes within one event stay apart.
        """
        person = replace(self.row(entry), rating=0)
        event = int(self.entries.event[entry])
        self._namesakes_in_doubt[person, event] += 1
        place = self._namesakes_in_doubt[person, event]
        return self._first_in_doubt.setdefault((person, place), entry)

    def field(self) -> IdentifiedPlayers:
        new = Players.of_columns(
            {own: [row[own] for row in self.new] for own in Players.columns}, len(self.new)
        )
        players = Players.stacked([self.known.players, new])
        if self.real_ids:
            ids: Array = players.id.copy()
            ids[list(self.real_ids)] = list(self.real_ids.values())
            players = Players.of_columns(players.given() | {Players.id: ids}, len(players))
        guest = marked(np.array(list(self.guests), int), len(players))
        return IdentifiedPlayers(
            players, guest, replace(self.entries, rating=self.rating), self.player
        )
