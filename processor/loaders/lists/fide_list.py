"""Reads FIDE's rating lists: text or XML, single or combined, zipped or not."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import IO

import numpy as np

from processor.loaders.collector import Collector
from processor.loaders.containers.archives import ZIP_ERRORS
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
from processor.loaders.context import MAX_REPORTED_ROWS, ReaderContext
from processor.loaders.lists.fide_text import FideTextList, ListChunk
from processor.loaders.lists.fide_xml import player_location, read_xml
from processor.loaders.lists.rating_list import rating_type_from_name
from processor.loaders.reader import ContentKind, Layout
from processor.model.inputs import ListFacts, ListPart, Players, SuppliedList
from processor.model.locations import Location, line_location
from processor.model.problems import Refusal, refusal
from processor.model.table import Columns

LAYOUT = Layout(ContentKind.RATINGS, "list")

_WHOLE_FILE = ""  # This takes the place of a member's name when the list is not zipped.
_SAMPLE_BLOCK_BYTES = 1 << 12
_MAX_SAMPLE_BLOCKS = 1000
_TEXT_HEADER = re.compile(r"\s*(ID Number +Name +Fed +Sex[^\r\n]*)", re.IGNORECASE)


def claims(document: Document, context: ReaderContext) -> bool:
    return bool(_find_list_members(document))


def read(document: Document, collector: Collector, context: ReaderContext) -> bool:
    members = _find_list_members(document)
    collector.lists += [_read_list(document.source, member, context) for member in members]
    return True


def is_zip_of_lists(document: Document) -> bool:
    """Says whether the zip holds FIDE's lists and nothing else."""
    try:
        with _open_zip(document.source) as archive:
            members = _visible_members(archive, document.source)
            are_lists = (_is_list_member(archive, member, document.source) for member in members)
            return bool(members) and all(are_lists)
    except (Refusal, *ZIP_ERRORS):
        return False  # The fault is reported when the zip is unpacked.


def _visible_members(archive: zipfile.ZipFile, source: Source) -> list[str]:
    """Returns the names in a zip, without folders and hidden files."""
    names = [name for name in archive.namelist() if not name.endswith("/")]
    check_limit("archive_files", len(names), source.location)
    return [name for name in names if not any(map(has_hidden_name, name.split("/")))]


def _find_list_members(document: Document) -> list[str]:
    source = document.source
    if document.file_format is FileFormat.ZIP:
        with _open_zip(source) as archive:
            members = _visible_members(archive, source)
            return [member for member in members if _is_list_member(archive, member, source)]
    if document.file_format is FileFormat.TEXT and _starts_like_list(document.first_bytes):
        return [_WHOLE_FILE]
    return []


def _is_list_member(archive: zipfile.ZipFile, member: str, source: Source) -> bool:
    with _open_zip_member(archive, member, source) as file:
        return _starts_like_list(file.read(SNIFF_BYTES))


def _starts_like_list(first_bytes: bytes) -> bool:
    preview = decode_preview(first_bytes)
    return bool(_TEXT_HEADER.match(preview) or re.search(r"<playerslist\b", preview))


@contextmanager
def _open_member(source: Source, member: str) -> Iterator[IO[bytes]]:
    """Opens a list as a binary file, once it is known to be within the limits."""
    if member == _WHOLE_FILE:
        check_limit("fide_list_megabytes", source.megabytes, source.location)
        with source.open() as file:
            yield file
        return
    with _open_zip(source) as archive, _open_zip_member(archive, member, source) as member_file:
        yield member_file


@contextmanager
def _open_zip(source: Source) -> Iterator[zipfile.ZipFile]:
    with source.open() as file, zipfile.ZipFile(file) as archive:
        yield archive


def _open_zip_member(archive: zipfile.ZipFile, member: str, source: Source) -> IO[bytes]:
    entry = archive.getinfo(member)
    check_limit("fide_list_megabytes", entry.file_size / MEGABYTE, source.location)
    check_compression_ratio([entry], source.location)
    check_compression_method([entry], source)
    return archive.open(member)


def _read_non_ascii_blocks(source: Source, member: str) -> bytes:
    """Returns the part of a list that shows its encoding, since the whole is too large to hold."""
    with _open_member(source, member) as file:
        first_block = file.read(SNIFF_BYTES)
        chunks = iter(partial(file.read, MEGABYTE), b"")
        later_blocks = (
            chunk[start : start + _SAMPLE_BLOCK_BYTES]
            for chunk in chunks
            if not chunk.isascii()
            for start in range(0, len(chunk), _SAMPLE_BLOCK_BYTES)
        )
        non_ascii_blocks = (block for block in later_blocks if not block.isascii())
        return first_block + b"".join(islice(non_ascii_blocks, _MAX_SAMPLE_BLOCKS))


def _read_text_chunks(text_list: FideTextList, member: str) -> list[ListChunk]:
    source = text_list.source
    encoding = choose_encoding(_read_non_ascii_blocks(source, member), source, text_list.context)
    try:
        with _open_member(source, member) as file:
            return text_list.read(file, encoding)
    except UnicodeError as error:
        raise refusal("wrong-encoding", source.location, encoding=encoding) from error


def _read_list(source: Source, member: str, context: ReaderContext) -> SuppliedList:
    with _open_member(source, member) as file:
        first_bytes = file.read(SNIFF_BYTES)
    text_header = _TEXT_HEADER.match(decode_preview(first_bytes))
    if text_header:
        text_list = FideTextList(text_header[1], source, context)
        month = text_list.month
        chunks = _read_text_chunks(text_list, member)
    else:
        refuse_xml_entities(first_bytes, source.location)
        month = None
        with _open_member(source, member) as file:
            chunks = read_xml(file, source, context)
    if not chunks:
        raise source.unusable_error("no_players")

    positions = np.concatenate([chunk.positions for chunk in chunks])
    player_count = len(positions)
    player_columns = _drain_and_join([chunk.players for chunk in chunks])
    players = Players.from_columns(player_columns, player_count)
    position_location = line_location if text_header else player_location

    def locate(row: int) -> Location:
        return position_location(source.name, int(positions[row]))

    anonymous_rows = np.flatnonzero((players.id == "") & (players.name == ""))
    for row in anonymous_rows[:MAX_REPORTED_ROWS].tolist():
        context.report_bad_cell(locate(row), "", "list_id")

    all_rows = np.arange(player_count)
    default_type = rating_type_from_name(source, context, member)
    parts = []
    for rating_type in chunks[0].facts_by_type:
        fact_columns = _drain_and_join([chunk.facts_by_type[rating_type] for chunk in chunks])
        facts = ListFacts.from_columns(fact_columns, player_count)
        parts.append(ListPart(rating_type or default_type, month, all_rows, facts))
    return SuppliedList(source.name, players, parts, locate, is_from_fide=True)


def _drain_and_join(chunks: list[Columns]) -> Columns:
    """Joins the chunks and empties them as it goes, so that FIDE's list is never held twice."""
    columns = list(chunks[0])
    return {column: np.concatenate([chunk.pop(column) for chunk in chunks]) for column in columns}
