"""Gathers this month's events and the remembered ones into one table of games."""

import math
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import numpy as np

from processor.model.arrays import NO_ROW, Array, find_positions, map_distinct, take_or_default
from processor.model.codes import DRAW, HUNDREDTHS_PER_POINT, PLAYED, STANDARD, WIN, GameStatus
from processor.model.decisions import Decision, DecisionKind
from processor.model.inputs import (
    REMEMBERED_STATUSES,
    EventMemory,
    RememberedEvent,
    RememberedGames,
    SourceFormat,
)
from processor.model.resolved import Event, Games, IdentifiedPlayers, map_events
from processor.model.table import CODE, DAY, FLAG, MONTH, RESULT, ROW, TEXT, Column, Table, Unit
from processor.resolve.answers.game_finder import GameFinder
from processor.resolve.answers.targets import applies_to_file
from processor.resolve.context import MonthContext
from processor.resolve.decisions import is_from_later_file
from processor.resolve.lists import MergedLists
from processor.resources import setting
from processor.text.names.folding import fold_alphanumeric

# Evidence is the natural logarithm of odds, so that it adds up. It decides what is asked, and never
# a rating.
EVIDENCE = Unit("natural logarithm of odds", np.float32, 0)

THIS_MONTH = 0  # This is the `period` of a game that no earlier list took in.

# About half the results of two separate events would differ by chance.
_CHANCE_DISAGREEMENT_PERCENT = 50


@dataclass(frozen=True)
class Submission:
    """An event in one of this month's files, or all that earlier months took in of one event."""

    name: str  # This is "" if it has no name of its own.
    type: str
    start: date | None
    end: date | None
    references: frozenset[str]
    memory_key: str = ""  # Only a remembered event has one.
    is_left_out: bool = False
    # A PGN file often has only the top boards, and under a name of its own.
    may_be_excerpt: bool = False

    @classmethod
    def from_event(cls, event: Event) -> "Submission":
        return cls(
            name=event.stated_name,
            type=event.type,
            start=event.start,
            end=event.end,
            references=event.references,
            is_left_out=event.is_left_out,
            may_be_excerpt=event.origin.source_format is SourceFormat.PGN,
        )

    @classmethod
    def from_memory(cls, event: RememberedEvent, is_left_out: bool) -> "Submission":
        return cls(
            name=event.name,
            type=event.type,
            start=event.start,
            end=event.end,
            references=event.references,
            memory_key=event.key,
            is_left_out=is_left_out,
        )

    def dates_overlap(self, other: "Submission") -> bool | None:
        """Says whether the two have a day in common, or returns None if either has no dates."""
        if not (self.start and other.start):
            return None
        return self.start <= (other.end or other.start) and other.start <= (self.end or self.start)

    def dates_conflict(self, other: "Submission") -> bool:
        """Says whether both have dates, and no day in common."""
        return self.dates_overlap(other) is False


class SubmittedGames(Table):
    """The games of all the submissions.

    The low player is the one with the lower number and the high player the other, whoever had
    White, so that two copies of a game look alike.
    """

    row: Column = Column(ROW, "of Games, or of RememberedGames")
    submission: Column = Column(ROW)
    low_player: Column = Column(ROW, "of Players; NO_ROW if they are not known any more")
    high_player: Column = Column(ROW, "of Players")
    low_score: Column = Column(RESULT)
    high_score: Column = Column(RESULT)
    status: Column = Column(CODE, "GameStatus")
    white: Column = Column(ROW, "of Players; NO_ROW if the file does not say")
    round: Column = Column(TEXT)
    date: Column = Column(DAY)
    period: Column = Column(MONTH, "the list that took it in, or THIS_MONTH")
    agreement_evidence: Column = Column(
        EVIDENCE, "for one event, if two submissions both have this result"
    )
    is_set_by_hand: Column = Column(FLAG, "the officer set this result")
    is_added: Column = Column(FLAG, "the officer added the game, so other copies may lack it")


class SubmittedGame(NamedTuple):
    """One row of SubmittedGames, with its columns in the same order."""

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
    is_added: bool

    @property
    def players(self) -> tuple[int, int]:
        return self.low_player, self.high_player

    @property
    def has_colours(self) -> bool:
        return self.white != NO_ROW

    def result_differs_from(self, other: "SubmittedGame") -> bool:
        """Says whether the two results differ in a way that would change a rating."""
        statuses = {self.status, other.status}
        if GameStatus.EXCLUDED in statuses or PLAYED not in statuses:
            return False
        return (
            self.status != other.status
            or self.low_score != other.low_score
            or self.high_score != other.high_score
        )


