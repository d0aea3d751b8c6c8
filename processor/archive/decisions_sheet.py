"""Writes the sheet on which the officer answers. `decisions.py` reads it."""

from collections.abc import Iterable, Sequence
from typing import Any

from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from processor.archive.decisions import DECISIONS_FORMAT, QuestionsTable, table_for
from processor.model.decisions import Decision, DecisionKind, Question
from processor.model.months import Month
from processor.model.problems import Problem, Severity
from processor.model.report.fields import ReportColumn
from processor.text.language import Language, format_person
from processor.text.wording import problem_message
from processor.writers.workbook.forms import write_headers
from processor.writers.workbook.xlsx import (
    WorkbookWriter,
    make_font,
    set_up_page,
    write_cell,
    write_header_cell,
)

_SPARE_ROWS = 2000  # This many blank rows under the table offer the choice of decisions too.
_FORMAT_MARK_WIDTH = 12
_MINIMUM_WIDTHS = {
    QuestionsTable.decision: 22,
    QuestionsTable.name: 26,
    QuestionsTable.id: 14,
    QuestionsTable.event: 26,
    QuestionsTable.reason: 20,
}


def add_decisions_sheet(
    workbook: WorkbookWriter,
    decisions: Sequence[Decision],
    problems: Iterable[Problem] = (),
    period: Month | None = None,
) -> None:
    """Adds a sheet with the decisions made so far, then a row to complete for each open question.

    A second sheet explains the words that the officer may answer with.
    """
    say = workbook.say
    table_class = table_for(decisions)
    rows = [table_class.row_for(decision) for decision in decisions]
    severities = list(Severity)
    for problem in sorted(problems, key=lambda problem: severities.index(problem.severity)):
        if problem.question:
            rows.append(_build_question_row(problem, problem.question, period, say))
    table = table_class.from_rows(rows)
    sheet = workbook.add_table(say("sheet.decisions"), table)
    _lay_out_columns(sheet, table.report_columns())

    meanings_by_word = {say("common.yes"): say("form.yes_means")}
    for kind in DecisionKind:
        meanings_by_word[say(f"decision.{kind}")] = say(f"decision_help.{kind}")
    # The Decision column offers the words in the first column of the help sheet.
    words_range = f"'{say('sheet.help')}'!$A$2:$A${len(meanings_by_word) + 1}"
    choices = DataValidation(type="list", formula1=words_range, allow_blank=True)
    choices.add(f"A2:A{len(table) + _SPARE_ROWS}")
    sheet.add_data_validation(choices)
    _add_help_sheet(workbook, meanings_by_word)


def _build_question_row(
    problem: Problem, question: Question, period: Month | None, say: Language
) -> dict[ReportColumn, Any]:
    row = {
        QuestionsTable.name: question.name,
        QuestionsTable.id: question.id,
        QuestionsTable.event: question.event,
        QuestionsTable.number: question.number or None,
        QuestionsTable.round: question.round,
        QuestionsTable.opponent: question.opponent,
        QuestionsTable.type: question.type,
        QuestionsTable.question: problem_message(problem, say),
        QuestionsTable.candidates: "\n".join(map(format_person, question.candidates)),
        QuestionsTable.period: str(problem.period or period or ""),
    }
    if suggestion := question.suggestion:
        row[QuestionsTable.suggestion] = suggestion.kind.value
        row[QuestionsTable.suggested_id] = suggestion.id
        row[QuestionsTable.suggested_value] = suggestion.value
        if suggestion.kind is DecisionKind.LEAVE_OUT_EVENT:
            row[QuestionsTable.reason] = say(f"reason.{problem.code}")
    elif problem.is_error and len(question.choices) == 1:
        row[QuestionsTable.decision] = question.choices[0].value
    return row


def _lay_out_columns(sheet: Worksheet, columns: Sequence[ReportColumn]) -> None:
    """Makes room in the columns that the officer fills in, and ends the header with the format."""
    sheet.freeze_panes = "C2"
    for column, width in _MINIMUM_WIDTHS.items():
        letter = get_column_letter(columns.index(column) + 1)
        dimension = sheet.column_dimensions[letter]
        dimension.width = max(dimension.width, width)
        # "@" is Excel's format for text.
        dimension.number_format = "@" if column is QuestionsTable.id else "General"
    # The header carries the format's version, which the reader checks.
    mark_column = len(columns) + 1
    write_header_cell(sheet, 1, mark_column, f"(format {DECISIONS_FORMAT})")
    sheet.column_dimensions[get_column_letter(mark_column)].width = _FORMAT_MARK_WIDTH


def _add_help_sheet(workbook: WorkbookWriter, meanings_by_word: dict[str, str]) -> None:
    say = workbook.say
    sheet = workbook.add_sheet(say("sheet.help"))
    widths_by_header = {say("form.write_this"): 28, say("form.it_means"): 120}
    write_headers(sheet, 1, widths_by_header)
    for row, (word, meaning) in enumerate(meanings_by_word.items(), start=2):
        write_cell(sheet, row, 1, word, font=make_font(bold=True))
        write_cell(sheet, row, 2, meaning)
    set_up_page(sheet, landscape=True, title=workbook.title)
