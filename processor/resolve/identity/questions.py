"""Puts what identification left open to the officer, with candidates; and tells of newcomers."""

from collections import Counter, defaultdict

import numpy as np

from processor.model.arrays import Array, groups
from processor.model.codes import TYPES
from processor.model.decisions import WHO_IS_IT, Person, Question
from processor.model.places import Where
from processor.model.problems import Problems
from processor.model.resolved import Event, Games
from processor.resolve.context import MonthContext
from processor.resolve.games import who_played
from processor.resolve.identity.identifier import Identified, seats_shared
from processor.resolve.identity.roster import Doubt
from processor.resolve.lists import Known
from processor.resources import setting
from processor.text.language import labelled
from processor.text.names import name_key

_OF_ONE_ROW = ("id-twice", "name-twice")
_OF_ONE_EVENT = (*_OF_ONE_ROW, "namesakes", "newcomer-namesakes", "id-other-name")


def ask_who_is_who(
    identified: Identified, events: list[Event], games: Games, known: Known, context: MonthContext
) -> None:
    played = who_played(games, len(identified.field.entries))
    answered = {name_key(decision.name) for decision in context.decisions.having(*WHO_IS_IT)}
    doubts = identified.doubts + seats_shared(identified, played)
    _Questions(identified, events, known, context.problems).ask(doubts, played, bool(known.lists), answered)


class _Questions:
    def __init__(self, identified: Identified, events: list[Event], known: Known, problems: Problems) -> None:
        self.events, self.entries = events, identified.field.entries
        self.identified, self.players = identified, identified.field.players
        self.listed, self.problems = len(known.players), problems
        self.latest = [known.lists[kind][max(known.lists[kind])].rating for kind in TYPES if kind in known.lists]

    def _where(self, entries: list[int]) -> Where:
        first = entries[0]
        origin = self.events[int(self.entries.event[first])].origin
        cell = origin.cell(int(self.entries.row[first]), int(self.entries.column[first]))
        return cell.within(*set(self.entries.event[entries].tolist()))

    def _who(self, entry: int) -> str:
        return str(self.entries.name[entry] or self.entries.id[entry])

    def _describe(self, player: int) -> Person:
        rating = next((ratings[player] for ratings in self.latest if player < len(ratings) and ratings[player] > 0), 0)
        own = self.players
        return Person(
            own.name[player], own.id[player], own.federation[player], int(own.birth_year[player]), int(rating)
        )

    def ask(self, doubts: list[Doubt], played: Array, has_lists: bool, answered: set[str]) -> None:
        """`answered` are the names, as keys, that some decision is already about."""
        asked: dict[tuple[object, ...], list[Doubt]] = defaultdict(list)
        for doubt in doubts:
            event, seat, own_id = (own[doubt.entry] for own in (self.entries.event, self.entries.seat, self.entries.id))
            scope = (event if doubt.code in _OF_ONE_EVENT else 0, seat if doubt.code in _OF_ONE_ROW else 0)
            if self._who(doubt.entry) and not self.events[event].left_out:  # a nameless row is an error already
                asked[doubt.code, name_key(self._who(doubt.entry)), own_id, *scope].append(doubt)
        newcomers = self._newcomers()
        names = [self.entries.name[same[0].entry] for same in asked.values()] + [
            self.players.name[p] for p in newcomers
        ]
        closest = self.identified.index.closest(map(name_key, names))
        times = Counter(key[1] for key in asked)
        for (code, key, *_), same in asked.items():
            playing = [doubt for doubt in same if played[doubt.entry]]
            near = [player for _, player in closest.get(name_key(self.entries.name[same[0].entry]), [])]
            if playing:
                # An answer that names no event lasts, so the event is filled in only where one name needs several.
                self._error(playing, near, code in _OF_ONE_ROW or times[key] > 1 or key in answered)
            else:
                unplayed = "id-twice-unplayed" if code == "id-twice" else "not-identified"
                self.problems.warn(
                    unplayed, self._where([same[0].entry]), name=self._who(same[0].entry), **same[0].details
                )
        for player, entry in newcomers.items():
            scored = closest.get(name_key(self.players.name[player]), [])
            close = [self._describe(other) for score, other in scored if score >= setting("matching", "close_name")]
            if close and not self.identified.decided[entry]:
                name = self.players.name[player]
                ask = Question(WHO_IS_IT, name=name, candidates=tuple(close))
                self.problems.warn(
                    "close-name", self._where([entry]), ask, name=name, id=self.players.id[player], candidates=close
                )
        if newcomers and has_lists:
            self.problems.warn(
                "newcomers", count=len(newcomers), names=sorted(map(self._describe, newcomers), key=labelled)
            )

    def _newcomers(self) -> dict[int, int]:
        """Each new player, and their first entry."""
        player = self.identified.field.of_entry
        rows = np.flatnonzero((player >= self.listed) & ~self.identified.field.guest[player])
        first = rows[groups(player[rows])[1]]
        return dict(zip(player[first].tolist(), first.tolist(), strict=True))

    def _error(self, same: list[Doubt], near: list[int], of_one_event: bool) -> None:
        doubt = same[0]
        entry, event = doubt.entry, self.events[self.entries.event[doubt.entry]]
        exact = doubt.code in ("namesakes", "name-contradicted", "name-twice")
        candidates = [self._describe(p) for p in dict.fromkeys([*doubt.candidates, *([] if exact else near)])]
        ask = Question(
            WHO_IS_IT,
            name=self.entries.name[entry],
            id="" if self.entries.name[entry] else self.entries.id[entry],
            event=event.name if of_one_event else "",
            number=int(self.entries.seat[entry]) if doubt.code in _OF_ONE_ROW else 0,
            candidates=tuple(candidates),
        )
        where = self._where([doubt.entry for doubt in same])
        self.problems.error(doubt.code, where, ask, name=self._who(entry), candidates=candidates, **doubt.details)
