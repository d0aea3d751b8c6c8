"""A federation's rules in plain words, from its own numbers."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict

from processor.model.codes import RATING_TYPES
from processor.model.months import Month
from processor.model.rules.k_table import KTable
from processor.rules.editions import Edition, FirstRating, Rules
from processor.text.k_reasons import format_k_reason
from processor.text.language import Language

# The page shows one row of the table of expected scores, whose rows rise by a hundredth from 0.5.
_EXAMPLE_ROW = 14
_EXAMPLE_SCORE = 0.5 + _EXAMPLE_ROW / 100


def _about_k(k: KTable, say: Language) -> Iterator[str]:
    if k.ladder:
        yield from (
            say(f"rule.k_{name}", **asdict(k.ladder))
            for name in ("top", "junior", "novice", "ordinary")
        )
    else:
        for at, (step, reason) in enumerate(zip(k.steps[:-1], k.reason_codes(), strict=False)):
            yield say(
                "rule.k_next_step" if at else "rule.k_first_step",
                k=step.k,
                reason=format_k_reason(reason, None, say),
            )
        yield say("rule.k_ordinary" if k.steps[:-1] else "rule.k_only", ordinary=k.steps[-1].k)
    if k.period_limit:
        yield say("rule.k_limit", period_limit=k.period_limit)


def _about_first_ratings(first: FirstRating, say: Language) -> Iterator[str]:
    if first.starting_rating:
        yield say("rule.first_start", rating=first.starting_rating)
        return
    numbers = asdict(first)
    yield say("rule.first_games", **numbers)
    if first.draws:
        yield say("rule.first_draws", **numbers)
    yield say(f"rule.first_{first.method}", **numbers)
    yield say("rule.first_zero")


def _sentences(rules: Edition, say: Language) -> Iterator[tuple[str, str]]:
    """Each with its topic."""
    gaps = rules.expected_score.largest_gaps
    yield "change", say("rule.change")
    yield (
        "change",
        say(
            "rule.expected",
            even=gaps[0],
            low=gaps[_EXAMPLE_ROW - 1] + 1,
            high=gaps[_EXAMPLE_ROW],
            expected=say.format_number(_EXAMPLE_SCORE, hundredths=True),
        ),
    )
    yield "change", say("rule.cap", gap=rules.gap_cap.gap)
    if rules.gap_cap.exempt_from:
        yield "change", say("rule.exempt", rating=rules.gap_cap.exempt_from)
    yield "change", say("rule.sum")
    yield from (("k", words) for words in _about_k(rules.k, say))
    yield "games", say("rule.counts_all" if rules.first_rating.starting_rating else "rule.counts")
    if rules.gap_exclusion.gap:
        yield "games", say("rule.too_wide", **asdict(rules.gap_exclusion))
    yield from (("first", words) for words in _about_first_ratings(rules.first_rating, say))
    if rules.standard_start.applies:
        yield "first", say("rule.from_standard")
    yield "list", say(f"rule.floor_{rules.floor.below}", rating=rules.floor.rating)
    yield "list", say("rule.inactive", periods=rules.activity.periods)


def rules_page(rules: Rules, period: Month, say: Language) -> list[tuple[str, list[str]]]:
    """Headings with their sentences. One that holds for only some types says which."""
    types: dict[tuple[str, str], list[str]] = defaultdict(list)
    for kind in RATING_TYPES:
        for sentence in _sentences(rules.edition_for_list(kind, period), say):
            types[sentence].append(say(f"type.{kind}"))
    page: dict[str, list[str]] = {
        say("rule.about_source"): [say("rule.own" if rules.checksum else "rule.fide"), rules.name]
    }
    for (topic, words), kinds in types.items():
        page.setdefault(say(f"rule.about_{topic}"), []).append(
            words if len(kinds) == len(RATING_TYPES) else f"{', '.join(kinds)}: {words}"
        )
    return list(page.items())
