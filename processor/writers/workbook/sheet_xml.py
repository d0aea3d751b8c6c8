"""Writes a table's rows as XML, straight into a sheet that openpyxl has laid out."""

import re
import zipfile
from collections import deque
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from operator import itemgetter
from typing import Any, TypeVar

from openpyxl.utils import get_column_letter

from processor.model.report.fields import ColumnKind, ReportColumn, ReportTable
from processor.text.figures import format_cell, format_plain_number
from processor.text.language import Language
from processor.writers.cells import (
    Chunk,
    Renderer,
    RenderFunction,
    RowDelimiters,
    literal_column,
    pack_plain_texts,
    pack_texts,
    render_each,
    row_chunks,
)

_Item = TypeVar("_Item")

_CHUNKS_AHEAD = 6
_EXCEL_EPOCH = date(1899, 12, 30)
_MAX_CELL_LENGTH = 32_000
_EMPTY_CELL = "<c/>"
# This matches a character that XML cannot hold, or the underscore of a text that already looks
# like Excel's escape for one, such as `_x000D_`.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
# This finds any character, except a line break, that may need more than being copied into XML.
_find_special_character = re.compile("[\x00-\x09\x0b-\x1f&<>_\ud800-\udfff\ufffe\uffff]").search
_NO_WARNING_TRIANGLES = (
    '<ignoredErrors><ignoredError sqref="A1:Z1048576" numberStoredAsText="1"/></ignoredErrors>'
)


def escape_for_excel(text: str) -> str:
    """Cuts a text to fit a cell, and uses Excel's escape for characters that XML cannot hold."""
    return _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", text[:_MAX_CELL_LENGTH])


def make_render_function(column: ReportColumn, style_id: int, say: Language) -> RenderFunction:
    """Returns the function that renders the column's values as `<c>` elements in this style."""
    tag_start = f'<c s="{style_id}"' if style_id else "<c"

    def render_number(number: float | None) -> str:
        if number is None:
            return _EMPTY_CELL
        return f"{tag_start}><v>{format_plain_number(number, column.kind)}</v></c>"

    def render_date(day: date | None) -> str:
        return f"{tag_start}><v>{(day - _EXCEL_EPOCH).days}</v></c>" if day else _EMPTY_CELL

    if column.is_numeric:
        return render_each(render_number)
    if column.kind is ColumnKind.DATE:
        return render_each(render_date)
    return _make_text_render_function(column, tag_start, say)


def _make_text_render_function(
    column: ReportColumn, tag_start: str, say: Language
) -> RenderFunction:
    prefix = f'{tag_start} t="inlineStr"><is><t>'
    space_keeping_prefix = f'{tag_start} t="inlineStr"><is><t xml:space="preserve">'
    suffix = "</t></is></c>"
    holds_codes = column.language_section or column.kind is ColumnKind.FLAG

    def render_text(text: str) -> str:
        if len(text) > _MAX_CELL_LENGTH or _find_special_character(text) or "\n" in text:
            text = escape_for_excel(text)
            text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
            return space_keeping_prefix + text + suffix
        return prefix + text + suffix if text else f"{tag_start}/>"

    def render_values(values: list[Any]) -> bytes:
        texts = [format_cell(value, column, say) for value in values] if holds_codes else values
        if column.is_long:
            return pack_texts(map(render_text, texts))
        packed = pack_plain_texts(texts, prefix, suffix, _has_blank_or_special_text)
        return packed or pack_texts(map(render_text, texts))

    return render_values


def _has_blank_or_special_text(lines: str) -> bool:
    return "\n\n" in lines or bool(_find_special_character(lines))


@dataclass(frozen=True)
class SheetBody:
    """The rows that go under a sheet's header. It has a renderer for each column."""

    table: ReportTable
    columns: Sequence[ReportColumn]
    renderers: list[Renderer]
    row_heights: list[int] | None


def write_parts(
    archive: zipfile.ZipFile, layout: zipfile.ZipFile, body_by_part: Mapping[str, SheetBody | None]
) -> None:
    """Copies every part of the workbook that openpyxl laid out, and adds the sheets' bodies.

    Another thread makes the XML while this one compresses it. docs/speed.md says what this saves.
    """

    def named_chunks() -> Iterator[tuple[str, Chunk]]:
        for name in layout.namelist():
            xml = layout.read(name)
            body = body_by_part.get(name)
            for chunk in _sheet_chunks(xml, body) if body else [xml]:
                yield name, chunk

    with closing(_make_ahead(named_chunks())) as chunks:
        for name, chunks_of_part in groupby(chunks, key=itemgetter(0)):
            # A part that is opened by name is dated 1980, and not today.
            with archive.open(name, "w") as part:
                for _, chunk in chunks_of_part:
                    part.write(chunk)
            archive.getinfo(name).create_system = 0


def _make_ahead(items: Iterator[_Item]) -> Generator[_Item, None, None]:
    """Yields the items, while another thread makes the next few."""
    with ThreadPoolExecutor(1) as thread:
        pending = deque(thread.submit(next, items, None) for _ in range(_CHUNKS_AHEAD))
        while (item := pending.popleft().result()) is not None:
            pending.append(thread.submit(next, items, None))
            yield item


def _sheet_chunks(layout_xml: bytes, body: SheetBody) -> Iterator[Chunk]:
    """Yields a sheet that openpyxl made with only its header, with the body's rows added."""
    head, tail = layout_xml.decode().split("</sheetData>")
    last_cell = f"{get_column_letter(len(body.columns))}{len(body.table) + 1}"
    head = re.sub(r'<dimension ref="[^"]*"', f'<dimension ref="A1:{last_cell}"', head)
    yield head.encode()

    columns = [
        renderer.render_column(body.table, column)
        for column, renderer in zip(body.columns, body.renderers, strict=True)
    ]
    if body.row_heights:
        # Each row's opening tag has its height, so the tags are written as one more column.
        row_tags = [f'<row ht="{height}" customHeight="1">' for height in body.row_heights]
        yield from row_chunks(
            [literal_column(row_tags), *columns], RowDelimiters(after_row="</row>")
        )
    else:
        yield from row_chunks(columns, RowDelimiters(before_row="<row>", after_row="</row>"))

    tail = tail.replace("</worksheet>", _NO_WARNING_TRIANGLES + "</worksheet>")
    yield f"</sheetData>{tail}".encode()
