"""Merges the supplied lists into one table of players, and one list for each type and month."""

from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd

from processor.model.arrays import Array, factorize, mask_of_rows, object_array
from processor.model.codes import GAMES_GUESSED, NOT_GIVEN, PEAK_GUESSED, STANDARD, Guess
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
from processor.model.phrase import type_phrase
from processor.model.ratings import ListFactsByType
from processor.model.rules.summary import BelowFloor
from processor.model.table import Columns
from processor.resolve.context import MonthContext
from processor.resolve.list_selection import fill_missing_ids
from processor.resolve.period import month_of_list
from processor.resources import setting
from processor.text.language import format_person
from processor.text.names.similarity import could_be_same_name

_MOST_TOLD = 100
# A blank in these says nothing, so an earlier list's value stays. A value settles these guesses.
_LASTING_FACTS = {
    ListFacts.total_games: GAMES_GUESSED,
    ListFacts.last_game: Guess.LAST_GAME,
    ListFacts.peak: PEAK_GUESSED,
}


@dataclass(frozen=True)
class MergedLists:
    players: Players
    id_index: "pd.Index[Any]"  # of the players; building its hash table takes a second for FIDE's list, so it is shared
    by_type: ListFactsByType
    pending_games: PendingGames
    untyped_files: list[str]  # the files that were taken as standard lists for want of a type


@dataclass(frozen=True)
class _Numbered:
    """A supplied list, and which of the known players each of its rows is."""

    supplied: SuppliedList
    player: Array
    old_id: Array  # the row has an ID that a decision has replaced


def merge_lists(
    lists: list[SuppliedList],
    report: CarryOver | None,
    context: MonthContext,
    apply_floor: bool = True,
) -> MergedLists:
    """Without `floor`, even the lowest ratings are kept."""
    lists = [fill_missing_ids(own, context) for own in lists]
    ids, old_id = context.decisions.canonical_ids(
        np.concatenate([object_array([]), *(own.players.id for own in lists)])
    )
    index, player = pd.Index(ids, dtype=object), np.arange(len(ids))
    if not index.is_unique:
        player, different = factorize(ids)
        ids = object_array(different)
        index = pd.Index(ids, dtype=object)
    edges = pairwise([0, *accumulate(len(own.players) for own in lists)])
    numbered = [
        _Numbered(own, player[a:b], old_id[a:b]) for own, (a, b) in zip(lists, edges, strict=True)
    ]

    merger = _Merger(ids, context, apply_floor)
    # A later month's details win, and within a month the list given later.
    for own in sorted(numbered, key=lambda own: month_of_list(own.supplied, context.period)):
        merger.add_details(own)
    pending = PendingGames()
    for own in numbered:
        merger.add_ratings(own)
        if report and own.supplied.carry_over is report:
            pending = replace(report.pending, player=own.player[report.pending.player])
    return MergedLists(
        Players.from_columns(merger.details, len(ids)),
        index,
        merger.lists(),
        pending,
        merger.untyped,
    )


def _any_twice(players: Array) -> bool:
    return bool(np.bincount(players, minlength=1).max() > 1)


