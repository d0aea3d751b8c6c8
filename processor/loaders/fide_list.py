"""FIDE's rating lists: text or XML, single or combined, zipped or not."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np

from processor.arrays import Array
from processor.loaders.context import Context
from processor.loaders.fide_text import Chunk, TextList
from processor.loaders.fide_xml import at_player, read_xml
from processor.loaders.grid import check_limit
from processor.loaders.rating_list import type_from_name
from processor.loaders.sources import HEAD, MEGABYTE, Source
from processor.loaders.survey import check_packing, refuse_entities
from processor.loaders.text import code_page, preview, unicode_encoding
from processor.problems import Where, at_line, refusal
from processor.records import Ratings, SuppliedList

_HEADER = re.compile(r"\s*(ID Number +Name +Fed +Sex[^\r\n]*)", re.IGNORECASE)


def is_fide_list(head: bytes) -> bool:
    start = preview(head)
    return bool(_HEADER.match(start) or re.search(r"<playerslist\b", start))


@contextmanager
def _opened(source: Source, member: str) -> Iterator[IO[bytes]]:
    if not member:
        check_limit("fide_list_megabytes", source.path.stat().st_size / MEGABYTE, source.where)
        with source.path.open("rb") as file:
            yield file
        return
    with zipfile.ZipFile(source.path) as archive:
        part = archive.getinfo(member)
        check_limit("fide_list_megabytes", part.file_size / MEGABYTE, source.where)
        check_packing([part], source.where)
        with archive.open(member) as packed:
            yield packed


def head_of(source: Source, member: str = "") -> bytes:
    with _opened(source, member) as file:
        return file.read(HEAD)


def zipped_lists(source: Source) -> list[str]:
    with zipfile.ZipFile(source.path) as archive:
        members = [name for name in archive.namelist()[:20] if not name.endswith("/")]
    return [member for member in members if is_fide_list(head_of(source, member))]


def _read_text(reader: TextList, member: str, head: bytes) -> list[Chunk]:
    source = reader.source
    try:
        with _opened(source, member) as file:
            return reader.read(file, unicode_encoding(head))
    except UnicodeError as error:
        encoding = code_page(head + getattr(error, "object", b""), source, reader.context)
    try:
        with _opened(source, member) as file:
            return reader.read(file, encoding)
    except UnicodeError as error:
        raise refusal("wrong-encoding", source.where, encoding=encoding) from error


def read_fide_list(source: Source, context: Context, member: str = "") -> SuppliedList:
    head = head_of(source, member)
    header = _HEADER.match(preview(head))
    if header:
        reader = TextList(header[1], source, context)
        month, chunks = reader.month, _read_text(reader, member, head)
    else:
        refuse_entities(head, source.where)
        with _opened(source, member) as file:
            month, chunks = 0, read_xml(file, source, context)
    if not chunks:
        raise source.not_usable("no_players")

    def whole(part: str) -> dict[str, Array]:
        return {name: np.concatenate([chunk[part].pop(name) for chunk in chunks]) for name in list(chunks[0][part])}

    players = whole("players")
    places = players.pop("place")

    def locate(row: int) -> Where:
        return (at_line if header else at_player)(source.name, int(places[row]))

    for row in np.flatnonzero(players["id"] == "")[:100].tolist():
        context.bad_cell(locate(row), "", "list_id")
    rows, named = np.arange(len(places)), type_from_name(source, context, member)
    ratings = [Ratings(kind or named, month, rows, whole(kind)) for kind in chunks[0] if kind != "players"]
    return SuppliedList(source.name, players, ratings, locate, from_fide=True)
