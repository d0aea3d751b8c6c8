"""Swiss crosstables and round-robin grids."""

import re
from functools import lru_cache
from typing import Any

from processor.loaders.context import Collector, Context
from processor.loaders.grid import cell_text, check_limit
from processor.loaders.mirror import Crosstable, collect
from processor.loaders.notations import ABSENT, SWISS, Cell, bye, grid_results, looks_like_game
from processor.loaders.players import as_records, blank_is_unrated, read_players
from processor.loaders.sections import Section, is_note, round_columns
from processor.loaders.sources import Source
from processor.loaders.values import half_points, symbols
from processor.loaders.vocabulary import Vocabulary
from processor.problems import Where
from processor.tables import WIN

_symbols = lru_cache(maxsize=1 << 16)(symbols)
_NOTATIONS = [lru_cache(maxsize=1 << 16)(notation) for notation in SWISS]
_RESULTS_ONLY = re.compile(r"(?:[0-3½=x*+.\\-][ /;,]*){0,4}|\d{4}-\d\d-\d\d|.")


def player_rows(section: Section, vocabulary: Vocabulary) -> list[int]:
    sheet, name = section.sheet, section.find("name", "last_name", "first_name")
    header, found = sheet.rows[section.header], []
    for row in section.rows:
        cells = sheet.rows[row]
        label = sheet.text(row, name)
        if cells == header or (cells.count("") + 2 >= len(cells) and is_note(sheet, row, vocabulary)):
            continue
        if label and not vocabulary.means(label, "totals"):
            found.append(row)
        elif any(looks_like_game(words) for _, words in sheet.filled(row)):
            found.append(row)  # games without a name: reported with the players
    return found


def read_table_players(
    section: Section, rows: list[int], events: tuple[int, ...], context: Context
) -> list[dict[str, Any]]:
    sheet, columns = section.sheet, section.player_columns()
    cells = {field: sheet.column(rows, column) for field, column in columns.items()}
    players = read_players(cells, lambda at, field: sheet.at(rows[at], columns[field], events), context)
    blank_is_unrated(players, cells)
    name = columns.get("name", columns.get("last_name", 0))
    records = as_records({field: values.tolist() for field, values in players.items()} | {"row": rows})
    for record in records:
        record["column"] = name
        if not record["name"] and not record.get("id"):
            context.bad_cell(sheet.at(record["row"], name, events), "", "player")
    return records


def numbers_in(section: Section, rows: list[int], field: str) -> list[int] | None:
    """A column that gives every player a number of their own."""
    column = section.find(field)
    written = [section.sheet.text(row, column).rstrip(".") for row in rows]
    if not all(re.fullmatch(r"[0-9]{1,5}", number) for number in written):
        return None
    numbers = list(map(int, written))
    return numbers if len(set(numbers) - {0}) == len(rows) else None


def read_crosstable(section: Section, source: Source, into: Collector, context: Context) -> bool:
    """False if it has no players."""
    sheet, vocabulary = section.sheet, context.vocabulary
    rows = player_rows(section, vocabulary)
    if not rows:
        return False
    numbered = round_columns(section, vocabulary)
    by_header = all(numbered.values())
    columns = sorted(numbered, key=numbered.__getitem__) if by_header else sorted(numbered)
    rounds = [numbered[column] for column in columns] if by_header else list(range(1, len(columns) + 1))
    is_grid = by_header and _is_grid(section, rows, columns, rounds)
    check_limit("rounds", 0 if is_grid else len(columns), sheet.at(section.header))
    event = into.add_event(section.details.event(source, sheet, section.header, "crosstable", vocabulary))

    position = list(range(1, len(rows) + 1))
    own = numbers_in(section, rows, "number")
    others = [numbers_in(section, rows, field) for field in ("start_number", "rank")]
    rank_first = (section.find("rank") if "rank" in section.fields else len(section.fields)) or 0
    leading = [own, position] if (section.find("number") or 0) < rank_first else [position, own]
    numberings = [numbers for numbers in (*leading, *others) if numbers]

    players = read_table_players(section, rows, (event,), context)
    reader = _Grid if is_grid else _Swiss
    slots = reader(section, rows, columns, rounds, vocabulary)

    def locate(player: int, slot: int) -> Where:
        return sheet.at(rows[player], slots.columns[slot], (event,))

    def written(player: int, slot: int) -> str:
        return cell_text(slots.raw[player][slot])

    for player, cells in enumerate(slots.cells):
        for slot in [slot for slot, cell in enumerate(cells) if cell is None][:: max(slots.legs, 1)]:
            context.bad_cell(locate(player, slot), slots.raw[player][slot], "grid_cell" if is_grid else "round_cell")
    points = [half_points(sheet.cell(row, section.find("points"))) for row in rows]
    table = Crosstable(players, slots.cells, points, slots.columns, slots.rounds, locate, written, slots.legs)
    collect(table, numberings, event, into, context)
    return True


def _is_grid(section: Section, rows: list[int], columns: list[int], rounds: list[int]) -> bool:
    """Columns 1 to n are opponents, not rounds, when the cells hold results alone and each row has a diagonal."""
    sheet = section.sheet
    if any(not sheet.text(section.header, column).rstrip(".").isdigit() for column in columns):
        return False
    cells = [[_symbols(sheet.cell(row, column)) for column in columns] for row in rows]
    plain = sum(bool(_RESULTS_ONLY.fullmatch(cell)) for row in cells for cell in row)
    diagonal = sum(
        any(cell not in ("1", "0", "½", "+", "=") and not re.search(r"\d", cell) for cell in row) for row in cells
    )
    signed = sum(bool(re.fullmatch(r"[+=-]\d", cell)) for row in cells for cell in row)
    size = len(rows) * len(columns)
    return plain > 0.8 * size and 2 * diagonal > len(rows) and 5 * signed < size and max(rounds) >= len(rows) - 1


