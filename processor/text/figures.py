"""The cells of a report's tables as text."""

import math
from functools import cache
from typing import Any

from processor.model.months import Month
from processor.model.report.fields import ColumnKind, ReportColumn, ReportTable
from processor.text.language import Language


def format_number(value: float | None, kind: ColumnKind, show_plus: bool = False) -> str:
    if value is None or math.isnan(value):
        return ""
    sign = "+" if show_plus and kind in (ColumnKind.SIGNED, ColumnKind.EXACT) and value > 0 else ""
    value += 0.0  # which turns -0.0 into 0.0
    return sign + (
        f"{value:.2f}" if kind in (ColumnKind.DECIMAL, ColumnKind.EXACT) else f"{value:.10g}"
    )


def format_cell(value: Any, column: ReportColumn, say: Language) -> str:
    if column.is_numeric:
        return say.format_decimal(format_number(value, column.kind, show_plus=True))
    if column.kind is ColumnKind.MONTH:
        return say.format_value(Month.parse(value) or value)
    if column.kind is ColumnKind.FLAG:
        return say("common.yes") if value else ""
    return (
        say(f"{column.language_section}.{value}")
        if column.language_section and value
        else str(value)
    )


def format_column(table: ReportTable, column: ReportColumn, say: Language) -> list[str]:
    values = table[column]
    # NaN is not equal to itself, so a blank is looked up as None.
    words = cache(lambda value: format_cell(value, column, say))
    return [words(None if value != value else value) for value in values.tolist()]
