"""The cells of a report's tables as text."""

import math
from collections.abc import Sequence
from typing import Any, TypeVar

from processor.model.arrays import map_distinct, object_array
from processor.model.months import Month
from processor.model.report.fields import ColumnKind, ReportColumn, ReportTable
from processor.text.language import Language

_Table = TypeVar("_Table", bound=ReportTable)

_IN_HUNDREDTHS = (ColumnKind.DECIMAL, ColumnKind.EXACT)
_SIGNED = (ColumnKind.SIGNED, ColumnKind.EXACT)


def format_plain_number(number: float | None, kind: ColumnKind) -> str:
    """Returns a number as programs read it, in no language."""
    if number is None or math.isnan(number):
        return ""
    number += 0.0  # This turns -0.0 into 0.0.
    return f"{number:.2f}" if kind in _IN_HUNDREDTHS else f"{number:.10g}"


def format_cell(value: Any, column: ReportColumn, say: Language) -> str:
    """Returns a cell as a person reads it."""
    kind = column.kind
    if column.is_numeric:
        if value is None or math.isnan(value):
            return ""
        return say.format_number(value, hundredths=kind in _IN_HUNDREDTHS, signed=kind in _SIGNED)
    if kind is ColumnKind.MONTH:
        return say.format_value(Month.parse(value) or value)
    if kind is ColumnKind.FLAG:
        return say("common.yes") if value else ""
    if column.language_section and value:
        # A cell may hold several codes, with spaces between them.
        return "; ".join(say(f"{column.language_section}.{code}") for code in value.split())
    return str(value)


def format_column(table: ReportTable, column: ReportColumn, say: Language) -> list[str]:
    is_plain_text = column.kind in (ColumnKind.TEXT, ColumnKind.ID) and not column.language_section
    if is_plain_text:
        return list(map(str, table[column].tolist()))
    texts = map_distinct(table[column], lambda value: format_cell(value, column, say))
    return list(texts.tolist())


def filled_columns(
    table: ReportTable, columns: Sequence[ReportColumn], say: Language
) -> dict[ReportColumn, list[str]]:
    """Returns the cells of each of these columns, but for one that is blank throughout."""
    cells_by_column = {column: format_column(table, column, say) for column in columns}
    return {column: cells for column, cells in cells_by_column.items() if any(cells)}


def translate_phrases(table: _Table, say: Language) -> _Table:
    """Returns the table with words in place of each Phrase in its columns of text."""
    columns = table.present_columns()
    for column in table.report_columns():
        if column.kind is ColumnKind.TEXT and table.has(column):
            columns[column] = object_array(map(say.format_value, table[column]))
    return table.from_columns(columns, len(table))
