"""Who is who: by decision, FIDE ID, national ID, then a folded name that fits exactly one player."""

import hashlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from processor.arrays import Array, col, cols, columns_of, groups, objects, positions, stacked
from processor.checks.decisions import IDENTITY, Decisions, names_event
from processor.checks.lists import Known
from processor.checks.similarity import NameIndex, same_person
from processor.language import Text, text
from processor.names import name_key, squeezed
from processor.records import Decision, Games
from processor.resources import setting
from processor.tables import PLAYERS, from_records

# By entry and player: the rating on the list in force, and the standard rating; −1 if they are not to judge by.
RatingOf = Callable[[int, int], tuple[int, int]]
_TELLING = ("birth_year", "federation", "national_id")


@dataclass(frozen=True)
class Doubt:
    """An open question. It is an error if the entry has a game that would be rated."""

    entry: int
    code: str
    candidates: tuple[int, ...] = ()
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Identified:
    players: pd.DataFrame  # the known ones, then newcomers and guests
    guest: Array  # by player
    player: Array  # by entry
    decided: Array  # by entry
    doubts: list[Doubt]
    index: NameIndex


def local_id(prefix: str, *parts: object) -> str:
    """The same in every run and month, whatever else is in the files."""
    digest = hashlib.sha256("|".join(map(str, parts)).encode("utf-8", "replace")).hexdigest()
    return f"{prefix}{int(digest, 16) % 10**9:09}"


