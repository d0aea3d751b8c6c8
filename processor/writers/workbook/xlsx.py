"""Workbooks: openpyxl makes the layout, styles and charts, and the tables' rows are streamed in as XML.

openpyxl takes some 20 µs a cell, which for a large federation would be most of the run.
"""

import io
import re
import zipfile
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import IO, Any

from openpyxl import Workbook
from openpyxl.cell.cell import Cell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from processor.model.arrays import NO_ROW, mask_of_rows
from processor.model.report.fields import ColumnKind, ReportColumn, ReportTable
from processor.model.table import PooledTexts
from processor.text.figures import format_cell, format_plain_number
from processor.text.language import Language
from processor.writers.cells import (
    Renderer,
    RenderFunction,
    RowDelimiters,
    distinct_values,
    literal_column,
    pack_plain_texts,
    pack_texts,
    render_each,
    write_rows,
)

SHEET_ROWS = 1_048_575  # under the header
DARK_BLUE, PALE_BLUE = "1F3864", "DDE5F3"
_EXCEL_EPOCH = date(1899, 12, 30)
_CELL_TEXT = 32_000
_WIDEST, _PROSE_WIDTH, _FILTER_BUTTON, _PORTRAIT_WIDTH = 60, 90, 3.5, 115
_LINE_HEIGHT, _HIGHEST_ROW = 15, 405
# `_W` leaves a letter's width after a number. LibreOffice draws indented numbers unevenly, so no indent is used.
_FORMATS = {
    ColumnKind.WHOLE: "0_W",
    ColumnKind.SIGNED: "+0_W;-0_W;0_W",
    ColumnKind.SCORE: "0.0_W",
    ColumnKind.DECIMAL: "0.00_W",
    ColumnKind.EXACT: "+0.00_W;-0.00_W;0.00_W",
    ColumnKind.ID: "@",
    ColumnKind.MONTH: "@",
}
_unwritable = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_needs_care = re.compile("[\x00-\x09\x0b-\x1f&<>_\ud800-\udfff\ufffe\uffff]").search
_NO_WARNING_TRIANGLES = (
    '<ignoredErrors><ignoredError sqref="A1:Z1048576" numberStoredAsText="1"/></ignoredErrors>'
)


def _as_typed(value: str) -> str:
    """Excel's own escape for characters that XML cannot hold."""
    return _unwritable.sub(lambda found: f"_x{ord(found[0]):04X}_", value[:_CELL_TEXT])


def write_cell(sheet: Worksheet, row: int, column: int, value: Any, **style: Any) -> Cell:
    """Text stays text, even if it begins with `=`."""
    cell = sheet.cell(row, column)
    assert isinstance(cell, Cell)
    cell.value = _as_typed(value) if isinstance(value, str) else value
    if isinstance(value, str):
        cell.data_type = "s"
    for name, setting in style.items():
        setattr(cell, name, setting)
    return cell


def make_font(**features: Any) -> Font:
    return Font(name="Calibri", **{"size": 11, **features})


def write_header_cell(
    sheet: Worksheet, row: int, column: int, words: str, align: Any = "left", indent: int = 0
) -> None:
    alignment = Alignment(horizontal=align, vertical="center", wrap_text=True, indent=indent)
    write_cell(
        sheet,
        row,
        column,
        words,
        font=make_font(bold=True, color="FFFFFF"),
        fill=PatternFill("solid", fgColor=DARK_BLUE),
        alignment=alignment,
    )


def set_up_page(sheet: Worksheet, landscape: bool, title: str) -> None:
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    sheet.page_setup.paperSize, sheet.page_setup.fitToHeight = 9, 0  # A4, as many pages as it takes
    sheet.page_setup.orientation = "landscape" if landscape else "portrait"
    sheet.page_margins.left = sheet.page_margins.right = 0.5
    assert sheet.oddHeader is not None and sheet.oddFooter is not None
    sheet.oddHeader.left.text = _as_typed(title).replace("&", "&&")
    sheet.oddHeader.right.text, sheet.oddFooter.center.text = "&A", "&P / &N"


