"""Finds `config/` and `sample_data/`, in an installed package or in a checkout."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


def data_path(*parts: str) -> Path:
    package = Path(__file__).resolve().parent
    installed_data = package / "_data"
    root = installed_data if installed_data.is_dir() else package.parent
    return root.joinpath(*parts)


@cache
def load_config(*parts: str) -> dict[str, Any]:
    """Returns a TOML file under `config/`. The result is shared, so do not change it."""
    return tomllib.loads(data_path("config", *parts).read_text(encoding="utf-8-sig"))


def setting(section: str, key: str) -> int:
    """Returns a number from `config/settings.toml`."""
    return int(load_config("settings.toml")[section][key])


def language_codes() -> list[str]:
    return sorted(path.stem for path in data_path("config", "languages").glob("*.toml"))
