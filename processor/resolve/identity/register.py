"""Applies the officer's register, which outranks every list and file.

People whom only the register knows come into a month as unrated players, but only if its files
could mean them. So a new row changes no other month, and a record can tell which rows bear on it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from processor.model.arrays import NO_ROW, find_positions, object_array
from processor.model.decisions import DecisionKind
from processor.model.federation import Register, RegisterEntry, SoughtNames, restore_zeros
from processor.model.inputs import Entries, Players, SuppliedList
from processor.model.locations import NOWHERE
from processor.model.problems import Problem, Severity
from processor.model.report.privacy import bare_id
from processor.model.table import Column, Columns
from processor.resolve.context import MonthContext
from processor.resolve.decisions import make_local_id
from processor.resolve.lists import MergedLists
from processor.text.names.folding import name_key, strip_title
from processor.text.names.index import NameIndex
from processor.text.names.similarity import could_be_same_name

_DECISIONS_WITH_A_TARGET = (DecisionKind.IS, DecisionKind.RATING, DecisionKind.K)
_DECISIONS_ABOUT_STRANGERS = (
    DecisionKind.NEW_PLAYER,
    DecisionKind.RATED_PLAYER,
    DecisionKind.GUEST,
)
_CORRECTABLE_COLUMNS = {
    column.name: column for column in Players.columns if column is not Players.id
}


@dataclass(frozen=True)
class RegisteredPlayers:
    """The players as the register corrects them, and what else it knows of them."""

    players: Players
    other_names_by_player: dict[int, list[str]] = field(default_factory=dict)
    # The register gives these details of these players, so a file that differs is simply wrong.
    confirmed_details: set[tuple[int, Column]] = field(default_factory=set)


def _corrections_by_column(entry: RegisterEntry) -> Columns:
    corrections = entry.corrections(_CORRECTABLE_COLUMNS)
    return {_CORRECTABLE_COLUMNS[name]: value for name, value in corrections.items()}


def with_zeros_of(lists: Iterable[SuppliedList], register: Register) -> Register:
    """Returns the register with the leading zeros that its IDs have on the lists."""
    if not register:
        return register
    listed_ids = {player_id for supplied in lists for player_id in supplied.players.id.tolist()}
    entries = restore_zeros(tuple(register.values()), listed_ids)
    return {entry.id: entry for entry in entries}


def apply_register(players: Players, register: Register) -> RegisteredPlayers:
    if not register:
        return RegisteredPlayers(players)
    columns = players.present_columns()
    corrected_columns = {
        column for entry in register.values() for column in _corrections_by_column(entry)
    }
    for column in corrected_columns:
        columns[column] = players[column].copy()

    other_names_by_player = {}
    confirmed_details = set()
    registered_rows = find_positions(players.id, object_array(register)).tolist()
    for player, entry in zip(registered_rows, register.values(), strict=True):
        if player == NO_ROW:
            continue
        listed_name = players.name[player]
        current_name = entry.name or listed_name
        other_names_by_player[player] = [
            name for name in (*entry.other_names, listed_name) if name and name != current_name
        ]
        for column, value in _corrections_by_column(entry).items():
            columns[column][player] = value
            confirmed_details.add((player, column))
    corrected_players = Players.from_columns(columns, len(players))
    return RegisteredPlayers(corrected_players, other_names_by_player, confirmed_details)


def find_crossed_rows(players: Players, register: Register) -> Iterator[Problem]:
    """Yields an error for each entry that has one player's ID and another player's name."""
    named_entries = [entry for entry in register.values() if entry.name]
    rows = find_positions(players.id, object_array(entry.id for entry in named_entries)).tolist()
    renamings = [
        (entry, players.name[row])
        for entry, row in zip(named_entries, rows, strict=True)
        if row != NO_ROW
        and players.name[row] not in entry.names
        and not any(could_be_same_name(name, players.name[row]) for name in entry.names)
    ]
    if not renamings:
        return
    index = NameIndex(players.name)
    namesakes_by_name = index.find_namesakes(entry.name for entry, _ in renamings)
    # The row may be meant to hide that other player, so a name that is like theirs is enough.
    similar_by_name = index.find_similar(entry.name for entry, _ in renamings)
    for entry, listed_name in renamings:
        similar_rows = [row for group in similar_by_name[entry.name] for row in group]
        namesake_ids = set(players.id[namesakes_by_name[entry.name] or similar_rows])
        if other_ids := sorted(namesake_ids - set(entry.other_ids)):
            details = {"id": entry.id, "name": entry.name, "listed": listed_name, "ids": other_ids}
            yield Problem(Severity.ERROR, "register-two-players", NOWHERE, details)


def newcomer_ids(person: RegisterEntry) -> set[str]:
    """Returns the IDs that a newcomer would get from this person's names."""
    return {make_local_id("L", name_key(name)) for name in person.names}


