"""Makes a month's events as the site loads them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from processor.model.codes import GameStatus
from processor.model.report.public import (
    CensoredMonth,
    ResultsTable,
)
from processor.model.report.tables import EventsTable, GamesTable
from processor.text.language import Language
from processor.writers.site.data import column_headers, format_rows

# In each row, the ID of the player or the key of the event follows these cells.
_RESULT_COLUMNS = (
    ResultsTable.name,
    ResultsTable.rating,
    ResultsTable.games,
    ResultsTable.score,
    ResultsTable.performance,
    ResultsTable.change,
)
_EVENT_COLUMNS = (
    EventsTable.event,
    EventsTable.type,
    EventsTable.start,
    EventsTable.players,
    EventsTable.games,
)
_SCORE_SYMBOLS = {1.0: "1", 0.5: "½", 0.0: "0"}


def event_table_headers(say: Language) -> dict[str, Any]:
    return {
        "results": column_headers(_RESULT_COLUMNS, say),
        "events": column_headers(_EVENT_COLUMNS, say),
    }


def event_rows(events: EventsTable, say: Language) -> list[tuple[str, ...]]:
    start_days = [day and say.format_value(day) for day in events.start]
    rows = format_rows(replace(events, start=start_days), _EVENT_COLUMNS, say)
    return [(*row, key) for row, key in zip(rows, _event_keys(events), strict=True)]


def _event_keys(table: EventsTable | ResultsTable | GamesTable) -> Iterator[str]:
    """Yields the key of each row's event. In a censored month, `file` is the event's number."""
    for number, rating_type in zip(table.file, table.type, strict=True):
        yield f"{number}-{rating_type}"


def event_pages(
    public: CensoredMonth, home_ids: set[str], say: Language
) -> dict[str, dict[str, Any]]:
    """Returns each event's page by its key.

    A page's `rows` are its players' figures, best first. Its `met` has a list for each of those
    rows, with the round, the opponent's place and the result of each game.
    """
    pages = _start_event_pages(public.month.events, say)

    results = public.results
    results = results.rows(np.lexsort((-np.nan_to_num(results.rating), -results.score)))
    result_rows = format_rows(results, _RESULT_COLUMNS, say)
    place_by_event_and_id: dict[tuple[str, str], int] = {}
    for key, player_id, row in zip(_event_keys(results), results.id, result_rows, strict=True):
        page = pages[key]
        page["rows"].append((*row, player_id if player_id in home_ids else ""))
        page["met"].append([])
        place_by_event_and_id[key, player_id] = len(page["rows"])

    games = public.month.tables.games
    scores = games.score.tolist()
    columns = (_event_keys(games), games.id, games.opponent_id, games.round, scores, games.status)
    for key, player_id, opponent_id, round_name, score, status in zip(*columns, strict=True):
        if status == GameStatus.FORFEIT.code:
            symbol = "+" if score else "-"
        else:
            symbol = _SCORE_SYMBOLS.get(score, "*")
        place = place_by_event_and_id[key, player_id]
        opponent_place = place_by_event_and_id.get((key, opponent_id), 0)
        pages[key]["met"][place - 1].append([round_name, opponent_place, symbol])
    return pages


def _start_event_pages(events: EventsTable, say: Language) -> dict[str, dict[str, Any]]:
    """Returns each event's page by its key, with its heading but no players yet."""
    pages: dict[str, dict[str, Any]] = {}
    columns = (_event_keys(events), events.event, events.type, events.start, events.end)
    for key, name, rating_type, start, end in zip(*columns, strict=True):
        days = [start] if start == end else [start, end]
        dates = " – ".join(say.format_value(day) for day in days if day)
        facts = [say(f"type.{rating_type}"), dates]
        pages.setdefault(key, {"name": name, "facts": facts, "rows": [], "met": []})
    return pages
