"""Pairs each cell of a crosstable with the opponent's, and says where the two disagree."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from processor.loaders.cells.notations import NOT_PAIRED, GameCell, letter_for_white
from processor.loaders.collector import Collector
from processor.loaders.context import ReaderContext
from processor.model.arrays import NO_ROW
from processor.model.codes import DRAW, LOSS, PLAYED, WIN, GameStatus
from processor.model.inputs import Entries, Pairings
from processor.model.locations import Location
from processor.model.phrase import phrase
from processor.model.table import Columns

# Points for a loss, a draw and a win that events award, in halves.
_SCORINGS = ((LOSS, DRAW, WIN), (0, 2, 6), (0, 2, 4), (2, 4, 6))
_CUT_OFF = 3  # this many different opponents beyond the last row mean that the table was cut


class _Seat(NamedTuple):
    """One side of a pairing, and the cell that tells of it."""

    entry: int = NO_ROW
    score: int = LOSS
    row: int = 0
    column: int = 0


@dataclass
class Crosstable:
    """A row of cells for each player. A slot is a round, or in a round robin one leg against one opponent."""

    players: Columns  # of Entries
    cells: list[list[GameCell | None]]  # None: unreadable, and already reported
    points: list[int | None]
    slot_columns: list[int]
    round_names: list[str]
    locate_cell: Callable[[int, int], Location]  # by player and slot
    cell_text: Callable[[int, int], str]
    legs: int = 0  # of a round robin
    date_indexes: list[int] = field(default_factory=list)

    def name(self, player: int) -> str:
        return str(self.players[Entries.name][player])

    def cell(self, player: int, slot: int) -> GameCell | None:
        return self.cells[player][slot] if 0 <= slot < len(self.cells[player]) else NOT_PAIRED


class MirroredCells(NamedTuple):
    player: int
    slot: int
    opponent: int = -1
    opponent_slot: int = -1
    fault: str = ""


def pair_up(table: Crosstable, numbers: list[int]) -> list[MirroredCells]:
    """Every game once, when the players bear these numbers."""
    row_of = {number: row for row, number in enumerate(numbers)}
    found = []
    for player, cells in enumerate(table.cells):
        for slot, cell in enumerate(cells):
            if cell is None or cell.status is None:
                continue
            opponent = row_of.get(cell.opponent, -1)
            if not cell.opponent:
                found.append(MirroredCells(player, slot))
            elif opponent in (-1, player):
                found.append(
                    MirroredCells(
                        player, slot, fault="missing-opponent" if opponent < 0 else "plays-self"
                    )
                )
            else:
                there = (
                    (numbers[player] - 1) * table.legs + slot % table.legs if table.legs else slot
                )
                other = table.cell(opponent, there)
                if other is None or other.opponent != numbers[player]:
                    found.append(
                        MirroredCells(
                            player, slot, opponent, there, "unanswered" if other else "unreadable"
                        )
                    )
                elif player < opponent:
                    agree = _agree(cell, other) or _decided_by_arbiter(
                        table, player, opponent, cell, other
                    )
                    found.append(
                        MirroredCells(player, slot, opponent, there, "" if agree else "no-mirror")
                    )
    return found


def _agree(cell: GameCell, other: GameCell) -> bool:
    if cell.status != other.status or (
        cell.colour and cell.colour == other.colour and cell.status == PLAYED
    ):
        return False
    both = cell.score + other.score
    return both == WIN or (both < WIN and cell.status != PLAYED)


def _decided_by_arbiter(
    table: Crosstable, player: int, opponent: int, cell: GameCell, other: GameCell
) -> bool:
    """0-0 or ½-0 is meant, and no slip, when a pairing program wrote it and both totals bear it out."""
    return (
        cell.status == other.status == PLAYED
        and cell.score + other.score < WIN
        and bool(cell.colour and other.colour and cell.colour != other.colour)
        and all(
            table.points[row] == _total(table.cells[row], _SCORINGS[0])
            for row in (player, opponent)
        )
    )


def _total(cells: list[GameCell | None], scoring: tuple[int, int, int]) -> int:
    return sum(scoring[cell.score] for cell in cells if cell and cell.status is not None)


def best_numbering(
    table: Crosstable, numberings: list[list[int]]
) -> tuple[list[int], list[MirroredCells]]:
    """The first under which every game mirrors, else the one that comes closest."""
    tried = []
    for numbers in numberings:
        pairings = pair_up(table, numbers)
        tried.append((sum(1 for pairing in pairings if pairing.fault), numbers, pairings))
        if not tried[-1][0]:
            break
    return min(tried, key=lambda attempt: attempt[0])[1:]


def collect_crosstable(
    table: Crosstable,
    numberings: list[list[int]],
    event: int,
    into: Collector,
    context: ReaderContext,
) -> None:
    numbers, pairings = best_numbering(table, numberings)
    where = into.events[event].location.with_events(event)
    # Some arbiters even out the field with a player called Bye.
    ids = table.players[Entries.id]
    real = [
        row
        for row, own in enumerate(ids)
        if own or not context.vocabulary.has_meaning(table.name(row), "bye")
    ]
    entry_of = {row: entry for entry, row in enumerate(real, into.entries.row_count)}
    pairings = [
        pairing
        for pairing in pairings
        if pairing.player in entry_of or pairing.opponent in entry_of
    ]
    first_game = into.pairings.row_count
    players = table.players | {Entries.start_number: np.array(numbers)}
    into.entries.add(
        len(real),
        {column: values[real] for column, values in players.items()} | {Entries.event: event},
    )
    into.pairings.add(
        len(pairings),
        _games(table, pairings, entry_of) | {Pairings.event: event, Pairings.file: where.file},
    )
    if any(pairing.fault for pairing in pairings):
        _report(table, numbers, pairings, first_game, context)
    elif all(None not in cells for cells in table.cells):
        _check_totals(table, context)


def _games(table: Crosstable, pairings: list[MirroredCells], entry_of: dict[int, int]) -> Columns:
    white_is = letter_for_white({cell.colour for cells in table.cells for cell in cells if cell})
    rows = table.players[Entries.row].tolist()
    whites, blacks, statuses, coloured = [], [], [], []
    for player, slot, opponent, there, fault in pairings:
        seats, cells = [], []
        for row, at in ((player, slot), (opponent, there)):
            if row in entry_of:
                cells.append(table.cell(row, at) or NOT_PAIRED)
                column = table.slot_columns[at if 0 <= at < len(table.slot_columns) else slot]
                seats.append(_Seat(entry_of[row], cells[-1].score, rows[row], column))
        coloured.append(len({cell.colour for cell in cells} - {""}) == 2)
        if coloured[-1] and cells[0].colour != white_is:
            seats.reverse()
        status = cells[0].status if len(seats) == 2 else GameStatus.BYE
        statuses.append(GameStatus.UNFINISHED if fault else status)
        whites.append(seats[0])
        blacks.append(seats[1] if len(seats) == 2 else _Seat())
    slots = [pairing.slot for pairing in pairings]
    return {
        Pairings.white: [seat.entry for seat in whites],
        Pairings.black: [seat.entry for seat in blacks],
        Pairings.white_score: [seat.score for seat in whites],
        Pairings.black_score: [seat.score for seat in blacks],
        Pairings.white_row: [seat.row for seat in whites],
        Pairings.black_row: [seat.row for seat in blacks],
        Pairings.white_column: [seat.column for seat in whites],
        Pairings.black_column: [seat.column for seat in blacks],
        Pairings.status: statuses,
        Pairings.has_colours: coloured,
        Pairings.round: [table.round_names[slot] for slot in slots],
        Pairings.written_date: [
            table.date_indexes[slot] if slot < len(table.date_indexes) else NO_ROW for slot in slots
        ],
    }


def _report(
    table: Crosstable,
    numbers: list[int],
    pairings: list[MirroredCells],
    first_game: int,
    context: ReaderContext,
) -> None:
    absent: dict[int, list[MirroredCells]] = {}
    for pairing in pairings:
        if pairing.fault == "missing-opponent":
            absent.setdefault((table.cell(*pairing[:2]) or NOT_PAIRED).opponent, []).append(pairing)
    if sum(number > max(numbers) for number in absent) >= _CUT_OFF:
        where = table.locate_cell(len(numbers) - 1, 0)
        context.problems.error("table-cut", where, rows=len(numbers), highest=max(absent))
        return
    faulty = {(pairing.player, pairing.slot) for pairing in pairings if pairing.fault}
    blamed = {(pairing.opponent, pairing.opponent_slot) for pairing in pairings if pairing.fault}
    for game, (player, slot, opponent, there, fault) in enumerate(pairings, first_game):
        # One mistyped opponent also leaves the true opponent's cell unanswered; only the first is told.
        echo = (
            fault == "unanswered" and (opponent, there) in faulty and (player, slot) not in blamed
        )
        if fault in ("", "unreadable") or echo:
            continue
        where = replace(table.locate_cell(player, slot), game=game)
        details: dict[str, Any] = {
            "player": table.name(player),
            "cell": table.cell_text(player, slot),
        }
        if fault == "missing-opponent":
            number = (table.cell(player, slot) or NOT_PAIRED).opponent
            if absent[number][0][:2] == (player, slot):
                where = where if len(absent[number]) == 1 else replace(where, game=None)
                context.problems.error(
                    fault, where, **details, number=number, count=len(absent[number])
                )
        elif fault == "plays-self":
            context.problems.error(fault, where, name=details["player"])
        else:
            inside = 0 <= there < len(table.slot_columns)
            context.problems.error(
                "no-mirror",
                where,
                **details,
                opponent=table.name(opponent),
                other_place=table.locate_cell(opponent, there if inside else slot).place,
                other_cell=(table.cell_text(opponent, there) if inside else "")
                or phrase("common.blank"),
            )


def _check_totals(table: Crosstable, context: ReaderContext) -> None:
    def disagreeing(scoring: tuple[int, int, int]) -> list[int]:
        return [
            row
            for row, said in enumerate(table.points)
            if said not in (None, _total(table.cells[row], scoring))
        ]

    if disagreeing(_SCORINGS[0]) and (rows := min(map(disagreeing, _SCORINGS), key=len)):
        context.problems.warn(
            "totals-disagree", table.locate_cell(rows[0], 0), names=list(map(table.name, rows))
        )
