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
# A shorter name that is run together is often another word, as Ak Deniz is.
_MIN_LENGTH_RUN_TOGETHER = 9
# A word of three letters takes only these, so that Can is in Canların and not in Çanakkale.
_COMMON_ENDINGS = (
    "(?:c[iu][kg](?:[iu]m)?)?(?:l[ae]r|gil)?"
    "(?:[iu]?m|n?[iu]n|y?[aeiu]|[dt][ae]n?|y?l[ae]|l[iu]|s|spor)?"
)
_FOLDED_WORD = re.compile(r"[a-z0-9]{2,}")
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
    if len(word) == _MIN_LENGTH_WITH_ENDING:
        forms = [rf"\b{word}{_COMMON_ENDINGS}\b"]
    else:
        forms = [word if len(word) >= _MIN_LENGTH_INSIDE else rf"\b{word}"]
    stem = word[:-1]
    last_letter = word[-1]
    if last_letter in _SOFTENED_LETTERS:
        forms.append(rf"\b{stem}{_SOFTENED_LETTERS[last_letter]}[{_VOWELS}]")
    if last_letter in _VOWELS and len(stem) >= _MIN_LENGTH_WITH_ENDING:
        # In Russian an ending takes the place of the vowel, so that Анна becomes Анны.
        forms.append(rf"\b{stem}[{_VOWELS}]{{1,2}}\b")
    return re.compile("|".join(forms))


def words_of(text: str) -> list[str]:
    """Returns the folded words. An apostrophe ends one, since a Turkish ending follows it."""
    return _FOLDED_WORD.findall(fold_text(text))


def begins_with_name(folded_text: str, words: list[str]) -> bool:
    """Says whether a text begins with all of a name's words, in any order.

    The last may have an ending, and those of a long name may be run together.
    """
    gap = "" if len("".join(words)) >= _MIN_LENGTH_RUN_TOGETHER else " "

    def begins_with(text: str, words: list[str]) -> bool:
        if len(words) == 1:
            return bool(_word_pattern(words[0]).match(text))
        return any(
            begins_with(text.removeprefix(word).lstrip(), [*words[:place], *words[place + 1 :]])
            for place, word in enumerate(words)
            if text.startswith(word + gap)
        )

    return begins_with(folded_text, words)


def _holds_whole_name(text: str, name: str) -> bool:
    text_words = words_of(text)
    rests = (" ".join(text_words[start:]) for start in range(len(text_words)))
    return any(begins_with_name(rest, words_of(name)) for rest in rests)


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
    if _holds_whole_name(text, name):
        return set(name_words(name))
    searchable_text = _searchable_text(text)
    return {
        word
        for word, spellings in _spellings_by_word(name).items()
        if any(_word_pattern(spelling).search(searchable_text) for spelling in spellings)
    }
