"""Looking players up in the published lists."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from processor.archive.carry_tables import CarriedPending, CarriedRatings
from processor.archive.federation.digests import file_digest
from processor.archive.federation.history import delete_history_index, open_history_index
from processor.jobs.federation.federation import Federation
from processor.jobs.public.month import infer_k_reasons
from processor.jobs.reading import open_report
from processor.model.federation import RegisterEntry
from processor.model.months import Month
from processor.model.options import Progress
from processor.model.phrase import phrase
from processor.model.report.public import PersonalTables, PublicList
from processor.model.report.tables import (
    ChangesTable,
    FirstGamesTable,
    FirstRatingsTable,
    GamesTable,
    PendingTable,
)
from processor.text.digest import short_digest
from processor.text.language import Language
from processor.writers.atomic import folder_lock
from processor.writers.site.data import ASSETS_FOLDER
from processor.writers.site.players import (
    player_record,
    rating_summaries,
    script_texts,
    statements_by_player,
)

_PLAYERS = "players"


def history_digests(federation: Federation) -> dict[str, str]:
    folder = federation.folder
    stamps = {str(month): file_digest(path) for month, path in folder.report_paths().items()}
    registers = list(map(file_digest, folder.register_paths()))
    return stamps | {_PLAYERS: short_digest((stamps, registers))} if stamps else {}


def history_is_fresh(federation: Federation) -> bool:
    with (
        suppress(sqlite3.DatabaseError),
        open_history_index(federation.folder.cache_dir) as history,
    ):
        return history.source_digests() == history_digests(federation)
    return False


def refresh_history(federation: Federation, progress: Progress) -> None:
    """Takes in the reports that are new or have been replaced."""
    with folder_lock(federation.folder.cache_dir):
        try:
            _refresh(federation, progress)
        except sqlite3.DatabaseError:
            delete_history_index(federation.folder.cache_dir)
            _refresh(federation, progress)


def _refresh(federation: Federation, progress: Progress) -> None:
    wanted, reports = history_digests(federation), federation.folder.report_paths()
    with open_history_index(federation.folder.cache_dir) as history:
        held = history.source_digests()
    if held.keys() - wanted.keys():
        delete_history_index(federation.folder.cache_dir)
        held = {}
    for month, path in reports.items():
        if held.get(str(month)) != wanted[str(month)]:
            progress(phrase("progress.history", period=month))
            with open_history_index(federation.folder.cache_dir) as history:
                history.add_month(open_report(path, federation.options), wanted[str(month)])
    if held.get(_PLAYERS) != wanted.get(_PLAYERS):
        with open_history_index(federation.folder.cache_dir) as history:
            latest = open_report(reports[max(reports)], federation.options)
            history.set_players(latest, federation.fresh_copy().register, wanted[_PLAYERS])


def search_players(federation: Federation, text: str, most: int) -> list[tuple[RegisterEntry, int]]:
    with open_history_index(federation.folder.cache_dir) as history:
        return history.search(text, most)


def player_details(federation: Federation, player_id: str) -> RegisterEntry | None:
    """Also by an ID that they once had."""
    with open_history_index(federation.folder.cache_dir) as history:
        return history.find_player(player_id)


def player_names(federation: Federation, ids: Sequence[str]) -> dict[str, str]:
    """Returns the names that the index has just now, which may be none."""
    with (
        suppress(sqlite3.DatabaseError, OSError),
        open_history_index(federation.folder.cache_dir) as history,
    ):
        return {found.id: found.name for found in map(history.find_player, ids) if found}
    return {}


def player_page_data(
    federation: Federation, details: RegisterEntry, say: Language
) -> dict[str, Any]:
    """As the website has it, but with nothing held back."""
    period = max(federation.folder.report_paths())
    with open_history_index(federation.folder.cache_dir) as history:
        ids, numbers, ranks = (
            history.current_and_former_ids(details.id),
            history.rule_summaries(period),
            history.ranks(details.id),
        )
        ratings, played = history.ratings(ids), history.months_with_rows(GamesTable, ids)
        carried, pending = (
            history.read_rows(CarriedRatings, period, ids),
            history.read_rows(PendingTable, period, ids),
        )
    listed = PublicList.from_table(carried.rows(carried.rating > 0))
    listed = replace(
        listed,
        birth_year=[details.birth_year] * len(listed),
        rank=[ranks.get(own, 0) for own in listed.type],
    )
    listed = replace(listed, k_reason=infer_k_reasons(listed, period, numbers))
    facts = (
        details.title,
        f"ID {details.id}",
        details.federation,
        details.birth_year,
        details.club,
        details.region,
    )
    standing = rating_summaries(listed, pending, numbers, say)[details.id]
    record = player_record(
        details.name or details.id, facts, standing, ratings, dict.fromkeys(played, details.id)
    )
    return {"record": record, "words": script_texts(say), "latest": int(period)}


def player_statements(
    federation: Federation, player_id: str, period: Month, say: Language
) -> list[dict[str, Any]]:
    with open_history_index(federation.folder.cache_dir) as history:
        ids = history.current_and_former_ids(player_id)
        if period not in history.months_with_rows(GamesTable, ids):
            return []
        waiting = history.read_rows(CarriedPending, period, ids)
        so_far = [
            history.read_rows(FirstGamesTable, period, ids),
            FirstGamesTable.from_table(waiting.rows(~waiting.disregarded)),
        ]
        tables = PersonalTables(
            games=history.read_rows(GamesTable, period, ids),
            changes=history.read_rows(ChangesTable, period, ids),
            first_ratings=history.read_rows(FirstRatingsTable, period, ids),
            pending=history.read_rows(PendingTable, period, ids),
            first_rating_games=FirstGamesTable.concat(so_far),
            rule_summaries=history.rule_summaries(period),
        )
    return [statement for own in statements_by_player(tables, say).values() for statement in own]


def site_asset_path(name: str) -> Path:
    """One of the website's own files."""
    return ASSETS_FOLDER / name
