"""Parses the ways in which programs and people write one player's game in one cell.

The same sign means different things in different notations, so one notation is chosen for a whole
table. Each parser returns None for a cell that is not in its notation.
"""

import re
from collections.abc import Callable
from datetime import date
from typing import Any, NamedTuple

from processor.loaders.cells.values import normalise_symbols
from processor.model.codes import DRAW, LOSS, PLAYED, WIN, GameStatus


class GameCell(NamedTuple):
    """One player's side of a game, as a crosstable shows it."""

    opponent: int  # The number as written, or 0 for none.
    colour: str  # The letter as written, or "" for none.
    score: int
    status: GameStatus | None  # It is None if the player was not paired.


NOT_PAIRED = GameCell(0, "", LOSS, None)
Notation = Callable[[str], GameCell | None]

_SCORE_BY_FIGURE = {"1": WIN, "½": DRAW, "=": DRAW, "x": DRAW, "0": LOSS}
_SCORE_BY_SIGN = {"+": WIN, "=": DRAW, "-": LOSS}
_SCORE_BY_LETTER = {"w": WIN, "d": DRAW, "l": LOSS}
_SCORE_BY_TRF_BYE = {"h": DRAW, "f": WIN, "u": WIN, "z": LOSS}
_DRAW_WORDS = ("draw", "remis", "berabere", "beraberlik", "tablas", "empate")

# This matches `12w1`, `27:w`, `+ 21n`, `=7` and `w 39`: a game in any of the Swiss notations.
# A longer number after a plus sign is a telephone's.
_ANY_GAME = re.compile(
    r"\d+ ?[wbsn] ?[10½=+-]|\d+ ?: ?[wdl]|[+=-] ?\d+ ?[wbsn]|[+=]\d{1,5}|[wdl] +\d+"
)
# A bye's result may follow zeros or dashes, which stand for the opponent and the colour.
_CHESS_RESULTS_BYE = re.compile(r"(?:(?:0+|-) ?){0,2}([10½=x+-])?")
# The opponent is followed by a colour and perhaps a result, or by a result without a colour.
_CHESS_RESULTS_GAME = re.compile(
    r"(?P<opponent>\d{1,5}) ?"
    r"(?:(?P<colour>[wbsn]) ?(?P<result>[10½=x+*-])?"
    r"|-? ?(?P<forfeit_sign>[+-])"
    r"|- ?(?P<figure>[10½=x]))"
)
_TRF_ROUND = re.compile(
    r"(?:(?P<opponent>\d{1,4})(?: +|$))?"
    r"(?:(?P<colour>[wb]|-(?= ))(?: +|$))?"
    r"(?P<result>[10=½+wdlhfuz*?x-])?"
)
_FORFEIT_MARK = r"\(?(ff?|k|h|wo|w/o|forfeit|h[uü]kmen)?\)?"
# Each score may have a forfeit mark after it. Only `½½` needs nothing between the two.
_TWO_SCORES = re.compile(rf"([310½=]){_FORFEIT_MARK}(?:[-/:]|(?<=½)(?=½))([310½=]){_FORFEIT_MARK}")


def looks_like_game(text: str) -> bool:
    return bool(_ANY_GAME.fullmatch(normalise_symbols(text)))


def bye_cell(score: int) -> GameCell:
    """Returns a bye. A bye that scores nothing is the same as not being paired."""
    return GameCell(0, "", score, GameStatus.BYE) if score else NOT_PAIRED


def _game_or_bye(opponent: int, colour: str, score: int, status: GameStatus) -> GameCell:
    return GameCell(opponent, colour, score, status) if opponent else bye_cell(score)


def _parse_chess_results_cell(text: str) -> GameCell | None:
    """Parses `12w1`, `7b½`, `12w+`, `46-`, `-1` or `4w`.

    Chess-Results, Swiss-Manager and Swiss-Chess write these.
    """
    if bye := _CHESS_RESULTS_BYE.fullmatch(text):
        result = bye[1]
        return bye_cell(_SCORE_BY_FIGURE.get(result, _SCORE_BY_SIGN.get(result, LOSS)))
    match = _CHESS_RESULTS_GAME.fullmatch(text)
    if not match:
        return None
    opponent = int(match["opponent"])
    colour = match["colour"] or ""
    result = match["result"] or match["forfeit_sign"] or match["figure"] or "*"
    if result in _SCORE_BY_FIGURE:
        return _game_or_bye(opponent, colour, _SCORE_BY_FIGURE[result], PLAYED)
    status = GameStatus.UNFINISHED if result == "*" else GameStatus.FORFEIT
    return _game_or_bye(opponent, colour, _SCORE_BY_SIGN.get(result, LOSS), status)


