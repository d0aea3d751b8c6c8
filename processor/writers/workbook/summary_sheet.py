"""The workbook's first sheet: the month at a glance."""

import textwrap
from dataclasses import replace
from itertools import islice
from typing import Any

from openpyxl.chart import BarChart, Reference
from openpyxl.chart.data_source import AxDataSource, NumData, NumVal, StrData, StrRef, StrVal
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.text import CharacterProperties
from openpyxl.styles import Alignment, Border, PatternFill, Side
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.pagebreak import Break

from processor.model.problems import Problem, Severity, condense_by_severity
from processor.model.report.month import Counts, MonthReport
from processor.text.wording import problem_message
from processor.version import __version__
from processor.writers.workbook.xlsx import (
    DARK_BLUE,
    PALE_BLUE,
    WorkbookWriter,
    make_font,
    set_up_page,
    write_cell,
    write_header_cell,
)

_COLOURS = (DARK_BLUE, "E08E0B", "8FB8DE")  # dark, middle and light, to tell apart in grey too
_FIGURE_SHEETS = {
    "events": "events",
    "changed": "changes",
    "first_ratings": "first_ratings",
    "pending": "pending",
    "dropped": "changes",
}
_CHART_ROWS, _CHART_CM = 17, (16, 8)
_LAST_COLUMN, _TEXT_WIDTH, _NAMED, _WARNINGS = 5, 100, 12, 5
_LONGEST_LINK = 85  # LibreOffice cuts a link off at the edge rather than wrapping it


def write_summary_sheet(
    book: WorkbookWriter, report: MonthReport, contents: dict[str, int]
) -> None:
    """`contents` are the reading sheets, and the rows on each."""
    _FirstSheet(book, report).write(contents)


