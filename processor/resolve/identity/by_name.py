"""Rows that no decision or listed ID settles: listed players by their names, newcomers, and visitors."""

from collections import defaultdict

import numpy as np

from processor.model.arrays import NO_ROW
from processor.model.inputs import Players
from processor.model.options import UnlistedPolicy
from processor.model.resolved import map_events
from processor.resolve.decisions import is_local_id
from processor.resolve.identity.by_details import DetailsMatcher
from processor.resolve.identity.evidence import CandidateFit, Evidence, evidence_weight
from processor.resolve.identity.roster import Roster
from processor.text.names.folding import expand_umlauts, name_key, strip_title
from processor.text.names.similarity import NameLikeness, loose_name_key

# Newcomers of one name are two people if they differ in one of these.
_TELLING = (Players.birth_year, Players.federation, Players.national_id)
_MATCHING = (NameLikeness.SAME, NameLikeness.PRINTED)


class NameMatcher:
    def __init__(self, roster: Roster, evidence: Evidence) -> None:
        self.roster, self.evidence, self.entries = roster, evidence, roster.entries
        self.by_details = DetailsMatcher(roster, evidence)
        self.newcomers: dict[str, list[int]] = defaultdict(list)  # those with an ID, by loose key

    def match_entries(self) -> None:
        roster, names = self.roster, self.entries.name
        rows = [entry for entry in roster.unidentified_entries() if not roster.is_decided[entry]]
        namesakes = roster.name_index.find_namesakes(names[entry] for entry in rows)
        rows = [
            entry for entry in rows if not self._among_namesakes(entry, namesakes[names[entry]])
        ]
        alike = roster.name_index.find_similar(names[entry] for entry in rows)
        seated = (
            set(zip(self.entries.event.tolist(), roster.player_of_entry.tolist(), strict=True))
            if rows
            else set()
        )
        rows = [
            entry for entry in rows if not self._among_the_like(entry, alike[names[entry]], seated)
        ]

        # Rows with an ID come first: another file may have the same newcomer without it.
        self._with_ids([entry for entry in rows if roster.entry_ids[entry]])
        rows = [entry for entry in rows if not roster.entry_ids[entry]]
        rows = [
            entry
            for entry in rows
            if not self._among_namesakes(entry, self.newcomers[loose_name_key(names[entry])])
        ]
        for key, entries in self._by_key(rows).items():
            self._without_ids(key, entries)

    def _among_namesakes(self, entry: int, namesakes: list[int]) -> bool:
        """Whether the row is settled, or has become a question."""
        if not namesakes:
            return False
        roster, name = self.roster, self.entries.name[entry]
        if "(" in name:  # what is in brackets may be just what tells them apart
            namesakes = [
                own for own in namesakes if roster.player_detail(own, Players.name) == name
            ] or namesakes
        listed = [player for player in namesakes if player < roster.listed_count]
        weighed = [
            *self.evidence.closest_namesakes(entry, listed),
            *(own for own in namesakes if own >= roster.listed_count),
        ]
        best, *others = fits = self.evidence.rank(
            self.evidence.weigh_name_match(entry, player) for player in weighed
        )
        if self._take(entry, best, others):
            return True
        has_id = bool(roster.entry_ids[entry])
        if best.score < evidence_weight("ask") and (
            has_id or best.name_likeness is not NameLikeness.SAME
        ):
            return False
        candidates = tuple(fit.player for fit in fits)
        if others and not best.conflicts:
            roster.add_doubt(entry, "namesakes", candidates)
        elif best.conflicts:
            roster.add_doubt(entry, "name-contradicted", candidates, conflict=list(best.conflicts))
        else:
            roster.add_doubt(entry, "close-name", candidates)
        return True

    def _take(self, entry: int, best: CandidateFit, others: list[CandidateFit]) -> bool:
        roster, own_id = self.roster, self.roster.entry_ids[entry]
        if own_id and roster.real_id_by_player.get(best.player) == own_id:
            roster.player_of_entry[entry] = best.player
            return True
        clear = not others or best.score - others[0].score >= evidence_weight("lead")
        if (
            best.name_likeness not in _MATCHING
            or best.score < evidence_weight("trust_name")
            or not clear
        ):
            return False
        if own_id:
            ours = (
                is_local_id(roster.player_detail(best.player, Players.id))
                and best.player not in roster.real_id_by_player
            )
            if not ours or roster.player_with_id(own_id) is not None:
                return False
            if not roster.is_left_out[entry]:
                roster.replace_local_id(best.player, entry)
        roster.player_of_entry[entry] = best.player
        return True

    def _among_the_like(
        self, entry: int, alike: list[list[int]], seated: set[tuple[int, int]]
    ) -> bool:
        """Whoever has another row of the same crosstable is somebody else."""
        event, has_seat = self.entries.event[entry], self.entries.start_number[entry] > 0
        players = [
            player for group in alike for player in self.evidence.closest_namesakes(entry, group)
        ]
        fits = [
            self.evidence.weigh_name_match(entry, own)
            for own in players
            if not (has_seat and (event, own) in seated)
        ]
        likely = self.evidence.rank(fit for fit in fits if fit.score >= evidence_weight("ask"))
        if not likely and self.entries.name[entry]:
            others = [
                own for own in self.by_details.find_candidates(entry) if (event, own) not in seated
            ]
            likely = [self.evidence.weigh(entry, player) for player in others]
        if likely and not self._take(entry, likely[0], likely[1:]):
            self.roster.add_doubt(entry, "close-name", tuple(fit.player for fit in likely))
        return bool(likely)

    def _with_ids(self, rows: list[int]) -> None:
        roster, by_id = self.roster, defaultdict(list)
        for entry in rows:
            by_id[roster.entry_ids[entry].lstrip("0")].append(entry)
        for entries in by_id.values():
            rating = self._rating_in_question(entries)
            for entry in entries:
                first = roster.player_of_entry[entries[0]]
                is_same = (
                    first != NO_ROW
                    and self.evidence.weigh(entry, first).name_likeness is not NameLikeness.OTHER
                )
                self._as_unlisted(entry, roster.entry_ids[entries[0] if is_same else entry], rating)
                self._check_newcomer(entry)

    def _check_newcomer(self, entry: int) -> None:
        roster, player = self.roster, int(self.roster.player_of_entry[entry])
        if player in roster.guests:
            return
        name = roster.player_detail(player, Players.name)
        if self.evidence.weigh(entry, player).name_likeness is NameLikeness.OTHER:
            roster.add_doubt(
                entry, "id-other-name", (player,), id=roster.entry_ids[entry], other=name
            )
        elif player not in self.newcomers[loose_name_key(name)]:
            self.newcomers[loose_name_key(name)].append(player)

    def _by_key(self, rows: list[int]) -> dict[str, list[int]]:
        """`Mueller` goes with `Müller`, if a file has both."""
        names = {entry: strip_title(self.entries.name[entry]) for entry in rows}
        respelt = {
            name_key(expand_umlauts(name)): name_key(name)
            for name in names.values()
            if not name.isascii()
        }
        found = defaultdict(list)
        for entry, name in names.items():
            found[respelt.get(name_key(name), name_key(name))].append(entry)
        return found

    def _without_ids(self, key: str, entries: list[int]) -> None:
        live = [entry for entry in entries if not self.roster.is_left_out[entry]]
        telling = next(
            (own for own in _TELLING if len(set(filter(None, self.entries[own][live]))) > 1), None
        )
        people = defaultdict(list)
        for entry in entries:
            people[(self.entries[telling][entry],) if telling else ()].append(entry)
        for marks, own in people.items():
            rating = self._rating_in_question(own)
            for entry in own:
                if all(marks):
                    self._as_unlisted(entry, self.roster.id_for_newcomer(key, marks), rating)
                else:
                    self.roster.add_doubt(entry, "newcomer-namesakes")

    def _rating_in_question(self, entries: list[int]) -> int:
        """The highest that these rows print, if it would count as a rating and no decision gives one; else 0."""
        roster, own = self.roster, self.entries
        about = (
            {*own.id[entries], *map(name_key, own.name[entries])}
            if self.evidence.corrected_player_keys
            else set()
        )
        events = [roster.event_of(entry) for entry in entries]
        starts_a_list = any(
            event.type in roster.context.types_started_from_files for event in events
        )
        if (
            not roster.merged_lists.by_type
            or starts_a_list
            or about & self.evidence.corrected_player_keys
        ):
            return 0
        floor = map_events(events, lambda event: roster.context.rating_floor(event.list_type), int)
        counts = (own.rating[entries] >= floor) & (
            ~roster.is_left_out[entries] | roster.is_left_out[entries].all()
        )
        return int(np.max(own.rating[entries], where=counts, initial=0))

    def _as_unlisted(self, entry: int, player_id: str, rating: int) -> None:
        roster, unlisted = self.roster, self.roster.context.options.unlisted
        holder = roster.player_with_id(roster.decisions.canonical_id(player_id))
        if holder is not None and holder not in roster.guests:
            roster.assign_player(entry, player_id)
        elif entry in roster.carried_guests or (
            rating and unlisted is None and not roster.is_left_out[entry]
        ):
            roster.add_doubt(entry, "unlisted", rating=rating)
        elif rating and unlisted == UnlistedPolicy.GUEST:
            roster.assign_guest(entry)
        else:
            roster.assign_player(entry, player_id)
