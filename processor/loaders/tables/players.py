"""Reads the columns that describe players, in any table."""

from collections.abc import Callable
from typing import Any

import numpy as np

from processor.loaders.cells.notations import looks_like_game
from processor.loaders.cells.values import IMPOSSIBLE_YEAR, CellParsers, parse_text
from processor.loaders.containers.grid import cell_text
from processor.loaders.context import ReaderContext
from processor.loaders.tables.ratings import report_unused_ratings
from processor.loaders.tables.section import MAX_NOTE_CELLS, PREFERRED_RATING, Section, is_note_row
from processor.model.arrays import Array, object_array
from processor.model.codes import NOT_GIVEN
from processor.model.inputs import Entries
from processor.model.locations import Location
from processor.model.table import TEXT, Column, Columns
from processor.text.names.folding import folded_words
from processor.text.vocabulary import Vocabulary

CellsByColumn = dict[Column, list[Any]]
# This takes a cell's index among those given, and its column.
CellLocator = Callable[[int, Column], Location]

# The surname is kept apart from the given name until both are read.
SURNAME = Column(TEXT)
_SAMPLED_NAMES = 30
_COLUMN_BY_FIELD = {
    "id": Entries.id,
    "national_id": Entries.national_id,
    "name": Entries.name,
    "last_name": SURNAME,
    "rating": Entries.rating,
    "federation": Entries.federation,
    "sex": Entries.sex,
    "title": Entries.title,
    "birth_year": Entries.birth_year,
}


def find_player_columns(fields: list[str]) -> dict[Column, int]:
    """Returns the position on the sheet of each of a player's details."""
    position_by_field = {field: fields.index(field) for field in fields if field}
    if "fide_id" in position_by_field:
        # Beside a FIDE ID, a plain ID is the national one.
        if "id" in position_by_field:
            position_by_field.setdefault("national_id", position_by_field["id"])
        position_by_field["id"] = position_by_field["fide_id"]
    if PREFERRED_RATING in position_by_field:
        position_by_field["rating"] = position_by_field[PREFERRED_RATING]
    if "first_name" in position_by_field:
        # Beside a given name, a plain "Name" is the surname.
        if "name" in position_by_field and "last_name" not in position_by_field:
            position_by_field["last_name"] = position_by_field.pop("name")
        position_by_field.setdefault("name", position_by_field["first_name"])
    return {
        column: position_by_field[field]
        for field, column in _COLUMN_BY_FIELD.items()
        if field in position_by_field
    }


def parse_columns(
    cells_by_column: CellsByColumn, locate: CellLocator, context: ReaderContext
) -> Columns:
    """Parses each column with its parser, and reports the cells that are unreadable."""
    parsers = CellParsers(context.vocabulary, context.uses_national_ratings)
    columns = {}
    for column, cells in cells_by_column.items():

        def locate_in_column(index: int, column: Column = column) -> Location:
            return locate(index, column)

        parser = parse_text if column is SURNAME else parsers.parser_for(column)
        columns[column] = context.parse_column(cells, parser, locate_in_column, column.unit)
    return columns


def parse_player_columns(
    cells_by_column: CellsByColumn, locate: CellLocator, context: ReaderContext
) -> Columns:
    """Returns columns of `Entries`, with the surname and the given name joined."""
    players = parse_columns(cells_by_column, locate, context)
    if SURNAME in players:
        players[Entries.name] = _join_names(players.pop(SURNAME), players.get(Entries.name))
    if Entries.birth_year in players:
        _clear_impossible_birth_years(players, locate, context)
    return players


def _join_names(surnames: Array, given_names: Array | None) -> Array:
    """Returns names such as "Kaya, Eren", unless most of the surnames are whole names already."""
    if given_names is None:
        return surnames
    pairs = list(zip(surnames, given_names, strict=True))
    repeats_given_name = [
        set(folded_words(given_name)) < set(folded_words(surname))
        for surname, given_name in pairs[:_SAMPLED_NAMES]
        if surname and given_name
    ]
    if 2 * sum(repeats_given_name) > len(repeats_given_name):
        return object_array(surname or given_name for surname, given_name in pairs)
    return object_array(", ".join(filter(None, pair)) for pair in pairs)


