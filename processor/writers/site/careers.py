"""Puts together what all the site's months say of each player."""

import base64
import json
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from itertools import pairwise, repeat
from pathlib import Path
from typing import Any

import numpy as np

from processor.model.arrays import NO_ROW, Array, argsort_by_keys, map_distinct
from processor.model.codes import RATING_TYPES, RatingSource
from processor.model.inputs import Players
from processor.model.months import Month
from processor.model.report.fields import fill_blanks
from processor.model.report.public import UncensoredMonth, is_stand_in
from processor.model.report.tables import GamesTable, ListTable
from processor.text.language import Language
from processor.text.names.collation import alphabetical_ranks
from processor.writers.site.career_games import CareerGames, count_sides, summarise_games
from processor.writers.site.data import shard_number, write_data_script
from processor.writers.site.lists import places_by_id, split_by_type
from processor.writers.site.players import player_record, rating_summaries

_PLAYERS_PER_SHARD = 300
_GAMES_PER_SHARD = 3000
_MAX_SHARDS = 128  # Each shard is two files.
_PACKED_POINTS = np.dtype("<i4")
# A player who is new to a list may start from one of these, which that list never gave them.
_BORROWED_SOURCES = (RatingSource.STANDARD.code, RatingSource.START.code)


def summarise_careers(
    period: Month, rating_list: ListTable, games: GamesTable, page_ids: Collection[str]
) -> dict[str, Any]:
    """Returns what one month adds to the careers of `page_ids`, in a form that JSON can keep."""
    has_page = map_distinct(games.id, page_ids.__contains__, bool)
    return {
        "lists": {
            rating_type: _summarise_list(
                period,
                rating_list.rows(rating_list.type == rating_type),
                games.rows(games.type == rating_type),
                page_ids,
            )
            for rating_type in RATING_TYPES
        },
        "played": list(dict.fromkeys(games.id[has_page])),
        "games": summarise_games(games.rows(has_page)),
    }


def _summarise_list(
    period: Month, rating_list: ListTable, games: GamesTable, page_ids: Collection[str]
) -> dict[str, Any]:
    """Returns one type's list, with what the month's games say of the ratings before it."""
    # These ratings stood on the list before. Any other is older, printed, decided or borrowed.
    is_from_list_before = (games.source == RatingSource.PREVIOUS.code) | (
        (games.source == RatingSource.LIST.code) & (games.list == str(period.previous))
    )
    listed = games.rows(is_from_list_before & map_distinct(games.id, page_ids.__contains__, bool))
    is_borrowed = map_distinct(games.source, _BORROWED_SOURCES.__contains__, bool)
    return {
        # All the months' lists are held at once, and as text they take a sixth of the memory.
        "ids": json.dumps(rating_list.id.tolist()),
        "ratings": _pack_points(rating_list.rating),
        "peaks": _pack_points(rating_list.peak),
        "before": dict(zip(listed.id, fill_blanks(listed.rating, 0).tolist(), strict=True)),
        "borrowers": list(dict.fromkeys(games.id[is_borrowed])),
    }


def _pack_points(points: Array) -> str:
    return base64.b64encode(fill_blanks(points, 0).astype(_PACKED_POINTS).tobytes()).decode()


def _unpack_points(text: str) -> Array:
    return np.frombuffer(base64.b64decode(text), _PACKED_POINTS)


