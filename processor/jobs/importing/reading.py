"""Works out the dates, type and results of events that have been read, outside any month."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date

import numpy as np

from processor.jobs.importing.found import Bundle, FoundEvent, GameResult, TypeBasis
from processor.loaders.cells.dates import possible_dates
from processor.model.arrays import NO_ROW, Array, map_distinct, split_by_key
from processor.model.codes import OVER_THE_BOARD_STATUSES, GameStatus
from processor.model.inputs import WrittenEvent, WrittenGames
from processor.model.months import Month
from processor.model.options import Options
from processor.model.problems import Problems
from processor.resolve.answers.targets import event_labels
from processor.resolve.dates import choose_date_orders
from processor.resolve.event_decisions import undecided_events
from processor.resolve.events import DateSpan, resolve_dates
from processor.resolve.rating_types import TypeResolver
from processor.resources import setting
from processor.rules.editions import Rules
from processor.text.names.folding import name_key
from processor.text.vocabulary import Vocabulary

_RIVAL_ORDERS = ("dmy", "mdy")
_DATE_IN_NAME = re.compile(r"\d{4}[-._]\d\d?[-._]\d\d?|\d\d?[-._]\d\d?[-._]\d{4}")


def proven_date_orders(games: WrittenGames) -> frozenset[str]:
    """Returns the orders that some date proves, as 25/03/2024 proves `dmy`."""
    stated_dates = [day for event in games.events for day in (event.start, event.end) if day]
    readings = {tuple(day.dates_by_order) for day in (*games.dates, *stated_dates)}
    return frozenset(order for order in _RIVAL_ORDERS if (order,) in readings)


class EventDescriber:
    """Describes the events of one reading."""

    def __init__(self, games: WrittenGames, rules: Rules, vocabulary: Vocabulary) -> None:
        self._written = games
        self._vocabulary = vocabulary
        events = undecided_events(games.events)
        order_by_file, doubts = choose_date_orders(events, games, None, rules)
        self._games, spans = resolve_dates(events, games, order_by_file, rules, Problems())
        self._doubtful_files = set(doubts)
        self._spans_by_order = {}
        for order in _RIVAL_ORDERS if doubts else ():
            orders = {file: order_by_file[file]._replace(general=order) for file in doubts}
            _, self._spans_by_order[order] = resolve_dates(
                events, games, order_by_file | orders, rules, Problems()
            )
        resolver = TypeResolver(Options(), False, games.entries, self._games, rules, vocabulary)
        self._events = [
            resolver.make_event(event, span, Problems())
            for event, span in zip(events, spans, strict=True)
        ]
        self._proposals = resolver.propose_types(self._events)
        self._names = map_distinct(games.entries.name, name_key)
        self._id_counts = np.bincount(
            games.entries.event[games.entries.id != ""], minlength=len(events)
        )

    def describe_all(
        self, bundle_of: Callable[[WrittenEvent], Bundle], folder_type: str, usual_type: str
    ) -> Iterator[FoundEvent]:
        """Yields each event, or the monthly parts of one that runs too long for one list."""
        games = self._games
        is_decided = (games.black != NO_ROW) & (games.status != GameStatus.UNFINISHED)
        decided_rows = np.flatnonzero(is_decided & (games.white != NO_ROW))
        rows_by_event = {
            int(games.event[rows[0]]): rows
            for rows in split_by_key(games.event[decided_rows], decided_rows)
        }
        labels = event_labels(self._written.events)
        for number, event in enumerate(self._events):
            written_event = self._written.events[number]
            rows = rows_by_event.get(number, decided_rows[:0])
            rating_type, basis = self._type_of(number, folder_type, usual_type)
            is_doubtful = event.location.file in self._doubtful_files
            found_event = FoundEvent(
                bundle_of(written_event),
                event.name,
                event.location.file,
                labels[number],
                rating_type,
                basis,
                DateSpan(event.start, event.end),
                {
                    order: spans[number]
                    for order, spans in self._spans_by_order.items()
                    if is_doubtful
                },
                source_format=event.origin.source_format,
                id_count=int(self._id_counts[number]),
            )
            if not event.start:
                found_event = self._with_date_in_name(found_event)
            if not is_doubtful and self._is_divisible(written_event, rows):
                yield from self._monthly_parts(found_event, rows)
            else:
                yield self._with_games(found_event, rows)

    def _with_date_in_name(self, event: FoundEvent) -> FoundEvent:
        match = _DATE_IN_NAME.search(event.name)
        days_by_order = possible_dates(match[0], self._vocabulary) if match else {}
        if not days_by_order:
            return event
        day = next(iter(days_by_order.values()))
        return replace(event, span=DateSpan(day, day), is_dated_by_name=True)

    def _type_of(self, number: int, folder_type: str, usual_type: str) -> tuple[str, TypeBasis]:
        types_by_basis = {
            TypeBasis.FILE: self._events[number].type,
            TypeBasis.FOLDER: folder_type,
            TypeBasis.SETTING: usual_type,
            TypeBasis.PROPOSAL: self._proposals.get(number),
        }
        return next((value, basis) for basis, value in types_by_basis.items() if value)

    def _is_divisible(self, event: WrittenEvent, rows: Array) -> bool:
        """Says whether it is a running list of games, such as a club's ladder."""
        days = self._games.date[rows]
        if not event.origin.is_hand_compiled or event.start or event.end or not len(days):
            return False
        return bool(days.all() and days.max() - days.min() > setting("import", "divided_days"))

    def _monthly_parts(self, event: FoundEvent, rows: Array) -> Iterator[FoundEvent]:
        days = self._games.date
        months = map_distinct(days[rows], lambda day: Month.from_date(date.fromordinal(day)), int)
        for part_rows in split_by_key(months, rows):
            start = date.fromordinal(days[part_rows].min())
            end = date.fromordinal(days[part_rows].max())
            part = replace(event, span=DateSpan(start, end), games_month=Month.from_date(start))
            yield self._with_games(part, part_rows)

    def _with_games(self, event: FoundEvent, rows: Array) -> FoundEvent:
        games = self._games
        white_names = self._names[games.white[rows]]
        black_names = self._names[games.black[rows]]
        white_sides = zip(white_names, games.white_score[rows].tolist(), strict=True)
        black_sides = zip(black_names, games.black_score[rows].tolist(), strict=True)
        sides = map(frozenset, zip(white_sides, black_sides, strict=True))
        is_played = np.isin(games.status[rows], OVER_THE_BOARD_STATUSES)
        results = Counter(map(GameResult, games.round[rows], sides, (~is_played).tolist()))
        return replace(event, played_count=int(is_played.sum()), results=results)
