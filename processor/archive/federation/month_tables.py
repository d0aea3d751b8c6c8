"""The tables that are wanted of many months at once, each read from its report only once."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar

from processor.archive.carry_tables import CarriedPlayers, CarriedRatings
from processor.archive.federation.digests import file_digest
from processor.archive.federation.folder import FederationFolder
from processor.archive.statements import with_files_of_events
from processor.archive.stored_report import StoredReport
from processor.archive.stored_tables.cache import TableCache
from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.report.fields import ReportColumn, ReportTable
from processor.model.report.public import UncensoredMonth
from processor.model.report.tables import EventsTable, FirstRatingsTable, GamesTable

_Table = TypeVar("_Table", bound=ReportTable)

_COLUMNS_BY_TABLE: dict[type[ReportTable], Sequence[ReportColumn]] = {
    GamesTable: [
        column
        for column in GamesTable.report_columns()
        if column.name not in ("difference", "k", "note", "list", "cell", "colour")
    ],
    EventsTable: (EventsTable.event, EventsTable.type, EventsTable.file, EventsTable.status),
    FirstRatingsTable: FirstRatingsTable.report_columns(),
    CarriedRatings: (CarriedRatings.type, CarriedRatings.id, CarriedRatings.rating),
    CarriedPlayers: CarriedPlayers.report_columns(),
}


class MonthTables:
    """One published month's tables, in codes. Its report is opened only if the cache lacks one."""

    def __init__(
        self, folder: FederationFolder, period: Month, open_report: Callable[[], StoredReport]
    ) -> None:
        self.period = period
        self._folder = folder
        self._open_report = open_report

    @cached_property
    def report(self) -> StoredReport:
        return self._open_report()

    @cached_property
    def _cache(self) -> TableCache:
        digest = file_digest(self._folder.report_path(self.period))
        return TableCache(self._folder.cache_dir, self.period, digest)

    def keep(self, month: UncensoredMonth) -> None:
        """Fills the cache from the month, which has just been read from this report."""
        tables = month.tables
        for table in (tables.games, tables.first_ratings, month.events, self.report.ratings):
            self._cache.save(table, _COLUMNS_BY_TABLE[type(table)])

    def _load(self, table_class: type[_Table], only_columns: Sequence[ReportColumn] = ()) -> _Table:
        columns = _COLUMNS_BY_TABLE[table_class]
        cached_table = self._cache.load(table_class, only_columns or columns)
        if cached_table is not None:
            return cached_table
        table = self.report.words_to_codes(self.report.read_table(table_class, columns))
        if isinstance(table, GamesTable):
            table = table_class.from_table(with_files_of_events(table, self.events))
        self._cache.save(table, columns)
        return table

    @cached_property
    def games(self) -> GamesTable:
        return self._load(GamesTable)

    @property
    def participants(self) -> set[tuple[str, str]]:
        """Returns the IDs and names in the games. An ID comes once for each name that it has."""
        games = self._load(GamesTable, [GamesTable.id, GamesTable.name])
        return set(zip(games.id, games.name, strict=True))

    @cached_property
    def events(self) -> EventsTable:
        return self._load(EventsTable)

    @cached_property
    def first_ratings(self) -> FirstRatingsTable:
        return self._load(FirstRatingsTable)

    @cached_property
    def players(self) -> Players:
        return Players.from_table(self._load(CarriedPlayers))

    @property
    def ratings(self) -> CarriedRatings:
        """Returns the list as it was published, which later reports may remember otherwise."""
        return self._load(CarriedRatings)
