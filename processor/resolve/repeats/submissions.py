"""This month's events and the remembered ones, as one table of games."""

import math
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import numpy as np

from processor.model.arrays import NO_ROW, Array, find_positions, map_distinct, take_or_default
from processor.model.codes import DRAW, HUNDREDTHS_PER_POINT, PLAYED, STANDARD, WIN, GameStatus
from processor.model.decisions import Decision, DecisionKind
from processor.model.inputs import REMEMBERED_STATUSES, EventMemory, RememberedGames, SourceFormat
from processor.model.resolved import Event, Games, IdentifiedPlayers, map_events
from processor.model.table import CODE, DAY, FLAG, MONTH, RESULT, ROW, TEXT, Column, Table, Unit
from processor.resolve.answers.game_finder import GameFinder
from processor.resolve.answers.targets import applies_to_file
from processor.resolve.context import MonthContext
from processor.resolve.decisions import is_from_later_file
from processor.resolve.lists import MergedLists
from processor.resources import setting
from processor.text.names.folding import fold_alphanumeric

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
    memory_key: str = ""  # of a remembered one
    is_left_out: bool = False
    may_be_excerpt: bool = False  # PGN often has only the top boards, and under a name of its own

    @classmethod
    def of(cls, event: Event) -> "Submission":
        sending = cls(
            event.stated_name,
            event.type,
            event.start,
            event.end,
            event.references,
            is_left_out=event.is_left_out,
        )
        return replace(sending, may_be_excerpt=event.origin.source_format is SourceFormat.PGN)

    def dates_overlap(self, other: "Submission") -> bool | None:
        """In their dates. None if either has none."""
        if not (self.start and other.start):
            return None
        return self.start <= (other.end or other.start) and other.start <= (self.end or self.start)


class SubmittedGames(Table):
    """The two players stand in order of number, whoever had White."""

    row: Column = Column(ROW, "of Games, or of RememberedGames")
    submission: Column = Column(ROW)
    low_player: Column = Column(ROW, "of Players; NOBODY if they are not known any more")
    high_player: Column = Column(ROW, "of Players")
    low_score: Column = Column(RESULT)
    high_score: Column = Column(RESULT)
    status: Column = Column(CODE, "GameStatus")
    white: Column = Column(ROW, "of Players; NOBODY if the file does not say")
    round: Column = Column(TEXT)
    date: Column = Column(DAY)
    period: Column = Column(MONTH, "0 for this month")
    agreement_evidence: Column = Column(
        EVIDENCE, "for one event, if two sendings both have this result"
    )
    is_set_by_hand: Column = Column(FLAG, "the officer set this result")


class SubmittedGame(NamedTuple):
    """A row of Meetings."""

    row: int
    submission: int
    low_player: int
    high_player: int
    low_score: int
    high_score: int
    status: int
    white: int
    round: str
    date: int
    period: int
    agreement_evidence: float
    is_set_by_hand: bool

    @property
    def players(self) -> tuple[int, int]:
        return self.low_player, self.high_player

    def result_differs_from(self, other: "SubmittedGame") -> bool:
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
        self.table, self.this_month_count = table, len(events)
        latest = {own.key: own for own in memory.events}
        self.game_counts = np.bincount(table.submission, minlength=len(events) + len(latest))
        excluded = np.bincount(
            table.submission[table.status == GameStatus.EXCLUDED], minlength=len(self.game_counts)
        )
        self.all += [
            Submission(
                own.name,
                own.type,
                own.start,
                own.end,
                own.references,
                key,
                excluded[at] == self.game_counts[at],
            )
            for at, (key, own) in enumerate(latest.items(), len(events))
        ]
        self._order = np.argsort(table.submission, kind="stable")
        self._ends = np.cumsum(self.game_counts)

    def rows_of(self, number: int) -> Array:
        return self._order[self._ends[number] - self.game_counts[number] : self._ends[number]]

    def games_of(self, number: int) -> list[SubmittedGame]:
        rows = self.rows_of(number)
        return list(
            map(
                SubmittedGame._make,
                zip(
                    *(self.table[own][rows].tolist() for own in SubmittedGames.columns), strict=True
                ),
            )
        )


