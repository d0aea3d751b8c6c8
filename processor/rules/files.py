"""`config/rules.toml`, or a federation's own file, read and checked."""

import hashlib
import tomllib
from dataclasses import fields, replace
from datetime import date
from itertools import pairwise
from pathlib import Path
from typing import Any

import tomli_w

from processor.model.codes import TYPES
from processor.model.phrase import phrase
from processor.model.places import Where
from processor.model.problems import Problems
from processor.resources import config
from processor.rules.editions import Edition, Rules
from processor.text.toml_files import read_toml

RULES_FORMAT = 1
_LARGEST = 10_000


_SECTIONS: dict[str, Any] = {section.name: section.type for section in fields(Edition)}
_MAY_BE_ZERO = {"gap_cap.exempt_from", "gap_exclusion.gap", "gap_exclusion.above", "first_rating.draws"}
_MAY_BE_ZERO |= {
    "calendar.closing_days",
    "time_control.blitz_over",
    "timetable.first_control_moves",
    "timetable.rounds_a_day",
}
_TABLE_LENGTHS = {"expected_score.largest_gaps": 50, "first_rating.dp": 51}  # hundredths from .50


def load_rules(path: Path | None = None) -> Rules:
    """A federation's own file, or else FIDE's rules."""
    if path:
        return _checked(read_toml(path), path.name)
    return replace(_checked(config("rules.toml"), "rules.toml"), checksum="", text="")


def carried_rules(text: str) -> Rules:
    return _checked(tomllib.loads(text), "rules.toml")


def _checked(own: dict[str, Any], file: str) -> Rules:
    """A section in the federation's file replaces the built-in one; the sections it leaves out stay FIDE's."""
    checker = _Checker(file)
    if own.get("format") != RULES_FORMAT:
        checker.refuse("format", "format", version=RULES_FORMAT)
    for key in sorted(own.keys() - {"format", "name", *_SECTIONS}):
        checker.refuse(key, "unknown", keys=list(_SECTIONS))
    blocks = {name: checker.blocks(name, own.get(name, config("rules.toml")[name])) for name in _SECTIONS}
    checker.problems.stop_on_errors()
    dates = tuple(sorted({block["from"] for section in blocks.values() for block in section}))
    editions = {kind: tuple(_edition(blocks, kind, day) for day in dates) for kind in TYPES}
    checksum = hashlib.sha256(repr(editions).encode() + repr(dates).encode()).hexdigest()
    name = str(own.get("name", file))
    return Rules(name, checksum, tomli_w.dumps(own | {"name": name}, indent=0), dates, editions)


def _edition(blocks: dict[str, list[dict[str, Any]]], kind: str, day: date) -> Edition:
    chosen = {}
    for name, section in _SECTIONS.items():
        own = sorted((b for b in blocks[name] if kind in b.get("types", TYPES)), key=lambda block: block["from"])
        block = [b for b in own if b["from"] <= max(day, own[0]["from"])][-1]
        values = (block[key.name] for key in fields(section))
        chosen[name] = section(*(tuple(value) if isinstance(value, list) else value for value in values))
    return Edition(**chosen)


class _Checker:
    def __init__(self, file: str) -> None:
        self.file = file
        self.problems = Problems()

    def refuse(self, key: str, fault: str, **details: Any) -> None:
        self.problems.error("bad-rule", Where(self.file, key), key=key, fault=phrase(f"rule_fault.{fault}", **details))

    def blocks(self, name: str, given: Any) -> list[dict[str, Any]]:
        blocks = [given] if isinstance(given, dict) else given
        if not isinstance(blocks, list) or not all(isinstance(block, dict) for block in blocks):
            self.refuse(name, "block", name=name)
            return []
        before = len(self.problems.found)
        for block in blocks:
            self._block(name, block)
        covered = before < len(self.problems.found) or {k for b in blocks for k in b.get("types", TYPES)} == set(TYPES)
        if not covered:
            self.refuse(f"{name}.types", "uncovered")
        return blocks

    def _block(self, name: str, block: dict[str, Any]) -> None:
        wanted = {key.name: key.type for key in fields(_SECTIONS[name])} | {"from": date}
        for key in sorted(block.keys() - {"article", "types", *wanted}):
            self.refuse(f"{name}.{key}", "unknown", keys=list(wanted))
        types = block.get("types", list(TYPES))
        if not isinstance(types, list) or any(kind not in TYPES for kind in types):
            self.refuse(f"{name}.types", "types")
        for key, shape in wanted.items():
            if key in block:
                self._value(f"{name}.{key}", block[key], shape, block)
            else:
                self.refuse(f"{name}.{key}", "missing")

    def _value(self, key: str, value: Any, shape: Any, block: dict[str, Any]) -> None:
        if shape is date or shape is bool:
            if type(value) is not shape:
                self.refuse(key, "date" if shape is date else "flag")
        elif shape is int:
            least = 0 if key in _MAY_BE_ZERO else 1
            if type(value) is not int or not least <= value <= _LARGEST:
                self.refuse(key, "number", least=least, most=_LARGEST)
        else:
            ratings = block.get("ratings")
            length = _TABLE_LENGTHS.get(key, len(ratings) if isinstance(ratings, list) else 0)
            whole = isinstance(value, list) and all(type(item) is int and 0 <= item <= _LARGEST for item in value)
            if not whole or len(value) != length or any(low >= high for low, high in pairwise(value)):
                self.refuse(key, "table", length=length)
