"""Reads and writes `public-names.toml`, in which the officer renames events for the public."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tomli_w

from processor.model.locations import Location
from processor.model.months import Month
from processor.model.problems import refusal
from processor.model.report.privacy import PublicName
from processor.text.toml_files import read_toml
from processor.writers.atomic import write_atomically

PUBLIC_NAMES_FORMAT = 1


def read_public_names(path: Path) -> tuple[PublicName, ...]:
    if not path.is_file():
        return ()
    content = read_toml(path)
    location = Location(path.name)
    version = content.pop("format", PUBLIC_NAMES_FORMAT)
    if version != PUBLIC_NAMES_FORMAT:
        raise refusal("newer-format", location, found=version, known=PUBLIC_NAMES_FORMAT)
    blocks = content.pop("event", [])
    if content or not isinstance(blocks, list):
        raise refusal("bad-public-name", location, number=1)
    entries = []
    for number, block in enumerate(blocks, 1):
        entry = _parse_block(block)
        if not entry:
            raise refusal("bad-public-name", location, number=number)
        entries.append(entry)
    return tuple(entries)


def _parse_block(block: Any) -> PublicName | None:
    match block:
        case {"name": str(name), "public": str(public), **other_keys} if public.strip():
            period_text = str(other_keys.pop("list", ""))
            period = Month.parse(period_text)
            allowed = other_keys.pop("allowed", [])
            if not other_keys and isinstance(allowed, list) and (period or not period_text):
                return PublicName(name, public, period, tuple(map(str, allowed)))
    return None


def save_public_names(path: Path, entries: Iterable[PublicName]) -> None:
    blocks = []
    for entry in entries:
        values_by_key = {
            "name": entry.name,
            "public": entry.public,
            "list": str(entry.period or ""),
            "allowed": list(entry.allowed),
        }
        blocks.append({key: value for key, value in values_by_key.items() if value})
    # Each block is written apart, so that it has a heading and a line for each key.
    texts = [f"[[event]]\n{tomli_w.dumps(block)}" for block in blocks]
    text = "\n".join([f"format = {PUBLIC_NAMES_FORMAT}\n", *texts])
    write_atomically(path, text.encode("utf-8", "replace"))
