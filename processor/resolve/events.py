"""Settles each event's dates."""

from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import numpy as np

from processor.model.arrays import take_or_default
from processor.model.codes import STANDARD
from processor.model.decisions import DecisionKind, Question
from processor.model.inputs import Entries, WrittenDate, WrittenGames
from processor.model.months import Month, day_number
from processor.model.problems import Problems
from processor.model.resolved import DatedGames, Event
from processor.resolve.dates import DateOrder, game_dates_by_event
from processor.resolve.event_decisions import DecidedEvent
from processor.resources import setting
from processor.rules.editions import Rules


@dataclass(frozen=True)
class Schedule:
    """The events once their dates and types are settled, but before their players are."""

    events: list[Event]
    entries: Entries
    games: DatedGames


@dataclass(frozen=True)
class DateSpan:
    start: date | None
    end: date | None


class _UnreadableDate(NamedTuple):
    written_date: WrittenDate
    is_needed: bool  # The event cannot be rated without it.


def resolve_dates(
    events: list[DecidedEvent],
    games: WrittenGames,
    order_by_file: dict[str, DateOrder],
    rules: Rules,
    problems: Problems,
) -> tuple[DatedGames, list[DateSpan]]:
    """Returns the games with their days, and each event's start and end.

    An event that states no start or end takes it from its games.
    """

    def read(written_date: WrittenDate | None) -> date | None:
        if written_date is None:
            return None
        order = order_by_file.get(written_date.location.file, DateOrder())
        day = order.read_date(written_date)
        return day if day and day.year >= setting("plausible", "earliest_event_year") else None

    day_numbers = np.array([day_number(read(day)) for day in games.dates], np.int32)
    dated_games = replace(
        DatedGames.from_table(games.pairings),
        date=take_or_default(day_numbers, games.pairings.written_date, 0),
    )
    dates_by_event = game_dates_by_event(games)
    spans = []
    for event in events:
        written_event = event.written_event
        game_dates = dates_by_event[event.number]
        game_days = sorted(day for day in map(read, game_dates) if day)
        span = _complete_span(read(written_event.start), read(written_event.end), game_days)
        month = None if written_event.start else written_event.start_month
        if month and not (span.start and Month.from_date(span.start) <= month):
            # The month is enough to choose the list in force.
            span = _complete_span(month.first_day, span.end, game_days)
            problems.note(
                "date-without-day", event.location, name=written_event.name, start=span.start
            )
        spans.append(span)
        if event.decisions.left_out_reason:
            continue

        rating_type = written_event.type or STANDARD
        needs_game_dates = not written_event.start or _is_long_event(span, rating_type, rules)
        unreadable_dates = [
            _UnreadableDate(day, is_needed=True)
            for day in (written_event.start, written_event.end)
            if day and not read(day)
        ]
        unreadable_dates += [
            _UnreadableDate(day, is_needed=needs_game_dates) for day in game_dates if not read(day)
        ]
        if unreadable_dates:
            _report_unreadable_dates(event, unreadable_dates, problems)
        else:
            _check_span(event, span, game_days, problems)
    return dated_games, spans


def _complete_span(start: date | None, end: date | None, game_days: list[date]) -> DateSpan:
    """Fills in a missing start or end from the days of the games. Failing those, it lasts a day."""
    start = start or min(game_days, default=None)
    if start and not end:
        end = max([*game_days, start])
    return DateSpan(start, end)


def _is_long_event(span: DateSpan, rating_type: str, rules: Rules) -> bool:
    """Says whether an event may last so long that its games' own dates matter."""
    if not (span.start and span.end):
        return span.end is not None
    calendar = rules.edition_for_list(rating_type, Month.from_date(span.start)).calendar
    length_in_days = (span.end - span.start).days + 1
    return length_in_days > calendar.long_event_days


def _report_unreadable_dates(
    event: DecidedEvent, dates: list[_UnreadableDate], problems: Problems
) -> None:
    """Reports each distinct text once, at the place where it first stands."""
    written_event = event.written_event
    first_by_text = {day.written_date.text: day for day in reversed(dates)}
    for written_date, is_needed in first_by_text.values():
        location = written_date.location.with_events(event.number)
        if is_needed:
            is_end = written_date is written_event.end and written_date is not written_event.start
            choice = DecisionKind.END_DATE if is_end else DecisionKind.START_DATE
            question = Question((choice,), event=event.unique_name)
            problems.error("bad-date", location, question, value=written_date.text)
        else:
            location = replace(location, game=written_date.location.game)
            problems.note("date-passed-over", location, value=written_date.text)


def _check_span(
    event: DecidedEvent, span: DateSpan, game_days: list[date], problems: Problems
) -> None:
    """Checks that an event starts before it ends, and that its sorted game days lie between."""
    name = event.written_event.name
    start = span.start
    end = span.end
    if not (start and end):
        return
    if start > end:
        question = Question((DecisionKind.END_DATE,), event=event.unique_name)
        problems.error(
            "ends-before-start", event.location, question, name=name, start=start, end=end
        )
    elif game_days and (game_days[0] < start or game_days[-1] > end):
        problems.warn("game-outside-event", event.location, name=name, start=start, end=end)
