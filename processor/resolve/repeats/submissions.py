"""This month's events and the remembered ones, as one table of games."""

import math
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import numpy as np

from processor.model.arrays import NOBODY, Array, looked_up, mapped, positions
from processor.model.codes import DRAW, PLAYED, POINT, STANDARD, WIN, GameStatus
from processor.model.decisions import Decision, DecisionKind
from processor.model.inputs import REMEMBERED, EventMemory, Medium, RememberedGames
from processor.model.resolved import Event, Games, IdentifiedPlayers, by_event
from processor.model.table import CODE, DAY, FLAG, MONTH, RESULT, ROW, TEXT, Column, Table, Unit
from processor.resolve.answers.game_finder import GameFinder
from processor.resolve.answers.targets import names_file
from processor.resolve.context import MonthContext
from processor.resolve.decisions import is_from_later_file
from processor.resolve.lists import MergedLists
from processor.resources import setting
from processor.text.names import squeezed

# Evidence is the natural logarithm of odds, so that it adds up. It decides what is asked, and never a rating.
EVIDENCE = Unit("natural logarithm of odds", np.float32, 0)


@dataclass(frozen=True)
class Submission:
    """A file's event, or all that earlier months took in of one."""

    name: str  # "" if it has none of its own
    type: str
    start: date | None
    end: date | None
    references: frozenset[str]
    key: str = ""  # of a remembered one
    left_out: bool = False
    may_be_excerpt: bool = False  # PGN often has only the top boards, and under a name of its own

    @classmethod
    def of(cls, event: Event) -> "Submission":
        sending = cls(
            event.own_name,
            event.type,
            event.start,
            event.end,
            event.references,
            left_out=event.left_out,
        )
        return replace(sending, may_be_excerpt=event.origin.medium is Medium.PGN)

    def meets(self, other: "Submission") -> bool | None:
        """In their dates. None if either has none."""
        if not (self.start and other.start):
            return None
        return self.start <= (other.end or other.start) and other.start <= (self.end or self.start)


class SubmittedGames(Table):
    """The two players stand in order of number, whoever had White."""

    row: Column = Column(ROW, "of Games, or of RememberedGames")
    sending: Column = Column(ROW)
    low: Column = Column(ROW, "of Players; NOBODY if they are not known any more")
    high: Column = Column(ROW, "of Players")
    low_score: Column = Column(RESULT)
    high_score: Column = Column(RESULT)
    status: Column = Column(CODE, "GameStatus")
    white: Column = Column(ROW, "of Players; NOBODY if the file does not say")
    round: Column = Column(TEXT)
    date: Column = Column(DAY)
    period: Column = Column(MONTH, "0 for this month")
    surprise: Column = Column(EVIDENCE, "for one event, if two sendings both have this result")
    by_hand: Column = Column(FLAG, "the officer set this result")


class SubmittedGame(NamedTuple):
    """A row of Meetings."""

    row: int
    sending: int
    low: int
    high: int
    low_score: int
    high_score: int
    status: int
    white: int
    round: str
    date: int
    period: int
    surprise: float
    by_hand: bool

    @property
    def pair(self) -> tuple[int, int]:
        return self.low, self.high

    def differs(self, other: "SubmittedGame") -> bool:
        """In a way that would change a rating."""
        statuses = {self.status, other.status}
        if GameStatus.EXCLUDED in statuses or PLAYED not in statuses:
            return False
        return (self.status, self.low_score, self.high_score) != (
            other.status,
            other.low_score,
            other.high_score,
        )


class Submissions:
    """This month's come first, under their events' numbers."""

    def __init__(self, events: list[Event], memory: EventMemory, table: SubmittedGames) -> None:
        self.all = list(map(Submission.of, events))
        self.table, self.this_month = table, len(events)
        latest = {own.key: own for own in memory.events}
        self.sizes = np.bincount(table.sending, minlength=len(events) + len(latest))
        excluded = np.bincount(
            table.sending[table.status == GameStatus.EXCLUDED], minlength=len(self.sizes)
        )
        self.all += [
            Submission(
                own.name,
                own.type,
                own.start,
                own.end,
                own.references,
                key,
                excluded[at] == self.sizes[at],
            )
            for at, (key, own) in enumerate(latest.items(), len(events))
        ]
        self._order = np.argsort(table.sending, kind="stable")
        self._ends = np.cumsum(self.sizes)

    def rows(self, number: int) -> Array:
        return self._order[self._ends[number] - self.sizes[number] : self._ends[number]]

    def games(self, number: int) -> list[SubmittedGame]:
        rows = self.rows(number)
        return list(
            map(
                SubmittedGame._make,
                zip(
                    *(self.table[own][rows].tolist() for own in SubmittedGames.columns), strict=True
                ),
            )
        )


