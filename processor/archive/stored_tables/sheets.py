"""Finds a table on a report's sheet, which the officer may have sorted or added to."""

from collections.abc import Sequence
from typing import NamedTuple

from processor.archive.stored_tables.cells import StoredCells
from processor.loaders.containers.grid import Sheet
from processor.loaders.context import ReaderContext
from processor.model.arrays import Array
from processor.model.report.fields import ReportColumn
from processor.model.table import Columns


class TablePlace(NamedTuple):
    """Where a table's cells are on its sheet."""

    rows: list[int]
    position_by_column: dict[ReportColumn, int]


def find_table(
    sheet: Sheet, columns: Sequence[ReportColumn], stored_cells: StoredCells
) -> TablePlace | None:
    """Returns the place of these columns, or None if the sheet has no header with them all.

    Sorting may have moved the header, and the officer may have added columns.
    """
    columns_by_header = {
        header: column for column in columns for header in stored_cells.headers_for(column)
    }
    required_columns = {column for column in columns if not column.is_optional}
    for row, cells in enumerate(sheet.rows):
        if len(columns_by_header.keys() & cells) < len(required_columns):
            continue
        positions = {
            columns_by_header[cell]: position
            for position, cell in enumerate(cells)
            if cell in columns_by_header
        }
        if not required_columns <= positions.keys():
            break
        return TablePlace(_data_rows(sheet, header_row=row), positions)
    return None


def _data_rows(sheet: Sheet, header_row: int) -> list[int]:
    """Returns the table's rows. One with a single filled cell is a note, and no part of it."""
    return [
        row
        for row, cells in enumerate(sheet.rows)
        if row != header_row and len(cells) - cells.count("") > 1
    ]


def parse_table(
    sheet: Sheet, place: TablePlace, stored_cells: StoredCells, context: ReaderContext
) -> Columns:
    """Returns the columns' values, and reports the cells that are unreadable."""

    def parse_column(column: ReportColumn) -> Array:
        position = place.position_by_column[column]
        return context.parse_column(
            sheet.column_cells(place.rows, position),
            stored_cells.parser_for(column),
            lambda index: sheet.location_at(place.rows[index], position),
            column.unit,
        )

    return {column: parse_column(column) for column in place.position_by_column}
