"""Which of the officer's decisions apply to what, and which were used."""

from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

import numpy as np

from processor.model.arrays import Array
from processor.model.decisions import WHO_IS_IT, Answer, Decision
from processor.model.inputs import WrittenEvent
from processor.model.phrase import phrase
from processor.model.problems import Problems
from processor.model.resolved import Event
from processor.text.names import name_key, squeezed


def names_file(decision: Decision, file: str) -> bool:
    path = PurePosixPath(file)
    return decision.event.replace("\\", "/").casefold() in (name.casefold() for name in (file, path.name, path.stem))


def names_event(decision: Decision, event: Event | WrittenEvent) -> bool:
    """By its name or its file's. A decision that names no event is about them all."""
    if not decision.event or squeezed(decision.event) == squeezed(event.name):
        return True
    return names_file(decision, event.origin.where.file)


def about_whom(decision: Decision) -> str:
    """An ID, or else a name's key."""
    return decision.id or name_key(decision.name)


def _subject(decision: Decision) -> tuple[object, ...]:
    """Two decisions with one subject cannot both hold."""
    if decision.kind in WHO_IS_IT:
        return "who", name_key(decision.name) or decision.id, squeezed(decision.event), decision.number
    game = squeezed(decision.event), decision.round, decision.opponent
    return decision.kind, about_whom(decision), *game, decision.type


class Decisions:
    """The decisions in force: the carried ones, but for those that a new one replaces."""

    def __init__(self, carried: Iterable[Decision], new: Iterable[Decision], problems: Problems) -> None:
        by_subject = {_subject(decision): decision for decision in carried}
        for decision in new:
            other = by_subject.get(_subject(decision), decision)
            agree = (other.kind, other.id, other.value) == (decision.kind, decision.id, decision.value)
            if not (agree or other.carried_over):
                problems.error("decisions-conflict", decision.where, other=other.where.place)
            by_subject[_subject(decision)] = decision
        self.current = list(by_subject.values())
        self.used: dict[Decision, Decision] = {}  # as given, and as it is to be carried over
        self.aliases = {decision.id: decision for decision in self.having(Answer.SAME_PERSON)}

    def having(self, *kinds: Answer) -> Iterator[Decision]:
        return (decision for decision in self.current if decision.kind in kinds)

    def use(self, decision: Decision, lasting: Decision | None = None) -> None:
        self.used[decision] = lasting or self.used.get(decision, decision)

    def lasting(self) -> list[Decision]:
        kept = (own for own in self.having(*WHO_IS_IT, Answer.SAME_PERSON) if own.carried_over or own in self.used)
        return [decision if decision.carried_over else self.used[decision] for decision in kept]

    def warn_of_stale(self, problems: Problems) -> None:
        for decision in self.current:
            if not decision.carried_over and decision not in self.used:
                about = [part for part in (decision.name, decision.id, decision.event) if part]
                problems.warn(
                    "stale-decision", decision.where, decision=phrase(f"decision.{decision.kind}"), about=about
                )

    def kept_id(self, player_id: str) -> str:
        """The ID that stays, of several that are one person's."""
        seen = set()
        while player_id in self.aliases and player_id not in seen:
            seen.add(player_id)
            player_id = self.aliases[player_id].value
        return player_id

    def kept_ids(self, ids: Array) -> tuple[Array, Array]:
        """The IDs that stay, and which were replaced."""
        if not self.aliases:
            return ids, np.zeros(len(ids), bool)
        kept, replaced = ids.copy(), np.fromiter(map(self.aliases.__contains__, ids), bool, len(ids))
        for row in np.flatnonzero(replaced).tolist():
            self.use(self.aliases[ids[row]])
            kept[row] = self.kept_id(ids[row])
        return kept, replaced
