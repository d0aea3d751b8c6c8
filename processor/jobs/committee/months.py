"""Reads from each month's report only what the reports over several lists need."""

from dataclasses import dataclass
from functools import cached_property

from processor.archive.carry_tables import CarriedHistory, CarriedPlayers, CarriedRatings
from processor.archive.published import find_unnamed_events
from processor.archive.statements import read_merged_ids, read_statement_table
from processor.archive.stored_report import StoredReport
from processor.jobs.federation.federation import Federation
from processor.jobs.reading import open_report
from processor.model.codes import RatingSource
from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.report.public import PersonalTables, PublicList, UncensoredMonth
from processor.model.report.tables import (
    ChangesTable,
    EventsTable,
    FirstGamesTable,
    FirstRatingsTable,
    GamesTable,
    PendingTable,
)

_EVENT_COLUMNS = (EventsTable.event, EventsTable.type, EventsTable.file, EventsTable.status)
_RATING_COLUMNS = (CarriedRatings.type, CarriedRatings.id, CarriedRatings.rating)


@dataclass(frozen=True)
class StoredMonth:
    """A published month. Each table is read when it is first wanted, and is in codes."""

    federation: Federation
    period: Month

    @cached_property
    def report(self) -> StoredReport:
        self.federation.options.progress(phrase("progress.reading_list", period=self.period))
        return open_report(self.federation.folder.report_path(self.period), self.federation.options)

    @cached_property
    def games(self) -> GamesTable:
        return self.report.words_to_codes(read_statement_table(self.report, GamesTable))

    @cached_property
    def events(self) -> EventsTable:
        return self.report.words_to_codes(self.report.read_table(EventsTable, _EVENT_COLUMNS))

    @cached_property
    def first_ratings(self) -> FirstRatingsTable:
        return self.report.words_to_codes(self.report.read_table(FirstRatingsTable))

    @cached_property
    def players(self) -> Players:
        return Players.from_table(self.report.read_table(CarriedPlayers))

    @cached_property
    def former_ids(self) -> dict[str, str]:
        return read_merged_ids(self.report)

    def read_ratings(self) -> CarriedRatings:
        """Returns the list as it was published, which later reports may remember otherwise."""
        return self.report.read_table(CarriedRatings, _RATING_COLUMNS)

    def read_opening_ratings(self) -> CarriedRatings:
        """Returns the list that the month started from. A player's last row holds."""
        earlier_lists = self.report.read_table(CarriedHistory)
        differences = earlier_lists.rows(earlier_lists.list == str(self.period.previous))
        # The report counts a player who joined in this month as having been on that list.
        joined = self.games.rows(self.games.source == RatingSource.JOINED.code)
        absent = CarriedRatings(type=joined.type, id=joined.id, rating=0)
        return CarriedRatings.concat(
            [self.read_ratings(), CarriedRatings.from_table(differences), absent]
        )

    def read_unnamed_events(self) -> frozenset[str]:
        return find_unnamed_events(self.report, self.events, FirstGamesTable())

    def as_month_of_games(self) -> UncensoredMonth:
        """Returns the month with its games and events, and no lists."""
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
            former_ids=self.former_ids,
            has_custom_rules=bool(self.report.rules_checksum),
        )
