"""Our rating list layout: a row a player, with one rating and its type, or with a column for each type."""

from collections.abc import Callable
from pathlib import PurePosixPath

import numpy as np

from processor.loaders.cells.values import CellParsers, UnreadableCell
from processor.loaders.collector import Collector
from processor.loaders.containers.sources import Source
from processor.loaders.context import ReaderContext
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
from processor.model.months import Month
from processor.model.phrase import phrase, type_phrase
from processor.model.problems import refusal
from processor.model.table import MONTH, TEXT, Column, Columns

LAYOUT = Layout(ContentKind.RATINGS, "list", reads_trailing_lines=True)

_FACTS = {
    "rating": ListFacts.rating,
    "k": ListFacts.k,
    "games": ListFacts.games,
    "total_games": ListFacts.total_games,
    "peak": ListFacts.peak,
    "inactive": ListFacts.inactive,
    "last_game": ListFacts.last_game,
    "guessed": ListFacts.guesses,
}
_MOST_TOLD = 100
_Placed = dict[Column, int]  # where on the sheet each column is


def claims(section: Section, context: ReaderContext) -> bool:
    return bool(
        set(section.fields)
        & {*RATING_FIELDS, OTHER_RATING, *ID_FIELDS, "k", "total_games", "peak", "birth_year"}
    )


def rating_type_from_name(source: Source, context: ReaderContext, *names: str) -> str:
    """A list's type, when only a title or its file's or folder's name gives it."""
    kinds = (
        context.vocabulary.find_rating_type(name)
        for name in (*names, PurePosixPath(source.name).stem)
    )
    return next(filter(None, kinds), source.folder_rating_type)


def read(section: Section, into: Collector, context: ReaderContext) -> bool:
    sheet = section.sheet
    _take_only_rating(section, context)
    warn_of_possible_national_ratings(section, context)
    details, plain, by_type = _columns(section)
    id_at = details.get(Players.id, details.get(Players.name, 0))
    rows, notes = split_data_and_notes(section, [id_at, details.get(Players.name, id_at)], context)
    warn_of_skipped_rows(section, notes, context)

    def read_with(
        reader: Callable[[CellsByColumn, CellLocator, ReaderContext], Columns], placed: _Placed
    ) -> Columns:
        cells = {column: sheet.column_cells(rows, at) for column, at in placed.items()}
        return reader(
            cells, lambda at, column: sheet.location_at(rows[at], placed[column]), context
        )

    errors = len(context.problems.errors)
    players = Players.from_columns(read_with(parse_player_columns, details), len(rows))
    if errors == len(context.problems.errors):
        for at in np.flatnonzero((players.id == "") & (players.name == ""))[:_MOST_TOLD].tolist():
            context.report_bad_cell(
                sheet.location_at(rows[at], id_at), sheet.cell(rows[at], id_at), "list_id"
            )
    months = _months(section, rows, context)

    by_type = _with_plain_columns(section, by_type, plain, context)
    typed = [(np.full(len(rows), kind, object), placed) for kind, placed in by_type.items()]
    parts = []
    for kinds, placed in typed or [(_types(section, rows, context), plain)]:
        facts = ListFacts.from_columns(read_with(parse_columns, placed), len(rows))
        group, first = group_rows(kinds, months)
        for row, own in zip(first.tolist(), split_by_key(group, np.arange(len(rows))), strict=True):
            parts.append(ListPart(kinds[row], Month(months[row]) or None, own, facts.rows(own)))
    if not rows:
        kinds_named = list(by_type) or [_default_type(section, context)]
        parts = [ListPart(kind, None, np.arange(0), ListFacts(rating=[])) for kind in kinds_named]
        context.problems.warn("list-empty", section.location)
    if ListFacts.guesses in plain:
        context.problems.warn("list-without-carry-over", sheet.source.location)
    into.lists.append(
        SuppliedList(
            sheet.source.name, players, parts, lambda at: sheet.location_at(rows[at], id_at)
        )
    )
    return True


