"""A month's results as files, and as the tables of the public API."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from processor.archive.folder import report_name
from processor.archive.saving import Targets, save_problems, save_report
from processor.model.problems import Problem
from processor.model.report.month import MonthReport
from processor.model.report.tables import (
    ChangesTable,
    EventsTable,
    FirstRatingsTable,
    GamesTable,
    ListTable,
    PendingTable,
    ProblemsTable,
)
from processor.text.language import Language
from processor.writers.findings import problems_table, reading_tables

_PUBLIC = (ListTable, ChangesTable, FirstRatingsTable, PendingTable, GamesTable, EventsTable, ProblemsTable)


def default_workbook(report: MonthReport) -> Path:
    return Path(report_name(report.period))


def write_report(
    report: MonthReport,
    say: Language,
    *,
    workbook: Path | None = None,
    folder: Path | None = None,
    fide_list: Path | None = None,
) -> None:
    save_report(report, Targets(workbook, folder, fide_list), say)


def write_problems(problems: Iterable[Problem], folder: Path, say: Language) -> Path:
    return save_problems(problems, folder, say)


def public_tables(report: MonthReport, say: Language) -> dict[str, pd.DataFrame]:
    return {table.file_stem: table.frame.copy() for table in reading_tables(report, say) if isinstance(table, _PUBLIC)}


def problems_frame(problems: Iterable[Problem], say: Language) -> pd.DataFrame:
    return problems_table(problems, say).frame
