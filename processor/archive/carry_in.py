"""Reads last month's report as this month's list. `carry_out.py` wrote its carry-over."""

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
    CarriedSpellings,
    table_digest,
)
from processor.archive.corrections import read_corrected_players
from processor.archive.rated_games import read_event_memory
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
from processor.model.report.fields import ReportTable, fill_blanks
from processor.model.report.tables import DecisionsTable


def read_report_as_list(report: StoredReport) -> SuppliedList:
    """Returns the report's lists and the rest of its carry-over, or refuses a damaged report."""
    carried_players = report.read_table(CarriedPlayers)
    ratings = report.read_table(CarriedRatings)
    history = report.read_table(CarriedHistory)
    pending = report.read_table(CarriedPending)
    events = report.read_table(CarriedEvents)
    decisions = report.read_table(CarriedDecisions)
    for table in (carried_players, ratings, history, pending, events, decisions):
        _check_digest(report, table)
    required_items = [f"lists.{rating_type}" for rating_type in RATING_TYPES] + ["federation"]
    if any(item not in report.metadata for item in required_items):
        raise report.damage_error(CarriedAbout.file_stem)

    player_ids = pd.Index(carried_players.id, dtype=object)
    parts = _build_list_parts(report, ratings, history, player_ids)
    event_memory = read_event_memory(report, events)

    unpack_decisions = (
        _unpack_decisions if report.format_version > 1 else _unpack_format_1_decisions
    )
    carry_over = CarryOver(
        period=report.period,
        pending=_unpack_pending_games(pending, player_ids),
        memory=event_memory,
        decisions=unpack_decisions(decisions, report),
        rules_text=read_rules_text(report),
        federation=report.federation,
        rules_checksum=report.rules_checksum,
        figures_digest=report.figures_digest,
        spellings_by_row=_unpack_spellings(read_spellings(report), player_ids),
    )
    latest_lists = {part.type: part.facts for part in parts if part.month == report.period}
    players = read_corrected_players(report, carried_players, player_ids, latest_lists)
    location = report.sheet_location(CarriedPlayers.file_stem)
    return SuppliedList(
        file=report.source.name,
        players=players,
        parts=parts,
        locate=lambda _row: location,
        carry_over=carry_over,
    )


def read_rules_text(report: StoredReport) -> str:
    """Returns the custom rules that the report holds, or a blank if it holds none."""
    if report.format_version == 1:
        return ""
    rules = report.read_table(CarriedRules)
    _check_digest(report, rules)
    return "\n".join(rules.text[np.argsort(rules.line)])


def read_spellings(report: StoredReport) -> CarriedSpellings:
    """Returns the names that came from event files. An older report does not say which did."""
    if CarriedSpellings.file_stem not in report.metadata:
        return CarriedSpellings()
    spellings = report.read_table(CarriedSpellings)
    _check_digest(report, spellings)
    return spellings


def _unpack_spellings(table: CarriedSpellings, player_ids: "pd.Index[Any]") -> dict[int, list[str]]:
    spellings_by_row: dict[int, list[str]] = {}
    for row, name in zip(find_positions(player_ids, table.id).tolist(), table.name, strict=True):
        spellings_by_row.setdefault(row, []).append(name)
    return spellings_by_row


def _check_digest(report: StoredReport, table: ReportTable) -> None:
    if table_digest(table) != report.metadata.get(table.file_stem):
        raise report.damage_error(table.file_stem)


def _build_list_parts(
    report: StoredReport,
    ratings: CarriedRatings,
    history: CarriedHistory,
    player_ids: "pd.Index[Any]",
) -> list[ListPart]:
    """Returns a part for each rating type and month that the report holds a list of."""
    parts = []
    for rating_type in RATING_TYPES:
        months = report.metadata_months(f"lists.{rating_type}")
        if not months:
            continue
        latest_list = _unpack_latest_list(
            ratings.rows(ratings.type == rating_type), player_ids, report
        )
        earlier_lists = _unpack_earlier_lists(
            latest_list, history.rows(history.type == rating_type), player_ids, months[:-1]
        )
        lists_by_month = {report.period: latest_list} | earlier_lists
        all_rows = np.arange(len(player_ids))
        for month, facts in lists_by_month.items():
            parts.append(ListPart(rating_type, month, all_rows, facts))
    types_with_lists = {part.type for part in parts}
    if not parts or not types_with_lists.issuperset(ratings.type):
        raise report.damage_error(CarriedAbout.file_stem)
    return parts


