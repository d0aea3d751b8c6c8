"""Every layout that we know, and which of them a file holds."""

from dataclasses import dataclass, field

from processor.loaders import lookalikes
from processor.loaders.collector import SavedPage
from processor.loaders.containers.document import Container, Document
from processor.loaders.containers.grid import Sheet, cell_text
from processor.loaders.containers.sources import HEAD, Source
from processor.loaders.context import ReaderContext
from processor.loaders.events import crosstable, game_list, pairing_sheet, pgn, starting_rank, trf
from processor.loaders.lists import fide_list, rating_list
from processor.loaders.pages import us_chess
from processor.loaders.reader import ClaimedPart, ContentKind, Reader
from processor.loaders.tables.finder import find_tables
from processor.loaders.tables.section import Section
from processor.model.locations import RowAddresses

# A file is first offered whole. If nobody claims it, each table on its sheets is offered.
FILE_READERS: tuple[Reader[Document], ...] = (
    fide_list,
    lookalikes.ARCHIVE,
    trf,
    pgn,
    lookalikes.EMPTY,
    lookalikes.XML,
)
TABLE_READERS: tuple[Reader[Section], ...] = (
    lookalikes.DECISIONS_SHEET,
    pairing_sheet,
    game_list,
    lookalikes.TEAMS,
    lookalikes.PLAYER_CARD,
    crosstable,
    lookalikes.RANKING,
    starting_rank,
    rating_list,
    lookalikes.OTHER_TABLE,
)


@dataclass(frozen=True)
class FileContents:
    source: Source
    parts: list[ClaimedPart]
    other_sheets: list[str] = field(
        default_factory=list
    )  # with something on them, but no table that we know
    page: SavedPage | None = None

    def holding(self, *wanted: ContentKind) -> list[ClaimedPart]:
        return [part for part in self.parts if part.layout.holds in wanted]

    def tables(self, holds: ContentKind) -> list[Section]:
        return [part.piece for part in self.holding(holds) if isinstance(part.piece, Section)]


def is_archive(document: Document) -> bool:
    """Of events. FIDE's list comes zipped too, and so may a pairing program's own file."""
    if document.container is Container.ZIP:
        return not (document.source.own_file_of or fide_list.is_zipped(document))
    return document.container is Container.MAIL


def _sheets(document: Document, context: ReaderContext) -> tuple[list[Sheet], SavedPage | None]:
    if document.container is Container.PAGE:
        from processor.loaders.pages.page import (
            transcribe,  # most months have no page, and need no parser
        )

        transcript = transcribe(document, context)
        return [transcript.sheet], transcript.page
    if document.container is Container.TEXT and us_chess.is_one(document.text[:HEAD]):
        return [
            Sheet(
                document.source,
                "",
                list(us_chess.rows_of(document.text)),
                other_addresses=RowAddresses(),
            )
        ], None
    return document.sheets(), None


def recognise(document: Document, context: ReaderContext) -> FileContents:
    """Raises Refusal for a file that can be of no use."""
    source = document.source
    if document.container is Container.FOLDER:
        raise source.not_usable("folder")
    for reader in FILE_READERS:
        if reader.claims(document, context):
            if reader.LAYOUT.holds is ContentKind.NOTHING:
                raise source.not_usable(reader.LAYOUT.seems)
            return FileContents(source, [ClaimedPart(reader, document)])
    sheets, page = _sheets(document, context)
    contents = FileContents(source, [], page=page)
    # What a pairing program shows of an event's players is never the federation's list.
    readers = [
        reader for reader in TABLE_READERS if not (page and page.program and reader is rating_list)
    ]
    for sheet in sheets:
        if parts := find_tables(sheet, readers, context):
            contents.parts.extend(parts)
            if document.book and sheet.name in document.book.hidden:
                context.problems.warn("hidden-sheet", source.where, sheet=sheet.name)
        elif any(cell_text(cell) for cells in sheet.rows for cell in cells):
            contents.other_sheets.append(sheet.name)
    return contents
