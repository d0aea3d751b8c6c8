"""Reads rules files of format 1.

In that format a section replaces FIDE's whole, has every key, and holds before its date too.
"""

import hashlib
from dataclasses import asdict, fields
from datetime import date

from processor.model.codes import RATING_TYPES
from processor.model.rules.k_table import KLadder, KTable
from processor.rules.blocks import (
    BlocksBySection,
    TomlTable,
    block_types,
    fide_blocks,
    k_steps_as_dicts,
)
from processor.rules.editions import Edition

_LADDER_KEYS = tuple(field.name for field in fields(KLadder))

# These are the sections and keys of format 1, in its order.
KEYS_BY_SECTION = {
    "floor": ("rating",),
    "expected_score": ("largest_gaps",),
    "gap_cap": ("gap", "exempt_from"),
    "gap_exclusion": ("gap", "above"),
    "k": (*_LADDER_KEYS, "period_limit"),
    "first_rating": ("games", "periods", "draws", "draw_rating", "maximum", "dp"),
    "standard_start": ("applies",),
    "activity": ("periods",),
    "calendar": ("long_event_days", "closing_days", "last_list"),
    "time_control": ("moves", "blitz_over", "rapid_over", "standard_from", "ratings", "minutes"),
}


def find_edition_dates(custom_blocks: BlocksBySection) -> tuple[date, ...]:
    """Returns the days on which a block begins. FIDE's count only in the sections not replaced."""
    days = set()
    for section in KEYS_BY_SECTION:
        for block in custom_blocks.get(section, fide_blocks()[section]):
            days.add(block["from"])
    return tuple(sorted(days))


def as_format_2(custom_blocks: BlocksBySection) -> BlocksBySection:
    """Returns blocks that mean the same in format 2.

    Each type gets blocks of its own, because in format 1 the later of two blocks with one date
    wins, whichever of them names types.
    """
    first_day = find_edition_dates(custom_blocks)[0]
    converted_blocks: BlocksBySection = {section: [] for section in custom_blocks}
    for section, blocks in custom_blocks.items():
        for rating_type in RATING_TYPES:
            blocks_by_day = {
                block["from"]: block for block in blocks if rating_type in block_types(block)
            }
            earliest_block = blocks_by_day[min(blocks_by_day)]
            blocks_by_day.setdefault(first_day, earliest_block)
            for day, block in blocks_by_day.items():
                values = _convert_k_block(block) if section == "k" else block
                converted_blocks[section].append(values | {"from": day, "types": [rating_type]})
    return converted_blocks


def _convert_k_block(block: TomlTable) -> TomlTable:
    ladder = KLadder(**{key: block[key] for key in _LADDER_KEYS})
    return {
        "steps": k_steps_as_dicts(ladder.steps),
        "period_limit": block["period_limit"],
        # Starting as an adult matters only where a junior's K is not a novice's.
        "starts_as_adult": block["junior"] != block["novice"],
    }


def checksum(editions_by_type: dict[str, tuple[Edition, ...]], dates: tuple[date, ...]) -> str:
    """Returns the hash of a text that lists every number.

    Reports hold this checksum, so the text must stay as it is. It looks like a `repr`:
    `{'standard': (Edition(floor=Floor(rating=1400), ...),), ...}`, followed by the dates.
    """
    entries = ", ".join(
        f"{rating_type!r}: {_write_editions(editions)}"
        for rating_type, editions in editions_by_type.items()
    )
    text = "{" + entries + "}" + repr(dates)
    return hashlib.sha256(text.encode()).hexdigest()


def _write_editions(editions: tuple[Edition, ...]) -> str:
    """Writes the editions as Python writes a tuple, with a comma after a single item."""
    items = ", ".join(_write_edition(edition) for edition in editions)
    return f"({items},)" if len(editions) == 1 else f"({items})"


def _write_edition(edition: Edition) -> str:
    sections = ", ".join(_write_section(edition, section) for section in KEYS_BY_SECTION)
    return f"Edition({sections})"


def _write_section(edition: Edition, section: str) -> str:
    section_rules = getattr(edition, section)
    values = asdict(section_rules)
    if isinstance(section_rules, KTable) and section_rules.ladder:
        values |= asdict(section_rules.ladder)
    class_name = section.title().replace("_", "")
    arguments = ", ".join(f"{key}={values.get(key)!r}" for key in KEYS_BY_SECTION[section])
    return f"{section}={class_name}({arguments})"
