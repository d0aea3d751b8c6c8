"""Swiss crosstables and round-robin grids."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from processor.loaders.cells.notations import (
    NOT_PAIRED,
    SWISS_NOTATIONS,
    GameCell,
    bye_cell,
    parse_round_robin_cell,
)
from processor.loaders.cells.values import normalise_symbols, parse_half_points
from processor.loaders.collector import Collector
from processor.loaders.containers.grid import Sheet, cell_text, check_limit
from processor.loaders.context import ReaderContext
from processor.loaders.events.mirror import Crosstable, collect_crosstable
from processor.loaders.reader import ContentKind, Layout
from processor.loaders.tables.players import find_player_rows, read_player_rows
from processor.loaders.tables.ratings import use_type_column_as_rating
from processor.loaders.tables.section import NAME_FIELDS, Section
from processor.model.codes import DRAW, LOSS, WIN
from processor.model.locations import Location
from processor.resources import setting
from processor.text.names.folding import folded_words
from processor.text.vocabulary import Vocabulary

LAYOUT = Layout(ContentKind.GAMES, repeats_header=True)

_CACHE_SIZE = 1 << 16
_normalise = lru_cache(maxsize=_CACHE_SIZE)(normalise_symbols)
_NOTATIONS = [lru_cache(maxsize=_CACHE_SIZE)(notation) for notation in SWISS_NOTATIONS]
# A cell that names no opponent: up to four results, a date that Excel made of one, or any one sign.
_RESULTS_ONLY = re.compile(r"(?:[0-3½=x*+.\\-][ /;,]*){0,4}|\d{4}-\d\d-\d\d|.")
_POSSIBLE_LEGS = (1, 2, 4)


@dataclass(frozen=True)
class _Slots:
    """The game cells of a table. A slot is a round, or in a round robin one leg of a pairing."""

    columns: list[int]
    round_names: list[str]
    # These two are indexed by player and slot. A parsed cell is None if it is unreadable.
    raw_cells: list[list[Any]]
    parsed_cells: list[list[GameCell | None]]
    # The number of games that each pair plays in a round robin. It is 0 in a Swiss.
    legs: int = 0


def claims(section: Section, context: ReaderContext) -> bool:
    return bool(NAME_FIELDS & set(section.fields) and section.round_columns(context.vocabulary))


def read(section: Section, into: Collector, context: ReaderContext) -> bool:
    sheet = section.sheet
    vocabulary = context.vocabulary
    rows = find_player_rows(section, vocabulary)
    if not rows:
        return False
    use_type_column_as_rating(section)
    number_by_column = section.round_columns(vocabulary)
    if all(number_by_column.values()):
        columns = sorted(number_by_column, key=number_by_column.__getitem__)
        column_numbers = [number_by_column[column] for column in columns]
        is_grid = _is_grid(section, rows, columns, column_numbers)
    else:
        columns = sorted(number_by_column)
        column_numbers = list(range(1, len(columns) + 1))
        is_grid = False
    if not is_grid:
        check_limit("rounds", len(columns), section.location)
        _count_empty_last_round(section, rows, columns, column_numbers[-1])
    event = into.add_event(section.build_event(vocabulary, is_mirrored=True))
    players = read_player_rows(section, rows, (event,), context)
    if is_grid:
        slots = _read_grid(section, rows, columns, column_numbers)
    else:
        slots = _read_swiss(section, rows, columns, column_numbers, vocabulary)

    def locate_cell(player: int, slot: int) -> Location:
        return sheet.location_at(rows[player], slots.columns[slot]).with_events(event)

    expected = "grid_cell" if is_grid else "round_cell"
    # The legs of a pairing share a cell, which is reported once.
    slots_per_cell = max(slots.legs, 1)
    for player, cells in enumerate(slots.parsed_cells):
        unreadable_slots = [slot for slot, cell in enumerate(cells) if cell is None]
        for slot in unreadable_slots[::slots_per_cell]:
            raw_cell = slots.raw_cells[player][slot]
            context.report_bad_cell(locate_cell(player, slot), raw_cell, expected)
    points_column = section.find_column("points")
    table = Crosstable(
        players=players,
        cells=slots.parsed_cells,
        points=[parse_half_points(sheet.cell(row, points_column)) for row in rows],
        slot_columns=slots.columns,
        round_names=slots.round_names,
        locate_cell=locate_cell,
        cell_text=lambda player, slot: cell_text(slots.raw_cells[player][slot]),
        legs=slots.legs,
    )
    collect_crosstable(table, _possible_numberings(section, rows), event, into, context)
    return True


def _count_empty_last_round(
    section: Section, rows: list[int], columns: list[int], last_round: int
) -> None:
    """One empty column at the end stands for a round. Several are a form with room to spare."""
    is_filled = [any(section.sheet.text(row, column) for row in rows) for column in columns[-2:]]
    if is_filled == [True, False]:
        section.details.round_count = max(section.details.round_count, last_round)


def _read_numbering(section: Section, rows: list[int], field: str) -> list[int] | None:
    """Returns the field's column if it gives every player a different number, and none of 0."""
    column = section.find_column(field)
    texts = [section.sheet.text(row, column).rstrip(".") for row in rows]
    if not all(re.fullmatch(r"[0-9]{1,5}", text) for text in texts):
        return None
    numbers = list(map(int, texts))
    return numbers if len(set(numbers) - {0}) == len(rows) else None


