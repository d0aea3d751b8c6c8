"""The workbook that goes out, and the notice of a correction."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from openpyxl.drawing.image import Image
from openpyxl.worksheet.hyperlink import Hyperlink

from processor.model.arrays import map_distinct
from processor.model.codes import RATING_TYPES
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.problems import refusal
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
    DARK_BLUE,
    WorkbookWriter,
    make_font,
    set_up_page,
    write_cell,
    write_header_cell,
)

_LOGO_HEIGHT = 90  # pixels
_LIST = (
    *(
        PublicList.rank,
        PublicList.id,
        PublicList.name,
        PublicList.title,
        PublicList.federation,
        PublicList.sex,
    ),
    *(PublicList.birth_year, PublicList.age_group, PublicList.club, PublicList.region),
    *(PublicList.rating, PublicList.change, PublicList.games, PublicList.k, PublicList.inactive),
)
_TOP = (
    PublicTop.category,
    PublicTop.rank,
    PublicTop.name,
    PublicTop.title,
    PublicTop.club,
    PublicTop.rating,
    PublicTop.change,
    PublicTop.games,
)
_CHANGES = (
    *(
        ChangesTable.type,
        ChangesTable.id,
        ChangesTable.name,
        ChangesTable.old_rating,
        ChangesTable.games,
    ),
    *(ChangesTable.score, ChangesTable.k, ChangesTable.change, ChangesTable.new_rating),
)
_FIRSTS = (
    FirstRatingsTable.type,
    FirstRatingsTable.id,
    FirstRatingsTable.name,
    FirstRatingsTable.games,
    FirstRatingsTable.score,
    FirstRatingsTable.rating,
)
_EVENTS = (
    EventsTable.event,
    EventsTable.type,
    EventsTable.start,
    EventsTable.end,
    EventsTable.players,
    EventsTable.games,
    EventsTable.counted,
)


def _filled_columns(table: ReportTable, columns: Sequence[ReportColumn]) -> list[ReportColumn]:
    return [
        own
        for own in columns
        if (np.nan_to_num(table[own]) if own.is_numeric else table[own]).astype(bool).any()
    ]


def _cover(
    book: WorkbookWriter, head: Letterhead, lines: Sequence[str], contents: dict[str, int]
) -> None:
    say, sheet = book.say, book.add_sheet(book.say("public.cover"), 0)
    sheet.sheet_view.showGridLines = False
    sheet.column_dimensions["A"].width, sheet.column_dimensions["B"].width = 70, 12
    set_up_page(sheet, False, "")
    if head.logo:
        try:
            logo = Image(head.logo)
        except (OSError, ValueError):
            raise refusal("not-a-picture", Location(head.logo.name)) from None
        logo.width, logo.height = round(logo.width * _LOGO_HEIGHT / logo.height), _LOGO_HEIGHT
        sheet.add_image(logo, "A1")
        sheet.row_dimensions[1].height = _LOGO_HEIGHT * 0.8
    write_cell(sheet, 2, 1, head.name, font=make_font(size=16, color="595959"))
    write_cell(sheet, 3, 1, lines[0], font=make_font(size=24, bold=True, color=DARK_BLUE))
    sheet.row_dimensions[2].height, sheet.row_dimensions[3].height = 24, 36
    for row, line in enumerate(lines[1:], 4):
        write_cell(sheet, row, 1, line, font=make_font(bold=row > 4))
    top = len(lines) + 4
    write_header_cell(sheet, top, 1, say("summary.sheets"))
    write_header_cell(sheet, top, 2, say("summary.rows"), "right")
    for row, (name, count) in enumerate(contents.items(), top + 1):
        cell = write_cell(sheet, row, 1, name, font=make_font(color="0563C1", underline="single"))
        cell.hyperlink = Hyperlink(ref=cell.coordinate, location=f"'{name}'!A1")
        write_cell(sheet, row, 2, count, number_format="#,##0")


def _book(head: Letterhead, title: str, say: Language) -> WorkbookWriter:
    return WorkbookWriter(say, f"{head.name} · {title}" if head.name else title)


def _as_listed(changes: ChangesTable) -> ChangesTable:
    """A rating that is held at the floor has fallen by less than its games would have it."""
    fallen = np.where(
        np.isnan(changes.new_rating), changes.change, changes.new_rating - changes.old_rating
    )
    return replace(changes, change=fallen)


def write_public_workbook(
    public: CensoredMonth, head: Letterhead, say: Language, path: Path
) -> None:
    month, top = (
        public.month,
        replace(public.top, category=map_distinct(public.top.category, say.format_value)),
    )
    title = say("public.title", month=say.format_month(month.period))
    book, contents = _book(head, title, say), {}
    # A year of birth says all that an age group would.
    of_list = [
        own
        for own in _LIST
        if own is not PublicList.age_group or np.isnan(month.rating_list.birth_year).all()
    ]
    sheets: list[tuple[str, ReportTable, Sequence[ReportColumn]]] = [
        *(
            (f"list_{kind}", month.rating_list.rows(month.rating_list.type == kind), of_list)
            for kind in RATING_TYPES
        ),
        *((f"top_{kind}", top.rows(top.type == kind), _TOP) for kind in RATING_TYPES),
        ("changes", _as_listed(month.tables.changes), _CHANGES),
        ("first_ratings", month.tables.first_ratings, _FIRSTS),
        ("events", month.events, _EVENTS),
    ]
    for key, table, columns in [own for own in sheets if len(own[1])]:
        book.add_table(say(f"sheet.{key}"), table, only_columns=_filled_columns(table, columns))
        contents[say(f"sheet.{key}")] = len(table)
    lines = [title, say("summary.in_force", day=month.period.first_day)]
    _cover(book, head, [*lines, say("public.revised")] if public.is_revised else lines, contents)
    book.save(path)


def write_correction_notice(
    table: CorrectionsTable, head: Letterhead, say: Language, path: Path
) -> None:
    book, months = (
        _book(head, say("public.notice"), say),
        [Month.parse(own) for own in sorted(set(table.period))],
    )
    own = CorrectionsTable
    columns = (
        own.period,
        own.type,
        own.id,
        own.name,
        own.before,
        own.after,
        own.difference,
        own.through,
    )
    book.add_table(say("public.corrections"), table, only_columns=_filled_columns(table, columns))
    _cover(
        book,
        head,
        [say("public.notice"), say("public.notice_lists", months=months)],
        {say("public.corrections"): len(table)},
    )
    book.save(path)
