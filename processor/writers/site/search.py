"""Makes the index that `assets/site/search.js` looks players up in.

A player is filed under each word of their name and ID. The words are cut alphabetically into
shards, so that all those with one beginning lie in one shard, and a search loads only that. A
beginning that too many words have is called broad.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, filterfalse, zip_longest
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from processor.model.arrays import (
    Array,
    argsort_by_keys,
    argsort_texts,
    factorize,
    find_positions,
    object_array,
    ranks_from_order,
    take_or_default,
)
from processor.model.inputs import Players
from processor.model.report.fields import fill_blanks
from processor.model.report.public import PublicList, is_stand_in
from processor.text.names.folding import fold_text, folded_words
from processor.writers.site.lists import split_by_type

_SHARD_BYTES = 80_000
_SHARD_GROWTH = 1.2  # Shards grow by this factor until there are few enough.
_LETTERS_FOR_A_GUESS = 3  # With fewer, a shard would too often be loaded in vain.
_OTHER_BYTES_PER_PLAYER = 21  # These are the rating and the punctuation.
# A visitor may type these even if no name has them.
_TYPED_LETTERS = "çğıöşüâîûÇĞİÖŞÜÂÎÛ’"


class _Group(NamedTuple):
    """Words that stay together in one shard."""

    beginning: str
    words: range  # These are positions among all the words, in alphabetical order.
    size: int


def search_files(
    players: Players, rating_list: PublicList, former_ids: dict[str, str], max_shards: int
) -> dict[str, Any]:
    """Returns the contents of the shards and of their directory, by the names of their files.

    One rating helps to tell namesakes apart. It is of the first type that has a list.
    """
    rating_type, main_list = next(iter(split_by_type(rating_list).items()), ("", rating_list))
    list_rows = find_positions(main_list.id, players.id)
    ratings = take_or_default(fill_blanks(main_list.rating, 0), list_rows, 0)
    index = _WordIndex(players, ratings, former_ids)
    shard_bytes = _SHARD_BYTES
    while len(shards := index.cut(shard_bytes)) > max(max_shards, 1):
        shard_bytes = int(shard_bytes * _SHARD_GROWTH)

    files = {f"search/{number}": index.shard_content(shard) for number, shard in enumerate(shards)}
    files["search/directory"] = {
        "type": rating_type,
        "starts": ["", *(shard[0].beginning for shard in shards[1:])],
        "broad": _likeliest_shards(shards),
        "plain": plain_letters("".join([*players.name, *players.id, *former_ids, _TYPED_LETTERS])),
    }
    return files


def _likeliest_shards(shards: list[list[_Group]]) -> dict[str, int | None]:
    """Returns the shard to show for each broad beginning, or None if no shard stands out.

    That is the shard of the very word, or else the one with most of the beginning's players.
    """
    sizes_by_beginning: dict[str, Counter[int]] = defaultdict(Counter)
    shard_by_group = {}
    for number, shard in enumerate(shards):
        for group in shard:
            shard_by_group[group.beginning] = number
            for length in range(1, len(group.beginning)):
                sizes_by_beginning[group.beginning[:length]][number] += group.size

    def likeliest_shard(beginning: str, sizes: Counter[int]) -> int | None:
        if beginning in shard_by_group:
            return shard_by_group[beginning]
        [(number, size)] = sizes.most_common(1)
        stands_out = len(beginning) >= _LETTERS_FOR_A_GUESS and 2 * size > sizes.total()
        return number if stands_out else None

    return {
        beginning: likeliest_shard(beginning, sizes)
        for beginning, sizes in sizes_by_beginning.items()
    }


def plain_letters(text: str) -> dict[str, str]:
    """Returns the ASCII spelling of the text's other letters, in both cases."""
    letters = "".join(set(text))
    in_both_cases = sorted({*letters, *letters.upper(), *letters.lower()})
    return {letter: fold_text(letter) for letter in in_both_cases if not letter.isascii()}


def _player_size(player_id: str, name: str, club: str) -> int:
    """Returns about how many bytes a player takes in a shard."""
    return len(f"{player_id}{name}{club}".encode("utf-8", "replace")) + _OTHER_BYTES_PER_PLAYER


