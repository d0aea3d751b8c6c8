"""Sorts names by a language's alphabet, which its file in `config/languages/` spells out."""

import unicodedata

import numpy as np

from processor.model.arrays import Array, argsort_by_keys, argsort_texts, ranks_from_order
from processor.text.language import Alphabet
from processor.text.names.folding import fold_text

_DIGITS = "0123456789"
_SHORT_NAME = 64  # FIDE's names have at most 60 letters.
_SEPARATOR = "\0"


class _SortKeys(dict[int, str]):
    """A table for `str.translate`, which turns each letter into one that sorts as it should.

    A letter that the alphabet lacks goes with its base letter, as `é` does with `e`. A comma sorts
    before other signs, and those before digits and letters.
    """

    def __init__(self, alphabet: Alphabet) -> None:
        super().__init__({ord(_SEPARATOR): _SEPARATOR, ord(","): "!"})
        for letters in (alphabet.small_letters, alphabet.capitals):
            for position, letter in enumerate(_DIGITS + letters):
                self[ord(letter)] = chr(ord("0") + position)

    def __missing__(self, code_point: int) -> str:
        base_letters = fold_text(chr(code_point))
        self[code_point] = "".join(self.get(ord(letter), "#") for letter in base_letters)
        return self[code_point]


def alphabetical_ranks(names: Array, tie_order: Array, alphabet: Alphabet) -> Array:
    """Returns each name's place in alphabetical order. Equal names keep the order `tie_order`."""
    sort_keys = _SortKeys(alphabet)
    # One long text is translated far faster than a million short ones.
    all_names = _SEPARATOR.join(names.tolist())
    if all_names.count(_SEPARATOR) >= len(names):
        all_names = _SEPARATOR.join(name.replace(_SEPARATOR, " ") for name in names.tolist())
    all_keys = unicodedata.normalize("NFC", all_names).translate(sort_keys)
    keys = all_keys.split(_SEPARATOR)[: len(names)]
    if max(map(len, keys), default=0) > _SHORT_NAME or not all_keys.isascii():
        return ranks_from_order(argsort_texts(keys, tie_order))
    # Side by side in one block of bytes, the keys sort twice as fast.
    packed_keys = np.array(keys, bytes)
    # Their beginnings sort faster still as two numbers, which leaves little for the full sort.
    beginnings = packed_keys.astype("S8").view(">u4").reshape(-1, 2)[tie_order]
    rough_order = tie_order[argsort_by_keys(*beginnings.T)]
    return ranks_from_order(rough_order[np.argsort(packed_keys[rough_order], kind="stable")])
