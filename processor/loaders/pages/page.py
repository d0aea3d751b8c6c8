"""Any page as one sheet. Pages of programs that we know have a module each, with the names that `_Site` lists."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Protocol
from urllib.parse import unquote

from processor.loaders.collector import SavedPage
from processor.loaders.containers.document import Document
from processor.loaders.containers.grid import Sheet
from processor.loaders.context import ReaderContext
from processor.loaders.events import us_chess
from processor.loaders.pages import chess_results, vega
from processor.loaders.pages.decoding import UNREADABLE_LETTER, read_html
from processor.loaders.pages.markup import PageLine, PageMarkup, PageTable
from processor.loaders.tables.details import field_for_label, is_boilerplate, is_date_line
from processor.model.inputs import SourceFormat
from processor.model.locations import RowAddresses
from processor.text.vocabulary import Vocabulary


class _Site(Protocol):
    PROGRAM: str

    def recognises(self, markup: PageMarkup) -> bool: ...
    def event_name(self, markup: PageMarkup) -> str: ...
    def event_references(self, markup: PageMarkup) -> frozenset[str]: ...
    def extract_rows(self, markup: PageMarkup, vocabulary: Vocabulary) -> list[list[str]]: ...


_SITES: tuple[_Site, ...] = (chess_results, vega)


@dataclass(frozen=True)
class PageSheet:
    sheet: Sheet
    saved_page: SavedPage


def page_to_sheet(document: Document, context: ReaderContext) -> PageSheet:
    markup = PageMarkup(read_html(document.source, context), document.location, context.vocabulary)
    sources = (unquote(picture.attributes.get("src") or "") for picture in markup.tree.css("img"))
    pictures = frozenset(PurePosixPath(source).name for source in sources)
    site = next((own for own in _SITES if own.recognises(markup)), None)
    if site:
        page = SavedPage(
            site.event_name(markup), site.event_references(markup), site.PROGRAM, pictures
        )
        rows = site.extract_rows(markup, context.vocabulary)
    else:
        rows = _any_page(markup, context.vocabulary)
        page = SavedPage(
            next((row[0] for row in rows if len(row) == 1), ""), frozenset(), "", pictures
        )
    sheet = Sheet(document.source, "", list(rows), SourceFormat.PAGE, RowAddresses())
    _warn_of_unreadable_letters(sheet, context)
    return PageSheet(sheet, page)


def _warn_of_unreadable_letters(sheet: Sheet, context: ReaderContext) -> None:
    """A stray byte matters only where it falls in something that is read."""
    for row, cells in enumerate(sheet.rows):
        for column, cell in enumerate(cells):
            if UNREADABLE_LETTER in cell:
                location = sheet.location_at(row, column)
                context.problems.warn("unreadable-letter", location, value=cell)


def _any_page(markup: PageMarkup, vocabulary: Vocabulary) -> list[list[str]]:
    """The tables with headers that we know, and the headings and details around them. Menus and the like are left."""
    rows: list[list[str]] = []
    width = 0
    for block in markup.blocks:
        if isinstance(block, PageTable):
            own = block.text_rows()
            # A header and its rows may stand in two tables.
            if any(_is_header(row, vocabulary) for row in own) or {len(row) for row in own} == {
                width
            }:
                rows += own
                width = len(own[-1]) if len(own[-1]) > 2 else 0
            else:
                rows += [
                    row for row in own if len(row) == 2 and field_for_label(row[0], vocabulary)
                ]
        elif block.tag == "pre":
            rows += us_chess.extract_rows(block.text) if us_chess.is_crosstable(block.text) else []
        elif _is_telling(block, vocabulary):
            rows.append([block.text])
    return rows if _has_name(rows, vocabulary) or not markup.title else [[markup.title], *rows]


def _is_header(row: list[str], vocabulary: Vocabulary) -> bool:
    return len(row) > 2 and any(map(vocabulary.field_for_header, row))


def _is_telling(line: PageLine, vocabulary: Vocabulary) -> bool:
    label, colon, _ = line.text.partition(":")
    if line.is_heading or (colon and field_for_label(label, vocabulary)):
        return True
    return bool(vocabulary.parse_round_line(line.text)) or is_date_line(line.text, vocabulary)


def _has_name(rows: list[list[str]], vocabulary: Vocabulary) -> bool:
    """Above the first table."""
    for row in rows:
        filled = list(filter(None, row))
        if _is_header(filled, vocabulary):
            break
        line = filled[0] if len(filled) == 1 else ""
        is_detail = ":" in line and field_for_label(line.partition(":")[0], vocabulary)
        if line and not (
            is_detail or is_boilerplate(line, vocabulary) or vocabulary.parse_round_line(line)
        ):
            return not is_date_line(line, vocabulary)
    return False
