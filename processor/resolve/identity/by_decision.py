"""Rows that the officer has said who they are, this month or earlier."""

from collections import defaultdict
from dataclasses import replace

from processor.model.decisions import IDENTITY_DECISIONS, Decision, DecisionKind
from processor.model.phrase import Phrase, phrase
from processor.resolve.answers.targets import applies_to_event
from processor.resolve.decisions import is_local_id, make_local_id
from processor.resolve.identity.evidence import Evidence, evidence_weight
from processor.resolve.identity.roster import Roster
from processor.resources import setting
from processor.text.names.folding import fold_alphanumeric, name_key, strip_title


class DecisionMatcher:
    def __init__(self, roster: Roster, evidence: Evidence) -> None:
        self.roster, self.evidence, self.decisions = roster, evidence, roster.decisions
        self.waiting: list[
            tuple[int, Decision]
        ] = []  # for a player who may yet turn up as a newcomer

    def match_entries(self) -> None:
        chosen = self._entries_of_each()
        namesakes = self.roster.name_index.find_namesakes(
            decision.name for decision in chosen if not decision.event
        )
        for decision, entries in chosen.items():
            rivals = [] if decision.event else namesakes[decision.name]
            meant = [entry for entry in entries if not self._is_namesake(entry, decision, rivals)]
            # If it can be about nobody else, a new decision holds whatever the file shows.
            for entry in meant or ([] if decision.is_carried_over else entries):
                self._apply(entry, decision)
            if decision.is_carried_over and decision.kind is DecisionKind.IS:
                for entry in [
                    entry
                    for entry in entries
                    if entry not in meant and not self.roster.entry_ids[entry]
                ]:
                    self.roster.add_doubt(entry, "namesakes", tuple(rivals))

    def match_deferred_entries(self) -> None:
        for entry, decision in self.waiting:
            if (
                self.roster.player_with_id(target := self.decisions.canonical_id(decision.id))
                is None
            ):
                self.decisions.mark_used(decision)
                self.roster.add_doubt(entry, "decision-unknown-id", id=decision.id)
            else:
                self._as_player(entry, decision, target)

    def _entries_of_each(self) -> dict[Decision, list[int]]:
        roster, about = self.roster, defaultdict(list)
        for decision in self.decisions.of_kind(*IDENTITY_DECISIONS):
            about[name_key(strip_title(decision.name)) or f"#{decision.id}"].append(decision)
        chosen = defaultdict(list)
        for entry in roster.unidentified_entries() if about else []:
            by_name = about.get(name_key(strip_title(roster.entries.name[entry])), [])
            fitting = [
                own
                for own in by_name + about.get(f"#{roster.entry_ids[entry]}", [])
                if self._fits(entry, own)
            ]
            if fitting:
                narrowest = max(
                    fitting,
                    key=lambda own: (bool(own.number), bool(own.event), not own.is_carried_over),
                )
                chosen[narrowest].append(entry)
        return chosen

    def _fits(self, entry: int, decision: Decision) -> bool:
        roster = self.roster
        if not applies_to_event(decision, roster.event_of(entry)) or decision.number not in (
            0,
            roster.entries.start_number[entry],
        ):
            return False
        owner = roster.player_with_id(roster.entry_ids[entry])
        if owner is None or (decision.event and not decision.is_carried_over):
            return True
        # A sound ID outranks a decision about a name, unless that was made about this very ID.
        own = self.evidence.weigh(entry, owner).score
        if own + evidence_weight("same_id") < evidence_weight("trust_id"):
            return True
        target = roster.player_with_id(self.decisions.canonical_id(decision.id))
        if not decision.is_carried_over:
            return (
                target is not None
                and target != owner
                and self.evidence.weigh(entry, target).score > own
            )
        same_slip = (
            target not in (None, owner) and decision.original_person.id == roster.entries.id[entry]
        )
        return same_slip and target is not None and self.evidence.weigh(entry, target).score >= own

    def _is_namesake(self, entry: int, decision: Decision, namesakes: list[int]) -> bool:
        """A decision about a name is not about a row whose details point to another listed player of that name."""
        fits = [
            self.evidence.weigh(entry, player)
            for player in self.evidence.closest_namesakes(entry, namesakes)
        ]
        borne_out = {
            fit.player
            for fit in fits
            if not fit.conflicts and fit.score > evidence_weight(fit.name_likeness.value)
        }
        return (
            bool(borne_out)
            and self.roster.player_with_id(self.decisions.canonical_id(decision.id))
            not in borne_out
        )

    def _apply(self, entry: int, decision: Decision) -> None:
        roster, target = self.roster, self.decisions.canonical_id(decision.id)
        holder = roster.player_with_id(target)
        if decision.is_carried_over and (conflict := self._contradiction(entry, decision, holder)):
            # A guest may since have joined the list, and one with another ID is plainly another visitor.
            if decision.kind is not DecisionKind.GUEST:
                candidates = () if holder is None else (holder,)
                details = {"month": decision.since, "id": target, "conflict": conflict}
                roster.add_doubt(entry, "decision-contradicted", candidates, **details)
        elif decision.kind is DecisionKind.GUEST and decision.is_carried_over:
            roster.carried_guests[entry] = decision
        elif decision.kind is DecisionKind.GUEST:
            roster.assign_guest(entry, *([decision.number] if decision.number else []))
            self._settle(
                entry, decision, replace(decision, original_person=roster.entry_as_person(entry))
            )
        elif decision.kind is DecisionKind.IS and holder is None and not decision.is_carried_over:
            roster.is_decided[entry] = True
            self.waiting.append((entry, decision))
        else:
            self._as_player(entry, decision, target or self._new_id(entry, decision))

    def _contradiction(self, entry: int, decision: Decision, target: int | None) -> Phrase | None:
        """What the row shows that fits neither the player nor the row that the decision was made about."""
        row, then = self.roster.entry_as_person(entry), decision.original_person
        own_id, their_id = self.roster.entry_ids[entry], self.decisions.canonical_id(decision.id)
        if (
            own_id
            and own_id not in (then.id, their_id)
            and (not is_local_id(their_id) or self.roster.player_with_id(own_id))
        ):
            return phrase("conflict.id", shown=row.id)
        moved = abs(row.rating - (int(decision.value or 0) or then.rating)) > setting(
            "matching", "far_rating"
        )
        changed = {
            "conflict.birth_year": row.birth_year != then.birth_year,
            "conflict.federation": row.federation != then.federation,
            "conflict.rating": moved,
        }
        if target is not None:
            fit = self.evidence.weigh(entry, target)
            outweighed = fit.score >= evidence_weight(fit.name_likeness.value)
            return next(
                (own for own in fit.conflicts if changed.get(own.key) and not outweighed), None
            )
        if row.birth_year and then.birth_year and row.birth_year != then.birth_year:
            return phrase("conflict.birth_year", shown=row.birth_year, listed=then.birth_year)
        if row.rating and then.rating and moved:
            return phrase("conflict.rating", shown=row.rating, listed=then.rating)
        return None

    def _new_id(self, entry: int, decision: Decision) -> str:
        own_id = self.roster.entry_ids[entry]
        if own_id and own_id not in self.roster.merged_lists.id_index and not decision.number:
            return str(own_id)
        key = name_key(self.roster.entries.name[entry])
        return make_local_id("L", key, "new", fold_alphanumeric(decision.event), decision.number)

    def _as_player(self, entry: int, decision: Decision, player_id: str) -> None:
        roster = self.roster
        roster.assign_player(entry, player_id)
        player, own_id = int(roster.player_of_entry[entry]), roster.entry_ids[entry]
        has_ours = (
            is_local_id(player_id)
            and player < roster.listed_count
            and player not in roster.real_id_by_player
        )
        if has_ours and own_id and roster.player_with_id(own_id) is None:
            roster.replace_local_id(player, entry)
        roster.joins_at_rating[entry] = (
            decision.kind is DecisionKind.RATED_PLAYER and not decision.is_carried_over
        )
        lasting = replace(
            decision,
            kind=DecisionKind.IS,
            id=player_id,
            value="",
            original_person=roster.entry_as_person(entry),
        )
        self._settle(
            entry, decision, lasting if decision.name and not decision.is_carried_over else decision
        )

    def _settle(self, entry: int, decision: Decision, lasting: Decision) -> None:
        self.roster.is_decided[entry] = True
        if decision.value and not decision.is_carried_over:
            self.roster.entry_ratings[entry] = int(decision.value)
        self.decisions.mark_used(decision, lasting)
