"""Merges the supplied lists into one table of players, and one list for each type and month."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from processor.model.arrays import Array, factorize, mask_of_rows, object_array
from processor.model.codes import GAMES_GUESSED, NOT_GIVEN, PEAK_GUESSED, Guess
from processor.model.decisions import Person
from processor.model.inputs import (
    CarryOver,
    ListFacts,
    ListPart,
    PendingGames,
    Players,
    SuppliedList,
)
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.phrase import phrase, type_phrase
from processor.model.ratings import ListFactsByType
from processor.model.rules.summary import BelowFloor
from processor.model.table import Column, Columns
from processor.resolve.context import MonthContext
from processor.resolve.list_selection import ListKey, fill_missing_ids, list_key
from processor.resolve.period import month_of_list
from processor.resources import setting
from processor.text.language import format_person
from processor.text.names.similarity import could_be_same_name

_MAX_REPEATED_ROWS_REPORTED = 100
# A blank in one of these columns says nothing, so an earlier list's value stays. A value in it
# settles the guesses that stand beside it here.
_GUESSES_BY_LASTING_COLUMN = {
    ListFacts.total_games: GAMES_GUESSED,
    ListFacts.last_game: Guess.LAST_GAME,
    ListFacts.peak: PEAK_GUESSED,
}


@dataclass(frozen=True)
class MergedLists:
    players: Players
    # The players' IDs. Building its hash table takes a second for FIDE's list, so it is shared.
    id_index: "pd.Index[Any]"
    by_type: ListFactsByType
    pending_games: PendingGames
    untyped_files: list[str]  # These were taken as standard lists, since they state no type.
    # Event files gave these players their names, in these spellings.
    spellings_by_player: dict[int, list[str]] = field(default_factory=dict)


class _IndexedList(NamedTuple):
    """A supplied list, and which of the merged players each of its rows is."""

    source: SuppliedList
    player_by_row: Array
    has_old_id: Array  # This marks the rows whose ID a decision has replaced.


def merge_lists(
    lists: list[SuppliedList],
    carry_over: CarryOver | None,
    context: MonthContext,
    apply_floor: bool = True,
) -> MergedLists:
    """Merges the lists by ID. If `apply_floor` is false, even the lowest ratings are kept."""
    lists = [fill_missing_ids(supplied_list, context) for supplied_list in lists]
    ids, id_index, indexed_lists = _index_players(lists, context)

    def month_of(indexed_list: _IndexedList) -> Month:
        return month_of_list(indexed_list.source, context.period)

    merger = _ListMerger(ids, context, apply_floor)
    # A later month's details win. Within a month, the list that was given later wins.
    for indexed_list in sorted(indexed_lists, key=month_of):
        merger.add_details(indexed_list)
    pending_games = PendingGames()
    spellings_by_player: dict[int, list[str]] = defaultdict(list)
    for indexed_list in indexed_lists:
        merger.add_ratings(indexed_list)
        if carry_over and indexed_list.source.carry_over is carry_over:
            pending_players = indexed_list.player_by_row[carry_over.pending.player]
            pending_games = replace(carry_over.pending, player=pending_players)
            for row, spellings in carry_over.spellings_by_row.items():
                spellings_by_player[int(indexed_list.player_by_row[row])] += spellings
    return MergedLists(
        players=Players.from_columns(merger.details, len(ids)),
        id_index=id_index,
        by_type=merger.build_lists(),
        pending_games=pending_games,
        untyped_files=merger.untyped_files,
        spellings_by_player=dict(spellings_by_player),
    )


def _index_players(
    lists: list[SuppliedList], context: MonthContext
) -> tuple[Array, "pd.Index[Any]", list[_IndexedList]]:
    """Returns the distinct IDs, an index of them, and the lists with their rows so numbered."""
    id_columns = [supplied_list.players.id for supplied_list in lists]
    ids, has_old_id = context.decisions.canonical_ids(
        np.concatenate([object_array([]), *id_columns])
    )
    id_index = pd.Index(ids, dtype=object)
    player_by_row = np.arange(len(ids))
    if not id_index.is_unique:
        player_by_row, distinct_ids = factorize(ids)
        ids = object_array(distinct_ids)
        id_index = pd.Index(ids, dtype=object)

    indexed_lists = []
    start = 0
    for supplied_list in lists:
        rows = slice(start, start + len(supplied_list.players))
        indexed_lists.append(_IndexedList(supplied_list, player_by_row[rows], has_old_id[rows]))
        start = rows.stop
    return ids, id_index, indexed_lists


def _has_duplicates(players: Array) -> bool:
    return bool(np.bincount(players, minlength=1).max() > 1)


class _ListMerger:
    """Lays lists over one another, so that what is added later replaces what was there."""

    def __init__(self, ids: Array, context: MonthContext, apply_floor: bool) -> None:
        self.context = context
        self.problems = context.problems
        self.apply_floor = apply_floor
        self.player_count = len(ids)
        self.details: Columns = {Players.id: ids}
        self.facts_by_list: dict[ListKey, Columns] = {}
        self.first_file_by_list: dict[ListKey, str] = {}
        self.untyped_files: list[str] = []

    def add_details(self, indexed_list: _IndexedList) -> None:
        """Takes the names, years of birth and other details that a list gives."""
        source, player_by_row, has_old_id = indexed_list
        for column, values in source.players.present_columns().items():
            if column is Players.id:
                continue
            has_value = values != column.unit.blank
            if column is Players.birth_year:
                location = Location(source.file)
                has_value &= check_birth_years(values, source.labels, location, self.context)
            is_under_current_id = has_value & ~has_old_id
            if column is Players.name and column in self.details:
                self._warn_of_other_names(indexed_list, is_under_current_id)
            if column not in self.details:
                self.details[column] = self._blank_values(column)
            # Of two IDs that are one person's, the one that stays has the last word.
            for is_taken in (has_value & has_old_id, is_under_current_id):
                self.details[column][player_by_row[is_taken]] = values[is_taken]
            if column is Players.name and _has_duplicates(player_by_row):
                self._warn_of_other_names(indexed_list, is_under_current_id)

    def _blank_values(self, column: Column) -> Any:
        return column.coerce(column.unit.blank, self.player_count)

    def _warn_of_other_names(self, indexed_list: _IndexedList, is_checked: Array) -> None:
        """Warns of rows whose name is not that of the merged player with the same ID."""
        players = indexed_list.source.players
        merged_names = self.details[Players.name][indexed_list.player_by_row]
        differing_rows = np.flatnonzero(is_checked & (players.name != merged_names)).tolist()
        rows = [
            row
            for row in differing_rows
            if not could_be_same_name(players.name[row], merged_names[row])
        ]
        if rows:
            names = [
                f"{players.id[row]}: {merged_names[row]} / {players.name[row]}" for row in rows
            ]
            self.problems.warn("list-other-name", indexed_list.source.locate(rows[0]), names=names)

    def add_ratings(self, indexed_list: _IndexedList) -> None:
        """Takes the ratings and other facts that a list gives, for each of its types and months."""
        source = indexed_list.source
        parts = [part for part in source.parts if part.facts.present_columns()]
        if not self.context.options.type and any(not part.type for part in parts):
            self.problems.warn("list-type-assumed", Location(source.file))
            self.untyped_files.append(source.file)
        for part in parts:
            self._add_part(indexed_list, part)

    def _add_part(self, indexed_list: _IndexedList, part: ListPart) -> None:
        source = indexed_list.source
        key = list_key(part, self.context)
        players = indexed_list.player_by_row[part.rows]
        new_facts = part.facts.present_columns()
        if ListFacts.rating in new_facts and self.apply_floor:
            new_facts[ListFacts.rating] = self._floored_ratings(source, part, key)
        if _has_duplicates(players):
            rows = self._choose_one_row_each(indexed_list, part, key)
            players = players[rows]
            new_facts = {column: values[rows] for column, values in new_facts.items()}

        facts = self.facts_by_list.setdefault(key, {})
        self.first_file_by_list.setdefault(key, source.file)
        # Only the reports that this program wrote have `is_k_computed`.
        if ListFacts.is_k_computed in facts and not source.carry_over:
            if ListFacts.k in new_facts:
                new_facts.setdefault(ListFacts.is_k_computed, np.zeros(len(players), np.int8))
            self._warn_of_overridden_ratings(source, key, players, new_facts)
            if source.is_from_fide:
                self._warn_of_players_not_on_fide_list(source, key, players)
        self._overwrite_facts(facts, players, new_facts)

    def _overwrite_facts(self, facts: Columns, players: Array, new_facts: Columns) -> None:
        if ListFacts.rating in facts and ListFacts.rating in new_facts:
            is_changed = facts[ListFacts.rating][players] != new_facts[ListFacts.rating]
            withdraw_peak(facts, players[is_changed])
        for column, values in new_facts.items():
            if column not in facts:
                facts[column] = self._blank_values(column)
            if column not in _GUESSES_BY_LASTING_COLUMN:
                facts[column][players] = values
                continue
            has_value = values != NOT_GIVEN
            updated_players = players[has_value]
            facts[column][updated_players] = values[has_value]
            if ListFacts.guesses in facts and ListFacts.guesses not in new_facts:
                guesses = facts[ListFacts.guesses]
                guessed_players = updated_players[guesses[updated_players] != NOT_GIVEN]
                guesses[guessed_players] &= ~_GUESSES_BY_LASTING_COLUMN[column].value

    def _warn_of_overridden_ratings(
        self, source: SuppliedList, key: ListKey, players: Array, new_facts: Columns
    ) -> None:
        """Warns of the ratings in a report that a list from elsewhere changes."""
        old_ratings = self.facts_by_list[key][ListFacts.rating][players]
        new_ratings = new_facts.get(ListFacts.rating, old_ratings)
        rows = np.flatnonzero((old_ratings > 0) & (old_ratings != new_ratings))
        if not len(rows):
            return
        names = self.details[Players.name][players[rows]]
        changes = zip(names, old_ratings[rows], new_ratings[rows], strict=True)
        self.problems.warn(
            "list-overrides",
            Location(source.file),
            file=source.file,
            type=type_phrase(key.rating_type),
            month=key.month,
            count=len(rows),
            names=sorted(f"{name} ({old} → {new})" for name, old, new in changes),
        )

    def _warn_of_players_not_on_fide_list(
        self, source: SuppliedList, key: ListKey, fide_players: Array
    ) -> None:
        """Warns of the rated players in a report whom FIDE's list lacks.

        They may be national players, or ones that FIDE dropped. Only the officer knows.
        """
        is_rated = self.facts_by_list[key][ListFacts.rating] > 0
        absent_players = np.flatnonzero(is_rated & ~mask_of_rows(fide_players, self.player_count))
        if not len(absent_players):
            return
        names = self.details[Players.name]
        ids = self.details[Players.id]
        persons = (Person(names[player], ids[player]) for player in absent_players)
        self.problems.warn(
            "not-on-fide-list",
            Location(source.file),
            type=type_phrase(key.rating_type),
            month=key.month,
            names=sorted(persons, key=format_person),
        )

    def _floored_ratings(self, source: SuppliedList, part: ListPart, key: ListKey) -> Array:
        """Returns the ratings, with any under the floor dropped or raised, as the rules say."""
        rules = self.context.rules
        current_floor = rules.edition_for_list(key.rating_type, self.context.period).floor
        floor_at_the_time = rules.edition_for_list(key.rating_type, key.month).floor
        # An opening list may be older than the federation's own, lower floor.
        floor = min(floor_at_the_time.rating, current_floor.rating)
        holds_at_floor = current_floor.below is BelowFloor.HOLD
        ratings = part.facts.rating
        is_too_low = (ratings > 0) & (ratings < floor)
        if is_too_low.any():
            rows = part.rows[is_too_low]
            self.problems.warn(
                "held-at-floor" if holds_at_floor else "under-floor",
                source.locate(int(rows[0])),
                floor=floor,
                type=type_phrase(key.rating_type),
                names=source.labels[rows].tolist(),
            )
        return np.where(is_too_low, floor if holds_at_floor else 0, ratings)

    def _choose_one_row_each(
        self, indexed_list: _IndexedList, part: ListPart, key: ListKey
    ) -> Array:
        """Returns one row of the part for each player, and reports the others.

        Of one person's two IDs, the one that stays gives the rating, if it has one.
        """
        players = indexed_list.player_by_row[part.rows]
        has_old_id = indexed_list.has_old_id[part.rows]
        ratings = part.facts.rating
        order = np.lexsort((has_old_id, ratings <= 0, players))
        sorted_players = players[order]
        repeat_positions = np.flatnonzero(sorted_players[1:] == sorted_players[:-1]) + 1

        source = indexed_list.source
        is_latest_list = key.month == self.context.period.previous
        for position in repeat_positions[:_MAX_REPEATED_ROWS_REPORTED].tolist():
            row = int(order[position])
            preferred_row = int(order[position - 1])
            if not (has_old_id[row] or has_old_id[preferred_row]):
                self._report_repeated_id(source, part, row, preferred_row)
            elif ratings[row] > 0 and is_latest_list:
                list_row = int(part.rows[row])
                self.problems.warn(
                    "rating-given-up",
                    source.locate(list_row),
                    id=source.players.id[list_row],
                    rating=ratings[row],
                    kept=ratings[preferred_row],
                )
        return np.delete(order, repeat_positions)

    def _report_repeated_id(
        self, source: SuppliedList, part: ListPart, row: int, other_row: int
    ) -> None:
        """Reports two rows of a part that have one ID. That is an error unless they agree."""
        list_row = int(part.rows[row])
        other_list_row = int(part.rows[other_row])
        location = source.locate(list_row)
        other_place = source.locate(other_list_row).place
        player_id = source.players.id[list_row]
        columns = part.facts.present_columns().values()
        facts_agree = all(values[row] == values[other_row] for values in columns)
        labels = source.labels
        if facts_agree and could_be_same_name(labels[list_row], labels[other_list_row]):
            self.problems.note("list-row-repeated", location, id=player_id, other=other_place)
        else:
            self.problems.error("list-id-twice", location, id=player_id, other=other_place)

    def build_lists(self) -> ListFactsByType:
        """Returns the merged lists, and reports any for which no file gave ratings."""
        lists: ListFactsByType = {}
        for key, facts in sorted(self.facts_by_list.items()):
            if ListFacts.rating in facts:
                lists_by_month = lists.setdefault(key.rating_type, {})
                lists_by_month[key.month] = ListFacts.from_columns(facts, self.player_count)
            else:
                self.problems.error(
                    "list-without-ratings",
                    Location(self.first_file_by_list[key]),
                    advice=phrase("list_advice.no_ratings", type=type_phrase(key.rating_type)),
                )
        return lists


def withdraw_peak(facts: Columns, players: Array) -> None:
    """Blanks these players' peaks where they equal their ratings, which have proved wrong."""
    if ListFacts.peak in facts:
        peaks = facts[ListFacts.peak]
        is_at_peak = peaks[players] == facts[ListFacts.rating][players]
        peaks[players[is_at_peak]] = NOT_GIVEN


def check_birth_years(
    years: Array, names: Array, location: Location, context: MonthContext
) -> Array:
    """Returns a mask of the years of birth that are blank or possible, and warns of the rest."""
    earliest_year = setting("plausible", "earliest_birth_year")
    latest_year = context.period.year - setting("plausible", "youngest_age")
    is_possible: Array = (years == 0) | ((years >= earliest_year) & (years <= latest_year))
    if not is_possible.all():
        context.problems.warn("impossible-birth", location, names=names[~is_possible].tolist())
    return is_possible
