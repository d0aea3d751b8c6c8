"""What the benchmark times besides whole commands."""

import io
import re
import time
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
    SCORES_BY_RESULT,
    TYPES,
    ReferenceFederation,
    ReferenceTrackRecord,
    month_index,
)


def _main_tables(folder):
    return {
        name: pd.read_csv(folder / "csv" / f"{name}.csv", low_memory=False)
        for name in ("list", "changes", "games")
    }


def pandas_with_excel(folder):
    """Stock pandas only reading the inputs and writing our three main tables, with no checks and no rating."""
    tables, watch = _main_tables(folder), Stopwatch()
    for path in (folder / "list.xlsx", *folder.glob("events/*")):
        pd.read_excel(path, header=None, engine="openpyxl")
    with pd.ExcelWriter(io.BytesIO(), engine="openpyxl") as writer:
        for name, table in tables.items():
            table.to_excel(writer, sheet_name=name, index=False)
    return watch.read()


def pandas_with_text(folder):
    tables, watch = _main_tables(folder), Stopwatch()
    edges = [word.start() for word in re.finditer(r"ID Number|\S+", inputs.HEADER)]
    pd.read_fwf(folder / "list.txt", colspecs=list(pairwise([*edges, len(inputs.HEADER)])))
    pd.read_csv(folder / "events" / "games.csv")
    for table in tables.values():
        table.to_csv(folder / "pandas.csv", index=False)
    return watch.read()


def engine_and_reference():
    """A million games among 300,000 players, which must also come out the same."""
    everyone, period = inputs.players(300_000), month_index(2026, 1)
    events = sorted(
        (event for event, _ in inputs.events(everyone, 6_500)),
        key=lambda event: (event.start, event.name),
    )
    number = {player.id: row for row, player in enumerate(everyone)}
    rows = [
        (order, event.start.toordinal(), number[player], number[opponent], int(2 * score))
        for order, event in enumerate(events)
        for game in event.games
        for player, opponent, score in zip(
            (game.white, game.black),
            (game.black, game.white),
            SCORES_BY_RESULT[game.result],
            strict=True,
        )
    ]
    order, start, player, opponent, score = np.array(rows).T
    sides = Sides(event_order=order, start=start, player=player, opponent=opponent, score=score)
    listed = ListFacts(rating=[p.rating for p in everyone], k=[inputs.k_of(p) for p in everyone])
    opening = OpeningState(
        np.array([p.born for p in everyone]), {"standard": {Month(period - 1): listed}}
    )
    rules = fide_rules()
    slow = ReferenceFederation(
        {player.id: player.born for player in everyone}, {kind: {period - 1: {}} for kind in TYPES}
    )
    for player in filter(lambda player: player.rating, everyone):
        slow.lists["standard"][period - 1][player.id] = (player.rating, inputs.k_of(player))
        slow.facts["standard"][player.id] = ReferenceTrackRecord(30, player.rating)

    start = time.perf_counter()
    ratings = rate_period(opening, sides, Month(period), rules)["standard"].new_list.rating
    middle = time.perf_counter()
    slow.rate(period, events)
    end = time.perf_counter()
    assert ratings.tolist() == [
        slow.lists["standard"][period].get(player.id, (0,))[0] for player in everyone
    ]
    return middle - start, end - middle


def suggestions(listed, wanted):
    names = [player.name for player in inputs.players(listed)]
    start = time.perf_counter()
    found = NameIndex(names).find_similar(f"{name}x" for name in names[:wanted])
    assert len(found) == len(set(names[:wanted]))
    return time.perf_counter() - start
