"""Who was hidden when the public files were last made, so that a lost row of the register is noticed."""

import json
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from processor.archive.federation.folder import FederationFolder
from processor.writers.atomic import write_whole

HIDDEN_FORMAT = 1


def hidden_note(folder: FederationFolder) -> Path:
    return folder.kept / "hidden.json"


def hidden_before(folder: FederationFolder) -> set[str]:
    with suppress(OSError, ValueError, TypeError, KeyError):
        return set(map(str, json.loads(hidden_note(folder).read_bytes())["ids"]))
    return set()


def note_hidden(folder: FederationFolder, ids: Collection[str]) -> None:
    if set(ids) != hidden_before(folder):
        write_whole(
            hidden_note(folder), json.dumps({"format": HIDDEN_FORMAT, "ids": sorted(ids)}).encode()
        )
