"""The ways in which programs and people write one player's game in one cell.

The same sign means different things in different notations, so one notation is chosen for a whole table.
"""

import re
from collections.abc import Callable
from datetime import date
from typing import Any, NamedTuple

from processor.loaders.cells.values import normalise_symbols
from processor.model.codes import DRAW, LOSS, PLAYED, WIN, GameStatus


class GameCell(NamedTuple):
    opponent: int  # the number written; 0 for none
    colour: str  # the letter written; "" for none
    score: int
    status: GameStatus | None  # None: not paired


NOT_PAIRED = GameCell(0, "", LOSS, None)
Notation = Callable[[str], GameCell | None]

_SCORES = {"1": WIN, "½": DRAW, "=": DRAW, "x": DRAW, "0": LOSS}
_SIGNS = {"+": WIN, "=": DRAW, "-": LOSS}
_LETTERS = {"w": WIN, "d": DRAW, "l": LOSS}
_BYES = {"h": DRAW, "f": WIN, "u": WIN, "z": LOSS}
_GAME = re.compile(r"\d+ ?[wbsn] ?[10½=+-]|\d+ ?: ?[wdl]|[+=-] ?\d+ ?[wbsn]|[+=]\d+|[wdl] +\d+")


def looks_like_game(written: str) -> bool:
    return bool(_GAME.fullmatch(normalise_symbols(written)))


def bye_cell(score: int) -> GameCell:
    return GameCell(0, "", score, GameStatus.BYE) if score else NOT_PAIRED


def _against(opponent: int, colour: str, score: int, status: GameStatus) -> GameCell:
    return GameCell(opponent, colour, score, status) if opponent else bye_cell(score)


def coloured(written: str) -> GameCell | None:
    """Chess-Results, Swiss-Manager and Swiss-Chess: `12w1`, `7b½`, `12w+`, `46-`, `-1`, `4w`."""
    if found := re.fullmatch(r"(?:(?:0+|-) ?){0,2}([10½=x+-])?", written):
        return bye_cell(_SCORES.get(found[1], _SIGNS.get(found[1], LOSS)))
    found = re.fullmatch(r"(\d{1,5}) ?(?:([wbsn]) ?([10½=x+*-])?|-? ?([+-])|- ?([10½=x]))", written)
    if not found:
        return None
    opponent, colour, result = (
        int(found[1]),
        found[2] or "",
        found[3] or found[4] or found[5] or "*",
    )
    if result in _SCORES:
        return _against(opponent, colour, _SCORES[result], PLAYED)
    return _against(
        opponent,
        colour,
        _SIGNS.get(result, LOSS),
        GameStatus.UNFINISHED if result == "*" else GameStatus.FORFEIT,
    )


def signed(written: str) -> GameCell | None:
    """Papi's `+ 21N` and the hand-typed `+12`, `=7`, `-3`. Excel keeps `+12` as the number 12."""
    if written in ("", "0", "½", *_SIGNS, ">", "<"):
        return bye_cell({"½": DRAW, ">": WIN}.get(written, _SIGNS.get(written, LOSS)))
    found = re.fullmatch(r"([+=<>-]?) ?([wbsn]?) ?(\d{1,5}) ?([wbsn]?)", written)
    if not found or (not found[1] and (found[2] or found[4])):
        return None
    sign, colour, opponent = found[1] or "+", found[2] or found[4], int(found[3])
    if sign in "<>":
        return _against(opponent, colour, WIN if sign == ">" else LOSS, GameStatus.FORFEIT)
    return _against(opponent, colour, _SIGNS[sign], PLAYED)


def with_colon(written: str) -> GameCell | None:
    """Swiss Perfect: `27:W`, `30:+`, `0:W`, `:`."""
    found = re.fullmatch(r"(?:(\d{0,5}) ?: ?([wdl+=-]?))?", written)
    if not found:
        return None
    opponent, result = int(found[1] or 0), found[2] or ""
    if result in _LETTERS:
        return _against(opponent, "", _LETTERS[result], PLAYED)
    return _against(
        opponent,
        "",
        _SIGNS.get(result, LOSS),
        GameStatus.FORFEIT if result else GameStatus.UNFINISHED,
    )


def american(written: str) -> GameCell | None:
    """`W 39`, `D 12`, `L 4`; not played: `B`, `H`, `U`, `X`, `F`."""
    found = re.fullmatch(r"(?:([wdlbhuxf]) *(\d{1,5})?[ -]*(?:\(([wb])\))?)?|-+", written)
    if not found:
        return None
    letter, opponent, colour = found[1] or "u", int(found[2] or 0), found[3] or ""
    if letter in _LETTERS:
        return GameCell(opponent, colour, _LETTERS[letter], PLAYED) if opponent else None
    score = {"b": WIN, "x": WIN, "h": DRAW}.get(letter, LOSS)
    return (
        _against(opponent, colour, score, GameStatus.FORFEIT)
        if letter in "xf" or not opponent
        else None
    )


