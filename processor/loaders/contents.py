"""Opens one file and tells what is in it."""

import re
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from processor.layouts import TABLES
from processor.loaders.context import Context
from processor.loaders.fide_list import is_fide_list, zipped_lists
from processor.loaders.grid import Sheet, cell_text
from processor.loaders.sections import Section, find_sections
from processor.loaders.sources import HEAD, Source, container
from processor.loaders.stored import is_report, is_report_folder
from processor.loaders.text import read_text, split_table
from processor.loaders.trf import is_trf
from processor.loaders.workbooks import Workbook

_TEXT_KINDS = {
    r"\s*$": "empty",
    r"\s*\[(Event|Site|White) ": "pgn",
    r"(?i)\s*<(\?xml|!doctype|html|table|head|meta)": "web_page",
}


@dataclass
class Contents:
    kind: str  # report, fide_list, trf or tables
    book: Workbook | None = None
    members: list[str] = field(default_factory=list)  # FIDE lists within a zip; "" for the file itself
    text: str = ""
    sections: list[Section] = field(default_factory=list)
    other_sheets: list[str] = field(default_factory=list)  # with something on them, but no table that we know

    def having(self, *layouts: str) -> list[Section]:
        return [section for section in self.sections if section.layout in layouts]


def _tables(sheets: list[Sheet], context: Context) -> Contents:
    contents = Contents("tables")
    for sheet in sheets:
        sections = find_sections(sheet, context)
        contents.sections += sections
        if not sections and any(cell_text(cell) for cells in sheet.rows for cell in cells):
            contents.other_sheets.append(sheet.name)
    return contents


def of_frame(table: pd.DataFrame, source: Source, context: Context) -> Contents:
    def cell(value: Any) -> Any:
        return "" if pd.isna(value) else value

    rows = [list(map(cell, row)) for row in table.astype(object).to_numpy().tolist()]
    return _tables([Sheet(source.name, "", [list(table.columns), *rows])], context)


def of_file(source: Source, context: Context) -> Contents:
    if source.path.is_dir():
        if not is_report_folder(source):
            raise source.not_usable("folder")
        return Contents("report")
    kind = container(source)
    if kind == "zip":
        if not (members := zipped_lists(source)):
            raise source.not_usable("archive")
        return Contents("fide_list", members=members)
    if kind != "text":
        book = Workbook(source, kind)
        if is_report(book):
            return Contents("report", book)
        contents = _tables([book.sheet(name) for name in book.names], context)
        for name in sorted(book.hidden & {section.sheet.name for section in contents.sections}):
            context.problems.warn("hidden-sheet", source.where, sheet=name)
        return contents
    with source.path.open("rb") as file:
        if is_fide_list(file.read(HEAD)):
            return Contents("fide_list", members=[""])
    content = read_text(source, context)
    if content.startswith(",".join(TABLES["problems"])):
        return Contents("report")  # all that a run with errors wrote
    if is_trf(content[:HEAD]):
        return Contents("trf", text=content)
    for pattern, seems in _TEXT_KINDS.items():
        if re.match(pattern, content):
            raise source.not_usable(seems)
    return _tables([split_table(content, source, context)], context)