class _Swiss:
    legs = 0

    def __init__(
        self, section: Section, rows: list[int], columns: list[int], rounds: list[int], vocabulary: Vocabulary
    ) -> None:
        sheet = section.sheet
        self.columns, self.rounds = columns, list(map(str, rounds))
        self.raw: list[list[Any]] = [[sheet.cell(row, column) for column in columns] for row in rows]
        for slot, column in enumerate(columns):
            # Swiss-Manager gives a round three cells: opponent, colour, result.
            headless = not sheet.text(section.header, column + 1) and not sheet.text(section.header, column + 2)
            if headless and {"w", "b", "s", "-"} & {cell.lower() for cell in section.sample(column + 1)}:
                for raw, row in zip(self.raw, rows, strict=True):
                    raw[slot] = " ".join(sheet.text(row, column + part).removesuffix(".0") for part in range(3))
        written = [[_symbols(cell) for cell in raw] for raw in self.raw]
        different = {cell for row in written for cell in row}
        words = {cell: bye(WIN) for cell in different if cell[:1].isalpha() and vocabulary.means(cell, "bye")}
        words |= {cell: ABSENT for cell in different if cell[:1].isalpha() and vocabulary.means(cell, "not_paired")}

        def merit(read: dict[str, Cell | None]) -> tuple[int, int]:
            cells = [read[cell] for row in written for cell in row]
            return -cells.count(None), sum(1 for cell in cells if cell and cell.opponent)

        readings = []
        for notation in _NOTATIONS:
            readings.append({cell: words.get(cell) or notation(cell) for cell in different})
            if None not in readings[-1].values() and any(cell and cell.opponent for cell in readings[-1].values()):
                readings = readings[-1:]
                break
        best = max(readings, key=merit) if len(readings) > 1 else readings[0]
        self.cells: list[list[Cell | None]] = [[best[cell] for cell in row] for row in written]


class _Grid:
    def __init__(
        self, section: Section, rows: list[int], columns: list[int], rounds: list[int], vocabulary: Vocabulary
    ) -> None:
        sheet = section.sheet
        # A double round robin has two results in a cell, or two columns for each opponent.
        spans = {
            number: [c for c, n in zip(columns, rounds, strict=True) if n == number]
            for number in range(1, max(rounds) + 1)
        }
        if len(columns) > 1 and all(
            c + 1 not in columns and not sheet.text(section.header, c + 1) and section.sample(c + 1) for c in columns
        ):
            spans = {number: [c + part for c in span for part in (0, 1)] for number, span in spans.items()}

        def joined(row: int, span: list[int]) -> Any:
            return sheet.cell(row, span[0]) if len(span) == 1 else " ".join(sheet.text(row, c) or "." for c in span)

        raw = [[joined(row, span) for span in spans.values()] for row in rows]
        cells = [cell for row in raw for cell in row if cell_text(cell)]
        three = any(_symbols(cell) == "3" for cell in cells) and not any(_symbols(cell) == "½" for cell in cells)
        self.legs = max((1, 2, 4), key=lambda legs: sum(_has_legs(cell, legs, three) for cell in cells))
        self.columns = [span[0] if span else columns[0] for span in spans.values() for _ in range(self.legs)]
        self.rounds = [""] * len(self.columns)
        self.raw = [[cell for cell in row for _ in range(self.legs)] for row in raw]
        self.cells = [
            self._row(row, diagonal, three) for row, diagonal in zip(raw, _diagonals(section, rows, raw), strict=True)
        ]

    def _row(self, raw: list[Any], diagonal: int, three: bool) -> list[Cell | None]:
        cells: list[Cell | None] = []
        for opponent, cell in enumerate(raw, 1):
            results = grid_results(cell, self.legs, three)
            if opponent == diagonal:
                cells += [ABSENT] * self.legs
            else:
                cells += [Cell(opponent, "", *result) for result in results] if results else [None] * self.legs
        return cells


def _has_legs(cell: Any, legs: int, three: bool) -> bool:
    return grid_results(cell, legs, three) is not None and grid_results(cell, legs - 1, three) is None


def _diagonals(section: Section, rows: list[int], raw: list[list[Any]]) -> list[int]:
    """The column in which each row meets itself: by position, or by number if the rows were sorted."""

    def marked(numbers: list[int]) -> int:
        cells = (_symbols(row[number - 1]) for row, number in zip(raw, numbers, strict=True) if number <= len(row))
        return sum(not re.search(r"[1-9½=+]", cell) for cell in cells)

    options = [
        list(range(1, len(rows) + 1)),
        *(numbers_in(section, rows, f) for f in ("number", "start_number", "rank")),
    ]
    numbers = max(filter(None, options), key=marked)
    # A result on the diagonal is kept, to be reported as a game against oneself.
    return [
        0 if number <= len(row) and re.search(r"[1-9½]", _symbols(row[number - 1])) else number
        for row, number in zip(raw, numbers, strict=True)
    ]
