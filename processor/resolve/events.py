"""Each event's dates and type."""

from dataclasses import dataclass, replace
from datetime import date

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
    """The events with their dates and types settled, and their players not yet."""

    events: list[Event]
    entries: Entries
    games: DatedGames


@dataclass(frozen=True)
class DateSpan:
    start: date | None
    end: date | None


def resolve_dates(
    events: list[DecidedEvent],
    games: WrittenGames,
    readings: dict[str, DateOrder],
    rules: Rules,
    problems: Problems,
) -> tuple[DatedGames, list[DateSpan]]:
    """Gives games their days, and events their start and end; failing its own, an event has those of its games."""

    def day(written: WrittenDate | None) -> date | None:
        found = (
            readings.get(written.location.file, DateOrder()).read_date(written) if written else None
        )
        return (
            found if found and found.year >= setting("plausible", "earliest_event_year") else None
        )

    days = np.array([day_number(day(written)) for written in games.dates], np.int32)
    dated = replace(
        DatedGames.from_table(games.pairings),
        date=take_or_default(days, games.pairings.written_date, 0),
    )
    of_games, spans = game_dates_by_event(games), []
    for event in events:
        own = event.written_event
        played = sorted(filter(None, map(day, of_games[event.number])))
        start = day(own.start) or min(played, default=None)
        span = DateSpan(start, day(own.end) or max(filter(None, (*played, start)), default=None))
        spans.append(span)
        if event.decisions.left_out_reason:
            continue
        needed = not own.start or _is_long(span, own.type or STANDARD, rules)
        unread = [
            (written, True) for written in (own.start, own.end) if written and not day(written)
        ]
        unread += [(written, needed) for written in of_games[event.number] if not day(written)]
        if unread:
            _report_unread(event, unread, problems)
        else:
            _check_span(event, span, played, problems)
    return dated, spans


def _is_long(span: DateSpan, kind: str, rules: Rules) -> bool:
    """So that its games' own dates matter."""
    if not (span.start and span.end):
        return span.end is not None
    return (span.end - span.start).days + 1 > rules.edition_for_list(
        kind, Month.from_date(span.start)
    ).calendar.long_event_days


def _report_unread(
    event: DecidedEvent, unread: list[tuple[WrittenDate, bool]], problems: Problems
) -> None:
    first_of_each = {written.text: (written, needed) for written, needed in reversed(unread)}
    for written, needed in first_of_each.values():
        where = written.location.with_events(event.number)
        if needed:
            is_end = written is event.written_event.end and written is not event.written_event.start
            ask = Question(
                (DecisionKind.END if is_end else DecisionKind.START,), event=event.unique_name
            )
            problems.error("bad-date", where, ask, value=written.text)
        else:
            problems.note(
                "date-passed-over", replace(where, game=written.location.game), value=written.text
            )


def _check_span(
    event: DecidedEvent, span: DateSpan, played: list[date], problems: Problems
) -> None:
    name, start, end = event.written_event.name, span.start, span.end
    if not (start and end):
        return
    if start > end:
        ask = Question((DecisionKind.END,), event=event.unique_name)
        problems.error("ends-before-start", event.location, ask, name=name, start=start, end=end)
    elif played and (played[0] < start or played[-1] > end):
        problems.warn("game-outside-event", event.location, name=name, start=start, end=end)


@dataclass(frozen=True)
class TypeResolver:
    """Settles types: by the file's word, its time control, its folder, and --type."""

    default: str | None
    has_lists: bool
    rules: Rules
    vocabulary: Vocabulary

    def resolve_types(
        self, events: list[DecidedEvent], spans: list[DateSpan], problems: Problems
    ) -> list[Event]:
        settled = []
        assumed: dict[str, Location] = {}
        for event, span in zip(events, spans, strict=True):
            own = event.written_event
            kind, clocks = self._said(event, span, problems)
            is_said = bool(kind)
            if not kind and not event.decisions.left_out_reason:
                if self.has_lists and not own.origin.is_hand_compiled:
                    likeliest = Suggestion(
                        DecisionKind.TYPE,
                        value=self.vocabulary.find_rating_type(own.name) or STANDARD,
                    )
                    ask = Question(
                        (DecisionKind.TYPE,), event=event.unique_name, suggestion=likeliest
                    )
                    problems.error("type-unknown", event.location, ask, name=own.name)
                else:
                    kind = STANDARD
                    assumed.setdefault(own.location.file, event.location)
            settled.append(
                Event(
                    number=event.number,
                    name=own.name,
                    has_name=own.has_name,
                    origin=own.origin,
                    type=kind,
                    type_is_assumed=not is_said,
                    start=span.start,
                    end=span.end,
                    end_is_given=own.end is not None,
                    time_control=own.time_control,
                    clocks=clocks,
                    references=own.references,
                    decisions=event.decisions,
                    address=event.address,
                    unique_name=event.unique_name,
                )
            )
        for where in assumed.values():
            problems.warn("type-assumed", where)
        return settled

    def _said(
        self, event: DecidedEvent, span: DateSpan, problems: Problems
    ) -> tuple[str, Clocks | None]:
        own = event.written_event
        limits = self.rules.edition_on(own.type or STANDARD, span.start or date.max).time_control
        clocks = parse_time_control(own.time_control, self.vocabulary, own.is_time_in_seconds)
        if (
            own.time_control
            and not clocks
            and not (
                event.decisions.is_time_control_approved
                or self.vocabulary.rating_type(own.time_control)
            )
        ):
            problems.warn(
                "time-control-unread", event.location, name=own.name, value=own.time_control
            )
        by_time = limits.type_for(clocks.seconds_for(limits.moves)) if clocks else ""
        return own.type or by_time or own.folder_rating_type or self.default or "", clocks