def gather(
    events: list[Event],
    games: Games,
    field: IdentifiedPlayers,
    known: MergedLists,
    memory: EventMemory,
    context: MonthContext,
) -> Submissions:
    usable = by_event(events, lambda event: bool(event.type) or event.left_out, bool)[games.event]
    paired = (games.white_player != NOBODY) & (games.black_player != NOBODY)
    rows = np.flatnonzero(usable & paired & np.isin(games.status, REMEMBERED))
    own = games.rows(rows)
    ours = replace(
        _meetings(own, own.white_player, own.black_player),
        row=rows,
        sending=own.event,
        by_hand=own.hand_result > 0,
    )

    earlier = memory.games
    ids = mapped(np.concatenate([earlier.white, earlier.black]), context.decisions.kept_id)
    white, black = np.split(positions(field.players.id, ids) if len(ids) else np.arange(0), 2)
    numbers = {
        key: at
        for at, key in enumerate(dict.fromkeys(own.key for own in memory.events), len(events))
    }
    sending = np.array([numbers[event.key] for event in memory.events], int)[earlier.event]
    theirs = replace(_meetings(earlier, white, black), row=np.arange(len(earlier)), sending=sending)

    finder = GameFinder(events, games, field, context.decisions.kept_id)
    by_hand = _set_by_hand(memory, white, black, finder, context.decisions.used_up)
    table = SubmittedGames.stacked([ours, replace(theirs, period=earlier.period, by_hand=by_hand)])
    return Submissions(
        events, memory, replace(table, surprise=_surprise(table, _strengths(field, known), context))
    )


def _set_by_hand(
    memory: EventMemory,
    white: Array,
    black: Array,
    finder: GameFinder,
    earlier_answers: list[Decision],
) -> Array:
    """Says for each remembered game whether its result is the officer's. `white` and `black` are players."""
    games = memory.games
    found = np.zeros(len(games), bool)
    for decision in earlier_answers:
        if decision.kind is not DecisionKind.RESULT or is_from_later_file(decision):
            continue
        meant = [
            squeezed(decision.event) == squeezed(event.name)
            or decision.event == event.address
            or names_file(decision, event.address.partition(" #")[0])
            for event in memory.events
        ]
        rows = np.flatnonzero(games.period == decision.since)
        rows = rows[np.array(meant, bool)[games.event[rows]]]
        if decision.round:
            rows = rows[np.isin(games.round[rows], [decision.round, ""])]
        player = finder.players_named(decision.name, decision.id)
        opponent = finder.players_named(decision.opponent, decision.opponent)
        for side, other, score in (
            (white, black, games.white_score),
            (black, white, games.black_score),
        ):
            fits = np.isin(side[rows], player) & (score[rows] == round(float(decision.value) * WIN))
            found[rows] |= fits & (np.isin(other[rows], opponent) | (not decision.opponent))
    return found


def _meetings(games: Games | RememberedGames, white: Array, black: Array) -> SubmittedGames:
    in_order = white < black
    return SubmittedGames(
        low=np.minimum(white, black),
        high=np.maximum(white, black),
        low_score=np.where(in_order, games.white_score, games.black_score),
        high_score=np.where(in_order, games.black_score, games.white_score),
        status=games.status,
        white=np.where(games.coloured, white, NOBODY),
        round=games.round,
        date=games.date,
    )


def _strengths(field: IdentifiedPlayers, known: MergedLists) -> Array:
    """Any rating that a player has, of any type."""
    rating = np.zeros(len(field.players), np.int32)
    np.maximum.at(rating, field.of_entry, field.entries.rating)
    listed = rating[: len(known.players)]
    for lists in known.lists.values():
        np.copyto(listed, lists[max(lists)].rating, where=lists[max(lists)].rating > 0)
    return rating


def _surprise(table: SubmittedGames, strength: Array, context: MonthContext) -> Array:
    """A favourite's win is likely to recur in another event, and so says little."""
    low, high = looked_up(strength, table.low, 0), looked_up(strength, table.high, 0)
    lead = np.where((low > 0) & (high > 0), low - high, 0) * np.where(table.low_score == WIN, 1, -1)
    gaps = context.rules.of_list(STANDARD, context.period).expected_score.largest_gaps
    expected = POINT // 2 + np.sign(lead) * np.searchsorted(gaps, abs(lead))
    least, decisive = (
        setting("repeats", "least_chance_percent"),
        1 - setting("repeats", "draw_percent") / 100,
    )
    chance = np.where(table.low_score == DRAW, least, np.maximum(expected * decisive, least))
    found: Array = np.log((100 - setting("repeats", "corrected_percent")) / chance)
    return found


def disagreement() -> float:
    """The evidence of one result that differs. By chance, about half would."""
    return math.log(setting("repeats", "corrected_percent") / 50)


def evidence_of(odds: str) -> float:
    return math.log(setting("repeats", odds))
