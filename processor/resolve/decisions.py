"""Keeps track of which of the officer's decisions are in force, and which were used."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from processor.model.arrays import Array
from processor.model.decisions import (
    IDENTITY_DECISIONS,
    LASTING_DECISIONS,
    REPEAT_DECISIONS,
    Decision,
    DecisionKind,
)
from processor.model.federation import Register
from processor.model.months import Month
from processor.model.phrase import phrase, type_phrase
from processor.model.problems import Problems
from processor.model.resolved import Event
from processor.resolve.answers.targets import applies_to_event, distinguishing_file
from processor.resources import setting
from processor.text.names.folding import fold_alphanumeric, name_key

_LOCAL_ID_DIGITS = 9


def decision_player_key(decision: Decision) -> str:
    """Returns the ID of the decision's player, or else the key of their name."""
    return decision.id or name_key(decision.name)


def decision_subject(decision: Decision) -> tuple[object, ...]:
    """Returns a key for what a decision is about. Two with the same subject cannot both hold."""
    event = (fold_alphanumeric(decision.event), distinguishing_file(decision))
    if decision.kind in (*IDENTITY_DECISIONS, DecisionKind.NOT_A_PLAYER):
        return "who", name_key(decision.name) or decision.id, event, decision.number
    if decision.kind in REPEAT_DECISIONS:
        return "repeat", event, decision.repeat_target
    if decision.kind in (DecisionKind.START_LIST, DecisionKind.START_FROM_FILES):
        return "list", decision.type
    if decision.kind in (DecisionKind.MATCH, DecisionKind.NOT_A_MATCH):
        return "match", event
    if decision.kind is DecisionKind.RE_ENTRY:
        return decision.kind, decision_player_key(decision), event, decision.number
    game = (decision.round, decision.opponent, decision.game)
    return decision.kind, decision_player_key(decision), event, game, decision.type


def _recognition_keys(decision: Decision) -> list[tuple[object, ...]]:
    """Returns keys, any one of which shows that a decision has been given again.

    A correction of a rating or K is recognised by the player's name alone, or by their ID.
    """
    if decision.kind in (DecisionKind.RATING, DecisionKind.K):
        player_keys = (decision.id, name_key(decision.name))
        return [(decision.kind, key, decision.value) for key in player_keys if key]
    return [(decision_subject(decision), decision.kind, decision.value)]


def _say_the_same(first: Decision, second: Decision) -> bool:
    return first.kind == second.kind and first.id == second.id and first.value == second.value


def _gave_rise_to(decision: Decision, carried: Decision) -> bool:
    """Says whether `carried` is what this decision became when it was carried over.

    A decision that someone is a newcomer is carried as "is", with the ID that they were given.
    """
    is_about_newcomer = decision.kind in (DecisionKind.NEW_PLAYER, DecisionKind.RATED_PLAYER)
    if is_about_newcomer and carried.kind is DecisionKind.IS:
        return carried.id in (decision.id, carried.original_person.id) or is_local_id(carried.id)
    return _say_the_same(decision, carried)


def is_from_later_file(decision: Decision) -> bool:
    """Says whether a correction came in a later month's file, whose path is then its reason."""
    return bool(re.match(r"\d{4}-\d\d/", decision.reason))


def describe_decision(decision: Decision) -> dict[str, object]:
    """Returns the details by which a problem's message names a decision."""
    about = [part for part in (decision.name, decision.id, decision.event) if part]
    return {
        "decision": phrase(f"decision.{decision.kind}"),
        "about": about or type_phrase(decision.type),
    }


def make_local_id(prefix: str, *parts: object) -> str:
    """Makes up an ID that is the same in every run and month, whatever else is in the files."""
    text = "|".join(map(str, parts))
    digest = hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
    number = int(digest, 16) % 10**_LOCAL_ID_DIGITS
    return prefix + str(number).zfill(_LOCAL_ID_DIGITS)


def is_local_id(player_id: str) -> bool:
    """Says whether this program made up the ID, for a player who came without one."""
    return bool(re.fullmatch(r"L\d{9}", player_id))


