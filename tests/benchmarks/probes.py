"""Times what is not a whole command: stock pandas, the engine alone, and the search for names."""

import io
import re
from itertools import pairwise

import numpy as np
import pandas as pd

from processor.engine.period import rate_period
from processor.model.inputs import ListFacts
from processor.model.months import Month
from processor.model.ratings import OpeningState, Sides
from processor.rules.files import fide_rules
from processor.text.names.index import NameIndex
from tests.benchmarks import inputs
from tests.benchmarks.timing import Stopwatch
from tests.support.reference import (
    TYPES,
    ListEntry,
    ReferenceFederation,
    ReferenceTrackRecord,
    month_index,
    played_sides,
)

PERIOD = month_index(2026, 1)


def _read_main_tables(folder):
    return {
        name: pd.read_csv(folder / "csv" / f"{name}.csv", low_memory=False)
        for name in ("list", "changes", "games")
    }


def time_pandas_with_excel(folder):
    """Times stock pandas reading the inputs and writing our three main tables.

    It does no checks and no rating.
    """
    tables = _read_main_tables(folder)
    stopwatch = Stopwatch()
    for path in (folder / "list.xlsx", *folder.glob("events/*")):
        pd.read_excel(path, header=None, engine="openpyxl")
    with pd.ExcelWriter(io.BytesIO(), engine="openpyxl") as writer:
        for name, table in tables.items():
            table.to_excel(writer, sheet_name=name, index=False)
    return stopwatch.elapsed()


def time_pandas_with_text(folder):
    """Times the same work as `time_pandas_with_excel`, with FIDE's text list and CSV files."""
    tables = _read_main_tables(folder)
    stopwatch = Stopwatch()
    header = inputs.FIDE_LIST_HEADER
    column_starts = [word.start() for word in re.finditer(r"ID Number|\S+", header)]
    pd.read_fwf(folder / "list.txt", colspecs=list(pairwise([*column_starts, len(header)])))
    pd.read_csv(folder / "events" / "games.csv")
    for table in tables.values():
        table.to_csv(folder / "pandas.csv", index=False)
    return stopwatch.elapsed()


def _engine_sides(players, events):
    rows_by_id = {player.id: row for row, player in enumerate(players)}
    sides = []
    for event_order, event in enumerate(events):
        start = event.start.toordinal()
        for game in event.games:
            for side in played_sides(game):
                player = rows_by_id[side.player]
                opponent = rows_by_id[side.opponent]
                half_points = int(2 * side.score)
                sides.append((event_order, start, player, opponent, half_points))
    event_order, start, player, opponent, score = np.array(sides).T
    return Sides(
        event_order=event_order, start=start, player=player, opponent=opponent, score=score
    )


def _engine_opening_state(players):
    opening_list = ListFacts(
        rating=[player.rating for player in players],
        k=[inputs.opening_k(player) for player in players],
    )
    birth_years = np.array([player.birth_year for player in players])
    return OpeningState(birth_years, {"standard": {Month(PERIOD - 1): opening_list}})


def _reference_federation(players):
    federation = ReferenceFederation(
        birth_years={player.id: player.birth_year for player in players},
        lists={rating_type: {PERIOD - 1: {}} for rating_type in TYPES},
    )
    opening_list = federation.lists["standard"][PERIOD - 1]
    track_records = federation.track_records["standard"]
    for player in players:
        if player.rating:
            opening_list[player.id] = ListEntry(player.rating, inputs.opening_k(player))
            track_records[player.id] = ReferenceTrackRecord(total_games=30, peak=player.rating)
    return federation


def time_engine_and_reference():
    """Returns the seconds that each takes to rate a million games among 300,000 players.

    Their ratings must also come out the same.
    """
    players = inputs.make_players(300_000)
    events = [event for event, _ in inputs.make_tournaments(players, 6_500)]
    events.sort(key=lambda event: (event.start, event.name))
    sides = _engine_sides(players, events)
    opening_state = _engine_opening_state(players)
    rules = fide_rules()
    reference = _reference_federation(players)

    stopwatch = Stopwatch()
    results_by_type = rate_period(opening_state, sides, Month(PERIOD), rules)
    engine_ratings = results_by_type["standard"].new_list.rating
    engine_seconds = stopwatch.elapsed().wall

    stopwatch = Stopwatch()
    reference.rate(PERIOD, events)
    reference_seconds = stopwatch.elapsed().wall

    new_list = reference.lists["standard"][PERIOD]
    ratings_by_id = {player_id: entry.rating for player_id, entry in new_list.items()}
    assert engine_ratings.tolist() == [ratings_by_id.get(player.id, 0) for player in players]
    return engine_seconds, reference_seconds


def time_suggestions(player_count, misspelt_count):
    """Returns the seconds taken to index a list's names, and to match some misspelt ones."""
    names = [player.name for player in inputs.make_players(player_count)]
    names_to_misspell = names[:misspelt_count]
    stopwatch = Stopwatch()
    suggestions = NameIndex(names).find_similar(f"{name}x" for name in names_to_misspell)
    assert len(suggestions) == len(set(names_to_misspell))
    return stopwatch.elapsed().wall
