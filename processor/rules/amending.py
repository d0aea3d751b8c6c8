"""Rules with some keys changed from a day on, as the text of a file that says only what differs from FIDE's."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

import tomli_w

from processor.model.codes import RATING_TYPES
from processor.rules.blocks import SECTIONS, RuleBlock, fide_section_values, section_values
from processor.rules.editions import METHOD_SPECIFIC_KEYS, Rules
from processor.rules.files import RULES_FORMAT


@dataclass(frozen=True)
class RulesChange:
    name: str
    printed_rating: str
    types: tuple[str, ...] = RATING_TYPES
    values_by_section: dict[str, RuleBlock] = field(default_factory=dict)  # by section
    starts_from_fide: bool = (
        False  # the keys are set on FIDE's rules, and not on the federation's latest
    )


def amended_rules_text(rules: Rules, change: RulesChange, since: date) -> str:
    def keys_on(name: str, kind: str, day: date) -> RuleBlock:
        return _own_keys(rules, change, name, kind, day, is_changed=day >= since)

    return _written(change, sorted({*rules.edition_dates, since}), keys_on)


def spliced_rules_text(earlier: Rules, later: Rules, since: date) -> str:
    """Returns the text of rules that are the earlier ones up to a day, and the later ones from it on."""
    unchanged = RulesChange(later.name, later.printed_rating)

    def keys_on(name: str, kind: str, day: date) -> RuleBlock:
        return _own_keys(
            later if day >= since else earlier, unchanged, name, kind, day, is_changed=False
        )

    return _written(
        unchanged, sorted({*earlier.edition_dates, *later.edition_dates, since}), keys_on
    )


def _written(
    change: RulesChange, days: list[date], keys_on: Callable[[str, str, date], RuleBlock]
) -> str:
    content: RuleBlock = {
        "format": RULES_FORMAT,
        "name": change.name,
        "printed_rating": change.printed_rating,
    }
    for name in SECTIONS:
        blocks: list[RuleBlock] = []
        in_force: dict[str, RuleBlock] = {kind: {} for kind in RATING_TYPES}
        for day in days:
            wanted = {kind: keys_on(name, kind, day) for kind in RATING_TYPES}
            changing = [kind for kind in RATING_TYPES if wanted[kind] != in_force[kind]]
            if changing and all(own == wanted[RATING_TYPES[0]] for own in wanted.values()):
                blocks.append({"from": day} | wanted[RATING_TYPES[0]])
            else:
                blocks += [{"from": day, "types": [kind]} | wanted[kind] for kind in changing]
            in_force = wanted
        content |= {name: blocks} if blocks else {}
    return _as_text(content)


def _own_keys(
    rules: Rules, change: RulesChange, name: str, kind: str, day: date, *, is_changed: bool
) -> RuleBlock:
    """From the day of the change, the latest rules hold whole, as the officer saw them and tried them."""
    is_changed = is_changed and kind in change.types
    as_on = date.max if is_changed else day
    keys, fides = (
        section_values(rules.edition_on(kind, as_on), name),
        fide_section_values(name, kind, as_on),
    )
    if is_changed:
        keys |= fides if change.starts_from_fide else {}
        keys |= change.values_by_section.get(name, {})
    if name == "first_rating":
        keys |= {
            key: fides[key]
            for key, method in METHOD_SPECIFIC_KEYS.items()
            if keys["method"] != method
        }
    return {key: value for key, value in keys.items() if value != fides[key]}


def custom_change_dates(rules: Rules) -> list[date]:
    """On which the federation's own keys change, after its first rules."""
    unchanged = RulesChange(rules.name, rules.printed_rating)
    own = [
        [
            _own_keys(rules, unchanged, name, kind, day, is_changed=False)
            for name in SECTIONS
            for kind in RATING_TYPES
        ]
        for day in rules.edition_dates
    ]
    return [
        day
        for day, (before, after) in zip(rules.edition_dates[1:], pairwise(own), strict=True)
        if before != after
    ]


def _as_text(content: RuleBlock) -> str:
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
