"""Scores how well an entry fits a player, by everything that both show.

Each clue, such as the same year of birth, has a weight under `[evidence]` in the settings.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from processor.model.arrays import Array
from processor.model.codes import STANDARD
from processor.model.decisions import DecisionKind
from processor.model.inputs import Players
from processor.model.months import Month, nearest_known_month
from processor.model.phrase import Phrase, phrase
from processor.model.resolved import Event, map_events
from processor.resolve.decisions import decision_player_key
from processor.resolve.identity.printed_ratings import PrintedRatings, RatingOrigin
from processor.resolve.identity.roster import Roster
from processor.resources import setting
from processor.text.names.folding import name_key
from processor.text.names.similarity import NameLikeness, compare_names

# Of many namesakes, only this many are weighed: the nearest in age and rating.
_MAX_NAMESAKES_WEIGHED = 6
_LIKENESS_BEST_FIRST = list(NameLikeness)
# A clue is its key in the settings, and what to say if it speaks against the match.
_Clue = tuple[str, Phrase | None]


@cache
def evidence_weight(clue: str) -> int:
    return setting("evidence", clue)


@dataclass(frozen=True)
class CandidateFit:
    """How well an entry fits one player."""

    player: int
    name_likeness: NameLikeness
    score: int  # This does not include the weight of a matching ID.
    conflicts: tuple[Phrase, ...]
    clues: frozenset[str]  # These are keys under [evidence].

    @property
    def score_without_name(self) -> int:
        return self.score - evidence_weight(self.name_likeness.value)

    @property
    def supports_id(self) -> bool:
        """Says whether the fit is good enough to trust an entry that has this player's ID."""
        return self.score + evidence_weight("same_id") >= evidence_weight("trust_id")


