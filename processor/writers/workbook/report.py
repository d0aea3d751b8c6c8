"""The report workbook: reading sheets first, then the carry-over, and last its key."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from processor.model.arrays import Array, group_rows, object_array
from processor.model.report.fields import ReportTable
from processor.model.report.key import KeyEntry
from processor.model.report.month import MonthReport
from processor.model.report.tables import ChangesTable, GamesTable, ListTable, TopTable
from processor.text.k_reasons import format_k_reason
from processor.text.language import Language
from processor.writers.report_tables import detail_tables, translate_top_table
from processor.writers.workbook.key_sheet import add_key_sheet
from processor.writers.workbook.summary_sheet import write_summary_sheet
from processor.writers.workbook.xlsx import DARK_BLUE, WorkbookWriter

_GREY = "A6A6A6"
_REASONS = (ChangesTable.k_reason, ChangesTable.new_k_reason)


def _with_reasons(changes: ChangesTable, report: MonthReport, say: Language) -> ChangesTable:
    """The reasons for K quote the rules' numbers, which may differ by type."""

    def worded(reasons: Array) -> Array:
        group, first = group_rows(changes.type, reasons)
        different = zip(changes.type[first], reasons[first], strict=True)
        found: Array = object_array(
            format_k_reason(reason, report.rule_summaries[kind].k_ladder, say)
            for kind, reason in different
        )[group]
        return found

    return replace(
        changes, k_reason=worded(changes.k_reason), new_k_reason=worded(changes.new_k_reason)
    )


def _reason_entries(changes: ChangesTable, worded: ChangesTable) -> set[KeyEntry]:
    """Returns each reason for K that the sheet shows, with its code."""
    entries = set()
    for column in _REASONS:
        _, first = group_rows(changes.type, changes[column])
        pairs = zip(changes[column][first], worded[column][first], strict=True)
        entries |= {(f"{column.language_section}.{code}", words) for code, words in pairs if code}
    return entries


def write_workbook(
    report: MonthReport, carried: Sequence[ReportTable], say: Language, path: Path
) -> None:
    book = WorkbookWriter(say, say("summary.title", period=report.period))
    tables: dict[str, ReportTable] = {}  # by the code of their sheet
    changes = _with_reasons(report.tables.changes, report, say)
    lists: tuple[ListTable | TopTable, ...] = (
        report.tables.new_list,
        translate_top_table(report.tables.top, say),
    )
    for whole_list in lists:
        for kind in report.summary.types:
            key, rows = f"{whole_list.file_stem}_{kind}", whole_list.rows(whole_list.type == kind)
            book.add_table(say(f"sheet.{key}"), rows, tab_colour=DARK_BLUE)
            tables[key] = rows
    for table in detail_tables(report, say):
        name = say(f"sheet.{table.file_stem}")
        tables[table.file_stem] = table
        if isinstance(table, ChangesTable):
            book.add_table(name, changes, translated_columns=_REASONS)
        elif isinstance(table, GamesTable):
            # On paper, the columns that trace a game to its file would make the rest too small to read.
            book.add_table(name, table, last_printed_column=GamesTable.note)
        else:
            book.add_table(name, table)
    contents = {key: len(table) for key, table in tables.items()}
    for table in carried:
        book.add_table(say(f"sheet.{table.file_stem}"), table, tab_colour=_GREY)
        tables[table.file_stem] = table
    write_summary_sheet(book, report, contents)
    add_key_sheet(book, tables, _reason_entries(report.tables.changes, changes))
    book.save(path)
