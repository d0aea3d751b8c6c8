"""Describes a federation's rules in plain words, from its own numbers."""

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


def rules_page(rules: Rules, period: Month, say: Language) -> list[tuple[str, list[str]]]:
    """Returns each heading with its sentences. One that holds for only some types names them."""
    type_names_by_sentence: dict[tuple[str, str], list[str]] = defaultdict(list)
    for rating_type in RATING_TYPES:
        edition = rules.edition_for_list(rating_type, period)
        for topic, sentences in _sentences_by_topic(edition, say).items():
            for sentence in sentences:
                type_names_by_sentence[topic, sentence].append(say(f"type.{rating_type}"))

    whose_rules = say("rule.own" if rules.checksum else "rule.fide")
    sentences_by_heading = {say("rule.about_source"): [whose_rules, rules.name]}
    for (topic, sentence), type_names in type_names_by_sentence.items():
        holds_for_all = len(type_names) == len(RATING_TYPES)
        prefix = "" if holds_for_all else f"{', '.join(type_names)}: "
        sentences_by_heading.setdefault(say(f"rule.about_{topic}"), []).append(prefix + sentence)
    return list(sentences_by_heading.items())


def _sentences_by_topic(edition: Edition, say: Language) -> dict[str, Iterator[str]]:
    return {
        "change": _describe_change(edition, say),
        "k": _describe_k(edition.k, say),
        "games": _describe_counted_games(edition, say),
        "first": _describe_getting_rated(edition, say),
        "list": _describe_list(edition, say),
    }


def _describe_change(edition: Edition, say: Language) -> Iterator[str]:
    gaps = edition.expected_score.largest_gaps
    yield say("rule.change")
    yield say(
        "rule.expected",
        even=gaps[0],
        low=gaps[_EXAMPLE_ROW - 1] + 1,
        high=gaps[_EXAMPLE_ROW],
        expected=say.format_number(_EXAMPLE_SCORE, hundredths=True),
    )
    yield say("rule.cap", gap=edition.gap_cap.gap)
    if edition.gap_cap.exempt_from:
        yield say("rule.exempt", rating=edition.gap_cap.exempt_from)
    yield say("rule.sum")


def _describe_k(k_table: KTable, say: Language) -> Iterator[str]:
    if k_table.ladder:
        for step_name in ("top", "junior", "novice", "ordinary"):
            yield say(f"rule.k_{step_name}", **asdict(k_table.ladder))
    else:
        *conditional_steps, last_step = k_table.steps
        steps_with_reasons = zip(conditional_steps, k_table.reason_codes(), strict=False)
        for position, (step, reason) in enumerate(steps_with_reasons):
            key = "rule.k_first_step" if position == 0 else "rule.k_next_step"
            yield say(key, k=step.k, reason=format_k_reason(reason, None, say))
        yield say("rule.k_ordinary" if conditional_steps else "rule.k_only", ordinary=last_step.k)
    if k_table.period_limit:
        yield say("rule.k_limit", period_limit=k_table.period_limit)


def _describe_counted_games(edition: Edition, say: Language) -> Iterator[str]:
    yield say("rule.counts_all" if edition.first_rating.starting_rating else "rule.counts")
    if edition.gap_exclusion.gap:
        yield say("rule.too_wide", **asdict(edition.gap_exclusion))


def _describe_getting_rated(edition: Edition, say: Language) -> Iterator[str]:
    yield from _describe_first_rating(edition.first_rating, say)
    if edition.standard_start.applies:
        yield say("rule.from_standard")


def _describe_first_rating(first_rating: FirstRating, say: Language) -> Iterator[str]:
    if first_rating.starting_rating:
        yield say("rule.first_start", rating=first_rating.starting_rating)
        return
    numbers = asdict(first_rating)
    yield say("rule.first_games", **numbers)
    if first_rating.draws:
        yield say("rule.first_draws", **numbers)
    yield say(f"rule.first_{first_rating.method}", **numbers)
    yield say("rule.first_zero")


def _describe_list(edition: Edition, say: Language) -> Iterator[str]:
    yield say(f"rule.floor_{edition.floor.below}", rating=edition.floor.rating)
    yield say("rule.inactive", periods=edition.activity.periods)
