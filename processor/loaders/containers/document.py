"""A source, opened according to its content and never its extension."""

import re
import zipfile
from enum import Enum, auto

import pandas as pd

from processor.loaders.containers.grid import Sheet
from processor.loaders.containers.key_sheet import key_entries
from processor.loaders.containers.sources import HEAD, Source
from processor.loaders.containers.text import preview, read_markup, read_text, split_table
from processor.loaders.containers.workbooks import Spreadsheet, Workbook
from processor.loaders.context import ReaderContext
from processor.model.locations import Location
from processor.model.problems import refusal

_SIGNATURES = {
    b"%PDF": "pdf",
    b"\x89PNG": "picture",
    b"\xff\xd8\xff": "picture",
    b"GIF8": "picture",
    b"Rar!": "archive",
    b"7z\xbc\xaf": "archive",
    b"\x1f\x8b": "archive",
    b"{\\rtf": "document",
}
_MAIL_HEADERS = re.compile(
    r"(?:From [^\r\n]*[\r\n]+)?(?:(?:[!-9;-~]+:|[ \t])[^\r\n]*(?:\r\n|\r|\n))+"
)
_OF_A_MAIL = re.compile(r"(?i)(?:^|[\r\n])(?:mime-version|content-type|message-id|received):")
_OF_A_PAGE = re.compile(r"(?i)<(?:!doctype html|html|head|body|table|pre|h[1-6]|div|\?php)\b")


class Container(Enum):
    FOLDER = auto()
    DATA_FRAME = auto()
    WORKBOOK = auto()
    ZIP = auto()
    MAIL = auto()  # or a page saved as one file, which has the same form
    PAGE = auto()
    TEXT = auto()


class Document:
    """Raises Refusal for what no reader could use."""

    def __init__(self, source: Source, context: ReaderContext) -> None:
        self.source, self._context = source, context
        self.head = b""
        self.book: Workbook | None = None
        self._text: str | None = None
        self.container = self._open()

    def _open(self) -> Container:
        source = self.source
        if isinstance(source.content, pd.DataFrame):
            return Container.DATA_FRAME
        if source.path and not source.path.is_file():
            source.path.stat()  # raises, if there is nothing of that name
            if source.path.is_dir():
                return Container.FOLDER
            raise source.not_usable("binary")
        self.head = source.read(HEAD)
        for signature, kind in _SIGNATURES.items():
            if self.head.startswith(signature):
                raise source.not_usable(kind)
        zipped = self.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))
        if not zipped and not self.head.startswith(b"\xd0\xcf\x11\xe0"):
            return _kind_of_text(preview(self.head))
        spreadsheet = _zipped_spreadsheet(source) if zipped else Spreadsheet.XLS
        if spreadsheet is None:
            return Container.ZIP
        self.book = Workbook(source, spreadsheet)
        return Container.WORKBOOK

    @property
    def where(self) -> Location:
        return self.source.where

    @property
    def text(self) -> str:
        if self._text is None:
            source, context = self.source, self._context
            is_page = self.container is Container.PAGE
            self._text = (
                read_markup(source, self.head, context) if is_page else read_text(source, context)
            )
        return self._text

    def sheets(self) -> list[Sheet]:
        if self.book:
            # A list that was cut out of a report still has the report's hidden key.
            sheets = map(self.book.sheet, self.book.names)
            return [sheet for sheet in sheets if key_entries(sheet) is None]
        if isinstance(table := self.source.content, pd.DataFrame):
            rows = [
                ["" if pd.isna(cell) else cell for cell in row]
                for row in table.astype(object).to_numpy().tolist()
            ]
            return [Sheet(self.source, "", [list(table.columns), *rows])]
        return [split_table(self.text, self.source, self._context)]


def _kind_of_text(start: str) -> Container:
    if start.lstrip().startswith("<") and _OF_A_PAGE.search(start):
        return Container.PAGE
    headers = _MAIL_HEADERS.match(start.lstrip())
    return Container.MAIL if headers and _OF_A_MAIL.search(headers[0]) else Container.TEXT


def _zipped_spreadsheet(source: Source) -> Spreadsheet | None:
    try:
        with source.open() as file, zipfile.ZipFile(file) as archive:
            names = set(archive.namelist())
            locked = any(member.flag_bits & 1 for member in archive.infolist())
    except ValueError as error:
        raise zipfile.BadZipFile from error
    if locked or "encrypted-package" in names:
        raise refusal("password", source.where)
    if "word/document.xml" in names:
        raise source.not_usable("document")
    if "xl/workbook.bin" in names:
        raise source.not_usable("other_workbook")
    if "xl/workbook.xml" in names:
        return Spreadsheet.XLSX
    return Spreadsheet.ODS if "content.xml" in names else None
