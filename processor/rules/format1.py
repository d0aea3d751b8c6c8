"""Rules format 1, where a section replaces FIDE's whole, has every key, and holds before its date too."""

import hashlib
from dataclasses import asdict, fields
from datetime import date

from processor.model.codes import RATING_TYPES
from processor.model.rules.k_table import KLadder, KTable
from processor.rules.blocks import BlocksBySection, RuleBlock, fide_blocks, k_steps_as_dicts
from processor.rules.editions import Edition

# Its sections and keys, in its order.
KEYS_BY_SECTION = {
    "floor": ("rating",),
    "expected_score": ("largest_gaps",),
    "gap_cap": ("gap", "exempt_from"),
    "gap_exclusion": ("gap", "above"),
    "k": (*(own.name for own in fields(KLadder)), "period_limit"),
    "first_rating": ("games", "periods", "draws", "draw_rating", "maximum", "dp"),
    "standard_start": ("applies",),
    "activity": ("periods",),
    "calendar": ("long_event_days", "closing_days", "last_list"),
    "time_control": ("moves", "blitz_over", "rapid_over", "standard_from", "ratings", "minutes"),
}


def find_edition_dates(own: BlocksBySection) -> tuple[date, ...]:
    return tuple(
        sorted(
            {
                block["from"]
                for name in KEYS_BY_SECTION
                for block in own.get(name, fide_blocks()[name])
            }
        )
    )


def as_format_2(own: BlocksBySection) -> BlocksBySection:
    """A block for each type, since the later of two with one date wins here, whichever names types."""
    first = find_edition_dates(own)[0]
    found: BlocksBySection = {name: [] for name in own}
    for name, blocks in own.items():
        for kind in RATING_TYPES:
            dated = {
                block["from"]: block for block in blocks if kind in block.get("types", RATING_TYPES)
            }
            dated.setdefault(first, dated[min(dated)])
            found[name] += [
                _keys(name, block) | {"from": day, "types": [kind]} for day, block in dated.items()
            ]
    return found


def _keys(name: str, block: RuleBlock) -> RuleBlock:
    if name != "k":
        return block
    steps = KLadder(**{own.name: block[own.name] for own in fields(KLadder)}).steps
    is_telling = block["junior"] != block["novice"]
    return {
        "steps": k_steps_as_dicts(steps),
        "period_limit": block["period_limit"],
        "starts_as_adult": is_telling,
    }


def checksum(editions: dict[str, tuple[Edition, ...]], dates: tuple[date, ...]) -> str:
    """Reports hold this, so it must stay as it is: the hash of a text that lists every number."""

    def section(edition: Edition, name: str) -> str:
        own = getattr(edition, name)
        values = asdict(own) | (
            asdict(own.ladder) if isinstance(own, KTable) and own.ladder else {}
        )
        title = name.title().replace("_", "")
        return f"{name}={title}({', '.join(f'{key}={values.get(key)!r}' for key in KEYS_BY_SECTION[name])})"

    def of_type(own: tuple[Edition, ...]) -> str:
        listed = [
            f"Edition({', '.join(section(edition, name) for name in KEYS_BY_SECTION)})"
            for edition in own
        ]
        return f"({', '.join(listed)}{',' if len(listed) == 1 else ''})"

    listed = "{" + ", ".join(f"{kind!r}: {of_type(own)}" for kind, own in editions.items()) + "}"
    return hashlib.sha256(f"{listed}{dates!r}".encode()).hexdigest()
