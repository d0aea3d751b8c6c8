"""Applies the officer's decisions about whole events."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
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

# These change what the file says of an event.
_CORRECTION_KINDS = (
    DecisionKind.TYPE,
    DecisionKind.START_DATE,
    DecisionKind.END_DATE,
    DecisionKind.TIME_CONTROL,
)
# These say how an event is to be treated, and are recorded in its `EventDecisions`.
_TREATMENT_KINDS = (
    DecisionKind.MATCH,
    DecisionKind.NOT_A_MATCH,
    DecisionKind.APPROVE_TIME_CONTROL,
    DecisionKind.RATE_HERE,
    DecisionKind.OTHER_LIST,
    DecisionKind.BY_MONTH,
    DecisionKind.DROP_NUMBERS,
    DecisionKind.PEOPLE,
    DecisionKind.LEAVE_OUT_EVENT,
    *REPEAT_DECISIONS,
)


@dataclass(frozen=True)
class DecidedEvent:
    """An event once the officer's decisions are applied, but before its dates and type are read."""

    number: int
    written_event: WrittenEvent  # This includes the officer's corrections.
    decisions: EventDecisions
    address: str
    unique_name: str

    @property
    def location(self) -> Location:
        return self.written_event.location.with_events(self.number)


def apply_event_decisions(
    events: list[WrittenEvent],
    decisions: Decisions,
    skipped_events: Collection[int],
    original_by_copy: Mapping[int, str],
    is_in_folder: bool,
) -> list[DecidedEvent]:
    """Returns the events with their decisions applied, and marks those decisions as used.

    `original_by_copy` has the events that are copies, each with the address of the one to rate.
    """
    event_decisions = list(decisions.of_kind(*_CORRECTION_KINDS, *_TREATMENT_KINDS))
    addresses = event_addresses(events)
    # In a folder more files may yet come, so a question names its event by address.
    unique_names = addresses if is_in_folder else list(_unique_names(events, addresses))
    decided_events = []
    for number, event in enumerate(events):
        address = addresses[number]
        treatment = EventDecisions()
        for decision in event_decisions:
            if not applies_to_event_named(decision, event.name, event.origin, address):
                continue
            decisions.mark_used(decision)
            if decision.kind in _CORRECTION_KINDS:
                event = _apply_correction(event, decision)
            else:
                treatment = _update_treatment(treatment, decision)
        if original := original_by_copy.get(number):
            treatment = replace(
                treatment, left_out_reason=LeftOutReason.BY_DECISION, reason=f"→ {original}"
            )
        if number in skipped_events:
            treatment = replace(treatment, left_out_reason=LeftOutReason.FOR_ERRORS)
        decided_events.append(DecidedEvent(number, event, treatment, address, unique_names[number]))
    return decided_events


def undecided_events(events: list[WrittenEvent]) -> list[DecidedEvent]:
    """Returns the events as their files have them, for a look at them outside any month."""
    return [
        DecidedEvent(number, event, EventDecisions(), address, unique_name=address)
        for number, (event, address) in enumerate(zip(events, event_addresses(events), strict=True))
    ]


def _unique_names(events: list[WrittenEvent], addresses: list[str]) -> Iterator[str]:
    """Yields each event's name if no other event or file has it, and otherwise its address."""
    name_counts = Counter(fold_alphanumeric(event.name) for event in events)
    files = (event.location.file for event in events)
    file_by_stem = {fold_alphanumeric(PurePosixPath(file).stem): file for file in files}
    for event, address in zip(events, addresses, strict=True):
        name = fold_alphanumeric(event.name)
        names_another_file = file_by_stem.get(name, address) != address
        is_unique = name and name_counts[name] == 1 and not names_another_file
        yield event.name if is_unique else address


def _update_treatment(treatment: EventDecisions, decision: Decision) -> EventDecisions:
    match decision.kind:
        case DecisionKind.MATCH:
            return replace(treatment, is_match=True)
        case DecisionKind.NOT_A_MATCH:
            return replace(treatment, is_match=False)
        case DecisionKind.APPROVE_TIME_CONTROL:
            return replace(treatment, is_time_control_approved=True)
        case DecisionKind.RATE_HERE | DecisionKind.BY_MONTH:
            return replace(treatment, belongs_here=True)
        case DecisionKind.OTHER_LIST:
            return replace(
                treatment, left_out_reason=LeftOutReason.OTHER_LIST, reason=decision.reason
            )
        case DecisionKind.DROP_NUMBERS:
            return replace(treatment, drops_numbers=True)
        case DecisionKind.PEOPLE:
            return replace(treatment, has_people=True)
        case DecisionKind.LEAVE_OUT_EVENT:
            return replace(
                treatment, left_out_reason=LeftOutReason.BY_DECISION, reason=decision.reason
            )
        case _:
            return _add_repeat_decision(treatment, decision)


def _add_repeat_decision(treatment: EventDecisions, decision: Decision) -> EventDecisions:
    if not decision.repeat_target:
        return replace(treatment, repeat_kind=decision.kind)
    kinds_by_target = (*treatment.repeat_kinds_by_target, (decision.repeat_target, decision.kind))
    return replace(treatment, repeat_kinds_by_target=kinds_by_target)


def _apply_correction(event: WrittenEvent, decision: Decision) -> WrittenEvent:
    if decision.kind is DecisionKind.TYPE:
        return replace(event, type=decision.value)
    if decision.kind is DecisionKind.TIME_CONTROL:
        time_control = "" if decision.value == NO_TIME_CONTROL else decision.value
        return replace(event, time_control=time_control, is_time_in_seconds=False)
    day = WrittenDate(decision.value, {"": date.fromisoformat(decision.value)}, decision.location)
    if decision.kind is DecisionKind.END_DATE:
        return replace(event, end=day)
    # A single date in the file stood for both the start and the end.
    had_single_date = event.end is event.start
    return replace(event, start=day, end=None if had_single_date else event.end)
