"""Finds the faults in rules whose keys are all well formed, but which still cannot be meant."""

from collections.abc import Iterator
from datetime import date
from itertools import product

from processor.model.codes import RATING_TYPES, STANDARD
from processor.model.phrase import phrase
from processor.model.rules.k_table import find_unreachable_steps
from processor.model.rules.summary import FirstRatingMethod
from processor.rules.blocks import (
    BlocksBySection,
    TomlTable,
    block_types,
    build_edition,
    fide_section_values,
    find_block_in_force,
    find_edition_dates,
    parse_k_steps,
)
from processor.rules.editions import METHOD_SPECIFIC_KEYS
from processor.rules.schema import KeyPath, RuleFault


def find_format_1_faults(custom_blocks: BlocksBySection) -> Iterator[RuleFault]:
    """Checks that each section covers every type, and that each rating has its minutes."""
    for section, blocks in custom_blocks.items():
        covered_types = {rating_type for block in blocks for rating_type in block_types(block)}
        if covered_types != set(RATING_TYPES):
            yield RuleFault((section, 0, "types"), phrase("rule_fault.uncovered"))
    for index, block in enumerate(custom_blocks.get("time_control", [])):
        if len(block["minutes"]) != len(block["ratings"]):
            message = phrase("rule_fault.table", length=len(block["ratings"]))
            yield RuleFault(("time_control", index, "minutes"), message)


def find_consistency_faults(custom_blocks: BlocksBySection) -> Iterator[RuleFault]:
    """Checks a file of the current format: each block, and then the editions that they make."""
    for section, blocks in custom_blocks.items():
        yield from _find_clashing_blocks(section, blocks)
    for index, block in enumerate(custom_blocks.get("k", [])):
        yield from _find_step_faults(block, ("k", index, "steps"))
    for index, block in enumerate(custom_blocks.get("first_rating", [])):
        yield from _find_unused_keys(block, ("first_rating", index))

    # One key may spoil several editions, and is reported once.
    faults_by_path = {}
    for rating_type, day in product(RATING_TYPES, find_edition_dates(custom_blocks)):
        for fault in _find_edition_faults(custom_blocks, rating_type, day):
            faults_by_path[fault.path] = fault
    yield from faults_by_path.values()


def _find_clashing_blocks(section: str, blocks: list[TomlTable]) -> Iterator[RuleFault]:
    """Finds blocks of one day and type, of which neither outranks the other by naming the type."""
    earlier_scopes: set[tuple[date, str, bool]] = set()
    for index, block in enumerate(blocks):
        names_types = "types" in block
        scopes = {(block["from"], rating_type, names_types) for rating_type in block_types(block)}
        if scopes & earlier_scopes:
            yield RuleFault((section, index, "from"), phrase("rule_fault.same_day"))
        earlier_scopes |= scopes


def _find_step_faults(block: TomlTable, path: KeyPath) -> Iterator[RuleFault]:
    """Checks that the last step of a K table fits everyone, and that each step can be reached."""
    steps = parse_k_steps(block.get("steps", []))
    if not steps:
        return
    if steps[-1].conditions:
        yield RuleFault((*path, len(steps) - 1), phrase("rule_fault.last_step"))
        return
    for index in find_unreachable_steps(steps):
        yield RuleFault((*path, index), phrase("rule_fault.unreachable"))


def _find_unused_keys(block: TomlTable, path: KeyPath) -> Iterator[RuleFault]:
    """Finds the keys that a `first_rating` block changes, but that its method never reads."""
    fide_values = fide_section_values("first_rating", STANDARD, block["from"])
    for key, method in METHOD_SPECIFIC_KEYS.items():
        is_changed = key in block and block[key] != fide_values[key]
        if is_changed and block.get("method") != method:
            yield RuleFault((*path, key), phrase("rule_fault.only_for", method=str(method)))


def _find_edition_faults(
    custom_blocks: BlocksBySection, rating_type: str, day: date
) -> Iterator[RuleFault]:
    """Finds values that contradict each other once FIDE's have filled the gaps."""

    def locate_key(section: str, key: str) -> KeyPath | None:
        """Returns the key's path in the federation's block in force, or None if there is none."""
        blocks = custom_blocks.get(section, [])
        block = find_block_in_force(blocks, rating_type, day, fall_back_to_earliest=False)
        return (section, blocks.index(block), key) if block else None

    edition = build_edition(custom_blocks, rating_type, day)
    first_rating = edition.first_rating
    floor = edition.floor.rating
    highest_key = "rating" if first_rating.method is FirstRatingMethod.START else "maximum"
    if getattr(first_rating, highest_key) < floor:
        if path := locate_key("first_rating", highest_key):
            yield RuleFault(path, phrase("rule_fault.under_floor", floor=floor))
        elif path := locate_key("floor", "rating"):
            yield RuleFault(path, phrase("rule_fault.over_maximum", maximum=first_rating.maximum))

    rating_count = len(edition.time_control.ratings)
    lengths_differ = len(edition.time_control.minutes) != rating_count
    if lengths_differ and (path := locate_key("time_control", "minutes")):
        yield RuleFault(path, phrase("rule_fault.table", length=rating_count))
