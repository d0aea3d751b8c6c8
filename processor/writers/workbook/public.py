"""Writes the workbook that goes out to the public, and the notice of a correction."""

import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from openpyxl.drawing.image import Image
from openpyxl.worksheet.worksheet import Worksheet

from processor.model.arrays import map_distinct
from processor.model.codes import RATING_TYPES
from processor.model.months import Month
from processor.model.report.fields import ReportColumn, ReportTable
from processor.model.report.public import (
    CensoredMonth,
    CorrectionsTable,
    Letterhead,
    PublicList,
    PublicTop,
)
from processor.model.report.tables import ChangesTable, EventsTable, FirstRatingsTable
from processor.text.language import Language
from processor.writers.workbook.xlsx import (
    COUNT_FORMAT,
    DARK_BLUE,
    DARK_GREY,
    WorkbookWriter,
    link_to_sheet,
    make_font,
    rule_off_groups,
    set_up_page,
    write_cell,
    write_header_cell,
)

# A logo is fitted into a box of so many pixels.
_LOGO_WIDTH = 480
_LOGO_HEIGHT = 90
_LOGO_ROW_POINTS = _LOGO_HEIGHT * 0.8
# The logo is in the cover's first row.
_NAME_ROW = 2
_TITLE_ROW = 3
_SUBTITLE_ROW = 4

_LIST_COLUMNS = (
    PublicList.rank,
    PublicList.id,
    PublicList.name,
    PublicList.title,
    PublicList.federation,
    PublicList.sex,
    PublicList.birth_year,
    PublicList.age_group,
    PublicList.club,
    PublicList.region,
    PublicList.rating,
    PublicList.change,
    PublicList.games,
    PublicList.k,
    PublicList.inactive,
)
_TOP_COLUMNS = (
    PublicTop.category,
    PublicTop.rank,
    PublicTop.name,
    PublicTop.title,
    PublicTop.club,
    PublicTop.rating,
    PublicTop.change,
    PublicTop.games,
)
_CHANGE_COLUMNS = (
    ChangesTable.type,
    ChangesTable.id,
    ChangesTable.name,
    ChangesTable.old_rating,
    ChangesTable.games,
    ChangesTable.score,
    ChangesTable.k,
    ChangesTable.change,
    ChangesTable.new_rating,
)
_FIRST_RATING_COLUMNS = (
    FirstRatingsTable.type,
    FirstRatingsTable.id,
    FirstRatingsTable.name,
    FirstRatingsTable.games,
    FirstRatingsTable.score,
    FirstRatingsTable.rating,
)
_EVENT_COLUMNS = (
    EventsTable.event,
    EventsTable.type,
    EventsTable.start,
    EventsTable.end,
    EventsTable.players,
    EventsTable.games,
    EventsTable.counted,
)
_CORRECTION_COLUMNS = (
    CorrectionsTable.period,
    CorrectionsTable.type,
    CorrectionsTable.id,
    CorrectionsTable.name,
    CorrectionsTable.before,
    CorrectionsTable.after,
    CorrectionsTable.difference,
    CorrectionsTable.through,
)


class _PublicSheet(NamedTuple):
    code: str
    table: ReportTable
    columns: Sequence[ReportColumn]


def write_public_workbook(
    public: CensoredMonth, letterhead: Letterhead, say: Language, path: Path
) -> None:
    period = public.month.period
    title = say("public.title", month=say.format_month(period))
    book = _start_workbook(letterhead, title, say)
    row_counts = {}
    for code, table, columns in _public_sheets(public, say):
        if len(table):
            sheet_name = say(f"sheet.{code}")
            sheet = book.add_table(sheet_name, table, only_columns=_filled_columns(table, columns))
            if isinstance(table, PublicTop):
                rule_off_groups(sheet, len(table))
            row_counts[sheet_name] = len(table)
    _add_cover(
        book,
        letterhead,
        title=title,
        subtitle=say("summary.in_force", day=period.first_day),
        warning=say("public.revised") if public.is_revised else "",
        row_counts=row_counts,
    )
    book.save(path)


def write_correction_notice(
    corrections: CorrectionsTable, letterhead: Letterhead, say: Language, path: Path
) -> None:
    title = say("public.notice")
    book = _start_workbook(letterhead, title, say)
    months = [Month.parse(period) for period in sorted(set(corrections.period))]
    sheet_name = say("public.corrections")
    columns = _filled_columns(corrections, _CORRECTION_COLUMNS)
    book.add_table(sheet_name, corrections, only_columns=columns)
    _add_cover(
        book,
        letterhead,
        title=title,
        subtitle=say("public.notice_lists", months=months),
        row_counts={sheet_name: len(corrections)},
    )
    book.save(path)


