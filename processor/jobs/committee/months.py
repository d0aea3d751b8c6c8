"""Reads from each month's report only what the reports over several lists need."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from processor.archive.carry_tables import CarriedHistory, CarriedPlayers, CarriedRatings
from processor.archive.federation.digests import file_digest
from processor.archive.published import find_unnamed_events
from processor.archive.statements import read_merged_ids, with_files_of_events
from processor.archive.stored_report import StoredReport
from processor.archive.stored_tables.cache import TableCache
from processor.jobs.federation.federation import Federation
from processor.jobs.public.events import has_continued_event, read_standings, standings_under
from processor.jobs.reading import open_report
from processor.model.codes import RatingSource
from processor.model.inputs import EventMemory, Players
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.report.fields import ReportColumn, ReportTable
from processor.model.report.public import PersonalTables, PublicList, UncensoredMonth
from processor.model.report.standings import Standings
from processor.model.report.tables import (
    ChangesTable,
    EventsTable,
    FirstGamesTable,
    FirstRatingsTable,
    GamesTable,
    PendingTable,
)
from processor.rules.editions import Rules

_Table = TypeVar("_Table", bound=ReportTable)

_GAME_COLUMNS = [
    column
    for column in GamesTable.report_columns()
    if column.name not in ("difference", "k", "note", "list", "cell", "colour")
]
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
    def _cache(self) -> TableCache:
        folder = self.federation.folder
        digest = file_digest(folder.report_path(self.period))
        return TableCache(folder.cache_dir, self.period, digest)

    def _load(self, table_class: type[_Table], columns: Sequence[ReportColumn] = ()) -> _Table:
        def read() -> _Table:
            return self.report.words_to_codes(self.report.read_table(table_class, columns))

        return self._cache.load(table_class, read)

    @cached_property
    def games(self) -> GamesTable:
        def read() -> GamesTable:
            games = self.report.words_to_codes(self.report.read_table(GamesTable, _GAME_COLUMNS))
            return with_files_of_events(games, self.events)

        return self._cache.load(GamesTable, read)

    @cached_property
    def events(self) -> EventsTable:
        return self._load(EventsTable, _EVENT_COLUMNS)

    @cached_property
    def first_ratings(self) -> FirstRatingsTable:
        return self._load(FirstRatingsTable)

    @cached_property
    def players(self) -> Players:
        return Players.from_table(self._load(CarriedPlayers))

    @property
    def ratings(self) -> CarriedRatings:
        """Returns the list as it was published, which later reports may remember otherwise."""
        return self._load(CarriedRatings, _RATING_COLUMNS)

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
