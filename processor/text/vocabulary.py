"""Looks words up in `config/vocabulary.toml` and the user's additions."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from processor.model.locations import Location
from processor.model.problems import Refusal, refusal
from processor.resources import load_config
from processor.text.names.folding import fold_alphanumeric, fold_text, folded_words
from processor.text.toml_files import read_toml

# A header may join one of these fields to a colour, as in "White ID".
_FIELDS_OF_A_COLOUR = (
    "name",
    "newcomer",
    "id",
    "fide_id",
    "national_id",
    "rating",
    "fide_rating",
    "national_rating",
    "federation",
    "title",
    "birth_year",
)
# A header may join one of these fields to a rating type, as in "Rapid K".
_FIELDS_OF_A_RATING_TYPE = ("rating", "k", "games", "total_games", "peak", "inactive")
_HEADER_SEPARATORS = re.compile(r"[\s._-]+")
_MAX_HEADER_LENGTH = 60
_MONTH_ABBREVIATION_LENGTH = 3

# A section of the vocabulary gives the words for each meaning.
_Section = dict[str, list[str]]


class Vocabulary:
    """The words by which files are read, in every language: headers, months, units and so on."""

    def __init__(self, additions: Path | None = None) -> None:
        sections = {name: dict(section) for name, section in load_config("vocabulary.toml").items()}
        if additions:
            _add_user_words(sections, additions)
        folded_types = _fold_section(sections["types"])
        folded_columns = _fold_section(sections["columns"])

        self.time_units = _meanings_by_word(sections["time_units"], fold_text)
        self._type_by_word = _meanings_by_word(sections["types"], fold_alphanumeric)
        self._month_by_word = _months_by_word(sections["months"])
        self._words_by_meaning = {
            meaning: tuple(words) for meaning, words in _fold_section(sections["words"]).items()
        }
        self._field_by_accented_header = _meanings_by_word(sections["columns"], _fold_with_accents)
        self._field_by_folded_header = _fields_by_folded_header(folded_columns, folded_types)
        self._cached_field_by_cell: dict[str, str] = {}

        # A bye may be described before its word or after it: "half point bye", "bye (requested)".
        bye_word = "|".join(self._words_by_meaning["bye"])
        bye_kinds = f"(?:{'|'.join(self._words_by_meaning['bye_kinds'])}){{0,3}}"
        self._bye_wording = re.compile(f"{bye_kinds}(?:{bye_word}){bye_kinds}")

        # The word for "round" may stand before the number or after it.
        round_word = "|".join(folded_columns["round"])
        self._round_header = re.compile(rf"(?:{round_word})?(?P<number>\d{{1,3}})(?:{round_word})?")
        word_first = rf"(?:{round_word})\W*(?P<number_after>\d{{1,3}})"
        number_first = rf"(?P<number_before>\d{{1,3}})\W*(?:{round_word})"
        self._round_line = re.compile(rf"\b(?:{word_first}|{number_first})(?![a-z0-9])(?P<rest>.*)")

    def field_for_header(self, cell: Any) -> str:
        """Returns the field that a header cell names, or a blank."""
        if not isinstance(cell, str) or not 0 < len(cell) <= _MAX_HEADER_LENGTH:
            return ""
        if cell not in self._cached_field_by_cell:
            field = self._field_by_accented_header.get(_fold_with_accents(cell))
            if not field:
                field = self._field_by_folded_header.get(fold_alphanumeric(cell), "")
            self._cached_field_by_cell[cell] = field
        return self._cached_field_by_cell[cell]

    def round_number(self, header: str) -> int:
        """Returns the round that a header such as `3.Rd` names, or 0."""
        match = self._round_header.fullmatch(fold_alphanumeric(header))
        return int(match["number"]) if match else 0

    def parse_round_line(self, line: str) -> tuple[str, str] | None:
        """Returns the round and the rest of a line such as `Round 1 on 2026/08/08`.

        The round must start the line, except in a title such as `Paarungsliste der 3. Runde`.
        """
        if self.starts_with_meaning(line, "round_titles"):
            match = self._round_line.search(fold_text(line))
        else:
            match = self._round_line.match(fold_text(line))
        if not match:
            return None
        round_number = int(match["number_after"] or match["number_before"])
        return str(round_number), match["rest"]

    def month_number(self, word: str) -> int:
        """Returns the month, from 1 to 12, that a name or its abbreviation stands for, or 0."""
        return self._month_by_word.get(fold_text(word), 0)

    def rating_type(self, word: str) -> str:
        """Returns the rating type that a word names, or a blank."""
        return self._type_by_word.get(fold_alphanumeric(word), "")

    def find_rating_type(self, text: str) -> str:
        """Returns the rating type that a text names, or a blank if it names none or several."""
        rating_types = {self._type_by_word.get(word, "") for word in folded_words(text)} - {""}
        return rating_types.pop() if len(rating_types) == 1 else ""

    def has_meaning(self, word: str, meaning: str) -> bool:
        """Says whether a word is listed under the key `meaning` in the section [words].

        A word for a bye may come with its kind, unless a comma makes the two a person's name.
        """
        if meaning == "bye" and "," not in word:
            return bool(self._bye_wording.fullmatch(fold_alphanumeric(word)))
        return fold_alphanumeric(word) in self._words_by_meaning[meaning]

    def starts_with_meaning(self, line: str, meaning: str) -> bool:
        return fold_alphanumeric(line).startswith(self._words_by_meaning[meaning])


def load_vocabulary(additions: Path | None = None) -> Vocabulary:
    """Returns the vocabulary. The built-in one takes a while to put together, so it is shared."""
    return Vocabulary(additions) if additions else _built_in_vocabulary()


@cache
def _built_in_vocabulary() -> Vocabulary:
    return Vocabulary()


def _fold_with_accents(word: str) -> str:
    """Returns a form that still tells Tur (round) from Tür (type), and keeps # and №."""
    return _HEADER_SEPARATORS.sub("", unicodedata.normalize("NFC", word).lower())