class CareerFigures:
    """The players' ratings, peaks and games over all the months, on the site and in the app.

    Each month's summary is from `summarise_careers`. `names_by_id` has the players under the IDs
    that they have today, and `former_ids` leads to those.
    """

    def __init__(
        self,
        summaries: Mapping[Month, Any],
        names_by_id: Mapping[str, str],
        former_ids: Mapping[str, str],
    ) -> None:
        self._summaries = dict(sorted(summaries.items()))
        self._former_ids = {old: new for old, new in former_ids.items() if old not in names_by_id}
        self._player_count = len(names_by_id)
        # Every ID that a player has had leads to their position.
        self._player_by_id = {player_id: player for player, player_id in enumerate(names_by_id)}
        self._player_by_id |= {
            old: self._player_by_id[new]
            for old, new in self._former_ids.items()
            if new in names_by_id
        }
        self._months = np.arange(int(min(summaries).previous), int(max(summaries)) + 1)
        self._lists_by_type = {name: self._read_lists(name) for name in RATING_TYPES}
        self._months_played = self._find_months_played()

        game_summaries = {month: summary["games"] for month, summary in self._summaries.items()}
        self.games = CareerGames(game_summaries, names_by_id, self._former_ids)

    def of_players(self, players: range) -> list[dict[str, Any]]:
        """Returns the figures of the players at these positions in `names_by_id`."""
        records = self.games.records(players)
        figures: list[dict[str, Any]] = [
            {
                "ratings": {},
                "peaks": {},
                "played": self._months_played.get(player, []),
                "records": records.get(player, {}),
            }
            for player in players
        ]
        for rating_type in RATING_TYPES:
            self._add_ratings(figures, rating_type, slice(players.start, players.stop))
        return figures

    def _find_rows(self, ids: Collection[str]) -> Array:
        """Returns each player's row in a list, or NO_ROW.

        A list from before a merge may have one player twice. The row of the ID that stayed is then
        theirs, or else the first.
        """
        players = np.fromiter(map(self._player_by_id.get, ids, repeat(NO_ROW)), int, len(ids))
        rows = np.flatnonzero(players != NO_ROW)
        if self._former_ids:
            is_former = np.fromiter(map(self._former_ids.__contains__, ids), bool, len(ids))
            rows = rows[np.argsort(is_former[rows], kind="stable")]
        row_by_player = np.full(self._player_count, NO_ROW)
        # The last assignment wins.
        row_by_player[players[rows[::-1]]] = rows[::-1]
        return row_by_player

    def _read_lists(self, rating_type: str) -> tuple[Array, Array]:
        """Returns each player's rating in each month, or 0, and the peak on their last list.

        That peak is kept for K, and includes a borrowed rating. So a borrower's is given as 0.
        """
        ratings = np.zeros((self._player_count, len(self._months)), np.int32)
        peaks = np.zeros(self._player_count, np.int32)
        borrower_ids: set[str] = set()
        before = self._summaries[min(self._summaries)]["lists"][rating_type]["before"]
        ratings[:, 0] = _values_at(np.array(list(before.values())), self._find_rows(before))
        for month, summary in self._summaries.items():
            rating_list = summary["lists"][rating_type]
            rows = self._find_rows(json.loads(rating_list["ids"]))
            listed_ratings = _unpack_points(rating_list["ratings"])
            listed_peaks = _unpack_points(rating_list["peaks"])
            ratings[:, int(month) - self._months[0]] = _values_at(listed_ratings, rows)
            np.copyto(peaks, _values_at(listed_peaks, rows), where=rows != NO_ROW)
            borrower_ids.update(rating_list["borrowers"])
        return ratings, np.where(self._find_rows(borrower_ids) == NO_ROW, peaks, 0)

    def _add_ratings(self, figures: list[dict[str, Any]], rating_type: str, rows: slice) -> None:
        """Adds the months in which a rating changes, with 0 for a list that lacks the player.

        A peak is the highest rating on these lists and the first list that had it, followed by the
        highest rating known if that is higher still.
        """
        months = self._months
        ratings, known_peaks = (values[rows] for values in self._lists_by_type[rating_type])
        players, columns = np.nonzero(np.diff(ratings, prepend=0))
        changes = zip(months[columns].tolist(), ratings[players, columns].tolist(), strict=True)
        for player, change in zip(players.tolist(), changes, strict=True):
            figures[player]["ratings"].setdefault(rating_type, []).append(change)

        # The list before the first is not one of the site's.
        peaks = ratings[:, 1:].max(axis=1)
        peak_months = months[1:][ratings[:, 1:].argmax(axis=1)]
        earlier_peaks = np.where(known_peaks > peaks, known_peaks, 0)
        peak_rows = np.column_stack([peaks, peak_months, earlier_peaks]).tolist()
        for player in np.flatnonzero(peaks).tolist():
            figures[player]["peaks"][rating_type] = peak_rows[player]

    def _find_months_played(self) -> dict[int, list[Any]]:
        """Returns the months with games, latest first. One under other IDs is followed by them."""
        months_by_player = defaultdict(list)
        for month, summary in reversed(self._summaries.items()):
            ids_by_player = defaultdict(list)
            for player_id in filter(self._player_by_id.__contains__, summary["played"]):
                ids_by_player[self._player_by_id[player_id]].append(player_id)
            for player, ids in ids_by_player.items():
                has_former_id = not self._former_ids.keys().isdisjoint(ids)
                months_by_player[player].append([int(month), *(ids if has_former_id else ())])
        return months_by_player


def _values_at(values: Array, rows: Array) -> Array:
    """Returns the values in these rows. NO_ROW points at the end, and so gives 0."""
    found_values: Array = np.append(values, 0).astype(np.int32)[rows]
    return found_values


