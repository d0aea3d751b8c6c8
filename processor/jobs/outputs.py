"""A month's results as files, and as the tables of the public API."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import pandas as pd

from processor.archive.federation.folder import report_name
from processor.archive.federation.month_folder import unused_path
from processor.archive.federation.report_content import read_recorded_inputs
from processor.archive.saving import OutputPaths, save_problems, save_report
from processor.archive.stored_report import StoredReport
from processor.jobs.reading import open_report
from processor.model.inputs import FileRole
from processor.model.locations import Location
from processor.model.options import Options
from processor.model.problems import Problem, Problems, Refusal, refusal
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
from processor.writers.atomic import write_atomically
from processor.writers.report_tables import display_tables, problems_table

_PUBLIC = (
    ListTable,
    ChangesTable,
    FirstRatingsTable,
    PendingTable,
    GamesTable,
    EventsTable,
    ProblemsTable,
)


def choose_workbook_path(report: MonthReport) -> tuple[Path, list[Problem]]:
    """A report of that name that was made from quite other events may be the published one, and is kept."""
    path, problems = Path(report_name(report.period)), Problems()
    earlier = _report_at(path)
    record = read_recorded_inputs(earlier).items() if earlier else []
    theirs = {
        mark
        for name, (role, checksum) in record
        if role is FileRole.EVENTS
        for mark in (name, checksum)
    }
    if theirs and theirs.isdisjoint(
        mark for file in report.files for mark in (file.name, file.checksum)
    ):
        write_atomically(kept := unused_path(Path(), path.name), path.read_bytes())
        problems.warn("report-replaced", Location(path.name), kept=kept.name)
    return path, problems.items


def _report_at(path: Path | None) -> StoredReport | None:
    with suppress(Refusal):
        return open_report(path, Options()) if path and path.is_file() else None
    return None


def refuse_overwriting_report(path: Path | None) -> None:
    """Refuses to put any other kind of file in a report's place."""
    if _report_at(path):
        raise refusal("output-is-report", Location(str(path)))


def write_report(
    report: MonthReport,
    say: Language,
    *,
    workbook: Path | None = None,
    folder: Path | None = None,
    fide_list: Path | None = None,
) -> None:
    if fide_list not in (workbook, None):
        refuse_overwriting_report(fide_list)
    save_report(report, OutputPaths(workbook, folder, fide_list), say)


def write_problems(problems: Iterable[Problem], folder: Path, say: Language) -> Path:
    return save_problems(problems, folder, say)


def public_tables(report: MonthReport, say: Language) -> dict[str, pd.DataFrame]:
    return {
        table.file_stem: table.frame.copy()
        for table in display_tables(report, say)
        if isinstance(table, _PUBLIC)
    }


def problems_frame(problems: Iterable[Problem], say: Language) -> pd.DataFrame:
    return problems_table(problems, say).frame
