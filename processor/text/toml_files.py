"""Reads a user's own TOML file, and turns every failure into a refusal."""

import tomllib
from pathlib import Path
from typing import Any

from processor.model.locations import Location
from processor.model.problems import refusal


def read_toml_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise refusal("cannot-open", Location(path.name), cause=error.strerror) from error
    except UnicodeError as error:
        raise refusal("not-utf-8", Location(path.name)) from error
    except ValueError as error:
        raise refusal("bad-toml", Location(path.name), cause=error) from error


def parse_toml(text: str, file: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise refusal("bad-toml", Location(file), cause=error) from error


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_toml_text(path), path.name)
