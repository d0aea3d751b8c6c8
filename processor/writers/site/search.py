"""Makes the index that `assets/site/search.js` looks players up in.

A player is filed under each word of their name and ID. The words are cut alphabetically into
shards, so that all those with one beginning lie in one shard, and a search loads only that. A
beginning that too many words have is called broad.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import filterfalse, groupby, zip_longest
from typing import Any, NamedTuple

from processor.model.arrays import Array, find_positions, take_or_default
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
    words: Sequence[str]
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


class _WordIndex:
    """Which rows of the players' table are filed under each word."""

    def __init__(self, players: Players, ratings: Array, former_ids: dict[str, str]) -> None:
        self._players = players
        self._ratings = ratings
        self._former_ids_by_id: dict[str, list[str]] = defaultdict(list)
        for old_id, new_id in former_ids.items():
            self._former_ids_by_id[new_id].append(old_id)

        self._rows_by_word: dict[str, list[int]] = defaultdict(list)
        self._size_by_word: dict[str, int] = defaultdict(int)
        self._size_in_one_shard = 0
        columns = zip(players.id, players.name, players.club, strict=True)
        for row, (player_id, name, club) in enumerate(columns):
            ids = [player_id, *self._former_ids_by_id.get(player_id, ())]
            shown_ids = filterfalse(is_stand_in, ids)
            size = len(f"{player_id}{name}{club}".encode("utf-8", "replace"))
            size += _OTHER_BYTES_PER_PLAYER
            self._size_in_one_shard += size
            for word in set(folded_words(" ".join([name, *shown_ids]))):
                self._rows_by_word[word].append(row)
                self._size_by_word[word] += size

    def cut(self, shard_bytes: int) -> list[list[_Group]]:
        """Returns the shards. Only one that has a single word may be larger than asked."""
        words = sorted(self._rows_by_word)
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

    def _group_words(self, words: list[str], beginning: str, max_size: int) -> Iterator[_Group]:
        """Yields the words as one group, or else divides them by their next letter."""
        size = sum(map(self._size_by_word.__getitem__, words))
        if size <= max_size or len(words) == 1:
            yield _Group(beginning, words, size)
            return
        length = len(beginning) + 1
        for longer_beginning, its_words in groupby(words, key=lambda word: word[:length]):
            yield from self._group_words(list(its_words), longer_beginning, max_size)

    def shard_content(self, shard: list[_Group]) -> dict[str, Any]:
        """Returns the shard's players, in the table's order. Each club is spelt out once."""
        words = (word for group in shard for word in group.words)
        rows = sorted({row for word in words for row in self._rows_by_word[word]})
        ids = self._players.id[rows].tolist()
        clubs = self._players.club[rows].tolist()
        number_by_club = {club: number for number, club in enumerate(dict.fromkeys(clubs))}
        return {
            "ids": ids,
            "names": self._players.name[rows].tolist(),
            "ratings": self._ratings[rows].tolist(),
            "clubs": list(number_by_club),
            "clubNumbers": [number_by_club[club] for club in clubs],
            "former": {
                old_id: player_id
                for player_id in ids
                for old_id in self._former_ids_by_id.get(player_id, ())
                if not is_stand_in(old_id)
            },
        }
