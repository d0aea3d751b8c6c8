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
from processor.model.report.tables import ProblemsTable
from processor.text.language import Language
from processor.writers import csv_tables
from processor.writers.atomic import (
    StagedOutput,
    refuse_duplicate_outputs,
    refuse_overwriting_inputs,
)
from processor.writers.fide_text import write_fide_list
from processor.writers.report_tables import display_tables, problems_table

_TELLING_COLUMNS = 14
# How many columns these had at first.
_FIRST_RELEASED: dict[type[ReportTable], int] = {
    ProblemsTable: 5,
    CarriedPlayers: 8,
    CarriedEvents: 10,
    CarriedDecisions: 11,
}
_OUR_TABLES: dict[str, type[ReportTable]] = {
    table.file_stem: table for table in (*VISIBLE_TABLES, *CARRY_OVER_TABLES)
}


@dataclass(frozen=True)
class OutputPaths:
    workbook: Path | None = None
    csv_folder: Path | None = None  # for CSV files
    fide_list: Path | None = None


def _is_ours(path: Path, table: type[ReportTable] | None = None) -> bool:
    """Whether a file is a table that we wrote, in this release or an earlier one, and so may be replaced."""
    table = table or _OUR_TABLES.get(path.stem)
    if path.suffix != ".csv" or not table or not path.is_file():
        return False
    columns = [column.name for column in table.report_columns()]
    with path.open("rb") as file:
        header = re.findall(r"\w+", file.readline(1000).decode("utf-8-sig", "replace"))
    fewest = _FIRST_RELEASED.get(table, min(len(columns), _TELLING_COLUMNS))
    return len(header) >= fewest and header == columns[: len(header)]


def _problems_beside(folder: Path) -> Path:
    """Inside, if the folder is a drive's root."""
    resolved = folder.resolve()
    return resolved.parent / f"{resolved.name or 'new'}-problems.csv"


def save_report(report: MonthReport, targets: OutputPaths, say: Language) -> None:
    folder, carried = targets.csv_folder, build_carry_over(report, say)
    tables = [folder / f"{name}.csv" for name in _OUR_TABLES] if folder else []
    refuse_overwriting_inputs(
        (file.path for file in report.files), targets.workbook, folder, targets.fide_list, *tables
    )
    refuse_duplicate_outputs(targets.workbook, folder, targets.fide_list, *tables)
    with StagedOutput() as output:
        if targets.workbook:
            from processor.writers.workbook.report import (
                write_workbook,  # openpyxl is slow to import
            )

            write_workbook(report, carried, say, output.stage_file(targets.workbook))
        if targets.fide_list:
            write_fide_list(report.tables.new_list, output.stage_file(targets.fide_list))
        if folder:
            with output.stage_folder(
                folder, _is_ours, marker_file=f"{CarriedAbout.file_stem}.csv"
            ) as staging:
                csv_tables.write_tables([*display_tables(report, say), *carried], staging)
    if folder and _is_ours(stale := _problems_beside(folder), ProblemsTable):
        stale.unlink()


def save_problems(problems: Iterable[Problem], folder: Path, say: Language) -> Path:
    """Earlier results in the folder stay as they are; the problems then go beside it."""
    inside = folder / f"{ProblemsTable.file_stem}.csv"
    others = folder.is_dir() and any(
        path != inside or not _is_ours(path) for path in folder.glob("*.csv")
    )
    target = _problems_beside(folder) if others else inside
    if target.exists() and not _is_ours(target, ProblemsTable):
        raise refusal("would-overwrite", Location(str(target)))
    with StagedOutput() as output:
        csv_tables.write_table(problems_table(problems, say), output.stage_file(target))
    return target
