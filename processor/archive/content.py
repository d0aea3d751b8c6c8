"""Whether two reports say the same, whatever their bytes, language or format."""

import re

from processor.archive.carry_tables import CarriedHistory, CarriedPending, CarriedPlayers, CarriedRatings, fingerprint
from processor.archive.stored import Stored
from processor.model.report.fields import ShownTable
from processor.model.report.tables import EventsTable, GamesTable
from processor.text.language import texts

_OF_GAMES = (GamesTable.id, GamesTable.opponent_id, GamesTable.score, GamesTable.change, GamesTable.rating)
_OF_EVENTS = (EventsTable.event, EventsTable.start, EventsTable.end, EventsTable.games, EventsTable.counted)


def _rows(table: ShownTable) -> list[str]:
    return sorted(map(repr, zip(*(table[column].tolist() for column in table.given()), strict=True)))


def content_of(stored: Stored) -> object:
    """All that a reader or a later month relies on."""
    figures = [fingerprint(stored.table(kind)) for kind in (CarriedRatings, CarriedHistory, CarriedPending)]
    games = fingerprint(stored.table(GamesTable, _OF_GAMES))
    players = _rows(
        stored.table(CarriedPlayers, [own for own in CarriedPlayers.shown() if own is not CarriedPlayers.check])
    )
    about = [stored.about.get(item) for item in ("federation", "rules_checksum")]
    return figures, games, players, _rows(stored.table(EventsTable, _OF_EVENTS)), about


def recorded_inputs(stored: Stored) -> dict[str, str]:
    """The files that a workbook's first sheet says it was made from, and their checksums."""
    found = {}
    for sheet in stored.sheets("summary"):
        for row in range(len(sheet.rows)):
            label, checksum = sheet.text(row, 0), sheet.text(row, 1)
            if re.fullmatch(r"[0-9a-f]{64}", checksum):
                found[label.rpartition(" (")[0]] = checksum
    return found


def is_in_language(stored: Stored, code: str) -> bool:
    return stored.title("carry_about") == texts(code)["sheet.carry_about"]
