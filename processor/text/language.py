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
from processor.resources import config, languages
from processor.text.answers import answer_phrase


@cache
def texts(code: str) -> dict[str, str]:
    sections = config("languages", f"{code}.toml")
    return {
        f"{section}.{key}": words
        for section, entries in sections.items()
        for key, words in entries.items()
    }


@cache
def translations(key: str) -> frozenset[str]:
    """Returns today's words for a key in every language. No stored report is read by them."""
    return frozenset(texts(code)[key] for code in languages())


@cache
def _blanks(words: str) -> frozenset[str]:
    return frozenset(name for _, name, _, _ in string.Formatter().parse(words) if name)


class _Filled(str):
    """What goes in a blank. `{count:# game|# games}` chooses by it, with the number in place of #."""

    def __format__(self, forms: str) -> str:
        one, _, other = forms.partition("|")
        return (one if self == "1" else other).replace("#", self) if forms else str(self)


def labelled(person: Person) -> str:
    """`Kaya, Eren (ID 4, TUR, 1850)`, without whatever is unknown."""
    facts = (f"ID {person.id}", person.federation, person.birth_year, person.rating)
    known = ", ".join(str(fact) for fact in facts if fact)
    return f"{person.name} ({known})" if person.name else known


@dataclass(frozen=True)
class Language:
    code: str = "en"
    most_named: int = (
        400  # a longer list of names ends in "and N more"; an Excel cell holds 32,767 characters
    )
    in_app: bool = (
        False  # then a section such as [app_problem] has the last word, and speaks of buttons
    )

    def __call__(self, key: str, /, **details: Any) -> str:
        words = texts(self.code)
        if self.in_app and f"app_{key}" in words:
            key = f"app_{key}"
        return words[key].format(
            **{name: _Filled(self.show(value)) for name, value in details.items()}
        )

    def quoting(self, figures: dict[str, str], key: str, /, **others: str) -> str:
        """Quick, for figures that are in words already. The text takes those that it has blanks for."""
        words = texts(self.code)[key]
        return words.format(
            **{
                name: _Filled(others[name] if name in others else figures[name])
                for name in _blanks(words)
            }
        )

    def month(self, month: Month) -> str:
        return self("format.month", name=self(f"month.{month.first_day.month}"), year=month.year)

    def decimal(self, figure: str) -> str:
        return figure.replace(".", texts(self.code)["format.decimal"])

    def show(self, value: object) -> str:
        if isinstance(value, Phrase):
            return self(value.key, **value.details)
        if isinstance(value, Person):
            return labelled(value)
        if isinstance(value, Month) and self.in_app:
            return self.month(value)
        if isinstance(value, Decision):
            return self.show(answer_phrase(value)) if self.in_app else self._decision(value)
        if isinstance(value, date):
            return value.strftime(texts(self.code)["format.date"])
        if isinstance(value, Sequence) and not isinstance(value, str):
            are_sentences = self.in_app and all(isinstance(item, Decision) for item in value)
            named = (" " if are_sentences else "; ").join(
                self.show(item) for item in value[: self.most_named]
            )
            rest = len(value) - self.most_named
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
