"""Which of the supplied lists are used: whether they are lists at all, and whether their players have IDs."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from processor.model.arrays import Array, find_positions
from processor.model.codes import STANDARD
from processor.model.decisions import DecisionKind, Question, Suggestion
from processor.model.inputs import ListFacts, ListPart, Players, SuppliedList
from processor.model.locations import Location
from processor.model.months import Month
from processor.model.options import MonthState
from processor.resolve.answers.targets import applies_to_file
from processor.resolve.context import MonthContext
from processor.resolve.decisions import make_local_id
from processor.resources import setting
from processor.text.names.folding import name_key

_MUST_AGREE = (ListFacts.k, ListFacts.total_games, ListFacts.peak)
_PUBLISHED_BY_US = re.compile(r"ratings-\d{4}-\d\d[^/]*\.(txt|csv)$")


def select_lists(lists: list[SuppliedList], context: MonthContext) -> list[SuppliedList]:
    """A table that lay among the events, and has only some of the players, may be an organiser's entry list."""
    decisions = context.decisions
    kept: list[SuppliedList] = []
    chosen: list[SuppliedList] = []  # by an answer
    for supplied in lists:
        said = [
            own
            for own in decisions.of_kind(DecisionKind.USE_LIST, DecisionKind.LEAVE_OUT_EVENT)
            if supplied.is_auto_detected
        ]
        said = [own for own in said if applies_to_file(own, supplied.file)]
        for decision in said:
            decisions.mark_used(decision)
        if any(decision.kind is DecisionKind.LEAVE_OUT_EVENT for decision in said):
            continue
        is_in_doubt = supplied.is_auto_detected and not (said or supplied.carry_over)
        answers = (DecisionKind.LEAVE_OUT_EVENT, DecisionKind.USE_LIST)
        ask = Question(
            answers, event=supplied.file, suggestion=Suggestion(DecisionKind.LEAVE_OUT_EVENT)
        )
        if (
            is_in_doubt
            and _PUBLISHED_BY_US.search(supplied.file)
            and any(own.carry_over for own in kept)
        ):
            context.problems.error("our-own-list", Location(supplied.file), ask)
        elif (
            is_in_doubt
            and not supplied.is_from_fide
            and (partial := _as_part_of(kept, supplied, context))
        ):
            context.problems.error(
                "partial-list", Location(supplied.file), ask, count=partial[0], listed=partial[1]
            )
        else:
            kept.append(supplied)
            chosen += [supplied] if said else []
    if any(supplied.carry_over and not supplied.is_auto_detected for supplied in kept):
        return kept  # the month follows one of ours, and has no opening lists
    others = [supplied for supplied in kept if not any(supplied is each for each in chosen)]
    for earlier, later in combinations(
        [supplied for supplied in others if supplied.is_auto_detected], 2
    ):
        _check_agreement(earlier, later, context)
    return [*others, *chosen]  # the last has the last word


def _check_agreement(earlier: SuppliedList, later: SuppliedList, context: MonthContext) -> None:
    """Nothing but the order of their names would say which of two opening lists is right."""

    def list_of(part: ListPart) -> tuple[str, Month]:
        return part.type or context.options.type or STANDARD, part.month or context.period.previous

    names: dict[str, None] = {}
    for part, other in product(earlier.parts, later.parts):
        if list_of(part) != list_of(other):
            continue
        ids = later.players.id[other.rows]
        _, ours, theirs = np.intersect1d(earlier.players.id[part.rows], ids, return_indices=True)
        born = earlier.players.birth_year[part.rows], later.players.birth_year[other.rows]
        compared = [born, *((part.facts[column], other.facts[column]) for column in _MUST_AGREE)]
        differs = np.zeros(len(ours), bool)
        for first, second in compared:
            differs |= (first[ours] > 0) & (second[theirs] > 0) & (first[ours] != second[theirs])
        if part.facts.has(ListFacts.rating) and other.facts.has(ListFacts.rating):
            # Unlike other blanks, a blank rating says that the player has none.
            differs |= np.maximum(part.facts.rating[ours], 0) != np.maximum(
                other.facts.rating[theirs], 0
            )
        names |= dict.fromkeys(
            later.labels[other.rows[theirs[differs & (ids[theirs] != "")]]].tolist()
        )
    if names:
        ask = Question((DecisionKind.USE_LIST,), event=later.file, opponent=earlier.file)
        details = {
            "file": later.file,
            "other": earlier.file,
            "count": len(names),
            "names": list(names),
        }
        if context.options.state is MonthState.CORRECTED:  # confirming would let the names decide
            context.problems.error("opening-lists-differ", Location(later.file), ask, **details)
        else:
            context.error_if_open("opening-lists-differ", Location(later.file), ask, **details)


