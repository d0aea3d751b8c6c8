"""The players known so far this month, which entry is which of them, and what is in doubt."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from processor.arrays import Array, col, columns_of, objects, positions
from processor.checks.decisions import Decisions
from processor.checks.lists import Known
from processor.checks.similarity import NameIndex
from processor.language import Text, text
from processor.names import name_key
from processor.records import Decision, Games
from processor.resources import setting
from processor.tables import PLAYERS

# By entry and player: the rating on the list in force, and the standard rating; −1 if they are not to judge by.
RatingOf = Callable[[int, int], tuple[int, int]]
TELLING = ("birth_year", "federation", "national_id")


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
    def __init__(
        self,
        games: Games,
        known: Known,
        played: Array,
        decisions: Decisions,
        unlisted: str | None,
        rated_from: Array,
        rating_of: RatingOf,
    ) -> None:
        """`rated_from` is, for each entry, the printed rating from which an unlisted player needs an answer."""
        self.events, self.decisions, self.played = games.events, decisions, played
        self.unlisted, self.rating_of = unlisted, rating_of
        self.entries = columns_of(games.entries) | {"id": col(games.entries, "id").copy()}
        self.shown_rating = self.entries["rating"] * (self.entries["rating"] >= rated_from)
        self.known_table, self.known, self.ids = known.players, columns_of(known.players), known.ids
        self.index = NameIndex(self.known["name"])
        self.new: list[dict[str, Any]] = []
        self.new_by_id: dict[str, int] = {}
        self.guests: set[int] = set()
        self.doubts: list[Doubt] = []
        self.player = np.full(len(played), -1, np.int32)
        self.decided = np.zeros(len(played), bool)
        self.lasting_guests: dict[int, Decision] = {}  # last months' guests, unless they are on the list by now

    def _open(self, left_out: bool = False) -> list[int]:
        """Entries not yet identified, in an order that does not depend on that of files or rows."""
        rows = [
            e
            for e in np.flatnonzero(self.player < 0).tolist()
            if left_out or not self.events[self.entries["event"][e]].left_out
        ]
        name, rating = self.entries["name"], self.entries["rating"]
        return sorted(rows, key=lambda e: (not self.played[e], "," not in name[e], -len(name[e]), name[e], -rating[e]))

    def _detail(self, player: int, name: str) -> Any:
        return self.known[name][player] if player < len(self.ids) else self.new[player - len(self.ids)][name]

    def _add(self, entry: int, player_id: str, guest: bool = False) -> None:
        if player_id in self.ids:
            self.player[entry] = positions(self.ids, objects([player_id]))[0]
            return
        if player_id not in self.new_by_id:
            self.new_by_id[player_id] = len(self.ids) + len(self.new)
            self.new.append({name: self.entries[name][entry] for name in PLAYERS} | {"id": player_id})
            self.guests |= {self.new_by_id[player_id]} if guest else set()
        self.player[entry] = self.new_by_id[player_id]

    def _as_guest(self, entry: int, *apart: object) -> None:
        own = self.entries["id"][entry]
        taken = own in self.ids or (own in self.new_by_id and self.new_by_id[own] not in self.guests)
        usable = own and not taken and not apart
        self._add(
            entry, own if usable else local_id("G", name_key(self.entries["name"][entry]), own, *apart), guest=True
        )

    def _doubt(self, entry: int, code: str, candidates: tuple[int, ...] = (), **details: Any) -> None:
        if entry in self.lasting_guests:
            self.decisions.use(self.lasting_guests[entry])
            self._as_guest(entry)
        else:
            self.doubts.append(Doubt(entry, code, candidates, details))
            self._as_guest(entry, entry)

    def _conflict(self, entry: int, player: int) -> Text | None:
        for name in TELLING:
            shown, listed = self.entries[name][entry], self._detail(player, name)
            if shown and listed and shown != listed:
                return text(f"conflict.{name}", shown=shown, listed=listed)
        return None

    def _rating_conflict(self, entry: int, player: int) -> Text | None:
        shown = self.entries["rating"][entry]
        listed, standard = self.rating_of(entry, player) if player < len(self.ids) else (0, 0)
        far = abs(shown - listed) > setting("matching", "rating_distance")
        if shown >= 0 and listed > 0 and (shown == 0 or (far and shown != standard)):
            return text("conflict.rating", shown=shown, listed=listed)
        return None
