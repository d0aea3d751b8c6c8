"""A published month, as its report holds it and as it may go out."""

from dataclasses import dataclass
from pathlib import Path

from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.report.fields import ColumnKind, ReportColumn
from processor.model.report.tables import (
    ChangesTable,
    EventsTable,
    FirstGamesTable,
    FirstRatingsTable,
    GamesTable,
    ListTable,
    PendingTable,
    PlayerTable,
    TopTable,
)
from processor.model.rules.summary import RuleSummary


class PublicList(ListTable):
    age_group: ReportColumn = ReportColumn(ColumnKind.WORD)  # such as U12 or 50+
    k_reason: ReportColumn = ReportColumn(language_section="k_reason")


class PublicTop(TopTable):
    age_group: ReportColumn = ReportColumn(ColumnKind.WORD)
    club: ReportColumn = ReportColumn(ColumnKind.TEXT)


class ResultsTable(PlayerTable):
    """One row a player and event."""

    event: ReportColumn = ReportColumn(ColumnKind.TEXT)
    file: ReportColumn = ReportColumn(
        ColumnKind.TEXT
    )  # with the type and name, it tells the events apart
    rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    score: ReportColumn = ReportColumn(ColumnKind.SCORE)
    performance: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="event_performance")
    change: ReportColumn = ReportColumn(ColumnKind.EXACT)


class TitlesTable(PlayerTable):
    title: ReportColumn = ReportColumn(ColumnKind.TEXT)
    rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)


class CorrectionsTable(PlayerTable):
    period: ReportColumn = ReportColumn(ColumnKind.MONTH, heading="list")
    before: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="as_published")
    after: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="corrected")
    difference: ReportColumn = ReportColumn(ColumnKind.SIGNED)
    through: ReportColumn = ReportColumn(ColumnKind.PROSE)


@dataclass(frozen=True)
class PersonalTables:
    """Those that a player's statement is made from."""

    games: GamesTable
    changes: ChangesTable
    first_ratings: FirstRatingsTable
    pending: PendingTable
    first_rating_games: (
        FirstGamesTable  # behind the first ratings, and those that are still pending
    )
    rule_summaries: dict[str, RuleSummary]


@dataclass(frozen=True)
class UncensoredMonth:
    period: Month
    players: Players  # everyone known
    rating_list: PublicList
    tables: PersonalTables
    events: EventsTable
    unnamed_events: frozenset[str]  # the events that have only their files' names
    former_ids: dict[str, str]
    has_custom_rules: bool


@dataclass(frozen=True)
class CensoredMonth:
    """With nothing private left in it."""

    month: UncensoredMonth
    top: PublicTop
    results: ResultsTable
    titles: TitlesTable
    is_revised: bool = False


@dataclass(frozen=True)
class Letterhead:
    name: str = ""
    logo: Path | None = None
