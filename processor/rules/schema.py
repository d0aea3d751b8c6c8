"""What each key of a rules file may hold. FIDE's own rules need no checking, so only a federation's import this."""

from collections.abc import Iterator
from dataclasses import fields
from datetime import date
from functools import cache
from itertools import pairwise
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, create_model

from processor.model.codes import RATING_TYPES
from processor.model.phrase import Phrase, phrase
from processor.model.rules.k_table import STEP_CONDITIONS
from processor.model.rules.summary import BelowFloor, FirstRatingMethod
from processor.rules import format1
from processor.rules.blocks import SECTIONS, RuleBlock
from processor.rules.editions import PrintedRating

_LARGEST, _MOST_STEPS, _HIGHEST_K, _OLDEST = 10_000, 20, 200, 120
_STRICT = ConfigDict(strict=True, extra="forbid")

KeyPath = tuple[str | int, ...]  # such as ("k", 0, "steps", 2, "rating_under")


class RuleFault(NamedTuple):
    path: KeyPath
    fault: Phrase


class _Shape(NamedTuple):
    annotation: Any
    fault: Phrase  # what to say of any other value


def _number(least: int = 1, most: int = _LARGEST) -> _Shape:
    return _Shape(
        Annotated[int, Field(ge=least, le=most)],
        phrase("rule_fault.number", least=least, most=most),
    )


def _choice(*choices: str) -> _Shape:
    words = tuple(map(str, choices))
    return _Shape(
        Literal[words], phrase("rule_fault.choice", choices=[f'"{word}"' for word in words])
    )


def _must_rise(numbers: list[int]) -> list[int]:
    if any(low >= high for low, high in pairwise(numbers)):
        raise ValueError
    return numbers


def _table(length: int | None = None) -> _Shape:
    entry = Annotated[int, Field(ge=0, le=_LARGEST)]
    numbers = Annotated[list[entry], Field(min_length=length, max_length=length)]
    fault = phrase("rule_fault.table", length=length) if length else phrase("rule_fault.rising")
    return _Shape(Annotated[numbers, AfterValidator(_must_rise)], fault)


def _must_be_types(kinds: list[str]) -> list[str]:
    if not set(kinds) <= set(RATING_TYPES):
        raise ValueError
    return kinds


def _model(shapes: dict[str, _Shape], needed: tuple[str, ...]) -> type[BaseModel]:
    declared: dict[str, Any] = {
        key: (own.annotation, ... if key in needed else None) for key, own in shapes.items()
    }
    return create_model("Keys", __config__=_STRICT, **declared)


_TEXT, _FLAG = _Shape(str, phrase("rule_fault.text")), _Shape(bool, phrase("rule_fault.flag"))
_STEP = {"k": _number(1, _HIGHEST_K)} | {own.key: _number() for own in STEP_CONDITIONS}
_STEP["age_to"] = _number(1, _OLDEST)
_OF_ANY_BLOCK = {
    "from": _Shape(date, phrase("rule_fault.date")),
    "types": _Shape(
        Annotated[list[str], Field(min_length=1), AfterValidator(_must_be_types)],
        phrase("rule_fault.types"),
    ),
    "article": _Shape(Any, _TEXT.fault),
}
# Any other key is a whole number from 1.
_SHAPES = {
    "floor": {"below": _choice(*BelowFloor)},
    "expected_score": {"largest_gaps": _table(50)},  # hundredths from .50
    "gap_cap": {"exempt_from": _number(0)},
    "gap_exclusion": {"gap": _number(0), "above": _number(0)},
    "k": {
        "period_limit": _number(0),
        "steps": _Shape(
            Annotated[list[dict[str, Any]], Field(min_length=1, max_length=_MOST_STEPS)],
            phrase("rule_fault.steps", most=_MOST_STEPS),
        ),
    },
    "first_rating": {
        "method": _choice(*FirstRatingMethod),
        "draws": _number(0),
        "rating": _number(0),
        "dp": _table(51),
    },
    "standard_start": {"applies": _FLAG},
    "calendar": {"closing_days": _number(0)},
    "time_control": {"blitz_over": _number(0), "ratings": _table(), "minutes": _table()},
    "timetable": {
        "first_control_moves": _number(0),
        "equal_times": _FLAG,
        "rounds_a_day": _number(0),
    },
}


class _Checker:
    def __init__(self, shapes: dict[str, _Shape], needed: tuple[str, ...] = ()) -> None:
        self.shapes, self.model = shapes, _model(shapes, needed)

    def faults(self, given: RuleBlock, within: KeyPath) -> Iterator[RuleFault]:
        try:
            self.model.model_validate(given)
        except ValidationError as refused:
            for key, kind in {str(own["loc"][0]): own["type"] for own in refused.errors()}.items():
                yield RuleFault((*within, key), self._fault(key, kind))

    def _fault(self, key: str, kind: str) -> Phrase:
        if key not in self.shapes:
            return phrase(
                "rule_fault.unknown", keys=[own for own in self.shapes if own != "article"]
            )
        return phrase("rule_fault.missing") if kind == "missing" else self.shapes[key].fault


@cache
def _block_checker(version: int, name: str) -> _Checker:
    keys = tuple(own.name for own in fields(SECTIONS[name])) if name != "k" else tuple(_SHAPES["k"])
    keys = format1.KEYS_BY_SECTION[name] if version == 1 else keys
    shapes = {key: _SHAPES.get(name, {}).get(key) or _number() for key in keys}
    return _Checker(shapes | _OF_ANY_BLOCK, ("from", *keys) if version == 1 else ("from",))


def find_schema_faults(content: RuleBlock, version: int) -> Iterator[RuleFault]:
    """`content` has each section as a list, if it is a block at all."""
    sections = format1.KEYS_BY_SECTION if version == 1 else SECTIONS
    top = {"format": _number(), "name": _Shape(Any, _TEXT.fault) if version == 1 else _TEXT}
    top |= {} if version == 1 else {"printed_rating": _choice(*PrintedRating)}
    top |= {
        name: _Shape(list[dict[str, Any]], phrase("rule_fault.block", name=name))
        for name in sections
    }
    faults = list(_Checker(top).faults(content, ()))
    yield from faults
    for name in [
        name for name in sections if name in content and (name,) not in {own.path for own in faults}
    ]:
        for number, block in enumerate(content[name]):
            faults = list(_block_checker(version, name).faults(block, (name, number)))
            yield from faults
            if (name, number, "steps") not in {own.path for own in faults}:
                for at, step in enumerate(block.get("steps", [])):
                    yield from _Checker(_STEP, ("k",)).faults(step, (name, number, "steps", at))
