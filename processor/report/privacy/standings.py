"""Keeps the hidden players' rows in the standings, with nothing that tells who they are."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from processor.model.arrays import Array, group_rows, take_or_default
from processor.model.report.standings import Standings
from processor.text.digest import short_digest


def withhold_players(standings: Standings, is_hidden: Array, hidden_name: str) -> Standings:
    """Leaves the hidden players only their places, points and results."""
    table = standings.table

    def blanked(values: Array) -> Array:
        return np.where(is_hidden, np.nan, values)

    withheld_table = replace(
        table,
        id=np.where(is_hidden, "", table.id),
        name=np.where(is_hidden, hidden_name, table.name),
        rating=blanked(table.rating),
        performance=blanked(table.performance),
        change=blanked(table.change),
    )
    return replace(standings, table=withheld_table).rows(_discreet_order(standings, is_hidden))


def _discreet_order(standings: Standings, is_hidden: Array) -> Array:
    """Returns the rows with the hidden players last among those who share their place.

    Where they stood would hint at their rating and their name. Among themselves they go by their
    results, which are public anyway, and failing that by a digest, which is as good as a lot.
    """
    table = standings.table
    # The places are numbered through all the events.
    places, _ = group_rows(table.file, table.event, table.type, table.place)
    # Of a hidden opponent, only the place may count.
    shown_numbers = np.where(is_hidden, 0, np.cumsum(~is_hidden))
    results = standings.results.rows(is_hidden[standings.results.player])
    shown_results = zip(
        results.round,
        take_or_default(places, results.opponent, 0).tolist(),
        take_or_default(shown_numbers, results.opponent, 0).tolist(),
        results.score.tolist(),
        results.status.tolist(),
        strict=True,
    )
    results_by_row = defaultdict(list)
    for row, result in zip(results.player.tolist(), shown_results, strict=True):
        results_by_row[row].append(result)

    def sort_key(row: int) -> tuple[object, ...]:
        lot = short_digest((table.file[row], table.id[row], table.name[row]))
        return sorted(results_by_row[row]), lot

    hidden_ranks = np.zeros(len(table), int)
    hidden_ranks[sorted(results_by_row, key=sort_key)] = np.arange(len(results_by_row)) + 1
    return np.lexsort((hidden_ranks, places))
