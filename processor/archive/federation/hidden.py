"""Who was hidden when the public files were last made, so that a lost row of the register is noticed."""

import json
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from processor.archive.federation.folder import FederationFolder
from processor.writers.atomic import write_atomically

HIDDEN_FORMAT = 1


def hidden_ids_path(folder: FederationFolder) -> Path:
    return folder.kept_dir / "hidden.json"


def read_saved_hidden_ids(folder: FederationFolder) -> set[str]:
    with suppress(OSError, ValueError, TypeError, KeyError):
        return set(map(str, json.loads(hidden_ids_path(folder).read_bytes())["ids"]))
    return set()


def save_hidden_ids(folder: FederationFolder, ids: Collection[str]) -> None:
    if set(ids) != read_saved_hidden_ids(folder):
        write_atomically(
            hidden_ids_path(folder),
            json.dumps({"format": HIDDEN_FORMAT, "ids": sorted(ids)}).encode(),
        )
