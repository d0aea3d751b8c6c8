"""A player's statement, ready for a page."""

from dataclasses import dataclass

from processor.model.report.statement import EARLIER_GAME_COLUMNS, GAME_COLUMNS, Statement
from processor.model.report.tables import FirstGamesTable, GamesTable
from processor.text.statement import conclusions, games_by_event
from processor.web.paging import TableView, whole_table
from processor.web.request_context import language


@dataclass(frozen=True)
class StatementView:
    statement: Statement
    tables: list[tuple[str, TableView]]  # with their headings
    paragraphs: list[list[str]]


def statement_view(statement: Statement, linked: bool = True) -> StatementView:
    say = language()
    link = GamesTable.opponent_id if linked else None
    tables = [
        (title, whole_table(games, GAME_COLUMNS, link))
        for title, games in games_by_event(statement, say)
    ]
    if statement.has_earlier_games:
        earlier = whole_table(
            statement.games_so_far, EARLIER_GAME_COLUMNS, FirstGamesTable.opponent_id
        )
        tables.append((say("statement.games_so_far"), earlier))
    return StatementView(statement, tables, conclusions(statement, say))
