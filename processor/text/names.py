"""Names folded for matching, and keyed for sorting."""

import re
import unicodedata
from functools import cache

import numpy as np
from anyascii import anyascii

from processor.model.arrays import Array, argsort_texts, ranks_from_order
from processor.resources import load_config

_NOT_WORD = re.compile(r"[^a-z0-9]+")
_ALPHABET = "0123456789abcçdefgğhıijklmnoöpqrsştuüvwxyz"
_SHORT_NAME = 64  # letters; FIDE's are at most 60
_SPELT_OUT = str.maketrans({"ü": "ue", "ö": "oe", "ä": "ae", "å": "aa", "ø": "oe"})
_CONTROLS = dict.fromkeys([*range(32), 127], " ")
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


def fold_text(words: str) -> str:
    """Lower-case ASCII. `anyascii` also knows ı, ł, ø, ß, đ and other scripts, which decomposition loses."""
    return (words if words.isascii() else anyascii(words)).lower()


def to_ascii(words: str) -> str:
    """For FIDE's files of fixed columns: `Işık, Çağan` is `Isik, Cagan`."""
    return (words if words.isascii() else anyascii(words)).translate(_CONTROLS)


def folded_words(words: str) -> list[str]:
    return _NOT_WORD.sub(" ", fold_text(words).replace("'", "").replace("`", "")).split()


def fold_alphanumeric(words: str) -> str:
    return _NOT_WORD.sub("", fold_text(words))


@cache
def vocabulary_words(meaning: str) -> frozenset[str]:
    return frozenset(map(fold_text, load_config("vocabulary.toml")["words"][meaning]))


def name_key(name: str) -> str:
    """The same for `KARADAŞ, BİLGE` and `Bilge Karadas`. Stored decisions and our own IDs rest on it."""
    words = folded_words(name)
    if len(words) > 2:
        words = [word for word in words if word not in vocabulary_words("honorifics")]
    return " ".join(sorted(words)) or name.strip()


def expand_umlauts(name: str) -> str:
    """`Müller` as FIDE writes it: `mueller`."""
    return unicodedata.normalize("NFC", name).lower().translate(_SPELT_OUT)


@cache
def _title() -> re.Pattern[str]:
    titles = "|".join(load_config("vocabulary.toml")["words"]["titles"])
    return re.compile(rf"\((?:{titles}|[Ww])\)|^(?:{titles})\.? +|[, ]+(?:{titles})(?=$|,| *\()")


def strip_title(name: str) -> str:
    """`CM Dorran,Fintan`, `Ekwall,Signe,WFM` and `Ekwall, Signe (W)` as plain names. `IM, SUNG JAE` is one already."""
    bare, found = _title().subn("", name)
    return bare.strip(" ,") if found and len(folded_words(bare)) > 1 else name


def strip_title_and_club(name: str) -> str:
    """Also without a club or the like in brackets. `(Jr)`, `(2010)` and `(B)` tell namesakes apart, and stay."""

    def kept(found: re.Match[str]) -> str:
        inside = fold_alphanumeric(found[1])
        return (
            found[0]
            if len(inside) == 1 or inside.isdigit() or inside in vocabulary_words("generations")
            else " "
        )

    name = strip_title(name)
    return (_BRACKETS.sub(kept, name).strip() or name) if "(" in name or "[" in name else name


class _Collation(dict[int, str]):
    """Turns each letter into one that sorts by the Turkish alphabet; an accented foreign letter goes with its base."""

    def __missing__(self, point: int) -> str:
        letter = {"I": "ı", "İ": "i"}.get(chr(point), chr(point).lower())
        letters = letter if len(letter) == 1 and letter in _ALPHABET else fold_text(letter)
        self[point] = "".join(map(_sorting_letter, letters))
        return self[point]


def _sorting_letter(letter: str) -> str:
    """A comma sorts before other signs, and those before digits and letters."""
    if letter in _ALPHABET:
        return chr(ord("0") + _ALPHABET.index(letter))
    return "!" if letter == "," else "#"


def alphabetical_ranks(names: Array, namesakes: Array) -> Array:
    """Each player's place in alphabetical order. Equal names keep the order `namesakes`."""
    joined = "\0".join(names.tolist())
    if joined.count("\0") >= len(names):
        joined = "\0".join(name.replace("\0", " ") for name in names.tolist())
    keys = (
        unicodedata.normalize("NFC", joined)
        .translate(_Collation({0: "\0"}))
        .split("\0")[: len(names)]
    )
    if max(map(len, keys), default=0) > _SHORT_NAME:
        return ranks_from_order(argsort_texts(keys, namesakes))
    # Side by side in one block, they sort twice as fast.
    return ranks_from_order(namesakes[np.argsort(np.array(keys, bytes)[namesakes], kind="stable")])
