"""Looking players up in the published lists."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from processor.archive.carry_tables import CarriedPending, CarriedRatings
from processor.archive.federation.digests import file_digest
from processor.archive.federation.history import forget_history, open_history
from processor.jobs.federation.federation import Federation
from processor.jobs.public.month import k_reasons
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
from processor.text.digest import digest
from processor.text.language import Language
from processor.writers.atomic import turn_at
from processor.writers.site.data import ASSETS
from processor.writers.site.players import (
    page_words,
    player_record,
    standings,
    statements_by_player,
)

_PLAYERS = "players"


def history_stamps(federation: Federation) -> dict[str, str]:
    folder = federation.folder
    stamps = {str(month): file_digest(path) for month, path in folder.reports().items()}
    registers = list(map(file_digest, folder.registers()))
    return stamps | {_PLAYERS: digest((stamps, registers))} if stamps else {}


def history_is_fresh(federation: Federation) -> bool:
    with suppress(sqlite3.DatabaseError), open_history(federation.folder.cache) as history:
        return history.stamps() == history_stamps(federation)
    return False


def refresh_history(federation: Federation, progress: Progress) -> None:
    """Takes in the reports that are new or have been replaced."""
    with turn_at(federation.folder.cache):
        try:
            _refresh(federation, progress)
        except sqlite3.DatabaseError:
            forget_history(federation.folder.cache)
            _refresh(federation, progress)


def _refresh(federation: Federation, progress: Progress) -> None:
    wanted, reports = history_stamps(federation), federation.folder.reports()
    with open_history(federation.folder.cache) as history:
        held = history.stamps()
    if held.keys() - wanted.keys():
        forget_history(federation.folder.cache)
        held = {}
    for month, path in reports.items():
        if held.get(str(month)) != wanted[str(month)]:
            progress(phrase("progress.history", period=month))
            with open_history(federation.folder.cache) as history:
                history.add_month(open_report(path, federation.given), wanted[str(month)])
    if held.get(_PLAYERS) != wanted.get(_PLAYERS):
        with open_history(federation.folder.cache) as history:
            latest = open_report(reports[max(reports)], federation.given)
            history.set_players(latest, federation.reopened().register, wanted[_PLAYERS])


def search_players(federation: Federation, text: str, most: int) -> list[tuple[RegisterEntry, int]]:
    with open_history(federation.folder.cache) as history:
        return history.search(text, most)


def player_details(federation: Federation, player_id: str) -> RegisterEntry | None:
    """Also by an ID that they once had."""
    with open_history(federation.folder.cache) as history:
        return history.player(player_id)


def player_names(federation: Federation, ids: Sequence[str]) -> dict[str, str]:
    """Returns the names that the index has just now, which may be none."""
    with suppress(sqlite3.DatabaseError, OSError), open_history(federation.folder.cache) as history:
        return {found.id: found.name for found in map(history.player, ids) if found}
    return {}


def player_page(federation: Federation, details: RegisterEntry, say: Language) -> dict[str, Any]:
    """As the website has it, but with nothing held back."""
    period = max(federation.folder.reports())
    with open_history(federation.folder.cache) as history:
        ids, numbers, ranks = (
            history.ids_of(details.id),
            history.rule_numbers(period),
            history.ranks(details.id),
        )
        ratings, played = history.ratings(ids), history.months_with(GamesTable, ids)
        carried, pending = (
            history.rows(CarriedRatings, period, ids),
            history.rows(PendingTable, period, ids),
        )
    listed = PublicList.of(carried.rows(carried.rating > 0))
    listed = replace(
        listed,
        birth_year=[details.birth_year] * len(listed),
        rank=[ranks.get(own, 0) for own in listed.type],
    )
    listed = replace(listed, k_reason=k_reasons(listed, period, numbers))
    facts = (
        details.title,
        f"ID {details.id}",
        details.federation,
        details.birth_year,
        details.club,
        details.region,
    )
    standing = standings(listed, pending, numbers, say)[details.id]
    record = player_record(
        details.name or details.id, facts, standing, ratings, dict.fromkeys(played, details.id)
    )
    return {"record": record, "words": page_words(say), "latest": int(period)}


def player_month(
    federation: Federation, player_id: str, period: Month, say: Language
) -> list[dict[str, Any]]:
    with open_history(federation.folder.cache) as history:
        ids = history.ids_of(player_id)
        if period not in history.months_with(GamesTable, ids):
            return []
        waiting = history.rows(CarriedPending, period, ids)
        so_far = [
            history.rows(FirstGamesTable, period, ids),
            FirstGamesTable.of(waiting.rows(~waiting.disregarded)),
        ]
        tables = PersonalTables(
            games=history.rows(GamesTable, period, ids),
            changes=history.rows(ChangesTable, period, ids),
            first_ratings=history.rows(FirstRatingsTable, period, ids),
            pending=history.rows(PendingTable, period, ids),
            games_so_far=FirstGamesTable.stacked(so_far),
            rule_numbers=history.rule_numbers(period),
        )
    return [statement for own in statements_by_player(tables, say).values() for statement in own]


def page_script(name: str) -> Path:
    """One of the website's own files."""
    return ASSETS / name
