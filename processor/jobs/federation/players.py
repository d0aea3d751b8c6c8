"""Looking players up in the published lists."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from processor.archive.carry_tables import CarriedPending, CarriedPlayers, CarriedRatings
from processor.archive.federation.digests import file_digest
from processor.archive.federation.history import (
    HistoryIndex,
    delete_earlier_indexes,
    delete_history_index,
    open_history_index,
)
from processor.archive.federation.month_tables import MonthTables
from processor.archive.statements import read_merged_ids
from processor.jobs.federation.federation import Federation
from processor.jobs.public.month import infer_k_reasons
from processor.jobs.reading import open_report
from processor.model.federation import RegisterEntry
from processor.model.months import Month
from processor.model.options import Progress
from processor.model.phrase import phrase
from processor.model.problems import Refusal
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
from processor.writers.site.bundles import bundle_text
from processor.writers.site.careers import CareerFigures, summarise_careers
from processor.writers.site.players import (
    player_record,
    rating_summaries,
    script_texts,
    statements_by_player,
)

# The history index keeps a digest for each month, and one under this key for its players.
_PLAYERS_KEY = "players"


def history_digests(federation: Federation) -> dict[str, str]:
    """Returns the digests that the history index holds when it is up to date."""
    folder = federation.folder
    report_digests = {
        str(month): file_digest(path) for month, path in folder.report_paths().items()
    }
    if not report_digests:
        return {}
    register_digests = [file_digest(path) for path in folder.register_paths()]
    return report_digests | {_PLAYERS_KEY: short_digest((report_digests, register_digests))}


def history_is_fresh(federation: Federation) -> bool:
    with (
        suppress(sqlite3.DatabaseError),
        open_history_index(federation.folder.cache_dir) as history,
    ):
        return history.source_digests() == history_digests(federation)
    return False


def refresh_history(federation: Federation, progress: Progress) -> None:
    """Indexes the reports that are new or have been replaced. A damaged index is made anew."""
    with folder_lock(federation.folder.cache_dir):
        delete_earlier_indexes(federation.folder.cache_dir)
        try:
            _update_index(federation, progress)
        except sqlite3.DatabaseError:
            delete_history_index(federation.folder.cache_dir)
            _update_index(federation, progress)


def _update_index(federation: Federation, progress: Progress) -> None:
    cache_dir = federation.folder.cache_dir
    current_digests = history_digests(federation)
    report_paths = federation.folder.report_paths()
    with open_history_index(cache_dir) as history:
        indexed_digests = history.source_digests()
    has_lost_report = bool(indexed_digests.keys() - current_digests.keys())
    if has_lost_report:
        delete_history_index(cache_dir)
        indexed_digests = {}

    for month, path in report_paths.items():
        digest = current_digests[str(month)]
        if indexed_digests.get(str(month)) != digest:
            progress(phrase("progress.history", period=month))
            with open_history_index(cache_dir) as history:
                history.add_month(open_report(path, federation.options), digest)

    if indexed_digests.get(_PLAYERS_KEY) != current_digests.get(_PLAYERS_KEY):
        with open_history_index(cache_dir) as history:
            latest_report = open_report(report_paths[max(report_paths)], federation.options)
            register = federation.fresh_copy().register
            history.set_players(latest_report, register, current_digests[_PLAYERS_KEY])


def search_players(
    federation: Federation, text: str, limit: int
) -> list[tuple[RegisterEntry, int]]:
    """Returns the players whose names or IDs have every word of the text, with their ratings."""
    with open_history_index(federation.folder.cache_dir) as history:
        return history.search(text, limit)


def player_details(federation: Federation, player_id: str) -> RegisterEntry | None:
    """Finds a player by their ID, or by an ID that they once had."""
    with open_history_index(federation.folder.cache_dir) as history:
        player = history.find_player(player_id)
        if not player:
            return None
        _, *former_ids = history.current_and_former_ids(player.id)
        return replace(player, duplicates=tuple(former_ids))


def published_guests(federation: Federation, progress: Progress) -> dict[str, str]:
    """Returns the names, by ID, of those who have played and are not among the latest players."""
    report_paths = federation.folder.report_paths()
    if not report_paths:
        return {}
    latest_report = open_report(report_paths[max(report_paths)], federation.options)
    players = latest_report.read_table(CarriedPlayers, [CarriedPlayers.id, CarriedPlayers.check])
    player_ids = {*players.id, *read_merged_ids(latest_report)}
    for entry in federation.fresh_copy().register.values():
        player_ids.update(entry.other_ids)
    open_month = federation.with_progress(progress).open_report
    guests: set[tuple[str, str]] = set()
    for month in report_paths:
        tables = MonthTables(federation.folder, month, partial(open_month, month))
        guests.update(person for person in tables.participants if person[0] not in player_ids)
    # Of a guest's spellings, the one that sorts last is kept.
    return dict(sorted(guests))


def player_names(federation: Federation, ids: Sequence[str]) -> dict[str, str]:
    """Returns, by ID, the names that the index has just now. It may have none."""
    with (
        suppress(sqlite3.DatabaseError, OSError),
        open_history_index(federation.folder.cache_dir) as history,
    ):
        players = [history.find_player(player_id) for player_id in ids]
        names = {player.id: player.name for player in players if player}
        # The index does not have those whom only the register knows.
        with suppress(Refusal):
            register = federation.register if len(names) < len(ids) else {}
            new_ids = [player_id for player_id in ids if player_id in register]
            names = {player_id: register[player_id].name for player_id in new_ids} | names
        return names
    return {}


def player_page_data(
    federation: Federation, player: RegisterEntry, say: Language
) -> dict[str, Any]:
    """Returns the data for a player's page as the website has it, but with nothing held back."""
    period = max(federation.folder.report_paths())
    with open_history_index(federation.folder.cache_dir) as history:
        ids = history.current_and_former_ids(player.id)
        rules_by_type = history.rule_summaries(period)
        ranks_by_type = history.ranks(player.id)
        figures = _read_career(history, player, federation.folder.report_paths())
        carried_ratings = history.read_rows(CarriedRatings, period, ids)
        pending = history.read_rows(PendingTable, period, ids)

    list_rows = PublicList.from_table(carried_ratings.rows(carried_ratings.rating > 0))
    list_rows = replace(
        list_rows,
        birth_year=[player.birth_year] * len(list_rows),
        rank=[ranks_by_type.get(rating_type, 0) for rating_type in list_rows.type],
    )
    list_rows = replace(list_rows, k_reason=infer_k_reasons(list_rows, period, rules_by_type))
    summaries_by_type = rating_summaries(list_rows, pending, rules_by_type, say)[player.id]
    facts = (
        player.title,
        f"ID {player.id}",
        player.federation,
        player.birth_year,
        player.club,
        player.region,
    )
    name = player.name or player.id
    (career,) = figures.of_players(range(1))
    return {
        "record": player_record(player.id, name, facts, summaries_by_type, career),
        "opponents": figures.games.against_named_opponents(range(1)),
        "words": script_texts(say),
        "latest": int(period),
    }


