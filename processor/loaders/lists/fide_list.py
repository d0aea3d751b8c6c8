"""FIDE's rating lists: text or XML, single or combined, zipped or not."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import IO

import numpy as np

from processor.loaders.collector import Collector
from processor.loaders.containers.decoding import choose_encoding, decode_preview
from processor.loaders.containers.discovery import has_hidden_name
from processor.loaders.containers.document import Document, FileFormat
from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import MEGABYTE, SNIFF_BYTES, Source
from processor.loaders.containers.workbook_scan import (
    check_compression_method,
    check_compression_ratio,
    refuse_xml_entities,
)
from processor.loaders.context import ReaderContext
from processor.loaders.lists.fide_text import FideTextList, ListChunk
from processor.loaders.lists.fide_xml import player_location, read_xml
from processor.loaders.lists.rating_list import rating_type_from_name
from processor.loaders.reader import ContentKind, Layout
from processor.model.inputs import ListFacts, ListPart, Players, SuppliedList
from processor.model.locations import Location, line_location
from processor.model.problems import Refusal, refusal
from processor.model.table import Columns

LAYOUT = Layout(ContentKind.RATINGS, "list")

_WHOLE_FILE = ""  # in place of a zip's member
_MEMBERS_TRIED, _MOST_TOLD = 20, 100
_SAMPLE_BLOCK_BYTES = 1 << 12
_MOST_SAMPLE_BLOCKS = 1000
_HEADER = re.compile(r"\s*(ID Number +Name +Fed +Sex[^\r\n]*)", re.IGNORECASE)


def claims(document: Document, context: ReaderContext) -> bool:
    return bool(_members(document))


def read(document: Document, into: Collector, context: ReaderContext) -> bool:
    into.lists += [_read_list(document.source, member, context) for member in _members(document)]
    return True


def is_zip_of_lists(document: Document) -> bool:
    """The zip holds FIDE's lists and nothing else."""
    files = _files_in(document)
    try:
        return bool(files) and all(_is_list(_head(document.source, member)) for member in files)
    except (
        Refusal,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        ValueError,
        OSError,
        NotImplementedError,
    ):
        return False  # the fault is told when the zip is unpacked


def _files_in(document: Document) -> list[str]:
    with document.source.open() as file, zipfile.ZipFile(file) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/")]
    return [name for name in names if not any(map(has_hidden_name, name.split("/")))]


def _members(document: Document) -> list[str]:
    if document.file_format is not FileFormat.ZIP:
        return (
            [_WHOLE_FILE]
            if document.file_format is FileFormat.TEXT and _is_list(document.first_bytes)
            else []
        )
    return [
        member
        for member in _files_in(document)[:_MEMBERS_TRIED]
        if _is_list(_head(document.source, member))
    ]


def _is_list(head: bytes) -> bool:
    start = decode_preview(head)
    return bool(_HEADER.match(start) or re.search(r"<playerslist\b", start))


@contextmanager
def _opened(source: Source, member: str) -> Iterator[IO[bytes]]:
    if member == _WHOLE_FILE:
        check_limit("fide_list_megabytes", source.megabytes, source.location)
        with source.open() as file:
            yield file
        return
    with source.open() as file, zipfile.ZipFile(file) as archive:
        part = archive.getinfo(member)
        check_limit("fide_list_megabytes", part.file_size / MEGABYTE, source.location)
        check_compression_ratio([part], source.location)
        check_compression_method([part], source)
        with archive.open(member) as packed:
            yield packed


def _head(source: Source, member: str) -> bytes:
    with _opened(source, member) as file:
        return file.read(SNIFF_BYTES)


def _non_ascii_blocks(source: Source, member: str) -> bytes:
    """Returns the part of a list that shows its encoding, since the whole is too large to hold."""
    with _opened(source, member) as file:
        first_block = file.read(SNIFF_BYTES)
        later_blocks = iter(partial(file.read, _SAMPLE_BLOCK_BYTES), b"")
        non_ascii = (block for block in later_blocks if not block.isascii())
        return first_block + b"".join(islice(non_ascii, _MOST_SAMPLE_BLOCKS))


def _read_text(reader: FideTextList, member: str) -> list[ListChunk]:
    source = reader.source
    encoding = choose_encoding(_non_ascii_blocks(source, member), source, reader.context)
    try:
        with _opened(source, member) as file:
            return reader.read(file, encoding)
    except UnicodeError as error:
        raise refusal("wrong-encoding", source.location, encoding=encoding) from error


def _read_list(source: Source, member: str, context: ReaderContext) -> SuppliedList:
    head = _head(source, member)
    header = _HEADER.match(decode_preview(head))
    if header:
        reader = FideTextList(header[1], source, context)
        month, chunks = reader.month, _read_text(reader, member)
    else:
        refuse_xml_entities(head, source.location)
        with _opened(source, member) as file:
            month, chunks = None, read_xml(file, source, context)
    if not chunks:
        raise source.unusable_error("no_players")

    places = np.concatenate([chunk.positions for chunk in chunks])
    players = Players.from_columns(
        _moved_together([chunk.players for chunk in chunks]), len(places)
    )

    def locate(row: int) -> Location:
        return (line_location if header else player_location)(source.name, int(places[row]))

    for row in np.flatnonzero((players.id == "") & (players.name == ""))[:_MOST_TOLD].tolist():
        context.report_bad_cell(locate(row), "", "list_id")
    rows, named = np.arange(len(places)), rating_type_from_name(source, context, member)
    parts = []
    for kind in chunks[0].facts_by_type:
        facts = ListFacts.from_columns(
            _moved_together([chunk.facts_by_type[kind] for chunk in chunks]), len(rows)
        )
        parts.append(ListPart(kind or named, month, rows, facts))
    return SuppliedList(source.name, players, parts, locate, is_from_fide=True)


def _moved_together(parts: list[Columns]) -> Columns:
    """Empties the parts as it goes, so that FIDE's whole list is never held twice."""
    return {
        column: np.concatenate([part.pop(column) for part in parts]) for column in list(parts[0])
    }
