"""Turns any web page into one sheet.

Each program whose pages we know has a module, with the names that `_Site` lists.
"""

from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Protocol
from urllib.parse import unquote

from processor.loaders.collector import SavedPage
from processor.loaders.containers.document import Document
from processor.loaders.containers.grid import Sheet
from processor.loaders.context import ReaderContext
from processor.loaders.events import us_chess
from processor.loaders.lessons.applying import is_wanted_from_page
from processor.loaders.pages import chess_results, orion, sevilla, vega
from processor.loaders.pages.decoding import UNREADABLE_LETTER, read_html
from processor.loaders.pages.markup import PageLine, PageMarkup, PageTable
from processor.loaders.tables.details import (
    field_for_label,
    is_boilerplate,
    is_date_line,
    read_event_details,
)
from processor.loaders.tables.section import Section
from processor.model.inputs import SourceFormat, WrittenEvent
from processor.model.locations import Location, RowAddresses
from processor.model.report.trf_extras import TrfExtras
from processor.text.vocabulary import Vocabulary


class _Site(Protocol):
    PROGRAM: str

    def recognises(self, markup: PageMarkup) -> bool: ...
    def event_name(self, markup: PageMarkup) -> str: ...
    def event_references(self, markup: PageMarkup) -> frozenset[str]: ...
    def extract_rows(self, markup: PageMarkup, vocabulary: Vocabulary) -> list[list[str]]: ...


_SITES: tuple[_Site, ...] = (chess_results, sevilla, orion, vega)
# A row with fewer cells may be just a label and its value.
_LEAST_TABLE_WIDTH = 3


@dataclass(frozen=True)
class PageSheet:
    sheet: Sheet
    saved_page: SavedPage


def page_to_sheet(document: Document, context: ReaderContext) -> PageSheet:
    markup = PageMarkup(read_html(document.source, context), document.location, context.vocabulary)
    image_urls = (unquote(image.attributes.get("src") or "") for image in markup.tree.css("img"))
    image_names = frozenset(PurePosixPath(url).name for url in image_urls)
    site = next((site for site in _SITES if site.recognises(markup)), None)
    if site:
        name = site.event_name(markup)
        rows = site.extract_rows(markup, context.vocabulary)
    else:
        rows = _extract_rows_of_any_page(markup, document.location, context)
        name = next((row[0] for row in rows if len(row) == 1), "")
    sheet = Sheet(document.source, "", list(rows), SourceFormat.PAGE, RowAddresses())
    _warn_of_unreadable_letters(sheet, context)
    extras = TrfExtras(is_team_event=site is orion)
    page = SavedPage(
        name=name,
        references=site.event_references(markup) if site else frozenset(),
        program=site.PROGRAM if site else "",
        image_names=image_names,
        has_tables=bool(markup.tables),
        event=replace(_read_stated_event(sheet, context), extras=extras),
    )
    return PageSheet(sheet, page)


def _read_stated_event(sheet: Sheet, context: ReaderContext) -> WrittenEvent:
    """Returns the event that the lines above the first table describe."""
    lines = takewhile(lambda cells: len(cells) < _LEAST_TABLE_WIDTH, sheet.rows)
    details = read_event_details(sheet, range(len(list(lines))), range(0), context)
    return Section(sheet, 0, [], range(0), details).build_event(context.vocabulary)


def _warn_of_unreadable_letters(sheet: Sheet, context: ReaderContext) -> None:
    """A stray byte matters only where it falls in a word that is read."""
    for row, cells in enumerate(sheet.rows):
        for column, cell in enumerate(cells):
            if UNREADABLE_LETTER in cell and any(map(str.isalpha, cell)):
                location = sheet.location_at(row, column)
                context.problems.warn("unreadable-letter", location, value=cell)


def _extract_rows_of_any_page(
    markup: PageMarkup, location: Location, context: ReaderContext
) -> list[list[str]]:
    """Returns the tables with headers that we know, and the headings and details around them.

    Menus and the like are left out.
    """
    vocabulary = context.vocabulary
    rows: list[list[str]] = []
    previous_width = 0
    for block in markup.blocks:
        if isinstance(block, PageTable):
            table_rows = block.text_rows()
            # A header and its rows may stand in two tables.
            continues_previous = {len(row) for row in table_rows} == {previous_width}
            has_header = any(_is_header(row, vocabulary) for row in table_rows)
            if continues_previous or has_header or is_wanted_from_page(table_rows, context):
                rows += table_rows
                width = len(table_rows[-1])
                previous_width = width if width >= _LEAST_TABLE_WIDTH else 0
            else:
                rows += [row for row in table_rows if _is_label_and_value(row, vocabulary)]
        elif block.tag == "pre":
            if us_chess.is_crosstable(block.text):
                rows += us_chess.extract_rows(block.text, location)
        elif _may_describe_event(block, vocabulary):
            rows.append([block.text])
    if markup.title and not _has_event_name(rows, vocabulary):
        rows.insert(0, [markup.title])
    return rows


def _is_header(row: list[str], vocabulary: Vocabulary) -> bool:
    return len(row) >= _LEAST_TABLE_WIDTH and any(map(vocabulary.field_for_header, row))


def _is_label_and_value(row: list[str], vocabulary: Vocabulary) -> bool:
    return len(row) == 2 and bool(field_for_label(row[0], vocabulary))


def _is_detail_line(text: str, vocabulary: Vocabulary) -> bool:
    """Says whether the line is like `Time control: 90+30`."""
    label, colon, _ = text.partition(":")
    return bool(colon and field_for_label(label, vocabulary))


def _may_describe_event(line: PageLine, vocabulary: Vocabulary) -> bool:
    return (
        line.is_heading
        or _is_detail_line(line.text, vocabulary)
        or bool(vocabulary.parse_round_line(line.text))
        or is_date_line(line.text, vocabulary)
    )


def _has_event_name(rows: list[list[str]], vocabulary: Vocabulary) -> bool:
    """Says whether a line above the first table can serve as the event's name."""
    for row in rows:
        filled_cells = [cell for cell in row if cell]
        if _is_header(filled_cells, vocabulary):
            break
        if len(filled_cells) != 1:
            continue
        line = filled_cells[0]
        if _is_detail_line(line, vocabulary) or is_boilerplate(line, vocabulary):
            continue
        if not vocabulary.parse_round_line(line):
            return not is_date_line(line, vocabulary)
    return False
