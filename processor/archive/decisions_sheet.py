"""Writes the sheet on which the officer answers. `decisions.py` reads it."""

from collections.abc import Iterable
from typing import Any

from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from processor.archive.decisions import DECISIONS_FORMAT, QuestionsTable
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

_ROWS_TO_FILL = 2000
_LEAST_WIDTHS = {
    QuestionsTable.decision: 22,
    QuestionsTable.name: 26,
    QuestionsTable.id: 14,
    QuestionsTable.event: 26,
    QuestionsTable.reason: 20,
}


def _question_row(
    problem: Problem, question: Question, period: Month | None, say: Language
) -> dict[ReportColumn, Any]:
    row = {
        QuestionsTable.name: question.name,
        QuestionsTable.id: question.id,
        QuestionsTable.event: question.event,
        QuestionsTable.number: question.number or None,
        QuestionsTable.opponent: question.opponent,
        QuestionsTable.type: question.type,
        QuestionsTable.question: problem_message(problem, say),
        QuestionsTable.candidates: "\n".join(map(format_person, question.candidates)),
        QuestionsTable.period: str(period or ""),
    }
    if likeliest := question.suggestion:
        row[QuestionsTable.suggestion] = likeliest.kind.value
        row[QuestionsTable.suggested_id] = likeliest.id
        row[QuestionsTable.suggested_value] = likeliest.value
        if likeliest.kind is DecisionKind.LEAVE_OUT_EVENT:
            row[QuestionsTable.reason] = say(f"reason.{problem.code}")
    elif problem.is_error and len(question.choices) == 1:
        row[QuestionsTable.decision] = question.choices[0].value
    return row


def add_decisions_sheet(
    book: WorkbookWriter,
    answered: Iterable[Decision],
    problems: Iterable[Problem] = (),
    period: Month | None = None,
) -> None:
    """The decisions made so far, then a row to complete for each open question."""
    say = book.say
    rows = [QuestionsTable.row_for(decision) for decision in answered]
    for problem in sorted(problems, key=lambda problem: list(Severity).index(problem.severity)):
        if problem.question:
            rows.append(_question_row(problem, problem.question, period, say))
    table = QuestionsTable.from_rows(rows)
    sheet = book.add_table(say("sheet.decisions"), table)
    sheet.freeze_panes = "C2"
    letters = {
        column: get_column_letter(number) for number, column in enumerate(table.report_columns(), 1)
    }
    for column, width in _LEAST_WIDTHS.items():
        dimension = sheet.column_dimensions[letters[column]]
        dimension.width = max(dimension.width, width)
        dimension.number_format = "@" if column is QuestionsTable.id else "General"
    # The header carries the format's version, which the reader checks.
    write_header_cell(sheet, 1, len(letters) + 1, f"(format {DECISIONS_FORMAT})")
    sheet.column_dimensions[get_column_letter(len(letters) + 1)].width = 12

    meanings = {say("common.yes"): say("form.yes_means")}
    meanings |= {say(f"decision.{kind}"): say(f"decision_help.{kind}") for kind in DecisionKind}
    choices = DataValidation(
        type="list", formula1=f"'{say('sheet.help')}'!$A$2:$A${len(meanings) + 1}", allow_blank=True
    )
    choices.add(f"A2:A{len(table) + _ROWS_TO_FILL}")
    sheet.add_data_validation(choices)
    guide = book.add_sheet(say("sheet.help"))
    write_headers(guide, 1, {say("form.write_this"): 28, say("form.it_means"): 120})
    for row, (word, meaning) in enumerate(meanings.items(), 2):
        write_cell(guide, row, 1, word, font=make_font(bold=True))
        write_cell(guide, row, 2, meaning)
    set_up_page(guide, True, book.title)
