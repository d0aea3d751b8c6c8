"""Every layout that we know, and which of them a file holds."""

from dataclasses import dataclass, field

from processor.loaders import lookalikes
from processor.loaders.containers.document import Container, Document
from processor.loaders.containers.grid import cell_text
from processor.loaders.containers.sources import Source
from processor.loaders.context import Context
from processor.loaders.events import crosstable, game_list, pairing_sheet, starting_rank, trf
from processor.loaders.lists import fide_list, rating_list
from processor.loaders.reader import Holds, Part, Reader
from processor.loaders.tables.finder import find_tables
from processor.loaders.tables.section import Section

# A file is first offered whole. If nobody claims it, each table on its sheets is offered.
FILE_READERS: tuple[Reader[Document], ...] = (
    fide_list,
    lookalikes.OTHER_ZIP,
    trf,
    lookalikes.EMPTY,
    lookalikes.PGN,
    lookalikes.WEB_PAGE,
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
class Contents:
    source: Source
    parts: list[Part]
    other_sheets: list[str] = field(default_factory=list)  # with something on them, but no table that we know

    def holding(self, *wanted: Holds) -> list[Part]:
        return [part for part in self.parts if part.layout.holds in wanted]

    def tables(self, holds: Holds) -> list[Section]:
        return [part.piece for part in self.holding(holds) if isinstance(part.piece, Section)]


def recognise(document: Document, context: Context) -> Contents:
    """Raises Refusal for a file that can be of no use."""
    source = document.source
    if document.container is Container.FOLDER:
        raise source.not_usable("folder")
    for reader in FILE_READERS:
        if reader.claims(document, context):
            if reader.LAYOUT.holds is Holds.NOTHING:
                raise source.not_usable(reader.LAYOUT.seems)
            return Contents(source, [Part(reader, document)])
    contents = Contents(source, [])
    for sheet in document.sheets():
        if parts := find_tables(sheet, TABLE_READERS, context):
            contents.parts.extend(parts)
            if document.book and sheet.name in document.book.hidden:
                context.problems.warn("hidden-sheet", source.where, sheet=sheet.name)
        elif any(cell_text(cell) for cells in sheet.rows for cell in cells):
            contents.other_sheets.append(sheet.name)
    return contents
