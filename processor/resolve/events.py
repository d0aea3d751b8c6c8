"""Settles each event's dates and rating type."""

from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import numpy as np

from processor.model.arrays import take_or_default
from processor.model.clocks import Clocks
from processor.model.codes import STANDARD
from processor.model.decisions import DecisionKind, Question, Suggestion
from processor.model.inputs import Entries, WrittenDate, WrittenGames
from processor.model.locations import Location
from processor.model.months import Month, day_number
from processor.model.problems import Problems
from processor.model.resolved import DatedGames, Event
from processor.resolve.dates import DateOrder, game_dates_by_event
from processor.resolve.event_decisions import DecidedEvent
from processor.resources import setting
from processor.rules.editions import Rules
from processor.text.time_controls import parse_time_control
from processor.text.vocabulary import Vocabulary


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


@dataclass(frozen=True)
class TypeResolver:
    """Settles each event's rating type.

    It goes by the file's own word, then the time control, then the folder, and then `--type`.
    """

    default_type: str | None
    has_lists: bool
    rules: Rules
    vocabulary: Vocabulary

    def resolve_types(
        self, events: list[DecidedEvent], spans: list[DateSpan], problems: Problems
    ) -> list[Event]:
        resolved_events = []
        first_assumption_by_file: dict[str, Location] = {}
        for event, span in zip(events, spans, strict=True):
            written_event = event.written_event
            clocks = self._read_clocks(event, problems)
            indicated_type = self._indicated_type(event, span, clocks)
            rating_type = indicated_type
            if not indicated_type and not event.decisions.left_out_reason:
                if self.has_lists and not written_event.origin.is_hand_compiled:
                    self._ask_for_type(event, problems)
                else:
                    rating_type = STANDARD
                    first_assumption_by_file.setdefault(written_event.location.file, event.location)
            resolved_events.append(
                Event(
                    number=event.number,
                    name=written_event.name,
                    has_name=written_event.has_name,
                    origin=written_event.origin,
                    type=rating_type,
                    is_type_assumed=not indicated_type,
                    start=span.start,
                    end=span.end,
                    is_end_stated=written_event.end is not None,
                    time_control=written_event.time_control,
                    clocks=clocks,
                    references=written_event.references,
                    decisions=event.decisions,
                    address=event.address,
                    unique_name=event.unique_name,
                )
            )
        for location in first_assumption_by_file.values():
            problems.warn("type-assumed", location)
        return resolved_events

    def _read_clocks(self, event: DecidedEvent, problems: Problems) -> Clocks | None:
        """Parses the event's time control, and warns if it cannot be understood."""
        written_event = event.written_event
        text = written_event.time_control
        clocks = parse_time_control(text, self.vocabulary, written_event.is_time_in_seconds)
        if clocks or not text or event.decisions.is_time_control_approved:
            return clocks
        # A bare word such as "Blitz" gives no clocks, but is no mistake.
        if not self.vocabulary.rating_type(text):
            problems.warn(
                "time-control-unread", event.location, name=written_event.name, value=text
            )
        return clocks

    def _indicated_type(self, event: DecidedEvent, span: DateSpan, clocks: Clocks | None) -> str:
        """Returns the event's rating type, or "" if nothing indicates one."""
        written_event = event.written_event
        if written_event.type:
            return written_event.type
        limits = self.rules.edition_on(STANDARD, span.start or date.max).time_control
        type_by_clocks = limits.type_for(clocks.seconds_for(limits.moves)) if clocks else ""
        return type_by_clocks or written_event.folder_rating_type or self.default_type or ""

    def _ask_for_type(self, event: DecidedEvent, problems: Problems) -> None:
        name = event.written_event.name
        likeliest_type = self.vocabulary.find_rating_type(name) or STANDARD
        question = Question(
            (DecisionKind.TYPE,),
            event=event.unique_name,
            suggestion=Suggestion(DecisionKind.TYPE, value=likeliest_type),
        )
        problems.error("type-unknown", event.location, question, name=name)
