"""Last month's report as this month's list."""

from datetime import date
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from processor.arrays import Array, col, cols, mapped, objects, positions, rows_of
from processor.layouts import CARRIED, EDITABLE, fingerprint, numbers, row_checks
from processor.loaders.stored import Stored
from processor.loaders.values import IMPOSSIBLE, Values
from processor.months import parse_month
from processor.problems import Where, refusal
from processor.records import Carried, Decision, RatedGames, Ratings, SuppliedList
from processor.rules import TYPES
from processor.tables import NOT_GIVEN, PENDING, WIN, make

_TABLES = [name for name in CARRIED if name != "carry_about"]


def read_report(stored: Stored) -> SuppliedList:
    with stored.reading_ahead([*_TABLES, *(f"list_{kind}" for kind in TYPES)]):
        return _read(stored)


def _read(stored: Stored) -> SuppliedList:
    tables = {name: stored.table(name) for name in _TABLES}
    for name, table in tables.items():
        if fingerprint(name, table) != stored.about.get(name):
            raise stored.damaged(name)
    if any(f"lists.{kind}" not in stored.about for kind in TYPES) or "federation" not in stored.about:
        raise stored.damaged("carry_about")
    players = {name: col(tables["carry_players"], name).copy() for name in ("id", "national_id", *EDITABLE)}
    players["birth_year"] = players["birth_year"].astype(np.int32)
    index = pd.Index(players["id"], dtype=object)

    def rows(table: pd.DataFrame) -> Array:
        return positions(index, col(table, "id"))

    ratings = []
    for kind in TYPES:
        if months := stored.months(f"lists.{kind}"):
            latest, history = (_of_type(tables[name], kind) for name in ("carry_ratings", "carry_history"))
            ratings += _lists(stored, kind, months, len(index), (rows(latest), latest), (rows(history), history))
    if {part.type for part in ratings} < set(col(tables["carry_ratings"], "type")) or not ratings:
        raise stored.damaged("carry_about")
    _take_corrections(stored, players, col(tables["carry_players"], "check"), ratings)
    carried = Carried(
        period=stored.period,
        pending=_pending(tables["carry_pending"], rows(tables["carry_pending"])),
        rated=[_rated_games(row) for row in _records(tables["carry_events"])],
        decisions=[_decision(row, stored.source.where) for row in _records(tables["carry_decisions"])],
        federation=stored.about["federation"].strip("-"),
        rules_checksum=stored.about.get("rules_checksum", "").strip("-"),
    )
    where = Where(stored.source.name, stored.title("carry_players"))
    return SuppliedList(stored.source.name, players, ratings, lambda _: where, carried)


def _of_type(table: pd.DataFrame, kind: str) -> pd.DataFrame:
    return rows_of(table, col(table, "type") == kind)


def _records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    return table.to_dict("records")


def _months(written: Array) -> Array:
    return mapped(written, lambda month: parse_month(month) or 0, np.int32)


def _lists(
    stored: Stored,
    kind: str,
    months: list[int],
    size: int,
    latest: tuple[Array, pd.DataFrame],
    history: tuple[Array, pd.DataFrame],
) -> list[Ratings]:
    """The latest list in full, and each earlier one from how it differs from the next."""
    rows, table = latest
    given = {name: numbers(table[name]) for name in ("rating", "k", "games", "total_games", "peak", "inactive")}
    given["last_game"] = _months(col(table, "last_game"))
    guesses = mapped(col(table, "guessed"), Values(stored.context.vocabulary).guessed, np.int32)
    given["guesses"] = np.where(given["rating"] > 0, guesses, NOT_GIVEN)
    columns = {name: np.full(size, 0 if name in ("rating", "k") else NOT_GIVEN, np.int32) for name in given}
    for name, values in given.items():
        columns[name][rows] = np.maximum(values, 0) if name in ("rating", "k") else values
    everyone, own_k = np.arange(size), np.ones(size, np.int8)
    found = [Ratings(kind, stored.period, everyone, columns | {"own_k": own_k})]
    rows, table = history
    month_of_row = _months(col(table, "list"))
    for month in reversed(months[:-1]):
        columns = {name: columns[name].astype(np.int16) for name in ("rating", "k")}
        for name, values in columns.items():
            values[rows[month_of_row == month]] = numbers(table[name], 0)[month_of_row == month]
        found.append(Ratings(kind, month, everyone, columns | {"own_k": own_k}))
    return found


