"""Reads a published month back from its workbook."""

from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from processor.archive.carry_tables import (
    CarriedEvents,
    CarriedPending,
)
from processor.archive.corrections import list_sheet_code
from processor.archive.statements import read_coded_table, read_merged_ids, select_counted_games
from processor.archive.stored_report import StoredReport
from processor.model.arrays import NO_ROW, find_positions, take_or_default
from processor.model.codes import RATING_TYPES
from processor.model.inputs import Players
from processor.model.problems import refusal
from processor.model.report.public import PersonalTables, PublicList, UncensoredMonth
from processor.model.report.tables import (
    ChangesTable,
    EventsTable,
    FirstGamesTable,
    FirstRatingsTable,
    GamesTable,
    ListTable,
    PendingTable,
)


def read_published_list(report: StoredReport) -> ListTable:
    """Returns the lists of all rating types, each in order of rank.

    `peak` is the highest rating known, and `guessed` says if a higher one is implied.
    """
    lists = [
        _read_list_of_type(report, rating_type)
        for rating_type in RATING_TYPES
        if report.metadata_months(f"lists.{rating_type}")
    ]
    return ListTable.concat(lists)


def _read_list_of_type(report: StoredReport, rating_type: str) -> ListTable:
    """Returns a list's sheet, completed with the columns that only the carry-over has."""
    sheet_code = list_sheet_code(rating_type)
    table = report.read_table(ListTable, ListTable.sheet_columns(), sheet_code)
    table = report.words_to_codes(table)

    ratings = report.ratings.rows(report.ratings.type == rating_type)
    players = report.players
    player_rows = find_positions(players.id, table.id)
    rating_rows = find_positions(ratings.id, table.id)
    has_other_rating = take_or_default(ratings.rating, rating_rows, 0) != table.rating
    is_edited = (rating_rows == NO_ROW) | has_other_rating
    if is_edited.any():
        names = table.name[is_edited].tolist()
        raise refusal("report-edited", report.sheet_location(sheet_code), names=names)

    ratings = ratings.rows(rating_rows)
    table = replace(
        table,
        type=rating_type,
        period=str(report.period),
        total_games=ratings.total_games,
        peak=ratings.peak,
        guessed=ratings.guessed,
        club=players.club[player_rows],
        region=players.region[player_rows],
    )
    # The officer may have sorted the sheet.
    return table.rows(np.argsort(table.rank, kind="stable"))


def read_published_month(report: StoredReport) -> UncensoredMonth:
    """Returns all that the month's public files are made from, before anyone is hidden."""
    tables = _read_personal_tables(report)
    event_columns = EventsTable.report_columns()
    # Earlier releases did not write this column, and nothing public needs it.
    event_columns.remove(EventsTable.checked_against)
    events = report.words_to_codes(report.read_table(EventsTable, event_columns))
    unnamed_events = find_unnamed_events(report, events, tables.first_rating_games)
    return UncensoredMonth(
        period=report.period,
        players=Players.from_table(report.players),
        rating_list=PublicList.from_table(read_published_list(report)),
        tables=tables,
        events=events,
        unnamed_events=unnamed_events,
        former_ids=read_merged_ids(report),
        has_custom_rules=bool(report.rules_checksum),
    )


def _read_personal_tables(report: StoredReport) -> PersonalTables:
    pending_games = select_counted_games(report.read_table(CarriedPending))
    first_rating_games = report.words_to_codes(report.read_table(FirstGamesTable))
    return PersonalTables(
        games=read_coded_table(report, GamesTable),
        changes=report.words_to_codes(report.read_table(ChangesTable)),
        first_ratings=report.words_to_codes(report.read_table(FirstRatingsTable)),
        pending=report.words_to_codes(report.read_table(PendingTable)),
        first_rating_games=FirstGamesTable.concat([first_rating_games, pending_games]),
        rule_summaries={
            rating_type: report.rule_summary(rating_type) for rating_type in RATING_TYPES
        },
    )


def find_unnamed_events(
    report: StoredReport, events: EventsTable, first_rating_games: FirstGamesTable
) -> frozenset[str]:
    """Returns what the report calls the events that have no name but that of their file."""
    remembered_events = report.read_table(CarriedEvents, [CarriedEvents.key, CarriedEvents.event])
    stated_names = set(remembered_events.event)
    unnamed_events = set()
    for name, file in zip(events.event, events.file, strict=True):
        file_without_suffix = file.removesuffix(PurePosixPath(file).suffix)
        if name not in stated_names and name.startswith(file_without_suffix):
            unnamed_events.add(name)
    earlier_events = set(first_rating_games.event) - set(events.event)
    return frozenset(unnamed_events | (earlier_events - stated_names))
