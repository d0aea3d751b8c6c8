"""Remembers who was hidden when the public files were last made.

If a hidden player's row is lost from the register, this is how the loss is noticed.
"""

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
    """Returns the saved IDs, or none if the file is missing or damaged."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        content = json.loads(hidden_ids_path(folder).read_bytes())
        return set(map(str, content["ids"]))
    return set()


def save_hidden_ids(folder: FederationFolder, ids: Collection[str]) -> None:
    if set(ids) != read_saved_hidden_ids(folder):
        content = {"format": HIDDEN_FORMAT, "ids": sorted(ids)}
        write_atomically(hidden_ids_path(folder), json.dumps(content).encode())
