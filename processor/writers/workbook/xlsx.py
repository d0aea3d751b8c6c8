"""Builds workbooks. openpyxl makes the layout, styles and charts, but not the tables' rows.

It takes some 20 µs a cell, which for a large federation would be most of the run. So the rows are
streamed in as XML, by `sheet_xml.py`, when the workbook is saved.
"""

import io
import zipfile
from collections.abc import Collection, Sequence
from copy import copy
from datetime import datetime
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.cell import Cell
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from processor.model.arrays import NO_ROW, mask_of_rows
from processor.model.report.fields import ColumnKind, ReportColumn, ReportTable
from processor.model.table import PooledTexts
from processor.text.figures import format_cell, format_plain_number
from processor.text.language import Language
from processor.writers.cells import Renderer, distinct_values
from processor.writers.workbook.sheet_xml import (
    SheetBody,
    escape_for_excel,
    make_render_function,
    write_parts,
)

SHEET_ROWS = 1_048_575  # This many rows fit under the header.

DARK_BLUE = "1F3864"
PALE_BLUE = "DDE5F3"
DARK_GREY = "595959"
RED = "B42318"
_LINK_BLUE = "0563C1"
_WHITE = "FFFFFF"

# Heights are in points.
LINE_HEIGHT = 15
MAX_ROW_HEIGHT = 405
_HEADER_PADDING = 5
_ROW_PADDING = 3

# Widths are in Excel's unit, which is the width of a digit.
_MAX_COLUMN_WIDTH = 60
_MAX_PROSE_WIDTH = 90
_MAX_PORTRAIT_WIDTH = 115
_FILTER_BUTTON_WIDTH = 3.5
_CELL_PADDING = 2
_LETTER_WIDTH = 1.08
_BOLD_LETTER_WIDTH = 1.1
_WRAPPED_LETTER_WIDTH = 1.2

_A4_PAPER = 9
COUNT_FORMAT = "#,##0"
TEXT_FORMAT = "@"
# `_W` leaves a letter's width after a number. LibreOffice draws indented numbers unevenly, so no
# indent is used.
NUMBER_FORMATS = {
    ColumnKind.WHOLE: "0_W",
    ColumnKind.SIGNED: "+0_W;-0_W;0_W",
    ColumnKind.SCORE: "0.0_W",
    ColumnKind.DECIMAL: "0.00_W",
    ColumnKind.EXACT: "+0.00_W;-0.00_W;0.00_W",
    ColumnKind.ID: TEXT_FORMAT,
    ColumnKind.MONTH: TEXT_FORMAT,
}


def write_cell(sheet: Worksheet, row: int, column: int, value: Any, **style: Any) -> Cell:
    """Writes and styles a cell. Text stays text, even if it begins with `=`."""
    cell = sheet.cell(row, column)
    assert isinstance(cell, Cell)
    if isinstance(value, str):
        cell.value = escape_for_excel(value)
        cell.data_type = "s"
    else:
        cell.value = value
    for name, setting in style.items():
        setattr(cell, name, setting)
    return cell


def make_font(**features: Any) -> Font:
    return Font(name="Calibri", **{"size": 11, **features})


def link_to_sheet(cell: Cell, sheet_name: str) -> None:
    cell.hyperlink = Hyperlink(ref=cell.coordinate, location=f"'{sheet_name}'!A1")
    cell.font = make_font(color=_LINK_BLUE, underline="single")


def write_header_cell(
    sheet: Worksheet, row: int, column: int, label: str, align: Any = "left", indent: int = 0
) -> None:
    font = make_font(bold=True, color=_WHITE)
    fill = PatternFill("solid", fgColor=DARK_BLUE)
    alignment = Alignment(horizontal=align, vertical="center", wrap_text=True, indent=indent)
    write_cell(sheet, row, column, label, font=font, fill=fill, alignment=alignment)


def set_up_page(sheet: Worksheet, landscape: bool, title: str) -> None:
    """Sets a sheet to print one page wide, on as many pages as it takes."""
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    sheet.page_setup.paperSize = _A4_PAPER
    sheet.page_setup.fitToHeight = 0
    sheet.page_setup.orientation = "landscape" if landscape else "portrait"
    sheet.page_margins.left = 0.5
    sheet.page_margins.right = 0.5
    assert sheet.oddHeader is not None and sheet.oddFooter is not None
    # Here `&A` is the sheet's name, `&P` the page, `&N` the number of pages and `&&` an ampersand.
    sheet.oddHeader.left.text = escape_for_excel(title).replace("&", "&&")
    sheet.oddHeader.right.text = "&A"
    sheet.oddFooter.center.text = "&P / &N"


def rule_off_groups(sheet: Worksheet, row_count: int) -> None:
    """Draws a line above each row of a table whose first cell differs from the one above it."""
    style = DifferentialStyle(border=Border(top=Side("thin", color=DARK_BLUE)))
    cells = f"A2:{get_column_letter(sheet.max_column)}{max(row_count, 1) + 1}"
    sheet.conditional_formatting.add(cells, Rule("expression", dxf=style, formula=["$A2<>$A1"]))


