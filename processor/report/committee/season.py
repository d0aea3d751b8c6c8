"""Works out a season's tables for one rating type."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from processor.model.arrays import (
    NO_ROW,
    Array,
    first_rows,
    group_rows,
    object_array,
    ranks_within_groups,
    sum_by_group,
)
from processor.model.codes import RATING_TYPES, WIN
from processor.model.committee.history import Disclosure, EventResults, History, PersonRows
from processor.model.committee.requests import Span
from processor.model.committee.tables import (
    ActiveTable,
    DescribedPlayers,
    GroupRanking,
    GroupsTable,
    ImprovedTable,
    MonthsTable,
    NewcomersTable,
    PerformancesTable,
    SeasonTable,
    WinnersTable,
)
from processor.model.months import MONTHS_PER_YEAR
from processor.model.report.fields import blank_zeros, month_texts, nullable_ints, to_decimals
from processor.model.report.standings import SIDES_PER_GAME
from processor.model.table import Table
from processor.report.committee.groups import Division
from processor.resources import setting

_Rows = TypeVar("_Rows", bound=PersonRows)
_Ranking = TypeVar("_Ranking", bound=GroupRanking)


class Activity(NamedTuple):
    """Who and what was played over the board, rated or not."""

    players: int
    games: int
    events: int


def season_before(span: Span) -> Span:
    """Returns the same months of the year, as many years earlier as keeps the two apart."""
    year_count = -(-len(span.months) // MONTHS_PER_YEAR)
    return span.earlier_by(year_count * MONTHS_PER_YEAR)


@dataclass(frozen=True)
class Season:
    """One rating type's season. The first of the divisions has a single group: its subject."""

    history: History
    disclosure: Disclosure
    span: Span
    rating_type: str
    min_games: int
    divisions: list[Division]
    name_ranks: Array  # These put the people in alphabetical order.

    @property
    def _type_index(self) -> int:
        return RATING_TYPES.index(self.rating_type)

    @cached_property
    def _is_subject(self) -> Array:
        is_subject: Array = self.divisions[0].group_by_person != NO_ROW
        return is_subject

    @cached_property
    def _may_be_ranked(self) -> Array:
        may_be_ranked: Array = self._is_subject & self.disclosure.people.is_listed
        return may_be_ranked

    def _select(self, table: _Rows, span: Span | None = None) -> _Rows:
        first, last = span or self.span
        is_in_span = (table.period >= first) & (table.period <= last)
        return table.rows(is_in_span & (table.type == self._type_index))

    def activity(self, span: Span) -> Activity | None:
        """Returns everyone's activity, or None if some of those lists were not published."""
        if not set(span.months) <= set(self.history.months):
            return None
        sides = self._select(self.history.sides, span)
        return Activity(
            players=len(np.unique(sides.player)),
            games=len(sides) // SIDES_PER_GAME,
            events=len(np.unique(sides.event)),
        )

    def _count_by_month(self, span: Span) -> Array:
        """Returns a row for each figure of Activity, with NaN for a list that was not published."""
        unknown = [np.nan] * len(Activity._fields)
        counts = [self.activity(Span(month, month)) or unknown for month in span.months]
        return np.array(counts, float).T

    @cached_property
    def months(self) -> MonthsTable:
        players, games, events = self._count_by_month(self.span)
        old_players, old_games, old_events = self._count_by_month(season_before(self.span))
        return MonthsTable(
            type=self.rating_type,
            period=[str(month) for month in self.span.months],
            players=players,
            players_before=old_players,
            games=games,
            games_before=old_games,
            events=events,
            events_before=old_events,
        )

    @cached_property
    def _totals(self) -> SeasonTable:
        """Returns a row for every person, in the history's order."""
        people = self.disclosure.people
        sides = self._select(self.history.sides)
        sides = sides.rows(sides.is_counted)
        _, first_sides = group_rows(sides.player, sides.event)
        old_ratings = self.history.ratings_by_list[self.span.first.previous][self._type_index]
        new_ratings = self.history.ratings_by_list[self.span.last][self._type_index]
        lacks_rating = (old_ratings == 0) | (new_ratings == 0)
        return SeasonTable(
            type=self.rating_type,
            id=people.id,
            name=people.name,
            old_rating=blank_zeros(old_ratings),
            new_rating=blank_zeros(new_ratings),
            change=nullable_ints(new_ratings - old_ratings, blank=lacks_rating),
            games=np.bincount(sides.player, minlength=len(people)),
            score=to_decimals(sum_by_group(sides.player, sides.score, len(people)), WIN),
            events=np.bincount(sides.player[first_sides], minlength=len(people)),
        )

    @cached_property
    def _active_people(self) -> Array:
        """Returns those with a counted game, in alphabetical order."""
        people = np.flatnonzero(self._may_be_ranked & (self._totals.games > 0))
        return people[np.argsort(self.name_ranks[people])]

    @cached_property
    def players(self) -> SeasonTable:
        return self._totals.rows(self._active_people)

    @cached_property
    def _improved_people(self) -> Array:
        """Returns those who gained, and played enough, the largest gain first."""
        players = self.players
        people = self._active_people[(players.change > 0) & (players.games >= self.min_games)]
        return people[np.argsort(-self._totals.change[people], kind="stable")]

    @property
    def newly_rated_count(self) -> int:
        """Counts those who played enough to be among the most improved, but had no old rating."""
        players = self.players
        return int((np.isnan(players.old_rating) & (players.games >= self.min_games)).sum())

    @cached_property
    def most_improved(self) -> ImprovedTable:
        totals = self._totals.rows(self._improved_people)
        return self._rank(ImprovedTable.from_table(totals), self._improved_people, totals.change)

    @cached_property
    def most_active(self) -> ActiveTable:
        players = self.players
        return self._rank(ActiveTable.from_table(players), self._active_people, players.games)

    @cached_property
    def _results(self) -> EventResults:
        return self._select(replace(self.history.results, event=self.disclosure.event_names))

    @cached_property
    def best_performances(self) -> PerformancesTable:
        """Ranks each player's best performance."""
        results = self._results
        has_enough_games = results.rated_games >= setting("season", "performance_games")
        results = results.rows(has_enough_games & self._may_be_ranked[results.player])
        results = results.rows(np.lexsort((self.name_ranks[results.player], -results.performance)))
        results = results.rows(ranks_within_groups(results.player) == 0)
        people = self.disclosure.people.rows(results.player)
        table = PerformancesTable(
            id=people.id,
            name=people.name,
            event=results.event,
            period=month_texts(results.period),
            performance=results.performance,
            points=to_decimals(results.score, WIN),
            games=results.games,
        )
        return self._rank(table, results.player, results.performance)

    def _rank(self, table: _Ranking, people: Array, figures: Array) -> _Ranking:
        """Returns the leading rows of each group. Both arrays have an item for each row."""
        parts = []
        for position, (groups, group_by_person) in enumerate(self.divisions):
            rows = np.flatnonzero(group_by_person[people] != NO_ROW)
            rows = rows[np.lexsort((-figures[rows], group_by_person[people[rows]]))]
            group_by_row = group_by_person[people[rows]]
            # Equal figures share the rank of the first of them.
            ties, first_of_tie = group_rows(group_by_row, figures[rows])
            ranks = ranks_within_groups(group_by_row)[first_of_tie][ties] + 1
            leaders = replace(
                table.rows(rows),
                type=self.rating_type,
                group=object_array(group.label for group in groups)[group_by_row],
                rank=ranks,
                club=self.disclosure.people.club[people[rows]],
            )
            length = setting("season", "leaders_in_group" if position else "leaders")
            parts.append(leaders.rows(ranks <= length))
        return table.concat(parts)

    def _describe(self, rows: PersonRows) -> Table:
        people = self.disclosure.people.rows(rows.player)
        return replace(
            DescribedPlayers.from_table(people),
            type=self.rating_type,
            period=month_texts(rows.period),
        )

    @cached_property
    def _wins(self) -> EventResults:
        results = self._results
        return results.rows((results.place == 1) & self._is_subject[results.player])

    @cached_property
    def winners(self) -> WinnersTable:
        wins = self._wins
        return replace(
            WinnersTable.from_table(self._describe(wins)),
            event=wins.event,
            players=wins.entrants,
            points=to_decimals(wins.score, WIN),
            games=wins.games,
            unfinished=wins.is_unfinished,
        )

    @cached_property
    def newcomers(self) -> NewcomersTable:
        """Returns the season's first ratings, in order of the rating at its end."""
        rows = self._select(self.history.new_ratings)
        rows = rows.rows(self._may_be_ranked[rows.player])
        last_ratings = self.history.ratings_by_list[self.span.last][self._type_index]
        rows = rows.rows(np.lexsort((self.name_ranks[rows.player], -last_ratings[rows.player])))
        return replace(
            NewcomersTable.from_table(self._describe(rows)),
            rating=rows.rating,
            new_rating=blank_zeros(last_ratings[rows.player]),
        )

    def group_totals(self) -> Iterator[GroupsTable]:
        """Yields the totals of each division but the first."""
        for division in self.divisions[1:]:
            table = self._add_up(division)
            yield table.rows((table.games > 0) | (table.events_won > 0) | (table.first_ratings > 0))

    def _add_up(self, division: Division) -> GroupsTable:
        groups, group_by_person = division

        def total(people: Array, values: Array | None = None) -> Array:
            # NO_ROW is moved up to a first group, which is then dropped.
            return np.bincount(group_by_person[people] + 1, values, len(groups) + 1)[1:]

        players = self.players
        has_change = ~np.isnan(players.change)
        changed_counts = total(self._active_people[has_change])
        change_sums = total(self._active_people[has_change], players.change[has_change])
        first_ratings = self._select(self.history.new_ratings).player
        return GroupsTable(
            type=self.rating_type,
            group=object_array(group.label for group in groups),
            players=total(self._active_people),
            games=total(self._active_people, players.games),
            change=nullable_ints(
                np.rint(change_sums / np.maximum(changed_counts, 1)), blank=changed_counts == 0
            ),
            events_won=total(self._wins.player[self._may_be_ranked[self._wins.player]]),
            first_ratings=total(first_ratings[self._may_be_ranked[first_ratings]]),
            most_improved=self._name_most_improved(division),
        )

    def _name_most_improved(self, division: Division) -> Array:
        """Returns for each group the name of its most improved player, or of all who tie."""
        people = self._improved_people
        people = people[division.group_by_person[people] != NO_ROW]
        groups = division.group_by_person[people]
        changes = self._totals.change[people]
        is_leader = changes == changes[first_rows(groups)[groups]]
        names: list[list[str]] = [[] for _ in division.groups]
        for person, group in zip(people[is_leader], groups[is_leader], strict=True):
            names[group].append(self.disclosure.people.name[person])
        return object_array(map("; ".join, names))