class Careers:
    """What all the site's months say of each player, under the ID that they have today."""

    def __init__(
        self, latest_month: UncensoredMonth, summaries: dict[Month, Any], say: Language
    ) -> None:
        self._month = latest_month
        self._say = say
        self._summaries = {month: summary["careers"] for month, summary in summaries.items()}
        latest_list = latest_month.rating_list
        self._age_group_by_id = dict(zip(latest_list.id, latest_list.age_group, strict=True))
        tables = latest_month.tables
        self._rating_summaries_by_id = rating_summaries(
            latest_list, tables.pending, tables.rule_summaries, say
        )
        for rating_type, rating_list in split_by_type(latest_list).items():
            for player_id, places in places_by_id(rating_list).items():
                self._rating_summaries_by_id[player_id][rating_type]["places"] = places

    def select_players(self) -> Players:
        """Returns the players of whom there is anything to show, in alphabetical order."""
        return self._players

    @cached_property
    def _players(self) -> Players:
        ids = set(self._rating_summaries_by_id)
        for summary in self._summaries.values():
            ids.update(summary["played"])
            for rating_list in summary["lists"].values():
                ids.update(json.loads(rating_list["ids"]))
        ids.update([new_id for old_id, new_id in self._month.former_ids.items() if old_id in ids])
        players = self._month.players
        players = players.rows(np.array([player_id in ids for player_id in players.id], bool))
        name_ranks = alphabetical_ranks(players.name, np.arange(len(players)), self._say.alphabet)
        return players.rows(np.argsort(name_ranks))

    def write_shards(self, site_folder: Path) -> tuple[list[Path], int]:
        """Writes the players' records, and returns the files and the number of shards.

        `players/N` has what a page shows at once, and `opponents/N` the same players' games, which
        are loaded when a reader looks for an opponent.
        """
        game_count = self._count_games()
        wanted_count = max(len(self._players) / _PLAYERS_PER_SHARD, game_count / _GAMES_PER_SHARD)
        shard_count = min(math.ceil(wanted_count) or 1, _MAX_SHARDS)
        shards = np.array([shard_number(key, shard_count) for key in self._players.id], int)
        # The players are put in the order of their shards, which are then made one at a time.
        players = self._players.rows(argsort_by_keys(shards))
        starts = np.searchsorted(np.sort(shards), np.arange(shard_count + 1)).tolist()
        names_by_id = dict(zip(players.id, players.name, strict=True))
        figures = CareerFigures(self._summaries, names_by_id, self._month.former_ids)
        # A former ID's record only points to the present ID.
        pointers: list[dict[str, Any]] = [{} for _ in range(shard_count)]
        for old_id, new_id in self._month.former_ids.items():
            if old_id not in names_by_id:
                pointers[shard_number(old_id, shard_count)][old_id] = {"now": new_id}

        record_paths = []
        opponent_paths = []
        for number, (start, stop) in enumerate(pairwise(starts)):
            careers = figures.of_players(range(start, stop))
            records = self._make_records(players.rows(slice(start, stop)), careers)
            shard = {record["id"]: record for record in records} | pointers[number]
            record_paths.append(write_data_script(site_folder, f"players/{number}", shard))
            games = figures.games.against_named_opponents(range(start, stop))
            opponent_paths.append(write_data_script(site_folder, f"opponents/{number}", games))
        return record_paths + opponent_paths, shard_count

    def _count_games(self) -> int:
        """Counts the games of all who have a record, once for each of them."""
        ids = set(self._players.id)
        former_ids = {old: new for old, new in self._month.former_ids.items() if old not in ids}
        return sum(
            count_sides(summary["games"], ids, former_ids) for summary in self._summaries.values()
        )

    def _make_records(
        self, players: Players, careers: list[dict[str, Any]]
    ) -> Iterable[dict[str, Any]]:
        rows = zip(
            players.id,
            players.name,
            players.title,
            players.federation,
            players.birth_year.tolist(),
            players.club,
            players.region,
            careers,
            strict=True,
        )
        for player_id, name, title, federation, birth_year, club, region, career in rows:
            shown_id = "" if is_stand_in(player_id) else player_id
            year_or_age_group = birth_year or self._age_group_by_id.get(player_id)
            id_fact = shown_id and f"ID {shown_id}"
            yield player_record(
                player_id,
                name=name or shown_id or self._say("site.no_name"),
                facts=(title, id_fact, federation, year_or_age_group, club, region),
                summaries_by_type=self._rating_summaries_by_id[player_id],
                career=career,
            )
