"""Players whose figures rest on a guess or a close call."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from processor.model.arrays import Array, group_rows, min_by_group, sum_by_group
from processor.model.codes import NOT_GIVEN, GameNote, Guess
from processor.model.decisions import DecisionKind
from processor.model.months import day_number
from processor.model.phrase import type_phrase
from processor.model.problems import Problems
from processor.model.ratings import RatedType
from processor.model.resolved import RatedMonth, map_events
from processor.text.names.folding import name_key


def check_players(month: RatedMonth, problems: Problems) -> None:
    field, published = month.resolved.identified, month.resolved.membership.is_published

    def named(players: Iterable[int]) -> list[str]:
        return sorted(map(field.label, players))

    guessed: dict[str, set[int]] = defaultdict(set)
    starts = map_events(month.resolved.events, lambda event: day_number(event.start), np.int32)
    for kind, rated in month.by_type.items():
        for fact, rests_on_it in rated.changes.guess_masks().items():
            guessed[fact].update(
                rated.changes.player[rests_on_it & published[rated.changes.player]].tolist()
            )
        if len(rated.superseded_players):
            problems.note(
                "pending-dropped", type=type_phrase(kind), names=named(rated.superseded_players)
            )
        if len(tied := _first_event_ties(rated, starts)):
            problems.warn("first-event-tie", names=named(tied))
        sides = rated.sides
        if len(
            unrated := np.unique(
                sides.player[sides.is_guest & (sides.rating == 0) & (sides.note == GameNote.GUEST)]
            )
        ):
            _tell_of_unrated_guests(month, unrated, problems)
    for fact, players in guessed.items():
        if players:
            tell = problems.note if players <= _played_before(month) else problems.warn
            tell(f"k-guessed-{fact.replace('_', '-')}", names=named(players))


def _played_before(month: RatedMonth) -> set[int]:
    """Under one of our own reports, which will have told of any guess about them; a junior's may be new."""
    found: set[int] = set()
    for kind, rated in month.by_type.items():
        lists, changes = month.resolved.opening.lists[kind], rated.changes
        guesses = lists[max(lists)].guesses[changes.player]
        has_played = (guesses != NOT_GIVEN) & (guesses & Guess.LAST_GAME.value == 0)
        found.update(
            changes.player[
                has_played & (month.resolved.opening.birth_year[changes.player] == 0)
            ].tolist()
        )
    return found


def _tell_of_unrated_guests(month: RatedMonth, guests: Array, problems: Problems) -> None:
    """Only those whom the officer called guests: a row in doubt stands as one too."""
    named = {
        name_key(own.name) or own.id
        for own in month.resolved.decisions_used
        if own.kind is DecisionKind.GUEST
    }
    players = month.resolved.identified.players
    if names := sorted(
        players.name[own]
        for own in guests
        if named & {name_key(players.name[own]), players.id[own]}
    ):
        problems.warn("guest-unrated", names=names)


def _first_event_ties(rated: RatedType, starts: Array) -> Array:
    """Newcomers with a zero in one of two events that begin together, so that it matters which is the first."""
    sides, size = rated.sides.rows(rated.pending_sides), len(rated.track_record)
    group, first = group_rows(sides.player, sides.event_order)
    zero = sum_by_group(group, sides.score, len(first)) == 0
    who, start = sides.player[first], starts[sides.event[first]]
    opening = start == min_by_group(who, start, size)[who]
    tied = (sum_by_group(who, opening, size) > 1) & (sum_by_group(who, opening & zero, size) > 0)
    tied[rated.pending.player[: len(rated.pending) - len(sides)]] = (
        False  # they began in an earlier period
    )
    return np.flatnonzero(tied)