class WorkbookWriter:
    """A workbook in one language. The rows of its tables are written only when it is saved.

    In a workbook for another program, the columns' headings are written as they are, and an empty
    table gets no note. In any other, `empty_key` gives that note.
    """

    def __init__(
        self,
        say: Language,
        title: str,
        is_for_a_program: bool = False,
        empty_key: str = "common.empty",
    ) -> None:
        self._empty_key = empty_key
        self._is_for_a_program = is_for_a_program
        self.say = say
        self.title = title
        self.workbook = Workbook()
        self.workbook.remove(self.workbook.worksheets[0])
        self._bodies_by_sheet: dict[str, SheetBody] = {}
        self._renderers_by_style: dict[tuple[object, ...], Renderer] = {}
        self._header_styles: dict[bool, Any] = {}  # The key is `ReportColumn.is_numeric`.

    def add_sheet(self, name: str, index: int | None = None) -> Worksheet:
        sheet: Worksheet = self.workbook.create_sheet(name, index)
        return sheet

    def add_table(
        self,
        name: str,
        table: ReportTable,
        *,
        tab_colour: str | None = None,
        last_printed_column: ReportColumn | None = None,
        translated_columns: Collection[ReportColumn] = (),
        only_columns: Sequence[ReportColumn] = (),
    ) -> Worksheet:
        """Adds a table as a sheet. One that is too long for a sheet goes on in `name (2)`.

        The `translated_columns` hold words already, and not codes.
        """
        columns = [
            column.as_text_column() if column in translated_columns else column
            for column in only_columns or table.sheet_columns()
        ]
        # An empty table gets a sheet too.
        sheet_starts = range(0, max(len(table), 1), SHEET_ROWS)
        for number, start in enumerate(sheet_starts, 1):
            rows = table.rows(slice(start, start + SHEET_ROWS))
            sheet_name = name if number == 1 else f"{name} ({number})"
            sheet = self._add_table_sheet(sheet_name, rows, columns)
            sheet.sheet_properties.tabColor = tab_colour
            if last_printed_column:
                last_letter = get_column_letter(columns.index(last_printed_column) + 1)
                last_row = max(len(rows), 1) + 1
                sheet.print_area = f"A1:{last_letter}{last_row}"
        return sheet

    def _add_table_sheet(
        self, name: str, table: ReportTable, columns: Sequence[ReportColumn]
    ) -> Worksheet:
        sheet = self.add_sheet(name)
        widths = self._write_header_row(sheet, table, columns)
        sheet.freeze_panes = "A2"
        sheet.print_title_rows = "1:1"
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{len(table) + 1}"
        set_up_page(sheet, landscape=sum(widths) > _MAX_PORTRAIT_WIDTH, title=self.title)
        if not len(table):
            if not self._is_for_a_program:
                write_cell(sheet, 2, 1, self.say(self._empty_key), font=make_font(italic=True))
            return sheet
        row_heights = _fit_row_heights(table, columns, widths)
        renderers = [
            self._renderer_for(sheet, column, width, has_tall_rows=bool(row_heights))
            for column, width in zip(columns, widths, strict=True)
        ]
        self._bodies_by_sheet[name] = SheetBody(table, columns, renderers, row_heights)
        return sheet

    def _write_header_row(
        self, sheet: Worksheet, table: ReportTable, columns: Sequence[ReportColumn]
    ) -> list[float]:
        """Writes the headers and fits each column to its contents. Returns the columns' widths."""
        widths = []
        header_lines = 1
        for number, column in enumerate(columns, 1):
            heading = column.heading
            label = heading if self._is_for_a_program else self.say(f"column.{heading}")
            width = max(_width_of_cells(table, column, self.say), _width_of_header(label))
            widths.append(width)
            if len(label) * _BOLD_LETTER_WIDTH + _FILTER_BUTTON_WIDTH > width:
                header_lines = 2
            sheet.column_dimensions[get_column_letter(number)].width = round(width, 1)
            self._write_header(sheet, number, label, column.is_numeric)
        sheet.row_dimensions[1].height = LINE_HEIGHT * header_lines + _HEADER_PADDING
        return widths

    def _write_header(self, sheet: Worksheet, column: int, label: str, is_numeric: bool) -> None:
        """Writes a header. Its style is made once and copied, as openpyxl is slow to find one."""
        if style := self._header_styles.get(is_numeric):
            write_cell(sheet, 1, column, label, _style=copy(style))
            return
        if is_numeric:
            write_header_cell(sheet, 1, column, label, align="right", indent=2)
        else:
            write_header_cell(sheet, 1, column, label)
        cell: Any = sheet.cell(1, column)
        self._header_styles[is_numeric] = cell._style

    def _renderer_for(
        self, sheet: Worksheet, column: ReportColumn, width: float, has_tall_rows: bool
    ) -> Renderer:
        """Returns the column's renderer, which it shares with all the columns that look like it."""
        wraps = (has_tall_rows and width >= _MAX_COLUMN_WIDTH) or column.is_long
        style = (column.kind, column.language_section, has_tall_rows, wraps)
        if style not in self._renderers_by_style:
            style_id = self._register_style(sheet, column, has_tall_rows, wraps)
            render = make_render_function(column, style_id, self.say)
            self._renderers_by_style[style] = Renderer(render)
        return self._renderers_by_style[style]

    def _register_style(
        self, sheet: Worksheet, column: ReportColumn, has_tall_rows: bool, wraps: bool
    ) -> int:
        """Styles a sample cell, so that openpyxl stores the style. Returns the style's number."""
        is_date = column.kind is ColumnKind.DATE
        sample = Cell(sheet, row=1, column=1)
        if is_date:
            sample.number_format = self.say("format.excel_date")
        else:
            sample.number_format = NUMBER_FORMATS.get(column.kind, "General")
        sample.alignment = Alignment(
            horizontal="left" if is_date else None,
            vertical="top" if has_tall_rows else None,
            wrap_text=wraps or None,
        )
        return sample.style_id

    def save(self, path: Path) -> None:
        """Writes the file.

        Nothing in it depends on the clock or the system, so the same inputs give the same bytes.
        """
        properties = self.workbook.properties
        properties.created = datetime(2000, 1, 1)
        properties.modified = properties.created
        properties.creator = "rating-processor"
        properties.title = escape_for_excel(self.title)
        layout_file = io.BytesIO()
        ExcelWriter(self.workbook, zipfile.ZipFile(layout_file, "w")).save()
        bodies_by_part = {
            f"xl/worksheets/sheet{number}.xml": self._bodies_by_sheet.get(sheet_name)
            for number, sheet_name in enumerate(self.workbook.sheetnames, 1)
        }
        with (
            zipfile.ZipFile(layout_file) as layout,
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            write_parts(archive, layout, bodies_by_part)


def _displayed_texts(table: ReportTable, column: ReportColumn, say: Language) -> list[str]:
    """Returns the texts that a column must have room for. It may leave out repeats."""
    if column.is_numeric:
        # Wording thousands of numbers is slow, so one stands for all of its sign and length.
        numbers = (number for number in distinct_values(table, column) if number is not None)
        number_by_shape = {
            (number > 0, len(format_plain_number(number, column.kind))): number
            for number in numbers
        }
        return [format_cell(number, column, say) for number in number_by_shape.values()]
    is_flag_or_date = column.kind in (ColumnKind.FLAG, ColumnKind.DATE)
    if column.language_section or is_flag_or_date:
        return [format_cell(value, column, say) for value in distinct_values(table, column)]
    values = table.raw_values(column)
    if isinstance(values, PooledTexts):
        is_used = mask_of_rows(values.rows[values.rows != NO_ROW], len(values.pool))
        values = values.pool[is_used]
    texts: list[str] = values.tolist()
    return texts


def _width_of_cells(table: ReportTable, column: ReportColumn, say: Language) -> float:
    length = max(map(len, _displayed_texts(table, column, say)), default=0)
    if column.is_numeric:
        length += 3 if column.kind is ColumnKind.SCORE else 2
    max_width = _MAX_PROSE_WIDTH if column.is_long else _MAX_COLUMN_WIDTH
    return min(length * _LETTER_WIDTH + _CELL_PADDING, max_width)


def _width_of_header(label: str) -> float:
    """Returns the least width for a header and the filter's button beside it.

    A header wraps onto two lines rather than widen its column, so this tries a break at each space.
    """
    breaks = [position for position, letter in enumerate(f"{label} ") if letter == " "]
    longer_lines = [max(position, len(label[position:].strip())) for position in breaks]
    return min(longer_lines) * _BOLD_LETTER_WIDTH + _FILTER_BUTTON_WIDTH + 1


def _fit_row_heights(
    table: ReportTable, columns: Sequence[ReportColumn], widths: list[float]
) -> list[int] | None:
    """Returns each row's height, or None if the table has no long text.

    Long text wraps, and Excel does not fit the height of a row that it did not write itself.
    """
    if not any(column.is_long for column in columns):
        return None
    line_counts_by_column = [
        [count_wrapped_lines(text, width) for text in table[column]]
        for column, width in zip(columns, widths, strict=True)
        if column.is_long or column.kind is ColumnKind.TEXT
    ]
    return [
        min(max(line_counts) * LINE_HEIGHT + _ROW_PADDING, MAX_ROW_HEIGHT)
        for line_counts in zip(*line_counts_by_column, strict=True)
    ]


def count_wrapped_lines(text: str, width: float) -> int:
    return sum(int(len(line) * _WRAPPED_LETTER_WIDTH / width) + 1 for line in text.split("\n"))
