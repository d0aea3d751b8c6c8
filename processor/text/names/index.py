"""Finds the players whose names are like a given one, without comparing every pair of names.

Each name is put into a few blocks by the sounds of its words, and only names that share a block
are compared.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain, permutations
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from processor.model.arrays import Array, object_array
from processor.text.names.similarity import (
    NameLikeness,
    compare_names,
    fold_phonetically,
    loose_name_key,
)

_MAX_WORDS = 6
_LONG_SURNAME_LENGTH = 9
# For each name that is looked up, only this many of the closest names are considered.
_MAX_CANDIDATES_PER_BLOCK = 12
_MAX_CANDIDATES = 2 * _MAX_CANDIDATES_PER_BLOCK
_KEYS_PER_BATCH = 128  # This bounds the table of scores for a crowded block.

# A block is the sound of one word, and a hint at the rest of the name.
_Block = tuple[str, str]


class Namesakes(NamedTuple):
    """The players who share a name, and that name as the first of them has it."""

    name: str
    players: list[int]

    def is_similar_to(self, printed_name: str) -> bool:
        return compare_names(printed_name, self.name) is not NameLikeness.OTHER


class NameIndex:
    """Looks players up by name. A player is known by their position in `names`.

    `aliases` has other names of some of the players. The names are folded only if anyone has to be
    looked up.
    """

    def __init__(
        self, names: Sequence[str] | Array, aliases: Mapping[int, Sequence[str]] | None = None
    ) -> None:
        self._names = names
        self._key_of = cache(loose_name_key)
        self._player_by_row: Sequence[int] = range(len(names))
        alias_names: list[str] = []
        alias_players: list[int] = []
        for player, other_names in (aliases or {}).items():
            alias_names += other_names
            alias_players += [player] * len(other_names)
        if alias_names:
            self._names = [*names, *alias_names]
            self._player_by_row = [*self._player_by_row, *alias_players]

    @cached_property
    def keys(self) -> list[str]:
        """Returns the loose key of each player's name, and after those the keys of the aliases."""
        return list(map(self._key_of, self._names))

    def find_namesakes(self, names: Iterable[str]) -> dict[str, list[int]]:
        """Returns, for each name, the players who have it too, however ü and the like are spelt."""
        key_by_name = self._keys_by_name(names)
        if not key_by_name:
            return defaultdict(list)
        rows_by_key: dict[str, list[int]] = {key: [] for key in key_by_name.values()}
        for row, key in enumerate(self.keys):
            if key in rows_by_key:
                rows_by_key[key].append(row)
        players_by_key = {key: self._players_in(rows) for key, rows in rows_by_key.items()}
        return defaultdict(list, {name: players_by_key[key] for name, key in key_by_name.items()})

    def find_similar(self, names: Iterable[str]) -> dict[str, list[list[int]]]:
        """Returns, for each name, the players whose names could be other spellings of it.

        They come in groups of namesakes.
        """
        groups_by_name = defaultdict(list)
        # Neighbours in the alphabet share candidates, whose forms are then still in the cache.
        for name, candidates in sorted(self.find_candidates(names).items()):
            for candidate in candidates:
                if candidate.is_similar_to(name):
                    groups_by_name[name].append(candidate.players)
        return groups_by_name

    def find_candidates(self, names: Iterable[str]) -> dict[str, list[Namesakes]]:
        """Returns, for each name, the few names that are worth comparing with it."""
        key_by_name = self._keys_by_name(names)
        if not key_by_name:
            return defaultdict(list)
        sought_keys = set(key_by_name.values())
        sound_by_word = _sounds_by_word([*self.keys, *sought_keys])

        # Only the blocks of the names that are looked up need to be filled.
        sought_keys_by_block: dict[_Block, list[str]] = defaultdict(list)
        for key in sought_keys:
            for block in set(_blocks_of(key, sound_by_word)):
                sought_keys_by_block[block].append(key)
        block_sounds = {sound for sound, _ in sought_keys_by_block}
        rows_by_key = self._rows_with_sounds(block_sounds, sound_by_word)
        keys_by_block: dict[_Block, list[str]] = defaultdict(list)
        for key in rows_by_key:
            for block in sought_keys_by_block.keys() & _blocks_of(key, sound_by_word):
                keys_by_block[block].append(key)

        candidates_by_key: dict[str, set[str]] = defaultdict(set)
        for block, block_keys in keys_by_block.items():
            for key, closest_keys in _closest_in_block(sought_keys_by_block[block], block_keys):
                candidates_by_key[key].update(closest_keys)

        @cache
        def namesakes_with_key(key: str) -> Namesakes:
            rows = rows_by_key[key]
            return Namesakes(self._names[rows[0]], self._players_in(rows))

        candidates_by_name = defaultdict(list)
        for name, key in key_by_name.items():
            closest_keys = _closest(key, sorted(candidates_by_key[key]), _MAX_CANDIDATES)
            candidates_by_name[name] = list(map(namesakes_with_key, closest_keys))
        return candidates_by_name

    def find_alike(self, names: Collection[str]) -> dict[str, list[int]]:
        """Returns, for each name, the players who have it or another spelling of it."""
        namesakes = self.find_namesakes(names)
        similar_groups = self.find_similar(names)
        return {
            name: list(dict.fromkeys(chain(namesakes[name], *similar_groups[name])))
            for name in names
        }

    def _keys_by_name(self, names: Iterable[str]) -> dict[str, str]:
        return {name: self._key_of(name) for name in names if name}

    def _rows_with_sounds(
        self, sounds: set[str], sound_by_word: dict[str, str]
    ) -> dict[str, list[int]]:
        """Returns, by key, the rows whose names have a word with one of these sounds."""
        matching_words = {
            word
            for word, sound in sound_by_word.items()
            if sound in sounds or sound[:_LONG_SURNAME_LENGTH] in sounds
        }
        rows_by_key: dict[str, list[int]] = defaultdict(list)
        for row, key in enumerate(self.keys):
            if not matching_words.isdisjoint(key.split()):
                rows_by_key[key].append(row)
        return rows_by_key

    def _players_in(self, rows: list[int]) -> list[int]:
        """Returns the players whose names or aliases are in these rows, each of them once."""
        if len(rows) == 1:
            return [self._player_by_row[rows[0]]]
        return list(dict.fromkeys(map(self._player_by_row.__getitem__, rows)))


