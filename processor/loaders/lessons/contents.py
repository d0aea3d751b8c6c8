"""Tells what kind of thing a column holds, from its cells alone."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from enum import StrEnum

from processor.loaders.cells.dates import possible_dates
from processor.loaders.cells.notations import looks_like_game, parse_result
from processor.loaders.cells.values import normalise_symbols, parse_half_points
from processor.loaders.containers.grid import Sheet
from processor.resources import setting
from processor.text.vocabulary import Vocabulary

_SCORES = {"1", "0", "½", "=", "+"}
_NOTHING = {"", "-", "*", "?"}
_CODE_LENGTH = 3
_LETTERS = re.compile(r"[^\W\d_]")


class CellKind(StrEnum):
    """The values are stored in lessons for tables without a header."""

    BLANK = "blank"
    WORDS = "words"
    CODE = "code"  # It has at most three letters, like a federation or a title.
    SCORE = "score"  # It is one player's score in a game.
    NUMBER = "number"  # It is too small for a rating.
    RATING = "rating"
    YEAR = "year"
    ID = "id"
    DATE = "date"
    RESULT = "result"
    ROUND = "round"  # It has an opponent and a result, like `12w1`.
    OTHER = "other"


def cell_kind(text: str, vocabulary: Vocabulary) -> CellKind:
    symbols = re.sub(r"(?<=\d)[.,]0$", "", normalise_symbols(text))
    if symbols in _NOTHING:
        return CellKind.BLANK
    if symbols in _SCORES:
        return CellKind.SCORE
    if re.fullmatch(r"[0-9]{1,20}|[1-3][., '][0-9]{3}", symbols):
        return _number_kind(int(re.sub(r"\D", "", symbols)))
    if parse_half_points(symbols.rstrip(".")):
        return CellKind.NUMBER
    if parse_result(symbols):
        return CellKind.RESULT
    if looks_like_game(symbols):
        return CellKind.ROUND
    if possible_dates(text, vocabulary):
        return CellKind.DATE
    letter_count = len(_LETTERS.findall(text))
    if 2 * letter_count <= len(text):
        return CellKind.OTHER
    return CellKind.WORDS if letter_count > _CODE_LENGTH else CellKind.CODE


def _number_kind(number: int) -> CellKind:
    if setting("plausible", "earliest_birth_year") <= number <= date.today().year:
        return CellKind.YEAR
    if number < setting("plausible", "usual_rating"):
        return CellKind.NUMBER
    return CellKind.RATING if number <= setting("plausible", "highest_rating") else CellKind.ID


def column_kind(texts: Sequence[str], vocabulary: Vocabulary) -> CellKind:
    """Returns the commonest kind. Some ratings look like years, and some numbers like scores."""
    counts: Counter[CellKind] = Counter()
    for text, count in Counter(texts).items():
        counts[cell_kind(text, vocabulary)] += count
    del counts[CellKind.BLANK]
    for wider_kind, narrower_kind in (
        (CellKind.RATING, CellKind.YEAR),
        (CellKind.NUMBER, CellKind.SCORE),
        (CellKind.ROUND, CellKind.NUMBER),  # Excel keeps `+12` as 12.
    ):
        if counts[wider_kind]:
            counts[wider_kind] += counts.pop(narrower_kind, 0)
    if counts[CellKind.RATING]:
        del counts[CellKind.SCORE]  # The unrated may have 0.
    return max(sorted(counts), key=counts.__getitem__, default=CellKind.BLANK)


def sample_columns(sheet: Sheet, rows: Sequence[int], width: int) -> list[list[str]]:
    """Returns each column's texts in the first of the rows that have more than a line of text."""
    first_rows = rows[: setting("lessons", "sampled_rows")]
    table_rows = [row for row in first_rows if len(sheet.filled_cells(row)) > 1]
    return [[sheet.text(row, column) for row in table_rows] for column in range(width)]


def sheet_width(sheet: Sheet) -> int:
    """Returns the number of columns, up to the last that has something in the first rows."""
    rows = range(min(len(sheet.rows), setting("lessons", "sampled_rows")))
    return max((column + 1 for row in rows for column, _ in sheet.filled_cells(row)), default=0)
