"""Writes the report workbook's first sheet, which shows the month at a glance."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from openpyxl.styles import Alignment, Border, PatternFill, Side
from openpyxl.worksheet.pagebreak import Break

from processor.model.problems import Problem, Severity, condense_by_severity
from processor.model.report.month import Counts, MonthReport
from processor.text.wording import problem_message
from processor.version import __version__
from processor.writers.workbook.charts import make_bar_chart
from processor.writers.workbook.xlsx import (
    COUNT_FORMAT,
    DARK_BLUE,
    DARK_GREY,
    LINE_HEIGHT,
    MAX_ROW_HEIGHT,
    PALE_BLUE,
    RED,
    WorkbookWriter,
    link_to_sheet,
    make_font,
    set_up_page,
    write_cell,
    write_header_cell,
)

# The tables take columns A to E, and the charts stand in column G.
_COLUMN_WIDTHS = {"A": 52, "B": 12, "C": 12, "D": 12, "E": 12, "F": 3, "G": 88}
_TABLE_COLUMNS = 5
_ALERT_ROW = 3
_FIRST_TABLE_ROW = 4
_CHART_ROWS = 17
_CHART_WIDTH_CM = 16
_CHART_HEIGHT_CM = 8

# These lengths are in letters.
_LINE_LENGTH = 100
_MAX_WARNING_LENGTH = 2 * _LINE_LENGTH - 10
_MAX_LINK_LENGTH = 85  # LibreOffice cuts a link off at the edge rather than wrapping it.

_MAX_DROPPED_NAMES = 12
_MAX_WARNINGS = 5
_SHEET_BY_FIGURE = {
    "events": "events",
    "changed": "changes",
    "first_ratings": "first_ratings",
    "pending": "pending",
    "dropped": "changes",
}


def write_summary_sheet(
    book: WorkbookWriter, report: MonthReport, row_counts: dict[str, int]
) -> None:
    """Adds the sheet. `row_counts` has the sheets to list in its contents, by their codes."""
    _SummarySheet(book, report).write(row_counts)


class _SummarySheet:
    """Writes the sheet from top to bottom. `row` is the next row to write in."""

    def __init__(self, book: WorkbookWriter, report: MonthReport) -> None:
        self.report = report
        self.summary = report.summary
        self.say = book.say
        self.row = 1
        self.sheet = book.add_sheet(self.say("sheet.summary"), index=0)
        self.sheet.sheet_view.showGridLines = False
        for letter, width in _COLUMN_WIDTHS.items():
            self.sheet.column_dimensions[letter].width = width
        set_up_page(self.sheet, landscape=True, title=book.title)

    def write(self, row_counts: dict[str, int]) -> None:
        self._write_title()
        self.row = _FIRST_TABLE_ROW
        self._write_figures()
        self._write_game_counts()
        self._write_attention_section()

        # The second page begins below the two charts.
        second_chart_row = _FIRST_TABLE_ROW + _CHART_ROWS
        self.row = max(self.row, second_chart_row + _CHART_ROWS + 1)
        self.sheet.row_breaks.append(Break(id=self.row - 1))
        self._write_contents(row_counts)
        self._write_bands("summary.chart_ratings", self.summary.rating_bands, _FIRST_TABLE_ROW)
        self._write_bands("summary.chart_changes", self.summary.change_bands, second_chart_row)
        self._write_rules_and_version()
        self._write_input_files()

    def _write_title(self) -> None:
        say = self.say
        period = self.report.period
        title = f"{self.summary.federation} {say('summary.title', period=period)}".strip()
        write_cell(self.sheet, 1, 1, title, font=make_font(size=20, bold=True, color=DARK_BLUE))
        self.sheet.row_dimensions[1].height = 30
        subtitle = f"{say('summary.in_force', day=period.first_day)}. {say('summary.private')}"
        write_cell(self.sheet, 2, 1, subtitle, font=make_font(color=DARK_GREY))
        if self.summary.nothing_counted:
            self.row = _ALERT_ROW
            self._write_paragraph(say("summary.nothing_counted", count=self.summary.games_read))
            self.sheet.cell(_ALERT_ROW, 1).font = make_font(bold=True, color=RED)

    def _write_figures(self) -> None:
        figures = self.summary.figures
        counts_by_label = {self.say(f"figure.{name}"): counts for name, counts in figures.items()}
        links = [_SHEET_BY_FIGURE.get(name) for name in figures]
        self._write_counts(self.say("summary.figures"), counts_by_label, links)

    def _write_game_counts(self) -> None:
        counts_by_label = {
            self.say(f"outcome.{status}"): counts
            for status, counts in self.summary.games.items()
            if any(counts) or status == "counted"
        }
        self._write_counts(
            self.say("summary.games"),
            counts_by_label,
            links=["games"],
            total_label=self.say("summary.games_read"),
        )

    def _write_attention_section(self) -> None:
        """Writes what the officer should look at: events left out, lost ratings and warnings."""
        say = self.say
        summary = self.summary
        warnings = condense_by_severity(self.report.problems, Severity.WARNING)
        self._write_headers(say("summary.attention"))
        if summary.left_out_events:
            text = say("summary.left_out", names=summary.left_out_events)
            self._write_paragraph(text, link="events")
        if summary.dropped_players:
            say_with_name_limit = replace(say, max_names=_MAX_DROPPED_NAMES)
            text = say_with_name_limit("summary.dropped", names=summary.dropped_players)
            self._write_paragraph(text, link="changes")
        if warnings:
            self._write_warnings(warnings)
        if not (summary.left_out_events or summary.dropped_players or warnings):
            self._write_paragraph(say("summary.nothing"))
        self.row += 1

    def _write_warnings(self, warnings: list[Problem]) -> None:
        """Writes how many warnings there are, with one example each of the first few kinds."""
        self._write_paragraph(self.say("summary.warnings", count=len(warnings)), link="problems")
        first_by_code: dict[str, Problem] = {}
        for warning in warnings:
            first_by_code.setdefault(warning.code, warning)
        for warning in islice(first_by_code.values(), _MAX_WARNINGS):
            message = problem_message(warning, self.say)
            message = textwrap.shorten(message, _MAX_WARNING_LENGTH, placeholder=" …")
            self._write_paragraph(f"• {message}")

    def _write_contents(self, row_counts: dict[str, int]) -> None:
        self._write_headers(self.say("summary.sheets"), self.say("summary.rows"))
        for sheet_code, row_count in row_counts.items():
            self._write_row(self.say(f"sheet.{sheet_code}"), row_count, link=sheet_code)
        self._write_paragraph(self.say("summary.carry_over"), link="carry_about")
        self.row += 1

    def _write_bands(self, title_key: str, counts_by_band: Counts, chart_row: int) -> None:
        """Writes a table of counts, and draws it as a chart whose top is at `chart_row`."""
        title = self.say(title_key)
        header_row = self.row
        self._write_counts(title, counts_by_band)
        if counts_by_band:
            last_row = header_row + len(counts_by_band)
            series_count = len(self.summary.types)
            chart: Any = make_bar_chart(self.sheet, header_row, last_row, series_count, title)
            chart.y_axis.title = self.say("summary.players")
            chart.y_axis.title.overlay = False
            chart.width = _CHART_WIDTH_CM
            chart.height = _CHART_HEIGHT_CM
            self.sheet.add_chart(chart, f"G{chart_row}")

    def _write_rules_and_version(self) -> None:
        self._write_headers(self.say("summary.record"))
        self._write_paragraph(self.say("summary.rules", name=self.report.rules_name))
        self._write_paragraph(self.say("summary.program", version=__version__))
        self.row += 1

    def _write_input_files(self) -> None:
        self._write_headers(self.say("summary.inputs"), "SHA-256")
        for file in self.report.files:
            row = self.row
            role = self.say(f"role.{file.role}")
            label = f"{file.name} ({role})"
            self._write_row(label, file.checksum)
            self.sheet.cell(row, 1).alignment = Alignment(wrap_text=True, vertical="top")
            self.sheet.cell(row, 2).font = make_font(size=8)
            line_count = len(label) // _COLUMN_WIDTHS["A"] + 1
            self.sheet.row_dimensions[row].height = LINE_HEIGHT * line_count

    def _write_counts(
        self,
        title: str,
        counts_by_label: Counts,
        links: Sequence[str | None] = (),
        total_label: str = "",
    ) -> None:
        """Writes a table with a column for each rating type, and one for their sum.

        `links` has the codes of the sheets that its first rows link to.
        """
        type_names = [self.say(f"type.{rating_type}") for rating_type in self.summary.types]
        self._write_headers(title, *type_names, self.say("summary.all"))
        link_by_label = dict(zip(counts_by_label, links, strict=False))
        for label, counts in counts_by_label.items():
            self._write_row(label, *counts, sum(counts), link=link_by_label.get(label))
        if total_label:
            totals = [sum(column) for column in zip(*counts_by_label.values(), strict=True)]
            self._write_row(total_label, *totals, sum(totals), is_total=True)
        self.row += 1

    def _write_headers(self, *labels: str) -> None:
        """Writes a row of headers, and blank ones after them to the full width of the tables."""
        blanks = [""] * (_TABLE_COLUMNS - len(labels))
        for column, label in enumerate([*labels, *blanks], 1):
            align = "left" if column == 1 else "right"
            write_header_cell(self.sheet, self.row, column, label, align)
        self.row += 1

    def _write_row(
        self, label: str, *values: int | str, link: str | None = None, is_total: bool = False
    ) -> None:
        """Writes a label and its values. `link` is the code of a sheet that the label links to."""
        font = make_font(bold=is_total)
        label_cell = write_cell(self.sheet, self.row, 1, label, font=font)
        if link:
            link_to_sheet(label_cell, self.say(f"sheet.{link}"))
        for column, value in enumerate(values, 2):
            number_format = "General" if isinstance(value, str) else COUNT_FORMAT
            write_cell(self.sheet, self.row, column, value, font=font, number_format=number_format)
        for column in range(1, _TABLE_COLUMNS + 1):
            cell = self.sheet.cell(self.row, column)
            cell.border = Border(bottom=Side("thin", color=PALE_BLUE))
            if is_total:
                cell.fill = PatternFill("solid", fgColor=PALE_BLUE)
        self.row += 1

    def _write_paragraph(self, text: str, link: str | None = None) -> None:
        """Writes a text that wraps across the full width of the tables."""
        row = self.row
        self._write_row(text, link=link if len(text) <= _MAX_LINK_LENGTH else None)
        sheet = self.sheet
        sheet.merge_cells(start_row=row, end_row=row, start_column=1, end_column=_TABLE_COLUMNS)
        sheet.cell(row, 1).alignment = Alignment(wrap_text=True, vertical="top")
        line_count = len(text) // _LINE_LENGTH + 1
        sheet.row_dimensions[row].height = min(LINE_HEIGHT * line_count, MAX_ROW_HEIGHT)