class Evidence:
    """Weighs entries against players."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self.entries = roster.entries
        self.lists = roster.merged_lists.by_type
        corrections = roster.decisions.of_kind(DecisionKind.RATING)
        self.corrected_player_keys = set(map(decision_player_key, corrections))
        period = roster.context.period
        self._first_recent_month = period.plus(-setting("matching", "stale_periods"))
        self.printed_ratings = PrintedRatings(roster)
        # An event's printed ratings should come from the lists of these types and this month.
        self._types_by_event = [self._rating_types_for(event) for event in roster.events]
        self._month_by_event = map_events(
            roster.events, lambda event: Month.from_date(event.effective_start(period)), int
        )
        self._closest_namesakes_cache: dict[tuple[object, ...], Sequence[int]] = {}

    def _rating_types_for(self, event: Event) -> list[str]:
        """Returns the event's rating type, followed by standard if that may stand in for it."""
        context = self.roster.context
        if event.type:
            edition = context.rules.edition_for_list(event.type, context.period)
            if edition.standard_start.applies:
                return [event.type, STANDARD]
        return [event.type]

    def weigh(self, entry: int, player: int) -> CandidateFit:
        """Weighs the name, the rating and the other details, but not the ID."""
        likeness = self._compare_names(entry, player)
        score = evidence_weight(likeness.value)
        conflicts = []
        clues = [*self._detail_clues(entry, player), *self._rating_clues(entry, player)]
        for clue, conflict in clues:
            score += evidence_weight(clue)
            if conflict:
                conflicts.append(conflict)
        return CandidateFit(player, likeness, score, tuple(conflicts), frozenset(dict(clues)))

    def _compare_names(self, entry: int, player: int) -> NameLikeness:
        """Returns the best likeness to any of the player's names. A blank name fits anyone."""
        written_name = self.entries.name[entry]
        listed_name = self.roster.player_detail(player, Players.name)
        if not written_name or not listed_name or written_name == listed_name:
            return NameLikeness.SAME
        likeness = compare_names(written_name, listed_name)
        for other_name in self.roster.other_names_by_player.get(player, []):
            other_likeness = compare_names(written_name, other_name)
            likeness = min(likeness, other_likeness, key=_LIKENESS_BEST_FIRST.index)
        return likeness

    def weigh_name_match(self, entry: int, player: int) -> CandidateFit:
        """Weighs an entry that lacks this player's ID. Any other ID counts against a real one."""
        fit = self.weigh(entry, player)
        if not self.roster.entry_ids[entry] or self.roster.has_only_local_id(player):
            return fit
        conflict = phrase("conflict.id", shown=self.entries.id[entry])
        score = fit.score + evidence_weight("other_id")
        return replace(fit, score=score, conflicts=(*fit.conflicts, conflict))

    def rank(self, fits: Iterable[CandidateFit]) -> list[CandidateFit]:
        """Sorts fits with the best first, and equal ones by ID."""
        return sorted(
            fits, key=lambda fit: (-fit.score, self.roster.player_detail(fit.player, Players.id))
        )

    def closest_namesakes(self, entry: int, namesakes: Sequence[int]) -> Sequence[int]:
        """Returns those of many listed namesakes who are worth weighing."""
        if len(namesakes) <= _MAX_NAMESAKES_WEIGHED:
            return namesakes
        event_number = self.entries.event[entry]
        cache_key = (
            *self._types_by_event[event_number],
            self._month_by_event[event_number],
            self.entries.birth_year[entry],
            self.telling_rating(entry),
            *namesakes,
        )
        if cache_key not in self._closest_namesakes_cache:
            self._closest_namesakes_cache[cache_key] = self._find_closest(entry, namesakes)
        return self._closest_namesakes_cache[cache_key]

    def closest_in_groups(self, entry: int, groups: Iterable[Sequence[int]]) -> list[int]:
        """Returns the players who are worth weighing from each of several groups of namesakes."""
        return [player for group in groups for player in self.closest_namesakes(entry, group)]

    def _find_closest(self, entry: int, namesakes: Sequence[int]) -> Sequence[int]:
        players = np.array(namesakes)
        written_year = self.entries.birth_year[entry]
        listed_years = self.roster.merged_lists.players.birth_year[players]
        year_differs = listed_years != written_year
        year_conflicts = year_differs & (written_year > 0) & (listed_years > 0)
        ratings = self.ratings_in_force(self.entries.event[entry], players)
        rating_gaps = abs(ratings - self.telling_rating(entry))
        order = np.lexsort((rating_gaps, year_differs, year_conflicts))
        closest: list[int] = players[order[:_MAX_NAMESAKES_WEIGHED]].tolist()
        return closest

    def telling_rating(self, entry: int) -> int:
        """Returns the rating that an entry prints, or 0 if it is none, or another system's."""
        rating = int(self.entries.rating[entry])
        if rating <= 0 or self.printed_ratings.origin_for(entry) is RatingOrigin.FOREIGN:
            return 0
        return rating

    def _lists_in_force(self, event_number: int) -> Iterator[tuple[str, Array]]:
        """Yields the type and ratings of each list that an event may print, its own type first."""
        for rating_type in self._types_by_event[event_number]:
            if rating_type in self.lists:
                lists_by_month = self.lists[rating_type]
                month = nearest_known_month(lists_by_month, self._month_by_event[event_number])
                yield rating_type, lists_by_month[month].rating

    def ratings_in_force(self, event_number: int, players: Array) -> Array:
        """Returns the ratings that an event should print for these listed players."""
        ratings = np.zeros(len(players), int)
        for _, list_ratings in self._lists_in_force(event_number):
            ratings = np.where(ratings > 0, ratings, list_ratings[players])
        return ratings

    def _rating_in_force(self, event_number: int, player: int) -> tuple[str, int]:
        """Returns the type and the rating that an event should print for one listed player."""
        for rating_type, list_ratings in self._lists_in_force(event_number):
            if rating := list_ratings[player]:
                return rating_type, int(rating)
        return "", 0

    def _detail_clues(self, entry: int, player: int) -> Iterator[_Clue]:
        for column in (Players.birth_year, Players.national_id, Players.federation, Players.sex):
            written_value = self.entries[column][entry]
            listed_value = self.roster.player_detail(player, column)
            # Our list for Swiss-Manager gives out the main ID as the national one.
            main_id = self.roster.player_detail(player, Players.id)
            if column is Players.national_id and written_value == main_id != listed_value:
                continue
            if not (written_value and listed_value):
                continue
            if written_value == listed_value:
                if column in (Players.birth_year, Players.national_id):
                    yield f"same_{column.name}", None
                continue
            if (player, column) in self.roster.registered_players.confirmed_details:
                continue
            conflict = phrase(f"conflict.{column.name}", shown=written_value, listed=listed_value)
            if column is Players.birth_year and abs(written_value - listed_value) == 1:
                yield "near_birth_year", conflict
            else:
                yield f"other_{column.name}", conflict

    def _rating_clues(self, entry: int, player: int) -> Iterator[_Clue]:
        """Yields what the printed rating says, if the file's ratings are ours.

        Where nobody else in the file shows whose they are, only the player's very rating counts.
        """
        printed_rating = int(self.entries.rating[entry])
        is_listed = player < self.roster.listed_count
        if printed_rating < 0 or not is_listed or self._is_rating_corrected(player):
            return
        origin = self.printed_ratings.origin_for(entry)
        # The rating may be just why the officer made this row a guest, and not the listed namesake.
        if origin is RatingOrigin.OURS or entry in self.roster.carried_guests:
            yield from self._compare_ratings(entry, player, printed_rating)
        elif origin is RatingOrigin.UNKNOWN:
            clues = self._compare_ratings(entry, player, printed_rating)
            yield from (clue for clue in clues if clue == ("same_rating", None))

    def _compare_ratings(self, entry: int, player: int, printed_rating: int) -> Iterator[_Clue]:
        rating_type, listed_rating = self._rating_in_force(self.entries.event[entry], player)
        conflict = phrase("conflict.rating", shown=printed_rating, listed=listed_rating)
        if not printed_rating:
            if listed_rating and not self._is_newly_rated(rating_type, player):
                yield "no_rating", conflict
            return
        if printed_rating == listed_rating:
            yield "same_rating", None
            return

        # The file may print an earlier list's rating, or another type's.
        known_ratings = {int(ratings[player]) for ratings in self.printed_ratings.every_list} - {0}
        if not known_ratings:
            return
        gap = min(abs(printed_rating - rating) for rating in known_ratings)
        if gap == 0:
            yield "same_rating", None
        elif gap <= setting("matching", "near_rating"):
            yield "near_rating", None
        elif listed_rating and gap > setting("matching", "far_rating"):
            yield "far_rating", conflict

    def _is_newly_rated(self, rating_type: str, player: int) -> bool:
        """Says whether the player was unrated on a recent list, which a file may still go by."""
        return any(
            month >= self._first_recent_month and not facts.rating[player]
            for month, facts in self.lists[rating_type].items()
        )

    def _is_rating_corrected(self, player: int) -> bool:
        if not self.corrected_player_keys:
            return False
        players = self.roster.merged_lists.players
        player_keys = {players.id[player], name_key(players.name[player])}
        return bool(self.corrected_player_keys & player_keys)
