"""One row an event, and one for each file that had to be skipped unread."""

import numpy as np

from processor.model.arrays import NO_ROW, group_rows, sum_by_group
from processor.model.codes import GameStatus
from processor.model.months import day_number
from processor.model.problems import Problem
from processor.model.report.tables import EventsTable
from processor.model.resolved import Event, EventStatus, LeftOutReason
from processor.report.source import ReportSource


def events_table(view: ReportSource, problems: list[Problem]) -> EventsTable:
    games, field, status, size = (
        view.games,
        view.resolved.identified,
        view.game_status,
        len(view.events),
    )
    entered = field.entries.event[group_rows(field.entries.event, field.player_by_entry)[1]]
    players = np.bincount(entered, minlength=size)
    new = sum_by_group(games.event, status <= GameStatus.NOT_RATED, size)
    again = sum_by_group(games.event, status == GameStatus.ALREADY_RATED, size)
    counted = sum_by_group(games.event, status == GameStatus.COUNTED, size)
    excluded = sum_by_group(
        games.event, (status == GameStatus.EXCLUDED) & (games.black != NO_ROW), size
    )
    skipped = [problem for problem in problems if problem.is_skipped]
    of_event = {number: problem.code for problem in skipped for number in problem.location.events}
    of_file = {
        problem.location.file: problem.code for problem in skipped if not problem.location.events
    }

    def status_of(event: Event) -> str:
        if event.decisions.left_out_reason:
            return event.decisions.left_out_reason.value
        if not again[event.number]:
            return EventStatus.RATED.value
        return EventStatus.CONTINUED.value if new[event.number] else EventStatus.ALREADY_RATED.value

    keys = view.resolved.event_keys
    rows = [
        {
            EventsTable.event: own.name,
            EventsTable.type: own.type,
            EventsTable.start: own.start,
            EventsTable.end: own.end,
            EventsTable.file: own.location.file,
            EventsTable.players: players[own.number],
            EventsTable.games: new[own.number] + again[own.number] + excluded[own.number],
            EventsTable.counted: counted[own.number],
            EventsTable.status: status_of(own),
            EventsTable.time_control: own.time_control,
            EventsTable.reason: own.decisions.reason
            or of_event.get(own.number)
            or of_file.get(own.location.file, ""),
        }
        for own in sorted(
            view.events, key=lambda own: (day_number(own.start), own.name, keys[own.number])
        )
    ]
    rows += [
        {
            EventsTable.event: file,
            EventsTable.file: file,
            EventsTable.status: LeftOutReason.FOR_ERRORS.value,
            EventsTable.reason: of_file[file],
        }
        for file in sorted(of_file.keys() - {own.location.file for own in view.events})
    ]
    return EventsTable.from_rows(rows)
