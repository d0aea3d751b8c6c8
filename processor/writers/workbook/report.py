"""Writes the report workbook: first the sheets to read, then the carry-over, and last its key."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from processor.model.arrays import Array, group_rows, object_array
from processor.model.report.fields import ReportTable
from processor.model.report.key import KeyEntry
from processor.model.report.month import MonthReport
from processor.model.report.tables import ChangesTable, GamesTable, ListTable, TopTable
from processor.text.figures import translate_phrases
from processor.text.k_reasons import format_k_reason
from processor.text.language import Language
from processor.writers.report_tables import detail_tables
from processor.writers.workbook.key_sheet import add_key_sheet
from processor.writers.workbook.summary_sheet import write_summary_sheet
from processor.writers.workbook.xlsx import DARK_BLUE, WorkbookWriter, rule_off_groups

_CARRY_OVER_TAB_COLOUR = "A6A6A6"  # This is grey.
_K_REASON_COLUMNS = (ChangesTable.k_reason, ChangesTable.new_k_reason)


def write_workbook(
    report: MonthReport, carry_over: Sequence[ReportTable], say: Language, path: Path
) -> None:
    book = WorkbookWriter(say, say("summary.title", period=report.period))
    translated_changes = _translate_k_reasons(report, say)
    tables_by_sheet_code = _add_list_sheets(book, report)
    for table in detail_tables(report, say):
        sheet_name = say(f"sheet.{table.file_stem}")
        if isinstance(table, ChangesTable):
            book.add_table(sheet_name, translated_changes, translated_columns=_K_REASON_COLUMNS)
        elif isinstance(table, GamesTable):
            # On paper, the columns that trace a game to its file would make the rest too small.
            book.add_table(sheet_name, table, last_printed_column=GamesTable.note)
        else:
            book.add_table(sheet_name, table)
        tables_by_sheet_code[table.file_stem] = table

    row_counts = {code: len(table) for code, table in tables_by_sheet_code.items()}
    for table in carry_over:
        book.add_table(say(f"sheet.{table.file_stem}"), table, tab_colour=_CARRY_OVER_TAB_COLOUR)
        tables_by_sheet_code[table.file_stem] = table
    write_summary_sheet(book, report, row_counts)
    k_reasons = _k_reason_entries(report.tables.changes, translated_changes)
    add_key_sheet(book, tables_by_sheet_code, k_reasons)
    book.save(path)


def _add_list_sheets(book: WorkbookWriter, report: MonthReport) -> dict[str, ReportTable]:
    """Adds each type's full list and top lists. Returns the tables by the codes of their sheets."""
    lists: tuple[ListTable | TopTable, ...] = (
        report.tables.new_list,
        translate_phrases(report.tables.top, book.say),
    )
    tables_by_sheet_code: dict[str, ReportTable] = {}
    for whole_list in lists:
        for rating_type in report.summary.types:
            sheet_code = f"{whole_list.file_stem}_{rating_type}"
            table = whole_list.rows(whole_list.type == rating_type)
            sheet = book.add_table(book.say(f"sheet.{sheet_code}"), table, tab_colour=DARK_BLUE)
            if isinstance(table, TopTable):
                rule_off_groups(sheet, len(table))
            tables_by_sheet_code[sheet_code] = table
    return tables_by_sheet_code


def _translate_k_reasons(report: MonthReport, say: Language) -> ChangesTable:
    """Returns the changes with their reasons for K in words.

    A reason quotes the numbers of the rules, which may differ by rating type.
    """
    changes = report.tables.changes

    def translate(reasons: Array) -> Array:
        group_by_row, first_rows = group_rows(changes.type, reasons)
        distinct_reasons = zip(changes.type[first_rows], reasons[first_rows], strict=True)
        words_by_group = object_array(
            format_k_reason(reason, report.rule_summaries[rating_type].k_ladder, say)
            for rating_type, reason in distinct_reasons
        )
        words_by_row: Array = words_by_group[group_by_row]
        return words_by_row

    return replace(
        changes, k_reason=translate(changes.k_reason), new_k_reason=translate(changes.new_k_reason)
    )


def _k_reason_entries(changes: ChangesTable, translated_changes: ChangesTable) -> set[KeyEntry]:
    """Returns each reason for K that the sheet shows, with its code."""
    entries = set()
    for column in _K_REASON_COLUMNS:
        _, first_rows = group_rows(changes.type, changes[column])
        for row in first_rows:
            if code := changes[column][row]:
                entries.add((f"{column.language_section}.{code}", translated_changes[column][row]))
    return entries
