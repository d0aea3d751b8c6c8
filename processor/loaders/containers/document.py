"""A source, opened according to its content and never its extension."""

import re
import zipfile
from enum import Enum, auto
from functools import cached_property

import pandas as pd

from processor.loaders.containers.decoding import decode_preview, read_text
from processor.loaders.containers.delimited_text import parse_delimited_text
from processor.loaders.containers.grid import Sheet
from processor.loaders.containers.key_sheet import read_key_entries
from processor.loaders.containers.sources import SNIFF_BYTES, Source
from processor.loaders.containers.workbooks import Workbook, WorkbookFormat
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


class FileFormat(Enum):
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
        self.first_bytes = b""
        self.workbook: Workbook | None = None
        self.file_format = self._open()

    def _open(self) -> FileFormat:
        source = self.source
        if isinstance(source.content, pd.DataFrame):
            return FileFormat.DATA_FRAME
        if source.path and not source.path.is_file():
            source.path.stat()  # raises, if there is nothing of that name
            if source.path.is_dir():
                return FileFormat.FOLDER
            raise source.unusable_error("binary")
        self.first_bytes = source.read(SNIFF_BYTES)
        for signature, kind in _SIGNATURES.items():
            if self.first_bytes.startswith(signature):
                raise source.unusable_error(kind)
        zipped = self.first_bytes.startswith((b"PK\x03\x04", b"PK\x05\x06"))
        if not zipped and not self.first_bytes.startswith(b"\xd0\xcf\x11\xe0"):
            return _kind_of_text(decode_preview(self.first_bytes))
        spreadsheet = _zipped_spreadsheet(source) if zipped else WorkbookFormat.XLS
        if spreadsheet is None:
            return FileFormat.ZIP
        self.workbook = Workbook(source, spreadsheet)
        return FileFormat.WORKBOOK

    @property
    def location(self) -> Location:
        return self.source.location

    @cached_property
    def text(self) -> str:
        return read_text(self.source, self._context)

    def read_sheets(self) -> list[Sheet]:
        if self.workbook:
            # A list that was cut out of a report still has the report's hidden key.
            sheets = map(self.workbook.read_sheet, self.workbook.sheet_names)
            return [sheet for sheet in sheets if read_key_entries(sheet) is None]
        if isinstance(table := self.source.content, pd.DataFrame):
            rows = [
                ["" if pd.isna(cell) else cell for cell in row]
                for row in table.astype(object).to_numpy().tolist()
            ]
            return [Sheet(self.source, "", [list(table.columns), *rows])]
        return [parse_delimited_text(self.text, self.source, self._context)]


def _kind_of_text(start: str) -> FileFormat:
    if start.lstrip().startswith("<") and _OF_A_PAGE.search(start):
        return FileFormat.PAGE
    headers = _MAIL_HEADERS.match(start.lstrip())
    return FileFormat.MAIL if headers and _OF_A_MAIL.search(headers[0]) else FileFormat.TEXT


def _zipped_spreadsheet(source: Source) -> WorkbookFormat | None:
    try:
        with source.open() as file, zipfile.ZipFile(file) as archive:
            names = set(archive.namelist())
            locked = any(member.flag_bits & 1 for member in archive.infolist())
    except ValueError as error:
        raise zipfile.BadZipFile from error
    if locked or "encrypted-package" in names:
        raise refusal("password", source.location)
    if "word/document.xml" in names:
        raise source.unusable_error("document")
    if "xl/workbook.bin" in names:
        raise source.unusable_error("other_workbook")
    if "xl/workbook.xml" in names:
        return WorkbookFormat.XLSX
    return WorkbookFormat.ODS if "content.xml" in names else None
