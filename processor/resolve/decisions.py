"""Which of the officer's decisions apply to what, and which were used."""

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


def decision_player_key(decision: Decision) -> str:
    """An ID, or else a name's key."""
    return decision.id or name_key(decision.name)


def decision_subject(decision: Decision) -> tuple[object, ...]:
    """Two decisions with one subject cannot both hold."""
    event = fold_alphanumeric(decision.event), distinguishing_file(decision)
    if decision.kind in IDENTITY_DECISIONS:
        return "who", name_key(decision.name) or decision.id, event, decision.number
    if decision.kind in REPEAT_DECISIONS:
        return "repeat", event, decision.repeat_target
    if decision.kind in (DecisionKind.START_LIST, DecisionKind.START_FROM_FILES):
        return "list", decision.type
    if decision.kind in (DecisionKind.MATCH, DecisionKind.NOT_A_MATCH):
        return "match", event
    game = decision.round, decision.opponent, decision.game
    return decision.kind, decision_player_key(decision), event, game, decision.type


def _wordings(decision: Decision) -> list[tuple[object, ...]]:
    """Any one of these tells the same decision again. A correction is the same by its name alone, or its ID."""
    if decision.kind in (DecisionKind.RATING, DecisionKind.K):
        return [
            (decision.kind, own, decision.value)
            for own in (decision.id, name_key(decision.name))
            if own
        ]
    return [(decision_subject(decision), decision.kind, decision.value)]


def _gave_rise_to(decision: Decision, carried: Decision) -> bool:
    """A newcomer is carried as who they became."""
    if (
        decision.kind in (DecisionKind.NEW_PLAYER, DecisionKind.RATED_PLAYER)
        and carried.kind is DecisionKind.IS
    ):
        return carried.id in (decision.id, carried.original_person.id) or is_local_id(carried.id)
    return (decision.kind, decision.id, decision.value) == (carried.kind, carried.id, carried.value)


def is_from_later_file(decision: Decision) -> bool:
    """A correction that came in a later month's file has that file's path as its reason."""
    return bool(re.match(r"\d{4}-\d\d/", decision.reason))


def describe_decision(decision: Decision) -> dict[str, object]:
    about = [part for part in (decision.name, decision.id, decision.event) if part]
    return {
        "decision": phrase(f"decision.{decision.kind}"),
        "about": about or type_phrase(decision.type),
    }


def make_local_id(prefix: str, *parts: object) -> str:
    """The same in every run and month, whatever else is in the files."""
    digest = hashlib.sha256("|".join(map(str, parts)).encode("utf-8", "replace")).hexdigest()
    return f"{prefix}{int(digest, 16) % 10**9:09}"


def is_local_id(player_id: str) -> bool:
    """Of our own making."""
    return bool(re.fullmatch(r"L\d{9}", player_id))


