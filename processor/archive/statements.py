"""One player's calculation, as a stored report has it."""

from typing import TypeVar

from processor.archive.carry_tables import CarriedDecisions, CarriedPending, CarriedPlayers, CarriedRatings
from processor.archive.stored import Stored
from processor.model.codes import TYPES
from processor.model.decisions import Answer
from processor.model.report.fields import Shown, ShownTable, filled
from processor.model.report.statement import Listing, Statement
from processor.model.report.tables import (
    ChangesTable,
    FirstGamesTable,
    FirstRatingsTable,
    GamesTable,
    PendingTable,
    PlayerTable,
)

_Table = TypeVar("_Table", bound=ShownTable)


def names_by_id(stored: Stored) -> dict[str, str]:
    players = stored.table(CarriedPlayers, [CarriedPlayers.id, CarriedPlayers.name])
    return dict(zip(players.id, players.name, strict=True))


def merged_ids(stored: Stored) -> dict[str, str]:
    """Each ID that has given way to another, and the one that stays."""
    table = stored.table(CarriedDecisions, [CarriedDecisions.decision, CarriedDecisions.id, CarriedDecisions.value])
    merged = table.rows(table.decision == Answer.SAME_PERSON)
    found = dict(zip(merged.id, merged.value, strict=True))
    for _ in range(len(found)):
        found = {old: found.get(new, new) for old, new in found.items()}
    return found


def former_ids(stored: Stored, player_id: str) -> list[str]:
    return [old for old, new in merged_ids(stored).items() if new == player_id]


def stored_statements(stored: Stored, player_id: str) -> list[Statement]:
    """One for each type."""

    def rows(table: type[_Table], id_column: Shown, type_column: Shown) -> dict[str, _Table]:
        everyone = stored.table(table)
        own = stored.in_codes(everyone.rows(everyone[id_column] == player_id))
        return {kind: own.rows(own[type_column] == kind) for kind in TYPES}

    games = rows(GamesTable, GamesTable.id, GamesTable.type)
    changes = rows(ChangesTable, PlayerTable.id, PlayerTable.type)
    firsts = rows(FirstRatingsTable, PlayerTable.id, PlayerTable.type)
    first_games = rows(FirstGamesTable, PlayerTable.id, PlayerTable.type)
    pending = rows(PendingTable, PlayerTable.id, PlayerTable.type)
    waiting = rows(CarriedPending, CarriedPending.id, CarriedPending.type)
    ratings = rows(CarriedRatings, CarriedRatings.id, CarriedRatings.type)
    return [
        Statement(
            type=kind,
            period=stored.period,
            rule_numbers=stored.rule_numbers(kind),
            games=games[kind],
            change=changes[kind],
            first_rating=firsts[kind],
            pending=pending[kind],
            games_so_far=first_games[kind] or FirstGamesTable.of(waiting[kind].rows(~waiting[kind].disregarded)),
            listing=_listing(ratings[kind]),
        )
        for kind in TYPES
    ]


def _listing(own: CarriedRatings) -> Listing | None:
    if not len(own):
        return None
    rating, k, games = (int(filled(values, 0)[0]) for values in (own.rating, own.k, own.games))
    return Listing(rating, k, games, bool(own.inactive[0]))