class _WordIndex:
    """Which rows of the players' table are filed under each word."""

    def __init__(self, players: Players, ratings: Array, former_ids: dict[str, str]) -> None:
        self._players = players
        self._ratings = ratings
        self._former_ids_by_id: dict[str, list[str]] = defaultdict(list)
        for old_id, new_id in former_ids.items():
            self._former_ids_by_id[new_id].append(old_id)

        ids = players.id.tolist()
        names = players.name.tolist()
        words_by_row = list(map(self._words_of, ids, names))
        sizes = np.array(list(map(_player_size, ids, names, players.club)), int)
        self._size_in_one_shard = int(sizes.sum())

        # An entry is one word of one player. The entries are kept in the order of their words.
        entry_rows = np.repeat(np.arange(len(ids)), np.fromiter(map(len, words_by_row), int))
        word_by_entry, words = factorize(list(chain.from_iterable(words_by_row)))
        word_order = argsort_texts(words)
        word_by_entry = ranks_from_order(word_order)[word_by_entry]
        entry_order = argsort_by_keys(word_by_entry)
        self._words: list[str] = object_array(words)[word_order].tolist()
        self._entry_rows = entry_rows[entry_order]
        # These two have an item for each word, and one for the end.
        self._first_entries = np.searchsorted(word_by_entry[entry_order], np.arange(len(words) + 1))
        self._sizes_before = np.append(0, sizes[self._entry_rows].cumsum())[self._first_entries]

    def _words_of(self, player_id: str, name: str) -> set[str]:
        ids = [player_id, *self._former_ids_by_id.get(player_id, ())]
        return set(folded_words(" ".join([name, *filterfalse(is_stand_in, ids)])))

    def cut(self, shard_bytes: int) -> list[list[_Group]]:
        """Returns the shards. Only one that has a single word may be larger than asked."""
        words = range(len(self._words))
        if self._size_in_one_shard <= shard_bytes:
            return [[_Group("", words, self._size_in_one_shard)]]
        shards: list[list[_Group]] = []
        room = 0
        groups = list(self._group_words(words, "", shard_bytes))
        for group, next_group in zip_longest(groups, groups[1:]):
            # A word that is broad too is typed on the way to others, so its shard is kept small.
            is_alone = bool(next_group) and next_group.beginning.startswith(group.beginning)
            if is_alone or group.size > room:
                shards.append([])
                room = 0 if is_alone else shard_bytes
            shards[-1].append(group)
            room -= group.size
        return shards

    def _group_words(self, words: range, beginning: str, max_size: int) -> Iterator[_Group]:
        """Yields the words as one group, or else divides them by their next letter."""
        size = int(self._sizes_before[words.stop] - self._sizes_before[words.start])
        if size <= max_size or len(words) == 1:
            yield _Group(beginning, words, size)
            return
        beginning_of = itemgetter(slice(len(beginning) + 1))
        start = words.start
        while start < words.stop:
            longer_beginning = beginning_of(self._words[start])
            stop = bisect_right(self._words, longer_beginning, start, words.stop, key=beginning_of)
            yield from self._group_words(range(start, stop), longer_beginning, max_size)
            start = stop

    def shard_content(self, shard: list[_Group]) -> dict[str, Any]:
        """Returns the shard's players, in the table's order. Each club is spelt out once."""
        start = self._first_entries[shard[0].words.start]
        stop = self._first_entries[shard[-1].words.stop]
        rows = np.unique(self._entry_rows[start:stop])
        ids = self._players.id[rows].tolist()
        club_numbers, clubs = factorize(self._players.club[rows])
        return {
            "ids": ids,
            "names": self._players.name[rows].tolist(),
            "ratings": self._ratings[rows].tolist(),
            "clubs": clubs,
            "clubNumbers": club_numbers.tolist(),
            "former": {
                old_id: player_id
                for player_id in ids
                for old_id in self._former_ids_by_id.get(player_id, ())
                if not is_stand_in(old_id)
            },
        }