class Submissions:
    """All the submissions, with their games.

    This month's come first, so that the index of each is the number of its event.
    """

    def __init__(self, events: list[Event], memory: EventMemory, table: SubmittedGames) -> None:
        self.table = table
        self.this_month_count = len(events)
        latest_event_by_key = {event.key: event for event in memory.events}
        submission_count = len(events) + len(latest_event_by_key)
        self.game_counts = np.bincount(table.submission, minlength=submission_count)

        is_excluded = table.status == GameStatus.EXCLUDED
        excluded_counts = np.bincount(table.submission[is_excluded], minlength=submission_count)
        self.all = [Submission.from_event(event) for event in events]
        for index, remembered_event in enumerate(latest_event_by_key.values(), start=len(events)):
            is_left_out = excluded_counts[index] == self.game_counts[index]
            self.all.append(Submission.from_memory(remembered_event, is_left_out))

        # The rows of each submission are one slice of `_sorted_rows`.
        self._sorted_rows = np.argsort(table.submission, kind="stable")
        self._slice_ends = np.cumsum(self.game_counts)

    def rows_of(self, index: int) -> Array:
        end = self._slice_ends[index]
        return self._sorted_rows[end - self.game_counts[index] : end]

    def games_of(self, index: int) -> list[SubmittedGame]:
        rows = self.rows_of(index)
        columns = [self.table[column][rows].tolist() for column in SubmittedGames.columns]
        return list(map(SubmittedGame._make, zip(*columns, strict=True)))


def collect_submissions(
    events: list[Event],
    games: Games,
    identified: IdentifiedPlayers,
    lists: MergedLists,
    memory: EventMemory,
    context: MonthContext,
) -> Submissions:
    """Puts this month's games and the remembered ones together, and weighs each result."""
    new_games = _collect_new_games(events, games)
    finder = GameFinder(events, games, identified, context.decisions.canonical_id)
    old_games = _collect_remembered_games(memory, len(events), identified, finder, context)
    table = SubmittedGames.concat([new_games, old_games])
    evidence = _agreement_evidence(table, _estimate_strengths(identified, lists), context)
    return Submissions(events, memory, replace(table, agreement_evidence=evidence))


def _collect_new_games(events: list[Event], games: Games) -> SubmittedGames:
    """Returns those of this month's games by which an event can be recognised."""
    is_event_usable = map_events(events, lambda event: bool(event.type) or event.is_left_out, bool)
    has_both_players = (games.white_player != NO_ROW) & (games.black_player != NO_ROW)
    is_remembered = np.isin(games.status, REMEMBERED_STATUSES)
    rows = np.flatnonzero(is_event_usable[games.event] & has_both_players & is_remembered)
    usable_games = games.rows(rows)
    return replace(
        _as_submitted_games(usable_games, usable_games.white_player, usable_games.black_player),
        row=rows,
        submission=usable_games.event,
        is_set_by_hand=usable_games.result_override > 0,
        is_added=usable_games.is_added,
    )


def _collect_remembered_games(
    memory: EventMemory,
    first_index: int,
    identified: IdentifiedPlayers,
    finder: GameFinder,
    context: MonthContext,
) -> SubmittedGames:
    """Returns the games of earlier months, whose submissions are numbered from `first_index`."""
    games = memory.games
    ids = map_distinct(np.concatenate([games.white, games.black]), context.decisions.canonical_id)
    players = find_positions(identified.players.id, ids) if len(ids) else np.arange(0)
    white, black = np.split(players, 2)

    # The remembered events that share a key are one submission.
    keys = dict.fromkeys(event.key for event in memory.events)
    index_by_key = {key: index for index, key in enumerate(keys, start=first_index)}
    submission_by_event = np.array([index_by_key[event.key] for event in memory.events], int)

    def find_games_of(kind: DecisionKind) -> Array:
        decisions = [item for item in context.decisions.used_in_earlier_months if item.kind is kind]
        return _find_results_set_by_hand(memory, white, black, finder, decisions)

    return replace(
        _as_submitted_games(games, white, black),
        row=np.arange(len(games)),
        submission=submission_by_event[games.event],
        period=games.period,
        is_set_by_hand=find_games_of(DecisionKind.RESULT),
        is_added=find_games_of(DecisionKind.ADD_GAME),
    )


