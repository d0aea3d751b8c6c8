"""How alike two names are, given the ways in which people and programs write them."""

import re
from collections.abc import Callable
from enum import Enum
from functools import lru_cache

from rapidfuzz.distance import OSA

from processor.resources import setting
from processor.text.names.folding import (
    expand_umlauts,
    fold_alphanumeric,
    folded_words,
    name_key,
    strip_title_and_club,
    vocabulary_words,
)
from processor.text.names.spellings import surname_of

# These even out the spellings that differ between transliterations, as in Jussupow and Yusupov.
_SOUND_RULES = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("t?sch|t?ch|sh", "s"),
        ("kh|g", "h"),
        ("x", "ks"),
        ("ph|ff|w", "v"),
        ("[jy]", "i"),
        ("([aou])e", r"\1"),
        ("ou", "u"),
        ("[cq]", "k"),
        (r"([a-z])\1", r"\1"),
    )
]
# In a shorter word than this, another letter makes another word.
_MIN_LENGTH_FOR_A_TYPO = 3
_MIN_LENGTH_FOR_TWO_TYPOS = 9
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
    key = name_key(strip_title_and_club(name))
    if "e" not in key and "aa" not in key:
        return key
    short_key = key.replace("ue", "u").replace("oe", "o").replace("ae", "a").replace("aa", "a")
    return key if short_key == key else " ".join(sorted(short_key.split()))


_recent_loose_key = lru_cache(_CACHE_SIZE)(loose_name_key)


@lru_cache(_CACHE_SIZE)
def _spelling_keys(name: str) -> tuple[str, ...]:
    """Returns the name's key with u for ü, and then its key with ue, unless it is plain ASCII."""
    plain_name = strip_title_and_club(name)
    if plain_name.isascii():
        return (name_key(plain_name),)
    return name_key(plain_name), name_key(expand_umlauts(plain_name))


def compare_names(printed_name: str, listed_name: str) -> NameLikeness:
    """Compares a player's name in a file, which may be cut short, with a name on a list."""
    printed_keys = _spelling_keys(printed_name)
    listed_keys = _spelling_keys(listed_name)
    share_a_spelling = not set(printed_keys).isdisjoint(listed_keys)
    if share_a_spelling or name_key(printed_name) == name_key(listed_name):
        return NameLikeness.SAME
    if (
        _recent_loose_key(printed_name) == _recent_loose_key(listed_name)
        or _is_cut_from(printed_name, listed_name)
        or _is_cut_from(listed_name, printed_name)
    ):
        return NameLikeness.PRINTED
    likenesses = {
        _compare_words(printed_key.split(), listed_key.split())
        for printed_key in printed_keys
        for listed_key in listed_keys
    }
    # Ali Can and Alican differ only in a space.
    if _letters_of(printed_name) == _letters_of(listed_name):
        likenesses.add(NameLikeness.MISSPELT)
    return min(likenesses, key=list(NameLikeness).index)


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
    differ_in_spaces = sorted(_letters_of(name)) == sorted(_letters_of(other_name))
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


@lru_cache(_CACHE_SIZE)
def _letters_of(name: str) -> str:
    return fold_alphanumeric(strip_title_and_club(name))


def _is_cut_from(short_name: str, full_name: str) -> bool:
    """Says whether a name is the start of another, and long enough to have been cut to fit."""
    if len(short_name) < setting("matching", "cut_length"):
        return False
    start = _letters_of(short_name)
    spellings = (full_name, expand_umlauts(full_name))
    return any(fold_alphanumeric(spelling).startswith(start) for spelling in spellings)


def _compare_words(words: list[str], other_words: list[str]) -> NameLikeness:
    """Compares two names word by word.

    Each word of the shorter name must have its like in the longer, and at most one may be a typo.
    """
    shorter_name, longer_name = sorted((words, other_words), key=len)
    words_to_match = [word for word in shorter_name if word not in longer_name]
    spare_words = [word for word in longer_name if word not in shorter_name]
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
    max_typos = 2 if length >= _MIN_LENGTH_FOR_TWO_TYPOS else 1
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
