"""Two views of what may be one event, held against each other game by game."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import date

from processor.loaders.joining.draft import EventsDraft, references_match
from processor.loaders.joining.people import (
    Entrant,
    fill_missing_details,
    group_into_entrants,
    match_entrants,
    names_are_compatible,
)
from processor.model.arrays import NO_ROW
from processor.model.codes import PLAYED, GameStatus
from processor.model.inputs import Entries, Pairings, SourceFormat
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
        self.draft, self.first_event_number, self.second_event_number, self.table = (
            draft,
            first,
            second,
            draft.pairings,
        )
        ours, self.theirs = (
            group_into_entrants(draft.entries, draft.entry_rows_of(own)) for own in (first, second)
        )
        self.ours, self.same = ours, match_entrants(ours, self.theirs)
        self._compare()
        if by_games := self._same_by_games():
            self.same |= by_games
            self._compare()

    def _compare(self) -> None:
        self.person = {
            entry: self.same.get(own, own)
            for own in (*self.ours, *self.theirs)
            for entry in own.entry_rows
        }
        self.our_games, self.their_games = (
            self._games(self.first_event_number),
            self._games(self.second_event_number),
        )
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
            if taken[other] == 1 and names_are_compatible(player, other)
        }

    def _games(self, event: int) -> list[_Seen]:
        table, found = self.table, []
        for row in [
            row for row in self.draft.game_rows_of(event) if table[Pairings.white][row] != NO_ROW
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
            days = (
                set()
                if dated == NO_ROW
                else set(self.draft.original.dates[dated].dates_by_order.values())
            )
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
    def is_same_event(self) -> bool:
        """A name alone does not show it: a club's evenings all have one."""
        if references_match(
            self.draft.events[self.first_event_number], self.draft.events[self.second_event_number]
        ):
            return True
        other_days = [
            own.days and other.days and own.days.isdisjoint(other.days)
            for own, other in self.twins.values()
        ]
        return self._share_most and not all(other_days)

    @property
    def games_agree(self) -> bool:
        return all(map(self._is_free, self.new)) and all(
            own.agrees(other) for own, other in self.twins.values()
        )

    @property
    def second_adds_no_games(self) -> bool:
        return not any(own.black for own in self.new)

    def first_has_result_for(self, their_row: int) -> bool:
        """Or it is no game."""
        return (
            their_row not in self.twins or self.twins[their_row][0].status != GameStatus.UNFINISHED
        )

    def share_player_details(self) -> None:
        """Even two views that disagree then show the same people, so that the question is only about the games."""
        entries = self.draft.entries
        for theirs, ours in self.same.items():
            fill_missing_details(entries, ours, entries, theirs)
            fill_missing_details(entries, theirs, entries, ours)
            entries[Entries.name][theirs.entry_rows] = entries[Entries.name][ours.entry_rows[0]]

    def merge(self, problems: Problems) -> None:
        events = self.draft.events
        if unplayed := [own for own, other in self.twins.values() if self._complete(own, other)]:
            names = [
                " - ".join(player.name for player in (own.white, own.black) if player)
                for own in unplayed
            ]
            problems.warn(
                "played-in-one-view",
                events[self.second_event_number].location.with_events(self.first_event_number),
                names=names,
            )
        if events[self.second_event_number].origin.source_format is SourceFormat.PGN and 2 * len(
            self.twins
        ) < len(self.our_games):
            # A few games may be a play-off, whose time control is not the event's.
            events[self.second_event_number] = replace(
                events[self.second_event_number], type="", time_control=""
            )
        self._take_over(self.their_games, self.new)

    def _complete(self, game: _Seen, other: _Seen) -> bool:
        """Adds what only the other says. True if just one of them says that it was played, since then it was not."""
        table, row = self.table, game.row
        if table[Pairings.has_colours][other.row] and not table[Pairings.has_colours][row]:
            table[Pairings.has_colours][row] = True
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
            NO_ROW
        )
        for game in new:
            for column, player in zip(_SIDES[0], (game.white, game.black), strict=True):
                table[column][game.row] = player.entry_rows[0] if player else NO_ROW
        playing, seats = (
            {player for game in new for player in game.pair},
            {own.start_number for own in self.ours},
        )
        for own in self.theirs:
            if own not in playing:
                entries[Entries.event][own.entry_rows] = NO_ROW
            elif own.start_number in seats:
                entries[Entries.start_number][own.entry_rows] = 0
        draft.join(self.second_event_number, self.first_event_number)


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
