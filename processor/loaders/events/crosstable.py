"""Swiss crosstables and round-robin grids."""

import re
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
from processor.loaders.containers.grid import cell_text, check_limit
from processor.loaders.context import ReaderContext
from processor.loaders.events.mirror import Crosstable, collect_crosstable
from processor.loaders.reader import ContentKind, Layout
from processor.loaders.tables.players import find_player_rows, read_player_rows
from processor.loaders.tables.ratings import use_type_column_as_rating
from processor.loaders.tables.section import NAME_FIELDS, Section
from processor.model.codes import WIN
from processor.model.locations import Location
from processor.text.vocabulary import Vocabulary

LAYOUT = Layout(ContentKind.GAMES, repeats_header=True)

_symbols = lru_cache(maxsize=1 << 16)(normalise_symbols)
_NOTATIONS = [lru_cache(maxsize=1 << 16)(notation) for notation in SWISS_NOTATIONS]
_RESULTS_ONLY = re.compile(r"(?:[0-3½=x*+.\\-][ /;,]*){0,4}|\d{4}-\d\d-\d\d|.")


def claims(section: Section, context: ReaderContext) -> bool:
    return bool(NAME_FIELDS & set(section.fields) and section.round_columns(context.vocabulary))


def _numbers_in(section: Section, rows: list[int], field: str) -> list[int] | None:
    """A column that gives every player a number of their own."""
    column = section.find_column(field)
    written = [section.sheet.text(row, column).rstrip(".") for row in rows]
    if not all(re.fullmatch(r"[0-9]{1,5}", number) for number in written):
        return None
    numbers = list(map(int, written))
    return numbers if len(set(numbers) - {0}) == len(rows) else None


def _numberings(section: Section, rows: list[int]) -> list[list[int]]:
    """What the opponents' numbers may refer to, the likeliest first. In a ranking that is the row's position."""
    position, own = list(range(1, len(rows) + 1)), _numbers_in(section, rows, "number")
    rank_at, number_at = section.find_column("rank"), section.find_column("number") or 0
    leading = [own, position] if rank_at is None or number_at < rank_at else [position, own]
    others = [_numbers_in(section, rows, field) for field in ("start_number", "rank")]
    return [numbers for numbers in (*leading, *others) if numbers]


def read(section: Section, into: Collector, context: ReaderContext) -> bool:
    sheet, vocabulary = section.sheet, context.vocabulary
    rows = find_player_rows(section, vocabulary)
    if not rows:
        return False
    use_type_column_as_rating(section)
    numbered = section.round_columns(vocabulary)
    by_header = all(numbered.values())
    columns = sorted(numbered, key=numbered.__getitem__) if by_header else sorted(numbered)
    rounds = (
        [numbered[column] for column in columns] if by_header else list(range(1, len(columns) + 1))
    )
    is_grid = by_header and _is_grid(section, rows, columns, rounds)
    if not is_grid:
        check_limit("rounds", len(columns), section.location)
    event = into.add_event(section.build_event(vocabulary, is_mirrored=True))
    players = read_player_rows(section, rows, (event,), context)
    slots = (
        _Grid(section, rows, columns, rounds)
        if is_grid
        else _Swiss(section, rows, columns, rounds, vocabulary)
    )

    def locate(player: int, slot: int) -> Location:
        return sheet.location_at(rows[player], slots.columns[slot]).with_events(event)

    for player, cells in enumerate(slots.cells):
        for slot in [slot for slot, cell in enumerate(cells) if cell is None][
            :: max(slots.legs, 1)
        ]:
            context.report_bad_cell(
                locate(player, slot),
                slots.raw[player][slot],
                "grid_cell" if is_grid else "round_cell",
            )
    table = Crosstable(
        players=players,
        cells=slots.cells,
        points=[parse_half_points(sheet.cell(row, section.find_column("points"))) for row in rows],
        slot_columns=slots.columns,
        round_names=slots.rounds,
        locate_cell=locate,
        cell_text=lambda player, slot: cell_text(slots.raw[player][slot]),
        legs=slots.legs,
    )
    collect_crosstable(table, _numberings(section, rows), event, into, context)
    return True


def _is_grid(section: Section, rows: list[int], columns: list[int], rounds: list[int]) -> bool:
    """Columns 1 to n are opponents, not rounds, when the cells hold results alone and each row has a diagonal."""
    sheet = section.sheet
    if any(not sheet.text(section.header_row, column).rstrip(".").isdigit() for column in columns):
        return False
    cells = [
        [_symbols(sheet.cell(row, column)).removesuffix(".0") for column in columns] for row in rows
    ]
    plain = sum(bool(_RESULTS_ONLY.fullmatch(cell)) for row in cells for cell in row)
    diagonal = sum(
        any(cell not in ("1", "0", "½", "+", "=") and not re.search(r"\d", cell) for cell in row)
        for row in cells
    )
    signed = sum(bool(re.fullmatch(r"[+=-]\d", cell)) for row in cells for cell in row)
    size = len(rows) * len(columns)
    return (
        plain > 0.8 * size
        and 2 * diagonal > len(rows)
        and 5 * signed < size
        and max(rounds) >= len(rows) - 1
    )


