"""The carry-over: the tables of a report that next month reads. docs/report.md describes them."""

import zlib
from typing import Any

import numpy as np

from processor.model.arrays import Array, group_rows, map_distinct, object_array, take_or_default
from processor.model.codes import NOT_GIVEN
from processor.model.decisions import Decision
from processor.model.inputs import Players
from processor.model.report.fields import ColumnKind, ReportColumn, ReportTable
from processor.model.report.tables import DecisionsTable
from processor.model.table import PooledTexts

REPORT_FORMAT = 2
NO_VALUE = "-"  # This is used in CarriedAbout, where a blank would look like a lost cell.

# These two mix a row's cells into its hash. The multiplier is 2**64 divided by the golden ratio.
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_HASH_SHIFT = np.uint64(29)


class CarriedAbout(ReportTable):
    """The report's metadata, such as its format, its month and the other tables' digests."""

    file_stem = "carry_about"
    item: ReportColumn = ReportColumn(ColumnKind.WORD)
    value: ReportColumn = ReportColumn(ColumnKind.TEXT)
    meaning: ReportColumn = ReportColumn(ColumnKind.PROSE)


class CarriedPlayers(ReportTable):
    """The details of every player whom next month must know, whether on a list or not."""

    file_stem = "carry_players"
    id: ReportColumn = ReportColumn(ColumnKind.ID)
    name: ReportColumn = ReportColumn(ColumnKind.TEXT)
    federation: ReportColumn = ReportColumn(ColumnKind.TEXT)
    sex: ReportColumn = ReportColumn(ColumnKind.TEXT)
    title: ReportColumn = ReportColumn(ColumnKind.TEXT)
    birth_year: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    national_id: ReportColumn = ReportColumn(ColumnKind.TEXT)
    # This is a checksum of the player's details, which `row_checksums` makes.
    check: ReportColumn = ReportColumn(ColumnKind.TEXT)
    club: ReportColumn = ReportColumn(ColumnKind.TEXT)
    region: ReportColumn = ReportColumn(ColumnKind.TEXT)


class CarriedRatings(ReportTable):
    """Each player's rating and track record, in each type that they have ever been rated in."""

    file_stem = "carry_ratings"
    type: ReportColumn = ReportColumn(ColumnKind.WORD)
    id: ReportColumn = ReportColumn(ColumnKind.ID)
    rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    k: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)  # These were counted in this period.
    total_games: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    peak: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    last_game: ReportColumn = ReportColumn(ColumnKind.MONTH)
    inactive: ReportColumn = ReportColumn(ColumnKind.FLAG)
    # This names the parts of the track record that nobody told us, such as `peak-unknown`.
    guessed: ReportColumn = ReportColumn(ColumnKind.WORD)


class CarriedHistory(ReportTable):
    """Each earlier list, as the rows in which it differs from the next."""

    file_stem = "carry_history"
    list: ReportColumn = ReportColumn(ColumnKind.MONTH)
    type: ReportColumn = ReportColumn(ColumnKind.WORD)
    id: ReportColumn = ReportColumn(ColumnKind.ID)
    rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    k: ReportColumn = ReportColumn(ColumnKind.WHOLE)


class CarriedPending(ReportTable):
    """The games of unrated players that wait for a first rating."""

    file_stem = "carry_pending"
    type: ReportColumn = ReportColumn(ColumnKind.WORD)
    id: ReportColumn = ReportColumn(ColumnKind.ID)
    period: ReportColumn = ReportColumn(ColumnKind.MONTH)
    event: ReportColumn = ReportColumn(ColumnKind.TEXT)
    round: ReportColumn = ReportColumn(ColumnKind.TEXT)
    opponent_id: ReportColumn = ReportColumn(ColumnKind.TEXT)
    opponent_name: ReportColumn = ReportColumn(ColumnKind.TEXT)
    opponent_rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    score: ReportColumn = ReportColumn(ColumnKind.SCORE)
    disregarded: ReportColumn = ReportColumn(ColumnKind.FLAG)


class CarriedEvents(ReportTable):
    """The remembered games, which `rated_games.py` packs.

    Each round of a submission has a row, or several if its games would not fit one cell.
    """

    file_stem = "carry_events"
    # Every submission of one event has the same key.
    key: ReportColumn = ReportColumn(ColumnKind.WORD)
    event: ReportColumn = ReportColumn(ColumnKind.TEXT)
    type: ReportColumn = ReportColumn(ColumnKind.WORD)
    start: ReportColumn = ReportColumn(ColumnKind.DATE)
    end: ReportColumn = ReportColumn(ColumnKind.DATE)
    # These are Chess-Results' and FIDE's numbers for the event.
    references: ReportColumn = ReportColumn(ColumnKind.WORD)
    period: ReportColumn = ReportColumn(ColumnKind.MONTH)
    round: ReportColumn = ReportColumn(ColumnKind.TEXT)
    date: ReportColumn = ReportColumn(ColumnKind.DATE)
    games: ReportColumn = ReportColumn(ColumnKind.PACKED, heading="rated_games")
    file: ReportColumn = ReportColumn(ColumnKind.TEXT)


