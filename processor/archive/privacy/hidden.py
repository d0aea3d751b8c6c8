"""Remembers who was hidden when the public files were last made, and the stand-ins for IDs.

If a hidden player's row is lost from the register, this is how they stay hidden.
"""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from processor.archive.federation.folder import FederationFolder
from processor.model.report.privacy import bare_id
from processor.writers.atomic import write_atomically

HIDDEN_FORMAT = 1
STAND_INS_FORMAT = 1
_DAMAGE = (OSError, ValueError, TypeError, KeyError, AttributeError)


@dataclass(frozen=True)
class SavedHidden:
    # The name finds a player again if their ID changes. It is blank if it is not known.
    names_by_id: dict[str, str] = field(default_factory=dict)
    # The officer has said that these are not the hidden players whose names they share.
    shown_ids: frozenset[str] = frozenset()


def _hidden_path(folder: FederationFolder) -> Path:
    return folder.kept_dir / "hidden.json"


def read_saved_hidden(folder: FederationFolder) -> SavedHidden | None:
    """Returns None if the file is missing or damaged."""
    with suppress(*_DAMAGE):
        content = json.loads(_hidden_path(folder).read_bytes())
        names = content.get("names", {})
        return SavedHidden(
            {str(player_id): str(names.get(player_id, "")) for player_id in content["ids"]},
            frozenset(map(str, content.get("shown", ()))),
        )
    return None


def save_hidden(folder: FederationFolder, hidden: SavedHidden) -> None:
    if hidden != read_saved_hidden(folder):
        content = {
            "format": HIDDEN_FORMAT,
            "ids": sorted(hidden.names_by_id),
            "names": hidden.names_by_id,
            "shown": sorted(hidden.shown_ids),
        }
        write_atomically(_hidden_path(folder), json.dumps(content, sort_keys=True).encode())


def forget_hidden(folder: FederationFolder, ids: Collection[str]) -> None:
    """Notes that these players are shown on purpose, and so have not lost their rows."""
    if ids and (saved := read_saved_hidden(folder)):
        bare_ids = set(map(bare_id, ids))
        kept_names = {
            player_id: name
            for player_id, name in saved.names_by_id.items()
            if bare_id(player_id) not in bare_ids
        }
        save_hidden(folder, replace(saved, names_by_id=kept_names))


def save_shown(folder: FederationFolder, player_id: str) -> None:
    """Notes that a player is not the hidden one whose name they share."""
    saved = read_saved_hidden(folder) or SavedHidden()
    save_hidden(folder, replace(saved, shown_ids=saved.shown_ids | {player_id}))


def _stand_ins_path(folder: FederationFolder) -> Path:
    return folder.kept_dir / "stand-ins.json"


def read_stand_ins(folder: FederationFolder) -> dict[str, str]:
    """Returns the stand-ins by private ID, or none if the file is missing or damaged."""
    with suppress(*_DAMAGE):
        content = json.loads(_stand_ins_path(folder).read_bytes())
        return {player_id: str(stand_in) for player_id, stand_in in content["stand_ins"].items()}
    return {}


def save_stand_ins(folder: FederationFolder, stand_ins_by_id: dict[str, str]) -> None:
    if stand_ins_by_id != read_stand_ins(folder):
        content = {"format": STAND_INS_FORMAT, "stand_ins": stand_ins_by_id}
        write_atomically(_stand_ins_path(folder), json.dumps(content).encode())
