"""What the officer has changed by hand in a report. A player's details may be corrected; ratings may not."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from processor.archive.carry_tables import EDITABLE_COLUMNS, CarriedPlayers, row_checksums
from processor.archive.stored_report import StoredReport
from processor.loaders.cells.values import IMPOSSIBLE_YEAR, CellParsers
from processor.model.arrays import Array, find_positions, map_distinct, take_or_default
from processor.model.codes import NOT_GIVEN
from processor.model.inputs import ListFacts, Players
from processor.model.phrase import phrase
from processor.model.problems import refusal
from processor.model.report.tables import ListTable

_SHUFFLED_FROM = 4  # players; fewer may truly have had each other's year of birth or title
_TRIED = 20
_READ = (
    ListTable.id,
    ListTable.rating,
    ListTable.k,
    ListTable.name,
    ListTable.federation,
    ListTable.sex,
    ListTable.title,
    ListTable.birth_year,
)


def list_sheet_code(kind: str) -> str:
    return f"{ListTable.file_stem}_{kind}"


def read_corrected_players(
    stored: StoredReport, people: CarriedPlayers, ids: "pd.Index[Any]", latest: dict[str, ListFacts]
) -> Players:
    """A detail may have been corrected on a list that is read, or among the carried players."""
    values, carried = CellParsers(stored.context.vocabulary), Players.from_table(people)
    corrected = {column: carried[column].copy() for column in EDITABLE_COLUMNS}
    _refuse_names_sorted_alone(stored, carried, people.check)
    for kind, name, shown in _lists_shown(stored, list(latest)):
        rows = find_positions(ids, shown.id)
        rating, k = (
            take_or_default(figures, rows, NOT_GIVEN)
            for figures in (latest[kind].rating, latest[kind].k)
        )
        if (edited := (shown.rating != rating) | (shown.k != k)).any():
            raise refusal(
                "report-edited", stored.sheet_location(name), names=shown.name[edited].tolist()
            )
        if str(len(np.unique(rows))) != stored.metadata.get(f"published.{kind}"):
            raise stored.damage_error(name)

        on_list = replace(Players.from_table(shown), sex=map_distinct(shown.sex, stored.sex_code))
        for column in EDITABLE_COLUMNS:
            if _is_shuffled(
                on_list[column],
                carried[column][rows],
                2 if column is Players.name else _SHUFFLED_FROM,
            ):
                raise refusal(
                    "report-sorted",
                    stored.sheet_location(name),
                    column=phrase(f"column.{column.name}"),
                )
        differs = np.logical_or.reduce(
            [on_list[column] != carried[column][rows] for column in EDITABLE_COLUMNS]
        )
        for at, row in zip(np.flatnonzero(differs).tolist(), rows[differs].tolist(), strict=True):
            written = _as_written(
                [(carried[own][row], on_list[own][at]) for own in EDITABLE_COLUMNS],
                people.check[row],
            )
            if written is None:
                raise refusal(
                    "report-conflict", stored.sheet_location(name), name=carried.name[row]
                )
            for column, was in zip(EDITABLE_COLUMNS, written, strict=True):
                if on_list[column][at] != was:
                    corrected[column][row] = on_list[column][at]

    players = Players.from_columns(carried.present_columns() | corrected, len(carried))
    if (impossible := players.birth_year == IMPOSSIBLE_YEAR).any():
        stored.context.problems.warn(
            "impossible-birth", stored.source.location, names=players.name[impossible].tolist()
        )
    return replace(
        players,
        sex=map_distinct(players.sex, values.parse_sex),
        birth_year=np.where(impossible, 0, players.birth_year),
    )


def _is_shuffled(one: Array, other: Array, fewest: int) -> bool:
    """Whether the values that differ are mostly other players' values. Corrections bring new ones."""
    differs = one != other
    moved = (Counter(one[differs].tolist()) & Counter(other[differs].tolist())).total()
    return moved >= fewest and 2 * moved > int(differs.sum())


def _refuse_names_sorted_alone(stored: StoredReport, players: Players, checks: Array) -> None:
    """Carried players may be on no list. A changed row's checksum then fits another changed row's name."""
    changed = np.flatnonzero(row_checksums(players) != checks)
    names = players.name[changed]
    for row in changed[:_TRIED].tolist():
        if (
            row_checksums(replace(players.rows(np.full(len(names), row)), name=names))
            == checks[row]
        ).any():
            raise refusal(
                "report-sorted",
                stored.sheet_location(CarriedPlayers.file_stem),
                column=phrase("column.name"),
            )


def _lists_shown(stored: StoredReport, kinds: list[str]) -> Iterator[tuple[str, str, ListTable]]:
    """Each type, the name of its sheet or file, and its rows. The officer may have deleted a list."""
    if stored.workbook:
        for kind in kinds:
            if sheets := stored.read_sheets(list_sheet_code(kind)):
                yield kind, list_sheet_code(kind), stored.read_table(ListTable, _READ, sheets)
    elif stored.has_sheet(ListTable.file_stem):
        table = stored.read_table(ListTable, [ListTable.type, *_READ])
        yield from ((kind, ListTable.file_stem, table.rows(table.type == kind)) for kind in kinds)


def _as_written(versions: list[tuple[Any, Any]], check: str) -> tuple[Any, ...] | None:
    """Of two versions of each detail, the mix that has the stored checksum."""
    mixes = list(product(*versions))
    sums = row_checksums(
        Players.from_columns(
            dict(zip(EDITABLE_COLUMNS, zip(*mixes, strict=True), strict=True)), len(mixes)
        )
    )
    return next((mix for mix, own in zip(mixes, sums, strict=True) if own == check), None)
