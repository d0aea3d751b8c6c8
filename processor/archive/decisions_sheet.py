"""Writes the sheet on which the officer answers. `decisions.py` reads it."""

from collections.abc import Iterable

from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from processor.archive.decisions import DECISIONS_FORMAT
from processor.model.decisions import Answer, Decision
from processor.model.problems import Problem
from processor.model.report.fields import Kind, Shown
from processor.model.report.tables import DecisionRows
from processor.text.language import Language, labelled
from processor.text.wording import problem_message
from processor.writers.workbook.forms import write_headers
from processor.writers.workbook.xlsx import Book, font, heading, put, set_up_page

_ROWS_TO_FILL = 2000


class QuestionsTable(DecisionRows):
    file_stem = "decisions"
    question: Shown = Shown(Kind.PROSE)
    candidates: Shown = Shown(Kind.PROSE)


def _questions(answered: Iterable[Decision], problems: Iterable[Problem], say: Language) -> QuestionsTable:
    """The decisions made so far, then a row to complete for each open question."""
    rows = [QuestionsTable.row_of(decision) for decision in answered]
    for problem in sorted(problems, key=lambda problem: problem.severity):
        if question := problem.question:
            only, *others = question.answers
            rows.append(
                {
                    QuestionsTable.decision: "" if others else only.value,
                    QuestionsTable.name: question.name,
                    QuestionsTable.id: question.id,
                    QuestionsTable.event: question.event,
                    QuestionsTable.number: question.number or None,
                    QuestionsTable.question: problem_message(problem, say),
                    QuestionsTable.candidates: "\n".join(map(labelled, question.candidates)),
                }
            )
    return QuestionsTable.of_rows(rows)


def add_decisions_sheet(book: Book, answered: Iterable[Decision], problems: Iterable[Problem] = ()) -> None:
    say, table = book.say, _questions(answered, problems, book.say)
    sheet = book.add_table(say("sheet.decisions"), table)
    letters = {column: get_column_letter(number) for number, column in enumerate(table.shown(), 1)}
    least_widths = {
        QuestionsTable.decision: 26,
        QuestionsTable.name: 26,
        QuestionsTable.id: 14,
        QuestionsTable.event: 30,
    }
    for column, width in least_widths.items():
        dimension = sheet.column_dimensions[letters[column]]
        dimension.width = max(dimension.width, width)
        dimension.number_format = "@" if column is QuestionsTable.id else "General"
    sheet.column_dimensions[letters[QuestionsTable.value]].width = 14
    sheet.column_dimensions[letters[QuestionsTable.reason]].width = 30
    # The header carries the format's version, which the reader checks.
    heading(sheet, 1, len(letters) + 1, f"(format {DECISIONS_FORMAT})")
    sheet.column_dimensions[get_column_letter(len(letters) + 1)].width = 12
    choices = DataValidation(type="list", formula1=f"'{say('sheet.help')}'!$A$2:$A${len(Answer) + 1}", allow_blank=True)
    choices.add(f"A2:A{len(table) + _ROWS_TO_FILL}")
    sheet.add_data_validation(choices)

    guide = book.sheet(say("sheet.help"))
    write_headers(guide, 1, {say("form.write_this"): 28, say("form.it_means"): 120})
    for row, kind in enumerate(Answer, 2):
        put(guide, row, 1, say(f"decision.{kind}"), font=font(bold=True))
        put(guide, row, 2, say(f"decision_help.{kind}"))
    set_up_page(guide, True, book.title)
