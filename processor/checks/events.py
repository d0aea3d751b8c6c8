"""Each event's type, and what the officer has decided about it."""

from dataclasses import replace
from datetime import date

from processor.checks.decisions import Decisions, names_event
from processor.checks.time_controls import seconds_for
from processor.language import type_text
from processor.loaders.vocabulary import Vocabulary
from processor.options import Options
from processor.problems import Problems, Where
from processor.records import Decision, Event, WrittenDate
from processor.rules import TYPES, Rules, TimeControl

_FLAGS = {"match": "match", "approve-time-control": "approved", "separate-event": "separate"}
MINUTE = 60


def apply_decisions(events: list[Event], decisions: Decisions) -> list[Event]:
    events = list(events)
    for decision in decisions.having("type", "start", "end", "time-control", "leave-out-event", *_FLAGS):
        for number, event in enumerate(events):
            if names_event(decision, event):
                events[number] = _decided(event, decision)
                decisions.use(decision)
    return events


def _decided(event: Event, decision: Decision) -> Event:
    if decision.kind in ("start", "end"):
        day = WrittenDate(decision.value, {"": date.fromisoformat(decision.value)}, decision.where)
        # A single date in the file stood for both the start and the end.
        one_day = event.written_end is event.written_start
        if decision.kind == "start":
            return replace(event, written_start=day, written_end=None if one_day else event.written_end)
        return replace(event, written_end=day)
    if decision.kind == "type":
        return replace(event, type=decision.value)
    if decision.kind == "time-control":
        return replace(event, time_control=decision.value, in_seconds=False)
    if decision.kind == "leave-out-event":
        return replace(event, left_out="excluded", reason=decision.reason)
    return replace(event, **{_FLAGS[decision.kind]: True})  # type: ignore[arg-type]


def type_for(seconds: int, rules: TimeControl) -> str:
    """1.1, RB 1.1"""
    if seconds >= rules.standard_from * MINUTE:
        return "standard"
    return "rapid" if seconds > rules.rapid_over * MINUTE else "blitz"


def settle_types(
    events: list[Event], options: Options, has_lists: bool, rules: Rules, vocabulary: Vocabulary, problems: Problems
) -> list[Event]:
    """The file's word, its time control, its folder, --type. An event whose type stays open is an error."""
    settled = []
    assumed: dict[str, Where] = {}
    for number, event in enumerate(events):
        where = replace(event.where, events=(number,))
        time_rules = rules.on(
            event.type or "standard", date.fromordinal(event.start) if event.start else date.max
        ).time_control
        seconds = seconds_for(event.time_control, time_rules.moves, vocabulary, event.in_seconds) or 0
        kind = (
            event.type or (type_for(seconds, time_rules) if seconds else "") or event.folder_type or options.type or ""
        )
        if event.time_control and not seconds and not (event.approved or vocabulary.type(event.time_control)):
            problems.warn("time-control-unread", where, name=event.name, value=event.time_control)
        if not kind and not event.left_out:
            if has_lists and event.layout != "games":
                problems.error("type-unknown", where, {"decision": "type", "event": event.name}, name=event.name)
            else:
                kind = "standard"
                assumed.setdefault(event.where.file, where)
        settled.append(replace(event, type=kind, seconds=seconds))
    for where in assumed.values():
        problems.warn("type-assumed", where)
    return settled


def check_lists_exist(events: list[Event], listed: set[str], options: Options, problems: Problems) -> None:
    played = {kind: [n for n, e in enumerate(events) if e.type == kind and not e.left_out] for kind in TYPES}
    for kind, numbers in played.items():
        if numbers and kind not in listed and kind not in options.start_lists:
            where = replace(events[numbers[0]].where, events=tuple(numbers))
            problems.error(
                "no-list-of-type", where, type=type_text(kind), code=kind, names=[events[n].name for n in numbers]
            )
    if "standard" not in listed and (played["rapid"] or played["blitz"]):
        problems.warn("no-standard-list")
