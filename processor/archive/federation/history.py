"""Every published month by player, in SQLite. It is a cache of the reports: delete it, and it is made again."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from processor.archive.carry_tables import CarriedPlayers
from processor.archive.published import read_published_list
from processor.archive.rule_numbers import pack_rule_summary, unpack_rule_summary
from processor.archive.statements import STATEMENT_TABLES, read_merged_ids, read_names_by_id
from processor.archive.stored_report import StoredReport
from processor.model.codes import RATING_TYPES
from processor.model.federation import Register, RegisterEntry
from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.report.fields import ReportTable, fill_blanks
from processor.model.rules.summary import RuleSummary
from processor.text.names.folding import folded_words

_Table = TypeVar("_Table", bound=ReportTable)
_FILE = "history-1.sqlite"  # another layout takes another name
_MOST_WORDS = 8
_DETAILS = ("id", "name", "birth_year", "sex", "title", "federation", "club", "region")


def _columns(kind: type[ReportTable]) -> str:
    return ", ".join(f'"{column.name}"' for column in kind.report_columns())


def _schema() -> Iterator[str]:
    yield "create table if not exists sources (name text primary key, stamp text, rule_numbers text)"
    yield f"create table if not exists players ({', '.join(_DETAILS)}, rating, words, primary key (id))"
    yield "create table if not exists ranks (id text, type text, rank integer, primary key (id, type)) without rowid"
    yield "create table if not exists former_ids (old text primary key, id text)"
    yield "create table if not exists names (id text, name text, primary key (id, name)) without rowid"
    for kind in STATEMENT_TABLES:
        yield f"create table if not exists {kind.file_stem} (month integer, {_columns(kind)})"
        yield f"create index if not exists {kind.file_stem}_by_id on {kind.file_stem} (id, month)"


@contextmanager
def open_history_index(cache: Path) -> Iterator["HistoryIndex"]:
    """What is done with it takes effect together, or not at all."""
    cache.mkdir(exist_ok=True)
    with closing(sqlite3.connect(cache / _FILE, timeout=60)) as database, database:
        for statement in _schema():
            database.execute(statement)
        yield HistoryIndex(database)


def delete_history_index(cache: Path) -> None:
    (cache / _FILE).unlink(missing_ok=True)


class HistoryIndex:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._run, self._run_many = database.execute, database.executemany

    def source_digests(self) -> dict[str, str]:
        """Of what has been taken in: each month's report, and `players`."""
        return dict(self._run("select name, stamp from sources"))

    def drop_month(self, period: Month) -> None:
        if self._run("delete from sources where name = ?", [str(period)]).rowcount:
            for kind in STATEMENT_TABLES:
                self._run(f"delete from {kind.file_stem} where month = ?", [int(period)])

    def add_month(self, stored: StoredReport, stamp: str) -> None:
        self.drop_month(stored.period)
        for kind in STATEMENT_TABLES:
            table = stored.words_to_codes(stored.read_table(kind))
            columns = [
                [int(stored.period)] * len(table),
                *(table[column].tolist() for column in kind.report_columns()),
            ]
            marks = ", ".join("?" * len(columns))
            self._run_many(
                f"insert into {kind.file_stem} values ({marks})", zip(*columns, strict=True)
            )
        self._run_many(
            "insert or ignore into names values (?, ?)", read_names_by_id(stored).items()
        )
        numbers = json.dumps(
            {kind: pack_rule_summary(stored.rule_summary(kind)) for kind in RATING_TYPES}
        )
        self._run("insert into sources values (?, ?, ?)", [str(stored.period), stamp, numbers])

    def set_players(self, latest: StoredReport, register: Register, stamp: str) -> None:
        """Each can be found by any name or ID that they have had."""
        former = read_merged_ids(latest) | {
            old: own.id for own in register.values() for old in own.other_ids
        }
        found_by = defaultdict(list)
        for player, name in (
            *self._run("select id, name from names"),
            *((new, old) for old, new in former.items()),
        ):
            found_by[former.get(player, player)].append(name)
        query = "select id, rating from carry_ratings where month = ? and rating > 0 order by rowid desc"
        ratings = dict(self._run(query, [int(latest.period)]))
        people, rows = latest.read_table(CarriedPlayers), []
        known = Players.from_table(people)
        columns = [getattr(known, name).tolist() for name in _DETAILS]
        for details in (
            dict(zip(_DETAILS, own, strict=True)) for own in zip(*columns, strict=True)
        ):
            player = details["id"]
            if own := register.get(player):
                details |= own.corrections(_DETAILS)
                found_by[player] += [own.name, *own.aliases]
            words = dict.fromkeys(folded_words(" ".join([player, *found_by[player]])))
            rows.append([*details.values(), ratings.get(player, 0), f" {' '.join(words)} "])
        self._run("delete from players")
        self._run("delete from former_ids")
        self._run("delete from ranks")
        listed = read_published_list(latest, people)
        self._run_many(
            "insert into ranks values (?, ?, ?)",
            zip(listed.id, listed.type, fill_blanks(listed.rank).tolist(), strict=True),
        )
        self._run_many(f"insert into players values ({', '.join('?' * (len(_DETAILS) + 2))})", rows)
        self._run_many("insert into former_ids values (?, ?)", former.items())
        self._run("insert or replace into sources values ('players', ?, '')", [stamp])

    def search(self, text: str, most: int) -> list[tuple[RegisterEntry, int]]:
        """Those with every word in their names or IDs, and their ratings. Words that begin so come first."""
        words = folded_words(text)[:_MOST_WORDS]
        has_all = " and ".join(["instr(words, ?)"] * len(words)) or "rating > 0"
        begins = " + ".join(["(instr(words, ?) > 0)"] * len(words)) or "rating"
        query = f"select {', '.join(_DETAILS)}, rating from players where {has_all}"
        query += f" order by id = ? desc, {begins} desc, rating desc, name limit ?"
        rows = self._run(query, [*words, text.strip(), *(f" {word}" for word in words), most])
        return [(_particulars(row), int(row[-1])) for row in rows]

    def find_player(self, player_id: str) -> RegisterEntry | None:
        """Also by an ID that they once had."""
        query = f"select {', '.join(_DETAILS)} from players where id in (?, (select id from former_ids where old = ?))"
        rows = self._run(f"{query} order by id = ? desc", [player_id] * 3).fetchall()
        return _particulars(rows[0]) if rows else None

    def ranks(self, player_id: str) -> dict[str, int]:
        return dict(self._run("select type, rank from ranks where id = ?", [player_id]))

    def current_and_former_ids(self, player_id: str) -> list[str]:
        query = "select old from former_ids where id = ? and old not in (select id from players)"
        return [player_id, *(old for (old,) in self._run(query, [player_id]))]

    def months_with_rows(self, kind: type[ReportTable], ids: Sequence[str]) -> list[Month]:
        query = f"select distinct month from {kind.file_stem} where id in ({', '.join('?' * len(ids))}) order by month"
        return [Month(month) for (month,) in self._run(query, ids)]

    def ratings(self, ids: Sequence[str]) -> dict[str, dict[Month, int]]:
        """By type. A month in which they were unrated has 0."""
        query = f"select type, month, rating from carry_ratings where id in ({', '.join('?' * len(ids))})"
        found: dict[str, dict[Month, int]] = defaultdict(dict)
        for kind, month, rating in self._run(f"{query} order by month, id = ?", [*ids, ids[0]]):
            found[kind][Month(month)] = int(rating or 0)
        # The list from which the first published month started.
        query = (
            f"select type, old_rating, month from changes where id in ({', '.join('?' * len(ids))})"
        )
        for kind, rating, month in self._run(f"{query} and k_reason != 'standard'", ids):
            if month == min(found[kind]):
                found[kind] = {Month(month).previous: int(rating)} | found[kind]
        return found

    def read_rows(self, kind: type[_Table], period: Month, ids: Sequence[str]) -> _Table:
        query = f"select {_columns(kind)} from {kind.file_stem} where month = ? and id in ({', '.join('?' * len(ids))})"
        rows = self._run(f"{query} order by rowid", [int(period), *ids]).fetchall()
        return kind.from_rows(
            [
                {
                    own: cell
                    for own, cell in zip(kind.report_columns(), row, strict=True)
                    if cell is not None
                }
                for row in rows
            ]
        )

    def rule_summaries(self, period: Month) -> dict[str, RuleSummary]:
        (numbers,) = self._run(
            "select rule_numbers from sources where name = ?", [str(period)]
        ).fetchone()
        return {kind: unpack_rule_summary(packed) for kind, packed in json.loads(numbers).items()}


def _particulars(row: Sequence[Any]) -> RegisterEntry:
    return RegisterEntry(**dict(zip(_DETAILS, row, strict=False)))