def _find_results_set_by_hand(
    memory: EventMemory,
    white: Array,
    black: Array,
    finder: GameFinder,
    earlier_decisions: list[Decision],
) -> Array:
    """Says for each remembered game whether its result is the officer's.

    `white` and `black` are each game's players, as rows of this month's Players.
    """
    games = memory.games
    is_set_by_hand = np.zeros(len(games), bool)
    for decision in earlier_decisions:
        if is_from_later_file(decision):
            continue
        is_event_named = np.array([_names_event(decision, event) for event in memory.events], bool)
        rows = np.flatnonzero(games.period == decision.since)
        rows = rows[is_event_named[games.event[rows]]]
        if decision.round:
            rows = rows[np.isin(games.round[rows], [decision.round, ""])]

        named_players = finder.players_named(decision.name, decision.id)
        named_opponents = finder.players_named(decision.opponent, decision.opponent)
        decided_score = round(float(decision.value) * WIN)
        for player, opponent, score in (
            (white, black, games.white_score),
            (black, white, games.black_score),
        ):
            fits = np.isin(player[rows], named_players) & (score[rows] == decided_score)
            if decision.opponent:
                fits &= np.isin(opponent[rows], named_opponents)
            is_set_by_hand[rows] |= fits
    return is_set_by_hand


def _names_event(decision: Decision, event: RememberedEvent) -> bool:
    """Says whether a decision means this event, by its name, its address or its file."""
    file, _, _ = event.address.partition(" #")
    return (
        fold_alphanumeric(decision.event) == fold_alphanumeric(event.name)
        or decision.event == event.address
        or applies_to_file(decision, file)
    )


def _as_submitted_games(
    games: Games | RememberedGames, white: Array, black: Array
) -> SubmittedGames:
    white_is_low = white < black
    return SubmittedGames(
        low_player=np.minimum(white, black),
        high_player=np.maximum(white, black),
        low_score=np.where(white_is_low, games.white_score, games.black_score),
        high_score=np.where(white_is_low, games.black_score, games.white_score),
        status=games.status,
        white=np.where(games.has_colours, white, NO_ROW),
        round=games.round,
        date=games.date,
    )


def _estimate_strengths(identified: IdentifiedPlayers, lists: MergedLists) -> Array:
    """Returns any rating that each player has, of any type. A list outranks a printed rating."""
    strength = np.zeros(len(identified.players), np.int32)
    np.maximum.at(strength, identified.player_by_entry, identified.entries.rating)
    for lists_by_month in lists.by_type.values():
        latest_rating = lists_by_month[max(lists_by_month)].rating
        np.copyto(strength[: len(lists.players)], latest_rating, where=latest_rating > 0)
    return strength


def _agreement_evidence(table: SubmittedGames, strength: Array, context: MonthContext) -> Array:
    """Returns for each game how much it says for one event if another submission has its result.

    That is the chance of the result's recurring in a copy, over its chance in another event. A
    favourite's win is likely to recur in another event, and so says little.
    """
    low_strength = take_or_default(strength, table.low_player, 0)
    high_strength = take_or_default(strength, table.high_player, 0)
    both_rated = (low_strength > 0) & (high_strength > 0)
    low_player_lead = np.where(both_rated, low_strength - high_strength, 0)
    winner_lead = np.where(table.low_score == WIN, low_player_lead, -low_player_lead)

    # The winner's expected score, and the chances that follow, are percentages.
    edition = context.rules.edition_for_list(STANDARD, context.period)
    advantage = np.searchsorted(edition.expected_score.largest_gaps, abs(winner_lead))
    expected_score = HUNDREDTHS_PER_POINT // 2 + np.sign(winner_lead) * advantage
    least_chance = setting("repeats", "least_chance_percent")
    decisive_share = 1 - setting("repeats", "draw_percent") / 100
    win_chance = np.maximum(expected_score * decisive_share, least_chance)
    chance_in_other_event = np.where(table.low_score == DRAW, least_chance, win_chance)
    chance_in_copy = 100 - setting("repeats", "corrected_percent")
    evidence: Array = np.log(chance_in_copy / chance_in_other_event)
    return evidence


def disagreement_evidence() -> float:
    """Returns the evidence of one result that differs, which is negative."""
    return math.log(setting("repeats", "corrected_percent") / _CHANCE_DISAGREEMENT_PERCENT)


def log_odds_setting(name: str) -> float:
    """Returns the odds of that name in the `repeats` settings, as evidence."""
    return math.log(setting("repeats", name))
