"""Rules with some keys changed from a day on, as the text of a file that says only what differs from FIDE's."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

import tomli_w

from processor.model.codes import TYPES
from processor.rules.blocks import SECTIONS, Block, fide_keys, keys_in
from processor.rules.editions import ONLY_FOR, Rules
from processor.rules.files import RULES_FORMAT


@dataclass(frozen=True)
class RulesChange:
    name: str
    printed_rating: str
    types: tuple[str, ...] = TYPES
    keys: dict[str, Block] = field(default_factory=dict)  # by section
    from_fides: bool = False  # the keys are set on FIDE's rules, and not on the federation's latest


def amended(rules: Rules, change: RulesChange, since: date) -> str:
    def keys_on(name: str, kind: str, day: date) -> Block:
        return _own_keys(rules, change, name, kind, day, is_changed=day >= since)

    return _written(change, sorted({*rules.dates, since}), keys_on)


def spliced(earlier: Rules, later: Rules, since: date) -> str:
    """Returns the text of rules that are the earlier ones up to a day, and the later ones from it on."""
    unchanged = RulesChange(later.name, later.printed_rating)

    def keys_on(name: str, kind: str, day: date) -> Block:
        return _own_keys(
            later if day >= since else earlier, unchanged, name, kind, day, is_changed=False
        )

    return _written(unchanged, sorted({*earlier.dates, *later.dates, since}), keys_on)


def _written(
    change: RulesChange, days: list[date], keys_on: Callable[[str, str, date], Block]
) -> str:
    content: Block = {
        "format": RULES_FORMAT,
        "name": change.name,
        "printed_rating": change.printed_rating,
    }
    for name in SECTIONS:
        blocks: list[Block] = []
        in_force: dict[str, Block] = {kind: {} for kind in TYPES}
        for day in days:
            wanted = {kind: keys_on(name, kind, day) for kind in TYPES}
            changing = [kind for kind in TYPES if wanted[kind] != in_force[kind]]
            if changing and all(own == wanted[TYPES[0]] for own in wanted.values()):
                blocks.append({"from": day} | wanted[TYPES[0]])
            else:
                blocks += [{"from": day, "types": [kind]} | wanted[kind] for kind in changing]
            in_force = wanted
        content |= {name: blocks} if blocks else {}
    return _as_text(content)


def _own_keys(
    rules: Rules, change: RulesChange, name: str, kind: str, day: date, *, is_changed: bool
) -> Block:
    """From the day of the change, the latest rules hold whole, as the officer saw them and tried them."""
    is_changed = is_changed and kind in change.types
    as_on = date.max if is_changed else day
    keys, fides = keys_in(rules.on(kind, as_on), name), fide_keys(name, kind, as_on)
    if is_changed:
        keys |= fides if change.from_fides else {}
        keys |= change.keys.get(name, {})
    if name == "first_rating":
        keys |= {key: fides[key] for key, method in ONLY_FOR.items() if keys["method"] != method}
    return {key: value for key, value in keys.items() if value != fides[key]}


def days_of_change(rules: Rules) -> list[date]:
    """On which the federation's own keys change, after its first rules."""
    unchanged = RulesChange(rules.name, rules.printed_rating)
    own = [
        [
            _own_keys(rules, unchanged, name, kind, day, is_changed=False)
            for name in SECTIONS
            for kind in TYPES
        ]
        for day in rules.dates
    ]
    return [
        day
        for day, (before, after) in zip(rules.dates[1:], pairwise(own), strict=True)
        if before != after
    ]


def _as_text(content: Block) -> str:
    """Laid out as the manual's examples are, since the officer may go on by hand."""
    parts = [tomli_w.dumps({key: value for key, value in content.items() if key not in SECTIONS})]
    for name in [name for name in SECTIONS if name in content]:
        for block in content[name]:
            text = tomli_w.dumps({key: value for key, value in block.items() if key != "steps"})
            steps = [", ".join(tomli_w.dumps(own).splitlines()) for own in block.get("steps", [])]
            text += (
                "steps = [\n" + "".join(f"    {{ {step} }},\n" for step in steps) + "]\n"
                if "steps" in block
                else ""
            )
            parts.append(f"[[{name}]]\n{text}")
    return "\n".join(parts)
