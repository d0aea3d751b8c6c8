"""Gives the players whom event files named the best spelling that the files have."""

from collections import defaultdict

import numpy as np

from processor.model.arrays import Array, group_rows, mask_of_rows
from processor.model.phrase import phrase
from processor.model.resolved import IdentifiedPlayers
from processor.resolve.context import MonthContext
from processor.resolve.lists import MergedLists
from processor.resources import setting
from processor.text.names.folding import strip_title_and_club
from processor.text.names.spellings import (
    NameOrder,
    best_spelling,
    find_order,
    surname_of,
    with_surname_first,
)


def complete_names(
    identified: IdentifiedPlayers,
    names: Array,
    is_entry_used: Array,
    merged_lists: MergedLists,
    context: MonthContext,
) -> tuple[Array, dict[int, list[str]]]:
    """Returns every player's name, and the spellings to remember of those that came from files.

    A name from the officer's own list or register stays as it is.
    """
    listed_count = len(merged_lists.players)
    spellings_by_player = dict(merged_lists.spellings_by_player)
    file_named = [player for player, known in spellings_by_player.items() if names[player] in known]
    is_open = mask_of_rows(np.array(file_named, int), len(names))
    is_open[listed_count:] = ~identified.is_guest[listed_count:]

    entries = identified.entries
    players = identified.player_by_entry
    rows = np.flatnonzero(is_entry_used & is_open[players])
    written_by_player = defaultdict(set)
    for row in rows[entries.name[rows] != names[players[rows]]].tolist():
        written_by_player[int(players[row])].add(strip_title_and_club(entries.name[row]))
    new_names = names.copy() if len(rows) else names
    for player, written_names in written_by_player.items():
        new_names[player] = best_spelling(names[player], written_names)
    _order_like_their_files(identified, new_names, rows)

    changes = []
    for player in np.unique(players[rows]).tolist():
        old_name = names[player]
        new_name = new_names[player]
        known_spellings = spellings_by_player.get(player, [])
        if new_name:
            spellings_by_player[player] = list(dict.fromkeys([*known_spellings, new_name]))
        if new_name != old_name and identified.players.id[player] not in context.options.register:
            changes.append((old_name, new_name))
    if changes:
        texts = [phrase("replay.name_change", old=old, new=new) for old, new in sorted(changes)]
        context.problems.note("names-completed", names=texts)
    return new_names, spellings_by_player


def _order_like_their_files(identified: IdentifiedPlayers, names: Array, rows: Array) -> None:
    """Puts the surname first in these rows' players' names, where their event shows which it is.

    Only a name of two words is changed, since nothing says which side a third is on.
    """
    entries = identified.entries
    players = identified.player_by_entry
    unordered_rows = [row for row in rows.tolist() if _is_two_bare_words(names[players[row]])]
    order_by_event = _find_orders(identified, names, np.unique(entries.event[unordered_rows]))
    ordered_names = defaultdict(set)
    for row in unordered_rows:
        order = order_by_event.get(entries.event[row])
        is_as_written = entries.name[row] == names[players[row]]
        if order and is_as_written:
            ordered_names[players[row]].add(with_surname_first(entries.name[row], order))
    for player, (name, *differing_names) in ordered_names.items():
        if not differing_names:
            names[player] = name


def _is_two_bare_words(name: str) -> bool:
    words = name.replace("-", "").replace("'", "").split()
    return len(words) == 2 and all(map(str.isalpha, words))


def _find_orders(
    identified: IdentifiedPlayers, names: Array, event_numbers: Array
) -> dict[int, NameOrder]:
    """Returns the order of each event in which all the players of known surname show the same."""
    entries = identified.entries
    players = identified.player_by_entry
    rows = np.flatnonzero(np.isin(entries.event, event_numbers))
    _, first_rows = group_rows(entries.event[rows], players[rows], entries.name[rows])
    orders_by_event = defaultdict(list)
    for row in rows[first_rows].tolist():
        surname = surname_of(names[players[row]])
        if surname and (order := find_order(entries.name[row], surname)):
            orders_by_event[int(entries.event[row])].append(order)
    return {
        event_number: orders[0]
        for event_number, orders in orders_by_event.items()
        if len(orders) >= setting("matching", "order_witnesses") and len(set(orders)) == 1
    }
