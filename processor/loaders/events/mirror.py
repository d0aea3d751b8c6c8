"""Pairs each cell of a crosstable with the opponent's, and says where the two disagree."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from processor.loaders.cells.notations import NOT_PAIRED, GameCell, letter_for_white
from processor.loaders.collector import Collector
from processor.loaders.context import ReaderContext
from processor.model.arrays import NO_ROW
from processor.model.codes import LOSS, PLAYED, SCORINGS, USUAL_SCORING, WIN, GameStatus, Scoring
from processor.model.inputs import Check, Entries, Pairings
from processor.model.locations import Location
from processor.model.phrase import phrase
from processor.model.table import Columns

# This many different opponents beyond the last row mean that the table was cut short.
_OPPONENTS_BEYOND_CUT = 3


class _Side(NamedTuple):
    """One side of a pairing, and the cell that tells of it."""

    entry: int = NO_ROW
    score: int = LOSS
    row: int = 0
    column: int = 0


@dataclass
class Crosstable:
    """A row of cells for each player, with a cell for each slot.

    A slot is a round, or in a round robin one leg against one opponent. A player is an index into
    the rows, and not the number that the table prints.
    """

    # These are columns of Entries.
    players: Columns
    # A cell is None if it is unreadable, which has been reported already.
    cells: list[list[GameCell | None]]
    points: list[int | None]
    slot_columns: list[int]
    round_names: list[str]
    # These two take a player and a slot.
    locate_cell: Callable[[int, int], Location]
    cell_text: Callable[[int, int], str]
    # The number of games that each pair plays in a round robin. It is 0 in a Swiss.
    legs: int = 0
    date_indexes: list[int] = field(default_factory=list)

    def name(self, player: int) -> str:
        return str(self.players[Entries.name][player])

    def cell(self, player: int, slot: int) -> GameCell | None:
        return self.cells[player][slot] if 0 <= slot < len(self.cells[player]) else NOT_PAIRED

    def opponent_number(self, player: int, slot: int) -> int:
        return (self.cell(player, slot) or NOT_PAIRED).opponent

    def has_slot(self, slot: int) -> bool:
        return 0 <= slot < len(self.slot_columns)


class MirroredCells(NamedTuple):
    """A player's cell, and the opponent's cell that should tell of the same game.

    `fault` is blank if all is well, and otherwise one of these:

    - "missing-opponent": no row has the opponent's number.
    - "plays-self": the opponent's number is the player's.
    - "unreadable": the opponent's cell could not be read.
    - "unanswered": the opponent's cell does not name the player.
    - "no-mirror": the two cells name each other, but differ on the result.
    """

    player: int
    slot: int
    opponent: int = NO_ROW
    opponent_slot: int = NO_ROW
    fault: str = ""


def collect_crosstable(
    table: Crosstable,
    numberings: list[list[int]],
    event: int,
    into: Collector,
    context: ReaderContext,
) -> None:
    """Adds the table's players and games to the collector, and reports its faults.

    `numberings` are the ways in which the players may be numbered, the likeliest first.
    """
    numbers, pairings = _choose_numbering(table, numberings)
    # Some arbiters even out the field with a player called Bye.
    real_players = [
        player
        for player, player_id in enumerate(table.players[Entries.id])
        if player_id or not context.vocabulary.has_meaning(table.name(player), "bye")
    ]
    first_entry = into.entries.row_count
    entry_by_player = {player: entry for entry, player in enumerate(real_players, first_entry)}
    pairings = [
        pairing
        for pairing in pairings
        if pairing.player in entry_by_player or pairing.opponent in entry_by_player
    ]
    players = table.players | {Entries.start_number: np.array(numbers)}
    entries = {column: values[real_players] for column, values in players.items()}
    into.entries.add(len(real_players), entries | {Entries.event: event})

    first_game = into.pairings.row_count
    games = _build_games(table, pairings, entry_by_player)
    file = into.events[event].location.file
    into.pairings.add(len(pairings), games | {Pairings.event: event, Pairings.file: file})
    into.add_checks(event, Check.BOTH_ROWS)
    if any(pairing.fault for pairing in pairings):
        _report_faults(table, numbers, pairings, first_game, context)
        return
    _warn_of_same_colours(table, pairings, context)
    has_points = any(points is not None for points in table.points)
    if has_points and all(None not in cells for cells in table.cells):
        _check_totals(table, context)
        into.add_checks(event, Check.POINTS)


def _choose_numbering(
    table: Crosstable, numberings: list[list[int]]
) -> tuple[list[int], list[MirroredCells]]:
    """Returns the first numbering with the fewest faults, and the pairings that it gives."""
    attempts = []
    fault_counts = []
    for numbers in numberings:
        pairings = _pair_cells(table, numbers)
        fault_count = sum(1 for pairing in pairings if pairing.fault)
        if not fault_count:
            return numbers, pairings
        attempts.append((numbers, pairings))
        fault_counts.append(fault_count)
    return attempts[fault_counts.index(min(fault_counts))]


def _pair_cells(table: Crosstable, numbers: list[int]) -> list[MirroredCells]:
    """Returns every game once, given that the players bear these numbers."""
    player_by_number = {number: player for player, number in enumerate(numbers)}
    pairings = []
    for player, cells in enumerate(table.cells):
        for slot, cell in enumerate(cells):
            if cell is None or cell.status is None:
                continue
            opponent = player_by_number.get(cell.opponent)
            if not cell.opponent:
                pairings.append(MirroredCells(player, slot))
                continue
            if opponent is None or opponent == player:
                fault = "missing-opponent" if opponent is None else "plays-self"
                pairings.append(MirroredCells(player, slot, fault=fault))
                continue
            opponent_slot = slot
            if table.legs:
                # In a round robin, the opponent has the same leg under this player's number.
                opponent_slot = (numbers[player] - 1) * table.legs + slot % table.legs
            opponent_cell = table.cell(opponent, opponent_slot)
            if opponent_cell is None:
                fault = "unreadable"
            elif opponent_cell.opponent != numbers[player]:
                fault = "unanswered"
            elif opponent < player:
                # The game has been taken from the opponent's row.
                continue
            elif _cells_agree(cell, opponent_cell) or _is_decided_by_arbiter(
                table, player, opponent, cell, opponent_cell
            ):
                fault = ""
            else:
                fault = "no-mirror"
            pairings.append(MirroredCells(player, slot, opponent, opponent_slot, fault))
    return pairings


def _cells_agree(cell: GameCell, opponent_cell: GameCell) -> bool:
    if cell.status != opponent_cell.status:
        return False
    total = cell.score + opponent_cell.score
    return total == WIN if cell.status == PLAYED else total <= WIN


def _is_decided_by_arbiter(
    table: Crosstable, player: int, opponent: int, cell: GameCell, opponent_cell: GameCell
) -> bool:
    """Says whether a result such as 0-0 or ½-0 is meant, and is no slip.

    It is meant when a pairing program wrote it, and both players' totals bear it out.
    """
    return (
        cell.status == opponent_cell.status == PLAYED
        and cell.score + opponent_cell.score < WIN
        and bool(cell.colour and opponent_cell.colour and cell.colour != opponent_cell.colour)
        and table.points[player] == _total_points(table.cells[player], USUAL_SCORING)
        and table.points[opponent] == _total_points(table.cells[opponent], USUAL_SCORING)
    )


def _total_points(cells: list[GameCell | None], scoring: Scoring) -> int:
    return sum(scoring[cell.score] for cell in cells if cell and cell.status is not None)


def _build_games(
    table: Crosstable, pairings: list[MirroredCells], entry_by_player: dict[int, int]
) -> Columns:
    """Returns columns of Pairings, with a row for each pairing."""
    colour_letters = {cell.colour for cells in table.cells for cell in cells if cell}
    white_letter = letter_for_white(colour_letters)
    sheet_rows = table.players[Entries.row].tolist()
    whites = []
    blacks = []
    statuses = []
    colour_flags = []
    for pairing in pairings:
        sides = []
        cells = []
        positions = ((pairing.player, pairing.slot), (pairing.opponent, pairing.opponent_slot))
        for player, slot in positions:
            if player in entry_by_player:
                cell = table.cell(player, slot) or NOT_PAIRED
                column = table.slot_columns[slot if table.has_slot(slot) else pairing.slot]
                cells.append(cell)
                sides.append(_Side(entry_by_player[player], cell.score, sheet_rows[player], column))
        has_colours = len({cell.colour for cell in cells} - {""}) == 2
        if has_colours and cells[0].colour != white_letter:
            sides.reverse()
        is_bye = len(sides) < 2
        status = GameStatus.BYE if is_bye else cells[0].status
        whites.append(sides[0])
        blacks.append(_Side() if is_bye else sides[1])
        statuses.append(GameStatus.UNFINISHED if pairing.fault else status)
        colour_flags.append(has_colours)
    slots = [pairing.slot for pairing in pairings]
    dates = table.date_indexes
    return {
        Pairings.white: [side.entry for side in whites],
        Pairings.black: [side.entry for side in blacks],
        Pairings.white_score: [side.score for side in whites],
        Pairings.black_score: [side.score for side in blacks],
        Pairings.white_row: [side.row for side in whites],
        Pairings.black_row: [side.row for side in blacks],
        Pairings.white_column: [side.column for side in whites],
        Pairings.black_column: [side.column for side in blacks],
        Pairings.status: statuses,
        Pairings.has_colours: colour_flags,
        Pairings.round: [table.round_names[slot] for slot in slots],
        Pairings.written_date: [dates[slot] if slot < len(dates) else NO_ROW for slot in slots],
    }


def _report_faults(
    table: Crosstable,
    numbers: list[int],
    pairings: list[MirroredCells],
    first_game: int,
    context: ReaderContext,
) -> None:
    faulty_pairings = [pairing for pairing in pairings if pairing.fault]
    pairings_by_missing_number: dict[int, list[MirroredCells]] = {}
    for pairing in faulty_pairings:
        if pairing.fault == "missing-opponent":
            number = table.opponent_number(pairing.player, pairing.slot)
            pairings_by_missing_number.setdefault(number, []).append(pairing)
    last_number = max(numbers)
    numbers_beyond = [number for number in pairings_by_missing_number if number > last_number]
    if len(numbers_beyond) >= _OPPONENTS_BEYOND_CUT:
        location = table.locate_cell(len(numbers) - 1, 0)
        highest = max(numbers_beyond)
        context.problems.error("table-cut", location, rows=len(numbers), highest=highest)
        return

    faulty_cells = {(pairing.player, pairing.slot) for pairing in faulty_pairings}
    blamed_cells = {(pairing.opponent, pairing.opponent_slot) for pairing in faulty_pairings}
    for game, pairing in enumerate(pairings, first_game):
        player, slot, opponent, opponent_slot, fault = pairing
        # A mistyped opponent also leaves the true opponent's cell unanswered. Only the mistyped
        # cell is reported.
        is_side_effect = (
            fault == "unanswered"
            and (opponent, opponent_slot) in faulty_cells
            and (player, slot) not in blamed_cells
        )
        if fault in ("", "unreadable") or is_side_effect:
            continue
        location = replace(table.locate_cell(player, slot), game=game)
        if fault == "missing-opponent":
            same_opponent = pairings_by_missing_number[table.opponent_number(player, slot)]
            if pairing is same_opponent[0]:
                _report_missing_opponent(table, same_opponent, location, context)
        elif fault == "plays-self":
            context.problems.error("plays-self", location, name=table.name(player))
        else:
            _report_disagreement(table, pairing, location, context)


def _report_missing_opponent(
    table: Crosstable, pairings: list[MirroredCells], location: Location, context: ReaderContext
) -> None:
    """Reports one error for all the pairings that name the same missing opponent."""
    player = pairings[0].player
    slot = pairings[0].slot
    if len(pairings) > 1:
        # Leaving one game out would not settle it.
        location = replace(location, game=None)
    context.problems.error(
        "missing-opponent",
        location,
        player=table.name(player),
        cell=table.cell_text(player, slot),
        number=table.opponent_number(player, slot),
        count=len(pairings),
    )


def _report_disagreement(
    table: Crosstable, pairing: MirroredCells, location: Location, context: ReaderContext
) -> None:
    if table.has_slot(pairing.opponent_slot):
        opponent_location = table.locate_cell(pairing.opponent, pairing.opponent_slot)
        opponent_text = table.cell_text(pairing.opponent, pairing.opponent_slot)
    else:
        opponent_location = table.locate_cell(pairing.opponent, pairing.slot)
        opponent_text = ""
    context.problems.error(
        "no-mirror",
        location,
        player=table.name(pairing.player),
        cell=table.cell_text(pairing.player, pairing.slot),
        opponent=table.name(pairing.opponent),
        other_place=opponent_location.place,
        other_cell=opponent_text or phrase("common.blank"),
    )


def _warn_of_same_colours(
    table: Crosstable, pairings: list[MirroredCells], context: ReaderContext
) -> None:
    """Warns of games in which both players have one colour, which changes no rating."""

    def has_one_colour(pairing: MirroredCells) -> bool:
        if pairing.opponent == NO_ROW:
            return False
        cell = table.cell(pairing.player, pairing.slot) or NOT_PAIRED
        opponent_cell = table.cell(pairing.opponent, pairing.opponent_slot) or NOT_PAIRED
        return cell.status == PLAYED and bool(cell.colour) and cell.colour == opponent_cell.colour

    if games := list(filter(has_one_colour, pairings)):
        names = [f"{table.name(game.player)} - {table.name(game.opponent)}" for game in games]
        location = table.locate_cell(games[0].player, games[0].slot)
        context.problems.warn("same-colour", location, names=names)


def _check_totals(table: Crosstable, context: ReaderContext) -> None:
    """Warns of printed totals that differ from the games, under the scoring that fits best."""

    def find_wrong_totals(scoring: Scoring) -> list[int]:
        return [
            player
            for player, points in enumerate(table.points)
            if points is not None and points != _total_points(table.cells[player], scoring)
        ]

    if not find_wrong_totals(USUAL_SCORING):
        return
    if players := min(map(find_wrong_totals, SCORINGS), key=len):
        names = list(map(table.name, players))
        context.problems.warn("totals-disagree", table.locate_cell(players[0], 0), names=names)