def _parse_signed_cell(text: str) -> GameCell | None:
    """Parses Papi's `+ 21N`, and the hand-typed `+12`, `=7` or `-3`. `>` and `<` are forfeits."""
    if text in ("+", ">"):
        return bye_cell(WIN)
    if text in ("=", "½"):
        return bye_cell(DRAW)
    if text in ("", "0", "-", "<"):
        return NOT_PAIRED
    match = re.fullmatch(r"([+=<>-]?) ?([wbsn]?) ?(\d{1,5}) ?([wbsn]?)", text)
    if not match:
        return None
    sign, colour_before, number, colour_after = match.groups()
    colour = colour_before or colour_after
    if colour and not sign:
        return None
    opponent = int(number)
    if sign in ("<", ">"):
        return _game_or_bye(opponent, colour, WIN if sign == ">" else LOSS, GameStatus.FORFEIT)
    # Excel keeps `+12` as the number 12, so a bare number is a win.
    return _game_or_bye(opponent, colour, _SCORE_BY_SIGN[sign or "+"], PLAYED)


def _parse_swiss_perfect_cell(text: str) -> GameCell | None:
    """Parses `27:W`, `30:+`, `0:W` or `:`."""
    match = re.fullmatch(r"(?:(?P<opponent>\d{0,5}) ?: ?(?P<result>[wdl+=-]?))?", text)
    if not match:
        return None
    opponent = int(match["opponent"] or 0)
    result = match["result"] or ""
    if result in _SCORE_BY_LETTER:
        return _game_or_bye(opponent, "", _SCORE_BY_LETTER[result], PLAYED)
    status = GameStatus.FORFEIT if result else GameStatus.UNFINISHED
    return _game_or_bye(opponent, "", _SCORE_BY_SIGN.get(result, LOSS), status)


def _parse_american_cell(text: str) -> GameCell | None:
    """Parses `W 39`, `D 12` or `L 4`, and `B`, `H`, `U`, `X` or `F` for a game not played."""
    match = re.fullmatch(
        r"(?:(?P<letter>[wdlbhuxf]) *(?P<opponent>\d{1,5})?[ -]*(?:\((?P<colour>[wb])\))?)?|-+",
        text,
    )
    if not match:
        return None
    letter = match["letter"] or "u"
    opponent = int(match["opponent"] or 0)
    colour = match["colour"] or ""
    if letter in _SCORE_BY_LETTER:
        # SwissSys writes `L 0` for a round that was sat out.
        score = _SCORE_BY_LETTER[letter]
        return _game_or_bye(opponent, colour, score, PLAYED) if match["opponent"] else None
    is_forfeit = letter in ("x", "f")
    if opponent and not is_forfeit:
        return None
    score = {"b": WIN, "x": WIN, "h": DRAW}.get(letter, LOSS)
    return _game_or_bye(opponent, colour, score, GameStatus.FORFEIT)


SWISS_NOTATIONS: tuple[Notation, ...] = (
    _parse_chess_results_cell,
    _parse_signed_cell,
    _parse_swiss_perfect_cell,
    _parse_american_cell,
)


def parse_trf_cell(text: str) -> GameCell | None:
    """Parses the ten characters of a round in a TRF line."""
    match = _TRF_ROUND.fullmatch(text.strip().lower())
    if not match:
        return None
    opponent = int(match["opponent"] or 0)
    colour = (match["colour"] or "").strip("-")
    # Here `x` is an unknown result, and not a draw.
    result = (match["result"] or "").replace("x", "?")
    if not opponent:
        # A `w` that stands alone is a win, and not a colour.
        if match["opponent"] is None and colour == "w" and not result:
            result = "w"
        return _parse_trf_bye(result)
    if result in _SCORE_BY_FIGURE:
        return GameCell(opponent, colour, _SCORE_BY_FIGURE[result], PLAYED)
    if result in _SCORE_BY_SIGN:
        return GameCell(opponent, colour, _SCORE_BY_SIGN[result], GameStatus.FORFEIT)
    if result in _SCORE_BY_LETTER:
        return GameCell(opponent, colour, _SCORE_BY_LETTER[result], GameStatus.NOT_RATED)
    if result in _SCORE_BY_TRF_BYE:
        return None
    return GameCell(opponent, colour, LOSS, GameStatus.UNFINISHED)


