"""The officer's register, which outranks every list and file."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from processor.model.arrays import NO_ROW, find_positions, object_array
from processor.model.federation import Register, RegisterEntry
from processor.model.inputs import Players
from processor.model.table import Column

_CORRECTED = {column.name: column for column in Players.columns if column is not Players.id}


@dataclass(frozen=True)
class RegisteredPlayers:
    players: Players  # corrected
    other_names: dict[int, list[str]] = field(default_factory=dict)
    confirmed_details: set[tuple[int, Column]] = field(
        default_factory=set
    )  # a file that says otherwise is simply wrong


def _said(own: RegisterEntry) -> Iterator[tuple[Column, object]]:
    return ((_CORRECTED[name], value) for name, value in own.corrections(_CORRECTED).items())


def apply_register(players: Players, register: Register) -> RegisteredPlayers:
    if not register:
        return RegisteredPlayers(players)
    found, columns = RegisteredPlayers(players), players.present_columns()
    for column in {column for own in register.values() for column, _ in _said(own)}:
        columns[column] = players[column].copy()
    for player, own in zip(
        find_positions(players.id, object_array(register)).tolist(), register.values(), strict=True
    ):
        if player == NO_ROW:
            continue
        names = [
            name
            for name in (*own.other_names, players.name[player])
            if name != (own.name or players.name[player])
        ]
        found.other_names[player] = list(filter(None, names))
        for column, value in _said(own):
            columns[column][player] = value
            found.confirmed_details.add((player, column))
    return replace(found, players=Players.from_columns(columns, len(players)))
