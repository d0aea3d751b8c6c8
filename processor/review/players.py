"""Players whose figures rest on a guess or a close call."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from processor.model.arrays import Array, groups, smallest, total
from processor.model.months import day_number
from processor.model.phrase import type_phrase
from processor.model.problems import Problems
from processor.model.ratings import RatedType
from processor.model.resolved import RatedMonth, by_event


def check_players(month: RatedMonth, problems: Problems) -> None:
    field, published = month.resolved.field, month.resolved.publication.published

    def named(players: Iterable[int]) -> list[str]:
        return sorted(map(field.label, players))

    guessed: dict[str, set[int]] = defaultdict(set)
    starts = by_event(month.resolved.events, lambda event: day_number(event.start), np.int32)
    for kind, rated in month.by_type.items():
        for fact, rests_on_it in rated.changes.guessed().items():
            guessed[fact].update(rated.changes.player[rests_on_it & published[rated.changes.player]].tolist())
        if len(rated.superseded):
            problems.warn("pending-dropped", type=type_phrase(kind), names=named(rated.superseded))
        if len(tied := _first_event_ties(rated, starts)):
            problems.warn("first-event-tie", names=named(tied))
    for fact, players in guessed.items():
        if players:
            problems.warn(f"k-guessed-{fact.replace('_', '-')}", names=named(players))


def _first_event_ties(rated: RatedType, starts: Array) -> Array:
    """Newcomers with a zero in one of two events that begin together, so that it matters which is the first."""
    sides, size = rated.sides.rows(rated.pending_sides), len(rated.standing)
    group, first = groups(sides.player, sides.order)
    zero = total(group, sides.score, len(first)) == 0
    who, start = sides.player[first], starts[sides.event[first]]
    opening = start == smallest(who, start, size)[who]
    tied = (total(who, opening, size) > 1) & (total(who, opening & zero, size) > 0)
    tied[rated.pending.player[: len(rated.pending) - len(sides)]] = False  # they began in an earlier period
    return np.flatnonzero(tied)
