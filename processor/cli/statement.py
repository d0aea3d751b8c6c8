"""One player's calculation on the terminal, for `explain`, `calc` and `first`."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from processor.cli.terminal import grid_lines, table_lines
from processor.jobs.one_player import Calculation
from processor.model.codes import KReason
from processor.model.options import CalculatorPlayer
from processor.model.phrase import type_phrase
from processor.model.report.fields import ReportColumn, ReportTable
from processor.model.report.statement import (
    CALCULATION_COLUMNS,
    EARLIER_GAME_COLUMNS,
    GAME_COLUMNS,
    PlayerHistory,
    Statement,
)
from processor.model.report.tables import ChangesTable, PlayerTable
from processor.text.language import Language
from processor.text.statement import (
    calculator_remarks,
    explain_no_change,
    explain_rating,
    games_by_event,
)


def _paragraphs(statement: Statement, say: Language) -> list[list[str]]:
    found = [
        [title, *table_lines(games, GAME_COLUMNS, say)]
        for title, games in games_by_event(statement, say)
    ]
    if statement.has_earlier_games:
        found.append(
            [
                say("statement.games_so_far"),
                *table_lines(statement.first_rating_games, EARLIER_GAME_COLUMNS, say),
            ]
        )
    return [
        *found,
        *explain_rating(statement, say),
        *filter(None, [explain_no_change(statement, say)]),
    ]


def _spaced(paragraphs: list[list[str]]) -> list[str]:
    return [line for paragraph in paragraphs for line in ("", *paragraph)]


def _underlined(title: str) -> list[str]:
    return ["", title, "=" * len(title)]


def _title(statement: Statement, say: Language) -> str:
    return say("statement.heading", type=type_phrase(statement.type), period=statement.period)


def history_lines(history: PlayerHistory, say: Language) -> list[str]:
    lines = [say("statement.player", name=history.player.name, id=history.player.id)]
    for statements in history.months:
        month = []
        for statement in statements:
            if paragraphs := _paragraphs(statement, say):
                month += _underlined(_title(statement, say)) + _spaced(paragraphs)[1:]
        lines += month or ["", say("statement.nothing", period=statements[0].period)]
    return lines + _overview(history, say) if len(history.months) > 1 else lines


def _overview(history: PlayerHistory, say: Language) -> list[str]:
    rows = []
    for of_type in zip(*history.months, strict=True):
        if any(own.list_entry or len(own.pending) for own in of_type):
            rows += [
                [say(f"type.{own.type}"), str(own.period), *_figures(own, say)] for own in of_type
            ]
    headers = [say(f"column.{name}") for name in ("type", "list", "rating", "change", "games", "k")]
    return _underlined(say("statement.history")) + grid_lines(
        headers, rows, right_aligned=[False, False, True, True, True, True]
    )


def _figures(statement: Statement, say: Language) -> list[str]:
    listing = statement.list_entry
    change = (
        say.format_number(statement.change.change[0], signed=True) if len(statement.change) else ""
    )
    if not listing or not listing.rating:
        return ["-", change, "", ""]
    return [str(listing.rating), change, str(listing.games), str(listing.k)]


def calculation_lines(
    name: str, player: CalculatorPlayer, statement: Statement, say: Language
) -> list[str]:
    title = _title(statement, say)
    lines = [f"{name}: {title}" if name else title, *_spaced(_paragraphs(statement, say))]
    return lines + _spaced([[own] for own in calculator_remarks(player, statement, say)])


def _records(table: ReportTable, columns: Iterable[ReportColumn]) -> list[dict[str, Any]]:
    records = table.frame[[column.name for column in columns]].astype(object).to_dict("records")
    return [
        {str(name): None if pd.isna(value) or value == "" else value for name, value in row.items()}
        for row in records
    ]


def _record(table: PlayerTable) -> dict[str, Any]:
    return _records(
        table,
        (own for own in table.report_columns() if own not in (PlayerTable.id, PlayerTable.name)),
    )[0]


def calculation_json(player: CalculatorPlayer, calculation: Calculation) -> dict[str, Any]:
    statement = calculation.statement
    if player.rating is None:
        answer = _first_rating_json(statement)
    elif len(statement.change):
        answer = _record(statement.change)
    else:
        answer = {
            "type": player.type,
            "old_rating": player.rating,
            "games": 0,
            "k": calculation.listed_k,
        }
        answer |= {"change_exact": 0.0, "change": 0, "new_rating": player.rating}
    return answer | {"rows": _records(statement.games, CALCULATION_COLUMNS)}


def _first_rating_json(statement: Statement) -> dict[str, Any]:
    if len(statement.change):
        change = _record(statement.change)
        rating = change[ChangesTable.new_rating.name]
        reason = (
            "from-standard"
            if change[ChangesTable.k_reason.name] == KReason.STANDARD.code
            else "from-start"
        )
        return change | {"rating": rating, "reason": reason if rating else "under-floor"}
    if len(statement.first_rating):
        return _record(statement.first_rating) | {"reason": "published"}
    if not len(pending := statement.pending):
        return {"type": statement.type, "games": 0, "rating": None, "reason": "no-counted-game"}
    reason = "too-few-games" if pending.games_needed[0] else "under-floor"
    return _record(pending) | {
        "rating": None,
        "reason": "zero-score" if pending.disregarded[0] else reason,
    }
