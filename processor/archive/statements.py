"""Reads one player's calculation from a stored report."""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import TypeVar, cast

from processor.archive.carry_tables import (
    CarriedDecisions,
    CarriedEvents,
    CarriedPending,
    CarriedPlayers,
    CarriedRatings,
)
from processor.archive.rated_games import read_event_memory
from processor.archive.stored_report import StoredReport
from processor.model.arrays import Array, group_rows, object_array
from processor.model.codes import BLACK, RATING_TYPES, WHITE, WIN
from processor.model.decisions import DecisionKind
from processor.model.report.fields import ReportTable, fill_blanks
from processor.model.report.statement import ListEntry, Statement
from processor.model.report.tables import (
    ChangesTable,
    EventsTable,
    FirstGamesTable,
    FirstRatingsTable,
    GamesTable,
    PendingTable,
    PlayerTable,
)

_Table = TypeVar("_Table", bound=ReportTable)

# A statement is read from these tables. Each has the columns `id` and `type`.
STATEMENT_TABLES: tuple[type[ReportTable], ...] = (
    GamesTable,
    ChangesTable,
    FirstRatingsTable,
    FirstGamesTable,
    PendingTable,
    CarriedPending,
    CarriedRatings,
)


def read_names_by_id(report: StoredReport) -> dict[str, str]:
    players = report.read_table(CarriedPlayers, [CarriedPlayers.id, CarriedPlayers.name])
    return dict(zip(players.id, players.name, strict=True))


def read_merged_ids(report: StoredReport) -> dict[str, str]:
    """Returns the ID that stays for each ID that has been merged into another."""
    columns = [CarriedDecisions.decision, CarriedDecisions.id, CarriedDecisions.value]
    decisions = report.read_table(CarriedDecisions, columns)
    merges = decisions.rows(decisions.decision == DecisionKind.SAME_PERSON)
    new_ids_by_old = dict(zip(merges.id, merges.value, strict=True))
    # A new ID may have been merged in its turn, so each chain is followed to its end.
    for _ in range(len(new_ids_by_old)):
        new_ids_by_old = {
            old_id: new_ids_by_old.get(new_id, new_id) for old_id, new_id in new_ids_by_old.items()
        }
    return new_ids_by_old


def read_former_ids(report: StoredReport, player_id: str) -> list[str]:
    return [old_id for old_id, new_id in read_merged_ids(report).items() if new_id == player_id]


def read_statement_table(report: StoredReport, table_class: type[_Table]) -> _Table:
    """Reads a table, in which a game's `file` is its event's, so that the two can be joined.

    The report itself names the page that the game was read from, and an event may have many.
    """
    table = report.read_table(table_class)
    if not isinstance(table, GamesTable):
        return table
    events = report.read_table(EventsTable, [EventsTable.event, EventsTable.type, EventsTable.file])
    return cast(_Table, with_files_of_events(table, events))


def with_files_of_events(table: GamesTable, events: EventsTable) -> GamesTable:
    """Gives each game its event's file. Both tables are in words, or both are in codes."""
    files_by_event = defaultdict(list)
    for name, rating_type, file in zip(events.event, events.type, events.file, strict=True):
        files_by_event[name, rating_type].append(file)

    def nearest_event_file(row: int) -> str:
        file: str = table.file[row]
        files = files_by_event.get((table.event[row], table.type[row]), [file])
        return file if file in files else max(files, key=partial(_count_shared_folders, file))

    groups, first_rows = group_rows(table.file, table.event, table.type)
    return replace(table, file=object_array(map(nearest_event_file, first_rows))[groups])


def read_coded_table(report: StoredReport, table_class: type[_Table]) -> _Table:
    """Reads a statement's table in codes. An earlier release's games get their colours too."""
    table = report.words_to_codes(read_statement_table(report, table_class))
    if isinstance(table, GamesTable) and not any(table.colour):
        return replace(table, colour=_remembered_colours(report, table))
    return table


def _remembered_colours(report: StoredReport, games: GamesTable) -> Array:
    """Returns each side's colour from the carry-over, or a blank where that leaves any doubt."""
    rows = report.read_table(CarriedEvents)
    memory = read_event_memory(report, rows.rows(rows.period == str(report.period)))
    colours_by_side = defaultdict(set)
    stored = memory.games
    types = [memory.events[event].type for event in stored.event]
    for player_ids, opponent_ids, scores, colour in (
        (stored.white, stored.black, stored.white_score, WHITE),
        (stored.black, stored.white, stored.black_score, BLACK),
    ):
        sides = zip(types, stored.round, player_ids, opponent_ids, scores / WIN, strict=True)
        for side, has_colours in zip(sides, stored.has_colours, strict=True):
            colours_by_side[side].add(colour if has_colours else "")

    sides = zip(games.type, games.round, games.id, games.opponent_id, games.score, strict=True)
    candidates = (colours_by_side[side] for side in sides)
    return object_array(min(colours) if len(colours) == 1 else "" for colours in candidates)


def _count_shared_folders(first: str, second: str) -> int:
    return len(set(PurePosixPath(first).parents) & set(PurePosixPath(second).parents))


def read_statements(report: StoredReport, player_id: str) -> list[Statement]:
    """Returns the player's statement for each rating type."""

    def read_rows_by_type(table_class: type[_Table]) -> dict[str, _Table]:
        whole_table = read_statement_table(report, table_class)
        table = report.words_to_codes(whole_table.rows(whole_table[PlayerTable.id] == player_id))
        return {
            rating_type: table.rows(table[PlayerTable.type] == rating_type)
            for rating_type in RATING_TYPES
        }

    games = read_rows_by_type(GamesTable)
    changes = read_rows_by_type(ChangesTable)
    first_ratings = read_rows_by_type(FirstRatingsTable)
    first_rating_games = read_rows_by_type(FirstGamesTable)
    pending = read_rows_by_type(PendingTable)
    pending_games = read_rows_by_type(CarriedPending)
    ratings = read_rows_by_type(CarriedRatings)
    return [
        Statement(
            type=rating_type,
            period=report.period,
            rules=report.rule_summary(rating_type),
            games=games[rating_type],
            change=changes[rating_type],
            first_rating=first_ratings[rating_type],
            pending=pending[rating_type],
            first_rating_games=(
                first_rating_games[rating_type] or select_counted_games(pending_games[rating_type])
            ),
            list_entry=_build_list_entry(ratings[rating_type]),
        )
        for rating_type in RATING_TYPES
    ]


def select_counted_games(pending_games: CarriedPending) -> FirstGamesTable:
    """Returns the pending games that count towards a first rating."""
    return FirstGamesTable.from_table(pending_games.rows(~pending_games.disregarded))


def _build_list_entry(table: CarriedRatings) -> ListEntry | None:
    """Returns the entry in a player's one row, or None if they have no row."""
    if not len(table):
        return None
    return ListEntry(
        rating=int(fill_blanks(table.rating, 0)[0]),
        k=int(fill_blanks(table.k, 0)[0]),
        games=int(fill_blanks(table.games, 0)[0]),
        inactive=bool(table.inactive[0]),
    )
