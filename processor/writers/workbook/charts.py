"""Draws bar charts of a sheet's figures."""

from collections.abc import Sequence
from typing import Any

from openpyxl.chart import BarChart, Reference
from openpyxl.chart.data_source import (
    AxDataSource,
    NumData,
    NumDataSource,
    NumRef,
    NumVal,
    StrData,
    StrRef,
    StrVal,
)
from openpyxl.chart.error_bar import ErrorBars
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.text import CharacterProperties
from openpyxl.worksheet.worksheet import Worksheet

from processor.writers.workbook.xlsx import DARK_BLUE, PALE_BLUE

# These are dark, middle and light, so that they can be told apart in grey too.
_SERIES_COLOURS = (DARK_BLUE, "E08E0B", "8FB8DE")
_INTERVAL_LINE_EMU = 15_000


def make_bar_chart(
    sheet: Worksheet, header_row: int, last_row: int, series_count: int, title: str
) -> BarChart:
    """Charts a table that has its labels in the first column, and then one for each series.

    In Protected View Excel works nothing out, so the chart also gets a copy of the cells.
    """
    labels = Reference(sheet, min_col=1, min_row=header_row + 1, max_row=last_row)
    chart: Any = BarChart()
    for position in range(series_count):
        column = position + 2
        figures = Reference(sheet, min_col=column, min_row=header_row, max_row=last_row)
        chart.add_data(figures, titles_from_data=True)
        series = chart.series[position]
        series.graphicalProperties.solidFill = _SERIES_COLOURS[position]
        series.invertIfNegative = False
        series.val = _number_source(sheet, column, header_row + 1, last_row)
        texts = _read_column(sheet, 1, header_row + 1, last_row)
        series.cat = AxDataSource(strRef=StrRef(f=str(labels), strCache=_text_cache(texts)))
        series.tx.strRef.strCache = _text_cache([sheet.cell(header_row, column).value])
    chart.title = title
    _style_chart(chart)
    made_chart: BarChart = chart
    return made_chart


def add_intervals(chart: Any, sheet: Worksheet, column: int, first_row: int, last_row: int) -> None:
    """Gives a chart of one series its intervals. The column and the next say how far they reach."""
    series = chart.series[0]
    # A dark line would be lost on a dark bar.
    series.graphicalProperties.solidFill = _SERIES_COLOURS[-1]
    series.errBars = ErrorBars(
        errBarType="both",
        errValType="cust",
        noEndCap=False,
        minus=_number_source(sheet, column, first_row, last_row),
        plus=_number_source(sheet, column + 1, first_row, last_row),
        spPr=GraphicalProperties(ln=LineProperties(solidFill=DARK_BLUE, w=_INTERVAL_LINE_EMU)),
    )


def _style_chart(chart: Any) -> None:
    chart.gapWidth = 60
    chart.roundedCorners = False
    chart.x_axis.delete = False
    chart.y_axis.delete = False
    chart.x_axis.tickLblPos = "low"  # This keeps the labels clear of bars below zero.
    chart.title.overlay = False
    chart.legend.position = "b"  # This puts it at the bottom.
    chart.y_axis.majorGridlines.spPr = GraphicalProperties(ln=LineProperties(solidFill=PALE_BLUE))
    # The title's first run of text is set in bold, at 12 points.
    title_run = chart.title.tx.rich.p[0].r[0]
    title_run.rPr = CharacterProperties(sz=1200, b=True)


def _read_column(sheet: Worksheet, column: int, first_row: int, last_row: int) -> list[Any]:
    return [sheet.cell(row, column).value for row in range(first_row, last_row + 1)]


def _number_source(sheet: Worksheet, column: int, first_row: int, last_row: int) -> NumDataSource:
    figures = _read_column(sheet, column, first_row, last_row)
    points = [
        NumVal(idx=index, v=str(figure))
        for index, figure in enumerate(figures)
        if figure is not None
    ]
    cells = Reference(sheet, min_col=column, min_row=first_row, max_row=last_row)
    cache = NumData(formatCode="General", ptCount=len(figures), pt=points)
    return NumDataSource(numRef=NumRef(f=str(cells), numCache=cache))


def _text_cache(texts: Sequence[Any]) -> StrData:
    points = [StrVal(idx=index, v=str(text)) for index, text in enumerate(texts)]
    return StrData(ptCount=len(points), pt=points)
