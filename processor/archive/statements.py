"""One player's calculation, as a stored report has it."""

from typing import TypeVar

from processor.archive.carry_tables import (
    CarriedDecisions,
    CarriedPending,
    CarriedPlayers,
    CarriedRatings,
)
from processor.archive.stored_report import StoredReport
from processor.model.codes import TYPES
from processor.model.decisions import DecisionKind
from processor.model.report.fields import ReportTable, filled
from processor.model.report.statement import ListEntry, Statement
from processor.model.report.tables import (
    ChangesTable,
    FirstGamesTable,
    FirstRatingsTable,
    GamesTable,
    PendingTable,
    PlayerTable,
)

_Table = TypeVar("_Table", bound=ReportTable)
# Each has the columns `id` and `type`.
STATEMENT_TABLES: tuple[type[ReportTable], ...] = (
    GamesTable,
    ChangesTable,
    FirstRatingsTable,
    FirstGamesTable,
    PendingTable,
    CarriedPending,
    CarriedRatings,
)


def names_by_id(stored: StoredReport) -> dict[str, str]:
    players = stored.table(CarriedPlayers, [CarriedPlayers.id, CarriedPlayers.name])
    return dict(zip(players.id, players.name, strict=True))


def merged_ids(stored: StoredReport) -> dict[str, str]:
    """Each ID that has given way to another, and the one that stays."""
    table = stored.table(
        CarriedDecisions, [CarriedDecisions.decision, CarriedDecisions.id, CarriedDecisions.value]
    )
    merged = table.rows(table.decision == DecisionKind.SAME_PERSON)
    found = dict(zip(merged.id, merged.value, strict=True))
    for _ in range(len(found)):
        found = {old: found.get(new, new) for old, new in found.items()}
    return found


def former_ids(stored: StoredReport, player_id: str) -> list[str]:
    return [old for old, new in merged_ids(stored).items() if new == player_id]


def stored_statements(stored: StoredReport, player_id: str) -> list[Statement]:
    """One for each type."""

    def by_type(table: type[_Table]) -> dict[str, _Table]:
        everyone = stored.table(table)
        own = stored.in_codes(everyone.rows(everyone[PlayerTable.id] == player_id))
        return {kind: own.rows(own[PlayerTable.type] == kind) for kind in TYPES}

    games, changes, firsts = by_type(GamesTable), by_type(ChangesTable), by_type(FirstRatingsTable)
    first_games, pending = by_type(FirstGamesTable), by_type(PendingTable)
    waiting, ratings = by_type(CarriedPending), by_type(CarriedRatings)
    return [
        Statement(
            type=kind,
            period=stored.period,
            rule_numbers=stored.rule_numbers(kind),
            games=games[kind],
            change=changes[kind],
            first_rating=firsts[kind],
            pending=pending[kind],
            games_so_far=first_games[kind]
            or FirstGamesTable.of(waiting[kind].rows(~waiting[kind].disregarded)),
            listing=_listing(ratings[kind]),
        )
        for kind in TYPES
    ]


def _listing(own: CarriedRatings) -> ListEntry | None:
    if not len(own):
        return None
    rating, k, games = (int(filled(values, 0)[0]) for values in (own.rating, own.k, own.games))
    return ListEntry(rating, k, games, bool(own.inactive[0]))
