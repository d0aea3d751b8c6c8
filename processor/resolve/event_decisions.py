"""Applies the officer's decisions about whole events."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from datetime import date
from pathlib import PurePosixPath

from processor.model.decisions import NO_TIME_CONTROL, REPEAT_DECISIONS, Decision, DecisionKind
from processor.model.inputs import WrittenDate, WrittenEvent
from processor.model.locations import Location
from processor.model.resolved import EventDecisions, LeftOutReason
from processor.resolve.answers.targets import applies_to_event_named, event_addresses
from processor.resolve.decisions import Decisions
from processor.text.names.folding import fold_alphanumeric


@dataclass(frozen=True)
class DecidedEvent:
    number: int
    written_event: WrittenEvent  # with the officer's corrections
    decisions: EventDecisions
    address: str
    unique_name: str

    @property
    def location(self) -> Location:
        return self.written_event.location.with_events(self.number)


def apply_event_decisions(
    events: list[WrittenEvent], decisions: Decisions, skipped: Collection[int], in_folder: bool
) -> list[DecidedEvent]:
    """In a folder more files may yet come, so a question names its event by address."""
    of_events = list(decisions.of_kind(*_CORRECTIONS, *_RULINGS))
    ruled = []
    for number, (event, (address, handle)) in enumerate(
        zip(events, _addresses(events), strict=True)
    ):
        rulings = EventDecisions()
        for decision in of_events:
            if applies_to_event_named(decision, event.name, event.origin, address):
                decisions.mark_used(decision)
                if decision.kind in _CORRECTIONS:
                    event = _corrected(event, decision)
                else:
                    rulings = _RULINGS[decision.kind](rulings, decision)
        if number in skipped:
            rulings = replace(rulings, left_out_reason=LeftOutReason.FOR_ERRORS)
        ruled.append(
            DecidedEvent(number, event, rulings, address, address if in_folder else handle)
        )
    return ruled


def _addresses(events: list[WrittenEvent]) -> Iterator[tuple[str, str]]:
    """Gives each event's address, and its name if nothing else has that, or else its address again."""
    names = Counter(fold_alphanumeric(event.name) for event in events)
    stems = {
        fold_alphanumeric(PurePosixPath(event.location.file).stem): event.location.file
        for event in events
    }
    for event, address in zip(events, event_addresses(events), strict=True):
        name = fold_alphanumeric(event.name)
        is_alone = name and names[name] == 1 and stems.get(name, address) == address
        yield address, event.name if is_alone else address


def _as_repeat(rulings: EventDecisions, decision: Decision) -> EventDecisions:
    if decision.repeat_target:
        return replace(
            rulings,
            repeat_kinds_by_target=(
                *rulings.repeat_kinds_by_target,
                (decision.repeat_target, decision.kind),
            ),
        )
    return replace(rulings, repeat_kind=decision.kind)


_CORRECTIONS = (DecisionKind.TYPE, DecisionKind.START, DecisionKind.END, DecisionKind.TIME_CONTROL)
_RULINGS: dict[DecisionKind, Callable[[EventDecisions, Decision], EventDecisions]] = {
    DecisionKind.MATCH: lambda own, _: replace(own, is_match=True),
    DecisionKind.NOT_A_MATCH: lambda own, _: replace(own, is_match=False),
    DecisionKind.APPROVE_TIME_CONTROL: lambda own, _: replace(own, is_time_control_approved=True),
    **dict.fromkeys(REPEAT_DECISIONS, _as_repeat),
    DecisionKind.RATE_HERE: lambda rulings, _: replace(rulings, belongs_here=True),
    DecisionKind.LEAVE_OUT_EVENT: lambda own, decision: replace(
        own, left_out_reason=LeftOutReason.BY_DECISION, reason=decision.reason
    ),
}


def _corrected(event: WrittenEvent, decision: Decision) -> WrittenEvent:
    if decision.kind is DecisionKind.TYPE:
        return replace(event, type=decision.value)
    if decision.kind is DecisionKind.TIME_CONTROL:
        time_control = "" if decision.value == NO_TIME_CONTROL else decision.value
        return replace(event, time_control=time_control, is_time_in_seconds=False)
    day = WrittenDate(decision.value, {"": date.fromisoformat(decision.value)}, decision.location)
    if decision.kind is DecisionKind.END:
        return replace(event, end=day)
    # A single date in the file stood for both the start and the end.
    return replace(event, start=day, end=None if event.end is event.start else event.end)
