"""Which list is being made, and whether the lists supplied lead up to it."""

from collections.abc import Collection
from dataclasses import replace

from processor.model.codes import STANDARD, TYPES
from processor.model.decisions import Answer, Question
from processor.model.inputs import Carried, Inputs, SuppliedList
from processor.model.months import Month
from processor.model.options import Options
from processor.model.phrase import type_phrase
from processor.model.places import Where
from processor.model.problems import Problems
from processor.model.resolved import Event
from processor.resolve.context import MonthContext


def stated_period(lists: list[SuppliedList], options: Options) -> Month | None:
    """None if only the events can tell."""
    latest = max((part.month for supplied in lists for part in supplied.parts if part.month), default=None)
    return options.period or (latest.next if latest else None)


def month_of_list(supplied: SuppliedList, period: Month) -> Month:
    """A list that does not say is the previous one."""
    return max(part.month or period.previous for part in supplied.parts)


def settle_period(inputs: Inputs, events: list[Event], options: Options, problems: Problems) -> Month:
    last_end = max((event.end for event in events if event.end and not event.left_out), default=None)
    period = stated_period(inputs.lists, options) or (Month.of(last_end).next if last_end else Month.coming())
    months = [(month_of_list(supplied, period), supplied.file) for supplied in inputs.lists]
    for month, file in months:
        if month >= period:
            problems.error("list-too-new", Where(file), month=month, period=period, previous=period.previous)
    latest, file = max(months, default=(period, ""))
    if latest < period.previous and not options.allow_gap:
        problems.error("list-gap", Where(file), month=latest, period=period, previous=period.previous)
    elif inputs.report and inputs.report.period < period.previous:
        problems.warn("report-older", month=inputs.report.period, period=period, previous=period.previous)
    if not options.period:
        _check_not_later(inputs, events, period, problems)
    return period


def _check_not_later(inputs: Inputs, events: list[Event], period: Month, problems: Problems) -> None:
    """Given an old report, a later month's games would make a list that has been published already."""
    for folder, month in inputs.folders.items():
        if month > period:
            problems.error("folder-after-list", Where(folder), month=month, period=period, previous=month.previous)
            return
    for event in events:
        if event.start and event.start >= period.first_day and not event.left_out:
            details = {"start": event.start, "period": period, "wanted": Month.of(event.start)}
            problems.error("event-after-list", replace(event.where, events=()), name=event.name, **details)


def check_lists_exist(
    events: list[Event], listed: Collection[str], untyped: list[str], report: Carried | None, context: MonthContext
) -> None:
    """`untyped` are the lists that were only taken to be standard."""
    played = {kind: [event for event in events if event.type == kind and not event.left_out] for kind in TYPES}
    for kind, own in played.items():
        if own and kind not in listed and kind not in context.started:
            where = own[0].where.within(*(event.number for event in own))
            names = [event.name for event in own]
            details = {"type": type_phrase(kind), "code": kind, "names": names}
            if untyped:
                context.problems.error("list-type-unknown", where, file=untyped[0], **details)
            else:
                ask = Question((Answer.START_FROM_FILES, Answer.START_LIST), type=kind)
                context.problems.error("no-list-of-type", where, ask, **details)
    if STANDARD not in listed and any(own for kind, own in played.items() if kind != STANDARD):
        if report:
            context.problems.note("no-standard-list")
        else:
            context.problems.warn("no-standard-list")
