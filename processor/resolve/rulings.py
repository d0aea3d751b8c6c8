"""Applies the officer's decisions about whole events."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from datetime import date
from pathlib import PurePosixPath

from processor.model.decisions import IS_IT_A_REPEAT, Answer, Decision
from processor.model.inputs import WrittenDate, WrittenEvent
from processor.model.places import Where
from processor.model.resolved import LeftOut, Rulings
from processor.resolve.decisions import Decisions, means_event
from processor.text.names import squeezed


@dataclass(frozen=True)
class RuledEvent:
    number: int
    written: WrittenEvent  # with the officer's corrections
    rulings: Rulings
    address: str
    handle: str

    @property
    def where(self) -> Where:
        return self.written.where.within(self.number)


def apply_rulings(events: list[WrittenEvent], decisions: Decisions, skipped: Collection[int]) -> list[RuledEvent]:
    of_events = list(decisions.having(*_CORRECTIONS, *_RULINGS))
    ruled = []
    for number, (event, (address, handle)) in enumerate(zip(events, _addresses(events), strict=True)):
        rulings = Rulings()
        for decision in of_events:
            if means_event(decision, event.name, event.where.file, address):
                decisions.use(decision)
                if decision.kind in _CORRECTIONS:
                    event = _corrected(event, decision)
                else:
                    rulings = _RULINGS[decision.kind](rulings, decision)
        if number in skipped:
            rulings = replace(rulings, left_out=LeftOut.FOR_ERRORS)
        ruled.append(RuledEvent(number, event, rulings, address, handle))
    return ruled


def _addresses(events: list[WrittenEvent]) -> Iterator[tuple[str, str]]:
    """`league.xlsx`, or `league.xlsx #2` in a file of several; and the event's name instead, if nothing else has it."""
    in_file = Counter(event.where.file for event in events)
    names = Counter(squeezed(event.name) for event in events)
    stems = {squeezed(PurePosixPath(file).stem): file for file in in_file}
    so_far: Counter[str] = Counter()
    for event in events:
        file, name = event.where.file, squeezed(event.name)
        so_far[file] += 1
        address = file if in_file[file] == 1 else f"{file} #{so_far[file]}"
        is_alone = name and names[name] == 1 and stems.get(name, address) == address
        yield address, event.name if is_alone else address


_CORRECTIONS = (Answer.TYPE, Answer.START, Answer.END, Answer.TIME_CONTROL)
_RULINGS: dict[Answer, Callable[[Rulings, Decision], Rulings]] = {
    Answer.MATCH: lambda own, _: replace(own, match=True),
    Answer.NOT_A_MATCH: lambda own, _: replace(own, match=False),
    Answer.APPROVE_TIME_CONTROL: lambda own, _: replace(own, approved=True),
    **dict.fromkeys(IS_IT_A_REPEAT, lambda own, decision: replace(own, repeat=decision.kind)),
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
