"""Rules whose keys are all well formed, and that still cannot be meant."""

from collections.abc import Iterator
from datetime import date
from itertools import product

from processor.model.codes import RATING_TYPES, STANDARD
from processor.model.phrase import phrase
from processor.model.rules.k_table import find_unreachable_steps
from processor.model.rules.summary import FirstRatingMethod
from processor.rules.blocks import (
    BlocksBySection,
    RuleBlock,
    block_on,
    build_edition,
    fide_section_values,
    find_edition_dates,
    parse_k_steps,
)
from processor.rules.editions import METHOD_SPECIFIC_KEYS
from processor.rules.schema import KeyPath, RuleFault


def find_format_1_faults(own: BlocksBySection) -> Iterator[RuleFault]:
    for name, blocks in own.items():
        if {kind for block in blocks for kind in block.get("types", RATING_TYPES)} != set(
            RATING_TYPES
        ):
            yield RuleFault((name, 0, "types"), phrase("rule_fault.uncovered"))
    for number, block in enumerate(own.get("time_control", [])):
        if len(block["minutes"]) != len(block["ratings"]):
            yield RuleFault(
                ("time_control", number, "minutes"),
                phrase("rule_fault.table", length=len(block["ratings"])),
            )


def find_consistency_faults(own: BlocksBySection) -> Iterator[RuleFault]:
    for name, blocks in own.items():
        yield from _blocks_of_one_day(name, blocks)
    for number, block in enumerate(own.get("k", [])):
        yield from _faults_of_steps(block, ("k", number, "steps"))
    for number, block in enumerate(own.get("first_rating", [])):
        fides = fide_section_values("first_rating", STANDARD, block["from"])
        for key, method in METHOD_SPECIFIC_KEYS.items():
            if block.get(key, fides[key]) != fides[key] and block.get("method") != method:
                yield RuleFault(
                    ("first_rating", number, key), phrase("rule_fault.only_for", method=str(method))
                )
    yield from {fault.path: fault for fault in _faults_of_editions(own)}.values()


def _blocks_of_one_day(name: str, blocks: list[RuleBlock]) -> Iterator[RuleFault]:
    seen: set[object] = set()
    for number, block in enumerate(blocks):
        claims = {
            (block["from"], kind, "types" in block) for kind in block.get("types", RATING_TYPES)
        }
        if claims & seen:
            yield RuleFault((name, number, "from"), phrase("rule_fault.same_day"))
        seen |= claims


def _faults_of_steps(block: RuleBlock, path: KeyPath) -> Iterator[RuleFault]:
    steps = parse_k_steps(block.get("steps", []))
    if steps and steps[-1].conditions:
        yield RuleFault((*path, len(steps) - 1), phrase("rule_fault.last_step"))
    elif steps:
        yield from (
            RuleFault((*path, number), phrase("rule_fault.unreachable"))
            for number in find_unreachable_steps(steps)
        )


def _faults_of_editions(own: BlocksBySection) -> Iterator[RuleFault]:
    for kind, day in product(RATING_TYPES, find_edition_dates(own)):

        def at(name: str, key: str, kind: str = kind, day: date = day) -> KeyPath | None:
            block = block_on(own.get(name, []), kind, day, fall_back_to_earliest=False)
            return (name, own[name].index(block), key) if block else None

        edition = build_edition(own, kind, day)
        first, floor, times = edition.first_rating, edition.floor.rating, edition.time_control
        key = "rating" if first.method is FirstRatingMethod.START else "maximum"
        if getattr(first, key) < floor and (path := at("first_rating", key)):
            yield RuleFault(path, phrase("rule_fault.under_floor", floor=floor))
        elif getattr(first, key) < floor and (path := at("floor", "rating")):
            yield RuleFault(path, phrase("rule_fault.over_maximum", maximum=first.maximum))
        if len(times.ratings) != len(times.minutes) and (path := at("time_control", "minutes")):
            yield RuleFault(path, phrase("rule_fault.table", length=len(times.ratings)))
