"""Removing an opening list that was given by mistake, and getting it back."""

from pathlib import Path

from processor.archive.decisions import format_decisions_csv
from processor.archive.federation.digests import file_digest
from processor.archive.federation.folder import ANSWERS_FILE, FederationFolder, next_numbered_dir
from processor.jobs.federation.answering import (
    add_decisions,
    decisions_about_file,
    load_decisions,
    remove_decisions,
)
from processor.jobs.federation.federation import Federation
from processor.jobs.federation.setting_up import change_settings, opening_list_paths
from processor.loaders.containers.discovery import is_hidden
from processor.model.federation import FromZero
from processor.model.locations import Location
from processor.model.options import UnlistedPolicy
from processor.model.problems import refusal
from processor.writers.atomic import SHORT_LOCK_TIMEOUT, folder_lock

# This hidden file lies beside a removed list, and holds the answers about it.
_ANSWERS_NOTE = f".{ANSWERS_FILE}"
# This one says that unlisted players were asked about, until the list was removed.
_ASKED_NOTE = ".asked"


def _removed_dir(folder: FederationFolder) -> Path:
    return folder.kept_dir / "opening-lists"


def removed_opening_lists(folder: FederationFolder) -> dict[str, Path]:
    """Returns the removed lists by their keys, `N/name`. N counts the removals."""
    paths = sorted(_removed_dir(folder).glob("*/*"))
    return {f"{path.parent.name}/{path.name}": path for path in paths if not is_hidden(path)}


def remove_opening_list(federation: Federation, name: str) -> None:
    """Moves a list to `kept/`, with the answers about it.

    Without its last list, a federation is set up like one that was created with none.
    """
    folder = federation.folder
    with folder_lock(folder.path, SHORT_LOCK_TIMEOUT):
        federation = federation.fresh_copy()
        paths = opening_list_paths(federation)
        if name not in [path.name for path in paths]:
            raise refusal("out-of-date")
        path = folder.path / name
        if path.is_file():
            # If Excel has the list open, this fails before anything has changed.
            path.open("rb+").close()
        changes = _settings_without_a_list(federation) if len(paths) == 1 else {}
        # This also records what older months were made from, while the list is still there.
        change_settings(folder.path, changes)

        removal_dir = next_numbered_dir(_removed_dir(folder))
        removal_dir.mkdir(parents=True)
        if "unlisted" in changes:
            (removal_dir / _ASKED_NOTE).touch()
        for period in folder.months_with_folders()[:1]:
            if decisions := decisions_about_file(federation, period, name):
                (removal_dir / _ANSWERS_NOTE).write_bytes(format_decisions_csv(decisions))
                with federation.edit_month(period) as month_folder:
                    remove_decisions(federation, month_folder, decisions)
        path.rename(removal_dir / name)


def _settings_without_a_list(federation: Federation) -> dict[str, str]:
    changes = {}
    if not federation.settings.from_zero:
        changes["from_zero"] = FromZero.AUTO.value
    if not federation.settings.unlisted:
        changes["unlisted"] = UnlistedPolicy.RATED.value
    return changes


def restore_opening_list(federation: Federation, key: str) -> None:
    """Puts a removed list back, with its answers and the setting that went with it."""
    folder = federation.folder
    with folder_lock(folder.path, SHORT_LOCK_TIMEOUT):
        federation = federation.fresh_copy()
        path = removed_opening_lists(folder).get(key)
        if not path:
            raise refusal("out-of-date")
        # The list cannot take another name, since its answers and its month may go by that.
        if (folder.path / path.name).exists():
            raise refusal("list-name-taken", Location(path.name))
        answers_note = path.with_name(_ANSWERS_NOTE)
        asked_note = path.with_name(_ASKED_NOTE)
        decisions = load_decisions(answers_note, federation) if answers_note.exists() else []
        path.rename(folder.path / path.name)
        if decisions and (months := folder.months_with_folders()):
            add_decisions(federation, months[0], decisions)
        if asked_note.exists() and federation.settings.unlisted == UnlistedPolicy.RATED:
            change_settings(folder.path, {"unlisted": ""})


def removed_lists_once_published(federation: Federation) -> list[str]:
    """Returns the keys of the removed lists that the first published month was made from."""
    folder = federation.folder
    months = folder.published_months()
    record = federation.month_record(months[0]) if months else None
    digests_by_name = (record and record.opening) or {}
    keys_by_name = {
        path.name: key
        for key, path in removed_opening_lists(folder).items()
        if digests_by_name.get(path.name) == file_digest(path)
    }
    return [key for name, key in keys_by_name.items() if not (folder.path / name).exists()]


def lists_added_since_published(federation: Federation) -> list[str]:
    """Returns the names of the opening lists that the first published month was made without."""
    months = federation.folder.published_months()
    record = federation.month_record(months[0]) if months else None
    if not record or record.opening is None:
        return []
    return [
        name
        for name, digest in federation.opening_digests().items()
        if name not in record.opening and digest not in record.opening.values()
    ]
