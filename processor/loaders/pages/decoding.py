"""Turns a web page's bytes into text."""

from selectolax.lexbor import LexborHTMLParser

from processor.loaders.containers.decoding import (
    UNICODE_ENCODINGS,
    decode_text,
    detect_encoding,
    note_code_page,
)
from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import Source
from processor.loaders.context import ReaderContext
from processor.loaders.pages.markup import check_nesting
from processor.text.code_pages import offered_code_pages

UNREADABLE_LETTER = "\ufffd"


def read_html(source: Source, context: ReaderContext) -> str:
    """Reads a page as a browser does: in the encoding it declares, passing over stray bytes.

    A page that an editor has saved again declares the encoding that it had before. So one that is
    valid Unicode, or whose letters the declared encoding cannot read, is read like any other text.
    """
    check_limit("page_megabytes", source.megabytes, source.location)
    data = source.read()
    if detect_encoding(data) in UNICODE_ENCODINGS:
        return decode_text(data, source, context)
    if context.chosen_code_page(source):
        # The officer's choice outranks a declared code page, but it is not meant for UTF-8.
        html = data.decode("utf-8-sig", "replace")
    else:
        check_nesting(data.decode("ascii", "replace"), source.location)
        html = LexborHTMLParser(data, encoding=True).raw_html.decode("utf-8", "replace")
        _note_declared_code_page(data, html, source, context)
    return html if _are_most_letters_readable(html) else decode_text(data, source, context)


def _are_most_letters_readable(html: str) -> bool:
    non_ascii_count = len(html) - len(html.encode("ascii", "ignore"))
    return 2 * html.count(UNREADABLE_LETTER) <= non_ascii_count


def _note_declared_code_page(
    data: bytes, html: str, source: Source, context: ReaderContext
) -> None:
    """Lets the officer overrule a declaration. The parser does not say which code page it took."""
    for code_page in offered_code_pages():
        if data.decode(code_page, "replace") == html:
            note_code_page(data, code_page, source, context)
            return