class _Swiss:
    legs = 0

    def __init__(
        self,
        section: Section,
        rows: list[int],
        columns: list[int],
        rounds: list[int],
        vocabulary: Vocabulary,
    ) -> None:
        sheet = section.sheet
        self.columns, self.rounds = columns, list(map(str, rounds))
        self.raw: list[list[Any]] = [
            [sheet.cell(row, column) for column in columns] for row in rows
        ]
        for slot, column in enumerate(columns):
            # Swiss-Manager gives a round three cells: opponent, colour, result.
            headless = not sheet.text(section.header_row, column + 1) and not sheet.text(
                section.header_row, column + 2
            )
            if headless and {"w", "b", "s", "-"} & {
                cell.lower() for cell in section.sample_cells(column + 1)
            }:
                for raw, row in zip(self.raw, rows, strict=True):
                    raw[slot] = " ".join(
                        sheet.text(row, column + part).removesuffix(".0") for part in range(3)
                    )
        written = [[_symbols(cell) for cell in raw] for raw in self.raw]
        different = {cell for row in written for cell in row}
        words = {
            cell: bye_cell(WIN)
            for cell in different
            if cell[:1].isalpha() and vocabulary.has_meaning(cell, "bye")
        }
        words |= {
            cell: NOT_PAIRED
            for cell in different
            if cell[:1].isalpha() and vocabulary.has_meaning(cell, "not_paired")
        }

        def merit(read: dict[str, GameCell | None]) -> tuple[int, int]:
            cells = [read[cell] for row in written for cell in row]
            return -cells.count(None), sum(1 for cell in cells if cell and cell.opponent)

        readings = []
        for notation in _NOTATIONS:
            readings.append({cell: words.get(cell) or notation(cell) for cell in different})
            if None not in readings[-1].values() and any(
                cell and cell.opponent for cell in readings[-1].values()
            ):
                readings = readings[-1:]
                break
        best = max(readings, key=merit) if len(readings) > 1 else readings[0]
        self.cells: list[list[GameCell | None]] = [[best[cell] for cell in row] for row in written]


class _Grid:
    def __init__(
        self, section: Section, rows: list[int], columns: list[int], rounds: list[int]
    ) -> None:
        sheet = section.sheet
        # A double round robin has two results in a cell, or two columns for each opponent.
        spans = {
            number: [c for c, n in zip(columns, rounds, strict=True) if n == number]
            for number in range(1, max(rounds) + 1)
        }
        if len(columns) > 1 and all(
            c + 1 not in columns
            and not sheet.text(section.header_row, c + 1)
            and section.sample_cells(c + 1)
            for c in columns
        ):
            spans = {
                number: [c + part for c in span for part in (0, 1)]
                for number, span in spans.items()
            }

        def joined(row: int, span: list[int]) -> Any:
            return (
                sheet.cell(row, span[0])
                if len(span) == 1
                else " ".join(sheet.text(row, c) or "." for c in span)
            )

        raw = [[joined(row, span) for span in spans.values()] for row in rows]
        cells = [cell for row in raw for cell in row if cell_text(cell)]
        three = any(_symbols(cell) == "3" for cell in cells) and not any(
            _symbols(cell) == "½" for cell in cells
        )
        self.legs = max(
            (1, 2, 4), key=lambda legs: sum(_has_legs(cell, legs, three) for cell in cells)
        )
        self.columns = [
            span[0] if span else columns[0] for span in spans.values() for _ in range(self.legs)
        ]
        self.rounds = [""] * len(self.columns)
        self.raw = [[cell for cell in row for _ in range(self.legs)] for row in raw]
        self.cells = [
            self._row(row, diagonal, three)
            for row, diagonal in zip(raw, _diagonals(section, rows, raw), strict=True)
        ]

    def _row(self, raw: list[Any], diagonal: int, three: bool) -> list[GameCell | None]:
        cells: list[GameCell | None] = []
        for opponent, cell in enumerate(raw, 1):
            results = parse_round_robin_cell(cell, self.legs, three)
            if opponent == diagonal:
                cells += [NOT_PAIRED] * self.legs
            else:
                cells += (
                    [GameCell(opponent, "", *result) for result in results]
                    if results
                    else [None] * self.legs
                )
        return cells


def _has_legs(cell: Any, legs: int, three: bool) -> bool:
    return (
        parse_round_robin_cell(cell, legs, three) is not None
        and parse_round_robin_cell(cell, legs - 1, three) is None
    )


def _diagonals(section: Section, rows: list[int], raw: list[list[Any]]) -> list[int]:
    """The column in which each row meets itself: by position, or by number if the rows were sorted."""

    def marked(numbers: list[int]) -> int:
        cells = (
            _symbols(row[number - 1])
            for row, number in zip(raw, numbers, strict=True)
            if number <= len(row)
        )
        return sum(not re.search(r"[1-9½=+]", cell) for cell in cells)

    options = [
        list(range(1, len(rows) + 1)),
        *(_numbers_in(section, rows, f) for f in ("number", "start_number", "rank")),
    ]
    numbers = max(filter(None, options), key=marked)
    # A result on the diagonal is kept, to be reported as a game against oneself.
    return [
        0 if number <= len(row) and re.search(r"[1-9½]", _symbols(row[number - 1])) else number
        for row, number in zip(raw, numbers, strict=True)
    ]
