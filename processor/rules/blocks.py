"""From the dated blocks of a rules file to the editions in force, and back."""

from dataclasses import asdict, fields
from datetime import date
from functools import cache
from typing import Any

from processor.model.codes import RATING_TYPES
from processor.model.rules.k_table import KStep, KTable
from processor.model.rules.summary import BelowFloor, FirstRatingMethod
from processor.resources import load_config
from processor.rules.editions import Edition

RuleBlock = dict[str, Any]  # as TOML gives it
BlocksBySection = dict[str, list[RuleBlock]]  # by section

SECTIONS: dict[str, Any] = {section.name: section.type for section in fields(Edition)}
_CHOICES = {"below": BelowFloor, "method": FirstRatingMethod}
_ABOUT_A_BLOCK = ("from", "types", "article")


@cache
def fide_blocks() -> BlocksBySection:
    return {name: load_config("rules.toml")[name] for name in SECTIONS}


def block_on(
    blocks: list[RuleBlock], kind: str, day: date, *, fall_back_to_earliest: bool
) -> RuleBlock:
    """The latest for that type, where one that names the type outranks one that does not; empty if there is none.

    With `reaches_back`, the earliest holds before its date too.
    """
    own = [block for block in blocks if kind in block.get("types", RATING_TYPES)]
    own.sort(key=lambda block: (block["from"], "types" in block))
    since = max(day, own[0]["from"]) if own and fall_back_to_earliest else day
    return next((block for block in reversed(own) if block["from"] <= since), {})


def _keys_of(block: RuleBlock) -> RuleBlock:
    return {key: value for key, value in block.items() if key not in _ABOUT_A_BLOCK}


def fide_section_values(name: str, kind: str, day: date) -> RuleBlock:
    return _keys_of(block_on(fide_blocks()[name], kind, day, fall_back_to_earliest=True))


def find_edition_dates(own: BlocksBySection) -> tuple[date, ...]:
    return tuple(
        sorted(
            {
                block["from"]
                for blocks in (*fide_blocks().values(), *own.values())
                for block in blocks
            }
        )
    )


def build_edition(own: BlocksBySection, kind: str, day: date) -> Edition:
    """Whatever the federation's block of that day leaves out is FIDE's."""
    sections: dict[str, Any] = {}
    for name, section in SECTIONS.items():
        fides = fide_section_values(name, kind, day)
        keys = fides | _keys_of(block_on(own.get(name, []), kind, day, fall_back_to_earliest=False))
        sections[name] = (
            _k(keys, fides)
            if section is KTable
            else section(**{key: _held(key, keys[key]) for key in keys})
        )
    return Edition(**sections)


def _held(key: str, value: Any) -> Any:
    if key in _CHOICES:
        return _CHOICES[key](value)
    return tuple(value) if isinstance(value, list) else value


def parse_k_steps(written: list[RuleBlock]) -> tuple[KStep, ...]:
    return tuple(KStep(**step) for step in written)


def _k(keys: RuleBlock, fides: RuleBlock) -> KTable:
    """A table that never asks for the games still counts them as FIDE's would, in case a later one does."""
    own, theirs = (
        max(step.get("games_under", 0) for step in block["steps"]) for block in (keys, fides)
    )
    return KTable(
        parse_k_steps(keys["steps"]),
        keys["period_limit"],
        own or theirs,
        keys.get("starts_as_adult", False),
    )


def k_steps_as_dicts(steps: tuple[KStep, ...]) -> list[RuleBlock]:
    return [
        {"k": step.k} | {name.key: number for name, number in step.conditions.items()}
        for step in steps
    ]


def section_values(edition: Edition, name: str) -> RuleBlock:
    """One section as a file would have it, with every key."""
    section = getattr(edition, name)
    if isinstance(section, KTable):
        return {"period_limit": section.period_limit, "steps": k_steps_as_dicts(section.steps)}
    return {key: _written(value) for key, value in asdict(section).items()}


def _written(value: Any) -> Any:
    if isinstance(value, str):
        return str(value)
    return list(value) if isinstance(value, tuple) else value
