"""Which of the officer's decisions apply to what, and which were used."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from processor.language import text
from processor.names import name_key, squeezed
from processor.problems import Problems
from processor.records import Decision, Event

IDENTITY = ("is", "new-player", "guest")


def names_file(decision: Decision, file: str) -> bool:
    path = PurePosixPath(file)
    return decision.event.replace("\\", "/").casefold() in (name.casefold() for name in (file, path.name, path.stem))


def names_event(decision: Decision, event: Event) -> bool:
    """By its name or its file's. A decision that names no event is about them all."""
    return (
        not decision.event or squeezed(decision.event) == squeezed(event.name) or names_file(decision, event.where.file)
    )


def _subject(decision: Decision) -> tuple[object, ...]:
    """Two decisions with one subject cannot both hold."""
    if decision.kind in IDENTITY:
        return "who", name_key(decision.name) or decision.id, squeezed(decision.event), decision.number
    who = decision.id or name_key(decision.name)
    return decision.kind, who, squeezed(decision.event), decision.round, decision.opponent, decision.type


@dataclass
class Decisions:
    current: list[Decision]
    used: dict[Decision, Decision] = field(default_factory=dict)  # as given, and as it is to be carried over

    @classmethod
    def of(cls, carried: list[Decision], new: list[Decision], problems: Problems) -> "Decisions":
        by_subject = {_subject(decision): decision for decision in carried}
        for decision in new:
            other = by_subject.get(_subject(decision), decision)
            if not other.period and (other.kind, other.id, other.value) != (decision.kind, decision.id, decision.value):
                problems.error("decisions-conflict", decision.where, other=other.where.place)
            by_subject[_subject(decision)] = decision
        return cls(list(by_subject.values()))

    def having(self, *kinds: str) -> Iterator[Decision]:
        return (decision for decision in self.current if decision.kind in kinds)

    def use(self, decision: Decision, lasting: Decision | None = None) -> None:
        self.used[decision] = lasting or self.used.get(decision, decision)

    def lasting(self) -> list[Decision]:
        kept = (d for d in self.having(*IDENTITY, "same-person") if d.period or d in self.used)
        return [decision if decision.period else self.used[decision] for decision in kept]

    def warn_of_stale(self, problems: Problems) -> None:
        for decision in self.current:
            if not decision.period and decision not in self.used:
                about = [part for part in (decision.name, decision.id, decision.event) if part]
                problems.warn("stale-decision", decision.where, decision=text(f"decision.{decision.kind}"), about=about)

    def aliases(self) -> dict[str, Decision]:
        return {decision.id: decision for decision in self.having("same-person")}

    def kept_id(self, player_id: str) -> str:
        """The ID that stays, of several that are one person's."""
        aliases, seen = self.aliases(), set()
        while player_id in aliases and player_id not in seen:
            seen.add(player_id)
            player_id = aliases[player_id].value
        return player_id
