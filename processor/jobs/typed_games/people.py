"""The players of a typed game, and the suggestions that complete their names.

Unlike the register's known people, suggestions are as one month has them, which may be a past one.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from processor.jobs.federation.federation import Federation
from processor.jobs.month_view.checked_month import CheckedMonth
from processor.loaders.cells.values import UnreadableCell, parse_text
from processor.model.arrays import NO_ROW, Array, map_distinct, mask_of_rows
from processor.model.codes import RATING_TYPES
from processor.model.decisions import DecisionKind
from processor.model.federation import CLEARED
from processor.model.months import Month
from processor.model.phrase import phrase
from processor.model.problems import Refusal, refusal
from processor.model.resolved import ResolvedMonth
from processor.resolve.answers.newcomers import plain_local_id
from processor.resolve.decisions import is_local_id
from processor.resources import setting
from processor.text.names.folding import name_key


@dataclass(frozen=True)
class TypedPlayer:
    """A player as a typed game writes them. Only whoever is on no list needs more than an ID."""

    name: str
    id: str = ""
    birth_year: int = 0
    rating: int = 0  # Only a guest has one, since no list gives theirs.
    is_new: bool = False  # The officer says that this is nobody on the lists.


class Suggestion(NamedTuple):
    """Someone to choose, with the details that tell them from a namesake."""

    typed: TypedPlayer
    player: int = NO_ROW  # This is their row among the month's players.
    birth_year: int = 0
    rating: int = 0
    club: str = ""
    other_names: tuple[str, ...] = ()
    is_in_event: bool = False


def resolved_month(month: CheckedMonth) -> ResolvedMonth:
    """Refuses a month whose lists cannot be read, since everyone would seem to be new."""
    if not month.check_result.month:
        raise Refusal(*month.errors)
    return month.check_result.month.resolved


def suggest_people(
    federation: Federation, month: CheckedMonth, event_number: int = NO_ROW
) -> list[Suggestion]:
    """Returns the lists' players, this month's newcomers and guests, and the register's people.

    Those who play this month come first. The unlisted players of the event with this number are
    written as its file has them, so that they stay whoever that row turns out to be.
    """
    resolved = resolved_month(month)
    register = federation.register_for(month.period)
    people = [
        person._replace(other_names=tuple(register[person.typed.id].other_names))
        if person.typed.id in register
        else person
        for person in _people_of_month(month, resolved, event_number)
    ]
    known_ids = set(resolved.identified.players.id.tolist())
    known_ids.update(other_id for entry in register.values() for other_id in entry.other_ids)
    registered_people = [
        Suggestion(
            TypedPlayer(entry.name, entry.id, is_new=is_local_id(entry.id)),
            birth_year=max(entry.birth_year, 0),
            club=entry.club.strip(CLEARED),
            other_names=tuple(entry.other_names),
        )
        for entry in register.values()
        if entry.name and entry.id not in known_ids
    ]
    return [*people, *registered_people, *_earlier_guests(month, people)]


def _people_of_month(
    month: CheckedMonth, resolved: ResolvedMonth, event_number: int
) -> Iterator[Suggestion]:
    identified = resolved.identified
    players = identified.players
    entries = identified.entries
    # Each player gets their last entry in this order: one of the event, or else a rated one.
    order = np.lexsort((entries.rating, entries.event == event_number))
    entry_by_player: dict[int, int] = dict(
        zip(identified.player_by_entry[order].tolist(), order.tolist(), strict=True)
    )
    is_unlisted = _unlisted_mask(month, resolved)
    declared_players = _declared_newcomers(resolved, is_unlisted)
    ratings = _latest_ratings(resolved)
    is_playing = mask_of_rows(identified.player_by_entry, len(players))
    is_abroad = players.federation != resolved.membership.federation
    rows = np.lexsort((is_abroad, ~is_playing))[: setting("limits", "completed_names")]
    columns = (players.name, players.id, players.birth_year, players.club, ratings)
    details = zip(rows.tolist(), *(column[rows].tolist() for column in columns), strict=True)
    for player, name, player_id, birth_year, club, rating in details:
        entry = entry_by_player.get(player)
        is_in_event = entry is not None and bool(entries.event[entry] == event_number)
        is_guest = identified.is_guest[player]
        typed = TypedPlayer(name, player_id)
        if entry is not None and is_unlisted[player]:
            if is_guest or is_in_event:
                printed_rating = max(int(entries.rating[entry]), 0) if is_guest else 0
                rating = rating or printed_rating
                typed = TypedPlayer(
                    str(entries.name[entry]), str(entries.id[entry]), birth_year, printed_rating
                )
            else:
                typed = replace(typed, birth_year=birth_year, is_new=player in declared_players)
        yield Suggestion(typed, player, birth_year, rating, club, (), is_in_event)


def _unlisted_mask(month: CheckedMonth, resolved: ResolvedMonth) -> Array:
    """Marks the month's newcomers and guests."""
    identified = resolved.identified
    unlisted_ids = set(identified.players.id[identified.player_by_entry].tolist())
    for supplied_list in month.check_result.job.inputs.lists:
        unlisted_ids.difference_update(supplied_list.players.id.tolist())
    return map_distinct(identified.players.id, unlisted_ids.__contains__, bool)


