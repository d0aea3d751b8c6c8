"""Long tables, a page at a time and in the order asked for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

import numpy as np
from flask import request

from processor.model.arrays import Array, map_distinct
from processor.model.report.fields import ReportColumn, ReportTable
from processor.text.figures import format_cell
from processor.text.names.collation import alphabetical_ranks
from processor.web.request_context import current_language

_ROWS = 50


@dataclass(frozen=True)
class Page:
    items: Sequence[Any] | Array
    number: int
    page_count: int  # of pages
    total: int  # of items
    parameter: str


def current_url(**changes: object) -> str:
    """This page's address, with other parameters."""
    given = {key: values for key, values in request.args.lists() if key != "said"} | changes
    return f"{request.script_root}{request.path}?{urlencode(given, doseq=True)}"


def page_number(parameter: str = "page") -> int:
    return max(request.args.get(parameter, 1, type=int), 1)


def paginate(items: Sequence[Any] | Array, size: int = _ROWS, parameter: str = "page") -> Page:
    count = max(math.ceil(len(items) / size), 1)
    number = min(page_number(parameter), count)
    return Page(items[(number - 1) * size : number * size], number, count, len(items), parameter)


@dataclass(frozen=True)
class TableView:
    columns: list[ReportColumn]
    rows: list[list[str]]
    player_ids: list[str]  # by row, to link to the player
    page: Page | None = None  # None for a short one, shown whole and as it is
    sorted_by: str = ""
    is_descending: bool = False


def full_table_view(
    table: ReportTable, columns: Sequence[ReportColumn], link: ReportColumn | None = None
) -> TableView:
    """Columns that are blank throughout are left out."""
    say = current_language()
    cells = {
        column: [format_cell(value, column, say) for value in table[column].tolist()]
        for column in columns
    }
    shown = {column: own for column, own in cells.items() if any(own)}
    ids = table[link].tolist() if link else [""] * len(table)
    return TableView(list(shown), list(map(list, zip(*shown.values(), strict=True))), ids)


def paged_table_view(
    table: ReportTable, columns: Sequence[ReportColumn], link: ReportColumn | None = None
) -> TableView:
    by = next((column for column in columns if column.name == request.args.get("sort")), None)
    descending, order = request.args.get("order") == "down", np.arange(len(table))
    if by and len(table):
        figures = (
            table[by].astype(float)
            if by.is_numeric
            else alphabetical_ranks(
                map_distinct(table[by], str), order, current_language().alphabet
            )
        )
        order = np.argsort(
            -figures if descending else figures, kind="stable"
        )  # blanks come last either way
    page = paginate(order)
    view = full_table_view(table.rows(np.asarray(page.items)), columns, link)
    return replace(view, page=page, sorted_by=by.name if by else "", is_descending=descending)
