"""Picks the pairs of events that may be one: by their pattern, or by their name and date."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations

import numpy as np

from processor.model.arrays import mask_of_rows
from processor.resolve.identity.written_names import strip_start_number
from processor.resolve.repeats.settling import SettledEvents
from processor.resolve.repeats.submissions import Submission
from processor.resolve.twins.lineups import Lineup, name_sounds
from processor.resolve.twins.patterns import Excerpt, PatternIndex
from processor.resources import setting
from processor.text.names.folding import fold_alphanumeric
from processor.text.names.similarity import could_be_same_name


@dataclass(frozen=True)
class Twins:
    """Two events that would both be rated, and may be one. `first` is likelier to be right."""

    first: Lineup
    copy: Lineup
    has_same_pattern: bool  # Otherwise they share only a name and a date.

    @cached_property
    def has_respelt_players(self) -> bool:
        """Says whether many of the names are in both, and yet were taken for different people."""
        return _is_most(self._respelt_count, self._smaller_field)

    @property
    def is_likely_copy(self) -> bool:
        """Says whether more than a name and a date shows them to be one event."""
        return self.has_same_pattern or self.has_respelt_players

    @property
    def has_other_players(self) -> bool:
        """Says whether few players are in both, under any spelling."""
        shared_count = len(self.first.players & self.copy.players) + self._respelt_count
        return not _is_most(shared_count, self._smaller_field)

    @property
    def _respelt_count(self) -> int:
        in_first = self.first.players_by_sound
        in_copy = self.copy.players_by_sound
        return sum(in_first[sound] != in_copy[sound] for sound in in_first.keys() & in_copy.keys())

    @property
    def _smaller_field(self) -> int:
        return min(len(self.first.players), len(self.copy.players))


def _is_most(count: int, total: int) -> bool:
    return 100 * count >= setting("twins", "alike_percent") * total


class TwinFinder:
    def __init__(self, settled: SettledEvents, lineups: dict[int, Lineup]) -> None:
        self.settled = settled
        self.lineups = lineups

    def find_twins(self) -> list[Twins]:
        """Returns the twins, with those of one pattern first, and the likelier copies first."""
        if len(self.lineups) < 2:
            return []
        by_pattern = {_numbers(twins): twins for twins in self._find_by_pattern()}
        by_name = [twins for twins in self._find_by_name() if _numbers(twins) not in by_pattern]
        return sorted(
            filter(self._would_rate_twice, [*by_pattern.values(), *by_name]),
            key=lambda twins: (
                not twins.has_same_pattern,
                twins.first.precedence,
                twins.copy.precedence,
            ),
        )

    def _would_rate_twice(self, twins: Twins) -> bool:
        """Says whether anything is left to ask, if the two are known for one event already.

        Only games under other spellings are, since those could not be matched.
        """
        first = twins.first
        copy = twins.copy
        keys = self.settled.event_keys
        if keys[first.event.number] != keys[copy.event.number]:
            return True
        if twins.has_respelt_players:
            return True
        rounds = first.rounds_with_strangers(copy) & copy.rounds_with_strangers(first)
        return twins.has_same_pattern and bool(rounds)

    def _find_by_pattern(self) -> Iterator[Twins]:
        is_chosen = mask_of_rows(np.array(list(self.lineups)), len(self.settled.events))
        for excerpts in PatternIndex(self.settled.games, is_chosen).find_alike_excerpts():
            is_large = excerpts[0].pair_count >= setting("twins", "telling_pairs")
            pairs = self._pair_with_unlisted(excerpts) if is_large else []
            for one, other in chain(pairs, self._pair_by_names(excerpts)):
                lineups = (self.lineups[one.event], self.lineups[other.event])
                first, copy = sorted(lineups, key=lambda lineup: lineup.precedence)
                yield Twins(first, copy, has_same_pattern=True)

    def _pair_with_unlisted(self, excerpts: list[Excerpt]) -> Iterator[tuple[Excerpt, Excerpt]]:
        """Pairs the best of some large excerpts with each whose players are mostly strangers.

        So large a pattern does not recur by chance, and the names need not be alike.
        """
        first, *others = sorted(excerpts, key=lambda one: self.lineups[one.event].precedence)
        listed_count = self.lineups[first.event].listed_count
        for other in others:
            are_strangers = (other.players >= listed_count) & ~np.isin(other.players, first.players)
            if _is_most(int(are_strangers.sum()), len(other.players)):
                yield first, other

    def _pair_by_names(self, excerpts: list[Excerpt]) -> Iterator[tuple[Excerpt, Excerpt]]:
        """Pairs the excerpts in which players of like names stand in the same places.

        Small events often come out alike by chance, so their pattern alone says nothing.
        """
        positions_by_word = defaultdict(set)
        for position, excerpt in enumerate(excerpts):
            names = self.lineups[excerpt.event].name_by_player
            for player, mark in zip(excerpt.players.tolist(), excerpt.marks.tolist(), strict=True):
                for word in name_sounds(names[player]):
                    positions_by_word[mark, word].add(position)
        common_word_events = setting("twins", "common_word_events")
        shared_word_counts = Counter(
            pair
            for positions in positions_by_word.values()
            if len(positions) < common_word_events
            for pair in combinations(sorted(positions), 2)
        )
        for (position, other_position), word_count in shared_word_counts.items():
            one = excerpts[position]
            other = excerpts[other_position]
            if _is_most(word_count, len(one.players)) and self._is_respelling(one, other):
                yield one, other

    def _is_respelling(self, one: Excerpt, other: Excerpt) -> bool:
        """Says whether the players who are in only one of two excerpts are mostly the other's."""
        lineup = self.lineups[one.event]
        other_lineup = self.lineups[other.event]
        is_small = one.game_count < setting("twins", "small_games")
        if is_small and _labels_differ(lineup, other_lineup):
            return False
        strangers_by_mark = defaultdict(list)
        for player, mark in zip(other.players.tolist(), other.marks.tolist(), strict=True):
            if player not in lineup.name_by_player:
                strangers_by_mark[mark].append(player)

        def may_be_one_person(player: int, other_player: int) -> bool:
            name = strip_start_number(lineup.name_by_player[player])
            other_name = strip_start_number(other_lineup.name_by_player[other_player])
            if not name or not other_name or max(player, other_player) < lineup.listed_count:
                return False
            return could_be_same_name(name, other_name)

        has_counterpart = [
            any(may_be_one_person(player, stranger) for stranger in strangers_by_mark[mark])
            for player, mark in zip(one.players.tolist(), one.marks.tolist(), strict=True)
            if player not in other_lineup.name_by_player
        ]
        return bool(has_counterpart) and _is_most(sum(has_counterpart), len(has_counterpart))

    def _find_by_name(self) -> Iterator[Twins]:
        lineups_by_labels = defaultdict(list)
        for lineup in self.lineups.values():
            event = lineup.event
            if event.stated_name and event.start and event.type:
                name = fold_alphanumeric(event.name) or event.name
                lineups_by_labels[name, event.start, event.type].append(lineup)
        for namesakes in lineups_by_labels.values():
            if len({lineup.event.location.file for lineup in namesakes}) > 1:
                yield from _pair_namesakes(namesakes)


