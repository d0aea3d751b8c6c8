"""Applies the officer's decisions about whole events."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from datetime import date

from processor.model.decisions import Answer, Decision
from processor.model.inputs import WrittenDate, WrittenEvent
from processor.model.places import Where
from processor.model.resolved import LeftOut, Rulings
from processor.resolve.decisions import Decisions, names_event


@dataclass(frozen=True)
class RuledEvent:
    number: int
    written: WrittenEvent  # with the officer's corrections
    rulings: Rulings

    @property
    def where(self) -> Where:
        return self.written.where.within(self.number)


def apply_rulings(events: list[WrittenEvent], decisions: Decisions, skipped: Collection[int]) -> list[RuledEvent]:
    of_events = list(decisions.having(*_CORRECTIONS, *_RULINGS))
    ruled = []
    for number, event in enumerate(events):
        rulings = Rulings()
        for decision in of_events:
            if names_event(decision, event):
                decisions.use(decision)
                if decision.kind in _CORRECTIONS:
                    event = _corrected(event, decision)
                else:
                    rulings = _RULINGS[decision.kind](rulings, decision)
        if number in skipped:
            rulings = replace(rulings, left_out=LeftOut.FOR_ERRORS)
        ruled.append(RuledEvent(number, event, rulings))
    return ruled


_CORRECTIONS = (Answer.TYPE, Answer.START, Answer.END, Answer.TIME_CONTROL)
_RULINGS: dict[Answer, Callable[[Rulings, Decision], Rulings]] = {
    Answer.MATCH: lambda own, _: replace(own, match=True),
    Answer.APPROVE_TIME_CONTROL: lambda own, _: replace(own, approved=True),
    Answer.SEPARATE_EVENT: lambda own, _: replace(own, separate=True),
    Answer.LEAVE_OUT_EVENT: lambda own, decision: replace(own, left_out=LeftOut.BY_DECISION, reason=decision.reason),
}


def _corrected(event: WrittenEvent, decision: Decision) -> WrittenEvent:
    if decision.kind is Answer.TYPE:
        return replace(event, type=decision.value)
    if decision.kind is Answer.TIME_CONTROL:
        return replace(event, time_control=decision.value, in_seconds=False)
    day = WrittenDate(decision.value, {"": date.fromisoformat(decision.value)}, decision.where)
    if decision.kind is Answer.END:
        return replace(event, end=day)
    # A single date in the file stood for both the start and the end.
    return replace(event, start=day, end=None if event.end is event.start else event.end)
