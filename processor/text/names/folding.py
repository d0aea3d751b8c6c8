"""Folds names for matching, by dropping case, accents, punctuation, titles and word order."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from anyascii import anyascii

from processor.resources import load_config

_NOT_ALPHANUMERIC = re.compile(r"[^a-z0-9]+")
_UMLAUT_EXPANSIONS = {"ü": "ue", "ö": "oe", "ä": "ae", "å": "aa", "ø": "oe"}
_CONTROL_CHARACTERS_TO_SPACES = dict.fromkeys([*range(32), 127], " ")
_BRACKETED_TEXT = re.compile(r"[(\[](?P<inside>[^()\[\]]*)[)\]]")


def fold_text(text: str) -> str:
    """Returns the text in lower-case ASCII.

    `anyascii` also knows ı, ł, ø, ß, đ and other scripts, which Unicode decomposition would lose.
    """
    return (text if text.isascii() else anyascii(text)).lower()


def to_ascii(text: str) -> str:
    """Turns `Işık, Çağan` into `Isik, Cagan`, for FIDE's files of fixed columns."""
    return (text if text.isascii() else anyascii(text)).translate(_CONTROL_CHARACTERS_TO_SPACES)


class _Translation(dict[int, str]):
    """A table for `str.translate`, which converts each character the first time that it is met."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self._convert = convert

    def __missing__(self, code_point: int) -> str:
        self[code_point] = self._convert(chr(code_point))
        return self[code_point]


def _fold_with_spaces(character: str) -> str:
    folded_text = fold_text(character).replace("'", "").replace("`", "")
    return _NOT_ALPHANUMERIC.sub(" ", folded_text)


_TO_WORDS = _Translation(_fold_with_spaces)


def folded_words(text: str) -> list[str]:
    """Returns the folded words of a text. An apostrophe does not end a word."""
    return text.translate(_TO_WORDS).split()


def fold_alphanumeric(text: str) -> str:
    """Returns only the folded letters and digits of a text."""
    return "".join(folded_words(text))


@cache
def vocabulary_words(meaning: str) -> frozenset[str]:
    """Returns the folded words of one list in the built-in vocabulary, such as `honorifics`."""
    return frozenset(map(fold_text, load_config("vocabulary.toml")["words"][meaning]))


def name_key(name: str) -> str:
    """Returns a key that is the same for `KARADAŞ, BİLGE` and `Bilge Karadas`.

    Stored decisions and the IDs that we make up rest on it.
    """
    return key_from_words(folded_words(name), name)


def key_from_words(words: list[str], name: str) -> str:
    """Returns the `name_key` of a name whose words have been folded already."""
    if len(words) > 2:
        honorifics = vocabulary_words("honorifics")
        words = [word for word in words if word not in honorifics]
    return " ".join(sorted(words)) or name.strip()


def expand_umlauts(name: str) -> str:
    """Turns `Müller` into `mueller`, which is how FIDE spells it."""
    name = unicodedata.normalize("NFC", name).lower()
    for umlaut, expansion in _UMLAUT_EXPANSIONS.items():
        name = name.replace(umlaut, expansion)
    return name


@cache
def _title_pattern() -> re.Pattern[str]:
    titles = "|".join(load_config("vocabulary.toml")["words"]["titles"])
    in_brackets = rf"\((?:{titles}|[Ww])\)"
    before_name = rf"^(?:{titles})\.? +"
    after_name = rf"[, ]+(?:{titles})(?=$|,| *\()"
    return re.compile(f"{in_brackets}|{before_name}|{after_name}")


def strip_title(name: str) -> str:
    """Takes the title out of `CM Dorran,Fintan`, `Ekwall,Signe,WFM` or `Ekwall, Signe (W)`.

    `IM, SUNG JAE` is a plain name already, and stays as it is.
    """
    plain_name, title_count = _title_pattern().subn("", name)
    if title_count and len(folded_words(plain_name)) > 1:
        return plain_name.strip(" ,")
    return name


def strip_title_and_club(name: str) -> str:
    """Takes out a title, and also a club or the like in brackets."""
    name = strip_title(name)
    if "(" not in name and "[" not in name:
        return name
    return _BRACKETED_TEXT.sub(_blank_unless_distinguishing, name).strip() or name


def _blank_unless_distinguishing(brackets: re.Match[str]) -> str:
    """Keeps `(Jr)`, `(2010)` and `(B)`, since they tell namesakes apart."""
    inside = fold_alphanumeric(brackets["inside"])
    if len(inside) == 1 or inside.isdigit() or inside in vocabulary_words("generations"):
        return brackets.group()
    return " "
