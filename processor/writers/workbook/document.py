"""Writes a report over several lists: a sheet to print, and then its whole tables."""

import math
import textwrap
from itertools import count
from pathlib import Path
from typing import Any

from openpyxl.styles import Alignment, Border, Font, Side
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.pagebreak import Break

from processor.model.committee.document import Chart, Document, Listing, Section
from processor.model.report.fields import ReportColumn
from processor.text.figures import filled_columns, format_cell, translate_phrases
from processor.text.language import Language
from processor.text.wording import problem_message
from processor.writers.workbook.charts import add_intervals, make_bar_chart
from processor.writers.workbook.xlsx import (
    DARK_BLUE,
    DARK_GREY,
    LINE_HEIGHT,
    MAX_ROW_HEIGHT,
    NUMBER_FORMATS,
    PALE_BLUE,
    RED,
    WorkbookWriter,
    count_wrapped_lines,
    make_font,
    set_up_page,
    write_cell,
    write_header_cell,
)

# Every table on the printed sheet has a rank, two texts and five figures, or some of those.
_COLUMN_WIDTHS = (6, 24, 29, 11, 11, 13, 11, 11)
_FIRST_TEXT_COLUMN = 2
_LAST_COLUMN = len(_COLUMN_WIDTHS)
_LETTERS_IN_WIDTH = 1.25  # A sentence's letters are narrower than the digits that widths count.

_WRAPPED = Alignment(wrap_text=True, vertical="top")
_ROW_RULE = Border(bottom=Side("thin", color=PALE_BLUE))

_LABELS_THAT_FILL_A_CHART = 4
_WIDEST_GAP_PERCENT = 500
_CHART_ROWS = 13
_CHART_WIDTH_CM = 20.5
_CHART_HEIGHT_CM = 6.5
# A page of A4 takes so many points of rows, once the sheet is shrunk to its width.
_PAGE_HEIGHT = 840


def write_document(document: Document, say: Language, path: Path) -> None:
    title = say.format_value(document.title)
    book = WorkbookWriter(say, f"{document.federation_name}: {title}", empty_key="committee.nobody")
    printed_sheet = _PrintedSheet(book)
    for table in document.tables:
        name = say(f"committee_sheet.{table.file_stem}")
        book.add_table(name, translate_phrases(table, say))
    printed_sheet.write(document)
    book.save(path)


class _PrintedSheet:
    """Writes the sheet from top to bottom. `row` is the next row to write in."""

    def __init__(self, book: WorkbookWriter) -> None:
        self.book = book
        self.say = book.say
        self.sheet = book.add_sheet(self.say("committee_sheet.report"))
        self.sheet.sheet_view.showGridLines = False
        for letter, width in zip("ABCDEFGH", _COLUMN_WIDTHS, strict=True):
            self.sheet.column_dimensions[letter].width = width
        set_up_page(self.sheet, landscape=False, title=book.title)
        self.row = 1
        self._page_start = 1
        self._figures: _ChartFigures | None = None

    def write(self, document: Document) -> None:
        self._write_text(document.federation_name, make_font(size=14, color=DARK_GREY))
        self._write_text(document.title, make_font(size=18, bold=True, color=DARK_BLUE))
        for warning in document.warnings:
            self._write_text(problem_message(warning, self.say), make_font(color=RED))
        for sentence in document.sentences:
            self._write_text(sentence, make_font(color=DARK_GREY))
        for part in document.parts:
            start = self._skip_row()
            self._write_text(part.heading, make_font(size=16, bold=True, color=DARK_BLUE))
            for section in part.sections:
                self._write_section(section, start)
                start = self._skip_row()
        self.sheet.print_area = f"A1:H{self.row}"

    def _skip_row(self) -> int:
        self._end_row(LINE_HEIGHT)
        return self.row

    def _end_row(self, height: float) -> None:
        self.sheet.row_dimensions[self.row].height = min(height, MAX_ROW_HEIGHT)
        self.row += 1

    def _keep_together(self, start: int) -> None:
        """Begins a new page at `start`, if the rows from there on would not fit on this one."""
        heights = self.sheet.row_dimensions
        page_height = sum(heights[row].height or 0 for row in range(self._page_start, self.row))
        if page_height > _PAGE_HEIGHT and start > self._page_start:
            self.sheet.row_breaks.append(Break(id=start - 1))
            self._page_start = start

    def _write_section(self, section: Section, start: int) -> None:
        self._write_text(section.heading, make_font(size=13, bold=True, color=DARK_BLUE))
        for position, sentence in enumerate(section.sentences):
            self._write_text(sentence, make_font(bold=section.begins_with_verdict and not position))
        for chart in section.charts:
            self._draw_chart(chart)
            self._keep_together(start)
            start = self.row
        if section.listing:
            self._write_listing(section.listing, start)
        else:
            self._keep_together(start)

    def _write_text(self, text: object, font: Font) -> None:
        words = self.say.format_value(text)
        scale = (font.size or 0) / (make_font().size or 1)
        self._write_across(1, _LAST_COLUMN, words, font=font)
        width = sum(_COLUMN_WIDTHS) * _LETTERS_IN_WIDTH / scale
        self._end_row(count_wrapped_lines(words, width) * LINE_HEIGHT * scale + 2)

    def _write_across(self, first: int, last: int, value: Any, **style: Any) -> None:
        write_cell(self.sheet, self.row, first, value, alignment=_WRAPPED, **style)
        self._merge(first, last)

    def _merge(self, first: int, last: int) -> None:
        """Joins cells of the row. openpyxl's `merge_cells` is slow to mend their borders."""
        if last > first:
            cells = CellRange(min_col=first, max_col=last, min_row=self.row, max_row=self.row)
            self.sheet.merged_cells.add(cells)

    def _write_listing(self, listing: Listing, start: int) -> None:
        table = translate_phrases(listing.table, self.say)
        places = _place_columns(list(filled_columns(table, listing.columns, self.say)))
        header_lines = 1
        for column, (first, last) in places.items():
            label = self.say(f"column.{column.heading}")
            align = "right" if column.is_numeric and first > 1 else "left"
            write_header_cell(self.sheet, self.row, first, label, align)
            self._merge(first, last)
            width = sum(_COLUMN_WIDTHS[first - 1 : last])
            header_lines = max(header_lines, len(textwrap.wrap(label, width - 1)))
        self._end_row(header_lines * LINE_HEIGHT + 2)
        values_by_column = {column: table[column].tolist() for column in places}
        for row in range(len(table)):
            line_counts = [
                self._write_value(values_by_column[column][row], column, *place)
                for column, place in places.items()
            ]
            for number in range(1, _LAST_COLUMN + 1):
                self.sheet.cell(self.row, number).border = _ROW_RULE
            self._end_row(max(line_counts) * LINE_HEIGHT)
            self._keep_together(start if start > self._page_start else self.row - 1)

    def _write_value(self, value: Any, column: ReportColumn, first: int, last: int) -> int:
        """Writes one cell of a table, and returns how many lines it needs."""
        if column.is_numeric:
            number = None if math.isnan(value) else value
            self._write_across(first, last, number, number_format=NUMBER_FORMATS[column.kind])
            return 1
        text = format_cell(value, column, self.say)
        self._write_across(first, last, text)
        return count_wrapped_lines(text, sum(_COLUMN_WIDTHS[first - 1 : last]) * _LETTERS_IN_WIDTH)

    def _draw_chart(self, chart: Chart) -> None:
        self._figures = self._figures or _ChartFigures(self.book)
        self.sheet.add_chart(self._figures.add(chart), f"A{self.row}")
        for _ in range(_CHART_ROWS):
            self._skip_row()


