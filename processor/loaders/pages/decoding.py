"""Turns a web page's bytes into text."""

from selectolax.lexbor import LexborHTMLParser

from processor.loaders.containers.decoding import (
    UNICODE_ENCODINGS,
    code_page_for_label,
    decode_text,
    detect_encoding,
)
from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import Source
from processor.loaders.context import ReaderContext

UNREADABLE_LETTER = "\ufffd"
_HEAD_BYTES = 1 << 13  # A page declares its encoding near its start.


def read_html(source: Source, context: ReaderContext) -> str:
    """Reads a page as a browser does: in the encoding it declares, passing over stray bytes.

    A page that an editor has saved again still declares the encoding that it had before. So a page
    in Unicode is read as that, whatever it declares.
    """
    check_limit("page_megabytes", source.megabytes, source.location)
    data = source.read()
    if _is_utf_8_despite_stray_bytes(data):
        return data.decode("utf-8-sig", "replace")
    return decode_text(data, source, context, _declared_code_page(data))


def _is_utf_8_despite_stray_bytes(data: bytes) -> bool:
    """Says whether the page is marked as UTF-8, or is so in most of its letters outside ASCII."""
    encoding = detect_encoding(data)
    if encoding in UNICODE_ENCODINGS:
        return encoding == "utf-8-sig"
    html = data.decode("utf-8", "replace")
    non_ascii_count = len(html) - len(html.encode("ascii", "ignore"))
    return 2 * html.count(UNREADABLE_LETTER) <= non_ascii_count


def _declared_code_page(data: bytes) -> str:
    """Returns the code page that a browser would take the page's `meta` tag to mean, if any."""
    head = LexborHTMLParser(data[:_HEAD_BYTES].decode("ascii", "replace"))
    for tag in head.css("meta"):
        content_type = (tag.attributes.get("content") or "").lower()
        label = tag.attributes.get("charset") or content_type.partition("charset=")[2]
        if code_page := code_page_for_label(label.strip("\"'; ")):
            return code_page
    return ""
