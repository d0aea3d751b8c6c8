"""Names folded for matching, and keyed for sorting."""

import re
import unicodedata
from functools import cache

from anyascii import anyascii

from processor.model.arrays import Array, in_order, places
from processor.resources import config

_NOT_WORD = re.compile(r"[^a-z0-9]+")
_ALPHABET = "0123456789abcçdefgğhıijklmnoöpqrsştuüvwxyz"


def plain(words: str) -> str:
    """Lower-case ASCII. `anyascii` also knows ı, ł, ø, ß, đ and other scripts, which decomposition loses."""
    return (words if words.isascii() else anyascii(words)).lower()


def words_of(words: str) -> list[str]:
    return _NOT_WORD.sub(" ", plain(words).replace("'", "").replace("`", "")).split()


def squeezed(words: str) -> str:
    return _NOT_WORD.sub("", plain(words))


@cache
def _honorifics() -> frozenset[str]:
    return frozenset(map(plain, config("vocabulary.toml")["words"]["honorifics"]))


def name_key(name: str) -> str:
    """The same for `KARADAŞ, BİLGE` and `Bilge Karadas`."""
    words = words_of(name)
    if len(words) > 2:
        words = [word for word in words if word not in _honorifics()]
    return " ".join(sorted(words)) or name.strip()


class _Collation(dict[int, str]):
    """Turns each letter into one that sorts by the Turkish alphabet; an accented foreign letter goes with its base."""

    def __missing__(self, point: int) -> str:
        letter = {"I": "ı", "İ": "i"}.get(chr(point), chr(point).lower())
        letters = letter if len(letter) == 1 and letter in _ALPHABET else plain(letter)
        self[point] = "".join(map(_sorting_letter, letters))
        return self[point]


def _sorting_letter(letter: str) -> str:
    """A comma sorts before other signs, and those before digits and letters."""
    if letter in _ALPHABET:
        return chr(ord("0") + _ALPHABET.index(letter))
    return "!" if letter == "," else "#"


def alphabetical(names: Array, namesakes: Array) -> Array:
    """Each player's place in alphabetical order. Equal names keep the order `namesakes`."""
    joined = "\0".join(names.tolist())
    if joined.count("\0") >= len(names):
        joined = "\0".join(name.replace("\0", " ") for name in names.tolist())
    keys = unicodedata.normalize("NFC", joined).translate(_Collation({0: "\0"})).split("\0")[: len(names)]
    return places(in_order(keys, namesakes))