def _place_columns(columns: list[ReportColumn]) -> dict[ReportColumn, tuple[int, int]]:
    """Returns the first and last of the sheet's columns that each of a table's takes.

    The figures stand at the right edge, and the texts take the room that is left.
    """
    has_rank = columns[0].is_numeric
    ranks = columns[:1] if has_rank else []
    texts = [column for column in columns if not column.is_numeric]
    figures = [column for column in columns[len(ranks) :] if column.is_numeric]
    first_figure = _LAST_COLUMN + 1 - len(figures)
    starts = [*([1] * len(ranks)), _FIRST_TEXT_COLUMN if has_rank else 1]
    starts += [_FIRST_TEXT_COLUMN + 1] * (len(texts) - 1)
    starts += range(first_figure, _LAST_COLUMN + 1)
    ends = [start - 1 for start in [*starts[1:], _LAST_COLUMN + 1]]
    return dict(zip([*ranks, *texts, *figures], zip(starts, ends, strict=True), strict=True))


class _ChartFigures:
    """The sheet that holds each chart's figures, one table under another."""

    def __init__(self, book: WorkbookWriter) -> None:
        self._say = book.say
        self._sheet = book.add_sheet(book.say("committee_sheet.charts"))
        for letter, width in zip("ABCD", (60, 18, 18, 18), strict=True):
            self._sheet.column_dimensions[letter].width = width
        set_up_page(self._sheet, landscape=False, title=book.title)
        self._row = 1

    def add(self, chart: Chart) -> Any:
        """Writes the chart's figures, and returns it as drawn from them."""
        say = self._say
        title = say.format_value(chart.title)
        columns: list[tuple[str, Any]] = [(title, list(map(say.format_value, chart.labels)))]
        columns += [(say.format_value(series.name), series.values) for series in chart.series]
        series = chart.series[0]
        if series.lows:
            columns.append((say("committee.below_by"), _gaps(series.values, series.lows)))
            columns.append((say("committee.above_by"), _gaps(series.highs, series.values)))
        header_row = self._row
        last_row = header_row + len(chart.labels)
        for column, (header, values) in enumerate(columns, 1):
            write_header_cell(
                self._sheet, header_row, column, header, "right" if column > 1 else "left"
            )
            for row, value in zip(count(header_row + 1), values):
                write_cell(self._sheet, row, column, value)
        self._row = last_row + 2

        bar_chart: Any = make_bar_chart(self._sheet, header_row, last_row, len(chart.series), title)
        if series.lows:
            add_intervals(bar_chart, self._sheet, len(columns) - 1, header_row + 1, last_row)
        if len(chart.series) == 1:
            bar_chart.legend = None
        # Left to itself, the axis would cut the intervals off.
        bar_chart.y_axis.scaling.min = chart.grid[0]
        bar_chart.y_axis.scaling.max = chart.grid[-1]
        bar_chart.y_axis.majorUnit = chart.grid.step
        if len(chart.labels) < _LABELS_THAT_FILL_A_CHART:
            bar_chart.gapWidth = _WIDEST_GAP_PERCENT
        bar_chart.width = _CHART_WIDTH_CM
        bar_chart.height = _CHART_HEIGHT_CM
        return bar_chart


def _gaps(higher: Any, lower: Any) -> list[float]:
    return [round(high - low, 1) for high, low in zip(higher, lower, strict=True)]
