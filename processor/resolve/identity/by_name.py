"""Identifies the entries that no decision or listed ID settles.

They turn out to be listed players, who are found by name, or else newcomers or guests.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from processor.model.arrays import NO_ROW
from processor.model.inputs import Players
from processor.model.options import UnlistedPolicy
from processor.model.report.privacy import bare_id
from processor.model.resolved import map_events
from processor.model.table import Column
from processor.resolve.identity.attendance import Attendance
from processor.resolve.identity.by_details import DetailsMatcher
from processor.resolve.identity.evidence import CandidateFit, Evidence, evidence_weight
from processor.resolve.identity.roster import Roster
from processor.text.names.folding import expand_umlauts, name_key, strip_title
from processor.text.names.similarity import NameLikeness, loose_name_key, share_only_one_name

# Newcomers of one name are two people if they differ in one of these.
_DISTINGUISHING_COLUMNS = (Players.birth_year, Players.federation, Players.national_id)
# Only a name that is this much like a player's is accepted without a question.
_TRUSTED_LIKENESSES = (NameLikeness.SAME, NameLikeness.PRINTED)


class NameMatcher:
    def __init__(self, roster: Roster, evidence: Evidence) -> None:
        self.roster = roster
        self.evidence = evidence
        self.entries = roster.entries
        self.details_matcher = DetailsMatcher(roster, evidence)
        # These are the newcomers who came with an ID, by the loose key of their name.
        self.newcomers_by_name: dict[str, list[int]] = defaultdict(list)

    def match_entries(self) -> None:
        """Gives a player to every remaining entry. Each step passes on those it cannot handle."""
        roster = self.roster
        entries = [entry for entry in roster.unidentified_entries() if not roster.is_decided[entry]]
        entries = self._match_same_names(entries)
        entries = self._match_similar_names(entries)

        # Entries with an ID come first, since another file may have the same newcomer without it.
        self._add_newcomers_with_ids([entry for entry in entries if roster.entry_ids[entry]])
        entries = self._match_newcomers([entry for entry in entries if not roster.entry_ids[entry]])
        for key, namesake_entries in self._group_by_name(entries).items():
            self._add_newcomers_without_ids(key, namesake_entries)

    def _match_same_names(self, entries: list[int]) -> list[int]:
        """Tries the listed players of the same name, and returns the entries that are left."""
        names = self.entries.name
        namesakes_by_name = self.roster.name_index.find_namesakes(names[entry] for entry in entries)
        attendance = Attendance(self.roster)
        remaining_entries = []
        for entry in entries:
            namesakes = namesakes_by_name[names[entry]]
            namesakes = self._without_those_present(entry, namesakes, attendance)
            if not self._try_namesakes(entry, namesakes):
                remaining_entries.append(entry)
        return remaining_entries

    def _without_those_present(
        self, entry: int, namesakes: list[int], attendance: Attendance
    ) -> list[int]:
        """Leaves out the namesakes who play in the entry's event under their own ID.

        If that leaves nobody for an entry without an ID, they stay: it may be a row entered twice.
        """
        has_id = self.roster.entry_ids[entry]
        if not namesakes or (len(namesakes) == 1 and not has_id):
            return namesakes
        present = attendance.players_beside(entry).intersection(namesakes)
        present = {player for player in present if attendance.is_someone_else(player, [entry])}
        others = [player for player in namesakes if player not in present] if present else namesakes
        return others if others or has_id else namesakes

    def _match_similar_names(self, entries: list[int]) -> list[int]:
        """Tries the listed players of a similar name, and returns the entries that are left."""
        if not entries or not self.roster.listed_count:
            return entries
        names = self.entries.name
        groups_by_name = self.roster.name_index.find_similar(names[entry] for entry in entries)
        attendance = Attendance(self.roster)
        # Whoever is somebody else in one of a person's events is so in all of them.
        entries_by_person = defaultdict(list)
        for entry in entries:
            person = (name_key(names[entry]), self.entries.birth_year[entry])
            entries_by_person[person].append(entry)
        matched_entries = set()
        for same_entries in entries_by_person.values():
            is_other = cache(partial(attendance.is_someone_else, entries=same_entries))
            for entry in same_entries:
                if self._try_similar_names(entry, groups_by_name[names[entry]], is_other):
                    matched_entries.add(entry)
        return [entry for entry in entries if entry not in matched_entries]

    def _match_newcomers(self, entries: list[int]) -> list[int]:
        """Tries the newcomers who came with an ID, and returns the entries that are left."""
        remaining_entries = []
        for entry in entries:
            namesakes = self.newcomers_by_name[loose_name_key(self.entries.name[entry])]
            if not self._try_namesakes(entry, namesakes):
                remaining_entries.append(entry)
        return remaining_entries

    def _try_namesakes(self, entry: int, namesakes: list[int]) -> bool:
        """Matches an entry to one of its namesakes, or asks. Returns False if it does neither."""
        if not namesakes:
            return False
        roster = self.roster
        fits = self._rank_namesakes(entry, namesakes)
        if self._accept_best_fit(entry, fits):
            return True
        best_fit = fits[0]
        # The very same name, with no ID to tell the two apart, is always worth a question.
        is_same_name = best_fit.name_likeness is NameLikeness.SAME
        is_always_asked = is_same_name and not roster.entry_ids[entry]
        if best_fit.score < evidence_weight("ask") and not is_always_asked:
            return False

        candidates = tuple(fit.player for fit in fits)
        if best_fit.conflicts:
            conflicts = list(best_fit.conflicts)
            roster.add_doubt(entry, "name-contradicted", candidates, conflict=conflicts)
        elif len(fits) > 1:
            roster.add_doubt(entry, "namesakes", candidates)
        else:
            roster.add_doubt(entry, "close-name", candidates)
        return True

    def _rank_namesakes(self, entry: int, namesakes: list[int]) -> list[CandidateFit]:
        roster = self.roster
        name = self.entries.name[entry]
        # What is in brackets may be just what tells them apart.
        if "(" in name:
            exact_namesakes = [
                player for player in namesakes if roster.player_detail(player, Players.name) == name
            ]
            namesakes = exact_namesakes or namesakes
        listed_players = [player for player in namesakes if player < roster.listed_count]
        newcomers = [player for player in namesakes if player >= roster.listed_count]
        players = [*self.evidence.closest_namesakes(entry, listed_players), *newcomers]
        return self.evidence.rank(
            self.evidence.weigh_name_match(entry, player) for player in players
        )

    def _accept_best_fit(self, entry: int, ranked_fits: list[CandidateFit]) -> bool:
        """Takes an entry to be the best candidate if that is safe, and says whether it did."""
        roster = self.roster
        entry_id = roster.entry_ids[entry]
        player = ranked_fits[0].player
        if entry_id and roster.real_id_by_player.get(player) == entry_id:
            roster.player_of_entry[entry] = player
            return True
        if not _is_best_fit_convincing(ranked_fits):
            return False
        if entry_id:
            # The entry's ID can only replace a local one, and must be nobody else's.
            if not roster.has_only_local_id(player) or roster.player_with_id(entry_id) is not None:
                return False
            if not roster.is_left_out[entry]:
                roster.replace_local_id(player, entry)
        roster.player_of_entry[entry] = player
        return True

    def _try_similar_names(
        self, entry: int, similar_groups: list[list[int]], is_someone_else: Callable[[int], bool]
    ) -> bool:
        """Matches an entry to a player of a similar name, or asks. Returns False if nobody fits."""
        evidence = self.evidence
        name = self.entries.name[entry]
        players = evidence.closest_in_groups(entry, similar_groups)
        fits = [evidence.weigh_name_match(entry, player) for player in players]
        likely_fits = evidence.rank(
            fit
            for fit in fits
            if fit.score >= evidence_weight("ask")
            and not is_someone_else(fit.player)
            and not share_only_one_name(name, self.roster.player_detail(fit.player, Players.name))
        )
        if not likely_fits and name:
            players = self.details_matcher.find_candidates(entry)
            likely_fits = [
                evidence.weigh(entry, player) for player in players if not is_someone_else(player)
            ]
        if not likely_fits:
            return False
        if not self._accept_best_fit(entry, likely_fits):
            self.roster.add_doubt(entry, "close-name", tuple(fit.player for fit in likely_fits))
        return True

    def _add_newcomers_with_ids(self, entries: list[int]) -> None:
        """Adds a player for each unlisted ID. Leading zeros are ignored if the names fit."""
        roster = self.roster
        entries_by_id = defaultdict(list)
        for entry in entries:
            entries_by_id[bare_id(roster.entry_ids[entry])].append(entry)
        for entries_with_id in entries_by_id.values():
            rating = self._unlisted_rating(entries_with_id)
            first_entry = entries_with_id[0]
            for entry in entries_with_id:
                first_player = roster.player_of_entry[first_entry]
                is_same = first_player != NO_ROW and not self._has_other_name(entry, first_player)
                player_id = roster.entry_ids[first_entry if is_same else entry]
                self._assign_unlisted(entry, player_id, rating)
                self._record_newcomer(entry)

    def _has_other_name(self, entry: int, player: int) -> bool:
        return self.evidence.weigh(entry, player).name_likeness is NameLikeness.OTHER

    def _record_newcomer(self, entry: int) -> None:
        """Files an entry's new player by name, or asks if their ID first came with another name."""
        roster = self.roster
        player = int(roster.player_of_entry[entry])
        if player in roster.guests:
            return
        name = roster.player_detail(player, Players.name)
        if self._has_other_name(entry, player):
            entry_id = roster.entry_ids[entry]
            roster.add_doubt(entry, "id-other-name", (player,), id=entry_id, other=name)
            return
        namesakes = self.newcomers_by_name[loose_name_key(name)]
        if player not in namesakes:
            namesakes.append(player)

    def _group_by_name(self, entries: list[int]) -> dict[str, list[int]]:
        """Groups entries by the key of their name. `Mueller` goes with `Müller`, if both occur."""
        name_by_entry = {entry: strip_title(self.entries.name[entry]) for entry in entries}
        key_by_expanded_key = {
            name_key(expand_umlauts(name)): name_key(name)
            for name in name_by_entry.values()
            if not name.isascii()
        }
        entries_by_key = defaultdict(list)
        for entry, name in name_by_entry.items():
            key = name_key(name)
            entries_by_key[key_by_expanded_key.get(key, key)].append(entry)
        return entries_by_key

    def _add_newcomers_without_ids(self, key: str, entries: list[int]) -> None:
        """Adds one player for entries of one name, or several if a detail tells them apart."""
        column = self._find_distinguishing_column(entries)
        entries_by_details = defaultdict(list)
        for entry in entries:
            details = (self.entries[column][entry],) if column else ()
            entries_by_details[details].append(entry)
        for details, entries_of_person in entries_by_details.items():
            rating = self._unlisted_rating(entries_of_person)
            # An entry that lacks the detail could be any of the namesakes.
            lacks_detail = not all(details)
            for entry in entries_of_person:
                if lacks_detail:
                    self.roster.add_doubt(entry, "newcomer-namesakes")
                else:
                    self._assign_unlisted(entry, self.roster.id_for_newcomer(key, details), rating)

    def _find_distinguishing_column(self, entries: list[int]) -> Column | None:
        """Returns the first detail for which these entries give different values, if any."""
        used_entries = [entry for entry in entries if not self.roster.is_left_out[entry]]
        for column in _DISTINGUISHING_COLUMNS:
            values = {value for value in self.entries[column][used_entries] if value}
            if len(values) > 1:
                return column
        return None

    def _unlisted_rating(self, entries: list[int]) -> int:
        """Returns the highest rating that one unlisted player's entries print.

        It returns 0 if that would not count as a rating, or if a decision gives them one.
        """
        roster = self.roster
        context = roster.context
        events = [roster.event_of(entry) for entry in entries]
        starts_a_list = any(event.type in context.types_started_from_files for event in events)
        if not roster.merged_lists.by_type or starts_a_list or self._is_rating_corrected(entries):
            return 0
        ratings = self.entries.rating[entries]
        floors = map_events(events, lambda event: context.rating_floor(event.list_type), int)
        is_counted = ratings >= floors
        is_left_out = roster.is_left_out[entries]
        if not is_left_out.all():
            is_counted &= ~is_left_out
        return int(np.max(ratings, where=is_counted, initial=0))

    def _is_rating_corrected(self, entries: list[int]) -> bool:
        corrected_keys = self.evidence.corrected_player_keys
        if not corrected_keys:
            return False
        player_keys = {*self.entries.id[entries], *map(name_key, self.entries.name[entries])}
        return bool(player_keys & corrected_keys)

    def _assign_unlisted(self, entry: int, player_id: str, rating: int) -> None:
        """Takes an entry to be a newcomer or a guest. A printed rating may make that a question."""
        roster = self.roster
        policy = roster.context.options.unlisted
        holder = roster.player_with_id(roster.decisions.canonical_id(player_id))
        needs_answer = rating and policy is None and not roster.is_left_out[entry]
        if holder is not None and holder not in roster.guests:
            roster.assign_player(entry, player_id)
        elif entry in roster.carried_guests or needs_answer:
            roster.add_doubt(entry, "unlisted", rating=rating)
        elif rating and policy == UnlistedPolicy.GUEST:
            roster.assign_guest(entry)
        else:
            roster.assign_player(entry, player_id)


def _is_best_fit_convincing(ranked_fits: list[CandidateFit]) -> bool:
    """Says whether the first fit has the right name, a high score, and a lead over the next."""
    best_fit, *other_fits = ranked_fits
    if best_fit.name_likeness not in _TRUSTED_LIKENESSES:
        return False
    if best_fit.score < evidence_weight("trust_name"):
        return False
    return not other_fits or best_fit.score - other_fits[0].score >= evidence_weight("lead")
