"""Reads a rating list in our layout, which has a row for each player.

A row has either one rating and its type, or a column for each type.
"""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from processor.loaders.cells.values import CellParsers, UnreadableCell
from processor.loaders.collector import Collector
from processor.loaders.containers.grid import Sheet
from processor.loaders.containers.sources import Source
from processor.loaders.context import MAX_REPORTED_ROWS, ReaderContext
from processor.loaders.lists import swiss_manager
from processor.loaders.lists.missing_columns import check_names_column, check_ratings_column
from processor.loaders.reader import ContentKind, Layout
from processor.loaders.tables.players import (
    CellLocator,
    CellsByColumn,
    find_player_columns,
    parse_columns,
    parse_player_columns,
)
from processor.loaders.tables.ratings import warn_of_possible_national_ratings
from processor.loaders.tables.rows import (
    refuse_duplicate_columns,
    split_data_and_notes,
    warn_of_skipped_rows,
)
from processor.loaders.tables.section import (
    ID_FIELDS,
    OTHER_RATING,
    PREFERRED_RATING,
    RATING_FIELDS,
    Section,
)
from processor.model.arrays import Array, group_rows, split_by_key
from processor.model.codes import RATING_TYPES, STANDARD
from processor.model.inputs import Entries, ListFacts, ListPart, Players, SuppliedList
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.phrase import phrase, type_phrase
from processor.model.problems import refusal
from processor.model.table import MONTH, TEXT, Column, Columns

LAYOUT = Layout(ContentKind.RATINGS, "list", reads_trailing_lines=True)

_FACT_BY_FIELD = {
    "rating": ListFacts.rating,
    "k": ListFacts.k,
    "games": ListFacts.games,
    "total_games": ListFacts.total_games,
    "peak": ListFacts.peak,
    "inactive": ListFacts.inactive,
    "last_game": ListFacts.last_game,
    "guessed": ListFacts.guesses,
}
# A table with any of these may be a list.
_LIST_FIELDS = {*RATING_FIELDS, OTHER_RATING, *ID_FIELDS, "k", "total_games", "peak", "birth_year"}
_UNIQUE_FIELDS = {"id", "fide_id", "type", "birth_year", *_FACT_BY_FIELD, *RATING_TYPES}

# This says where on the sheet each column is.
_Positions = dict[Column, int]
_ColumnsParser = Callable[[CellsByColumn, CellLocator, ReaderContext], Columns]


class _ListColumns(NamedTuple):
    """Where a list's columns are."""

    players: _Positions
    untyped_facts: _Positions  # Their headers name no rating type.
    facts_by_type: dict[str, _Positions]


def claims(section: Section, context: ReaderContext) -> bool:
    return not _LIST_FIELDS.isdisjoint(section.fields)


def rating_type_from_name(source: Source, context: ReaderContext, *names: str) -> str:
    """Returns the type that one of the names gives, or else the file's name or its folder's."""
    for name in (*names, PurePosixPath(source.name).stem):
        if rating_type := context.vocabulary.find_rating_type(name):
            return rating_type
    return source.folder_rating_type


def read(section: Section, collector: Collector, context: ReaderContext) -> bool:
    sheet = section.sheet
    is_swiss_managers = swiss_manager.is_national_list(section, context.vocabulary)
    if is_swiss_managers:
        swiss_manager.rename_fields(section, context.vocabulary)
    _adopt_only_rating(section, context)
    warn_of_possible_national_ratings(section, context)
    columns = _find_columns(section)
    id_position = columns.players.get(Players.id, columns.players.get(Players.name, 0))
    name_position = columns.players.get(Players.name, id_position)
    rows, note_rows = split_data_and_notes(section, [id_position, name_position], context)
    warn_of_skipped_rows(section, note_rows, context)

    is_reported = check_ratings_column(section, rows, context)
    # Without ratings it can only add facts to another list, which the merge checks.
    has_facts = columns.facts_by_type or columns.untyped_facts
    if not (is_reported or has_facts or Players.birth_year in columns.players):
        raise refusal("missing-column", section.location, column=phrase("column.rating"))
    check_names_column(section, rows, context)

    players = _read_players(section, rows, columns.players, id_position, context)
    if is_swiss_managers:
        players = swiss_manager.fill_in_ids(players)
    parts = _read_parts(section, rows, columns, context)
    if ListFacts.guesses in columns.untyped_facts:
        context.problems.warn("list-without-carry-over", sheet.source.location)

    def locate(index: int) -> Location:
        return sheet.location_at(rows[index], id_position)

    collector.lists.append(SuppliedList(sheet.source.name, players, parts, locate))
    return True


