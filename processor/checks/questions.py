"""Puts what identification left open to the officer, with candidates; and tells of newcomers."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from processor.arrays import Array, col, columns_of, groups
from processor.checks.identity import Identified
from processor.checks.roster import Doubt
from processor.engine.lists import Lists
from processor.language import text
from processor.loaders.grid import address
from processor.names import labelled, name_key
from processor.problems import Problems, Where
from processor.records import Event, Games
from processor.resources import setting
from processor.rules import TYPES

_OF_ONE_ROW = ("id-twice", "name-twice")
_OF_ONE_EVENT = (*_OF_ONE_ROW, "namesakes", "newcomer-namesakes", "id-other-name")


def cell_at(event: Event, row: int, column: int) -> Where:
    if event.layout == "trf":
        return Where(event.where.file, text("common.line_column", number=row + 1, column=column + 1))
    return Where(event.where.file, address(event.sheet, row, column))


class Questions:
    def __init__(self, games: Games, identified: Identified, lists: Lists, listed: int, problems: Problems) -> None:
        self.events, self.entries = games.events, columns_of(games.entries)
        self.identified, self.players = identified, columns_of(identified.players)
        self.listed, self.problems = listed, problems
        self.latest = [col(lists[kind][max(lists[kind])], "rating") for kind in TYPES if kind in lists]

    def _where(self, entries: list[int]) -> Where:
        event, row, column = (int(self.entries[name][entries[0]]) for name in ("event", "row", "column"))
        return replace(
            cell_at(self.events[event], row, column), events=tuple(set(self.entries["event"][entries].tolist()))
        )

    def _who(self, entry: int) -> str:
        return str(self.entries["name"][entry] or self.entries["id"][entry])

    def _describe(self, player: int) -> str:
        rating = next((ratings[player] for ratings in self.latest if player < len(ratings) and ratings[player] > 0), 0)
        name, player_id, *details = (self.players[fact][player] for fact in ("name", "id", "federation", "birth_year"))
        return labelled(name, player_id, *details, rating)

    def ask(self, doubts: list[Doubt], played: Array, has_lists: bool, answered: set[str]) -> None:
        """`answered` are the names, as keys, that some decision is already about."""
        asked: dict[tuple[object, ...], list[Doubt]] = defaultdict(list)
        for doubt in doubts:
            event, seat, own_id = (self.entries[name][doubt.entry] for name in ("event", "seat", "id"))
            scope = (event * (doubt.code in _OF_ONE_EVENT), seat * (doubt.code in _OF_ONE_ROW))
            if self._who(doubt.entry) and not self.events[event].left_out:  # a nameless row is an error already
                asked[doubt.code, name_key(self._who(doubt.entry)), own_id, *scope].append(doubt)
        newcomers = self._newcomers()
        names = [self.entries["name"][same[0].entry] for same in asked.values()] + [
            self.players["name"][p] for p in newcomers
        ]
        closest = self.identified.index.closest(map(name_key, names))
        times = Counter(key[1] for key in asked)
        for (code, key, *_), same in asked.items():
            playing = [doubt for doubt in same if played[doubt.entry]]
            near = [player for _, player in closest.get(name_key(self.entries["name"][same[0].entry]), [])]
            if playing:
                # An answer that names no event lasts, so the event is filled in only where one name needs several.
                self._error(playing, near, code in _OF_ONE_ROW or times[key] > 1 or key in answered)
            else:
                unplayed = "id-twice-unplayed" if code == "id-twice" else "not-identified"
                self.problems.warn(
                    unplayed, self._where([same[0].entry]), name=self._who(same[0].entry), **same[0].details
                )
        for player, entry in newcomers.items():
            scored = closest.get(name_key(self.players["name"][player]), [])
            close = [self._describe(other) for score, other in scored if score >= setting("matching", "close_name")]
            if close and not self.identified.decided[entry]:
                name = self.players["name"][player]
                ask = {"name": name, "candidates": close}
                self.problems.warn(
                    "close-name", self._where([entry]), ask, name=name, id=self.players["id"][player], candidates=close
                )
        if newcomers and has_lists:
            self.problems.warn("newcomers", count=len(newcomers), names=sorted(map(self._describe, newcomers)))

    def _newcomers(self) -> dict[int, int]:
        """Each new player, and their first entry."""
        player = self.identified.player
        rows = np.flatnonzero((player >= self.listed) & ~self.identified.guest[player])
        first = rows[groups(player[rows])[1]]
        return dict(zip(player[first].tolist(), first.tolist(), strict=True))

    def _error(self, same: list[Doubt], near: list[int], of_one_event: bool) -> None:
        doubt = same[0]
        entry, event = doubt.entry, self.events[self.entries["event"][doubt.entry]]
        exact = doubt.code in ("namesakes", "name-contradicted", "name-twice")
        candidates = [self._describe(p) for p in dict.fromkeys([*doubt.candidates, *([] if exact else near)])]
        ask = {
            "name": self.entries["name"][entry],
            "id": "" if self.entries["name"][entry] else self.entries["id"][entry],
            "event": event.name if of_one_event else "",
            "number": int(self.entries["seat"][entry]) if doubt.code in _OF_ONE_ROW else None,
            "candidates": candidates,
        }
        where = self._where([doubt.entry for doubt in same])
        self.problems.error(doubt.code, where, ask, name=self._who(entry), candidates=candidates, **doubt.details)