class Decisions:
    """The decisions in force: the carried ones, but for those that a new one replaces.

    One that belongs to a month is known again by its wording, unless it says which list it is for.
    """

    def __init__(
        self,
        carried: Iterable[Decision],
        new: Iterable[Decision],
        period: Month | None,
        problems: Problems,
    ) -> None:
        carried = list(carried)
        self.used_in_earlier_months = [
            decision for decision in carried if decision.kind not in LASTING_DECISIONS
        ]
        self.given_again: dict[
            Decision, Month
        ] = {}  # about an event, with the list that used it before
        self.used: dict[Decision, Decision] = {}  # as given, and as it is to be carried over
        self.for_other_months: list[Decision] = []  # which no list has used
        by_subject = {
            decision_subject(decision): decision
            for decision in carried
            if decision.kind in LASTING_DECISIONS
        }
        for decision in self._of_this_month(new, period, problems):
            other = by_subject.get(decision_subject(decision), decision)
            if (
                other.is_carried_over
                and decision.period != period
                and _gave_rise_to(decision, other)
            ):
                continue  # last month's file, passed again: it says nothing about this month's rows
            agree = (other.kind, other.id, other.value) == (
                decision.kind,
                decision.id,
                decision.value,
            )
            if not (agree or other.is_carried_over):
                problems.error("decisions-conflict", decision.location, other=other.location.place)
            by_subject[decision_subject(decision)] = decision
        self.current = list(by_subject.values())
        self.aliases = {
            decision.id: decision for decision in self.of_kind(DecisionKind.SAME_PERSON)
        }

    def _of_this_month(
        self, new: Iterable[Decision], period: Month | None, problems: Problems
    ) -> Iterator[Decision]:
        used_on = {
            wording: decision.since
            for decision in self.used_in_earlier_months
            for wording in _wordings(decision)
        }
        for decision in new:
            earlier = next(filter(None, map(used_on.get, _wordings(decision))), None)
            if decision.kind in LASTING_DECISIONS or period is None or decision.period == period:
                yield decision
            elif decision.period and (earlier or decision.period > period):
                problems.note(
                    "decision-of-other-month",
                    decision.location,
                    **describe_decision(decision),
                    month=decision.period,
                )
            elif decision.period:
                self.for_other_months.append(decision)
            elif earlier and not decision.event:
                problems.warn(
                    "decision-used-up",
                    decision.location,
                    **describe_decision(decision),
                    month=earlier,
                    period=period,
                )
            else:
                if earlier:
                    self.given_again[decision] = earlier
                yield decision

    def of_kind(self, *kinds: DecisionKind) -> Iterator[Decision]:
        """One that is pinned to its event or game comes last, and so has the last word."""
        chosen = (decision for decision in self.current if decision.kind in kinds)
        return iter(
            sorted(
                chosen, key=lambda decision: bool(distinguishing_file(decision) or decision.game)
            )
        )

    def mark_used(self, decision: Decision, lasting: Decision | None = None) -> None:
        self.used[decision] = lasting or self.used.get(decision, decision)

    def add_register_aliases(self, register: Register) -> None:
        """The IDs that it gives to one player. They are used and carried like decisions, and never stale."""
        for own in register.values():
            for other in own.other_ids:
                self.aliases.setdefault(
                    other, Decision(DecisionKind.SAME_PERSON, id=other, value=own.id)
                )
            if own.id in self.aliases and self.aliases[own.id].value in own.other_ids:
                del self.aliases[own.id]  # the register says which stays

    def add_alias(self, old_id: str, new_id: str) -> None:
        """One of our own IDs gives way to the player's real one."""
        decision = Decision(DecisionKind.SAME_PERSON, id=old_id, value=new_id)
        self.aliases[old_id] = decision
        self.current.append(decision)
        self.mark_used(decision)

    def to_carry_over(self, period: Month) -> list[Decision]:
        lasting = (
            own
            for own in self.of_kind(*LASTING_DECISIONS)
            if own.is_carried_over or own in self.used
        )
        recent = (
            own
            for own in self.used_in_earlier_months
            if period - (own.since or 0) < setting("carry_over", "event_periods")
        )
        return [
            *(
                decision if decision.is_carried_over else self.used[decision]
                for decision in lasting
            ),
            *recent,
            *(
                decision if is_from_later_file(decision) else replace(decision, reason="")
                for decision in self.used
                if decision.kind not in LASTING_DECISIONS and decision not in self.given_again
            ),
        ]

    def check_reused(self, new_events: list[Event], period: Month, problems: Problems) -> None:
        """`new_events` are those that no earlier list has seen."""
        for decision, earlier in self.given_again.items():
            if fitted := [event.name for event in new_events if applies_to_event(decision, event)]:
                details = describe_decision(decision) | {
                    "month": earlier,
                    "period": period,
                    "names": fitted,
                }
                problems.error("decision-given-again", decision.location, **details)

    def unused(self) -> list[Decision]:
        """Returns this month's decisions that fitted nothing."""
        new = (decision for decision in self.current if not decision.is_carried_over)
        return [
            decision
            for decision in new
            if decision not in self.used and decision not in self.given_again
        ]

    def canonical_id(self, player_id: str) -> str:
        """The ID that stays, of several that are one person's."""
        seen = set()
        while player_id in self.aliases and player_id not in seen:
            seen.add(player_id)
            player_id = self.aliases[player_id].value
        return player_id

    def canonical_ids(self, ids: Array) -> tuple[Array, Array]:
        """The IDs that stay, and which were replaced."""
        if not self.aliases:
            return ids, np.zeros(len(ids), bool)
        kept, replaced = (
            ids.copy(),
            np.fromiter(map(self.aliases.__contains__, ids), bool, len(ids)),
        )
        for row in np.flatnonzero(replaced).tolist():
            if (
                decision := self.aliases[ids[row]]
            ) not in self.used and decision not in self.current:
                self.current.append(decision)
            self.mark_used(decision)
            kept[row] = self.canonical_id(ids[row])
        return kept, replaced