def _declared_newcomers(resolved: ResolvedMonth, is_unlisted: Array) -> set[int]:
    """Returns the newcomers about whom another event would raise a question once more.

    They were declared new for one event only, or they have a namesake among the newcomers.
    """
    players = resolved.identified.players
    declared = {
        name_key(decision.name) or decision.id
        for decision in resolved.decisions_used
        if decision.kind is DecisionKind.NEW_PLAYER and decision.event
    }
    keys = {row: name_key(players.name[row]) for row in np.flatnonzero(is_unlisted).tolist()}
    counts = Counter(keys.values())
    return {
        row
        for row, key in keys.items()
        if key in declared or players.id[row] in declared or counts[key] > 1
    }


def _latest_ratings(resolved: ResolvedMonth) -> Array:
    """Returns each player's standard rating, or else one of another type, or 0."""
    ratings = np.zeros(len(resolved.identified.players), int)
    for rating_type in RATING_TYPES:
        if lists_by_month := resolved.opening.lists.get(rating_type):
            ratings = np.where(ratings > 0, ratings, lists_by_month[max(lists_by_month)].rating)
    return ratings


def _earlier_guests(month: CheckedMonth, people: list[Suggestion]) -> Iterator[Suggestion]:
    """Yields the guests of earlier months, whom only a lasting decision remembers."""
    carry_over = month.check_result.job.inputs.latest_carry_over
    names = {person.typed.name for person in people}
    for decision in carry_over.decisions if carry_over else []:
        is_guest = decision.kind is DecisionKind.GUEST and not decision.event
        if is_guest and decision.name and decision.name not in names:
            shown = decision.original_person
            rating = int(decision.value or shown.rating)
            typed = TypedPlayer(decision.name, shown.id, shown.birth_year, rating)
            yield Suggestion(typed, NO_ROW, shown.birth_year, rating)


def possible_birth_years(period: Month) -> range:
    youngest_year = period.first_day.year - setting("plausible", "youngest_age")
    return range(setting("plausible", "earliest_birth_year"), youngest_year + 1)


def checked_text(text: str, column: str) -> str:
    """Returns a text on one line, and refuses what no reader would take back from a cell."""
    try:
        return parse_text(" ".join(text.split()))
    except UnreadableCell:
        raise refusal("typed-unusable", column=phrase(f"column.{column}")) from None


def checked_pair(white: TypedPlayer, black: TypedPlayer) -> tuple[TypedPlayer, TypedPlayer]:
    """Returns a game's two players, with an ID for each newcomer."""
    white = _checked_player(white, "white")
    black = _checked_player(black, "black")
    if (white.id or white.name) == (black.id or black.name):
        raise refusal("plays-self", name=white.name or white.id)
    return white, black


def _checked_player(player: TypedPlayer, side: str) -> TypedPlayer:
    name = checked_text(player.name, side)
    if not (name or player.id):
        raise refusal("cannot-be-blank", column=phrase(f"column.{side}"))
    needs_id = player.is_new and not player.id
    return replace(player, name=name, id=plain_local_id(name) if needs_id else player.id)
