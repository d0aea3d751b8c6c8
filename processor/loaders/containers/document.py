"""Opens a source according to its content, and never its extension."""

import re
import zipfile
from enum import Enum, auto
from functools import cached_property
from typing import Any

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

# No reader can use a file that starts with one of these. The values are keys under [seems] in the
# language files.
_DESCRIPTION_BY_SIGNATURE = {
    b"%PDF": "pdf",
    b"\x89PNG": "picture",
    b"\xff\xd8\xff": "picture",
    b"GIF8": "picture",
    b"Rar!": "archive",
    b"7z\xbc\xaf": "archive",
    b"\x1f\x8b": "archive",
    b"{\\rtf": "document",
}
_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_SWISS_MANAGER_SIGNATURE = b"\x93\xff\x89\x44"
_ZIP_ENCRYPTED_FLAG = 1
# This matches lines of the form "Name: value" and their continuations, perhaps after the "From "
# line of a mailbox.
_HEADER_BLOCK = re.compile(
    r"(?:From [^\r\n]*[\r\n]+)?(?:(?:[!-9;-~]+:|[ \t])[^\r\n]*(?:\r\n|\r|\n))+"
)
_MAIL_HEADER = re.compile(r"(?i)(?:^|[\r\n])(?:mime-version|content-type|message-id|received):")
_HTML_TAG = re.compile(r"(?i)<(?:!doctype html|html|head|body|table|pre|h[1-6]|div|\?php)\b")


class FileFormat(Enum):
    FOLDER = auto()
    DATA_FRAME = auto()
    WORKBOOK = auto()
    ZIP = auto()
    MAIL = auto()  # A web page that is saved as one file has the same form.
    PAGE = auto()
    SWISS_MANAGER = auto()
    TEXT = auto()


class Document:
    """A source whose format is known. Making one raises Refusal for what no reader could use."""

    def __init__(self, source: Source, context: ReaderContext) -> None:
        self.source = source
        self._context = context
        self.first_bytes = b""
        self.workbook: Workbook | None = None
        self.file_format = self._open()

    def _open(self) -> FileFormat:
        """Returns the format, and sets `first_bytes` and `workbook` where they apply."""
        source = self.source
        if isinstance(source.content, pd.DataFrame):
            return FileFormat.DATA_FRAME
        if source.path and not source.path.is_file():
            source.path.stat()  # This raises if there is nothing of that name.
            if source.path.is_dir():
                return FileFormat.FOLDER
            raise source.unusable_error("binary")

        self.first_bytes = source.read(SNIFF_BYTES)
        for signature, description_key in _DESCRIPTION_BY_SIGNATURE.items():
            if self.first_bytes.startswith(signature):
                raise source.unusable_error(description_key)
        if self.first_bytes.startswith(_SWISS_MANAGER_SIGNATURE):
            return FileFormat.SWISS_MANAGER
        if self.first_bytes.startswith(_ZIP_SIGNATURES):
            workbook_format = _detect_zipped_workbook(source)
            if workbook_format is None:
                return FileFormat.ZIP
        elif self.first_bytes.startswith(_OLD_OFFICE_SIGNATURE):
            workbook_format = WorkbookFormat.XLS
        else:
            return _detect_text_format(decode_preview(self.first_bytes))
        self.workbook = Workbook(source, workbook_format)
        return FileFormat.WORKBOOK

    @property
    def location(self) -> Location:
        return self.source.location

    @cached_property
    def text(self) -> str:
        return read_text(self.source, self._context)

    def read_sheets(self) -> list[Sheet]:
        """Returns a workbook's sheets. A DataFrame or a text file is one sheet without a name."""
        if self.workbook:
            # A list that was cut out of a report still has the report's hidden key.
            sheets = map(self.workbook.read_sheet, self.workbook.sheet_names)
            return [sheet for sheet in sheets if read_key_entries(sheet) is None]
        if isinstance(self.source.content, pd.DataFrame):
            return [Sheet(self.source, "", _data_frame_rows(self.source.content))]
        return [parse_delimited_text(self.text, self.source, self._context)]


def _data_frame_rows(frame: pd.DataFrame) -> list[list[Any]]:
    """Returns the header and the rows, with "" for each missing value."""
    rows = [
        ["" if pd.isna(cell) else cell for cell in cells]
        for cells in frame.astype(object).to_numpy().tolist()
    ]
    return [list(frame.columns), *rows]


def _detect_text_format(preview: str) -> FileFormat:
    preview = preview.lstrip()
    if preview.startswith("<") and _HTML_TAG.search(preview):
        return FileFormat.PAGE
    headers = _HEADER_BLOCK.match(preview)
    return FileFormat.MAIL if headers and _MAIL_HEADER.search(headers[0]) else FileFormat.TEXT


def _detect_zipped_workbook(source: Source) -> WorkbookFormat | None:
    """Returns None for an ordinary zip. Raises Refusal for a locked one, or another Office file."""
    try:
        with source.open() as file, zipfile.ZipFile(file) as archive:
            names = set(archive.namelist())
            is_locked = any(entry.flag_bits & _ZIP_ENCRYPTED_FLAG for entry in archive.infolist())
    except ValueError as error:
        raise zipfile.BadZipFile from error
    if is_locked or "encrypted-package" in names:
        raise refusal("password", source.location)
    if "word/document.xml" in names:
        raise source.unusable_error("document")
    if "xl/workbook.bin" in names:
        raise source.unusable_error("other_workbook")
    if "xl/workbook.xml" in names:
        return WorkbookFormat.XLSX
    return WorkbookFormat.ODS if "content.xml" in names else None
