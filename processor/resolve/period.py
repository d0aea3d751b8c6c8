"""Works out which month's list is being made, and checks that the lists and events suit it."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date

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
    """Returns the period that the options or lists give, or None if only the events can tell."""
    if options.period:
        return options.period
    months = [part.month for supplied_list in lists for part in supplied_list.parts if part.month]
    return max(months).next if months else None


def month_of_list(supplied_list: SuppliedList, period: Month) -> Month:
    """Returns a list's latest month. A list that states none is taken to be the previous one."""
    return max(part.month or period.previous for part in supplied_list.parts)


def resolve_period(
    inputs: Inputs, events: list[Event], options: Options, problems: Problems
) -> Month:
    """Returns the period, and reports any list or event that does not lead up to it."""
    period = stated_period(inputs.lists, options) or _period_after_events(events)
    _check_list_months(inputs, period, options, problems)
    if not options.period:
        _check_no_later_games(inputs, events, period, problems)
    return period


def _period_after_events(events: list[Event]) -> Month:
    end_dates = [event.end for event in events if event.end and not event.is_left_out]
    return Month.from_date(max(end_dates)).next if end_dates else Month.after_today()


def _check_list_months(inputs: Inputs, period: Month, options: Options, problems: Problems) -> None:
    """Checks that the latest list, and the latest report, are those of the previous month."""
    previous = period.previous
    months_and_files = [
        (month_of_list(supplied_list, period), supplied_list.file) for supplied_list in inputs.lists
    ]
    for month, file in months_and_files:
        if month >= period:
            problems.error(
                "list-too-new", Location(file), month=month, period=period, previous=previous
            )
    latest_month, latest_file = max(months_and_files, default=(period, ""))
    carry_over = inputs.latest_carry_over
    if latest_month < previous and not options.allow_gap:
        problems.error(
            "list-gap", Location(latest_file), month=latest_month, period=period, previous=previous
        )
    elif carry_over and carry_over.period < previous:
        problems.warn("report-older", month=carry_over.period, period=period, previous=previous)


def _check_no_later_games(
    inputs: Inputs, events: list[Event], period: Month, problems: Problems
) -> None:
    """Reports folders and events that are later than the period.

    If an old report is given with newer games, we would remake a list that is already published.
    """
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
            problems.error(
                "event-after-list",
                # The error is the run's, so --skip-invalid must not leave the event out.
                replace(event.location, events=()),
                name=event.name,
                start=event.start,
                period=period,
                wanted=Month.from_date(event.start),
            )


def is_a_year_old(last_day: date, period: Month) -> bool:
    return period - Month.from_date(last_day) >= setting("plausible", "mistyped_year_months")


def check_events_in_period(events: list[Event], context: MonthContext) -> None:
    """Checks the events' dates against the month of a federation's folder that they lie in.

    The subfolder's name sets the period, so only the events' dates can show that it is misnamed.
    """
    period = context.period
    dated_events = [event for event in events if event.start and not event.is_left_out]
    late_events = [
        event for event in dated_events if event.effective_start(period) >= period.first_day
    ]
    for event in late_events:
        if not event.decisions.belongs_here:
            _report_late_event(event, context)
    if dated_events and not any(event.decisions.belongs_here for event in dated_events):
        _check_not_all_old(dated_events, context)


def _last_day(event: Event, period: Month) -> date:
    return event.end or event.effective_start(period)


def _report_late_event(event: Event, context: MonthContext) -> None:
    period = context.period
    right_period = Month.from_date(_last_day(event, period)).next
    move = Remedy(RemedyKind.MOVE, f"{period}/{event.address}", right_period, key=event.address)
    choices = (DecisionKind.START_DATE, DecisionKind.RATE_HERE, DecisionKind.LEAVE_OUT_EVENT)
    context.error_if_unpublished(
        "played-after-list",
        event.location,
        Question(choices, event=event.unique_name),
        move,
        name=event.name,
        start=event.start,
        period=period,
        wanted=right_period,
    )


def _check_not_all_old(dated_events: list[Event], context: MonthContext) -> None:
    """Reports a month in which even the latest event is a year old."""
    period = context.period
    latest_event = max(dated_events, key=lambda event: _last_day(event, period))
    last_day = _last_day(latest_event, period)
    if not is_a_year_old(last_day, period):
        return
    right_period = Month.from_date(last_day).next
    remedies = []
    if context.options.state is MonthState.OPEN:
        remedies.append(Remedy(RemedyKind.MOVE, str(period), right_period))
    context.error_if_unpublished(
        "events-a-year-old",
        latest_event.location,
        Question((DecisionKind.RATE_HERE,), event=latest_event.unique_name),
        *remedies,
        period=period,
        end=last_day,
        wanted=right_period,
    )


def start_lists_unasked(
    events: list[Event], listed_types: Collection[str], context: MonthContext
) -> MonthContext:
    """Lets a federation that began from zero start the list of a type at its first event.

    It can have no such list anywhere else, so there is nothing to ask.
    """
    if not context.options.is_from_zero:
        return context
    played_types = {event.type for event in events if not event.is_left_out}
    new_types = played_types.intersection(RATING_TYPES) - {*listed_types, *context.new_list_types}
    return replace(context, unasked_list_types=tuple(sorted(new_types, key=RATING_TYPES.index)))


def check_lists_exist(
    events: list[Event],
    listed_types: Collection[str],
    untyped_files: list[str],
    carry_over: CarryOver | None,
    context: MonthContext,
) -> None:
    """Checks that there is a list of every rating type that the events need.

    `untyped_files` are the lists that were only assumed to be standard.
    """
    played_types = set()
    for rating_type in RATING_TYPES:
        events_of_type = [
            event for event in events if event.type == rating_type and not event.is_left_out
        ]
        if not events_of_type:
            continue
        played_types.add(rating_type)
        if rating_type not in listed_types and rating_type not in context.new_list_types:
            _report_missing_list(rating_type, events_of_type, untyped_files, context.problems)

    has_rapid_or_blitz = bool(played_types - {STANDARD})
    if has_rapid_or_blitz and STANDARD not in listed_types:
        if carry_over:
            context.problems.note("no-standard-list")
        else:
            context.problems.warn("no-standard-list")


def _report_missing_list(
    rating_type: str, events: list[Event], untyped_files: list[str], problems: Problems
) -> None:
    location = events[0].location.with_events(*(event.number for event in events))
    names = [event.name for event in events]
    details = {"type": type_phrase(rating_type), "code": rating_type, "names": names}
    if untyped_files:
        problems.error("list-type-unknown", location, file=untyped_files[0], **details)
    else:
        choices = (DecisionKind.START_FROM_FILES, DecisionKind.START_LIST)
        problems.error("no-list-of-type", location, Question(choices, type=rating_type), **details)