def _pending(table: pd.DataFrame, players: Array) -> pd.DataFrame:
    same = ("event", "round", "opponent_id", "opponent_name", "opponent_rating", "disregarded")
    return make(
        PENDING,
        **{name: col(table, name) for name in same},
        type=mapped(col(table, "type"), TYPES.index, np.int32),
        player=players,
        period=_months(col(table, "period")),
        score=col(table, "score") * WIN,
    )


def _rated_games(row: dict[str, Any]) -> RatedGames:
    days = {name: row[name].toordinal() if isinstance(row[name], date) else 0 for name in ("start", "end", "date")}
    row.update(days, period=parse_month(row["period"]))
    return RatedGames(**row)


def _decision(row: dict[str, Any], where: Where) -> Decision:
    kind, since, number = row.pop("decision"), row.pop("since"), row.pop("number")
    return Decision(kind, where, **row, number=int(number) if number > 0 else 0, period=parse_month(since) or 1)


def _take_corrections(stored: Stored, players: dict[str, Array], checks: Array, ratings: list[Ratings]) -> None:
    """A detail may be corrected on the list that is read, or among the carried players. Ratings may not."""
    wanted = ["id", "rating", "k", *EDITABLE]
    values = Values(stored.context.vocabulary)
    carried = {name: players[name].copy() for name in EDITABLE}
    whole_list = stored.sheets("list") if stored.book is None else []
    lists = stored.table("list", ["type", *wanted], whole_list) if whole_list else None
    for latest in [part for part in ratings if part.month == stored.period]:
        name = f"list_{latest.type}" if stored.book else "list"
        sheets = stored.sheets(name) if stored.book else []
        if lists is None and not sheets:
            continue
        shown = stored.table("list", wanted, sheets) if lists is None else _of_type(lists, latest.type)
        where = Where(stored.source.name, stored.title(name))
        rows = positions(players["id"], col(shown, "id"))
        rating, k = cols(shown, "rating k")
        edited = (
            (rows < 0) | (rating != latest.columns["rating"][rows]) | (k != latest.columns["k"][rows])
            if len(rows)
            else rows
        )
        if edited.any():
            raise refusal("report-edited", where, names=col(shown, "name")[edited].tolist())
        if str(len(set(rows.tolist()))) != stored.about.get(f"published.{latest.type}"):
            raise stored.damaged(name)
        details = {field: col(shown, field) for field in EDITABLE} | {"sex": mapped(col(shown, "sex"), values.sex)}
        details["birth_year"] = details["birth_year"].astype(np.int32)
        differs = np.logical_or.reduce([details[field] != carried[field][rows] for field in EDITABLE])
        for at, row in zip(np.flatnonzero(differs).tolist(), rows[differs].tolist(), strict=True):
            pairs = [(carried[field][row], details[field][at]) for field in EDITABLE]
            # The row as it was written is the mix of the two that has the stored checksum.
            mixes = list(product(*pairs))
            sums = row_checks(dict(zip(EDITABLE, map(objects, zip(*mixes, strict=True)), strict=True)))
            original = next((mix for mix, own in zip(mixes, sums, strict=True) if own == checks[row]), None)
            if original is None:
                raise refusal("report-conflict", where, name=carried["name"][row])
            for field, was, (_, on_list) in zip(EDITABLE, original, pairs, strict=True):
                if on_list != was:
                    players[field][row] = on_list
    players["sex"] = mapped(players["sex"], values.sex)
    if (impossible := players["birth_year"] == IMPOSSIBLE).any():
        stored.context.problems.warn(
            "impossible-birth", stored.source.where, names=players["name"][impossible].tolist()
        )
        players["birth_year"][impossible] = 0
