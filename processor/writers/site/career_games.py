"""Puts together the games of all the months: each player's record, best wins and opponents.

Only games that were played count, and each of them once. A hidden opponent has no ID, so their
games are in a player's totals and nowhere else.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from processor.model.arrays import (
    NO_ROW,
    Array,
    argsort_by_keys,
    factorize,
    find_positions,
    group_rows,
    map_distinct,
    object_array,
)
from processor.model.codes import (
    BLACK,
    DRAW,
    LOSS,
    OVER_THE_BOARD_STATUSES,
    RATING_TYPES,
    WHITE,
    WIN,
)
from processor.model.months import Month
from processor.model.report.fields import fill_blanks
from processor.model.report.tables import GamesTable
from processor.model.table import CODE, MONTH, POINTS, RESULT, ROW, TEXT, Column, Table

# The script has these in the same order. The blank is a colour that no file gave.
_COLOURS = (WHITE, BLACK, "")
_SCORES = (WIN, DRAW, LOSS)
_BEST_WIN_COUNT = 5


class _Sides(Table):
    """Each row is one player's half of a game that was played."""

    month: Column = Column(MONTH, "the list that rated it")
    type: Column = Column(CODE, "a position in RATING_TYPES")
    event: Column = Column(ROW, "a position among the events")
    round: Column = Column(TEXT)
    player: Column = Column(ROW, "a position among the people")
    opponent: Column = Column(ROW, "the same, or NO_ROW for a hidden opponent")
    opponent_rating: Column = Column(POINTS)
    colour: Column = Column(CODE, "a position in _COLOURS")
    score: Column = Column(RESULT)


def summarise_games(games: GamesTable) -> dict[str, Any]:
    """Returns one month's played games in a form that can be kept as JSON."""
    played_codes = {status.code for status in OVER_THE_BOARD_STATUSES}
    games = games.rows(map_distinct(games.status, played_codes.__contains__, bool))
    ids = np.concatenate([games.id, games.opponent_id])
    names = np.concatenate([games.name, games.opponent_name])
    people, first_mentions = group_rows(ids)
    events, first_games = group_rows(games.file, games.type, games.event)
    event_columns = (games.file, games.type, games.event)
    return {
        "ids": ids[first_mentions].tolist(),
        "names": names[first_mentions].tolist(),
        "events": list(zip(*(column[first_games] for column in event_columns), strict=True)),
        "event": events.tolist(),
        "round": games.round.tolist(),
        "player": people[: len(games)].tolist(),
        "opponent": people[len(games) :].tolist(),
        "opponentRating": fill_blanks(games.opponent_rating, 0).tolist(),
        "colour": map_distinct(games.colour, _COLOURS.index, int).tolist(),
        "score": fill_blanks(games.score * WIN, 0).tolist(),
    }


def count_sides(summary: Any, page_ids: Collection[str], former_ids: Mapping[str, str]) -> int:
    """Counts the sides in a month's summary that belong to those who have a page."""
    has_page = [former_ids.get(person_id, person_id) in page_ids for person_id in summary["ids"]]
    return sum(map(has_page.__getitem__, summary["player"]))


