"""Rows that the officer has said who they are, this month or earlier."""

from collections import defaultdict
from dataclasses import replace

from processor.model.decisions import WHO_IS_IT, Decision, DecisionKind
from processor.model.phrase import Phrase, phrase
from processor.resolve.answers.targets import names_event
from processor.resolve.decisions import is_local, local_id
from processor.resolve.identity.evidence import Evidence, weight
from processor.resolve.identity.roster import Roster
from processor.resources import setting
from processor.text.names import name_key, squeezed, without_title


class DecisionMatcher:
    def __init__(self, roster: Roster, evidence: Evidence) -> None:
        self.roster, self.evidence, self.decisions = roster, evidence, roster.decisions
        self.waiting: list[
            tuple[int, Decision]
        ] = []  # for a player who may yet turn up as a newcomer

    def apply(self) -> None:
        chosen = self._entries_of_each()
        namesakes = self.roster.index.namesakes(
            decision.name for decision in chosen if not decision.event
        )
        for decision, entries in chosen.items():
            rivals = [] if decision.event else namesakes[decision.name]
            meant = [entry for entry in entries if not self._is_namesake(entry, decision, rivals)]
            # If it can be about nobody else, a new decision holds whatever the file shows.
            for entry in meant or ([] if decision.carried_over else entries):
                self._apply(entry, decision)
            if decision.carried_over and decision.kind is DecisionKind.IS:
                for entry in [
                    entry
                    for entry in entries
                    if entry not in meant and not self.roster.own_ids[entry]
                ]:
                    self.roster.doubt(entry, "namesakes", tuple(rivals))

    def finish(self) -> None:
        for entry, decision in self.waiting:
            if self.roster.holder(target := self.decisions.kept_id(decision.id)) is None:
                self.decisions.use(decision)
                self.roster.doubt(entry, "decision-unknown-id", id=decision.id)
            else:
                self._as_player(entry, decision, target)

    def _entries_of_each(self) -> dict[Decision, list[int]]:
        roster, about = self.roster, defaultdict(list)
        for decision in self.decisions.having(*WHO_IS_IT):
            about[name_key(without_title(decision.name)) or f"#{decision.id}"].append(decision)
        chosen = defaultdict(list)
        for entry in roster.open_entries() if about else []:
            by_name = about.get(name_key(without_title(roster.entries.name[entry])), [])
            fitting = [
                own
                for own in by_name + about.get(f"#{roster.own_ids[entry]}", [])
                if self._fits(entry, own)
            ]
            if fitting:
                narrowest = max(
                    fitting,
                    key=lambda own: (bool(own.number), bool(own.event), not own.carried_over),
                )
                chosen[narrowest].append(entry)
        return chosen

    def _fits(self, entry: int, decision: Decision) -> bool:
        roster = self.roster
        if not names_event(decision, roster.event_of(entry)) or decision.number not in (
            0,
            roster.entries.seat[entry],
        ):
            return False
        owner = roster.holder(roster.own_ids[entry])
        if owner is None or (decision.event and not decision.carried_over):
            return True
        # A sound ID outranks a decision about a name, unless that was made about this very ID.
        own = self.evidence.fit(entry, owner).score
        if own + weight("same_id") < weight("trust_id"):
            return True
        target = roster.holder(self.decisions.kept_id(decision.id))
        if not decision.carried_over:
            return (
                target is not None
                and target != owner
                and self.evidence.fit(entry, target).score > own
            )
        same_slip = target not in (None, owner) and decision.shown.id == roster.entries.id[entry]
        return same_slip and target is not None and self.evidence.fit(entry, target).score >= own

    def _is_namesake(self, entry: int, decision: Decision, namesakes: list[int]) -> bool:
        """A decision about a name is not about a row whose details point to another listed player of that name."""
        fits = [
            self.evidence.fit(entry, player) for player in self.evidence.nearest(entry, namesakes)
        ]
        borne_out = {
            fit.player for fit in fits if not fit.against and fit.score > weight(fit.name.value)
        }
        return (
            bool(borne_out)
            and self.roster.holder(self.decisions.kept_id(decision.id)) not in borne_out
        )

    def _apply(self, entry: int, decision: Decision) -> None:
        roster, target = self.roster, self.decisions.kept_id(decision.id)
        holder = roster.holder(target)
        if decision.carried_over and (conflict := self._contradiction(entry, decision, holder)):
            # A guest may since have joined the list, and one with another ID is plainly another visitor.
            if decision.kind is not DecisionKind.GUEST:
                candidates = () if holder is None else (holder,)
                details = {"month": decision.since, "id": target, "conflict": conflict}
                roster.doubt(entry, "decision-contradicted", candidates, **details)
        elif decision.kind is DecisionKind.GUEST and decision.carried_over:
            roster.lasting_guests[entry] = decision
        elif decision.kind is DecisionKind.GUEST:
            roster.add_guest(entry, *([decision.number] if decision.number else []))
            self._settle(entry, decision, replace(decision, shown=roster.row(entry)))
        elif decision.kind is DecisionKind.IS and holder is None and not decision.carried_over:
            roster.decided[entry] = True
            self.waiting.append((entry, decision))
        else:
            self._as_player(entry, decision, target or self._new_id(entry, decision))

    def _contradiction(self, entry: int, decision: Decision, target: int | None) -> Phrase | None:
        """What the row shows that fits neither the player nor the row that the decision was made about."""
        row, then = self.roster.row(entry), decision.shown
        own_id, their_id = self.roster.own_ids[entry], self.decisions.kept_id(decision.id)
        if (
            own_id
            and own_id not in (then.id, their_id)
            and (not is_local(their_id) or self.roster.holder(own_id))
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
            fit = self.evidence.fit(entry, target)
            outweighed = fit.score >= weight(fit.name.value)
            return next(
                (own for own in fit.against if changed.get(own.key) and not outweighed), None
            )
        if row.birth_year and then.birth_year and row.birth_year != then.birth_year:
            return phrase("conflict.birth_year", shown=row.birth_year, listed=then.birth_year)
        if row.rating and then.rating and moved:
            return phrase("conflict.rating", shown=row.rating, listed=then.rating)
        return None

    def _new_id(self, entry: int, decision: Decision) -> str:
        own_id = self.roster.own_ids[entry]
        if own_id and own_id not in self.roster.known.ids and not decision.number:
            return str(own_id)
        key = name_key(self.roster.entries.name[entry])
        return local_id("L", key, "new", squeezed(decision.event), decision.number)

    def _as_player(self, entry: int, decision: Decision, player_id: str) -> None:
        roster = self.roster
        roster.add(entry, player_id)
        player, own_id = int(roster.player[entry]), roster.own_ids[entry]
        has_ours = is_local(player_id) and player < roster.listed and player not in roster.real_ids
        if has_ours and own_id and roster.holder(own_id) is None:
            roster.give_real_id(player, entry)
        roster.joins[entry] = (
            decision.kind is DecisionKind.RATED_PLAYER and not decision.carried_over
        )
        lasting = replace(
            decision, kind=DecisionKind.IS, id=player_id, value="", shown=roster.row(entry)
        )
        self._settle(
            entry, decision, lasting if decision.name and not decision.carried_over else decision
        )

    def _settle(self, entry: int, decision: Decision, lasting: Decision) -> None:
        self.roster.decided[entry] = True
        if decision.value and not decision.carried_over:
            self.roster.rating[entry] = int(decision.value)
        self.decisions.use(decision, lasting)
