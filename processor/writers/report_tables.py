"""Lists a report's tables, and puts those that hold sentences into a language."""

from collections.abc import Iterable

from processor.model.problems import Problem, condense_problems
from processor.model.report.fields import ReportColumn, ReportTable
from processor.model.report.month import MonthReport
from processor.model.report.tables import ProblemsTable
from processor.text.figures import translate_phrases
from processor.text.language import Language
from processor.text.wording import problem_message


def problems_table(problems: Iterable[Problem], say: Language) -> ProblemsTable:
    condensed_problems = condense_problems(problems, keep_questions=True)
    return ProblemsTable.from_rows([_problem_row(problem, say) for problem in condensed_problems])


def problem_cells(problem: Problem, say: Language) -> dict[str, str]:
    """Returns a problem's row of the table, by the names of all its columns."""
    row = _problem_row(problem, say)
    return {column.name: row.get(column, "") for column in ProblemsTable.report_columns()}


def _problem_row(problem: Problem, say: Language) -> dict[ReportColumn, str]:
    row = {
        ProblemsTable.severity: problem.severity.value,
        ProblemsTable.code: problem.code,
        ProblemsTable.file: problem.location.file,
        ProblemsTable.place: say.format_value(problem.location.place),
        ProblemsTable.message: problem_message(problem, say),
    }
    if question := problem.question:
        row[ProblemsTable.event] = question.event_name or question.event
        row[ProblemsTable.candidates] = " ".join(candidate.id for candidate in question.candidates)
        if question.person:
            row[ProblemsTable.name] = question.person.name
            row[ProblemsTable.id] = question.person.id
    return row


def detail_tables(report: MonthReport, say: Language) -> list[ReportTable]:
    """Returns the tables that follow the lists, in their order."""
    tables = report.tables
    return [
        tables.changes,
        tables.first_ratings,
        tables.first_games,
        tables.pending,
        tables.games,
        tables.events,
        problems_table(report.problems, say),
        tables.decisions,
    ]


def display_tables(report: MonthReport, say: Language) -> list[ReportTable]:
    """Returns every table that is meant for people to read, which leaves out the carry-over."""
    return [
        report.tables.new_list,
        translate_phrases(report.tables.top, say),
        *detail_tables(report, say),
    ]
