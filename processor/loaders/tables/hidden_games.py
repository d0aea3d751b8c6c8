"""Finds games in columns whose headers and cells we do not understand, by their shape alone.

Without this, a club's own crosstable would pass for a list of its players.
"""

import re
from collections.abc import Sequence

from processor.loaders.tables.section import Section
from processor.resources import setting

_LEAST_PLAYERS = 3
_LEAST_ROUNDS = 2
_LONGEST_RESULT = 12
_NUMBER = re.compile(r"[0-9]+")

# These are the texts of each column, from the top down.
_Columns = Sequence[Sequence[str]]


def find_round_columns(columns: _Columns) -> list[int]:
    """Returns the columns in which most rows have the number of a row that has theirs."""
    round_columns = [column for column, texts in enumerate(columns) if _pairs_the_rows(texts)]
    return round_columns if len(round_columns) >= _LEAST_ROUNDS else []


def _pairs_the_rows(texts: Sequence[str]) -> bool:
    numbers = (_NUMBER.search(text[:_LONGEST_RESULT]) for text in texts)
    opponent_by_row = {row: int(match[0]) for row, match in enumerate(numbers, 1) if match}
    paired_count = sum(
        opponent != row and opponent_by_row.get(opponent) == row
        for row, opponent in opponent_by_row.items()
    )
    return len(texts) >= _LEAST_PLAYERS and 2 * paired_count > len(texts)


def find_grid_columns(columns: _Columns) -> list[int]:
    """Returns a square block of short cells, with a mark of its own down the diagonal."""
    size = len(columns[0]) if columns else 0
    if size < _LEAST_PLAYERS:
        return []
    for start in range(len(columns) - size + 1):
        block = columns[start : start + size]
        diagonal = {texts[row] for row, texts in enumerate(block)}
        if len(diagonal) > 1 or min(diagonal).isdigit():
            continue
        results = [text for texts in block for text in texts if text and text not in diagonal]
        are_short = all(len(text) <= _LONGEST_RESULT for text in results)
        if are_short and len(results) >= size and _is_filled_in_pairs(block):
            return list(range(start, start + size))
    return []


def _is_filled_in_pairs(block: _Columns) -> bool:
    """A game stands in both players' rows."""
    places = range(len(block))
    return all(bool(block[a][b]) == bool(block[b][a]) for a in places for b in places)


def has_hidden_games(section: Section) -> bool:
    """Says whether the columns that we do not understand hold rounds or a grid."""
    sheet = section.sheet
    unknown_columns = [column for column, field in enumerate(section.fields) if not field]
    is_too_long = len(section.rows) > setting("lessons", "sampled_rows")
    if is_too_long or len(unknown_columns) < _LEAST_ROUNDS:
        return False
    rows = [row for row in section.rows if len(sheet.filled_cells(row)) > 1]
    columns = [[sheet.text(row, column) for row in rows] for column in unknown_columns]
    return bool(find_round_columns(columns) or find_grid_columns(columns))
