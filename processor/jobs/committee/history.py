"""Gathers the stored months into one history."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

import numpy as np

from processor.archive.carry_tables import CarriedRatings
from processor.jobs.committee.events import NO_EVENT, EventNumbering
from processor.jobs.committee.months import StoredMonth
from processor.jobs.committee.people import PeopleIndex
from processor.jobs.federation.federation import Federation
from processor.jobs.public.month import report_rules_or_fide
from processor.model.arrays import NO_ROW, Array, group_rows, map_distinct, sum_by_group
from processor.model.codes import (
    HUNDREDTHS_PER_POINT,
    OVER_THE_BOARD_STATUSES,
    PLAYED,
    RATING_TYPES,
    WIN,
    GameStatus,
    RatingSource,
)
from processor.model.committee.history import EventResults, History, NewRatings, PlayedSides
from processor.model.committee.requests import Span
from processor.model.months import Month
from processor.model.report.fields import fill_blanks
from processor.rules.editions import Rules

_PLAYED_CODES = frozenset(status.code for status in OVER_THE_BOARD_STATUSES)


def _type_indexes(types: Array) -> Array:
    return map_distinct(types, RATING_TYPES.index, np.int8)


class HistoryReader:
    """Reads some published months, which come oldest first and end with the report's last."""

    def __init__(self, federation: Federation, periods: list[Month]) -> None:
        self._stored = {
            period: StoredMonth(federation, period)
            for period in federation.folder.published_months()
        }
        self.months = [self._stored[period] for period in periods]
        self.latest_month = self._stored[max(self._stored)]  # It may come after those.
        self.people_index = PeopleIndex(self.months)

    @cached_property
    def _events(self) -> EventNumbering:
        """An event may go on after the last month, and then it has no winner yet."""
        later_months = [
            month
            for period, month in self._stored.items()
            if period > self.months[-1].period and month.has_continued_event
        ]
        return EventNumbering([*self.months, *later_months])

    def read(self, lists: Collection[Month]) -> History:
        """Returns the months' games, and the ratings on these lists."""
        last_report = self.months[-1].report
        return History(
            months=[month.period for month in self.months],
            types=[name for name in RATING_TYPES if last_report.metadata_months(f"lists.{name}")],
            people=self.people_index.people,
            sides=PlayedSides.concat(list(map(self._read_sides, self.months))),
            new_ratings=NewRatings.concat(list(map(self._read_new_ratings, self.months))),
            ratings_by_list={period: self._read_ratings(period) for period in lists},
        )

    def read_with_results(self, lists: Collection[Month], span: Span) -> History:
        """Returns that, and the results of the events that ended in the span."""
        rules = report_rules_or_fide(self.months[-1].report)
        results = [self._read_results(self._stored[period], rules) for period in span.months]
        return replace(self.read(lists), results=EventResults.concat(results))

    def _read_sides(self, month: StoredMonth) -> PlayedSides:
        games = month.games
        events = self._events.number_rows(month.period, games)
        is_played = map_distinct(games.status, _PLAYED_CODES.__contains__, bool)
        sides = PlayedSides(
            period=int(month.period),
            type=_type_indexes(games.type),
            player=self.people_index.find(games.id),
            opponent=self.people_index.find(games.opponent_id),
            event=events,
            rating=fill_blanks(games.rating, 0),
            opponent_rating=fill_blanks(games.opponent_rating, 0),
            score=fill_blanks(games.score * WIN, 0),
            expected=fill_blanks(np.rint(games.expected * HUNDREDTHS_PER_POINT), 0),
            is_counted=games.status == GameStatus.COUNTED.code,
        )
        is_of_rated_event = sides.is_counted | (events != NO_EVENT)
        return sides.rows(is_played & is_of_rated_event & (sides.opponent != NO_ROW))

    def _read_new_ratings(self, month: StoredMonth) -> NewRatings:
        games = month.games
        is_counted = games.status == GameStatus.COUNTED.code
        starts = games.rows(is_counted & (games.source == RatingSource.START.code))
        starts = starts.rows(group_rows(starts.type, starts.id)[1])
        if len(starts):
            # An event that began before a player's first list has them at the starting rating too.
            old_ratings = self._read_ratings(month.period.previous)
            was_rated = (
                old_ratings[_type_indexes(starts.type), self.people_index.find(starts.id)] > 0
            )
            starts = starts.rows(~was_rated)
        first_ratings = month.first_ratings
        new_ratings = NewRatings(
            period=int(month.period),
            type=_type_indexes(np.concatenate([first_ratings.type, starts.type])),
            player=self.people_index.find(np.concatenate([first_ratings.id, starts.id])),
            rating=np.concatenate([first_ratings.rating, starts.rating]),
            games=np.concatenate([first_ratings.games, np.zeros(len(starts))]),
        )
        return new_ratings.rows(new_ratings.player != NO_ROW)

    def _read_ratings(self, period: Month) -> Array:
        if period in self._stored:
            return self._spread_ratings(self._stored[period].ratings)
        return self._spread_ratings(self._stored[period.next].read_opening_ratings())

    def _spread_ratings(self, table: CarriedRatings) -> Array:
        """Of two rows for one person, the later holds, unless it has an ID that has since gone."""
        people = self.people_index.find(table.id)
        is_current_id = table.id == self.people_index.people.id[people]
        has_rating = table.rating > 0
        # Whoever had a rating under one ID only had that rating.
        lacks_any = np.isin(people, people[~is_current_id & has_rating]) & ~has_rating
        rows = np.flatnonzero((people != NO_ROW) & ~lacks_any)
        rows = rows[np.argsort(is_current_id[rows], kind="stable")]
        ratings = np.zeros((len(RATING_TYPES), len(self.people_index.people)), int)
        ratings[_type_indexes(table.type[rows]), people[rows]] = fill_blanks(table.rating[rows], 0)
        return ratings

    def _read_results(self, month: StoredMonth, rules: Rules) -> EventResults:
        standings = month.read_standings(rules)
        table = standings.table
        results = standings.results
        is_against_rated = (results.status == PLAYED) & (table.rating[results.opponent] > 0)
        events = self._events.number_rows(month.period, table)
        has_ended = map_distinct(events, self._events.last_periods.__getitem__, int) == month.period
        sections, _ = group_rows(table.file, table.event, table.type)
        unfinished_sections = sections[results.player[results.status == GameStatus.UNFINISHED]]
        event_results = EventResults(
            period=int(month.period),
            type=_type_indexes(table.type),
            player=self.people_index.find(table.id),
            event=table.event,
            entrants=np.bincount(sections)[sections],
            is_unfinished=np.isin(sections, unfinished_sections),
            place=table.place,
            games=table.games,
            score=table.points * WIN,
            rated_games=sum_by_group(results.player, is_against_rated, len(table)),
            performance=fill_blanks(table.performance, 0),
        )
        return event_results.rows(has_ended)
