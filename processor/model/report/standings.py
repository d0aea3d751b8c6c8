"""The standings of a month's events, with the games behind each player's points."""

from dataclasses import dataclass, replace

import numpy as np

from processor.model.arrays import NO_ROW, Array, take_or_default
from processor.model.report.fields import ColumnKind, ReportColumn
from processor.model.report.tables import PlayerTable
from processor.model.table import CODE, MONTH, RESULT, ROW, TEXT, Column, Table

SIDES_PER_GAME = 2
# An event is known by its file and its name, which are both private.
EventName = tuple[str, str]
# The public knows it by a number, which lasts through corrections.
EventNumbers = dict[EventName, int]


class StandingsTable(PlayerTable):
    """Each row is one player's result in one event."""

    event: ReportColumn = ReportColumn(ColumnKind.TEXT)
    # Once the table has been censored, this is the event's number.
    file: ReportColumn = ReportColumn(ColumnKind.TEXT)
    # Players with equal points share a place.
    place: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="event_place")
    rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    # These were played over the board, whether they were rated or not.
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    # These include forfeits and byes.
    points: ReportColumn = ReportColumn(ColumnKind.SCORE, heading="event_points")
    performance: ReportColumn = ReportColumn(ColumnKind.WHOLE, heading="event_performance")
    # This is the change on this month's list alone.
    change: ReportColumn = ReportColumn(ColumnKind.EXACT)


class RoundResults(Table):
    """Each row is one player's side of a game, a forfeit or a bye."""

    player: Column = Column(ROW, "a row of StandingsTable")
    opponent: Column = Column(ROW, "a row of StandingsTable; NO_ROW in a bye")
    round: Column = Column(TEXT, "blank if the file does not say")
    score: Column = Column(RESULT)
    status: Column = Column(CODE, "PLAYED, or the GameStatus FORFEIT, BYE, UNFINISHED or EXCLUDED")
    period: Column = Column(MONTH, "the list that took the game in")


@dataclass(frozen=True)
class Standings:
    """The players of each event stand together in `table`, best first."""

    table: StandingsTable
    results: RoundResults

    def rows(self, rows: Array) -> "Standings":
        """Returns these rows in this order, with their results pointing at their new positions."""
        new_rows = np.full(len(self.table), NO_ROW)
        new_rows[rows] = np.arange(len(rows))
        results = replace(
            self.results,
            player=new_rows[self.results.player],
            opponent=take_or_default(new_rows, self.results.opponent, NO_ROW),
        )
        # Two games of one pair are put in the same order in both players' rows.
        scores = np.where(results.player < results.opponent, -results.score, results.score)
        # The report's order of games follows the players' names, so none of it is kept.
        order = np.lexsort((results.status, scores, results.opponent, results.player))
        results = results.rows(order)
        return Standings(self.table.rows(rows), results.rows(results.player != NO_ROW))
