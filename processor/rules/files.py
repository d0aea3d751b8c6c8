"""Reads `config/rules.toml`, or reads and checks a federation's own rules file."""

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
    TomlTable,
    build_edition,
    find_edition_dates,
    section_values,
)
from processor.rules.editions import CHECK_SECTIONS, PreferredRatingColumn, Rules
from processor.rules.lines import find_line_number
from processor.text.toml_files import parse_toml, read_toml_text

RULES_FORMAT = 2


def load_rules(path: Path | None = None) -> Rules:
    """Returns the rules in a federation's own file, or FIDE's if there is no path."""
    return parse_rules(read_toml_text(path), path.name) if path else fide_rules()


@cache
def fide_rules() -> Rules:
    return _build_rules(load_config("rules.toml"), {}, find_edition_dates({}))


@lru_cache(16)
def parse_rules(text: str, file: str = "rules.toml") -> Rules:
    """Returns the rules in the text of a federation's file, or raises a Refusal with its faults."""
    document = parse_toml(text, file)
    content = _with_sections_as_lists(document)
    custom_blocks = {section: content[section] for section in SECTIONS if section in content}
    _check_rules(content, custom_blocks, text, file)
    content["name"] = str(content.get("name", file))

    if content["format"] == 1:
        edition_dates = format1.find_edition_dates(custom_blocks)
        rules = _build_rules(content, format1.as_format_2(custom_blocks), edition_dates)
        checksum = format1.checksum(rules.editions, rules.edition_dates)
    else:
        rules = _build_rules(content, custom_blocks, find_edition_dates(custom_blocks))
        checksum = _checksum(custom_blocks, rules.printed_rating)

    name = file if _is_altered_copy_of_fide(rules) else rules.name
    text_without_comments = tomli_w.dumps(document | {"name": name}, indent=0)
    checks = tuple(section for section in CHECK_SECTIONS if section in custom_blocks)
    return replace(rules, name=name, text=text_without_comments, checksum=checksum, checks=checks)


def _with_sections_as_lists(document: TomlTable) -> TomlTable:
    """Returns a copy in which a section written as `[floor]` reads as one `[[floor]]` block."""
    content = dict(document)
    for section in SECTIONS:
        if isinstance(content.get(section), dict):
            content[section] = [content[section]]
    return content


def _checksum(custom_blocks: BlocksBySection, printed_rating: PreferredRatingColumn) -> str:
    """Hashes what a file says, leaving out its name, its comments and the order of its sections."""
    sections = {section: custom_blocks[section] for section in sorted(custom_blocks)}
    canonical_text = tomli_w.dumps(sections | {"printed_rating": str(printed_rating)})
    return hashlib.sha256(canonical_text.encode()).hexdigest()


def _is_altered_copy_of_fide(rules: Rules) -> bool:
    """Says whether these rules bear the name of FIDE's, but differ from them."""

    def all_values(source: Rules) -> list[TomlTable]:
        return [
            section_values(source.edition_on(rating_type, day), section)
            for rating_type in RATING_TYPES
            for day in rules.edition_dates
            for section in SECTIONS
        ]

    return rules.name == fide_rules().name and all_values(rules) != all_values(fide_rules())


def _build_rules(
    content: TomlTable, custom_blocks: BlocksBySection, edition_dates: tuple[date, ...]
) -> Rules:
    printed_rating = content.get("printed_rating", load_config("rules.toml")["printed_rating"])
    editions = {
        rating_type: tuple(build_edition(custom_blocks, rating_type, day) for day in edition_dates)
        for rating_type in RATING_TYPES
    }
    return Rules(
        name=content["name"],
        checksum="",
        text="",
        printed_rating=PreferredRatingColumn(printed_rating),
        edition_dates=edition_dates,
        editions=editions,
    )


def _check_rules(content: TomlTable, custom_blocks: BlocksBySection, text: str, file: str) -> None:
    """Raises a Refusal that gives each of the file's faults with its line, if it has any."""
    from processor.rules import consistency, schema

    version = content.get("format")
    if type(version) is not int or not 1 <= version <= RULES_FORMAT:
        faults = [schema.RuleFault(("format",), phrase("rule_fault.format", version=RULES_FORMAT))]
    else:
        faults = list(schema.find_schema_faults(content, version))
    if not faults:
        if version == 1:
            faults = list(consistency.find_format_1_faults(custom_blocks))
        else:
            faults = list(consistency.find_consistency_faults(custom_blocks))
    if not faults:
        return

    problems = Problems()
    for path, message in faults:
        dotted_key = ".".join(part for part in path if isinstance(part, str))
        place = phrase("common.key_line", key=dotted_key, number=find_line_number(path, text))
        key = _describe_step(path) or dotted_key
        problems.error("bad-rule", Location(file, place), key=key, fault=message)
    raise Refusal(*problems)


def _describe_step(path: tuple[str | int, ...]) -> Phrase | None:
    """Names the step of a K table, or the key of a step, that the path leads to, if it does."""
    match path:
        case (_, _, "steps", int(step_index)):
            return phrase("common.step", number=step_index + 1)
        case (_, _, "steps", int(step_index), key):
            step = phrase("common.step", number=step_index + 1)
            return phrase("common.key_of", key=key, step=step)
        case _:
            return None
