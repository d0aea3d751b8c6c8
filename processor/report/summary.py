"""Counts the figures that show the month at a glance. Each has a count for every rating type."""

import numpy as np

from processor.model.arrays import Array
from processor.model.codes import RATING_TYPES, GameStatus
from processor.model.ratings import RatedType
from processor.model.report.fields import ReportTable, fill_blanks
from processor.model.report.month import Counts, MonthTables, Summary
from processor.model.report.tables import ChangesTable, ListTable, PlayerTable
from processor.model.resolved import EventStatus, LeftOutReason, map_events
from processor.report.source import ReportSource
from processor.resources import setting


class _TypeCounter:
    """Counts the rows of a table that belong to each rating type."""

    def __init__(self, table: ReportTable, rating_types: list[str]) -> None:
        self._masks = [table[PlayerTable.type] == rating_type for rating_type in rating_types]

    def count(self, is_included: Array | bool = True) -> list[int]:
        return [int(np.count_nonzero(is_of_type & is_included)) for is_of_type in self._masks]


def summarise_month(source: ReportSource, tables: MonthTables) -> Summary:
    rating_types = list(source.by_type)
    events = tables.events
    changes = tables.changes
    changes_counter = _TypeCounter(changes, rating_types)
    is_rated_event = np.isin(events.status, [EventStatus.RATED, EventStatus.CONTINUED])

    # A player loses their rating through their games, or without playing if the floor has risen.
    is_dropped = np.isnan(changes.new_rating)
    dropped_counts = changes_counter.count(is_dropped)
    dropped_names = list(changes.name[is_dropped])
    for position, rated_type in enumerate(source.by_type.values()):
        idle_players = _find_dropped_idle_players(source, rated_type)
        dropped_counts[position] += len(idle_players)
        dropped_names.extend(source.players.name[idle_players])

    figures = {
        "events": _TypeCounter(events, rating_types).count(is_rated_event),
        "rated_players": _TypeCounter(tables.new_list, rating_types).count(),
        "changed": changes_counter.count(),
        "first_ratings": _TypeCounter(tables.first_ratings, rating_types).count(),
        "pending": _TypeCounter(tables.pending, rating_types).count(),
        "dropped": dropped_counts,
    }
    return Summary(
        types=rating_types,
        federation=source.resolved.membership.federation,
        figures=figures,
        games=_count_games_by_status(source, rating_types),
        rating_bands=count_by_rating_band(tables.new_list, rating_types),
        change_bands=_count_by_change_band(changes, changes_counter),
        left_out_events=events.event[np.isin(events.status, list(LeftOutReason))].tolist(),
        dropped_players=dropped_names,
    )


def _find_dropped_idle_players(source: ReportSource, rated_type: RatedType) -> Array:
    """Returns the published players who had no counted game, and whom a new floor has dropped."""
    players = rated_type.players_moved_by_floor
    is_dropped = rated_type.new_list.rating[players] == 0
    is_published = source.resolved.membership.is_published[players]
    dropped_players: Array = players[is_dropped & is_published]
    return dropped_players


def _count_games_by_status(source: ReportSource, rating_types: list[str]) -> Counts:
    type_by_event = map_events(
        source.events, lambda event: RATING_TYPES.index(event.list_type), np.int8
    )
    type_by_game = type_by_event[source.games.event]
    counts_by_type = []
    for rating_type in rating_types:
        statuses = source.status_by_game[type_by_game == RATING_TYPES.index(rating_type)]
        counts_by_type.append(np.bincount(statuses, minlength=len(GameStatus)))
    return {
        status.code: [int(counts[status]) for counts in counts_by_type] for status in GameStatus
    }


def count_by_rating_band(rating_list: ListTable, rating_types: list[str]) -> Counts:
    """Returns how many players of each type are in each band, by the band's lowest rating."""
    width = setting("charts", "rating_band")
    band_by_row = fill_blanks(rating_list.rating) // width
    if not len(band_by_row):
        return {}
    bands = range(band_by_row.min(), band_by_row.max() + 1)
    counts_by_type = [
        np.bincount(band_by_row[rating_list.type == rating_type], minlength=bands.stop)
        for rating_type in rating_types
    ]
    return {str(band * width): [int(counts[band]) for counts in counts_by_type] for band in bands}


def _count_by_change_band(changes: ChangesTable, counter: _TypeCounter) -> Counts:
    """Counts the changes in bands. Band 0 is no change, and the bands below it are losses."""
    width = setting("charts", "change_band")
    last_band = setting("charts", "change_bands")
    distances = np.minimum(np.ceil(abs(changes.change) / width), last_band)
    band_by_row = np.sign(changes.change) * distances
    return {
        _label_change_band(band, width, last_band): counter.count(band_by_row == band)
        for band in range(-last_band, last_band + 1)
    }


def _label_change_band(band: int, width: int, last_band: int) -> str:
    """Returns a label such as `+11…+20`. The outermost bands have no limit: `≥ +41`."""
    inner_edge = int(np.sign(band)) * ((abs(band) - 1) * width + 1)
    outer_edge = band * width
    if abs(band) == last_band:
        comparison = "≥" if band > 0 else "≤"
        return f"{comparison} {inner_edge:+}"
    if band == 0:
        return "0"
    lowest, highest = sorted((inner_edge, outer_edge))
    return f"{lowest:+}…{highest:+}"
