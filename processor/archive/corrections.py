"""Finds what the officer has changed by hand in a report.

A player's details may be corrected, but their ratings may not.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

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

# A column is taken to have been sorted alone if this many players have each other's values. Fewer
# than four may truly have had each other's year of birth or title.
_MIN_SHUFFLED_DETAILS = 4
_MIN_SHUFFLED_NAMES = 2
# Only this many of the changed rows are tried with the other changed rows' names.
_MAX_ROWS_TRIED = 20
_LIST_COLUMNS = (
    ListTable.id,
    ListTable.rating,
    ListTable.k,
    ListTable.name,
    ListTable.federation,
    ListTable.sex,
    ListTable.title,
    ListTable.birth_year,
)


class _VisibleList(NamedTuple):
    """A rating list as the report shows it to its readers."""

    rating_type: str
    sheet_code: str  # In a CSV folder, this is the file's stem.
    table: ListTable


def list_sheet_code(rating_type: str) -> str:
    return f"{ListTable.file_stem}_{rating_type}"


def read_corrected_players(
    report: StoredReport,
    carried_players: CarriedPlayers,
    player_ids: "pd.Index[Any]",
    latest_lists: dict[str, ListFacts],
) -> Players:
    """Returns the carried players with the officer's corrections.

    A detail may have been corrected on a visible list, or among the carried players.
    `latest_lists` has the carry-over's lists by rating type, which the visible ones must match.
    """
    players = Players.from_table(carried_players)
    checksums = carried_players.check
    corrected_columns = {column: players[column].copy() for column in EDITABLE_COLUMNS}
    _refuse_names_sorted_alone(report, players, checksums)
    for visible_list in _read_visible_lists(report, list(latest_lists)):
        rating_type, sheet_code, table = visible_list
        player_rows = find_positions(player_ids, table.id)
        _refuse_edited_figures(report, visible_list, latest_lists[rating_type], player_rows)
        sexes = map_distinct(table.sex, report.sex_code)
        list_players = replace(Players.from_table(table), sex=sexes)
        _refuse_columns_sorted_alone(report, sheet_code, list_players, players, player_rows)

        for list_row in _find_differing_rows(list_players, players, player_rows):
            player_row = player_rows[list_row]
            versions = [
                (players[column][player_row], list_players[column][list_row])
                for column in EDITABLE_COLUMNS
            ]
            original_details = _find_original_details(versions, checksums[player_row])
            if original_details is None:
                location = report.sheet_location(sheet_code)
                raise refusal("report-conflict", location, name=players.name[player_row])
            for column, original_value in zip(EDITABLE_COLUMNS, original_details, strict=True):
                list_value = list_players[column][list_row]
                if list_value != original_value:
                    corrected_columns[column][player_row] = list_value

    columns = players.present_columns() | corrected_columns
    return _normalise_details(report, Players.from_columns(columns, len(players)))


def _read_visible_lists(report: StoredReport, rating_types: list[str]) -> Iterator[_VisibleList]:
    """Yields the lists of these types. The officer may have deleted any of them."""
    if report.workbook:
        for rating_type in rating_types:
            sheet_code = list_sheet_code(rating_type)
            if report.has_sheet(sheet_code):
                table = report.read_table(ListTable, _LIST_COLUMNS, sheet_code)
                yield _VisibleList(rating_type, sheet_code, table)
    elif report.has_sheet(ListTable.file_stem):
        all_lists = report.read_table(ListTable, [ListTable.type, *_LIST_COLUMNS])
        for rating_type in rating_types:
            table = all_lists.rows(all_lists.type == rating_type)
            yield _VisibleList(rating_type, ListTable.file_stem, table)


def _refuse_edited_figures(
    report: StoredReport, visible_list: _VisibleList, carried_list: ListFacts, player_rows: Array
) -> None:
    """Refuses a list on which a rating, a K or the number of players has been changed."""
    rating_type, sheet_code, table = visible_list
    carried_ratings = take_or_default(carried_list.rating, player_rows, NOT_GIVEN)
    carried_k = take_or_default(carried_list.k, player_rows, NOT_GIVEN)
    is_edited = (table.rating != carried_ratings) | (table.k != carried_k)
    if is_edited.any():
        names = table.name[is_edited].tolist()
        raise refusal("report-edited", report.sheet_location(sheet_code), names=names)
    player_count = len(np.unique(player_rows))
    if str(player_count) != report.metadata.get(f"published.{rating_type}"):
        raise report.damage_error(sheet_code)


def _refuse_columns_sorted_alone(
    report: StoredReport,
    sheet_code: str,
    list_players: Players,
    players: Players,
    player_rows: Array,
) -> None:
    """Refuses a list on which one column has been sorted without the others."""
    for column in EDITABLE_COLUMNS:
        min_shuffled = _MIN_SHUFFLED_NAMES if column is Players.name else _MIN_SHUFFLED_DETAILS
        if _is_shuffled(list_players[column], players[column][player_rows], min_shuffled):
            location = report.sheet_location(sheet_code)
            raise refusal("report-sorted", location, column=phrase(f"column.{column.name}"))


def _is_shuffled(list_values: Array, carried_values: Array, min_shuffled: int) -> bool:
    """Says whether the values that differ are mostly other players' values.

    Corrections would bring new values instead.
    """
    differs = list_values != carried_values
    list_counts = Counter(list_values[differs].tolist())
    carried_counts = Counter(carried_values[differs].tolist())
    moved_count = (list_counts & carried_counts).total()
    return moved_count >= min_shuffled and moved_count > int(differs.sum()) / 2


def _refuse_names_sorted_alone(report: StoredReport, players: Players, checksums: Array) -> None:
    """Refuses a report whose carried names have been sorted without the other columns.

    Carried players may be on no list, so there may be nothing to compare them with. But after such
    a sort, a changed row's checksum fits the name that is now in another changed row.
    """
    changed_rows = np.flatnonzero(row_checksums(players) != checksums)
    names = players.name[changed_rows]
    for row in changed_rows[:_MAX_ROWS_TRIED].tolist():
        copies_of_row = players.rows(np.full(len(names), row))
        checksums_with_each_name = row_checksums(replace(copies_of_row, name=names))
        if (checksums_with_each_name == checksums[row]).any():
            location = report.sheet_location(CarriedPlayers.file_stem)
            raise refusal("report-sorted", location, column=phrase("column.name"))


def _find_differing_rows(list_players: Players, players: Players, player_rows: Array) -> list[int]:
    """Returns the rows of a list in which any detail differs from the carried player's."""
    differs = np.zeros(len(list_players), bool)
    for column in EDITABLE_COLUMNS:
        differs |= list_players[column] != players[column][player_rows]
    rows: list[int] = np.flatnonzero(differs).tolist()
    return rows


def _find_original_details(
    versions: list[tuple[Any, Any]], checksum: str
) -> tuple[Any, ...] | None:
    """Returns a player's details as we wrote them, or None if they cannot be told.

    `versions` has two values for each editable column, of which the officer may have changed
    either. The original is the combination that has the stored checksum.
    """
    combinations = list(product(*versions))
    values_of_columns = zip(*combinations, strict=True)
    columns = dict(zip(EDITABLE_COLUMNS, values_of_columns, strict=True))
    checksums = row_checksums(Players.from_columns(columns, len(combinations)))
    for details, details_checksum in zip(combinations, checksums, strict=True):
        if details_checksum == checksum:
            return details
    return None


def _normalise_details(report: StoredReport, players: Players) -> Players:
    """Turns each sex into its code, and blanks impossible years of birth with a warning."""
    is_impossible = players.birth_year == IMPOSSIBLE_YEAR
    if is_impossible.any():
        names = players.name[is_impossible].tolist()
        report.context.problems.warn("impossible-birth", report.source.location, names=names)
    parsers = CellParsers(report.context.vocabulary)
    return replace(
        players,
        sex=map_distinct(players.sex, parsers.parse_sex),
        birth_year=np.where(is_impossible, 0, players.birth_year),
    )
