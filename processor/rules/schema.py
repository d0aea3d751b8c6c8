"""Checks that each key of a rules file holds a value of the right kind.

FIDE's own rules need no checking, so this module is imported only for a federation's.
"""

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
from processor.rules.blocks import SECTIONS, TomlTable
from processor.rules.editions import PreferredRatingColumn

_LARGEST_NUMBER = 10_000
_MOST_STEPS = 20
_HIGHEST_K = 200
_HIGHEST_AGE = 120
_EXPECTED_SCORE_ENTRIES = 50  # There is one for each hundredth from .50 to .99.
_DP_ENTRIES = 51  # FIDE's dp is the rating difference for a score from .50 to 1.00.
_STRICT = ConfigDict(strict=True, extra="forbid")

# A path leads to a value in the file, as ("k", 0, "steps", 2, "rating_under") does.
KeyPath = tuple[str | int, ...]


class RuleFault(NamedTuple):
    path: KeyPath
    message: Phrase


class _ValueSpec(NamedTuple):
    """What a key may hold, as a type for pydantic, and what to say of any other value."""

    annotation: Any
    message: Phrase


def _number_spec(least: int = 1, most: int = _LARGEST_NUMBER) -> _ValueSpec:
    annotation = Annotated[int, Field(ge=least, le=most)]
    return _ValueSpec(annotation, phrase("rule_fault.number", least=least, most=most))


def _choice_spec(*choices: str) -> _ValueSpec:
    words = tuple(map(str, choices))
    quoted_words = [f'"{word}"' for word in words]
    return _ValueSpec(Literal[words], phrase("rule_fault.choice", choices=quoted_words))


def _require_rising(numbers: list[int]) -> list[int]:
    if any(earlier >= later for earlier, later in pairwise(numbers)):
        raise ValueError
    return numbers


def _rising_list_spec(length: int | None = None) -> _ValueSpec:
    """Returns the spec of a list of rising numbers, which has any length unless one is given."""
    entry = Annotated[int, Field(ge=0, le=_LARGEST_NUMBER)]
    numbers = Annotated[list[entry], Field(min_length=length, max_length=length)]
    message = phrase("rule_fault.table", length=length) if length else phrase("rule_fault.rising")
    return _ValueSpec(Annotated[numbers, AfterValidator(_require_rising)], message)


def _require_rating_types(names: list[str]) -> list[str]:
    if not set(names) <= set(RATING_TYPES):
        raise ValueError
    return names


_TEXT = _ValueSpec(str, phrase("rule_fault.text"))
_ANYTHING = _ValueSpec(Any, _TEXT.message)
_FLAG = _ValueSpec(bool, phrase("rule_fault.flag"))

_STEP_SPECS = {
    "k": _number_spec(most=_HIGHEST_K),
    **{condition.key: _number_spec() for condition in STEP_CONDITIONS},
    "age_to": _number_spec(most=_HIGHEST_AGE),
}
# A block of any section may have these keys.
_METADATA_SPECS = {
    "from": _ValueSpec(date, phrase("rule_fault.date")),
    "types": _ValueSpec(
        Annotated[list[str], Field(min_length=1), AfterValidator(_require_rating_types)],
        phrase("rule_fault.types"),
    ),
    "article": _ANYTHING,
}
# A key that is not listed here holds a whole number from 1.
_SPECS_BY_SECTION = {
    "floor": {"below": _choice_spec(*BelowFloor)},
    "expected_score": {"largest_gaps": _rising_list_spec(_EXPECTED_SCORE_ENTRIES)},
    "gap_cap": {"exempt_from": _number_spec(least=0)},
    "gap_exclusion": {"gap": _number_spec(least=0), "above": _number_spec(least=0)},
    "k": {
        "period_limit": _number_spec(least=0),
        "steps": _ValueSpec(
            Annotated[list[dict[str, Any]], Field(min_length=1, max_length=_MOST_STEPS)],
            phrase("rule_fault.steps", most=_MOST_STEPS),
        ),
    },
    "first_rating": {
        "method": _choice_spec(*FirstRatingMethod),
        "draws": _number_spec(least=0),
        "rating": _number_spec(least=0),
        "dp": _rising_list_spec(_DP_ENTRIES),
    },
    "standard_start": {"applies": _FLAG},
    "calendar": {"closing_days": _number_spec(least=0)},
    "time_control": {
        "blitz_over": _number_spec(least=0),
        "ratings": _rising_list_spec(),
        "minutes": _rising_list_spec(),
    },
    "timetable": {
        "first_control_moves": _number_spec(least=0),
        "equal_times": _FLAG,
        "rounds_a_day": _number_spec(least=0),
    },
}


