"""Why one player's rating is what it is."""

from dataclasses import dataclass

from processor.model.codes import GameStatus
from processor.model.decisions import Person
from processor.model.months import Month
from processor.model.report.tables import (
    ChangesTable,
    FirstGamesTable,
    FirstRatingsTable,
    GamesTable,
    PendingTable,
)
from processor.model.report.working import Working, read_workings
from processor.model.rules.summary import RuleSummary

# What every face shows of a game.
CALCULATION_COLUMNS = (
    GamesTable.opponent_rating,
    GamesTable.score,
    GamesTable.difference,
    GamesTable.expected,
    GamesTable.k,
    GamesTable.change,
    GamesTable.status,
    GamesTable.note,
)
GAME_COLUMNS = (GamesTable.round, GamesTable.opponent_name, *CALCULATION_COLUMNS, GamesTable.reason)
EARLIER_GAME_COLUMNS = (
    FirstGamesTable.period,
    FirstGamesTable.event,
    FirstGamesTable.round,
    FirstGamesTable.opponent_name,
    FirstGamesTable.opponent_rating,
    FirstGamesTable.score,
)


@dataclass(frozen=True)
class ListEntry:
    """A player's line on one list."""

    rating: int  # 0 for one who has lost it
    k: int
    games: int
    inactive: bool


@dataclass(frozen=True)
class Statement:
    """One player, type and month: their rows of the report's tables."""

    type: str
    period: Month
    rules: RuleSummary
    games: GamesTable
    change: ChangesTable  # this and the next two have one row or none
    first_rating: FirstRatingsTable
    pending: PendingTable
    first_rating_games: FirstGamesTable  # all those towards a first rating, of any month
    list_entry: ListEntry | None = None  # None for a player who was never rated

    @property
    def workings(self) -> list[Working]:
        rules_by_type = {self.type: self.rules}
        return [
            *read_workings(self.change, rules_by_type),
            *read_workings(self.first_rating, rules_by_type),
            *read_workings(self.pending, rules_by_type),
        ]

    @property
    def has_earlier_games(self) -> bool:
        return len(self.first_rating_games) > len(
            self.games.rows(self.games.status == GameStatus.PENDING.code)
        )


@dataclass(frozen=True)
class PlayerHistory:
    player: Person
    months: list[list[Statement]]  # for each report, oldest first, one of each type
