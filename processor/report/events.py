"""One row an event, and one for each file that had to be skipped unread."""

import numpy as np

from processor.model.arrays import NOBODY, groups, total
from processor.model.codes import GameStatus
from processor.model.months import day_number
from processor.model.problems import Problem
from processor.model.report.tables import EventsTable
from processor.model.resolved import Event, EventStatus, LeftOutReason
from processor.report.source import ReportSource


def events_table(view: ReportSource, problems: list[Problem]) -> EventsTable:
    games, field, status, size = view.games, view.resolved.field, view.game_status, len(view.events)
    entered = field.entries.event[groups(field.entries.event, field.of_entry)[1]]
    players = np.bincount(entered, minlength=size)
    new = total(games.event, status <= GameStatus.NOT_RATED, size)
    again = total(games.event, status == GameStatus.ALREADY_RATED, size)
    counted = total(games.event, status == GameStatus.COUNTED, size)
    excluded = total(games.event, (status == GameStatus.EXCLUDED) & (games.black != NOBODY), size)
    skipped = [problem for problem in problems if problem.skipped]
    of_event = {number: problem.code for problem in skipped for number in problem.where.events}
    of_file = {problem.where.file: problem.code for problem in skipped if not problem.where.events}

    def status_of(event: Event) -> str:
        if event.rulings.left_out:
            return event.rulings.left_out.value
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
            EventsTable.file: own.where.file,
            EventsTable.players: players[own.number],
            EventsTable.games: new[own.number] + again[own.number] + excluded[own.number],
            EventsTable.counted: counted[own.number],
            EventsTable.status: status_of(own),
            EventsTable.time_control: own.time_control,
            EventsTable.reason: own.rulings.reason
            or of_event.get(own.number)
            or of_file.get(own.where.file, ""),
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
        for file in sorted(of_file.keys() - {own.where.file for own in view.events})
    ]
    return EventsTable.of_rows(rows)
