"""Last month's report as this month's list."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from processor.archive.carry_tables import (
    CarriedAbout,
    CarriedDecisions,
    CarriedEvents,
    CarriedHistory,
    CarriedPending,
    CarriedPlayers,
    CarriedRatings,
    CarriedRules,
    table_digest,
)
from processor.archive.corrections import read_corrected_players
from processor.archive.rated_games import unpack_event_memory
from processor.archive.stored_report import StoredReport
from processor.loaders.cells.values import CellParsers
from processor.model.arrays import find_positions, map_distinct
from processor.model.codes import NOT_GIVEN, RATING_TYPES, WIN
from processor.model.decisions import (
    IDENTITY_DECISIONS,
    LASTING_DECISIONS,
    Decision,
    DecisionKind,
    Person,
)
from processor.model.inputs import CarryOver, ListFacts, ListPart, PendingGames, SuppliedList
from processor.model.months import Month, parse_month_number
from processor.model.problems import Refusal
from processor.model.report.fields import fill_blanks
from processor.model.report.tables import DecisionsTable


def read_report_as_list(stored: StoredReport) -> SuppliedList:
    people, ratings, history = (
        stored.read_table(CarriedPlayers),
        stored.read_table(CarriedRatings),
        stored.read_table(CarriedHistory),
    )
    pending, events, decided = (
        stored.read_table(CarriedPending),
        stored.read_table(CarriedEvents),
        stored.read_table(CarriedDecisions),
    )
    for table in (people, ratings, history, pending, events, decided):
        if table_digest(table) != stored.metadata.get(table.file_stem):
            raise stored.damage_error(table.file_stem)
    if (
        any(f"lists.{kind}" not in stored.metadata for kind in RATING_TYPES)
        or "federation" not in stored.metadata
    ):
        raise stored.damage_error(CarriedAbout.file_stem)

    ids = pd.Index(people.id, dtype=object)
    parts = []
    for kind in [kind for kind in RATING_TYPES if stored.metadata_months(f"lists.{kind}")]:
        latest = _latest_list(ratings.rows(ratings.type == kind), ids, stored)
        lists = _earlier_lists(
            latest,
            history.rows(history.type == kind),
            ids,
            stored.metadata_months(f"lists.{kind}")[:-1],
        )
        everyone = np.arange(len(ids))
        parts += [
            ListPart(kind, month, everyone, own)
            for month, own in ({stored.period: latest} | lists).items()
        ]
    if {part.type for part in parts} < set(ratings.type) or not parts:
        raise stored.damage_error(CarriedAbout.file_stem)
    try:
        memory = unpack_event_memory(events)
    except ValueError as error:
        raise stored.damage_error(CarriedEvents.file_stem) from error

    carried = CarryOver(
        period=stored.period,
        pending=_pending(pending, ids),
        memory=memory,
        decisions=_decisions(decided, stored)
        if stored.format_version > 1
        else _decisions_of_format_1(decided, stored),
        rules_text=read_rules_text(stored),
        federation=stored.federation,
        rules_checksum=stored.rules_checksum,
        figures_digest=stored.figures_digest,
    )
    players = read_corrected_players(
        stored, people, ids, {own.type: own.facts for own in parts if own.month == stored.period}
    )
    where = stored.sheet_location(CarriedPlayers.file_stem)
    return SuppliedList(stored.source.name, players, parts, lambda _: where, carried)


def read_rules_text(stored: StoredReport) -> str:
    if stored.format_version == 1:
        return ""
    rules = stored.read_table(CarriedRules)
    if table_digest(rules) != stored.metadata.get(rules.file_stem):
        raise stored.damage_error(rules.file_stem)
    return "\n".join(rules.text[np.argsort(rules.line)])


def _latest_list(table: CarriedRatings, ids: "pd.Index[Any]", stored: StoredReport) -> ListFacts:
    rating = fill_blanks(table.rating, 0)
    guesses = map_distinct(
        table.guessed, CellParsers(stored.context.vocabulary).parse_guesses, np.int32
    )
    given = {
        ListFacts.rating: rating,
        ListFacts.k: fill_blanks(table.k, 0),
        ListFacts.games: fill_blanks(table.games),
        ListFacts.total_games: fill_blanks(table.total_games),
        ListFacts.peak: fill_blanks(table.peak),
        ListFacts.inactive: table.inactive,
        ListFacts.last_game: map_distinct(table.last_game, parse_month_number, np.int32),
        ListFacts.guesses: np.where(rating > 0, guesses, NOT_GIVEN),
    }
    columns = {
        column: column.coerce(0 if column is ListFacts.k else column.unit.blank, len(ids))
        for column in given
    }
    rows = find_positions(ids, table.id)
    for column, values in given.items():
        columns[column][rows] = values
    return ListFacts.from_columns(columns | {ListFacts.is_k_computed: 1}, len(ids))


def _earlier_lists(
    latest: ListFacts, history: CarriedHistory, ids: "pd.Index[Any]", months: list[Month]
) -> dict[Month, ListFacts]:
    """Each from how it differs from the next."""
    lists, following = {}, latest
    for month in reversed(months):
        differing = history.rows(history.list == str(month))
        rating, k, rows = (
            following.rating.copy(),
            following.k.copy(),
            find_positions(ids, differing.id),
        )
        rating[rows], k[rows] = fill_blanks(differing.rating, 0), fill_blanks(differing.k, 0)
        lists[month] = following = ListFacts(rating=rating, k=k, is_k_computed=latest.is_k_computed)
    return lists


def _pending(table: CarriedPending, ids: "pd.Index[Any]") -> PendingGames:
    return PendingGames(
        player=find_positions(ids, table.id),
        type=map_distinct(table.type, RATING_TYPES.index, np.int8),
        period=map_distinct(table.period, parse_month_number, np.int32),
        event=table.event,
        round=table.round,
        opponent_id=table.opponent_id,
        opponent_name=table.opponent_name,
        opponent_rating=table.opponent_rating,
        score=table.score * WIN,
        disregarded=table.disregarded,
    )


def _decisions_of_format_1(table: CarriedDecisions, stored: StoredReport) -> list[Decision]:
    """It kept the row's ID under Value, and so lost a guest's rating. The month's own decisions are on its record."""
    try:
        record = _decisions(
            CarriedDecisions.from_table(stored.words_to_codes(stored.read_table(DecisionsTable))),
            stored,
        )
    except Refusal:  # the officer may have deleted that sheet
        record = []
    record = [own for own in record if own.since == stored.period]
    ratings = {
        (own.name, own.id, own.event): own.value for own in record if own.kind is DecisionKind.GUEST
    }
    lasting = [
        replace(
            own,
            value=ratings.get((own.name, own.id, own.event), ""),
            original_person=Person("", own.value),
        )
        if own.kind in IDENTITY_DECISIONS
        else own
        for own in _decisions(table, stored)
    ]
    return lasting + [own for own in record if own.kind not in LASTING_DECISIONS]


def _decisions(table: CarriedDecisions, stored: StoredReport) -> list[Decision]:
    def shown(row: int) -> Person:
        born, rating = (
            int(own[row]) if own[row].isdecimal() else 0
            for own in (table.shown_birth_year, table.shown_rating)
        )
        return Person("", table.shown_id[row], table.shown_federation[row], born, rating)

    return [
        Decision(
            kind=DecisionKind(table.decision[row]),
            location=stored.source.location,
            name=table.name[row],
            id=table.id[row],
            event=table.event[row],
            number=number,
            round=table.round[row],
            opponent=table.opponent[row],
            type=table.type[row],
            value=table.value[row],
            reason=table.reason[row],
            since=Month.parse(table.since[row]) or stored.period,
            original_person=shown(row),
        )
        for row, number in enumerate(fill_blanks(table.number, 0).tolist())
    ]
