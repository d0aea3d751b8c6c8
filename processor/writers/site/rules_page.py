"""A federation's rules in plain words, from its own numbers."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict

from processor.model.codes import TYPES
from processor.model.months import Month
from processor.rules.editions import Edition, Rules
from processor.text.language import Language


def _sentences(rules: Edition, say: Language) -> Iterator[tuple[str, str]]:
    """Each with its topic."""
    k, first = asdict(rules.k), asdict(rules.first_rating)
    gaps = rules.expected_score.largest_gaps
    yield "change", say("rule.change")
    yield "change", say("rule.expected", even=gaps[0], low=gaps[13] + 1, high=gaps[14], expected=say.decimal("0.64"))
    yield "change", say("rule.cap", gap=rules.gap_cap.gap)
    if rules.gap_cap.exempt_from:
        yield "change", say("rule.exempt", rating=rules.gap_cap.exempt_from)
    yield "change", say("rule.sum")
    for name in ("k_top", "k_junior", "k_novice", "k_ordinary", "k_limit"):
        yield "k", say(f"rule.{name}", **k)
    yield "games", say("rule.counts")
    if rules.gap_exclusion.gap:
        yield "games", say("rule.too_wide", **asdict(rules.gap_exclusion))
    for name in ("first_games", "first_sum", "first_zero"):
        yield "first", say(f"rule.{name}", **first)
    if rules.standard_start.applies:
        yield "first", say("rule.from_standard")
    yield "list", say("rule.floor", rating=rules.floor.rating)
    yield "list", say("rule.inactive", periods=rules.activity.periods)


def rules_page(rules: Rules, period: Month, say: Language) -> list[tuple[str, list[str]]]:
    """Headings with their sentences. One that holds for only some types says which."""
    types: dict[tuple[str, str], list[str]] = defaultdict(list)
    for kind in TYPES:
        for sentence in _sentences(rules.of_list(kind, period), say):
            types[sentence].append(say(f"type.{kind}"))
    page: dict[str, list[str]] = {
        say("rule.about_source"): [say("rule.own" if rules.checksum else "rule.fide"), rules.name]
    }
    for (topic, words), kinds in types.items():
        page.setdefault(say(f"rule.about_{topic}"), []).append(
            words if len(kinds) == len(TYPES) else f"{', '.join(kinds)}: {words}"
        )
    return list(page.items())
