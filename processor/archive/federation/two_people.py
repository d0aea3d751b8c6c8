"""Remembers the likely duplicates that the officer has said are two people. No list rests on it."""

import json
from collections.abc import Iterable
from pathlib import Path

from processor.archive.federation.folder import FederationFolder
from processor.model.locations import Location
from processor.model.problems import refusal
from processor.writers.atomic import write_atomically

TWO_PEOPLE_FORMAT = 1

IdPair = tuple[str, str]


def two_people_path(folder: FederationFolder) -> Path:
    return folder.kept_dir / "two-people.json"


def read_two_people(folder: FederationFolder) -> list[IdPair]:
    """Returns the pairs of IDs, with the latest last."""
    path = two_people_path(folder)
    if not path.exists():
        return []
    location = Location(path.relative_to(folder.path).as_posix())
    try:
        content = json.loads(path.read_bytes())
        if content["format"] > TWO_PEOPLE_FORMAT:
            found = content["format"]
            raise refusal("newer-format", location, found=found, known=TWO_PEOPLE_FORMAT)
        return [(str(first), str(second)) for first, second in content["pairs"]]
    except (ValueError, TypeError, KeyError) as error:
        raise refusal("two-people-damaged", location) from error


def save_two_people(folder: FederationFolder, pairs: Iterable[IdPair]) -> None:
    content = {"format": TWO_PEOPLE_FORMAT, "pairs": list(pairs)}
    write_atomically(two_people_path(folder), json.dumps(content).encode())
