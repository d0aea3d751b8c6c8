"""Searches the texts that are about to go out for the private values that we know."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

from processor.model.report.privacy import PublicName, bare_id
from processor.resources import setting
from processor.text.names.mentions import begins_with_name, name_words, words_of

# This matches a word with a digit, and whatever dots, dashes and slashes join to it.
_NUMBER = re.compile(r"\b[A-Za-z]*\d[0-9A-Za-z]*(?:[./-][0-9A-Za-z]+)*", re.ASCII)
# Our own IDs begin with one letter, and the digits after that are no number of their own.
_NUMBER_AFTER_WORD = re.compile(r"(?<=[^\W\d]{3})\d+")
_SPACED_NUMBER = re.compile(r"\b\d{2,4}(?: \d{2,4}){2,}\b")
_SHORTEST_SPACED_NUMBER = 10  # Fewer digits may be figures that stand side by side in a list.
_SEPARATORS = re.compile(r"[./-]")
_DATE = re.compile(r"\d{4}\D\d\d\D\d\d|\d\d\D\d\d\D\d{4}")


def sought_numbers(ids: Iterable[str]) -> set[str]:
    """Returns those IDs that are long enough to search for, in the form that is compared."""
    shortest = setting("privacy", "shortest_sought_id")
    numbers = (bare_id(_SEPARATORS.sub("", text).upper()) for text in ids)
    return {number for number in numbers if len(number) >= shortest}


def numbers_in(text: str) -> set[str]:
    """Returns a text's long numbers, however they are joined or divided."""
    shortest = setting("privacy", "shortest_sought_id")
    words = {word for word in _NUMBER.findall(text) if len(word) >= shortest}
    words = {word for word in words if not _DATE.fullmatch(word)}
    parts = {part for word in words if not word.isalnum() for part in _SEPARATORS.split(word)}
    parts.update(_NUMBER_AFTER_WORD.findall(text))
    spaced_numbers = (number.replace(" ", "") for number in _SPACED_NUMBER.findall(text))
    parts.update(number for number in spaced_numbers if len(number) >= _SHORTEST_SPACED_NUMBER)
    return sought_numbers(words | parts)


class Find(NamedTuple):
    text: str  # This is the whole cell or sentence.
    value: str
    is_name: bool


class Lookalikes(NamedTuple):
    """IDs and names of people who may be named, which by chance hold a private value."""

    numbers: list[str]
    names: list[str]


def _has_run(words: list[str], sought_words: list[str]) -> bool:
    """Says whether the sought words, which are sorted, stand side by side in any order."""
    length = len(sought_words)
    runs = (words[start : start + length] for start in range(len(words) - length + 1))
    return any(sorted(run) == sought_words for run in runs)


class PrivateValues:
    """The private IDs and the hidden players' names, which no public text may hold."""

    def __init__(self, public_names: Iterable[PublicName]) -> None:
        self._public_names = list(public_names)
        self._numbers: set[str] = set()
        self._words_by_name: dict[str, list[str]] = {}
        self._names_by_word: dict[str, set[str]] = defaultdict(set)
        self._names_by_beginning: dict[str, set[str]] = {}
        self._allowed_numbers: set[str] = set()
        self._allowed_names: set[str] = set()

    @property
    def is_empty(self) -> bool:
        return not self._numbers and not self._words_by_name

    def add(self, ids: Iterable[str], names: Iterable[str]) -> None:
        self._numbers |= sought_numbers(ids)
        for name in names:
            # One word alone is many people's name.
            if len(name_words(name)) > 1 and len(words := sorted(words_of(name))) > 1:
                self._words_by_name[name] = words
                for word in words:
                    self._names_by_word[word].add(name)
                self._names_by_beginning.clear()

    def find_lookalikes(self, public_names_by_id: Mapping[str, str]) -> Lookalikes:
        numbers = sought_numbers(public_names_by_id) & self._numbers if self._numbers else set()
        names = set(public_names_by_id.values()) if self._words_by_name else set()
        return Lookalikes(sorted(numbers), sorted(name for name in names if self._names_in(name)))

    def allow(self, lookalikes: Lookalikes) -> None:
        self._allowed_numbers.update(lookalikes.numbers)
        self._allowed_names.update(lookalikes.names)

    def search(self, texts: Collection[str]) -> Iterator[Find]:
        if self._numbers:
            found_numbers = numbers_in("\n".join(texts)) & self._numbers
            for number in sorted(found_numbers - self._allowed_numbers):
                text = min((text for text in texts if number in numbers_in(text)), key=len)
                yield Find(text, number, is_name=False)
        if self._words_by_name:
            for text in texts:
                for name in self._names_in(text):
                    if not self._is_allowed(name, text):
                        yield Find(text, name, is_name=True)

    def _names_in(self, text: str) -> list[str]:
        words = words_of(text)
        return [
            name
            for start, word in enumerate(words)
            for name in self._names_that_may_begin(word)
            if begins_with_name(" ".join(words[start:]), self._words_by_name[name])
        ]

    def _names_that_may_begin(self, word: str) -> set[str]:
        """Returns the names that have a word with which this one begins."""
        if word not in self._names_by_beginning:
            beginnings = self._names_by_word.keys() & accumulate(word)
            names = (name for beginning in beginnings for name in self._names_by_word[beginning])
            self._names_by_beginning[word] = set(names)
        return self._names_by_beginning[word]

    def _is_allowed(self, name: str, text: str) -> bool:
        """Says whether the name is here as part of a namesake's, or of what the officer allowed."""
        officers_texts = [
            entry.public
            for entry in self._public_names
            if set(name_words(name)) <= set(entry.allowed)
        ]
        words = words_of(text)
        return any(
            name in self._names_in(allowed) and _has_run(words, sorted(words_of(allowed)))
            for allowed in (*officers_texts, *self._allowed_names)
        )