def _sounds_by_word(keys: list[str]) -> dict[str, str]:
    words = list({word for key in keys for word in key.split()})
    # One long text is folded far faster than many short ones.
    sounds = fold_phonetically("\n".join(words)).split("\n")
    return dict(zip(words, sounds, strict=False))


def _blocks_of(key: str, sound_by_word: dict[str, str]) -> Iterator[_Block]:
    """Yields each word's sound together with the first or the last letter of another word's.

    So two spellings of a name still have a block in common if one word is misspelt.
    """
    sounds = [sound_by_word[word] for word in key.split()]
    if len(sounds) == 1:
        yield sounds[0], ""
    for sound in sounds:
        if len(sound) >= _LONG_SURNAME_LENGTH:
            # This may be all that is left of a name that was cut short.
            yield sound[:_LONG_SURNAME_LENGTH], "…"
    for sound, other_sound in permutations(sounds[:_MAX_WORDS], 2):
        yield sound, other_sound[0]
        yield sound, other_sound[-1].upper()  # A capital tells a last letter from a first one.


def _closest_in_block(keys: list[str], candidates: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Yields each key with the few candidates that are most like it. The earlier wins a tie.

    Scoring many keys at once is several times faster than one by one.
    """
    limit = _MAX_CANDIDATES_PER_BLOCK
    if len(candidates) <= limit:
        yield from ((key, candidates) for key in keys)
        return
    pool = object_array(candidates)
    # This makes every score different, and is far less than the gap between two unequal ones.
    handicaps = np.linspace(0, 1e-6, len(candidates))
    for start in range(0, len(keys), _KEYS_PER_BATCH):
        batch = keys[start : start + _KEYS_PER_BATCH]
        scores = process.cdist(batch, candidates, scorer=fuzz.ratio, dtype=np.float64)
        scores -= handicaps
        lowest_kept = np.partition(scores, -limit)[:, [-limit]]
        best_positions = np.flatnonzero(scores >= lowest_kept) % len(candidates)
        yield from zip(batch, pool[best_positions].reshape(-1, limit).tolist(), strict=True)


def _closest(key: str, candidates: list[str], limit: int) -> list[str]:
    """Returns at most `limit` of the candidates, choosing those that are most like the key."""
    if len(candidates) <= limit:
        return candidates
    matches = process.extract(key, candidates, scorer=fuzz.ratio, limit=limit)
    return [candidate for candidate, _score, _position in matches]
