"""One player's calculation, as a stored report has it."""

from typing import TypeVar

from processor.archive.carry_tables import (
    CarriedDecisions,
    CarriedPending,
    CarriedPlayers,
    CarriedRatings,
)
from processor.archive.stored_report import StoredReport
from processor.model.codes import RATING_TYPES
from processor.model.decisions import DecisionKind
from processor.model.report.fields import ReportTable, fill_blanks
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


def read_names_by_id(stored: StoredReport) -> dict[str, str]:
    players = stored.read_table(CarriedPlayers, [CarriedPlayers.id, CarriedPlayers.name])
    return dict(zip(players.id, players.name, strict=True))


def read_merged_ids(stored: StoredReport) -> dict[str, str]:
    """Each ID that has given way to another, and the one that stays."""
    table = stored.read_table(
        CarriedDecisions, [CarriedDecisions.decision, CarriedDecisions.id, CarriedDecisions.value]
    )
    merged = table.rows(table.decision == DecisionKind.SAME_PERSON)
    found = dict(zip(merged.id, merged.value, strict=True))
    for _ in range(len(found)):
        found = {old: found.get(new, new) for old, new in found.items()}
    return found


def read_former_ids(stored: StoredReport, player_id: str) -> list[str]:
    return [old for old, new in read_merged_ids(stored).items() if new == player_id]


def read_statements(stored: StoredReport, player_id: str) -> list[Statement]:
    """One for each type."""

    def by_type(table: type[_Table]) -> dict[str, _Table]:
        everyone = stored.read_table(table)
        own = stored.words_to_codes(everyone.rows(everyone[PlayerTable.id] == player_id))
        return {kind: own.rows(own[PlayerTable.type] == kind) for kind in RATING_TYPES}

    games, changes, firsts = by_type(GamesTable), by_type(ChangesTable), by_type(FirstRatingsTable)
    first_games, pending = by_type(FirstGamesTable), by_type(PendingTable)
    waiting, ratings = by_type(CarriedPending), by_type(CarriedRatings)
    return [
        Statement(
            type=kind,
            period=stored.period,
            rules=stored.rule_summary(kind),
            games=games[kind],
            change=changes[kind],
            first_rating=firsts[kind],
            pending=pending[kind],
            first_rating_games=first_games[kind]
            or FirstGamesTable.from_table(waiting[kind].rows(~waiting[kind].disregarded)),
            list_entry=_listing(ratings[kind]),
        )
        for kind in RATING_TYPES
    ]


def _listing(own: CarriedRatings) -> ListEntry | None:
    if not len(own):
        return None
    rating, k, games = (int(fill_blanks(values, 0)[0]) for values in (own.rating, own.k, own.games))
    return ListEntry(rating, k, games, bool(own.inactive[0]))
