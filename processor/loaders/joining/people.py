"""Which player of one view of an event is which of another."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from processor.model.inputs import Entries, Players
from processor.model.table import Columns
from processor.resources import setting
from processor.text.names.folding import fold_alphanumeric, name_key, strip_title_and_club


@dataclass(frozen=True, eq=False)
class Entrant:
    """One person in one view. A pairing sheet has an entry for each colour and round."""

    entry_rows: list[int]
    name: str
    id: str
    start_number: int
    rating: int


def group_into_entrants(table: Columns, entries: Sequence[int]) -> list[Entrant]:
    names, ids, seats = table[Entries.name], table[Entries.id], table[Entries.start_number]
    ids_of: dict[str, set[str]] = defaultdict(set)
    for entry in entries:
        ids_of[name_key(names[entry])] |= {ids[entry]} - {""}
    people = defaultdict(list)
    for entry in entries:
        key = name_key(names[entry])
        people[key, seats[entry], ids[entry] if len(ids_of[key]) > 1 else ""].append(entry)
    return [
        Entrant(own, names[own[0]], max(ids[own]), int(seat), int(table[Entries.rating][own[0]]))
        for (_, seat, _), own in people.items()
    ]


def match_entrants(ours: list[Entrant], theirs: list[Entrant]) -> dict[Entrant, Entrant]:
    """For each of theirs that is singled out, which of ours it is."""
    found: dict[Entrant, Entrant] = {}

    def match_by(key: Callable[[Entrant], Hashable]) -> None:
        taken, alike = (
            set(found.values()),
            defaultdict[Hashable, tuple[list[Entrant], ...]](lambda: ([], [])),
        )
        for side, people in enumerate((ours, theirs)):
            for own in [
                own for own in people if own not in taken and own not in found and key(own)
            ]:
                alike[key(own)][side].append(own)
        for mine, others in alike.values():
            if len(mine) == len(others) == 1 and names_are_compatible(mine[0], others[0]):
                found[others[0]] = mine[0]

    match_by(lambda own: own.id)
    match_by(lambda own: name_key(own.name))
    match_by(lambda own: (name_key(own.name), own.rating))
    match_by(lambda own: (name_key(own.name), own.rating, own.start_number))
    match_by(lambda own: name_key(strip_title_and_club(own.name)))
    taken = set(found.values())
    left = [own for own in ours if own not in taken]
    cut = [
        (mine, other)
        for other in theirs
        if other not in found
        for mine in left
        if _is_cut(mine, other)
    ]
    people = [own for pair in cut for own in pair]
    return found | {
        other: mine for mine, other in cut if people.count(mine) == people.count(other) == 1
    }


def names_are_compatible(one: Entrant, other: Entrant) -> bool:
    """One name is the other, or abbreviates it. A mistyped ID or opponent must not join a brother to his sister."""
    short, long = sorted(
        (name_key(strip_title_and_club(own.name)).split() for own in (one, other)),
        key=lambda own: len("".join(own)),
    )
    return all(any(whole.startswith(word) for whole in long) for word in short)


def _is_cut(one: Entrant, other: Entrant) -> bool:
    short, long = sorted((one.name, other.name), key=len)
    return len(short) >= setting("matching", "cut_length") and fold_alphanumeric(long).startswith(
        fold_alphanumeric(short)
    )


def _fullness(name: str) -> tuple[int, bool]:
    return len(fold_alphanumeric(name)), "," in name


def fill_missing_details(table: Columns, entrant: Entrant, source: Columns, other: Entrant) -> None:
    """Gives the first what only the second has. A name may gain its comma, or the end that was cut off."""
    if _fullness(other.name) > _fullness(table[Entries.name][entrant.entry_rows[0]]):
        table[Entries.name][entrant.entry_rows] = other.name
    for column in (*Players.columns, Entries.rating):
        blank = column.unit.blank
        value = next(
            (source[column][own] for own in other.entry_rows if source[column][own] != blank), blank
        )
        for entry in [entry for entry in entrant.entry_rows if table[column][entry] == blank]:
            table[column][entry] = value
