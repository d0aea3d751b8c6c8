"""Reads FIDE's XML list as a stream, so that only one batch of players is ever held as XML."""

from collections.abc import Iterable, Iterator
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

_BATCH_PLAYERS = 50_000
# One player's XML may be this many times as long as a line of a text file.
_PLAYER_LENGTH_FACTOR = 10
_TAG_BY_PLAYER_COLUMN = {
    Players.id: "fideid",
    Players.name: "name",
    Players.federation: "country",
    Players.sex: "sex",
    Players.birth_year: "birthday",
}
_TAG_BY_FACT = {ListFacts.rating: "rating", ListFacts.games: "games", ListFacts.k: "k"}
# These give the prefix of each type's tags. A single list does not name its type.
_SINGLE_LIST_PREFIXES = {"": ""}
_COMBINED_LIST_PREFIXES = {"standard": "", "rapid": "rapid_", "blitz": "blitz_"}

# A record holds one player's texts by tag.
Record = dict[str, str | None]


def player_location(file_name: str, number: int) -> Location:
    return Location(file_name, phrase("common.player_number", number=number))


def read_xml(file: IO[bytes], source: Source, context: ReaderContext) -> list[ListChunk]:
    records = _read_records(file, source)
    chunks: list[ListChunk] = []
    prefix_by_type = _SINGLE_LIST_PREFIXES
    while batch := list(islice(records, _BATCH_PLAYERS)):
        if not chunks and _is_combined_list(batch):
            prefix_by_type = _COMBINED_LIST_PREFIXES
        first_number = len(chunks) * _BATCH_PLAYERS + 1
        chunks.append(_parse_batch(batch, first_number, prefix_by_type, source, context))
        check_limit("rows", len(chunks) * _BATCH_PLAYERS, source.location)
    return chunks


def _is_combined_list(records: list[Record]) -> bool:
    return any("rapid_rating" in record or "blitz_rating" in record for record in records)


def _read_records(file: IO[bytes], source: Source) -> Iterator[Record]:
    """Yields each player as soon as the next one starts, and drops it from the tree."""
    builder = ElementTree.TreeBuilder()
    # A root of our own gives access to the tree while it grows. Its only child is the list.
    root = builder.start("document", {})
    parser = ElementTree.XMLParser(target=builder)
    bytes_since_player = 0
    try:
        while chunk := file.read(SNIFF_BYTES):
            parser.feed(chunk)
            # The last player may be incomplete.
            complete_players = root[0][:-1] if len(root) else []
            bytes_since_player = 0 if complete_players else bytes_since_player + len(chunk)
            check_limit("line_length", bytes_since_player / _PLAYER_LENGTH_FACTOR, source.location)
            yield from _to_records(complete_players)
            if complete_players:
                del root[0][:-1]
        parser.close()
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        line, _column = getattr(error, "position", (1, 0))
        raise refusal("damaged-file", line_location(source.name, line)) from error
    yield from _to_records(root[0])


def _to_records(players: Iterable[ElementTree.Element]) -> Iterator[Record]:
    return ({field.tag: field.text for field in player} for player in players)


def _parse_batch(
    batch: list[Record],
    first_number: int,
    prefix_by_type: dict[str, str],
    source: Source,
    context: ReaderContext,
) -> ListChunk:
    def cells_of(tag: str) -> list[Any]:
        return [record.get(tag) or "" for record in batch]

    def locate(row: int, _column: Column) -> Location:
        return player_location(source.name, first_number + row)

    player_cells = {column: cells_of(tag) for column, tag in _TAG_BY_PLAYER_COLUMN.items()}
    player_cells[Players.title] = [
        record.get("title") or record.get("w_title") or "" for record in batch
    ]
    players = parse_player_columns(player_cells, locate, context)

    facts_by_type = {}
    for rating_type, prefix in prefix_by_type.items():
        fact_cells = {column: cells_of(prefix + tag) for column, tag in _TAG_BY_FACT.items()}
        if not prefix:
            fact_cells[ListFacts.inactive] = cells_of("flag")
        facts_by_type[rating_type] = parse_columns(fact_cells, locate, context)
    return ListChunk(first_number + np.arange(len(batch)), players, facts_by_type)
