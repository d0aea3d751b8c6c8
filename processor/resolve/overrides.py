"""Lists that overrule the ones before them: what they change, and whether they are lists at all."""

import re

import numpy as np

from processor.model.arrays import Array, positions
from processor.model.codes import STANDARD
from processor.model.decisions import Answer, Question, Suggestion
from processor.model.inputs import Listed, ListPart, SuppliedList
from processor.model.places import Where
from processor.resolve.context import MonthContext
from processor.resolve.decisions import names_file
from processor.resources import setting

_PUBLISHED_BY_US = re.compile(r"ratings-\d{4}-\d\d[^/]*\.(txt|csv)$")


def lists_to_use(lists: list[SuppliedList], context: MonthContext) -> list[SuppliedList]:
    """A table that lay among the events, and has only some of the players, may be an organiser's entry list."""
    decisions = context.decisions
    kept: list[SuppliedList] = []
    for supplied in lists:
        said = [own for own in decisions.having(Answer.USE_LIST, Answer.LEAVE_OUT_EVENT) if supplied.adopted]
        said = [own for own in said if names_file(own, supplied.file)]
        for decision in said:
            decisions.use(decision)
        if any(decision.kind is Answer.LEAVE_OUT_EVENT for decision in said):
            continue
        is_in_doubt = supplied.adopted and not (said or supplied.carried)
        answers = (Answer.LEAVE_OUT_EVENT, Answer.USE_LIST)
        ask = Question(answers, event=supplied.file, suggestion=Suggestion(Answer.LEAVE_OUT_EVENT))
        if is_in_doubt and _PUBLISHED_BY_US.search(supplied.file) and any(own.carried for own in kept):
            context.problems.error("our-own-list", Where(supplied.file), ask)
        elif is_in_doubt and not supplied.from_fide and (partial := _as_part_of(kept, supplied, context)):
            context.problems.error("partial-list", Where(supplied.file), ask, count=partial[0], listed=partial[1])
        else:
            kept.append(supplied)
    return kept


def _overrules(earlier: list[tuple[SuppliedList, ListPart]], supplied: SuppliedList, part: ListPart) -> bool:
    theirs = dict(zip(supplied.players.id[part.rows], part.facts.rating, strict=True))
    return any(
        theirs.get(player, rating) != rating
        for own, other in earlier
        if part.month in (None, other.month) or other.month is None
        for player, rating in zip(own.players.id[other.rows], other.facts.rating, strict=True)
    )


def _as_part_of(earlier: list[SuppliedList], supplied: SuppliedList, context: MonthContext) -> tuple[int, int] | None:
    """How many of the rated players it has, and how many there are; None if it has enough."""

    def type_of(part: ListPart) -> str:
        return part.type or context.options.type or STANDARD

    def rated(own: SuppliedList, part: ListPart) -> Array:
        ids: Array = own.players.id[part.rows[part.facts.rating > 0]]
        return ids

    before = [(own, part) for own in earlier for part in own.parts if part.facts.has(Listed.rating)]
    for part in [part for part in supplied.parts if part.facts.has(Listed.rating) and before]:
        of_type = [pair for pair in before if type_of(pair[1]) == type_of(part)] or before
        known = rated(*max(of_type, key=lambda pair: (pair[1].month or context.period.previous, len(pair[1].rows))))
        if not any(own.carried for own in earlier) and not _overrules(of_type, supplied, part):
            continue  # a federation may well open with several lists
        own_ids = np.unique(supplied.players.id[part.rows])
        count = int(np.count_nonzero(positions(own_ids, known) >= 0))
        if 100 * count < setting("carry_over", "complete_percent") * len(known):
            return count, len(known)
    return None