def collect_submissions(
    events: list[Event],
    games: Games,
    field: IdentifiedPlayers,
    known: MergedLists,
    memory: EventMemory,
    context: MonthContext,
) -> Submissions:
    usable = map_events(events, lambda event: bool(event.type) or event.is_left_out, bool)[
        games.event
    ]
    paired = (games.white_player != NO_ROW) & (games.black_player != NO_ROW)
    rows = np.flatnonzero(usable & paired & np.isin(games.status, REMEMBERED_STATUSES))
    own = games.rows(rows)
    ours = replace(
        _meetings(own, own.white_player, own.black_player),
        row=rows,
        submission=own.event,
        is_set_by_hand=own.result_override > 0,
    )

    earlier = memory.games
    ids = map_distinct(
        np.concatenate([earlier.white, earlier.black]), context.decisions.canonical_id
    )
    white, black = np.split(find_positions(field.players.id, ids) if len(ids) else np.arange(0), 2)
    numbers = {
        key: at
        for at, key in enumerate(dict.fromkeys(own.key for own in memory.events), len(events))
    }
    sending = np.array([numbers[event.key] for event in memory.events], int)[earlier.event]
    theirs = replace(
        _meetings(earlier, white, black), row=np.arange(len(earlier)), submission=sending
    )

    finder = GameFinder(events, games, field, context.decisions.canonical_id)
    by_hand = _set_by_hand(memory, white, black, finder, context.decisions.used_in_earlier_months)
    table = SubmittedGames.concat(
        [ours, replace(theirs, period=earlier.period, is_set_by_hand=by_hand)]
    )
    return Submissions(
        events,
        memory,
        replace(table, agreement_evidence=_surprise(table, _strengths(field, known), context)),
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
            fold_alphanumeric(decision.event) == fold_alphanumeric(event.name)
            or decision.event == event.address
            or applies_to_file(decision, event.address.partition(" #")[0])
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
        low_player=np.minimum(white, black),
        high_player=np.maximum(white, black),
        low_score=np.where(in_order, games.white_score, games.black_score),
        high_score=np.where(in_order, games.black_score, games.white_score),
        status=games.status,
        white=np.where(games.has_colours, white, NO_ROW),
        round=games.round,
        date=games.date,
    )


def _strengths(field: IdentifiedPlayers, known: MergedLists) -> Array:
    """Any rating that a player has, of any type."""
    rating = np.zeros(len(field.players), np.int32)
    np.maximum.at(rating, field.player_by_entry, field.entries.rating)
    listed = rating[: len(known.players)]
    for lists in known.by_type.values():
        np.copyto(listed, lists[max(lists)].rating, where=lists[max(lists)].rating > 0)
    return rating


def _surprise(table: SubmittedGames, strength: Array, context: MonthContext) -> Array:
    """A favourite's win is likely to recur in another event, and so says little."""
    low, high = (
        take_or_default(strength, table.low_player, 0),
        take_or_default(strength, table.high_player, 0),
    )
    lead = np.where((low > 0) & (high > 0), low - high, 0) * np.where(table.low_score == WIN, 1, -1)
    gaps = context.rules.edition_for_list(STANDARD, context.period).expected_score.largest_gaps
    expected = HUNDREDTHS_PER_POINT // 2 + np.sign(lead) * np.searchsorted(gaps, abs(lead))
    least, decisive = (
        setting("repeats", "least_chance_percent"),
        1 - setting("repeats", "draw_percent") / 100,
    )
    chance = np.where(table.low_score == DRAW, least, np.maximum(expected * decisive, least))
    found: Array = np.log((100 - setting("repeats", "corrected_percent")) / chance)
    return found


def disagreement_evidence() -> float:
    """The evidence of one result that differs. By chance, about half would."""
    return math.log(setting("repeats", "corrected_percent") / 50)


def log_odds_setting(odds: str) -> float:
    return math.log(setting("repeats", odds))