class Identifier:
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
        self.shows_rating = self.entries["rating"] >= rated_from
        self.known_table, self.known, self.ids = known.players, columns_of(known.players), known.ids
        self.index = NameIndex(self.known["name"])
        self.new: list[dict[str, Any]] = []
        self.new_by_id: dict[str, int] = {}
        self.guests: set[int] = set()
        self.doubts: list[Doubt] = []
        self.player = np.full(len(played), -1, np.int32)
        self.decided = np.zeros(len(played), bool)
        self.overruled: dict[int, Decision] = {}  # last months' guests, unless they are on the list by now

    def identify(self) -> Identified:
        aliased = self._apply_aliases()
        listed = positions(self.ids, self.entries["id"])
        self._by_decision(listed)
        self._one_id_one_seat()
        self._by_id(listed, aliased)
        self._by_national_id()
        self._by_name([entry for entry in self._open() if not self.entries["id"][entry]], self._by_unlisted_id())
        for entry in self._open(left_out=True):
            self._as_guest(entry)
        players = stacked([self.known_table, from_records(PLAYERS, self.new)])
        guest = np.zeros(len(players), bool)
        guest[list(self.guests)] = True
        return Identified(players, guest, self.player, self.decided, self.doubts, self.index)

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
        if entry in self.overruled:
            self.decisions.use(self.overruled[entry])
            self._as_guest(entry)
        else:
            self.doubts.append(Doubt(entry, code, candidates, details))
            self._as_guest(entry, entry)

    def _apply_aliases(self) -> Array:
        aliases, ids = self.decisions.aliases(), self.entries["id"]
        aliased = np.fromiter(map(aliases.__contains__, ids), bool, len(ids))
        for entry in np.flatnonzero(aliased).tolist():
            self.decisions.use(aliases[ids[entry]])
            ids[entry] = self.decisions.kept_id(ids[entry])
        return aliased

    def _by_decision(self, listed: Array) -> None:
        about = defaultdict(list)
        for decision in self.decisions.having(*IDENTITY):
            about[name_key(decision.name) or f"#{decision.id}"].append(decision)
        chosen: dict[Decision, list[int]] = defaultdict(list)
        for entry in self._open(left_out=True) if about else []:
            name, own_id, event, seat = (self.entries[column][entry] for column in ("name", "id", "event", "seat"))
            candidates = (*about.get(name_key(name), ()), *about.get(f"#{own_id}", ()))
            sure = candidates and listed[entry] >= 0 and same_person(name, self.known["name"][listed[entry]])
            fitting = [
                decision
                for decision in candidates
                if names_event(decision, self.events[event])
                and decision.number in (0, seat)
                # A sound ID outranks a decision about a name, unless that is about this very event.
                and not (sure and (decision.period or not decision.event))
                and not (decision.period and own_id and own_id not in (decision.value, decision.id))
            ]
            if fitting:
                chosen[max(fitting, key=lambda d: (bool(d.number), bool(d.event), not d.period))].append(entry)
        namesakes = self.index.exact({name_key(decision.name) for decision in chosen if not decision.event} - {""})
        for decision, entries in chosen.items():
            rivals = [] if decision.event else namesakes.get(name_key(decision.name), [])
            meant = [entry for entry in entries if not self._is_namesake(entry, decision, rivals)]
            # If it can be about nobody else, a new decision holds whatever the file shows.
            for entry in meant or ([] if decision.period else entries):
                self._decide(entry, decision)

    def _is_namesake(self, entry: int, decision: Decision, namesakes: list[int]) -> bool:
        """A decision about a name is not about a row whose details point to another listed player of that name."""

        def borne_out(player: int) -> bool:
            rated_alike = self.entries["rating"][entry] > 0 and self.rating_of(entry, player)[0] > 0
            born = self.entries["birth_year"][entry] and self.known["birth_year"][player]
            return bool(rated_alike or born) and not (
                self._conflict(entry, player) or self._rating_conflict(entry, player)
            )

        fitting = {self.known["id"][player] for player in namesakes if borne_out(player)}
        return bool(fitting) and self.decisions.kept_id(decision.id) not in fitting

    def _decide(self, entry: int, decision: Decision) -> None:
        own_id, key = self.entries["id"][entry], name_key(self.entries["name"][entry])
        target = self.decisions.kept_id(decision.id)
        if decision.kind == "guest" and decision.period:
            self.overruled[entry] = decision
            return
        if decision.kind == "guest":
            self._as_guest(entry, *[decision.number] * bool(decision.number))
            self.decisions.use(decision, replace(decision, value=own_id))
        elif decision.kind == "is" and not (
            target in self.ids or decision.period or (self.entries["id"] == target).any()
        ):
            self.decisions.use(decision)
            self._doubt(entry, "decision-unknown-id", id=decision.id)
        else:
            unused_id = own_id if own_id not in self.ids and not decision.number else ""
            target = target or unused_id or local_id("L", key, "new", squeezed(decision.event), decision.number)
            self._add(entry, target)
            self.decisions.use(
                decision, replace(decision, kind="is", id=target, value=own_id) if decision.name else None
            )
        self.decided[entry] = True

    def _one_id_one_seat(self) -> None:
        event, ids, seat = (self.entries[name] for name in ("event", "id", "seat"))
        rows = np.flatnonzero((self.player < 0) & (ids != "") & (seat > 0))
        group, first = groups(event[rows], ids[rows])
        for number in np.unique(group[seat[rows] != seat[rows[first]][group]]).tolist():
            sharing = sorted(rows[group == number].tolist(), key=lambda entry: (not self.played[entry], seat[entry]))
            for entry in [entry for entry in sharing if seat[entry] != seat[sharing[0]]]:
                self._doubt(entry, "id-twice", id=ids[entry], other=self.entries["name"][sharing[0]])

    def _by_id(self, listed: Array, aliased: Array) -> None:
        rows = np.flatnonzero((self.player < 0) & (listed >= 0))
        self.player[rows] = listed[rows]
        names = self.entries["name"][rows]
        for entry in rows[(names != "") & (names != self.known["name"][listed[rows]]) & ~aliased[rows]].tolist():
            self._check_name(entry, "id-other-name")

    def _check_name(self, entry: int, code: str) -> None:
        player = int(self.player[entry])
        if not same_person(self.entries["name"][entry], self._detail(player, "name")):
            shown = self.entries["id"][entry] or self.entries["national_id"][entry]
            self._doubt(entry, code, (player,), id=shown, other=self._detail(player, "name"))

    def _by_national_id(self) -> None:
        national = self.entries["national_id"]
        rows = [entry for entry in self._open() if national[entry]]
        wanted, holders = set(national[rows]), defaultdict(list)
        for player, number in enumerate(self.known["national_id"] if rows else []):
            if number in wanted:
                holders[number].append(player)
        for entry, as_main_id in zip(rows, positions(self.ids, national[rows]).tolist(), strict=True):
            if len(holders[national[entry]]) == 1:
                self.player[entry] = holders[national[entry]][0]
                self._check_name(entry, "id-other-name")
            elif as_main_id >= 0 and name_key(self.entries["name"][entry]) == name_key(self.known["name"][as_main_id]):
                self.player[entry] = as_main_id  # the list's own IDs are the national ones

    def _as_unlisted(self, entry: int, player_id: str, rated: bool) -> None:
        if rated and self.unlisted is None and player_id not in self.new_by_id:
            self._doubt(entry, "unlisted", rating=self.entries["rating"][entry])
        elif rated and self.unlisted == "guest" and player_id not in self.new_by_id:
            self._as_guest(entry)
        else:
            self._add(entry, player_id)

    def _by_unlisted_id(self) -> dict[str, list[int]]:
        """Gives this month's newcomers and guests with an ID, by name: another file may have them without it."""
        rows = [entry for entry in self._open() if self.entries["id"][entry]]
        rated = {self.entries["id"][entry] for entry in rows if self.shows_rating[entry]}
        for entry in rows:
            own_id = self.entries["id"][entry]
            if (
                own_id in rated
                and not self.shows_rating[entry]
                and self.unlisted is None
                and own_id not in self.new_by_id
            ):
                self._as_guest(entry, "asked")  # the question is put where the rating is printed
            else:
                self._as_unlisted(entry, own_id, own_id in rated)
            if self.player[entry] == self.new_by_id.get(own_id):
                self._check_name(entry, "id-other-name")
        by_name = defaultdict(list)
        for player in {self.new_by_id.get(self.entries["id"][entry], -1) for entry in rows} - {-1}:
            by_name[name_key(self._detail(player, "name"))].append(player)
        return by_name

    def _by_name(self, rows: list[int], newcomers: dict[str, list[int]]) -> None:
        by_key = defaultdict(list)
        for entry in rows:
            by_key[name_key(self.entries["name"][entry])].append(entry)
        listed = self.index.exact(set(by_key))
        for key, entries in by_key.items():
            if candidates := (*listed.get(key, ()), *sorted(newcomers.get(key, ()))):
                for entry in entries:
                    self._match(entry, candidates)
            else:
                self._newcomers(key, entries)

    def _conflict(self, entry: int, player: int) -> Text | None:
        for name in _TELLING:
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

    def _match(self, entry: int, candidates: tuple[int, ...]) -> None:
        fitting = candidates if len(candidates) == 1 else [p for p in candidates if not self._conflict(entry, p)]
        if len(fitting) != 1:
            self._doubt(entry, "namesakes", candidates)
        elif conflict := self._conflict(entry, fitting[0]) or self._rating_conflict(entry, fitting[0]):
            self._doubt(entry, "name-contradicted", candidates, conflict=conflict)
        else:
            self.player[entry] = fitting[0]

    def _newcomers(self, key: str, entries: list[int]) -> None:
        """One name is one newcomer, unless the files show different birth years, federations or national IDs."""
        apart = [name for name in _TELLING if len({value for value in self.entries[name][entries] if value}) > 1][:1]
        rated = bool(self.shows_rating[entries].any())
        for entry in entries:
            marks = [self.entries[name][entry] for name in apart]
            if not all(marks):
                self._doubt(entry, "newcomer-namesakes")
            elif rated and self.unlisted is None and not self.shows_rating[entry]:
                self._as_guest(entry, "asked")
            else:
                self._as_unlisted(entry, local_id("L", key, *marks), rated or entry in self.overruled)


def seats_shared(entries: pd.DataFrame, identified: Identified, played: Array) -> list[Doubt]:
    """Two rows of one crosstable that came out as one player."""
    event, seat = cols(entries, "event seat")
    rows = np.flatnonzero(played & (seat > 0))
    group, first = groups(event[rows], identified.player[rows])
    shared = rows[np.isin(group, group[seat[rows] != seat[rows[first]][group]]) & ~identified.decided[rows]]
    return [Doubt(entry, "name-twice", (int(identified.player[entry]),)) for entry in shared.tolist()]
