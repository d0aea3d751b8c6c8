"""Turns the dated blocks of a rules file into the editions in force, and back.

A section, such as `floor`, is a list of blocks. Each block holds from its date until a later one
takes over, for the rating types that it names, or for all of them if it names none.
"""

from collections.abc import Sequence
from dataclasses import asdict, fields
from datetime import date
from functools import cache
from typing import Any

from processor.model.codes import RATING_TYPES
from processor.model.rules.k_table import KStep, KTable
from processor.model.rules.summary import BelowFloor, FirstRatingMethod
from processor.resources import load_config
from processor.rules.editions import Edition

TomlTable = dict[str, Any]  # This may be a whole file, a block or a step of K.
BlocksBySection = dict[str, list[TomlTable]]

# This maps the name of each section to its dataclass.
SECTIONS: dict[str, Any] = {section.name: section.type for section in fields(Edition)}
_ENUM_BY_KEY = {"below": BelowFloor, "method": FirstRatingMethod}
_METADATA_KEYS = ("from", "types", "article")


@cache
def fide_blocks() -> BlocksBySection:
    return {section: load_config("rules.toml")[section] for section in SECTIONS}


def block_types(block: TomlTable) -> Sequence[str]:
    """Returns the rating types that a block applies to."""
    rating_types: Sequence[str] = block.get("types", RATING_TYPES)
    return rating_types


def find_block_in_force(
    blocks: list[TomlTable], rating_type: str, day: date, *, fall_back_to_earliest: bool
) -> TomlTable:
    """Returns the latest block for that type and day, or an empty one if there is none.

    Of two with one date, a block that names the type outranks one that does not. With
    `fall_back_to_earliest`, the earliest block holds before its date too.
    """
    candidates = [block for block in blocks if rating_type in block_types(block)]
    candidates.sort(key=lambda block: (block["from"], "types" in block))
    if candidates and fall_back_to_earliest:
        day = max(day, candidates[0]["from"])
    for block in reversed(candidates):
        if block["from"] <= day:
            return block
    return {}


def _without_metadata(block: TomlTable) -> TomlTable:
    return {key: value for key, value in block.items() if key not in _METADATA_KEYS}


def fide_section_values(section: str, rating_type: str, day: date) -> TomlTable:
    blocks = fide_blocks()[section]
    block = find_block_in_force(blocks, rating_type, day, fall_back_to_earliest=True)
    return _without_metadata(block)


def find_edition_dates(custom_blocks: BlocksBySection) -> tuple[date, ...]:
    """Returns the days on which a block of FIDE's or of the federation's begins, in order."""
    sections = [*fide_blocks().values(), *custom_blocks.values()]
    days = {block["from"] for blocks in sections for block in blocks}
    return tuple(sorted(days))


def build_edition(custom_blocks: BlocksBySection, rating_type: str, day: date) -> Edition:
    """Returns the rules of that day. Whatever the federation's blocks leave out is FIDE's."""
    sections: dict[str, Any] = {}
    for section, section_class in SECTIONS.items():
        fide_values = fide_section_values(section, rating_type, day)
        custom_block = find_block_in_force(
            custom_blocks.get(section, []), rating_type, day, fall_back_to_earliest=False
        )
        values = fide_values | _without_metadata(custom_block)
        if section_class is KTable:
            sections[section] = _build_k_table(values, fide_values)
        else:
            arguments = {key: _from_toml_value(key, value) for key, value in values.items()}
            sections[section] = section_class(**arguments)
    return Edition(**sections)


def _from_toml_value(key: str, value: Any) -> Any:
    if key in _ENUM_BY_KEY:
        return _ENUM_BY_KEY[key](value)
    return tuple(value) if isinstance(value, list) else value


def parse_k_steps(steps: list[TomlTable]) -> tuple[KStep, ...]:
    return tuple(KStep(**step) for step in steps)


def _build_k_table(values: TomlTable, fide_values: TomlTable) -> KTable:
    # A table that never asks for the games still counts them as FIDE's would, in case a later table
    # does ask.
    assumed_games = _novice_games(values) or _novice_games(fide_values)
    return KTable(
        steps=parse_k_steps(values["steps"]),
        period_limit=values["period_limit"],
        assumed_games=assumed_games,
        starts_as_adult=values.get("starts_as_adult", False),
    )


def _novice_games(k_values: TomlTable) -> int:
    """Returns the most games that any step of a K table asks about, or 0 if none does."""
    games: int = max(step.get("games_under", 0) for step in k_values["steps"])
    return games


def k_steps_as_dicts(steps: tuple[KStep, ...]) -> list[TomlTable]:
    """Returns the steps as a file would have them."""
    return [
        {"k": step.k} | {condition.key: limit for condition, limit in step.conditions.items()}
        for step in steps
    ]


def section_values(edition: Edition, section: str) -> TomlTable:
    """Returns one section as a file would have it, with every key."""
    section_rules = getattr(edition, section)
    if isinstance(section_rules, KTable):
        return {
            "period_limit": section_rules.period_limit,
            "steps": k_steps_as_dicts(section_rules.steps),
        }
    return {key: _to_toml_value(value) for key, value in asdict(section_rules).items()}


def _to_toml_value(value: Any) -> Any:
    if isinstance(value, str):
        return str(value)  # This turns a member of a StrEnum into plain text.
    return list(value) if isinstance(value, tuple) else value
