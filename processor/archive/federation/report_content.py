"""Whether two reports say the same, whatever their bytes, language or format."""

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
from processor.model.report.fields import ReportTable
from processor.model.report.tables import EventsTable, GamesTable

_OF_GAMES = (
    GamesTable.id,
    GamesTable.opponent_id,
    GamesTable.score,
    GamesTable.change,
    GamesTable.rating,
)
_OF_EVENTS = (
    EventsTable.event,
    EventsTable.start,
    EventsTable.end,
    EventsTable.games,
    EventsTable.counted,
)


def _rows(table: ReportTable) -> list[str]:
    return sorted(
        map(repr, zip(*(table[column].tolist() for column in table.present_columns()), strict=True))
    )


def comparable_content(stored: StoredReport) -> object:
    """All that a reader or a later month relies on, but for the players' details and the rules."""
    figures = [
        table_digest(stored.read_table(kind))
        for kind in (CarriedRatings, CarriedHistory, CarriedPending)
    ]
    games = table_digest(stored.read_table(GamesTable, _OF_GAMES))
    return (
        figures,
        games,
        _rows(stored.read_table(EventsTable, _OF_EVENTS)),
        stored.metadata.get("federation"),
    )


def carry_same_decisions_and_games(one: StoredReport, other: StoredReport) -> bool:
    """Says whether two reports give the next month the same decisions and remembered games."""
    if one.format_version != other.format_version:
        return True  # format 1 kept less, and that is no difference between the months
    kinds = (CarriedDecisions, CarriedEvents)
    return all(_rows(one.read_table(kind)) == _rows(other.read_table(kind)) for kind in kinds)


def ids_with_changed_details(one: StoredReport, other: StoredReport) -> set[str]:
    """The IDs of the players whose details differ. Format 1 knew no clubs."""
    columns = [own for own in CarriedPlayers.report_columns() if own is not CarriedPlayers.check]
    columns = [
        own
        for own in columns
        if min(one.format_version, other.format_version) > 1 or own not in COLUMNS_SINCE_FORMAT_2
    ]
    tables = [stored.read_table(CarriedPlayers, columns) for stored in (one, other)]
    ours, theirs = (
        set(zip(*(own[column].astype(str).tolist() for column in columns), strict=True))
        for own in tables
    )
    return {row[0] for row in ours ^ theirs}


def read_recorded_inputs(stored: StoredReport) -> dict[str, tuple[FileRole, str]]:
    """The files that a workbook's first sheet says it was made from: what each was used as, and its checksum."""
    found = {}
    endings = {
        f" ({words})": role for role in FileRole for words in stored.words.words_for(f"role.{role}")
    }
    for sheet in stored.read_sheets("summary"):
        for row in range(len(sheet.rows)):
            label = sheet.text(row, 0)
            checksum = sheet.text(row, 1)
            ending = max(filter(label.endswith, endings), key=len, default="")
            if ending and re.fullmatch(r"[0-9a-f]{64}", checksum):
                found[label.removesuffix(ending)] = endings[ending], checksum
    return found


def is_in_language(stored: StoredReport, code: str) -> bool:
    """Returns whether the report is a workbook that was written in that language."""
    return (
        stored.workbook is not None and stored.words.language(stored.workbook.sheet_names) == code
    )