def introduces_person(entry: RegisterEntry) -> bool:
    """Says whether the entry makes a player known, if no list has them.

    One whose ID was made from the name in a file only corrects the newcomer of that name.
    """
    return bool(entry.name) and newcomer_ids(entry).isdisjoint([entry.id, *entry.other_ids])


def index_people(people: Sequence[RegisterEntry]) -> NameIndex:
    """Returns an index that finds the people's positions by any of their names."""
    other_names = {row: person.other_names for row, person in enumerate(people) if person.aliases}
    return NameIndex([person.name for person in people], other_names)


def ids_that_names_could_mean(people: Sequence[RegisterEntry], names: SoughtNames) -> set[str]:
    """Returns the people who have one of the names, or a name like one that no list has."""
    if not people:
        return set()
    index = index_people(people)
    groups = list(index.find_namesakes(names.all).values())
    for similar_groups in index.find_similar(names.unlisted).values():
        groups += similar_groups
    return {people[row].id for group in groups for row in group}


def find_sought_names(
    entries: Entries, listed_ids: "pd.Index[Any]", index: NameIndex
) -> SoughtNames:
    """Returns the names of the entries that have no listed player's ID."""
    has_name = entries.name != ""
    is_unlisted = find_positions(listed_ids, entries.id[has_name]) == NO_ROW
    names = set(entries.name[has_name][is_unlisted])
    namesakes_by_name = index.find_namesakes(names)
    listed_names = {name for name in names if namesakes_by_name[name]}
    return SoughtNames("\n".join(sorted(listed_names)), "\n".join(sorted(names - listed_names)))


def add_known_people(lists: MergedLists, entries: Entries, context: MonthContext) -> MergedLists:
    """Returns the lists with a row, and no rating, for each person whom the month could mean."""
    register = context.options.register
    people = [
        entry
        for entry in register.values()
        # One who has since got a real ID is known by that.
        if entry.id not in lists.id_index
        and context.decisions.canonical_id(entry.id) == entry.id
        and introduces_person(entry)
    ]
    if not people or context.options.matches_as_first_published:
        return lists
    new_ids = _ids_given(people, entries, context) | _ids_named(people, entries, lists, context)
    new_ids -= _ids_of_strangers(entries, context)
    if not new_ids:
        return lists

    # Such a row may have been meant only to hide a guest.
    rated_ids = set(entries.id[entries.rating > 0]) & new_ids
    people_with_rating = (register[player_id] for player_id in sorted(rated_ids))
    if names := [person.name for person in people_with_rating if person.gives_only_a_name]:
        context.problems.warn("register-makes-unrated", names=names)

    new_players = apply_register(Players(id=sorted(new_ids)), register).players
    players = Players.concat([lists.players, new_players])
    by_type = {
        rating_type: {month: facts.pad_to(len(players)) for month, facts in by_month.items()}
        for rating_type, by_month in lists.by_type.items()
    }
    id_index = pd.Index(players.id, dtype=object)
    return replace(lists, players=players, id_index=id_index, by_type=by_type)


def _ids_given(
    people: Iterable[RegisterEntry], entries: Entries, context: MonthContext
) -> set[str]:
    """Returns the people whose ID is in a file or an answer, with or without its leading zeros."""
    decided_ids = [decision.id for decision in context.decisions.of_kind(*_DECISIONS_WITH_A_TARGET)]
    given_ids = {
        bare_id(context.decisions.canonical_id(player_id))
        for player_id in {*entries.id, *decided_ids}
    }
    return {person.id for person in people if bare_id(person.id) in given_ids}


def _ids_named(
    people: Sequence[RegisterEntry], entries: Entries, lists: MergedLists, context: MonthContext
) -> set[str]:
    registered = apply_register(lists.players, context.options.register)
    index = NameIndex(registered.players.name, registered.other_names_by_player)
    return ids_that_names_could_mean(people, find_sought_names(entries, lists.id_index, index))


def _ids_of_strangers(entries: Entries, context: MonthContext) -> set[str]:
    """Returns the IDs in the files that this month's answers take for no listed player's.

    Such an answer must go on holding when the player's name is corrected in the register.
    """
    decisions = context.decisions.of_kind(*_DECISIONS_ABOUT_STRANGERS)
    keys = {
        name_key(strip_title(decision.name)) or decision.id
        for decision in decisions
        if not decision.is_carried_over
    }
    if not keys:
        return set()
    rows = np.flatnonzero(entries.id != "")
    return {
        context.decisions.canonical_id(player_id)
        for player_id, name in set(zip(entries.id[rows], entries.name[rows], strict=True))
        if player_id in keys or name_key(strip_title(name)) in keys
    }
