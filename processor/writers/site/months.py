"""Writes one month's part of the site: its lists, news, events and players' statements."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from processor.model.codes import RATING_TYPES, GameStatus, KReason
from processor.model.report.fields import fill_blanks
from processor.model.report.public import (
    CensoredMonth,
    PublicList,
    ResultsTable,
    TitlesTable,
    UncensoredMonth,
)
from processor.model.report.tables import ChangesTable, EventsTable, FirstRatingsTable, GamesTable
from processor.resources import setting
from processor.text.language import Language
from processor.writers.site.data import column_headers, format_rows, shard_number, write_data_script
from processor.writers.site.players import statements_by_player

# Up to this many months, each may have this many files. So a site stays under 2,000 files.
_MONTHS_AT_FULL_SIZE = 40
_FILES_AT_FULL_SIZE = 44
_LIST_AND_NEWS_FILES = len(RATING_TYPES) + 1
_GAMES_PER_SHARD = 1500
_GAME_SHARDS_PER_EVENT_SHARD = 4
_MAX_FIRST_RATINGS_IN_NEWS = 100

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
_GAIN_COLUMNS = (ChangesTable.name, ChangesTable.type, ChangesTable.change, ChangesTable.new_rating)
_FIRST_RATING_COLUMNS = (FirstRatingsTable.name, FirstRatingsTable.type, FirstRatingsTable.rating)
_TITLE_COLUMNS = (TitlesTable.name, TitlesTable.title, TitlesTable.rating)

_SCORE_SYMBOLS = {1.0: "1", 0.5: "½", 0.0: "0"}


def max_files_per_month(month_count: int) -> int:
    """Returns how many files a month's statements and events may take.

    A month's share of the site halves each time that the number of months doubles.
    """
    doublings = max(math.ceil(math.log2(month_count / _MONTHS_AT_FULL_SIZE)), 0)
    return max((_FILES_AT_FULL_SIZE >> doublings) - _LIST_AND_NEWS_FILES, 2)


def month_table_headers(say: Language) -> dict[str, Any]:
    return {
        "results": column_headers(_RESULT_COLUMNS, say),
        "events": column_headers(_EVENT_COLUMNS, say),
        "gains": column_headers(_GAIN_COLUMNS, say),
        "firsts": column_headers(_FIRST_RATING_COLUMNS, say),
        "titles": column_headers(_TITLE_COLUMNS, say),
    }


def write_site_month(
    public: CensoredMonth, site_folder: Path, max_files: int, say: Language
) -> tuple[list[Path], dict[str, Any]]:
    """Writes the month's files. Returns them, with what the rest of the site needs to know."""
    month = public.month
    game_shards = _count_game_shards(len(month.tables.games), max_files)
    event_shards = math.ceil(game_shards / _GAME_SHARDS_PER_EVENT_SHARD)
    home_ids = _find_home_players(month)
    statements_by_id = {
        player_id: statements
        for player_id, statements in statements_by_player(month.tables, say).items()
        if player_id in home_ids
    }
    lists_by_type = {
        rating_type: month.rating_list.rows(month.rating_list.type == rating_type)
        for rating_type in RATING_TYPES
        if rating_type in month.rating_list.type
    }

    data_by_file = _split_into_shards("games", statements_by_id, game_shards)
    data_by_file |= _split_into_shards("events", _event_pages(public, home_ids, say), event_shards)
    for rating_type, rating_list in lists_by_type.items():
        data_by_file[rating_type] = _list_rows(rating_list)
    data_by_file["news"] = _news_page(public, say)
    paths = [
        write_data_script(site_folder, f"{month.period}/{name}", data)
        for name, data in data_by_file.items()
    ]

    summary = {
        "about": {
            "shards": game_shards,
            "eventShards": event_shards,
            "types": list(lists_by_type),
            "revised": public.is_revised,
        },
        "ratings": {
            rating_type: [rating_list.id.tolist(), fill_blanks(rating_list.rating).tolist()]
            for rating_type, rating_list in lists_by_type.items()
        },
        "before": _old_ratings(month.tables.changes),
        "played": list(statements_by_id),
    }
    return paths, summary


