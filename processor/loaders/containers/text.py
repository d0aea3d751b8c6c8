"""Text files: their encoding, and the table in them."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from itertools import chain

from processor.loaders.containers.grid import Sheet, check_limit
from processor.loaders.containers.long_table import ColumnStore, LongSheet
from processor.loaders.containers.sources import SNIFF_BYTES, Source
from processor.loaders.context import ReaderContext
from processor.model.locations import line_location
from processor.model.problems import refusal
from processor.resources import setting
from processor.text.language import Language

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_AS_BROWSERS = {"ascii": "cp1252", "iso8859-1": "cp1252", "iso8859-9": "cp1254"}
_SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 100
_LONG = 1_000_000  # letters


def detect_unicode_encoding(head: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    if head.count(0) > len(head) / 4:
        even, odd = head[::2].count(0), head[1::2].count(0)
        if max(even, odd) > 10 * min(even, odd):
            return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8-sig"


def guess_code_page(sample: bytes, source: Source, context: ReaderContext) -> str:
    """For text that is not Unicode: --encoding, else the language's code page unless the letters rule it out."""
    if context.encoding:
        return context.encoding
    chosen = Language(context.language)("format.code_page")
    if len(re.findall(rb"[\xc0-\xff]{5}", sample)) > 2:
        chosen = "cp1251"  # whole words without an ASCII letter
    elif re.search(rb"[\xd0\xdd\xde\xf0\xfd\xfe]", sample) and not re.search(
        rb"[\xe1\xed\xf3\xfa]", sample
    ):
        chosen = "cp1254"  # ğ, ı and ş; as ð, ý and þ they would come with á, í, ó or ú
    context.problems.warn("code-page", source.location, encoding=chosen)
    return chosen


def decode_preview(head: bytes) -> str:
    return head.decode(detect_unicode_encoding(head), "replace").replace("\xa0", " ")


def read_text(source: Source, context: ReaderContext, times: int = 1) -> str:
    """`times` multiplies the limit on size."""
    check_limit("table_megabytes", source.megabytes, source.location, times)
    content = _decoded(source, context)
    _check_lines(content, source)
    return content.rstrip("\x1a")


def read_html(source: Source, head: bytes, context: ReaderContext) -> str:
    """A page may name its own code page. One that was saved again may name it wrongly, so Unicode is tried first."""
    check_limit("page_megabytes", source.megabytes, source.location)
    named = re.search(rb"(?i)<meta[^<>]{0,200}charset\s*=\s*[\"']?([\w-]+)", head)
    return _decoded(source, context, declared_code_page(named[1].decode() if named else ""))


def declared_code_page(label: str) -> str:
    """As a browser takes it; "" for Unicode, and for what is no code page."""
    try:
        name = codecs.lookup(label).name
    except (LookupError, ValueError):
        return ""
    return _AS_BROWSERS.get(name, name) if re.match(r"cp\d|iso8859|koi8|mac-|ascii", name) else ""


def _decoded(source: Source, context: ReaderContext, declared: str = "") -> str:
    data = source.read()
    encoding = detect_unicode_encoding(data[:SNIFF_BYTES])
    start = decode_preview(data[:SNIFF_BYTES])
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", start)) > 4 + len(start) / 20:
        raise source.unusable_error("binary")
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        if encoding != "utf-8-sig" or data.startswith(codecs.BOM_UTF8):
            raise refusal("damaged-file", source.location) from error
        encoding = context.encoding or declared or guess_code_page(data, source, context)
        try:
            return data.decode(encoding)
        except UnicodeError as second:
            line = data.count(b"\n", 0, getattr(second, "start", 0)) + 1
            raise refusal(
                "wrong-encoding", line_location(source.name, line), encoding=encoding
            ) from second


def _check_lines(content: str, source: Source) -> None:
    check_limit("rows", max(content.count("\n"), content.count("\r")), source.location)
    limit, start = setting("limits", "line_length"), 0
    while len(content) - start > limit:
        end = max(content.rfind(mark, start, start + limit + 1) for mark in "\r\n")
        if end < 0:
            check_limit(
                "line_length",
                limit + 1,
                line_location(source.name, content.count("\n", 0, start) + 1),
            )
        start = end + 1


def _separator(content: str, context: ReaderContext) -> str:
    """The one that shows the most headers we know, and failing that the most cells."""
    declared = re.match(r'"?sep=(.)', content)
    if declared and declared[1] in _SEPARATORS:
        return declared[1]
    lines = re.split(r"\r\n?|\n", content[:SNIFF_BYTES])[:_SAMPLE_ROWS]

    def merit(separator: str) -> tuple[int, int]:
        rows = [line.split(separator) for line in lines]
        known = max(
            sum(1 for cell in row if context.vocabulary.field_for_header(cell)) for row in rows
        )
        return known, sum(map(len, rows))

    return max(_SEPARATORS, key=merit)


def _lines(content: str) -> Iterator[io.StringIO]:
    """A part at a time, since a stream of the whole would take four bytes a letter."""
    start = 0
    while start < len(content):
        end = content.find("\n", start + _LONG) + 1 or len(content)
        yield io.StringIO(content[start:end], newline="")
        start = end


def _split_by_columns(content: str, separator: str) -> ColumnStore | None:
    """None if its quotation marks need a closer look."""
    reader = csv.reader(
        chain.from_iterable(_lines(content)),
        delimiter=separator,
        strict=True,
        skipinitialspace=True,
    )
    try:
        rows = ColumnStore(reader)
    except csv.Error:
        return None
    return rows if reader.line_num == len(rows) else None


def parse_delimited_text(
    content: str, source: Source, context: ReaderContext, times: int = 1
) -> Sheet:
    separator = _separator(content, context)
    check_limit("cells", content.count(separator), source.location, 2 * times)
    if len(content) > _LONG and (long := _split_by_columns(content, separator)):
        check_limit(
            "columns", max([long.width, *map(len, long.irregular_rows.values())]), source.location
        )
        return LongSheet(source, "", long)
    # Strictly first: only that notices a quotation mark left open at the end of the file.
    for strict in (True, False):
        reader = csv.reader(
            io.StringIO(content, newline=""),
            delimiter=separator,
            strict=strict,
            skipinitialspace=True,
        )
        rows: list[list[str]] = []
        try:
            rows.extend(reader)
            break
        except csv.Error as error:
            if not strict or "expected after" not in str(error):
                raise refusal("open-quote", line_location(source.name, len(rows) + 1)) from error
    check_limit("columns", max(map(len, rows), default=0), source.location)
    if reader.line_num > len(rows):
        for number, row in enumerate(rows, 1):
            if any(re.search("[\r\n]", cell) and cell.count(separator) > 1 for cell in row):
                raise refusal("open-quote", line_location(source.name, number))
    return Sheet(source, "", rows)
