"""Makes the carry-over. `carry_in.py` reads it back."""

import re
from dataclasses import replace
from itertools import pairwise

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


def build_carry_over(report: MonthReport, say: Language) -> list[ReportTable]:
    month, by_type = report.rated_month.resolved, report.rated_month.by_type
    carrier = _Carrier(report)
    tables = [
        carrier.players_table(),
        CarriedRatings.concat([carrier.ratings(kind, rated) for kind, rated in by_type.items()]),
        CarriedHistory.concat([carrier.history(kind, rated) for kind, rated in by_type.items()]),
        CarriedPending.concat([carrier.pending(kind, rated) for kind, rated in by_type.items()]),
        pack_event_memory(month, report.player_order),
        CarriedDecisions.from_decisions(month.decisions_carried, report.period),
        _rules(report.rules_text),
    ]
    return [_about(report, tables, say), *tables]


def _rules(text: str) -> CarriedRules:
    # A table of numbers takes one line, and not one for each.
    lines = [line for line in re.sub(r"(?<=[\[,])\n", " ", text).split("\n") if line]
    return CarriedRules(line=list(range(1, len(lines) + 1)), text=lines)


def _months_kept(rated: RatedType) -> list[Month]:
    return sorted(rated.lists)[-setting("carry_over", "lists") - 1 :]


def _about(report: MonthReport, tables: list[ReportTable], say: Language) -> CarriedAbout:
    items = [
        ("format", REPORT_FORMAT, say("about.format")),
        ("period", f"list {report.period}", say("about.period")),
        ("program", f"rating-processor {__version__}", say("about.program")),
        ("federation", report.summary.federation, say("about.federation")),
        ("rules_checksum", report.rules_checksum, say("about.rules_checksum")),
        ("follows", report.rated_month.resolved.previous_figures_digest, say("about.follows")),
    ]
    for kind in RATING_TYPES:
        months = (
            _months_kept(report.rated_month.by_type[kind])
            if kind in report.rated_month.by_type
            else []
        )
        rule_numbers = pack_rule_summary(report.rule_summaries[kind])
        numbers = " ".join(f"{name}={number}" for name, number in rule_numbers.items())
        items += [
            (f"lists.{kind}", " ".join(map(str, months)), say("about.lists")),
            (
                f"published.{kind}",
                np.count_nonzero(report.tables.new_list.type == kind),
                say("about.published"),
            ),
            (f"rules.{kind}", numbers, say("about.rules")),
        ]
    items += [(table.file_stem, table_digest(table), say("about.carry")) for table in tables]
    names, values, meanings = zip(*items, strict=True)
    return CarriedAbout(
        item=names, value=[str(value) or NO_VALUE for value in values], meaning=meanings
    )


class _Carrier:
    """Each table has the carried players only, in order of ID."""

    def __init__(self, report: MonthReport) -> None:
        month, by_id = report.rated_month.resolved, report.player_order.by_id
        self.players, self.pending_games = month.identified.players, report.pending_games
        self.is_carried, self.place = month.membership.is_carried_over, ranks_from_order(by_id)
        self.carried = by_id[self.is_carried[by_id]]

    def _in_order(self, player: Array) -> Array:
        rows = np.flatnonzero(self.is_carried[player])
        return rows[np.argsort(self.place[player[rows]], kind="stable")]

    def players_table(self) -> CarriedPlayers:
        own, who = self.players, self.carried
        texts = [column for column in Players.columns if column.unit is TEXT]
        columns: Columns = {column: PooledTexts(own[column], who) for column in texts}
        columns[CarriedPlayers.birth_year] = blank_zeros(own.birth_year[who])
        # In the players' own order, which is that of their names in memory.
        return CarriedPlayers.from_columns(
            columns | {CarriedPlayers.check: PooledTexts(row_checksums(own), who)}, len(who)
        )

    def ratings(self, kind: str, rated: RatedType) -> CarriedRatings:
        """Of everyone who has ever had one."""
        who = self.carried[rated.track_record.peak[self.carried] > 0]
        published, standing = rated.new_list.rows(who), rated.track_record.rows(who)
        unrated = published.rating == 0
        return CarriedRatings(
            type=kind,
            id=PooledTexts(self.players.id, who),
            rating=nullable_ints(published.rating, blank=unrated),
            k=nullable_ints(published.k, blank=unrated),
            games=nullable_ints(standing.games, blank=unrated),
            total_games=nullable_ints(standing.total_games, blank=unrated),
            peak=standing.peak,
            last_game=month_texts(standing.last_game),
            inactive=standing.inactive,
            guessed=guess_texts(standing.guesses),
        )

    def history(self, kind: str, rated: RatedType) -> CarriedHistory:
        parts, players = [], []
        for month, following in pairwise(_months_kept(rated)):
            then, later = rated.lists[month], rated.lists[following]
            who = np.flatnonzero((then.rating != later.rating) | (then.k != later.k))
            rating, k = (
                blank_zeros(then.rating[who]),
                nullable_ints(then.k[who], blank=then.rating[who] == 0),
            )
            parts.append(
                CarriedHistory(
                    list=str(month),
                    type=kind,
                    id=PooledTexts(self.players.id, who),
                    rating=rating,
                    k=k,
                )
            )
            players.append(who)
        return CarriedHistory.concat(parts).rows(self._in_order(np.concatenate(players)))

    def pending(self, kind: str, rated: RatedType) -> CarriedPending:
        games = self.pending_games[kind].rows(
            ~rated.is_newly_rated[self.pending_games[kind].player]
        )
        games = games.rows(self._in_order(games.player))
        shown = FirstGamesTable.from_games(kind, games, self.players)
        return replace(CarriedPending.from_table(shown), disregarded=games.disregarded)
