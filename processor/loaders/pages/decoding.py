"""Turns a web page's bytes into text."""

from selectolax.lexbor import LexborHTMLParser

from processor.loaders.containers.decoding import UNICODE_ENCODINGS, decode_text, detect_encoding
from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import Source
from processor.loaders.context import ReaderContext
from processor.loaders.pages.markup import check_nesting

UNREADABLE_LETTER = "\ufffd"


def read_html(source: Source, context: ReaderContext) -> str:
    """Reads a page as a browser does: in the encoding it declares, passing over stray bytes.

    A page that an editor has saved again declares the encoding that it had before. So one that is
    valid Unicode, or whose letters the declared encoding cannot read, is read like any other text.
    """
    check_limit("page_megabytes", source.megabytes, source.location)
    data = source.read()
    if detect_encoding(data) not in UNICODE_ENCODINGS and not context.chosen_code_page(source):
        check_nesting(data.decode("ascii", "replace"), source.location)
        html = LexborHTMLParser(data, encoding=True).raw_html.decode("utf-8", "replace")
        non_ascii_count = len(html) - len(html.encode("ascii", "ignore"))
        are_most_letters_readable = 2 * html.count(UNREADABLE_LETTER) <= non_ascii_count
        if are_most_letters_readable:
            return html
    return decode_text(data, source, context)
