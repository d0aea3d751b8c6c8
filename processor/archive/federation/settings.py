"""Reads and writes `federation.toml`."""

from dataclasses import asdict, fields

import tomli_w

from processor.archive.federation.folder import SETTINGS_FILE, FederationFolder
from processor.model.codes import RATING_TYPES
from processor.model.federation import BirthDisplay, FromZero, ListedPlayers, Settings
from processor.model.locations import Location
from processor.model.options import UnlistedPolicy
from processor.model.phrase import phrase
from processor.model.problems import Problems, refusal
from processor.model.report.privacy import NationalIds
from processor.resources import language_codes
from processor.text.code_pages import offered_code_pages
from processor.text.toml_files import read_toml

SETTINGS_FORMAT = 2  # Format 1 had only the keys up to `public_birth`.


def read_settings(folder: FederationFolder) -> Settings | None:
    """Returns the folder's settings, or None if it has no such file."""
    if not folder.settings_path.is_file():
        return None
    values_by_key = read_toml(folder.settings_path)
    version = values_by_key.pop("format", SETTINGS_FORMAT)
    if version not in range(1, SETTINGS_FORMAT + 1):
        raise refusal("newer-format", Location(SETTINGS_FILE), found=version, known=SETTINGS_FORMAT)
    return parse_settings(values_by_key)


def parse_settings(values_by_key: dict[str, object]) -> Settings:
    """Returns the settings, or raises a refusal that names every bad key and value."""
    choices_by_key = {
        "language": language_codes(),
        "unlisted": ["", *UnlistedPolicy],
        "type": ["", *RATING_TYPES],
        "public_birth": [*BirthDisplay],
        "public_players": [*ListedPlayers],
        "national_ids": [*NationalIds],
        "encoding": ["", *offered_code_pages()],
        "encoding_language": ["", *language_codes()],
        "from_zero": [*FromZero],
    }
    valid_keys = [field.name for field in fields(Settings)]
    problems = Problems()
    for key, value in values_by_key.items():
        if key not in valid_keys:
            fault = phrase("rule_fault.unknown", keys=valid_keys)
        elif not isinstance(value, str):
            fault = phrase("rule_fault.text")
        elif key in choices_by_key and value not in choices_by_key[key]:
            choices = [choice for choice in choices_by_key[key] if choice]
            fault = phrase("rule_fault.choice", choices=choices)
        else:
            continue
        problems.error("bad-setting", Location(SETTINGS_FILE, key), key=key, fault=fault)
    problems.stop_on_errors()
    return Settings(**{key: str(value) for key, value in values_by_key.items()})


def format_settings_toml(settings: Settings) -> bytes:
    content = {"format": SETTINGS_FORMAT} | asdict(settings)
    return tomli_w.dumps(content, multiline_strings=True).encode("utf-8", "replace")
