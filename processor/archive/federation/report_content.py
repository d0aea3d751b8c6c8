"""Tells whether two reports say the same, whatever their bytes, language or format."""

import re

from processor.archive.carry_tables import (
    COLUMNS_SINCE_FORMAT_2,
    CarriedDecisions,
    CarriedEvents,
    CarriedHistory,
    CarriedPending,
    CarriedPlayers,
    CarriedRatings,
    table_digest,
)
from processor.archive.stored_report import StoredReport
from processor.model.inputs import FileRole
from processor.model.report.fields import ReportColumn, ReportTable
from processor.model.report.tables import EventsTable, GamesTable

_COMPARED_GAME_COLUMNS = (
    GamesTable.id,
    GamesTable.opponent_id,
    GamesTable.score,
    GamesTable.change,
    GamesTable.rating,
)
_COMPARED_EVENT_COLUMNS = (
    EventsTable.event,
    EventsTable.start,
    EventsTable.end,
    EventsTable.games,
    EventsTable.counted,
)
_SHA_256 = re.compile(r"[0-9a-f]{64}")


def _sorted_row_texts(table: ReportTable) -> list[str]:
    columns = [table[column].tolist() for column in table.present_columns()]
    return sorted(repr(row) for row in zip(*columns, strict=True))


def comparable_content(report: StoredReport) -> object:
    """Returns all that a reader or a later month relies on, except players' details and rules."""
    figure_digests = [
        table_digest(report.read_table(table_class))
        for table_class in (CarriedRatings, CarriedHistory, CarriedPending)
    ]
    games_digest = table_digest(report.read_table(GamesTable, _COMPARED_GAME_COLUMNS))
    event_rows = _sorted_row_texts(report.read_table(EventsTable, _COMPARED_EVENT_COLUMNS))
    return figure_digests, games_digest, event_rows, report.metadata.get("federation")


def carry_same_decisions_and_games(first: StoredReport, second: StoredReport) -> bool:
    """Says whether two reports give the next month the same decisions and remembered games."""
    if first.format_version != second.format_version:
        # Format 1 kept less, and that is no difference between the months.
        return True
    for table_class in (CarriedDecisions, CarriedEvents):
        first_rows = _sorted_row_texts(first.read_table(table_class))
        second_rows = _sorted_row_texts(second.read_table(table_class))
        if first_rows != second_rows:
            return False
    return True


def ids_with_changed_details(first: StoredReport, second: StoredReport) -> set[str]:
    """Returns the IDs of the players whose details differ between two reports."""
    columns = CarriedPlayers.report_columns()
    columns.remove(CarriedPlayers.check)
    if min(first.format_version, second.format_version) == 1:
        # Format 1 knew no clubs or regions.
        columns = [column for column in columns if column not in COLUMNS_SINCE_FORMAT_2]
    differing_rows = _read_player_rows(first, columns) ^ _read_player_rows(second, columns)
    return {player_id for player_id, *_ in differing_rows}


def _read_player_rows(report: StoredReport, columns: list[ReportColumn]) -> set[tuple[str, ...]]:
    players = report.read_table(CarriedPlayers, columns)
    texts = [players[column].astype(str).tolist() for column in columns]
    return set(zip(*texts, strict=True))


def read_recorded_inputs(report: StoredReport) -> dict[str, tuple[FileRole, str]]:
    """Returns the role and digest of each file that a workbook was made from, by the file's name.

    The first sheet has a row for each: a label such as `games.csv (events)`, and then the digest.
    """
    roles_by_ending = {
        f" ({words})": role for role in FileRole for words in report.words.words_for(f"role.{role}")
    }
    inputs_by_name = {}
    for sheet in report.read_sheets("summary"):
        for row in range(len(sheet.rows)):
            label = sheet.text(row, 0)
            digest = sheet.text(row, 1)
            ending = max(filter(label.endswith, roles_by_ending), key=len, default="")
            if ending and _SHA_256.fullmatch(digest):
                inputs_by_name[label.removesuffix(ending)] = (roles_by_ending[ending], digest)
    return inputs_by_name


def is_in_language(report: StoredReport, language_code: str) -> bool:
    """Says whether the report is a workbook that was written in that language."""
    if report.workbook is None:
        return False
    return report.words.language(report.workbook.sheet_names) == language_code
