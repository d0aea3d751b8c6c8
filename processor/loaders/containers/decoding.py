"""Turns a file's bytes into text. chardet says which encoding they are in."""

import codecs
import re
from collections.abc import Sequence
from itertools import islice

import webencodings

from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import Source
from processor.loaders.context import ReaderContext
from processor.model.inputs import CodePageBasis, CodePageFile
from processor.model.locations import line_location
from processor.model.problems import refusal
from processor.resources import setting

UNICODE_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32")
_DOS_END_OF_FILE = b"\x1a"
# This matches a few words around a letter outside ASCII. In an event's file they are nearly always
# a name.
_SAMPLE = re.compile(
    rb"(?:[A-Za-z]{1,20},? ?){0,2}[\x80-\xff](?:(?:, ?| )?[A-Za-z\x80-\xff]){0,40}"
)
_SAMPLED_BYTES = 1 << 18
_MAX_SAMPLES = 8


def detect_encoding(data: bytes, code_pages: Sequence[str] = ("cp1252",)) -> str | None:
    """Returns a Unicode encoding or one of the code pages, or None if the bytes are not text."""
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"  # The file says so itself, and a stray byte does not change that.

    import chardet  # It is slow to load, and a month of workbooks has no need of it.

    detection = chardet.detect(
        data,
        include_encodings=[*UNICODE_ENCODINGS, *code_pages],
        no_match_encoding=code_pages[0],
        max_bytes=len(data) + 1,
        compat_names=False,
    )
    return detection["encoding"]


def decode_preview(first_bytes: bytes) -> str:
    """Returns the start of a file, well enough to tell what kind of file it is."""
    encoding = detect_encoding(first_bytes) or "ascii"
    return first_bytes.decode(encoding, "replace").replace("\xa0", " ")


def code_page_for_label(label: str) -> str:
    """Returns the code page that a page or mail means by a label, as browsers understand it.

    It returns "" for Unicode, and for a label that names no code page.
    """
    encoding = webencodings.lookup(label)
    if not encoding or encoding.name.startswith(("utf", "x-user", "replacement")):
        return ""
    return encoding.codec_info.name


def choose_encoding(
    data: bytes, source: Source, context: ReaderContext, declared_code_page: str = ""
) -> str:
    """Returns the encoding to read a file in, and notes a code page for the officer to check."""
    detected_encoding = detect_encoding(data, context.likely_code_pages)
    if not detected_encoding:
        raise source.unusable_error("binary")
    if detected_encoding in UNICODE_ENCODINGS:
        return detected_encoding

    code_page_by_basis = {
        CodePageBasis.DECISION: context.code_page_by_file.get(source.name),
        CodePageBasis.SETTING: context.encoding,
        CodePageBasis.DECLARATION: declared_code_page,
        CodePageBasis.GUESS: detected_encoding,
    }
    basis, code_page = next((basis, name) for basis, name in code_page_by_basis.items() if name)
    file = CodePageFile(source.name, code_page, basis, _find_samples(data))
    context.code_page_files[source.name] = file

    is_disputed = (
        basis is CodePageBasis.SETTING
        and declared_code_page
        and file.samples_in(declared_code_page) != file.samples_in(code_page)
    )
    if basis is CodePageBasis.GUESS or is_disputed:
        context.problems.warn("code-page", source.location, encoding=code_page)
    return code_page


def _find_samples(data: bytes) -> tuple[bytes, ...]:
    """Returns a few names from the file, by which the officer can judge a code page."""
    non_ascii_lines = b"\n".join(line for line in data.splitlines() if not line.isascii())
    distinct_samples = dict.fromkeys(_SAMPLE.findall(non_ascii_lines[:_SAMPLED_BYTES]))
    return tuple(islice(distinct_samples, _MAX_SAMPLES))


def decode_text(
    data: bytes, source: Source, context: ReaderContext, declared_code_page: str = ""
) -> str:
    encoding = choose_encoding(data, source, context, declared_code_page)
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        location = line_location(source.name, line)
        if source.name not in context.code_page_files:
            raise refusal("damaged-file", location) from error
        raise refusal("wrong-encoding", location, encoding=encoding) from error


def read_text(source: Source, context: ReaderContext, limit_factor: int = 1) -> str:
    """Returns a text file's content. `limit_factor` multiplies the limit on its size."""
    check_limit("table_megabytes", source.megabytes, source.location, limit_factor)
    text = decode_text(source.read().rstrip(_DOS_END_OF_FILE), source, context)
    _check_line_limits(text, source)
    return text


def _check_line_limits(text: str, source: Source) -> None:
    """Refuses a text with too many lines, or too long a line, without splitting it."""
    check_limit("rows", max(text.count("\n"), text.count("\r")), source.location)
    max_length = setting("limits", "line_length")
    start = 0
    while len(text) - start > max_length:
        # Each step jumps to the last line break within the longest line allowed.
        line_end = max(text.rfind(newline, start, start + max_length + 1) for newline in "\r\n")
        if line_end < 0:
            line = text.count("\n", 0, start) + 1
            check_limit("line_length", max_length + 1, line_location(source.name, line))
        start = line_end + 1
