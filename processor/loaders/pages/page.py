"""Any page as one sheet. Pages of programs that we know have a module each, with the names that `_Site` lists."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Protocol
from urllib.parse import unquote

from processor.loaders.collector import SavedPage
from processor.loaders.containers.document import Document
from processor.loaders.containers.grid import Sheet
from processor.loaders.context import ReaderContext
from processor.loaders.pages import chess_results, us_chess, vega
from processor.loaders.pages.markup import PageLine, PageMarkup, PageTable
from processor.loaders.tables.details import is_routine, label_of, only_a_date
from processor.model.inputs import Medium
from processor.model.locations import RowAddresses
from processor.text.vocabulary import Vocabulary


class _Site(Protocol):
    PROGRAM: str

    def wrote(self, markup: PageMarkup) -> bool: ...
    def name_of(self, markup: PageMarkup) -> str: ...
    def references_of(self, markup: PageMarkup) -> frozenset[str]: ...
    def rows_of(self, markup: PageMarkup, vocabulary: Vocabulary) -> list[list[str]]: ...


_SITES: tuple[_Site, ...] = (chess_results, vega)


@dataclass(frozen=True)
class PageSheet:
    sheet: Sheet
    page: SavedPage


def transcribe(document: Document, context: ReaderContext) -> PageSheet:
    markup = PageMarkup(document.text, document.where, context.vocabulary)
    sources = (unquote(picture.attributes.get("src") or "") for picture in markup.tree.css("img"))
    pictures = frozenset(PurePosixPath(source).name for source in sources)
    site = next((own for own in _SITES if own.wrote(markup)), None)
    if site:
        page = SavedPage(site.name_of(markup), site.references_of(markup), site.PROGRAM, pictures)
        rows = site.rows_of(markup, context.vocabulary)
    else:
        rows = _any_page(markup, context.vocabulary)
        page = SavedPage(
            next((row[0] for row in rows if len(row) == 1), ""), frozenset(), "", pictures
        )
    return PageSheet(Sheet(document.source, "", list(rows), Medium.PAGE, RowAddresses()), page)


def _any_page(markup: PageMarkup, vocabulary: Vocabulary) -> list[list[str]]:
    """The tables with headers that we know, and the headings and details around them. Menus and the like are left."""
    rows: list[list[str]] = []
    width = 0
    for block in markup.blocks:
        if isinstance(block, PageTable):
            own = block.rows()
            # A header and its rows may stand in two tables.
            if any(_is_header(row, vocabulary) for row in own) or {len(row) for row in own} == {
                width
            }:
                rows += own
                width = len(own[-1]) if len(own[-1]) > 2 else 0
            else:
                rows += [row for row in own if len(row) == 2 and label_of(row[0], vocabulary)]
        elif block.tag == "pre":
            rows += us_chess.rows_of(block.words) if us_chess.is_one(block.words) else []
        elif _is_telling(block, vocabulary):
            rows.append([block.words])
    return rows if _has_name(rows, vocabulary) or not markup.title else [[markup.title], *rows]


def _is_header(row: list[str], vocabulary: Vocabulary) -> bool:
    return len(row) > 2 and any(map(vocabulary.column, row))


def _is_telling(line: PageLine, vocabulary: Vocabulary) -> bool:
    label, colon, _ = line.words.partition(":")
    if line.is_heading or (colon and label_of(label, vocabulary)):
        return True
    return bool(vocabulary.round_line(line.words)) or only_a_date(line.words, vocabulary)


def _has_name(rows: list[list[str]], vocabulary: Vocabulary) -> bool:
    """Above the first table."""
    for row in rows:
        filled = list(filter(None, row))
        if _is_header(filled, vocabulary):
            break
        line = filled[0] if len(filled) == 1 else ""
        is_detail = ":" in line and label_of(line.partition(":")[0], vocabulary)
        if line and not (is_detail or is_routine(line, vocabulary) or vocabulary.round_line(line)):
            return not only_a_date(line, vocabulary)
    return False