class CarriedDecisions(DecisionsTable):
    """The decisions that are handed on to next month, in codes rather than words."""

    file_stem = "carry_decisions"
    decision: ReportColumn = ReportColumn(ColumnKind.WORD)
    type: ReportColumn = ReportColumn(ColumnKind.WORD)
    # These are the details in the row that the decision was made about.
    shown_id: ReportColumn = ReportColumn(ColumnKind.TEXT)
    shown_federation: ReportColumn = ReportColumn(ColumnKind.TEXT)
    shown_birth_year: ReportColumn = ReportColumn(ColumnKind.TEXT)
    shown_rating: ReportColumn = ReportColumn(ColumnKind.TEXT)

    @classmethod
    def row_for(cls, decision: Decision) -> dict[ReportColumn, Any]:
        person = decision.original_person
        return super().row_for(decision) | {
            cls.shown_id: person.id,
            cls.shown_federation: person.federation,
            cls.shown_birth_year: str(person.birth_year or ""),
            cls.shown_rating: str(person.rating or ""),
        }


class CarriedRules(ReportTable):
    """A federation's file of custom rules, line by line."""

    file_stem = "carry_rules"
    line: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    # Unlike free text, a packed column counts towards the table's digest.
    text: ReportColumn = ReportColumn(ColumnKind.PACKED)


class CarriedSpellings(ReportTable):
    """The names that players took from event files, and that a fuller spelling may replace.

    Releases up to 2.0 did not write this table, and pass it over.
    """

    file_stem = "carry_spellings"
    id: ReportColumn = ReportColumn(ColumnKind.ID)
    name: ReportColumn = ReportColumn(ColumnKind.TEXT)


# CarriedAbout has a digest of each of these.
DIGESTED_TABLES: tuple[type[ReportTable], ...] = (
    CarriedPlayers,
    CarriedRatings,
    CarriedHistory,
    CarriedPending,
    CarriedEvents,
    CarriedDecisions,
    CarriedRules,
    CarriedSpellings,
)
# Digests skip free text, so adding these columns left the digests of format 1 valid.
COLUMNS_SINCE_FORMAT_2 = (
    CarriedPlayers.club,
    CarriedPlayers.region,
    CarriedEvents.file,
    CarriedDecisions.shown_id,
    CarriedDecisions.shown_federation,
    CarriedDecisions.shown_birth_year,
    CarriedDecisions.shown_rating,
)
CARRY_OVER_TABLES: tuple[type[ReportTable], ...] = (CarriedAbout, *DIGESTED_TABLES)
# An officer may correct these details in a report. The column `check` tells a corrected row from
# an untouched one.
EDITABLE_COLUMNS = (
    Players.name,
    Players.federation,
    Players.sex,
    Players.title,
    Players.birth_year,
)


def row_checksums(players: Players) -> Array:
    """Returns a checksum of each player's editable details, such as `c0a1b2c3d`.

    It is the CRC-32 of the other details followed by the name. Many players share the other
    details, so that part is worked out once for each group of them.
    """
    details = [players[column] for column in EDITABLE_COLUMNS if column is not Players.name]
    group_of_player, first_rows = group_rows(*details)
    group_texts = ("|".join(str(values[row]) for values in details) for row in first_rows)
    group_crcs = np.array([zlib.crc32(text.encode()) for text in group_texts], np.uint32)
    details_crcs = group_crcs[group_of_player].tolist()
    # The second argument of crc32 is the checksum to go on from.
    crcs = map(zlib.crc32, map(str.encode, players.name), details_crcs)
    hex_words = np.fromiter(crcs, ">u4", len(players)).tobytes().hex(" ", bytes_per_sep=4)
    # The letter keeps a spreadsheet from taking 12e45678 for a number.
    checksums = "c" + hex_words.replace(" ", " c") if hex_words else ""
    return object_array(checksums.split())


def table_digest(table: ReportTable) -> str:
    """Returns a digest that changes with any row's figures or IDs.

    It leaves out years of birth and all free text, such as names. It is a sum over the rows, so
    their order makes no difference.
    """
    row_hashes = np.zeros(len(table), np.uint64)
    for column in table.report_columns():
        is_free_text = column.kind in (ColumnKind.TEXT, ColumnKind.PROSE)
        if is_free_text or column is CarriedPlayers.birth_year:
            continue
        row_hashes = (row_hashes + _hash_column(table, column)) * _HASH_MULTIPLIER
        row_hashes ^= row_hashes >> _HASH_SHIFT
    return f"{len(table)} rows, x{int(row_hashes.sum()):016x}"


def _hash_column(table: ReportTable, column: ReportColumn) -> Array:
    """Hashes a column through its pool, unless it uses only a small part of that."""
    values = table.raw_values(column)
    if isinstance(values, PooledTexts) and len(values.pool) < 2 * len(values):
        return take_or_default(_hash_cells(values.pool, column), values.rows, zlib.crc32(b""))
    return _hash_cells(table[column], column)


def _hash_cells(values: Array, column: ReportColumn) -> Array:
    """Returns an unsigned 64-bit number for each of a column's values."""
    if column.is_numeric or column.kind is ColumnKind.FLAG:
        # Doubling makes a score of a half a whole number.
        doubled_values: Array = np.nan_to_num(values.astype(float), nan=NOT_GIVEN) * 2
        return doubled_values.astype(np.int64).view(np.uint64)
    if column.kind is ColumnKind.ID:
        # IDs are nearly all different, so `map_distinct` would save nothing.
        return np.fromiter(map(zlib.crc32, map(str.encode, values)), np.uint64, len(values))
    return map_distinct(values, lambda value: zlib.crc32(str(value).encode()), np.uint64)
