"""Chooses among the spellings of one person's name: the fullest, with the surname first."""

from collections.abc import Iterable
from enum import Enum, auto

from processor.text.names.folding import fold_alphanumeric, folded_words


class NameOrder(Enum):
    """Where the surname stands in a name that has no comma."""

    SURNAME_FIRST = auto()
    SURNAME_LAST = auto()


def surname_of(name: str) -> str:
    """Returns what stands before the comma, or a blank if there is none."""
    surname, comma, _ = name.partition(",")
    return surname if comma else ""


def find_order(name: str, surname: str) -> NameOrder | None:
    """Returns the end at which a name without a comma has this surname, if at just one."""
    words = folded_words(name)
    surname_words = folded_words(surname)
    count = len(surname_words)
    is_first = words[:count] == surname_words
    is_last = words[-count:] == surname_words
    if "," in name or not count or is_first == is_last:
        return None
    return NameOrder.SURNAME_FIRST if is_first else NameOrder.SURNAME_LAST


def with_surname_first(name: str, order: NameOrder, surname_word_count: int = 1) -> str:
    """Turns `Ann Alder` or `Alder Ann` into `Alder, Ann`."""
    words = name.split()
    if order is NameOrder.SURNAME_LAST:
        words = words[-surname_word_count:] + words[:-surname_word_count]
    surname = " ".join(words[:surname_word_count])
    given_names = " ".join(words[surname_word_count:])
    return f"{surname}, {given_names}" if given_names else name


def best_spelling(name: str, other_spellings: Iterable[str]) -> str:
    """Returns the name, completed and put in order as far as its other spellings allow."""
    spellings = sorted(other_spellings, key=lambda other: ("," not in other, -len(other), other))
    best = name
    for spelling in spellings:
        if _is_fuller(spelling, best):
            best = spelling
    if "," in best:
        return best
    for spelling in (name, *spellings):
        surname = surname_of(spelling)
        if surname and sorted(folded_words(spelling)) == sorted(folded_words(best)):
            return spelling
        if order := find_order(best, surname):
            return with_surname_first(best, order, len(surname.split()))
    return best


def _is_fuller(name: str, short_name: str) -> bool:
    """Says whether each word of the short name begins a word of this one, which has more."""
    if len(fold_alphanumeric(name)) <= len(fold_alphanumeric(short_name)):
        return False
    words = sorted(folded_words(name), key=len)
    for start in sorted(folded_words(short_name), key=len, reverse=True):
        word = next((word for word in words if word.startswith(start)), None)
        if word is None:
            return False
        words.remove(word)
    return True
