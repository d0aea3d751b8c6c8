"""Applies the officer's register, which outranks every list and file."""

from dataclasses import dataclass, field

from processor.model.arrays import NO_ROW, find_positions, object_array
from processor.model.federation import Register, RegisterEntry
from processor.model.inputs import Players
from processor.model.table import Column, Columns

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
