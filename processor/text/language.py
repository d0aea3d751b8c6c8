"""Everything a user reads comes from `config/languages/`, by key."""

import string
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Any

from processor.model.decisions import Decision, DecisionKind, Person
from processor.model.months import Month
from processor.model.phrase import Phrase
from processor.resources import language_codes, load_config
from processor.text.answers import decision_phrase


@cache
def language_texts(code: str) -> dict[str, str]:
    sections = load_config("languages", f"{code}.toml")
    return {
        f"{section}.{key}": words
        for section, entries in sections.items()
        for key, words in entries.items()
    }


@cache
def translations(key: str) -> frozenset[str]:
    """Returns today's words for a key in every language. No stored report is read by them."""
    return frozenset(language_texts(code)[key] for code in language_codes())


@cache
def _blanks(words: str) -> frozenset[str]:
    return frozenset(name for _, name, _, _ in string.Formatter().parse(words) if name)


class _Filled(str):
    """What goes in a blank. `{count:# game|# games}` chooses by it, with the number in place of #."""

    def __format__(self, forms: str) -> str:
        one, _, other = forms.partition("|")
        return (one if self == "1" else other).replace("#", self) if forms else str(self)


def format_person(person: Person) -> str:
    """`Kaya, Eren (ID 4, TUR, 1850)`, without whatever is unknown."""
    facts = (f"ID {person.id}", person.federation, person.birth_year, person.rating)
    known = ", ".join(str(fact) for fact in facts if fact)
    return f"{person.name} ({known})" if person.name else known


@dataclass(frozen=True)
class Language:
    code: str = "en"
    max_names: int = (
        400  # a longer list of names ends in "and N more"; an Excel cell holds 32,767 characters
    )
    in_app: bool = (
        False  # then a section such as [app_problem] has the last word, and speaks of buttons
    )

    def __call__(self, key: str, /, **details: Any) -> str:
        words = language_texts(self.code)
        if self.in_app and f"app_{key}" in words:
            key = f"app_{key}"
        return words[key].format(
            **{name: _Filled(self.format_value(value)) for name, value in details.items()}
        )

    def fill_in(self, figures: dict[str, str], key: str, /, **others: str) -> str:
        """Quick, for figures that are in words already. The text takes those that it has blanks for."""
        words = language_texts(self.code)[key]
        return words.format(
            **{
                name: _Filled(others[name] if name in others else figures[name])
                for name in _blanks(words)
            }
        )

    def format_month(self, month: Month) -> str:
        return self("format.month", name=self(f"month.{month.first_day.month}"), year=month.year)

    def format_decimal(self, figure: str) -> str:
        return figure.replace(".", language_texts(self.code)["format.decimal"])

    def format_value(self, value: object) -> str:
        if isinstance(value, Phrase):
            return self(value.key, **value.details)
        if isinstance(value, Person):
            return format_person(value)
        if isinstance(value, Month) and self.in_app:
            return self.format_month(value)
        if isinstance(value, Decision):
            return (
                self.format_value(decision_phrase(value)) if self.in_app else self._decision(value)
            )
        if isinstance(value, date):
            return value.strftime(language_texts(self.code)["format.date"])
        if isinstance(value, Sequence) and not isinstance(value, str):
            are_sentences = self.in_app and all(isinstance(item, Decision) for item in value)
            named = (" " if are_sentences else "; ").join(
                self.format_value(item) for item in value[: self.max_names]
            )
            rest = len(value) - self.max_names
            return (
                self("common.and_more", named=named, count=rest)
                if rest > 0
                else named or self("common.none")
            )
        return str(value)

    def _decision(self, decision: Decision) -> str:
        """As it would be typed: the decision, and then each cell under its header."""
        value = (
            self(f"type.{decision.value}") if decision.kind is DecisionKind.TYPE else decision.value
        )
        cells = {
            "event": decision.event,
            "name": decision.name,
            "id": decision.id,
            "round": decision.round,
        }
        cells |= {
            "opponent": decision.opponent,
            "type": decision.type and self(f"type.{decision.type}"),
            "value": value,
        }
        filled = [f"{self(f'column.{header}')} {cell}" for header, cell in cells.items() if cell]
        return ", ".join([f"“{self(f'decision.{decision.kind}')}”", *filled])
