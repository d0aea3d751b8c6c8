"""Writes what `compare` found as a workbook."""

from pathlib import Path

from processor.model.report.fields import ColumnKind, ReportColumn, ReportTable
from processor.model.report.tables import DifferencesTable
from processor.text.language import Language
from processor.writers.workbook.xlsx import WorkbookWriter


class _ComparedTable(ReportTable):
    """Says which file is list A, and which is list B."""

    file_stem = "compared"
    list: ReportColumn = ReportColumn(ColumnKind.WORD)
    file: ReportColumn = ReportColumn(ColumnKind.TEXT)


def write_differences(
    differences: DifferencesTable, file_names: tuple[str, str], say: Language, path: Path
) -> None:
    book = WorkbookWriter(say, say("sheet.differences"))
    compared_files = _ComparedTable(list=["A", "B"], file=file_names)
    for table in (differences, compared_files):
        book.add_table(say(f"sheet.{table.file_stem}"), table)
    book.save(path)