def _start_workbook(letterhead: Letterhead, title: str, say: Language) -> WorkbookWriter:
    return WorkbookWriter(say, f"{letterhead.name} · {title}" if letterhead.name else title)


def _public_sheets(public: CensoredMonth, say: Language) -> Iterator[_PublicSheet]:
    month = public.month
    rating_list = month.rating_list
    list_columns = list(_LIST_COLUMNS)
    if not np.isnan(rating_list.birth_year).all():
        # A year of birth says all that an age group would.
        list_columns.remove(PublicList.age_group)
    for rating_type in RATING_TYPES:
        players = rating_list.rows(rating_list.type == rating_type)
        yield _PublicSheet(f"list_{rating_type}", players, list_columns)
    top = replace(public.top, category=map_distinct(public.top.category, say.format_value))
    for rating_type in RATING_TYPES:
        yield _PublicSheet(f"top_{rating_type}", top.rows(top.type == rating_type), _TOP_COLUMNS)
    yield _PublicSheet("changes", _with_actual_changes(month.tables.changes), _CHANGE_COLUMNS)
    yield _PublicSheet("first_ratings", month.tables.first_ratings, _FIRST_RATING_COLUMNS)
    yield _PublicSheet("events", month.events, _EVENT_COLUMNS)


def _with_actual_changes(changes: ChangesTable) -> ChangesTable:
    """Shows how far each rating moved. One held at the floor fell by less than its games say."""
    is_dropped = np.isnan(changes.new_rating)
    actual_changes = np.where(is_dropped, changes.change, changes.new_rating - changes.old_rating)
    return replace(changes, change=actual_changes)


def _filled_columns(table: ReportTable, columns: Sequence[ReportColumn]) -> list[ReportColumn]:
    """Returns the columns that hold anything but blanks and zeros."""
    filled_columns = []
    for column in columns:
        values = np.nan_to_num(table[column]) if column.is_numeric else table[column]
        if values.astype(bool).any():
            filled_columns.append(column)
    return filled_columns


def _add_cover(
    book: WorkbookWriter,
    letterhead: Letterhead,
    *,
    title: str,
    subtitle: str,
    warning: str = "",
    row_counts: dict[str, int],
) -> None:
    """Adds the first sheet. `row_counts` has the other sheets, by name, for its contents."""
    sheet = book.add_sheet(book.say("public.cover"), index=0)
    sheet.sheet_view.showGridLines = False
    sheet.column_dimensions["A"].width = 70
    sheet.column_dimensions["B"].width = 12
    set_up_page(sheet, landscape=False, title="")
    if letterhead.logo:
        _add_logo(sheet, letterhead.logo)
    write_cell(sheet, _NAME_ROW, 1, letterhead.name, font=make_font(size=16, color=DARK_GREY))
    write_cell(sheet, _TITLE_ROW, 1, title, font=make_font(size=24, bold=True, color=DARK_BLUE))
    sheet.row_dimensions[_NAME_ROW].height = 24
    sheet.row_dimensions[_TITLE_ROW].height = 36
    write_cell(sheet, _SUBTITLE_ROW, 1, subtitle, font=make_font(bold=False))
    last_row = _SUBTITLE_ROW
    if warning:
        last_row += 1
        write_cell(sheet, last_row, 1, warning, font=make_font(bold=True))
    _write_contents(sheet, last_row + 2, row_counts, book.say)


def _add_logo(sheet: Worksheet, png: bytes) -> None:
    logo = Image(io.BytesIO(png))
    scale = min(_LOGO_WIDTH / logo.width, _LOGO_HEIGHT / logo.height)
    logo.width = math.ceil(logo.width * scale)
    logo.height = math.ceil(logo.height * scale)
    sheet.add_image(logo, "A1")
    sheet.row_dimensions[1].height = _LOGO_ROW_POINTS


def _write_contents(
    sheet: Worksheet, header_row: int, row_counts: dict[str, int], say: Language
) -> None:
    write_header_cell(sheet, header_row, 1, say("summary.sheets"))
    write_header_cell(sheet, header_row, 2, say("summary.rows"), align="right")
    for row, (sheet_name, row_count) in enumerate(row_counts.items(), header_row + 1):
        link_to_sheet(write_cell(sheet, row, 1, sheet_name), sheet_name)
        write_cell(sheet, row, 2, row_count, number_format=COUNT_FORMAT)
