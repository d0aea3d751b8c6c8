"""Settles an event's games by a vote among its views.

A program writes a round's page and PGN while that round is on, and never again. Its crosstables and
standings are written anew each time. So a version of a game wins if it has more witnesses than any
other, unless it has only rounds' files against such a page. If none wins, the officer is asked.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from processor.loaders.joining.people import Entrant
from processor.loaders.joining.view_games import ViewGame
from processor.loaders.sites.finder import View
from processor.model.codes import PLAYED, GameStatus

_STANDINGS = "standings"

Standings = dict[Entrant | None, int]  # These are the printed half points.


class Meeting(NamedTuple):
    """Two players at one board, or one with a bye, whatever the result."""

    round: str  # This is blank if no view gives it.
    players: frozenset[Entrant | None]
    repeat: int  # This many of their games come before it under the same round.

    @property
    def seats(self) -> set[tuple[str, Entrant]]:
        """Returns each player's place in the round, which one game alone can fill."""
        return {(self.round, player) for player in self.players if player and self.round}


class Statement(NamedTuple):
    """What one view says of a meeting."""

    view: View
    meeting: Meeting
    game: ViewGame

    def agrees_with(self, game: ViewGame) -> bool:
        """Vega's PGN gives a forfeit as an ordinary result."""
        may_hide_forfeit = self.view.is_pgn and self.game.status == PLAYED
        has_same_status = may_hide_forfeit or self.game.status == game.status
        return has_same_status and self.game.score_by_player == game.score_by_player


@dataclass
class Outcome:
    """How the vote went."""

    # Each game or bye of the event has the statements that give it, the most trusted first.
    games: list[list[Statement]] = field(default_factory=list)
    outvoted: list[Statement] = field(default_factory=list)
    # These contradict a game of the event, and have as good a claim.
    rivals: list[Statement] = field(default_factory=list)
    # These are games of the event that a crosstable with as good a claim does not have.
    doubtful: list[Statement] = field(default_factory=list)
    has_second_view: bool = False

    def find_only_disputed_result(self) -> list[Statement]:
        """Returns a game and its rivals, if the views disagree on nothing but its result."""
        meetings = {rival.meeting for rival in self.rivals}
        games = [first for first, *_ in self.games if first.meeting in meetings]
        return [*games, *self.rivals] if len(meetings) == len(games) == 1 else []


class _Witnesses(NamedTuple):
    votes: int
    has_current_page: bool  # One of them is written anew each time.

    def beat(self, others: "_Witnesses") -> bool:
        return self.votes > others.votes and (self.has_current_page or not others.has_current_page)


class _Testimony:
    """All that one view says."""

    def __init__(self, view: View, statements: list[Statement]) -> None:
        self.view = view
        self.statements = statements
        self.by_meeting = {statement.meeting: statement for statement in statements}
        self.half_points = _sum_half_points(statement.game for statement in statements)
        self._by_seat = {
            seat: statement
            for statement in statements
            if statement.game.has_result or _is_scoring_bye(statement.game)
            for seat in statement.meeting.seats
        }
        # A sound crosstable has every game of the rounds that it has results for.
        self.complete_rounds: set[str] = set()
        if view.is_crosstable and view.has_own_rounds and not view.is_faulty:
            self.complete_rounds = {line.game.round for line in statements if line.game.has_result}

    def find_objection(self, version: Statement) -> Hashable | None:
        """Returns what the view has in place of this game, or None if it does not contradict it."""
        meeting = version.meeting
        if statement := self.by_meeting.get(meeting):
            if not statement.game.has_result or statement.agrees_with(version.game):
                return None
            others = [statement]
        else:
            others = [self._by_seat[seat] for seat in meeting.seats if seat in self._by_seat]
            if not others and meeting.round not in self.complete_rounds:
                return None
        return frozenset(frozenset(other.game.score_by_player.items()) for other in others)


def _sum_half_points(games: Iterable[ViewGame]) -> Counter[Entrant | None]:
    half_points: Counter[Entrant | None] = Counter()
    for game in games:
        half_points.update({player: int(score) for player, score in game.score_by_player.items()})
    return half_points


def _is_scoring_bye(game: ViewGame) -> bool:
    return game.status == GameStatus.BYE and game.score_by_player[game.white] > 0


