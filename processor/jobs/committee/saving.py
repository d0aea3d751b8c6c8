"""Writes a report over several lists as a workbook, and as CSV files."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from processor.jobs.federation.federation import Federation
from processor.jobs.outputs import refuse_overwriting_report
from processor.model.committee.document import Document
from processor.model.locations import Location
from processor.model.problems import refusal
from processor.text.figures import translate_phrases
from processor.text.language import Language
from processor.writers.atomic import StagedOutput, refuse_duplicate_outputs
from processor.writers.csv_tables import write_table


def check_outputs(federation: Federation, workbook: Path | None, csv_folder: Path | None) -> None:
    """Refuses a place where the files would do harm. It is quick, and so comes before the work."""
    for target in filter(None, (workbook, csv_folder)):
        if target.resolve().is_relative_to(federation.folder.path.resolve()):
            raise refusal("output-in-federation", Location(str(target)))
    refuse_duplicate_outputs(workbook, csv_folder)
    refuse_overwriting_report(workbook)
    if workbook and workbook.is_file() and workbook.suffix.lower() != ".xlsx":
        raise refusal("would-overwrite", Location(str(workbook)))


def save_document(
    document: Document, say: Language, workbook: Path | None, csv_folder: Path | None = None
) -> None:
    """Writes all the files, or none."""
    with StagedOutput() as output:
        if workbook:
            # This is imported here because openpyxl is slow to import.
            from processor.writers.workbook.document import write_document

            write_document(document, say, output.stage_file(workbook))
        if csv_folder:
            for table in document.tables:
                path = output.stage_file(csv_folder / f"{table.file_stem}.csv")
                write_table(translate_phrases(table, say), path)


@contextmanager
def temporary_workbook(document: Document, say: Language) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "report.xlsx")
        save_document(document, say, path)
        yield path
