"""A month's report, before it is put into a language or a file."""

from dataclasses import dataclass
from typing import get_type_hints

from processor.model.arrays import Array
from processor.model.codes import GameStatus
from processor.model.inputs import InputFile, PendingGames
from processor.model.months import Month
from processor.model.problems import Problem
from processor.model.report.fields import ReportTable
from processor.model.report.tables import (
    ChangesTable,
    DecisionsTable,
    EventsTable,
    FirstGamesTable,
    FirstRatingsTable,
    GamesTable,
    ListTable,
    PendingTable,
    ProblemsTable,
    TopTable,
)
from processor.model.resolved import RatedMonth
from processor.model.rules.summary import RuleSummary

# Each label has a count for each of the report's rating types.
Counts = dict[str, list[int]]


@dataclass(frozen=True)
class Summary:
    """The figures of the first sheet and of the terminal's summary."""

    types: list[str]
    federation: str
    figures: Counts
    games: Counts  # Each game is under one status, so that they add up to the games read.
    rating_bands: Counts
    change_bands: Counts
    left_out_events: list[str]
    dropped_players: list[str]  # These players have lost their rating.

    @property
    def games_read(self) -> int:
        return sum(map(sum, self.games.values()))

    @property
    def nothing_counted(self) -> bool:
        """Says whether games were read, but none of them counted."""
        return self.games_read > 0 and not any(self.games[GameStatus.COUNTED.code])


@dataclass(frozen=True)
class PlayerOrder:
    """The two orders in which a report lists players."""

    by_id: Array  # These are the players, in order of ID.
    name_rank: Array  # This is each player's position in alphabetical order.


@dataclass(frozen=True)
class MonthTables:
    """The tables of a month's report, apart from its problems."""

    new_list: ListTable
    top: TopTable
    changes: ChangesTable
    first_ratings: FirstRatingsTable
    first_games: FirstGamesTable
    pending: PendingTable
    games: GamesTable
    events: EventsTable
    decisions: DecisionsTable


VISIBLE_TABLES: tuple[type[ReportTable], ...] = (
    *get_type_hints(MonthTables).values(),
    ProblemsTable,
)


@dataclass(frozen=True)
class MonthReport:
    """Everything that the writers need to make a month's workbook and CSV files."""

    period: Month
    tables: MonthTables
    summary: Summary
    problems: list[Problem]
    files: list[InputFile]
    rules_name: str
    rules_checksum: str
    rules_text: str
    rule_summaries: dict[str, RuleSummary]  # The key is the rating type.
    # The carry-over is made from the fields below.
    rated_month: RatedMonth
    player_order: PlayerOrder
    # The key is the rating type. These games have the names of their events and opponents.
    pending_games: dict[str, PendingGames]
