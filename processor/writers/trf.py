"""FIDE's tournament report file, in its 2026 form."""

from datetime import date

from processor.model.codes import PLAYED, WIN, GameStatus
from processor.model.report.trf import TrfGame, TrfPlayer, TrfReport
from processor.text.names.folding import to_ascii

DRAFT_WARNING = "### DRAFT: something that FIDE needs is missing. Do not send this file."
_FIRST_ROUND = 89  # characters before the gap that begins round 1
# By the player's half points.
_RESULTS = {
    PLAYED: "0=1",
    GameStatus.FORFEIT: "--+",
    GameStatus.NOT_RATED: "LDW",
    GameStatus.BYE: "ZHU",
    GameStatus.UNFINISHED: "   ",
}
_COLOURS = {True: "w", False: "b", None: "-"}
_SEXES = {"M": "m", "F": "w"}


def trf_bytes(report: TrfReport) -> bytes:
    """ASCII, so that a letter is a byte. A line ends in CR, as the specification asks, and then LF."""
    players, venue = report.players, report.venue
    records = {
        "012": report.name,
        "022": venue.city,
        "032": venue.federation,
        "042": _day(report.start),
        "052": _day(report.end),
        "062": len(players),
        "072": sum(own.person.rating > 0 for own in players),
        "092": report.type.title(),
        "102": venue.chief_arbiter,
        "122": report.time_control
        if report.clocks is None or report.time_control != report.clocks.trf_code
        else "",
        "142": len(report.round_dates),
        "222": report.clocks.trf_code if report.clocks else "",
    }
    lines = [f"{code} {to_ascii(str(value))}" for code, value in records.items() if value != ""]
    dates = (f"  {day:%y/%m/%d}" if day else " " * 10 for day in report.round_dates)
    lines.append(("132".ljust(_FIRST_ROUND) + "".join(dates)).rstrip())
    scores = [own.score for own in players]
    lines += [
        _player(own, 1 + sum(score > own.score for score in scores), len(report.round_dates))
        for own in players
    ]
    lines += [] if report.is_complete else [DRAFT_WARNING]
    return "".join(f"{line}\r\n" for line in lines).encode("ascii")


def _day(day: date | None) -> str:
    return f"{day:%Y/%m/%d}" if day else ""


def _player(player: TrfPlayer, rank: int, rounds: int) -> str:
    own = player.person
    born = f"{own.birth_year}/00/00" if own.birth_year else ""
    return (
        f"001 {player.number:4} {_SEXES.get(own.sex, ' ')}{player.title:>3} {to_ascii(own.name):33.33}"
        f" {own.rating or '':>4} {own.federation:3} {own.id:>11} {born:10} {player.score / WIN:4.1f} {rank:4}"
    ) + "".join(_round(player.games.get(number)) for number in range(1, rounds + 1))


def _round(game: TrfGame | None) -> str:
    if game is None or not game.opponent:
        return f"  0000 - {_RESULTS[GameStatus.BYE][game.score if game else 0]}"
    return f"  {game.opponent:4} {_COLOURS[game.is_white]} {_RESULTS[GameStatus(game.status)][game.score]}"
