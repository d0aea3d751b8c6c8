"""Reads what the site's event pages need from a month's report, and from its earlier versions."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from processor.archive.carry_tables import CarriedEvents, CarriedSpellings
from processor.archive.rated_games import read_event_memory
from processor.archive.statements import read_statement_table
from processor.archive.stored_report import StoredReport
from processor.engine.performance import performance_rating
from processor.jobs.reading import open_report
from processor.model.arrays import Array
from processor.model.inputs import EventMemory
from processor.model.options import Options
from processor.model.problems import Refusal
from processor.model.report.public import UncensoredMonth
from processor.model.report.standings import EventNumbers, Standings
from processor.model.report.tables import EventsTable, GamesTable
from processor.model.resolved import EventStatus
from processor.report.event_numbers import ListVersion, number_events
from processor.report.standings import make_standings
from processor.rules.editions import Rules

_EVENT_COLUMNS = (EventsTable.event, EventsTable.start, EventsTable.file, EventsTable.status)


def read_standings(report: StoredReport, month: UncensoredMonth, rules: Rules) -> Standings:
    """Returns the standings of the report's events, which have yet to be censored."""
    memory = EventMemory()
    if has_continued_event(month.events):
        memory = read_event_memory(report, report.read_table(CarriedEvents))
    return standings_under(rules, month, memory)


def has_continued_event(events: EventsTable) -> bool:
    return EventStatus.CONTINUED in set(events.status)


def standings_under(rules: Rules, month: UncensoredMonth, memory: EventMemory) -> Standings:
    """Returns the standings. Only a continued event needs the memory of earlier lists' games."""

    def performance_rule(rating_type: str, games: Array, score: Array, opponents: Array) -> Array:
        dp_table = rules.edition_for_list(rating_type, month.period).first_rating.dp
        return performance_rating(games, score, opponents, dp_table)

    return make_standings(month, memory, performance_rule)


def read_event_numbers(report: StoredReport, earlier_paths: Iterable[Path]) -> EventNumbers:
    """Returns the events' lasting numbers. The report's earlier versions come oldest first."""
    versions = []
    for path in earlier_paths:
        # A report may have been replaced because it was damaged.
        with suppress(Refusal):
            versions.append(_read_version(open_report(path, Options())))
    return number_events([*versions, _read_version(report)])


def _read_version(report: StoredReport) -> ListVersion:
    return ListVersion(
        events=report.words_to_codes(report.read_table(EventsTable, _EVENT_COLUMNS)),
        read_games=partial(_read_games, report),
        # The first release to keep the numbers is also the first to write this table.
        was_numbered_afresh=CarriedSpellings.file_stem not in report.metadata,
    )


def _read_games(report: StoredReport) -> GamesTable:
    """Returns no games if they are damaged. The events are then known by name and date alone."""
    with suppress(Refusal):
        return read_statement_table(report, GamesTable)
    return GamesTable()
