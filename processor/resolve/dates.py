"""Settles how each file's dates are to be read, such as whether 03/04 is in March or April."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from itertools import product
from typing import NamedTuple

from processor.model.arrays import NO_ROW, group_rows
from processor.model.codes import STANDARD
from processor.model.inputs import WrittenDate, WrittenGames
from processor.model.months import Month
from processor.resolve.event_decisions import DecidedEvent
from processor.rules.editions import Rules

_GENERAL_ORDERS = ("dmy", "ymd", "mdy")
_ROUND_DATE_ORDERS = ("ymd", "ydm", "dmy", "mdy")
# This matches the start of `3.4.2026` or `3. 4. 2026`.
_DOTTED_DATE = re.compile(r"\d+\. ?\d+\.")


class DateOrder(NamedTuple):
    """The order of the parts in a file's dates. Its round dates may have an order of their own."""

    general: str = ""
    round_dates: str = ""

    def order_of(self, written_date: WrittenDate) -> str:
        return self.round_dates if written_date.is_round_date else self.general

    def read_date(self, written_date: WrittenDate | None) -> date | None:
        """Reads a date in this order if possible, and otherwise in the first order that works."""
        if written_date is None or not written_date.dates_by_order:
            return None
        dates_by_order = written_date.dates_by_order
        first_reading = next(iter(dates_by_order.values()))
        return dates_by_order.get(self.order_of(written_date), first_reading)


@dataclass(frozen=True)
class DateDoubt:
    """A file whose own dates do not settle how to read them."""

    # The likeliest comes first. There are several only if the period does not settle it either.
    orders: list[DateOrder]
    example: WrittenDate
    event_numbers: tuple[int, ...]
    event_label: str  # This names the first of those events that is in doubt.
    likeliest_start: date | None  # This is that event's start, in the likeliest order.


class _EventDates(NamedTuple):
    """The dates that a file gives for one event."""

    event: DecidedEvent
    game_dates: list[WrittenDate]

    @property
    def start(self) -> WrittenDate | None:
        return self.event.written_event.start

    @property
    def end(self) -> WrittenDate | None:
        return self.event.written_event.end

    def all_dates(self) -> list[WrittenDate]:
        return [day for day in (self.start, self.end, *self.game_dates) if day]

    def read_all(self, order: DateOrder) -> list[date]:
        """Returns those of the dates that can be read."""
        return [day for day in map(order.read_date, self.all_dates()) if day]


def game_dates_by_event(games: WrittenGames) -> dict[int, list[WrittenDate]]:
    """Returns the distinct dates of each event's games. An event with none gives an empty list."""
    event_numbers = games.pairings.event
    date_numbers = games.pairings.written_date
    dates_by_event = defaultdict(list)
    _, first_rows = group_rows(event_numbers, date_numbers)
    for row in first_rows.tolist():
        if date_numbers[row] != NO_ROW:
            dates_by_event[int(event_numbers[row])].append(games.dates[date_numbers[row]])
    return dates_by_event


def choose_date_orders(
    events: list[DecidedEvent], games: WrittenGames, period: Month | None, rules: Rules
) -> tuple[dict[str, DateOrder], dict[str, DateDoubt]]:
    """Returns the likeliest order for each file that needs one, and the files that are in doubt.

    `period` is None if it depends on the dates.
    """
    game_dates = game_dates_by_event(games)
    events_by_file = defaultdict(list)
    for event in events:
        if not event.decisions.left_out_reason:
            events_by_file[event.location.file].append(_EventDates(event, game_dates[event.number]))

    order_by_file = {}
    doubt_by_file = {}
    for file, file_events in events_by_file.items():
        dates = [day for event_dates in file_events for day in event_dates.all_dates()]
        ambiguous_dates = [day for day in dates if len(set(day.dates_by_order.values())) > 1]
        if not ambiguous_dates:
            continue
        possible_orders = _find_possible_orders(file_events, dates, ambiguous_dates)
        likely_orders = _narrow_by_period(possible_orders, file_events, period, rules)
        order_by_file[file] = likely_orders[0]
        if len(possible_orders) > 1:
            doubt_by_file[file] = _describe_doubt(
                file_events, ambiguous_dates, possible_orders, likely_orders
            )
    return order_by_file, doubt_by_file


