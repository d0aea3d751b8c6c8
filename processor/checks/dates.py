"""Settles how each file's dates are to be read, and with that each event's start and end."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from itertools import product

import numpy as np

from processor.arrays import col, groups, largest, with_columns
from processor.months import first_day, month_of
from processor.problems import Problems
from processor.records import Event, Games, WrittenDate
from processor.resources import setting
from processor.rules import Rules

# The order of the parts in a file's dates, and in its TRF round dates.
Reading = tuple[str, str]
_ORDERS, _ROUND_ORDERS = ("dmy", "ymd", "mdy"), ("ymd", "ydm", "dmy", "mdy")


@dataclass(frozen=True)
class Doubt:
    """A file whose own dates do not settle how to read them."""

    readings: list[Reading]  # the likeliest first; more than one if the period does not settle it either
    example: WrittenDate
    events: tuple[int, ...]


def read(written: WrittenDate | None, reading: Reading) -> date | None:
    if written is None or not written.readings:
        return None
    return written.readings.get(reading[written.of_round]) or next(iter(written.readings.values()))


def _dates_of_games(games: Games) -> dict[int, list[WrittenDate]]:
    event, written = col(games.games, "event"), col(games.games, "written_date")
    found = defaultdict(list)
    for row in groups(event, written)[1].tolist():
        if written[row] >= 0:
            found[int(event[row])].append(games.dates[written[row]])
    return found


def choose_readings(games: Games, period: int, rules: Rules) -> tuple[dict[str, Reading], dict[str, Doubt]]:
    """Each file's reading, and the files in doubt. `period` is 0 if it depends on the dates."""
    of_games = _dates_of_games(games)
    by_file = defaultdict(list)
    for number, event in enumerate(games.events):
        if not event.left_out:
            by_file[event.where.file].append(number)
    chosen, doubts = {}, {}
    for file, numbers in by_file.items():
        dated = [[games.events[n].written_start, games.events[n].written_end, *of_games[n]] for n in numbers]
        unsure = [day for days in dated for day in days if day and len(set(day.readings.values())) > 1]
        if not unsure:
            continue
        possible = _by_own_dates(dated, unsure)
        likely = _by_period(possible, dated, period, rules)
        chosen[file] = likely[0]
        if len(possible) > 1:
            other = next(reading for reading in (*likely, *possible) if reading != likely[0])
            example = next(day for day in unsure if read(day, likely[0]) != read(day, other))
            doubts[file] = Doubt(likely, example, tuple(numbers))
    return chosen, doubts


def _keep(readings: list[Reading], faults: Callable[[Reading], int]) -> list[Reading]:
    counted = [faults(reading) for reading in readings]
    return [reading for reading, count in zip(readings, counted, strict=True) if count == min(counted)]


def _by_own_dates(dated: list[list[WrittenDate | None]], unsure: list[WrittenDate]) -> list[Reading]:
    everything = [day for days in dated for day in days if day and day.readings and "" not in day.readings]

    def unreadable(reading: Reading) -> int:
        return any(reading[day.of_round] not in day.readings for day in everything)

    def out_of_order(reading: Reading) -> int:
        faults = 0
        for start, end, *others in ([read(day, reading) for day in days] for days in dated):
            span = (start or date.min, end or date.max)
            faults += (span[0] > span[1]) + any(day and not span[0] <= day <= span[1] for day in others)
        return faults

    def unusual(reading: Reading) -> int:
        # Nobody writes the month first with full stops, and TRF's own order is year, month, day.
        dotted = all(re.match(r"\d+\. ?\d+\.", day.text) for day in unsure if not day.of_round)
        return (dotted and reading[0] == "mdy") + (reading[1] != "ymd")

    readings: list[Reading] = list(product(_ORDERS, _ROUND_ORDERS))
    for faults in (unreadable, out_of_order, unusual):
        readings = _keep(readings, faults)
    different: dict[tuple[date | None, ...], Reading] = {}
    for reading in readings:
        different.setdefault(tuple(read(day, reading) for day in unsure), reading)
    return list(different.values())


def _by_period(
    readings: list[Reading], dated: list[list[WrittenDate | None]], period: int, rules: Rules
) -> list[Reading]:
    def last_days(reading: Reading) -> list[date]:
        return [max(days) for written in dated if (days := [d for day in written if (d := read(day, reading))])]

    if not period:
        return _keep(readings, lambda reading: sum(day < rules.dates[0] for day in last_days(reading)))
    oldest = first_day(period - rules.of_list("standard", period).calendar.last_list)
    readings = _keep(readings, lambda reading: sum(month_of(day) > period for day in last_days(reading)))
    readings = _keep(readings, lambda r: sum(not oldest <= day < first_day(period) for day in last_days(r)))
    return sorted(readings, key=lambda reading: sum(abs(period - 1 - month_of(day)) for day in last_days(reading)))


def schedule(games: Games, readings: dict[str, Reading], rules: Rules, problems: Problems) -> Games:
    """Gives games their days, and events their start and end; failing its own, an event has those of its games."""

    def day(written: WrittenDate | None) -> int:
        found = read(written, readings.get(written.where.file, ("", ""))) if written else None
        return found.toordinal() if found and found.year >= setting("plausible", "earliest_event_year") else 0

    event, size = col(games.games, "event"), len(games.events)
    days = np.array([*map(day, games.dates), 0], np.int32)[col(games.games, "written_date")]
    never = date.max.toordinal()
    first, last = -largest(event, -np.where(days > 0, days, never), size, -never) % never, largest(event, days, size)
    of_games, events = _dates_of_games(games), []
    for number, own in enumerate(games.events):
        start = day(own.written_start) or int(first[number])
        end = day(own.written_end) or max(int(last[number]), start)
        events.append(replace(own, start=start, end=end))
        if own.left_out:
            continue
        long = (
            end - start + 1
            > rules.of_list(own.type or "standard", month_of(date.fromordinal(start or never))).calendar.long_event_days
        )
        unread = [(written, True) for written in (own.written_start, own.written_end) if written and not day(written)]
        unread += [(written, long or not own.written_start) for written in of_games[number] if not day(written)]
        _report(
            events[-1], number, {w.text: (w, m) for w, m in reversed(unread)}, (first[number], last[number]), problems
        )
    return replace(games, events=events, games=with_columns(games.games, date=days))


def _report(
    event: Event, number: int, unread: dict[str, tuple[WrittenDate, bool]], played: tuple[int, int], problems: Problems
) -> None:
    where = replace(event.where, events=(number,))
    for written, matters in unread.values():
        if matters:
            ask = {
                "event": event.name,
                "decision": "end" if written is event.written_end is not event.written_start else "start",
            }
            problems.error("bad-date", replace(written.where, events=(number,), game=-1), ask, value=written.text)
        else:
            problems.warn("date-passed-over", replace(written.where, events=(number,)), value=written.text)
    if unread or not event.start:
        return
    start, end = date.fromordinal(event.start), date.fromordinal(event.end)
    if start > end:
        problems.error(
            "ends-before-start", where, {"event": event.name, "decision": "end"}, name=event.name, start=start, end=end
        )
    elif played[0] and (played[0] < event.start or played[1] > event.end):
        problems.warn("game-outside-event", where, name=event.name, start=start, end=end)
