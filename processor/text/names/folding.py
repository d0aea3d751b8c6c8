"""Names folded for matching."""

import re
import unicodedata
from functools import cache

from anyascii import anyascii

from processor.resources import load_config

_NOT_WORD = re.compile(r"[^a-z0-9]+")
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
