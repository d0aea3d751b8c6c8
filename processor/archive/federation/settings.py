"""Reads and writes `federation.toml`."""

from dataclasses import asdict, fields

import tomli_w

from processor.archive.federation.folder import SETTINGS_FILE, FederationFolder
from processor.model.codes import RATING_TYPES
from processor.model.federation import BirthDisplay, Settings
from processor.model.locations import Location
from processor.model.options import UnlistedPolicy
from processor.model.phrase import phrase
from processor.model.problems import Problems, refusal
from processor.resources import language_codes
from processor.text.code_pages import offered_code_pages
from processor.text.toml_files import read_toml

SETTINGS_FORMAT = 2  # Format 1 had no `encoding`.


def read_settings(folder: FederationFolder) -> Settings | None:
    if not folder.settings_path.is_file():
        return None
    given = read_toml(folder.settings_path)
    version = given.pop("format", SETTINGS_FORMAT)
    if version not in range(1, SETTINGS_FORMAT + 1):
        raise refusal("newer-format", Location(SETTINGS_FILE), found=version, known=SETTINGS_FORMAT)
    return parse_settings(given)


def parse_settings(given: dict[str, object]) -> Settings:
    choices = {
        "language": language_codes(),
        "unlisted": ["", *UnlistedPolicy],
        "type": ["", *RATING_TYPES],
        "public_birth": [*BirthDisplay],
        "encoding": ["", *offered_code_pages()],
    }
    keys, problems = [key.name for key in fields(Settings)], Problems()
    for key, value in given.items():
        if key not in keys:
            fault = phrase("rule_fault.unknown", keys=keys)
        elif not isinstance(value, str):
            fault = phrase("rule_fault.text")
        elif value not in choices.get(key, [value]):
            fault = phrase("rule_fault.choice", choices=list(filter(None, choices[key])))
        else:
            continue
        problems.error("bad-setting", Location(SETTINGS_FILE, key), key=key, fault=fault)
    problems.stop_on_errors()
    return Settings(**{key: str(value) for key, value in given.items()})


def format_settings_toml(settings: Settings) -> bytes:
    return tomli_w.dumps({"format": SETTINGS_FORMAT} | asdict(settings)).encode("utf-8", "replace")
