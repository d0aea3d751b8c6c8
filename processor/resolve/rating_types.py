"""Settles each event's rating type, and asks where nothing shows it."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date
from itertools import compress

from processor.model.arrays import group_rows
from processor.model.clocks import Clocks
from processor.model.codes import STANDARD
from processor.model.decisions import DecisionKind, Question, Suggestion
from processor.model.inputs import Entries
from processor.model.locations import Location
from processor.model.options import MonthState, Options
from processor.model.problems import Problems
from processor.model.resolved import (
    DatedGames,
    Event,
    has_known_days,
    map_events,
    most_games_in_a_day,
)
from processor.resolve.event_decisions import DecidedEvent
from processor.resolve.events import DateSpan
from processor.resources import setting
from processor.rules.editions import Rules
from processor.text.time_controls import parse_time_control
from processor.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class TypeResolver:
    """Settles each event's rating type.

    It goes by the file's own word, then the time control, then the folder, and then `--type`.
    """

    options: Options
    has_lists: bool
    entries: Entries
    games: DatedGames
    rules: Rules
    vocabulary: Vocabulary

    def resolve_types(
        self, events: list[DecidedEvent], spans: list[DateSpan], problems: Problems
    ) -> list[Event]:
        resolved_events = [
            self.make_event(event, span, problems)
            for event, span in zip(events, spans, strict=True)
        ]
        proposals = {}
        first_assumption_by_file: dict[str, Location] = {}
        for number, likeliest_type in self.propose_types(resolved_events).items():
            event = resolved_events[number]
            if self._must_ask(event, likeliest_type):
                proposals[number] = likeliest_type
            else:
                resolved_events[number] = replace(event, type=STANDARD)
                first_assumption_by_file.setdefault(event.location.file, event.location)
        for location in first_assumption_by_file.values():
            problems.warn("type-assumed", location)
        _ask_for_types(resolved_events, proposals, problems)
        return resolved_events

    def make_event(self, event: DecidedEvent, span: DateSpan, problems: Problems) -> Event:
        """Returns the event, with a blank type if nothing indicates one."""
        written_event = event.written_event
        clocks = self._read_clocks(event, problems)
        indicated_type = self._indicated_type(event, span, clocks)
        return Event(
            number=event.number,
            name=written_event.name,
            has_name=written_event.has_name,
            origin=written_event.origin,
            type=indicated_type,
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

    def _must_ask(self, event: Event, likeliest_type: str) -> bool:
        """Says whether an event that shows no type is asked about, or else taken as standard.

        In a folder the app always asks, and a command does if standard seems wrong. A month that
        stands as it was published is rated as it was.
        """
        is_new_work = self.options.state in (MonthState.OPEN, MonthState.CORRECTED)
        if is_new_work and (self.options.is_in_app or likeliest_type != STANDARD):
            return True
        return self.has_lists and not event.origin.is_hand_compiled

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
        return type_by_clocks or written_event.folder_rating_type or self.options.type or ""

    def propose_types(self, events: list[Event]) -> dict[int, str]:
        """Returns the likeliest type of each event that needs one, by the event's number."""
        is_untyped = map_events(events, lambda event: not (event.type or event.is_left_out), bool)
        if not is_untyped.any():
            return {}
        # Nobody is identified yet, so a player is an ID and a name as the file writes them.
        players, _ = group_rows(self.entries.id, self.entries.name)
        is_counted = is_untyped & has_known_days(events, self.games)
        daily_games = most_games_in_a_day(events, self.games, players, is_counted)
        return {
            event.number: self._propose_type(event, daily_games[event.number])
            for event in compress(events, is_untyped)
        }

    def _propose_type(self, event: Event, games_a_day: int) -> str:
        """Returns the type that the name gives, or else the slowest with so many games a day."""
        if named_type := self.vocabulary.find_rating_type(event.name):
            return named_type
        if games_a_day >= setting("plausible", "blitz_rounds_a_day"):
            return "blitz"
        return "rapid" if games_a_day >= setting("plausible", "rapid_rounds_a_day") else STANDARD


def _ask_for_types(events: list[Event], proposals: dict[int, str], problems: Problems) -> None:
    """Asks about each event with a proposal, or once for a file whose events all have the same."""
    events_by_file = defaultdict(list)
    for event in events:
        events_by_file[event.location.file].append(event)
    for file, file_events in events_by_file.items():
        likeliest_type, *other_types = {proposals.get(event.number) for event in file_events}
        if likeliest_type and not other_types and len(file_events) > 1:
            problems.error(
                "types-unknown",
                file_events[0].location.with_events(*(event.number for event in file_events)),
                _type_question(file, likeliest_type),
                count=len(file_events),
                names=list(dict.fromkeys(event.name for event in file_events)),
            )
            continue
        for event in file_events:
            if event.number in proposals:
                question = _type_question(event.unique_name, proposals[event.number])
                problems.error("type-unknown", event.location, question, name=event.name)


def _type_question(event: str, likeliest_type: str) -> Question:
    suggestion = Suggestion(DecisionKind.TYPE, value=likeliest_type)
    return Question((DecisionKind.TYPE,), event=event, suggestion=suggestion)
