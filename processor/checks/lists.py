"""Settles the period, and merges the supplied lists into one table of players and one list a type and month."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from processor.arrays import Array, col, distinct, frame, objects, stacked, with_columns
from processor.checks.decisions import Decisions
from processor.checks.similarity import same_person
from processor.engine.lists import Lists
from processor.language import type_text
from processor.months import month_of, month_text, next_month, year_of
from processor.names import labelled
from processor.options import Options
from processor.problems import Problems, Where
from processor.records import Carried, Event, Ratings, SuppliedList
from processor.resources import setting
from processor.rules import Rules
from processor.tables import NOT_GIVEN, PENDING, PLAYERS, Guess, make

_MOST_TOLD = 100
# A blank in these says nothing, so an earlier list's value stays.
_FACTS = {"total_games": Guess.GAMES_AT_LEAST | Guess.GAMES_ASSUMED, "last_game": Guess.LAST_GAME}
_FACTS["peak"] = Guess.PEAK_UNKNOWN | Guess.PEAK_TOP | Guess.PEAK_JUNIOR


@dataclass(frozen=True)
class Known:
    players: pd.DataFrame
    ids: "pd.Index[Any]"  # of the players; building its hash table takes a second for FIDE's list, so it is shared
    lists: Lists  # columns of LISTED
    pending: pd.DataFrame


def latest_report(lists: list[SuppliedList]) -> Carried | None:
    return max(
        (supplied.carried for supplied in reversed(lists) if supplied.carried), key=lambda c: c.period, default=None
    )


def stated_period(lists: list[SuppliedList], options: Options) -> int:
    """0 if only the events can tell."""
    latest = max((part.month for supplied in lists for part in supplied.ratings), default=0)
    return options.period or (latest + 1 if latest else 0)


def settle_period(lists: list[SuppliedList], events: list[Event], options: Options, problems: Problems) -> int:
    last_end = max((event.end for event in events if not event.left_out), default=0)
    period = stated_period(lists, options) or (month_of(date.fromordinal(last_end)) + 1 if last_end else next_month())
    months = [(max(part.month or period - 1 for part in supplied.ratings), supplied.file) for supplied in lists]
    shown = {"period": month_text(period), "previous": month_text(period - 1)}
    for month, file in months:
        if month >= period:
            problems.error("list-too-new", Where(file), month=month_text(month), **shown)
    if months and max(months)[0] < period - 1 and not options.allow_gap:
        problems.error("list-gap", Where(max(months)[1]), month=month_text(max(months)[0]), **shown)
    elif (report := latest_report(lists)) and report.period < period - 1:
        problems.warn("report-older", month=month_text(report.period), **shown)
    return period


def merge(
    lists: list[SuppliedList], period: int, options: Options, decisions: Decisions, rules: Rules, problems: Problems
) -> Known:
    ids = np.concatenate([objects([]), *(supplied.players["id"] for supplied in lists)])
    aliased = np.zeros(len(ids), bool)
    if aliases := decisions.aliases():
        aliased = np.fromiter(map(aliases.__contains__, ids), bool, len(ids))
        for row in np.flatnonzero(aliased).tolist():
            decisions.use(aliases[ids[row]])
            ids[row] = decisions.kept_id(ids[row])
    index, codes = pd.Index(ids, dtype=object), np.arange(len(ids))
    if not index.is_unique:
        codes, unique = distinct(ids)
        index = pd.Index(ids := objects(unique), dtype=object)
    merger = _Merger(ids, period, rules, problems)
    ends = np.cumsum([len(supplied.players["id"]) for supplied in lists], dtype=int)
    parts = list(zip(lists, np.split(codes, ends), np.split(aliased, ends), strict=False))
    # A later month's details win, and within a month the list given later.
    by_month = sorted(parts, key=lambda part: max(ratings.month or period - 1 for ratings in part[0].ratings))
    for supplied, players, old_id in by_month:
        merger.add_details(supplied, players, old_id)
    for supplied, players, old_id in parts:
        untyped = [part for part in supplied.ratings if not part.type and part.columns]
        if untyped and not options.type:
            problems.warn("list-type-assumed", Where(supplied.file))
        for part in supplied.ratings:
            typed = replace(part, type=part.type or options.type or "standard", month=part.month or period - 1)
            merger.add_ratings(supplied, typed, players, old_id)
    pending = [make(PENDING)]
    for supplied, players, _ in parts:
        if supplied.carried and supplied.carried is latest_report(lists):
            pending.append(
                with_columns(supplied.carried.pending, player=players[col(supplied.carried.pending, "player")])
            )
    return Known(merger.players(), index, merger.lists(), stacked(pending))


class _Merger:
    def __init__(self, ids: Array, period: int, rules: Rules, problems: Problems) -> None:
        self.period, self.rules, self.problems = period, rules, problems
        self.size = len(ids)
        self.details: dict[str, Array] = {"id": ids}
        self.merged: dict[tuple[str, int], dict[str, Array]] = {}
        self.first_file: dict[tuple[str, int], str] = {}

    def add_details(self, supplied: SuppliedList, players: Array, old_id: Array) -> None:
        for name, values in supplied.players.items():
            if name == "id":
                continue
            dtype, blank = PLAYERS[name]
            given = values != blank
            if name == "birth_year":
                given &= possible_births(
                    values,
                    self.period,
                    supplied.players.get("name", supplied.players["id"]),
                    Where(supplied.file),
                    self.problems,
                )
            if name == "name" and name in self.details:
                self._warn_of_other_names(supplied, players, given & ~old_id)
            known = self.details.setdefault(name, np.full(self.size, blank, dtype))
            # Of two IDs that are one person's, the one that stays has the last word.
            for rows in (given & old_id, given & ~old_id):
                known[players[rows]] = values[rows]
            if name == "name" and np.bincount(players, minlength=1).max() > 1:
                self._warn_of_other_names(supplied, players, given & ~old_id)

    def _warn_of_other_names(self, supplied: SuppliedList, players: Array, given: Array) -> None:
        names, known = supplied.players["name"], self.details["name"][players]
        other = [
            row for row in np.flatnonzero(given & (names != known)).tolist() if not same_person(names[row], known[row])
        ]
        if other:
            pairs = [f"{supplied.players['id'][row]}: {known[row]} / {names[row]}" for row in other]
            self.problems.warn("list-other-name", supplied.locate(other[0]), names=pairs)

    def add_ratings(self, supplied: SuppliedList, part: Ratings, all_players: Array, old_id: Array) -> None:
        if not part.columns:
            return
        players, columns = all_players[part.rows], dict(part.columns)
        if "rating" in columns:
            columns["rating"] = self._above_floor(supplied, part)
        if np.bincount(players, minlength=1).max() > 1:
            kept = self._one_row_each(supplied, part, players, old_id[part.rows])
            players, columns = players[kept], {name: values[kept] for name, values in columns.items()}
        merged = self.merged.setdefault((part.type, part.month), {})
        self.first_file.setdefault((part.type, part.month), supplied.file)
        over_our_report = "own_k" in merged
        if supplied.from_fide and over_our_report:
            self._warn_of_absent(supplied, part, players, merged["rating"] > 0)
        if "k" in columns and "own_k" not in columns and over_our_report:
            columns["own_k"] = np.zeros(len(players), np.int8)
        if "peak" in merged and "rating" in merged and "rating" in columns:
            withdraw_peak(merged, players[merged["rating"][players] != columns["rating"]])
        for name, values in columns.items():
            known = merged.setdefault(
                name, np.full(self.size, NOT_GIVEN, values.dtype if values.itemsize < 4 else np.int32)
            )
            given = values >= 0 if name in _FACTS else slice(None)
            known[players[given]] = values[given]
            if name in _FACTS and "guesses" in merged and "guesses" not in columns:
                settled = players[given][merged["guesses"][players[given]] >= 0]
                merged["guesses"][settled] &= ~_FACTS[name].value

    def _warn_of_absent(self, supplied: SuppliedList, part: Ratings, players: Array, rated: Array) -> None:
        """They may be national players or ones that FIDE dropped; only the officer knows."""
        absent = np.flatnonzero(rated & (np.bincount(players, minlength=self.size) == 0))
        if len(absent):
            names = sorted(labelled(self.details["name"][p], self.details["id"][p]) for p in absent)
            details = {"type": type_text(part.type), "month": month_text(part.month), "names": names}
            self.problems.warn("not-on-fide-list", Where(supplied.file), **details)

    def _above_floor(self, supplied: SuppliedList, part: Ratings) -> Array:
        rating, floor = part.columns["rating"], self.rules.of_list(part.type, part.month).floor.rating
        low = (rating > 0) & (rating < floor)
        if low.any():
            rows = part.rows[low]
            names = supplied.players.get("name", supplied.players["id"])[rows].tolist()
            where = supplied.locate(int(rows[0]))
            self.problems.warn("under-floor", where, floor=floor, type=type_text(part.type), names=names)
        return np.where(low, 0, rating)

    def _one_row_each(self, supplied: SuppliedList, part: Ratings, players: Array, old_id: Array) -> Array:
        """The rows to keep. Of one person's two IDs, the one that stays gives the rating if it has one."""
        rating = part.columns.get("rating", np.zeros(len(players), int))
        order = np.lexsort((old_id, rating <= 0, players))
        again = np.flatnonzero(players[order][1:] == players[order][:-1]) + 1
        for row, first in zip(order[again[:_MOST_TOLD]].tolist(), order[again[:_MOST_TOLD] - 1].tolist(), strict=True):
            here, there = int(part.rows[row]), int(part.rows[first])
            where, details = (
                supplied.locate(here),
                {"id": supplied.players["id"][here], "other": supplied.locate(there).place},
            )
            names = supplied.players.get("name", supplied.players["id"])
            if old_id[row] or old_id[first]:
                if rating[row] > 0 and part.month == self.period - 1:
                    self.problems.warn(
                        "rating-given-up", where, id=details["id"], rating=rating[row], kept=rating[first]
                    )
            elif all(values[row] == values[first] for values in part.columns.values()) and same_person(
                names[here], names[there]
            ):
                self.problems.warn("list-row-repeated", where, **details)
            else:
                self.problems.error("list-id-twice", where, **details)
        return np.delete(order, again)

    def players(self) -> pd.DataFrame:
        return make(PLAYERS, self.size, **self.details)

    def lists(self) -> Lists:
        lists: Lists = {}
        for (kind, month), columns in sorted(self.merged.items()):
            if "rating" in columns:
                lists.setdefault(kind, {})[month] = frame(columns | {"rating": np.maximum(columns["rating"], 0)})
            else:
                self.problems.error("list-without-ratings", Where(self.first_file[kind, month]), type=type_text(kind))
        return lists


def withdraw_peak(columns: dict[str, Array], players: Array) -> None:
    """A rating that turns out to be wrong was no peak either."""
    columns["peak"][players[columns["peak"][players] == columns["rating"][players]]] = NOT_GIVEN


def possible_births(years: Array, period: int, names: Array, where: Where, problems: Problems) -> Array:
    latest = year_of(period) - setting("plausible", "youngest_age")
    possible: Array = (years == 0) | ((years >= setting("plausible", "earliest_birth_year")) & (years <= latest))
    if not possible.all():
        problems.warn("impossible-birth", where, names=names[~possible].tolist())
    return possible