def _adopt_only_rating(section: Section, context: ReaderContext) -> None:
    """Takes a list's only ratings as the federation's, whether they are FIDE's or national."""
    if RATING_FIELDS.isdisjoint(section.fields) and section.fields.count(OTHER_RATING) == 1:
        column = section.fields.index(OTHER_RATING)
        section.fields[column] = "rating"
        location = section.header_location(column)
        header = section.header_text(column)
        if context.uses_national_ratings:
            context.problems.warn("list-of-fide-ratings", location, header=header)
        else:
            context.problems.note("list-of-national-ratings", location, header=header)


def _find_columns(section: Section) -> _ListColumns:
    """Raises Refusal if a column is there twice, or one that is needed is missing."""
    fields = section.fields
    refuse_duplicate_columns(section, fields, _UNIQUE_FIELDS)

    players = find_player_columns(fields)
    for column in (Players.club, Players.region):
        if column.name in fields:
            players[column] = fields.index(column.name)
    if Players.id not in players and Players.national_id in players:
        players[Players.id] = players[Players.national_id]
    untyped_facts = _find_fact_columns(fields)
    if Entries.rating in players:
        untyped_facts[ListFacts.rating] = players.pop(Entries.rating)
    facts_by_type = {}
    for rating_type in RATING_TYPES:
        if rating_type in fields:
            facts = _find_fact_columns(fields, prefix=f"{rating_type}_")
            facts_by_type[rating_type] = {ListFacts.rating: fields.index(rating_type)} | facts

    if Players.id not in players and Players.name not in players:
        raise refusal("missing-column", section.location, column=phrase("column.id"))
    return _ListColumns(players, untyped_facts, facts_by_type)


def _find_fact_columns(fields: list[str], prefix: str = "") -> _Positions:
    return {
        column: fields.index(prefix + field)
        for field, column in _FACT_BY_FIELD.items()
        if prefix + field in fields
    }


def _read_columns(
    sheet: Sheet,
    rows: list[int],
    positions: _Positions,
    parse: _ColumnsParser,
    context: ReaderContext,
) -> Columns:
    def locate(index: int, column: Column) -> Location:
        return sheet.location_at(rows[index], positions[column])

    cells = {column: sheet.column_cells(rows, position) for column, position in positions.items()}
    return parse(cells, locate, context)


def _read_players(
    section: Section,
    rows: list[int],
    positions: _Positions,
    id_position: int,
    context: ReaderContext,
) -> Players:
    sheet = section.sheet
    earlier_error_count = len(context.problems.errors)
    columns = _read_columns(sheet, rows, positions, parse_player_columns, context)
    players = Players.from_columns(columns, len(rows))
    # An unreadable cell is left blank, and must not be reported a second time as missing.
    if len(context.problems.errors) == earlier_error_count:
        is_anonymous = (players.id == "") & (players.name == "")
        for index in np.flatnonzero(is_anonymous)[:MAX_REPORTED_ROWS].tolist():
            location = sheet.location_at(rows[index], id_position)
            context.report_bad_cell(location, sheet.cell(rows[index], id_position), "list_id")
    return players


