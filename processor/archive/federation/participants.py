"""Who played in each published month, so that the guests are known without the players' index.

It is a cache of the reports: delete it, and it is made again.
"""

import json
from contextlib import suppress
from pathlib import Path

from processor.archive.stored_report import StoredReport
from processor.model.months import Month
from processor.model.report.tables import GamesTable
from processor.writers.atomic import write_atomically

# These are the IDs and names in a month's games. An ID comes once for each name that it has.
Participants = list[tuple[str, str]]


def read_participants(report: StoredReport) -> Participants:
    # A nameless player's row would look like a note if it had no type.
    games = report.read_table(GamesTable, [GamesTable.type, GamesTable.id, GamesTable.name])
    return list(dict.fromkeys(zip(games.id, games.name, strict=True)))


class ParticipantsCache:
    """Keeps a file for each month, with the digest of the report that it was read from."""

    def __init__(self, cache_dir: Path) -> None:
        self.path = cache_dir / "participants"

    def get(self, period: Month, digest: str) -> Participants | None:
        """Returns None if the file is missing or damaged, or is of another report."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            note = json.loads((self.path / f"{period}.json").read_bytes())
            if note["report"] == digest:
                return [(player_id, name) for player_id, name in note["participants"]]
        return None

    def save(self, period: Month, digest: str, participants: Participants) -> None:
        note = {"report": digest, "participants": participants}
        write_atomically(self.path / f"{period}.json", json.dumps(note).encode())
