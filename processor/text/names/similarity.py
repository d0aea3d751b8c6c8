"""How alike two names are, given the ways in which people and programs write them."""

import re
from collections.abc import Callable
from enum import Enum
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from rapidfuzz.distance import OSA

from processor.resources import setting
from processor.text.names.folding import (
    expand_umlauts,
    folded_words,
    key_from_words,
    name_key,
    strip_title_and_club,
    vocabulary_words,
)
from processor.text.names.spellings import surname_of

_FIRST_GROUP = itemgetter(1)  # As a replacement, this is much quicker than r"\1".
# These even out the spellings that differ between transliterations, as in Jussupow and Yusupov.
_SOUND_RULES: list[tuple[re.Pattern[str], Any]] = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("t?sch|t?ch|sh", "s"),
        ("kh|g", "h"),
        ("x", "ks"),
        ("ph|ff|w", "v"),
        ("[jy]", "i"),
        ("([aou])e", _FIRST_GROUP),
        ("ou", "u"),
        ("[cq]", "k"),
        (r"([a-z])\1", _FIRST_GROUP),
    )
]
# In a shorter word than this, another letter makes another word.
_MIN_LENGTH_FOR_A_TYPO = 3
_MIN_LENGTH_FOR_TWO_TYPOS = 9
_MAX_TYPOS = 2
_CACHE_SIZE = 16384


class NameLikeness(Enum):
    """How alike two names are, closest first.

    The values are keys under [evidence] in the settings.
    """

    SAME = "same_name"  # They differ only in accents, capitals, word order and titles.
    PRINTED = "printed_name"  # A program might print one so: cut short, or with ue for u.
    SHORTENED = "shortened_name"  # One has an initial for a name, or leaves out a middle name.
    MISSPELT = "misspelt_name"
    OTHER = "other_name"


def fold_phonetically(text: str) -> str:
    """Respells a folded text so that words which sound alike become the same."""
    for pattern, sound in _SOUND_RULES:
        text = pattern.sub(sound, text)
    return text


_sound_of = lru_cache(_CACHE_SIZE)(fold_phonetically)


def loose_name_key(name: str) -> str:
    """Returns a key that is equal for names that are SAME, and also for `Mueller` and `Muller`."""
    return _loosen_key(name_key(strip_title_and_club(name)))


def _loosen_key(key: str) -> str:
    if "e" not in key and "aa" not in key:
        return key
    short_key = key.replace("ue", "u").replace("oe", "o").replace("ae", "a").replace("aa", "a")
    return key if short_key == key else " ".join(sorted(short_key.split()))


class _Spellings(NamedTuple):
    """A name folded with u for ü, and then with ue unless it is plain ASCII."""

    keys: list[str]
    letters: list[str]


def _fold_spellings(name: str) -> _Spellings:
    spellings = _Spellings([], [])
    for spelling in [name] if name.isascii() else [name, expand_umlauts(name)]:
        words = folded_words(spelling)
        spellings.keys.append(key_from_words(words, spelling))
        spellings.letters.append("".join(words))
    return spellings


class _NameForms:
    """The forms in which a name is compared. They are made once, for all its comparisons."""

    __slots__ = ("key", "letters", "loose_key", "may_be_cut", "spellings", "words_by_key")

    def __init__(self, name: str) -> None:
        whole = _fold_spellings(name)
        plain_name = strip_title_and_club(name)
        plain = whole if plain_name == name else _fold_spellings(plain_name)
        self.key = whole.keys[0]
        self.spellings = whole.letters
        self.letters = plain.letters[0]
        self.loose_key = _loosen_key(plain.keys[0])
        self.words_by_key = {key: key.split() for key in plain.keys}
        self.may_be_cut = len(name) >= setting("matching", "cut_length")

    def is_cut_from(self, other: "_NameForms") -> bool:
        """Says whether the name is the start of another, and long enough to have been cut."""
        if self.may_be_cut:
            for spelling in other.spellings:
                if spelling.startswith(self.letters):
                    return True
        return False


_forms_of = lru_cache(_CACHE_SIZE)(_NameForms)


def compare_names(printed_name: str, listed_name: str) -> NameLikeness:
    """Compares a player's name in a file, which may be cut short, with a name on a list."""
    printed = _forms_of(printed_name)
    listed = _forms_of(listed_name)
    share_a_spelling = not printed.words_by_key.keys().isdisjoint(listed.words_by_key)
    if share_a_spelling or printed.key == listed.key:
        return NameLikeness.SAME
    is_cut = printed.is_cut_from(listed) or listed.is_cut_from(printed)
    if is_cut or printed.loose_key == listed.loose_key:
        return NameLikeness.PRINTED
    likenesses = [
        _compare_words(printed_words, listed_words)
        for printed_words in printed.words_by_key.values()
        for listed_words in listed.words_by_key.values()
    ]
    if NameLikeness.SHORTENED in likenesses:
        return NameLikeness.SHORTENED
    # Ali Can and Alican differ only in a space.
    is_misspelt = NameLikeness.MISSPELT in likenesses or printed.letters == listed.letters
    return NameLikeness.MISSPELT if is_misspelt else NameLikeness.OTHER


def could_be_same_name(name: str, other_name: str) -> bool:
    """Says whether two names that go with one ID can be spellings of each other. A blank can."""
    if not name or not other_name:
        return True
    return compare_names(name, other_name) is not NameLikeness.OTHER