class CareerGames:
    """The games of all the months. A player is given by their position in `names_by_id`.

    `names_by_id` has those who have a page, and `former_ids` leads to their present IDs.
    """

    def __init__(
        self,
        summaries: Mapping[Month, Any],
        names_by_id: Mapping[str, str],
        former_ids: Mapping[str, str],
    ) -> None:
        self._page_count = len(names_by_id)
        self._former_ids = former_ids
        # Those without a page come after those with one, under the name that they had last.
        all_names_by_id = dict(names_by_id)
        for summary in reversed(list(summaries.values())):
            for person_id, name in zip(self._present_ids(summary), summary["names"], strict=True):
                all_names_by_id.setdefault(person_id, name)
        all_names_by_id.pop("", None)
        self._ids = pd.Index(list(all_names_by_id), dtype=object)
        self._names = object_array(all_names_by_id.values())
        # Only an ID that leads to a page goes out.
        self._page_ids = np.full(len(self._ids), "", object)
        self._page_ids[: self._page_count] = list(names_by_id)

        self._events: list[tuple[Any, ...]] = []  # Each has its month, key, type and name.
        sides = _Sides.concat([self._read_month(*item) for item in summaries.items()])
        sides = sides.rows(sides.player < self._page_count)
        self._sides = sides.rows(argsort_by_keys(sides.player))

    def _present_ids(self, summary: Any) -> list[str]:
        return [self._former_ids.get(person_id, person_id) for person_id in summary["ids"]]

    def _read_month(self, month: Month, summary: Any) -> _Sides:
        people = find_positions(self._ids, object_array(self._present_ids(summary)))
        event_types = [RATING_TYPES.index(rating_type) for _, rating_type, _ in summary["events"]]
        events = np.array(summary["event"], int)
        first_event = len(self._events)
        self._events += [(int(month), *event) for event in summary["events"]]
        return _Sides(
            month=int(month),
            type=np.array(event_types, int)[events],
            event=first_event + events,
            round=summary["round"],
            player=people[np.array(summary["player"], int)],
            opponent=people[np.array(summary["opponent"], int)],
            opponent_rating=summary["opponentRating"],
            colour=summary["colour"],
            score=summary["score"],
        )

    def _sides_of(self, players: range) -> _Sides:
        start, stop = np.searchsorted(self._sides.player, [players.start, players.stop])
        return self._sides.rows(slice(start, stop))

    def records(self, players: range) -> dict[int, dict[str, Any]]:
        """Returns each player's record in each rating type in which they have played.

        `tally` has the wins, draws and losses for each colour. `wins` are the best ones. `unnamed`
        counts the games against hidden opponents.
        """
        sides = self._sides_of(players)
        groups, first_rows = group_rows(sides.player, sides.type)
        tallies = np.zeros((len(first_rows), len(_COLOURS), len(_SCORES)), int)
        np.add.at(tallies, (groups, sides.colour, sides.score), 1)
        unnamed_counts = np.bincount(groups[sides.opponent == NO_ROW], minlength=len(first_rows))
        wins_by_group = self._find_best_wins(sides, groups)
        columns = (
            sides.player[first_rows].tolist(),
            sides.type[first_rows].tolist(),
            tallies[:, :, _SCORES].tolist(),
            unnamed_counts.tolist(),
        )
        records: dict[int, dict[str, Any]] = defaultdict(dict)
        for group, (player, type_code, tally, unnamed) in enumerate(zip(*columns, strict=True)):
            record = {"tally": tally, "wins": wins_by_group[group]}
            if unnamed:
                record["unnamed"] = unnamed
            records[player][RATING_TYPES[type_code]] = record
        return records

    def _find_best_wins(self, sides: _Sides, groups: Array) -> dict[int, list[Any]]:
        """Returns each group's wins over its highest-rated opponents, with each opponent once."""
        is_named = sides.opponent != NO_ROW
        rows = np.flatnonzero((sides.score == WIN) & (sides.opponent_rating > 0) & is_named)
        rows = rows[argsort_by_keys(groups[rows], -sides.opponent_rating[rows], -sides.month[rows])]
        _, first_wins = group_rows(groups[rows], sides.opponent[rows])
        rows = rows[first_wins]
        places = np.arange(len(rows)) - np.searchsorted(groups[rows], groups[rows])
        rows = rows[places < _BEST_WIN_COUNT]

        wins = zip(
            self._names[sides.opponent[rows]],
            self._page_ids[sides.opponent[rows]],
            sides.opponent_rating[rows].tolist(),
            sides.month[rows].tolist(),
            strict=True,
        )
        wins_by_group = defaultdict(list)
        for group, win in zip(groups[rows].tolist(), wins, strict=True):
            wins_by_group[group].append(win)
        return wins_by_group

    def against_named_opponents(self, players: range) -> dict[str, Any]:
        """Returns the games as columns, in which `rows` has the start and end of each player's."""
        sides = self._sides_of(players)
        sides = sides.rows(sides.opponent != NO_ROW)
        opponent_numbers, opponents = factorize(sides.opponent)
        event_numbers, events = factorize(sides.event)
        owners, starts, counts = np.unique(sides.player, return_index=True, return_counts=True)
        ranges = zip(starts.tolist(), (starts + counts).tolist(), strict=True)
        return {
            "rows": dict(zip(self._page_ids[owners], ranges, strict=True)),
            "names": self._names[opponents].tolist(),
            "ids": self._page_ids[opponents].tolist(),
            "events": [self._events[event] for event in events],
            "opponent": opponent_numbers.tolist(),
            "event": event_numbers.tolist(),
            "round": sides.round.tolist(),
            "opponentRating": sides.opponent_rating.tolist(),
            "colour": sides.colour.tolist(),
            "score": sides.score.tolist(),
        }
