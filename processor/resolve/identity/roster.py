"""The players known so far this month, which entry is which of them, and what is in doubt."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from processor.model.arrays import Array, mapped, objects, positions
from processor.model.codes import NOT_GIVEN, STANDARD
from processor.model.decisions import Answer, Decision
from processor.model.inputs import Entries, Players
from processor.model.months import Month, known_month
from processor.model.phrase import Phrase, phrase
from processor.model.resolved import by_event
from processor.model.table import Column, Columns
from processor.resolve.context import MonthContext
from processor.resolve.decisions import about_whom, names_event
from processor.resolve.events import Schedule
from processor.resolve.games import who_played
from processor.resolve.identity.details import with_possible_births
from processor.resolve.lists import Known
from processor.resources import setting
from processor.text.names import name_key
from processor.text.similarity import NameIndex

TELLING = (Players.birth_year, Players.federation, Players.national_id)


@dataclass(frozen=True)
class Doubt:
    """An open question. It is an error if the entry has a game that would be rated."""

    entry: int
    code: str
    candidates: tuple[int, ...] = ()
    details: dict[str, Any] = field(default_factory=dict)


def local_id(prefix: str, *parts: object) -> str:
    """The same in every run and month, whatever else is in the files."""
    digest = hashlib.sha256("|".join(map(str, parts)).encode("utf-8", "replace")).hexdigest()
    return f"{prefix}{int(digest, 16) % 10**9:09}"


class Roster:
    def __init__(self, schedule: Schedule, known: Known, context: MonthContext) -> None:
        self.events, self.decisions, self.context = schedule.events, context.decisions, context
        self.entries = self._with_guests_ratings(with_possible_births(schedule, context))
        self.own_ids, self.aliased = self.decisions.kept_ids(self.entries.id)
        self.played = played = who_played(schedule.games, len(self.entries))
        self.known, self.ids, self.lists = known.players, known.ids, known.lists
        self.corrected = set(map(about_whom, self.decisions.having(Answer.RATING)))
        self.shown_rating = self._ratings_in_question()
        self.index = NameIndex(self.known.name)
        self.new: list[Columns] = []
        self.new_by_id: dict[str, int] = {}
        self.guests: set[int] = set()
        self.doubts: list[Doubt] = []
        self.player = np.full(len(played), -1, np.int32)
        self.decided = np.zeros(len(played), bool)
        self.lasting_guests: dict[int, Decision] = {}  # last months' guests, unless they are on the list by now

    def _with_guests_ratings(self, entries: Entries) -> Entries:
        rating = entries.rating.copy()
        for decision in self.decisions.having(Answer.GUEST):
            if decision.value and not decision.carried_over:
                named = mapped(entries.name, name_key) == name_key(decision.name)
                in_event = by_event(self.events, partial(names_event, decision), bool)[entries.event]
                rating[in_event & (named if decision.name else entries.id == decision.id)] = int(decision.value)
        return replace(entries, rating=rating)

    def _ratings_in_question(self) -> Array:
        """By entry: the printed rating, if it would make a player who is on no list a question; else 0."""
        entries = self.entries
        floor = by_event(self.events, lambda event: self.context.floor(event.list_type), int)[entries.event]
        rating = np.where(entries.rating >= floor, entries.rating, 0) if self.lists else np.zeros(len(entries), int)
        for entry in range(len(entries)) if self.corrected else ():
            if self.corrected & {entries.id[entry], name_key(entries.name[entry])}:
                rating[entry] = 0
        return rating

    def rating_of(self, entry: int, player: int) -> tuple[int, int]:
        """The rating on the list in force, and the standard rating; NOT_GIVEN if they are not to judge by."""
        event = self.events[self.entries.event[entry]]
        if not event.type or self.corrected & {self.known.id[player], name_key(self.known.name[player])}:
            return NOT_GIVEN, NOT_GIVEN

        def on_list(kind: str) -> int:
            lists, month = self.lists.get(kind), Month.of(event.start_in(self.context.period))
            return int(lists[known_month(lists, month)].rating[player]) if lists else 0

        own, standard = on_list(event.type), on_list(STANDARD)
        borrows = self.context.rules.of_list(event.type, self.context.period).standard_start.applies
        return own or (standard if borrows else 0), standard

    def _open(self, left_out: bool = False) -> list[int]:
        """Entries not yet identified, in an order that does not depend on that of files or rows."""
        rows = np.flatnonzero(self.player < 0).tolist()
        rows = [e for e in rows if left_out or not self.events[self.entries.event[e]].left_out]
        name, rating = self.entries.name, self.entries.rating
        return sorted(rows, key=lambda e: (not self.played[e], "," not in name[e], -len(name[e]), name[e], -rating[e]))

    def _detail(self, player: int, column: Column) -> Any:
        return self.known[column][player] if player < len(self.ids) else self.new[player - len(self.ids)][column]

    def _add(self, entry: int, player_id: str, guest: bool = False) -> None:
        if player_id in self.ids:
            self.player[entry] = positions(self.ids, objects([player_id]))[0]
            return
        if player_id not in self.new_by_id:
            self.new_by_id[player_id] = len(self.ids) + len(self.new)
            self.new.append({own: self.entries[own][entry] for own in Players.columns} | {Players.id: player_id})
            if guest:
                self.guests.add(self.new_by_id[player_id])
        self.player[entry] = self.new_by_id[player_id]

    def _as_guest(self, entry: int, *apart: object) -> None:
        own = self.own_ids[entry]
        taken = own in self.ids or (own in self.new_by_id and self.new_by_id[own] not in self.guests)
        usable = own and not taken and not apart
        self._add(entry, own if usable else local_id("G", name_key(self.entries.name[entry]), own, *apart), guest=True)

    def _doubt(self, entry: int, code: str, candidates: tuple[int, ...] = (), **details: Any) -> None:
        if entry in self.lasting_guests:
            self.decisions.use(self.lasting_guests[entry])
            self._as_guest(entry)
        else:
            self.doubts.append(Doubt(entry, code, candidates, details))
            self._as_guest(entry, entry)

    def _conflict(self, entry: int, player: int) -> Phrase | None:
        for name in TELLING:
            shown, listed = self.entries[name][entry], self._detail(player, name)
            if shown and listed and shown != listed:
                return phrase(f"conflict.{name.name}", shown=shown, listed=listed)
        return None

    def _rating_conflict(self, entry: int, player: int) -> Phrase | None:
        shown = self.entries.rating[entry]
        listed, standard = self.rating_of(entry, player) if player < len(self.ids) else (0, 0)
        far = abs(shown - listed) > setting("matching", "rating_distance")
        if shown >= 0 and listed > 0 and (shown == 0 or (far and shown != standard)):
            return phrase("conflict.rating", shown=shown, listed=listed)
        return None
