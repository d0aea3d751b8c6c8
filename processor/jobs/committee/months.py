"""Reads from each month's report only what the reports over several lists need."""

from dataclasses import replace
from functools import cached_property, partial

from processor.archive.carry_tables import CarriedHistory, CarriedRatings
from processor.archive.federation.month_tables import MonthTables
from processor.archive.published import find_unnamed_events
from processor.archive.statements import read_merged_ids
from processor.jobs.federation.federation import Federation
from processor.jobs.public.events import has_continued_event, read_standings, standings_under
from processor.model.codes import RatingSource
from processor.model.inputs import EventMemory, Players
from processor.model.months import Month
from processor.model.report.public import PersonalTables, PublicList, UncensoredMonth
from processor.model.report.standings import Standings
from processor.model.report.tables import (
    ChangesTable,
    FirstGamesTable,
    PendingTable,
)
from processor.rules.editions import Rules


class StoredMonth(MonthTables):
    """A published month, with what the reports work out from its tables alone."""

    def __init__(self, federation: Federation, period: Month) -> None:
        super().__init__(federation.folder, period, partial(federation.open_report, period))
        self.federation = federation

    @property
    def has_continued_event(self) -> bool:
        return has_continued_event(self.events)

    @cached_property
    def former_ids(self) -> dict[str, str]:
        return read_merged_ids(self.report)

    def read_opening_ratings(self) -> CarriedRatings:
        """Returns the list that the month started from. A player's last row holds."""
        earlier_lists = self.report.read_table(CarriedHistory)
        differences = earlier_lists.rows(earlier_lists.list == str(self.period.previous))
        # The report counts a player who joined in this month as having been on that list.
        joined = self.games.rows(self.games.source == RatingSource.JOINED.code)
        absent = CarriedRatings(type=joined.type, id=joined.id, rating=0)
        return CarriedRatings.concat([self.ratings, CarriedRatings.from_table(differences), absent])

    def read_unnamed_events(self) -> frozenset[str]:
        return find_unnamed_events(self.report, self.events, FirstGamesTable())

    def read_standings(self, rules: Rules) -> Standings:
        month = self.as_month_of_games()
        if self.has_continued_event:
            return read_standings(self.report, replace(month, former_ids=self.former_ids), rules)
        return standings_under(rules, month, EventMemory())

    def as_month_of_games(self) -> UncensoredMonth:
        """Returns the month with its games and events, and nothing else."""
        return UncensoredMonth(
            period=self.period,
            players=Players(),
            rating_list=PublicList(),
            tables=PersonalTables(
                self.games,
                ChangesTable(),
                self.first_ratings,
                PendingTable(),
                FirstGamesTable(),
                {},
            ),
            events=self.events,
            unnamed_events=frozenset(),
            former_ids={},
            has_custom_rules=False,
        )