def _fold_section(section: _Section) -> _Section:
    return {meaning: list(map(fold_alphanumeric, words)) for meaning, words in section.items()}


def _meanings_by_word(section: _Section, fold: Callable[[str], str]) -> dict[str, str]:
    return {fold(word): meaning for meaning, words in section.items() for word in words}


def _months_by_word(section: _Section) -> dict[str, int]:
    by_name = {name: int(month) for name, month in _meanings_by_word(section, fold_text).items()}
    by_abbreviation = {name[:_MONTH_ABBREVIATION_LENGTH]: month for name, month in by_name.items()}
    return by_abbreviation | by_name


def _fields_by_folded_header(columns: _Section, types: _Section) -> dict[str, str]:
    """Returns the field of every header that we know. Both sections are already folded.

    A header that is listed as it stands outranks one that is put together from two words.
    """
    field_by_header: dict[str, str] = {}
    colour_columns = {field: columns[field] for field in _FIELDS_OF_A_COLOUR}
    for colour in ("white", "black"):
        field_by_header |= _compound_headers(colour, columns[colour], colour_columns, "name")
    type_columns = {field: columns[field] for field in _FIELDS_OF_A_RATING_TYPE}
    for rating_type, type_words in types.items():
        field_by_header |= _compound_headers(rating_type, type_words, type_columns, "rating")
    listed_headers = {word: field for field, words in columns.items() for word in words if word}
    return field_by_header | listed_headers


def _compound_headers(
    qualifier: str, qualifier_words: list[str], columns: _Section, main_field: str
) -> dict[str, str]:
    """Returns the fields of headers that join a colour or rating type to a column, in either order.

    `whiteid` and `idwhite` are the field `white_id`. The main field goes by the qualifier alone,
    so `white` and `whitename` are both the field `white`.
    """
    field_by_header = {}
    for qualifier_word in qualifier_words:
        field_by_header[qualifier_word] = qualifier
        for field, field_words in columns.items():
            compound_field = qualifier if field == main_field else f"{qualifier}_{field}"
            for field_word in field_words:
                field_by_header[qualifier_word + field_word] = compound_field
                field_by_header[field_word + qualifier_word] = compound_field
    return field_by_header


def _add_user_words(sections: dict[str, _Section], path: Path) -> None:
    """Adds the words in a user's file, which may only extend the lists that we already have."""
    for section_name, additions in read_toml(path).items():
        if not isinstance(additions, dict):
            raise _bad_entry_refusal(path, section_name, "")
        section = sections.get(section_name, {})
        for meaning, words in additions.items():
            if not _is_word_list(words) or meaning not in section:
                raise _bad_entry_refusal(path, section_name, meaning)
            section[meaning] = [*section[meaning], *words]


def _is_word_list(value: object) -> bool:
    if not isinstance(value, list):
        return False
    return all(isinstance(word, str) and fold_alphanumeric(word) for word in value)


def _bad_entry_refusal(path: Path, section_name: str, meaning: str) -> Refusal:
    key = f"{section_name}.{meaning}"
    return refusal("bad-vocabulary", Location(path.name, key), key=key)
