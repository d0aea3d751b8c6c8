"""What a report says in sentences, put into a language."""

from collections.abc import Iterable
from dataclasses import replace

from processor.model.arrays import mapped
from processor.model.problems import Problem, condensed
from processor.model.report.fields import ReportColumn, ReportTable
from processor.model.report.month import MonthReport
from processor.model.report.tables import ProblemsTable, TopTable
from processor.text.language import Language
from processor.text.wording import problem_message


def problems_table(problems: Iterable[Problem], say: Language) -> ProblemsTable:
    return ProblemsTable.of_rows(
        [_row(problem, say) for problem in condensed(problems, each_question=True)]
    )


def _row(problem: Problem, say: Language) -> dict[ReportColumn, str]:
    row = {
        ProblemsTable.severity: problem.severity.value,
        ProblemsTable.code: problem.code,
        ProblemsTable.file: problem.where.file,
        ProblemsTable.place: say.show(problem.where.place),
        ProblemsTable.message: problem_message(problem, say),
    }
    if question := problem.question:
        row[ProblemsTable.event] = question.seen_in or question.event
        row[ProblemsTable.candidates] = " ".join(candidate.id for candidate in question.candidates)
        if question.row:
            row[ProblemsTable.name], row[ProblemsTable.id] = question.row.name, question.row.id
    return row


def worded_top(top: TopTable, say: Language) -> TopTable:
    return replace(top, category=mapped(top.category, say.show))


def working_tables(report: MonthReport, say: Language) -> list[ReportTable]:
    """Those that follow the lists, in their order."""
    own = report.tables
    problems = problems_table(report.problems, say)
    return [
        own.changes,
        own.first_ratings,
        own.first_games,
        own.pending,
        own.games,
        own.events,
        problems,
        own.decisions,
    ]


def reading_tables(report: MonthReport, say: Language) -> list[ReportTable]:
    return [
        report.tables.new_list,
        worded_top(report.tables.top, say),
        *working_tables(report, say),
    ]
