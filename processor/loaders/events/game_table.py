"""The columns of a table with one game a row, and the events that its rows belong to."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from processor.loaders.cells.dates import parse_date
from processor.loaders.cells.values import CellParsers, parse_text
from processor.loaders.collector import Collector
from processor.loaders.containers.grid import cell_text
from processor.loaders.context import ReaderContext
from processor.loaders.events.two_sides import TEAM_BOARD
from processor.loaders.tables.section import Section
from processor.loaders.trf_extras.teams import TeamBoards
from processor.model.arrays import (
    NO_ROW,
    Array,
    group_rows,
    map_distinct,
    max_by_group,
    object_array,
)
from processor.model.inputs import SourceFormat, WrittenDate
from processor.model.locations import NOWHERE, Location
from processor.model.table import TEXT, Unit
from processor.text.names.folding import fold_alphanumeric

_LONGEST_TIME_CONTROL = 300


class GameTable:
    """The rows of a section that hold games. A game is an index into `rows`."""

    def __init__(
        self,
        section: Section,
        rows: list[int],
        into: Collector,
        context: ReaderContext,
        *,
        is_compiled: bool,
    ) -> None:
        self.section = section
        self.sheet = section.sheet
        self.rows = np.array(rows, int)
        self._row_list = rows
        self.collector = into
        self.context = context
        # A compiled table is one that a person keeps, and not a pairing program's output.
        self.is_compiled = is_compiled
        # Each game's event. `collect_events` fills it in.
        self.event_numbers = np.full(len(rows), NO_ROW)
        self.team_boards: TeamBoards | None = None  # Only a team event has these.
        self._first_pairing = into.pairings.row_count
        self._cells_by_column: dict[int, Array] = {}

    def cells(self, column: int) -> Array:
        if column not in self._cells_by_column:
            cells = self.sheet.column_cells(self._row_list, column)
            self._cells_by_column[column] = object_array(cells)
        return self._cells_by_column[column]

    def locate(self, game: int, column: int) -> Location:
        event = int(self.event_numbers[game])
        events = [] if event == NO_ROW else [event]
        location = self.sheet.location_at(int(self.rows[game]), column)
        return location.with_events(*events, game=self._first_pairing + game)

    def parse_field(self, field: str, parser: Callable[[Any], Any], unit: Unit = TEXT) -> Array:
        """Returns each game's value of the field, or blanks if the table has no such column."""
        column = self.section.find_column(field)
        if column is None:
            return np.full(len(self.rows), unit.blank, unit.dtype)
        return self.context.parse_column(
            self.cells(column), parser, lambda game: self.locate(game, column), unit
        )

    def has_team_boards(self) -> bool:
        """Says whether these are team boards, where the home side is on the left in any colour."""
        boards = self.section.sample_cells(self.section.find_column("board") or 0)
        return any(map(TEAM_BOARD.fullmatch, boards))


def collect_events(table: GameTable) -> None:
    """Adds the table's events to the collector, and gives each game its event's number.

    Rows are one event while they agree in name, type, start and time control. A blank agrees with
    anything.
    """
    vocabulary = table.context.vocabulary
    names = table.parse_field("event", parse_text)
    name_groups, _ = group_rows(map_distinct(names, lambda name: fold_alphanumeric(name) or name))
    cells_by_field = {
        field: _fill_down(table, field, name_groups)
        for field in ("type", "start", "time_control", "end")
    }
    groups, first_games = _group_games(table, name_groups, cells_by_field)
    table.event_numbers = groups + len(table.collector.events)
    # This is parsed only to report the cells that name no type.
    table.parse_field("type", CellParsers(vocabulary).parse_rating_type)
    games_with_end = np.where(cells_by_field["end"] != "", np.arange(len(groups)), 0)
    last_games_with_end = max_by_group(groups, games_with_end, len(first_games))
    # What stands above the table holds wherever the rows say nothing.
    defaults = table.section.build_event(vocabulary, is_compiled=table.is_compiled)

    def read_date(field: str, game: int) -> WrittenDate | None:
        location = table.locate(game, table.section.find_column(field) or 0)
        return parse_date(cells_by_field[field][game], vocabulary, location)

    for group, game in enumerate(first_games.tolist()):
        name = names[game]
        time_control = cell_text(cells_by_field["time_control"][game])[:_LONGEST_TIME_CONTROL]
        rating_type = vocabulary.find_rating_type(cell_text(cells_by_field["type"][game]))
        origin = replace(defaults.origin, is_typed=table.section.is_typed)
        if table.sheet.medium is not SourceFormat.PAGE:
            origin = replace(origin, location=table.sheet.location_at(int(table.rows[game])))
        game_with_end = max(int(last_games_with_end[group]), game)
        event = replace(
            defaults,
            name=name or defaults.name,
            has_name=bool(name) or defaults.has_name,
            origin=origin,
            type=rating_type or vocabulary.find_rating_type(time_control) or defaults.type,
            time_control=time_control or defaults.time_control,
            start=read_date("start", game) or defaults.start,
            end=read_date("end", game_with_end) or defaults.end,
            references=frozenset() if name else defaults.references,
        )
        table.collector.add_event(event)
    _warn_of_unnamed_games(table, names, defaults.name)


def _fill_down(table: GameTable, field: str, name_groups: Array) -> Array:
    """Returns a column's cells, with each blank filled from the rows of the same event name.

    A blank takes the nearest value above it, or the first below if there is none above.
    """
    column = table.section.find_column(field)
    if column is None:
        return np.full(len(table.rows), "", object)
    cells = map_distinct(table.cells(column), lambda cell: cell if cell_text(cell) else "")
    is_blank = cells == ""
    if is_blank.any() and not is_blank.all():
        # Going from the bottom up leaves each group with its first value.
        games_upwards = np.flatnonzero(~is_blank)[::-1]
        groups_upwards = name_groups[games_upwards].tolist()
        value_by_group = dict(zip(groups_upwards, cells[games_upwards], strict=True))
        for game, group in enumerate(name_groups.tolist()):
            if is_blank[game]:
                cells[game] = value_by_group.get(group, "")
            value_by_group[group] = cells[game]
    return cells


def _group_games(
    table: GameTable, name_groups: Array, cells_by_field: dict[str, Array]
) -> tuple[Array, Array]:
    """Returns each game's event, counted within the table, and each event's first game."""
    vocabulary = table.context.vocabulary

    def normalise_date(cell: Any) -> str:
        written_date = parse_date(cell, vocabulary, NOWHERE)
        possible_dates = written_date.dates_by_order if written_date else None
        return str(possible_dates or cell)

    def normalise_type(cell: Any) -> Any:
        return vocabulary.find_rating_type(cell_text(cell)) or cell

    starts = map_distinct(cells_by_field["start"], normalise_date)
    rating_types = map_distinct(cells_by_field["type"], normalise_type)
    # The time control tells events apart only where no type is given.
    time_controls = np.where(rating_types == "", cells_by_field["time_control"], "")
    return group_rows(name_groups, rating_types, starts, time_controls)


def _warn_of_unnamed_games(table: GameTable, names: Array, default_name: str) -> None:
    unnamed_games = np.flatnonzero(names == "")
    if 0 < len(unnamed_games) < len(names):
        location = table.locate(int(unnamed_games[0]), table.section.find_column("event") or 0)
        location = replace(location, game=None)
        table.context.problems.warn(
            "event-unnamed", location, count=len(unnamed_games), name=default_name
        )
