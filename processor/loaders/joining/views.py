"""Several views of one event, such as its crosstable, its pairings and its PGN, become one.

Two views that contradict each other stay apart, and `resolve/repeats` asks which is right.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from processor.loaders.joining.draft import Draft, same_reference, starts_differ
from processor.loaders.joining.people import Entrant, counterparts, entrants, fill_in
from processor.loaders.joining.rounds import is_by_round
from processor.model.arrays import NOBODY
from processor.model.codes import PLAYED, Status
from processor.model.inputs import Entries, Medium, Pairings, WrittenEvent, WrittenGames
from processor.model.problems import Problems
from processor.text.names import squeezed

_SIDES = (
    (Pairings.white, Pairings.black),
    (Pairings.white_score, Pairings.black_score),
    (Pairings.white_row, Pairings.black_row),
    (Pairings.white_column, Pairings.black_column),
)


def join_views(games: WrittenGames, problems: Problems) -> WrittenGames:
    if all(event.origin.medium is Medium.EXPORT for event in games.events):
        return games
    draft = Draft(games)
    faulty = {number for error in problems.errors for number in error.where.events}
    sizes = np.bincount(games.pairings.event[games.pairings.status == PLAYED], minlength=len(games.events))

    def trust(number: int) -> tuple[object, ...]:
        origin = games.events[number].origin
        return number in faulty, not origin.mirrored, origin.medium.value, -sizes[number], origin.where.file

    kept: list[int] = []
    for number in sorted(draft.live, key=trust):
        for first in [own for own in kept if _may_be_one(draft.events[own], draft.events[number])]:
            if number in faulty and _covers(draft, first, number):
                view = draft.events[number]
                problems.note("view-passed-over", view.where, file=draft.events[first].where.file)
                draft.drop(number)
                break
            if number not in faulty and _TwoViews(draft, first, number).merge(problems):
                break
        else:
            kept += [] if number in faulty else [number]
    return draft.finished(problems)


def _may_be_one(one: WrittenEvent, other: WrittenEvent) -> bool:
    """Two exports are left to `resolve/repeats`, where a decision can name either."""
    if one.origin.compiled or other.origin.compiled or one.origin.medium is other.origin.medium is Medium.EXPORT:
        return False
    if (same := same_reference(one, other)) is not None:
        return same
    if starts_differ(one, other) or (one.type and other.type and one.type != other.type):
        return False
    return one.named and other.named and squeezed(one.name) == squeezed(other.name)


def _covers(draft: Draft, first: int, faulty: int) -> bool:
    """A page of pairings that we cannot read is not needed beside a crosstable that has all its rounds."""
    view, table = draft.events[faulty], draft.pairings
    if not (draft.events[first].origin.mirrored and is_by_round(view) and view.origin.medium is Medium.PAGE):
        return False
    ours = draft.games_of(first)
    finished = set(table[Pairings.round][ours]) - {
        table[Pairings.round][game] for game in ours if table[Pairings.status][game] == Status.UNFINISHED
    }
    people = (entrants(draft.entries, draft.entries_of(own)) for own in (first, faulty))
    has_rounds = finished == {""} or set(table[Pairings.round][draft.games_of(faulty)]) <= finished
    return has_rounds and 2 * len(counterparts(*people)) > len(
        set(draft.entries[Entries.name][draft.entries_of(faulty)])
    )


@dataclass(frozen=True)
class _Seen:
    """A game as one view has it, between the people of the first view where they are known."""

    row: int
    white: Entrant
    black: Entrant | None
    round: str
    status: int
    scores: dict[Entrant | None, int]

    @property
    def pair(self) -> frozenset[Entrant | None]:
        return frozenset((self.white, self.black))

    def agrees(self, other: "_Seen") -> bool:
        statuses = {self.status, other.status}
        if Status.UNFINISHED in statuses:
            return True
        return self.scores == other.scores and (len(statuses) == 1 or PLAYED in statuses)


class _TwoViews:
    def __init__(self, draft: Draft, first: int, second: int) -> None:
        self.draft, self.first, self.second, self.table = draft, first, second, draft.pairings
        ours, self.theirs = (entrants(draft.entries, draft.entries_of(own)) for own in (first, second))
        self.ours, self.same = ours, counterparts(ours, self.theirs)
        self.person = {entry: self.same.get(own, own) for own in (*ours, *self.theirs) for entry in own.entries}

    def _games(self, event: int) -> list[_Seen]:
        table, found = self.table, []
        for row in [row for row in self.draft.games_of(event) if table[Pairings.white][row] != NOBODY]:
            white, black = self.person[table[Pairings.white][row]], self.person.get(table[Pairings.black][row])
            scores = {white: table[Pairings.white_score][row], black: table[Pairings.black_score][row]}
            found.append(_Seen(row, white, black, table[Pairings.round][row], table[Pairings.status][row], scores))
        return found

    def merge(self, problems: Problems) -> bool:
        """False, with nothing changed, unless the games bear it out."""
        ours, theirs = self._games(self.first), self._games(self.second)
        twins = _twins([own for own in ours if own.black], [own for own in theirs if own.black])
        busy = {(own.round, player) for own in ours for player in own.pair if player}
        has_rounds = all(own.round for own in ours if own.black)

        def is_free(game: _Seen) -> bool:
            return has_rounds and bool(game.round) and not any((game.round, player) in busy for player in game.pair)

        new = [own for own in theirs if own.row not in twins and (own.black or is_free(own))]
        events = self.draft.events
        is_shown = twins or same_reference(events[self.first], events[self.second])
        if not (is_shown and all(map(is_free, new)) and all(own.agrees(other) for own, other in twins.values())):
            return False
        unplayed = [own for own, other in twins.values() if self._complete(own, other)]
        if unplayed:
            names = [" - ".join(player.name for player in (own.white, own.black) if player) for own in unplayed]
            problems.warn("played-in-one-view", events[self.second].where.within(self.first), names=names)
        self._take_over(theirs, new)
        return True

    def _complete(self, game: _Seen, other: _Seen) -> bool:
        """Adds what only the other says. True if just one of them says that it was played, since then it was not."""
        table, row = self.table, game.row
        if table[Pairings.coloured][other.row] and not table[Pairings.coloured][row]:
            table[Pairings.coloured][row] = True
            for white, black in _SIDES if other.white is not game.white else ():
                table[white][row], table[black][row] = table[black][row], table[white][row]
        for column in (Pairings.round, Pairings.written_date):
            if table[column][row] == column.unit.blank:
                table[column][row] = table[column][other.row]
        if other.status != Status.UNFINISHED and game.status in (Status.UNFINISHED, PLAYED):
            table[Pairings.status][row] = other.status
            for player, score in zip(_SIDES[0], _SIDES[1], strict=True):
                table[score][row] = other.scores[self.person[table[player][row]]]
        return game.status != other.status and Status.UNFINISHED not in (game.status, other.status)

    def _take_over(self, theirs: list[_Seen], new: list[_Seen]) -> None:
        draft, entries, table = self.draft, self.draft.entries, self.table
        table[Pairings.event][sorted({own.row for own in theirs} - {own.row for own in new})] = NOBODY
        for game in new:
            for column, player in zip(_SIDES[0], (game.white, game.black), strict=True):
                table[column][game.row] = player.entries[0] if player else NOBODY
        playing, seats = {player for game in new for player in game.pair}, {own.seat for own in self.ours}
        for own in self.theirs:
            if own in self.same:
                fill_in(entries, self.same[own], entries, own)
            if own not in playing:
                entries[Entries.event][own.entries] = NOBODY
            elif own.seat in seats:
                entries[Entries.seat][own.entries] = 0
        draft.join(self.second, self.first)


def _twins(ours: list[_Seen], theirs: list[_Seen]) -> dict[int, tuple[_Seen, _Seen]]:
    """By the row of each of theirs, ours of the same players and round. With no rounds, equal results go first."""
    of_pair = defaultdict(list)
    for game in ours:
        of_pair[game.pair].append(game)
    twins = {}
    for exactly in (True, False):
        for other in [own for own in theirs if own.row not in twins]:
            fitting = [
                own for own in of_pair[other.pair] if own.round == other.round or not (own.round and other.round)
            ]
            if exactly:
                fitting = [own for own in fitting if (own.status, own.scores) == (other.status, other.scores)]
            if fitting:
                of_pair[other.pair].remove(fitting[0])
                twins[other.row] = fitting[0], other
    return twins