def _read_parts(
    section: Section, rows: list[int], columns: _ListColumns, context: ReaderContext
) -> list[ListPart]:
    """Returns the list's ratings and other facts, in one part for each type and month."""
    months = _read_months(section, rows, context)
    positions_by_type = _assign_untyped_columns(section, columns, context)
    parts = []
    if positions_by_type:
        for rating_type, positions in positions_by_type.items():
            facts = _read_facts(section, rows, positions, context)
            parts += _split_into_parts(facts, np.full(len(rows), rating_type, object), months)
    else:
        rating_types = _read_rating_types(section, rows, context)
        facts = _read_facts(section, rows, columns.untyped_facts, context)
        parts = _split_into_parts(facts, rating_types, months)
    if rows:
        return parts

    context.problems.warn("list-empty", section.location)
    return [
        ListPart(rating_type, None, np.arange(0), ListFacts(rating=[]))
        for rating_type in list(positions_by_type) or [_default_rating_type(section, context)]
    ]


def _read_facts(
    section: Section, rows: list[int], positions: _Positions, context: ReaderContext
) -> ListFacts:
    columns = _read_columns(section.sheet, rows, positions, parse_columns, context)
    return ListFacts.from_columns(columns, len(rows))


def _split_into_parts(facts: ListFacts, rating_types: Array, months: Array) -> list[ListPart]:
    groups, first_rows = group_rows(rating_types, months)
    rows_by_group = split_by_key(groups, np.arange(len(months)))
    parts = []
    for first_row, rows in zip(first_rows.tolist(), rows_by_group, strict=True):
        month = Month(months[first_row]) or None
        parts.append(ListPart(rating_types[first_row], month, rows, facts.rows(rows)))
    return parts


def _assign_untyped_columns(
    section: Section, columns: _ListColumns, context: ReaderContext
) -> dict[str, _Positions]:
    """Returns each type's columns, or nothing if no header names a type.

    Beside a column for each type, the columns that name no type are about the first.
    """
    untyped_facts = columns.untyped_facts
    facts_by_type = dict(columns.facts_by_type)
    if not facts_by_type:
        return {}
    if ListFacts.rating in untyped_facts and STANDARD not in facts_by_type:
        return {STANDARD: untyped_facts} | facts_by_type
    if context.uses_national_ratings and PREFERRED_RATING in section.fields:
        national_rating = {ListFacts.rating: untyped_facts[ListFacts.rating]}
        facts_by_type[STANDARD] = facts_by_type[STANDARD] | national_rating

    first_type = next(iter(facts_by_type))
    headers = [
        section.header_text(position)
        for column, position in untyped_facts.items()
        if column is not ListFacts.rating
    ]
    if len(facts_by_type) > 1 and headers:
        context.problems.warn(
            "column-of-one-type", section.location, headers=headers, type=type_phrase(first_type)
        )
    facts_by_type[first_type] = untyped_facts | facts_by_type[first_type]
    return facts_by_type


def _default_rating_type(section: Section, context: ReaderContext) -> str:
    sheet = section.sheet
    details = section.details
    return details.type or rating_type_from_name(sheet.source, context, sheet.name, *details.titles)


def _read_rating_types(section: Section, rows: list[int], context: ReaderContext) -> Array:
    """Returns each row's type. A row that names none has the type of the whole list."""
    default_type = _default_rating_type(section, context)
    column = section.find_column("type")
    if column is None:
        return np.full(len(rows), default_type, object)
    rating_types = context.parse_column(
        section.sheet.column_cells(rows, column),
        CellParsers(context.vocabulary).parse_rating_type,
        lambda index: section.sheet.location_at(rows[index], column),
        TEXT,
    )
    return np.where(rating_types == "", default_type, rating_types)


def _read_months(section: Section, rows: list[int], context: ReaderContext) -> Array:
    """Returns each row's month, or 0 if it is unknown.

    A row that names none has the month of the whole list, or else the latest in the column.
    """
    parse_month = CellParsers(context.vocabulary).parse_month
    try:
        default_month = parse_month(section.details.period)
    except UnreadableCell:
        context.report_bad_cell(section.sheet.location_at(0), section.details.period, "month")
        default_month = 0
    column = section.find_column("period")
    if column is None:
        return np.full(len(rows), default_month)
    months = context.parse_column(
        section.sheet.column_cells(rows, column),
        parse_month,
        lambda index: section.sheet.location_at(rows[index], column),
        MONTH,
    )
    return np.where(months > 0, months, default_month or months.max(initial=0))
