"""Writes a taught result word as the readers know it."""

import re
from collections.abc import Collection
from typing import Any

from processor.loaders.cells.notations import SWISS_NOTATIONS, GameCell, Notation, bye_cell
from processor.loaders.cells.values import normalise_symbols
from processor.model.codes import DRAW, LOSS, PLAYED, WIN, GameStatus
from processor.model.lessons.lesson import OPPONENT_MARK, TableKind

_GAME_CELL_BY_MEANING = {
    "white-won": "1-0",
    "draw": "½-½",
    "black-won": "0-1",
    "white-by-forfeit": "+/-",
    "black-by-forfeit": "-/+",
    "both-absent": "-/-",
    "not-played": "*",
    "bye": "bye",
}
_GRID_CELL_BY_MEANING = {
    "won": "1",
    "draw": "½",
    "lost": "0",
    "won-by-forfeit": "+",
    "lost-by-forfeit": "-",
    "not-played": ".",
}
_OUTCOME_BY_MEANING = {
    "won": (WIN, PLAYED),
    "draw": (DRAW, PLAYED),
    "lost": (LOSS, PLAYED),
    "won-by-forfeit": (WIN, GameStatus.FORFEIT),
    "lost-by-forfeit": (LOSS, GameStatus.FORFEIT),
    "not-played": (LOSS, GameStatus.UNFINISHED),
}
_BYE_SCORE_BY_MEANING = {"bye": WIN, "half-bye": DRAW, "not-paired": LOSS}
# Between them, these write any round in any of the Swiss notations that has a way to write it.
_ROUND_SPELLINGS = (
    *("#-1", "#-½", "#-0", "#+", "#-", "#w"),
    *("+#", "=#", "-#", ">#", "<#"),
    *("#:w", "#:d", "#:l", "#:+", "#:-", "#:"),
    *("w #", "d #", "l #", "x #", "f #"),
    *("", "+", "½", "b", "h", "0:w", "0:d"),
)
_NUMBER = re.compile(r"[0-9]+")


def result_word(kind: TableKind, cell: Any) -> str:
    """Returns the word by which a cell is taught. `12 won` and `7 won` are both `# won`."""
    text = " ".join(normalise_symbols(cell).split())
    text = re.sub(r" ?([-:/]) ?", r"\1", text)
    return _NUMBER.sub(OPPONENT_MARK, text, count=1) if kind is TableKind.CROSSTABLE else text


def likeliest_notation(cells: Collection[Any]) -> Notation:
    """Returns the notation in which a crosstable's cells name the most opponents."""
    texts = set(map(normalise_symbols, cells))

    def count_opponents(notation: Notation) -> int:
        return sum(1 for game in map(notation, texts) if game and game.opponent)

    return max(SWISS_NOTATIONS, key=count_opponents)


def spell_result(kind: TableKind, meaning: str) -> str:
    """Returns the cell of a game list or a grid that has this meaning."""
    return (_GAME_CELL_BY_MEANING if kind is TableKind.GAMES else _GRID_CELL_BY_MEANING)[meaning]


def spell_round(cell: Any, meaning: str, notation: Notation) -> Any:
    """Returns a crosstable's cell in the table's notation, or as it was if that cannot say it."""
    number = _NUMBER.search(normalise_symbols(cell))
    opponent = number[0] if number else "0"
    if meaning in _BYE_SCORE_BY_MEANING:
        wanted = bye_cell(_BYE_SCORE_BY_MEANING[meaning])
    else:
        wanted = GameCell(int(opponent[:9]), "", *_OUTCOME_BY_MEANING[meaning])
    for spelling in _ROUND_SPELLINGS:
        text = spelling.replace(OPPONENT_MARK, opponent)
        game = notation(text)
        if game and game._replace(colour="") == wanted:
            return text
    return cell
