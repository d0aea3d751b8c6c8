"""Finds listed players by an entry's rating or year of birth, where the name alone would not."""

import re
from functools import cache, partial

import numpy as np
from rapidfuzz import fuzz, process

from processor.model.arrays import Array
from processor.model.inputs import Players
from processor.resolve.identity.evidence import Evidence
from processor.resolve.identity.roster import Roster
from processor.resources import setting
from processor.text.names.similarity import loose_name_key
from processor.text.names.spellings import surname_of

# A word that two names have in common says nothing if it has fewer letters than this.
_MIN_SHARED_WORD_LENGTH = 4


class DetailsMatcher:
    def __init__(self, roster: Roster, evidence: Evidence) -> None:
        self.roster = roster
        self.evidence = evidence
        # A cache of a method would be a cycle, and keep the roster in memory after its month.
        self.names_with_rating = cache(partial(_find_names_with_rating, roster))
        self.names_born_in = cache(partial(_find_names_born_in, roster))

    def find_candidates(self, entry: int) -> list[int]:
        """Returns the listed players with the entry's rating or year of birth, and a related name.

        It finds Yilmaz for a `Yilmz, Mehmt` who was born in the same year, and `Smith, Robert` for
        a `Smith, Bob` who has exactly his rating.
        """
        roster = self.roster
        person = roster.entry_as_person(entry)
        key = loose_name_key(person.name)
        rating = self.evidence.telling_rating(entry)
        with_same_rating = self.names_with_rating(roster.event_of(entry).type, rating)
        with_same_year = self.names_born_in(person.birth_year)

        candidates: set[int] = set()
        cutoff = setting("matching", "similar_name")
        for keys_by_player in (with_same_rating, with_same_year):
            matches = process.extract(key, keys_by_player, scorer=fuzz.ratio, score_cutoff=cutoff)
            candidates.update(player for _, _, player in matches)

        # With the same rating, one word in common is enough if the year is the same too, or if it
        # is the surname and the rating is rare.
        words = {word for word in key.split() if len(word) >= _MIN_SHARED_WORD_LENGTH}
        is_rating_rare = len(with_same_rating) <= setting("matching", "rare_rating")
        for player, listed_key in with_same_rating.items():
            shared_words = words.intersection(listed_key.split())
            if not shared_words:
                continue
            surname = surname_of(roster.player_detail(player, Players.name))
            surname_words = loose_name_key(surname or surname_of(person.name)).split()
            shares_surname = not shared_words.isdisjoint(surname_words)
            if player in with_same_year or (is_rating_rare and shares_surname):
                candidates.add(player)

        return [
            player
            for player in sorted(candidates)
            if _numbers_in(key) == _numbers_in(roster.name_index.keys[player])
            and not self.evidence.weigh_name_match(entry, player).conflicts
        ]


def _name_keys_by_player(roster: Roster, players: Array) -> dict[int, str]:
    return {player: roster.name_index.keys[player] for player in players.tolist()}


def _find_names_with_rating(roster: Roster, rating_type: str, rating: int) -> dict[int, str]:
    lists_by_month = roster.merged_lists.by_type.get(rating_type)
    if not lists_by_month or rating <= 0:
        return {}
    latest_list = lists_by_month[max(lists_by_month)]
    return _name_keys_by_player(roster, np.flatnonzero(latest_list.rating == rating))


def _find_names_born_in(roster: Roster, year: int) -> dict[int, str]:
    if not year:
        return {}
    birth_years = roster.merged_lists.players.birth_year
    return _name_keys_by_player(roster, np.flatnonzero(birth_years == year))


def _numbers_in(key: str) -> list[str]:
    return re.findall(r"\d+", key)
