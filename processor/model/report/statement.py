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

# Every form of the statement shows these columns of a game.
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

    rating: int  # This is 0 for a player who has lost their rating.
    k: int
    games: int
    inactive: bool


@dataclass(frozen=True)
class Statement:
    """One player's rows of the report's tables, for one rating type and month."""

    type: str
    period: Month
    rules: RuleSummary
    games: GamesTable
    # Each of the next three tables has one row or none.
    change: ChangesTable
    first_rating: FirstRatingsTable
    pending: PendingTable
    # These are all the player's games towards a first rating, of any month.
    first_rating_games: FirstGamesTable
    list_entry: ListEntry | None = None  # This is None for a player who was never rated.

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
        """Says whether some of the games towards a first rating are from earlier months."""
        pending_this_month = self.games.rows(self.games.status == GameStatus.PENDING.code)
        return len(self.first_rating_games) > len(pending_this_month)


@dataclass(frozen=True)
class PlayerHistory:
    """A player's statements over several months."""

    player: Person
    # There is a list for each report, oldest first, with a statement for each rating type.
    months: list[list[Statement]]
