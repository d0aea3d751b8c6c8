"""Matches the games of one submission with another's, and weighs how well their results agree."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from processor.model.codes import PLAYED
from processor.resolve.repeats.submissions import SubmittedGame, disagreement_evidence
from processor.resources import setting

# This is the later submission's copy of a game, and then the earlier one's.
GameCopies = tuple[SubmittedGame, SubmittedGame]
_GameKey = Callable[[SubmittedGame], Hashable]

_NEARLY_ALL_PERCENT = 80


@dataclass(frozen=True)
class Overlap:
    """The games of two submissions, and which of them are the same games."""

    new_games: list[SubmittedGame]
    old_games: list[SubmittedGame]
    shared_games: list[GameCopies]
    evidence: float  # This is what the shared games' results say for the two being one event.
    # These are the same games too, except that one player stands in another's place.
    swapped_player_games: list[GameCopies] = field(default_factory=list)

    @cached_property
    def _unmatched_new_games(self) -> list[SubmittedGame]:
        return _unmatched_in_shared_rounds(self.new_games, {new for new, _ in self.shared_games})

    @cached_property
    def _unmatched_old_games(self) -> list[SubmittedGame]:
        return _unmatched_in_shared_rounds(self.old_games, {old for _, old in self.shared_games})

    def _shares_at_least(self, percent: int, unmatched_games: list[SubmittedGame]) -> bool:
        """Says whether the shared games make up this much of themselves and the unmatched ones."""
        shared_count = len(self.shared_games)
        return 100 * shared_count >= percent * (shared_count + len(unmatched_games))

    @property
    def shares_whole_rounds(self) -> bool:
        """Says whether the shared games fill most of their rounds, in either submission.

        Two submissions of one event share whole rounds, while two events share stray games.
        """
        percent = setting("repeats", "shared_percent")
        if self._shares_at_least(percent, self._unmatched_new_games):
            return True
        return self._shares_at_least(percent, self._unmatched_old_games)

    @property
    def one_contains_other(self) -> bool:
        return len(self.shared_games) == min(len(self.new_games), len(self.old_games))

    @cached_property
    def changed_results(self) -> list[GameCopies]:
        """Returns the shared games whose results differ.

        A result that the officer set outranks every file, so it is not in dispute between the two.
        """
        return [
            (new, old)
            for new, old in self.shared_games
            if not (new.is_set_by_hand or old.is_set_by_hand) and new.result_differs_from(old)
        ]

    @cached_property
    def replaced_games(self) -> list[GameCopies]:
        """Pairs each game that has gone with a new game of one of its players in its place."""
        if self.swapped_player_games:
            return self.swapped_player_games
        added_games = [game for game in self._unmatched_new_games if game.status == PLAYED]
        removed_games = [game for game in self._unmatched_old_games if game.status == PLAYED]
        rounds_are_known = all(game.round for game in removed_games)
        if not rounds_are_known and not self._shares_at_least(_NEARLY_ALL_PERCENT, removed_games):
            return []
        replacements = []
        for old in removed_games:
            if new := _find_replacement(old, added_games):
                added_games.remove(new)
                replacements.append((new, old))
        return replacements

    @property
    def evidence_if_reversed(self) -> float:
        """Returns the evidence for one event, supposing every result went to the wrong side."""
        return sum(
            old.agreement_evidence if new.low_score == old.high_score else disagreement_evidence()
            for new, old in self.shared_games
        )

    def _holds_for_most(self, condition: Callable[[SubmittedGame, SubmittedGame], bool]) -> bool:
        matching_games = [new for new, old in self.shared_games if condition(new, old)]
        return 2 * len(matching_games) > len(self.shared_games)

    @property
    def colours_reversed(self) -> bool:
        return self._holds_for_most(
            lambda new, old: new.has_colours and old.has_colours and new.white != old.white
        )

    @property
    def colours_agree(self) -> bool:
        return self._holds_for_most(lambda new, old: new.has_colours and new.white == old.white)

    @property
    def rounds_differ(self) -> bool:
        """Says whether most shared games are in other rounds or, lacking rounds, on other days."""

        def is_at_another_time(new: SubmittedGame, old: SubmittedGame) -> bool:
            if new.round and old.round:
                return new.round != old.round
            return bool(new.date and old.date) and new.date != old.date

        return self._holds_for_most(is_at_another_time)


def _unmatched_in_shared_rounds(
    games: list[SubmittedGame], matched_games: set[SubmittedGame]
) -> list[SubmittedGame]:
    """Returns the games that have no match, from the rounds in which some game has one."""
    shared_rounds = {game.round for game in matched_games}
    games = [game for game in games if not game.is_added]
    return [game for game in games if game.round in shared_rounds and game not in matched_games]


def _find_replacement(old: SubmittedGame, added_games: list[SubmittedGame]) -> SubmittedGame | None:
    """Returns a game of one of the same players: best of all of both, and then of that round."""
    candidates = [new for new in added_games if set(new.players) & set(old.players)]
    if not candidates:
        return None
    return min(candidates, key=lambda new: (new.players != old.players, new.round != old.round))


# Each of these may tell apart the games of two players who meet more than once, and returns None
# where the file does not say. None of them has to agree between two submissions of one event.
_DISTINGUISHING_KEYS: tuple[_GameKey, ...] = (
    lambda game: game.round or None,
    lambda game: game.date or None,
    lambda game: game.white if game.has_colours else None,
)

# The games of two players are paired off by each of these in turn, from the strictest.
_PAIRING_KEYS: tuple[_GameKey, ...] = (
    lambda game: (game.low_score, game.status, game.round, game.white),
    lambda game: (game.low_score, game.status),
    lambda game: game.low_score,
    lambda game: None,
)


def find_overlap(new_games: list[SubmittedGame], old_games: list[SubmittedGame]) -> Overlap:
    """Tries the ways to line up two submissions' games, and returns the one with most evidence."""
    by_players = _line_up(new_games, old_games)
    if _pairs_meet_once(new_games) and _pairs_meet_once(old_games):
        return by_players

    alignments = []
    for key in _DISTINGUISHING_KEYS:
        if all(key(game) is not None for game in (*new_games, *old_games)):
            alignment = _line_up(new_games, old_games, key)
            if alignment.shared_games:
                alignments.append(alignment)
    if alignment_in_season := _line_up_within_season(new_games, old_games):
        alignments.append(alignment_in_season)

    # Lining up by result alone would hide a correction behind the same players' other game, so any
    # other way that matches as many games comes first.
    complete_alignments = [
        alignment
        for alignment in alignments
        if len(alignment.shared_games) == len(by_players.shared_games) and alignment.evidence > 0
    ]
    contenders = complete_alignments or [*alignments, by_players]
    return max(contenders, key=lambda alignment: alignment.evidence)