def _unpack_latest_list(
    table: CarriedRatings, player_ids: "pd.Index[Any]", report: StoredReport
) -> ListFacts:
    """Returns a list with a row for every carried player, from the rows of one rating type."""
    ratings = fill_blanks(table.rating, 0)
    parse_guesses = CellParsers(report.context.vocabulary).parse_guesses
    guesses = map_distinct(table.guessed, parse_guesses, np.int32)
    values_by_column = {
        ListFacts.rating: ratings,
        ListFacts.k: fill_blanks(table.k, 0),
        ListFacts.games: fill_blanks(table.games),
        ListFacts.total_games: fill_blanks(table.total_games),
        ListFacts.peak: fill_blanks(table.peak),
        ListFacts.inactive: table.inactive,
        ListFacts.last_game: map_distinct(table.last_game, parse_month_number, np.int32),
        ListFacts.guesses: np.where(ratings > 0, guesses, NOT_GIVEN),
    }
    player_rows = find_positions(player_ids, table.id)
    columns = {}
    for column, values in values_by_column.items():
        # A player who has never had a rating of this type is not in the table, and stays blank.
        blank = 0 if column is ListFacts.k else column.unit.blank
        columns[column] = column.coerce(blank, len(player_ids))
        columns[column][player_rows] = values
    columns[ListFacts.is_k_computed] = 1
    return ListFacts.from_columns(columns, len(player_ids))


def _unpack_earlier_lists(
    latest_list: ListFacts,
    history: CarriedHistory,
    player_ids: "pd.Index[Any]",
    months: list[Month],
) -> dict[Month, ListFacts]:
    """Rebuilds each month's list, the latest first, from how it differs from the next."""
    lists_by_month = {}
    next_list = latest_list
    for month in reversed(months):
        differences = history.rows(history.list == str(month))
        player_rows = find_positions(player_ids, differences.id)
        rating = next_list.rating.copy()
        rating[player_rows] = fill_blanks(differences.rating, 0)
        k = next_list.k.copy()
        k[player_rows] = fill_blanks(differences.k, 0)
        next_list = ListFacts(rating=rating, k=k, is_k_computed=latest_list.is_k_computed)
        lists_by_month[month] = next_list
    return lists_by_month


def _unpack_pending_games(table: CarriedPending, player_ids: "pd.Index[Any]") -> PendingGames:
    return PendingGames(
        player=find_positions(player_ids, table.id),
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


def _unpack_format_1_decisions(table: CarriedDecisions, report: StoredReport) -> list[Decision]:
    """Returns the decisions of a report in format 1, which carried only the lasting ones.

    It kept the ID of the decided row under Value, and so lost a guest's rating. The month's own
    decisions are in full on its visible sheet, which makes up for both.
    """
    month_decisions = _read_month_decisions(report)
    guest_ratings = {
        (decision.name, decision.id, decision.event): decision.value
        for decision in month_decisions
        if decision.kind is DecisionKind.GUEST
    }
    decisions = []
    for decision in _unpack_decisions(table, report):
        if decision.kind in IDENTITY_DECISIONS:
            rating = guest_ratings.get((decision.name, decision.id, decision.event), "")
            person = Person(name="", id=decision.value)
            decision = replace(decision, value=rating, original_person=person)
        decisions.append(decision)
    decisions += [
        decision for decision in month_decisions if decision.kind not in LASTING_DECISIONS
    ]
    return decisions


def _read_month_decisions(report: StoredReport) -> list[Decision]:
    """Returns the decisions on the report's visible sheet that were made in its own month."""
    try:
        table = report.words_to_codes(report.read_table(DecisionsTable))
        decisions = _unpack_decisions(CarriedDecisions.from_table(table), report)
    except Refusal:  # The officer may have deleted that sheet.
        return []
    return [decision for decision in decisions if decision.since == report.period]


def _unpack_decisions(table: CarriedDecisions, report: StoredReport) -> list[Decision]:
    return [
        Decision(
            kind=DecisionKind(table.decision[row]),
            location=report.source.location,
            name=table.name[row],
            id=table.id[row],
            event=table.event[row],
            number=number,
            round=table.round[row],
            opponent=table.opponent[row],
            type=table.type[row],
            value=table.value[row],
            reason=table.reason[row],
            since=Month.parse(table.since[row]) or report.period,
            original_person=_unpack_original_person(table, row),
        )
        for row, number in enumerate(fill_blanks(table.number, 0).tolist())
    ]


def _unpack_original_person(table: CarriedDecisions, row: int) -> Person:
    return Person(
        name="",
        id=table.shown_id[row],
        federation=table.shown_federation[row],
        birth_year=_int_or_zero(table.shown_birth_year[row]),
        rating=_int_or_zero(table.shown_rating[row]),
    )


def _int_or_zero(text: str) -> int:
    return int(text) if text.isdecimal() else 0
