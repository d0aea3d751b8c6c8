"""The month at a glance."""

import numpy as np

from processor.model.arrays import Array
from processor.model.codes import RATING_TYPES, GameStatus
from processor.model.ratings import RatedType
from processor.model.report.fields import fill_blanks
from processor.model.report.month import MonthTables, Summary
from processor.model.report.tables import ListTable
from processor.model.resolved import EventStatus, LeftOutReason, map_events
from processor.report.source import ReportSource
from processor.resources import setting


def summarise_month(view: ReportSource, tables: MonthTables) -> Summary:
    types, events, changes = list(view.by_type), tables.events, tables.changes
    listed, changed = (
        [table.type == kind for kind in types] for table in (tables.new_list, changes)
    )

    def count(of_type: list[Array], chosen: Array | bool = True) -> list[int]:
        return [int(np.count_nonzero(rows & chosen)) for rows in of_type]

    dropped, rated = (
        np.isnan(changes.new_rating),
        np.isin(events.status, [EventStatus.RATED, EventStatus.CONTINUED]),
    )
    idle = [_dropped_idle(view, own) for own in view.by_type.values()]
    figures = {
        "events": count([events.type == kind for kind in types], rated),
        "rated_players": count(listed),
        "changed": count(changed),
        "first_ratings": count([tables.first_ratings.type == kind for kind in types]),
        "pending": count([tables.pending.type == kind for kind in types]),
        "dropped": [
            played + len(others)
            for played, others in zip(count(changed, dropped), idle, strict=True)
        ],
    }

    game_type = map_events(view.events, lambda event: RATING_TYPES.index(event.list_type), np.int8)[
        view.games.event
    ]
    by_type = [
        np.bincount(
            view.game_status[game_type == RATING_TYPES.index(kind)], minlength=len(GameStatus)
        )
        for kind in types
    ]

    width, each_side = setting("charts", "change_band"), setting("charts", "change_bands")
    band = np.sign(changes.change) * np.minimum(np.ceil(abs(changes.change) / width), each_side)
    numbers = range(-each_side, each_side + 1)
    return Summary(
        types=types,
        federation=view.resolved.membership.federation,
        figures=figures,
        games={own.code: [int(counts[own]) for counts in by_type] for own in GameStatus},
        rating_bands=count_by_rating_band(tables.new_list, types),
        change_bands={
            _change_label(n, width, each_side): count(changed, band == n) for n in numbers
        },
        left_out_events=events.event[np.isin(events.status, list(LeftOutReason))].tolist(),
        dropped_players=[
            *changes.name[dropped],
            *view.players.name[np.concatenate([np.arange(0), *idle])],
        ],
    )


def _dropped_idle(view: ReportSource, rated: RatedType) -> Array:
    moved = rated.players_moved_by_floor
    found: Array = moved[
        (rated.new_list.rating[moved] == 0) & view.resolved.membership.is_published[moved]
    ]
    return found


def count_by_rating_band(listed: ListTable, types: list[str]) -> dict[str, list[int]]:
    """By the lowest rating of each band, how many players of each type it has."""
    width = setting("charts", "rating_band")
    band = fill_blanks(listed.rating) // width
    bands = range(band.min(), band.max() + 1) if len(band) else range(0)
    counts = [np.bincount(band[listed.type == kind], minlength=bands.stop) for kind in types]
    return {f"{number * width}": [int(own[number]) for own in counts] for number in bands}


def _change_label(band: int, width: int, last: int) -> str:
    near, far = int(np.sign(band)) * ((abs(band) - 1) * width + 1), band * width
    if abs(band) == last:
        return f"{'≥' if band > 0 else '≤'} {near:+}"
    return f"{min(near, far):+}…{max(near, far):+}" if band else "0"