def _pairs_meet_once(games: list[SubmittedGame]) -> bool:
    return len({game.players for game in games}) == len(games)


def _line_up_within_season(
    new_games: list[SubmittedGame], old_games: list[SubmittedGame]
) -> Overlap | None:
    """Lines up the shorter submission with the stretch of the longer one that agrees with it best.

    A table of a whole season has each evening as a stretch of its games. This returns None unless
    the longer submission has room for several such stretches.
    """
    evening, season = sorted((new_games, old_games), key=len)
    if len(season) < 2 * len(evening):
        return None
    # The length of the round's name puts round 10 after round 9.
    games_in_order = sorted(season, key=lambda game: (game.date, len(game.round), game.round))
    evening_results = {(game.players, game.low_score) for game in evening}
    agrees = [(game.players, game.low_score) in evening_results for game in games_in_order]
    running_total = np.cumsum([0, *agrees])
    agreement_by_start = running_total[len(evening) :] - running_total[: -len(evening)]

    # Of stretches that agree equally, prefer one that begins where an evening of this size would.
    best_starts = np.flatnonzero(agreement_by_start == agreement_by_start.max())
    start = int(max(best_starts, key=lambda position: position % len(evening) == 0))
    stretch = games_in_order[start : start + len(evening)]
    overlap = _line_up(stretch, old_games) if season is new_games else _line_up(new_games, stretch)
    if not overlap.shared_games:
        return None
    # The best of many stretches agrees partly by chance.
    evidence = overlap.evidence - math.log(len(agreement_by_start))
    return Overlap(new_games, old_games, overlap.shared_games, evidence)