def _parse_trf_bye(result: str) -> GameCell:
    if result == "z":
        return GameCell(0, "", LOSS, GameStatus.BYE)
    score_by_result = _SCORE_BY_FIGURE | _SCORE_BY_SIGN | _SCORE_BY_LETTER | _SCORE_BY_TRF_BYE
    return bye_cell(score_by_result.get(result, LOSS))


def _strip_zero_decimals(text: str) -> str:
    """Turns scores that a program wrote as `1.0` or `0,00` into `1` and `0`."""
    return re.sub(r"(?<=\d)[.,]00?(?![\d.,])", "", text)


def is_half_as_date(cell: Any) -> bool:
    """Says whether the cell is the 1st of February or the 2nd of January: Excel's idea of 1/2."""
    return isinstance(cell, date) and {cell.day, cell.month} == {1, 2}


def parse_round_robin_cell(
    cell: Any, legs: int, three_for_a_win: bool
) -> list[tuple[int, GameStatus]] | None:
    """Returns the score and the status of each leg."""
    text = "½" if is_half_as_date(cell) else normalise_symbols(cell)
    # With two legs, `1,0` is a win and a loss.
    if legs == 1 or "," not in text:
        text = _strip_zero_decimals(text)
    symbols = re.sub(r"[ /;,]", "", text)

    score_by_figure = {"3": WIN, "1": DRAW, "0": LOSS} if three_for_a_win else _SCORE_BY_FIGURE
    result_by_symbol = {figure: (score, PLAYED) for figure, score in score_by_figure.items()}
    result_by_symbol |= {
        "+": (WIN, GameStatus.FORFEIT),
        "-": (LOSS, GameStatus.FORFEIT),
        ".": (LOSS, GameStatus.UNFINISHED),
    }
    if len(symbols) > legs or not set(symbols) <= result_by_symbol.keys():
        return None
    return [result_by_symbol[symbol] for symbol in symbols.ljust(legs, ".")]


def letter_for_white(letters: set[str]) -> str:
    """Returns which of a table's colour letters means White.

    `b` is Black beside `w`, but White beside `s` (beyaz, siyah) or `n` (blancs, noirs).
    """
    return "b" if "w" not in letters and letters & {"s", "n"} else "w"


def parse_result(cell: Any, three_for_a_win: bool = False) -> tuple[int, int, GameStatus] | None:
    """Returns White's score, Black's score and the status, from a cell of a game list.

    It reads `1-0`, `½ - ½`, `+/-`, `*`, or White's score alone.
    """
    text = _strip_zero_decimals(normalise_symbols(cell))
    text = text.replace(" ", "").rstrip(".")
    if text in ("", "*", "-", "?"):
        return LOSS, LOSS, GameStatus.UNFINISHED
    if text in ("bye", "bay"):
        return WIN, LOSS, GameStatus.FORFEIT
    if text in _DRAW_WORDS:
        return DRAW, DRAW, PLAYED
    if text in ("1", "½", "=", "0"):
        white_score = _SCORE_BY_FIGURE[text]
        return white_score, WIN - white_score, PLAYED
    if lone_score := re.fullmatch(r"([10½])--", text):
        # Swiss-Manager writes a bye as `1 - -`.
        return _SCORE_BY_FIGURE[lone_score[1]], LOSS, GameStatus.FORFEIT
    if forfeit := re.fullmatch(r"([+-])[-/:]?([+-])", text):
        white_sign, black_sign = forfeit.groups()
        if white_sign == black_sign == "+":
            return None
        return _SCORE_BY_SIGN[white_sign], _SCORE_BY_SIGN[black_sign], GameStatus.FORFEIT
    return _parse_two_scores(text, three_for_a_win)


def _parse_two_scores(text: str, three_for_a_win: bool) -> tuple[int, int, GameStatus] | None:
    match = _TWO_SCORES.fullmatch(text)
    if not match:
        return None
    white_figure, white_mark, black_figure, black_mark = match.groups()
    status = GameStatus.FORFEIT if white_mark or black_mark else PLAYED
    score_by_figure = _SCORE_BY_FIGURE
    if three_for_a_win:
        if white_figure == black_figure == "1":
            return DRAW, DRAW, status
        score_by_figure = _SCORE_BY_FIGURE | {"3": WIN}
    white_score = score_by_figure.get(white_figure)
    black_score = score_by_figure.get(black_figure)
    if white_score is None or black_score is None or white_score + black_score > WIN:
        return None
    return white_score, black_score, status
