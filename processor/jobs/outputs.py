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

_API_TABLES = (
    ListTable,
    ChangesTable,
    FirstRatingsTable,
    PendingTable,
    GamesTable,
    EventsTable,
    ProblemsTable,
)


def choose_workbook_path(report: MonthReport) -> tuple[Path, list[Problem]]:
    """Returns the workbook's default path, with a warning if a report there had to be copied.

    A report of that name that was made from quite other events may be the published one, so a copy
    of it is kept.
    """
    path = Path(report_name(report.period))
    problems = Problems()
    existing_report = _open_if_report(path)
    if existing_report and _is_from_other_events(existing_report, report):
        backup_path = unused_path(Path(), path.name)
        write_atomically(backup_path, path.read_bytes())
        problems.warn("report-replaced", Location(path.name), kept=backup_path.name)
    return path, problems.items


def _is_from_other_events(existing_report: StoredReport, new_report: MonthReport) -> bool:
    """Says whether it has event files, and the new report has none of their names or checksums."""
    names_and_checksums: set[str] = set()
    for name, (role, checksum) in read_recorded_inputs(existing_report).items():
        if role is FileRole.EVENTS:
            names_and_checksums.update((name, checksum))
    shares_a_file = any(
        file.name in names_and_checksums or file.checksum in names_and_checksums
        for file in new_report.files
    )
    return bool(names_and_checksums) and not shares_a_file


def _open_if_report(path: Path | None) -> StoredReport | None:
    if path and path.is_file():
        with suppress(Refusal):
            return open_report(path, Options())
    return None


def refuse_overwriting_report(path: Path | None) -> None:
    """Refuses to put any other kind of file in a report's place."""
    if _open_if_report(path):
        raise refusal("output-is-report", Location(str(path)))


def write_report(
    report: MonthReport,
    say: Language,
    *,
    workbook: Path | None = None,
    folder: Path | None = None,
    fide_list: Path | None = None,
) -> None:
    """Writes the report as any of a workbook, a folder of CSV files, and FIDE's text list."""
    if fide_list and fide_list != workbook:
        refuse_overwriting_report(fide_list)
    save_report(report, OutputPaths(workbook, folder, fide_list), say)


def write_problems(problems: Iterable[Problem], folder: Path, say: Language) -> Path:
    """Writes the problems to a CSV file in the folder, and returns its path."""
    return save_problems(problems, folder, say)


def public_tables(report: MonthReport, say: Language) -> dict[str, pd.DataFrame]:
    """Returns copies of the tables that the Python API offers, by name."""
    return {
        table.file_stem: table.frame.copy()
        for table in display_tables(report, say)
        if isinstance(table, _API_TABLES)
    }


def problems_frame(problems: Iterable[Problem], say: Language) -> pd.DataFrame:
    return problems_table(problems, say).frame