def _possible_numberings(section: Section, rows: list[int]) -> list[list[int]]:
    """Returns the numberings that the opponents' numbers may refer to, the likeliest first.

    In a ranking, the likeliest is the row's position.
    """
    positions = list(range(1, len(rows) + 1))
    printed_numbers = _read_numbering(section, rows, "number")
    rank_column = section.find_column("rank")
    number_column = section.find_column("number") or 0
    if rank_column is None or number_column < rank_column:
        numberings = [printed_numbers, positions]
    else:
        numberings = [positions, printed_numbers]
    numberings += [_read_numbering(section, rows, field) for field in ("start_number", "rank")]
    return [numbering for numbering in numberings if numbering]


def _is_grid(
    section: Section, rows: list[int], columns: list[int], column_numbers: list[int]
) -> bool:
    """Says whether the columns headed 1 to n stand for opponents, and not for rounds.

    They do when the cells hold results alone, and the rows have a mark on the diagonal.
    """
    sheet = section.sheet
    headers = (sheet.text(section.header_row, column) for column in columns)
    if not all(header.rstrip(".").isdigit() for header in headers):
        return False
    grid = [
        [_normalise(sheet.cell(row, column)).removesuffix(".0") for column in columns]
        for row in rows
    ]
    cells = [cell for row in grid for cell in row]
    result_count = sum(1 for cell in cells if _RESULTS_ONLY.fullmatch(cell))
    diagonal_count = sum(1 for row in grid if any(map(_may_be_diagonal, row)))
    # In a Swiss, "+3" is a win against number 3.
    signed_opponent_count = sum(1 for cell in cells if re.fullmatch(r"[+=-]\d", cell))
    return (
        result_count > 0.8 * len(cells)
        and 2 * diagonal_count > len(rows)
        and 5 * signed_opponent_count < len(cells)
        and max(column_numbers) >= len(rows) - 1
    )


def _may_be_diagonal(cell: str) -> bool:
    return cell not in ("1", "0", "½", "+", "=") and not re.search(r"\d", cell)


def _read_swiss(
    section: Section, rows: list[int], columns: list[int], rounds: list[int], vocabulary: Vocabulary
) -> _Slots:
    sheet = section.sheet
    raw_cells = [[sheet.cell(row, column) for column in columns] for row in rows]
    for slot, column in enumerate(columns):
        if _is_round_of_three_cells(section, column):
            for player, row in enumerate(rows):
                parts = (sheet.text(row, column + offset) for offset in range(3))
                raw_cells[player][slot] = " ".join(part.removesuffix(".0") for part in parts)
    texts = [[_normalise(cell) for cell in row] for row in raw_cells]
    cell_by_text = _parse_in_best_notation(texts, vocabulary)
    parsed_cells = [[cell_by_text[text] for text in row] for row in texts]
    return _Slots(columns, list(map(str, rounds)), raw_cells, parsed_cells)


def _is_round_of_three_cells(section: Section, column: int) -> bool:
    """Swiss-Manager gives a round three cells under one header: opponent, colour and result."""
    if any(section.sheet.text(section.header_row, column + offset) for offset in (1, 2)):
        return False
    return any(cell.lower() in ("w", "b", "s", "-") for cell in section.sample_cells(column + 1))


def _parse_in_best_notation(
    texts: list[list[str]], vocabulary: Vocabulary
) -> dict[str, GameCell | None]:
    """Returns what each distinct text means, in the one notation that suits the table best.

    That is the first notation that reads every cell and finds an opponent. Failing that, it is
    the one that leaves the fewest cells unread, and then the one that finds the most opponents.
    """
    distinct_texts = {text for row in texts for text in row}
    words = [text for text in distinct_texts if text[:1].isalpha()]
    cell_by_word = {
        word: bye_cell(_score_of_bye(word, vocabulary))
        for word in words
        if vocabulary.has_meaning(word, "bye")
    }
    cell_by_word |= {
        word: NOT_PAIRED for word in words if vocabulary.has_meaning(word, "not_paired")
    }

    def rank_reading(reading: dict[str, GameCell | None]) -> tuple[int, int]:
        cells = [reading[text] for row in texts for text in row]
        opponent_count = sum(1 for cell in cells if cell and cell.opponent)
        return -cells.count(None), opponent_count

    readings = []
    for notation in _NOTATIONS:
        reading = {text: cell_by_word.get(text) or notation(text) for text in distinct_texts}
        cells = reading.values()
        if None not in cells and any(cell and cell.opponent for cell in cells):
            return reading
        readings.append(reading)
    return max(readings, key=rank_reading)


def _score_of_bye(wording: str, vocabulary: Vocabulary) -> int:
    """A bye is worth a point, unless it is called `half point bye` or the like."""
    for meaning, score in (("half", DRAW), ("zero", LOSS)):
        if any(vocabulary.has_meaning(word, meaning) for word in folded_words(wording)):
            return score
    return WIN


