"""Changes a federation's rules from a given day on, and writes them as a rules file.

The file says only what differs from FIDE's rules.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

import tomli_w

from processor.model.codes import RATING_TYPES, STANDARD
from processor.rules.blocks import (
    SECTIONS,
    TomlTable,
    fide_section_values,
    find_edition_dates,
    section_values,
)
from processor.rules.editions import CHECK_SECTIONS, EARLIEST_DAY, METHOD_SPECIFIC_KEYS, Rules
from processor.rules.files import RULES_FORMAT

# Given a section, a rating type and a day, this returns the values that differ from FIDE's.
_CustomValuesOn = Callable[[str, str, date], TomlTable]


@dataclass(frozen=True)
class RulesChange:
    """The values that the officer wants to set, and the rating types that they are for."""

    name: str
    printed_rating: str
    types: tuple[str, ...] = RATING_TYPES
    values_by_section: dict[str, TomlTable] = field(default_factory=dict)
    # If this is true, the values are set on FIDE's rules, and not on the federation's latest.
    starts_from_fide: bool = False
    # This turns FIDE's checks of events on or off. Without it, own rules keep those that they have.
    has_fide_checks: bool | None = None


def amended_rules_text(rules: Rules, change: RulesChange, since: date) -> str:
    """Returns the text of these rules with the change in force from `since` on."""

    def custom_values_on(section: str, rating_type: str, day: date) -> TomlTable:
        if day >= since and rating_type in change.types:
            return _changed_custom_values(rules, change, section, rating_type)
        return _custom_values(rules, section, rating_type, day)

    checks = rules.checks if rules.checksum else ()
    if change.has_fide_checks is not None:
        checks = CHECK_SECTIONS if change.has_fide_checks else ()
    days = sorted({EARLIEST_DAY, *rules.edition_dates, since})
    return _write_rules(change.name, change.printed_rating, checks, days, custom_values_on)


def spliced_rules_text(earlier: Rules, later: Rules, since: date) -> str:
    """Returns the text of rules that are `earlier` before `since`, and `later` from then on."""

    def custom_values_on(section: str, rating_type: str, day: date) -> TomlTable:
        rules = later if day >= since else earlier
        return _custom_values(rules, section, rating_type, day)

    days = sorted({EARLIEST_DAY, *earlier.edition_dates, *later.edition_dates, since})
    return _write_rules(later.name, later.printed_rating, later.checks, days, custom_values_on)


def custom_change_dates(rules: Rules) -> list[date]:
    """Returns the days on which the federation's own values change, after its first rules."""

    def all_custom_values(day: date) -> list[TomlTable]:
        return [
            _custom_values(rules, section, rating_type, day)
            for section in SECTIONS
            for rating_type in RATING_TYPES
        ]

    values_by_day = {day: all_custom_values(day) for day in rules.edition_dates}
    return [
        day
        for previous_day, day in pairwise(rules.edition_dates)
        if values_by_day[day] != values_by_day[previous_day]
    ]


def _custom_values(rules: Rules, section: str, rating_type: str, day: date) -> TomlTable:
    """Returns the values of a section that differ from FIDE's on that day."""
    values = section_values(rules.edition_on(rating_type, day), section)
    fide_values = fide_section_values(section, rating_type, day)
    return _differences_from_fide(section, values, fide_values)


def _changed_custom_values(
    rules: Rules, change: RulesChange, section: str, rating_type: str
) -> TomlTable:
    """Returns the values of a section that differ from FIDE's once the change is in force.

    From the day of the change the latest rules hold whole, as the officer saw them and tried them.
    """
    values = section_values(rules.edition_on(rating_type, date.max), section)
    fide_values = fide_section_values(section, rating_type, date.max)
    if change.starts_from_fide:
        values |= fide_values
    values |= change.values_by_section.get(section, {})
    return _differences_from_fide(section, values, fide_values)


def _differences_from_fide(section: str, values: TomlTable, fide_values: TomlTable) -> TomlTable:
    """Leaves out the values that are FIDE's, and those that only an unused method would read."""
    unused_keys = []
    if section == "first_rating":
        unused_keys = [
            key for key, method in METHOD_SPECIFIC_KEYS.items() if values["method"] != method
        ]
    return {
        key: value
        for key, value in values.items()
        if key not in unused_keys and value != fide_values[key]
    }


def _write_rules(
    name: str,
    printed_rating: str,
    checks: Collection[str],
    days: list[date],
    custom_values_on: _CustomValuesOn,
) -> str:
    """Lays the file out as the manual's examples are, since the officer may go on by hand."""
    heading = {"format": RULES_FORMAT, "name": name, "printed_rating": printed_rating}
    blocks_by_section = {
        section: _build_blocks(section, days, custom_values_on) for section in SECTIONS
    }
    # A block with only a date says that FIDE's values are meant, and were not forgotten.
    fide_block = {"from": EARLIEST_DAY}
    for section in checks:
        blocks_by_section[section] = blocks_by_section[section] or [fide_block]
    if EARLIEST_DAY not in find_edition_dates(blocks_by_section):
        blocks_by_section["k"].insert(0, fide_block)

    paragraphs = [tomli_w.dumps(heading)]
    for section, blocks in blocks_by_section.items():
        paragraphs += [_write_block(section, block) for block in blocks]
    return "\n".join(paragraphs)


def _build_blocks(
    section: str, days: list[date], custom_values_on: _CustomValuesOn
) -> list[TomlTable]:
    """Returns a block for each day and type on which the section changes.

    If all the types then agree, they share one block.
    """
    blocks: list[TomlTable] = []
    previous_by_type: dict[str, TomlTable] = {rating_type: {} for rating_type in RATING_TYPES}
    for day in days:
        values_by_type = {
            rating_type: custom_values_on(section, rating_type, day) for rating_type in RATING_TYPES
        }
        changed_types = [
            rating_type
            for rating_type in RATING_TYPES
            if values_by_type[rating_type] != previous_by_type[rating_type]
        ]
        standard_values = values_by_type[STANDARD]
        types_agree = all(values == standard_values for values in values_by_type.values())
        if changed_types and types_agree:
            blocks.append({"from": day} | standard_values)
        else:
            for rating_type in changed_types:
                blocks.append({"from": day, "types": [rating_type]} | values_by_type[rating_type])
        previous_by_type = values_by_type
    return blocks


def _write_block(section: str, block: TomlTable) -> str:
    """Writes a block as TOML, with each step of a K table on a line of its own."""
    plain_values = {key: value for key, value in block.items() if key != "steps"}
    text = f"[[{section}]]\n{tomli_w.dumps(plain_values)}"
    if "steps" in block:
        text += "steps = [\n"
        for step in block["steps"]:
            assignments = ", ".join(tomli_w.dumps(step).splitlines())
            text += f"    {{ {assignments} }},\n"
        text += "]\n"
    return text
