"""From the dated blocks of a rules file to the editions in force, and back."""

from dataclasses import asdict, fields
from datetime import date
from functools import cache
from typing import Any

from processor.model.codes import TYPES
from processor.resources import config
from processor.rules.editions import BelowFloor, Edition, FirstRatingMethod
from processor.rules.k_table import KStep, KTable

Block = dict[str, Any]  # as TOML gives it
Blocks = dict[str, list[Block]]  # by section

SECTIONS: dict[str, Any] = {section.name: section.type for section in fields(Edition)}
_CHOICES = {"below": BelowFloor, "method": FirstRatingMethod}
_ABOUT_A_BLOCK = ("from", "types", "article")


@cache
def fide_blocks() -> Blocks:
    return {name: config("rules.toml")[name] for name in SECTIONS}


def block_on(blocks: list[Block], kind: str, day: date, *, reaches_back: bool) -> Block:
    """The latest for that type, where one that names the type outranks one that does not; empty if there is none.

    With `reaches_back`, the earliest holds before its date too.
    """
    own = [block for block in blocks if kind in block.get("types", TYPES)]
    own.sort(key=lambda block: (block["from"], "types" in block))
    since = max(day, own[0]["from"]) if own and reaches_back else day
    return next((block for block in reversed(own) if block["from"] <= since), {})


def _keys_of(block: Block) -> Block:
    return {key: value for key, value in block.items() if key not in _ABOUT_A_BLOCK}


def fide_keys(name: str, kind: str, day: date) -> Block:
    return _keys_of(block_on(fide_blocks()[name], kind, day, reaches_back=True))


def dates_of(own: Blocks) -> tuple[date, ...]:
    return tuple(
        sorted(
            {
                block["from"]
                for blocks in (*fide_blocks().values(), *own.values())
                for block in blocks
            }
        )
    )


def edition_on(own: Blocks, kind: str, day: date) -> Edition:
    """Whatever the federation's block of that day leaves out is FIDE's."""
    sections: dict[str, Any] = {}
    for name, section in SECTIONS.items():
        fides = fide_keys(name, kind, day)
        keys = fides | _keys_of(block_on(own.get(name, []), kind, day, reaches_back=False))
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


def steps_of(written: list[Block]) -> tuple[KStep, ...]:
    return tuple(KStep(**step) for step in written)


def _k(keys: Block, fides: Block) -> KTable:
    """A table that never asks for the games still counts them as FIDE's would, in case a later one does."""
    own, theirs = (
        max(step.get("games_under", 0) for step in block["steps"]) for block in (keys, fides)
    )
    return KTable(
        steps_of(keys["steps"]),
        keys["period_limit"],
        own or theirs,
        keys.get("starts_as_adult", False),
    )


def written_steps(steps: tuple[KStep, ...]) -> list[Block]:
    return [
        {"k": step.k} | {name.key: number for name, number in step.conditions.items()}
        for step in steps
    ]


def keys_in(edition: Edition, name: str) -> Block:
    """One section as a file would have it, with every key."""
    section = getattr(edition, name)
    if isinstance(section, KTable):
        return {"period_limit": section.period_limit, "steps": written_steps(section.steps)}
    return {key: _written(value) for key, value in asdict(section).items()}


def _written(value: Any) -> Any:
    if isinstance(value, str):
        return str(value)
    return list(value) if isinstance(value, tuple) else value
