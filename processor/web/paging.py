"""Shows long lists and tables a page at a time, in the order that the URL asks for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

import numpy as np
from flask import request

from processor.model.arrays import Array, map_distinct
from processor.model.report.fields import ReportColumn, ReportTable
from processor.text.figures import filled_columns
from processor.text.names.collation import alphabetical_ranks
from processor.web.request_context import NOTICES_PARAMETER, current_language

_DEFAULT_PAGE_SIZE = 50


@dataclass(frozen=True)
class Page:
    """One page of a long list."""

    items: Sequence[Any] | Array
    number: int
    page_count: int
    item_count: int  # This counts the items of all pages.
    parameter: str  # This URL parameter holds the page's number.


def current_url(**changes: object) -> str:
    """Returns this page's URL with some parameters changed, and without its notices."""
    parameters = {
        name: values for name, values in request.args.lists() if name != NOTICES_PARAMETER
    }
    query = urlencode(parameters | changes, doseq=True)
    return f"{request.script_root}{request.path}?{query}"


def paginate(
    items: Sequence[Any] | Array, size: int = _DEFAULT_PAGE_SIZE, parameter: str = "page"
) -> Page:
    """Returns the page whose number is in the URL's `parameter`, or the nearest that exists."""
    page_count = max(math.ceil(len(items) / size), 1)
    requested_number = max(request.args.get(parameter, 1, type=int), 1)
    number = min(requested_number, page_count)
    start = (number - 1) * size
    return Page(items[start : start + size], number, page_count, len(items), parameter)


@dataclass(frozen=True)
class TableView:
    """A table whose cells are formatted for a page."""

    columns: list[ReportColumn]
    rows: list[list[str]]
    player_ids: list[str]  # These are the IDs of the players whom the rows name, or blanks.
    links_to_players: bool
    page: Page | None = None  # A short table has none, and is shown whole and unsorted.
    sorted_by: str = ""
    is_descending: bool = False


def full_table_view(
    table: ReportTable, columns: Sequence[ReportColumn], id_column: ReportColumn | None = None
) -> TableView:
    """Formats every row, and leaves out the columns that are blank throughout.

    If `id_column` is given, each row links to the player whose ID it holds.
    """
    cells_by_column = filled_columns(table, columns, current_language())
    rows = [list(row) for row in zip(*cells_by_column.values(), strict=True)]
    columns_by_name = {column.name: column for column in table.present_columns()}
    names_own_player = any(column.name == "name" for column in columns)
    named_id_column = id_column or (columns_by_name.get("id") if names_own_player else None)
    player_ids = table[named_id_column].tolist() if named_id_column else [""] * len(table)
    return TableView(list(cells_by_column), rows, player_ids, links_to_players=bool(id_column))


def paged_table_view(table: ReportTable, columns: Sequence[ReportColumn]) -> TableView:
    """Sorts the table as the URL asks, and formats only the rows of the requested page."""
    sort_name = request.args.get("sort")
    sort_column = next((column for column in columns if column.name == sort_name), None)
    is_descending = request.args.get("order") == "down"
    if sort_column and len(table):
        row_order = _sorted_rows(table, sort_column, is_descending)
    else:
        row_order = np.arange(len(table))
    page = paginate(row_order)
    view = full_table_view(table.rows(np.asarray(page.items)), columns)
    sorted_by = sort_column.name if sort_column else ""
    return replace(view, page=page, sorted_by=sorted_by, is_descending=is_descending)


def _sorted_rows(table: ReportTable, column: ReportColumn, is_descending: bool) -> Array:
    """Returns the row numbers in the column's order. Blank numbers come last either way."""
    if column.is_numeric:
        sort_keys = table[column].astype(float)
    else:
        texts = map_distinct(table[column], str)
        sort_keys = alphabetical_ranks(texts, np.arange(len(table)), current_language().alphabet)
    return np.argsort(-sort_keys if is_descending else sort_keys, kind="stable")