class _Merger:
    def __init__(self, ids: Array, context: MonthContext, floor: bool) -> None:
        self.has_floor = floor
        self.untyped: list[str] = []
        self.context, self.problems, self.size = context, context.problems, len(ids)
        self.details: Columns = {Players.id: ids}
        self.merged: dict[tuple[str, Month], Columns] = {}
        self.first_file: dict[tuple[str, Month], str] = {}

    def add_details(self, own: _Numbered) -> None:
        supplied = own.supplied
        for column, values in supplied.players.present_columns().items():
            if column is Players.id:
                continue
            given = values != column.unit.blank
            if column is Players.birth_year:
                given &= check_birth_years(
                    values, supplied.labels, Location(supplied.file), self.context
                )
            if column is Players.name and column in self.details:
                self._warn_of_other_names(own, given & ~own.old_id)
            if column not in self.details:
                self.details[column] = column.coerce(column.unit.blank, self.size)
            # Of two IDs that are one person's, the one that stays has the last word.
            for rows in (given & own.old_id, given & ~own.old_id):
                self.details[column][own.player[rows]] = values[rows]
            if column is Players.name and _any_twice(own.player):
                self._warn_of_other_names(own, given & ~own.old_id)

    def _warn_of_other_names(self, own: _Numbered, given: Array) -> None:
        players, known = own.supplied.players, self.details[Players.name][own.player]
        differing = np.flatnonzero(given & (players.name != known)).tolist()
        if other := [
            row for row in differing if not could_be_same_name(players.name[row], known[row])
        ]:
            pairs = [f"{players.id[row]}: {known[row]} / {players.name[row]}" for row in other]
            self.problems.warn("list-other-name", own.supplied.locate(other[0]), names=pairs)

    def add_ratings(self, own: _Numbered) -> None:
        default = self.context.options.type
        parts = [part for part in own.supplied.parts if part.facts.present_columns()]
        if not default and any(not part.type for part in parts):
            self.problems.warn("list-type-assumed", Location(own.supplied.file))
            self.untyped.append(own.supplied.file)
        for part in parts:
            self._add_part(
                own,
                part,
                (part.type or default or STANDARD, part.month or self.context.period.previous),
            )

    def _add_part(self, own: _Numbered, part: ListPart, key: tuple[str, Month]) -> None:
        players, columns = own.player[part.rows], part.facts.present_columns()
        if ListFacts.rating in columns and self.has_floor:
            columns[ListFacts.rating] = self._above_floor(own.supplied, part, key)
        if _any_twice(players):
            kept = self._one_row_each(own, part, is_latest=key[1] == self.context.period.previous)
            players, columns = (
                players[kept],
                {column: values[kept] for column, values in columns.items()},
            )
        merged = self.merged.setdefault(key, {})
        self.first_file.setdefault(key, own.supplied.file)
        if ListFacts.is_k_computed in merged and not own.supplied.carry_over:
            self._override_report(own.supplied, key, players, columns)
        if ListFacts.rating in merged and ListFacts.rating in columns:
            withdraw_peak(
                merged, players[merged[ListFacts.rating][players] != columns[ListFacts.rating]]
            )
        for column, values in columns.items():
            if column not in merged:
                merged[column] = column.coerce(column.unit.blank, self.size)
            given = values != NOT_GIVEN if column in _LASTING_FACTS else slice(None)
            merged[column][players[given]] = values[given]
            if (
                column in _LASTING_FACTS
                and ListFacts.guesses in merged
                and ListFacts.guesses not in columns
            ):
                guesses = merged[ListFacts.guesses]
                guesses[players[given][guesses[players[given]] != NOT_GIVEN]] &= ~_LASTING_FACTS[
                    column
                ].value

    def _override_report(
        self, supplied: SuppliedList, key: tuple[str, Month], players: Array, new: Columns
    ) -> None:
        if ListFacts.k in new:
            new.setdefault(ListFacts.is_k_computed, np.zeros(len(players), np.int8))
        ours = self.merged[key][ListFacts.rating][players]
        theirs = new.get(ListFacts.rating, ours)
        if len(changed := np.flatnonzero((ours > 0) & (ours != theirs))):
            names = self.details[Players.name][players[changed]]
            shown = sorted(map("{} ({} → {})".format, names, ours[changed], theirs[changed]))
            details = {"file": supplied.file, "type": type_phrase(key[0]), "month": key[1]}
            self.problems.warn(
                "list-overrides",
                Location(supplied.file),
                **details,
                count=len(changed),
                names=shown,
            )
        absent = np.flatnonzero(
            (self.merged[key][ListFacts.rating] > 0) & ~mask_of_rows(players, self.size)
        )
        if supplied.is_from_fide and len(absent):
            # They may be national players or ones that FIDE dropped; only the officer knows.
            people = (
                Person(self.details[Players.name][p], self.details[Players.id][p]) for p in absent
            )
            names = sorted(people, key=format_person)
            self.problems.warn(
                "not-on-fide-list",
                Location(supplied.file),
                type=type_phrase(key[0]),
                month=key[1],
                names=names,
            )

    def _above_floor(self, supplied: SuppliedList, part: ListPart, key: tuple[str, Month]) -> Array:
        """An opening list may be older than the federation's own, lower floor."""
        rating, now = (
            part.facts.rating,
            self.context.rules.edition_for_list(key[0], self.context.period).floor,
        )
        floor = min(self.context.rules.edition_for_list(*key).floor.rating, now.rating)
        low, holds = (rating > 0) & (rating < floor), now.below is BelowFloor.HOLD
        if low.any():
            rows = part.rows[low]
            where, names = supplied.locate(int(rows[0])), supplied.labels[rows].tolist()
            code = "held-at-floor" if holds else "under-floor"
            self.problems.warn(code, where, floor=floor, type=type_phrase(key[0]), names=names)
        return np.where(low, floor if holds else 0, rating)

    def _one_row_each(self, own: _Numbered, part: ListPart, is_latest: bool) -> Array:
        """The rows to keep. Of one person's two IDs, the one that stays gives the rating if it has one."""
        supplied, rating = own.supplied, part.facts.rating
        players, old_id = own.player[part.rows], own.old_id[part.rows]
        order = np.lexsort((old_id, rating <= 0, players))
        again = np.flatnonzero(players[order][1:] == players[order][:-1]) + 1
        for row, first in zip(
            order[again[:_MOST_TOLD]].tolist(), order[again[:_MOST_TOLD] - 1].tolist(), strict=True
        ):
            here, there = int(part.rows[row]), int(part.rows[first])
            where, player_id, other = (
                supplied.locate(here),
                supplied.players.id[here],
                supplied.locate(there).place,
            )
            same_facts = all(
                values[row] == values[first] for values in part.facts.present_columns().values()
            )
            if old_id[row] or old_id[first]:
                if rating[row] > 0 and is_latest:
                    self.problems.warn(
                        "rating-given-up",
                        where,
                        id=player_id,
                        rating=rating[row],
                        kept=rating[first],
                    )
            elif same_facts and could_be_same_name(supplied.labels[here], supplied.labels[there]):
                self.problems.note("list-row-repeated", where, id=player_id, other=other)
            else:
                self.problems.error("list-id-twice", where, id=player_id, other=other)
        return np.delete(order, again)

    def lists(self) -> ListFactsByType:
        lists: ListFactsByType = {}
        for (kind, month), columns in sorted(self.merged.items()):
            if ListFacts.rating in columns:
                lists.setdefault(kind, {})[month] = ListFacts.from_columns(columns, self.size)
            else:
                self.problems.error(
                    "list-without-ratings",
                    Location(self.first_file[kind, month]),
                    type=type_phrase(kind),
                )
        return lists


def withdraw_peak(listed: Columns, players: Array) -> None:
    """A rating that turns out to be wrong was no peak either."""
    if ListFacts.peak in listed:
        peak = listed[ListFacts.peak]
        peak[players[peak[players] == listed[ListFacts.rating][players]]] = NOT_GIVEN


def check_birth_years(years: Array, names: Array, where: Location, context: MonthContext) -> Array:
    latest = context.period.year - setting("plausible", "youngest_age")
    possible: Array = (years == 0) | (
        (years >= setting("plausible", "earliest_birth_year")) & (years <= latest)
    )
    if not possible.all():
        context.problems.warn("impossible-birth", where, names=names[~possible].tolist())
    return possible
