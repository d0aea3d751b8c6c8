"""An index of every published month by player, in SQLite.

It is a cache of the reports: delete it, and it is made again.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from processor.archive.carry_tables import CarriedRatings
from processor.archive.published import read_published_list
from processor.archive.rule_numbers import pack_rule_summary, unpack_rule_summary
from processor.archive.statements import (
    STATEMENT_TABLES,
    read_coded_table,
    read_merged_ids,
    read_names_by_id,
)
from processor.archive.stored_report import StoredReport
from processor.model.codes import RATING_TYPES
from processor.model.federation import Register, RegisterEntry
from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.report.fields import ReportColumn, ReportTable, fill_blanks
from processor.model.report.tables import EventsTable
from processor.model.rules.summary import RuleSummary
from processor.text.names.folding import folded_words

_Table = TypeVar("_Table", bound=ReportTable)

_DATABASE_FILE = "history-4.sqlite"  # Another schema must take another name.
_LOCK_TIMEOUT_SECONDS = 60
_MAX_SEARCH_WORDS = 8
_DETAILS = ("id", "name", "birth_year", "sex", "title", "federation", "club", "region")
_DETAILS_SQL = ", ".join(_DETAILS)
# The ratings have a row for everyone, so they are kept whole only for the latest month.
_MONTHLY_TABLES = [table for table in STATEMENT_TABLES if table is not CarriedRatings]
_CAREER_COLUMNS = (
    CarriedRatings.id,
    CarriedRatings.type,
    CarriedRatings.rating,
    CarriedRatings.peak,
)


class PlayedEvent(NamedTuple):
    period: Month
    name: str
    start: date | None


def _columns_sql(table_class: type[ReportTable]) -> str:
    return ", ".join(f'"{column.name}"' for column in table_class.report_columns())


def _placeholders(count: int) -> str:
    return ", ".join("?" * count)


def _schema_statements() -> Iterator[str]:
    # A source is a month's report or `players`, and `stamp` is its digest.
    yield (
        "create table if not exists sources (name text primary key, stamp text, rule_numbers text)"
    )
    # `words` has the folded words of a player's names and IDs, with a space on each side of each.
    yield f"create table if not exists players ({_DETAILS_SQL}, rating, words, primary key (id))"
    yield (
        "create table if not exists ranks"
        " (id text, type text, rank integer, primary key (id, type)) without rowid"
    )
    yield "create table if not exists former_ids (old text primary key, id text)"
    yield (
        "create table if not exists names"
        " (id text, name text, primary key (id, name)) without rowid"
    )
    yield (
        "create table if not exists events"
        " (month integer, file text, event text, start text, primary key (month, file, event))"
    )
    yield (
        "create table if not exists listed (month integer, id text, type text, rating integer,"
        " peak integer, primary key (month, id, type)) without rowid"
    )
    for table_class in STATEMENT_TABLES:
        name = table_class.file_stem
        yield f"create table if not exists {name} (month integer, {_columns_sql(table_class)})"
        yield f"create index if not exists {name}_by_id on {name} (id, month)"


@contextmanager
def open_history_index(cache_dir: Path) -> Iterator["HistoryIndex"]:
    """Opens the index in one transaction, so that changes take effect together or not at all."""
    cache_dir.mkdir(exist_ok=True)
    database = sqlite3.connect(cache_dir / _DATABASE_FILE, timeout=_LOCK_TIMEOUT_SECONDS)
    with closing(database), database:
        for statement in _schema_statements():
            database.execute(statement)
        yield HistoryIndex(database)


def delete_history_index(cache_dir: Path) -> None:
    (cache_dir / _DATABASE_FILE).unlink(missing_ok=True)


def delete_earlier_indexes(cache_dir: Path) -> None:
    """Deletes the indexes of earlier schemas, which may take hundreds of megabytes."""
    for path in cache_dir.glob("history*.sqlite"):
        if path.name != _DATABASE_FILE:
            with suppress(OSError):
                path.unlink()


class HistoryIndex:
    """Finds players, and a player's rows in any published month, without opening the reports."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._execute = database.execute
        self._execute_many = database.executemany

    def source_digests(self) -> dict[str, str]:
        """Returns the digests of what has been indexed: each month's report, and `players`."""
        return dict(self._execute("select name, stamp from sources"))

    def drop_month(self, period: Month) -> None:
        deletion = self._execute("delete from sources where name = ?", [str(period)])
        if deletion.rowcount:
            self._execute("delete from events where month = ?", [int(period)])
            self._execute("delete from listed where month = ?", [int(period)])
            for table_class in _MONTHLY_TABLES:
                self._execute(f"delete from {table_class.file_stem} where month = ?", [int(period)])

    def add_month(self, report: StoredReport, digest: str) -> None:
        """Indexes a report, in place of any other of its month."""
        self.drop_month(report.period)
        for table_class in _MONTHLY_TABLES:
            self._add_table(report, table_class)
        self._add_listed(report)
        self._add_events(report)
        names_by_id = read_names_by_id(report)
        self._execute_many("insert or ignore into names values (?, ?)", names_by_id.items())
        rule_numbers_by_type = {
            rating_type: pack_rule_summary(report.rule_summary(rating_type))
            for rating_type in RATING_TYPES
        }
        self._execute(
            "insert into sources values (?, ?, ?)",
            [str(report.period), digest, json.dumps(rule_numbers_by_type)],
        )

    def _add_table(self, report: StoredReport, table_class: type[ReportTable]) -> None:
        table = read_coded_table(report, table_class)
        columns = [[int(report.period)] * len(table)]
        columns += [table[column].tolist() for column in table_class.report_columns()]
        query = f"insert into {table_class.file_stem} values ({_placeholders(len(columns))})"
        self._execute_many(query, zip(*columns, strict=True))

    def _add_listed(self, report: StoredReport) -> None:
        ratings = report.read_table(CarriedRatings, _CAREER_COLUMNS)
        listed = ratings.rows(ratings.rating > 0)
        rows = zip(*(listed[column].tolist() for column in _CAREER_COLUMNS), strict=True)
        query = f"insert or ignore into listed values ({int(report.period)}, ?, ?, ?, ?)"
        self._execute_many(query, rows)

    def _add_events(self, report: StoredReport) -> None:
        columns = [EventsTable.file, EventsTable.event, EventsTable.start]
        events = report.read_table(EventsTable, columns)
        rows = (
            (int(report.period), file, name, start.isoformat() if start else None)
            for file, name, start in zip(events.file, events.event, events.start, strict=True)
        )
        self._execute_many("insert or ignore into events values (?, ?, ?, ?)", rows)

    def set_players(self, latest_report: StoredReport, register: Register, digest: str) -> None:
        """Indexes the latest report's players, to be found by any name or ID that they have had."""
        current_ids_by_old = read_merged_ids(latest_report)
        for entry in register.values():
            current_ids_by_old |= dict.fromkeys(entry.other_ids, entry.id)
        self._execute("delete from carry_ratings")
        self._add_table(latest_report, CarriedRatings)
        players = Players.from_table(latest_report.players)
        player_rows = self._build_player_rows(
            players, latest_report.period, register, current_ids_by_old
        )
        self._execute("delete from players")
        self._execute("delete from former_ids")
        self._execute("delete from ranks")

        rating_list = read_published_list(latest_report)
        ranks = fill_blanks(rating_list.rank).tolist()
        rank_rows = zip(rating_list.id, rating_list.type, ranks, strict=True)
        self._execute_many("insert into ranks values (?, ?, ?)", rank_rows)
        self._execute_many(
            f"insert into players values ({_placeholders(len(_DETAILS))}, ?, ?)", player_rows
        )
        self._execute_many("insert into former_ids values (?, ?)", current_ids_by_old.items())
        self._execute("insert or replace into sources values ('players', ?, '')", [digest])

    def _build_player_rows(
        self,
        players: Players,
        period: Month,
        register: Register,
        current_ids_by_old: dict[str, str],
    ) -> list[list[Any]]:
        """Returns the rows of the `players` table, with the register's corrections applied."""
        search_terms_by_id = self._read_search_terms(current_ids_by_old)
        # The last row wins, so a player with several ratings gets the first in the report.
        query = (
            "select id, rating from carry_ratings where month = ? and rating > 0"
            " order by rowid desc"
        )
        ratings_by_id = dict(self._execute(query, [int(period)]))
        columns = [getattr(players, detail).tolist() for detail in _DETAILS]
        rows = []
        for values in zip(*columns, strict=True):
            details = dict(zip(_DETAILS, values, strict=True))
            player_id = details["id"]
            search_terms = search_terms_by_id[player_id]
            if entry := register.get(player_id):
                details |= entry.corrections(_DETAILS)
                search_terms += [entry.name, *entry.aliases]
            words = dict.fromkeys(folded_words(" ".join([player_id, *search_terms])))
            rows.append(
                [*details.values(), ratings_by_id.get(player_id, 0), f" {' '.join(words)} "]
            )
        return rows

    def _read_search_terms(self, current_ids_by_old: dict[str, str]) -> defaultdict[str, list[str]]:
        """Returns every name and former ID that each player has had, by their current ID."""
        terms_by_id = defaultdict(list)
        for player_id, name in self._execute("select id, name from names"):
            terms_by_id[current_ids_by_old.get(player_id, player_id)].append(name)
        for old_id, new_id in current_ids_by_old.items():
            terms_by_id[current_ids_by_old.get(new_id, new_id)].append(old_id)
        return terms_by_id

    def search(self, text: str, limit: int) -> list[tuple[RegisterEntry, int]]:
        """Returns the players who have every word in their names or IDs, with their ratings.

        An exact ID comes first. A match at the start of a word ranks above one in the middle. A
        text without words finds the highest rated players.
        """
        words = folded_words(text)[:_MAX_SEARCH_WORDS]
        if words:
            condition = " and ".join(["instr(words, ?)"] * len(words))
            relevance = " + ".join(["(instr(words, ?) > 0)"] * len(words))
        else:
            condition = "rating > 0"
            relevance = "rating"
        query = (
            f"select {_DETAILS_SQL}, rating from players where {condition}"
            f" order by id = ? desc, {relevance} desc, rating desc, name limit ?"
        )
        word_starts = [f" {word}" for word in words]
        rows = self._execute(query, [*words, text.strip(), *word_starts, limit])
        return [(_entry_from_details(details), int(rating)) for *details, rating in rows]

    def find_player(self, player_id: str) -> RegisterEntry | None:
        """Returns the player who has this ID, or else the one who once had it."""
        query = (
            f"select {_DETAILS_SQL} from players"
            " where id in (?, (select id from former_ids where old = ?))"
            " order by id = ? desc"
        )
        rows = self._execute(query, [player_id, player_id, player_id]).fetchall()
        return _entry_from_details(rows[0]) if rows else None

    def ranks(self, player_id: str) -> dict[str, int]:
        """Returns the player's ranks on the latest lists, by rating type."""
        return dict(self._execute("select type, rank from ranks where id = ?", [player_id]))

    def current_and_former_ids(self, player_id: str) -> list[str]:
        query = "select old from former_ids where id = ? and old not in (select id from players)"
        former_ids = [old_id for (old_id,) in self._execute(query, [player_id])]
        return [player_id, *former_ids]

    def played_events(self, ids: Sequence[str]) -> list[PlayedEvent]:
        """Returns the events in which these IDs have a row, oldest first."""
        # A game may come from another of its event's files than the main one.
        query = (
            "select distinct month, event, coalesce(start, (select min(start) from events as named"
            " where named.month = games.month and named.event = games.event)) as day"
            " from games left join events using (month, file, event)"
            f" where id in ({_placeholders(len(ids))}) order by month, day, event"
        )
        return [
            PlayedEvent(Month(month), name, date.fromisoformat(start) if start else None)
            for month, name, start in self._execute(query, ids)
        ]

    def months_with_rows(self, table_class: type[ReportTable], ids: Sequence[str]) -> list[Month]:
        query = (
            f"select distinct month from {table_class.file_stem}"
            f" where id in ({_placeholders(len(ids))}) order by month"
        )
        return [Month(month) for (month,) in self._execute(query, ids)]

    def listed_ratings(self, period: Month, ids: Sequence[str]) -> CarriedRatings:
        """Returns the ratings and peaks that a month's lists have for these IDs."""
        query = (
            "select id, type, rating, peak from listed"
            f" where month = ? and id in ({_placeholders(len(ids))})"
        )
        rows = self._execute(query, [int(period), *ids])
        return _table_from_rows(CarriedRatings, _CAREER_COLUMNS, rows)

    def read_rows(self, table_class: type[_Table], period: Month, ids: Sequence[str]) -> _Table:
        """Returns the rows that one of a month's tables has for these IDs.

        Only the latest month has its `CarriedRatings`.
        """
        query = (
            f"select {_columns_sql(table_class)} from {table_class.file_stem}"
            f" where month = ? and id in ({_placeholders(len(ids))}) order by rowid"
        )
        rows = self._execute(query, [int(period), *ids])
        return _table_from_rows(table_class, table_class.report_columns(), rows)

    def rule_summaries(self, period: Month) -> dict[str, RuleSummary]:
        """Returns the rules that a month was rated under, by rating type."""
        query = "select rule_numbers from sources where name = ?"
        (numbers_json,) = self._execute(query, [str(period)]).fetchone()
        return {
            rating_type: unpack_rule_summary(numbers)
            for rating_type, numbers in json.loads(numbers_json).items()
        }


def _table_from_rows(
    table_class: type[_Table], columns: Sequence[ReportColumn], rows: Iterable[Sequence[Any]]
) -> _Table:
    filled_rows = []
    for values in rows:
        cells = zip(columns, values, strict=True)
        filled_rows.append({column: value for column, value in cells if value is not None})
    return table_class.from_rows(filled_rows)


def _entry_from_details(details: Sequence[Any]) -> RegisterEntry:
    return RegisterEntry(**dict(zip(_DETAILS, details, strict=True)))
