"""Finds the words of a person's name in a text, such as the name of an event."""

import re
from functools import lru_cache

from processor.text.names.folding import (
    expand_umlauts,
    fold_text,
    folded_words,
    strip_title_and_club,
)

# A shorter word begins too many others to be sought with an ending.
_MIN_LENGTH_WITH_ENDING = 3
# A word of this length is sought inside others too, as in "KupaMelis".
_MIN_LENGTH_INSIDE = 5
_VOWELS = "aeiouy"
# Turkish softens these before an ending, so that Çelik becomes Çeliğin.
_SOFTENED_LETTERS = {"k": "g", "p": "b", "t": "d"}


def name_words(name: str) -> list[str]:
    """Returns the folded words of a name, but not its initials, title or club."""
    words = folded_words(strip_title_and_club(name))
    return [word for word in words if len(word) > 1 and not word.isdigit()]


@lru_cache(maxsize=4096)
def _word_pattern(word: str) -> re.Pattern[str]:
    """Returns a pattern for the word with any ending, in a text of folded words."""
    if len(word) < _MIN_LENGTH_WITH_ENDING:
        return re.compile(rf"\b{word}\b")
    forms = [word if len(word) >= _MIN_LENGTH_INSIDE else rf"\b{word}"]
    stem = word[:-1]
    last_letter = word[-1]
    if last_letter in _SOFTENED_LETTERS:
        forms.append(rf"\b{stem}{_SOFTENED_LETTERS[last_letter]}[{_VOWELS}]")
    if last_letter in _VOWELS and len(stem) >= _MIN_LENGTH_WITH_ENDING:
        # In Russian an ending takes the place of the vowel, so that Анна becomes Анны.
        forms.append(rf"\b{stem}[{_VOWELS}]{{1,2}}\b")
    return re.compile("|".join(forms))


def begins_with_word(folded_text: str, word: str) -> bool:
    """Says whether the text begins with this word of a name, with or without an ending."""
    return bool(_word_pattern(word).match(folded_text))


@lru_cache(maxsize=4096)
def _searchable_text(text: str) -> str:
    """Returns the text's folded words, both split at apostrophes and joined across them."""
    both_ways = f"{fold_text(text)} {' '.join(folded_words(text))}"
    return re.sub("[^a-z]+", " ", both_ways)


@lru_cache(maxsize=4096)
def _spellings_by_word(name: str) -> dict[str, set[str]]:
    """Returns each word of a name with its spellings, such as muller and mueller."""
    words = name_words(name)
    expanded_words = name_words(expand_umlauts(strip_title_and_club(name)))
    if len(expanded_words) != len(words):
        expanded_words = words
    return {word: {word, expanded} for word, expanded in zip(words, expanded_words, strict=True)}


def mentioned_words(text: str, name: str) -> set[str]:
    """Returns those words of the name that the text holds, in any case and with any ending."""
    searchable_text = _searchable_text(text)
    return {
        word
        for word, spellings in _spellings_by_word(name).items()
        if any(_word_pattern(spelling).search(searchable_text) for spelling in spellings)
    }
