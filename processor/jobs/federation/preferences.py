"""Where this user's federations are. It is the one thing that is kept outside their folders."""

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

_HOME = "RATING_PROCESSOR_HOME"  # puts both the preferences and new federations in that folder
_MOST_RECENT = 12


@dataclass(frozen=True)
class Preferences:
    language: str = ""
    recent: list[str] = field(default_factory=list)  # folders, the latest first


def user_config_folder() -> Path:
    return Path(os.environ.get(_HOME) or click.get_app_dir("rating-processor"))


def _file() -> Path:
    return user_config_folder() / "preferences.json"


def read_preferences() -> Preferences:
    with suppress(OSError, ValueError, TypeError, KeyError):
        given = json.loads(_file().read_text(encoding="utf-8"))
        return Preferences(
            given["language"] if given["language"] in language_codes() else "",
            list(map(str, given["recent"])),
        )
    return Preferences()


def update_preferences(language: str = "", folder: Path | None = None) -> None:
    """The app works just as well if this fails."""
    known = read_preferences()
    recent = (
        list(dict.fromkeys([str(folder), *known.recent]))[:_MOST_RECENT] if folder else known.recent
    )
    with suppress(Refusal, OSError):
        write_atomically(
            _file(), json.dumps(asdict(Preferences(language or known.language, recent))).encode()
        )


def default_parent_folder() -> Path:
    documents = Path.home() / "Documents"
    return Path(
        os.environ.get(_HOME)
        or (documents if documents.is_dir() else Path.home()) / "rating-processor"
    )


def new_federation_path(name: str, place: Path | None = None) -> Path:
    return (place or default_parent_folder()) / safe_file_name(
        name.replace("/", "-").replace("\\", "-")
    )


def is_federation(path: Path) -> bool:
    with suppress(OSError, Refusal):
        return FederationFolder(path).settings_path.is_file() or bool(
            FederationFolder(path).months_with_folders()
        )
    return False


def _is_folder(path: Path) -> bool:
    """A drive with no disk in it, or another user's folder, is simply not offered."""
    with suppress(OSError):
        return path.is_dir()
    return False


def list_subfolders(path: Path) -> list[Path]:
    with suppress(OSError, ValueError):
        inner = [own for own in path.iterdir() if _is_folder(own) and not is_hidden(own)]
        return sorted(inner, key=lambda own: own.name.casefold())
    return []


def folder_picker_roots() -> list[Path]:
    drives = (
        [Path(f"{letter}:/") for letter in string.ascii_uppercase]
        if os.name == "nt"
        else [Path("/")]
    )
    places = (default_parent_folder(), Path.home(), Path.home() / "Desktop", Path.cwd(), *drives)
    return [own for own in dict.fromkeys(places) if _is_folder(own)]
