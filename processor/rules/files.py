"""`config/rules.toml`, or a federation's own file, read and checked."""

import hashlib
from dataclasses import replace
from datetime import date
from functools import cache, lru_cache
from pathlib import Path

import tomli_w

from processor.model.codes import RATING_TYPES
from processor.model.locations import Location
from processor.model.phrase import Phrase, phrase
from processor.model.problems import Problems, Refusal
from processor.resources import load_config
from processor.rules import format1
from processor.rules.blocks import (
    SECTIONS,
    BlocksBySection,
    RuleBlock,
    build_edition,
    find_edition_dates,
    section_values,
)
from processor.rules.editions import PrintedRating, Rules
from processor.rules.lines import find_line_number
from processor.text.toml_files import parse_toml, read_toml_text

RULES_FORMAT = 2


def load_rules(path: Path | None = None) -> Rules:
    """A federation's own file, or else FIDE's rules."""
    return parse_rules(read_toml_text(path), path.name) if path else fide_rules()


@cache
def fide_rules() -> Rules:
    return _rules({}, load_config("rules.toml"))


@lru_cache(16)
def parse_rules(text: str, file: str = "rules.toml") -> Rules:
    given = parse_toml(text, file)
    content = {
        key: [value] if key in SECTIONS and isinstance(value, dict) else value
        for key, value in given.items()
    }
    own = _checked(content, text, file)
    content["name"] = str(content.get("name", file))
    if content["format"] == 1:
        rules = _rules(format1.as_format_2(own), content, format1.find_edition_dates(own))
        checksum = format1.checksum(rules.editions, rules.edition_dates)
    else:
        rules = _rules(own, content)
        meant = tomli_w.dumps(
            {name: own[name] for name in sorted(own)}
            | {"printed_rating": str(rules.printed_rating)}
        )
        checksum = hashlib.sha256(meant.encode()).hexdigest()
    name = file if _passes_for_fides(rules) else rules.name
    return replace(
        rules, name=name, text=tomli_w.dumps(given | {"name": name}, indent=0), checksum=checksum
    )


def _passes_for_fides(rules: Rules) -> bool:
    """An altered copy of FIDE's file, with its name left in."""
    ours, fides = (
        [
            [section_values(own.edition_on(kind, day), name) for name in SECTIONS]
            for kind in RATING_TYPES
            for day in rules.edition_dates
        ]
        for own in (rules, fide_rules())
    )
    return rules.name == fide_rules().name and ours != fides


def _rules(own: BlocksBySection, content: RuleBlock, dates: tuple[date, ...] = ()) -> Rules:
    dates = dates or find_edition_dates(own)
    printed = PrintedRating(
        content.get("printed_rating", load_config("rules.toml")["printed_rating"])
    )
    editions = {
        kind: tuple(build_edition(own, kind, day) for day in dates) for kind in RATING_TYPES
    }
    return Rules(content["name"], "", "", printed, dates, editions)


def _checked(content: RuleBlock, text: str, file: str) -> BlocksBySection:
    from processor.rules import consistency, schema

    version = content.get("format")
    if type(version) is not int or not 1 <= version <= RULES_FORMAT:
        faults = [schema.RuleFault(("format",), phrase("rule_fault.format", version=RULES_FORMAT))]
    else:
        faults = list(schema.find_schema_faults(content, version))
    own = {name: content[name] for name in SECTIONS if name in content}
    faults = faults or list(
        consistency.find_format_1_faults(own)
        if version == 1
        else consistency.find_consistency_faults(own)
    )
    problems = Problems()
    for path, fault in faults:
        key = ".".join(part for part in path if isinstance(part, str))
        place = phrase("common.key_line", key=key, number=find_line_number(path, text))
        problems.error("bad-rule", Location(file, place), key=_named(path, key), fault=fault)
    if faults:
        raise Refusal(*problems)
    return own


def _named(path: tuple[str | int, ...], key: str) -> str | Phrase:
    if len(path) < 4:
        return key
    step = phrase("common.step", number=int(path[3]) + 1)
    return phrase("common.key_of", key=path[4], step=step) if path[4:] else step
