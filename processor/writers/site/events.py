"""Makes the events as the site loads them: a page for each, and an index to search."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from itertools import groupby
from typing import Any

import numpy as np

from processor.model.arrays import NO_ROW, factorize, split_by_key
from processor.model.codes import PLAYED, SCORE_SYMBOLS, GameStatus
from processor.model.months import Month
from processor.model.report.fields import fill_blanks
from processor.model.report.public import CensoredMonth, is_stand_in
from processor.model.report.standings import SIDES_PER_GAME, RoundResults, StandingsTable
from processor.model.report.tables import EventsTable
from processor.model.resolved import round_sort_key
from processor.text.language import Language
from processor.writers.site.data import column_headers, format_rows
from processor.writers.site.search import plain_letters

# In each row, the ID of the player or the key of the event follows these cells.
_STANDINGS_COLUMNS = (
    StandingsTable.place,
    StandingsTable.name,
    StandingsTable.rating,
    StandingsTable.games,
    StandingsTable.points,
    StandingsTable.performance,
    StandingsTable.change,
)
_EVENT_COLUMNS = (
    EventsTable.event,
    EventsTable.type,
    EventsTable.start,
    EventsTable.players,
    EventsTable.games,
)
_FORFEIT_SYMBOLS = ("-", "½", "+")  # The index is the half points.
_UNFINISHED_SYMBOL = "*"
_LEFT_OUT_MARK = "†"
# A visitor may type these though no name has them. A browser cannot make them plain by itself.
_UNDECOMPOSED_LETTERS = "ıłøđß"


def event_table_headers(say: Language) -> dict[str, Any]:
    return {
        "standings": column_headers(_STANDINGS_COLUMNS, say),
        "events": column_headers(_EVENT_COLUMNS, say),
    }


def event_rows(events: EventsTable, say: Language) -> list[tuple[str, ...]]:
    start_days = [day and say.format_value(day) for day in events.start]
    rows = format_rows(replace(events, start=start_days), _EVENT_COLUMNS, say)
    return [(*row, key) for row, key in zip(rows, _event_keys(events), strict=True)]


def _event_keys(table: EventsTable | StandingsTable) -> Iterator[str]:
    """Yields the key of each row's event. In a censored month, `file` is the event's number."""
    for number, rating_type in zip(table.file, table.type, strict=True):
        yield f"{number}-{rating_type}"


def event_index_rows(public: CensoredMonth, say: Language) -> list[list[Any]]:
    """Returns the month's part of the index, with the latest event first.

    A row has the event's type, the years of its start and end, and then its row of `event_rows`.
    """
    events = public.month.events
    # An undated event was played in the month before its list.
    usual_day = public.month.period.previous.first_day
    starts = [start or usual_day for start in events.start]
    columns = (starts, events.end, events.type, event_rows(events, say))
    return [
        [rating_type, start.year, (end or start).year, *row]
        for start, end, rating_type, row in sorted(
            zip(*columns, strict=True), key=lambda event: (-event[0].toordinal(), event[-1])
        )
    ]


def event_index(rows_by_month: Mapping[Month, list[list[Any]]]) -> dict[str, Any]:
    """Returns what the search of events needs, with the plain form of each letter outside ASCII."""
    rows_by_period = {str(month): rows for month, rows in rows_by_month.items()}
    texts = (str(cell) for rows in rows_by_month.values() for row in rows for cell in row)
    return {
        "events": rows_by_period,
        "plain": plain_letters("".join([*texts, _UNDECOMPOSED_LETTERS])),
    }


def event_pages(
    public: CensoredMonth, home_ids: set[str], say: Language
) -> dict[str, dict[str, Any]]:
    """Returns each event's page by its key.

    A page's `rows` are its standings. Its `met` has a list for each of those rows, with the round,
    the opponent's number in the table and the result of each game. A bye's opponent is 0.
    """
    events = public.month.events
    pages = _start_event_pages(events, say)
    entrant_counts = fill_blanks(events.players, 0).tolist()
    entrants_by_key = dict(zip(_event_keys(events), entrant_counts, strict=True))
    table = public.standings.table
    results = public.standings.results
    names = list(map(_shown_name, table.name, table.id))
    cells = format_rows(replace(table, name=names), _STANDINGS_COLUMNS, say)
    linked_ids = [player_id if player_id in home_ids else "" for player_id in table.id]

    event_by_row, keys = factorize(list(_event_keys(table)))
    rows_by_event = split_by_key(event_by_row, np.arange(len(table)))
    results_by_event = split_by_key(event_by_row[results.player], np.arange(len(results)))
    for key, rows, result_rows in zip(keys, rows_by_event, results_by_event, strict=True):
        event_results = results.rows(result_rows)
        rounds = _sort_rounds(event_results.round)
        notes = list(_notes(event_results, rounds, public.month.period, say))
        if (absent_count := entrants_by_key[key] - len(rows)) > 0:
            notes.append(say("event_page.absent", count=absent_count))
        pages[key] |= {
            "rows": [(*cells[row], linked_ids[row]) for row in rows.tolist()],
            "met": _results_by_player(event_results, int(rows[0]), len(rows)),
            "rounds": rounds,
            "notes": notes,
        }
    return pages


def _shown_name(name: str, player_id: str) -> str:
    return name or ("" if is_stand_in(player_id) else player_id)


def _start_event_pages(events: EventsTable, say: Language) -> dict[str, dict[str, Any]]:
    """Returns each event's page by its key, with its heading but no players yet."""
    keys = list(_event_keys(events))
    # Namesakes in one file share a page, since a report does not tell their games apart.
    days_by_key: dict[str, set[date]] = defaultdict(set)
    for key, start, end in zip(keys, events.start, events.end, strict=True):
        days_by_key[key].update(filter(None, (start, end)))
    pages: dict[str, dict[str, Any]] = {}
    for key, name, rating_type in zip(keys, events.event, events.type, strict=True):
        days = sorted(days_by_key[key])
        dates = " – ".join(map(say.format_value, days[:1] + days[1:][-1:]))
        facts = [say(f"type.{rating_type}"), dates]
        pages[key] = {
            "name": name,
            "facts": facts,
            "rows": [],
            "met": [],
            "rounds": [],
            "notes": [],
        }
    return pages