class WorkbookWriter:
    def __init__(self, say: Language, title: str) -> None:
        self.say, self.title = say, title
        self.workbook = Workbook()
        self.workbook.remove(self.workbook.worksheets[0])
        self._bodies: dict[str, _Body] = {}  # by sheet
        self._renderers: dict[tuple[object, ...], Renderer] = {}
        self._heading_styles: dict[bool, Any] = {}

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
        """A table longer than a sheet goes on in `name (2)`. The `worded` columns hold words already, not codes."""
        columns = [
            own.as_text_column() if own in translated_columns else own
            for own in only_columns or table.sheet_columns()
        ]
        for number, start in enumerate(range(0, max(len(table), 1), SHEET_ROWS), 1):
            part = table.rows(slice(start, start + SHEET_ROWS))
            sheet = self._table_sheet(name if number == 1 else f"{name} ({number})", part, columns)
            sheet.sheet_properties.tabColor = tab_colour
            if last_printed_column:
                sheet.print_area = f"A1:{get_column_letter(columns.index(last_printed_column) + 1)}{max(len(part), 1) + 1}"
        return sheet

    def _table_sheet(
        self, name: str, table: ReportTable, columns: Sequence[ReportColumn]
    ) -> Worksheet:
        sheet, widths, header_lines = self.add_sheet(name), [], 1
        for number, column in enumerate(columns, 1):
            label = self.say(f"column.{column.heading}")
            widths.append(self._width(table, column, label))
            if len(label) * 1.1 + _FILTER_BUTTON > widths[-1]:
                header_lines = 2
            sheet.column_dimensions[get_column_letter(number)].width = round(widths[-1], 1)
            self._heading(sheet, number, label, column.is_numeric)
        sheet.row_dimensions[1].height = _LINE_HEIGHT * header_lines + 5
        sheet.freeze_panes, sheet.print_title_rows = "A2", "1:1"
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{len(table) + 1}"
        set_up_page(sheet, sum(widths) > _PORTRAIT_WIDTH, self.title)
        if len(table):
            heights = _heights(table, columns, widths)
            renders = [
                self._renderer(sheet, *own, bool(heights))
                for own in zip(columns, widths, strict=True)
            ]
            self._bodies[name] = _Body(table, columns, renders, heights)
        else:
            write_cell(sheet, 2, 1, self.say("common.empty"), font=make_font(italic=True))
        return sheet

    def _heading(self, sheet: Worksheet, number: int, label: str, is_numeric: bool) -> None:
        """Styled once and then copied, since openpyxl is slow to look a style up."""
        if style := self._heading_styles.get(is_numeric):
            write_cell(sheet, 1, number, label, _style=copy(style))
        else:
            write_header_cell(sheet, 1, number, label, *(("right", 2) if is_numeric else ()))
            self._heading_styles[is_numeric] = sheet.cell(1, number)._style  # type: ignore[union-attr]

    def _width(self, table: ReportTable, column: ReportColumn, label: str) -> float:
        if (
            column.language_section
            or column.is_numeric
            or column.kind in (ColumnKind.FLAG, ColumnKind.DATE)
        ):
            shown = [
                format_cell(value, column, self.say) for value in distinct_values(table, column)
            ]
        elif isinstance(held := table.raw_values(column), PooledTexts):
            shown = held.pool[mask_of_rows(held.rows[held.rows != NO_ROW], len(held.pool))].tolist()
        else:
            shown = table[column].tolist()
        longest = max(map(len, shown), default=0)
        if column.is_numeric:
            longest += 3 if column.kind is ColumnKind.SCORE else 2
        # A header wraps onto two lines rather than widen its column, and leaves room for the filter's button.
        breaks = [at for at, letter in enumerate(f"{label} ") if letter == " "]
        header = min(max(at, len(label[at:].strip())) for at in breaks)
        return max(
            min(longest * 1.08 + 2, _PROSE_WIDTH if column.is_long else _WIDEST),
            header * 1.1 + _FILTER_BUTTON + 1,
        )

    def _renderer(
        self, sheet: Worksheet, column: ReportColumn, width: float, tall_rows: bool
    ) -> Renderer:
        wraps = (tall_rows and width >= _WIDEST) or column.is_long
        if (key := (column.kind, column.language_section, tall_rows, wraps)) not in self._renderers:
            self._renderers[key] = Renderer(self._render(sheet, column, tall_rows, wraps))
        return self._renderers[key]

    def _render(
        self, sheet: Worksheet, column: ReportColumn, tall_rows: bool, wraps: bool
    ) -> RenderFunction:
        sample = Cell(sheet, row=1, column=1)
        sample.number_format = (
            self.say("format.excel_date")
            if column.kind is ColumnKind.DATE
            else _FORMATS.get(column.kind, "General")
        )
        sample.alignment = Alignment(
            horizontal="left" if column.kind is ColumnKind.DATE else None,
            vertical="top" if tall_rows else None,
            wrap_text=wraps or None,
        )
        start = f'<c s="{sample.style_id}"' if sample.style_id else "<c"
        if column.is_numeric:
            return render_each(
                lambda v: (
                    "<c/>"
                    if v is None
                    else f"{start}><v>{format_plain_number(v, column.kind)}</v></c>"
                )
            )
        if column.kind is ColumnKind.DATE:
            return render_each(
                lambda day: f"{start}><v>{(day - _EXCEL_EPOCH).days}</v></c>" if day else "<c/>"
            )
        before, after = f'{start} t="inlineStr"><is><t>', "</t></is></c>"
        coded = column.language_section or column.kind is ColumnKind.FLAG

        def one(shown: str) -> str:
            if len(shown) > _CELL_TEXT or _needs_care(shown) or "\n" in shown:
                shown = (
                    _as_typed(shown).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
                )
                return f'{before[:-1]} xml:space="preserve">{shown}{after}'
            return before + shown + after if shown else f"{start}/>"

        def render(values: list[Any]) -> bytes:
            shown = [format_cell(value, column, self.say) for value in values] if coded else values
            if column.is_long:
                return pack_texts(map(one, shown))
            at_once = pack_plain_texts(
                shown, before, after, lambda lines: "\n\n" in lines or _needs_care(lines)
            )
            return at_once or pack_texts(map(one, shown))

        return render

    def save(self, path: Path) -> None:
        """Nothing in the file depends on the clock or the system, so the same inputs give the same bytes."""
        properties = self.workbook.properties
        properties.created = properties.modified = datetime(2000, 1, 1)
        properties.creator, properties.title = "rating-processor", _as_typed(self.title)
        layout = io.BytesIO()
        ExcelWriter(self.workbook, zipfile.ZipFile(layout, "w")).save()
        bodies = {
            f"xl/worksheets/sheet{n}.xml": self._bodies.get(name)
            for n, name in enumerate(self.workbook.sheetnames, 1)
        }
        with (
            zipfile.ZipFile(layout) as parts,
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            for name in parts.namelist():
                # Opened by name, a part is dated 1980 rather than now.
                with archive.open(name, "w") as part:
                    _write_part(part, parts.read(name), bodies.get(name))
                archive.getinfo(name).create_system = 0


@dataclass(frozen=True)
class _Body:
    table: ReportTable
    columns: Sequence[ReportColumn]
    renders: list[Renderer]
    heights: list[int] | None


def _heights(
    table: ReportTable, columns: Sequence[ReportColumn], widths: list[float]
) -> list[int] | None:
    """Rows with long text wrap, and Excel does not fit the height of a row that it did not write itself."""
    if not any(column.is_long for column in columns):
        return None
    lines = [
        [
            sum(int(len(line) * 1.2 / width) + 1 for line in value.split("\n"))
            for value in table[column]
        ]
        for column, width in zip(columns, widths, strict=True)
        if column.is_long or column.kind is ColumnKind.TEXT
    ]
    return [min(max(row) * _LINE_HEIGHT + 3, _HIGHEST_ROW) for row in zip(*lines, strict=True)]


def _write_part(part: IO[bytes], xml: bytes, body: _Body | None) -> None:
    if body is None:
        part.write(xml)
        return
    head, tail = xml.decode().split("</sheetData>")
    size = f'<dimension ref="A1:{get_column_letter(len(body.columns))}{len(body.table) + 1}"'
    part.write(re.sub(r'<dimension ref="[^"]*"', size, head).encode())
    columns = [
        own.render_column(body.table, column)
        for column, own in zip(body.columns, body.renders, strict=True)
    ]
    if body.heights:
        # The row's own tag is rendered as one more column.
        tags = literal_column([f'<row ht="{height}" customHeight="1">' for height in body.heights])
        write_rows(part, [tags, *columns], RowDelimiters("", "", "</row>"))
    else:
        write_rows(part, columns, RowDelimiters("<row>", "", "</row>"))
    part.write(
        (
            "</sheetData>" + tail.replace("</worksheet>", _NO_WARNING_TRIANGLES + "</worksheet>")
        ).encode()
    )