def share_only_one_name(name: str, other_name: str) -> bool:
    """Says whether two similar names have no more in common than a given name, or a surname.

    `Eren` and `Kaya` could stand for `Kaya, Eren`, and `Kaya, E.` for `Erdem, Kaya`. That is enough
    to confirm an ID, but points to nobody.
    """
    if compare_names(name, other_name) in (NameLikeness.SAME, NameLikeness.PRINTED):
        return False
    differ_in_spaces = sorted(_forms_of(name).letters) == sorted(_forms_of(other_name).letters)
    if differ_in_spaces:
        return False
    if min(len(folded_words(name)), len(folded_words(other_name))) == 1:
        return True
    return not (_has_surname_of(name, other_name) and _has_surname_of(other_name, name))


def _has_surname_of(name: str, other_name: str) -> bool:
    """Says whether a name has the other's surname, if known, however it is spelt or cut."""
    surname = surname_of(other_name)
    surname_words = loose_name_key(surname).split()
    # An initial after the comma is a given name's.
    initials = [word for word in folded_words(surname_of(name) or name) if len(word) == 1]
    shortest_cut = setting("matching", "cut_surname_length")
    for surname_word in surname_words:
        if surname_word[0] in initials:
            return True
        for word in loose_name_key(name).split():
            shorter, longer = sorted((word, surname_word), key=len)
            is_long_enough = len(shorter) >= shortest_cut or len(surname_word) == 1
            is_cut = is_long_enough and longer.startswith(shorter)
            if is_cut or _sounds_the_same(word, surname_word) or _is_typo(word, surname_word):
                return True
    return not surname_words


def _compare_words(words: list[str], other_words: list[str]) -> NameLikeness:
    """Compares two names word by word.

    Each word of the shorter name must have its like in the longer, and at most one may be a typo.
    """
    is_shorter = len(words) <= len(other_words)
    shorter_name = words if is_shorter else other_words
    longer_name = other_words if is_shorter else words
    words_to_match = [word for word in shorter_name if word not in longer_name]
    spare_words = [word for word in longer_name if word not in shorter_name]
    if words_to_match and _is_far_from_all(max(words_to_match, key=len), spare_words):
        return NameLikeness.OTHER
    unused_words = spare_words.copy()
    typo_count = 0
    is_respelt = False
    for word in sorted(words_to_match, key=len, reverse=True):
        if _take_match(word, unused_words, _sounds_the_same):
            is_respelt = True
        elif _take_match(word, unused_words, _is_abbreviation):
            continue
        elif _take_match(word, unused_words, _is_typo):
            typo_count += 1
        elif _is_run_together(words_to_match, spare_words):
            return NameLikeness.MISSPELT
        else:
            return NameLikeness.OTHER
    if typo_count > 1:
        return NameLikeness.OTHER
    return NameLikeness.MISSPELT if typo_count or is_respelt else NameLikeness.SHORTENED


def _is_far_from_all(word: str, candidates: list[str]) -> bool:
    """Says quickly that no candidate can match the word in any way, as is true of most names."""
    for candidate in candidates:
        if (
            word.startswith(candidate)
            or candidate.startswith(word)
            or OSA.distance(word, candidate) <= _MAX_TYPOS
            or OSA.distance(_sound_of(word), _sound_of(candidate)) <= _MAX_TYPOS
        ):
            return False
    return True


def _take_match(word: str, candidates: list[str], is_match: Callable[[str, str], bool]) -> bool:
    """Removes the first candidate that matches the word, and says whether there was one."""
    for candidate in candidates:
        if is_match(word, candidate):
            candidates.remove(candidate)
            return True
    return False


def _sounds_the_same(word: str, other_word: str) -> bool:
    return _sound_of(word) == _sound_of(other_word)


def _is_abbreviation(word: str, other_word: str) -> bool:
    """Says whether either word is the start of the other. `jr` and the like abbreviate no name."""
    if not (word.isalpha() and other_word.isalpha()) or word in vocabulary_words("generations"):
        return False
    return word.startswith(other_word) or other_word.startswith(word)


def _is_typo(word: str, other_word: str) -> bool:
    """Says whether the words differ by a letter that is wrong, lost or added, or by two swapped."""
    length = min(len(word), len(other_word))
    if length < _MIN_LENGTH_FOR_A_TYPO or not (word.isalpha() and other_word.isalpha()):
        return False
    max_typos = _MAX_TYPOS if length >= _MIN_LENGTH_FOR_TWO_TYPOS else 1
    spelling_distance = OSA.distance(word, other_word)
    sound_distance = OSA.distance(_sound_of(word), _sound_of(other_word))
    return min(spelling_distance, sound_distance) <= max_typos


def _is_run_together(words: list[str], separate_words: list[str]) -> bool:
    """Says whether `words` is one word that is made of the two separate ones, in either order."""
    if len(words) != 1 or len(separate_words) != 2:
        return False
    first, second = separate_words
    return words[0] in (first + second, second + first)


def mark_differing_words(name: str, other_name: str) -> list[tuple[str, bool]]:
    """Returns each word of a name, and whether the other name lacks it. A blank lacks nothing."""
    other_words = set(folded_words(other_name))
    return [
        (word, bool(other_name) and not other_words.issuperset(folded_words(word)))
        for word in name.split()
    ]
