"""Words every figure that `assets/player/` shows of a player, on the site and in the app."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np

from processor.model.arrays import group_rows
from processor.model.codes import RATING_TYPES
from processor.model.report.fields import fill_blanks
from processor.model.report.public import PersonalTables, PublicList
from processor.model.report.statement import CALCULATION_COLUMNS, EARLIER_GAME_COLUMNS
from processor.model.report.tables import FirstGamesTable, GamesTable, PendingTable
from processor.model.report.working import read_workings
from processor.model.rules.summary import RuleSummary
from processor.text.k_reasons import format_k_reason
from processor.text.language import Language, language_texts
from processor.text.statement import event_headings, explain_working
from processor.writers.site.data import column_headers, format_rows

# In a row of games, the opponent's ID follows these cells.
_GAME_COLUMNS = (
    GamesTable.round,
    GamesTable.opponent_name,
    *CALCULATION_COLUMNS,
    GamesTable.reason,
)

_Statement = dict[str, Any]  # One player's month in one rating type, as the script reads it.
_StatementsByIdAndType = dict[tuple[str, str], _Statement]


def script_texts(say: Language) -> dict[str, Any]:
    """Returns all the words that the scripts put on a page themselves."""
    texts: dict[str, Any] = {
        key.removeprefix("site."): text
        for key, text in language_texts(say.code).items()
        if key.startswith("site.")
    }
    texts["types"] = {rating_type: say(f"type.{rating_type}") for rating_type in RATING_TYPES}
    texts["months"] = say.month_names()
    texts["heads"] = {
        "games": column_headers(_GAME_COLUMNS, say),
        "earlier": column_headers(EARLIER_GAME_COLUMNS, say),
    }
    return texts


def statements_by_player(tables: PersonalTables, say: Language) -> dict[str, list[_Statement]]:
    """Returns each player's statements by ID. There is one for each type in which they played."""
    statements = _start_statements(tables.games, say)
    _add_workings(statements, tables, say)
    _add_first_rating_games(statements, tables.first_rating_games, say)
    statements_by_id: dict[str, list[_Statement]] = defaultdict(list)
    for (player_id, _), statement in statements.items():
        statements_by_id[player_id].append(statement)
    return statements_by_id


def _start_statements(games: GamesTable, say: Language) -> _StatementsByIdAndType:
    """Returns the statements with only their games, in a section for each event."""
    ratings = fill_blanks(games.rating)
    section_by_game, first_rows = group_rows(
        games.id, games.type, games.event, games.file, games.list, games.source, ratings
    )
    first_games = games.rows(first_rows)
    headings = event_headings(first_games, say)
    sections: list[dict[str, Any]] = [
        {"title": heading, "event": event_number, "rows": []}
        for heading, event_number in zip(headings, first_games.file, strict=True)
    ]
    game_rows = format_rows(games, (*_GAME_COLUMNS, GamesTable.opponent_id), say)
    for section_number, row in zip(section_by_game.tolist(), game_rows, strict=True):
        sections[section_number]["rows"].append(row)

    statements: _StatementsByIdAndType = {}
    owners = zip(first_games.id, first_games.type, sections, strict=True)
    for player_id, rating_type, section in owners:
        empty_statement = {"type": rating_type, "events": [], "earlier": [], "sentences": []}
        statement = statements.setdefault((player_id, rating_type), empty_statement)
        statement["events"].append(section)
    return statements


def _add_workings(
    statements: _StatementsByIdAndType, tables: PersonalTables, say: Language
) -> None:
    """Adds the sentences that lead from each player's games to their rating."""
    for whole_table in (tables.changes, tables.first_ratings, tables.pending):
        keys = zip(whole_table.id, whole_table.type, strict=True)
        has_statement = np.array([key in statements for key in keys], bool)
        table = whole_table.rows(has_statement)
        workings = read_workings(table, tables.rule_summaries)
        for player_id, rating_type, working in zip(table.id, table.type, workings, strict=True):
            statements[player_id, rating_type]["sentences"] += explain_working(working, say)


def _add_first_rating_games(
    statements: _StatementsByIdAndType, games: FirstGamesTable, say: Language
) -> None:
    """Adds all the games towards a first rating, for those who have them from several months."""
    keys = list(zip(games.id, games.type, strict=True))
    months_by_key = defaultdict(set)
    for key, period in zip(keys, games.period, strict=True):
        months_by_key[key].add(period)
    is_shown = np.array([key in statements and len(months_by_key[key]) > 1 for key in keys], bool)
    games = games.rows(is_shown)
    rows = format_rows(games, (*EARLIER_GAME_COLUMNS, FirstGamesTable.opponent_id), say)
    for player_id, rating_type, row in zip(games.id, games.type, rows, strict=True):
        statements[player_id, rating_type]["earlier"].append(row)


def rating_summaries(
    rating_list: PublicList,
    pending: PendingTable,
    rules_by_type: dict[str, RuleSummary],
    say: Language,
) -> dict[str, dict[str, Any]]:
    """Returns where each player stands on the latest list, by ID and then by rating type.

    That is their rating with its rank and K, or else what they still need for a rating.
    """
    summaries: dict[str, dict[str, Any]] = defaultdict(dict)

    @cache
    def explain_k(rating_type: str, k: int, k_reason: str) -> str:
        reason = format_k_reason(k_reason, rules_by_type[rating_type].k_ladder, say)
        return say("statement.k", k=k, reason=reason)

    columns = (
        rating_list.id,
        rating_list.type,
        fill_blanks(rating_list.rating, 0).tolist(),
        fill_blanks(rating_list.rank, 0).tolist(),
        fill_blanks(rating_list.k, 0).tolist(),
        rating_list.k_reason,
        rating_list.inactive,
    )
    for player_id, rating_type, rating, rank, k, k_reason, inactive in zip(*columns, strict=True):
        sentences = [explain_k(rating_type, k, k_reason)]
        if inactive:
            sentences.append(say("statement.inactive"))
        summaries[player_id][rating_type] = {"rating": rating, "rank": rank, "says": sentences}

    workings = read_workings(pending, rules_by_type)
    for player_id, rating_type, working in zip(pending.id, pending.type, workings, strict=True):
        summaries[player_id].setdefault(rating_type, {"says": explain_working(working, say)})
    return summaries


def player_record(
    player_id: str,
    name: str,
    facts: Iterable[object],
    summaries_by_type: Mapping[str, Any],
    career: Mapping[str, Any],
) -> dict[str, Any]:
    """Returns what a player's page is first drawn from. `career` is from `CareerFigures`."""
    return {
        "id": player_id,
        "name": name,
        "facts": [str(fact) for fact in facts if fact],
        "standing": summaries_by_type,
        **career,
    }
