"""FIDE's XML list, streamed: only one batch of players is ever held as XML."""

from collections.abc import Iterator
from itertools import islice
from typing import IO, Any
from xml.etree import ElementTree

import numpy as np

from processor.loaders.containers.grid import check_limit
from processor.loaders.containers.sources import SNIFF_BYTES, Source
from processor.loaders.context import ReaderContext
from processor.loaders.lists.fide_text import ListChunk
from processor.loaders.tables.players import parse_columns, parse_player_columns
from processor.model.inputs import ListFacts, Players
from processor.model.locations import Location, line_location
from processor.model.phrase import phrase
from processor.model.problems import refusal
from processor.model.table import Column

_BATCH = 50_000
_DETAILS = {
    Players.id: "fideid",
    Players.name: "name",
    Players.federation: "country",
    Players.sex: "sex",
    Players.birth_year: "birthday",
}
_FACTS = {ListFacts.rating: "rating", ListFacts.games: "games", ListFacts.k: "k"}

Record = dict[str, str | None]


def player_location(file: str, number: int) -> Location:
    return Location(file, phrase("common.player_number", number=number))


def _records(file: IO[bytes], source: Source) -> Iterator[Record]:
    builder = ElementTree.TreeBuilder()
    top = builder.start("document", {})  # our own root gives access to the tree while it grows
    parser = ElementTree.XMLParser(target=builder)
    waiting = 0
    try:
        while chunk := file.read(SNIFF_BYTES):
            parser.feed(chunk)
            players = top[0][:-1] if len(top) else []  # the last may be incomplete
            waiting = 0 if players else waiting + len(chunk)
            check_limit("line_length", waiting / 10, source.location)
            yield from ({field.tag: field.text for field in player} for player in players)
            if players:
                del top[0][:-1]
        parser.close()
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise refusal(
            "damaged-file", line_location(source.name, getattr(error, "position", (1, 0))[0])
        ) from error
    yield from ({field.tag: field.text for field in player} for player in top[0])


def read_xml(file: IO[bytes], source: Source, context: ReaderContext) -> list[ListChunk]:
    records = _records(file, source)
    chunks: list[ListChunk] = []
    prefixes = {"": ""}
    while batch := list(islice(records, _BATCH)):
        if not chunks and any(
            "rapid_rating" in record or "blitz_rating" in record for record in batch
        ):
            prefixes = {"standard": "", "rapid": "rapid_", "blitz": "blitz_"}
        chunks.append(_chunk(batch, len(chunks) * _BATCH + 1, prefixes, source, context))
        check_limit("rows", len(chunks) * _BATCH, source.location)
    return chunks


def _chunk(
    batch: list[Record],
    first: int,
    prefixes: dict[str, str],
    source: Source,
    context: ReaderContext,
) -> ListChunk:
    def cells(tag: str) -> list[Any]:
        return [record.get(tag) or "" for record in batch]

    def locate(row: int, _column: Column) -> Location:
        return player_location(source.name, first + row)

    details = {column: cells(tag) for column, tag in _DETAILS.items()}
    details[Players.title] = [
        record.get("title") or record.get("w_title") or "" for record in batch
    ]
    chunk = ListChunk(
        first + np.arange(len(batch)), parse_player_columns(details, locate, context), {}
    )
    for kind, prefix in prefixes.items():
        facts = {column: cells(prefix + tag) for column, tag in _FACTS.items()}
        if not prefix:
            facts[ListFacts.inactive] = cells("flag")
        chunk.facts_by_type[kind] = parse_columns(facts, locate, context)
    return chunk
