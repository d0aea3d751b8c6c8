"""Chooses which of the supplied lists to use, and gives IDs to listed players who have none."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from processor.model.arrays import Array, find_positions
from processor.model.codes import STANDARD
from processor.model.decisions import Decision, DecisionKind, Question, Suggestion
from processor.model.inputs import ListFacts, ListPart, Players, SuppliedList
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.options import MonthState
from processor.resolve.answers.targets import applies_to_file
from processor.resolve.context import MonthContext
from processor.resolve.decisions import make_local_id
from processor.resources import setting
from processor.text.names.folding import name_key

_COLUMNS_THAT_MUST_AGREE = (ListFacts.k, ListFacts.total_games, ListFacts.peak)
# This matches the lists that this program publishes, such as `ratings-2026-01.csv`.
_PUBLISHED_LIST_NAME = re.compile(r"ratings-\d{4}-\d\d[^/]*\.(txt|csv)$")


class ListKey(NamedTuple):
    rating_type: str
    month: Month


class _SourcedPart(NamedTuple):
    """One type and month of a supplied list, together with that list."""

    source: SuppliedList
    part: ListPart

    @property
    def ids(self) -> Array:
        ids: Array = self.source.players.id[self.part.rows]
        return ids


class _Coverage(NamedTuple):
    """How many of an earlier list's rated players a table has."""

    included_count: int
    rated_count: int


def list_key(part: ListPart, context: MonthContext) -> ListKey:
    """Returns a part's rating type and month, with defaults for what its file does not state."""
    rating_type = part.type or context.options.type or STANDARD
    return ListKey(rating_type, part.month or context.period.previous)


def select_lists(lists: list[SuppliedList], context: MonthContext) -> list[SuppliedList]:
    """Returns the lists to use, in an order in which the last has the last word.

    A table that was found among the events may be no rating list at all. If it has only some of
    the players, it may be an organiser's entry list, so the officer is asked.
    """
    accepted_lists: list[SuppliedList] = []
    confirmed_lists: list[SuppliedList] = []  # A decision says to use these.
    for supplied_list in lists:
        if supplied_list.is_auto_detected:
            decisions = _use_decisions_about(
                supplied_list, context, DecisionKind.USE_LIST, DecisionKind.LEAVE_OUT_EVENT
            )
            if any(decision.kind is DecisionKind.LEAVE_OUT_EVENT for decision in decisions):
                continue
            if decisions:
                confirmed_lists.append(supplied_list)
            elif not _check_is_rating_list(supplied_list, accepted_lists, context):
                continue
        accepted_lists.append(supplied_list)

    # A month that follows one of this program's reports has no opening lists to compare.
    if any(source.carry_over and not source.is_auto_detected for source in accepted_lists):
        return accepted_lists
    unconfirmed_lists = [
        source
        for source in accepted_lists
        if not any(source is confirmed_list for confirmed_list in confirmed_lists)
    ]
    detected_lists = [source for source in unconfirmed_lists if source.is_auto_detected]
    for earlier_list, later_list in combinations(detected_lists, 2):
        _check_agreement(earlier_list, later_list, context)
    return [*unconfirmed_lists, *confirmed_lists]


def _use_decisions_about(
    supplied_list: SuppliedList, context: MonthContext, *kinds: DecisionKind
) -> list[Decision]:
    """Returns the decisions of these kinds about a list's file, and marks them as used."""
    decisions = [
        decision
        for decision in context.decisions.of_kind(*kinds)
        if applies_to_file(decision, supplied_list.file)
    ]
    for decision in decisions:
        context.decisions.mark_used(decision)
    return decisions


def _check_is_rating_list(
    table: SuppliedList, earlier_lists: list[SuppliedList], context: MonthContext
) -> bool:
    """Says whether a table found among the events can be used as a list, and asks if in doubt."""
    if table.carry_over:
        return True
    location = Location(table.file)
    question = Question(
        (DecisionKind.LEAVE_OUT_EVENT, DecisionKind.USE_LIST),
        event=table.file,
        suggestion=Suggestion(DecisionKind.LEAVE_OUT_EVENT),
    )
    follows_report = any(source.carry_over for source in earlier_lists)
    if follows_report and _PUBLISHED_LIST_NAME.search(table.file):
        context.problems.error("our-own-list", location, question)
        return False
    if table.is_from_fide:
        return True
    coverage = _find_poor_coverage(table, earlier_lists, context)
    if coverage is None:
        return True
    context.problems.error(
        "partial-list",
        location,
        question,
        count=coverage.included_count,
        listed=coverage.rated_count,
    )
    return False


def _parts_with_ratings(source: SuppliedList) -> list[_SourcedPart]:
    return [_SourcedPart(source, part) for part in source.parts if part.facts.has(ListFacts.rating)]


def _find_poor_coverage(
    table: SuppliedList, earlier_lists: list[SuppliedList], context: MonthContext
) -> _Coverage | None:
    """Returns how many of the rated players a table has, or None if it has enough of them."""
    earlier_parts = [part for source in earlier_lists for part in _parts_with_ratings(source)]
    if not earlier_parts:
        return None
    follows_report = any(source.carry_over for source in earlier_lists)

    def type_of(sourced: _SourcedPart) -> str:
        return list_key(sourced.part, context).rating_type

    def month_and_size(sourced: _SourcedPart) -> tuple[Month, int]:
        return list_key(sourced.part, context).month, len(sourced.part.rows)

    for new_part in _parts_with_ratings(table):
        parts_of_type = [part for part in earlier_parts if type_of(part) == type_of(new_part)]
        comparable_parts = parts_of_type or earlier_parts
        # A federation may well open with several lists, each of some of its players.
        if not follows_report and not _changes_ratings(new_part, comparable_parts):
            continue
        source, latest_part = max(comparable_parts, key=month_and_size)
        rated_ids = source.players.id[latest_part.rows[latest_part.facts.rating > 0]]
        positions = find_positions(np.unique(new_part.ids), rated_ids)
        included_count = int(np.count_nonzero(positions >= 0))
        if 100 * included_count < setting("carry_over", "complete_percent") * len(rated_ids):
            return _Coverage(included_count, len(rated_ids))
    return None


