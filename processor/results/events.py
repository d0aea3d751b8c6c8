"""One row an event, and one for each file that had to be skipped unread."""

from datetime import date

import numpy as np
import pandas as pd

from processor.arrays import col, groups, total
from processor.layouts import from_rows
from processor.problems import Problems
from processor.results.view import View
from processor.tables import Status


def as_date(day: int) -> date | None:
    return date.fromordinal(day) if day else None


def events(view: View, problems: Problems) -> pd.DataFrame:
    games, status, size = view.ratings.games, view.game_status, len(view.events)
    event, of_entry = col(games.games, "event"), col(games.entries, "event")
    players = np.bincount(of_entry[groups(of_entry, view.ratings.entry_player)[1]], minlength=size)
    new = total(event, status <= Status.NOT_RATED, size)
    again, counted = (total(event, status == wanted, size) for wanted in (Status.ALREADY_RATED, Status.COUNTED))
    excluded = total(event, (status == Status.EXCLUDED) & (col(games.games, "black") >= 0), size)
    causes = {n or p.where.file: p.code for p in problems if p.skipped for n in [e + 1 for e in p.where.events] or [0]}
    rows = [
        {
            "event": own.name,
            "type": own.type,
            "start": as_date(own.start),
            "end": as_date(own.end),
            "file": own.where.file,
            "players": players[number],
            "games": new[number] + again[number] + excluded[number],
            "counted": counted[number],
            "status": own.left_out
            or ("rated" if not again[number] else "continued" if new[number] else "already-rated"),
            "time_control": own.time_control,
            "reason": own.reason or causes.get(number + 1) or causes.get(own.where.file),
        }
        for number, own in sorted(enumerate(view.events), key=lambda item: (item[1].start, item[1].name, item[1].key))
    ]
    unread = {file for file in causes if isinstance(file, str)} - {own.where.file for own in view.events}
    rows += [{"event": file, "file": file, "status": "skipped", "reason": causes[file]} for file in sorted(unread)]
    return from_rows("events", rows)
