"""The carry-over: the tables of a report that next month reads. docs/report.md describes them."""

import zlib
from typing import Any

import numpy as np

from processor.model.arrays import Array, group_rows, map_distinct, object_array
from processor.model.codes import NOT_GIVEN
from processor.model.decisions import Decision
from processor.model.inputs import Players
from processor.model.report.fields import ColumnKind, ReportColumn, ReportTable
from processor.model.report.tables import DecisionsTable

REPORT_FORMAT = 2
NO_VALUE = "-"  # in CarriedAbout, where a blank would look like a lost cell


class CarriedAbout(ReportTable):
    file_stem = "carry_about"
    item: ReportColumn = ReportColumn(ColumnKind.WORD)
    value: ReportColumn = ReportColumn(ColumnKind.TEXT)
    meaning: ReportColumn = ReportColumn(ColumnKind.PROSE)


class CarriedPlayers(ReportTable):
    file_stem = "carry_players"
    id: ReportColumn = ReportColumn(ColumnKind.ID)
    name: ReportColumn = ReportColumn(ColumnKind.TEXT)
    federation: ReportColumn = ReportColumn(ColumnKind.TEXT)
    sex: ReportColumn = ReportColumn(ColumnKind.TEXT)
    title: ReportColumn = ReportColumn(ColumnKind.TEXT)
    birth_year: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    national_id: ReportColumn = ReportColumn(ColumnKind.TEXT)
    check: ReportColumn = ReportColumn(ColumnKind.TEXT)
    club: ReportColumn = ReportColumn(ColumnKind.TEXT)
    region: ReportColumn = ReportColumn(ColumnKind.TEXT)


class CarriedRatings(ReportTable):
    file_stem = "carry_ratings"
    type: ReportColumn = ReportColumn(ColumnKind.WORD)
    id: ReportColumn = ReportColumn(ColumnKind.ID)
    rating: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    k: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    games: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    total_games: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    peak: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    last_game: ReportColumn = ReportColumn(ColumnKind.MONTH)
    inactive: ReportColumn = ReportColumn(ColumnKind.FLAG)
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
    """A row for each round of a sending, or more if its games would not fit a cell."""

    file_stem = "carry_events"
    key: ReportColumn = ReportColumn(ColumnKind.WORD)
    event: ReportColumn = ReportColumn(ColumnKind.TEXT)
    type: ReportColumn = ReportColumn(ColumnKind.WORD)
    start: ReportColumn = ReportColumn(ColumnKind.DATE)
    end: ReportColumn = ReportColumn(ColumnKind.DATE)
    references: ReportColumn = ReportColumn(ColumnKind.WORD)
    period: ReportColumn = ReportColumn(ColumnKind.MONTH)
    round: ReportColumn = ReportColumn(ColumnKind.TEXT)
    date: ReportColumn = ReportColumn(ColumnKind.DATE)
    games: ReportColumn = ReportColumn(ColumnKind.PACKED, heading="rated_games")
    file: ReportColumn = ReportColumn(ColumnKind.TEXT)


class CarriedDecisions(DecisionsTable):
    file_stem = "carry_decisions"
    decision: ReportColumn = ReportColumn(ColumnKind.WORD)
    type: ReportColumn = ReportColumn(ColumnKind.WORD)
    # What the row showed that the decision was made about:
    shown_id: ReportColumn = ReportColumn(ColumnKind.TEXT)
    shown_federation: ReportColumn = ReportColumn(ColumnKind.TEXT)
    shown_birth_year: ReportColumn = ReportColumn(ColumnKind.TEXT)
    shown_rating: ReportColumn = ReportColumn(ColumnKind.TEXT)

    @classmethod
    def row_for(cls, decision: Decision) -> dict[ReportColumn, Any]:
        shown = decision.original_person
        return super().row_for(decision) | {
            cls.shown_id: shown.id,
            cls.shown_federation: shown.federation,
            cls.shown_birth_year: str(shown.birth_year or ""),
            cls.shown_rating: str(shown.rating or ""),
        }


class CarriedRules(ReportTable):
    """A federation's own rules file, line by line."""

    file_stem = "carry_rules"
    line: ReportColumn = ReportColumn(ColumnKind.WHOLE)
    text: ReportColumn = ReportColumn(ColumnKind.PACKED)


# Those that CarriedAbout has a fingerprint of.
DIGESTED_TABLES: tuple[type[ReportTable], ...] = (
    CarriedPlayers,
    CarriedRatings,
    CarriedHistory,
    CarriedPending,
    CarriedEvents,
    CarriedDecisions,
    CarriedRules,
)
# They are all text, so that the fingerprints of format 1 hold without them.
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
# The details that an officer may correct in a report. `check` tells a corrected row from an untouched one.
EDITABLE_COLUMNS = (
    Players.name,
    Players.federation,
    Players.sex,
    Players.title,
    Players.birth_year,
)


def row_checksums(players: Players) -> Array:
    """A checksum of each player's EDITABLE details."""
    others = [players[column] for column in EDITABLE_COLUMNS if column is not Players.name]
    group, first = group_rows(*others)
    seeds = np.array(
        [zlib.crc32("|".join(str(values[row]) for values in others).encode()) for row in first],
        np.uint32,
    )
    sums = np.fromiter(
        map(zlib.crc32, map(str.encode, players.name), seeds[group].tolist()), ">u4", len(players)
    )
    # The letter keeps a spreadsheet from taking 12e45678 for a number.
    return object_array(
        f" {sums.tobytes().hex(' ', sums.itemsize)}".replace(" ", " c").split()[: len(players)]
    )


def table_digest(table: ReportTable) -> str:
    """Changes with any row's figures or IDs, but not with the order of rows or with names."""
    mixed = np.zeros(len(table), np.uint64)
    for column in table.report_columns():
        if (
            column.kind in (ColumnKind.TEXT, ColumnKind.PROSE)
            or column is CarriedPlayers.birth_year
        ):
            continue
        if column.is_numeric or column.kind is ColumnKind.FLAG:
            halves = np.nan_to_num(table[column].astype(float), nan=NOT_GIVEN) * 2
            values = halves.astype(np.int64).view(np.uint64)
        elif (
            column.kind is ColumnKind.ID
        ):  # nearly all different, so `map_distinct` would save nothing
            values = np.fromiter(
                map(zlib.crc32, map(str.encode, table[column])), np.uint64, len(table)
            )
        else:
            values = map_distinct(
                table[column], lambda value: zlib.crc32(str(value).encode()), np.uint64
            )
        mixed = (mixed + values) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return f"{len(table)} rows, x{int(mixed.sum()):016x}"
