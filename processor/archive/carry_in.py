"""Last month's report as this month's list."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from processor.archive.carry_tables import (
    CARRIED,
    CarriedAbout,
    CarriedDecisions,
    CarriedEvents,
    CarriedHistory,
    CarriedPending,
    CarriedPlayers,
    CarriedRatings,
    CarriedRules,
    fingerprint,
)
from processor.archive.corrections import corrected_players, list_sheet
from processor.archive.rated_games import unpack_memory
from processor.archive.stored_report import StoredReport
from processor.loaders.cells.values import CellParsers
from processor.model.arrays import mapped, positions
from processor.model.codes import NOT_GIVEN, TYPES, WIN
from processor.model.decisions import LASTING, WHO_IS_IT, Decision, DecisionKind, Person
from processor.model.inputs import CarryOver, ListFacts, ListPart, PendingGames, SuppliedList
from processor.model.months import Month, month_number
from processor.model.problems import Refusal
from processor.model.report.fields import filled
from processor.model.report.tables import DecisionsTable


def read_report(stored: StoredReport) -> SuppliedList:
    with stored.reading_ahead([*(table.file_stem for table in CARRIED), *map(list_sheet, TYPES)]):
        return _read(stored)


def _read(stored: StoredReport) -> SuppliedList:
    people, ratings, history = (
        stored.table(CarriedPlayers),
        stored.table(CarriedRatings),
        stored.table(CarriedHistory),
    )
    pending, events, decided = (
        stored.table(CarriedPending),
        stored.table(CarriedEvents),
        stored.table(CarriedDecisions),
    )
    for table in (people, ratings, history, pending, events, decided):
        if fingerprint(table) != stored.about.get(table.file_stem):
            raise stored.damaged(table.file_stem)
    if (
        any(f"lists.{kind}" not in stored.about for kind in TYPES)
        or "federation" not in stored.about
    ):
        raise stored.damaged(CarriedAbout.file_stem)

    ids = pd.Index(people.id, dtype=object)
    parts = []
    for kind in [kind for kind in TYPES if stored.months(f"lists.{kind}")]:
        latest = _latest_list(ratings.rows(ratings.type == kind), ids, stored)
        lists = _earlier_lists(
            latest, history.rows(history.type == kind), ids, stored.months(f"lists.{kind}")[:-1]
        )
        everyone = np.arange(len(ids))
        parts += [
            ListPart(kind, month, everyone, own)
            for month, own in ({stored.period: latest} | lists).items()
        ]
    if {part.type for part in parts} < set(ratings.type) or not parts:
        raise stored.damaged(CarriedAbout.file_stem)
    try:
        memory = unpack_memory(events)
    except ValueError as error:
        raise stored.damaged(CarriedEvents.file_stem) from error

    carried = CarryOver(
        period=stored.period,
        pending=_pending(pending, ids),
        memory=memory,
        decisions=_decisions(decided, stored)
        if stored.format > 1
        else _decisions_of_format_1(decided, stored),
        rules_text=rules_text(stored),
        federation=stored.federation,
        rules_checksum=stored.rules_checksum,
        figures=stored.figures,
    )
    players = corrected_players(
        stored, people, ids, {own.type: own.facts for own in parts if own.month == stored.period}
    )
    where = stored.where(CarriedPlayers.file_stem)
    return SuppliedList(stored.source.name, players, parts, lambda _: where, carried)


def rules_text(stored: StoredReport) -> str:
    if stored.format == 1:
        return ""
    rules = stored.table(CarriedRules)
    if fingerprint(rules) != stored.about.get(rules.file_stem):
        raise stored.damaged(rules.file_stem)
    return "\n".join(rules.text[np.argsort(rules.line)])


def _latest_list(table: CarriedRatings, ids: "pd.Index[Any]", stored: StoredReport) -> ListFacts:
    rating = filled(table.rating, 0)
    guesses = mapped(table.guessed, CellParsers(stored.context.vocabulary).guessed, np.int32)
    given = {
        ListFacts.rating: rating,
        ListFacts.k: filled(table.k, 0),
        ListFacts.games: filled(table.games),
        ListFacts.total_games: filled(table.total_games),
        ListFacts.peak: filled(table.peak),
        ListFacts.inactive: table.inactive,
        ListFacts.last_game: mapped(table.last_game, month_number, np.int32),
        ListFacts.guesses: np.where(rating > 0, guesses, NOT_GIVEN),
    }
    columns = {
        column: column.held(0 if column is ListFacts.k else column.unit.blank, len(ids))
        for column in given
    }
    rows = positions(ids, table.id)
    for column, values in given.items():
        columns[column][rows] = values
    return ListFacts.of_columns(columns | {ListFacts.own_k: 1}, len(ids))


def _earlier_lists(
    latest: ListFacts, history: CarriedHistory, ids: "pd.Index[Any]", months: list[Month]
) -> dict[Month, ListFacts]:
    """Each from how it differs from the next."""
    lists, following = {}, latest
    for month in reversed(months):
        differing = history.rows(history.list == str(month))
        rating, k, rows = following.rating.copy(), following.k.copy(), positions(ids, differing.id)
        rating[rows], k[rows] = filled(differing.rating, 0), filled(differing.k, 0)
        lists[month] = following = ListFacts(rating=rating, k=k, own_k=latest.own_k)
    return lists


def _pending(table: CarriedPending, ids: "pd.Index[Any]") -> PendingGames:
    return PendingGames(
        player=positions(ids, table.id),
        type=mapped(table.type, TYPES.index, np.int8),
        period=mapped(table.period, month_number, np.int32),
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
            CarriedDecisions.of(stored.in_codes(stored.table(DecisionsTable))), stored
        )
    except Refusal:  # the officer may have deleted that sheet
        record = []
    record = [own for own in record if own.since == stored.period]
    ratings = {
        (own.name, own.id, own.event): own.value for own in record if own.kind is DecisionKind.GUEST
    }
    lasting = [
        replace(
            own, value=ratings.get((own.name, own.id, own.event), ""), shown=Person("", own.value)
        )
        if own.kind in WHO_IS_IT
        else own
        for own in _decisions(table, stored)
    ]
    return lasting + [own for own in record if own.kind not in LASTING]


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
            where=stored.source.where,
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
            shown=shown(row),
        )
        for row, number in enumerate(filled(table.number, 0).tolist())
    ]
