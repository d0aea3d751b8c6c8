"""Listed players whom a row's rating or year of birth points to, though the name alone would not."""

import re
from functools import cache

import numpy as np
from rapidfuzz import fuzz, process

from processor.model.arrays import Array
from processor.resolve.identity.evidence import Evidence
from processor.resolve.identity.roster import Roster
from processor.resources import setting
from processor.text.names.similarity import loose_name_key

_SHORTEST_WORD = 4  # letters, for a word in common to say anything


class DetailsMatcher:
    def __init__(self, roster: Roster, evidence: Evidence) -> None:
        self.roster, self.evidence = roster, evidence
        self.rated = cache(self._rated)
        self.born = cache(self._born)

    def _keys(self, players: Array) -> dict[int, str]:
        return {player: self.roster.name_index.keys[player] for player in players.tolist()}

    def _rated(self, kind: str, rating: int) -> dict[int, str]:
        lists = self.roster.merged_lists.by_type.get(kind)
        return (
            self._keys(np.flatnonzero(lists[max(lists)].rating == rating))
            if lists and rating > 0
            else {}
        )

    def _born(self, year: int) -> dict[int, str]:
        return (
            self._keys(np.flatnonzero(self.roster.merged_lists.players.birth_year == year))
            if year
            else {}
        )

    def find_candidates(self, entry: int) -> list[int]:
        """`Yilmz, Mehmt` of Yilmaz's year, or `Smith, Bob` with just the rating of `Smith, Robert`."""
        row, key = (
            self.roster.entry_as_person(entry),
            loose_name_key(self.roster.entries.name[entry]),
        )
        rated, born = (
            self.rated(self.roster.event_of(entry).type, row.rating),
            self.born(row.birth_year),
        )
        least = setting("matching", "similar_name")
        found = {
            player
            for pool in (rated, born)
            for _, _, player in process.extract(key, pool, scorer=fuzz.ratio, score_cutoff=least)
        }
        words = {word for word in key.split() if len(word) >= _SHORTEST_WORD}
        is_rare = len(rated) <= setting("matching", "rare_rating")
        found |= {
            own
            for own, other in rated.items()
            if (is_rare or own in born) and words & set(other.split())
        }
        same_digits = [
            own
            for own in sorted(found)
            if _digits(key) == _digits(self.roster.name_index.keys[own])
        ]
        return [
            player
            for player in same_digits
            if not self.evidence.weigh_name_match(entry, player).conflicts
        ]


def _digits(key: str) -> list[str]:
    return re.findall(r"\d+", key)
