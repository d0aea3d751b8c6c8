"""The reports' tables. docs/committee.md says what each column means."""

from processor.model.report.fields import ColumnKind, ReportColumn, ReportTable
from processor.model.report.tables import PlayerTable


class SeasonTable(PlayerTable):
    """Each row is a player with a counted game of that type."""

    file_stem = "season"
    old_rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    new_rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    change: ReportColumn = ReportColumn(ColumnKind.SIGNED)
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    score: ReportColumn = ReportColumn(ColumnKind.SCORE)
    events: ReportColumn = ReportColumn(ColumnKind.WHOLE)


class GroupRanking(ReportTable):
    """The base of the tables that give the first few of everyone, and then of each group."""

    type: ReportColumn = ReportColumn(language_section="type")
    group: ReportColumn = ReportColumn(ColumnKind.TEXT)
    rank: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    id: ReportColumn = ReportColumn(ColumnKind.ID)
    name: ReportColumn = ReportColumn(ColumnKind.TEXT)
    club: ReportColumn = ReportColumn(ColumnKind.TEXT)


class ImprovedTable(GroupRanking):
    file_stem = "most_improved"
    old_rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    new_rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    change: ReportColumn = ReportColumn(ColumnKind.SIGNED)
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)


class ActiveTable(GroupRanking):
    file_stem = "most_active"
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    score: ReportColumn = ReportColumn(ColumnKind.SCORE)
    events: ReportColumn = ReportColumn(ColumnKind.WHOLE)


class PerformancesTable(GroupRanking):
    file_stem = "best_performances"
    event: ReportColumn = ReportColumn(ColumnKind.TEXT)
    period: ReportColumn = ReportColumn(ColumnKind.MONTH, heading="list")
    performance: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="event_performance")
    points: ReportColumn = ReportColumn(ColumnKind.SCORE, heading="event_points")
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)


class DescribedPlayers(PlayerTable):
    """The base of the tables that can be filtered by group."""

    age_group: ReportColumn = ReportColumn(ColumnKind.WORD)
    sex: ReportColumn = ReportColumn(language_section="sex")
    club: ReportColumn = ReportColumn(ColumnKind.TEXT)
    period: ReportColumn = ReportColumn(ColumnKind.MONTH, heading="list")


class WinnersTable(DescribedPlayers):
    """Each row is a player with the most points in an event."""

    file_stem = "event_winners"
    event: ReportColumn = ReportColumn(ColumnKind.TEXT)
    players: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    points: ReportColumn = ReportColumn(ColumnKind.SCORE, heading="event_points")
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    unfinished: ReportColumn = ReportColumn(ColumnKind.FLAG)


class NewcomersTable(DescribedPlayers):
    file_stem = "newly_rated"
    rating: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="first_rating")
    new_rating: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="last_rating")


class GroupsTable(ReportTable):
    """Each row adds up an age group, a sex or a club."""

    file_stem = "groups"
    type: ReportColumn = ReportColumn(language_section="type")
    group: ReportColumn = ReportColumn(ColumnKind.TEXT)
    players: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    change: ReportColumn = ReportColumn(ColumnKind.SIGNED, heading="average_change")
    events_won: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    first_ratings: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    most_improved: ReportColumn = ReportColumn(ColumnKind.TEXT)


class MonthsTable(ReportTable):
    """Each row is a list of the season, beside the same list of the season before."""

    file_stem = "months"
    type: ReportColumn = ReportColumn(language_section="type")
    period: ReportColumn = ReportColumn(ColumnKind.MONTH, heading="list")
    players: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    players_before: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    games_before: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    events: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    events_before: ReportColumn = ReportColumn(ColumnKind.WHOLE)


class SelectionTable(ReportTable):
    """The players who meet the criteria, the best first."""

    file_stem = "selection"
    rank: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    id: ReportColumn = ReportColumn(ColumnKind.ID)
    name: ReportColumn = ReportColumn(ColumnKind.TEXT)
    birth_year: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    average: ReportColumn = ReportColumn(ColumnKind.DECIMAL, heading="average_rating")
    peak: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)


class MissedTable(SelectionTable):
    """Those who just missed, or of whom too little is known. A rank is the one they would have."""

    file_stem = "not_selected"
    reason: ReportColumn = ReportColumn(ColumnKind.TEXT)


class MeasuresTable(ReportTable):
    """Each row is a measure of health. Its figures are points in 100 games."""

    file_stem = "measures"
    type: ReportColumn = ReportColumn(language_section="type")
    measure: ReportColumn = ReportColumn(ColumnKind.TEXT)
    verdict: ReportColumn = ReportColumn(language_section="verdict")
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    score: ReportColumn = ReportColumn(ColumnKind.DECIMAL, heading="score_percent")
    expected: ReportColumn = ReportColumn(ColumnKind.DECIMAL, heading="expected_percent")
    surplus: ReportColumn = ReportColumn(ColumnKind.EXACT)
    low: ReportColumn = ReportColumn(ColumnKind.DECIMAL, heading="interval_from")
    high: ReportColumn = ReportColumn(ColumnKind.DECIMAL, heading="interval_to")
