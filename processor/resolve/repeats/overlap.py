"""Which games of one sending are which of another's, and how much their results say."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from processor.model.arrays import NO_ROW
from processor.model.codes import PLAYED
from processor.resolve.repeats.submissions import SubmittedGame, disagreement_evidence
from processor.resources import setting

GameCopies = tuple[SubmittedGame, SubmittedGame]  # the later sending's game, and the earlier one's
_NEARLY_ALL = 80  # percent


@dataclass(frozen=True)
class Overlap:
    new_games: list[SubmittedGame]
    old_games: list[SubmittedGame]
    shared_games: list[GameCopies]
    evidence: float
    swapped_player_games: list[GameCopies] = field(
        default_factory=list
    )  # one player stands in another's place

    @cached_property
    def _unmatched(self) -> tuple[list[SubmittedGame], list[SubmittedGame]]:
        """On each side, the games without a twin in the rounds that have one."""

        def rest(games: list[SubmittedGame], matched: set[SubmittedGame]) -> list[SubmittedGame]:
            rounds = {game.round for game in matched}
            return [game for game in games if game.round in rounds and game not in matched]

        return rest(self.new_games, {new for new, _ in self.shared_games}), rest(
            self.old_games, {old for _, old in self.shared_games}
        )

    def _is_most_of(self, rest: list[SubmittedGame], percent: int) -> bool:
        return 100 * len(self.shared_games) >= percent * (len(self.shared_games) + len(rest))

    @property
    def shares_whole_rounds(self) -> bool:
        """Two sendings of one event share whole rounds; two events share stray games."""
        return any(
            self._is_most_of(rest, setting("repeats", "shared_percent")) for rest in self._unmatched
        )

    @property
    def one_contains_other(self) -> bool:
        """One is all within the other."""
        return len(self.shared_games) == min(len(self.new_games), len(self.old_games))

    @cached_property
    def changed_results(self) -> list[GameCopies]:
        """A result that the officer set outranks every file, so it is no matter between the two."""
        disputed = (
            (new, old)
            for new, old in self.shared_games
            if not (new.is_set_by_hand or old.is_set_by_hand)
        )
        return [(new, old) for new, old in disputed if new.result_differs_from(old)]

    @cached_property
    def replaced_games(self) -> list[GameCopies]:
        """A game that has gone, and another of one of its players that has come in its place."""
        if self.swapped_player_games:
            return self.swapped_player_games
        come, gone = ([game for game in rest if game.status == PLAYED] for rest in self._unmatched)
        if not all(game.round for game in gone) and not self._is_most_of(gone, _NEARLY_ALL):
            return []
        found = []
        for old in gone:
            in_its_place = [
                new
                for new in come
                if {new.low_player, new.high_player} & {old.low_player, old.high_player}
            ]
            if in_its_place:
                new = min(
                    in_its_place,
                    key=lambda own: (own.players != old.players, own.round != old.round),
                )
                come.remove(new)
                found.append((new, old))
        return found

    @property
    def evidence_if_reversed(self) -> float:
        """That every result was typed for the wrong side."""
        return sum(
            old.agreement_evidence if new.low_score == old.high_score else disagreement_evidence()
            for new, old in self.shared_games
        )

    def _mostly(self, clash: Callable[[SubmittedGame, SubmittedGame], bool]) -> bool:
        return 2 * sum(clash(new, old) for new, old in self.shared_games) > len(self.shared_games)

    @property
    def colours_reversed(self) -> bool:
        return self._mostly(
            lambda new, old: NO_ROW not in (new.white, old.white) and new.white != old.white
        )

    @property
    def colours_agree(self) -> bool:
        return self._mostly(lambda new, old: NO_ROW != new.white == old.white)

    @property
    def rounds_differ(self) -> bool:
        """The twins are of other rounds; or, where there are none, of other days."""

        def clash(new: SubmittedGame, old: SubmittedGame) -> bool:
            if new.round and old.round:
                return new.round != old.round
            return bool(new.date and old.date) and new.date != old.date

        return self._mostly(clash)


# What may tell apart the games of two players who meet more than once. None of them has to agree.
_MARKS: tuple[Callable[[SubmittedGame], Hashable], ...] = (
    lambda game: game.round or None,
    lambda game: game.date or None,
    lambda game: None if game.white == NO_ROW else game.white,
)


def find_overlap(new: list[SubmittedGame], old: list[SubmittedGame]) -> Overlap:
    """Of the ways to line the games up, the one with the most evidence."""
    free = _lined_up(new, old, lambda _: True)
    if all(len({game.players for game in games}) == len(games) for games in (new, old)):
        return free
    marks = [mark for mark in _MARKS if all(mark(game) is not None for game in (*new, *old))]
    ways = [way for mark in marks if (way := _lined_up(new, old, mark)).shared_games]
    ways += _within_a_season(new, old)
    # Lining up by result alone would hide a correction behind the same players' other game.
    complete = [
        way for way in ways if len(way.shared_games) == len(free.shared_games) and way.evidence > 0
    ]
    return max(complete or [*ways, free], key=lambda way: way.evidence)


def _within_a_season(new: list[SubmittedGame], old: list[SubmittedGame]) -> list[Overlap]:
    """A table of many evenings has each as a stretch of its games. The best stretch, if there is room for several."""
    short, long = sorted((new, old), key=len)
    if len(long) < 2 * len(short):
        return []
    season = sorted(long, key=lambda game: (game.date, len(game.round), game.round))
    results = {(game.players, game.low_score) for game in short}
    agreed = np.cumsum([0, *((game.players, game.low_score) in results for game in season)])
    in_stretch = agreed[len(short) :] - agreed[: -len(short)]
    # Of stretches that agree equally, one that begins where an evening of this size would.
    start = int(
        max(np.flatnonzero(in_stretch == in_stretch.max()), key=lambda at: at % len(short) == 0)
    )
    stretch = season[start : start + len(short)]
    best = _lined_up(*((stretch, old) if long is new else (new, stretch)), lambda _: True)
    return (
        [Overlap(new, old, best.shared_games, best.evidence - math.log(len(in_stretch)))]
        if best.shared_games
        else []
    )


def _lined_up(
    new: list[SubmittedGame], old: list[SubmittedGame], mark: Callable[[SubmittedGame], Hashable]
) -> Overlap:
    slots: dict[Hashable, tuple[list[SubmittedGame], list[SubmittedGame]]] = defaultdict(
        lambda: ([], [])
    )
    for side, games in enumerate((new, old)):
        for game in games:
            slots[game.players, mark(game)][side].append(game)
    twins, evidence = [], 0.0
    for ours, theirs in slots.values():
        if ours and theirs:
            own = _twins(ours, theirs)
            agreeing = sum(game.agreement_evidence for game, before in own if _agree(game, before))
            evidence += max(agreeing - _choices(ours, theirs), 0)
            evidence += disagreement_evidence() * sum(
                not _agree(game, before) for game, before in own
            )
            twins += own
    return Overlap(new, old, twins, evidence)


def _agree(game: SubmittedGame, before: SubmittedGame) -> bool:
    if game.is_set_by_hand or before.is_set_by_hand:
        return True
    return game.low_score == before.low_score and not game.result_differs_from(before)


def _twins(ours: list[SubmittedGame], theirs: list[SubmittedGame]) -> list[GameCopies]:
    """Of the same two players: games with the same result first, and among those, of the same round and colour."""
    if len(ours) == len(theirs) == 1:
        return [(ours[0], theirs[0])]
    found: list[GameCopies] = []
    # A result that was set by hand says nothing of which game it is, so it takes what is left.
    ours, theirs = (sorted(games, key=lambda game: game.is_set_by_hand) for games in (ours, theirs))
    keys: list[Callable[[SubmittedGame], Hashable]] = [
        lambda game: (game.low_score, game.status, game.round, game.white),
        lambda game: (game.low_score, game.status),
        lambda game: game.low_score,
        lambda _: True,
    ]
    for key in keys:
        waiting = defaultdict(list)
        for before in reversed(theirs):
            waiting[key(before)].append(before)
        found += [(game, waiting[key(game)].pop()) for game in ours if waiting[key(game)]]
        taken = {game for pair in found for game in pair}
        ours, theirs = ([game for game in games if game not in taken] for games in (ours, theirs))
    return found


def _choices(ours: list[SubmittedGame], theirs: list[SubmittedGame]) -> float:
    """With several games to choose from, agreement is so much the less surprising."""
    short, long = sorted((ours, theirs), key=len)
    if len(long) == 1:
        return 0
    every_order = math.lgamma(len(long) + 1)
    alike = sum(
        math.lgamma(count + 1) for count in Counter(game.low_score for game in long).values()
    )
    return every_order - max(alike, math.lgamma(len(long) - len(short) + 1))