def _read_career(
    history: HistoryIndex, player: RegisterEntry, months: Iterable[Month]
) -> CareerFigures:
    """Returns the figures of one player, who comes first. Their opponents are only named."""
    ids = history.current_and_former_ids(player.id)
    summaries = {}
    met_ids = set(ids)
    for month in months:
        rating_list = PublicList.from_table(history.listed_ratings(month, ids))
        games = history.read_rows(GamesTable, month, ids)
        summaries[month] = summarise_careers(month, rating_list, games, ids)
        met_ids.update(games.opponent_id)

    names_by_id = {player.id: player.name}
    present_ids = {}
    for met_id in sorted(met_ids):
        if person := history.find_player(met_id):
            names_by_id[person.id] = person.name
            present_ids[met_id] = person.id
    return CareerFigures(summaries, names_by_id, present_ids)


def player_statements(
    federation: Federation, player_id: str, period: Month, say: Language
) -> list[dict[str, Any]]:
    """Returns a player's statements for one month, in the form that the website uses."""
    with open_history_index(federation.folder.cache_dir) as history:
        ids = history.current_and_former_ids(player_id)
        if period not in history.months_with_rows(GamesTable, ids):
            return []
        pending_games = history.read_rows(CarriedPending, period, ids)
        first_rating_games = [
            history.read_rows(FirstGamesTable, period, ids),
            FirstGamesTable.from_table(pending_games.rows(~pending_games.disregarded)),
        ]
        tables = PersonalTables(
            games=history.read_rows(GamesTable, period, ids),
            changes=history.read_rows(ChangesTable, period, ids),
            first_ratings=history.read_rows(FirstRatingsTable, period, ids),
            pending=history.read_rows(PendingTable, period, ids),
            first_rating_games=FirstGamesTable.concat(first_rating_games),
            rule_summaries=history.rule_summaries(period),
        )
    statements_by_id = statements_by_player(tables, say)
    return [statement for statements in statements_by_id.values() for statement in statements]


def site_bundle(name: str) -> str:
    """Returns one of the website's scripts or style sheets."""
    return bundle_text(name)
