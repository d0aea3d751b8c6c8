"""Finds who meets a selection's criteria, who just missed, and of whom too little is known."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from processor.model.arrays import Array, map_distinct, object_array, sum_by_group
from processor.model.codes import RATING_TYPES
from processor.model.committee.history import Disclosure, History, People
from processor.model.committee.requests import SelectionRequest, Span
from processor.model.committee.tables import MissedTable, SelectionTable
from processor.model.phrase import Phrase, phrase
from processor.model.report.fields import blank_zeros
from processor.resources import setting
from processor.text.names.folding import fold_alphanumeric


class _Criterion(NamedTuple):
    """Each mask has an item for each person."""

    column: str  # This is a key under [column] in the language files.
    is_met: Array
    is_unknown: Array


def list_places(people: People, column: str) -> list[str]:
    """Returns the clubs or the regions of the listed players."""
    return sorted(set(getattr(people, column)[people.is_listed]) - {""})


def find_places(people: People, column: str, text: str) -> list[str]:
    """Returns the clubs or regions that are called this, or else those whose names have it."""
    sought = fold_alphanumeric(text)
    folded_names = {name: fold_alphanumeric(name) for name in list_places(people, column)}
    same_names = [name for name, folded in folded_names.items() if folded == sought]
    longer_names = [name for name, folded in folded_names.items() if sought and sought in folded]
    return same_names or longer_names


@dataclass(frozen=True)
class Selection:
    """The request names its type, and the history has the span's games and lists, and no others."""

    history: History
    disclosure: Disclosure
    span: Span
    request: SelectionRequest
    name_ranks: Array  # These put the people in alphabetical order.

    @cached_property
    def _figures(self) -> SelectionTable:
        """Returns a row for every person, in the history's order."""
        history = self.history
        type_index = RATING_TYPES.index(self.request.type)
        ratings = np.array(
            [history.ratings_by_list[month][type_index] for month in self.span.months]
        )
        list_counts = (ratings > 0).sum(axis=0)
        sides = history.sides.rows(history.sides.is_counted & (history.sides.type == type_index))
        new_ratings = history.new_ratings.rows(history.new_ratings.type == type_index)
        games = np.bincount(sides.player, minlength=len(history.people))
        games += sum_by_group(new_ratings.player, new_ratings.games, len(games))
        people = self.disclosure.people
        return SelectionTable(
            id=people.id,
            name=people.name,
            birth_year=blank_zeros(people.birth_year),
            rating=blank_zeros(ratings[-1]),
            average=ratings.sum(axis=0) / np.where(list_counts, list_counts, np.nan),
            peak=blank_zeros(ratings.max(axis=0)),
            games=games,
        )

    def _list_criteria(self) -> Iterator[_Criterion]:
        request = self.request
        people = self.history.people
        if request.born_from or request.born_to:
            yield _Criterion("birth_year", self._years_outside == 0, people.birth_year == 0)
        if request.sex:
            yield _Criterion("sex", people.sex == request.sex, people.sex == "")
        for column in ("club", "region"):
            if text := getattr(request, column):
                names = getattr(people, column)
                places = set(find_places(people, column, text))
                is_met = map_distinct(names, places.__contains__, bool)
                yield _Criterion(column, is_met, names == "")
        has_games = (self._figures.games >= request.min_games) | self._is_unrated_and_playing
        yield _Criterion("games", has_games, np.zeros(len(people), bool))
        yield _Criterion("rating", self._figures.rating > 0, self._is_unrated_and_playing)

    @cached_property
    def _criteria(self) -> list[_Criterion]:
        return list(self._list_criteria())

    @cached_property
    def _is_unrated_and_playing(self) -> Array:
        """Marks those who have no rating, though they played enough games, rated or not."""
        sides = self.history.sides
        is_of_type = sides.type == RATING_TYPES.index(self.request.type)
        games = sum_by_group(sides.player, is_of_type, len(self.history.people))
        marks: Array = np.isnan(self._figures.rating) & (games >= max(self.request.min_games, 1))
        return marks

    @cached_property
    def _years_outside(self) -> Array:
        """Returns by how many years each person was born too early or too late."""
        birth_years = self.history.people.birth_year
        allowed_years = np.clip(birth_years, self.request.born_from, self.request.born_to or None)
        years: Array = abs(birth_years - allowed_years)
        return years

    def _meets_all_but(self, *columns: str) -> Array:
        meets_all = self.history.people.is_listed.copy()
        for criterion in self._criteria:
            if criterion.column not in columns:
                meets_all &= criterion.is_met & ~criterion.is_unknown
        return meets_all

    def _rank_among(self, is_rival: Array) -> Array:
        """Returns the rank that each person has, or would have if they alone were let in."""
        figures = np.nan_to_num(getattr(self._figures, self.request.by))
        ranks: Array = np.searchsorted(np.sort(-figures[is_rival]), -figures) + 1
        return ranks

    @cached_property
    def _ranks(self) -> Array:
        return self._rank_among(self._meets_all_but())

    @cached_property
    def _shown_ranks(self) -> Array:
        """A gap in a public copy would tell that a hidden player meets the criteria."""
        return self._rank_among(self._meets_all_but() & self.disclosure.people.is_listed)

    @cached_property
    def _is_in_places(self) -> Array:
        return self._ranks <= (self.request.places or len(self._ranks) + 1)

    @cached_property
    def _is_selected(self) -> Array:
        is_selected: Array = self._meets_all_but() & self._is_in_places
        return is_selected

    @property
    def unnamed_count(self) -> int:
        """Counts those who are selected, and whom a public copy leaves out."""
        return int(self._is_selected.sum()) - len(self.selected)

    def _best_first(self, is_wanted: Array) -> Array:
        people = np.flatnonzero(is_wanted & self.disclosure.people.is_listed)
        figures = self._figures.rows(people)
        keys = (self.name_ranks[people], -figures.rating, -getattr(figures, self.request.by))
        return people[np.lexsort(keys)]

    @cached_property
    def selected(self) -> SelectionTable:
        people = self._best_first(self._is_selected)
        return replace(self._figures.rows(people), rank=self._shown_ranks[people])

    def _missed(self, people: Array, reasons: list[Phrase]) -> MissedTable:
        table = MissedTable.from_table(self._figures.rows(people))
        ranks = blank_zeros(np.where(table.rating > 0, self._shown_ranks[people], 0))
        return replace(table, rank=ranks, reason=object_array(reasons))

    def near_misses(self) -> Iterator[MissedTable]:
        """Yields, for each reason, those whom nothing else kept out."""
        request = self.request
        figures = self._figures
        is_next = self._meets_all_but() & ~self._is_selected
        if is_next.any():
            last_rank = self._ranks[is_next].min() + setting("selection", "next_places") - 1
            people = self._best_first(is_next & (self._ranks <= last_rank))
            reason = phrase("selection.outside_places")
            yield self._missed(people, [reason] * len(people))

        lacks_games = self._meets_all_but("games") & (figures.games < request.min_games)
        people = self._best_first(lacks_games & self._is_in_places)
        shortfalls = (request.min_games - figures.games[people]).astype(int).tolist()
        yield self._missed(people, [phrase("selection.games_short", count=n) for n in shortfalls])

        # That reason would tell the public a year of birth.
        if not self.disclosure.is_public:
            yield self._missed_by_age()

    def _missed_by_age(self) -> MissedTable:
        birth_years = self.history.people.birth_year
        is_near = (birth_years > 0) & (self._years_outside == 1)
        people = self._best_first(self._meets_all_but("birth_year") & is_near & self._is_in_places)
        is_older = birth_years[people] < self.request.born_from
        keys = np.where(is_older, "selection.year_too_old", "selection.year_too_young")
        return self._missed(people, list(map(phrase, keys.tolist())))

    @cached_property
    def undecided(self) -> MissedTable:
        """Returns those who may qualify, if a detail that nobody has given turns out so."""
        criteria = self._criteria
        is_possible = np.all([each.is_met | each.is_unknown for each in criteria], axis=0)
        lacks_detail = np.any([each.is_unknown for each in criteria], axis=0)
        could_get_place = self._is_in_places | self._is_unrated_and_playing
        is_undecided = is_possible & lacks_detail & could_get_place
        people = self._best_first(is_undecided & (not self.disclosure.is_public))
        return self._missed(people, list(map(self._say_what_is_unknown, people.tolist())))

    def _say_what_is_unknown(self, person: int) -> Phrase:
        if self._is_unrated_and_playing[person]:
            return phrase("selection.unrated")
        columns = [each.column for each in self._criteria if each.is_unknown[person]]
        return phrase("selection.unknown", details=[phrase(f"column.{name}") for name in columns])