def fill_missing_ids(supplied: SuppliedList, context: MonthContext) -> SuppliedList:
    """A player without an ID gets the one that they would get as a newcomer, once the officer has agreed."""
    players = supplied.players
    blank = np.flatnonzero(players.id == "").tolist()
    if not blank:
        return supplied
    said = [
        own
        for own in context.decisions.of_kind(DecisionKind.NUMBER_PLAYERS)
        if applies_to_file(own, supplied.file)
    ]
    for decision in said:
        context.decisions.mark_used(decision)
    named = [row for row in blank if players.name[row]]  # the reader has told of the others
    if named and not said:
        answers = (
            (DecisionKind.NUMBER_PLAYERS, DecisionKind.LEAVE_OUT_EVENT)
            if supplied.is_auto_detected
            else (DecisionKind.NUMBER_PLAYERS,)
        )
        ask = Question(
            answers, event=supplied.file, suggestion=Suggestion(DecisionKind.NUMBER_PLAYERS)
        )
        names = players.name[named].tolist()
        context.problems.error(
            "list-without-ids", supplied.locate(named[0]), ask, count=len(named), names=names
        )
    births: dict[str, set[int]] = defaultdict(set)
    for row in named:
        births[name_key(players.name[row])] |= {int(players.birth_year[row])} - {0}
    ids = players.id.copy()
    for row in blank:
        key = name_key(players.name[row])
        marks = [int(players.birth_year[row])] if len(births[key]) > 1 else []
        ids[row] = (
            make_local_id("L", key, *marks)
            if said and key
            else make_local_id("L", supplied.file, row)
        )
    return replace(
        supplied,
        players=Players.from_columns(players.present_columns() | {Players.id: ids}, len(players)),
    )


def _overrules(
    earlier: list[tuple[SuppliedList, ListPart]], supplied: SuppliedList, part: ListPart
) -> bool:
    theirs = dict(zip(supplied.players.id[part.rows], part.facts.rating, strict=True))
    return any(
        theirs.get(player, rating) != rating
        for own, other in earlier
        if part.month in (None, other.month) or other.month is None
        for player, rating in zip(own.players.id[other.rows], other.facts.rating, strict=True)
    )


def _as_part_of(
    earlier: list[SuppliedList], supplied: SuppliedList, context: MonthContext
) -> tuple[int, int] | None:
    """How many of the rated players it has, and how many there are; None if it has enough."""

    def type_of(part: ListPart) -> str:
        return part.type or context.options.type or STANDARD

    def rated(own: SuppliedList, part: ListPart) -> Array:
        ids: Array = own.players.id[part.rows[part.facts.rating > 0]]
        return ids

    before = [
        (own, part) for own in earlier for part in own.parts if part.facts.has(ListFacts.rating)
    ]
    for part in [part for part in supplied.parts if part.facts.has(ListFacts.rating) and before]:
        of_type = [pair for pair in before if type_of(pair[1]) == type_of(part)] or before
        known = rated(
            *max(
                of_type,
                key=lambda pair: (pair[1].month or context.period.previous, len(pair[1].rows)),
            )
        )
        if not any(own.carry_over for own in earlier) and not _overrules(of_type, supplied, part):
            continue  # a federation may well open with several lists
        own_ids = np.unique(supplied.players.id[part.rows])
        count = int(np.count_nonzero(find_positions(own_ids, known) >= 0))
        if 100 * count < setting("carry_over", "complete_percent") * len(known):
            return count, len(known)
    return None
