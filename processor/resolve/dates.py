"""Settles how each file's dates are to be read."""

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

_ORDERS, _ROUND_ORDERS = ("dmy", "ymd", "mdy"), ("ymd", "ydm", "dmy", "mdy")
_Dated = list[list[WrittenDate | None]]  # for each event: its start, its end, and its games' dates


class DateOrder(NamedTuple):
    """The order of the parts in a file's dates."""

    order: str = ""
    of_rounds: str = ""

    def order_of(self, written: WrittenDate) -> str:
        return self.of_rounds if written.is_round_date else self.order

    def read_date(self, written: WrittenDate | None) -> date | None:
        if written is None or not written.dates_by_order:
            return None
        return written.dates_by_order.get(self.order_of(written)) or next(
            iter(written.dates_by_order.values())
        )


@dataclass(frozen=True)
class DateDoubt:
    """A file whose own dates do not settle how to read them."""

    orders: list[
        DateOrder
    ]  # the likeliest first; more than one if the period does not settle it either
    example: WrittenDate
    event_numbers: tuple[int, ...]
    event_label: str  # of the first of them that is in doubt
    likeliest_start: date | None  # its likeliest


def game_dates_by_event(games: WrittenGames) -> dict[int, list[WrittenDate]]:
    """By event."""
    event, written = games.pairings.event, games.pairings.written_date
    found = defaultdict(list)
    for row in group_rows(event, written)[1].tolist():
        if written[row] != NO_ROW:
            found[int(event[row])].append(games.dates[written[row]])
    return found


def choose_date_orders(
    events: list[DecidedEvent], games: WrittenGames, period: Month | None, rules: Rules
) -> tuple[dict[str, DateOrder], dict[str, DateDoubt]]:
    """Each file's reading, and the files in doubt. `period` is None if it depends on the dates."""
    of_games = game_dates_by_event(games)
    by_file = defaultdict(list)
    for event in events:
        if not event.decisions.left_out_reason:
            by_file[event.location.file].append(event)
    chosen, doubts = {}, {}
    for file, own in by_file.items():
        dated = [
            [event.written_event.start, event.written_event.end, *of_games[event.number]]
            for event in own
        ]
        unsure = [
            day
            for days in dated
            for day in days
            if day and len(set(day.dates_by_order.values())) > 1
        ]
        if not unsure:
            continue
        possible = _by_own_dates(dated, unsure)
        likely = _by_period(possible, dated, period, rules)
        chosen[file] = likely[0]
        if len(possible) > 1:
            other = next(reading for reading in (*likely, *possible) if reading != likely[0])
            example = next(
                day for day in unsure if likely[0].read_date(day) != other.read_date(day)
            )
            first, days = next(pair for pair in zip(own, dated, strict=True) if example in pair[1])
            start = likely[0].read_date(days[0]) or min(
                filter(None, map(likely[0].read_date, days))
            )
            doubts[file] = DateDoubt(
                likely, example, tuple(event.number for event in own), first.unique_name, start
            )
    return chosen, doubts


def _with_fewest(
    readings: list[DateOrder], faults: Callable[[DateOrder], list[bool]]
) -> list[DateOrder]:
    counted = [faults(reading).count(True) for reading in readings]
    return [
        reading for reading, count in zip(readings, counted, strict=True) if count == min(counted)
    ]


def _by_own_dates(dated: _Dated, unsure: list[WrittenDate]) -> list[DateOrder]:
    everything = [
        day
        for days in dated
        for day in days
        if day and day.dates_by_order and "" not in day.dates_by_order
    ]

    def unreadable(reading: DateOrder) -> list[bool]:
        return [any(reading.order_of(day) not in day.dates_by_order for day in everything)]

    def out_of_order(reading: DateOrder) -> list[bool]:
        faults = []
        for start, end, *others in (map(reading.read_date, days) for days in dated):
            first, last = start or date.min, end or date.max
            faults += [first > last, any(day and not first <= day <= last for day in others)]
        return faults

    def unusual(reading: DateOrder) -> list[bool]:
        # Nobody writes the month first with full stops, and round dates should be year, month, day.
        dotted = all(re.match(r"\d+\. ?\d+\.", day.text) for day in unsure if not day.is_round_date)
        return [dotted and reading.order == "mdy", reading.of_rounds != "ymd"]

    readings = [DateOrder(*orders) for orders in product(_ORDERS, _ROUND_ORDERS)]
    for faults in (unreadable, out_of_order, unusual):
        readings = _with_fewest(readings, faults)
    different: dict[tuple[date | None, ...], DateOrder] = {}
    for reading in readings:
        different.setdefault(tuple(map(reading.read_date, unsure)), reading)
    return list(different.values())


def _by_period(
    readings: list[DateOrder], dated: _Dated, period: Month | None, rules: Rules
) -> list[DateOrder]:
    def last_days(reading: DateOrder) -> list[date]:
        known = (list(filter(None, map(reading.read_date, written))) for written in dated)
        return [max(days) for days in known if days]

    if period is None:
        return _with_fewest(
            readings, lambda own: [day < rules.edition_dates[0] for day in last_days(own)]
        )
    oldest = period.plus(-rules.edition_for_list(STANDARD, period).calendar.last_list).first_day
    readings = _with_fewest(
        readings, lambda own: [Month.from_date(day) > period for day in last_days(own)]
    )
    readings = _with_fewest(
        readings, lambda own: [not oldest <= day < period.first_day for day in last_days(own)]
    )
    return sorted(
        readings,
        key=lambda own: sum(abs(period.previous - Month.from_date(day)) for day in last_days(own)),
    )
