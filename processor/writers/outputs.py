"""Writes a period's outputs, all or none, and never over an input."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from processor.loaders.sources import CARRY_ABOUT_FILE
from processor.months import month_text
from processor.problems import Where, refusal
from processor.results import Results
from processor.writers.atomic import Output
from processor.writers.csv_folder import is_ours, write_table, write_tables
from processor.writers.fide_text import write_fide_list


def report_name(period: int) -> str:
    return f"ratings-{month_text(period)}.xlsx"


def protect(inputs: Iterable[Path | None], *targets: Path | None) -> None:
    existing = [path for path in inputs if path and path.exists()]
    for target in [target for target in targets if target and target.exists()]:
        for path in existing:
            if target.samefile(path) or (path.is_dir() and target.parent.samefile(path) and target.suffix == ".csv"):
                raise refusal("output-is-input", Where(str(target)))


def problems_beside(folder: Path) -> Path:
    whole = folder.resolve()
    return whole.with_name(f"{whole.name}-problems.csv")


def write_outputs(
    results: Results, workbook: Path | None = None, folder: Path | None = None, fide_list: Path | None = None
) -> None:
    tables = [folder / f"{name}.csv" for name in results.tables] if folder else []
    protect((file.path for file in results.files), workbook, folder, fide_list, *tables)
    with Output() as output:
        if workbook:
            from processor.writers.workbook import write_workbook  # openpyxl is slow to import

            write_workbook(results, output.file(workbook))
        if fide_list:
            write_fide_list(results.tables["list"], output.file(fide_list))
        if folder:
            with output.folder(folder, is_ours, CARRY_ABOUT_FILE) as staging:
                write_tables(results.tables, staging)
    if folder and (stale := problems_beside(folder)).is_file() and is_ours(stale, "problems"):
        stale.unlink()


def write_problems(problems: pd.DataFrame, folder: Path) -> Path:
    """Earlier results in the folder stay as they are; the problems then go beside it."""
    others = folder.is_dir() and any(path.name != "problems.csv" or not is_ours(path) for path in folder.glob("*.csv"))
    target = problems_beside(folder) if others else folder / "problems.csv"
    if target.exists() and not is_ours(target, "problems"):
        raise refusal("would-overwrite", Where(str(target)))
    with Output() as output:
        write_table("problems", problems, output.file(target))
    return target
