"""Our rating list layout: a row a player, with one rating and its type, or with a column for each type."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from processor.arrays import Array, groups
from processor.language import text
from processor.loaders.context import Context
from processor.loaders.players import Locate, read_players
from processor.loaders.rows import data_rows, pass_over, refuse_doubled
from processor.loaders.sections import Section
from processor.loaders.sources import Source
from processor.loaders.values import Unreadable, Values
from processor.problems import Where, refusal
from processor.records import Ratings, SuppliedList
from processor.rules import TYPES
from processor.tables import NOT_GIVEN

# A list's column, and its name in LISTED.
FACTS = {name: name for name in ("rating", "k", "games", "total_games", "peak", "inactive", "last_game")}
FACTS["guessed"] = "guesses"


def read_facts(cells: dict[str, list[Any]], locate: Locate, context: Context) -> dict[str, Array]:
    values, found = Values(context.vocabulary), {}
    for field, column in cells.items():

        def where(row: int, field: str = field) -> Where:
            return locate(row, field)

        found[FACTS[field]] = context.parse(column, values.of(field), where, NOT_GIVEN, np.int32)
    if "rating" in found:
        np.maximum(found["rating"], 0, out=found["rating"])  # a blank is a known, unrated player
    return found


def type_from_name(source: Source, context: Context, *names: str) -> str:
    """A list's type, when only a title or its file's or folder's name gives it."""
    kinds = (context.vocabulary.type_within(name) for name in (*names, PurePosixPath(source.name).stem))
    return next(filter(None, kinds), source.folder_type)


def read_rating_list(section: Section, source: Source, context: Context) -> SuppliedList:
    sheet, fields = section.sheet, section.fields
    refuse_doubled(section, fields, {"id", "fide_id", "type", "birth_year", *FACTS, *TYPES})
    columns = section.player_columns()
    plain = {field: fields.index(field) for field in FACTS if field in fields}
    if "rating" in columns:
        plain["rating"] = columns.pop("rating")
    if "id" not in columns and "national_id" in columns:
        columns["id"] = columns["national_id"]
    by_type = {
        kind: {"rating": fields.index(kind)}
        | {f: fields.index(f"{kind}_{f}") for f in FACTS if f"{kind}_{f}" in fields}
        for kind in TYPES
        if kind in fields
    }
    # Without ratings it can only add facts to another list, which the merge checks.
    if "id" not in columns or not (by_type or plain or "birth_year" in columns):
        column = text(f"column.{'rating' if 'id' in columns else 'id'}")
        raise refusal("missing-column", sheet.at(section.header), column=column)

    rows, notes = data_rows(section, [columns["id"], columns.get("name", columns["id"])], context)
    pass_over(section, notes, context)

    def read(reader: Callable[..., dict[str, Array]], wanted: dict[str, int]) -> dict[str, Array]:
        cells = {field: sheet.column(rows, column) for field, column in wanted.items()}
        return reader(cells, lambda at, field: sheet.at(rows[at], wanted[field]), context)

    def locate(at: int) -> Where:
        return sheet.at(rows[at], columns["id"])

    errors = len(context.problems.errors)
    players = read(read_players, columns)
    if errors == len(context.problems.errors):
        for at in np.flatnonzero(players["id"] == "")[:100].tolist():
            context.bad_cell(locate(at), sheet.cell(rows[at], columns["id"]), "list_id")
    months = _months(section, rows, context)

    if by_type:
        first = next(iter(by_type))
        if "rating" in plain and "standard" not in by_type:
            first, by_type = "standard", {"standard": {}} | by_type
        elif len(by_type) > 1 and plain.keys() - {"rating"}:
            headers = [sheet.text(section.header, column) for field, column in plain.items() if field != "rating"]
            context.problems.warn(
                "column-of-one-type", sheet.at(section.header), headers=headers, type=text(f"type.{first}")
            )
        by_type[first] = plain | by_type[first]
        parts = [(np.full(len(rows), kind, object), read(read_facts, wanted)) for kind, wanted in by_type.items()]
    else:
        parts = [(_types(section, rows, source, context), read(read_facts, plain))]

    ratings = []
    for kinds, facts in parts:
        group, firsts = groups(kinds, months)
        for number, row in enumerate(firsts.tolist()):
            own = np.flatnonzero(group == number)
            ratings.append(Ratings(kinds[row], int(months[row]), own, {name: v[own] for name, v in facts.items()}))
    if not rows:
        kinds_named = list(by_type) or [_default_type(section, source, context)]
        ratings = [Ratings(kind, 0, np.arange(0), {"rating": np.arange(0)}) for kind in kinds_named]
        context.problems.warn("list-empty", sheet.at(section.header))
    if "guessed" in plain:
        context.problems.warn("list-without-carry-over", source.where)
    return SuppliedList(source.name, players, ratings, locate)


def _default_type(section: Section, source: Source, context: Context) -> str:
    details = section.details
    return details.type or type_from_name(source, context, section.sheet.name, *details.titles)


def _types(section: Section, rows: list[int], source: Source, context: Context) -> Array:
    default, column = _default_type(section, source, context), section.find("type")
    if column is None:
        return np.full(len(rows), default, object)
    cells = section.sheet.column(rows, column)
    kinds = context.parse(cells, Values(context.vocabulary).type, lambda at: section.sheet.at(rows[at], column), "")
    return np.where(kinds == "", default, kinds)


def _months(section: Section, rows: list[int], context: Context) -> Array:
    values, column = Values(context.vocabulary), section.find("period")
    try:
        default = values.month(section.details.period)
    except Unreadable:
        context.bad_cell(section.sheet.at(0), section.details.period, "month")
        default = 0
    if column is None:
        return np.full(len(rows), default)
    cells = section.sheet.column(rows, column)
    months = context.parse(cells, values.month, lambda at: section.sheet.at(rows[at], column), 0, np.int32)
    return np.where(months > 0, months, default or months.max(initial=0))
