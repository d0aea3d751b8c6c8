"""Makes the table of events, which also has a row for each file that had to be skipped unread."""

from typing import Any, NamedTuple

import numpy as np

from processor.model.arrays import NO_ROW, Array, group_rows, sum_by_group
from processor.model.codes import OVER_THE_BOARD_STATUSES, GameStatus
from processor.model.months import day_number
from processor.model.problems import Problem
from processor.model.report.fields import ReportColumn
from processor.model.report.tables import EventsTable
from processor.model.resolved import Event, EventStatus, LeftOutReason, ResolvedMonth
from processor.report.source import ReportSource


class _GameCounts(NamedTuple):
    """How many games of each kind the events have. Each array is indexed by event."""

    new: Array  # These were played over the board, and are not in an earlier report or file.
    repeated: Array
    excluded: Array
    counted: Array  # These are the new games that count towards a rating.

    def total(self, event: Event) -> int:
        number = event.number
        return int(self.new[number] + self.repeated[number] + self.excluded[number])


def count_players_by_event(month: ResolvedMonth) -> Array:
    """Counts each event's players. One who has several entries in it is counted once."""
    event_by_entry = month.identified.entries.event
    _, first_entries = group_rows(event_by_entry, month.identified.player_by_entry)
    return np.bincount(event_by_entry[first_entries], minlength=len(month.events))


def events_table(source: ReportSource, problems: list[Problem]) -> EventsTable:
    player_counts = count_players_by_event(source.resolved)
    game_counts = _count_games(source)
    error_by_event, error_by_file = _find_skipping_errors(problems)
    rows: list[dict[ReportColumn, Any]] = []
    for event in _sort_events(source.resolved):
        error_code = error_by_event.get(event.number) or error_by_file.get(event.location.file, "")
        rows.append(
            {
                EventsTable.event: event.name,
                EventsTable.type: event.type,
                EventsTable.start: event.start,
                EventsTable.end: event.end,
                EventsTable.file: event.location.file,
                EventsTable.players: player_counts[event.number],
                EventsTable.games: game_counts.total(event),
                EventsTable.counted: game_counts.counted[event.number],
                EventsTable.status: _event_status(event, game_counts).value,
                EventsTable.time_control: event.time_control,
                EventsTable.reason: event.decisions.reason or error_code,
                EventsTable.checked_against: " ".join(event.origin.check_codes),
            }
        )
    unread_files = error_by_file.keys() - {event.location.file for event in source.events}
    rows += [
        {
            EventsTable.event: file,
            EventsTable.file: file,
            EventsTable.status: LeftOutReason.FOR_ERRORS.value,
            EventsTable.reason: error_by_file[file],
        }
        for file in sorted(unread_files)
    ]
    return EventsTable.from_rows(rows)


def _count_games(source: ReportSource) -> _GameCounts:
    games = source.games
    statuses = source.status_by_game
    has_opponent = games.black != NO_ROW

    def count_by_event(is_included: Array) -> Array:
        return sum_by_group(games.event, is_included, len(source.events))

    return _GameCounts(
        new=count_by_event(np.isin(statuses, OVER_THE_BOARD_STATUSES)),
        repeated=count_by_event(statuses == GameStatus.ALREADY_RATED),
        excluded=count_by_event((statuses == GameStatus.EXCLUDED) & has_opponent),
        counted=count_by_event(statuses == GameStatus.COUNTED),
    )


def _find_skipping_errors(problems: list[Problem]) -> tuple[dict[int, str], dict[str, str]]:
    """Returns the error code of each skipped event, and of each skipped file."""
    error_by_event = {}
    error_by_file = {}
    for problem in problems:
        if not problem.is_skipped:
            continue
        for event_number in problem.location.events:
            error_by_event[event_number] = problem.code
        if not problem.location.events:
            error_by_file[problem.location.file] = problem.code
    return error_by_event, error_by_file


def _sort_events(month: ResolvedMonth) -> list[Event]:
    return sorted(
        (
            event
            for event in month.events
            if event.decisions.left_out_reason is not LeftOutReason.OTHER_LIST
        ),
        key=lambda event: (day_number(event.start), event.name, month.event_keys[event.number]),
    )


def _event_status(event: Event, game_counts: _GameCounts) -> EventStatus | LeftOutReason:
    if event.decisions.left_out_reason:
        return event.decisions.left_out_reason
    if not game_counts.repeated[event.number]:
        return EventStatus.RATED
    return EventStatus.CONTINUED if game_counts.new[event.number] else EventStatus.ALREADY_RATED