def _read_grid(
    section: Section, rows: list[int], columns: list[int], opponents: list[int]
) -> _Slots:
    """A double round robin has two results in a cell, or two columns for each opponent."""
    spans = _columns_of_each_opponent(section, columns, opponents)
    grid = [[_join_cells(section.sheet, row, span) for span in spans] for row in rows]
    filled_cells = [cell for row in grid for cell in row if cell_text(cell)]
    distinct_texts = set(map(_normalise, filled_cells))
    three_for_a_win = "3" in distinct_texts and "½" not in distinct_texts

    def count_cells_with_legs(legs: int) -> int:
        return sum(1 for cell in filled_cells if _has_legs(cell, legs, three_for_a_win))

    legs = max(_POSSIBLE_LEGS, key=count_cells_with_legs)
    first_columns = [span[0] if span else columns[0] for span in spans]
    slot_columns = [column for column in first_columns for _ in range(legs)]
    diagonals = _find_diagonals(section, rows, grid)
    # A Swiss may be printed as a grid too. Its gaps are not games that are still to be played.
    is_large = len(rows) > setting("plausible", "round_robin_players")
    is_swiss = is_large and 2 * len(filled_cells) < len(rows) ** 2
    return _Slots(
        columns=slot_columns,
        round_names=[""] * len(slot_columns),
        raw_cells=[[cell for cell in row for _ in range(legs)] for row in grid],
        parsed_cells=[
            _parse_grid_row(row, diagonal, legs, three_for_a_win, skips_gaps=is_swiss)
            for row, diagonal in zip(grid, diagonals, strict=True)
        ],
        legs=legs,
    )


def _columns_of_each_opponent(
    section: Section, columns: list[int], opponents: list[int]
) -> list[list[int]]:
    """Returns the columns that hold the results against opponent 1, opponent 2, and so on."""

    def has_unheaded_neighbour(column: int) -> bool:
        neighbour = column + 1
        if neighbour in columns or section.sheet.text(section.header_row, neighbour):
            return False
        return bool(section.sample_cells(neighbour))

    has_paired_columns = len(columns) > 1 and all(map(has_unheaded_neighbour, columns))
    spans: list[list[int]] = [[] for _ in range(max(opponents))]
    for column, opponent in zip(columns, opponents, strict=True):
        spans[opponent - 1] += [column, column + 1] if has_paired_columns else [column]
    return spans


def _join_cells(sheet: Sheet, row: int, columns: list[int]) -> Any:
    """Returns several cells as one. A dot stands for a leg without a result."""
    if len(columns) == 1:
        return sheet.cell(row, columns[0])
    return " ".join(sheet.text(row, column) or "." for column in columns)


def _parse_grid_row(
    raw_cells: list[Any], diagonal: int, legs: int, three_for_a_win: bool, *, skips_gaps: bool
) -> list[GameCell | None]:
    # Where `x` marks the diagonal, it is a tick or the like elsewhere, and not a draw.
    is_x_a_mark = 0 < diagonal <= len(raw_cells) and _normalise(raw_cells[diagonal - 1]) == "x"
    cells: list[GameCell | None] = []
    for opponent, raw_cell in enumerate(raw_cells, 1):
        if opponent == diagonal or (skips_gaps and not cell_text(raw_cell)):
            cells += [NOT_PAIRED] * legs
        elif is_x_a_mark and _normalise(raw_cell) == "x":
            cells += [None] * legs
        elif results := parse_round_robin_cell(raw_cell, legs, three_for_a_win):
            cells += [GameCell(opponent, "", score, status) for score, status in results]
        else:
            cells += [None] * legs
    return cells


def _has_legs(cell: Any, legs: int, three_for_a_win: bool) -> bool:
    """Says whether the cell holds exactly this many results."""
    return (
        parse_round_robin_cell(cell, legs, three_for_a_win) is not None
        and parse_round_robin_cell(cell, legs - 1, three_for_a_win) is None
    )


def _find_diagonals(section: Section, rows: list[int], grid: list[list[Any]]) -> list[int]:
    """Returns the number of the column in which each row meets itself.

    That is the row's position, or the player's number if the rows were sorted. A row with a result
    there gets 0, so that the result is kept and reported as a game against oneself.
    """

    def count_scoreless_diagonals(numbering: list[int]) -> int:
        cells = (
            _normalise(row[number - 1])
            for row, number in zip(grid, numbering, strict=True)
            if number <= len(row)
        )
        return sum(1 for cell in cells if not re.search(r"[1-9½=+]", cell))

    numberings = [list(range(1, len(rows) + 1))]
    for field in ("number", "start_number", "rank"):
        if numbering := _read_numbering(section, rows, field):
            numberings.append(numbering)
    diagonals = []
    for row, number in zip(grid, max(numberings, key=count_scoreless_diagonals), strict=True):
        has_result = number <= len(row) and re.search(r"[1-9½]", _normalise(row[number - 1]))
        diagonals.append(0 if has_result else number)
    return diagonals