class Ballot:
    def __init__(self, games_by_view: dict[View, list[ViewGame]], standings: Standings) -> None:
        self._standings = standings
        self._testimonies = _take_testimonies(games_by_view)
        views_by_file = Counter(view.file for view in games_by_view if not view.is_pgn)
        # A round robin's schedule has the pairings of every round.
        self._current_views = {
            view for view in games_by_view if view.is_crosstable or views_by_file[view.file] > 1
        }
        self._outcome = Outcome()
        self._meetings: set[Meeting] = set()
        self._views_by_seat: dict[tuple[str, Entrant], set[View]] = {}

    def count(self) -> Outcome:
        """Settles the games with results, and then fills the empty seats with the others."""
        undecided_versions = []
        for version in self._find_versions():
            supporters = self._count_witnesses([line.view for line in version], version[0].game)
            objectors = self._count_objectors(version[0])
            if any(others.beat(supporters) for others in objectors):
                self._outcome.outvoted += version
            elif all(map(supporters.beat, objectors)) and self._has_room_for(version):
                self._accept(version)
            else:
                undecided_versions.append(version)
        for version in undecided_versions:
            if self._has_room_for(version):
                self._accept(version)
                self._outcome.doubtful.append(version[0])
            else:
                self._outcome.rivals.append(version[0])
        self._outcome.doubtful = [
            statement for statement in self._outcome.doubtful if not self._has_rival(statement)
        ]
        self._accept_byes_and_unfinished_games()
        return self._outcome

    def _find_versions(self) -> list[list[Statement]]:
        """Returns each different result that some view gives, with the statements that give it."""
        versions_by_meeting: dict[Meeting, list[list[Statement]]] = defaultdict(list)
        versions = []
        for testimony in self._testimonies:
            for statement in testimony.statements:
                if not statement.game.has_result:
                    continue
                known_versions = versions_by_meeting[statement.meeting]
                same_versions = [
                    version for version in known_versions if statement.agrees_with(version[0].game)
                ]
                if not same_versions:
                    same_versions = [[]]
                    known_versions += same_versions
                    versions += same_versions
                for version in same_versions:
                    version.append(statement)
        return versions

    def _count_objectors(self, version: Statement) -> list[_Witnesses]:
        """Returns the witnesses of each thing that is said in place of this game."""
        views_by_objection = defaultdict(list)
        for testimony in self._testimonies:
            if (objection := testimony.find_objection(version)) is not None:
                views_by_objection[objection].append(testimony.view)
        return [self._count_witnesses(views, version.game) for views in views_by_objection.values()]

    def _count_witnesses(self, views: list[View], game: ViewGame) -> _Witnesses:
        """The standings side with any crosstable that gives both players the points they give."""
        names = {view.witness for view in views}
        for testimony in self._testimonies:
            if testimony.view.is_crosstable and testimony.view in views and self._standings:
                totals = testimony.half_points
                if all(self._standings.get(player, 0) == totals[player] for player in game.players):
                    names.add(_STANDINGS)
        return _Witnesses(len(names), has_current_page=not self._current_views.isdisjoint(views))

    def _has_room_for(self, version: list[Statement]) -> bool:
        """A player has two games in a round only if one view shows both."""
        meeting = version[0].meeting
        views = {statement.view for statement in version}
        takers = (self._views_by_seat.get(seat, views) for seat in meeting.seats)
        return meeting not in self._meetings and not any(map(views.isdisjoint, takers))

    def _has_rival(self, statement: Statement) -> bool:
        meeting = statement.meeting
        return any(
            rival.meeting == meeting or rival.meeting.seats & meeting.seats
            for rival in self._outcome.rivals
        )

    def _accept(self, version: list[Statement]) -> None:
        meeting = version[0].meeting
        self._outcome.games.append(version)
        self._meetings.add(meeting)
        for seat in meeting.seats:
            self._views_by_seat[seat] = {statement.view for statement in version}
        if len({statement.view.witness for statement in version}) > 1:
            self._outcome.has_second_view = True

    def _accept_byes_and_unfinished_games(self) -> None:
        """Takes them from the most trusted view that has their round."""
        # Sevilla shows a postponed game again, on an evening that has no number.
        caught_up_games = {
            (game.white, game.black)
            for (_, meeting, game), *_ in self._outcome.games
            if meeting.round and not meeting.round.isdigit()
        }
        closed_rounds: set[str] = set()
        main_view = self._testimonies[0].view
        for testimony in self._testimonies:
            view = testimony.view
            if view.is_faulty and view.is_crosstable and view is not main_view:
                continue  # It shows its faults as byes and games without a result.
            for statement in testimony.statements:
                _, meeting, game = statement
                is_needless = game.has_result or (game.is_bye and not _is_scoring_bye(game))
                is_settled = meeting.round in closed_rounds or not self._has_room_for([statement])
                if not (is_needless or is_settled or (game.white, game.black) in caught_up_games):
                    self._accept([statement])
            closed_rounds |= testimony.complete_rounds


def _take_testimonies(games_by_view: dict[View, list[ViewGame]]) -> list[_Testimony]:
    """Puts every view's games under the same rounds.

    In a view without rounds of its own, a game takes the round in which another view has the same
    two players.
    """
    statements_by_view = {
        view: _make_statements(view, games, [game.round for game in games])
        for view, games in games_by_view.items()
        if view.has_own_rounds
    }
    pairings: dict[Hashable, dict[Meeting, ViewGame]] = defaultdict(dict)
    for statements in statements_by_view.values():
        for _, meeting, game in statements:
            pairings[meeting.players].setdefault(meeting, game)
    for view, games in games_by_view.items():
        if not view.has_own_rounds:
            rounds = _borrow_rounds(games, pairings)
            statements_by_view[view] = _make_statements(view, games, rounds)
    return [_Testimony(view, statements_by_view[view]) for view in games_by_view]


def _make_statements(view: View, games: list[ViewGame], rounds: list[str]) -> list[Statement]:
    earlier_games: Counter[Hashable] = Counter()
    statements = []
    for game, round_name in zip(games, rounds, strict=True):
        key = (round_name, game.players)
        statements.append(Statement(view, Meeting(*key, earlier_games[key]), game))
        earlier_games[key] += 1
    return statements


def _borrow_rounds(
    games: list[ViewGame], pairings: dict[Hashable, dict[Meeting, ViewGame]]
) -> list[str]:
    """Returns each game's round, or a blank. Games with equal results are paired first."""
    rounds = [""] * len(games)
    taken_meetings = set()
    for needs_equal_results in (True, False):
        for index, game in enumerate(games):
            for meeting, twin in pairings.get(game.players, {}).items():
                if rounds[index] or meeting in taken_meetings:
                    continue
                if not needs_equal_results or twin.score_by_player == game.score_by_player:
                    rounds[index] = meeting.round
                    taken_meetings.add(meeting)
    return rounds