class Decisions:
    """The decisions in force: this month's, and the carried ones that they do not replace.

    A decision that belongs to one month may be passed in again later. Unless it says which list it
    is for, it is then recognised by its wording.
    """

    def __init__(
        self,
        carried: Iterable[Decision],
        new: Iterable[Decision],
        period: Month | None,
        problems: Problems,
    ) -> None:
        self.used_in_earlier_months: list[Decision] = []
        # These are about an event, and were given again. Each maps to the list that used it before.
        self.earlier_month_by_reused: dict[Decision, Month] = {}
        # Each decision that was used maps to the form in which it is to be carried over.
        self.used: dict[Decision, Decision] = {}
        # These are meant for an earlier month, and no list has used them.
        self.for_other_months: list[Decision] = []

        decision_by_subject = {}
        for decision in carried:
            if decision.kind in LASTING_DECISIONS:
                decision_by_subject[decision_subject(decision)] = decision
            else:
                self.used_in_earlier_months.append(decision)
        for decision in self._select_for_period(new, period, problems):
            subject = decision_subject(decision)
            existing = decision_by_subject.get(subject, decision)
            if existing.is_carried_over:
                # Last month's file, passed in again, says nothing about this month's rows.
                if decision.period != period and _gave_rise_to(decision, existing):
                    continue
            elif not _say_the_same(existing, decision):
                other_place = existing.location.place
                problems.error("decisions-conflict", decision.location, other=other_place)
            decision_by_subject[subject] = decision
        self.in_force = list(decision_by_subject.values())
        self.alias_by_old_id = {
            decision.id: decision for decision in self.of_kind(DecisionKind.SAME_PERSON)
        }

    def _select_for_period(
        self, new: Iterable[Decision], period: Month | None, problems: Problems
    ) -> Iterator[Decision]:
        """Yields the new decisions that apply to the period, and reports or records the rest."""
        month_used_by_key = {
            key: decision.since
            for decision in self.used_in_earlier_months
            for key in _recognition_keys(decision)
        }
        for decision in new:
            months_used = (month_used_by_key.get(key) for key in _recognition_keys(decision))
            month_used = next((month for month in months_used if month), None)
            if decision.kind in LASTING_DECISIONS or period is None or decision.period == period:
                yield decision
            elif decision.period and (month_used or decision.period > period):
                problems.note(
                    "decision-of-other-month",
                    decision.location,
                    **describe_decision(decision),
                    month=decision.period,
                )
            elif decision.period:
                self.for_other_months.append(decision)
            elif month_used and not decision.event:
                problems.warn(
                    "decision-used-up",
                    decision.location,
                    **describe_decision(decision),
                    month=month_used,
                    period=period,
                )
            else:
                if month_used:
                    self.earlier_month_by_reused[decision] = month_used
                yield decision

    def of_kind(self, *kinds: DecisionKind) -> Iterator[Decision]:
        """Yields the decisions of these kinds.

        Those that are pinned to their event or game come last, and so have the last word.
        """

        def is_pinned(decision: Decision) -> bool:
            return bool(distinguishing_file(decision) or decision.game)

        decisions = (decision for decision in self.in_force if decision.kind in kinds)
        return iter(sorted(decisions, key=is_pinned))

    def mark_used(self, decision: Decision, carried_as: Decision | None = None) -> None:
        """Records that a decision took effect, and any other form that it is to be carried in."""
        self.used[decision] = carried_as or self.used.get(decision, decision)

    def add_register_aliases(self, register: Register) -> None:
        """Takes in the IDs that the register gives to one player.

        They are used and carried over like decisions, but are never reported as stale.
        """
        for entry in register.values():
            for other_id in entry.other_ids:
                alias = Decision(DecisionKind.SAME_PERSON, id=other_id, value=entry.id)
                self.alias_by_old_id.setdefault(other_id, alias)
            # The register says which ID stays, even if a decision has it the other way round.
            reverse_alias = self.alias_by_old_id.get(entry.id)
            if reverse_alias and reverse_alias.value in entry.other_ids:
                del self.alias_by_old_id[entry.id]

    def add_alias(self, old_id: str, new_id: str) -> None:
        """Records that a local ID gives way to the player's real one."""
        decision = Decision(DecisionKind.SAME_PERSON, id=old_id, value=new_id)
        self.alias_by_old_id[old_id] = decision
        self.in_force.append(decision)
        self.mark_used(decision)

    def to_carry_over(self, period: Month) -> list[Decision]:
        """Returns the lasting decisions, and those of recent months that must be recognised."""
        decisions = []
        # A split shows that a name may be either of two people, whatever was said of it before.
        split_names = {name_key(decision.name) for decision in self.used if decision.split}
        for decision in self.of_kind(*LASTING_DECISIONS):
            if decision.kind in IDENTITY_DECISIONS and name_key(decision.name) in split_names:
                continue
            if decision.is_carried_over:
                decisions.append(decision)
            elif decision in self.used:
                decisions.append(self.used[decision])
        for decision in self.used_in_earlier_months:
            if period - (decision.since or 0) < setting("carry_over", "event_periods"):
                decisions.append(decision)
        for decision in self.used:
            if decision.kind in LASTING_DECISIONS or decision in self.earlier_month_by_reused:
                continue
            keeps_reason = is_from_later_file(decision)
            decisions.append(decision if keeps_reason else replace(decision, reason=""))
        return decisions

    def check_reused(self, new_events: list[Event], period: Month, problems: Problems) -> None:
        """Reports an earlier month's decision that fits an event which no earlier list has seen."""
        for decision, month_used in self.earlier_month_by_reused.items():
            names = [event.name for event in new_events if applies_to_event(decision, event)]
            if names:
                problems.error(
                    "decision-given-again",
                    decision.location,
                    **describe_decision(decision),
                    month=month_used,
                    period=period,
                    names=names,
                )

    def unused(self) -> list[Decision]:
        """Returns this month's decisions that fitted nothing."""
        return [
            decision
            for decision in self.in_force
            if not decision.is_carried_over
            and decision not in self.used
            and decision not in self.earlier_month_by_reused
        ]

    def canonical_id(self, player_id: str) -> str:
        """Returns the ID that stays, of several that are one person's."""
        visited_ids = set()
        while player_id in self.alias_by_old_id and player_id not in visited_ids:
            visited_ids.add(player_id)
            player_id = self.alias_by_old_id[player_id].value
        return player_id

    def canonical_ids(self, ids: Array) -> tuple[Array, Array]:
        """Returns the IDs that stay, and a mask of those replaced. It marks their aliases used."""
        if not self.alias_by_old_id:
            return ids, np.zeros(len(ids), bool)
        new_ids = ids.copy()
        is_replaced = np.fromiter(map(self.alias_by_old_id.__contains__, ids), bool, len(ids))
        for row in np.flatnonzero(is_replaced).tolist():
            alias = self.alias_by_old_id[ids[row]]
            # An alias from the register comes into force when it is first used.
            if alias not in self.used and alias not in self.in_force:
                self.in_force.append(alias)
            self.mark_used(alias)
            new_ids[row] = self.canonical_id(ids[row])
        return new_ids, is_replaced