class _TableChecker:
    """Checks the keys of one TOML table: the top of the file, a block or a step."""

    def __init__(
        self, specs_by_key: dict[str, _ValueSpec], required_keys: tuple[str, ...] = ()
    ) -> None:
        self.specs_by_key = specs_by_key
        model_fields: dict[str, Any] = {}
        for key, spec in specs_by_key.items():
            default = ... if key in required_keys else None  # To pydantic, `...` means required.
            model_fields[key] = (spec.annotation, default)
        self.model: type[BaseModel] = create_model("Keys", __config__=_STRICT, **model_fields)

    def find_faults(self, table: TomlTable, path: KeyPath) -> list[RuleFault]:
        """Returns one fault for each bad key of the table, which stands at `path`."""
        try:
            self.model.model_validate(table)
        except ValidationError as failure:
            error_type_by_key = {str(error["loc"][0]): error["type"] for error in failure.errors()}
            return [
                RuleFault((*path, key), self._describe_error(key, error_type))
                for key, error_type in error_type_by_key.items()
            ]
        return []

    def _describe_error(self, key: str, error_type: str) -> Phrase:
        if key not in self.specs_by_key:
            # An article only cites FIDE's handbook, so it is not offered to a federation.
            valid_keys = [valid_key for valid_key in self.specs_by_key if valid_key != "article"]
            return phrase("rule_fault.unknown", keys=valid_keys)
        if error_type == "missing":
            return phrase("rule_fault.missing")
        return self.specs_by_key[key].message


def _section_names(version: int) -> list[str]:
    return list(format1.KEYS_BY_SECTION if version == 1 else SECTIONS)


def _section_keys(version: int, section: str) -> tuple[str, ...]:
    if version == 1:
        return format1.KEYS_BY_SECTION[section]
    if section == "k":
        return tuple(_SPECS_BY_SECTION["k"])  # A file may not set all of the K table's fields.
    return tuple(field.name for field in fields(SECTIONS[section]))


def _top_level_checker(version: int) -> _TableChecker:
    specs_by_key = {"format": _number_spec()}
    if version == 1:
        specs_by_key["name"] = _ANYTHING
    else:
        specs_by_key["name"] = _TEXT
        specs_by_key["printed_rating"] = _choice_spec(*PreferredRatingColumn)
    for section in _section_names(version):
        message = phrase("rule_fault.block", name=section)
        specs_by_key[section] = _ValueSpec(list[dict[str, Any]], message)
    return _TableChecker(specs_by_key)


@cache
def _block_checker(version: int, section: str) -> _TableChecker:
    keys = _section_keys(version, section)
    special_specs = _SPECS_BY_SECTION.get(section, {})
    specs_by_key = {key: special_specs.get(key) or _number_spec() for key in keys}
    required_keys = ("from", *keys) if version == 1 else ("from",)
    return _TableChecker(specs_by_key | _METADATA_SPECS, required_keys)


def find_schema_faults(content: TomlTable, version: int) -> Iterator[RuleFault]:
    """Yields a fault for each key that is unknown, is missing or holds the wrong kind of value.

    A section that the file has as a single block must already be wrapped in a list.
    """
    top_level_faults = _top_level_checker(version).find_faults(content, ())
    yield from top_level_faults
    faulty_paths = {fault.path for fault in top_level_faults}
    for section in _section_names(version):
        if section in content and (section,) not in faulty_paths:
            for index, block in enumerate(content[section]):
                checker = _block_checker(version, section)
                yield from _find_block_faults(checker, block, (section, index))


def _find_block_faults(
    checker: _TableChecker, block: TomlTable, path: KeyPath
) -> Iterator[RuleFault]:
    """Checks a block's own keys, and then those of its steps if it has a sound list of them."""
    faults = checker.find_faults(block, path)
    yield from faults
    steps_path = (*path, "steps")
    if any(fault.path == steps_path for fault in faults):
        return
    for index, step in enumerate(block.get("steps", [])):
        step_checker = _TableChecker(_STEP_SPECS, required_keys=("k",))
        yield from step_checker.find_faults(step, (*steps_path, index))