def _describe_doubt(
    events: list[_EventDates],
    ambiguous_dates: list[WrittenDate],
    possible_orders: list[DateOrder],
    likely_orders: list[DateOrder],
) -> DateDoubt:
    """Builds a doubt around the first date that the two best orders read differently."""
    best_order = likely_orders[0]
    runner_up = next(order for order in (*likely_orders, *possible_orders) if order != best_order)
    example = next(
        day for day in ambiguous_dates if best_order.read_date(day) != runner_up.read_date(day)
    )
    in_doubt = next(event_dates for event_dates in events if example in event_dates.all_dates())
    return DateDoubt(
        orders=likely_orders,
        example=example,
        event_numbers=tuple(event_dates.event.number for event_dates in events),
        event_label=in_doubt.event.unique_name,
        likeliest_start=best_order.read_date(in_doubt.start) or min(in_doubt.read_all(best_order)),
    )


def _keep_least_faulty(
    orders: list[DateOrder], run_checks: Callable[[DateOrder], list[bool]]
) -> list[DateOrder]:
    """Returns the orders with the fewest faults. `run_checks` gives True for each fault."""
    fault_counts = [run_checks(order).count(True) for order in orders]
    fewest = min(fault_counts)
    return [order for order, count in zip(orders, fault_counts, strict=True) if count == fewest]


def _find_possible_orders(
    events: list[_EventDates], dates: list[WrittenDate], ambiguous_dates: list[WrittenDate]
) -> list[DateOrder]:
    """Returns the orders that suit a file's own dates best. No two of them read it alike."""
    # The key "" marks a date that is the same in any order.
    order_dependent_dates = [
        day for day in dates if day.dates_by_order and "" not in day.dates_by_order
    ]
    are_dotted = all(
        _DOTTED_DATE.match(day.text) for day in ambiguous_dates if not day.is_round_date
    )

    def unreadable(order: DateOrder) -> list[bool]:
        return [any(order.order_of(day) not in day.dates_by_order for day in order_dependent_dates)]

    def out_of_sequence(order: DateOrder) -> list[bool]:
        faults = []
        for event_dates in events:
            start = order.read_date(event_dates.start) or date.min
            end = order.read_date(event_dates.end) or date.max
            game_days = map(order.read_date, event_dates.game_dates)
            faults.append(start > end)
            faults.append(any(day and not start <= day <= end for day in game_days))
        return faults

    def unusual(order: DateOrder) -> list[bool]:
        # Nobody writes the month first with full stops, and round dates should be year, month, day.
        return [are_dotted and order.general == "mdy", order.round_dates != "ymd"]

    orders = [DateOrder(*pair) for pair in product(_GENERAL_ORDERS, _ROUND_DATE_ORDERS)]
    for run_checks in (unreadable, out_of_sequence, unusual):
        orders = _keep_least_faulty(orders, run_checks)
    order_by_reading: dict[tuple[date | None, ...], DateOrder] = {}
    for order in orders:
        reading = tuple(map(order.read_date, ambiguous_dates))
        order_by_reading.setdefault(reading, order)
    return list(order_by_reading.values())


def _narrow_by_period(
    orders: list[DateOrder], events: list[_EventDates], period: Month | None, rules: Rules
) -> list[DateOrder]:
    """Returns the orders by which the events' last days suit the period best, likeliest first."""

    def last_days(order: DateOrder) -> list[date]:
        days_by_event = (event_dates.read_all(order) for event_dates in events)
        return [max(days) for days in days_by_event if days]

    def before_first_rules(order: DateOrder) -> list[bool]:
        return [day < rules.edition_dates[0] for day in last_days(order)]

    if period is None:
        return _keep_least_faulty(orders, before_first_rules)

    months_allowed = rules.edition_for_list(STANDARD, period).calendar.last_list
    oldest_day = period.plus(-months_allowed).first_day

    def after_period(order: DateOrder) -> list[bool]:
        return [Month.from_date(day) > period for day in last_days(order)]

    def outside_rated_months(order: DateOrder) -> list[bool]:
        return [not oldest_day <= day < period.first_day for day in last_days(order)]

    def distance_from_last_month(order: DateOrder) -> int:
        return sum(abs(period.previous - Month.from_date(day)) for day in last_days(order))

    for run_checks in (after_period, outside_rated_months):
        orders = _keep_least_faulty(orders, run_checks)
    return sorted(orders, key=distance_from_last_month)
