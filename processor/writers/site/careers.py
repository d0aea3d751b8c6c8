"""Puts together what all the site's months say of each player."""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from processor.model.codes import RATING_TYPES
from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.report.public import UncensoredMonth
from processor.text.language import Language
from processor.text.names.collation import alphabetical_ranks
from processor.writers.site.data import shard_number
from processor.writers.site.players import player_record, rating_summaries

_PLAYERS_PER_SHARD = 300
_MAX_SHARDS = 160

_RatingHistory = dict[str, dict[Month, int]]  # The key is the rating type.


class Careers:
    """What all the site's months say of each player, under the ID that they have today."""

    def __init__(
        self, latest_month: UncensoredMonth, summaries: dict[Month, Any], say: Language
    ) -> None:
        self._month = latest_month
        self._alphabet = say.alphabet
        self._histories_by_id = self._collect_rating_histories(summaries)
        self._months_played_by_id = self._collect_months_played(summaries)
        tables = latest_month.tables
        self._rating_summaries_by_id = rating_summaries(
            latest_month.rating_list, tables.pending, tables.rule_summaries, say
        )

    def _current_id(self, player_id: str) -> str:
        return self._month.former_ids.get(player_id, player_id)

    def _collect_rating_histories(self, summaries: dict[Month, Any]) -> dict[str, _RatingHistory]:
        """Returns each player's ratings in the months in which they change. A lost one is 0."""
        histories: dict[str, _RatingHistory] = defaultdict(lambda: defaultdict(dict))
        first_month = min(summaries)
        for rating_type, player_id, rating in summaries[first_month]["before"]:
            histories[self._current_id(player_id)][rating_type][first_month.previous] = rating

        previous_ratings_by_type: dict[str, dict[str, int]] = defaultdict(dict)
        for month, summary in summaries.items():
            for rating_type in RATING_TYPES:
                ids, ratings = summary["ratings"].get(rating_type, ([], []))
                rating_by_id = dict(zip(ids, ratings, strict=True))
                previous_ratings = previous_ratings_by_type[rating_type]
                for player_id in previous_ratings:
                    if player_id not in rating_by_id:
                        histories[self._current_id(player_id)][rating_type][month] = 0
                for player_id, rating in rating_by_id.items():
                    if rating != previous_ratings.get(player_id):
                        histories[self._current_id(player_id)][rating_type][month] = rating
                previous_ratings_by_type[rating_type] = rating_by_id
        return histories

    def _collect_months_played(self, summaries: dict[Month, Any]) -> dict[str, dict[Month, str]]:
        """Returns the months in which each player played, with the ID that they had then."""
        months_played: dict[str, dict[Month, str]] = defaultdict(dict)
        for month, summary in summaries.items():
            for player_id in summary["played"]:
                months_played[self._current_id(player_id)][month] = player_id
        return months_played

    def select_players(self) -> Players:
        """Returns the players of whom there is anything to show, in alphabetical order."""
        players = self._month.players
        has_career = [
            player_id in self._histories_by_id
            or player_id in self._months_played_by_id
            or player_id in self._rating_summaries_by_id
            for player_id in players.id
        ]
        players = players.rows(np.array(has_career, bool))
        name_ranks = alphabetical_ranks(players.name, np.arange(len(players)), self._alphabet)
        return players.rows(np.argsort(name_ranks))

    def make_record_shards(self, players: Players) -> list[dict[str, Any]]:
        """Returns the records by ID, in shards. A former ID's record points to the current ID."""
        rating_list = self._month.rating_list
        age_group_by_id = dict(zip(rating_list.id, rating_list.age_group, strict=True))
        shard_count = min(math.ceil(len(players) / _PLAYERS_PER_SHARD) or 1, _MAX_SHARDS)
        shards: list[dict[str, Any]] = [{} for _ in range(shard_count)]
        rows = zip(
            players.id,
            players.name,
            players.title,
            players.federation,
            players.birth_year.tolist(),
            players.club,
            players.region,
            strict=True,
        )
        for player_id, name, title, federation, birth_year, club, region in rows:
            year_or_age_group = birth_year or age_group_by_id.get(player_id)
            shards[shard_number(player_id, shard_count)][player_id] = player_record(
                name=name or player_id,
                facts=(title, f"ID {player_id}", federation, year_or_age_group, club, region),
                summaries_by_type=self._rating_summaries_by_id[player_id],
                ratings_by_type=self._histories_by_id[player_id],
                id_by_month_played=self._months_played_by_id[player_id],
            )
        for old_id, new_id in self._month.former_ids.items():
            shards[shard_number(old_id, shard_count)].setdefault(old_id, {"now": new_id})
        return shards
