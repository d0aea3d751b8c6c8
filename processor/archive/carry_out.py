"""Makes the carry-over. `carry_in.py` reads it back."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from processor.archive.carry_tables import (
    NO_VALUE,
    REPORT_FORMAT,
    CarriedAbout,
    CarriedDecisions,
    CarriedHistory,
    CarriedPending,
    CarriedPlayers,
    CarriedRatings,
    CarriedRules,
    CarriedSpellings,
    row_checksums,
    table_digest,
)
from processor.archive.rated_games import pack_event_memory
from processor.archive.rule_numbers import pack_rule_summary
from processor.model.arrays import Array, ranks_from_order
from processor.model.codes import RATING_TYPES
from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.ratings import RatedType
from processor.model.report.fields import (
    ReportTable,
    blank_zeros,
    guess_texts,
    month_texts,
    nullable_ints,
)
from processor.model.report.month import MonthReport
from processor.model.report.tables import FirstGamesTable
from processor.model.table import TEXT, Columns, PooledTexts
from processor.resources import setting
from processor.text.language import Language
from processor.version import __version__

_LINE_BREAK_IN_ARRAY = re.compile(r"(?<=[\[,])\n")  # It follows `[` or a comma.


class _AboutRow(NamedTuple):
    item: str
    value: object
    meaning: str


def build_carry_over(report: MonthReport, say: Language) -> list[ReportTable]:
    """Returns the tables that next month reads, with the one that describes them first."""
    month = report.rated_month.resolved
    rated_types = report.rated_month.by_type
    builder = _PlayerTablesBuilder(report)
    tables = [
        builder.build_players(),
        CarriedRatings.concat(list(map(builder.build_ratings, rated_types))),
        CarriedHistory.concat(list(map(builder.build_history, rated_types))),
        CarriedPending.concat(list(map(builder.build_pending, rated_types))),
        pack_event_memory(month, report.player_order),
        CarriedDecisions.from_decisions(month.decisions_to_carry_over, report.period),
        _build_rules(report.rules_text),
        builder.build_spellings(),
    ]
    return [_build_about(report, tables, say), *tables]


def _build_rules(rules_text: str) -> CarriedRules:
    # An array of numbers takes one line, and not one for each number.
    compact_text = _LINE_BREAK_IN_ARRAY.sub(" ", rules_text)
    lines = [line for line in compact_text.split("\n") if line]
    return CarriedRules(line=list(range(1, len(lines) + 1)), text=lines)


def _carried_months(rated_type: RatedType) -> list[Month]:
    """Returns the months of the new list and of the earlier ones that are carried with it."""
    list_count = setting("carry_over", "lists") + 1
    return sorted(rated_type.lists)[-list_count:]


def _build_about(report: MonthReport, tables: list[ReportTable], say: Language) -> CarriedAbout:
    previous_digest = report.rated_month.resolved.previous_figures_digest
    rows = [
        _AboutRow("format", REPORT_FORMAT, say("about.format")),
        _AboutRow("period", f"list {report.period}", say("about.period")),
        _AboutRow("program", f"rating-processor {__version__}", say("about.program")),
        _AboutRow("federation", report.summary.federation, say("about.federation")),
        _AboutRow("rules_checksum", report.rules_checksum, say("about.rules_checksum")),
        _AboutRow("follows", previous_digest, say("about.follows")),
    ]
    for rating_type in RATING_TYPES:
        rows += _describe_rating_type(report, rating_type, say)
    for table in tables:
        rows.append(_AboutRow(table.file_stem, table_digest(table), say("about.carry")))
    return CarriedAbout(
        item=[row.item for row in rows],
        value=[str(row.value) or NO_VALUE for row in rows],
        meaning=[row.meaning for row in rows],
    )


def _describe_rating_type(report: MonthReport, rating_type: str, say: Language) -> list[_AboutRow]:
    rated_types = report.rated_month.by_type
    months = _carried_months(rated_types[rating_type]) if rating_type in rated_types else []
    published_count = np.count_nonzero(report.tables.new_list.type == rating_type)
    rule_numbers = pack_rule_summary(report.rule_summaries[rating_type])
    numbers_text = " ".join(f"{name}={number}" for name, number in rule_numbers.items())
    return [
        _AboutRow(f"lists.{rating_type}", " ".join(map(str, months)), say("about.lists")),
        _AboutRow(f"published.{rating_type}", published_count, say("about.published")),
        _AboutRow(f"rules.{rating_type}", numbers_text, say("about.rules")),
    ]


class _PlayerTablesBuilder:
    """Builds the tables about players. Each has the carried players only, in order of ID."""

    def __init__(self, report: MonthReport) -> None:
        month = report.rated_month.resolved
        rows_in_id_order = report.player_order.by_id
        self._rated_types = report.rated_month.by_type
        self._players = month.identified.players
        self._spellings_by_player = month.identified.spellings_by_player
        self._pending_games_by_type = report.pending_games
        self._is_carried = month.membership.is_carried_over
        self._id_ranks = ranks_from_order(rows_in_id_order)
        self._carried_rows = rows_in_id_order[self._is_carried[rows_in_id_order]]

    def _select_carried_rows(self, player_of_row: Array) -> Array:
        """Returns the rows of a table that are about carried players, in order of their IDs."""
        rows = np.flatnonzero(self._is_carried[player_of_row])
        return rows[np.argsort(self._id_ranks[player_of_row[rows]], kind="stable")]

    def build_players(self) -> CarriedPlayers:
        players = self._players
        rows = self._carried_rows
        text_columns = [column for column in Players.columns if column.unit is TEXT]
        columns: Columns = {column: PooledTexts(players[column], rows) for column in text_columns}
        columns[CarriedPlayers.birth_year] = blank_zeros(players.birth_year[rows])
        # The checksums are made in the players' own order, which is that of their names in memory.
        columns[CarriedPlayers.check] = PooledTexts(row_checksums(players), rows)
        return CarriedPlayers.from_columns(columns, len(rows))

    def build_spellings(self) -> CarriedSpellings:
        spellings_by_player = self._spellings_by_player
        players = [player for player, names in spellings_by_player.items() for _ in names]
        names = [name for names in spellings_by_player.values() for name in names]
        table = CarriedSpellings(id=self._players.id[players], name=names)
        return table.rows(self._select_carried_rows(np.array(players, int)))

    def build_ratings(self, rating_type: str) -> CarriedRatings:
        """Returns a row for everyone who has ever had a rating of this type."""
        rated_type = self._rated_types[rating_type]
        was_ever_rated = rated_type.track_record.peak[self._carried_rows] > 0
        player_rows = self._carried_rows[was_ever_rated]
        new_list = rated_type.new_list.rows(player_rows)
        track_record = rated_type.track_record.rows(player_rows)
        is_unrated = new_list.rating == 0
        return CarriedRatings(
            type=rating_type,
            id=PooledTexts(self._players.id, player_rows),
            rating=nullable_ints(new_list.rating, blank=is_unrated),
            k=nullable_ints(new_list.k, blank=is_unrated),
            games=nullable_ints(track_record.games, blank=is_unrated),
            total_games=nullable_ints(track_record.total_games, blank=is_unrated),
            peak=track_record.peak,
            last_game=month_texts(track_record.last_game),
            inactive=track_record.inactive,
            guessed=guess_texts(track_record.guesses),
        )

    def build_history(self, rating_type: str) -> CarriedHistory:
        """Returns the rows in which each earlier list differs from the next."""
        rated_type = self._rated_types[rating_type]
        parts = []
        player_rows_of_parts = []
        for month, next_month in pairwise(_carried_months(rated_type)):
            old_list = rated_type.lists[month]
            next_list = rated_type.lists[next_month]
            differs = (old_list.rating != next_list.rating) | (old_list.k != next_list.k)
            player_rows = np.flatnonzero(differs)
            ratings = old_list.rating[player_rows]
            part = CarriedHistory(
                list=str(month),
                type=rating_type,
                id=PooledTexts(self._players.id, player_rows),
                rating=blank_zeros(ratings),
                k=nullable_ints(old_list.k[player_rows], blank=ratings == 0),
            )
            parts.append(part)
            player_rows_of_parts.append(player_rows)
        carried_rows = self._select_carried_rows(np.concatenate(player_rows_of_parts))
        return CarriedHistory.concat(parts).rows(carried_rows)

    def build_pending(self, rating_type: str) -> CarriedPending:
        """Returns the games of the players who are still waiting for a first rating."""
        is_newly_rated = self._rated_types[rating_type].is_newly_rated
        games = self._pending_games_by_type[rating_type]
        games = games.rows(~is_newly_rated[games.player])
        games = games.rows(self._select_carried_rows(games.player))
        table = FirstGamesTable.from_games(rating_type, games, self._players)
        return replace(CarriedPending.from_table(table), disregarded=games.disregarded)
