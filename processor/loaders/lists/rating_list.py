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
    Cells,
    Locate,
    player_columns,
    read_columns,
    read_players,
)
from processor.loaders.tables.ratings import name_possible_national
from processor.loaders.tables.rows import data_rows, pass_over, refuse_doubled
from processor.loaders.tables.section import (
    COUNTING_RATING,
    ID_FIELDS,
    OTHER_RATING,
    RATING_FIELDS,
    Section,
)
from processor.model.arrays import Array, groups, split_by
from processor.model.codes import STANDARD, TYPES
from processor.model.inputs import Entries, ListFacts, ListPart, Players, SuppliedList
from processor.model.months import Month
from processor.model.phrase import phrase, type_phrase
from processor.model.problems import refusal
from processor.model.table import MONTH, TEXT, Column, Columns

LAYOUT = Layout(ContentKind.RATINGS, "list", takes_last_lines=True)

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


def type_from_name(source: Source, context: ReaderContext, *names: str) -> str:
    """A list's type, when only a title or its file's or folder's name gives it."""
    kinds = (
        context.vocabulary.type_within(name) for name in (*names, PurePosixPath(source.name).stem)
    )
    return next(filter(None, kinds), source.folder_type)


def read(section: Section, into: Collector, context: ReaderContext) -> bool:
    sheet = section.sheet
    _take_only_rating(section, context)
    name_possible_national(section, context)
    details, plain, by_type = _columns(section)
    id_at = details.get(Players.id, details.get(Players.name, 0))
    rows, notes = data_rows(section, [id_at, details.get(Players.name, id_at)], context)
    pass_over(section, notes, context)

    def read_with(
        reader: Callable[[Cells, Locate, ReaderContext], Columns], placed: _Placed
    ) -> Columns:
        cells = {column: sheet.column(rows, at) for column, at in placed.items()}
        return reader(cells, lambda at, column: sheet.at(rows[at], placed[column]), context)

    errors = len(context.problems.errors)
    players = Players.of_columns(read_with(read_players, details), len(rows))
    if errors == len(context.problems.errors):
        for at in np.flatnonzero((players.id == "") & (players.name == ""))[:_MOST_TOLD].tolist():
            context.bad_cell(sheet.at(rows[at], id_at), sheet.cell(rows[at], id_at), "list_id")
    months = _months(section, rows, context)

    by_type = _with_plain_columns(section, by_type, plain, context)
    typed = [(np.full(len(rows), kind, object), placed) for kind, placed in by_type.items()]
    parts = []
    for kinds, placed in typed or [(_types(section, rows, context), plain)]:
        facts = ListFacts.of_columns(read_with(read_columns, placed), len(rows))
        group, first = groups(kinds, months)
        for row, own in zip(first.tolist(), split_by(group, np.arange(len(rows))), strict=True):
            parts.append(ListPart(kinds[row], Month(months[row]) or None, own, facts.rows(own)))
    if not rows:
        kinds_named = list(by_type) or [_default_type(section, context)]
        parts = [ListPart(kind, None, np.arange(0), ListFacts(rating=[])) for kind in kinds_named]
        context.problems.warn("list-empty", section.where)
    if ListFacts.guesses in plain:
        context.problems.warn("list-without-carry-over", sheet.source.where)
    into.lists.append(
        SuppliedList(sheet.source.name, players, parts, lambda at: sheet.at(rows[at], id_at))
    )
    return True


def _take_only_rating(section: Section, context: ReaderContext) -> None:
    """Whichever kind of rating a list has alone is the federation's."""
    if RATING_FIELDS.isdisjoint(section.fields) and section.fields.count(OTHER_RATING) == 1:
        column = section.fields.index(OTHER_RATING)
        section.fields[column] = "rating"
        where, header = (
            section.sheet.at(section.header, column),
            section.sheet.text(section.header, column),
        )
        if context.national_ratings:
            context.problems.warn("list-of-fide-ratings", where, header=header)
        else:
            context.problems.note("list-of-national-ratings", where, header=header)


def _columns(section: Section) -> tuple[_Placed, _Placed, dict[str, _Placed]]:
    """The players' details, the facts that name no type, and each type's own."""
    fields = section.fields
    refuse_doubled(section, fields, {"id", "fide_id", "type", "birth_year", *_FACTS, *TYPES})

    def facts(prefix: str) -> _Placed:
        return {
            column: fields.index(prefix + name)
            for name, column in _FACTS.items()
            if prefix + name in fields
        }

    details, plain = player_columns(fields), facts("")
    details |= {
        own: fields.index(own.name) for own in (Players.club, Players.region) if own.name in fields
    }
    if Entries.rating in details:
        plain[ListFacts.rating] = details.pop(Entries.rating)
    if Players.id not in details and Players.national_id in details:
        details[Players.id] = details[Players.national_id]
    by_type = {
        kind: {ListFacts.rating: fields.index(kind)} | facts(f"{kind}_")
        for kind in TYPES
        if kind in fields
    }
    if Players.id not in details and Players.name not in details:
        raise refusal("missing-column", section.where, column=phrase("column.id"))
    # Without ratings it can only add facts to another list, which the merge checks.
    if not (by_type or plain or Players.birth_year in details):
        raise refusal("missing-column", section.where, column=phrase("column.rating"))
    return details, plain, by_type


def _with_plain_columns(
    section: Section, by_type: dict[str, _Placed], plain: _Placed, context: ReaderContext
) -> dict[str, _Placed]:
    """Beside a column for each type, those that name no type are about the first."""
    if not by_type:
        return {}
    if ListFacts.rating in plain and STANDARD not in by_type:
        return {STANDARD: plain} | by_type
    if context.national_ratings and COUNTING_RATING in section.fields:
        by_type = by_type | {
            STANDARD: by_type[STANDARD] | {ListFacts.rating: plain[ListFacts.rating]}
        }
    first = next(iter(by_type))
    headers = [
        section.sheet.text(section.header, at)
        for column, at in plain.items()
        if column is not ListFacts.rating
    ]
    if len(by_type) > 1 and headers:
        context.problems.warn(
            "column-of-one-type", section.where, headers=headers, type=type_phrase(first)
        )
    return by_type | {first: plain | by_type[first]}


def _default_type(section: Section, context: ReaderContext) -> str:
    sheet, details = section.sheet, section.details
    return details.type or type_from_name(sheet.source, context, sheet.name, *details.titles)


def _types(section: Section, rows: list[int], context: ReaderContext) -> Array:
    default, column = _default_type(section, context), section.find("type")
    if column is None:
        return np.full(len(rows), default, object)
    cells = section.sheet.column(rows, column)
    kinds = context.parse(
        cells,
        CellParsers(context.vocabulary).type,
        lambda at: section.sheet.at(rows[at], column),
        TEXT,
    )
    return np.where(kinds == "", default, kinds)


def _months(section: Section, rows: list[int], context: ReaderContext) -> Array:
    values, column = CellParsers(context.vocabulary), section.find("period")
    try:
        default = values.month(section.details.period)
    except UnreadableCell:
        context.bad_cell(section.sheet.at(0), section.details.period, "month")
        default = 0
    if column is None:
        return np.full(len(rows), default)
    cells = section.sheet.column(rows, column)
    months = context.parse(
        cells, values.month, lambda at: section.sheet.at(rows[at], column), MONTH
    )
    return np.where(months > 0, months, default or months.max(initial=0))
