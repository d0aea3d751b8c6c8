"""A user's own TOML file."""

import tomllib
from pathlib import Path
from typing import Any

from processor.model.places import Where
from processor.model.problems import refusal


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise refusal("cannot-open", Where(path.name), cause=error.strerror) from error
    except (ValueError, RecursionError) as error:
        raise refusal("bad-toml", Where(path.name), cause=error) from error
