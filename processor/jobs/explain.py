"""`explain`: one player's stored calculation, and their history over several reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from processor.arrays import col, cols, mapped, rows_of, with_columns
from processor.checks.similarity import NameIndex
from processor.language import Language
from processor.layouts import TABLES
from processor.loaders.contents import of_file
from processor.loaders.context import Context
from processor.loaders.sources import guarded, single
from processor.loaders.stored import Stored
from processor.loaders.vocabulary import Vocabulary
from processor.months import month_text
from processor.names import labelled, name_key
from processor.problems import refusal
from processor.rules import TYPES
from processor.writers.cells import number_text
from processor.writers.statement import STATEMENT_TABLES, calculation_lines
from processor.writers.terminal import grid


@dataclass(frozen=True)
class _Month:
    stored: Stored
    tables: dict[str, pd.DataFrame]  # the player's rows, with codes for the words shown

    def of_type(self, kind: str) -> dict[str, pd.DataFrame]:
        return {name: rows[rows["type"] == kind] for name, rows in self.tables.items()}


def _open(paths: Sequence[Path], context: Context) -> list[Stored]:
    reports = []
    for path in paths:
        source = single(path, context)
        with guarded(source, context):
            contents = of_file(source, context)
            if contents.kind != "report":
                raise refusal("not-a-report", source.where)
            reports.append(Stored(source, contents.book, context))
    context.problems.stop_on_errors()
    return sorted(reports, key=lambda stored: stored.period)


def _find(player: str, reports: list[Stored]) -> tuple[str, str]:
    """The ID and name. A name must fit exactly one player."""
    known: dict[str, str] = {}
    for stored in reports:
        known |= dict(zip(*cols(stored.table("carry_players", ["id", "name"]), "id name"), strict=True))
    if player.strip() in known:
        return player.strip(), known[player.strip()]
    key, ids, index = name_key(player), list(known), NameIndex(list(known.values()))
    exact = index.exact({key})[key]
    if len(exact) == 1:
        return ids[exact[0]], known[ids[exact[0]]]
    near = exact or [row for _, row in index.closest([key]).get(key, [])]
    near = near or [row for row, other in enumerate(index.keys) if set(key.split()) <= set(other.split())][:10]
    raise refusal(
        "player-ambiguous" if exact else "player-unknown",
        name=player,
        candidates=[labelled(known[ids[row]], ids[row]) for row in near],
    )


def _rows(stored: Stored, name: str, player_id: str) -> pd.DataFrame:
    table = stored.table(name)
    rows = rows_of(table, col(table, "id") == player_id)
    for column in TABLES[name].values():
        if stored.book and column.kind.startswith("@"):
            codes = stored.codes(column.kind[1:]) | {"": ""}
            if not set(col(rows, column.name)) <= codes.keys():
                raise stored.damaged(name)
            rows = with_columns(rows, **{column.name: mapped(col(rows, column.name), codes.__getitem__)})
    return rows


def explain(player: str, paths: Sequence[Path], say: Language) -> list[str]:
    context = Context(Vocabulary(), language=say.code)
    reports = _open(paths, context)
    player_id, name = _find(player, reports)
    months = [
        _Month(stored, {own: _rows(stored, own, player_id) for own in (*STATEMENT_TABLES, "carry_ratings")})
        for stored in reports
    ]
    lines = [say("statement.player", name=name, id=player_id)]
    for month in months:
        lines += _statement(month, say)
    return lines + (_history(months, say) if len(months) > 1 else [])


def _statement(month: _Month, say: Language) -> list[str]:
    lines, period = [], month_text(month.stored.period)
    for kind in TYPES:
        tables = month.of_type(kind)
        listed = tables["carry_ratings"].dropna(subset="rating")
        worked = calculation_lines(tables, month.stored.rule_numbers(kind), say)
        if len(listed) and not (len(tables["changes"]) or len(tables["first_ratings"])):
            rating, k, games, inactive = (listed[name].iloc[0] for name in ("rating", "k", "games", "inactive"))
            worked += [
                "",
                say("statement.not_published" if games else "statement.unchanged", rating=int(rating), k=int(k)),
            ]
            worked += [say("statement.inactive")] if inactive else []
        if worked:
            title = say("statement.heading", type=say(f"type.{kind}"), period=period)
            lines += ["", title, "=" * len(title), *worked[1:]]
    return lines or ["", say("statement.nothing", period=period)]


def _history(months: list[_Month], say: Language) -> list[str]:
    def figure(rows: pd.DataFrame, column: str, kind: str = "int") -> str:
        return number_text(rows[column].iloc[0], kind, True) if rows[column].notna().any() else ""

    rows = []
    for kind in TYPES:
        of_type = [(month.stored.period, month.of_type(kind)) for month in months]
        for period, own in (
            of_type if any(len(own["carry_ratings"]) or len(own["pending"]) for _, own in of_type) else []
        ):
            listed = own["carry_ratings"]
            figures = [
                figure(listed, "rating") or "-",
                figure(own["changes"], "change", "signed"),
                figure(listed, "games"),
                figure(listed, "k"),
            ]
            rows.append([say(f"type.{kind}"), month_text(period), *figures])
    headers = [say(f"column.{name}") for name in ("type", "list", "rating", "change", "games", "k")]
    title = say("statement.history")
    return ["", title, "=" * len(title), *grid(headers, rows, [False, False, True, True, True, True])]
