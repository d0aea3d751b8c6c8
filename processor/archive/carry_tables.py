"""The carry-over: the tables of a report that next month reads. docs/report.md describes them."""

import zlib
from typing import Any

import numpy as np

from processor.model.arrays import Array, groups, mapped, objects
from processor.model.codes import NOT_GIVEN
from processor.model.decisions import Decision
from processor.model.inputs import Players
from processor.model.report.fields import Kind, Shown, ShownTable
from processor.model.report.tables import DecisionsTable

REPORT_FORMAT = 2
NO_VALUE = "-"  # in CarriedAbout, where a blank would look like a lost cell


class CarriedAbout(ShownTable):
    file_stem = "carry_about"
    item: Shown = Shown(Kind.WORD)
    value: Shown = Shown(Kind.TEXT)
    meaning: Shown = Shown(Kind.PROSE)


class CarriedPlayers(ShownTable):
    file_stem = "carry_players"
    id: Shown = Shown(Kind.ID)
    name: Shown = Shown(Kind.TEXT)
    federation: Shown = Shown(Kind.TEXT)
    sex: Shown = Shown(Kind.TEXT)
    title: Shown = Shown(Kind.TEXT)
    birth_year: Shown = Shown(Kind.WHOLE)
    national_id: Shown = Shown(Kind.TEXT)
    check: Shown = Shown(Kind.TEXT)
    club: Shown = Shown(Kind.TEXT)
    region: Shown = Shown(Kind.TEXT)


class CarriedRatings(ShownTable):
    file_stem = "carry_ratings"
    type: Shown = Shown(Kind.WORD)
    id: Shown = Shown(Kind.ID)
    rating: Shown = Shown(Kind.WHOLE)
    k: Shown = Shown(Kind.WHOLE)
    games: Shown = Shown(Kind.WHOLE)
    total_games: Shown = Shown(Kind.WHOLE)
    peak: Shown = Shown(Kind.WHOLE)
    last_game: Shown = Shown(Kind.MONTH)
    inactive: Shown = Shown(Kind.FLAG)
    guessed: Shown = Shown(Kind.WORD)


class CarriedHistory(ShownTable):
    """Each earlier list, as the rows in which it differs from the next."""

    file_stem = "carry_history"
    list: Shown = Shown(Kind.MONTH)
    type: Shown = Shown(Kind.WORD)
    id: Shown = Shown(Kind.ID)
    rating: Shown = Shown(Kind.WHOLE)
    k: Shown = Shown(Kind.WHOLE)


class CarriedPending(ShownTable):
    file_stem = "carry_pending"
    type: Shown = Shown(Kind.WORD)
    id: Shown = Shown(Kind.ID)
    period: Shown = Shown(Kind.MONTH)
    event: Shown = Shown(Kind.TEXT)
    round: Shown = Shown(Kind.TEXT)
    opponent_id: Shown = Shown(Kind.TEXT)
    opponent_name: Shown = Shown(Kind.TEXT)
    opponent_rating: Shown = Shown(Kind.WHOLE)
    score: Shown = Shown(Kind.SCORE)
    disregarded: Shown = Shown(Kind.FLAG)


class CarriedEvents(ShownTable):
    """A row for each round of a sending, or more if its games would not fit a cell."""

    file_stem = "carry_events"
    key: Shown = Shown(Kind.WORD)
    event: Shown = Shown(Kind.TEXT)
    type: Shown = Shown(Kind.WORD)
    start: Shown = Shown(Kind.DATE)
    end: Shown = Shown(Kind.DATE)
    references: Shown = Shown(Kind.WORD)
    period: Shown = Shown(Kind.MONTH)
    round: Shown = Shown(Kind.TEXT)
    date: Shown = Shown(Kind.DATE)
    games: Shown = Shown(Kind.PACKED, heading="rated_games")
    file: Shown = Shown(Kind.TEXT)


class CarriedDecisions(DecisionsTable):
    file_stem = "carry_decisions"
    decision: Shown = Shown(Kind.WORD)
    type: Shown = Shown(Kind.WORD)
    # What the row showed that the decision was made about:
    shown_id: Shown = Shown(Kind.TEXT)
    shown_federation: Shown = Shown(Kind.TEXT)
    shown_birth_year: Shown = Shown(Kind.TEXT)
    shown_rating: Shown = Shown(Kind.TEXT)

    @classmethod
    def row_of(cls, decision: Decision) -> dict[Shown, Any]:
        shown = decision.shown
        return super().row_of(decision) | {
            cls.shown_id: shown.id,
            cls.shown_federation: shown.federation,
            cls.shown_birth_year: str(shown.birth_year or ""),
            cls.shown_rating: str(shown.rating or ""),
        }


class CarriedRules(ShownTable):
    """A federation's own rules file, line by line."""

    file_stem = "carry_rules"
    line: Shown = Shown(Kind.WHOLE)
    text: Shown = Shown(Kind.PACKED)


# Those that CarriedAbout has a fingerprint of.
CARRIED: tuple[type[ShownTable], ...] = (
    CarriedPlayers,
    CarriedRatings,
    CarriedHistory,
    CarriedPending,
    CarriedEvents,
    CarriedDecisions,
    CarriedRules,
)
# They are all text, so that the fingerprints of format 1 hold without them.
SINCE_FORMAT_2 = (
    CarriedPlayers.club,
    CarriedPlayers.region,
    CarriedEvents.file,
    CarriedDecisions.shown_id,
    CarriedDecisions.shown_federation,
    CarriedDecisions.shown_birth_year,
    CarriedDecisions.shown_rating,
)
CARRY_OVER: tuple[type[ShownTable], ...] = (CarriedAbout, *CARRIED)
# The details that an officer may correct in a report. `check` tells a corrected row from an untouched one.
EDITABLE = (Players.name, Players.federation, Players.sex, Players.title, Players.birth_year)


def row_checks(players: Players) -> Array:
    """A checksum of each player's EDITABLE details."""
    others = [players[column] for column in EDITABLE if column is not Players.name]
    group, first = groups(*others)
    seeds = np.array([zlib.crc32("|".join(str(values[row]) for values in others).encode()) for row in first], np.uint32)
    sums = np.fromiter(map(zlib.crc32, map(str.encode, players.name), seeds[group].tolist()), ">u4", len(players))
    # The letter keeps a spreadsheet from taking 12e45678 for a number.
    return objects(f" {sums.tobytes().hex(' ', sums.itemsize)}".replace(" ", " c").split()[: len(players)])


def fingerprint(table: ShownTable) -> str:
    """Changes with any row's figures or IDs, but not with the order of rows or with names."""
    mixed = np.zeros(len(table), np.uint64)
    for column in table.shown():
        if column.kind in (Kind.TEXT, Kind.PROSE) or column is CarriedPlayers.birth_year:
            continue
        if column.numeric or column.kind is Kind.FLAG:
            halves = np.nan_to_num(table[column].astype(float), nan=NOT_GIVEN) * 2
            values = halves.astype(np.int64).view(np.uint64)
        elif column.kind is Kind.ID:  # nearly all different, so `mapped` would save nothing
            values = np.fromiter(map(zlib.crc32, map(str.encode, table[column])), np.uint64, len(table))
        else:
            values = mapped(table[column], lambda value: zlib.crc32(str(value).encode()), np.uint64)
        mixed = (mixed + values) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return f"{len(table)} rows, x{int(mixed.sum()):016x}"
