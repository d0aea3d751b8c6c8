"""Lists every layout that we know, and finds which of them a file holds."""

from dataclasses import dataclass, field

from processor.loaders import lookalikes
from processor.loaders.collector import SavedPage
from processor.loaders.containers.document import Document, FileFormat
from processor.loaders.containers.grid import Sheet, cell_text
from processor.loaders.containers.sources import Source
from processor.loaders.context import ReaderContext
from processor.loaders.events import (
    crosstable,
    game_list,
    pairing_sheet,
    pgn,
    ranking,
    starting_rank,
    trf,
    us_chess,
)
from processor.loaders.lessons.applying import apply_lessons
from processor.loaders.lists import fide_list, rating_list
from processor.loaders.reader import ClaimedPart, ContentKind, Reader
from processor.loaders.swiss_manager import tournament as swiss_manager
from processor.loaders.tables.finder import find_tables
from processor.loaders.tables.section import Section

# A file is first offered whole. If no reader claims it, each table on its sheets is offered.
FILE_READERS: tuple[Reader[Document], ...] = (
    swiss_manager,
    fide_list,
    lookalikes.ARCHIVE,
    trf,
    pgn,
    us_chess,
    lookalikes.EMPTY_FILE,
    lookalikes.XML_FILE,
)
TABLE_READERS: tuple[Reader[Section], ...] = (
    lookalikes.DECISIONS_SHEET,
    pairing_sheet,
    game_list,
    lookalikes.TEAM_TABLE,
    lookalikes.PLAYER_CARD,
    crosstable,
    lookalikes.UNREAD_CROSSTABLE,
    ranking,
    starting_rank,
    rating_list,
    lookalikes.OTHER_TABLE,
)


@dataclass(frozen=True)
class FileContents:
    """The parts of a file that readers have claimed, before they are read."""

    source: Source
    parts: list[ClaimedPart]
    # These sheets have something on them, but no table that we know.
    unrecognised_sheets: list[str] = field(default_factory=list)
    page: SavedPage | None = None

    def parts_of_kind(self, *kinds: ContentKind) -> list[ClaimedPart]:
        return [part for part in self.parts if part.layout.content_kind in kinds]

    def sections_of_kind(self, kind: ContentKind) -> list[Section]:
        parts = self.parts_of_kind(kind)
        return [part.content for part in parts if isinstance(part.content, Section)]


def is_archive(document: Document) -> bool:
    """Says whether the file is a zip or mail of events, to be unpacked.

    Not every zip is one: FIDE's list comes zipped too, and so may a pairing program's own file.
    """
    if document.file_format is FileFormat.ZIP:
        return not (document.source.pairing_program or fide_list.is_zip_of_lists(document))
    return document.file_format is FileFormat.MAIL


def recognise_file(document: Document, context: ReaderContext) -> FileContents:
    """Finds a reader for the file, or for each of its tables.

    Raises Refusal for a file that can be of no use.
    """
    source = document.source
    if document.file_format is FileFormat.FOLDER:
        raise source.unusable_error("folder")
    for reader in FILE_READERS:
        if reader.claims(document, context):
            if reader.LAYOUT.content_kind is ContentKind.NOTHING:
                raise source.unusable_error(reader.LAYOUT.description_key)
            return FileContents(source, [ClaimedPart(reader, document)])
    return _recognise_tables(document, context)


def _recognise_tables(document: Document, context: ReaderContext) -> FileContents:
    sheets, page = read_sheets(document, context)
    readers = list(TABLE_READERS)
    if page and page.program:
        # What a pairing program shows of an event's players is never the federation's list.
        readers.remove(rating_list)
    contents = FileContents(document.source, [], page=page)
    for sheet in sheets:
        taught = apply_lessons(sheet, context)
        if parts := find_tables(taught.sheet, readers, context, taught.tables):
            contents.parts.extend(parts)
            if document.workbook and sheet.name in document.workbook.hidden_sheets:
                context.problems.warn("hidden-sheet", document.location, sheet=sheet.name)
        elif any(cell_text(cell) for cells in sheet.rows for cell in cells):
            contents.unrecognised_sheets.append(sheet.name)
    return contents


def read_sheets(document: Document, context: ReaderContext) -> tuple[list[Sheet], SavedPage | None]:
    """Returns the file's sheets and, if it is a web page, what it says of itself."""
    if document.file_format is FileFormat.PAGE:
        # Most months have no page, and need no HTML parser.
        from processor.loaders.pages.page import page_to_sheet

        page_sheet = page_to_sheet(document, context)
        return [page_sheet.sheet], page_sheet.saved_page
    return document.read_sheets(), None
