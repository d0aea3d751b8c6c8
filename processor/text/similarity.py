"""How alike two names are. It only ever raises questions and makes suggestions; it never makes a match."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import permutations

from rapidfuzz import fuzz

from processor.resources import setting
from processor.text.names import name_key

_BLOCK = 200  # names kept for one block, so that the work does not grow with the list
_MOST_WORDS = 6
# Spellings that differ between transliterations: Jussupow and Yusupov, Mueller and Muller.
_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in {
        "t?sch|t?ch|sh": "s",
        "kh|g": "h",
        "x": "ks",
        "ph|ff|w": "v",
        "[jy]": "i",
        "([aou])e": r"\1",
        "ou": "u",
        "[cq]": "k",
        r"(.)\1": r"\1",
    }.items()
]


def _sound(word: str) -> str:
    for pattern, sound in _SOUNDS:
        word = pattern.sub(sound, word)
    return word


def _same_word(one: str, other: str) -> bool:
    if one.startswith(other) or other.startswith(one):
        return True
    if len(one) == len(other) > 2 and (sorted(one) == sorted(other) or sum(map(str.__ne__, one, other)) == 1):
        return True
    return max(fuzz.ratio(one, other), fuzz.ratio(_sound(one), _sound(other))) >= setting("matching", "same_word")


def same_person(one: str, other: str) -> bool:
    """Whether two names that go with one ID can be spellings of each other: each word of the shorter has its like."""
    short, long = sorted((name_key(one).split(), name_key(other).split()), key=len)
    if sorted("".join(short)) == sorted("".join(long)):
        return True
    for word in sorted(short, key=lambda word: (word not in long, -len(word))):
        like = word if word in long else next((candidate for candidate in long if _same_word(word, candidate)), None)
        if like is None:
            return False
        long.remove(like)
    return True


def closeness(one: str, other: str) -> float:
    """Of two name keys, from 0 to 100. A missing middle name, or an initial for a name, is close."""
    short, long = sorted((one.split(), other.split()), key=len)
    rest = [word for word in long if word not in short]
    initials = [word for word in short if word not in long]
    contained = len(initials) < len(short) > 1 and all(
        any(min(len(w), len(r)) == 1 and w[0] == r[0] for r in rest) for w in initials
    )
    orders = permutations(short) if len(short) <= 3 else [tuple(short)]
    best = max(fuzz.ratio(" ".join(order), " ".join(long)) for order in orders)
    return max(best, setting("matching", "close_name")) if contained else best


def _blocks(key: str) -> Iterator[tuple[str, str]]:
    """A word together with the first or last letter of another: one misspelt word leaves a block in common."""
    words = key.split()[:_MOST_WORDS]
    if len(words) == 1:
        yield key, ""
    for word, other in permutations(words, 2):
        yield word, other[0]
        yield word, other[-1].upper()


class NameIndex:
    """The listed names, folded only if anyone has to be looked up by name."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = names

    @cached_property
    def keys(self) -> list[str]:
        return list(map(name_key, self._names))

    def exact(self, wanted: set[str]) -> dict[str, list[int]]:
        found = defaultdict(list)
        for player, key in enumerate(self.keys if wanted else []):
            if key in wanted:
                found[key].append(player)
        return found

    def closest(self, wanted: Iterable[str]) -> dict[str, list[tuple[float, int]]]:
        """For each key, the nearest listed players, nearest first. It takes one pass over the list."""
        keys = set(filter(None, wanted))
        blocks: dict[tuple[str, str], list[int]] = {block: [] for key in keys for block in _blocks(key)}
        words = {word for word, _ in blocks}
        for player, key in enumerate(self.keys if keys else []):
            if not words.isdisjoint(key.split()):
                for block in _blocks(key):
                    if block in blocks and len(blocks[block]) < _BLOCK:
                        blocks[block].append(player)
        found = {}
        for key in keys:
            scored = [(closeness(key, self.keys[p]), p) for p in {p for block in _blocks(key) for p in blocks[block]}]
            scored = [pair for pair in scored if pair[0] >= setting("matching", "candidate_name")]
            found[key] = sorted(scored, key=lambda pair: (-pair[0], self.keys[pair[1]]))[
                : setting("matching", "candidates")
            ]
        return found