def _changes_ratings(new_part: _SourcedPart, earlier_parts: list[_SourcedPart]) -> bool:
    """Says whether a part gives anyone another rating than an earlier part of its month does."""
    new_month = new_part.part.month
    new_rating_by_id = dict(zip(new_part.ids, new_part.part.facts.rating, strict=True))
    for earlier_part in earlier_parts:
        month = earlier_part.part.month
        if new_month is not None and month is not None and new_month != month:
            continue
        for player_id, rating in zip(earlier_part.ids, earlier_part.part.facts.rating, strict=True):
            if new_rating_by_id.get(player_id, rating) != rating:
                return True
    return False


def _check_agreement(earlier: SuppliedList, later: SuppliedList, context: MonthContext) -> None:
    """Asks which of two opening lists is right, if they differ.

    Otherwise nothing but the order of their file names would decide.
    """
    differing_names = []
    for earlier_part, later_part in product(earlier.parts, later.parts):
        if list_key(earlier_part, context) == list_key(later_part, context):
            rows = _find_disagreeing_rows(earlier, earlier_part, later, later_part)
            differing_names += later.labels[rows].tolist()
    names = list(dict.fromkeys(differing_names))
    if not names:
        return
    location = Location(later.file)
    question = Question((DecisionKind.USE_LIST,), event=later.file, opponent=earlier.file)
    details = {"file": later.file, "other": earlier.file, "count": len(names), "names": names}
    if context.options.state is MonthState.CORRECTED:
        # Confirming the correction would let the file names decide.
        context.problems.error("opening-lists-differ", location, question, **details)
    else:
        context.error_if_unpublished("opening-lists-differ", location, question, **details)


def _find_disagreeing_rows(
    earlier: SuppliedList, earlier_part: ListPart, later: SuppliedList, later_part: ListPart
) -> Array:
    """Returns the rows of the later list on whose players the two parts disagree."""
    shared_ids, earlier_rows, later_rows = np.intersect1d(
        earlier.players.id[earlier_part.rows],
        later.players.id[later_part.rows],
        return_indices=True,
    )

    def differ_where_both_given(earlier_values: Array, later_values: Array) -> Array:
        first = earlier_values[earlier_rows]
        second = later_values[later_rows]
        differs: Array = (first > 0) & (second > 0) & (first != second)
        return differs

    disagrees = differ_where_both_given(
        earlier.players.birth_year[earlier_part.rows], later.players.birth_year[later_part.rows]
    )
    for column in _COLUMNS_THAT_MUST_AGREE:
        disagrees |= differ_where_both_given(earlier_part.facts[column], later_part.facts[column])
    if earlier_part.facts.has(ListFacts.rating) and later_part.facts.has(ListFacts.rating):
        # Unlike other blanks, a blank rating says that the player has none.
        earlier_ratings = np.maximum(earlier_part.facts.rating[earlier_rows], 0)
        later_ratings = np.maximum(later_part.facts.rating[later_rows], 0)
        disagrees |= earlier_ratings != later_ratings
    rows: Array = later_part.rows[later_rows[disagrees & (shared_ids != "")]]
    return rows


def fill_missing_ids(supplied_list: SuppliedList, context: MonthContext) -> SuppliedList:
    """Returns the list with an ID in every row.

    Once the officer has agreed, a player without an ID gets the one that they would get as a
    newcomer. Until then, the row has a stand-in.
    """
    players = supplied_list.players
    blank_rows = np.flatnonzero(players.id == "").tolist()
    if not blank_rows:
        return supplied_list
    is_agreed = bool(_use_decisions_about(supplied_list, context, DecisionKind.NUMBER_PLAYERS))
    # The reader has already reported the rows that have no name either.
    named_rows = [row for row in blank_rows if players.name[row]]
    if named_rows and not is_agreed:
        _ask_to_number_players(supplied_list, named_rows, context)

    birth_years_by_name: dict[str, set[int]] = defaultdict(set)
    for row in named_rows:
        if birth_year := int(players.birth_year[row]):
            birth_years_by_name[name_key(players.name[row])].add(birth_year)
    ids = players.id.copy()
    for row in blank_rows:
        key = name_key(players.name[row])
        if not (is_agreed and key):
            ids[row] = make_local_id("L", supplied_list.file, row)
        elif len(birth_years_by_name[key]) > 1:
            ids[row] = make_local_id("L", key, int(players.birth_year[row]))
        else:
            ids[row] = make_local_id("L", key)
    columns = players.present_columns() | {Players.id: ids}
    return replace(supplied_list, players=Players.from_columns(columns, len(players)))


def _ask_to_number_players(
    supplied_list: SuppliedList, rows: list[int], context: MonthContext
) -> None:
    choices = [DecisionKind.NUMBER_PLAYERS]
    if supplied_list.is_auto_detected:
        choices.append(DecisionKind.LEAVE_OUT_EVENT)
    question = Question(
        tuple(choices), event=supplied_list.file, suggestion=Suggestion(DecisionKind.NUMBER_PLAYERS)
    )
    names = supplied_list.players.name[rows].tolist()
    context.problems.error(
        "list-without-ids", supplied_list.locate(rows[0]), question, count=len(rows), names=names
    )
