"""Reads a report's sheet or large CSV file quickly, as long as it is just as we wrote it."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from processor.archive.carry_tables import CarriedPlayers
from processor.archive.stored_tables.cells import StoredCells
from processor.archive.stored_tables.sheets import find_table
from processor.loaders.cells.values import UnreadableCell
from processor.loaders.containers.grid import Sheet
from processor.loaders.containers.plain_csv import read_plain_csv
from processor.loaders.containers.plain_sheet import UnusualSheet
from processor.loaders.containers.sources import Source
from processor.loaders.containers.workbooks import Workbook
from processor.model.arrays import Array
from processor.model.problems import Refusal
from processor.model.report.fields import ColumnKind, ReportColumn, ReportTable
from processor.model.table import Columns, PooledTexts
from processor.resources import setting

# Our own tables have more columns than any input, so their limits are this many times higher.
LIMIT_FACTOR = 5
# A CSV file of at least this size is worth reading with pandas.
_QUICK_READ_MIN_MEGABYTES = 0.1
# The texts in these columns seldom repeat.
_UNIQUE_COLUMNS = (CarriedPlayers.id.name, CarriedPlayers.name.name, CarriedPlayers.check.name)
# Among cells that have a line break on each side, this finds one that parsing might change: one
# that begins or ends with a space or an invisible character, or begins with the apostrophe that
# escapes a formula.
_UNTIDY_CELL_EDGE = re.compile(
    r"\n(?:(?=['\u200b\ufeff]|[^\S\n])|(?<=[\u200b\ufeff]\n)|(?<=[^\S\n]\n))"
)


def read_untouched_sheet(
    workbook: Workbook, title: str, columns: Sequence[ReportColumn], stored_cells: StoredCells
) -> Columns | None:
    """Returns the columns' values, or None if the sheet needs any care or any message."""
    # Only its style tells a date from a number.
    if any(column.kind is ColumnKind.DATE for column in columns):
        return None
    sheet = workbook.open_plain_sheet(title)
    if not sheet:
        return None
    place = find_table(Sheet(workbook.source, title, [sheet.header]), columns, stored_cells)
    if not place:
        return None
    with suppress(Refusal, UnusualSheet, UnreadableCell):
        cells_by_position = sheet.read_columns(place.position_by_column.values())
        if (_count_filled_cells(list(cells_by_position.values())) > 1).all():
            return {
                column: _parse_pool(cells_by_position[position], column, stored_cells)
                for column, position in place.position_by_column.items()
            }
    return None


def read_untouched_csv(
    file: Source,
    table_class: type[ReportTable],
    columns: Sequence[ReportColumn],
    stored_cells: StoredCells,
) -> Columns | None:
    """Returns the columns' values, or None if the file is small or needs any care or message."""
    max_megabytes = LIMIT_FACTOR * setting("limits", "table_megabytes")
    if not _QUICK_READ_MIN_MEGABYTES <= file.megabytes <= max_megabytes:
        return None
    header = [column.name for column in table_class.report_columns()]
    column_names = [column.name for column in columns]
    cells_by_name = read_plain_csv(file, header, column_names, _UNIQUE_COLUMNS)
    if not cells_by_name or _has_stray_rows(list(cells_by_name.values())):
        return None
    try:
        return {
            column: _parse_pooled_cells(cells_by_name[column.name], column, stored_cells)
            for column in columns
        }
    except UnreadableCell:
        return None


def _parse_pooled_cells(
    cells: PooledTexts, column: ReportColumn, stored_cells: StoredCells
) -> Array:
    """Returns a column's values, parsing each text in the pool at most once."""
    # The pool of a unique column has a text for each row, in order.
    is_unique = column.name in _UNIQUE_COLUMNS
    if is_unique and not _UNTIDY_CELL_EDGE.search("\n".join(["", *cells.pool, ""])):
        return cells.pool
    return _parse_pool(cells, column, stored_cells)


def _parse_pool(cells: PooledTexts, column: ReportColumn, stored_cells: StoredCells) -> Array:
    parse = stored_cells.parser_for(column)
    values = np.fromiter(map(parse, cells.pool), column.unit.dtype, len(cells.pool))
    values_by_row: Array = values[cells.rows]
    return values_by_row


def _count_filled_cells(columns: list[PooledTexts]) -> Array:
    """Returns how many of these columns each row has a value in."""
    counts: Array = np.sum([(column.pool != "")[column.rows] for column in columns], axis=0)
    return counts


def _has_stray_rows(columns: list[PooledTexts]) -> bool:
    """Says whether any row is blank after its first cell, such as a note under the table."""
    blank_rows = np.arange(len(columns[0]))
    for column in columns[1:]:
        is_blank = column.pool[column.rows[blank_rows]] == ""
        blank_rows = blank_rows[is_blank]
    return len(blank_rows) > 0
