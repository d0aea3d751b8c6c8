"""Everything a user reads comes from `config/languages/`, by key.

Babel supplies what is the same for every program: plural rules, month names, dates and numbers.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from string import Formatter
from typing import Any

from babel import Locale
from babel.dates import format_date, get_month_names
from babel.numbers import format_decimal

from processor.model.decisions import Decision, DecisionKind, Person
from processor.model.months import Month
from processor.model.phrase import Phrase
from processor.resources import language_codes, load_config
from processor.text.answers import decision_phrase

# A text gives its plural forms in this order, which is Unicode's, leaving out those that its
# language does not have.
_PLURAL_CATEGORIES = ("zero", "one", "two", "few", "many", "other")


@cache
def language_texts(code: str) -> dict[str, str]:
    """Returns a language file's texts by their full keys, such as `common.yes`."""
    sections = load_config("languages", f"{code}.toml")
    return {
        f"{section}.{key}": text
        for section, texts in sections.items()
        for key, text in texts.items()
    }


@cache
def translations(key: str) -> frozenset[str]:
    """Returns today's words for a key in every language. No stored report is read by them."""
    return frozenset(language_texts(code)[key] for code in language_codes())


def format_person(person: Person) -> str:
    """Returns `Kaya, Eren (ID 4, TUR, 1850)`, without whatever is unknown."""
    facts = (f"ID {person.id}", person.federation, person.birth_year, person.rating)
    known_facts = ", ".join(str(fact) for fact in facts if fact)
    return f"{person.name} ({known_facts})" if person.name else known_facts


@cache
def _has_plural_forms(text: str) -> bool:
    return any(forms for _, _, forms, _ in Formatter().parse(text))


@lru_cache(maxsize=4096)
def _choose_plural(forms: str, number: str, code: str) -> str:
    """Picks from `# game|# games`. The last form serves for any that the text leaves out."""
    plural_rule = Locale.parse(code).plural_form
    categories = [name for name in _PLURAL_CATEGORIES if name in plural_rule.tags]
    choices = forms.split("|")
    form_by_category = dict(zip(categories, choices, strict=False))
    form = form_by_category.get(plural_rule(Decimal(number)), choices[-1])
    return form.replace("#", number)


@lru_cache(maxsize=65536)
def _format_number(number: float, pattern: str, code: str) -> str:
    return format_decimal(number, pattern, locale=code)


@lru_cache(maxsize=4096)
def _format_date(day: date, pattern: str, code: str) -> str:
    return format_date(day, pattern, locale=code)


@dataclass(frozen=True, slots=True)
class _Detail:
    """What fills a blank: `{count}` as it is, and `{count:# game|# games}` by its number."""

    text: str
    language_code: str

    def __format__(self, forms: str) -> str:
        return _choose_plural(forms, self.text, self.language_code) if forms else self.text


@dataclass(frozen=True)
class Alphabet:
    """A language's letters in order. Capitals are given too, since Turkish pairs I with ı."""

    small_letters: str
    capitals: str


@dataclass(frozen=True)
class Language:
    """Puts keys and values into one language. It is called `say` wherever it is used."""

    code: str = "en"
    # A longer list of names ends in "and N more", since an Excel cell holds 32,767 characters.
    max_names: int = 400
    # In the app, a section such as [app_problem] has the last word, and speaks of buttons.
    in_app: bool = False

    def __call__(self, key: str, /, **details: Any) -> str:
        """Returns the text of a key, with the details in its blanks."""
        texts = language_texts(self.code)
        if self.in_app and f"app_{key}" in texts:
            key = f"app_{key}"
        text = texts[key]
        blanks = {name: self.format_value(value) for name, value in details.items()}
        if not _has_plural_forms(text):
            return text.format_map(blanks)
        return text.format_map({name: _Detail(blank, self.code) for name, blank in blanks.items()})

    @property
    def alphabet(self) -> Alphabet:
        return Alphabet(self("format.alphabet"), self("format.capitals"))

    def month_names(self) -> list[str]:
        names = get_month_names(context="stand-alone", locale=self.code)
        return [names[number] for number in sorted(names)]

    def format_month(self, month: Month) -> str:
        return _format_date(month.first_day, self("format.month"), self.code)

    def format_number(
        self, number: float, *, hundredths: bool = False, signed: bool = False
    ) -> str:
        """Writes no thousands separator, since ratings and years have none."""
        pattern = "0.00" if hundredths else "0.##"
        if signed and number > 0:
            pattern = f"+{pattern}"
        return _format_number(number + 0.0, pattern, self.code)  # Adding turns -0.0 into 0.0.

    def format_value(self, value: object) -> str:
        """Returns any detail of a message as the user reads it."""
        if isinstance(value, str) or type(value) is int:
            return str(value)
        match value:
            case Phrase():
                return self(value.key, **value.details)
            case Person():
                return format_person(value)
            case Month() if self.in_app:
                return self.format_month(value)
            case Decision() if self.in_app:
                return self.format_value(decision_phrase(value))
            case Decision():
                return self._format_decision_cells(value)
            case Decimal():
                return format_decimal(value, "0.#", self.code, decimal_quantization=False)
            case date():
                return _format_date(value, self("format.date"), self.code)
            case Sequence():
                return self._format_list(value)
        return str(value)

    def _format_list(self, values: Sequence[object]) -> str:
        are_sentences = self.in_app and all(isinstance(value, Decision) for value in values)
        separator = " " if are_sentences else "; "
        text = separator.join(map(self.format_value, values[: self.max_names]))
        unnamed_count = len(values) - self.max_names
        if unnamed_count > 0:
            return self("common.and_more", named=text, count=unnamed_count)
        return text or self("common.none")

    def _format_decision_cells(self, decision: Decision) -> str:
        """Returns a decision as it would be typed: its kind, and each cell under its header."""
        is_about_type = decision.kind is DecisionKind.TYPE
        cells = {
            "event": decision.event,
            "name": decision.name,
            "id": decision.id,
            "round": decision.round,
            "opponent": decision.opponent,
            "type": decision.type and self(f"type.{decision.type}"),
            "value": self(f"type.{decision.value}") if is_about_type else decision.value,
        }
        kind = self(f"decision.{decision.kind}")
        filled_cells = [
            f"{self(f'column.{header}')} {cell}" for header, cell in cells.items() if cell
        ]
        return ", ".join([f"“{kind}”", *filled_cells])