def _line_up(
    new_games: list[SubmittedGame],
    old_games: list[SubmittedGame],
    key: _GameKey = lambda game: None,
) -> Overlap:
    """Matches games that have the same players and the same `key`, and adds up the evidence."""
    old_games_by_meeting = _group_by_meeting(old_games, key)
    shared_games = []
    evidence = 0.0
    for meeting, new_group in _group_by_meeting(new_games, key).items():
        old_group = old_games_by_meeting.get(meeting)
        if not old_group:
            continue
        copies = _pair_off(new_group, old_group)
        agreements = [new.agreement_evidence for new, old in copies if _results_agree(new, old)]
        disagreement_count = len(copies) - len(agreements)
        evidence += max(sum(agreements) - _choice_penalty(new_group, old_group), 0)
        evidence += disagreement_evidence() * disagreement_count
        shared_games += copies
    return Overlap(new_games, old_games, shared_games, evidence)


def _group_by_meeting(
    games: list[SubmittedGame], key: _GameKey
) -> dict[Hashable, list[SubmittedGame]]:
    games_by_meeting: dict[Hashable, list[SubmittedGame]] = defaultdict(list)
    for game in games:
        games_by_meeting[game.players, key(game)].append(game)
    return games_by_meeting


def _results_agree(new: SubmittedGame, old: SubmittedGame) -> bool:
    if new.is_set_by_hand or old.is_set_by_hand:
        return True
    return new.low_score == old.low_score and not new.result_differs_from(old)


def _pair_off(new_games: list[SubmittedGame], old_games: list[SubmittedGame]) -> list[GameCopies]:
    """Pairs off the games of the same two players.

    Games with the same result go first and, among those, games of the same round and colours.
    """
    if len(new_games) == len(old_games) == 1:
        return [(new_games[0], old_games[0])]
    # A result that was set by hand says nothing of which game it is, so it takes what is left.
    unpaired_new = sorted(new_games, key=lambda game: game.is_set_by_hand)
    unpaired_old = sorted(old_games, key=lambda game: game.is_set_by_hand)
    copies: list[GameCopies] = []
    for key in _PAIRING_KEYS:
        old_games_by_key = defaultdict(list)
        for old in reversed(unpaired_old):  # This lets `pop` take the earliest.
            old_games_by_key[key(old)].append(old)
        for new in unpaired_new:
            if candidates := old_games_by_key[key(new)]:
                copies.append((new, candidates.pop()))
        paired_games = {game for pair in copies for game in pair}
        unpaired_new = [game for game in unpaired_new if game not in paired_games]
        unpaired_old = [game for game in unpaired_old if game not in paired_games]
    return copies


def _choice_penalty(new_games: list[SubmittedGame], old_games: list[SubmittedGame]) -> float:
    """Estimates the logarithm of the number of different ways to pair off these games.

    With several games to choose from, agreement is that much less surprising. Orders that differ
    only among equal results, or only among the games left over, count as one.
    """
    fewer_games, more_games = sorted((new_games, old_games), key=len)
    if len(more_games) == 1:
        return 0
    counts_by_score = Counter(game.low_score for game in more_games)
    all_orders = _log_factorial(len(more_games))
    orders_of_equal_results = sum(_log_factorial(count) for count in counts_by_score.values())
    orders_of_leftovers = _log_factorial(len(more_games) - len(fewer_games))
    return all_orders - max(orders_of_equal_results, orders_of_leftovers)


def _log_factorial(number: int) -> float:
    return math.lgamma(number + 1)
