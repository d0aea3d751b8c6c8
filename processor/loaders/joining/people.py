"""Finds which player in one view of an event is which in another."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from processor.model.inputs import Entries, Players
from processor.model.table import Columns
from processor.resources import setting
from processor.text.names.folding import fold_alphanumeric, name_key, strip_title_and_club

_UNCLOSED_BRACKET = re.compile(r"(?<=.)\([^()]*$")
_COLUMNS_FOR_FIDE = (Entries.teams, Entries.board, Entries.trf_signs, Entries.trf_rank)


@dataclass(frozen=True, eq=False)
class Entrant:
    """One person in one view. A pairing sheet has an entry for each colour and round."""

    entry_rows: list[int]
    name: str
    id: str
    start_number: int
    rating: int


def group_into_entrants(entries: Columns, rows: Sequence[int]) -> list[Entrant]:
    """Groups these rows by name and start number, and also by ID where a name has several."""
    names = entries[Entries.name]
    ids = entries[Entries.id]
    start_numbers = entries[Entries.start_number]
    ids_by_name: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        if ids[row]:
            ids_by_name[name_key(names[row])].add(ids[row])
    rows_by_person = defaultdict(list)
    for row in rows:
        name = name_key(names[row])
        has_namesake = len(ids_by_name[name]) > 1
        rows_by_person[name, start_numbers[row], ids[row] if has_namesake else ""].append(row)
    return [
        Entrant(
            entry_rows=entry_rows,
            name=names[entry_rows[0]],
            id=max(ids[entry_rows]),
            start_number=int(start_numbers[entry_rows[0]]),
            rating=int(entries[Entries.rating][entry_rows[0]]),
        )
        for entry_rows in rows_by_person.values()
    ]


def _bare_name_key(name: str) -> str:
    """Leaves out a title and anything in brackets, even if the name is cut off inside them."""
    return name_key(_UNCLOSED_BRACKET.sub("", strip_title_and_club(name)))


_EntrantKey = Callable[[Entrant], Hashable]
# These are tried in order, each on the entrants whom those before it left unmatched.
_MATCH_KEYS: tuple[_EntrantKey, ...] = (
    lambda entrant: entrant.id,
    lambda entrant: name_key(entrant.name),
    lambda entrant: (name_key(entrant.name), entrant.rating),
    lambda entrant: (name_key(entrant.name), entrant.rating, entrant.start_number),
    lambda entrant: entrant.start_number and (name_key(entrant.name), entrant.start_number),
    lambda entrant: _bare_name_key(entrant.name),
)


def match_entrants(first_view: list[Entrant], second_view: list[Entrant]) -> dict[Entrant, Entrant]:
    """Maps each entrant of the second view to the same person in the first, where that is sure."""
    first_by_second: dict[Entrant, Entrant] = {}
    for key in _MATCH_KEYS:
        first_by_second |= _match_by_key(first_view, second_view, key)
        matched_firsts = set(first_by_second.values())
        first_view = [entrant for entrant in first_view if entrant not in matched_firsts]
        second_view = [entrant for entrant in second_view if entrant not in first_by_second]
    return first_by_second | _match_cut_names(first_view, second_view)


def _match_by_key(
    first_view: list[Entrant], second_view: list[Entrant], key: _EntrantKey
) -> dict[Entrant, Entrant]:
    """Matches two entrants who share a key that nobody else has."""
    seconds_by_key = _group_by_key(second_view, key)
    first_by_second = {}
    for value, firsts in _group_by_key(first_view, key).items():
        seconds = seconds_by_key.get(value, [])
        if len(firsts) == len(seconds) == 1 and names_are_compatible(firsts[0], seconds[0]):
            first_by_second[seconds[0]] = firsts[0]
    return first_by_second


def _group_by_key(entrants: list[Entrant], key: _EntrantKey) -> dict[Hashable, list[Entrant]]:
    """Leaves out the entrants whose key is blank."""
    entrants_by_key = defaultdict(list)
    for entrant in entrants:
        if value := key(entrant):
            entrants_by_key[value].append(entrant)
    return entrants_by_key


def _match_cut_names(
    first_view: list[Entrant], second_view: list[Entrant]
) -> dict[Entrant, Entrant]:
    """Matches a name that was cut short to its full form, if neither fits anybody else."""
    pairs = [
        (first, second)
        for second in second_view
        for first in first_view
        if _is_one_name_cut_short(first, second)
    ]
    pair_counts = Counter(entrant for pair in pairs for entrant in pair)
    return {
        second: first for first, second in pairs if pair_counts[first] == pair_counts[second] == 1
    }


def _is_one_name_cut_short(first: Entrant, second: Entrant) -> bool:
    shorter, longer = sorted((first.name, second.name), key=len)
    if len(shorter) < setting("matching", "cut_length"):
        return False
    return fold_alphanumeric(longer).startswith(fold_alphanumeric(shorter))


def names_are_compatible(first: Entrant, second: Entrant) -> bool:
    """Says whether one name is the other, or abbreviates it.

    A mistyped ID or opponent must not join a brother to his sister.
    """
    names = [_bare_name_key(entrant.name).split() for entrant in (first, second)]
    shorter, longer = sorted(names, key=lambda words: len("".join(words)))
    return all(any(full_word.startswith(word) for full_word in longer) for word in shorter)


def _name_completeness(name: str) -> tuple[int, bool, bool]:
    return len(fold_alphanumeric(name)), "," in name, name.count("(") == name.count(")")


def fill_missing_details(
    entries: Columns, entrant: Entrant, source_entries: Columns, source: Entrant
) -> None:
    """Gives the entrant what only the source has.

    A name may gain its comma, or the end that was cut off.
    """
    names = entries[Entries.name]
    if _name_completeness(source.name) > _name_completeness(names[entrant.entry_rows[0]]):
        names[entrant.entry_rows] = source.name
    for column in (*Players.columns, Entries.rating, *_COLUMNS_FOR_FIDE):
        blank = column.unit.blank
        source_values = (source_entries[column][row] for row in source.entry_rows)
        first_value = next((value for value in source_values if value != blank), blank)
        for row in entrant.entry_rows:
            if entries[column][row] == blank:
                entries[column][row] = first_value
