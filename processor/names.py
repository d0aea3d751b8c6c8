"""Names folded for matching, keyed for sorting, and labelled for messages."""

import re
import unicodedata
from functools import cache

from anyascii import anyascii

from processor.arrays import Array, in_order, places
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


def labelled(name: str, player_id: str, *facts: object) -> str:
    """`Kaya, Eren (ID 4, TUR, 1850)`, without whatever is unknown."""
    known = ", ".join(str(fact) for fact in (f"ID {player_id}", *facts) if fact)
    return f"{name} ({known})" if name else known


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
        key = "".join(chr(48 + _ALPHABET.index(c)) if c in _ALPHABET else "!" if c == "," else "#" for c in letters)
        self[point] = key
        return key


def alphabetical(names: Array, namesakes: Array) -> Array:
    """Each player's place in alphabetical order. Equal names keep the order `namesakes`."""
    joined = "\0".join(names.tolist())
    if joined.count("\0") >= len(names):
        joined = "\0".join(name.replace("\0", " ") for name in names.tolist())
    keys = unicodedata.normalize("NFC", joined).translate(_Collation({0: "\0"})).split("\0")[: len(names)]
    return places(in_order(keys, namesakes))