def _count_game_shards(game_count: int, max_files: int) -> int:
    # The games may take four files in five, and the events take the fifth.
    max_shards = max_files * _GAME_SHARDS_PER_EVENT_SHARD // (_GAME_SHARDS_PER_EVENT_SHARD + 1)
    needed_shards = math.ceil(game_count / _GAMES_PER_SHARD)
    return max(min(needed_shards, max_shards), 1)


def _split_into_shards(
    file_prefix: str, data_by_key: Mapping[str, Any], shard_count: int
) -> dict[str, Any]:
    """Returns the contents of each shard, by the name of its file."""
    shards: list[dict[str, Any]] = [{} for _ in range(shard_count)]
    for key, data in data_by_key.items():
        shards[shard_number(key, shard_count)][key] = data
    return {f"{file_prefix}-{number}": shard for number, shard in enumerate(shards)}


def _find_home_players(month: UncensoredMonth) -> set[str]:
    """Returns the IDs that get a page. Guests and other federations' players are opponents only."""
    home_federations = ["", *set(month.rating_list.federation)]
    is_from_home = np.isin(month.players.federation, home_federations)
    return {
        *month.rating_list.id,
        *month.tables.changes.id,
        *month.tables.pending.id,
        *month.players.id[is_from_home],
    }


def _old_ratings(changes: ChangesTable) -> list[tuple[str, str, int]]:
    """Returns the type, ID and old rating of each change that began from a rating of its type."""
    changes = changes.rows(changes.k_reason != KReason.STANDARD.code)
    old_ratings = fill_blanks(changes.old_rating).tolist()
    return list(zip(changes.type, changes.id, old_ratings, strict=True))


def _list_rows(rating_list: PublicList) -> list[tuple[Any, ...]]:
    columns = (
        rating_list.id,
        fill_blanks(rating_list.rank, 0).tolist(),
        fill_blanks(rating_list.rating, 0).tolist(),
        fill_blanks(rating_list.change, 0).tolist(),
        fill_blanks(rating_list.games, 0).tolist(),
        rating_list.inactive.astype(int).tolist(),
        rating_list.age_group,
    )
    return list(zip(*columns, strict=True))


def _event_keys(table: EventsTable | ResultsTable | GamesTable) -> Iterator[str]:
    """Yields the key of each row's event. In a censored month, `file` is the event's number."""
    for number, rating_type in zip(table.file, table.type, strict=True):
        yield f"{number}-{rating_type}"


def _news_page(public: CensoredMonth, say: Language) -> dict[str, Any]:
    changes = public.month.tables.changes
    gain_order = np.argsort(-changes.change, kind="stable")
    best_changes = changes.rows(gain_order[: setting("ready_lists", "gains")])
    gains = best_changes.rows(best_changes.change > 0)

    first_ratings = public.month.tables.first_ratings
    rating_order = np.argsort(-first_ratings.rating, kind="stable")
    best_firsts = first_ratings.rows(rating_order[:_MAX_FIRST_RATINGS_IN_NEWS])

    events = public.month.events
    start_days = [day and say.format_value(day) for day in events.start]
    event_rows = format_rows(replace(events, start=start_days), _EVENT_COLUMNS, say)
    return {
        "gains": format_rows(gains, (*_GAIN_COLUMNS, ChangesTable.id), say),
        "firsts": format_rows(best_firsts, (*_FIRST_RATING_COLUMNS, FirstRatingsTable.id), say),
        "moreFirsts": len(first_ratings) - len(best_firsts),
        "titles": format_rows(public.titles, (*_TITLE_COLUMNS, TitlesTable.id), say),
        "events": [(*row, key) for row, key in zip(event_rows, _event_keys(events), strict=True)],
    }


def _event_pages(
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
