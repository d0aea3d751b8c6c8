"""Writes a period's outputs, all or none, and never over an input."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from processor.archive.carry_out import build_carry_over
from processor.archive.carry_tables import (
    CARRY_OVER_TABLES,
    CarriedAbout,
    CarriedDecisions,
    CarriedEvents,
    CarriedPlayers,
)
from processor.model.locations import Location
from processor.model.problems import Problem, refusal
from processor.model.report.fields import ReportTable
from processor.model.report.month import VISIBLE_TABLES, MonthReport
from processor.model.report.tables import EventsTable, ProblemsTable
from processor.text.language import Language
from processor.writers import csv_tables
from processor.writers.atomic import (
    StagedOutput,
    refuse_duplicate_outputs,
    refuse_overwriting_inputs,
)
from processor.writers.fide_text import write_fide_list
from processor.writers.report_tables import display_tables, problems_table

_MAX_HEADER_BYTES = 1000
# A header that begins with this many of a table's columns is that table's, however wide it is.
_IDENTIFYING_COLUMN_COUNT = 14
# These tables have gained columns since their first release.
_ORIGINAL_COLUMN_COUNTS: dict[type[ReportTable], int] = {
    EventsTable: 11,
    ProblemsTable: 5,
    CarriedPlayers: 8,
    CarriedEvents: 10,
    CarriedDecisions: 11,
}
_TABLES_BY_FILE_STEM: dict[str, type[ReportTable]] = {
    table_class.file_stem: table_class for table_class in (*VISIBLE_TABLES, *CARRY_OVER_TABLES)
}


@dataclass(frozen=True)
class OutputPaths:
    """Where each form of a report is to go. A form without a path is not written."""

    workbook: Path | None = None
    csv_folder: Path | None = None
    fide_list: Path | None = None


def _is_our_table(path: Path, table_class: type[ReportTable] | None = None) -> bool:
    """Says whether a file is a table that some release of ours wrote, and so may be replaced.

    Without `table_class`, the file's name says which table to expect.
    """
    table_class = table_class or _TABLES_BY_FILE_STEM.get(path.stem)
    if path.suffix != ".csv" or not table_class or not path.is_file():
        return False
    column_names = [column.name for column in table_class.report_columns()]
    with path.open("rb") as file:
        first_line = file.readline(_MAX_HEADER_BYTES).decode("utf-8-sig", "replace")
    headers = re.findall(r"\w+", first_line)
    usual_minimum = min(len(column_names), _IDENTIFYING_COLUMN_COUNT)
    minimum_headers = _ORIGINAL_COLUMN_COUNTS.get(table_class, usual_minimum)
    return len(headers) >= minimum_headers and headers == column_names[: len(headers)]


def _problems_path_beside(folder: Path) -> Path:
    """Returns the path for problems beside a folder. For a drive's root, that is inside it."""
    full_path = folder.resolve()
    return full_path.parent / f"{full_path.name or 'new'}-problems.csv"


def _check_targets(report: MonthReport, targets: OutputPaths) -> None:
    """Refuses to write over an input, or to write two outputs to one path."""
    paths = [targets.workbook, targets.csv_folder, targets.fide_list]
    if targets.csv_folder:
        paths += [targets.csv_folder / f"{file_stem}.csv" for file_stem in _TABLES_BY_FILE_STEM]
    refuse_overwriting_inputs((file.path for file in report.files), *paths)
    refuse_duplicate_outputs(*paths)


def save_report(report: MonthReport, targets: OutputPaths, say: Language) -> None:
    carry_over = build_carry_over(report, say)
    _check_targets(report, targets)
    csv_folder = targets.csv_folder
    with StagedOutput() as output:
        if targets.workbook:
            # This imports openpyxl, which is slow.
            from processor.writers.workbook.report import write_workbook

            write_workbook(report, carry_over, say, output.stage_file(targets.workbook))
        if targets.fide_list:
            write_fide_list(report.tables.new_list, output.stage_file(targets.fide_list))
        if csv_folder:
            marker_file = f"{CarriedAbout.file_stem}.csv"
            with output.stage_folder(csv_folder, _is_our_table, marker_file=marker_file) as staging:
                csv_tables.write_tables([*display_tables(report, say), *carry_over], staging)
    if csv_folder:
        # The problems that an earlier run left beside the folder no longer apply.
        stale_problems = _problems_path_beside(csv_folder)
        if _is_our_table(stale_problems, ProblemsTable):
            stale_problems.unlink()


def save_problems(problems: Iterable[Problem], folder: Path, say: Language) -> Path:
    """Writes the problems into the folder, and returns the file's path.

    Earlier results in the folder stay as they are, and the problems then go beside it.
    """
    path_inside = folder / f"{ProblemsTable.file_stem}.csv"
    has_other_files = folder.is_dir() and any(
        path != path_inside or not _is_our_table(path) for path in folder.glob("*.csv")
    )
    target = _problems_path_beside(folder) if has_other_files else path_inside
    if target.exists() and not _is_our_table(target, ProblemsTable):
        raise refusal("would-overwrite", Location(str(target)))
    with StagedOutput() as output:
        csv_tables.write_table(problems_table(problems, say), output.stage_file(target))
    return target