SWISS_NOTATIONS: tuple[Notation, ...] = (coloured, signed, with_colon, american)


def parse_trf_cell(written: str) -> GameCell | None:
    """The ten characters of a round in a TRF line."""
    found = re.fullmatch(
        r"(?:(\d{1,4})(?: +|$))?(?:([wb]|-(?= ))(?: +|$))?([10=½+wdlhfuz*?x-])?",
        written.strip().lower(),
    )
    if not found:
        return None
    opponent, colour = int(found[1] or 0), (found[2] or "").strip("-")
    result = (found[3] or "").replace("x", "?")  # not known; it is no draw here
    if not opponent:
        if found[1] is None and colour == "w" and not result:
            result = "w"
        score = (_SCORES | _SIGNS | _LETTERS | _BYES).get(result, LOSS)
        return GameCell(0, "", score, GameStatus.BYE) if result == "z" else bye_cell(score)
    for scores, status in (
        (_SCORES, PLAYED),
        (_SIGNS, GameStatus.FORFEIT),
        (_LETTERS, GameStatus.NOT_RATED),
    ):
        if result in scores:
            return GameCell(opponent, colour, scores[result], status)
    return None if result in _BYES else GameCell(opponent, colour, LOSS, GameStatus.UNFINISHED)


def _without_decimals(written: str) -> str:
    """A score that a program wrote as a fraction: 1.0, or 0,00."""
    return re.sub(r"(?<=\d)[.,]00?(?![\d.,])", "", written)


def is_half_as_date(cell: Any) -> bool:
    """Excel turns 1/2 into the 1st of February or the 2nd of January."""
    return isinstance(cell, date) and {cell.day, cell.month} == {1, 2}


def parse_round_robin_cell(
    cell: Any, legs: int, three_for_a_win: bool
) -> list[tuple[int, GameStatus]] | None:
    """A round-robin cell: one result for each leg."""
    written = (
        "½"
        if is_half_as_date(cell)
        else re.sub(r"[ /;,]", "", _whole_scores(normalise_symbols(cell), legs))
    )
    scores = {"3": WIN, "1": DRAW, "0": LOSS} if three_for_a_win else _SCORES
    results = {sign: (score, PLAYED) for sign, score in scores.items()}
    results |= {
        "+": (WIN, GameStatus.FORFEIT),
        "-": (LOSS, GameStatus.FORFEIT),
        ".": (LOSS, GameStatus.UNFINISHED),
    }
    if len(written) > legs or not set(written) <= results.keys():
        return None
    return [results[sign] for sign in written.ljust(legs, ".")]


def _whole_scores(written: str, legs: int) -> str:
    """With two legs, `1,0` is a win and a loss."""
    return _without_decimals(written) if legs == 1 or "," not in written else written


def letter_for_white(letters: set[str]) -> str:
    """`b` is black beside `w`, but white beside `s` (beyaz, siyah) or `n` (blancs, noirs)."""
    return "b" if "w" not in letters and letters & {"s", "n"} else "w"


def parse_result(cell: Any, three_for_a_win: bool = False) -> tuple[int, int, GameStatus] | None:
    """Both sides of a game, as in a game list: `1-0`, `½ - ½`, `+/-`, `*`, or White's score alone."""
    written = _without_decimals(normalise_symbols(cell)).replace(" ", "").rstrip(".")
    if written in ("", "*", "-", "?"):
        return LOSS, LOSS, GameStatus.UNFINISHED
    if written in ("bye", "bay"):
        return WIN, LOSS, GameStatus.FORFEIT
    if written in ("draw", "remis", "berabere", "beraberlik", "tablas", "empate"):
        written = "½"
    if written in ("1", "½", "=", "0"):
        return _SCORES[written], WIN - _SCORES[written], PLAYED
    if found := re.fullmatch(r"([+-])[-/:]?([+-])", written):
        return (
            None
            if found[1] == found[2] == "+"
            else (_SIGNS[found[1]], _SIGNS[found[2]], GameStatus.FORFEIT)
        )
    forfeit = r"\(?(ff?|k|h|wo|w/o|forfeit|h[uü]kmen)?\)?"
    found = re.fullmatch(rf"([310½=]){forfeit}(?:[-/:]|(?<=½)(?=½))([310½=]){forfeit}", written)
    scores = _SCORES | ({"3": WIN} if three_for_a_win else {})
    if not found or found[1] not in scores or found[3] not in scores:
        return None
    white, black = (
        (DRAW, DRAW)
        if three_for_a_win and found[1] == found[3] == "1"
        else (scores[found[1]], scores[found[3]])
    )
    return (
        None
        if white + black > WIN
        else (white, black, GameStatus.FORFEIT if found[2] or found[4] else PLAYED)
    )
