"""Two views of what may be one event, held against each other game by game."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import date

from processor.loaders.joining.draft import EventsDraft, same_reference
from processor.loaders.joining.people import Entrant, counterparts, entrants, fill_in, may_be_one
from processor.model.arrays import NOBODY
from processor.model.codes import PLAYED, GameStatus
from processor.model.inputs import Entries, Medium, Pairings
from processor.model.problems import Problems

_SIDES = (
    (Pairings.white, Pairings.black),
    (Pairings.white_score, Pairings.black_score),
    (Pairings.white_row, Pairings.black_row),
    (Pairings.white_column, Pairings.black_column),
)


@dataclass(frozen=True)
class _Seen:
    """A game as one view has it, between the people of the first view where they are known."""

    row: int
    white: Entrant
    black: Entrant | None
    round: str
    days: set[date]  # every way to read its date
    status: int
    scores: dict[Entrant | None, int]

    @property
    def pair(self) -> frozenset[Entrant | None]:
        return frozenset((self.white, self.black))

    def agrees(self, other: "_Seen") -> bool:
        statuses = {self.status, other.status}
        if GameStatus.UNFINISHED in statuses:
            return True
        return self.scores == other.scores and (len(statuses) == 1 or PLAYED in statuses)


class ViewComparison:
    def __init__(self, draft: EventsDraft, first: int, second: int) -> None:
        self.draft, self.first, self.second, self.table = draft, first, second, draft.pairings
        ours, self.theirs = (
            entrants(draft.entries, draft.entries_of(own)) for own in (first, second)
        )
        self.ours, self.same = ours, counterparts(ours, self.theirs)
        self._compare()
        if by_games := self._same_by_games():
            self.same |= by_games
            self._compare()

    def _compare(self) -> None:
        self.person = {
            entry: self.same.get(own, own)
            for own in (*self.ours, *self.theirs)
            for entry in own.entries
        }
        self.our_games, self.their_games = self._games(self.first), self._games(self.second)
        self.twins = _twins(
            *([own for own in games if own.black] for games in (self.our_games, self.their_games))
        )
        self._busy = {
            (own.round, player): own for own in self.our_games for player in own.pair if player
        }
        self._has_rounds = all(own.round for own in self.our_games if own.black)
        self.new = [
            own
            for own in self.their_games
            if own.row not in self.twins and (own.black or self._is_free(own))
        ]

    def _is_free(self, game: _Seen) -> bool:
        """Neither player has anything else in that round."""
        return (
            self._has_rounds
            and bool(game.round)
            and not any((game.round, own) in self._busy for own in game.pair)
        )

    def _same_by_games(self) -> dict[Entrant, Entrant]:
        """A name that one view abbreviates: it meets the same opponents in the same rounds."""
        unknown = set(self.theirs) - self.same.keys()
        could_be: dict[Entrant | None, set[Entrant | None]] = defaultdict(set)
        for game in [own for own in self.their_games if own.black and own.round]:
            for player, opponent in ((game.white, game.black), (game.black, game.white)):
                if (
                    player in unknown
                    and opponent
                    and (ours := self._busy.get((game.round, opponent)))
                ):
                    could_be[player] |= ours.pair - {opponent}
        single = {
            player: other
            for player, (other, *more) in could_be.items()
            if player and other and not more
        }
        taken = Counter([*self.same.values(), *single.values()])
        return {
            player: other
            for player, other in single.items()
            if taken[other] == 1 and may_be_one(player, other)
        }

    def _games(self, event: int) -> list[_Seen]:
        table, found = self.table, []
        for row in [
            row for row in self.draft.games_of(event) if table[Pairings.white][row] != NOBODY
        ]:
            white, black = (
                self.person[table[Pairings.white][row]],
                self.person.get(table[Pairings.black][row]),
            )
            scores = {
                white: table[Pairings.white_score][row],
                black: table[Pairings.black_score][row],
            }
            dated = table[Pairings.written_date][row]
            days = set() if dated == NOBODY else set(self.draft.read.dates[dated].readings.values())
            found.append(
                _Seen(
                    row,
                    white,
                    black,
                    table[Pairings.round][row],
                    days,
                    table[Pairings.status][row],
                    scores,
                )
            )
        return found

    @property
    def _share_most(self) -> bool:
        """Of the smaller one's games."""
        sizes = (
            sum(bool(own.black) for own in games) for games in (self.our_games, self.their_games)
        )
        return bool(self.twins) and 2 * len(self.twins) >= min(sizes)

    @property
    def are_one_event(self) -> bool:
        """A name alone does not show it: a club's evenings all have one."""
        if same_reference(self.draft.events[self.first], self.draft.events[self.second]):
            return True
        other_days = [
            own.days and other.days and own.days.isdisjoint(other.days)
            for own, other in self.twins.values()
        ]
        return self._share_most and not all(other_days)

    @property
    def agree(self) -> bool:
        return all(map(self._is_free, self.new)) and all(
            own.agrees(other) for own, other in self.twins.values()
        )

    @property
    def adds_no_game(self) -> bool:
        return not any(own.black for own in self.new)

    def has_result_of(self, their_row: int) -> bool:
        """Or it is no game."""
        return (
            their_row not in self.twins or self.twins[their_row][0].status != GameStatus.UNFINISHED
        )

    def share_details(self) -> None:
        """Even two views that disagree then show the same people, so that the question is only about the games."""
        entries = self.draft.entries
        for theirs, ours in self.same.items():
            fill_in(entries, ours, entries, theirs)
            fill_in(entries, theirs, entries, ours)
            entries[Entries.name][theirs.entries] = entries[Entries.name][ours.entries[0]]

    def merge(self, problems: Problems) -> None:
        events = self.draft.events
        if unplayed := [own for own, other in self.twins.values() if self._complete(own, other)]:
            names = [
                " - ".join(player.name for player in (own.white, own.black) if player)
                for own in unplayed
            ]
            problems.warn(
                "played-in-one-view", events[self.second].where.within(self.first), names=names
            )
        if events[self.second].origin.medium is Medium.PGN and 2 * len(self.twins) < len(
            self.our_games
        ):
            # A few games may be a play-off, whose time control is not the event's.
            events[self.second] = replace(events[self.second], type="", time_control="")
        self._take_over(self.their_games, self.new)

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
        if other.status != GameStatus.UNFINISHED and game.status in (GameStatus.UNFINISHED, PLAYED):
            table[Pairings.status][row] = other.status
            for player, score in zip(_SIDES[0], _SIDES[1], strict=True):
                table[score][row] = other.scores[self.person[table[player][row]]]
        return game.status != other.status and GameStatus.UNFINISHED not in (
            game.status,
            other.status,
        )

    def _take_over(self, theirs: list[_Seen], new: list[_Seen]) -> None:
        draft, entries, table = self.draft, self.draft.entries, self.table
        table[Pairings.event][sorted({own.row for own in theirs} - {own.row for own in new})] = (
            NOBODY
        )
        for game in new:
            for column, player in zip(_SIDES[0], (game.white, game.black), strict=True):
                table[column][game.row] = player.entries[0] if player else NOBODY
        playing, seats = (
            {player for game in new for player in game.pair},
            {own.seat for own in self.ours},
        )
        for own in self.theirs:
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
                own
                for own in of_pair[other.pair]
                if own.round == other.round or not (own.round and other.round)
            ]
            if exactly:
                fitting = [
                    own
                    for own in fitting
                    if (own.status, own.scores) == (other.status, other.scores)
                ]
            if fitting:
                of_pair[other.pair].remove(fitting[0])
                twins[other.row] = fitting[0], other
    return twins
