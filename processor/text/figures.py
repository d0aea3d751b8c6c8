"""The cells of a report's tables as text."""

import math
from typing import Any

from processor.model.report.fields import Kind, Shown
from processor.text.language import Language


def number_text(value: float | None, kind: Kind, signs: bool = False) -> str:
    if value is None or math.isnan(value):
        return ""
    sign = "+" if signs and kind in (Kind.SIGNED, Kind.EXACT) and value > 0 else ""
    value += 0.0  # which turns -0.0 into 0.0
    return sign + (f"{value:.2f}" if kind in (Kind.DECIMAL, Kind.EXACT) else f"{value:.10g}")


def cell_words(value: Any, column: Shown, say: Language) -> str:
    if column.numeric:
        return number_text(value, column.kind, signs=True)
    if column.kind is Kind.FLAG:
        return say("common.yes") if value else ""
    return say(f"{column.words}.{value}") if column.words and value else str(value)