def _sort_rounds(round_names: Iterable[str]) -> list[str]:
    return sorted(set(round_names) - {""}, key=lambda name: (round_sort_key(name), name))


def _results_by_player(results: RoundResults, first_row: int, player_count: int) -> list[Any]:
    opponents = np.where(results.opponent == NO_ROW, 0, results.opponent - first_row + 1)
    symbols = map(_result_symbol, results.score.tolist(), results.status.tolist())
    games = zip(results.round, opponents.tolist(), symbols, strict=True)
    games_by_player: list[Any] = [[] for _ in range(player_count)]
    for player, game in zip((results.player - first_row).tolist(), games, strict=True):
        games_by_player[player].append(game)
    return games_by_player


def _result_symbol(half_points: int, status: int) -> str:
    if status == GameStatus.UNFINISHED:
        return _UNFINISHED_SYMBOL
    if status == GameStatus.FORFEIT:
        return _FORFEIT_SYMBOLS[half_points]
    mark = _LEFT_OUT_MARK if status == GameStatus.EXCLUDED else ""
    return SCORE_SYMBOLS[half_points] + mark


def _notes(results: RoundResults, rounds: list[str], period: Month, say: Language) -> Iterator[str]:
    """Yields what a reader must know of an event that this list did not rate as a whole."""
    if rounds and round_sort_key(rounds[0])[:1] > [1]:
        yield say("event_page.later_rounds", round=rounds[0])
    games = results.rows(results.status == PLAYED)
    if (games.period == period).all():
        return
    for list_number in np.unique(games.period).tolist():
        list_games = games.rows(games.period == list_number)
        details = {"month": Month(list_number), "count": len(list_games) // SIDES_PER_GAME}
        list_name = "this_list" if list_number == period else "earlier_list"
        if "" in list_games.round:
            yield say(f"event_page.games_on_{list_name}", **details)
        else:
            ranges = _format_ranges(set(list_games.round), rounds)
            key = f"event_page.rounds_on_{list_name}"
            yield say(key, rounds=ranges, round_count=len(set(list_games.round)), **details)
    yield say("event_page.continued")


def _format_ranges(chosen_rounds: set[str], rounds: list[str]) -> str:
    """Returns a text such as `1–4, 6`."""
    runs = [
        list(run) for is_chosen, run in groupby(rounds, chosen_rounds.__contains__) if is_chosen
    ]
    return ", ".join("–".join(run[:1] + run[1:][-1:]) for run in runs)
