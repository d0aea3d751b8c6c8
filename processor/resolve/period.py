"""Which list is being made, and whether the lists supplied lead up to it."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date
from pathlib import PurePosixPath

from processor.model.codes import RATING_TYPES, STANDARD
from processor.model.decisions import DecisionKind, Question
from processor.model.inputs import CarryOver, Inputs, SuppliedList
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.options import MonthState, Options
from processor.model.phrase import type_phrase
from processor.model.problems import Problems, Remedy, RemedyKind
from processor.model.resolved import Event
from processor.resolve.context import MonthContext
from processor.resources import setting


def stated_period(lists: list[SuppliedList], options: Options) -> Month | None:
    """None if only the events can tell."""
    latest = max(
        (part.month for supplied in lists for part in supplied.parts if part.month), default=None
    )
    return options.period or (latest.next if latest else None)


def month_of_list(supplied: SuppliedList, period: Month) -> Month:
    """A list that does not say is the previous one."""
    return max(part.month or period.previous for part in supplied.parts)


def resolve_period(
    inputs: Inputs, events: list[Event], options: Options, problems: Problems
) -> Month:
    last_end = max(
        (event.end for event in events if event.end and not event.is_left_out), default=None
    )
    period = stated_period(inputs.lists, options) or (
        Month.from_date(last_end).next if last_end else Month.after_today()
    )
    months = [(month_of_list(supplied, period), supplied.file) for supplied in inputs.lists]
    for month, file in months:
        if month >= period:
            problems.error(
                "list-too-new", Location(file), month=month, period=period, previous=period.previous
            )
    latest, file = max(months, default=(period, ""))
    if latest < period.previous and not options.allow_gap:
        problems.error(
            "list-gap", Location(file), month=latest, period=period, previous=period.previous
        )
    elif inputs.latest_carry_over and inputs.latest_carry_over.period < period.previous:
        problems.warn(
            "report-older",
            month=inputs.latest_carry_over.period,
            period=period,
            previous=period.previous,
        )
    if not options.period:
        _check_not_later(inputs, events, period, problems)
    return period


def _check_not_later(
    inputs: Inputs, events: list[Event], period: Month, problems: Problems
) -> None:
    """Given an old report, a later month's games would make a list that has been published already."""
    for folder, month in inputs.folder_months.items():
        if month > period:
            problems.error(
                "folder-after-list",
                Location(folder),
                month=month,
                period=period,
                previous=month.previous,
            )
            return
    for event in events:
        if event.start and event.start >= period.first_day and not event.is_left_out:
            details = {
                "start": event.start,
                "period": period,
                "wanted": Month.from_date(event.start),
            }
            problems.error(
                "event-after-list", replace(event.location, events=()), name=event.name, **details
            )


def is_a_year_old(last_day: date, period: Month) -> bool:
    return period - Month.from_date(last_day) >= setting("plausible", "stale_months")


def check_events_in_period(events: list[Event], context: MonthContext) -> None:
    """In a folder the month's name says which list is made, so a slip in it shows only in the dates."""
    period = context.period
    dated = [event for event in events if event.start and not event.is_left_out]
    late = [event for event in dated if event.effective_start(period) >= period.first_day]
    for event in [event for event in late if not event.decisions.belongs_here]:
        file = event.location.file
        wanted = Month.from_date(event.end or event.effective_start(period)).next
        is_packed = any(parent.suffix for parent in PurePosixPath(file).parents)
        is_all_late = all(other in late for other in events if other.location.file == file)
        can_move = is_all_late and not is_packed and not event.origin.joined_files
        remedies = [Remedy(RemedyKind.MOVE, f"{period}/{file}", wanted)] if can_move else []
        ask = Question(
            (DecisionKind.START, DecisionKind.RATE_HERE, DecisionKind.LEAVE_OUT_EVENT),
            event=event.unique_name,
        )
        details = {"name": event.name, "start": event.start, "period": period, "wanted": wanted}
        context.error_if_open("played-after-list", event.location, ask, *remedies, **details)

    if not dated or any(event.decisions.belongs_here for event in dated):
        return
    latest = max(dated, key=lambda event: event.end or event.effective_start(period))
    last_day = latest.end or latest.effective_start(period)
    if is_a_year_old(last_day, period):
        wanted = Month.from_date(last_day).next
        ask = Question((DecisionKind.RATE_HERE,), event=latest.unique_name)
        is_open = context.options.state is MonthState.OPEN
        remedies = [Remedy(RemedyKind.MOVE, str(period), wanted)] if is_open else []
        details = {"period": period, "end": last_day, "wanted": wanted}
        context.error_if_open("events-a-year-old", latest.location, ask, *remedies, **details)


def check_lists_exist(
    events: list[Event],
    listed: Collection[str],
    untyped: list[str],
    report: CarryOver | None,
    context: MonthContext,
) -> None:
    """`untyped` are the lists that were only taken to be standard."""
    played = {
        kind: [event for event in events if event.type == kind and not event.is_left_out]
        for kind in RATING_TYPES
    }
    for kind, own in played.items():
        if own and kind not in listed and kind not in context.new_list_types:
            where = own[0].location.with_events(*(event.number for event in own))
            names = [event.name for event in own]
            details = {"type": type_phrase(kind), "code": kind, "names": names}
            if untyped:
                context.problems.error("list-type-unknown", where, file=untyped[0], **details)
            else:
                ask = Question((DecisionKind.START_FROM_FILES, DecisionKind.START_LIST), type=kind)
                context.problems.error("no-list-of-type", where, ask, **details)
    if STANDARD not in listed and any(own for kind, own in played.items() if kind != STANDARD):
        if report:
            context.problems.note("no-standard-list")
        else:
            context.problems.warn("no-standard-list")
