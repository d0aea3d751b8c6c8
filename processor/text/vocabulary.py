"""Looks words up in `config/vocabulary.toml` and the user's additions."""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from processor.model.locations import Location
from processor.model.problems import refusal
from processor.resources import load_config
from processor.text.names.folding import fold_alphanumeric, fold_text, folded_words
from processor.text.toml_files import read_toml

_RATINGS = ("rating", "fide_rating", "national_rating")
_OF_A_SIDE = (
    "name",
    "id",
    "fide_id",
    "national_id",
    *_RATINGS,
    "federation",
    "title",
    "birth_year",
)
_OF_A_TYPE = ("rating", "k", "games", "total_games", "peak", "inactive")
_LONGEST_WORD = 60


def _accented(word: str) -> str:
    """A form that still tells Tur (round) from Tür (type), and keeps # and №."""
    return re.sub(r"[\s._-]+", "", unicodedata.normalize("NFC", word).lower())


class Vocabulary:
    def __init__(self, additions: Path | None = None) -> None:
        known = {name: dict(section) for name, section in load_config("vocabulary.toml").items()}
        if additions:
            _extend(known, additions)
        self._types: dict[str, str] = {
            fold_alphanumeric(word): kind
            for kind, words in known["types"].items()
            for word in words
        }
        self._words = {
            name: tuple(map(fold_alphanumeric, words)) for name, words in known["words"].items()
        }
        self.time_units = {
            fold_text(word): unit for unit, words in known["time_units"].items() for word in words
        }
        months = {
            fold_text(word): int(month)
            for month, words in known["months"].items()
            for word in words
        }
        self._months = {word[:3]: month for word, month in months.items()} | months

        columns = known["columns"]
        folded = {
            name: [fold_alphanumeric(word) for word in words] for name, words in columns.items()
        }
        self._plain: dict[str, str] = {}
        for side in ("white", "black"):
            self._combine(
                side, folded[side], {field: folded[field] for field in _OF_A_SIDE}, "name"
            )
        for kind, words in known["types"].items():
            self._combine(
                kind,
                list(map(fold_alphanumeric, words)),
                {field: folded[field] for field in _OF_A_TYPE},
                "rating",
            )
        self._plain |= {word: name for name, words in folded.items() for word in words if word}
        self._exact = {_accented(word): name for name, words in columns.items() for word in words}
        rounds = "|".join(folded["round"])
        self._round = re.compile(rf"(?:{rounds})?(\d{{1,3}})(?:{rounds})?")
        self._round_line = re.compile(
            rf"\b(?:(?:{rounds})\W*(\d{{1,3}})|(\d{{1,3}})\W*(?:{rounds}))(?![a-z0-9])(.*)"
        )
        self._seen: dict[str, str] = {}

    def _combine(
        self, owner: str, words: list[str], fields: dict[str, list[str]], default: str
    ) -> None:
        for word in words:
            self._plain[word] = owner
            for field, field_words in fields.items():
                for other in field_words:
                    self._plain[word + other] = self._plain[other + word] = (
                        owner if field == default else f"{owner}_{field}"
                    )

    def field_for_header(self, cell: Any) -> str:
        """The field that a header cell names, or ""."""
        if not isinstance(cell, str) or not 0 < len(cell) <= _LONGEST_WORD:
            return ""
        if cell not in self._seen:
            self._seen[cell] = self._exact.get(_accented(cell)) or self._plain.get(
                fold_alphanumeric(cell), ""
            )
        return self._seen[cell]

    def round_number(self, header: str) -> int:
        found = self._round.fullmatch(fold_alphanumeric(header))
        return int(found[1]) if found else 0

    def parse_round_line(self, line: str) -> tuple[str, str] | None:
        """The round and the rest of `Round 1 on 2026/08/08`, or of `Paarungsliste der 3. Runde`."""
        look = (
            self._round_line.search
            if self.starts_with_meaning(line, "round_titles")
            else self._round_line.match
        )
        found = look(fold_text(line))
        return (str(int(found[1] or found[2])), found[3]) if found else None

    def month_number(self, word: str) -> int:
        return self._months.get(fold_text(word), 0)

    def rating_type(self, word: str) -> str:
        return self._types.get(fold_alphanumeric(word), "")

    def find_rating_type(self, words: str) -> str:
        """The one type that some words name."""
        named = {self._types.get(word, "") for word in folded_words(words)} - {""}
        return named.pop() if len(named) == 1 else ""

    def has_meaning(self, word: str, meaning: str) -> bool:
        return fold_alphanumeric(word) in self._words[meaning]

    def starts_with_meaning(self, line: str, meaning: str) -> bool:
        return fold_alphanumeric(line).startswith(self._words[meaning])


@cache
def _built_in() -> Vocabulary:
    return Vocabulary()


def load_vocabulary(additions: Path | None = None) -> Vocabulary:
    """The built-in one takes a while to put together, and is shared."""
    return Vocabulary(additions) if additions else _built_in()


def _extend(known: dict[str, dict[str, list[str]]], path: Path) -> None:
    for name, section in read_toml(path).items():
        for key, words in section.items() if isinstance(section, dict) else [("", None)]:
            sound = isinstance(words, list) and all(
                isinstance(word, str) and fold_alphanumeric(word) for word in words
            )
            if not sound or words is None or key not in known.get(name, {}):
                raise refusal(
                    "bad-vocabulary", Location(path.name, f"{name}.{key}"), key=f"{name}.{key}"
                )
            known[name][key] = [*known[name][key], *words]
