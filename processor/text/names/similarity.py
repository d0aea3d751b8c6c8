"""How alike two names are, given the ways in which people and programs write them."""

import re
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

# Spellings that differ between transliterations: Jussupow and Yusupov.
_SOUNDS = [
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
_SHORTEST_MISSPELT = 3  # letters; in a shorter word, another letter makes another word
_LONG_WORD = 9  # letters; it may have two slips
_REMEMBERED = 1 << 14


class NameLikeness(Enum):
    """The values are keys under [evidence] in the settings."""

    SAME = "same_name"  # but for accents, capitals, word order and titles
    PRINTED = "printed_name"  # as a program might print it: cut short, or with ue for u
    SHORTENED = "shortened_name"  # an initial for a name, or a middle name left out
    MISSPELT = "misspelt_name"
    OTHER = "other_name"


def fold_phonetically(words: str) -> str:
    for pattern, sound in _SOUNDS:
        words = pattern.sub(sound, words)
    return words


_sound = lru_cache(_REMEMBERED)(fold_phonetically)


def loose_name_key(name: str) -> str:
    """The same for names that are SAME, and for `Mueller` and `Muller`."""
    key = name_key(strip_title_and_club(name))
    if "e" in key or "aa" in key:
        shorter = key.replace("ue", "u").replace("oe", "o").replace("ae", "a").replace("aa", "a")
        return key if shorter == key else " ".join(sorted(shorter.split()))
    return key


@lru_cache(_REMEMBERED)
def _spellings(name: str) -> tuple[str, ...]:
    """As keys: first with u for ü, and then with ue."""
    bare = strip_title_and_club(name)
    return (name_key(bare),) if bare.isascii() else (name_key(bare), name_key(expand_umlauts(bare)))


def compare_names(shown: str, listed: str) -> NameLikeness:
    """`shown` is a file's, which may be cut short."""
    ours, theirs = _spellings(shown), _spellings(listed)
    if not set(ours).isdisjoint(theirs) or name_key(shown) == name_key(listed):
        return NameLikeness.SAME
    if (
        loose_name_key(shown) == loose_name_key(listed)
        or _is_cut(shown, listed)
        or _is_cut(listed, shown)
    ):
        return NameLikeness.PRINTED
    found = {_by_words(one.split(), other.split()) for one in ours for other in theirs}
    if fold_alphanumeric(strip_title_and_club(shown)) == fold_alphanumeric(
        strip_title_and_club(listed)
    ):
        found.add(NameLikeness.MISSPELT)  # Ali Can and Alican
    return min(found, key=list(NameLikeness).index)


def could_be_same_name(one: str, other: str) -> bool:
    """Whether two names that go with one ID can be spellings of each other."""
    return not (one and other) or compare_names(one, other) is not NameLikeness.OTHER


def _is_cut(short: str, whole: str) -> bool:
    if len(short) < setting("matching", "cut_length"):
        return False
    start = fold_alphanumeric(strip_title_and_club(short))
    return any(
        fold_alphanumeric(spelling).startswith(start) for spelling in (whole, expand_umlauts(whole))
    )


def _by_words(one: list[str], other: list[str]) -> NameLikeness:
    """Each word of the shorter name must have its like in the other, and at most one may be a slip of the pen."""
    short, long = sorted((one, other), key=len)
    unmatched = [word for word in long if word not in short]
    slips, respelt = 0, False
    for word in sorted((word for word in short if word not in long), key=len, reverse=True):
        if like := next((own for own in unmatched if _sound(own) == _sound(word)), None):
            respelt = True
        elif like := next((own for own in unmatched if _shortens(word, own)), None):
            pass
        elif like := next((own for own in unmatched if _is_slip(word, own)), None):
            slips += 1
        else:
            return NameLikeness.MISSPELT if _run_together(short, long) else NameLikeness.OTHER
        unmatched.remove(like)
    if slips > 1:
        return NameLikeness.OTHER
    return NameLikeness.MISSPELT if slips or respelt else NameLikeness.SHORTENED


def _shortens(one: str, other: str) -> bool:
    if not (one.isalpha() and other.isalpha()) or one in vocabulary_words("generations"):
        return False
    return one.startswith(other) or other.startswith(one)


def _is_slip(one: str, other: str) -> bool:
    """A letter wrong, lost or added, or two swapped."""
    shortest = min(len(one), len(other))
    if shortest < _SHORTEST_MISSPELT or not (one.isalpha() and other.isalpha()):
        return False
    most = 2 if shortest >= _LONG_WORD else 1
    return min(OSA.distance(one, other), OSA.distance(_sound(one), _sound(other))) <= most


def _run_together(short: list[str], long: list[str]) -> bool:
    rest = [word for word in long if word not in short]
    joined = [word for word in short if word not in long]
    return len(rest) == 2 and joined in (["".join(rest)], ["".join(reversed(rest))])


def mark_differing_words(name: str, other: str) -> list[tuple[str, bool]]:
    """Each word of a name, and whether the other name lacks it."""
    theirs = set(folded_words(other))
    return [
        (word, bool(other) and not theirs.issuperset(folded_words(word))) for word in name.split()
    ]
