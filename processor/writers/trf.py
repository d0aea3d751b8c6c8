"""Writes FIDE's tournament report file (TRF), in its 2026 form.

Each line begins with a code of three digits that says what it holds.
"""

from datetime import date

from processor.model.codes import LOSS, PLAYED, WIN, GameStatus
from processor.model.report.trf import TrfGame, TrfPlayer, TrfReport
from processor.text.names.folding import to_ascii

DRAFT_WARNING = "### DRAFT: something that FIDE needs is missing. Do not send this file."
_ROUNDS_OFFSET = 89  # This many characters come before the gap that begins round 1.
_ROUND_WIDTH = 10
# Each text is indexed by the player's half points: a loss, a draw and a win.
_RESULT_LETTERS = {
    PLAYED: "0=1",
    GameStatus.FORFEIT: "--+",
    GameStatus.NOT_RATED: "LDW",
    GameStatus.BYE: "ZHU",
    GameStatus.UNFINISHED: "   ",
}
_COLOUR_LETTERS = {True: "w", False: "b", None: "-"}  # The key is `TrfGame.is_white`.
_SEX_LETTERS = {"M": "m", "F": "w"}


def trf_bytes(report: TrfReport) -> bytes:
    """Returns the file in ASCII, so that a letter is a byte.

    A line ends in CR, as the specification asks, and then LF.
    """
    lines = _format_event_lines(report)
    lines.append(_format_round_dates(report.round_dates))
    scores = [player.score for player in report.players]
    for player in report.players:
        higher_scores = [score for score in scores if score > player.score]
        rank = len(higher_scores) + 1
        lines.append(_format_player(player, rank, len(report.round_dates)))
    if not report.is_complete:
        lines.append(DRAFT_WARNING)
    return "".join(f"{line}\r\n" for line in lines).encode("ascii")


def _format_event_lines(report: TrfReport) -> list[str]:
    rated_players = [player for player in report.players if player.person.rating > 0]
    clock_code = report.clocks.trf_code if report.clocks else ""
    value_by_code = {
        "012": report.name,
        "022": report.venue.city,
        "032": report.venue.federation,
        "042": _format_day(report.start),
        "052": _format_day(report.end),
        "062": len(report.players),
        "072": len(rated_players),
        "092": report.type.title(),
        "102": report.venue.chief_arbiter,
        # The time control in words is left out if it would only repeat the code in line 222.
        "122": "" if report.time_control == clock_code else report.time_control,
        "142": len(report.round_dates),
        "222": clock_code,
    }
    return [
        f"{code} {to_ascii(str(value))}" for code, value in value_by_code.items() if value != ""
    ]


def _format_day(day: date | None) -> str:
    return f"{day:%Y/%m/%d}" if day else ""


def _format_round_dates(round_dates: list[date | None]) -> str:
    """Returns line 132, in which each date stands above the games of its round."""
    cells = [f"  {day:%y/%m/%d}" if day else " " * _ROUND_WIDTH for day in round_dates]
    line = "132".ljust(_ROUNDS_OFFSET) + "".join(cells)
    return line.rstrip()


def _format_player(player: TrfPlayer, rank: int, round_count: int) -> str:
    person = player.person
    sex = _SEX_LETTERS.get(person.sex, " ")
    name = to_ascii(person.name)
    rating = person.rating or ""
    birth_date = f"{person.birth_year}/00/00" if person.birth_year else ""
    points = player.score / WIN
    games = "".join(_format_game(player.games.get(number)) for number in range(1, round_count + 1))
    return (
        f"001 {player.number:4} {sex}{player.title:>3} {name:33.33} {rating:>4}"
        f" {person.federation:3} {person.id:>11} {birth_date:10} {points:4.1f} {rank:4}{games}"
    )


def _format_game(game: TrfGame | None) -> str:
    """Returns a player's cell for one round. A round without an opponent is written as a bye."""
    if game is None or not game.opponent:
        score = game.score if game else LOSS
        return f"  0000 - {_RESULT_LETTERS[GameStatus.BYE][score]}"
    result = _RESULT_LETTERS[GameStatus(game.status)][game.score]
    return f"  {game.opponent:4} {_COLOUR_LETTERS[game.is_white]} {result}"