class _FirstSheet:
    def __init__(self, book: WorkbookWriter, report: MonthReport) -> None:
        self.report, self.summary, self.say = report, report.summary, book.say
        self.sheet = book.add_sheet(self.say("sheet.summary"), 0)
        self.row = 1
        self.sheet.sheet_view.showGridLines = False
        for letter, width in zip("ABCDEFG", (52, 12, 12, 12, 12, 3, 88), strict=True):
            self.sheet.column_dimensions[letter].width = width
        set_up_page(self.sheet, True, book.title)

    def write(self, contents: dict[str, int]) -> None:
        say, summary, period = self.say, self.summary, self.report.period
        title = say("summary.title", period=period)
        write_cell(
            self.sheet,
            1,
            1,
            f"{summary.federation} {title}".strip(),
            font=make_font(size=20, bold=True, color=DARK_BLUE),
        )
        self.sheet.row_dimensions[1].height = 30
        subtitle = f"{say('summary.in_force', day=period.first_day)}. {say('summary.private')}"
        write_cell(self.sheet, 2, 1, subtitle, font=make_font(color="595959"))
        if summary.nothing_counted:
            self.row = 3
            self._paragraph(say("summary.nothing_counted", count=summary.games_read))
            self.sheet.cell(3, 1).font = make_font(bold=True, color="B42318")
        self.row = 4
        self._counts(
            "summary.figures",
            {say(f"figure.{name}"): counts for name, counts in summary.figures.items()},
            [_FIGURE_SHEETS.get(n) for n in summary.figures],
        )
        games = {
            say(f"outcome.{code}"): counts
            for code, counts in summary.games.items()
            if any(counts) or code == "counted"
        }
        self._counts("summary.games", games, ["games"], total=say("summary.games_read"))
        self._attention()
        self.row = max(self.row, 5 + 2 * _CHART_ROWS)
        self.sheet.row_breaks.append(Break(id=self.row - 1))
        self._contents(contents)
        for number, (name, bands) in enumerate(
            (("ratings", summary.rating_bands), ("changes", summary.change_bands))
        ):
            top = self.row
            self._counts(f"summary.chart_{name}", bands, [])
            self._chart(name, top, bands, f"G{4 + number * _CHART_ROWS}")
        self._record()

    def _heading(self, *labels: str) -> None:
        for column in range(1, _LAST_COLUMN + 1):
            write_header_cell(
                self.sheet,
                self.row,
                column,
                labels[column - 1] if column <= len(labels) else "",
                "left" if column == 1 else "right",
            )
        self.row += 1

    def _line(self, label: str, *values: Any, link: str | None = None, bold: bool = False) -> None:
        cell = write_cell(self.sheet, self.row, 1, label, font=make_font(bold=bold))
        if link:
            cell.hyperlink = Hyperlink(
                ref=cell.coordinate, location=f"'{self.say(f'sheet.{link}')}'!A1"
            )
            cell.font = make_font(color="0563C1", underline="single")
        for column, value in enumerate(values, 2):
            write_cell(
                self.sheet,
                self.row,
                column,
                value,
                font=make_font(bold=bold),
                number_format="General" if isinstance(value, str) else "#,##0",
            )
        for column in range(1, _LAST_COLUMN + 1):
            self.sheet.cell(self.row, column).border = Border(bottom=Side("thin", color=PALE_BLUE))
            if bold:
                self.sheet.cell(self.row, column).fill = PatternFill("solid", fgColor=PALE_BLUE)
        self.row += 1

    def _paragraph(self, words: str, link: str | None = None) -> None:
        self._line(words, link=link if len(words) <= _LONGEST_LINK else None)
        row = self.row - 1
        self.sheet.merge_cells(start_row=row, end_row=row, start_column=1, end_column=_LAST_COLUMN)
        self.sheet.cell(row, 1).alignment = Alignment(wrap_text=True, vertical="top")
        self.sheet.row_dimensions[row].height = min(15 * (len(words) // _TEXT_WIDTH + 1), 405)

    def _counts(self, title: str, rows: Counts, links: list[str | None], total: str = "") -> None:
        self._heading(
            self.say(title),
            *(self.say(f"type.{kind}") for kind in self.summary.types),
            self.say("summary.all"),
        )
        for number, (label, counts) in enumerate(rows.items()):
            self._line(
                label, *counts, sum(counts), link=links[number] if number < len(links) else None
            )
        if total:
            sums = [sum(column) for column in zip(*rows.values(), strict=True)]
            self._line(total, *sums, sum(sums), bold=True)
        self.row += 1

    def _attention(self) -> None:
        self._heading(self.say("summary.attention"))
        say, summary = self.say, self.summary
        top, problems = self.row, condense_by_severity(self.report.problems, Severity.WARNING)
        if summary.left_out_events:
            self._paragraph(say("summary.left_out", names=summary.left_out_events), "events")
        if summary.dropped_players:
            self._paragraph(
                replace(say, max_names=_NAMED)("summary.dropped", names=summary.dropped_players),
                "changes",
            )
        if problems:
            self._paragraph(say("summary.warnings", count=len(problems)), "problems")
            first_of_kind: dict[str, Problem] = {}
            for problem in problems:
                first_of_kind.setdefault(problem.code, problem)
            for problem in islice(first_of_kind.values(), _WARNINGS):
                message = problem_message(problem, say)
                self._paragraph(
                    "• " + textwrap.shorten(message, 2 * _TEXT_WIDTH - 10, placeholder=" …")
                )
        if self.row == top:
            self._paragraph(self.say("summary.nothing"))
        self.row += 1

    def _contents(self, contents: dict[str, int]) -> None:
        self._heading(self.say("summary.sheets"), self.say("summary.rows"))
        for name, rows in contents.items():
            self._line(self.say(f"sheet.{name}"), rows, link=name)
        self._paragraph(self.say("summary.carry_over"), "carry_about")
        self.row += 1

    def _chart(self, name: str, top: int, bands: dict[str, list[int]], anchor: str) -> None:
        if not bands:
            return
        chart = BarChart()
        chart.add_data(
            Reference(self.sheet, 2, top, 1 + len(self.summary.types), top + len(bands)),
            titles_from_data=True,
        )
        chart.set_categories(Reference(self.sheet, 1, top + 1, 1, top + len(bands)))
        chart.title, chart.y_axis.title = (
            self.say(f"summary.chart_{name}"),
            self.say("summary.players"),
        )
        chart.width, chart.height = _CHART_CM
        chart.gapWidth, chart.roundedCorners = 60, False
        chart.x_axis.delete = chart.y_axis.delete = False
        parts: Any = chart
        parts.title.overlay = parts.y_axis.title.overlay = False
        parts.legend.position = "b"
        parts.y_axis.majorGridlines.spPr = GraphicalProperties(
            ln=LineProperties(solidFill=PALE_BLUE)
        )
        parts.title.tx.rich.p[0].r[0].rPr = CharacterProperties(sz=1200, b=True)
        for at, (series, kind) in enumerate(zip(parts.series, self.summary.types, strict=True)):
            series.graphicalProperties.solidFill = _COLOURS[at]
            _keep_values(
                series,
                self.say(f"type.{kind}"),
                {band: counts[at] for band, counts in bands.items()},
            )
        self.sheet.add_chart(chart, anchor)

    def _record(self) -> None:
        say = self.say
        self._heading(say("summary.record"))
        self._paragraph(say("summary.rules", name=self.report.rules_name))
        self._paragraph(say("summary.program", version=__version__))
        self.row += 1
        self._heading(say("summary.inputs"), "SHA-256")
        for file in self.report.files:
            label = f"{file.name} ({say(f'role.{file.role}')})"
            self._line(label, file.checksum)
            self.sheet.cell(self.row - 1, 1).alignment = Alignment(wrap_text=True, vertical="top")
            self.sheet.cell(self.row - 1, 2).font = make_font(size=8)
            self.sheet.row_dimensions[self.row - 1].height = 15 * (len(label) // 52 + 1)


def _keep_values(series: Any, title: str, counts: dict[str, int]) -> None:
    """In Protected View, Excel works nothing out, and draws a chart from the values that are stored in it."""

    def texts(values: list[str]) -> StrData:
        return StrData(
            ptCount=len(values), pt=[StrVal(idx=at, v=value) for at, value in enumerate(values)]
        )

    points = [NumVal(idx=at, v=str(count)) for at, count in enumerate(counts.values())]
    series.val.numRef.numCache = NumData(formatCode="General", ptCount=len(points), pt=points)
    series.cat = AxDataSource(strRef=StrRef(f=series.cat.numRef.f, strCache=texts(list(counts))))
    series.tx.strRef.strCache = texts([title])
