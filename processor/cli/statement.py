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


def history_lines(history: PlayerHistory, say: Language) -> list[str]:
    """Returns the player's statements month by month, and an overview if there are several."""
    lines = [say("statement.player", name=history.player.name, id=history.player.id)]
    for statements in history.months:
        month_lines = []
        for statement in statements:
            if paragraphs := _statement_paragraphs(statement, say):
                first_paragraph, *other_paragraphs = paragraphs
                month_lines += _heading_lines(_statement_title(statement, say))
                month_lines += first_paragraph + _spaced_lines(other_paragraphs)
        lines += month_lines or ["", say("statement.nothing", period=statements[0].period)]
    if len(history.months) > 1:
        lines += _overview_lines(history, say)
    return lines


def calculation_lines(
    name: str, player: CalculatorPlayer, statement: Statement, say: Language
) -> list[str]:
    title = _statement_title(statement, say)
    if name:
        title = f"{name}: {title}"
    paragraphs = _statement_paragraphs(statement, say)
    paragraphs += [[remark] for remark in calculator_remarks(player, statement, say)]
    return [title, *_spaced_lines(paragraphs)]


def _statement_title(statement: Statement, say: Language) -> str:
    return say("statement.heading", type=type_phrase(statement.type), period=statement.period)


def _statement_paragraphs(statement: Statement, say: Language) -> list[list[str]]:
    """Returns the tables of games, and then the sentences that explain the rating."""
    paragraphs = [
        [heading, *table_lines(games, GAME_COLUMNS, say)]
        for heading, games in games_by_event(statement, say)
    ]
    if statement.has_earlier_games:
        games_so_far = table_lines(statement.first_rating_games, EARLIER_GAME_COLUMNS, say)
        paragraphs.append([say("statement.games_so_far"), *games_so_far])
    paragraphs += explain_rating(statement, say)
    if sentences := explain_no_change(statement, say):
        paragraphs.append(sentences)
    return paragraphs


def _spaced_lines(paragraphs: list[list[str]]) -> list[str]:
    """Returns the paragraphs' lines, with a blank line before each paragraph."""
    return [line for paragraph in paragraphs for line in ("", *paragraph)]


def _heading_lines(title: str) -> list[str]:
    return ["", title, "=" * len(title)]


def _overview_lines(history: PlayerHistory, say: Language) -> list[str]:
    """Returns a table with a row a month, for each type in which the player has a record."""
    rows = []
    for statements_of_type in zip(*history.months, strict=True):
        if any(statement.list_entry or len(statement.pending) for statement in statements_of_type):
            rows += [_overview_row(statement, say) for statement in statements_of_type]
    headers = [say(f"column.{name}") for name in ("type", "list", "rating", "change", "games", "k")]
    table = grid_lines(headers, rows, right_aligned=[False, False, True, True, True, True])
    return _heading_lines(say("statement.history")) + table


def _overview_row(statement: Statement, say: Language) -> list[str]:
    labels = [say(f"type.{statement.type}"), str(statement.period)]
    change = ""
    if len(statement.change):
        change = say.format_number(statement.change.change[0], signed=True)
    entry = statement.list_entry
    if not entry or not entry.rating:
        return [*labels, "-", change, "", ""]
    return [*labels, str(entry.rating), change, str(entry.games), str(entry.k)]


def calculation_json(player: CalculatorPlayer, calculation: Calculation) -> dict[str, Any]:
    """Returns the figures that --json prints."""
    statement = calculation.statement
    if player.rating is None:
        figures = _first_rating_json(statement)
    elif len(statement.change):
        figures = _player_row_json(statement.change)
    else:
        figures = {
            "type": player.type,
            "old_rating": player.rating,
            "games": 0,
            "k": calculation.listed_k,
            "change_exact": 0.0,
            "change": 0,
            "new_rating": player.rating,
        }
    return figures | {"rows": _table_json(statement.games, CALCULATION_COLUMNS)}


def _first_rating_json(statement: Statement) -> dict[str, Any]:
    """Returns an unrated player's figures, with their rating and why they have or lack one."""
    if len(statement.change):
        change = _player_row_json(statement.change)
        rating = change[ChangesTable.new_rating.name]
        if not rating:
            reason = "under-floor"
        elif change[ChangesTable.k_reason.name] == KReason.STANDARD.code:
            reason = "from-standard"
        else:
            reason = "from-start"
        return change | {"rating": rating, "reason": reason}

    if len(statement.first_rating):
        return _player_row_json(statement.first_rating) | {"reason": "published"}

    pending = statement.pending
    if not len(pending):
        return {"type": statement.type, "games": 0, "rating": None, "reason": "no-counted-game"}
    if pending.disregarded[0]:
        reason = "zero-score"
    elif pending.games_needed[0]:
        reason = "too-few-games"
    else:
        reason = "under-floor"
    return _player_row_json(pending) | {"rating": None, "reason": reason}


def _player_row_json(table: PlayerTable) -> dict[str, Any]:
    """Returns the table's only row, without the ID and name, which a calculator makes up."""
    made_up_columns = (PlayerTable.id, PlayerTable.name)
    columns = [column for column in table.report_columns() if column not in made_up_columns]
    return _table_json(table, columns)[0]


def _table_json(table: ReportTable, columns: Iterable[ReportColumn]) -> list[dict[str, Any]]:
    """Returns a dict for each row, with None for a blank cell."""
    frame = table.frame[[column.name for column in columns]]
    return [
        {str(name): None if pd.isna(value) or value == "" else value for name, value in row.items()}
        for row in frame.astype(object).to_dict("records")
    ]
