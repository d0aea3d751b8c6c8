"""Identifies the entries that the officer has decided on, this month or earlier."""

from collections import defaultdict
from dataclasses import replace

from processor.model.decisions import IDENTITY_DECISIONS, Decision, DecisionKind
from processor.model.phrase import Phrase, phrase
from processor.resolve.answers.targets import applies_to_event
from processor.resolve.decisions import is_local_id, make_local_id
from processor.resolve.identity.doubts.namesakes import NamesakeChoices, is_of_later_event
from processor.resolve.identity.doubts.precedents import find_precedents
from processor.resolve.identity.evidence import Evidence
from processor.resolve.identity.printed_ratings import RatingOrigin
from processor.resolve.identity.roster import Roster
from processor.resources import setting
from processor.text.names.folding import fold_alphanumeric, name_key, strip_title


class DecisionMatcher:
    """Applies decisions about who is who. A decision's target is the player whose ID it gives."""

    def __init__(self, roster: Roster, evidence: Evidence) -> None:
        self.roster = roster
        self.evidence = evidence
        self.decisions = roster.decisions
        # These entries wait for a target who may yet turn up as a newcomer.
        self.deferred_entries: list[tuple[int, Decision]] = []

    def match_entries(self) -> None:
        roster = self.roster
        entries_by_decision = self._group_entries_by_decision()
        namesakes_by_name = roster.name_index.find_namesakes(
            decision.name for decision in entries_by_decision if not decision.event
        )
        carried = [decision for decision in entries_by_decision if decision.is_carried_over]
        for decision, entries in entries_by_decision.items():
            if decision.is_carried_over:
                continue
            namesakes = [] if decision.event else namesakes_by_name[decision.name]
            intended_entries = [
                entry
                for entry in entries
                if not self._is_another_player(entry, decision, namesakes)
            ]
            # If it can be about nobody else, a new decision holds whatever the file shows. It is
            # carried with the details of its last row, so the fullest comes last.
            for entry in sorted(intended_entries or entries, key=self._details_shown):
                self._apply_new(entry, decision)

        roster.precedents = find_precedents(roster)
        choices = NamesakeChoices(self.evidence, carried)
        for decision in carried:
            namesakes = [] if decision.event else namesakes_by_name[decision.name]
            for entry in entries_by_decision[decision]:
                if choices.is_open_again(entry, decision):
                    choices.reopen(entry, decision)
                elif not self._is_another_player(entry, decision, namesakes):
                    self._apply_carried(entry, decision)

    def _details_shown(self, entry: int) -> tuple[bool, bool]:
        entries = self.roster.entries
        return bool(entries.id[entry]), bool(entries.birth_year[entry])

    def match_deferred_entries(self) -> None:
        """Applies the decisions whose targets were not listed, now that the newcomers are known."""
        for entry, decision in self.deferred_entries:
            if self._target_of(decision) is None:
                self.decisions.mark_used(decision)
                self.roster.add_doubt(entry, "decision-unknown-id", id=decision.id)
            else:
                self._assign_player(entry, decision, self.decisions.canonical_id(decision.id))

    def _target_of(self, decision: Decision) -> int | None:
        return self.roster.player_with_id(self.decisions.canonical_id(decision.id))

    def _group_entries_by_decision(self) -> dict[Decision, list[int]]:
        """Puts each entry under the most specific decision that fits it, if any does."""
        roster = self.roster
        # A key is that of a name, or else an ID after a `#`.
        decisions_by_key = defaultdict(list)
        for decision in self.decisions.of_kind(*IDENTITY_DECISIONS):
            key = name_key(strip_title(decision.name)) or f"#{decision.id}"
            decisions_by_key[key].append(decision)
        if not decisions_by_key:
            return {}

        entries_by_decision = defaultdict(list)
        for entry in roster.unidentified_entries():
            # A row without a name is called by its ID.
            name = roster.entries.name[entry] or roster.entries.id[entry]
            by_name = decisions_by_key.get(name_key(strip_title(name)), [])
            by_id = decisions_by_key.get(f"#{roster.entry_ids[entry]}", [])
            decisions = [decision for decision in by_name + by_id if self._fits(entry, decision)]
            if decisions:
                entries_by_decision[max(decisions, key=_specificity)].append(entry)
        return entries_by_decision

    def _fits(self, entry: int, decision: Decision) -> bool:
        """Says whether a decision about an entry's name or ID applies to that entry."""
        roster = self.roster
        if not applies_to_event(decision, roster.event_of(entry)):
            return False
        if decision.number and decision.number != roster.entries.start_number[entry]:
            return False
        if decision.number and is_of_later_event(roster, entry, decision):
            return False
        if self._is_namesake_outside_split(entry, decision):
            return False
        id_owner = roster.player_with_id(roster.entry_ids[entry])
        if id_owner is None or (decision.event and not decision.is_carried_over):
            return True
        owner_fit = self.evidence.weigh(entry, id_owner)
        if not owner_fit.supports_id:
            return True

        # A sound ID outranks a decision about a name, unless a new decision's target fits better,
        # or a carried one was made about this very ID and its target fits as well.
        target = self._target_of(decision)
        if target is None or target == id_owner:
            return False
        if not decision.is_carried_over:
            return self.evidence.weigh(entry, target).score > owner_fit.score
        is_same_mistake = decision.original_person.id == roster.entries.id[entry]
        return is_same_mistake and self.evidence.weigh(entry, target).score >= owner_fit.score

    def _is_namesake_outside_split(self, entry: int, decision: Decision) -> bool:
        """A list of games has no row numbers, so there only their IDs tell namesakes apart."""
        mark = decision.split
        entries = self.roster.entries
        if not mark or decision.number or not entries.id[entry]:
            return False
        rows = (entries.event == entries.event[entry]) & (entries.name == entries.name[entry])
        has_namesakes = len(set(entries.id[rows]) - {""}) > 1
        canonical_id = self.decisions.canonical_id
        return has_namesakes and canonical_id(entries.id[entry]) not in map(canonical_id, mark.ids)

    def _is_another_player(self, entry: int, decision: Decision, namesakes: list[int]) -> bool:
        """Says whether an entry's details point to a listed namesake who is not the target."""
        players = self.evidence.closest_namesakes(entry, namesakes)
        fits = [self.evidence.weigh(entry, player) for player in players]
        supported_players = {
            fit.player for fit in fits if not fit.conflicts and fit.score_without_name > 0
        }
        return bool(supported_players) and self._target_of(decision) not in supported_players

    def _apply_new(self, entry: int, decision: Decision) -> None:
        roster = self.roster
        if decision.kind is DecisionKind.GUEST:
            roster.assign_guest(entry, distinguisher=decision.number or None)
            carried_as = replace(decision, original_person=roster.entry_as_person(entry))
            self._mark_decided(entry, decision, carried_as)
        elif decision.kind is DecisionKind.IS and self._target_of(decision) is None:
            roster.is_decided[entry] = True
            self.deferred_entries.append((entry, decision))
        else:
            self._assign_player(entry, decision, self._player_id_for(entry, decision))

    def _apply_carried(self, entry: int, decision: Decision) -> None:
        target = self._target_of(decision)
        conflict = self._find_contradiction(entry, decision, target)
        if decision.kind is DecisionKind.GUEST:
            # A contradiction needs no question here. A guest may since have joined the list, and
            # one with another ID is plainly another visitor.
            if not conflict:
                self.roster.carried_guests[entry] = decision
        elif conflict:
            self.roster.add_doubt(
                entry,
                "decision-contradicted",
                candidates=() if target is None else (target,),
                month=decision.since,
                id=self.decisions.canonical_id(decision.id),
                conflict=conflict,
            )
        else:
            self._assign_player(entry, decision, self._player_id_for(entry, decision))

    def _find_contradiction(
        self, entry: int, decision: Decision, target: int | None
    ) -> Phrase | None:
        """Returns a detail that fits neither the target nor the entry that was first decided on."""
        person = self.roster.entry_as_person(entry)
        original = decision.original_person
        if self._has_contradicting_id(entry, decision):
            return phrase("conflict.id", shown=person.id)
        original_rating = int(decision.value or 0) or original.rating
        has_rating_moved = abs(person.rating - original_rating) > setting("matching", "far_rating")
        has_year_changed = person.birth_year != original.birth_year

        if target is None:
            if person.birth_year and original.birth_year and has_year_changed:
                return phrase(
                    "conflict.birth_year", shown=person.birth_year, listed=original.birth_year
                )
            # A guest's own Value goes out of date, whoever's ratings the file prints.
            is_ours = self.evidence.printed_ratings.origin_for(entry) is RatingOrigin.OURS
            is_telling = is_ours or decision.value
            if person.rating and original.rating and has_rating_moved and is_telling:
                return phrase("conflict.rating", shown=person.rating, listed=original.rating)
            return None

        fit = self.evidence.weigh(entry, target)
        are_conflicts_outweighed = fit.score_without_name >= 0
        if are_conflicts_outweighed:
            return None
        is_new_by_conflict = {
            "conflict.birth_year": has_year_changed,
            "conflict.federation": person.federation != original.federation,
            "conflict.rating": has_rating_moved,
        }
        for conflict in fit.conflicts:
            if is_new_by_conflict.get(conflict.key):
                return conflict
        return None

    def _has_contradicting_id(self, entry: int, decision: Decision) -> bool:
        entry_id = self.roster.entry_ids[entry]
        target_id = self.decisions.canonical_id(decision.id)
        if not entry_id or entry_id in (decision.original_person.id, target_id):
            return False
        # A target with a local ID may have gained a real one, unless that is somebody else's.
        return not is_local_id(target_id) or self.roster.player_with_id(entry_id) is not None

    def _player_id_for(self, entry: int, decision: Decision) -> str:
        """Returns the decision's ID, or else the entry's if it is free, or else a new local one."""
        if target_id := self.decisions.canonical_id(decision.id):
            return target_id
        entry_id = self.roster.entry_ids[entry]
        if entry_id and entry_id not in self.roster.merged_lists.id_index and not decision.number:
            return str(entry_id)
        key = name_key(self.roster.entries.name[entry])
        return make_local_id("L", key, "new", fold_alphanumeric(decision.event), decision.number)

    def _assign_player(self, entry: int, decision: Decision, player_id: str) -> None:
        roster = self.roster
        roster.assign_player(entry, player_id)
        player = int(roster.player_of_entry[entry])
        # The ID in a row that was split off is the first player's.
        entry_id = "" if decision.split and decision.split.is_moved else roster.entry_ids[entry]
        is_listed = player < roster.listed_count
        lacks_real_id = is_local_id(player_id) and player not in roster.real_id_by_player
        if is_listed and lacks_real_id and entry_id and roster.player_with_id(entry_id) is None:
            roster.replace_local_id(player, entry)

        is_new = not decision.is_carried_over
        roster.joins_at_rating[entry] = is_new and decision.kind is DecisionKind.RATED_PLAYER
        carried_as = decision
        if is_new and decision.name:
            # From next month on, the name simply stands for this player.
            carried_as = replace(
                decision,
                kind=DecisionKind.IS,
                id=player_id,
                value="",
                original_person=roster.entry_as_person(entry),
            )
        self._mark_decided(entry, decision, carried_as)

    def _mark_decided(self, entry: int, decision: Decision, carried_as: Decision) -> None:
        self.roster.is_decided[entry] = True
        if decision.value and not decision.is_carried_over:
            self.roster.entry_ratings[entry] = int(decision.value)
        self.decisions.mark_used(decision, carried_as)


def _specificity(decision: Decision) -> tuple[bool, ...]:
    """Ranks a decision about one row highest, then one about one event, and then a new one."""
    is_new = not decision.is_carried_over
    return bool(decision.number), bool(decision.event), is_new, bool(decision.split)