def _take_only_rating(section: Section, context: ReaderContext) -> None:
    """Whichever kind of rating a list has alone is the federation's."""
    if RATING_FIELDS.isdisjoint(section.fields) and section.fields.count(OTHER_RATING) == 1:
        column = section.fields.index(OTHER_RATING)
        section.fields[column] = "rating"
        where, header = (
            section.sheet.location_at(section.header_row, column),
            section.sheet.text(section.header_row, column),
        )
        if context.uses_national_ratings:
            context.problems.warn("list-of-fide-ratings", where, header=header)
        else:
            context.problems.note("list-of-national-ratings", where, header=header)


def _columns(section: Section) -> tuple[_Placed, _Placed, dict[str, _Placed]]:
    """The players' details, the facts that name no type, and each type's own."""
    fields = section.fields
    refuse_duplicate_columns(
        section, fields, {"id", "fide_id", "type", "birth_year", *_FACTS, *RATING_TYPES}
    )

    def facts(prefix: str) -> _Placed:
        return {
            column: fields.index(prefix + name)
            for name, column in _FACTS.items()
            if prefix + name in fields
        }

    details, plain = find_player_columns(fields), facts("")
    details |= {
        own: fields.index(own.name) for own in (Players.club, Players.region) if own.name in fields
    }
    if Entries.rating in details:
        plain[ListFacts.rating] = details.pop(Entries.rating)
    if Players.id not in details and Players.national_id in details:
        details[Players.id] = details[Players.national_id]
    by_type = {
        kind: {ListFacts.rating: fields.index(kind)} | facts(f"{kind}_")
        for kind in RATING_TYPES
        if kind in fields
    }
    if Players.id not in details and Players.name not in details:
        raise refusal("missing-column", section.location, column=phrase("column.id"))
    # Without ratings it can only add facts to another list, which the merge checks.
    if not (by_type or plain or Players.birth_year in details):
        raise refusal("missing-column", section.location, column=phrase("column.rating"))
    return details, plain, by_type


def _with_plain_columns(
    section: Section, by_type: dict[str, _Placed], plain: _Placed, context: ReaderContext
) -> dict[str, _Placed]:
    """Beside a column for each type, those that name no type are about the first."""
    if not by_type:
        return {}
    if ListFacts.rating in plain and STANDARD not in by_type:
        return {STANDARD: plain} | by_type
    if context.uses_national_ratings and PREFERRED_RATING in section.fields:
        by_type = by_type | {
            STANDARD: by_type[STANDARD] | {ListFacts.rating: plain[ListFacts.rating]}
        }
    first = next(iter(by_type))
    headers = [
        section.sheet.text(section.header_row, at)
        for column, at in plain.items()
        if column is not ListFacts.rating
    ]
    if len(by_type) > 1 and headers:
        context.problems.warn(
            "column-of-one-type", section.location, headers=headers, type=type_phrase(first)
        )
    return by_type | {first: plain | by_type[first]}


def _default_type(section: Section, context: ReaderContext) -> str:
    sheet, details = section.sheet, section.details
    return details.type or rating_type_from_name(sheet.source, context, sheet.name, *details.titles)


def _types(section: Section, rows: list[int], context: ReaderContext) -> Array:
    default, column = _default_type(section, context), section.find_column("type")
    if column is None:
        return np.full(len(rows), default, object)
    cells = section.sheet.column_cells(rows, column)
    kinds = context.parse_column(
        cells,
        CellParsers(context.vocabulary).parse_rating_type,
        lambda at: section.sheet.location_at(rows[at], column),
        TEXT,
    )
    return np.where(kinds == "", default, kinds)


def _months(section: Section, rows: list[int], context: ReaderContext) -> Array:
    values, column = CellParsers(context.vocabulary), section.find_column("period")
    try:
        default = values.parse_month(section.details.period)
    except UnreadableCell:
        context.report_bad_cell(section.sheet.location_at(0), section.details.period, "month")
        default = 0
    if column is None:
        return np.full(len(rows), default)
    cells = section.sheet.column_cells(rows, column)
    months = context.parse_column(
        cells, values.parse_month, lambda at: section.sheet.location_at(rows[at], column), MONTH
    )
    return np.where(months > 0, months, default or months.max(initial=0))
