"""Finds players whose figures rest on a guess or a close call."""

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
    is_published = month.resolved.membership.is_published
    event_starts = map_events(
        month.resolved.events, lambda event: day_number(event.start), np.int32
    )
    players_by_guessed_fact: dict[str, set[int]] = defaultdict(set)
    for rating_type, rated_type in month.by_type.items():
        changes = rated_type.changes
        for fact, is_guessed in changes.guess_masks().items():
            players = changes.player[is_guessed & is_published[changes.player]]
            players_by_guessed_fact[fact].update(players.tolist())

        if len(rated_type.superseded_players):
            names = _sorted_names(month, rated_type.superseded_players)
            problems.note("pending-dropped", type=type_phrase(rating_type), names=names)

        tied_players = _first_event_ties(rated_type, event_starts)
        if len(tied_players):
            problems.note("first-event-tie", names=_sorted_names(month, tied_players))

        _warn_of_unrated_guests(month, rated_type, problems)
    _report_guesses(month, players_by_guessed_fact, problems)


def _sorted_names(month: RatedMonth, players: Iterable[int]) -> list[str]:
    return sorted(map(month.resolved.identified.label, players))


def _report_guesses(
    month: RatedMonth, players_by_fact: dict[str, set[int]], problems: Problems
) -> None:
    """Warns of each K that rests on a guess, or only notes it if all were reported before."""
    for fact, players in players_by_fact.items():
        if not players:
            continue
        code = f"k-guessed-{fact.replace('_', '-')}"
        names = _sorted_names(month, players)
        if players <= _players_already_reported(month):
            problems.note(code, names=names)
        else:
            problems.warn(code, names=names)


def _players_already_reported(month: RatedMonth) -> set[int]:
    """Returns the players who played under one of our reports, which will have told of any guess.

    Players with a year of birth are left out, since the guess about a junior may be new.
    """
    opening = month.resolved.opening
    reported_players: set[int] = set()
    for rating_type, rated_type in month.by_type.items():
        lists = opening.lists[rating_type]
        players = rated_type.changes.player
        guesses = lists[max(lists)].guesses[players]
        has_played = (guesses != NOT_GIVEN) & ((guesses & Guess.LAST_GAME.value) == 0)
        lacks_birth_year = opening.birth_year[players] == 0
        reported_players.update(players[has_played & lacks_birth_year].tolist())
    return reported_players


def _warn_of_unrated_guests(month: RatedMonth, rated_type: RatedType, problems: Problems) -> None:
    """Warns of the unrated players whom the officer has called guests.

    A player whose identity is in doubt counts as a guest too, but is not named here.
    """
    sides = rated_type.sides
    is_unrated_guest = sides.is_guest & (sides.rating == 0) & (sides.note == GameNote.GUEST)
    guests = np.unique(sides.player[is_unrated_guest])
    if not len(guests):
        return
    declared_names_and_ids = {
        name_key(decision.name) or decision.id
        for decision in month.resolved.decisions_used
        if decision.kind is DecisionKind.GUEST
    }
    players = month.resolved.identified.players
    names = sorted(
        players.name[guest]
        for guest in guests.tolist()
        if declared_names_and_ids & {name_key(players.name[guest]), players.id[guest]}
    )
    if names:
        problems.warn("guest-unrated", names=names)


def _first_event_ties(rated_type: RatedType, event_starts: Array) -> Array:
    """Returns the newcomers who scored zero in one of two first events that begin together.

    A zero in the first event is disregarded, so for them it matters which event is the first.
    """
    sides = rated_type.sides.rows(rated_type.pending_side_rows)
    player_count = len(rated_type.track_record)

    # A group is one player's games in one event.
    groups, first_rows = group_rows(sides.player, sides.event_order)
    players = sides.player[first_rows]
    starts = event_starts[sides.event[first_rows]]
    scored_zero = sum_by_group(groups, sides.score, len(first_rows)) == 0
    is_earliest = starts == min_by_group(players, starts, player_count)[players]

    has_several_earliest = sum_by_group(players, is_earliest, player_count) > 1
    has_zero_in_earliest = sum_by_group(players, is_earliest & scored_zero, player_count) > 0
    is_tied = has_several_earliest & has_zero_in_earliest

    # Players with pending games from an earlier period had their first event then.
    earlier_game_count = len(rated_type.pending) - len(sides)
    is_tied[rated_type.pending.player[:earlier_game_count]] = False
    return np.flatnonzero(is_tied)
