"""What `assets/player.js` shows of a player, on the site and in the app alike. Every figure is worded here."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np

from processor.model.arrays import group_rows
from processor.model.codes import RATING_TYPES
from processor.model.months import Month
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
_GAME = (GamesTable.round, GamesTable.opponent_name, *CALCULATION_COLUMNS, GamesTable.reason)
Statements = dict[str, list[dict[str, Any]]]  # by ID: one for each type in which they played


def script_texts(say: Language) -> dict[str, Any]:
    """All that the scripts say themselves."""
    words = {
        key.removeprefix("site."): own
        for key, own in language_texts(say.code).items()
        if key.startswith("site.")
    }
    return words | {
        "types": {kind: say(f"type.{kind}") for kind in RATING_TYPES},
        "months": say.month_names(),
        "heads": {
            "games": column_headers(_GAME, say),
            "earlier": column_headers(EARLIER_GAME_COLUMNS, say),
        },
    }


def statements_by_player(tables: PersonalTables, say: Language) -> Statements:
    games = tables.games
    found: dict[tuple[str, str], dict[str, Any]] = {}
    event, first = group_rows(
        games.id,
        games.type,
        games.event,
        games.file,
        games.list,
        games.source,
        fill_blanks(games.rating),
    )
    blocks: list[dict[str, Any]] = []
    first_games = games.rows(first)
    headings = event_headings(first_games, say)
    for player, kind, file, heading in zip(
        first_games.id, first_games.type, first_games.file, headings, strict=True
    ):
        blocks.append({"title": heading, "event": file, "rows": []})
        blank: dict[str, Any] = {"type": kind, "events": [], "earlier": [], "sentences": []}
        found.setdefault((player, kind), blank)["events"].append(blocks[-1])
    for number, row in zip(
        event.tolist(), format_rows(games, (*_GAME, GamesTable.opponent_id), say), strict=True
    ):
        blocks[number]["rows"].append(row)
    for table in (tables.changes, tables.first_ratings, tables.pending):
        own = table.rows(
            np.array([key in found for key in zip(table.id, table.type, strict=True)], bool)
        )
        for player, kind, working in zip(
            own.id, own.type, read_workings(own, tables.rule_summaries), strict=True
        ):
            found[player, kind]["sentences"] += explain_working(working, say)

    so_far = tables.first_rating_games
    keys = list(zip(so_far.id, so_far.type, strict=True))
    months = defaultdict(set)
    for key, period in zip(keys, so_far.period, strict=True):
        months[key].add(period)
    wanted = np.array([key in found and len(months[key]) > 1 for key in keys], bool)
    so_far = so_far.rows(wanted)
    rows = format_rows(so_far, (*EARLIER_GAME_COLUMNS, FirstGamesTable.opponent_id), say)
    for player, kind, row in zip(so_far.id, so_far.type, rows, strict=True):
        found[player, kind]["earlier"].append(row)

    by_player: Statements = defaultdict(list)
    for (player, _), statement in found.items():
        by_player[player].append(statement)
    return by_player


def rating_summaries(
    listed: PublicList, pending: PendingTable, numbers: dict[str, RuleSummary], say: Language
) -> dict[str, dict[str, Any]]:
    """By ID and type, on the latest list: the rating with its rank and K, or what is still needed for one."""
    found: dict[str, dict[str, Any]] = defaultdict(dict)

    @cache
    def why(kind: str, k: int, reason: str) -> str:
        return say("statement.k", k=k, reason=format_k_reason(reason, numbers[kind].k_ladder, say))

    figures = (fill_blanks(values, 0).tolist() for values in (listed.rating, listed.rank, listed.k))
    for player, kind, reason, inactive, rating, rank, k in zip(
        listed.id, listed.type, listed.k_reason, listed.inactive, *figures, strict=True
    ):
        found[player][kind] = {"rating": rating, "rank": rank, "says": [why(kind, k, reason)]}
        if inactive:
            found[player][kind]["says"].append(say("statement.inactive"))
    for player, kind, working in zip(
        pending.id, pending.type, read_workings(pending, numbers), strict=True
    ):
        found[player].setdefault(kind, {"says": explain_working(working, say)})
    return found


def player_record(
    name: str,
    facts: Iterable[object],
    standing: Mapping[str, Any],
    ratings: Mapping[str, Mapping[Month, int]],
    played: Mapping[Month, str],
) -> dict[str, Any]:
    """`ratings` need only the months in which they change. `played` has the player's ID in each month with games."""
    return {
        "name": name,
        "facts": [str(fact) for fact in facts if fact],
        "standing": standing,
        "ratings": {
            kind: [[int(month), rating] for month, rating in own.items()]
            for kind, own in ratings.items()
        },
        "played": [[int(month), player] for month, player in sorted(played.items(), reverse=True)],
    }