def _clear_impossible_birth_years(
    players: Columns, locate: CellLocator, context: ReaderContext
) -> None:
    birth_years = players[Entries.birth_year]
    impossible_rows = np.flatnonzero(birth_years == IMPOSSIBLE_YEAR)
    if not len(impossible_rows):
        return
    # The warning names the players. It does not quote the cell, which may be a full date of birth.
    label_columns = (Entries.name, Entries.id, Entries.birth_year)
    labels = next(players[column] for column in label_columns if column in players)
    location = locate(int(impossible_rows[0]), Entries.birth_year)
    context.problems.warn("impossible-birth", location, names=labels[impossible_rows].tolist())
    birth_years[impossible_rows] = 0


def mark_blanks_unrated(players: Columns, cells_by_column: CellsByColumn) -> None:
    """Takes a blank beside other players' ratings to mean unrated.

    A column that is blank throughout says nothing.
    """
    ratings = players.get(Entries.rating)
    if ratings is not None and (ratings > 0).any():
        cells = cells_by_column[Entries.rating]
        is_blank = np.array([not str(cell).strip(" -\xa0") for cell in cells], bool)
        ratings[is_blank & (ratings == NOT_GIVEN)] = 0


def find_player_rows(section: Section, vocabulary: Vocabulary) -> list[int]:
    """Returns the players' rows in a table that has one for each, without notes and totals."""
    sheet = section.sheet
    name_column = section.find_column("name", "last_name", "first_name")
    header_cells = sheet.rows[section.header_row]
    player_rows = []
    for row in section.rows:
        cells = sheet.rows[row]
        if cells == header_cells:
            continue
        is_nearly_empty = len(cells) - cells.count("") <= MAX_NOTE_CELLS
        if is_nearly_empty and is_note_row(sheet, row, vocabulary):
            continue
        name = sheet.text(row, name_column)
        if name and not vocabulary.has_meaning(name, "totals"):
            player_rows.append(row)
        elif any(looks_like_game(text) for _, text in sheet.filled_cells(row)):
            # Games without a name are reported when the players are read.
            player_rows.append(row)
    return player_rows


def read_player_rows(
    section: Section, rows: list[int], events: tuple[int, ...], context: ReaderContext
) -> Columns:
    """Returns columns of `Entries`, always with a name and an ID. Problems belong to `events`."""
    sheet = section.sheet
    position_by_column = find_player_columns(section.fields)
    has_ratings = Entries.rating in position_by_column
    if PREFERRED_RATING in section.fields:
        # A club without FIDE's ratings still has the column, full of zeros.
        cells = sheet.column_cells(rows, position_by_column[Entries.rating])
        has_ratings = any(cell_text(cell).strip("0-") for cell in cells)
    report_unused_ratings(section, context, has_rating_column=has_ratings)

    def locate(index: int, column: Column) -> Location:
        return sheet.location_at(rows[index], position_by_column[column]).with_events(*events)

    cells_by_column = {
        column: sheet.column_cells(rows, position)
        for column, position in position_by_column.items()
    }
    players = parse_player_columns(cells_by_column, locate, context)
    mark_blanks_unrated(players, cells_by_column)
    players.setdefault(Entries.id, np.full(len(rows), "", object))

    name_position = position_by_column.get(Entries.name, position_by_column.get(SURNAME, 0))
    is_anonymous = (players[Entries.name] == "") & (players[Entries.id] == "")
    for index in np.flatnonzero(is_anonymous).tolist():
        location = sheet.location_at(rows[index], name_position).with_events(*events)
        context.report_bad_cell(location, "", "player")
    players[Entries.row] = np.array(rows, int)
    players[Entries.column] = np.full(len(rows), name_position)
    return players
