"""Rules whose keys are all well formed, and that still cannot be meant."""

from collections.abc import Iterator
from datetime import date
from itertools import product

from processor.model.codes import STANDARD, TYPES
from processor.model.phrase import phrase
from processor.rules.blocks import (
    Block,
    Blocks,
    block_on,
    dates_of,
    edition_on,
    fide_keys,
    steps_of,
)
from processor.rules.editions import ONLY_FOR, FirstRatingMethod
from processor.rules.k_table import unreachable
from processor.rules.schema import KeyPath, RuleFault


def faults_of_format_1(own: Blocks) -> Iterator[RuleFault]:
    for name, blocks in own.items():
        if {kind for block in blocks for kind in block.get("types", TYPES)} != set(TYPES):
            yield RuleFault((name, 0, "types"), phrase("rule_fault.uncovered"))
    for number, block in enumerate(own.get("time_control", [])):
        if len(block["minutes"]) != len(block["ratings"]):
            yield RuleFault(
                ("time_control", number, "minutes"),
                phrase("rule_fault.table", length=len(block["ratings"])),
            )


def faults_of_sense(own: Blocks) -> Iterator[RuleFault]:
    for name, blocks in own.items():
        yield from _blocks_of_one_day(name, blocks)
    for number, block in enumerate(own.get("k", [])):
        yield from _faults_of_steps(block, ("k", number, "steps"))
    for number, block in enumerate(own.get("first_rating", [])):
        fides = fide_keys("first_rating", STANDARD, block["from"])
        for key, method in ONLY_FOR.items():
            if block.get(key, fides[key]) != fides[key] and block.get("method") != method:
                yield RuleFault(
                    ("first_rating", number, key), phrase("rule_fault.only_for", method=str(method))
                )
    yield from {fault.path: fault for fault in _faults_of_editions(own)}.values()


def _blocks_of_one_day(name: str, blocks: list[Block]) -> Iterator[RuleFault]:
    seen: set[object] = set()
    for number, block in enumerate(blocks):
        claims = {(block["from"], kind, "types" in block) for kind in block.get("types", TYPES)}
        if claims & seen:
            yield RuleFault((name, number, "from"), phrase("rule_fault.same_day"))
        seen |= claims


def _faults_of_steps(block: Block, path: KeyPath) -> Iterator[RuleFault]:
    steps = steps_of(block.get("steps", []))
    if steps and steps[-1].conditions:
        yield RuleFault((*path, len(steps) - 1), phrase("rule_fault.last_step"))
    elif steps:
        yield from (
            RuleFault((*path, number), phrase("rule_fault.unreachable"))
            for number in unreachable(steps)
        )


def _faults_of_editions(own: Blocks) -> Iterator[RuleFault]:
    for kind, day in product(TYPES, dates_of(own)):

        def at(name: str, key: str, kind: str = kind, day: date = day) -> KeyPath | None:
            block = block_on(own.get(name, []), kind, day, reaches_back=False)
            return (name, own[name].index(block), key) if block else None

        edition = edition_on(own, kind, day)
        first, floor, times = edition.first_rating, edition.floor.rating, edition.time_control
        key = "rating" if first.method is FirstRatingMethod.START else "maximum"
        if getattr(first, key) < floor and (path := at("first_rating", key)):
            yield RuleFault(path, phrase("rule_fault.under_floor", floor=floor))
        elif getattr(first, key) < floor and (path := at("floor", "rating")):
            yield RuleFault(path, phrase("rule_fault.over_maximum", maximum=first.maximum))
        if len(times.ratings) != len(times.minutes) and (path := at("time_control", "minutes")):
            yield RuleFault(path, phrase("rule_fault.table", length=len(times.ratings)))
