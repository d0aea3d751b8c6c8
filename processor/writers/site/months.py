"""Writes one month's part of the site: its lists, news, events and players' statements."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from processor.model.codes import RATING_TYPES
from processor.model.report.public import (
    CensoredMonth,
    UncensoredMonth,
)
from processor.text.language import Language
from processor.writers.site.careers import summarise_careers
from processor.writers.site.data import files_checksum, shard_number, write_data_script
from processor.writers.site.events import event_index_rows, event_pages, event_table_headers
from processor.writers.site.lists import list_rows, split_by_type
from processor.writers.site.news import news_page, news_table_headers
from processor.writers.site.players import statements_by_player

# Up to this many months, each may have this many files. Of a site's 2,000, that leaves enough for
# the players and the search.
_MONTHS_AT_FULL_SIZE = 40
_FILES_AT_FULL_SIZE = 38
_LIST_AND_NEWS_FILES = len(RATING_TYPES) + 1
_MIN_FILES = 2  # One has the statements, and one the events.
_GAMES_PER_SHARD = 1500
_GAME_SHARDS_PER_EVENT_SHARD = 4


def max_files_per_month(month_count: int) -> int:
    """Returns how many files a month's statements and events may take.

    A month's share of the site halves each time that the number of months doubles.
    """
    doublings = max(math.ceil(math.log2(month_count / _MONTHS_AT_FULL_SIZE)), 0)
    return max((_FILES_AT_FULL_SIZE >> doublings) - _LIST_AND_NEWS_FILES, _MIN_FILES)


def month_table_headers(say: Language) -> dict[str, Any]:
    return event_table_headers(say) | news_table_headers(say)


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
    lists_by_type = split_by_type(month.rating_list)

    data_by_file = _split_into_shards("games", statements_by_id, game_shards)
    data_by_file |= _split_into_shards("events", event_pages(public, home_ids, say), event_shards)
    rows_by_type = {name: list_rows(rating_list) for name, rating_list in lists_by_type.items()}
    # Once the statements and events can be packed no tighter, the lists share a file too.
    has_one_list_file = max_files == _MIN_FILES
    data_by_file |= {"lists": rows_by_type} if has_one_list_file else rows_by_type
    data_by_file["news"] = news_page(public, say)
    paths = [
        write_data_script(site_folder, f"{month.period}/{name}", data)
        for name, data in data_by_file.items()
    ]

    summary = {
        "checksum": files_checksum(paths),
        "file_count": len(paths),
        "has_ages": any(month.rating_list.age_group),
        "about": {
            "hasOneListFile": has_one_list_file,
            "shards": game_shards,
            "eventShards": event_shards,
            "types": list(lists_by_type),
            "revised": public.is_revised,
        },
        "careers": summarise_careers(month.period, month.rating_list, month.tables.games, home_ids),
        "events": event_index_rows(public, say),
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
