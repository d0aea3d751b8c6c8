"""Finds the players whose names are like a given one, without comparing every name with every other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import permutations

from rapidfuzz import fuzz, process

from processor.model.arrays import Array
from processor.text.names.similarity import (
    NameLikeness,
    compare_names,
    fold_phonetically,
    loose_name_key,
)

_MOST_WORDS, _LONG_SURNAME = 6, 9
_LOOKED_AT = 12  # names, for each one wanted
_Block = tuple[str, str]


def _blocks(words: list[str]) -> Iterator[_Block]:
    """A word together with the first or last letter of another: one misspelt word leaves a block in common."""
    if len(words) == 1:
        yield words[0], ""
    for word in [word for word in words if len(word) >= _LONG_SURNAME]:
        yield word[:_LONG_SURNAME], "…"  # it may be all that is left of a name cut short
    for word, other in permutations(words[:_MOST_WORDS], 2):
        yield word, other[0]
        yield word, other[-1].upper()


class NameIndex:
    """The names are folded only if anyone has to be looked up."""

    def __init__(
        self, names: Sequence[str] | Array, aliases: Mapping[int, Sequence[str]] | None = None
    ) -> None:
        """`aliases` are other names of some of the players."""
        others = [(player, name) for player, own in (aliases or {}).items() for name in own]
        self._names = [*names, *(name for _, name in others)] if others else names
        self._players = (
            [*range(len(names)), *(player for player, _ in others)] if others else range(len(names))
        )

    @cached_property
    def keys(self) -> list[str]:
        return list(map(cache(loose_name_key), self._names))

    def find_namesakes(self, wanted: Iterable[str]) -> dict[str, list[int]]:
        """For each name, those who have it too, however ü and the like are spelt."""
        keys = {name: loose_name_key(name) for name in wanted if name}
        found: dict[str, list[int]] = {key: [] for key in keys.values()}
        for row, key in enumerate(self.keys if keys else []):
            if key in found:
                found[key].append(row)
        found = {key: self._whose(rows) for key, rows in found.items()}
        return defaultdict(list, {name: found[key] for name, key in keys.items()})

    def _whose(self, rows: list[int]) -> list[int]:
        return list(dict.fromkeys(map(self._players.__getitem__, rows)))

    def find_similar(self, wanted: Iterable[str]) -> dict[str, list[list[int]]]:
        """For each name, those whose names could be other spellings of it, in groups of namesakes."""
        keys = {name: loose_name_key(name) for name in wanted if name}
        if not keys:
            return defaultdict(list)
        words = list({word for key in (*self.keys, *keys.values()) for word in key.split()})
        sound = dict(zip(words, fold_phonetically("\n".join(words)).split("\n"), strict=False))

        def blocks_of(key: str) -> Iterator[_Block]:
            return _blocks([sound[word] for word in key.split()])

        blocks: dict[_Block, list[str]] = {
            block: [] for key in keys.values() for block in blocks_of(key)
        }
        wanted_sounds = {word for word, _ in blocks}
        telling = {
            word for word in words if {sound[word], sound[word][:_LONG_SURNAME]} & wanted_sounds
        }
        holders: dict[str, list[int]] = defaultdict(list)
        for row, key in enumerate(self.keys):
            if not telling.isdisjoint(key.split()):
                holders[key].append(row)
        for key in holders:
            for block in blocks.keys() & blocks_of(key):
                blocks[block].append(key)

        found, players = defaultdict(list), cache(lambda key: self._whose(holders[key]))
        for name, key in keys.items():
            near = {own for block in set(blocks_of(key)) for own in _nearest(key, blocks[block])}
            for other in _nearest(key, sorted(near), _LOOKED_AT * 2):
                if compare_names(name, self._names[holders[other][0]]) is not NameLikeness.OTHER:
                    found[name].append(players(other))
        return found


def _nearest(key: str, keys: list[str], most: int = _LOOKED_AT) -> list[str]:
    if len(keys) <= most:
        return keys
    return [own for own, _, _ in process.extract(key, keys, scorer=fuzz.ratio, limit=most)]
