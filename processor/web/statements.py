"""Prepares a player's statement for a page."""

from dataclasses import dataclass

from processor.model.report.statement import EARLIER_GAME_COLUMNS, GAME_COLUMNS, Statement
from processor.model.report.tables import FirstGamesTable, GamesTable
from processor.text.statement import explain_rating, games_by_event
from processor.web.paging import TableView, full_table_view
from processor.web.request_context import current_language


@dataclass(frozen=True)
class StatementView:
    statement: Statement
    tables_with_headings: list[tuple[str, TableView]]
    paragraphs: list[list[str]]


def statement_view(statement: Statement, link_opponents: bool = True) -> StatementView:
    say = current_language()
    id_column = GamesTable.opponent_id if link_opponents else None
    tables = [
        (heading, full_table_view(games, GAME_COLUMNS, id_column))
        for heading, games in games_by_event(statement, say)
    ]
    if statement.has_earlier_games:
        games_so_far = full_table_view(
            statement.first_rating_games, EARLIER_GAME_COLUMNS, FirstGamesTable.opponent_id
        )
        tables.append((say("statement.games_so_far"), games_so_far))
    return StatementView(statement, tables, explain_rating(statement, say))
