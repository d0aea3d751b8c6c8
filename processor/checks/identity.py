"""Who is who: by decision, FIDE ID, national ID, then a folded name that fits exactly one player."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from processor.arrays import Array, cols, groups, positions, stacked
from processor.checks.decisions import IDENTITY, names_event
from processor.checks.roster import TELLING, Doubt, Roster, local_id
from processor.checks.similarity import NameIndex, same_person
from processor.names import name_key, squeezed
from processor.records import Decision
from processor.tables import PLAYERS, from_records


@dataclass(frozen=True)
class Identified:
    players: pd.DataFrame  # the known ones, then newcomers and guests
    guest: Array  # by player
    player: Array  # by entry
    decided: Array  # by entry
    doubts: list[Doubt]
    index: NameIndex


class Identifier(Roster):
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
            self.lasting_guests[entry] = decision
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
        respelt = {}
        for entry in rows[(names != "") & (names != self.known["name"][listed[rows]]) & ~aliased[rows]].tolist():
            key, own = name_key(self.entries["name"][entry]), name_key(self.known["name"][listed[entry]]).split()
            if self._check_name(entry) and own and any(len(word) > 1 and word not in own for word in key.split()):
                respelt[entry] = key
        # Ceren for Eren is a slip of the pen, unless Ceren is on the list too.
        others = self.index.exact(set(respelt.values()))
        for entry in [entry for entry, key in respelt.items() if key in others]:
            self._not_their_id(entry)

    def _check_name(self, entry: int) -> bool:
        fits = same_person(self.entries["name"][entry], self._detail(self.player[entry], "name"))
        if not fits:
            self._not_their_id(entry)
        return fits

    def _not_their_id(self, entry: int) -> None:
        player, shown = int(self.player[entry]), self.entries["id"][entry] or self.entries["national_id"][entry]
        self._doubt(entry, "id-other-name", (player,), id=shown, other=self._detail(player, "name"))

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
                self._check_name(entry)
            elif as_main_id >= 0 and name_key(self.entries["name"][entry]) == name_key(self.known["name"][as_main_id]):
                self.player[entry] = as_main_id  # the list's own IDs are the national ones

    def _as_unlisted(self, entry: int, player_id: str, rating: int) -> None:
        """`rating` is the highest that any of this month's files shows for them, or 0."""
        if player_id in self.new_by_id:
            self._add(entry, player_id)
        elif entry in self.lasting_guests or (rating and self.unlisted is None):
            self._doubt(entry, "unlisted", rating=rating)
        elif rating and self.unlisted == "guest":
            self._as_guest(entry)
        else:
            self._add(entry, player_id)

    def _by_unlisted_id(self) -> dict[str, list[int]]:
        """Gives this month's newcomers and guests with an ID, by name: another file may have them without it."""
        rows = [entry for entry in self._open() if self.entries["id"][entry]]
        highest = {self.entries["id"][e]: self.shown_rating[e] for e in sorted(rows, key=self.shown_rating.__getitem__)}
        for entry in rows:
            own_id = self.entries["id"][entry]
            self._as_unlisted(entry, own_id, highest[own_id])
            if self.player[entry] == self.new_by_id.get(own_id):
                self._check_name(entry)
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
        apart = [name for name in TELLING if len({value for value in self.entries[name][entries] if value}) > 1][:1]
        marks = {entry: tuple(self.entries[name][entry] for name in apart) for entry in entries}
        highest = {marks[e]: self.shown_rating[e] for e in sorted(entries, key=self.shown_rating.__getitem__)}
        for entry in entries:
            if all(marks[entry]):
                self._as_unlisted(entry, local_id("L", key, *marks[entry]), highest[marks[entry]])
            else:
                self._doubt(entry, "newcomer-namesakes")


def seats_shared(entries: pd.DataFrame, identified: Identified, played: Array) -> list[Doubt]:
    """Two rows of one crosstable that came out as one player."""
    event, seat = cols(entries, "event seat")
    rows = np.flatnonzero(played & (seat > 0))
    group, first = groups(event[rows], identified.player[rows])
    shared = rows[np.isin(group, group[seat[rows] != seat[rows[first]][group]]) & ~identified.decided[rows]]
    return [Doubt(entry, "name-twice", (int(identified.player[entry]),)) for entry in shared.tolist()]
