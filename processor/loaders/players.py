"""The columns that describe players, in any table."""

from collections.abc import Callable
from typing import Any

import numpy as np

from processor.arrays import Array, objects
from processor.loaders.context import Context
from processor.loaders.values import IMPOSSIBLE, Values
from processor.problems import Where
from processor.tables import ENTRIES, NOT_GIVEN

Locate = Callable[[int, str], Where]  # by row among those given, and field


def read_players(cells: dict[str, list[Any]], locate: Locate, context: Context) -> dict[str, Array]:
    """Columns of ENTRIES, from the cells of each field that the table has."""
    values, found = Values(context.vocabulary), {}
    for field, column in cells.items():
        name = "name" if field == "last_name" else field
        dtype, blank = ENTRIES[name]

        def where(row: int, field: str = field) -> Where:
            return locate(row, field)

        found[field] = context.parse(column, values.of(name), where, blank, dtype)
    if "last_name" in found:
        parts = [found.pop(field) for field in ("last_name", "name") if field in found]
        found["name"] = objects(", ".join(filter(None, names)) for names in zip(*parts, strict=True))
    if "birth_year" in found and len(impossible := np.flatnonzero(found["birth_year"] == IMPOSSIBLE)):
        # The cell itself is not quoted: it may be a full date of birth.
        names = found.get("name", found.get("id", found["birth_year"]))[impossible].tolist()
        context.problems.warn("impossible-birth", locate(int(impossible[0]), "birth_year"), names=names)
        found["birth_year"][impossible] = 0
    return found


def blank_is_unrated(players: dict[str, Array], cells: dict[str, list[Any]]) -> None:
    """Beside other players' ratings, a blank means unrated; a column that is blank throughout says nothing."""
    if "rating" in players and (players["rating"] > 0).any():
        blank = np.array([not str(cell).strip(" -\xa0") for cell in cells["rating"]], bool)
        players["rating"][blank & (players["rating"] == NOT_GIVEN)] = 0


def as_records(players: dict[str, Any]) -> list[dict[str, Any]]:
    return [dict(zip(players, row, strict=True)) for row in zip(*(list(v) for v in players.values()), strict=True)]
