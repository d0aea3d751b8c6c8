"""One player's calculation in words and tables, for `explain`, `calc` and `first`."""

from typing import Any

import pandas as pd

from processor.language import Language
from processor.writers.cells import number_text
from processor.writers.terminal import table_lines

_GAME_COLUMNS = "round opponent_name opponent_rating score difference expected k change status note"

STATEMENT_TABLES = ("games", "changes", "first_ratings", "first_games", "pending", "carry_pending")

Numbers = dict[str, Any]


def _figures(row: "pd.Series[Any]") -> dict[str, Any]:
    kinds = {
        "change_exact": "exact",
        "change": "signed",
        "dp": "signed",
        "expected": "decimal",
        "average": "decimal",
        "p": "decimal",
    }
    return {
        str(name): value
        if isinstance(value, str)
        else ""
        if pd.isna(value)
        else number_text(float(value), kinds.get(str(name), "int"), True)
        for name, value in row.items()
    }


def game_lines(games: pd.DataFrame, say: Language) -> list[str]:
    """A table for each event, under the rating at which it was played."""
    lines = []
    for _, own in games.groupby(["event", "file", "list", "source", "rating"], sort=False, dropna=False):
        first = _figures(own.iloc[0])
        basis = say(f"statement.played_{first['source'] or 'unrated'}", rating=first["rating"], list=first["list"])
        lines += ["", f"{first['event']}: {basis}" if first["event"] else basis]
        lines += table_lines("games", own, f"{_GAME_COLUMNS} reason", say)
    return lines


def change_lines(change: "pd.Series[Any]", numbers: Numbers, say: Language) -> list[str]:
    row = numbers | _figures(change)
    lines = ["", say("statement.k", k=row["listed_k"], reason=say(f"k_reason.{row['k_reason']}", **numbers))]
    if row["k"] != row["listed_k"]:
        lines.append(say("statement.k_limited", **row))
    if row["guessed"]:
        lines.append(say("statement.k_guessed", guess=say(f"guessed.{row['guessed']}")))
    lines.append(say("statement.sum", **row))
    if not row["new_rating"]:
        return [*lines, say("statement.dropped", **row)]
    lines.append(say("statement.new_rating", **row))
    return [*lines, say("statement.new_k", k=row["new_k"], reason=say(f"k_reason.{row['new_k_reason']}", **numbers))]


def first_rating_lines(first: "pd.Series[Any]", numbers: Numbers, say: Language) -> list[str]:
    row = numbers | _figures(first)
    lines = ["", *(say(f"statement.first_{step}", **row) for step in ("average", "p", "sum"))]
    lines += [say("statement.first_limited", **row)] if row["performance"] != row["rating"] else []
    return [*lines, say("statement.first_rating", **row)]


def pending_lines(pending: "pd.Series[Any]", numbers: Numbers, say: Language) -> list[str]:
    row = numbers | _figures(pending)
    lines = [say("statement.disregarded", **row)] if row["disregarded"] != "0" else []
    lines.append(say("statement.under_floor" if row["games_needed"] == "0" else "statement.games_needed", **row))
    return ["", *lines, *([say("statement.estimate", **row)] if row["estimate"] and row["games_needed"] != "0" else [])]


def calculation_lines(tables: dict[str, pd.DataFrame], numbers: Numbers, say: Language) -> list[str]:
    """From one player's rows, of one type, of a report's tables."""
    lines = game_lines(tables["games"], say)
    waiting = tables["carry_pending"]
    behind = tables["first_games"] if len(tables["first_games"]) else waiting[~waiting["disregarded"]]
    if len(behind) > (tables["games"]["status"] == "pending").sum():  # some are from earlier months
        columns = "period event round opponent_name opponent_rating score"
        lines += ["", say("statement.games_so_far"), *table_lines("first_games", behind, columns, say)]
    for name, worded in (("changes", change_lines), ("first_ratings", first_rating_lines), ("pending", pending_lines)):
        if len(tables[name]):
            lines += worded(tables[name].iloc[0], numbers, say)
    return lines
