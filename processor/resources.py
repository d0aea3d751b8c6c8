"""Finds `config/` and `sample_data/`, in an installed package or in a checkout."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


def data_path(*parts: str) -> Path:
    package = Path(__file__).resolve().parent
    installed = package / "_data"
    return (installed if installed.is_dir() else package.parent).joinpath(*parts)


@cache
def load_config(*parts: str) -> dict[str, Any]:
    return tomllib.loads(data_path("config", *parts).read_text(encoding="utf-8-sig"))


def setting(section: str, key: str) -> int:
    return int(load_config("settings.toml")[section][key])


def language_codes() -> list[str]:
    return sorted(path.stem for path in data_path("config", "languages").glob("*.toml"))