def _pair_namesakes(namesakes: list[Lineup]) -> Iterator[Twins]:
    """Pairs each event with the earlier one that has most of its players, and with no other.

    Ten sections of one name are then nine questions, and not forty-five.
    """
    namesakes = sorted(namesakes, key=lambda lineup: lineup.precedence)
    first_position_by_sound: dict[frozenset[str], int] = {}
    for position, copy in enumerate(namesakes):
        counts = Counter(
            first_position_by_sound.setdefault(sound, position) for sound in copy.players_by_sound
        )
        del counts[position]
        likeliest = sorted(counts, key=lambda earlier: (-counts[earlier], earlier))
        for earlier in chain(likeliest, range(position)):
            if not _are_told_apart(namesakes[earlier], copy):
                yield Twins(namesakes[earlier], copy, has_same_pattern=False)
                break


def _are_told_apart(one: Lineup, other: Lineup) -> bool:
    """Says whether the files show two events of one name and date to hold different games."""
    if one.event.location.file == other.event.location.file:
        return True
    references = (one.event.references, other.event.references)
    if all(references) and references[0].isdisjoint(references[1]):
        return True
    have_other_rounds = all(one.rounds | other.rounds) and one.rounds.isdisjoint(other.rounds)
    have_other_days = all(one.days | other.days) and one.days.isdisjoint(other.days)
    return have_other_rounds or have_other_days or _is_return_leg(one, other)


def _is_return_leg(one: Lineup, other: Lineup) -> bool:
    """Says whether mostly the same players meet again, and never with the same colours."""
    pairs = one.whites_and_blacks
    reversed_count = sum((black, white) in pairs for white, black in other.whites_and_blacks)
    return pairs.isdisjoint(other.whites_and_blacks) and _is_most(reversed_count, len(other.rows))


def _labels_differ(one: Lineup, other: Lineup) -> bool:
    """Says whether two events are of different types, or have no day in common."""
    if len({one.event.type, other.event.type} - {""}) > 1:
        return True
    return Submission.from_event(one.event).dates_conflict(Submission.from_event(other.event))


def _numbers(twins: Twins) -> tuple[int, int]:
    return twins.first.event.number, twins.copy.event.number
