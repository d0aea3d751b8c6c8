"""Who is who: by decision, FIDE ID, national ID, then a folded name that fits exactly one player."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from processor.model.arrays import Array, groups, marked, positions
from processor.model.decisions import WHO_IS_IT, Answer, Decision
from processor.model.inputs import Players
from processor.model.resolved import Field
from processor.resolve.context import MonthContext
from processor.resolve.decisions import names_event
from processor.resolve.events import Schedule
from processor.resolve.identity.roster import TELLING, Doubt, Roster, local_id
from processor.resolve.lists import Known
from processor.text.names import name_key, squeezed
from processor.text.similarity import NameIndex, same_person


@dataclass(frozen=True)
class Identified:
    field: Field
    decided: Array  # by entry
    doubts: list[Doubt]
    index: NameIndex


def identify(schedule: Schedule, known: Known, context: MonthContext) -> Identified:
    return _Identifier(schedule, known, context).identify()


class _Identifier(Roster):
    def identify(self) -> Identified:
        aliased = self.aliased
        listed = positions(self.ids, self.own_ids)
        self._by_decision(listed)
        self._one_id_one_seat()
        self._by_id(listed, aliased)
        self._by_national_id()
        self._by_name([entry for entry in self._open() if not self.own_ids[entry]], self._by_unlisted_id())
        for entry in self._open(left_out=True):
            self._as_guest(entry)
        new = Players.of_columns({own: [row[own] for row in self.new] for own in Players.columns}, len(self.new))
        players = Players.stacked([self.known, new])
        field = Field(players, marked(np.array(list(self.guests), int), len(players)), self.entries, self.player)
        return Identified(field, self.decided, self.doubts, self.index)

    def _by_decision(self, listed: Array) -> None:
        about = defaultdict(list)
        for decision in self.decisions.having(*WHO_IS_IT):
            about[name_key(decision.name) or f"#{decision.id}"].append(decision)
        chosen: dict[Decision, list[int]] = defaultdict(list)
        for entry in self._open(left_out=True) if about else []:
            name, own_id = self.entries.name[entry], self.own_ids[entry]
            event, seat = self.entries.event[entry], self.entries.seat[entry]
            candidates = (*about.get(name_key(name), ()), *about.get(f"#{own_id}", ()))
            sure = candidates and listed[entry] >= 0 and same_person(name, self.known.name[listed[entry]])
            fitting = [
                decision
                for decision in candidates
                if names_event(decision, self.events[event])
                and decision.number in (0, seat)
                # A sound ID outranks a decision about a name, unless that is about this very event.
                and not (sure and (decision.carried_over or not decision.event))
                and not (decision.carried_over and own_id and own_id not in (decision.value, decision.id))
            ]
            if fitting:
                chosen[max(fitting, key=lambda d: (bool(d.number), bool(d.event), not d.carried_over))].append(entry)
        namesakes = self.index.exact({name_key(decision.name) for decision in chosen if not decision.event} - {""})
        for decision, entries in chosen.items():
            rivals = [] if decision.event else namesakes.get(name_key(decision.name), [])
            meant = [entry for entry in entries if not self._is_namesake(entry, decision, rivals)]
            # If it can be about nobody else, a new decision holds whatever the file shows.
            for entry in meant or ([] if decision.carried_over else entries):
                self._decide(entry, decision)

    def _is_namesake(self, entry: int, decision: Decision, namesakes: list[int]) -> bool:
        """A decision about a name is not about a row whose details point to another listed player of that name."""

        def borne_out(player: int) -> bool:
            rated_alike = self.entries.rating[entry] > 0 and self.rating_of(entry, player)[0] > 0
            born = self.entries.birth_year[entry] and self.known.birth_year[player]
            return bool(rated_alike or born) and not (
                self._conflict(entry, player) or self._rating_conflict(entry, player)
            )

        fitting = {self.known.id[player] for player in namesakes if borne_out(player)}
        return bool(fitting) and self.decisions.kept_id(decision.id) not in fitting

    def _decide(self, entry: int, decision: Decision) -> None:
        own_id, key = self.own_ids[entry], name_key(self.entries.name[entry])
        target = self.decisions.kept_id(decision.id)
        if decision.kind is Answer.GUEST and decision.carried_over:
            self.lasting_guests[entry] = decision
            return
        if decision.kind is Answer.GUEST:
            self._as_guest(entry, *([decision.number] if decision.number else []))
            self.decisions.use(decision, replace(decision, value=own_id))
        elif decision.kind is Answer.IS and not (
            target in self.ids or decision.carried_over or (self.own_ids == target).any()
        ):
            self.decisions.use(decision)
            self._doubt(entry, "decision-unknown-id", id=decision.id)
        else:
            unused_id = own_id if own_id not in self.ids and not decision.number else ""
            target = target or unused_id or local_id("L", key, "new", squeezed(decision.event), decision.number)
            self._add(entry, target)
            self.decisions.use(
                decision, replace(decision, kind=Answer.IS, id=target, value=own_id) if decision.name else None
            )
        self.decided[entry] = True

    def _one_id_one_seat(self) -> None:
        event, ids, seat = self.entries.event, self.own_ids, self.entries.seat
        rows = np.flatnonzero((self.player < 0) & (ids != "") & (seat > 0))
        group, first = groups(event[rows], ids[rows])
        for number in np.unique(group[seat[rows] != seat[rows[first]][group]]).tolist():
            sharing = sorted(rows[group == number].tolist(), key=lambda entry: (not self.played[entry], seat[entry]))
            for entry in [entry for entry in sharing if seat[entry] != seat[sharing[0]]]:
                self._doubt(entry, "id-twice", id=ids[entry], other=self.entries.name[sharing[0]])

    def _by_id(self, listed: Array, aliased: Array) -> None:
        rows = np.flatnonzero((self.player < 0) & (listed >= 0))
        self.player[rows] = listed[rows]
        names = self.entries.name[rows]
        respelt = {}
        for entry in rows[(names != "") & (names != self.known.name[listed[rows]]) & ~aliased[rows]].tolist():
            key, own = name_key(self.entries.name[entry]), name_key(self.known.name[listed[entry]]).split()
            if self._check_name(entry) and own and any(len(word) > 1 and word not in own for word in key.split()):
                respelt[entry] = key
        # Ceren for Eren is a slip of the pen, unless Ceren is on the list too.
        others = self.index.exact(set(respelt.values()))
        for entry in [entry for entry, key in respelt.items() if key in others]:
            self._not_their_id(entry)

    def _check_name(self, entry: int) -> bool:
        fits = same_person(self.entries.name[entry], self._detail(self.player[entry], Players.name))
        if not fits:
            self._not_their_id(entry)
        return fits

    def _not_their_id(self, entry: int) -> None:
        player, shown = int(self.player[entry]), self.own_ids[entry] or self.entries.national_id[entry]
        self._doubt(entry, "id-other-name", (player,), id=shown, other=self._detail(player, Players.name))

    def _by_national_id(self) -> None:
        national = self.entries.national_id
        rows = [entry for entry in self._open() if national[entry]]
        wanted, holders = set(national[rows]), defaultdict(list)
        for player, number in enumerate(self.known.national_id if rows else []):
            if number in wanted:
                holders[number].append(player)
        for entry, as_main_id in zip(rows, positions(self.ids, national[rows]).tolist(), strict=True):
            if len(holders[national[entry]]) == 1:
                self.player[entry] = holders[national[entry]][0]
                self._check_name(entry)
            elif as_main_id >= 0 and name_key(self.entries.name[entry]) == name_key(self.known.name[as_main_id]):
                self.player[entry] = as_main_id  # the list's own IDs are the national ones

    def _as_unlisted(self, entry: int, player_id: str, rating: int) -> None:
        """`rating` is the highest that any of this month's files shows for them, or 0."""
        if player_id in self.new_by_id:
            self._add(entry, player_id)
        elif entry in self.lasting_guests or (rating and self.context.options.unlisted is None):
            self._doubt(entry, "unlisted", rating=rating)
        elif rating and self.context.options.unlisted == "guest":
            self._as_guest(entry)
        else:
            self._add(entry, player_id)

    def _by_unlisted_id(self) -> dict[str, list[int]]:
        """Gives this month's newcomers and guests with an ID, by name: another file may have them without it."""
        rows = [entry for entry in self._open() if self.own_ids[entry]]
        highest = {self.own_ids[e]: self.shown_rating[e] for e in sorted(rows, key=self.shown_rating.__getitem__)}
        for entry in rows:
            own_id = self.own_ids[entry]
            self._as_unlisted(entry, own_id, highest[own_id])
            if self.player[entry] == self.new_by_id.get(own_id):
                self._check_name(entry)
        by_name = defaultdict(list)
        for player in {self.new_by_id.get(self.own_ids[entry], -1) for entry in rows} - {-1}:
            by_name[name_key(self._detail(player, Players.name))].append(player)
        return by_name

    def _by_name(self, rows: list[int], newcomers: dict[str, list[int]]) -> None:
        by_key = defaultdict(list)
        for entry in rows:
            by_key[name_key(self.entries.name[entry])].append(entry)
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
        apart = [name for name in TELLING if len(set(filter(None, self.entries[name][entries]))) > 1][:1]
        marks = {entry: tuple(self.entries[name][entry] for name in apart) for entry in entries}
        highest = {marks[e]: self.shown_rating[e] for e in sorted(entries, key=self.shown_rating.__getitem__)}
        for entry in entries:
            if all(marks[entry]):
                self._as_unlisted(entry, local_id("L", key, *marks[entry]), highest[marks[entry]])
            else:
                self._doubt(entry, "newcomer-namesakes")


def seats_shared(identified: Identified, played: Array) -> list[Doubt]:
    """Two rows of one crosstable that came out as one player."""
    entries, player = identified.field.entries, identified.field.of_entry
    rows = np.flatnonzero(played & (entries.seat > 0))
    group, first = groups(entries.event[rows], player[rows])
    other_seat = entries.seat[rows] != entries.seat[rows[first]][group]
    shared = rows[np.isin(group, group[other_seat]) & ~identified.decided[rows]]
    return [Doubt(entry, "name-twice", (int(player[entry]),)) for entry in shared.tolist()]
