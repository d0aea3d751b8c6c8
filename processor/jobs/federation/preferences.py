"""This user's language and recent federations, which are all that is kept outside the folders."""

import json
import os
import string
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

import click

from processor.archive.federation.folder import FederationFolder
from processor.archive.federation.month_folder import safe_file_name
from processor.loaders.containers.discovery import is_hidden
from processor.model.problems import Refusal
from processor.resources import language_codes
from processor.writers.atomic import write_atomically

# This environment variable puts both the preferences and new federations in one folder.
_HOME_VARIABLE = "RATING_PROCESSOR_HOME"
_MAX_RECENT_FOLDERS = 12


@dataclass(frozen=True)
class Preferences:
    language: str = ""
    recent: list[str] = field(default_factory=list)  # These are folders, the latest first.


def user_config_folder() -> Path:
    return Path(os.environ.get(_HOME_VARIABLE) or click.get_app_dir("rating-processor"))


def _preferences_path() -> Path:
    return user_config_folder() / "preferences.json"


def read_preferences() -> Preferences:
    """Returns the saved preferences, or the defaults if their file is missing or damaged."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        content = json.loads(_preferences_path().read_text(encoding="utf-8"))
        language = content["language"] if content["language"] in language_codes() else ""
        return Preferences(language, recent=[str(folder) for folder in content["recent"]])
    return Preferences()


def update_preferences(language: str = "", folder: Path | None = None) -> None:
    """Remembers a language, or a folder as the latest. The app works just as well if this fails."""
    old_preferences = read_preferences()
    recent_folders = old_preferences.recent
    if folder:
        distinct_folders = dict.fromkeys([str(folder), *recent_folders])
        recent_folders = list(distinct_folders)[:_MAX_RECENT_FOLDERS]
    preferences = Preferences(language or old_preferences.language, recent_folders)
    with suppress(Refusal, OSError):
        write_atomically(_preferences_path(), json.dumps(asdict(preferences)).encode())


def default_parent_folder() -> Path:
    """Returns the folder in which new federations go, unless the officer chooses another."""
    if home_override := os.environ.get(_HOME_VARIABLE):
        return Path(home_override)
    documents = Path.home() / "Documents"
    parent = documents if documents.is_dir() else Path.home()
    return parent / "rating-processor"


def new_federation_path(name: str, parent: Path | None = None) -> Path:
    folder_name = safe_file_name(name.replace("/", "-").replace("\\", "-"))
    return (parent or default_parent_folder()) / folder_name


def is_federation(path: Path) -> bool:
    """Says whether a folder has a federation's settings, or any month folder."""
    folder = FederationFolder(path)
    with suppress(OSError, Refusal):
        return folder.settings_path.is_file() or bool(folder.months_with_folders())
    return False


def _is_accessible_folder(path: Path) -> bool:
    """A drive with no disk in it, or another user's folder, is simply not offered."""
    with suppress(OSError):
        return path.is_dir()
    return False


def list_subfolders(parent: Path) -> list[Path]:
    """Returns the visible folders in a folder, sorted by name."""
    with suppress(OSError, ValueError):
        subfolders = [
            path for path in parent.iterdir() if _is_accessible_folder(path) and not is_hidden(path)
        ]
        return sorted(subfolders, key=lambda path: path.name.casefold())
    return []


def folder_picker_roots() -> list[Path]:
    """Returns the places from which the officer can start browsing for a folder."""
    if os.name == "nt":
        drives = [Path(f"{letter}:/") for letter in string.ascii_uppercase]
    else:
        drives = [Path("/")]
    roots = (default_parent_folder(), Path.home(), Path.home() / "Desktop", Path.cwd(), *drives)
    return [root for root in dict.fromkeys(roots) if _is_accessible_folder(root)]
