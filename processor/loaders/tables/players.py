"""The columns that describe players, in any table."""

from collections.abc import Callable
from typing import Any

import numpy as np

from processor.loaders.cells.notations import looks_like_game
from processor.loaders.cells.values import IMPOSSIBLE_YEAR, CellParsers, parse_text
from processor.loaders.context import ReaderContext
from processor.loaders.tables.ratings import report_unused_ratings
from processor.loaders.tables.section import PREFERRED_RATING, Section, is_note_row
from processor.model.arrays import object_array
from processor.model.codes import NOT_GIVEN
from processor.model.inputs import Entries
from processor.model.locations import Location
from processor.model.table import TEXT, Column, Columns
from processor.text.vocabulary import Vocabulary

CellsByColumn = dict[Column, list[Any]]
CellLocator = Callable[[int, Column], Location]  # by row among those given

# Apart from the given name until both are read.
SURNAME = Column(TEXT)
_OF_FIELD = {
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
    """Where on the sheet a player's details are. Beside a FIDE ID, a plain ID is the national one."""
    found = {name: fields.index(name) for name in fields if name}
    if "fide_id" in found:
        if "id" in found:
            found.setdefault("national_id", found["id"])
        found["id"] = found["fide_id"]
    if PREFERRED_RATING in found:
        found["rating"] = found[PREFERRED_RATING]
    if "name" not in found and "first_name" in found:
        found["name"] = found["first_name"]
    return {column: found[name] for name, column in _OF_FIELD.items() if name in found}


def parse_columns(cells: CellsByColumn, locate: CellLocator, context: ReaderContext) -> Columns:
    values, found = CellParsers(context.vocabulary, context.uses_national_ratings), {}
    for column, own in cells.items():

        def where(row: int, column: Column = column) -> Location:
            return locate(row, column)

        found[column] = context.parse_column(
            own, parse_text if column is SURNAME else values.parser_for(column), where, column.unit
        )
    return found


def parse_player_columns(
    cells: CellsByColumn, locate: CellLocator, context: ReaderContext
) -> Columns:
    """Columns of Entries."""
    found = parse_columns(cells, locate, context)
    if SURNAME in found:
        parts = [found.pop(column) for column in (SURNAME, Entries.name) if column in found]
        found[Entries.name] = object_array(
            ", ".join(filter(None, names)) for names in zip(*parts, strict=True)
        )
    born = found.get(Entries.birth_year)
    if born is not None and len(impossible := np.flatnonzero(born == IMPOSSIBLE_YEAR)):
        # The cell itself is not quoted: it may be a full date of birth.
        names = next(
            found[own] for own in (Entries.name, Entries.id, Entries.birth_year) if own in found
        )[impossible].tolist()
        context.problems.warn(
            "impossible-birth", locate(int(impossible[0]), Entries.birth_year), names=names
        )
        born[impossible] = 0
    return found


def mark_blanks_unrated(players: Columns, cells: CellsByColumn) -> None:
    """Beside other players' ratings, a blank means unrated; a column that is blank throughout says nothing."""
    rating = players.get(Entries.rating)
    if rating is not None and (rating > 0).any():
        blank = np.array([not str(cell).strip(" -\xa0") for cell in cells[Entries.rating]], bool)
        rating[blank & (rating == NOT_GIVEN)] = 0


def find_player_rows(section: Section, vocabulary: Vocabulary) -> list[int]:
    """Of a table with a row for each player."""
    sheet, name = section.sheet, section.find_column("name", "last_name", "first_name")
    header, found = sheet.rows[section.header_row], []
    for row in section.rows:
        cells = sheet.rows[row]
        label = sheet.text(row, name)
        if cells == header or (
            cells.count("") + 2 >= len(cells) and is_note_row(sheet, row, vocabulary)
        ):
            continue
        if label and not vocabulary.has_meaning(label, "totals"):
            found.append(row)
        elif any(looks_like_game(written) for _, written in sheet.filled_cells(row)):
            found.append(row)  # games without a name: reported with the players
    return found


def read_player_rows(
    section: Section, rows: list[int], events: tuple[int, ...], context: ReaderContext
) -> Columns:
    """Columns of Entries, always with a name and an ID."""
    sheet, columns = section.sheet, find_player_columns(section.fields)
    report_unused_ratings(section, context, has_rating_column=Entries.rating in columns)
    cells = {column: sheet.column_cells(rows, at) for column, at in columns.items()}
    players = parse_player_columns(
        cells,
        lambda at, column: sheet.location_at(rows[at], columns[column]).with_events(*events),
        context,
    )
    mark_blanks_unrated(players, cells)
    name_at = columns.get(Entries.name, columns.get(SURNAME, 0))
    players.setdefault(Entries.id, np.full(len(rows), "", object))
    for at in np.flatnonzero((players[Entries.name] == "") & (players[Entries.id] == "")).tolist():
        context.report_bad_cell(
            sheet.location_at(rows[at], name_at).with_events(*events), "", "player"
        )
    return players | {Entries.row: np.array(rows, int), Entries.column: np.full(len(rows), name_at)}
